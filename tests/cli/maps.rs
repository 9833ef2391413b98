//! Map coordinates, kept columns, the nearest sample, and tables with z up.

use crate::support::{Folder, Run, assert_close, assert_has};

/// Cells of 0.25 far from zero, where f32 steps by 0.5. The first sample is at 465000.125, 5012000.375.
const SITE: &str = "ncols 3\nnrows 2\nxllcorner 465000\nyllcorner 5012000\ncellsize 0.25\n0 4 8\n20 24 28\n";

fn site() -> Folder {
    let folder = Folder::new();
    folder.write("site.asc", SITE).write("N44W072.hgt", [0, 1, 0, 2, 0, 3, 0, 4]);
    folder
}

#[test]
fn map_coordinates_keep_their_precision_and_head_the_output() {
    let folder = site();
    for (options, table) in [
        ("", "Northing;Easting\n5012000,3125;465000,1875\n5012000,125;465000,625\n"),
        ("--columns easting,northing", "465000.1875,5012000.3125\n465000.625,5012000.125\n"),
        (
            "--flip-rows --spacing 8 --origin 1,0,2",
            "easting,northing\n465000.1875,5012000.3125\n465000.625,5012000.125\n",
        ),
    ] {
        let run = folder.run(&format!("sample site.asc {options}"), table).ok();
        assert!(run.out.starts_with("easting,northing,status,height,"));
        assert_eq!(
            (run.column("northing")[0].as_str(), run.numbers("height")),
            ("5012000.3125", vec![6., 28.])
        );
    }
    let run = folder.run("sample N44W072.hgt", "lat,lon\n45,-72\n44,289\n44.5,-71.5\n").ok();
    assert!(run.out.starts_with("lon,lat,status,"));
    assert_eq!(run.numbers("height"), [1., 4., 2.5]);
    // A table that has both is read by its x and z.
    assert_eq!(folder.run("sample site.asc", "lon,lat,x,z\n7,45,0.5,0\n").numbers("height"), [8.]);
    let marked =
        folder.run("plot site.asc --points - --pixels 64", "easting,northing\n465000.2,5012000.3\n").ok();
    assert!(!marked.err.contains("no point found ground"));
    assert_has(&folder.run("info N44W072.hgt", "").ok().out, &["lon -72 to -71, lat 44 to 45"]);
}

#[test]
fn the_x_and_y_that_a_gis_adds_to_map_coordinates_are_not_read() {
    let folder = site();
    let run = folder.run("sample N44W072.hgt --keep-columns", "X,Y,long,lat\n-9,-8,-72,45\n-7,-6,0,0\n").ok();
    assert_eq!(run.column("status"), ["hit", "miss"]);
    assert_eq!(run.column("height"), ["1", "NaN"]);
    assert_eq!((run.numbers("Y"), run.err.as_str()), (vec![-8., -6.], ""));
    assert_eq!(folder.run("sample N44W072.hgt", "y,lon,lat\n-8,-72,45\n").ok().column("status"), ["buried"]);
}

#[test]
fn degrees_under_the_names_of_the_grounds_axes_are_pointed_out() {
    let folder = site();
    folder.write("N45E007.hgt", [0, 1, 0, 2, 0, 3, 0, 4]);
    let sample = |options, table| folder.run(&format!("sample N45E007.hgt {options}"), table);
    sample("", "X,Y\n7.5,45.5\n").fails_with(&["x,z or easting,northing or lon,lat"]);
    for (options, table) in [("--columns x,z", "X,Y\n7.5,45.5\n"), ("", "X,Y,Z\n7.5,45.5,300\n")] {
        assert_has(&sample(options, table).ok().err, &["read as metres", "lon,lat"]);
    }
    for table in ["x,z\n7.5,45.5\n900,45.5\n", "x,y,z\n7.5,9,300\n", "lon,lat\n7.5,45.5\n"] {
        assert_eq!(sample("", table).ok().err, "");
    }
}

#[test]
fn a_region_in_map_coordinates_is_refused_with_the_terrains_own() {
    let folder = site();
    for show in ["height", "passability"] {
        let run =
            folder.run(&format!("plot site.asc --show {show} --region 465000,5012000,465001,5012001"), "");
        run.fails_with(&["--region is off the terrain", "x 0 to 0.5, z 0 to 0.25"]);
    }
}

