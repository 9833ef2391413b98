//! TIFF, BigTIFF and GeoTIFF heightmaps: the first picture of the file.

mod chunks;
mod geo;

use std::io::Cursor;

use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::channels::{Channels, Picker};
use super::context::{Context, Parsed, malformed, offset, unsupported};
use super::raster::Raster;
use super::{FileError, OptionName};
use chunks::Layout;

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

const WHITE_IS_ZERO: u16 = 0;
const PALETTE: u16 = 3;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let mut limits = tiff::decoder::Limits::default();
    // Chunks are checked against the file here; a tag's values cannot outnumber the file's bytes either.
    limits.intermediate_buffer_size = usize::MAX;
    limits.ifd_value_size = bytes.len();
    limits.decoding_buffer_size = bytes.len().saturating_mul(size_of::<tiff::decoder::ifd::Value>());
    let at_end = |error: TiffError| match error {
        TiffError::IoError(_) => refusal(error).at(offset(bytes.len())),
        error => refusal(error),
    };
    let decoder = &mut Decoder::new(Cursor::new(bytes)).map_err(at_end)?.with_limits(limits);

    let (columns, rows) = decoder.dimensions().map_err(refusal)?;
    let size = [columns as usize, rows as usize];
    context.options.check_size(size[0], size[1])?;
    let photometric = short(decoder, Tag::PhotometricInterpretation)?;
    if photometric == Some(PALETTE) {
        return Err(unsupported("a TIFF with a palette is not read; save it as grey"));
    }
    let colour = decoder.colortype().map_err(refusal)?;
    let is_colour = matches!(colour, ColorType::RGB(_) | ColorType::RGBA(_));
    if !is_colour && !matches!(colour, ColorType::Gray(_) | ColorType::Multiband { .. }) {
        return Err(unsupported(format!("a TIFF in {colour:?} colour is not read; save it as grey or RGB")));
    }
    let count = usize::from(colour.num_samples());
    let layout = Layout::new(decoder, size, colour, photometric == Some(WHITE_IS_ZERO))?;
    let has_alpha = matches!(shorts(decoder, Tag::ExtraSamples)?[..], [1 | 2]) && count > 1;
    let alpha = has_alpha.then_some(count - 1);
    let channels =
        Channels { count, is_colour, alpha, white: layout.white(), grey_tolerance: 0.0, is_map: true };
    let mut picker = Picker::new(channels, context)?;

    let values = layout.read(decoder, &mut picker, context.options)?;
    if photometric == Some(WHITE_IS_ZERO) {
        context.warn(
            OptionName::HeightRange,
            "the file shows low values as white; they were kept as low ground",
        );
    }
    if short(decoder, Tag::Orientation)?.is_some_and(|orientation| orientation != 1) {
        context.warn(
            OptionName::FlipRows,
            "the file asks to be shown turned or flipped, but was read as stored",
        );
    }
    let (white, nodata) = (picker.finish(context)?, geo::nodata(decoder)?);
    let cell = geo::cell_in_metres(decoder, size, context)?;
    geo::warn_of_scale(decoder, context)?;
    warn_of_further_pictures(decoder, context);
    Ok(Raster { white, nodata, cell, ..Raster::new(size[0], values) })
}

/// Smaller copies of the first picture are of no interest; masks and further pages are.
fn warn_of_further_pictures(decoder: &mut Decoder, context: &mut Context) -> Option<()> {
    const REDUCED: u32 = 1;
    const MASK: u32 = 4;
    let mut next = decoder.image_ifd().directory().next();
    for _ in 0..32 {
        let directory = decoder.read_directory(next?).ok()?;
        let kind = decoder.read_directory_tags(&directory).find_tag_unsigned(Tag::NewSubfileType).ok()?;
        match kind.unwrap_or(0_u32) & (REDUCED | MASK) {
            0 => context.warn(None, "only the first of the file's pictures was read"),
            MASK => context.warn(OptionName::Nodata, "the file has a mask, which was not applied"),
            _ => {
                next = directory.next();
                continue;
            }
        }
        break;
    }
    Some(())
}

fn shorts(decoder: &mut Decoder, tag: Tag) -> Parsed<Vec<u16>> {
    decoder.find_tag_unsigned_vec(tag).map(Option::unwrap_or_default).map_err(refusal)
}

fn short(decoder: &mut Decoder, tag: Tag) -> Parsed<Option<u16>> {
    Ok(shorts(decoder, tag)?.first().copied())
}

fn refusal(error: TiffError) -> Box<FileError> {
    match error {
        TiffError::UnsupportedError(error) => unsupported(format!("this TIFF is not read: {error}")),
        TiffError::LimitsExceeded => malformed("a TIFF tag has more values than the file could hold"),
        error => malformed(format!("the TIFF data is damaged or cut short: {error}")),
    }
}
