//! Adds, places, masks, edits and removes arbitrary layers, and compares every back end with the reference on the result.

#![no_main]

mod querying;

use groundline::{
    Backend, Ground, HeightGrid, Hit, Hits, LayerId, Output, Outside, Placement, Probes, Ray, Rays, Region,
    SharedGround, Spheres, Terrain, TriangleMesh,
};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use querying::common::scenes::SURFACES;
use querying::float;

fn point(bytes: &mut Unstructured<'_>) -> Result<[f32; 3]> {
    Ok([float(bytes)?, float(bytes)?, float(bytes)?])
}

fn floats(bytes: &mut Unstructured<'_>, count: usize) -> Result<Vec<f32>> {
    (0..count).map(|_| float(bytes)).collect()
}

const MATERIALS: [u8; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/// Many are only moved.
fn placement(bytes: &mut Unstructured<'_>) -> Result<Placement> {
    let moved = Placement::new(point(bytes)?);
    Ok(match bytes.int_in_range(0..=7)? {
        0 => moved.yaw(float(bytes)?).scale(float(bytes)?),
        1 => moved.yaw(float(bytes)? * std::f32::consts::TAU),
        2 => moved.scale(float(bytes)?),
        3 => {
            moved.rotation([float(bytes)?, float(bytes)?, float(bytes)?, float(bytes)?]).scales(point(bytes)?)
        }
        4 => moved.scales(point(bytes)?),
        _ => moved,
    })
}

fn grid(bytes: &mut Unstructured<'_>) -> Result<Option<HeightGrid>> {
    let [columns, rows] = [bytes.int_in_range(2..=6)?, bytes.int_in_range(2..=3)?];
    let builder =
        HeightGrid::builder(columns, rows).spacing(float(bytes)?, float(bytes)?).origin(point(bytes)?);
    let builder =
        builder.surface(*bytes.choose(&SURFACES)?).outside(*bytes.choose(&[Outside::Miss, Outside::Clamp])?);
    Ok(builder
        .materials(&MATERIALS[..(columns - 1) * (rows - 1)])
        .build(&floats(bytes, columns * rows)?)
        .ok())
}

fn mesh(bytes: &mut Unstructured<'_>) -> Result<Option<TriangleMesh>> {
    let positions = (0..5).map(|_| point(bytes)).collect::<Result<Vec<_>>>()?;
    let builder =
        TriangleMesh::builder().object("", &positions, &[[0, 1, 2], [0, 2, 3], [0, 4, 3], [0, 2, 4]]);
    Ok(builder.materials(&MATERIALS[..4]).crease_angle(*bytes.choose(&[0.0, 1.0, 3.0])?).build().ok())
}

/// One change, which may be refused. The handle may be stale.
fn change(bytes: &mut Unstructured<'_>, terrain: &mut Terrain, layer: LayerId) -> Result<Option<LayerId>> {
    let placement = placement(bytes)?;
    let [column, row, width, depth] = bytes.arbitrary::<[u8; 4]>()?.map(|value| usize::from(value % 4));
    let (columns, rows) = (column..column + width, row..row + depth);
    let _ = match bytes.int_in_range(0..=12)? {
        0 => return Ok(grid(bytes)?.and_then(|grid| terrain.add("", grid, placement).ok())),
        1 => return Ok(mesh(bytes)?.and_then(|mesh| terrain.add("", mesh, placement).ok())),
        2 => terrain.remove(layer).map(drop),
        3 => terrain.set_placement(layer, placement),
        4 => terrain.set_enabled(layer, bytes.arbitrary()?),
        5 => terrain.set_heights(layer, columns, rows, &floats(bytes, width * depth)?),
        6 => terrain.set_cut_cells(layer, columns, rows, &bytes.arbitrary::<[bool; 9]>()?[..width * depth]),
        7 => terrain.set_mask(layer, bytes.int_in_range(0..=3)?),
        8 => {
            let ([x, depth, z], size) = (point(bytes)?, float(bytes)?);
            terrain.edit_heights(Region::new([x, z], [x + size, z + size]), |_, _, old| old - depth)
        }
        _ => return Ok(copy_beside(terrain, layer, [column % 2, row % 2])),
    };
    Ok(None)
}

/// Places a layer's ground again, whole widths of it further along x and z.
fn copy_beside(terrain: &mut Terrain, layer: LayerId, [x, z]: [usize; 2]) -> Option<LayerId> {
    let layer = terrain.layer(layer).ok()?;
    let (ground, bounds): (SharedGround, _) = match (layer.grid(), layer.mesh()) {
        (Some(grid), _) => (grid.clone().into(), grid.bounds()?),
        (_, mesh) => (mesh?.clone().into(), mesh?.bounds()?),
    };
    let step = [0, 1, 2].map(|axis| [x, 0, z][axis] as f32 * (bounds.max[axis] - bounds.min[axis]));
    terrain
        .add(
            "",
            ground,
            Placement::new(layer.placement().to_world(step))
                .rotation(layer.placement().to_rotation())
                .scales(layer.placement().to_scales()),
        )
        .ok()
}

fn compare_casts(ground: &dyn Ground, ray: Ray, radius: f32) {
    let answers = |backend| {
        let (ray, mut all) = (ray.backend(backend), [Hit::default(); 3]);
        let first = ground.cast_one(ray);
        assert_eq!(ground.cast_all(ray, &mut all).is_err(), first.status == groundline::Status::Invalid);
        assert_eq!(ground.blocked_one(ray), first.status, "{ray:?}");
        format!("{:?}", (first, all, ground.cast_one(ray.radius(radius))))
    };
    let expected = answers(Backend::Reference);
    Backend::available()
        .skip(1)
        .for_each(|backend| assert_eq!(answers(backend), expected, "{ray:?}, {radius}"));
}

/// The layers and materials under some points, and on the paths of rays and spheres to them from another.
fn compare_batches(ground: &dyn Ground, points: &[[f32; 3]], from: [f32; 3], radius: f32) {
    let points = &points[..points.len().min(12)];
    let [x, y, z] = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
    let from = from.map(|part| vec![part; points.len()]);
    let answers = |backend| {
        let mut found = [(); 4].map(|()| (vec![LayerId::NONE; x.len()], vec![0; x.len()]));
        let [under, along, swept, touched] = &mut found;
        ground
            .sample(
                Probes::new(&x, &z).backend(backend),
                Output::new().layer(&mut under.0).material(&mut under.1),
            )
            .unwrap();
        let rays = Rays::between(from.each_ref().map(Vec::as_slice), [&x, &y, &z]).backend(backend);
        ground.cast(rays, Hits::new().layer(&mut along.0).material(&mut along.1)).unwrap();
        let radii = vec![radius; x.len()];
        ground.cast(rays.radii(&radii), Hits::new().layer(&mut swept.0).material(&mut swept.1)).unwrap();
        let spheres = Spheres::new([&x, &y, &z], 0.0).radii(&radii).backend(backend);
        ground.overlap(spheres, Hits::new().layer(&mut touched.0).material(&mut touched.1)).unwrap();
        found
    };
    let expected = answers(Backend::Reference);
    Backend::available().skip(1).for_each(|backend| assert_eq!(answers(backend), expected, "{backend}"));
}

fn build_and_query(bytes: &mut Unstructured<'_>) -> Result<()> {
    let (mut terrain, mut handles) = (Terrain::new(), vec![LayerId::NONE]);
    for _ in 0..bytes.int_in_range(1..=40)? {
        let layer = *bytes.choose(&handles)?;
        handles.extend(change(bytes, &mut terrain, layer)?);
    }
    let boxes = terrain.layers().filter_map(|layer| layer.bounds());
    let landmarks: Vec<_> = boxes.flat_map(|bounds| [bounds.min, bounds.max]).chain([[0.0; 3]]).collect();
    let left_out = [*bytes.choose(&handles)?];
    let ground: Box<dyn Ground> = match terrain.except(&left_out) {
        Ok(selection) => Box::new(selection),
        Err(_) => Box::new(&terrain),
    };
    let mask = bytes.arbitrary::<u8>()?;
    let ground = if mask < 64 { Box::new(terrain.masked(mask.into())) } else { ground };
    compare_batches(&ground, &landmarks, point(bytes)?, float(bytes)?);
    let (from, to) = (point(bytes)?, *bytes.choose(&landmarks)?);
    compare_casts(&ground, Ray::between(from, to), float(bytes)?);
    compare_casts(&ground, Ray::new(to, from), float(bytes)?);
    querying::check(bytes, &ground, &landmarks)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = build_and_query(&mut Unstructured::new(bytes));
});
