//! `groundline viewshed`, the plots of viewsheds and passability, and `--compact`.

use crate::support::{Folder, assert_close, assert_has};

/// Two rows with a ridge of 9 in the middle, and a hole at the end of one.
const RIDGE: [f32; 12] = [0.0, 0.0, 9.0, 0.0, 0.0, 0.0, 0.0, 0.0, 9.0, 0.0, 0.0, -9.0];

fn greys(folder: &Folder, name: &str) -> Vec<u8> {
    image::load_from_memory(&folder.read(name)).unwrap().into_luma8().into_raw()
}

#[test]
fn the_picture_is_white_where_a_target_is_seen() {
    let folder = Folder::new();
    folder.write_grid("ridge.asc", 6, &RIDGE);
    let run = folder.run("viewshed ridge.asc --from 0,0 -o seen.png", "").ok();
    assert_has(&run.err, &["6 of 6 x 2 samples", "flat ground"]);
    assert_eq!(greys(&folder, "seen.png"), [255, 255, 255, 0, 0, 0].repeat(2));
    folder.run("viewshed ridge.asc --from 0,0 --eye 1 --target 14 --radius 3.1 -o seen.png", "").ok();
    assert_eq!(greys(&folder, "seen.png"), [255, 255, 255, 255, 0, 0, 255, 255, 255, 0, 0, 0]);
}

#[test]
fn a_tiff_keeps_the_maps_position() {
    let folder = Folder::new();
    folder
        .write_grid("ridge.asc", 6, &RIDGE)
        .run("viewshed ridge.asc --from-map 500.5,501.5 -o seen.tif", "")
        .ok();
    let run = folder.run("sample seen.tif", "easting,northing\n502.5,500.5\n503.5,500.5\n").ok();
    assert_eq!(run.numbers("height"), [255.0, 0.0]);
}

#[test]
fn a_wide_tiff_has_the_pixels_of_the_png() {
    let (folder, mut heights) = (Folder::new(), [0.0; 385]);
    heights[140] = 9.0;
    folder.write_grid("plain.asc", 385, &heights.repeat(2));
    for name in ["seen.png", "seen.tif"] {
        folder.run(&format!("viewshed plain.asc --from 0,0 -o {name}"), "").ok();
    }
    let file = groundline::io::read(folder.path("seen.tif"), &Default::default()).unwrap();
    let expected = [[255; 141].as_slice(), &[0; 244]].concat().repeat(2);
    assert_eq!(greys(&folder, "seen.png"), expected);
    assert!(file.heights().unwrap().values().iter().copied().eq(expected.into_iter().map(f32::from)));
}

#[test]
fn a_sea_on_the_earth_has_a_horizon_unless_it_is_flat() {
    let folder = Folder::new();
    folder.write("N00E010.hgt", vec![0; 2 * 1201 * 1201]);
    let seen = |more: &str| {
        folder.run(&format!("viewshed N00E010.hgt --from 0,0 --radius 9000 -o seen.png{more}"), "").ok();
        greys(&folder, "seen.png")[..1201].iter().filter(|&&grey| grey == 255).count()
    };
    // Samples are 92.8 m apart, and the horizon of an eye at 2 m is 5,048 m away.
    assert_eq!([seen(""), seen(" --flat")], [55, 98]);
}

#[test]
fn a_bad_observer_or_output_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    let before = folder.write_grid("ridge.asc", 6, &RIDGE).file_count();
    for (arguments, words) in [
        ("viewshed ridge.asc -o seen.png", &["--from"][..]),
        (
            "viewshed ridge.asc --from 502,501 -o seen.png",
            &["off the terrain", "x 0 to 5", "--from-map, easting 500.5 to 505.5"],
        ),
        ("viewshed ridge.asc --from 5,1 -o seen.png", &["no ground under it"]),
        ("viewshed ridge.asc --from 0,0 -o seen.jpg", &[".png or .tif"]),
        ("viewshed ramp.obj --from 1,1 -o seen.png", &["--bake"]),
        ("viewshed ramp.obj --bake 1 --from-map 1,1 -o seen.png", &["place on a map"]),
        ("plot ridge.asc --from 0,0", &["--show viewshed"]),
        ("plot ridge.asc --water 0,1", &["--show passability"]),
        ("plot ridge.asc --show passability --max-slope 91", &["degrees"]),
        ("info ramp.obj --compact", &["only for heightmaps", "--compact"]),
    ] {
        folder.run(arguments, "").fails_with(words);
    }
    assert_eq!(folder.file_count(), before);
}

