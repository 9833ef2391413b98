//! Bytes to text, for terrain files and for the command's tables.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Turns UTF-16 and UTF-32 into UTF-8, and drops a byte-order mark. Other bytes pass, for [`string`].
pub(crate) fn reader<'a>(mut input: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    let input = Cursor::new(start.clone()).chain(input);
    let utf_32 =
        |input, unit: fn([u8; 4]) -> u32| Box::new(BufReader::new(Utf32(BufReader::new(input), unit)));
    // No crate reads UTF-32, or UTF-16 with no mark. Their first letters show them by their zero bytes.
    let (input, unmarked): (Box<dyn Read>, _) = match start[..] {
        [0xFF, 0xFE, 0, 0] | [1..=0xFF, 0, 0, 0] => (utf_32(input, u32::from_le_bytes), None),
        [0, 0, 0xFE, 0xFF] | [0, 0, 0, 1..=0xFF] => (utf_32(input, u32::from_be_bytes), None),
        [1..=0xFF, 0, _, 0] => (Box::new(input), Some(UTF_16LE)),
        [0, 1..=0xFF, 0, _] => (Box::new(input), Some(UTF_16BE)),
        _ => (Box::new(input), None),
    };
    Ok(DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).strip_bom(true).build(input))
}

/// A name or a cell: UTF-8 if it is that, else Latin-1 as Windows extends it.
pub(crate) fn string(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// UTF-32 as UTF-8, a character at a time.
struct Utf32<R>(BufReader<R>, fn([u8; 4]) -> u32);

impl<R: Read> Read for Utf32<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.0.fill_buf()?.is_empty() {
            return Ok(0);
        }
        let mut unit = [0; 4];
        self.0.read_exact(&mut unit)?;
        let character = char::from_u32(self.1(unit)).unwrap_or(char::REPLACEMENT_CHARACTER);
        character.encode_utf8(&mut unit).as_bytes().read(out)
    }
}
