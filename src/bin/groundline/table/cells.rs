//! Lines to cells, by the `csv` crate's parser.
//!
//! It is fed a cell at a time, for what it lacks: padding before a quote, runs of spaces as one separator, and
//! an error for a stray quote, which would swallow the rows after it in silence.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::TableError;
use super::lines::Lines;
use crate::unicode;

/// How many lines a quoted cell may span before its quote counts as never closed.
const MOST_LINES_IN_A_ROW: usize = 200;

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

impl std::str::FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok(Self::Byte(b'\t')),
            b"space" | b" " => Ok(Self::Blanks),
            &[byte] if !byte.is_ascii_alphanumeric() && !b"\".+-\r\n".contains(&byte) => Ok(Self::Byte(byte)),
            _ => Err("expected tab, space, or one character that is no part of a number"),
        }
    }
}

/// The parser for one separator. It is slow to build, so it is kept; a copy builds its own.
#[derive(Debug, Default)]
struct Parser(Option<(u8, Reader)>);

impl Clone for Parser {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The cells of one row, unquoted. The buffers are reused from row to row.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    raw: Vec<u8>,
    text: Vec<u8>,
    ends: Vec<usize>,
    parser: Parser,
}

impl Cells {
    /// Reads the row that starts `first` lines ahead. Returns how many lines it spans, 0 at the end.
    pub fn read(
        &mut self,
        lines: &mut Lines,
        first: usize,
        separator: Separator,
    ) -> Result<usize, TableError> {
        let Self { raw, text, ends, parser: Parser(parser) } = self;
        let delimiter = if let Separator::Byte(byte) = separator { byte } else { b' ' };
        parser.take_if(|(known, _)| *known != delimiter);
        let (_, parser) =
            parser.get_or_insert_with(|| (delimiter, ReaderBuilder::new().delimiter(delimiter).build()));
        parser.reset();
        raw.clear();
        ends.clear();
        let (mut count, mut start, mut at, mut length) = (0, 0, 0, 0);
        loop {
            if at == raw.len() {
                let may_go_on = count == 0 || (count < MOST_LINES_IN_A_ROW && !lines.is_full());
                let Some(line) = (if may_go_on { lines.peek(first + count)? } else { None }) else { break };
                raw.extend(
                    line.iter().map(|&byte| if (byte, delimiter) == (b'\t', b' ') { b' ' } else { byte }),
                );
                raw.push(b'\n');
                text.resize(raw.len(), 0);
                count += 1;
            }
            if at == start {
                at += raw[at..]
                    .iter()
                    .take_while(|&&byte| byte == b' ' || (byte == b'\t' && delimiter != byte))
                    .count();
                start = at;
            }
            let (result, read, written) = parser.read_field(&raw[at..], &mut text[length..]);
            (at, length) = (at + read, length + written);
            match result {
                ReadFieldResult::Field { record_end } => {
                    if !is_well_quoted(&raw[start..at - 1], &text[ends.last().copied().unwrap_or(0)..length])
                    {
                        break;
                    }
                    ends.push(length);
                    if record_end {
                        return Ok(count);
                    }
                    start = at;
                }
                // The parser passes over an empty line.
                _ if length == 0 && ends.is_empty() => return Ok(1),
                _ => {}
            }
        }
        let cause =
            "a cell opens with a quote but does not end with one; close it, and double any quote inside";
        if count == 0 { Ok(0) } else { Err(TableError::at(lines.number(first), cause)) }
    }

    /// The cell without padding; empty past the end of the row.
    pub fn get(&self, index: usize) -> &[u8] {
        let Some(&end) = self.ends.get(index) else { return &[] };
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        self.text[start..end].trim_ascii()
    }

    /// How many cells the row has, empty ones included.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// How many cells there are up to the last one that holds something.
    pub fn width(&self) -> usize {
        (0..self.count()).rfind(|&index| !self.get(index).is_empty()).map_or(0, |last| last + 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).map(|index| self.get(index))
    }
}

/// Whether a `raw` cell that opens with a quote ends with one, and has only doubled ones between.
fn is_well_quoted(raw: &[u8], text: &[u8]) -> bool {
    let quotes = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'"').count();
    !raw.starts_with(b"\"") || (raw.trim_ascii_end().ends_with(b"\"") && quotes(raw) == 2 + 2 * quotes(text))
}

/// Text from the file as a message shows it: quoted, short, and with no control characters.
pub fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 60;
    let text = unicode::string(bytes);
    let shown: String = text.chars().take(LONGEST).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}
