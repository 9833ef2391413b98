//! Sweeps and overlaps on any grid, mesh and model give the reference's bits, and cameras stay finite.
#![no_main]

mod input;

use std::array::from_fn;

use groundline::{
    Backend, CameraSphere, ChaseBoom, Ground, Hit, Hits, Model, Models, Obstacles, Ray, Spheres, Status,
};
use input::Input;
use libfuzzer_sys::arbitrary::Unstructured;
use libfuzzer_sys::fuzz_target;

impl Input<'_> {
    fn models(&mut self) -> Vec<Model> {
        let vertices: [[f32; 3]; 3] = from_fn(|_| self.floats());
        let mut models: Vec<_> =
            [Model::sphere_around(&vertices), Model::box_around(&vertices)].into_iter().flatten().collect();
        for model in &mut models {
            let before = *model;
            assert!(model.set_matrix(from_fn(|_| self.floats())).is_ok() || *model == before);
        }
        models
    }
}

fn is_finite(vector: [f32; 3]) -> bool {
    vector.iter().all(|value| value.is_finite())
}

/// Checks a hit, and gives a form of it that tells zeros apart and compares NaNs.
fn checked(hit: Hit, longest: f32) -> String {
    if hit.status == Status::Hit {
        let square: f32 = hit.normal.iter().map(|part| part * part).sum();
        assert!(is_finite(hit.point) && (square - 1.0).abs() < 1e-4, "{hit:?}");
        assert!(hit.distance.is_finite() && hit.distance <= longest, "{hit:?}");
    }
    format!("{hit:?}")
}

fuzz_target!(|bytes: &[u8]| {
    let mut input = Input(Unstructured::new(bytes));
    let (centre, direction) = (input.floats::<3>(), input.floats::<3>());
    let (length, radius) = (if input.byte() < 128 { f32::INFINITY } else { input.float() }, input.float());
    let Some(ground) = input.ground() else { return };
    let models = input.models();

    let ray = Ray::new(centre, direction).length(length).radius(radius);
    assert_eq!(
        checked(ground.cast_one(ray), length),
        checked(ground.cast_one(ray.backend(Backend::Reference)), length)
    );
    checked(Models::new(&models).cast_one(ray), length);
    checked(Models::new(&models).overlap_one(centre, radius), f32::MAX);

    let (touch, radii) = (ground.overlap_one(centre, radius), [radius]);
    checked(touch, f32::MAX);
    let spheres = Spheres::new(centre.each_ref().map(std::slice::from_ref), 0.0).radii(&radii);
    let (mut distance, mut triangle) = ([0.0], [0]);
    let hits = Hits::new().distance(&mut distance).triangle(&mut triangle);
    ground.overlap(spheres.backend(Backend::Reference), hits).unwrap();
    assert_eq!((touch.distance.to_bits(), touch.triangle), (distance[0].to_bits(), triangle[0]));

    let obstacles = Obstacles::new(&*ground).models(&models);
    if let Ok(slid) = CameraSphere::new(radius).and_then(|sphere| sphere.slide(obstacles, centre, direction))
    {
        assert!(is_finite(slid.position));
    }
    if let Ok(mut boom) = ChaseBoom::new(length, radius) {
        assert!(boom.update(obstacles, centre, direction, input.float()).ok().is_none_or(is_finite));
        assert!((0.0..=length).contains(&boom.reach()));
    }
});
