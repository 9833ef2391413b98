//! Finds where a table starts, what separates its cells, and which cell holds which column.

use super::cells::{Cells, Separator, quoted};
use super::lines::Lines;
use super::number::is_number;
use super::{Column, Dialect, TableError};
use crate::unicode;

/// How far down a header is looked for.
const MOST_TITLE_LINES: usize = 200;

/// Comma comes late, since it is also a decimal mark.
const USUAL_SEPARATORS: [Separator; 4] =
    [Separator::Byte(b'\t'), Separator::Byte(b';'), Separator::Byte(b'|'), Separator::Byte(b',')];

pub struct Layout {
    /// The form that the table has.
    pub columns: Vec<Column>,
    pub separator: Separator,
    /// For each column, the cell that holds it.
    pub cell_of: Vec<Option<usize>>,
    /// For each column, what its header has in brackets, in lower case.
    pub units: Vec<String>,
    /// How many cells a row has.
    pub width: usize,
    /// The header, and its line.
    pub header: Option<(Cells, u64)>,
    /// What each cell is called, as far as a header says.
    pub names: Vec<String>,
}

/// Looks through the first lines, and skips those above the first row of numbers.
pub struct Finder<'a, 'input> {
    pub lines: &'a mut Lines<'input>,
    /// The sets of columns that a table may have. The first that fits is taken.
    pub forms: &'a [&'a [Column]],
    pub columns: &'a [Column],
    pub dialect: &'a Dialect,
    pub warnings: &'a mut Vec<String>,
}

/// A line that was split one way.
struct Row {
    line: usize,
    span: usize,
    separator: Separator,
    cells: Cells,
}

impl Row {
    fn numeric_cells(&self) -> Vec<usize> {
        (0..self.cells.width()).filter(|&cell| is_number(self.cells.get(cell))).collect()
    }

    fn text_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty() && !is_number(cell)).count()
    }
}

impl Finder<'_, '_> {
    pub fn find(mut self) -> Result<Layout, TableError> {
        if let Some(names) = &self.dialect.columns {
            let is_named =
                |column: &Column| names.iter().any(|name| column.name.eq_ignore_ascii_case(name.trim()));
            self.columns = self.forms.iter().find(|form| is_named(&form[0])).unwrap_or(&self.columns);
        }
        let named_cells = self.dialect.columns.as_deref().map(|names| self.cells_named(names)).transpose()?;
        let mut separator = self.dialect.separator;
        let mut first_data: Option<Row> = None;
        let mut titles = Vec::new();
        let mut line = 0;
        while line < MOST_TITLE_LINES && !self.lines.is_full() {
            let Some(text) = self.lines.peek(line)? else { break };
            if let Some(declared) = declared_separator(text) {
                separator = separator.or(Some(declared));
                line += 1;
                continue;
            }
            let (comment, blank) =
                (is_comment(text), !text.iter().any(|&c| c.is_ascii_alphanumeric() || c > 127));
            let mut rows = self.ways_to_split(line, separator)?;
            for &form in self.forms.iter().filter(|_| named_cells.is_none()) {
                self.columns = form;
                if let Some(header) = rows.iter().find(|row| self.is_header(row)) {
                    return self.with_header(header);
                }
                self.columns = self.forms[0];
            }
            if first_data.is_none() && !comment && !blank {
                rows.retain(|row| self.is_data(row, named_cells.as_deref()));
                first_data = rows.into_iter().min_by_key(|row| row.text_cells() > 0);
                match &first_data {
                    // A row with words in it may yet prove to be a title.
                    Some(row) if row.text_cells() == 0 || named_cells.is_some() => break,
                    Some(_) => {}
                    None => titles.push(line),
                }
            }
            line += 1;
        }
        match first_data {
            Some(row) => self.without_header(&row, &titles, named_cells),
            None if titles.is_empty() => {
                self.lines.skip(line);
                let cell_of = named_cells.unwrap_or_else(|| self.in_usual_order(0..self.required().count()));
                let width = cell_of.iter().flatten().max().map_or(0, |last| last + 1);
                Ok(self.layout(separator.unwrap_or(Separator::Byte(b',')), cell_of, width))
            }
            None => Err(self.no_header(titles[0])),
        }
    }

