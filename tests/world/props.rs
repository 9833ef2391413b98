//! Meshes under any placement: tilted, stretched and mirrored.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use approx::assert_abs_diff_eq;
use glam::{Affine3A, Quat, Vec3};
use groundline::{
    Backend, ErrorKind, Footprint, Ground, Hit, Hits, Normals, Output, Outside, Placement, Probe, Probes,
    Ray, Rays, Scan, Spheres, Status, Terrain, TriangleMesh, TriangleMeshBuilder, Winding,
};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::worlds::{deck, field};

const UNITS: usize = 200;

type Rule = fn(TriangleMeshBuilder<'_>) -> TriangleMeshBuilder<'_>;

/// Each way to say what a floor is.
const RULES: [Rule; 4] = [
    |builder| builder,
    |builder| builder.floor_winding(Winding::Either),
    |builder| builder.floor_winding(Winding::CounterClockwise),
    |builder| builder.floor_max_slope(0.7),
];

/// A terrain of placed props, and one mesh that has an object for each, moved by glam.
fn placed_and_baked(random: &mut Random, rule: Rule, count: usize) -> (Terrain, TriangleMesh) {
    let kit = [Soup::boulder(random, 1), Soup::boulder(random, 5), Soup::sheet(random, 3, 0.2, 0.0)];
    let indices = kit.each_ref().map(Soup::indices);
    let build =
        |kind: usize| rule(TriangleMesh::builder().object("", kit[kind].0.as_flattened(), &indices[kind]));
    let meshes = [0, 1, 2].map(|kind| Arc::new(build(kind).build().unwrap()));
    let (mut terrain, mut baked) = (Terrain::new(), rule(TriangleMesh::builder()));
    for _ in 0..count {
        let (kind, offset) = (random.below(3), [6.0, 2.0, 6.0].map(|most| random.between(-most, most)));
        let (any, yaw) = (Quat::from_array(random.rotation()).normalize(), Quat::from_rotation_y(offset[0]));
        let (rotation, scales) = (random.pick(&[any, any, yaw]), random.scales());
        terrain
            .add("", meshes[kind].clone(), Placement::new(offset).rotation(rotation).scales(scales))
            .unwrap();
        let matrix = Affine3A::from_scale_rotation_translation(scales.into(), rotation, offset.into());
        baked = baked.transformed_object(
            "",
            kit[kind].0.as_flattened(),
            &indices[kind],
            matrix.to_cols_array_2d(),
        );
    }
    (terrain, baked.build().unwrap())
}

fn places(random: &mut Random) -> [Vec<f32>; 3] {
    [7.0, 3.0, 7.0].map(|most| random.lane(UNITS, -most, most))
}

fn lend(columns: &[Vec<f32>; 3]) -> [&[f32]; 3] {
    columns.each_ref().map(Vec::as_slice)
}

/// Runs a check on worlds of each rule, with few props and many, on each back end. It counts the lanes that found one.
fn for_each_world(least: usize, mut check: impl FnMut(&mut Random, [&dyn Ground; 2], Backend) -> usize) {
    let (mut random, mut found) = (Random::new(18), 0);
    for (rule, count) in RULES.into_iter().flat_map(|rule| [(rule, 2), (rule, 40)]) {
        let (terrain, baked) = placed_and_baked(&mut random, rule, count);
        found += Backend::available()
            .map(|backend| check(&mut random, [&terrain, &baked], backend))
            .min()
            .unwrap();
    }
    assert!(found > least, "only {found} lanes met a prop");
}

/// Heights, normals and statuses, and the prop's number: its layer's or its object's.
fn sample(ground: &dyn Ground, probes: Probes<'_>) -> Vec<(f32, Vec3, Status, u32)> {
    let ([mut height, mut x, mut y, mut z], mut status) = ([[0.0; UNITS]; 4], [Status::Miss; UNITS]);
    let (mut layer, mut object) = ([groundline::LayerId::NONE; UNITS], [0; UNITS]);
    let output = Output::new().height(&mut height).normal(&mut x, &mut y, &mut z).status(&mut status);
    ground.sample(probes.fallback(-99.0), output.layer(&mut layer).object(&mut object)).unwrap();
    let prop =
        |at: usize| if layer[at] == groundline::LayerId::NONE { object[at] } else { layer[at].number() };
    (0..UNITS).map(|at| (height[at], Vec3::new(x[at], y[at], z[at]), status[at], prop(at))).collect()
}

#[test]
fn heights_on_placed_props_are_those_on_one_mesh_of_their_triangles() {
    for_each_world(1200, |random, grounds, backend| {
        let ([x, y, z], mut found) = (places(random), 0);
        let probes = Probes::new(&x, &z).yaw(&x).backend(backend);
        let (below, car) = (probes.below(&y, 0.3), Footprint::wheels(1.0, 0.6));
        for (probes, tolerance) in [
            (probes, 3e-5),
            (below, 3e-5),
            (below.footprint(car), 2e-3),
            (probes.footprint(Footprint::new(1.0, 0.6)), 2e-3),
        ] {
            let [placed, baked] = grounds.map(|ground| sample(ground, probes));
            for ((height, normal, status, prop), expected) in placed.into_iter().zip(baked) {
                assert_eq!((status, prop), (expected.2, expected.3), "{backend}");
                assert_abs_diff_eq!(height, expected.0, epsilon = tolerance / normal.y);
                assert!(normal.distance(expected.1) < 10.0 * tolerance, "{normal} {}", expected.1);
                found += usize::from(status.is_ground());
            }
        }
        let [placed, baked] = grounds.map(|ground| {
            let mut heights = vec![0.0; 2 * UNITS];
            ground.scan(Scan::new(below.fallback(-99.0), &[[0.3, 0.4], [-1.0, 0.1]]), &mut heights).unwrap();
            heights
        });
        assert_abs_diff_eq!(placed[..], baked[..], epsilon = 2e-3);
        found
    });
}

/// The distance, the point and the normal of each lane.
fn cast(call: impl FnOnce(Hits<'_>)) -> Vec<[f32; 7]> {
    let mut columns = [[0.0; UNITS]; 7];
    let [distance, x, y, z, nx, ny, nz] = &mut columns;
    call(Hits::new().distance(distance).point(x, y, z).normal(nx, ny, nz));
    (0..UNITS).map(|lane| columns.map(|column| column[lane])).collect()
}

#[test]
fn rays_and_spheres_on_placed_props_are_those_on_one_mesh_of_their_triangles() {
    for_each_world(1500, |random, grounds, backend| {
        let (from, to, mut found) = (places(random), places(random), 0);
        let rays = Rays::between(lend(&from), lend(&to)).backend(backend);
        let spheres = Spheres::new(lend(&from), 0.8).backend(backend);
        type Query<'a> = &'a dyn Fn(&dyn Ground, Hits<'_>);
        let queries: [Query<'_>; 4] = [
            &|ground, hits| drop(ground.cast(rays, hits)),
            &|ground, hits| drop(ground.cast(rays.radius(0.2), hits)),
            &|ground, hits| drop(ground.cast(rays.radius(0.4).length(1.0), hits)),
            &|ground, hits| drop(ground.overlap(spheres, hits)),
        ];
        for query in queries {
            let [placed, baked] = grounds.map(|ground| cast(|hits| query(ground, hits)));
            for (placed, baked) in placed.into_iter().zip(baked).filter(|(a, b)| a[0].min(b[0]).is_finite()) {
                assert_abs_diff_eq!(placed[..], baked[..], epsilon = 2e-3);
                found += 1;
            }
        }
        let [placed, baked] = grounds.map(|ground| {
            let mut status = [Status::Invalid; UNITS];
            ground.blocked(rays, &mut status).unwrap();
            let ray =
                Ray::between(lend(&from).map(|part| part[0]), lend(&to).map(|part| part[0])).backend(backend);
            (status, ground.cast_all(ray, &mut [Hit::default(); 80]))
        });
        assert_eq!(placed, baked);
        found
    });
}

#[test]
fn a_smooth_normal_leans_with_its_prop() {
    let boulder = Arc::new(Soup::boulder(&mut Random::new(1), 5).build());
    let (top, lean) =
        (boulder.sample_at(Probe::new(0.1, 0.2).normals(Normals::Smooth)), Quat::from_rotation_z(0.3));
    let (mut terrain, placement) =
        (Terrain::new(), Placement::default().rotation(lean).scales([-2.0, 2.0, 2.0]));
    terrain.add("", boulder, placement).unwrap();
    let [x, y, z] = placement.to_world([0.1, top.height, 0.2]);
    let found = terrain.sample_at(Probe::new(x, z).normals(Normals::Smooth));
    assert_abs_diff_eq!(found.height, y, epsilon = 1e-5);
    assert!(
        Vec3::from(found.normal).distance(lean * (Vec3::from(top.normal) * Vec3::new(-1.0, 1.0, 1.0))) < 1e-4
    );
}

#[test]
fn a_wall_that_is_laid_flat_is_a_floor() {
    let wall = Arc::new(Soup(vec![[[0.0, 0.0, 1.0], [4.0, 0.0, 1.0], [0.0, 4.0, 1.0]]]).build());
    let mut terrain = Terrain::new();
    let layer = terrain.add("", wall, Placement::default()).unwrap();
    assert_eq!(terrain.height_at(1.0, -1.0), None);
    terrain.set_placement(layer, Placement::default().rotation(Quat::from_rotation_x(-FRAC_PI_2))).unwrap();
    assert_abs_diff_eq!(terrain.height_at(1.0, -1.0).unwrap(), 1.0, epsilon = 1e-6);
}

#[test]
fn a_placement_is_read_back() {
    let (rotation, scales) = (Quat::from_xyzw(0.5, -0.5, 0.5, 0.5), [2.0, -3.0, 0.5]);
    let mut terrain = Terrain::new();
    let layer = terrain.add(
        "",
        deck(1.0, 0.0),
        Placement::new([1.0, 2.0, 3.0]).rotation(rotation * 4.0).scales(scales),
    );
    let placement = terrain.layer(layer.unwrap()).unwrap().placement();
    assert_eq!((placement.to_offset(), placement.to_scales()), ([1.0, 2.0, 3.0], scales));
    assert_eq!(placement.to_rotation(), rotation.to_array());
    let matrix = Affine3A::from_scale_rotation_translation(scales.into(), rotation, Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(placement.to_matrix(), matrix.to_cols_array_2d());
    assert_abs_diff_eq!(
        placement.to_local(placement.to_world([4.0, 5.0, 6.0]))[..],
        [4.0, 5.0, 6.0],
        epsilon = 1e-5
    );
    assert_abs_diff_eq!(
        Placement::default().yaw(1.0).to_rotation()[..],
        Quat::from_rotation_y(1.0).to_array(),
        epsilon = 1e-6
    );
}

#[test]
fn a_placement_that_a_ground_cannot_take_is_named_and_changes_nothing() {
    let (mut terrain, good) = (Terrain::new(), Placement::new([1.0, 2.0, 3.0]));
    let grid = terrain.add("", field(4.0, Outside::Miss), good).unwrap();
    let mesh = terrain.add("", deck(4.0, 1.0), good).unwrap();
    let floor = Soup::fan(1);
    let rayless =
        TriangleMesh::builder().object("", floor.0.as_flattened(), &floor.indices()).rays(false).build();
    let rayless = terrain.add("", rayless.unwrap(), good).unwrap();
    let (before, lean) = (terrain.checksum(), Quat::from_rotation_x(0.1));
    for (layer, bad, cause) in [
        (mesh, good.rotation([0.0; 4]), "rotation"),
        (mesh, good.rotation([0.0, f32::NAN, 0.0, 1.0]), "rotation"),
        (mesh, good.rotation([f32::INFINITY, 0.0, 0.0, 1.0]), "rotation"),
        (mesh, good.scales([1.0, 0.0, 1.0]), "scale"),
        (grid, good.rotation(lean), "only a mesh can be tilted"),
        (grid, good.scales([1.0, 2.0, 1.0]), "only a mesh can be stretched"),
        (rayless, good.rotation(lean), "`rays`"),
    ] {
        let error = terrain.set_placement(layer, bad).unwrap_err();
        assert!(error.kind() == ErrorKind::Setting && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(terrain.checksum(), before);
    terrain.set_placement(grid, good.rotation(Quat::from_rotation_y(2.0))).unwrap();
}

#[test]
fn thousands_of_props_on_one_spot_lose_no_hit() {
    let (mut terrain, shelf, mut random) = (Terrain::new(), Arc::new(deck(2.0, 0.0)), Random::new(5));
    let mut storeys: Vec<u16> = (0..3000).collect();
    random.shuffle(&mut storeys);
    for storey in storeys {
        // Every third is upside down, and so tilted.
        let scales = [1.0, if storey % 3 == 0 { -1.0 } else { 1.0 }, 1.0];
        terrain.add("", shelf.clone(), Placement::new([0.0, storey.into(), 0.0]).scales(scales)).unwrap();
    }
    let floors: Vec<f32> = (0..UNITS).map(|_| random.below(2999) as f32).collect();
    let (y, across) = (floors.iter().map(|floor| floor + 0.75).collect::<Vec<_>>(), [0.5; UNITS]);
    for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
        let found = sample(&terrain, Probes::new(&across, &across).below(&y, 0.0).backend(backend));
        assert!(found.iter().map(|found| found.0).eq(floors.iter().copied()), "{backend}");
        let down = Rays::new([&across, &y, &across], [&[0.0; UNITS], &[-1.0; UNITS], &[0.0; UNITS]])
            .backend(backend);
        for (radius, distance) in [(0.0, 0.75), (0.125, 0.625)] {
            let hits = cast(|hits| drop(terrain.cast(down.radius(radius), hits)));
            assert!(hits.iter().all(|hit| hit[0] == distance), "{backend}");
        }
        let hits = cast(|hits| {
            drop(terrain.overlap(Spheres::new([&across, &y, &across], 40.0).backend(backend), hits))
        });
        assert!(hits.iter().all(|hit| hit[0] == 0.25), "{backend}");
    }
    let ray = Ray::new([0.5, 4000.0, 0.25], [0.0, -1.0, 0.0]);
    assert_eq!(terrain.cast_all(ray, &mut vec![Hit::default(); 3001]), Ok(3000));
}
