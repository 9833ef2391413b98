//! The command line's reader of point files: it never panics, and its result does not hang on how the bytes arrive.
#![no_main]

#[allow(dead_code, unused_imports, reason = "the command uses more of it")]
#[path = "../../src/bin/groundline/table/mod.rs"]
mod table;

use std::io::Read;

use table::{Batch, Column, Dialect, Mark, Table};

const COLUMNS: [Column; 3] =
    [Column::required("x"), Column::required("z"), Column::optional("y", 0.0, &["up"])];

/// Gives a few bytes at a time, as a slow pipe does.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

/// The rows' bits, and the error that ended them.
fn read(input: impl Read, dialect: &Dialect, batch: usize) -> (Vec<[u32; 3]>, Option<String>) {
    let mut rows = Vec::new();
    let outcome = Table::open(input, &[COLUMNS], dialect).and_then(|mut table| {
        let (mut read, kept) = (Batch::new(), table.kept_names().len());
        loop {
            let more = table.read(&mut read, batch);
            let lanes = read.singles();
            assert_eq!(read.kept.len(), kept * lanes[0].len());
            assert!(lanes.iter().all(|lane| lane.len() == lanes[0].len() && lane.len() <= batch));
            rows.extend((0..lanes[0].len()).map(|row| lanes.each_ref().map(|lane| lane[row].to_bits())));
            if !more? {
                return Ok(());
            }
        }
    });
    (rows, outcome.err().map(|error| error.to_string()))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [settings, text @ ..] = data else { return };
    let choice = |shift: u8| usize::from(settings >> shift & 3);
    let dialect = Dialect {
        separator: [None, None, Some(b';'), Some(b' ')][choice(0)],
        decimal: [None, None, Some(Mark::Point), Some(Mark::Comma)][choice(2)],
        columns: (choice(4) == 3).then(|| ["z", "_", "x", "y"].map(String::from).into()),
        keep: choice(4) != 0,
    };
    assert_eq!(read(text, &dialect, 4096), read(Trickle(text, 1 + choice(6)), &dialect, 2));

    // The same bytes as floats must come back from the table that a program would write of them.
    let floats =
        text.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).filter(|value| !value.is_nan());
    let (mut written, mut expected) = (String::from("x,z\n"), Vec::new());
    for value in floats.take(8) {
        written += &format!("{value},{value:e}\n");
        expected.push([value.to_bits(), value.to_bits(), 0]);
    }
    assert_eq!(read(written.as_bytes(), &Dialect::default(), 3), (expected, None));
});