#[test]
fn a_plot_of_the_current_folder_is_named_after_it() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("tiles")).unwrap();
    let mut command = folder.write("tiles/site.asc", SITE).command("plot . --pixels 64");
    Run::from(command.current_dir(folder.path("tiles")).output().unwrap()).ok();
    assert!(folder.path("tiles/tiles-height.png").exists());
}

#[test]
fn coordinates_that_the_terrain_lacks_are_refused() {
    let folder = site();
    folder.run("sample site.asc", "lon,lat\n7,45\n").fails_with(&[
        "line 1",
        "easting 465000.125 to",
        "not reprojected",
    ]);
    folder.run("sample N44W072.hgt", "easting,northing\n7,45\n").fails_with(&["lon -72 to -71"]);
    folder.run("sample ramp.obj", "lon,lat\n7,45\n").fails_with(&["no place on a map", "--columns x,z"]);
}

#[test]
fn a_table_that_finds_no_ground_is_warned_of_with_both_ranges() {
    let folder = site();
    let run = folder.run("sample site.asc", "x,z\n465000,5012000\n465001,5012000\nnan,1\n").ok();
    assert_has(
        &run.err,
        &["no point found ground", "x 465000 to 465001", "x 0 to 0.5, z 0 to 0.25", "easting,northing"],
    );
    let run = folder.run("sample site.asc", "easting,northing\n1,2\n").ok();
    assert_has(&run.err, &["easting 1 to 1, northing 2 to 2", "northing 5012000.125 to 5012000.375"]);
    assert_eq!(folder.run("sample site.asc", "x,z\n9,9\n0,0\n").ok().err, "");
}

#[test]
fn other_columns_are_kept_as_text_on_request() {
    let folder = Folder::new();
    let table =
        "id;x;Height;z;;note\n007;1;-2,5;1;a;\"Mühle, \"\"5€\"\"\"\n8;20;-1+2;1;;\"=A1;@B\"\n9;2;+49;2\n";
    let run = folder.run("sample ramp.obj --keep-columns", table).ok();
    assert!(
        run.out.starts_with("x,z,status,height,nx,ny,nz,pitch,roll,object,id,input_Height,column_5,note\n")
    );
    assert_eq!(run.column("id"), ["007", "8", "9"]);
    assert_eq!(run.column("input_Height"), ["-2,5", "'-1+2", "'+49"]);
    assert_eq!(run.column("note"), ["Mühle, \"5€\"", "'=A1;'@B", ""]);
    assert!(
        folder
            .run("sample ramp.obj", table)
            .out
            .starts_with("x,z,status,height,nx,ny,nz,pitch,roll,object\n")
    );
    let table = "x,z,note\n1, 1, well \n1,1,\"a\n=A1\t@B\"\n1,1,\x1b=A1\u{9b}\n";
    let run = folder.run("sample ramp.obj --keep-columns", table).ok();
    assert_eq!(run.column("note"), ["well", "a\n'=A1\t'@B", "' =A1 "]);
    folder.run("sample ramp.obj --keep-columns -o out.csv", b"x,z,note\n1,1,=\xfc\x1b\x9b\n").ok();
    assert!(folder.read("out.csv").ends_with(b",'=\xfc \x9b\n"));
    let run = folder.run("cast ramp.obj --keep-columns", "=id,x,y,z,dx,dy,dz\nshot,1,50,1,0,-1,0\n").ok();
    assert_eq!(run.column("'=id"), ["shot"]);
    let rows: String = (0..5000).map(|id| format!("{id},1,1\n")).collect();
    let run = folder.run("sample ramp.obj --keep-columns --columns _,x,z", format!("well,e,n\n{rows}")).ok();
    assert_eq!(run.numbers("well"), (0..5000).map(|id| id as f32).collect::<Vec<_>>());
}

#[test]
fn the_nearest_sample_stands_for_its_whole_cell() {
    let folder = Folder::new();
    folder.write_grid("a.asc", 4, &[1., 2., -9., 7., 3., 4., -9., -9.]);
    let table = "x,z\n0.49,0.51\n-0.4,-0.4\n1.4,0\n1.6,0\n3.2,0.1\n0,1.6\n";
    let run = folder.run("sample a.asc --nearest --above 10", table).ok();
    assert_eq!(run.column("height"), ["13", "11", "12", "NaN", "17", "NaN"]);
    assert_eq!((run.numbers("x")[0], run.column("status")[4].as_str()), (0.49, "hit"));
    folder.run("sample ramp.obj --nearest", table).fails_with(&["--nearest", "--bake"]);
}

