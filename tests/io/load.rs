//! From a file to a ground.

use groundline::io::Format;
use groundline::{Diagonal, Ground, Outside, Surface};

use super::*;
use crate::files::{ALL, Ridges};

#[test]
fn every_format_loads_from_a_path_as_a_ground() {
    let folder = folder("load");
    for (name, write) in ALL {
        std::fs::write(folder.join(name), write(Ridges { side: 5 })).unwrap();
        let options = if name.ends_with("hgt") { Options::new().spacing(1., 1.) } else { Options::new() };
        let loaded = io::load(folder.join(name), &options).unwrap();
        let tolerance = if loaded.format() == Format::Jpeg { 2.0 } else { 1e-4 };
        approx::assert_abs_diff_eq!(
            loaded.height_at(1.25, 2.5).unwrap(),
            200. - 1.25 - 7.5,
            epsilon = tolerance
        );
        assert_eq!(
            (loaded.mesh().is_some(), loaded.grid().is_none()),
            (loaded.format().is_mesh(), loaded.format().is_mesh())
        );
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
