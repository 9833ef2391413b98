//! The time and the peak memory of each reader, on a usual file and on one ten times as large.
//!
//! `cargo bench --features readers --bench readers [-- NAME]`. A linear reader shows ratios near 10.
//! `-- --test` reads small files, only to see that it runs.

#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../tests/io/files/mod.rs"]
mod files;

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use files::{ALL, Ridges, Writer};
use groundline_formats::{Format, Options};

/// The sides of a usual terrain and of one with ten times its samples.
const MESH_SIDES: [u32; 2] = [257, 811];
const GRID_SIDES: [u32; 2] = [1025, 3241];
const TEST_SIDES: [u32; 2] = [33, 103];

/// One concave face with a corner for every tenth sample: a wavy coast.
fn concave_face(ridges: Ridges) -> Vec<u8> {
    let (count, mut text) = (ridges.side * ridges.side / 10, String::new());
    for corner in 0..count {
        let angle = std::f64::consts::TAU * f64::from(corner) / f64::from(count);
        let radius = f64::from(count) * (1.0 + 0.3 * (7.0 * angle).sin()) + f64::from(corner % 5);
        writeln!(text, "v {:.3} 0 {:.3}", radius * angle.cos(), radius * angle.sin()).unwrap();
    }
    text.push('f');
    (1..=count).for_each(|corner| write!(text, " {corner}").unwrap());
    text.into()
}

/// The best of three times in milliseconds, and the peak of heap memory in megabytes.
fn measure(name: &str, file: &[u8]) -> [f64; 2] {
    let once = || {
        let start = Instant::now();
        let used = allocation_counter::measure(|| {
            drop(black_box(groundline_formats::read_bytes(file, name, &Options::new()).unwrap()))
        });
        [start.elapsed().as_secs_f64() * 1e3, used.bytes_max as f64 / 1e6]
    };
    (0..3).map(|_| once()).min_by(|a, b| a[0].total_cmp(&b[0])).unwrap()
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let is_test = std::env::args().any(|argument| argument == "--test");
    let (mesh_sides, grid_sides) = if is_test { (TEST_SIDES, TEST_SIDES) } else { (MESH_SIDES, GRID_SIDES) };
    println!("| file | MB on disk | ms | ms at 10x | ratio | peak MB | peak MB at 10x | ratio |");
    println!("|---|---|---|---|---|---|---|---|");
    let forms = ALL.into_iter().chain([("concave.obj", concave_face as Writer)]);
    for (name, write) in forms.filter(|(name, _)| name.contains(&filter)) {
        let is_mesh = name.rsplit('.').next().and_then(Format::from_extension).is_some_and(Format::is_mesh);
        let files = if is_mesh { mesh_sides } else { grid_sides }.map(|side| write(Ridges { side }));
        let [usual, large] = files.each_ref().map(|file| measure(name, file));
        let [time, memory] =
            [0, 1].map(|k| format!("{:.1} | {:.1} | {:.1}", usual[k], large[k], large[k] / usual[k]));
        println!("| {name} | {:.2} | {time} | {memory} |", files[0].len() as f64 / 1e6);
    }
}
