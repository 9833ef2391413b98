//! DirectX .x: text or binary, plain or compressed.

mod parser;
mod skin;
mod tokens;

use std::borrow::Cow;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use super::binary::Fields;
use super::context::{Context, Parsed, malformed, offset, unsupported};
use super::{MeshData, OptionName, Options, text};
use tokens::{Binary, Text};

const HEADER: usize = 16;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Parsed<MeshData> {
    // An editor may have put a byte-order mark or empty lines before the text form.
    let file = if bytes.get(8..12).is_some_and(|form| [b"bin ", b"tzip", b"bzip"].iter().any(|f| form == *f))
    {
        Cow::Borrowed(bytes)
    } else {
        text::decode(bytes)?
    };
    let start = file.len() - file.trim_ascii_start().len();
    if !file[start..].starts_with(b"xof ") {
        return Err(malformed("the file does not start with \"xof \", as a .x does").at(offset(0)));
    }
    let header: [u8; HEADER] = Fields::new(&file[start..]).array()?;
    let float_width = match &header[12..] {
        b"0032" => 4,
        b"0064" => 8,
        width => return Err(malformed(format!("{} is not a float width", text::quote(width))).at(offset(12))),
    };
    let (is_text, file) = match &header[8..12] {
        b"txt " => (true, file),
        b"bin " => (false, file),
        b"tzip" => (true, unpack(&file, context.options)?.into()),
        b"bzip" => (false, unpack(&file, context.options)?.into()),
        form => {
            return Err(unsupported(format!("the .x form {} is not read", text::quote(form))).at(offset(8)));
        }
    };
    if !context.options.mirror_z {
        context.assume(OptionName::MirrorZ, "the file's left-handed coordinates are kept");
    }
    let mut fields = Fields::new(&file);
    fields.take(start + HEADER)?;
    if is_text {
        parser::parse(Text::new(&file, fields.position()), context)
    } else {
        parser::parse(Binary::new(fields, float_width), context)
    }
}

/// Undoes MSZIP. Each block is a deflate stream of its own, but may refer back to the blocks before it.
fn unpack(file: &[u8], options: &Options) -> Parsed<Vec<u8>> {
    let mut fields = Fields::new(file);
    let mut unpacked = fields.take(HEADER)?.to_vec();
    let total = fields.u32()? as usize;
    options.check_bytes(total as u64)?;
    let mut inflater = Box::<DecompressorOxide>::default();
    while unpacked.len() < total {
        let damaged = malformed("a compressed block is damaged").at(offset(fields.position()));
        let (length, packed_length) = (usize::from(fields.u16()?), usize::from(fields.u16()?));
        let start = unpacked.len();
        let Some(packed) = fields.take(packed_length)?.strip_prefix(b"CK") else { return Err(damaged) };
        super::memory::reserve(&mut unpacked, length)?;
        unpacked.resize(start + length, 0);
        inflater.init();
        let flags = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) = decompress(&mut inflater, packed, &mut unpacked, start, flags);
        if status != TINFLStatus::Done || written != length {
            return Err(damaged);
        }
    }
    if fields.rest().get(4..6) == Some(b"CK") {
        return Err(
            malformed("there is more compressed data than the header says").at(offset(fields.position()))
        );
    }
    Ok(unpacked)
}
