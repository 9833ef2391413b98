//! The CSV that `sample` and `cast` write.

use std::io::{self, Write};

use groundline::TriangleMesh;

/// Collects the rows of a batch. Each ends with the object's name, and then the cells kept from the input.
pub struct Rows {
    writer: csv::Writer<Vec<u8>>,
    object_names: Vec<String>,
    kept_columns: usize,
}

impl Rows {
    /// A kept column whose name is taken gets `input_` before it.
    pub fn new(header: &str, kept: &[String], mesh: Option<&TriangleMesh>) -> csv::Result<Self> {
        let names = mesh.into_iter().flat_map(|mesh| (0..).map_while(|object| mesh.object_name(object)));
        let mut taken: std::collections::HashSet<_> = header.split(',').map(str::to_owned).collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        header.split(',').try_for_each(|name| writer.write_field(name))?;
        for (name, number) in kept.iter().zip(1..) {
            let choices = [name.clone(), format!("input_{name}"), format!("input_{name}_{number}")];
            let name = choices.iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or(name);
            writer.write_field(as_text(name))?;
        }
        writer.write_record(None::<&str>)?;
        Ok(Self { writer, object_names: names.map(as_text).collect(), kept_columns: kept.len() })
    }

    /// The shortest digits that read back as the same numbers.
    pub fn numbers<T: ryu::Float, const N: usize>(&mut self, values: [T; N]) -> csv::Result<()> {
        let mut buffer = ryu::Buffer::new();
        values.into_iter().try_for_each(|value| {
            let digits = buffer.format(value);
            self.word(digits.strip_suffix(".0").unwrap_or(digits))
        })
    }

    pub fn word(&mut self, word: &str) -> csv::Result<()> {
        self.writer.write_field(word)
    }

    /// Ends the batch's row `row`. `kept` has the kept cells of all its rows.
    pub fn end(&mut self, object: u32, kept: &[String], row: usize) -> csv::Result<()> {
        self.writer.write_field(self.object_names.get(object as usize).map_or("", String::as_str))?;
        for cell in &kept[row * self.kept_columns..][..self.kept_columns] {
            self.writer.write_field(if is_number(cell) { cell.clone() } else { as_text(cell) })?;
        }
        self.writer.write_record(None::<&str>)
    }

    /// Flushes, since a program at the other end may be waiting for these rows before it sends more.
    pub fn send(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let full = std::mem::replace(&mut self.writer, csv::Writer::from_writer(Vec::new()));
        out.write_all(&full.into_inner().map_err(csv::IntoInnerError::into_error)?)?;
        out.flush()
    }
}

/// Such as `-1,5` or `-2e-3`, whose sign starts no formula. A plus sign is a telephone number's as often.
fn is_number(cell: &str) -> bool {
    !cell.starts_with('+') && cell.replace(',', ".").parse().is_ok_and(f64::is_finite)
}

/// A spreadsheet runs a cell that starts like a formula, and in many locales a semicolon starts a cell.
fn as_text(text: &str) -> String {
    let defuse = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            format!("'{part}")
        } else {
            part.into()
        }
    };
    crate::output::printable(text).split(';').map(defuse).collect::<Vec<_>>().join(";")
}
