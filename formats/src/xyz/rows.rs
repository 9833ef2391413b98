//! The rows of an XYZ file, below any title and header.

use crate::context::{Context, Parsed, malformed};
use crate::geo::crs::{Crs, System};
use crate::geo::units;
use crate::text::{self, Numbers};
use crate::{FileError, Place, memory};

const MOST_TITLES: usize = 200;
const LONGEST_LINE: usize = 1 << 14;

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

/// Splits lines at one separator, or at blanks, between which there are no empty cells.
struct Splitter {
    csv: Option<csv_core::Reader>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    /// Comma comes last, since it is also a decimal mark.
    const SEPARATORS: [Option<u8>; 5] = [Some(b';'), Some(b'|'), Some(b'\t'), None, Some(b',')];

    fn new(separator: Option<u8>) -> Self {
        let csv = separator.map(|byte| csv_core::ReaderBuilder::new().delimiter(byte).build());
        Self { csv, bytes: vec![0; LONGEST_LINE + 1], ends: vec![0; LONGEST_LINE + 1] }
    }

    /// A line of over [`LONGEST_LINE`] bytes has no cells.
    fn split<'a>(&'a mut self, line: &'a [u8]) -> Vec<&'a [u8]> {
        let bare = |cell: &'a [u8]| match cell.trim_ascii() {
            [b'"', inside @ .., b'"'] => inside,
            cell => cell,
        };
        if line.len() > LONGEST_LINE {
            return Vec::new();
        }
        let Some(csv) = &mut self.csv else { return text::words(line).map(bare).collect() };
        csv.reset();
        let (_, _, length, count) = csv.read_record(line, &mut self.bytes, &mut self.ends);
        self.ends[count] = length;
        let (bytes, mut start) = (&self.bytes, 0);
        self.ends[..=count].iter().map(|&end| bare(&bytes[std::mem::replace(&mut start, end)..end])).collect()
    }

    /// Whether it splits `line` into cells that can be a row.
    fn fits(&mut self, line: &[u8]) -> bool {
        let is_blanks = self.csv.is_none();
        let cells = self.split(line);
        let count = |is_kind: fn(&[u8]) -> bool| cells.iter().filter(|cell| is_kind(cell)).count();
        let (numbers, gaps) = (count(is_number), count(is_gap));
        // Split at blanks, a title may have numbers among its words.
        let has_words = numbers + gaps < cells.len() && is_blanks;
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
    let (mut splitters, mut titles) = (Splitter::SEPARATORS.map(Splitter::new), Vec::new());
    let (fitting, first_row) = loop {
        let Some(&(number, line)) = lines.peek() else {
            let end = || malformed("the file has no row of x, y and height");
            return Err(titles.last().map_or_else(end, |&title| not_a_row(title)));
        };
        if let Some(fitting) = splitters.iter_mut().position(|splitter| splitter.fits(line)) {
            break (fitting, line);
        }
        // A damaged first row must not pass for a title.
        let starts_with_number = |splitter: &mut Splitter| {
            let cells = splitter.split(line);
            cells.len() > 1 && is_number(cells[0])
        };
        if splitters.iter_mut().any(starts_with_number)
            || line.len() > LONGEST_LINE
            || titles.len() == MOST_TITLES
        {
            return Err(not_a_row((number, line)));
        }
        titles.extend(lines.next());
    };
    let splitter = &mut splitters[fitting];
    let cells = splitter.split(first_row);
    let (width, has_more) = (cells.len(), cells.iter().skip(3).any(|cell| !cell.is_empty()));
    // A row whose first cell is damaged looks like a title, but has the cells of a row.
    for &(number, line) in titles.iter().filter(|(_, line)| !is_comment(line)) {
        let cells = splitter.split(line);
        if cells.len() == width && cells.iter().filter(|cell| is_number(cell)).count() >= 2 {
            return Err(not_a_row((number, line)));
        }
    }
    let header =
        titles.iter().rev().find_map(|&(_, line)| Some((line, Header::read(line, splitter, width)?)));
    let heading = header.as_ref().map(|&(line, _)| line);
    let is_skipped = |&&(_, line): &&(u64, &[u8])| !is_comment(line) && heading != Some(line);
    if let Some((number, line)) = titles.iter().rfind(is_skipped) {
        context.warn(None, format!("line {number}, {}, was skipped as a title", text::quote(line)));
    }
    if header.is_none() && has_more {
        context.warn(None, format!("of {width} columns, the first three were taken as x, y and height"));
    }
    let Header { order, crs } =
        header.map_or(Header { order: [0, 1, 2], crs: Crs::default() }, |(_, header)| header);

    let (mut points, mut numbers) = (Vec::new(), Numbers::default());
    for (line, row) in lines.filter(|&(_, row)| !is_comment(row) && heading != Some(row)) {
        let refuse = |cause: String| malformed(cause).at(Place::Line(line));
        let cells = splitter.split(row);
        if cells.is_empty() {
            return Err(not_a_row((line, row)));
        }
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

/// A row that starts with a spreadsheet's error is no comment.
fn is_comment(line: &[u8]) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let line = line.trim_ascii();
    matches!(line, [b'#', ..] | [b'/', b'/', ..])
        && !ERRORS.iter().any(|error| line.starts_with(error.as_bytes()))
}

fn is_gap(cell: &[u8]) -> bool {
    cell.is_empty() || text::is_blank(cell)
}

struct Header {
    /// The cells of x, y and the height.
    order: [usize; 3],
    crs: Crs,
}

impl Header {
    /// `None` unless `line` names x and y, and leaves no doubt of the height.
    fn read(line: &[u8], splitter: &mut Splitter, width: usize) -> Option<Self> {
        let (is_blanks, mut columns) = (splitter.csv.is_none(), Vec::<(String, Option<f64>)>::new());
        for cell in splitter.split(line) {
            let cell = text::name(cell).to_lowercase();
            let (name, unit) = cell.split_once(['(', '[']).unwrap_or((&cell, ""));
            let [name, unit] = [name, unit].map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
            // Between blanks, the "#" of "# x y z" and the "(m)" of "z (m)" head no cell.
            if !name.is_empty() || !is_blanks {
                // A unit may also follow the name, as in "elevation_ft" or "height in feet".
                let (first, rest) = name.split_once(['_', ' ', '.', '/']).unwrap_or((name, ""));
                columns.push(match units::in_phrase(rest) {
                    Some(unit) => (first.to_owned(), Some(unit)),
                    None => (name.to_owned(), units::in_phrase(unit)),
                });
            } else if let Some(last) = columns.last_mut() {
                last.1 = units::in_phrase(unit);
            }
        }
        columns.truncate(width);
        let find =
            |known: &str| known.split(' ').find_map(|word| columns.iter().position(|(name, _)| name == word));
        let (x, y) = (find(NAMES[0])?, find(NAMES[1])?);
        let height = find(NAMES[2]).or((0..width).find(|cell| width == 3 && ![x, y].contains(cell)))?;
        let horizontal = match &columns[x] {
            (name, _) if name.starts_with('l') => Some(Ok(System::wgs_84())),
            (_, unit) => unit.map(|unit| Ok(System::local(unit))),
        };
        let height_unit = columns.get(height).and_then(|&(_, unit)| unit).map(Ok);
        Some(Self { order: [x, y, height], crs: Crs { horizontal, height_unit, measures_depth: false } })
    }
}
