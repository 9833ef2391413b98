//! Lines to cells, by the `csv` crate.

use std::collections::VecDeque;

use anyhow::{Result, bail};
use csv::{ByteRecord, ReaderBuilder};

use super::number::is_number;
use super::text::{LONGEST_ROW, Place, Text, is_line_end};

/// As a separator, any run of spaces and tabs.
pub const BLANKS: u8 = b' ';

/// The byte that `--separator` or a `sep=` line names.
pub fn separator(name: &str) -> Result<u8, &'static str> {
    match name.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(BLANKS),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\".+-\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected tab, space, or one character that is no part of a number"),
    }
}

/// The row that was read last.
pub struct Row {
    pub separator: u8,
    pub line: u64,
    pub is_comment: bool,
    pub cells: ByteRecord,
    /// Fed one whole row at a time, so that it never waits for input.
    parser: csv::Reader<VecDeque<u8>>,
}

/// Where a byte is in its cell.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Start,
    Bare,
    Quotes,
    AfterQuotes,
}

impl Row {
    pub fn new(separator: u8) -> Self {
        let parser = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(VecDeque::new());
        Self { separator, line: 0, is_comment: false, cells: ByteRecord::new(), parser }
    }

    /// Reads the row at `at`, which may be empty, and moves `at` past it. Returns whether there was one.
    pub fn read(&mut self, text: &mut Text, at: &mut Place) -> Result<bool> {
        self.line = at.line();
        self.cells.clear();
        let Some(mut line) = text.line(at)? else { return Ok(false) };
        // Files that were joined end to end keep their marks, and DOS tools end one with Ctrl-Z.
        while let [0xef, 0xbb, 0xbf, rest @ ..] | [0x1a, rest @ ..] | [rest @ .., 0x1a] = line {
            line = rest;
        }
        self.is_comment = is_comment(line);
        if line.trim_ascii().is_empty() {
            return Ok(true);
        }
        // The parser skips an empty line, and after one it looks for no byte-order mark of its own.
        self.parser.get_mut().clear();
        self.parser.get_mut().push_back(b'\n');
        let mut within = self.feed(line, Within::Start);
        while within == Some(Within::Quotes) && !self.is_comment && self.parser.get_ref().len() <= LONGEST_ROW
        {
            let Some(line) = text.line(at)? else { break };
            within = self.feed(line, Within::Quotes);
        }
        if within.is_some_and(|within| within != Within::Quotes) {
            self.parser.get_mut().push_back(b'\n');
            self.parser.read_byte_record(&mut self.cells)?;
        } else if !self.is_comment {
            bail!(
                "line {}: a cell opens with a quote but does not end with one; close it, and double any quote inside",
                self.line
            );
        }
        Ok(true)
    }

    /// Hands a line to the parser without the padding around quotes and between blanks, which it would take for
    /// content. Gives `None` at a stray quote, with which it would swallow the rows below in silence.
    fn feed(&mut self, line: &[u8], mut within: Within) -> Option<Within> {
        let (out, separator) = (self.parser.get_mut(), self.separator);
        let is_blank = |byte: u8| byte == b' ' || byte == b'\t';
        for &byte in line {
            let ends_cell = byte == separator || (separator == BLANKS && is_blank(byte));
            within = match (within, byte) {
                (Within::Quotes, b'"') => Within::AfterQuotes,
                (Within::Quotes, _) => Within::Quotes,
                _ if is_line_end(&byte) => break,
                (Within::Start, _) if ends_cell && separator == BLANKS => continue,
                _ if ends_cell => {
                    out.push_back(separator);
                    within = Within::Start;
                    continue;
                }
                (Within::Start | Within::AfterQuotes, b'"') => {
                    while out.back().is_some_and(|&last| is_blank(last) && last != separator) {
                        out.pop_back();
                    }
                    Within::Quotes
                }
                (Within::AfterQuotes, _) if is_blank(byte) => continue,
                (Within::AfterQuotes, _) => return None,
                (Within::Start, _) if is_blank(byte) => Within::Start,
                _ => Within::Bare,
            };
            out.push_back(byte);
        }
        Some(within)
    }

    /// The cell without padding; empty past the end of the row.
    pub fn get(&self, cell: usize) -> &[u8] {
        self.cells.get(cell).unwrap_or_default().trim_ascii()
    }

    /// How many cells there are up to the last one that holds something.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&cell| !self.get(cell).is_empty()).map_or(0, |last| last + 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).map(|cell| self.get(cell))
    }

    /// The cells that hold numbers.
    pub fn numbers(&self) -> Vec<usize> {
        (0..self.width()).filter(|&cell| is_number(self.get(cell))).collect()
    }

    pub fn has_words(&self) -> bool {
        self.iter().any(|cell| !cell.is_empty() && !is_number(cell))
    }

    /// The next row that holds something and is no comment, if that is near and can be read. A bad one is reported
    /// when its turn comes.
    pub fn look_ahead(&mut self, text: &mut Text, at: &mut Place, start: Place) -> bool {
        while !at.is_far_from(start) && self.read(text, at).unwrap_or(false) {
            if self.width() > 0 && !self.is_comment {
                return true;
            }
        }
        false
    }
}

/// A code fence counts as one. A bare `#` is not enough: `#12` is a row's label, and `#N/A` a failed formula.
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'#'] | [b'#', b' ' | b'\t', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}
