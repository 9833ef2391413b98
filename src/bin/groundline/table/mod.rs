//! Streams columns of numbers from a table as people and spreadsheets save it.
//!
//! What can be read in two ways is settled by the rest of the file, or else warned of or refused.

mod layout;
mod number;
mod request;
mod row;
mod text;

use std::io::Read;

use anyhow::{Result, anyhow, bail};
use csv::ByteRecord;

use layout::Layout;
pub use number::Mark;
use number::{Number, is_number};
pub use request::{Column, Dialect};
pub use row::separator;
use row::{BLANKS, Row};
use text::{Place, Text, quoted};

/// How many rows ahead the decimal mark is looked for, when a number does not show it.
const ROWS_SEARCHED_FOR_MARK: usize = 2000;
/// Bounds a batch of wide rows.
const MOST_BYTES_KEPT: usize = 1 << 18;

/// Some rows of a table.
pub struct Batch<const N: usize> {
    pub lines: Vec<u64>,
    pub columns: [Vec<f64>; N],
    /// The cells of [`Table::kept_names`], row by row.
    pub kept: ByteRecord,
}

impl<const N: usize> Batch<N> {
    pub fn new() -> Self {
        Self { lines: Vec::new(), columns: std::array::from_fn(|_| Vec::new()), kept: ByteRecord::new() }
    }

    /// The columns as `f32`, which is exact for all but a double one.
    pub fn singles(&self) -> [Vec<f32>; N] {
        self.columns.each_ref().map(|column| column.iter().map(|&value| value as f32).collect())
    }
}

/// A reader of `N` columns, in constant memory.
pub struct Table<'a, const N: usize> {
    text: Text<'a>,
    at: Place,
    layout: Layout<N>,
    row: Row,
    kept_cells: Vec<usize>,
    /// The decimal mark, and the line whose ambiguous number was first read with it, unless the user gave it.
    decimal: Option<(Mark, Option<u64>)>,
    /// For each mark, whether a number has shown it to be the decimal mark.
    marks_seen: [bool; 2],
    warned_of_empty: [bool; N],
}

impl<'a, const N: usize> Table<'a, N> {
    /// Reads as far as the first row of numbers. A table that does not name another of `forms` has the first.
    pub fn open(input: impl Read + 'a, forms: &[[Column; N]], dialect: &Dialect) -> Result<Self> {
        let mut text = Text::new(input);
        let layout = Layout::find(&mut text, forms, dialect)?;
        let is_kept = |&cell: &usize| dialect.keep && !layout.cell_of.contains(&Some(cell));
        Ok(Self {
            text,
            at: layout.start,
            row: Row::new(layout.separator),
            kept_cells: (0..layout.names.len()).filter(is_kept).collect(),
            layout,
            decimal: dialect.decimal.map(|mark| (mark, None)),
            marks_seen: [false; 2],
            warned_of_empty: [false; N],
        })
    }

    pub fn columns(&self) -> [Column; N] {
        self.layout.columns
    }

    pub fn header_line(&self) -> Option<u64> {
        self.layout.header.as_ref().map(|header| header.line)
    }

    /// What the header calls the cells that hold no column, if they are kept; else `column_3` for the third.
    pub fn kept_names(&self) -> Vec<Vec<u8>> {
        let name = |&cell: &usize| match &self.layout.names[cell][..] {
            [] => format!("column_{}", cell + 1).into_bytes(),
            name => name.to_vec(),
        };
        self.kept_cells.iter().map(name).collect()
    }

    /// `None` if the file lacks the column; else the unit in its header, which may be empty.
    pub fn unit(&self, name: &str) -> Option<&str> {
        let column = self.layout.columns.iter().position(|column| column.name == name)?;
        self.layout.cell_of[column].map(|_| self.layout.units[column].as_str())
    }

