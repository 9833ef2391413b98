//! The rows of an XYZ file, below any title and header.

use crate::context::{Context, Parsed, malformed};
use crate::geo::crs::{Crs, Horizontal, Projection};
use crate::geo::units;
use crate::text::{self, Numbers};
use crate::{FileError, Place, memory};

const MOST_TITLES: usize = 200;

/// What headers call x, y and the height.
const NAMES: [&str; 3] = [
    "x e east easting lon long lng longitude",
    "y n north northing lat latitude",
    "z h height elev elevation alt altitude value",
];

pub(super) struct Point {
    pub plan: [f64; 2],
    pub height: f32,
    pub line: u32,
}

#[derive(Clone, Copy)]
enum Separator {
    Byte(u8),
    Blanks,
}

impl Separator {
    /// Comma comes last, since it is also a decimal mark.
    const ALL: [Self; 5] =
        [Self::Byte(b';'), Self::Byte(b'|'), Self::Byte(b'\t'), Self::Blanks, Self::Byte(b',')];

    /// Replaces `cells`. Between blanks there are no empty cells.
    fn split<'a>(self, line: &'a [u8], cells: &mut Vec<&'a [u8]>) {
        cells.clear();
        match self {
            Self::Byte(separator) => {
                cells.extend(line.split(|&byte| byte == separator).map(<[u8]>::trim_ascii))
            }
            Self::Blanks => cells.extend(text::words(line)),
        }
        for cell in cells {
            if let [b'"', inside @ .., b'"'] = cell {
                *cell = inside;
            }
        }
    }

    /// Whether it splits `line` into `cells` that can be a row.
    fn fits<'a>(self, line: &'a [u8], cells: &mut Vec<&'a [u8]>) -> bool {
        self.split(line, cells);
        let count = |is_kind: fn(&[u8]) -> bool| cells.iter().filter(|cell| is_kind(cell)).count();
        let (numbers, gaps) = (count(is_number), count(is_gap));
        // Split at blanks, a title may have numbers among its words.
        let has_words = numbers + gaps < cells.len() && matches!(self, Self::Blanks);
        numbers >= 2 && numbers + gaps >= 3 && !has_words && !is_comment(line)
    }
}

fn is_number(cell: &[u8]) -> bool {
    !cell.ends_with(b",") && Numbers::default().read(cell, 0).is_ok()
}

/// At least one point, and the units that the header gives them.
pub(super) fn read(text: &[u8], context: &mut Context) -> Parsed<(Vec<Point>, Crs)> {
    let mut lines =
        text::lines(text).filter(|(_, line)| line.iter().any(u8::is_ascii_alphanumeric)).peekable();
    let (mut cells, mut titles) = (Vec::new(), Vec::new());
    let separator = loop {
        let Some(&(number, line)) = lines.peek() else {
            let end = || malformed("the file has no row of x, y and height");
            return Err(titles.last().map_or_else(end, |&title| not_a_row(title)));
        };
        if let Some(separator) = Separator::ALL.into_iter().find(|separator| separator.fits(line, &mut cells))
        {
            break separator;
        }
        // A damaged first row must not pass for a title.
        let starts_with_number = |separator: &Separator| {
            separator.split(line, &mut cells);
            cells.len() > 1 && is_number(cells[0])
        };
        if Separator::ALL.iter().any(starts_with_number) || titles.len() == MOST_TITLES {
            return Err(not_a_row((number, line)));
        }
        titles.extend(lines.next());
    };
    let width = cells.len();
    let header =
        titles.iter().rev().find_map(|&(_, line)| Some((line, Header::read(line, separator, width)?)));
    let is_skipped =
        |&&(_, line): &&(u64, &[u8])| !is_comment(line) && header.is_none_or(|(header, _)| header != line);
    if let Some((number, line)) = titles.iter().rfind(is_skipped) {
        context.warn(None, format!("line {number}, {}, was skipped as a title", text::quote(line)));
    }
    if header.is_none() && cells.iter().skip(3).any(|cell| !cell.is_empty()) {
        context.warn(None, format!("of {width} columns, the first three were taken as x, y and height"));
    }
    let Header { order, crs } =
        header.map_or(Header { order: [0, 1, 2], crs: Crs::default() }, |(_, header)| header);

    let (mut points, mut numbers) = (Vec::new(), Numbers::default());
    for (line, row) in
        lines.filter(|&(_, row)| !is_comment(row) && header.is_none_or(|(header, _)| header != row))
    {
        let refuse = |cause: String| malformed(cause).at(Place::Line(line));
        separator.split(row, &mut cells);
        if cells.len() != width {
            return Err(refuse(format!("the row has {} cells, not {width}", cells.len())));
        }
        let [x, y, height] = order.map(|cell| cells[cell]);
        let plan = [numbers.read(x, line)?, numbers.read(y, line)?];
        if !plan.iter().all(|coordinate| coordinate.abs() < 1e30) {
            return Err(refuse("x and y must be finite".into()));
        }
        let height = if is_gap(height) { f32::NAN } else { numbers.read(height, line)? as f32 };
        memory::push(&mut points, Point { plan, height, line: line as u32 })?;
        context
            .options
            .check_samples(points.len() as u64, "samples")
            .map_err(|error| error.at(Place::Line(line)))?;
    }
    numbers.finish(context)?;
    Ok((points, crs))
}

fn not_a_row((number, line): (u64, &[u8])) -> Box<FileError> {
    let cause = format!("{} is not a row of x, y and height in plain numbers", text::quote(line));
    malformed(cause).at(Place::Line(number))
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'#', ..] | [b'/', b'/', ..])
}

fn is_gap(cell: &[u8]) -> bool {
    cell.is_empty() || text::is_blank(cell)
}

#[derive(Clone, Copy)]
struct Header {
    /// The cells of x, y and the height.
    order: [usize; 3],
    crs: Crs,
}

impl Header {
    /// `None` unless `line` names x and y, and leaves no doubt of the height.
    fn read(line: &[u8], separator: Separator, width: usize) -> Option<Self> {
        let (mut cells, mut columns) = (Vec::new(), Vec::<(String, Option<f64>)>::new());
        separator.split(line, &mut cells);
        for cell in cells {
            let cell = text::name(cell).to_lowercase();
            let (name, unit) = cell.split_once(['(', '[']).unwrap_or((&cell, ""));
            let [name, unit] = [name, unit].map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
            // Between blanks, the "#" of "# x y z" and the "(m)" of "z (m)" head no cell.
            if !name.is_empty() || !matches!(separator, Separator::Blanks) {
                columns.push((name.to_owned(), units::by_name(unit)));
            } else if let Some(last) = columns.last_mut() {
                last.1 = units::by_name(unit);
            }
        }
        columns.truncate(width);
        let find =
            |known: &str| known.split(' ').find_map(|word| columns.iter().position(|(name, _)| name == word));
        let (x, y) = (find(NAMES[0])?, find(NAMES[1])?);
        let height = find(NAMES[2]).or((0..width).find(|cell| width == 3 && ![x, y].contains(cell)))?;
        let horizontal = match &columns[x] {
            (name, _) if name.starts_with('l') => Some(Horizontal::DEGREES),
            (_, unit) => unit.map(|unit| Horizontal::Projected { unit, projection: Projection::TrueToScale }),
        };
        let height_unit = columns.get(height).and_then(|&(_, unit)| unit);
        Some(Self { order: [x, y, height], crs: Crs { horizontal, height_unit, measures_depth: false } })
    }
}