    fn required(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.default.is_none())
    }

    fn layout(&self, separator: Separator, cell_of: Vec<Option<usize>>, width: usize) -> Layout {
        let (columns, units) = (self.columns.to_vec(), vec![String::new(); self.columns.len()]);
        Layout { columns, separator, cell_of, units, width, header: None, names: Vec::new() }
    }

    fn ways_to_split(&mut self, line: usize, given: Option<Separator>) -> Result<Vec<Row>, TableError> {
        let mut separators = Vec::from_iter(given);
        if given.is_none() {
            let text = self.lines.peek(line)?.unwrap_or_default();
            let unusual = b":~^!/\\&*@$%=\x1f\x01".iter().map(|&byte| Separator::Byte(byte));
            separators.extend(USUAL_SEPARATORS.into_iter().chain([Separator::Blanks]).chain(unusual));
            separators
                .retain(|separator| !matches!(separator, Separator::Byte(byte) if !text.contains(byte)));
        }
        let split = |separator| {
            let mut cells = Cells::default();
            let span = cells.read(self.lines, line, separator).ok()?;
            Some(Row { line, span, separator, cells })
        };
        Ok(separators.into_iter().filter_map(split).collect())
    }

    fn is_header(&mut self, row: &Row) -> bool {
        let names: Vec<_> = row.cells.iter().map(|cell| name_and_unit(cell).0).collect();
        if !self.required().all(|column| names.iter().any(|name| name == column.name)) {
            return false;
        }
        let known = |name: &String| name.is_empty() || self.columns.iter().any(|column| column.name == name);
        if USUAL_SEPARATORS.contains(&row.separator) || names.iter().all(known) {
            return true;
        }
        // A title such as "x and z of the depots" has the names too, but no numbers under them.
        let mut below = Cells::default();
        let first = row.line + row.span;
        for line in first..first + 10 {
            match below.read(self.lines, line, row.separator) {
                Ok(0) => return true,
                Ok(_) if below.width() == 0 => {}
                Ok(_) => {
                    return below.iter().filter(|cell| is_number(cell)).count() >= self.required().count();
                }
                Err(_) => break,
            }
        }
        false
    }

    fn is_data(&self, row: &Row, named_cells: Option<&[Option<usize>]>) -> bool {
        let numeric = row.numeric_cells();
        match named_cells {
            Some(cells) => (self.columns.iter().zip(cells)).all(|(column, cell)| {
                column.default.is_some() || cell.is_some_and(|cell| numeric.contains(&cell))
            }),
            // Split at spaces or slashes, a title with a date would pass for a row.
            None if !USUAL_SEPARATORS.contains(&row.separator) && row.text_cells() > 0 => false,
            None => numeric.len() >= self.required().count(),
        }
    }

    fn with_header(&mut self, row: &Row) -> Result<Layout, TableError> {
        let number = self.lines.number(row.line);
        let mut layout = self.layout(row.separator, vec![None; self.columns.len()], 0);
        let mut others = Vec::new();
        for (index, cell) in row.cells.iter().enumerate() {
            let (name, unit) = name_and_unit(cell);
            // Between blanks, the "#" of "# x z" and the "(m)" of "x (m)" head no cell.
            if row.separator == Separator::Blanks && name.is_empty() && !cell.is_empty() {
                if let Some(column) =
                    layout.cell_of.iter().position(|&at| at.is_some_and(|at| at + 1 == layout.width))
                {
                    layout.units[column] = unit;
                }
                continue;
            }
            match self.columns.iter().position(|column| column.name == name) {
                Some(column) if layout.cell_of[column].is_some() => {
                    let cause =
                        format!("two columns are named {name}; rename one, or give the order with --columns");
                    return Err(TableError::at(number, cause));
                }
                Some(column) => (layout.cell_of[column], layout.units[column]) = (Some(layout.width), unit),
                None => others.push((index, name)),
            }
            layout.names.push(unicode::string(cell).into_owned());
            layout.width += 1;
        }
        for (column, _) in self.columns.iter().zip(&layout.cell_of).filter(|(_, cell)| cell.is_none()) {
            let resembles = |name: &str| {
                name.split(|c: char| !c.is_alphabetic())
                    .any(|word| word == column.name || column.akin.contains(&word))
            };
            if let Some((index, _)) = others.iter().find(|(_, name)| resembles(name)) {
                self.warnings.push(format!(
                    "line {number}: column {} is not used; if it is {1}, name it {1} or use --columns",
                    quoted(row.cells.get(*index)),
                    column.name
                ));
            }
        }
        self.lines.skip(row.line + row.span);
        Ok(Layout { header: Some((row.cells.clone(), number)), ..layout })
    }

    fn without_header(
        &mut self,
        row: &Row,
        titles: &[usize],
        named_cells: Option<Vec<Option<usize>>>,
    ) -> Result<Layout, TableError> {
        let (mut above, mut names) = (Cells::default(), Vec::new());
        for &line in titles {
            let spans_the_table = above.read(self.lines, line, row.separator).is_ok() && above.width() > 1;
            let has_numbers = above.iter().any(is_number);
            let is_sentence = row.separator == Separator::Blanks && above.width() != row.cells.width();
            match (&named_cells, spans_the_table && !is_sentence) {
                // The header that --columns replaces.
                (Some(_), true) if !has_numbers => {
                    names = above.iter().map(|cell| unicode::string(cell).into_owned()).collect()
                }
                // Either a header with other names, or a damaged first row.
                (None, true) if has_numbers || Some(&line) == titles.last() => {
                    return Err(self.no_header(line));
                }
                _ => {
                    let text = quoted(self.lines.peek(line)?.unwrap_or_default());
                    self.warnings
                        .push(format!("line {}: skipped {text} as a title", self.lines.number(line)));
                }
            }
        }
        let cell_of = match named_cells {
            Some(cell_of) => cell_of,
            None => self.guess_order(row)?,
        };
        self.lines.skip(row.line);
        let named = self.dialect.columns.as_ref().map_or(0, Vec::len);
        let width = if row.separator == Separator::Blanks { row.cells.width() } else { row.cells.count() };
        Ok(Layout { names, ..self.layout(row.separator, cell_of, width.max(named)) })
    }

    /// Only the required columns have an order that everyone agrees on: a third number may be x,y,z or x,z,y.
    fn guess_order(&mut self, row: &Row) -> Result<Vec<Option<usize>>, TableError> {
        let number = self.lines.number(row.line);
        let numeric = row.numeric_cells();
        let names =
            |count| self.columns.iter().take(count).map(|column| column.name).collect::<Vec<_>>().join(",");
        if numeric.len() > self.required().count() {
            let cause = format!(
                "there is no header to say which of the {} numbers is which; add one, or give their order, \
                 such as --columns {} (_ skips a cell)",
                numeric.len(),
                names(numeric.len())
            );
            return Err(TableError::at(number, cause));
        }
        let order = names(numeric.len());
        self.warnings
            .push(format!("line {number}: no header, so the numbers are read as {order} (see --columns)"));
        Ok(self.in_usual_order(numeric.into_iter()))
    }

    fn in_usual_order(&self, mut cells: impl Iterator<Item = usize>) -> Vec<Option<usize>> {
        self.columns.iter().map(|_| cells.next()).collect()
    }

    fn cells_named(&self, names: &[String]) -> Result<Vec<Option<usize>>, TableError> {
        let refuse = |cause: String| Err(TableError { line: None, cause: format!("--columns {cause}") });
        let mut cell_of = vec![None; self.columns.len()];
        for (cell, name) in names.iter().enumerate().filter(|(_, name)| !matches!(name.trim(), "" | "_")) {
            let Some(column) = self.columns.iter().position(|c| c.name.eq_ignore_ascii_case(name.trim()))
            else {
                let known: Vec<_> = self.columns.iter().map(|column| column.name).collect();
                return refuse(format!("has {name:?}; it takes {}, and _ to skip a cell", known.join(", ")));
            };
            if cell_of[column].replace(cell).is_some() {
                return refuse(format!("has {name} twice"));
            }
        }
        match self
            .columns
            .iter()
            .zip(&cell_of)
            .find(|(column, cell)| column.default.is_none() && cell.is_none())
        {
            Some((column, _)) => refuse(format!("lacks {}", column.name)),
            None => Ok(cell_of),
        }
    }

    fn no_header(&mut self, line: usize) -> TableError {
        let names = self.required().map(|column| column.name).collect::<Vec<_>>().join(",");
        let text = quoted(self.lines.peek(line).ok().flatten().unwrap_or_default());
        let cause = match self.dialect.columns {
            Some(_) => format!("{text} and the lines below it have no numbers where --columns puts {names}"),
            None => format!(
                "{text} is neither a header with the columns {names} nor a row of numbers; rename the columns, \
                 or give their order, such as --columns {names} (_ skips a cell; see also --separator and --table-up)"
            ),
        };
        TableError::at(self.lines.number(line), cause)
    }
}

/// Excel's `sep=;` line.
fn declared_separator(line: &[u8]) -> Option<Separator> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (key, value) = line.split_at_checked(4)?;
    key.eq_ignore_ascii_case(b"sep=").then(|| unicode::string(value.get(..1)?).parse().ok())?
}

/// A code fence counts as one. A bare `#` is not enough: `#12` is a row's label, and `#N/A` a failed formula.
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'#'] | [b'#', b' ' | b'\t', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}

/// A cell of a row of units, such as `[m]`, as `m`.
pub fn as_unit(cell: &[u8]) -> Option<String> {
    const UNITS: &str = "- m km cm mm ft in metres meters feet units ° deg degrees rad radians";
    let (bare, bracketed) = name_and_unit(cell);
    let unit = bare + &bracketed;
    UNITS.split(' ').any(|known| known == unit).then_some(unit)
}

/// `X [m]` as `x` and `m`.
fn name_and_unit(cell: &[u8]) -> (String, String) {
    let text = unicode::string(cell).to_lowercase();
    let (name, unit) = text.split_once(['(', '[']).unwrap_or((&text, ""));
    let bare = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric() && !"°-".contains(c)).to_owned();
    (bare(name), bare(unit))
}
