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
use number::{Number, is_number};
pub use request::{Column, Dialect};

use crate::unicode;

/// How many lines ahead the decimal mark is looked for, when a number does not show it.
const LINES_SEARCHED_FOR_MARK: usize = 2000;

/// Bounds a batch of wide rows.
const MOST_BYTES_KEPT: usize = 4 << 20;

/// Some rows of a table.
pub struct Batch<const N: usize> {
    pub columns: [Vec<f64>; N],
    /// The cells of [`Table::kept_names`], row by row.
    pub kept: Vec<String>,
}

impl<const N: usize> Batch<N> {
    pub fn new() -> Self {
        Self { columns: std::array::from_fn(|_| Vec::new()), kept: Vec::new() }
    }

    /// The columns as `f32`, which is exact for all but a double one.
    pub fn singles(&self) -> [Vec<f32>; N] {
        self.columns.each_ref().map(|column| column.iter().map(|&value| value as f32).collect())
    }
}

/// A reader of `N` columns, in constant memory.
pub struct Table<'a, const N: usize> {
    lines: Lines<'a>,
    columns: [Column; N],
    layout: Layout,
    cells: Cells,
    kept_cells: Vec<usize>,
    given_mark: Option<Mark>,
    /// For each mark, whether a number has shown it to be the decimal mark.
    marks_seen: [bool; 2],
    /// The decimal mark with which an ambiguous number was first read, and its line.
    mark_relied_on: Option<(Mark, u64)>,
    warned_of_empty: [bool; N],
    warnings: Vec<String>,
}

impl<'a, const N: usize> Table<'a, N> {
    /// Reads as far as the first row of numbers. A table that does not name another of `forms` has the first.
    pub fn open(input: impl Read + 'a, forms: &[[Column; N]], dialect: &Dialect) -> Result<Self, TableError> {
        let (mut lines, mut warnings) = (Lines::new(input)?, Vec::new());
        let forms: &[_] = &forms.iter().map(|form| &form[..]).collect::<Vec<_>>();
        let mut layout =
            Finder { lines: &mut lines, forms, columns: forms[0], dialect, warnings: &mut warnings }
                .find()?;
        take_row_of_units(&mut lines, &mut layout)?;
        let is_kept = |&cell: &usize| dialect.keep && !layout.cell_of.contains(&Some(cell));
        Ok(Self {
            lines,
            columns: std::array::from_fn(|column| layout.columns[column]),
            kept_cells: (0..layout.width).filter(is_kept).collect(),
            layout,
            cells: Cells::default(),
            given_mark: dialect.decimal,
            marks_seen: [false; 2],
            mark_relied_on: None,
            warned_of_empty: [false; N],
            warnings,
        })
    }

    pub fn columns(&self) -> [Column; N] {
        self.columns
    }

    pub fn header_line(&self) -> Option<u64> {
        self.layout.header.as_ref().map(|&(_, line)| line)
    }

    /// What the header calls the cells that hold no column, if they are kept; else `column_3` for the third.
    pub fn kept_names(&self) -> Vec<String> {
        let name = |&cell: &usize| self.layout.names.get(cell).filter(|name| !name.is_empty()).cloned();
        self.kept_cells
            .iter()
            .map(|cell| name(cell).unwrap_or_else(|| format!("column_{}", cell + 1)))
            .collect()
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

    /// Refills `batch` with up to `most` rows, fewer if the input pauses. Returns whether more may follow.
    /// After an error, `batch` has the rows above the bad one.
    pub fn read(&mut self, batch: &mut Batch<N>, most: usize) -> Result<bool, TableError> {
        batch.columns.iter_mut().for_each(Vec::clear);
        batch.kept.clear();
        let mut kept_bytes = 0;
        while batch.columns[0].len() < most && kept_bytes < MOST_BYTES_KEPT {
            let Some(line) = self.lines.peek(0)? else { return Ok(false) };
            if is_comment(line) {
                self.skip_comment();
            } else {
                let number = self.lines.number(0);
                let span = self.cells.read(&mut self.lines, 0, self.layout.separator)?;
                self.lines.skip(span);
                match self.row(number) {
                    Ok(Some(row)) => {
                        batch.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
                        for text in self.kept_cells.iter().map(|&cell| self.cells.get(cell)) {
                            kept_bytes += size_of::<String>() + text.len();
                            batch.kept.push(unicode::string(text).into_owned());
                        }
                    }
                    Ok(None) => {}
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
        if is_one_row && used.all(|&cell| is_number(self.cells.get(cell))) {
            self.warnings.push(format!(
                "line {}: skipped as a comment; if it is a row, quote its first cell",
                self.lines.number(0)
            ));
        }
        self.lines.skip(1);
    }

    fn is_repeated_header(&self) -> bool {
        self.layout.header.as_ref().is_some_and(|(header, _)| header.iter().eq(self.cells.iter()))
    }

    fn is_total(&self) -> bool {
        const LABELS: [&[u8]; 6] = [b"total", b"totals", b"grand total", b"sum", b"average", b"mean"];
        let label = self.cells.get(0);
        LABELS.iter().any(|known| known.eq_ignore_ascii_case(label.strip_suffix(b":").unwrap_or(label)))
    }

    fn row(&mut self, line: u64) -> Result<Option<[f64; N]>, TableError> {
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

    fn value(&mut self, column: usize, line: u64) -> Result<f64, TableError> {
        let Column { name, default, is_double, .. } = self.columns[column];
        let (default, parse) =
            (default.map(f64::from), [number::parse::<f32>, number::parse::<f64>][usize::from(is_double)]);
        let Some(cell) = self.layout.cell_of[column] else { return Ok(default.unwrap_or(f64::NAN)) };
        let outcome = match (parse(self.cells.get(cell)), default) {
            (Some(number), _) => self.settle(number, line),
            (None, _) if self.cells.get(cell).ends_with("\u{fffd}".as_bytes()) => {
                Err("is damaged, or the text ends in the middle of a character".to_owned())
            }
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
    fn settle(&mut self, number: Number, line: u64) -> Result<f64, String> {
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
                    let fraction = fraction as f32;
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
                if let Some(Number::Marked(_, mark)) = number::parse::<f32>(cells.get(cell)) {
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
    if names_a_unit && cells.iter().all(|cell| !is_number(cell)) {
        layout.units = units.into_iter().map(Option::unwrap_or_default).collect();
        lines.skip(span);
    }
    Ok(())
}
