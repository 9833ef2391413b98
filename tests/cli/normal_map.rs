//! Normal maps: sampling, files and commands.

use groundline::io::NormalMapFormat;
use groundline::{
    Backend, Footprint, Ground, HeightGrid, NormalLayout, NormalMap, Normals, Output, Probes, Status,
};
use image::{Rgb, RgbImage};

use crate::support::{Folder, assert_close, assert_has};

const HOLE: [f32; 3] = [f32::NAN; 3];

/// 7 x 5 normals over x -3..=9.1 and z 2..=4, with holes and a cliff.
fn rough_map() -> NormalMap {
    let mut random = fastrand::Rng::with_seed(5);
    let mut normals: Vec<_> =
        (0..35).map(|_| [random.f32() - 0.5, 0.4 + random.f32(), random.f32() - 0.5]).collect();
    [8, 9, 15, 16].into_iter().for_each(|index| normals[index] = HOLE);
    normals[34] = [1.0, 0.0, 0.0];
    NormalMap::new(7, 5, &normals).unwrap().covering([-3.0, 2.0], [9.1, 4.0]).unwrap()
}

/// h = x + 2 z over -20..=20.
fn ramp() -> HeightGrid {
    HeightGrid::builder(2, 2)
        .spacing(40.0, 40.0)
        .origin([-20.0, -60.0, -20.0])
        .build(&[0.0, 40.0, 80.0, 120.0])
        .unwrap()
}

/// Height, normal, pitch, roll and rotation.
fn pose(ground: &dyn Ground, probes: Probes) -> [Vec<f32>; 10] {
    let mut lanes = std::array::from_fn(|_| vec![0.0; probes.len()]);
    let [height, nx, ny, nz, pitch, roll, x, y, z, w] = &mut lanes;
    let output = Output::new().height(height).normal(nx, ny, nz).pitch(pitch).roll(roll).rotation(x, y, z, w);
    ground.sample(probes, output).unwrap();
    lanes
}

fn stored(map: &NormalMap) -> Vec<f32> {
    let normal = |index| map.stored_normal(index % map.columns(), index / map.columns());
    (0..map.columns() * map.rows()).flat_map(|index| normal(index).unwrap_or([9.0; 3])).collect()
}

#[test]
fn every_back_end_gives_the_bits_of_the_reference() {
    let (map, grid) = (rough_map(), ramp());
    let (positions, triangles) = grid.triangles();
    let mesh = groundline::TriangleMesh::new(&positions, &triangles).unwrap();
    let mut random = fastrand::Rng::with_seed(9);
    let odd = [f32::NAN, f32::INFINITY, -1e30, 1e-42, -0.0, -3.0, 9.1, 2.0, 2.5, 3.0, 4.0];
    let mut lane = |low: f32, span: f32| -> Vec<f32> {
        (0..600).map(|_| odd.get(random.usize(..30)).copied().unwrap_or(low + span * random.f32())).collect()
    };
    let (x, z, yaw) = (lane(-4.0, 14.0), lane(1.8, 2.4), lane(-4.0, 8.0));
    for ground in [&grid as &dyn Ground, &mesh] {
        for length in (0..40).chain([255, 256, 257, 599]) {
            let probes = Probes::new(&x[1..=length], &z[1..=length]).yaw(&yaw[1..=length]).normal_map(&map);
            let bits = |backend| {
                pose(ground, probes.backend(backend)).concat().into_iter().map(f32::to_bits).collect()
            };
            let expected: Vec<u32> = bits(Backend::Reference);
            Backend::available()
                .for_each(|backend| assert_eq!(bits(backend), expected, "{backend}, {length} lanes"));
        }
    }
}

#[test]
fn normals_blend_bilinearly_and_the_ground_shows_off_the_map_and_in_holes() {
    let (map, ground) = (rough_map(), ramp());
    let mut random = fastrand::Rng::with_seed(2);
    let (x, z): (Vec<f32>, Vec<f32>) =
        (0..2000).map(|_| (random.f32() * 14.0 - 4.0, random.f32() * 2.4 + 1.8)).unzip();
    let (plain, mapped) =
        (pose(&ground, Probes::new(&x, &z)), pose(&ground, Probes::new(&x, &z).normal_map(&map)));
    assert_eq!(mapped[0], plain[0]);
    for lane in 0..x.len() {
        let (u, v) = ((f64::from(x[lane]) + 3.0) / 12.1 * 6.0, (f64::from(z[lane]) - 2.0) * 2.0);
        let mut sum = [0.0; 3];
        for (column, row) in (0..35).map(|index| (index % 7, index / 7)) {
            let weight = (1.0 - (u - column as f64).abs()).max(0.0) * (1.0 - (v - row as f64).abs()).max(0.0);
            let normal = map.stored_normal(column, row).unwrap_or_default();
            (0..3).for_each(|axis| sum[axis] += weight * f64::from(normal[axis]));
        }
        let length = sum.iter().map(|part| part * part).sum::<f64>().sqrt();
        let expected = match (0.0..=6.0).contains(&u) && (0.0..=4.0).contains(&v) && length > 0.0 {
            true => sum.map(|part| (part / length) as f32),
            false => [1, 2, 3].map(|output| plain[output][lane]),
        };
        assert_close(&[1, 2, 3].map(|output| mapped[output][lane]), &expected, 1e-4);
    }
}

