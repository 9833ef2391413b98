//! Streams columns of numbers from a table as people and spreadsheets save it.
//!
//! What can be read in two ways is settled by the rest of the file, or else warned of or refused.

mod cells;
mod error;
mod layout;
mod lines;
mod number;
mod request;

use std::io::Read;

pub use cells::Separator;
use cells::{Cells, quoted};
pub use error::TableError;
use layout::{Finder, Layout, as_unit, is_comment};
use lines::Lines;
pub use number::Mark;
use number::Number;
pub use request::{Column, Dialect};

/// How many lines ahead the decimal mark is looked for, when a number does not show it.
const LINES_SEARCHED_FOR_MARK: usize = 2000;

/// A reader of `N` columns, in constant memory.
pub struct Table<'a, const N: usize> {
    lines: Lines<'a>,
    columns: [Column; N],
    layout: Layout,
    cells: Cells,
    given_mark: Option<Mark>,
    /// For each mark, whether a number has shown it to be the decimal mark.
    marks_seen: [bool; 2],
    /// The decimal mark with which an ambiguous number was first read, and its line.
    mark_relied_on: Option<(Mark, u64)>,
    warned_of_empty: [bool; N],
    warnings: Vec<String>,
}

impl<'a, const N: usize> Table<'a, N> {
    /// Reads as far as the first row of numbers.
    pub fn open(input: impl Read + 'a, columns: [Column; N], dialect: &Dialect) -> Result<Self, TableError> {
        let mut lines = Lines::new(input)?;
        let mut warnings = Vec::new();
        let mut layout =
            Finder { lines: &mut lines, columns: &columns, dialect, warnings: &mut warnings }.find()?;
        take_row_of_units(&mut lines, &mut layout)?;
        Ok(Self {
            lines,
            columns,
            layout,
            cells: Cells::default(),
            given_mark: dialect.decimal,
            marks_seen: [false; 2],
            mark_relied_on: None,
            warned_of_empty: [false; N],
            warnings,
        })
    }

    /// `None` if the file lacks the column; else the unit in its header, which may be empty.
    pub fn unit(&self, name: &str) -> Option<&str> {
        let column = self.columns.iter().position(|column| column.name == name)?;
        self.layout.cell_of[column].map(|_| self.layout.units[column].as_str())
    }

    /// What has been assumed since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Refills `lanes` with up to `most` rows, fewer if the input pauses. Returns whether more may follow.
    /// After an error, `lanes` has the rows above the bad one.
    pub fn read(&mut self, lanes: &mut [Vec<f32>; N], most: usize) -> Result<bool, TableError> {
        lanes.iter_mut().for_each(Vec::clear);
        while lanes[0].len() < most {
            let Some(line) = self.lines.peek(0)? else { return Ok(false) };
            if is_comment(line) {
                self.skip_comment();
            } else {
                let number = self.lines.number(0);
                let span = self.cells.read(&mut self.lines, 0, self.layout.separator)?;
                self.lines.skip(span);
                match self.row(number) {
                    Ok(row) => {
                        lanes.iter_mut().zip(row.into_iter().flatten()).for_each(|(lane, v)| lane.push(v))
                    }
                    Err(_) if self.is_repeated_header() => {}
                    Err(error) => return Err(error),
                }
            }
            if self.lines.is_drained() {
                break;
            }
        }
        Ok(true)
    }

    /// `# 7,1.5,2` may be a row that was switched off, or one whose label is `# 7`.
    fn skip_comment(&mut self) {
        let is_one_row =
            self.cells.read(&mut self.lines, 0, self.layout.separator).is_ok_and(|span| span == 1);
        let mut used = self.layout.cell_of.iter().flatten();
        if is_one_row && used.all(|&cell| number::parse(self.cells.get(cell)).is_some()) {
            self.warnings.push(format!(
                "line {}: skipped as a comment; if it is a row, quote its first cell",
                self.lines.number(0)
            ));
        }
        self.lines.skip(1);
    }

    fn is_repeated_header(&self) -> bool {
        self.layout.header.as_ref().is_some_and(|header| header.iter().eq(self.cells.iter()))
    }

    fn is_total(&self) -> bool {
        const LABELS: [&[u8]; 6] = [b"total", b"totals", b"grand total", b"sum", b"average", b"mean"];
        let label = self.cells.get(0);
        LABELS.iter().any(|known| known.eq_ignore_ascii_case(label.strip_suffix(b":").unwrap_or(label)))
    }

    fn row(&mut self, line: u64) -> Result<Option<[f32; N]>, TableError> {
        let (width, expected) = (self.cells.width(), self.layout.width);
        if width == 0 {
            return Ok(None);
        }
        // Between blanks an empty cell cannot be seen, and would shift the others.
        if width > expected || (width < expected && self.layout.separator == Separator::Blanks) {
            let advice = match self.layout.separator {
                Separator::Byte(b',') => {
                    "if its numbers have commas, quote them or separate cells with semicolons"
                }
                _ => "quote any cell that holds the separator, or name another with --separator",
            };
            return Err(TableError::at(line, format!("the row has {width} cells, not {expected}; {advice}")));
        }
        if self.is_total() {
            self.warnings
                .push(format!("line {line}: this looks like a row of totals, but is read like any other"));
        }
        let mut row = [0.0; N];
        for (column, value) in row.iter_mut().enumerate() {
            *value = self.value(column, line)?;
        }
        Ok(Some(row))
    }

