//! The CSV that `sample` and `cast` write.

use std::io::{self, Write};

use groundline::TriangleMesh;

/// Collects the rows of a batch. Numbers never need quotes, so only names go through a CSV writer, once each.
pub struct Rows {
    text: Vec<u8>,
    object_cells: Vec<Vec<u8>>,
}

impl Rows {
    pub fn new(header: &str, mesh: Option<&TriangleMesh>) -> io::Result<Self> {
        let names = mesh.into_iter().flat_map(|mesh| (0..).map_while(|object| mesh.object_name(object)));
        Ok(Self {
            text: format!("{header}\n").into(),
            object_cells: names.map(last_cell).collect::<Result<_, _>>()?,
        })
    }

    /// The shortest digits that read back as the same `f32`.
    pub fn numbers<const N: usize>(&mut self, values: [f32; N]) {
        let mut buffer = ryu::Buffer::new();
        for value in values {
            let digits = buffer.format(value);
            self.word(digits.strip_suffix(".0").unwrap_or(digits));
        }
    }

    pub fn word(&mut self, word: &str) {
        self.text.extend_from_slice(word.as_bytes());
        self.text.push(b',');
    }

    /// Ends the row with the object's name, if it has one.
    pub fn end(&mut self, object: u32) {
        let cell = self.object_cells.get(object as usize);
        self.text.extend_from_slice(cell.map_or(b"\n", Vec::as_slice));
    }

    /// Flushes, since a program at the other end may be waiting for these rows before it sends more.
    pub fn send(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.text)?;
        self.text.clear();
        out.flush()
    }
}

fn last_cell(name: &str) -> io::Result<Vec<u8>> {
    if name.is_empty() {
        return Ok(b"\n".into());
    }
    // A spreadsheet runs a cell that starts like a formula, and in many locales a semicolon starts a cell.
    let defuse = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            format!("'{part}")
        } else {
            part.into()
        }
    };
    let parts: Vec<_> = crate::output::printable(name).split(';').map(defuse).collect();
    let mut writer = csv::WriterBuilder::new().buffer_capacity(64).from_writer(Vec::new());
    writer.write_record([parts.join(";")])?;
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}
