//! TIFF, BigTIFF and GeoTIFF heightmaps: the first picture of the file.
//!
//! The `tiff` crate is not used: version 0.11 refuses some valid tiled LZW files, turns over the samples of a
//! white-is-zero file, and sizes buffers from tag counts.

mod chunks;
mod codec;
mod geo;
mod samples;
mod tags;

use super::OptionName;
use super::channels::{Channels, Picker};
use super::context::{Context, Parsed, malformed, unsupported};
use super::raster::Raster;
use chunks::Chunks;
use tags::{Directory, byte_count};

const SUBFILE_TYPE: u16 = 254;
const COLUMNS: u16 = 256;
const ROWS: u16 = 257;
const PHOTOMETRIC: u16 = 262;
const ORIENTATION: u16 = 274;
const SAMPLES_PER_PIXEL: u16 = 277;
const COLOUR_MAP: u16 = 320;
const EXTRA_SAMPLES: u16 = 338;

const WHITE_IS_ZERO: u64 = 0;
const BLACK_IS_ZERO: u64 = 1;
const RGB: u64 = 2;
const PALETTE: u64 = 3;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let tags = &Directory::first(bytes)?;
    let side = |tag| {
        tags.integer(tag)?.map(|side| byte_count(side, 1)).ok_or_else(|| malformed("the picture has no size"))
    };
    let size = [side(COLUMNS)?, side(ROWS)?];
    context.options.check_size(size[0], size[1])?;
    let photometric = tags.integer(PHOTOMETRIC)?.unwrap_or(BLACK_IS_ZERO);
    let count = byte_count(tags.integer(SAMPLES_PER_PIXEL)?.unwrap_or(1), 1);
    let colours = if photometric == RGB { 3 } else { 1 };
    if !(colours..=0xFFFF).contains(&count) {
        return Err(malformed(format!("a pixel of this picture cannot have {count} samples")));
    }
    let chunks = Chunks::new(tags, size, count, context.options)?;
    if photometric > PALETTE {
        return Err(unsupported(format!(
            "photometric interpretation {photometric} is not read; save it as grey or RGB"
        )));
    }
    let has_alpha = count > colours && matches!(tags.integers(EXTRA_SAMPLES)?.last(), Some(1 | 2));
    let channels = Channels {
        count,
        is_colour: photometric == RGB,
        alpha: has_alpha.then_some(count - 1),
        white: chunks.sample.white(),
        grey_tolerance: 0.0,
        is_map: true,
    };
    let mut picker = Picker::new(channels, context)?;
    let values = chunks.read(&mut picker)?;
    let (white, nodata) = (picker.finish(context)?, geo::nodata(tags)?);
    let mut raster = Raster {
        white,
        nodata,
        cell: geo::cell_in_metres(tags, size, context)?,
        ..Raster::new(size[0], values)
    };

    if photometric == PALETTE {
        apply_palette(&tags.integers(COLOUR_MAP)?, &mut raster, context);
    } else if photometric == WHITE_IS_ZERO {
        context.warn(
            OptionName::HeightRange,
            "the file shows low values as white; they were kept as low ground",
        );
    }
    if tags.integer(ORIENTATION)?.is_some_and(|orientation| orientation != 1) {
        context.warn(
            OptionName::FlipRows,
            "the file asks to be shown turned or flipped, but was read as stored",
        );
    }
    geo::warn_of_scale(tags, context)?;
    warn_of_further_pictures(tags, context);
    Ok(raster)
}

/// A grey palette holds the heights. A coloured one only shows them.
fn apply_palette(palette: &[u64], raster: &mut Raster, context: &mut Context) {
    let reds = &palette[..palette.len() / 3];
    if raster.white != Some(reds.len() as f32 - 1.0) || palette != reds.repeat(3) {
        return context.warn(None, "the palette is not grey, so its indices were taken as the heights");
    }
    let nodata = raster.nodata.take();
    for value in raster.values.iter_mut().filter(|value| !value.is_nan()) {
        *value = if Some(*value) == nodata { f32::NAN } else { (reds[*value as usize] >> 8) as f32 };
    }
    raster.white = Some(255.0);
}

/// Smaller copies of the first picture are of no interest; masks and further pages are.
fn warn_of_further_pictures(first: &Directory, context: &mut Context) {
    const REDUCED: u64 = 1;
    const MASK: u64 = 4;
    let kind =
        |tags: &Directory<'_>| tags.integer(SUBFILE_TYPE).ok().flatten().unwrap_or(0) & (REDUCED | MASK);
    let further = std::iter::successors(first.following().ok().flatten(), |tags| tags.following().ok()?);
    match further.take(32).map(|tags| kind(&tags)).find(|kind| kind & REDUCED == 0) {
        Some(MASK) => context.warn(OptionName::Nodata, "the file has a mask, which was not applied"),
        Some(_) => context.warn(None, "only the first of the file's pictures was read"),
        None => {}
    }
}
