//! Lines to cells.
//!
//! The `csv` crate's reader is no use here: it knows no runs of spaces, and it lets a stray quote
//! swallow the rows after it in silence.

use std::borrow::Cow;

use super::TableError;
use super::lines::Lines;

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

impl Separator {
    fn is(self, byte: u8) -> bool {
        match self {
            Self::Byte(separator) => byte == separator,
            Self::Blanks => byte == b' ' || byte == b'\t',
        }
    }

    fn skip_padding(self, text: &[u8]) -> &[u8] {
        let is_padding = |&&byte: &&u8| Self::Blanks.is(byte) && self != Self::Byte(byte);
        &text[text.iter().take_while(is_padding).count()..]
    }
}

/// The cells of one row, unquoted. The buffers are reused from row to row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells {
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Cells {
    /// Reads the row that starts `first` lines ahead. Returns how many lines it spans, 0 at the end.
    pub fn read(
        &mut self,
        lines: &mut Lines,
        first: usize,
        separator: Separator,
    ) -> Result<usize, TableError> {
        self.text.clear();
        self.ends.clear();
        let number = lines.number(first);
        let mut in_quotes = false;
        for count in 0..MOST_LINES_IN_A_ROW {
            if count > 0 && lines.is_full() {
                break;
            }
            match lines.peek(first + count)? {
                None if count == 0 => return Ok(0),
                None => break,
                Some(line) => match self.split(line, separator, in_quotes) {
                    Ending::Complete => return Ok(count + 1),
                    Ending::InQuotes => in_quotes = true,
                    Ending::TextAfterQuote => break,
                },
            }
        }
        Err(TableError::at(
            number,
            "a cell opens with a quote but does not end with one; close it, and double any quote inside",
        ))
    }

    fn split(&mut self, mut rest: &[u8], separator: Separator, mut in_quotes: bool) -> Ending {
        loop {
            if !in_quotes {
                rest = separator.skip_padding(rest);
                if let [b'"', inside @ ..] = rest {
                    (rest, in_quotes) = (inside, true);
                }
            }
            if in_quotes {
                let Some(quote) = rest.iter().position(|&byte| byte == b'"') else {
                    self.text.extend_from_slice(rest);
                    self.text.push(b'\n');
                    return Ending::InQuotes;
                };
                self.text.extend_from_slice(&rest[..quote]);
                rest = &rest[quote + 1..];
                if let [b'"', inside @ ..] = rest {
                    self.text.push(b'"');
                    rest = inside;
                    continue;
                }
                in_quotes = false;
                if separator != Separator::Blanks {
                    rest = separator.skip_padding(rest);
                }
                if rest.first().is_some_and(|&byte| !separator.is(byte)) {
                    return Ending::TextAfterQuote;
                }
            }
            let end = rest.iter().position(|&byte| separator.is(byte));
            self.text.extend_from_slice(&rest[..end.unwrap_or(rest.len())]);
            self.ends.push(self.text.len());
            match end {
                Some(end) => rest = &rest[end + 1..],
                None => return Ending::Complete,
            }
        }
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

enum Ending {
    Complete,
    InQuotes,
    TextAfterQuote,
}

/// Bytes as text: UTF-8 if they are that, else Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
    }
}

/// Text from the file as a message shows it: quoted, short, and with no control characters.
pub fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 60;
    let text = decode(bytes);
    let shown: String = text.chars().take(LONGEST).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}
