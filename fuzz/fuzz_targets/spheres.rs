//! Sweeps and overlaps on any grid, mesh and model give the reference's bits, and cameras stay finite.
#![no_main]

use std::array::from_fn;

use groundline::{
    Backend, CameraSphere, ChaseBoom, Diagonal, Ground, HeightGrid, Hit, Hits, Model, Models, Obstacles, Ray,
    Spheres, Status, Surface, TriangleMesh,
};
use libfuzzer_sys::arbitrary::Unstructured;
use libfuzzer_sys::fuzz_target;

struct Input<'a>(Unstructured<'a>);

impl Input<'_> {
    fn byte(&mut self) -> u8 {
        self.0.arbitrary().unwrap_or(0)
    }

    /// Mostly eighths, which meet edges and vertices exactly; sometimes any bits.
    fn float(&mut self) -> f32 {
        match self.byte() {
            240.. => f32::from_le_bytes(from_fn(|_| self.byte())),
            byte => f32::from(byte % 120) / if byte < 120 { 8.0 } else { -8.0 },
        }
    }

    fn floats<const N: usize>(&mut self) -> [f32; N] {
        from_fn(|_| self.float())
    }

    fn ground(&mut self) -> Option<Box<dyn Ground>> {
        let (kind, columns, rows) =
            (self.byte() % 3, 2 + self.byte() as usize % 6, 2 + self.byte() as usize % 5);
        if kind == 2 {
            let positions: Vec<_> = (0..columns + rows).map(|_| self.floats()).collect();
            let triangles: Vec<_> = (0..columns * rows)
                .map(|_| from_fn(|_| u32::from(self.byte()) % positions.len() as u32))
                .collect();
            return Some(Box::new(TriangleMesh::new(&positions, &triangles).ok()?));
        }
        let surface = [Surface::Bilinear, Surface::Triangles(Diagonal::Checkerboard)][usize::from(kind)];
        let grid = HeightGrid::builder(columns, rows).surface(surface).origin(self.floats::<3>());
        let grid = grid.spacing(1.0 + self.float(), 1.0 + self.float());
        let heights: Vec<_> = (0..columns * rows).map(|_| self.float()).collect();
        Some(Box::new(grid.build(&heights).ok()?))
    }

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
