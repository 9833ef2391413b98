//! From a file to a ground.

use groundline::io::{self, FileError, FileErrorKind, Format, OptionName, Options};
use groundline::{Diagonal, Error, Ground, Outside, Surface};

#[track_caller]
fn file_error<T: std::fmt::Debug>(result: Result<T, Error>) -> FileError {
    match result {
        Err(Error::File(error)) => *error,
        other => panic!("expected a file error, got {other:?}"),
    }
}

#[test]
fn the_features_reach_every_reader() {
    for extension in
        "3ds asc bmp dae exr gltf hgt jpeg npy obj pgm ply png raw stl tga tiff vrt x xyz".split(' ')
    {
        let options = Options::new().format(Format::from_extension(extension).unwrap());
        let error = file_error(io::read_bytes(b"notes", "a", &options));
        assert!(!error.cause().contains("cargo feature"), "{error}");
    }
}

#[test]
fn a_builders_option_that_does_not_fit_the_file_is_refused() {
    let (mesh, grid) = (("a.obj", "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3"), ("a.r8", "1234"));
    for ((name, text), options, option) in [
        (mesh, Options::new().surface(Surface::Bilinear), OptionName::Surface),
        (mesh, Options::new().outside(Outside::Miss), OptionName::Outside),
        (grid, Options::new().floor_objects_containing("a"), OptionName::Floor),
    ] {
        let error = file_error(io::read_bytes(text.as_bytes(), name, &options));
        assert_eq!((error.kind(), error.option()), (FileErrorKind::BadOption, Some(option)));
        assert_eq!(error.path(), name);
    }
}

#[test]
fn every_sample_of_a_file_is_found_at_its_map_coordinates() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("site.asc");
    let header = "ncols 3\nnrows 2\nxllcenter -71.3\nyllcenter 44.7\ncellsize 0.0007\n";
    std::fs::write(&path, format!("{header}0 1 2\n3 4 5")).unwrap();
    for options in [Options::new(), Options::new().flip_rows(true).spacing(0.1, 0.7).origin([-3.3, 0., 11.1])]
    {
        let ground = io::load(&path, &options).unwrap();
        for index in 0..6_u8 {
            let point = [-71.3 + 0.0007 * f64::from(index % 3), 44.7007 - 0.0007 * f64::from(index / 3)];
            let [x, z] = ground.map().unwrap().to_ground(point);
            approx::assert_abs_diff_eq!(ground.height_at(x, z).unwrap(), index.into(), epsilon = 1e-4);
        }
    }
}

#[test]
fn grid_options_reach_the_grid() {
    let surface = Surface::Triangles(Diagonal::Anti);
    let options = Options::new().spacing(2., 4.).origin([10., 100., 20.]).height_scale(0.5).surface(surface);
    let loaded = io::load_bytes(&[0, 0, 0, 8], "a.r8", &options.outside(Outside::Clamp)).unwrap();
    assert_eq!([loaded.height_at(11., 22.), loaded.height_at(99., 99.)], [Some(100.), Some(104.)]);
    assert_eq!(loaded.into_grid().unwrap().surface(), surface);
    let error = file_error(io::load_bytes(&[0; 4], "a.r8", &Options::new().origin([1e12, 0., 0.])));
    assert_eq!((error.path().to_str(), error.option()), (Some("a.r8"), Some(OptionName::Spacing)));
}

#[test]
fn only_the_named_objects_are_floors() {
    let file = b"o ground\nv 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\no roof\nv 0 5 0\nv 0 5 9\nv 9 5 0\nf 4 5 6";
    let with_floor = |text| io::load_bytes(file, "a.obj", &Options::new().floor_objects_containing(text));
    assert_eq!(io::load_bytes(file, "a.obj", &Options::new()).unwrap().height_at(1., 1.), Some(5.));
    let mesh = with_floor("round").unwrap().into_mesh().unwrap();
    assert_eq!((mesh.height_at(1., 1.), mesh.object_name(1)), (Some(0.), Some("roof")));
    assert_eq!(file_error(with_floor("lawn")).option(), Some(OptionName::Floor));
}

#[test]
fn a_loaded_file_is_added_to_a_terrain_as_it_is() {
    let files = [
        ("roof.obj", "v 0 2 0\nv 0 2 4\nv 4 2 0\nf 1 2 3\n"),
        ("field.asc", "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 4\n2 2\n2 2\n"),
    ];
    for (name, text) in files {
        let loaded = groundline::io::load_bytes(text.as_bytes(), name, &Default::default()).unwrap();
        let (mut terrain, [x, _, z]) = (groundline::Terrain::new(), loaded.bounds().unwrap().min);
        terrain.add(name, loaded, groundline::Placement::new([9.0, 1.0, 0.0]).scale(2.0)).unwrap();
        assert_eq!(terrain.height_at(2.0 * x + 10.0, 2.0 * z + 1.0), Some(5.0), "{name}");
    }
}