    fn value(&mut self, column: usize, line: u64) -> Result<f32, TableError> {
        let Column { name, default, .. } = self.columns[column];
        let Some(cell) = self.layout.cell_of[column] else { return Ok(default.unwrap_or(f32::NAN)) };
        let outcome = match (number::parse(self.cells.get(cell)), default) {
            (Some(number), _) => self.settle(number, line),
            (None, _) if !self.cells.get(cell).is_empty() => Err("is not a number".to_owned()),
            (None, None) => return Err(TableError::at(line, format!("{name} (cell {}) is empty", cell + 1))),
            (None, Some(default)) => {
                if !std::mem::replace(&mut self.warned_of_empty[column], true) {
                    self.warnings.push(format!("line {line}: {name} is empty; such rows do without it"));
                }
                Ok(default)
            }
        };
        outcome
            .map_err(|cause| TableError::at(line, format!("{name} {} {cause}", quoted(self.cells.get(cell)))))
    }

    /// Chooses among a number's readings, or says why it cannot.
    fn settle(&mut self, number: Number, line: u64) -> Result<f32, String> {
        match number {
            Number::Plain(value) => Ok(value),
            Number::Marked(value, mark) => {
                let other = mark.other();
                if self.given_mark == Some(other) {
                    return Err(format!("is not a number with --decimal {}", other.name()));
                }
                if let Some((_, earlier)) = self.mark_relied_on.filter(|&(relied_on, _)| relied_on == other) {
                    return Err(format!(
                        "has a decimal {}, but line {earlier} was read with a decimal {}; say which with --decimal",
                        mark.name(),
                        other.name()
                    ));
                }
                self.marks_seen[mark as usize] = true;
                Ok(value)
            }
            Number::Ambiguous { mark, fraction, whole } => {
                let decimal = self.decimal_mark(mark, line).ok_or_else(|| {
                    format!("may be {fraction} or {whole}; say which with --decimal point or --decimal comma")
                })?;
                Ok(if decimal == mark { fraction } else { whole })
            }
        }
    }

    /// The file's decimal mark, for a number in which `mark` may also group thousands.
    fn decimal_mark(&mut self, mark: Mark, line: u64) -> Option<Mark> {
        if let Some(known) = self.given_mark.or(self.mark_relied_on.map(|(mark, _)| mark)) {
            return Some(known);
        }
        let separator = self.layout.separator;
        // Plain CSV must not wait for later lines: another program may be waiting for this one's answer.
        self.search_for_marks(if (mark, separator) == (Mark::Point, Separator::Byte(b',')) {
            0
        } else {
            LINES_SEARCHED_FOR_MARK
        });
        let decimal = match self.marks_seen {
            [true, false] => Mark::Point,
            [false, true] => Mark::Comma,
            [false, false] if separator == Separator::Byte(b';') => {
                self.warnings.push(format!(
                    "line {line}: the {} is read as the decimal mark; if it groups thousands, use --decimal {}",
                    mark.name(),
                    mark.other().name()
                ));
                mark
            }
            [false, false] if mark == Mark::Point => mark,
            _ => return None,
        };
        self.mark_relied_on = Some((decimal, line));
        Some(decimal)
    }

    /// Notes the decimal marks in this row and, while there is none, in up to `most_lines` more.
    fn search_for_marks(&mut self, most_lines: usize) {
        let mut cells = self.cells.clone();
        let mut ahead = 0;
        loop {
            for &cell in self.layout.cell_of.iter().flatten() {
                if let Some(Number::Marked(_, mark)) = number::parse(cells.get(cell)) {
                    self.marks_seen[mark as usize] = true;
                }
            }
            if self.marks_seen != [false; 2] || ahead >= most_lines || self.lines.is_full() {
                return;
            }
            // A bad line is reported when its turn comes.
            let Ok(span @ 1..) = cells.read(&mut self.lines, ahead, self.layout.separator) else { return };
            ahead += span;
        }
    }
}

/// Instruments and reports put the units in a row of their own, under the header.
fn take_row_of_units(lines: &mut Lines, layout: &mut Layout) -> Result<(), TableError> {
    if layout.header.is_none() || lines.peek(0)?.is_none_or(is_comment) {
        return Ok(());
    }
    let mut cells = Cells::default();
    let span = cells.read(lines, 0, layout.separator)?;
    let units: Vec<_> = layout.cell_of.iter().map(|&cell| as_unit(cells.get(cell?))).collect();
    // A row of dashes alone is a row with no values.
    let names_a_unit = units.iter().flatten().any(|unit| unit != "-");
    if names_a_unit && cells.iter().all(|cell| number::parse(cell).is_none()) {
        layout.units = units.into_iter().map(Option::unwrap_or_default).collect();
        lines.skip(span);
    }
    Ok(())
}
