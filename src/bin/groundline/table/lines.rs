//! Bytes to numbered lines: any line end, and a bounded look ahead.
//!
//! The `csv` crate cannot do this part: it skips empty lines, and counts none that ends in a bare CR.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use super::TableError;
use crate::unicode;

const LONGEST_LINE: usize = 1 << 20;
const MOST_BYTES_AHEAD: usize = 4 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// DOS tools end a text file with Ctrl-Z.
const END_OF_FILE_MARK: u8 = 0x1a;

/// The lines of a text. Those that were peeked at stay in memory until they are skipped.
pub struct Lines<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    ahead: VecDeque<Vec<u8>>,
    bytes_ahead: usize,
    spare: Vec<u8>,
    skipped: u64,
    after_carriage_return: bool,
    /// Kept, so that a failure met while looking ahead is met again in its turn.
    failure: Option<TableError>,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Self, TableError> {
        let input = Box::new(unicode::reader(input).map_err(|error| TableError::at(1, error))?);
        Ok(Self {
            input: BufReader::with_capacity(1 << 16, input),
            ahead: VecDeque::new(),
            bytes_ahead: 0,
            spare: Vec::new(),
            skipped: 0,
            after_carriage_return: false,
            failure: None,
        })
    }

    /// The number in the file of the line that `peek(index)` gives.
    pub fn number(&self, index: usize) -> u64 {
        self.skipped + index as u64 + 1
    }

    /// The line `index` lines ahead, without its end, or `None` past the last.
    pub fn peek(&mut self, index: usize) -> Result<Option<&[u8]>, TableError> {
        while self.ahead.len() <= index {
            if let Some(failure) = &self.failure {
                return Err(failure.clone());
            }
            let line = self.read_line().inspect_err(|error| self.failure = Some(error.clone()))?;
            let Some(line) = line else { return Ok(None) };
            self.bytes_ahead += line.len() + 1;
            self.ahead.push_back(line);
        }
        Ok(Some(&self.ahead[index]))
    }

    /// Forgets `count` lines, all of which have been peeked at.
    pub fn skip(&mut self, count: usize) {
        for line in self.ahead.drain(..count) {
            self.bytes_ahead -= line.len() + 1;
            self.spare = line;
        }
        self.skipped += count as u64;
    }

    /// Whether looking further ahead would take more memory than is set aside for it.
    pub fn is_full(&self) -> bool {
        self.bytes_ahead > MOST_BYTES_AHEAD
    }

    /// Whether all that has arrived has been used, so that the next line may be a long time coming.
    pub fn is_drained(&self) -> bool {
        self.ahead.is_empty() && matches!(self.input.buffer(), [] | [b'\n'])
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, TableError> {
        let number = self.number(self.ahead.len());
        let mut line = std::mem::take(&mut self.spare);
        line.clear();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other.map_err(|error| TableError::at(number, error))?,
            };
            if buffer.is_empty() {
                if line.is_empty() {
                    return Ok(None);
                }
                break;
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if line.len() > LONGEST_LINE {
                return Err(TableError::at(
                    number,
                    "the line is over a megabyte long; is this a text table?",
                ));
            }
            if end.is_some() {
                break;
            }
        }
        match line[..] {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] if number == 1 => {
                return Err(TableError::at(1, "this is a workbook or an archive, not text; save it as CSV"));
            }
            [0x1f, 0x8b, ..] if number == 1 => {
                return Err(TableError::at(1, "this is a gzip file; unpack it first"));
            }
            _ => {}
        }
        // On any line, because files that were joined end to end keep their marks.
        if line.starts_with(BYTE_ORDER_MARK) {
            line.drain(..BYTE_ORDER_MARK.len());
        }
        line.pop_if(|last| *last == END_OF_FILE_MARK);
        Ok(Some(line))
    }
}
