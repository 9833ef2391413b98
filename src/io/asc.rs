//! Esri ASCII grids: a header of keys and values, then the samples, wrapped anywhere.

use std::iter::Peekable;

use super::context::{Context, Parsed, malformed};
use super::disk::read_file;
use super::raster::Raster;
use super::text::{self, Numbers};
use super::{OptionName, Place, geography};

/// The format's no-data value where the header gives none.
const USUAL_NODATA: f32 = -9999.0;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let text = text::decode(bytes);
    let mut words = text::lines(&text)
        .filter(|(_, line)| !line.trim_ascii_start().starts_with(b"#"))
        .flat_map(|(number, line)| text::words(line).map(move |word| (number, word)))
        .peekable();
    let mut numbers = Numbers::default();
    let header = Header::read(&mut words, &mut numbers)?;
    let size = [side(header.columns, "ncols")?, side(header.rows, "nrows")?];
    let count = context.options.check_size(size[0], size[1])?;

    let promise = format!("{} x {} samples that the header promises", size[0], size[1]);
    let mut values = Vec::with_capacity(count.min(text.len() / 2));
    for (line, word) in words {
        if values.len() == count {
            return Err(
                malformed(format!("{} follows the {promise}", text::quote(word))).at(Place::Line(line))
            );
        }
        values.push(number(word, line, &mut numbers)? as f32);
    }
    if values.len() < count {
        let cause = format!("the file is cut short: it has {} of the {promise}", values.len());
        return Err(malformed(cause).at(text::line_at(&text, text.len())));
    }
    numbers.finish(context)?;

    let mut nodata = header.nodata.map(|value| value as f32);
    if nodata.is_none() && context.options.nodata.is_none() && values.contains(&USUAL_NODATA) {
        context
            .warn(OptionName::Nodata, "the header has no NODATA_value, so samples of -9999 were made holes");
        nodata = Some(USUAL_NODATA);
    }
    Ok(Raster { nodata, cell: header.cell_in_metres(size, context), ..Raster::new(size[0], values) })
}

fn number(word: &[u8], line: u64, numbers: &mut Numbers) -> Parsed<f64> {
    if is_blank(word) { Ok(f64::NAN) } else { numbers.read(word, line) }
}

/// How GRASS, R and Windows programs write a missing value.
fn is_blank(word: &[u8]) -> bool {
    matches!(word, b"*" | b"NA" | b"null" | b"NULL" | b"-nan(ind)" | b"1.#QNAN" | b"-1.#IND")
}

fn side(value: Option<f64>, key: &str) -> Parsed<usize> {
    match value {
        Some(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as usize),
        Some(count) => Err(malformed(format!("{key} is {count}, which is not a count"))),
        None => Err(malformed(format!("the header has no {key}"))),
    }
}

#[derive(Default)]
struct Header {
    columns: Option<f64>,
    rows: Option<f64>,
    corner: [Option<f64>; 2],
    centre: [Option<f64>; 2],
    cell_size: Option<f64>,
    cell: [Option<f64>; 2],
    nodata: Option<f64>,
}

impl Header {
    fn read<'a>(
        words: &mut Peekable<impl Iterator<Item = (u64, &'a [u8])>>,
        numbers: &mut Numbers,
    ) -> Parsed<Self> {
        let mut header = Self::default();
        let is_key = |word: &[u8]| {
            word[0].is_ascii_alphabetic() && !is_blank(word) && text::parse::<f64>(word).is_none()
        };
        while let Some((line, key)) = words.next_if(|(_, word)| is_key(word)) {
            let refuse =
                |problem: &str| malformed(format!("{} {problem}", text::quote(key))).at(Place::Line(line));
            let field = match &key.to_ascii_lowercase()[..] {
                b"ncols" => &mut header.columns,
                b"nrows" => &mut header.rows,
                b"xllcorner" => &mut header.corner[0],
                b"yllcorner" => &mut header.corner[1],
                b"xllcenter" | b"xllcentre" => &mut header.centre[0],
                b"yllcenter" | b"yllcentre" => &mut header.centre[1],
                b"cellsize" => &mut header.cell_size,
                b"dx" | b"xcellsize" | b"xdim" => &mut header.cell[0],
                b"dy" | b"ycellsize" | b"ydim" => &mut header.cell[1],
                b"nodata_value" | b"nodata" => &mut header.nodata,
                _ => return Err(refuse("is not a key of an Esri ASCII grid")),
            };
            let (_, word) = words.next_if(|next| next.0 == line).ok_or_else(|| refuse("has no value"))?;
            if field.replace(number(word, line, numbers)?).is_some() {
                return Err(refuse("is given twice"));
            }
        }
        Ok(header)
    }

    fn cell_in_metres(&self, size: [usize; 2], context: &mut Context) -> Option<[f64; 2]> {
        let [Some(dx), Some(dy)] = self.cell.map(|side| side.or(self.cell_size)) else {
            geography::warn_of_spacing(context, "the header has no cellsize");
            return None;
        };
        let (cell, height) = ([dx, dy], dy * size[1] as f64);
        let edge =
            |axis: usize| self.corner[axis].or(self.centre[axis].map(|centre| centre - cell[axis] / 2.0));
        let corner = [edge(0).unwrap_or(0.0), edge(1).unwrap_or(0.0) + height];
        geography::note_corner(corner, context);
        let unit = projection_unit(context).unwrap_or_else(|| {
            let is_degrees = geography::looks_like_degrees(corner, cell, size);
            if !is_degrees && context.options.spacing.is_none() {
                context.assume(OptionName::Spacing, "the cell size is in metres");
            }
            if is_degrees { Unit::Degrees } else { Unit::Metres(1.0) }
        });
        Some(match unit {
            Unit::Degrees => geography::cell_from_degrees(cell, corner[1] - height / 2.0, context),
            Unit::Metres(unit) => geography::cell_from_units(cell, unit, context),
        })
    }
}

enum Unit {
    Degrees,
    Metres(f64),
}

/// The unit that a .prj file beside the grid gives, in well-known text.
fn projection_unit(context: &Context) -> Option<Unit> {
    let paths = ["prj", "PRJ"].map(|extension| context.name.with_extension(extension));
    let path = paths.iter().find(|path| context.on_disk && path.is_file())?;
    let wkt = text::name(&text::decode(&read_file(path, context.options).ok()?)).to_ascii_uppercase();
    let horizontal = wkt.split("VERT").next()?.trim_start();
    if !horizontal.contains("PROJC") {
        return horizontal.contains("GEOGC").then_some(Unit::Degrees);
    }
    let (_, unit) = horizontal.rsplit_once("UNIT[")?;
    unit.split([',', ']']).nth(1)?.trim().parse().ok().map(Unit::Metres)
}
