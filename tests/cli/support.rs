//! Runs the command in a folder of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

/// h = x + 2 z over 0..=10 on both axes.
pub const RAMP: &str = "o ramp\nv 0 0 0\nv 10 10 0\nv 10 30 10\nv 0 20 10\nf 1 3 2\nf 1 4 3\n";

/// A floor at 0 over 0..=10 on both axes, with a deck at 5 over its half with x up to 5.
pub const STOREYS: &str = "o floor\nv 0 0 0\nv 10 0 0\nv 10 0 10\nv 0 0 10\nf 1 4 3 2\n\
                           o deck\nv 0 5 0\nv 5 5 0\nv 5 5 10\nv 0 5 10\nf 5 8 7 6\n";

/// Removed when dropped. Starts with ramp.obj and storeys.obj.
pub struct Folder(PathBuf);

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("cli-{}-{}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
        let folder = Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name));
        std::fs::create_dir_all(&folder.0).unwrap();
        folder.write("ramp.obj", RAMP).write("storeys.obj", STOREYS);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// An Esri grid with cells of 1, where -9 is a hole.
    pub fn write_grid(&self, name: &str, columns: usize, heights: &[f32]) -> &Self {
        let values: Vec<_> = heights.iter().map(f32::to_string).collect();
        let size = format!("ncols {columns}\nnrows {}", heights.len() / columns);
        self.write(
            name,
            format!(
                "{size}\nxllcorner 500\nyllcorner 500\ncellsize 1\nnodata_value -9\n{}\n",
                values.join(" ")
            ),
        )
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        self.0.read_dir().unwrap().count()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_groundline"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // The command may stop reading at an error.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        output.into()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn fails_with(self, words: &[&str]) -> Self {
        assert!(matches!(self.code, Some(1 | 2)), "exit {:?}\n{}{}", self.code, self.out, self.err);
        assert_has(&self.err, words);
        self
    }

    /// A column of the CSV on standard output.
    #[track_caller]
    pub fn column(&self, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_reader(self.out.as_bytes());
        let index = reader.headers().unwrap().iter().position(|header| header == name).expect(&self.err);
        reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }

    #[track_caller]
    pub fn numbers(&self, name: &str) -> Vec<f32> {
        self.column(name).iter().map(|cell| cell.parse().unwrap()).collect()
    }
}

#[track_caller]
pub fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in:\n{text}");
    }
}

#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    approx::assert_abs_diff_eq!(found, expected, epsilon = tolerance);
}