#[test]
fn a_table_with_z_up_has_the_axes_of_its_file() {
    // The plane z = x, and far below it a floor.
    let folder = Folder::new();
    folder.write("up.obj", "v 0 0 0\nv 9 0 9\nv 0 9 0\nf 1 2 3\nv 0 0 -7\nv 9 0 -7\nv 0 9 -7\nf 4 5 6\n");
    let options = "up.obj --up z --table-up z";
    let run =
        folder.run(&format!("sample {options} --degrees"), "x,y,z,yaw\n2,3,,0\n2,3,,90\n2,3,-5,0\n").ok();
    assert!(run.out.starts_with("x,y,status,"));
    assert_eq!((run.numbers("y"), run.numbers("height")), (vec![3.; 3], vec![2., 2., -7.]));
    let row =
        |run: &crate::support::Run, row: usize, names: [&str; 5]| names.map(|name| run.numbers(name)[row]);
    let (half, tilt) = (0.5_f32.sqrt(), ["nx", "ny", "nz", "pitch", "roll"]);
    // In Z-Y-X Euler angles, a nose that points up has a negative pitch, and a left side that dips a negative roll.
    assert_close(&row(&run, 0, tilt), &[-half, 0., half, -45., 0.], 1e-4);
    assert_close(&row(&run, 1, tilt), &[-half, 0., half, 0., -45.], 1e-4);
    assert_close(
        &folder.run(&format!("sample {options}"), "2,3\n").numbers("pitch"),
        &[-45_f32.to_radians()],
        1e-6,
    );

    let run = folder.run(&format!("cast {options}"), "x,y,z,dx,dy,dz\n2,1,4,0,1,-1\n").ok();
    assert_close(&row(&run, 0, ["x", "y", "z", "nx", "nz"]), &[2., 3., 2., -half, half], 1e-5);
}

#[test]
fn a_normal_map_flipped_with_its_heightmap_tilts_as_the_ground_does() {
    let folder = site();
    let sample = |options: &str| {
        folder.run(&format!("sample site.asc --spacing 50 --flip-rows {options}"), "x,z\n0.1,0.1\n").ok()
    };
    // Made of the file as it is, and made of the flipped ground.
    for made in ["", "--flip-rows --normal-flip-rows"] {
        let save =
            format!("normals site.asc --spacing 50 {made} --normal-layout opengl --sixteen-bits -o n.png");
        folder.run(&save, "").ok();
        let mapped = sample("--normal-map n.png --normal-flip-rows --normal-layout opengl");
        assert_close(&mapped.numbers("nz"), &sample("").numbers("nz"), 1e-3);
        assert_eq!(mapped.err, "");
    }
}