#[test]
fn a_map_made_from_a_ground_tilts_bodies_as_the_ground_does() {
    let map = NormalMap::from_ground(&ramp(), 3, 4, Normals::Face).unwrap();
    assert_eq!(map.corners(), ([-20.0; 2], [20.0; 2]));
    let probes = Probes::new(&[-20.0, 3.0, 20.0, 20.1], &[20.0, 1.0, 20.0, 0.0]).yaw(&[0.0, 1.0, -2.0, 0.0]);
    let (mut pitch, mut roll, mut status) = ([0.0; 4], [0.0; 4], [Status::Invalid; 4]);
    map.sample(probes, Output::new().pitch(&mut pitch).roll(&mut roll).status(&mut status)).unwrap();
    let expected = pose(&ramp(), probes);
    assert_close(&[pitch, roll].concat(), &expected[4..6].concat(), 1e-4);
    assert_eq!(status, [Status::Hit, Status::Hit, Status::Hit, Status::Miss]);
}

#[test]
fn bad_maps_and_settings_are_refused() {
    let up = [0.0, 1.0, 0.0];
    let with_footprint = Probes::new(&[], &[]).footprint(Footprint::new(1.0, 1.0));
    for (error, words) in [
        (NormalMap::new(2, 2, &[up; 3]).err(), "3 values, but 4"),
        (NormalMap::new(1, 2, &[up; 2]).err(), "1 x 2"),
        (NormalMap::new(usize::MAX, 2, &[]).err(), "size"),
        (NormalMap::new(2, 2, &[up, up, [0.0, -1.0, 0.0], up]).err(), "column 0, row 1"),
        (rough_map().covering([0.0, 0.0], [0.0, 1.0]).err(), "rectangle"),
        (rough_map().covering([0.0, f32::NAN], [1.0, 1.0]).err(), "rectangle"),
        (rough_map().sample(with_footprint, Output::new()).err(), "footprint"),
        ("x,x,y".parse::<NormalLayout>().err(), "each axis once"),
    ] {
        assert_has(&error.expect(words).to_string(), &[words]);
    }
}

#[test]
fn each_layout_puts_the_axes_in_its_channels() {
    let folder = Folder::new();
    let map = NormalMap::new(2, 2, &[[0.36, 0.8, -0.48]; 4]).unwrap();
    for (layout, colour) in [
        ("ogre", [173, 230, 66]),
        ("OpenGL", [173, 189, 230]),
        ("directx", [173, 66, 230]),
        ("-z, y, -x", [189, 230, 82]),
    ] {
        let layout: NormalLayout = layout.parse().unwrap();
        assert_eq!(layout.to_string().parse(), Ok(layout));
        NormalMapFormat::new(layout).save(&map, folder.path("map.png")).unwrap();
        let found = image::open(folder.path("map.png")).unwrap().into_rgb8().get_pixel(0, 0).0;
        assert_close(&found.map(f32::from), &colour.map(|value: u8| value.into()), 1.0);
    }
}

#[test]
fn a_saved_map_loads_again_with_its_holes() {
    let (folder, map) = (Folder::new(), rough_map());
    let path = folder.path("map.png");
    for (sixteen_bits, flip_rows, tolerance) in [(false, false, 8e-3), (true, true, 1e-4)] {
        let format =
            NormalMapFormat::new(NormalLayout::OPENGL).sixteen_bits(sixteen_bits).flip_rows(flip_rows);
        format.save(&map, &path).unwrap();
        assert_close(&stored(&format.load(&path).unwrap()), &stored(&map), tolerance);
    }
    let upside_down = NormalMapFormat::new(NormalLayout::OPENGL).load(&path).unwrap();
    assert_eq!((upside_down.stored_normal(1, 3), upside_down.stored_normal(1, 1).is_some()), (None, true));
}

#[test]
fn a_picture_that_is_no_normal_map_in_this_layout_is_refused() {
    let folder = Folder::new();
    let path = folder.path("map.png");
    let ogre = NormalMapFormat::default();
    for (colour, format, words) in [
        ([128, 128, 255], ogre.clone(), "do not point up"),
        ([128, 255, 128], NormalMapFormat::new(NormalLayout::DIRECTX), "do not point up"),
        ([128, 0, 128], ogre.clone(), "do not point up"),
        ([140, 140, 140], ogre.clone(), "not unit vectors"),
        ([128, 255, 128], ogre.clone().max_samples(15), "limit"),
    ] {
        RgbImage::from_pixel(4, 4, Rgb(colour)).save(&path).unwrap();
        assert_has(&format.load(&path).unwrap_err().to_string(), &["map.png", words]);
    }
    let whole = folder.read("map.png");
    assert!(ogre.load_bytes(&whole, "map.png").is_ok() && ogre.load_bytes(&whole[..45], "map.png").is_err());
    assert_has(&ogre.load(folder.path("ramp.obj")).unwrap_err().to_string(), &["must be a PNG"]);
    assert_has(&ogre.save(&rough_map(), folder.path("none/map.png")).unwrap_err().to_string(), &["map.png"]);
}

#[test]
fn the_command_makes_a_map_and_samples_with_it() {
    let folder = Folder::new();
    folder.run("normals ramp.obj --pixels 8,8 --sixteen-bits --normal-layout -x,z,y -o map.png", "").ok();
    let mapped = folder.run("sample storeys.obj --normal-map map.png --normal-layout -x,z,y", "2,2\n").ok();
    assert_eq!(mapped.numbers("height"), [5.0]);
    assert_close(&mapped.numbers("pitch"), &folder.run("sample ramp.obj", "2,2\n").numbers("pitch"), 1e-3);
    folder.run("sample storeys.obj --normal-map map.png", "").fails_with(&["map.png", "--normal-layout"]);
    folder.run("sample storeys.obj --normal-layout ogre", "").fails_with(&["--normal-map"]);
}
