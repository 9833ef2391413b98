//! Finds where a table starts, what separates its cells, and which cell holds which column.

use anyhow::{Result, anyhow, bail, ensure};

use super::request::{Column, Dialect};
use super::row::{self, BLANKS, Row, is_comment};
use super::text::{Place, Text, quoted};

/// How far down a header is looked for: past comments and empty rows, and then past titles.
const MOST_COMMENT_LINES: u64 = 10_000;
const MOST_TITLE_LINES: u64 = 200;
/// In the order that they are tried. Comma comes late, since it is also a decimal mark.
const SEPARATORS: &[u8] = b"\t;|, :~^!/\\&*@$%=\x1f\x01";
/// Those that do not also cut a title or a date into pieces.
const USUAL_SEPARATORS: &[u8] = b"\t;|,";

pub struct Layout<const N: usize> {
    /// The form that the table has.
    pub columns: [Column; N],
    pub separator: u8,
    /// For each column, the cell that holds it.
    pub cell_of: [Option<usize>; N],
    /// For each column, the unit that the header gives it, in lower case.
    pub units: [String; N],
    /// What each of a row's cells is called; empty where no header says.
    pub names: Vec<Vec<u8>>,
    pub header: Option<Row>,
    /// Where the rows of numbers start.
    pub start: Place,
    pub warnings: Vec<String>,
}

impl<const N: usize> Layout<N> {
    /// Splits each of the first lines at each separator, until one has the names of one of `forms` or is all numbers.
    pub fn find(text: &mut Text, forms: &[[Column; N]], dialect: &Dialect) -> Result<Self> {
        let named = dialect.columns.as_deref().map(|names| Self::named(forms, names)).transpose()?;
        let (is_named, mut layout) = (named.is_some(), named.unwrap_or_else(|| Self::new(forms[0])));
        let (mut given, mut at) = (dialect.separator, Place::default());
        let (mut titles, mut first_row, mut last_line) = (Vec::new(), None, MOST_COMMENT_LINES);
        while at.line() <= last_line && !at.is_far_from(Place::default()) {
            let start = at;
            let Some(line) = text.line(&mut at)?.map(<[u8]>::to_vec) else { break };
            let declared = declared_separator(&line);
            if declared.is_some() || !line.iter().any(|&byte| byte.is_ascii_alphanumeric() || byte > 127) {
                given = given.or(declared);
                continue;
            }
            // After a quote, the first separator may be on a later line.
            let may_occur = |byte: &u8| {
                line.contains(byte)
                    || *byte == BLANKS
                    || (line.contains(&b'"') && USUAL_SEPARATORS.contains(byte))
            };
            let mut rows = Vec::new();
            for separator in
                given.map_or_else(|| SEPARATORS.iter().copied().filter(may_occur).collect(), |own| vec![own])
            {
                let (mut row, mut end) = (Row::new(separator), start);
                if row.read(text, &mut end).is_err() {
                    continue;
                }
                if !is_named
                    && let Some(&form) = forms.iter().find(|form| is_header(&form[..], &row, text, end))
                {
                    return Self::new(form).with_header(row, text, end);
                }
                // The further lines of a quoted title are no rows.
                at = if end.line() > at.line() { end } else { at };
                rows.push(row);
            }
            if first_row.is_none() && !is_comment(&line) {
                last_line = last_line.min(start.line() + MOST_TITLE_LINES);
                match rows.into_iter().filter(|row| layout.is_data(row, is_named)).min_by_key(Row::has_words)
                {
                    Some(row) if is_named || !row.has_words() => {
                        return layout.without_header(&row, start, &titles, forms, text);
                    }
                    // A row with words in it may yet prove to be a title.
                    Some(row) => first_row = Some((row, start)),
                    None => titles.push((start, line)),
                }
            }
        }
        match (first_row, titles.first()) {
            (Some((row, start)), _) => layout.without_header(&row, start, &titles, forms, text),
            (None, Some(title)) => Err(layout.no_header(title, forms)),
            (None, None) if text.line(&mut { at })?.is_some() => {
                bail!(
                    "line {}: there is still no header and no row; delete the lines above the table",
                    at.line()
                )
            }
            (None, None) => {
                layout.start = at;
                Ok(layout)
            }
        }
    }

    fn new(columns: [Column; N]) -> Self {
        let (units, start) = (std::array::from_fn(|_| String::new()), Place::default());
        let (names, warnings) = (Vec::new(), Vec::new());
        Self { columns, separator: b',', cell_of: [None; N], units, names, header: None, start, warnings }
    }

