//! Esri ASCII grids: a header of keys and values, then the samples, wrapped anywhere.

use std::iter::Peekable;

use super::context::{Context, Parsed, malformed};
use super::geo::transform::GeoTransform;
use super::raster::{Raster, useless_cell};
use super::text::{self, Numbers, is_blank};
use super::{OptionName, Place, memory};

/// The format's no-data value where the header gives none.
const USUAL_NODATA: f32 = -9999.0;

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let text = text::decode(bytes)?;
    let mut words = text::lines(&text)
        .filter(|(_, line)| !line.trim_ascii_start().starts_with(b"#"))
        .flat_map(|(number, line)| text::words(line).map(move |word| (number, word)))
        .peekable();
    let mut numbers = Numbers::default();
    let header = Header::read(&mut words, &mut numbers)?;
    let size = [side(header.columns, "ncols")?, side(header.rows, "nrows")?];
    let count = context.options.check_size(size[0], size[1])?;
    if context.is_outline {
        return Ok(Raster { transform: header.transform(size[1], context)?, ..Raster::outline(size) });
    }

    let promise = format!("{} x {} samples that the header promises", size[0], size[1]);
    let mut values = memory::with_capacity(count.min(text.len() / 2))?;
    for (line, word) in words {
        if values.len() == count {
            return Err(
                malformed(format!("{} follows the {promise}", text::quote(word))).at(Place::Line(line))
            );
        }
        memory::push(&mut values, number(word, line, &mut numbers)? as f32)?;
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
    Ok(Raster { nodata, transform: header.transform(size[1], context)?, ..Raster::new(size[0], values) })
}

fn number(word: &[u8], line: u64, numbers: &mut Numbers) -> Parsed<f64> {
    if is_blank(word) { Ok(f64::NAN) } else { numbers.read(word, line) }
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
            let field = match text::name(key).to_ascii_lowercase().as_bytes() {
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

    fn transform(&self, rows: usize, context: &mut Context) -> Parsed<Option<GeoTransform>> {
        let [Some(dx), Some(dy)] = self.cell.map(|side| side.or(self.cell_size)) else {
            context.warn_of_spacing("the header has no cellsize");
            return Ok(None);
        };
        let cell = [dx, dy];
        if dx <= 0.0 || dy <= 0.0 {
            return context
                .options
                .spacing
                .map(|_| None)
                .ok_or_else(|| useless_cell(cell.map(|side| side as f32)));
        }
        let [west, south] = [0, 1]
            .map(|axis| self.corner[axis].or(self.centre[axis].map(|centre| centre - cell[axis] / 2.0)));
        let corner = [west.unwrap_or(0.0), south.unwrap_or(0.0) + dy * rows as f64];
        Ok(Some(GeoTransform {
            is_placed: west.and(south).is_some(),
            ..GeoTransform::north_up(corner, cell)
        }))
    }
}
