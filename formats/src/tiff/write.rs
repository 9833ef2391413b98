//! Writes a GeoTIFF, a row to a strip, that every program reads: plain 32-bit floats, or bytes in PackBits.

use std::io::{self, Write};

use super::gdal::{METADATA, NODATA};
use super::geokeys::*;
use crate::geo::crs::{KeyTags, Kind, System};
use crate::geo::settings::Settings;
use crate::geo::transform::GeoTransform;

const CITATION: u16 = 1026;
const PROJECTED_CITATION: u16 = 3073;
const PIXEL_IS_AREA: u16 = 1;
const METRE: u16 = 9001;

/// A tag, the type and the count of its values, and their bytes.
struct Field(u16, u16, usize, Vec<u8>);

fn shorts(tag: u16, values: &[u16]) -> Field {
    Field(tag, 3, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

fn longs(tag: u16, values: impl ExactSizeIterator<Item = usize>) -> Field {
    Field(tag, 4, values.len(), values.flat_map(|value| (value as u32).to_le_bytes()).collect())
}

fn doubles(tag: u16, values: &[f64]) -> Field {
    Field(tag, 12, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

fn ascii(tag: u16, text: &[u8]) -> Field {
    let text = text.strip_suffix(b"\0").unwrap_or(text);
    Field(tag, 2, text.len() + 1, [text, b"\0"].concat())
}

/// `fill` gives a row's heights, and NaN is a hole. As `bytes` they are no heights but the greys of a picture.
pub(crate) fn write(
    out: &mut dyn Write,
    [columns, rows]: [usize; 2],
    (fill, bytes): (impl Fn(usize, &mut [f32]), bool),
    (transform, system, settings): (&GeoTransform, &System, &Settings),
) -> io::Result<()> {
    const HEADER: usize = 8;
    // The directory and its values follow the samples, and need far less than the rest of the 4 GiB.
    if (columns as u64 + 2) * rows as u64 > 1_000_000_000 {
        return Err(io::Error::other("a TIFF cannot hold over a billion samples; save an .r32"));
    }
    let (mut heights, mut packed, mut ends) = (vec![0.0; columns], Vec::new(), vec![HEADER]);
    for row in 0..rows {
        if bytes {
            fill(row, &mut heights);
            pack_bits(&heights, &mut packed)?;
        }
        ends.push(HEADER + if bytes { packed.len() } else { 4 * columns * (row + 1) });
    }
    let directory = ends[rows].next_multiple_of(2);
    let mut fields = vec![
        longs(256, [columns].into_iter()),
        longs(257, [rows].into_iter()),
        shorts(258, &[if bytes { 8 } else { 32 }]), // bits of a sample
        shorts(259, &[if bytes { 32773 } else { 1 }]), // PackBits, or no compression
        shorts(262, &[1]),                          // black is zero
        longs(273, ends[..rows].iter().copied()),
        shorts(277, &[1]), // samples of a pixel
        shorts(278, &[1]), // rows of a strip
        longs(279, ends.windows(2).map(|strip| strip[1] - strip[0])),
        shorts(339, &[if bytes { 1 } else { 3 }]), // unsigned, or floats
    ];
    fields.extend(georeferencing(transform, system));
    let items: Vec<_> =
        settings.items().map(|(key, value)| format!(r#"<Item name="{key}">{value}</Item>"#)).collect();
    let unit = r#"<Item name="UNITTYPE" sample="0" role="unittype">metre</Item>"#;
    if !bytes {
        fields.push(ascii(
            METADATA,
            format!("<GDALMetadata>{}{unit}</GDALMetadata>", items.concat()).as_bytes(),
        ));
        fields.push(ascii(NODATA, b"nan"));
    }

    out.write_all(&[*b"II*\0", (directory as u32).to_le_bytes()].concat())?;
    out.write_all(&packed)?;
    for row in (0..rows).filter(|_| !bytes) {
        fill(row, &mut heights);
        packed.clear();
        packed.extend(heights.iter().flat_map(|height| height.to_le_bytes()));
        out.write_all(&packed)?;
    }
    out.write_all(&[0][..directory - ends[rows]])?;
    out.write_all(&(fields.len() as u16).to_le_bytes())?;
    let (start, mut values) = (directory + 2 + 12 * fields.len() + 4, Vec::new());
    for Field(tag, kind, count, mut bytes) in fields {
        if bytes.len() > 4 {
            let offset = (start + values.len()) as u32;
            values.extend(std::mem::replace(&mut bytes, offset.to_le_bytes().into()));
            values.resize(values.len().next_multiple_of(2), 0);
        }
        bytes.resize(4, 0);
        out.write_all(
            &[&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &bytes].concat(),
        )?;
    }
    out.write_all(&[0; 4])?;
    out.write_all(&values)
}

/// PackBits in its longest pieces, each a run or literal. A mask is mostly long runs, so shorter ones would gain little.
fn pack_bits(greys: &[f32], packed: &mut Vec<u8>) -> io::Result<()> {
    packed.try_reserve(2 * greys.len())?;
    for piece in greys.chunks(128) {
        // No early exit, so that it vectorises.
        let is_run = piece.iter().fold(true, |is_run, &grey| is_run & (grey == piece[0]));
        let (count, kept) =
            if is_run { (1 - piece.len() as i16, 1) } else { (piece.len() as i16 - 1, piece.len()) };
        packed.push(count as u8);
        packed.extend(piece[..kept].iter().map(|&grey| grey as u8));
    }
    Ok(())
}

fn georeferencing(transform: &GeoTransform, system: &System) -> Vec<Field> {
    let mut fields = match transform.to_gdal() {
        [x, width, 0.0, y, 0.0, height] if width > 0.0 && height < 0.0 => {
            vec![
                doubles(PIXEL_SCALE, &[width, -height, 0.0]),
                doubles(TIE_POINTS, &[0.0, 0.0, 0.0, x, y, 0.0]),
            ]
        }
        [x, a, b, y, c, d] => {
            let matrix = [[a, b, 0.0, x], [c, d, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            vec![doubles(TRANSFORMATION, matrix.as_flattened())]
        }
    };
    let KeyTags { mut entries, reals, texts } = system.keys.clone().unwrap_or_else(|| keys(system));
    if !entries.is_empty() {
        entries.push([RASTER_TYPE, 0, 1, PIXEL_IS_AREA]);
        entries.sort_unstable();
        fields.push(shorts(
            KEY_DIRECTORY,
            &[&[1, 1, 0, entries.len() as u16], entries.as_flattened()].concat(),
        ));
        fields.extend((!reals.is_empty()).then(|| doubles(KEY_REALS, &reals)));
        fields.extend((!texts.is_empty()).then(|| ascii(KEY_TEXTS, &texts)));
    }
    fields
}

/// A system's code, or else its well-known text as a citation, which is how GDAL keeps what no key can say.
fn keys(system: &System) -> KeyTags {
    let code = |key, value| [key, 0, 1, value];
    let cited = |key, text: String, others: &[[u16; 4]]| {
        let text = text.replace('|', " ") + "|";
        let entries = [others, &[[key, KEY_TEXTS, text.len() as u16, 0]]].concat();
        KeyTags { entries, reals: Vec::new(), texts: text.into() }
    };
    let coded = |entries: [_; 2]| KeyTags { entries: entries.into(), ..KeyTags::default() };
    match (&system.kind, system.code()) {
        _ if system.definition.is_empty() => KeyTags::default(),
        (Kind::Geographic { .. }, Some(number)) => {
            coded([code(MODEL_TYPE, GEOGRAPHIC), code(GEOGRAPHIC_SYSTEM, number)])
        }
        (Kind::Projected(_), Some(number)) => {
            coded([code(MODEL_TYPE, PROJECTED), code(PROJECTED_SYSTEM, number)])
        }
        (Kind::Local { unit: 1.0 }, _) => cited(CITATION, "Local".into(), &[code(LINEAR_UNITS, METRE)]),
        _ => cited(
            PROJECTED_CITATION,
            format!("{CITATION_PREFIX}{}", system.well_known_text()),
            &[code(MODEL_TYPE, USER_DEFINED)],
        ),
    }
}
