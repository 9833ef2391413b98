//! The CSV that `sample` and `cast` write.

use std::io::{self, Write};

use groundline::TriangleMesh;

use crate::output::printable;

/// Collects the rows of a batch. Each ends with the object's name, and then the cells kept from the input.
pub struct Rows {
    writer: csv::Writer<Vec<u8>>,
    object_names: Vec<Vec<u8>>,
    kept_columns: usize,
}

impl Rows {
    /// A kept column whose name is taken gets `input_` before it.
    pub fn new(header: &str, kept: &[Vec<u8>], mesh: Option<&TriangleMesh>) -> csv::Result<Self> {
        let names = mesh.into_iter().flat_map(|mesh| (0..).map_while(|object| mesh.object_name(object)));
        let mut taken: std::collections::HashSet<_> = header.split(',').map(Vec::from).collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        header.split(',').try_for_each(|name| writer.write_field(name))?;
        for (name, number) in kept.iter().zip(1..) {
            let prefixed = [b"input_", &name[..]].concat();
            let choices = [name.clone(), prefixed.clone(), [prefixed, format!("_{number}").into()].concat()];
            let name = choices.iter().find(|name| taken.insert(name.to_ascii_lowercase())).unwrap_or(name);
            writer.write_field(as_text(name))?;
        }
        writer.write_record(None::<&str>)?;
        let object_names = names.map(|name| as_text(printable(name).as_bytes())).collect();
        Ok(Self { writer, object_names, kept_columns: kept.len() })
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
    pub fn end(&mut self, object: u32, kept: &csv::ByteRecord, row: usize) -> csv::Result<()> {
        self.writer.write_field(self.object_names.get(object as usize).map_or(&[][..], Vec::as_slice))?;
        for cell in (0..self.kept_columns).map(|column| &kept[row * self.kept_columns + column]) {
            self.writer.write_field(if is_number(cell) { cell.to_vec() } else { as_text(cell) })?;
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
fn is_number(cell: &[u8]) -> bool {
    let cell = String::from_utf8_lossy(cell.trim_ascii());
    !cell.starts_with('+') && cell.replace(',', ".").parse().is_ok_and(f64::is_finite)
}

/// The same bytes, but for what a terminal would obey or a spreadsheet would run as a formula. In a locale that
/// does not split at commas, a semicolon, a tab or a line break starts a cell even within quotes.
fn as_text(cell: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for part in cell.split_inclusive(|byte| b";\t\r\n".contains(byte)) {
        let is_skipped = |c: char| c.is_whitespace() || c.is_control() || c == '"';
        let shown = String::from_utf8_lossy(part);
        if shown.trim_start_matches(is_skipped).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        {
            text.push(b'\'');
        }
        text.extend(part);
    }
    let is_code = |c: char| c.is_control() && !"\t\r\n".contains(c);
    match str::from_utf8(&text) {
        Ok(text) => text.replace(is_code, " ").into(),
        Err(_) => text
            .iter()
            .map(|&byte| if byte.is_ascii() && is_code(byte.into()) { b' ' } else { byte })
            .collect(),
    }
}