    /// As `--columns` has it.
    fn named(forms: &[[Column; N]], names: &[String]) -> Result<Self> {
        let names: Vec<_> = names.iter().map(|name| name.trim().to_lowercase()).collect();
        let form = forms.iter().find(|form| names.iter().any(|name| name == form[0].name));
        let mut layout = Self::new(*form.unwrap_or(&forms[0]));
        for (cell, name) in names.iter().enumerate().filter(|(_, name)| !matches!(name.as_str(), "" | "_")) {
            let Some(column) = layout.columns.iter().position(|column| column.name == name) else {
                bail!("--columns has {name:?}; it takes {}, and _ to skip a cell", layout.first_names(N));
            };
            ensure!(layout.cell_of[column].replace(cell).is_none(), "--columns has {name} twice");
        }
        for (column, cell) in required(&layout.columns).zip(layout.cell_of) {
            ensure!(cell.is_some(), "--columns lacks {}", column.name);
        }
        layout.names.resize(names.len(), Vec::new());
        Ok(layout)
    }

    fn first_names(&self, count: usize) -> String {
        self.columns.iter().take(count).map(|column| column.name).collect::<Vec<_>>().join(",")
    }

    fn is_data(&self, row: &Row, is_named: bool) -> bool {
        let (numbers, needed) = (row.numbers(), required(&self.columns).count());
        match is_named {
            true => self.cell_of[..needed].iter().flatten().all(|cell| numbers.contains(cell)),
            false => {
                numbers.len() >= needed && (USUAL_SEPARATORS.contains(&row.separator) || !row.has_words())
            }
        }
    }

    fn with_header(mut self, row: Row, text: &mut Text, end: Place) -> Result<Self> {
        let (line, mut others) = (row.line, Vec::new());
        let is_meant =
            |column: &Column| !row.iter().any(|cell| column.unless == Some(&name_and_unit(cell).0));
        for cell in row.iter() {
            let ((name, unit), index) = (name_and_unit(cell), self.names.len());
            // Between blanks, the "#" of "# x z" and the "(m)" of "x (m)" head no cell.
            if row.separator == BLANKS && name.is_empty() && !cell.is_empty() {
                if let Some(column) = self.cell_of.iter().position(|at| at.is_some_and(|at| at + 1 == index))
                {
                    self.units[column] = unit;
                }
                continue;
            }
            match self.columns.iter().position(|column| column.name == name && is_meant(column)) {
                Some(column) if self.cell_of[column].is_some() => {
                    bail!(
                        "line {line}: two columns are named {name}; rename one, or give the order with --columns"
                    )
                }
                Some(column) => (self.cell_of[column], self.units[column]) = (Some(index), unit),
                None => others.push((cell, name)),
            }
            self.names.push(cell.to_vec());
        }
        for (Column { name, akin, .. }, _) in
            self.columns.iter().zip(self.cell_of).filter(|(column, cell)| cell.is_none() && is_meant(column))
        {
            let is_akin = |word: &str| word == *name || akin.contains(&word);
            if let Some((cell, _)) =
                others.iter().find(|(_, own)| own.split(|c: char| !c.is_alphabetic()).any(is_akin))
            {
                self.warnings.push(format!(
                    "line {line}: column {} is not used; if it is {name}, name it {name} or use --columns",
                    quoted(cell)
                ));
            }
        }

        // Instruments and reports put the units in a row of their own. Dashes alone are a row with no values.
        let (mut below, mut after) = (Row::new(row.separator), end);
        self.start = end;
        if below.look_ahead(text, &mut after, end) && below.numbers().is_empty() {
            let units = self.cell_of.map(|cell| Some(as_unit(&String::from_utf8_lossy(below.get(cell?)))));
            if units.iter().flatten().any(|unit| is_known_unit(unit)) {
                // Those that are not known count too, so that the command can refuse them.
                for (own, unit) in self.units.iter_mut().zip(units) {
                    *own = unit.filter(|unit| !unit.is_empty()).unwrap_or(own.clone());
                }
                self.start = after;
            }
        }
        Ok(Self { separator: row.separator, header: Some(row), ..self })
    }

