//! Materials and checksums.

use groundline::answers::Material;
use groundline::{
    Backend, Diagonal, Ground, HeightGrid, Hits, Output, Outside, Placement, Probe, Probes, Ray, Rays,
    SampleOrder, Surface, Terrain, TriangleMesh, sample_each,
};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0]];
const HALVES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

#[test]
fn heights_rays_and_spheres_report_materials() {
    let grid = HeightGrid::builder(3, 3)
        .order(SampleOrder::ZFastest)
        .outside(Outside::Clamp)
        .materials(&[1, 2, 3, 4]);
    let mesh = TriangleMesh::builder().object("", &CORNERS, &HALVES).materials(&[8, 9]).build().unwrap();
    let mut terrain = Terrain::new();
    terrain.add_grid("", grid.build(&[0.0; 9]).unwrap(), [0.0; 3]).unwrap();
    terrain.add_mesh("", mesh, [4.0, 0.0, 0.0]).unwrap();
    terrain.add_mesh("plain", TriangleMesh::new(&CORNERS, &HALVES).unwrap(), [8.0, 0.0, 0.0]).unwrap();
    let (x, z) = ([0.5, 0.5, 1.5, 1.5, 4.5, 5.5, 9.0, -5.0], [0.5, 1.5, 0.5, 1.5, 1.5, 0.5, 0.5, 0.5]);
    let expected = [1, 2, 3, 4, 8, 9, 0, 0];
    for backend in Backend::available() {
        let mut found = [[99; 8]; 3];
        terrain.sample(Probes::new(&x, &z).backend(backend), Output::new().material(&mut found[0])).unwrap();
        for (found, radius) in found[1..].iter_mut().zip([0.0, 0.2]) {
            let rays = Rays::new([&x, &[1.0; 8], &z], [&[0.0; 8], &[-1.0; 8], &[0.0; 8]]).radius(radius);
            terrain.cast(rays.backend(backend), Hits::new().material(found)).unwrap();
        }
        assert_eq!(found, [expected; 3], "{backend}");
    }
    for ((x, z), expected) in x.into_iter().zip(z).zip(expected) {
        let (down, mut each) = (Ray::new([x, 1.0, z], [0.0, -1.0, 0.0]), [99]);
        sample_each(&terrain, &mut each, |_| Probe::new(x, z), |unit, Material(material)| *unit = material);
        let found = [terrain.sample_at(Probe::new(x, z)).material, terrain.cast_one(down).material, each[0]];
        assert_eq!((found, terrain.overlap_one([x, 0.1, z], 0.2).material), ([expected; 3], expected));
    }
}

#[test]
fn a_list_of_materials_of_the_wrong_length_is_an_error() {
    let errors = [
        HeightGrid::builder(3, 3).materials(&[0; 9]).build(&[0.0; 9]).unwrap_err(),
        TriangleMesh::builder().object("", &CORNERS, &HALVES).materials(&[0]).build().unwrap_err(),
        Terrain::new().sample(Probes::new(&[0.0], &[0.0]), Output::new().material(&mut [])).unwrap_err(),
    ];
    let expected =
        ["materials has 9 values, but 4", "materials has 1 values, but 2", "material has 0 values, but 1"];
    assert!(
        errors.iter().zip(expected).all(|(error, start)| error.to_string().starts_with(start)),
        "{errors:?}"
    );
}

#[test]
fn a_checksum_follows_all_that_changes_an_answer() {
    let (grid, heights) = (HeightGrid::builder(3, 2), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    let grids = [
        grid,
        HeightGrid::builder(2, 3),
        grid.spacing(1.0, 2.0),
        grid.origin([1.0, 0.0, 0.0]),
        grid.height_scale(1.000_000_1),
        grid.outside(Outside::Clamp),
        grid.surface(Surface::Triangles(Diagonal::Main)),
        grid.surface(Surface::Triangles(Diagonal::Anti)),
        grid.cut_cells(&[false, true]),
        grid.materials(&[0, 1]),
    ];
    let mesh = || TriangleMesh::builder().object("", &CORNERS, &HALVES);
    let meshes = [
        mesh(),
        mesh().materials(&[0, 1]),
        mesh().floor_winding(groundline::Winding::Clockwise),
        TriangleMesh::builder().object("", &CORNERS, &HALVES[..1]).object("", &CORNERS, &HALVES[1..]),
    ];
    let mut sums: Vec<u64> = grids.iter().map(|grid| grid.build(&heights).unwrap().checksum()).collect();
    sums.extend(meshes.map(|mesh| mesh.build().unwrap().checksum()));
    let mut terrain = Terrain::new();
    let layer = terrain.add_grid("", grid.build(&heights).unwrap(), [0.0; 3]).unwrap();
    for placement in [
        Placement::default(),
        Placement::new([0.0, 1.0, 0.0]),
        Placement::default().yaw(1.0),
        Placement::default().scale(2.0),
    ] {
        terrain.set_placement(layer, placement).unwrap();
        sums.push(terrain.checksum());
    }
    terrain.set_mask(layer, 2).unwrap();
    sums.push(terrain.checksum());
    terrain.set_enabled(layer, false).unwrap();
    sums.push(terrain.checksum());
    assert_eq!(sums.iter().collect::<std::collections::HashSet<_>>().len(), sums.len(), "{sums:x?}");
}

#[test]
fn a_checksum_ignores_how_the_ground_came_to_be() {
    let mut edited = HeightGrid::builder(2, 2).build(&[9.0; 4]).unwrap();
    edited.set_heights(0..2, 0..2, &[-0.0, f32::from_bits(0xffc1_2345), 2.0, 3.0]).unwrap();
    let fresh =
        HeightGrid::builder(2, 2).order(SampleOrder::ZFastest).build(&[0.0, 2.0, f32::NAN, 3.0]).unwrap();
    let [mut a, mut b] = [Terrain::new(), Terrain::new()];
    let gone = a.add_grid("", fresh.clone(), [5.0; 3]).unwrap();
    a.add_grid("one name", edited, [0.0; 3]).unwrap();
    a.remove(gone).unwrap();
    b.add_grid("another", fresh, [-0.0; 3]).unwrap();
    assert_eq!(a.checksum(), b.checksum());
}
