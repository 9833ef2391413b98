//! Rays, spheres and hits as fields of structs.

use bytemuck::{Pod, Zeroable};
use groundline::{Backend, Column, Fields, Ground, Hit, Hits, Ray, Rays, Spheres};

use crate::common::random::Random;
use crate::worlds::World;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Shot {
    from: [f32; 3],
    to: [f32; 3],
    length: f32,
    radius: f32,
    distance: f32,
    point: [f32; 3],
    normal: [f32; 3],
    layer: u32,
    object: u32,
    triangle: u32,
    status: u8,
    material: u8,
    untouched: u16,
}

#[test]
fn fields_of_structs_give_the_answers_of_single_rays_and_spheres() {
    let mut random = Random::new(1);
    let world = World::turned(&mut random, 30, 8.0, false);
    let mut shot = |to| {
        let (from, radius) =
            ([9.0, 4.0, 9.0].map(|most| random.between(-most, most)), random.pick(&[0.0, 0.5, -1.0]));
        Shot { from, to, length: random.between(0.0, 30.0), radius, untouched: 77, ..Shot::zeroed() }
    };
    let mut shots: Vec<_> = world.points(&mut Random::new(2), 301).into_iter().map(&mut shot).collect();
    for (backend, kind) in Backend::available().flat_map(|backend| [0, 1, 2].map(|kind| (backend, kind))) {
        let mut fields = Fields::new(&mut shots);
        let from = Column::from(fields.column(|shot| &shot.from).unwrap()).parts();
        let to = Column::from(fields.column(|shot| &shot.to).unwrap()).parts();
        let (lengths, radii) =
            (fields.column(|shot| &shot.length).unwrap(), fields.column(|shot| &shot.radius).unwrap());
        let hits = Hits::new()
            .distance_column(fields.column(|shot| &shot.distance).unwrap())
            .point_column(fields.column(|shot| &shot.point).unwrap())
            .normal_column(fields.column(|shot| &shot.normal).unwrap())
            .layer_column(fields.column(|shot| &shot.layer).unwrap())
            .object_column(fields.column(|shot| &shot.object).unwrap())
            .triangle_column(fields.column(|shot| &shot.triangle).unwrap())
            .status_column(fields.column(|shot| &shot.status).unwrap())
            .material_column(fields.column(|shot| &shot.material).unwrap());
        let rays = if kind == 0 { Rays::from_columns(from, to) } else { Rays::between_columns(from, to) };
        let summary = match kind {
            2 => world
                .terrain
                .overlap(Spheres::from_columns(from, 0.0).radii_column(radii).backend(backend), hits),
            _ => world.terrain.cast(rays.lengths_column(lengths).radii_column(radii).backend(backend), hits),
        };
        assert!((100..290).contains(&summary.unwrap().misses()));
        for shot in &shots {
            let ray = if kind == 0 { Ray::new(shot.from, shot.to) } else { Ray::between(shot.from, shot.to) };
            let Hit { distance, point, normal, layer, object, triangle, status, material, .. } = match kind {
                2 => world.terrain.overlap_one(shot.from, shot.radius),
                _ => world.terrain.cast_one(ray.length(shot.length).radius(shot.radius)),
            };
            let (layer, status) = (layer.number(), status as u8);
            let expected = Shot {
                distance,
                point,
                normal,
                layer,
                object,
                triangle,
                status,
                material,
                untouched: 77,
                ..*shot
            };
            assert_eq!(bytemuck::bytes_of(shot), bytemuck::bytes_of(&expected), "{backend}, {kind}");
        }
    }
}
