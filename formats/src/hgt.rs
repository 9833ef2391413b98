//! SRTM .hgt: one degree of big-endian 16-bit heights, whose position is in the file's name.

use super::context::{Context, Parsed};
use super::geo::crs::{Crs, System};
use super::geo::transform::GeoTransform;
use super::holes::VOID;
use super::raster::{Raster, headerless_size, wrong_length};
use super::{ByteOrder, memory, text};

/// Beyond 50 degrees of latitude, a tile may have half as many columns as rows.
const NARROW_TILES: [[usize; 2]; 2] = [[1801, 3601], [601, 1201]];

/// The columns and rows of a file of `length` bytes, if they are within the limit.
pub(crate) fn size(length: usize, context: &Context) -> Parsed<[usize; 2]> {
    let fits = |[columns, rows]: &[usize; 2]| context.options.size.is_none() && 2 * columns * rows == length;
    let size = headerless_size(length, 2, context).or(NARROW_TILES.into_iter().find(fits));
    let [columns, rows] = size.ok_or_else(|| wrong_length(length, "16", context))?;
    context.options.check_size(columns, rows).map(|_| [columns, rows])
}

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let size = size(bytes.len(), context)?;
    let is_little = context.options.byte_order == Some(ByteOrder::Little);
    let sample =
        |&pair| f32::from(if is_little { i16::from_le_bytes(pair) } else { i16::from_be_bytes(pair) });
    let values = if context.is_outline {
        Vec::new()
    } else {
        memory::collect(bytes.as_chunks().0.iter().map(sample))?
    };

    let name = context.name.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_uppercase();
    let corner = name.windows(7).find_map(south_west_corner);
    if corner.is_none() {
        context.warn_of_spacing("the name gives no position like N44W072, so the equator is assumed");
    }
    let [west, south] = corner.unwrap_or([0.0, -0.5]);
    // The outer samples lie on the whole degrees.
    let transform = GeoTransform::north_up([west, south + 1.0], size.map(|count| 1.0 / (count - 1) as f64));
    Ok(Raster {
        nodata: Some(VOID),
        transform: Some(GeoTransform { is_placed: corner.is_some(), ..transform.anchored_at_centre() }),
        crs: Crs::of(Ok(System::wgs_84())),
        values,
        ..Raster::outline(size)
    })
}

fn south_west_corner(name: &[u8]) -> Option<[f64; 2]> {
    let angle = |part: &[u8], [positive, negative]: [u8; 2]| {
        let degrees = f64::from(text::parse::<u8>(&part[1..])?);
        [(positive, degrees), (negative, -degrees)]
            .into_iter()
            .find(|side| side.0 == part[0])
            .map(|side| side.1)
    };
    let south = angle(&name[..3], *b"NS").filter(|south| (-90.0..90.0).contains(south))?;
    Some([angle(&name[3..], *b"EW")?, south])
}
