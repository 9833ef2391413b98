//! Bytes to numbered lines, in a window that lets the reader look ahead and come back.
//!
//! `csv` counts no line that ends in a bare CR, and cannot say whether a pipe has a further row ready.

use std::io::{ErrorKind, Read};

use anyhow::{Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub const LONGEST_ROW: usize = 1 << 20;
const CHUNK: usize = 1 << 16;

/// The start of a line.
#[derive(Clone, Copy, Default)]
pub struct Place {
    offset: usize,
    lines_above: u64,
    /// The LF of a CRLF may not have arrived with its CR, so it is read as an empty line that has no number.
    is_after_cr: bool,
}

impl Place {
    pub fn line(self) -> u64 {
        self.lines_above + 1
    }

    /// Whether looking further ahead would take more memory than is set aside for it.
    pub fn is_far_from(self, start: Self) -> bool {
        self.offset - start.offset > 4 * LONGEST_ROW
    }
}

pub struct Text<'a> {
    input: Box<dyn Read + 'a>,
    window: Vec<u8>,
    chunk: Vec<u8>,
    /// How the input ended. A failure that is met while looking ahead is met again in its turn.
    end: Option<Result<(), String>>,
}

impl<'a> Text<'a> {
    /// UTF-16 is known by its byte-order mark. Other bytes pass as they are, whatever their code page.
    pub fn new(input: impl Read + 'a) -> Self {
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self { input: Box::new(input), window: Vec::new(), chunk: vec![0; CHUNK], end: None }
    }

    /// The line at `at` with its line end, or `None` past the last. Moves `at` on.
    pub fn line(&mut self, at: &mut Place) -> Result<Option<&[u8]>> {
        let (number, mut end) = (at.line(), at.offset);
        while end - at.offset <= LONGEST_ROW
            && self.has(end).map_err(|cause| anyhow!("line {number}: {cause}"))?
        {
            let line_end = self.window[end..].iter().position(is_line_end);
            end = line_end.map_or(self.window.len(), |length| end + length + 1);
            if line_end.is_some() {
                break;
            }
        }
        let line = &self.window[at.offset..end];
        let cause = match line {
            [] => return Ok(None),
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] if number == 1 => {
                "this is a workbook or an archive"
            }
            [0x1f, 0x8b, ..] if number == 1 => bail!("line 1: this is a gzip file; unpack it first"),
            _ if line[0] == 0 || (number == 1 && line[..line.len().min(LONGEST_ROW)].contains(&0)) => {
                "there are zero bytes, as in UTF-32, or UTF-16 with no byte-order mark"
            }
            _ if line.len() > LONGEST_ROW => "the line is over a megabyte long",
            _ => {
                let lines_above = at.lines_above + u64::from(!(at.is_after_cr && line == b"\n"));
                *at = Place { offset: end, lines_above, is_after_cr: line.ends_with(b"\r") };
                return Ok(Some(line));
            }
        };
        bail!("line {number}: {cause}; save it as CSV in UTF-8")
    }

    /// Whether the line at `at` has arrived. If not, it may be a long time coming.
    pub fn is_ready(&self, at: Place) -> bool {
        self.window[at.offset..].iter().any(is_line_end)
    }

    /// Frees the text above `at`, which must be the only place still in use.
    pub fn forget(&mut self, at: &mut Place) {
        if at.offset >= CHUNK {
            self.window.drain(..std::mem::take(&mut at.offset));
        }
    }

    /// Reads until the window has a byte at `offset`, or the input ends.
    fn has(&mut self, offset: usize) -> Result<bool, String> {
        while offset >= self.window.len() {
            if let Some(end) = &self.end {
                return end.clone().map(|()| false);
            }
            match self.input.read(&mut self.chunk) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(length) => self.window.extend_from_slice(&self.chunk[..length]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error.to_string())),
            }
        }
        Ok(true)
    }
}

pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// Text from the file as a message shows it: quoted, short, and with no control characters.
pub fn quoted(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes.trim_ascii());
    let shown: String = text.chars().take(60).collect();
    let more = if shown.len() < text.len() { "..." } else { "" };
    let advice =
        if str::from_utf8(bytes).is_err() { " (not UTF-8: save the table as CSV in UTF-8)" } else { "" };
    format!("{shown:?}{more}{advice}")
}