    /// What has been assumed since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.layout.warnings)
    }

    /// Refills `batch` with up to `most` rows, fewer if the input pauses. Returns whether more may follow.
    /// After an error, `batch` has the rows above the bad one.
    pub fn read(&mut self, batch: &mut Batch<N>, most: usize) -> Result<bool> {
        batch.lines.clear();
        batch.columns.iter_mut().for_each(Vec::clear);
        batch.kept.clear();
        loop {
            self.text.forget(&mut self.at);
            if !self.row.read(&mut self.text, &mut self.at)? {
                return Ok(false);
            }
            if self.row.is_comment {
                // `# 7,1.5,2` may be a row that was switched off, or one whose label is `# 7`.
                if self.layout.cell_of.iter().flatten().all(|&cell| is_number(self.row.get(cell))) {
                    self.warn("skipped as a comment; if it is a row, quote its first cell");
                }
            } else if self.row.width() > 0 {
                let is_header =
                    |table: &Self| table.layout.header.iter().any(|own| own.iter().eq(table.row.iter()));
                match self.values() {
                    Ok(values) => self.add_to(batch, values),
                    Err(_) if is_header(self) => {}
                    Err(cause) => bail!("line {}: {cause}", self.row.line),
                }
            }
            let kept_bytes = batch.kept.as_slice().len() + size_of::<usize>() * batch.kept.len();
            if batch.lines.len() == most || kept_bytes > MOST_BYTES_KEPT || !self.text.is_ready(self.at) {
                return Ok(true);
            }
        }
    }

    fn warn(&mut self, warning: &str) {
        self.layout.warnings.push(format!("line {}: {warning}", self.row.line));
    }

    fn add_to(&self, batch: &mut Batch<N>, values: [f64; N]) {
        batch.lines.push(self.row.line);
        batch.columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
        let whole = |cell: usize| self.row.cells.get(cell).unwrap_or_default();
        // Where the numbers are padded, as in `1, 2, well`, the spaces are layout and no part of a cell.
        let is_padded = self.layout.cell_of.iter().flatten().any(|&cell| whole(cell) != self.row.get(cell));
        batch.kept.extend(
            self.kept_cells.iter().map(|&cell| if is_padded { self.row.get(cell) } else { whole(cell) }),
        );
    }

    fn values(&mut self) -> Result<[f64; N]> {
        const TOTALS: [&[u8]; 6] = [b"total", b"totals", b"grand total", b"sum", b"average", b"mean"];
        let (width, expected) = (self.row.width(), self.layout.names.len());
        // Between blanks an empty cell cannot be seen, and would shift the others.
        if width > expected || (width < expected && self.row.separator == BLANKS) {
            let advice = match self.row.separator {
                b',' => "if its numbers have commas, quote them or separate cells with semicolons",
                _ => "quote any cell that holds the separator, or name another with --separator",
            };
            bail!("the row has {width} cells, not {expected}; give every column a name, and {advice}");
        }
        let label = self.row.get(0);
        if TOTALS.iter().any(|total| total.eq_ignore_ascii_case(label.strip_suffix(b":").unwrap_or(label))) {
            self.warn("this looks like a row of totals, but is read like any other");
        }
        let mut values = [0.0; N];
        for (column, value) in values.iter_mut().enumerate() {
            *value = self.value(column)?;
        }
        Ok(values)
    }

    fn value(&mut self, column: usize) -> Result<f64> {
        let Column { name, default, is_double, .. } = self.layout.columns[column];
        let Some(cell) = self.layout.cell_of[column] else { return Ok(default.map_or(f64::NAN, f64::from)) };
        let text = self.row.get(cell);
        if text.is_empty() {
            let default = default.ok_or_else(|| anyhow!("{name} (cell {}) is empty", cell + 1))?;
            if !std::mem::replace(&mut self.warned_of_empty[column], true) {
                self.warn(&format!("{name} is empty; such rows do without it"));
            }
            return Ok(default.into());
        }
        let cause = match if is_double { number::parse::<f64>(text) } else { number::parse::<f32>(text) } {
            None if text.ends_with("\u{fffd}".as_bytes()) => {
                "is damaged, or ends in the middle of a character".into()
            }
            None => "is not a number".into(),
            Some(Number::Plain(value)) => return Ok(value),
            Some(Number::Marked(value, mark)) => match self.decimal.filter(|&(decimal, _)| decimal != mark) {
                Some((other, None)) => format!("is not a number with --decimal {other}"),
                Some((other, Some(line))) => format!(
                    "has a decimal {mark}, but line {line} was read with a decimal {other}; say which with --decimal"
                ),
                None => {
                    self.marks_seen[mark as usize] = true;
                    return Ok(value);
                }
            },
            Some(Number::Ambiguous { mark, fraction, whole }) => match self.decimal_mark(mark, cell) {
                Some(decimal) => return Ok(if decimal == mark { fraction } else { whole }),
                None => format!(
                    "may be {} or {whole}; say which with --decimal point or --decimal comma",
                    fraction as f32
                ),
            },
        };
        bail!("{name} {} {cause}", quoted(self.row.get(cell)))
    }

    /// The file's decimal mark, for the number in `cell`, whose `mark` may also group thousands.
    fn decimal_mark(&mut self, mark: Mark, cell: usize) -> Option<Mark> {
        if let Some((known, _)) = self.decimal {
            return Some(known);
        }
        let (separator, cells) = (self.row.separator, self.layout.cell_of);
        let note_marks = |row: &Row, seen: &mut [bool; 2]| {
            for &cell in cells.iter().flatten() {
                if let Some(Number::Marked(_, mark)) = number::parse::<f32>(row.get(cell)) {
                    seen[mark as usize] = true;
                }
            }
        };
        note_marks(&self.row, &mut self.marks_seen);
        // Plain CSV must not wait for later lines: another program may be waiting for this one's answer.
        let most = if (mark, separator) == (Mark::Point, b',') { 0 } else { ROWS_SEARCHED_FOR_MARK };
        let (mut ahead, mut at) = (Row::new(separator), self.at);
        for _ in 0..most {
            if self.marks_seen != [false; 2] || !ahead.look_ahead(&mut self.text, &mut at, self.at) {
                break;
            }
            note_marks(&ahead, &mut self.marks_seen);
        }
        let decimal = match self.marks_seen {
            [true, false] => Mark::Point,
            [false, true] => Mark::Comma,
            [false, false] if separator == b';' => {
                let (value, other) = (quoted(self.row.get(cell)), mark.other());
                self.warn(&format!(
                    "the {mark} in {value} is read as the decimal mark; if it groups thousands, use --decimal {other}"
                ));
                mark
            }
            [false, false] if mark == Mark::Point => mark,
            _ => return None,
        };
        self.decimal = Some((decimal, Some(self.row.line)));
        Some(decimal)
    }
}