#[test]
fn tilt_in_map_coordinates_is_along_the_maps_axes() {
    // One plane, which rises by 0.5 to the east and 0.25 to the north: north up, south up and turned.
    let folder = Folder::new();
    let table = "easting,northing,yaw\n100,200,0\n100,200,1\n100,200,-2.5\n";
    let tilts = |[a, b, c, d]: [f32; 4], options: &str| {
        let steps = (0..9).map(|index| [index % 3 - 1, index / 3 - 1].map(|line| line as f32));
        let heights = steps.map(|[i, j]| 0.5 * (a * i + b * j) + 0.25 * (c * i + d * j));
        folder.write("plane.r32", heights.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        folder.write("plane.wld", format!("{a} {c} {b} {d} {} {}", 100.0 - a - b, 200.0 - c - d));
        let run = folder.run(&format!("sample plane.r32 --byte-order little {options}"), table).ok();
        ["nx", "ny", "nz", "pitch", "roll"].map(|name| run.numbers(name)).concat()
    };
    let expected = tilts([5., 0., 0., -5.], "");
    assert_close(&[expected[0] / expected[3], expected[6] / expected[3]], &[-0.5, 0.25], 1e-6);
    // North up, the map's axes are the ground's own.
    let own = folder.run("sample plane.r32 --byte-order little", "x,z,yaw\n5,5,0\n5,5,1\n5,5,-2.5\n").ok();
    assert_close(&[own.numbers("pitch"), own.numbers("roll")].concat(), &expected[9..], 1e-6);
    for transform in [[5., 0., 0., 5.], [4., 3., 3., -4.], [-3., 8., 4., 6.]] {
        for options in ["", "--flip-rows", "--footprint 2,1"] {
            assert_close(&tilts(transform, options), &expected, 1e-5);
        }
    }
}

#[test]
fn a_far_mesh_takes_and_gives_its_own_coordinates() {
    // The plane y = x - 465000.
    let folder = Folder::new();
    let corners = "v 465000.1 0.1 -5012008\nv 465000.1 0.1 -5012000\nv 465008.1 8.1 -5012000\nv 465008.1 8.1 -5012008\n";
    folder.write("far.obj", format!("{corners}f 1 2 3 4"));
    folder.run("convert far.obj --bake 1 -o far.tif", "").ok();
    for file in ["far.obj", "far.tif"] {
        for (options, table) in [
            ("", "x,z\n465003.21,-5012004.321"),
            ("", "easting,northing\n465003.21,5012004.321"),
            ("--table-up z", "x,y\n465003.21,5012004.321"),
        ] {
            let run = folder.run(&format!("sample {file} {options}"), table).ok();
            assert_has(&run.out, &[table.lines().last().unwrap()]);
            assert_close(&run.numbers("height"), &[3.21], 1e-5);
        }
        let run =
            folder.run(&format!("cast {file}"), "x,y,z,dx,dy,dz\n465000.25,3.25,-5012004.125,1,0,0").ok();
        assert_has(&run.out, &[",465003.25,3.25,-5012004.125,"]);
        assert_has(&folder.run(&format!("info {file}"), "").ok().out, &["x 465000.1 to 465008.1"]);
        let plot =
            format!("plot {file} --pixels 64 --region 465001,-5012005,465004,-5012001 --points - -o a.png");
        assert_eq!(folder.run(&plot, "x,z\n465003,-5012004").ok().err, "wrote a.png\n");
    }
}

#[test]
fn tiles_are_joined_from_a_list() {
    let folder = site();
    folder.write("east.asc", SITE.replace("465000", "465000.75"));
    let run =
        folder.run("sample site.asc --tiles east.asc", "easting,northing\n465000.75,5012000.375\n").ok();
    assert_eq!(run.numbers("height"), [4.]);
    folder.run("sample site.asc --tiles east.asc -o east.asc", "").fails_with(&["is an input"]);
}

#[test]
fn a_column_in_another_unit_than_the_terrains_is_refused() {
    let folder = site();
    folder.run("sample ramp.obj", "x (ft),z (ft)\n1,1\n").fails_with(&["x in ft", "metres"]);
    folder.run("sample ramp.obj", "x,z,y\nm,m,cm\n1,1,1\n").fails_with(&["y in cm"]);
    folder.run("cast ramp.obj", "x,y,z,dx,dy,dz,length [km]\n1,9,1,0,-1,0,1\n").fails_with(&["length in km"]);
    let table = |unit| format!("easting ({unit}),northing ({unit})\n465000.125,5012000.125\n");
    folder.run("sample site.asc", table("ft")).fails_with(&["easting in ft"]);
    folder.write("site.prj", r#"LOCAL_CS["site",UNIT["US survey foot",0.3048006096]]"#);
    assert_eq!(folder.run("sample site.asc", table("ft")).ok().numbers("height"), [20.]);
    folder.run("sample site.asc", table("m")).fails_with(&["easting in m", "0.3048"]);
}

#[test]
fn plot_writes_over_a_file_only_if_it_is_named() {
    let folder = site();
    folder.write("site-height.png", "mine");
    folder.run("plot site.asc --pixels 64", "").fails_with(&["site-height.png exists", "--output"]);
    assert_eq!(folder.read("site-height.png"), b"mine");
    folder.run("plot site.asc --pixels 64 -o site-height.png", "").ok();
    assert!(folder.read("site-height.png").starts_with(b"\x89PNG"));
}

#[test]
fn convert_leaves_no_sidecar_of_the_file_that_it_replaces() {
    let folder = site();
    folder.write("out.tif.aux.xml", "<PAMDataset><GeoTransform>0,9,0,0,0,-9</GeoTransform></PAMDataset>");
    folder.run("convert site.asc -o out.tif", "").ok();
    assert_has(&folder.run("info out.tif", "").ok().out, &["0.25, 0.25"]);
    // If a sidecar cannot be written, the file stays as it was.
    std::fs::create_dir(folder.path("out.png.aux.xml")).unwrap();
    folder.write("out.png", "old").run("convert site.asc -o out.png", "").fails_with(&["out.png.aux.xml"]);
    assert_eq!(folder.read("out.png"), b"old");
}

#[test]
fn no_command_writes_over_a_file_that_the_load_read() {
    let folder = site();
    std::fs::create_dir(folder.path("tiles")).unwrap();
    folder.write("east.asc", SITE.replace("465000", "465000.75"));
    for files in ["site.asc -o tiles/a.tif", "east.asc -o tiles/b.png", "site.asc -o d.png"] {
        folder.run(&format!("convert {files}"), "").ok();
    }
    folder.write("e.tif.ovr", folder.read("tiles/a.tif")).write(
        "all.vrt",
        r#"<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Float32" band="1"><SimpleSource>
        <SourceFilename relativeToVRT="1">tiles/a.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"#,
    );
    for (command, input) in [
        ("viewshed tiles --from 0,0 -o tiles/a.tif", "tiles/a.tif"),
        ("convert all.vrt -o tiles/../tiles/a.tif", "tiles/a.tif"),
        ("normals tiles -o tiles/b.png", "tiles/b.png"),
        ("plot tiles -o tiles/b.png", "tiles/b.png"),
        ("sample d.png -o d.png.aux.xml", "d.png.aux.xml"),
        ("cast tiles -o tiles/b.png.aux.xml", "tiles/b.png.aux.xml"),
        ("convert e.tif.ovr -o e.tif", "e.tif.ovr"),
    ] {
        let before = folder.read(input);
        folder.run(command, "").fails_with(&[&format!("{input} is an input")]);
        assert_eq!(folder.read(input), before);
    }
}

#[test]
fn every_raster_takes_its_old_sidecars_with_it_but_not_those_that_others_share() {
    let folder = site();
    folder.write("o.prj", "").write("o.wld", "");
    for (command, name, new_files) in [
        ("convert site.asc", "o.tif", 1),
        ("convert site.asc", "o.png", 2),
        ("convert site.asc", "o.r16", 3),
        ("viewshed site.asc --from 0,0", "v.tif", 1),
        ("viewshed site.asc --from 0,0", "v.png", 1),
        ("normals site.asc", "n.png", 1),
        ("plot site.asc --pixels 64", "p.png", 1),
    ] {
        let (before, (stem, extension)) = (folder.file_count(), name.split_once('.').unwrap());
        for suffix in ["", ".aux.xml", ".hdr", ".msk", ".ovr"] {
            folder.write(&format!("{name}{suffix}"), "old");
        }
        folder.write(&format!("{stem}.{}.MSK", extension.to_uppercase()), "old");
        if extension == "png" {
            folder.write(&format!("{stem}.pgw"), "old");
        }
        folder.run(&format!("{command} -o {name}"), "").ok();
        assert_eq!(folder.file_count(), before + new_files, "{command} -o {name}");
    }
}

#[test]
fn a_heightmap_and_its_sidecars_change_together_or_not_at_all() {
    let folder = site();
    std::fs::create_dir(folder.path("h.r16.hdr")).unwrap();
    let old = ["h.r16", "h.r16.aux.xml", "h.r16.ovr"];
    old.iter().for_each(|name| _ = folder.write(name, "old"));
    folder.run("convert site.asc -o h.r16", "").fails_with(&["h.r16.hdr"]);
    assert!(old.iter().all(|name| folder.read(name) == b"old"));
}

#[cfg(unix)]
#[test]
fn a_link_and_its_target_load_as_the_same_ground() {
    let folder = site();
    folder.run("convert ramp.obj --lattice -o real.png", "").ok();
    std::os::unix::fs::symlink("real.png", folder.path("link.png")).unwrap();
    folder.run("convert site.asc -o link.png", "").ok();
    for name in ["link.png", "real.png"] {
        let run = folder.run(&format!("sample {name}"), "easting,northing\n465000.625,5012000.125\n").ok();
        assert_close(&run.numbers("height"), &[28.0], 1e-3);
    }
    folder.run("normals site.asc -o link.png", "").ok();
    assert!(!folder.path("real.png.aux.xml").exists());
}
