//! The ENVI header, `NAME.r16.hdr`, in which GDAL looks for the size and the type of bare samples.

use super::context::{Context, Parsed, unsupported};
use super::geo::sidecars;
use super::{ByteOrder, Format, Options, text};

/// The options, with what they leave open taken from a header beside the file. `None` if there is none.
pub(crate) fn complete(context: &Context) -> Parsed<Option<Options>> {
    let Some((name, header)) = sidecars::read(&[sidecars::own_extension(context) + ".hdr"], context)? else {
        return Ok(None);
    };
    let number = |key: &str| {
        text::lines(header.as_bytes()).find_map(|(_, line)| {
            let (own, value) = str::from_utf8(line).ok()?.split_once('=')?;
            own.trim().eq_ignore_ascii_case(key).then(|| value.trim().parse::<usize>().ok())?
        })
    };
    let format = match number("data type") {
        Some(1) => Some(Format::R8),
        Some(12) => Some(Format::R16),
        Some(4) => Some(Format::R32),
        _ => None,
    };
    let is_bare = number("bands").unwrap_or(1) == 1 && number("header offset").unwrap_or(0) == 0;
    let (Some(format), Some(columns), Some(rows), true) =
        (format, number("samples"), number("lines"), is_bare)
    else {
        return Err(unsupported(format!(
            "{name} is no ENVI header of one band of unsigned 8 or 16 bits or of floats; convert the file with gdal_translate"
        )));
    };
    let order = if number("byte order") == Some(1) { ByteOrder::Big } else { ByteOrder::Little };
    let own = context.options.clone();
    Ok(Some(Options {
        format: own.format.or(Some(format)),
        size: own.size.or(Some([columns, rows])),
        byte_order: own.byte_order.or((format != Format::R8).then_some(order)),
        ..own
    }))
}