#[test]
fn a_point_of_the_map_has_its_true_slope() {
    // 20 degrees tall, and rising by 1000 m with each degree to the east.
    let values = [0., 1000.].repeat(21);
    let file = io::read_array(values, 2, [0., 1., 0., 70.5, 0., -1.], "EPSG:4326", &Options::new());
    let ground = file.unwrap().build().unwrap();
    // The width of a degree there.
    for (latitude, width) in [(50., 71_695.75), (60., 55_800.), (70., 38_186.54)] {
        let (height, [x, y, z]) = ground.sample_on_map([1., latitude]).unwrap();
        assert_eq!((height, z), (500., 0.));
        approx::assert_relative_eq!(-x / y, 1000. / width, max_relative = 1e-5);
    }
    assert_eq!(ground.sample_on_map([2., 60.]), None);
}

#[test]
fn a_saved_grid_loads_as_the_same_ground() {
    let builder = groundline::HeightGrid::builder(3, 2).spacing(0.1, 7.).origin([-3.3, 0., 9.]);
    let grid = builder
        .surface(Surface::Triangles(Diagonal::Anti))
        .build(&[-32768., 1., f32::NAN, 3., 4., 5.])
        .unwrap();
    for name in ["saved.tif", "saved.r32"] {
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        assert_eq!(io::save(&path, &grid, None).unwrap(), None);
        let loaded = io::load(&path, &Options::new()).unwrap();
        assert_eq!((loaded.grid().unwrap().triangles(), loaded.warnings()), (grid.triangles(), &[][..]));
    }
}

#[test]
fn flipped_rows_mirror_a_saved_surface() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("mirrored.tif");
    for (rows, (name, surface)) in [3, 4].into_iter().flat_map(|rows| io::SURFACES.map(|named| (rows, named)))
    {
        let heights: Vec<_> = (0..3 * rows).map(|index| (index * index * index % 13) as f32).collect();
        let grid = groundline::HeightGrid::builder(3, rows).surface(surface).build(&heights).unwrap();
        io::save(&path, &grid, None).unwrap();
        let flipped = io::load(&path, &Options::new().flip_rows(true)).unwrap();
        for [x, z] in (0..2 * (rows - 1)).map(|cell| [cell % 2, cell / 2].map(|line| line as f32 + 0.5)) {
            assert_eq!(
                flipped.height_at(x, (rows - 1) as f32 - z),
                grid.height_at(x, z),
                "{name}, {rows} rows"
            );
        }
    }
}

#[test]
fn a_compact_grid_keeps_the_low_relief_of_floats() {
    let bytes = [0.0_f32, 0.01, 0.02, 0.04].map(f32::to_le_bytes);
    for (options, top) in [(Options::new(), 0.04), (Options::new().height_range(0., 1000.), 40.)] {
        let loaded = io::load_bytes(bytes.as_flattened(), "a.r32", &options.compact(true)).unwrap();
        approx::assert_relative_eq!(loaded.height_at(1., 1.).unwrap(), top, max_relative = 1e-4);
    }
}

#[test]
fn a_folder_of_saved_tiles_keeps_what_they_were_saved_with() {
    let text = b"ncols 3\nnrows 2\nxllcorner 465000\nyllcorner 5012000\ncellsize 10\n1 2 4\n3 9 5";
    let options = Options::new().surface(Surface::Triangles(Diagonal::Anti)).origin([7., 0., -2.]);
    let site = io::load_bytes(text, "a.asc", &options.spacing(2., 3.).flip_rows(true)).unwrap();
    for (name, map) in [("mapped.tif", site.map()), ("mapped.png", site.map()), ("bare.r16", None)] {
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("folder of {name}"));
        std::fs::create_dir_all(&folder).unwrap();
        io::save(folder.join(name), site.grid().unwrap(), map.as_ref()).unwrap();
        let [alone, mosaic] =
            [folder.join(name), folder].map(|path| io::read(path, &Options::new()).unwrap());
        assert_eq!(mosaic.heights(), alone.heights(), "{name}");
    }
}

#[test]
fn a_saved_spacing_lapses_when_another_program_changes_the_cells() {
    let text = b"ncols 2\nnrows 2\nxllcorner 465000\nyllcorner 5012000\ncellsize 10\n1 2\n3 4";
    let site = io::load_bytes(text, "a.asc", &Options::new().spacing(3., 3.)).unwrap();
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("resampled.png");
    io::save(&path, site.grid().unwrap(), site.map().as_ref()).unwrap();
    let sidecar = path.with_extension("png.aux.xml");
    let saved = std::fs::read_to_string(&sidecar).unwrap();
    let older = saved.replace("GROUNDLINE_CELL", "OTHER");
    let resampled = saved.replace(" 10, 0,", " 20, 0,").replace(" -10<", " -20<");
    let older_and_resampled = resampled.replace("GROUNDLINE_CELL", "OTHER");
    let older_and_alike = older.replace(">3,3<", ">10,10<");
    for (xml, side, warning) in [
        (saved, 3., None),
        (resampled, 20., Some("has been resampled")),
        (older, 3., Some("may have been resampled")),
        (older_and_resampled, 3., Some("may have been resampled")),
        (older_and_alike, 10., None),
    ] {
        std::fs::write(&sidecar, xml).unwrap();
        let file = io::read(&path, &Options::new()).unwrap();
        assert_eq!(file.heights().unwrap().spacing(), [side; 2]);
        assert_eq!(file.warnings().len(), usize::from(warning.is_some()), "{warning:?}");
        assert!(warning.is_none_or(|words| file.warnings()[0].text().contains(words)));
        assert!(io::read(&path, &Options::new().spacing(6., 6.)).unwrap().warnings().is_empty());
    }
}
