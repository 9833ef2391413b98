//! `info`, `plot`, `bench` and the help.

use groundline::Backend;
use image::RgbImage;

use crate::support::{Folder, assert_has};

/// 9 x 9 samples that rise along x, with a hole in the middle.
fn with_holed_grid() -> Folder {
    let heights: Vec<f32> = (0..81_u8).map(|i| if i == 40 { -9.0 } else { f32::from(i % 9) }).collect();
    let folder = Folder::new();
    folder.write_grid("holed.asc", 9, &heights);
    folder
}

fn plot(folder: &Folder, arguments: &str) -> RgbImage {
    folder.run(&format!("plot {arguments} --pixels 128 -o plot.png"), "").ok();
    image::open(folder.path("plot.png")).unwrap().into_rgb8()
}

fn count(picture: &RgbImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == colour).count()
}

fn hole_pixels(picture: &RgbImage) -> usize {
    count(picture, [200, 0, 160]) + count(picture, [255, 90, 220])
}

#[test]
fn info_describes_a_mesh() {
    let run = Folder::new().run("info storeys.obj", "").ok();
    let facts =
        ["Wavefront OBJ", "4 triangles", "x 0 to 10, y 0 to 5, z 0 to 10", "deck: 2 triangles", "memory"];
    assert_has(&run.out, &facts);
    assert_has(&run.out, &["assumed    y is up (see --up)"]);
    assert!(!run.out.contains("--lattice"));
    assert_has(&Folder::new().run("info ramp.obj", "").ok().out, &["2 x 2 samples (see --lattice)"]);
}

#[test]
fn info_describes_a_grid() {
    let run = with_holed_grid().run("info holed.asc --spacing 2,3 --surface rows", "").ok();
    assert_has(
        &run.out,
        &["9 x 9 samples", "x 0 to 16, y 0 to 8, z 0 to 24", "1 sample (1.2%)", "surface    rows"],
    );
}

#[test]
fn plot_marks_holes_at_their_size_even_below_a_pixel() {
    let folder = with_holed_grid();
    let swatch = 22 * 16;
    // The hole takes 2 x 2 of the 8 x 8 cells.
    assert_eq!(hole_pixels(&plot(&folder, "holed.asc")), 32 * 32 + swatch);
    assert_eq!(hole_pixels(&plot(&folder, "holed.asc --region 0,0,2,2")), 0);
    assert_eq!(hole_pixels(&plot(&folder, "holed.asc --region -9000,-9000,9000,9000")), 1 + swatch);
}

#[test]
fn plot_shows_normals_storeys_and_points() {
    let folder = Folder::new();
    // (-1, 1, -2) / sqrt 6
    assert!(count(&plot(&folder, "ramp.obj --show normals"), [75, 180, 23]) >= 128 * 128);
    let (steepest, highest) = ([80, 15, 25], [252, 246, 238]);
    assert!(count(&plot(&folder, "ramp.obj --show slope --range 0,60"), steepest) >= 128 * 128);
    assert!(count(&plot(&folder, "storeys.obj --range 0,5"), highest) >= 63 * 128);
    assert!(count(&plot(&folder, "storeys.obj --range 0,5 --below 1"), highest) < 100);

    let crosses = |points: &str| {
        folder.write("points.csv", points);
        count(&plot(&folder, "ramp.obj --region -10,0,10,10 --points points.csv"), [200, 0, 0])
    };
    let in_legend = crosses("5,5\n");
    assert_eq!(crosses("5,5\n-5,5\n-8,3\n99,99\n"), 3 * in_legend);
    assert!(in_legend > 0);
}

#[test]
fn plot_names_its_file_and_spares_the_others() {
    let folder = Folder::new();
    folder.run("plot ramp.obj --show slope --pixels 64", "").ok();
    let picture = folder.read("ramp-slope.png");
    folder.write("bad.csv", "x,z\n1,one\n");
    folder
        .run("plot ramp.obj --show slope --pixels 64 --points bad.csv -o ramp-slope.png", "")
        .fails_with(&["bad.csv", "line 2"]);
    folder.run("plot ramp-slope.png -o ramp-slope.png", "").fails_with(&["is an input"]);
    assert_eq!(folder.read("ramp-slope.png"), picture);
    folder.run("plot ramp.obj -o ramp.jpg", "").fails_with(&["only PNG"]);
    folder.run("plot ramp.obj --region 1,1,1,5", "").fails_with(&["--region"]);
}

#[test]
fn bench_has_a_row_for_each_back_end() {
    let run = with_holed_grid().run("bench holed.asc --seconds 0 --batch 512", "").ok();
    for name in Backend::available().filter(|&backend| backend != Backend::Reference).map(Backend::name) {
        let row = run.out.lines().find(|line| line.starts_with(name)).expect(name);
        assert_eq!(row.matches("x)").count(), 3, "{row}");
    }
}

#[test]
fn every_help_shows_examples() {
    let folder = Folder::new();
    for command in ["", "info", "plot", "sample", "cast", "convert", "normals", "bench"] {
        assert_has(
            &folder.run(&format!("{command} --help"), "").ok().out,
            &["Examples:", &format!("  groundline {command}")],
        );
    }
}
