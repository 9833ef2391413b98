//! Text as editors and exporters save it: any line ends, words, decimal commas.

use std::borrow::Cow;
use std::fmt::Write;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytes;
use glam::DVec3;

use super::context::{Context, Parsed, malformed, unsupported};
use super::{FileError, FileErrorKind, Place, memory};

/// The text of a file, without byte-order marks and DOS's end-of-file mark. Marked UTF-16 becomes UTF-8.
///
/// Other text is left as it is, with no copy. Keywords and numbers are ASCII in every code page, so only a
/// [`name`] needs more.
pub(crate) fn decode(bytes: &[u8]) -> Parsed<Cow<'_, [u8]>> {
    let text: Cow<[u8]> = if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = bytes {
        // Two bytes become at most three.
        let mut text = memory::with_capacity(bytes.len() / 2 * 3)?;
        DecodeReaderBytes::new(bytes).read_to_end(&mut text).map_err(|error| FileError::io(&error))?;
        // What is left of a last character that was cut in half.
        let whole = text.strip_suffix("\u{FFFD}".as_bytes()).unwrap_or(&text);
        text.truncate(whole.iter().rposition(|&byte| byte != 0x1A).map_or(0, |last| last + 1));
        text.into()
    } else {
        trim(bytes).into()
    };
    // Zeros may pad the end of a text, but stand between the letters only of a wide one.
    if text.windows(2).take(64).any(|pair| pair[0] == 0 && pair[1] != 0) {
        return Err(unsupported(
            "the file is not text, or is UTF-32, or UTF-16 with no byte-order mark; save it as UTF-8",
        ));
    }
    Ok(text)
}

fn trim(mut text: &[u8]) -> &[u8] {
    while let [0xEF, 0xBB, 0xBF, rest @ ..] | [rest @ .., 0x1A] = text {
        text = rest;
    }
    text
}

/// The lines of `text` with their numbers. A line ends at LF, CR LF or CR.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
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
pub(crate) fn line_at(text: &[u8], offset: usize) -> Place {
    Place::Line(lines(&text[..text.len().min(offset + 1)]).count().max(1) as u64)
}

pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// A name, cut to 1024 bytes. A byte that is not UTF-8 is spelt out, as in `caf\xE9`: no code page is guessed, and
/// names that differ stay different, which references by name depend on.
pub(crate) fn name(bytes: &[u8]) -> String {
    let mut name = String::new();
    for chunk in bytes[..bytes.len().min(1024)].utf8_chunks() {
        name += chunk.valid();
        chunk.invalid().iter().for_each(|byte| _ = write!(name, "\\x{byte:02X}"));
    }
    name
}

/// The text of a sidecar or a tag, in which only ASCII has a meaning.
pub(crate) fn lossy(bytes: &[u8]) -> Parsed<String> {
    // A bad byte becomes three, and the parsers make a few copies.
    memory::check_free(bytes.len().saturating_mul(12))?;
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

/// A piece of a file, short and printable enough for a message.
pub(crate) fn quote(bytes: &[u8]) -> String {
    const LONGEST: usize = 40;
    let more = if bytes.len() > LONGEST { "..." } else { "" };
    format!("{:?}{more}", String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]))
}

pub(crate) fn parse<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// Reads numbers that stand between spaces, where a comma can only be a decimal or a thousands mark.
#[derive(Default)]
pub(crate) struct Numbers {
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

    /// The next three words.
    pub fn read_vertex<'a>(
        &mut self,
        words: &mut impl Iterator<Item = &'a [u8]>,
        line: u64,
    ) -> Parsed<DVec3> {
        let mut position = DVec3::ZERO;
        for coordinate in position.as_mut() {
            let refuse = |cause: String| malformed(cause).at(Place::Line(line));
            let word = words.next().ok_or_else(|| refuse("a vertex needs x, y and z".into()))?;
            *coordinate = self.read(word, line)?;
            if !coordinate.is_finite() {
                return Err(refuse(format!("the coordinate {} is not finite", quote(word))));
            }
        }
        Ok(position)
    }

    fn read_with_comma(&mut self, word: &[u8], line: u64) -> Option<f64> {
        let (whole, fraction) =
            str::from_utf8(word).ok().filter(|word| word.len() < 1024)?.split_once(',')?;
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

/// How GRASS, R and Windows programs write a missing value.
pub(crate) fn is_blank(word: &[u8]) -> bool {
    matches!(word, b"*" | b"NA" | b"null" | b"NULL" | b"-nan(ind)" | b"1.#QNAN" | b"-1.#IND")
}
