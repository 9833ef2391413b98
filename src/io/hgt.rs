//! SRTM .hgt: one degree of big-endian 16-bit heights, whose position is in the file's name.

use super::context::{Context, Parsed};
use super::raster::{Raster, VOID, headerless_size, wrong_length};
use super::{ByteOrder, geography, text};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let [columns, rows] =
        headerless_size(bytes.len(), 2, context).ok_or_else(|| wrong_length(bytes.len(), "16", context))?;
    context.options.check_size(columns, rows)?;
    let is_little = context.options.byte_order == Some(ByteOrder::Little);
    let sample =
        |&pair| f32::from(if is_little { i16::from_le_bytes(pair) } else { i16::from_be_bytes(pair) });
    let values = bytes.as_chunks().0.iter().map(sample).collect();

    let name = context.name.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_uppercase();
    let latitude = match name.windows(7).find_map(south_west_corner) {
        Some([west, south]) => {
            geography::note_corner([west, south + 1.0], context);
            south + 0.5
        }
        None => {
            geography::warn_of_spacing(
                context,
                "the name gives no position like N44W072, so the equator is assumed",
            );
            0.0
        }
    };
    let cell = geography::cell_from_degrees(
        [columns, rows].map(|count| 1.0 / (count - 1) as f64),
        latitude,
        context,
    );
    Ok(Raster { nodata: Some(VOID), cell: Some(cell), ..Raster::new(columns, values) })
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
