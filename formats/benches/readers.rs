//! The time and the peak memory of each reader, on a usual file and on one ten times as large.
//!
//! `cargo bench --features readers --bench readers [-- NAME]`. A linear reader shows ratios near 10.
//! `-- --test` reads small files, only to see that it runs.

#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../tests/io/files/mod.rs"]
mod files;

use std::fmt::Write;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use files::tiff::Tiff;
use files::tiff::Value::{Doubles, Shorts};
use files::{ALL, Ridges, Writer};
use groundline_formats::{FileData, FileError, Format, Options};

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

/// A folder of tiles of 64 x 64 that cover a square of about this side, with `all.vrt` to list them.
fn tiles(side: u32) -> PathBuf {
    let (folder, count) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("tiles-{side}")), (side + 32) / 64);
    std::fs::create_dir_all(&folder).unwrap();
    let mut list = format!(r#"<VRTDataset rasterXSize="{0}" rasterYSize="{0}"><VRTRasterBand>"#, 64 * count);
    for (x, y) in (0..count * count).map(|index| (index % count * 64, index / count * 64)) {
        let corner = vec![0., 0., 0., 5e5 + f64::from(x), 4e6 - f64::from(y), 0.];
        let keys = vec![1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632];
        let tags = vec![(33550, Doubles(vec![1., 1., 0.])), (33922, Doubles(corner)), (34735, Shorts(keys))];
        std::fs::write(
            folder.join(format!("{x}-{y}.tif")),
            Tiff { tags, ..Ridges { side: 64 }.tiff() }.write(),
        )
        .unwrap();
        list += &format!(r#"<SimpleSource><SourceFilename relativeToVRT="1">{x}-{y}.tif</SourceFilename>"#);
        list += &format!(r#"<DstRect xOff="{x}" yOff="{y}" xSize="64" ySize="64"/></SimpleSource>"#);
    }
    std::fs::write(folder.join("all.vrt"), list + "</VRTRasterBand></VRTDataset>").unwrap();
    folder
}

fn print_row(name: &str, bytes: u64, [usual, large]: [[f64; 2]; 2]) {
    let [time, memory] =
        [0, 1].map(|k| format!("{:.1} | {:.1} | {:.1}", usual[k], large[k], large[k] / usual[k]));
    println!("| {name} | {:.2} | {time} | {memory} |", bytes as f64 / 1e6);
}

/// The best of three times in milliseconds, and the peak of heap memory in megabytes.
fn measure(read: impl Fn() -> Result<FileData, Box<FileError>>) -> [f64; 2] {
    let once = || {
        let start = Instant::now();
        let used = allocation_counter::measure(|| drop(black_box(read().unwrap())));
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
        let measured = files
            .each_ref()
            .map(|file| measure(|| groundline_formats::read_bytes(file, name, &Options::new())));
        print_row(name, files[0].len() as u64, measured);
    }
    for (name, path) in
        [("tiles", ""), ("tiles.vrt", "all.vrt")].into_iter().filter(|(name, _)| name.contains(&filter))
    {
        let folders = grid_sides.map(tiles);
        let bytes = folders[0].read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
        print_row(
            name,
            bytes,
            folders.map(|folder| measure(|| groundline_formats::read(folder.join(path), &Options::new()))),
        );
    }
}
