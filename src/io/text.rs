//! Text as editors and exporters save it: byte-order marks, any line ends, Latin-1, decimal commas.

use std::borrow::Cow;

use super::context::{Context, Parsed, malformed};
use super::{FileError, FileErrorKind, Place};

/// Drops a byte-order mark and a DOS end-of-file mark, and turns UTF-16 into UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        let text = char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
        Cow::Owned(text.collect::<String>().into_bytes())
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=127, 0, 1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let mut text = bytes;
            while let [0xEF, 0xBB, 0xBF, rest @ ..] | [rest @ .., 0x1A] = text {
                text = rest;
            }
            Cow::Borrowed(text)
        }
    }
}

/// The lines of `text` with their numbers. A line ends at LF, CR LF or CR.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
    let mut rest = text;
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let end = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
        let (line, tail) = rest.split_at(end);
        rest = tail.strip_prefix(b"\r\n").or(tail.get(1..)).unwrap_or_default();
        Some((number, line))
    })
}

/// The line on which the byte at `offset` stands.
pub(super) fn line_at(text: &[u8], offset: usize) -> Place {
    Place::Line(lines(&text[..text.len().min(offset + 1)]).count().max(1) as u64)
}

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// A name in UTF-8, or failing that in Latin-1.
pub(super) fn name(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), str::to_owned)
}

/// A piece of a file, short and printable enough for a message.
pub(super) fn quote(bytes: &[u8]) -> String {
    const LONGEST: usize = 40;
    let more = if bytes.len() > LONGEST { "..." } else { "" };
    format!("{:?}{more}", name(&bytes[..bytes.len().min(LONGEST)]))
}

pub(super) fn parse<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// Reads numbers that stand between spaces, where a comma can only be a decimal or a thousands mark.
#[derive(Default)]
pub(super) struct Numbers {
    first_comma: Option<(u64, String)>,
    /// Whether some number, unlike 1,234, shows that commas are decimal marks.
    commas_are_decimal: bool,
}

impl Numbers {
    pub fn read(&mut self, word: &[u8], line: u64) -> Parsed<f64> {
        parse(word)
            .or_else(|| self.read_with_comma(word, line))
            .ok_or_else(|| malformed(format!("{} is not a number", quote(word))).at(Place::Line(line)))
    }

    fn read_with_comma(&mut self, word: &[u8], line: u64) -> Option<f64> {
        let (whole, fraction) = str::from_utf8(word).ok()?.split_once(',')?;
        let value = format!("{whole}.{fraction}").parse().ok()?;
        let digits = whole.trim_start_matches(['-', '+']);
        self.commas_are_decimal |= fraction.len() != 3 || digits.len() > 3 || digits.starts_with('0');
        self.first_comma.get_or_insert_with(|| (line, quote(word)));
        Some(value)
    }

    pub fn finish(self, context: &mut Context) -> Parsed<()> {
        let Some((line, word)) = self.first_comma else { return Ok(()) };
        if !self.commas_are_decimal {
            let cause = format!("the comma in {word} may mark decimals or thousands; write plain numbers");
            return Err(FileError::new(FileErrorKind::Ambiguous, cause).at(Place::Line(line)));
        }
        context.warn(None, format!("commas were read as decimal marks, first in {word} on line {line}"));
        Ok(())
    }
}
