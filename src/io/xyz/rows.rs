//! The rows of an XYZ file, below any title and header.

use crate::io::context::{Context, Parsed, malformed};
use crate::io::text::{self, Numbers};
use crate::io::{Place, memory};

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
}

fn is_number(cell: &[u8]) -> bool {
    !cell.ends_with(b",") && Numbers::default().read(cell, 0).is_ok()
}

/// At least one point, and whether the header calls them longitude and latitude.
pub(super) fn read(text: &[u8], context: &mut Context) -> Parsed<(Vec<Point>, bool)> {
    let mut lines =
        text::lines(text).filter(|(_, line)| line.iter().any(u8::is_ascii_alphanumeric)).peekable();
    let (mut cells, mut above) = (Vec::new(), None);
    let separator = loop {
        let &(number, line) =
            lines.peek().ok_or_else(|| malformed("the file has no row of x, y and height"))?;
        let is_row = |separator: &Separator| {
            separator.split(line, &mut cells);
            let (numbers, gaps) =
                (cells.iter().filter(|cell| is_number(cell)), cells.iter().filter(|cell| is_gap(cell)));
            let (numbers, gaps) = (numbers.count(), gaps.count());
            // Split at blanks, a title may have numbers among its words.
            let has_words = numbers + gaps < cells.len() && matches!(separator, Separator::Blanks);
            numbers >= 2 && numbers + gaps >= 3 && !has_words
        };
        if let Some(separator) = Separator::ALL.into_iter().find(is_row).filter(|_| !is_comment(line)) {
            break separator;
        }
        // A damaged first row must not pass for a title.
        let starts_with_number = |separator: &Separator| {
            separator.split(line, &mut cells);
            cells.len() > 1 && is_number(cells[0])
        };
        if Separator::ALL.iter().any(starts_with_number) {
            return Err(malformed(format!("{} is not a row of x, y and height", text::quote(line)))
                .at(Place::Line(number)));
        }
        above = lines.next();
    };
    let width = cells.len();
    let header = above.and_then(|(_, line)| header(line, separator, width));
    let (order, is_geographic) = header.unwrap_or(([0, 1, 2], false));
    match above.filter(|_| header.is_none()) {
        Some((number, line)) => context.warn(
            None,
            format!(
                "line {number}, {}, does not name x, y and the height, so they are the first three columns",
                text::quote(line)
            ),
        ),
        None if header.is_none() && cells.iter().skip(3).any(|cell| !cell.is_empty()) => {
            context.warn(None, format!("of {width} columns, the first three were taken as x, y and height"));
        }
        None => {}
    }

    let (mut points, mut numbers) = (Vec::new(), Numbers::default());
    for (line, row) in
        lines.filter(|&(_, row)| !is_comment(row) && Some(row) != above.map(|(_, header)| header))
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
    Ok((points, is_geographic))
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'#', ..] | [b'/', b'/', ..])
}

fn is_gap(cell: &[u8]) -> bool {
    cell.is_empty() || text::is_blank(cell)
}

/// The cells of x, y and the height if `line` names them, and whether x is a longitude.
fn header(line: &[u8], separator: Separator, width: usize) -> Option<([usize; 3], bool)> {
    let mut cells = Vec::new();
    separator.split(line, &mut cells);
    let name = |cell: &&[u8]| {
        let cell = text::name(cell).to_lowercase();
        cell.split(['(', '['])
            .next()
            .unwrap_or_default()
            .trim_matches(|c: char| !c.is_alphanumeric())
            .to_owned()
    };
    let mut names: Vec<_> = cells.iter().map(name).collect();
    // Between blanks, the "#" of "# x y z" and the "(m)" of "z (m)" head no cell.
    names.retain(|name| !name.is_empty() || !matches!(separator, Separator::Blanks));
    names.truncate(width);
    let [x, y, height] =
        NAMES.map(|known| known.split(' ').find_map(|word| names.iter().position(|name| name == word)));
    let (x, y) = (x?, y?);
    let height = height.or((0..width).find(|cell| width == 3 && ![x, y].contains(cell)))?;
    Some(([x, y, height], names[x].starts_with('l')))
}