#[test]
fn plots_colour_what_is_seen_and_where_a_unit_can_go() {
    let folder = Folder::new();
    let count = |arguments: &str, colour: [u8; 3]| {
        folder.run(&format!("plot storeys.obj --pixels 100 -o plot.png {arguments}"), "").ok();
        let picture = image::load_from_memory(&folder.read("plot.png")).unwrap().into_rgb8();
        picture.pixels().filter(|pixel| pixel.0 == colour).count()
    };
    // Each half of the map has 5,000 pixels. From the floor, the top of the deck is hidden.
    let (seen, deep) = ([255, 222, 110], [70, 130, 205]);
    assert!((4500..6000).contains(&count("--show viewshed --from 8,5", seen)));
    assert!(count("--show viewshed --from 8,5 --eye 50", seen) > 9000);
    assert!((4500..6000).contains(&count("--show passability --water 2,1", deep)));
    assert_eq!(count("--show passability --water 2,3", deep), 0);
}

#[test]
fn a_compact_grid_keeps_a_files_16_bits_and_rounds_finer_heights() {
    let folder = Folder::new();
    folder.write("map.r16", [0, 1, 40_001, u16::MAX].map(u16::to_le_bytes).concat());
    let heights = |file: &str| {
        folder.run(&format!("sample {file}"), "x,z\n0,0\n1,0\n0,1\n1,1\n").ok().numbers("height")
    };
    let file = "map.r16 --byte-order little --height-range -20,600";
    assert_close(&heights(&format!("{file} --compact")), &heights(file), 1e-4);
    assert_has(&folder.run(&format!("info {file} --compact"), "").ok().out, &["compact", "from -20 to 600"]);
    folder.write_grid("fine.asc", 2, &[0.0, 0.123_456, 0.777_777, 100.0]);
    assert_eq!(heights("fine.asc --compact"), [0.0, 63.0 / 512.0, 398.0 / 512.0, 100.0]);
}

#[test]
fn the_radius_and_the_horizon_are_round_far_from_a_maps_middle() {
    let folder = Folder::new();
    let header = "ncols 201\nnrows 401\nxllcenter 5\nyllcenter 50\ncellsize 0.05\n";
    folder.write("tall.asc", header.to_owned() + &"0 ".repeat(201 * 401));
    // At 68 N a cell is 2,091 by 5,577 m, and the horizon of an eye at 785 m is 100 km away.
    for options in ["--radius 100000 --flat", "--radius 100000 --flat --compact", "--eye 785"] {
        folder.run(&format!("viewshed tall.asc --from-map 10,68 {options} -o seen.png"), "").ok();
        let seen = greys(&folder, "seen.png");
        let east = (101..201).filter(|column| seen[40 * 201 + column] == 255).count();
        let south = (41..401).filter(|row| seen[row * 201 + 100] == 255).count();
        assert!((47..=48).contains(&east) && (17..=18).contains(&south), "{options}: {east}, {south}");
    }
    folder.run("viewshed tall.asc --from-map 15,50 -o seen.png", "").ok();
    folder.run("viewshed tall.asc --from-map 10,71 -o seen.png", "").fails_with(&["off the terrain"]);
}

#[test]
fn a_wall_hides_what_is_behind_it_far_from_a_maps_middle() {
    let folder = Folder::new();
    let header = "ncols 7\nnrows 401\nxllcenter 5\nyllcenter 50\ncellsize 0.05\n";
    folder.write("tall.asc", header.to_owned() + &"0 0 0 0 900 0 0\n".repeat(401));
    folder.run("viewshed tall.asc --from-map 5.05,68 --eye 100 -o seen.png", "").ok();
    assert_eq!(greys(&folder, "seen.png")[40 * 7..][..7], [255, 255, 255, 255, 255, 0, 0]);
}