    fn without_header(
        mut self,
        row: &Row,
        start: Place,
        titles: &[(Place, Vec<u8>)],
        forms: &[[Column; N]],
        text: &mut Text,
    ) -> Result<Self> {
        let (is_named, mut above) = (self.cell_of[0].is_some(), Row::new(row.separator));
        let width = self.names.len().max(if row.separator == BLANKS { row.width() } else { row.cells.len() });
        for (index, title @ (place, line)) in titles.iter().enumerate() {
            let spans_the_table = above.read(text, &mut { *place }).is_ok()
                && above.width() > 1
                && (row.separator != BLANKS || above.width() == row.width());
            let has_numbers = !above.numbers().is_empty();
            if spans_the_table && is_named && !has_numbers {
                // The header that --columns replaces.
                self.names = above.iter().map(<[u8]>::to_vec).collect();
            } else if spans_the_table && !is_named && (has_numbers || index + 1 == titles.len()) {
                // Either a header with other names, or a damaged first row.
                return Err(self.no_header(title, forms));
            } else {
                self.warnings.push(format!("line {}: skipped {} as a title", place.line(), quoted(line)));
            }
        }
        self.names.resize(width.max(self.names.len()), Vec::new());
        if !is_named {
            // Only the required columns have an order that everyone agrees on: three numbers may be x,y,z or x,z,y.
            let (line, numbers) = (row.line, row.numbers());
            let (count, order) = (numbers.len(), self.first_names(numbers.len()));
            ensure!(
                count == required(&self.columns).count(),
                "line {line}: there is no header to say which of the {count} numbers is which; add one, or give their \
                 order, such as --columns {order} (_ skips a cell)"
            );
            self.warnings
                .push(format!("line {line}: no header, so the numbers are read as {order} (see --columns)"));
            self.cell_of = std::array::from_fn(|column| numbers.get(column).copied());
        }
        Ok(Self { separator: row.separator, start, ..self })
    }

    fn no_header(&self, (place, line): &(Place, Vec<u8>), forms: &[[Column; N]]) -> anyhow::Error {
        let (number, text, names) =
            (place.line(), quoted(line), self.first_names(required(&self.columns).count()));
        let choices = forms.iter().take(3).map(|&form| Self::new(form).first_names(required(&form).count()));
        let choices = choices.collect::<Vec<_>>().join(" or ");
        match self.cell_of[0] {
            Some(_) => anyhow!(
                "line {number}: {text} and the lines below it have no numbers where --columns puts {names}"
            ),
            None => anyhow!(
                "line {number}: {text} is neither a header with the columns {choices} nor a row of numbers; rename the \
                 columns, or give their order, such as --columns {names} (_ skips a cell; see also --separator and \
                 --table-up)"
            ),
        }
    }
}

fn required(columns: &[Column]) -> impl Iterator<Item = &Column> {
    columns.iter().filter(|column| column.default.is_none())
}

/// Whether `row`, which ends at `end`, names the required columns of `form`.
fn is_header(form: &[Column], row: &Row, text: &mut Text, end: Place) -> bool {
    let names: Vec<_> = row.iter().map(|cell| name_and_unit(cell).0).collect();
    let is_known = |name: &String| name.is_empty() || form.iter().any(|column| column.name == name);
    // A title such as "x and z of the depots" has the names too, but no numbers under them.
    let mut has_numbers_below = || {
        let mut below = Row::new(row.separator);
        !below.look_ahead(text, &mut { end }, end) || below.numbers().len() >= required(form).count()
    };
    required(form).all(|column| names.iter().any(|name| name == column.name))
        && (USUAL_SEPARATORS.contains(&row.separator) || names.iter().all(is_known) || has_numbers_below())
}

/// Excel's `sep=;` line.
fn declared_separator(line: &[u8]) -> Option<u8> {
    let (key, value) = line.strip_prefix(b"\"").unwrap_or(line).split_at_checked(4)?;
    key.eq_ignore_ascii_case(b"sep=").then(|| row::separator(str::from_utf8(value.get(..1)?).ok()?).ok())?
}

/// U+FFFD stands for a code page's degree sign.
fn is_known_unit(unit: &str) -> bool {
    const OTHERS: &str = "units ° º ˚ \u{fffd} deg degree degrees rad radian radians";
    groundline_formats::length_unit(unit).is_some() || OTHERS.split(' ').any(|known| known == unit)
}

/// `[M]` as `m`. A sign alone, such as `%`, is a unit too, but a dash is none.
fn as_unit(text: &str) -> String {
    let word = Some(bare(text)).filter(|word| !word.is_empty()).unwrap_or(text);
    word.trim_matches(|c: char| c.is_whitespace() || "()[]-–—".contains(c)).to_lowercase()
}

/// `X [m]` as `x` and `m`. Bytes that are not UTF-8 stay, as U+FFFD, so that a code page's `Δx` is not `x`.
fn name_and_unit(cell: &[u8]) -> (String, String) {
    let text = String::from_utf8_lossy(cell).to_lowercase();
    let (name, unit) = text.split_once(['(', '[']).unwrap_or((&text, ""));
    (bare(name).to_owned(), as_unit(unit))
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric() && !"°-\u{fffd}".contains(c))
}
