//! Rays, sweeps and overlaps, against grounds and models.

use groundline::{Backend, Ground, Hit, Hits, Model, Models, Ray, Rays, Spheres, Status, Summary};

use crate::run::{Run, Splittable, lend, lend_mut};
use crate::world;

pub const LEN: usize = 90;

/// Lends every output lane to `call`, and hashes them.
fn hash_hits(run: &mut Run, len: usize, call: impl FnOnce(&Run, Hits<'_>) -> Summary) {
    let mut floats = [(); 7].map(|()| vec![0.0; len]);
    let (mut status, mut object, mut triangle) = (vec![Status::Miss; len], vec![0; len], vec![0; len]);
    let [distance, x, y, z, nx, ny, nz] = lend_mut(&mut floats);
    let hits = Hits::new().status(&mut status).distance(distance).point(x, y, z).normal(nx, ny, nz);
    let summary = call(run, hits.object(&mut object).triangle(&mut triangle));
    assert!((1..len).contains(&summary.misses()), "some lanes should hit, and some miss");
    run.floats(floats.iter().flatten());
    run.words(status.into_iter().map(|status| status as u32).chain(object).chain(triangle));
}

pub fn hash_shared<I: Send>(
    run: &mut Run,
    inputs: Splittable<I>,
    call: impl Fn(I, Hits<'_>) -> Result<Summary, groundline::Error> + Sync,
) {
    hash_hits(run, LEN, |run, hits| {
        run.share(LEN, inputs, (hits, Hits::split_at), |inputs, hits| call(inputs, hits).unwrap())
    });
}

fn hash_hit(run: &mut Run, hit: &Hit) {
    run.floats(hit.point.iter().chain(&hit.normal).chain([&hit.distance]));
    run.words([hit.status as u32, hit.object, hit.triangle]);
}

/// Places over and in the grounds.
pub fn places(run: &mut Run, len: usize) -> [Vec<f32>; 3] {
    let ([x, z], [y]) = (run.lanes(len, -1.0, 9.0), run.lanes(len, -1.0, 4.0));
    [x, y, z]
}

pub fn hash_casts(run: &mut Run, ground: &dyn Ground, radius: f32) {
    let (from, to, direction) = (places(run, LEN), places(run, LEN), run.lanes(LEN, -1.0, 1.0));
    let [lengths, radii] = [9.0, 2.0 * radius].map(|most| run.random.lane(LEN, 0.0, most));
    let along = Rays::new(lend(&from), lend(&direction));
    for rays in [
        Rays::between(lend(&from), lend(&to)).radius(radius),
        along.radius(radius),
        along.lengths(&lengths).radii(&radii),
    ] {
        let (rays, mut status) = (rays.backend(run.backend), [Status::Miss; LEN]);
        hash_shared(run, (rays, Rays::split_at), |rays, hits| ground.cast(rays, hits));
        ground.blocked(rays, &mut status).unwrap();
        run.words(status.map(|status| status as u32));
    }
    for _ in 0..4 {
        let ray = Ray::between(run.point(3.0, 8.0), run.point(-2.0, 3.0)).radius(radius).backend(run.backend);
        let mut hits = [ground.cast_one(ray); 4];
        if radius == 0.0 {
            run.words([ground.cast_all(ray, &mut hits[1..]).unwrap() as u32]);
        }
        hits.iter().for_each(|hit| hash_hit(run, hit));
    }
}

pub fn hash_large_cast(run: &mut Run, ground: &dyn Ground, backend: Backend) {
    let (from, to) = (places(run, 4200), places(run, 4200));
    let rays = Rays::between(lend(&from), lend(&to)).backend(backend);
    #[cfg(feature = "rayon")]
    hash_hits(run, rays.len(), |_, hits| ground.par_cast(rays, hits).unwrap());
    #[cfg(not(feature = "rayon"))]
    hash_hits(run, rays.len(), |_, hits| ground.cast(rays, hits).unwrap());
}

pub fn rays(run: &mut Run) {
    world::grounds(&mut run.random).iter().for_each(|ground| hash_casts(run, ground, 0.0));
}

pub fn sweeps(run: &mut Run) {
    world::grounds(&mut run.random).iter().for_each(|ground| hash_casts(run, ground, 0.3));
}

pub fn overlaps(run: &mut Run) {
    for ground in world::grounds(&mut run.random) {
        let (centres, [radii]) = (places(run, LEN), run.lanes(LEN, 0.0, 2.0));
        let spheres = Spheres::new(lend(&centres), 0.7).backend(run.backend);
        for spheres in [spheres, spheres.radii(&radii)] {
            hash_shared(run, (spheres, Spheres::split_at), |spheres, hits| ground.overlap(spheres, hits));
        }
    }
}

/// Spheres and boxes, turned and stretched.
pub fn some_models(run: &mut Run) -> Vec<Model> {
    let mut model = |number: usize| {
        let vertices = [(); 6].map(|()| run.point(-0.8, 0.8));
        let mut model = [Model::sphere_around, Model::box_around][number % 2](&vertices).unwrap();
        let rotation =
            run.random.pick(&[[0.0, 0.0, 0.0, 1.0], [0.5, -0.5, 0.5, 0.5], [0.36, 0.48, 0.0, 0.8]]);
        let ([x, y, z], stretch) = (run.point(0.0, 8.0), run.point(0.5, 2.0));
        model.set_transform([x, y * 0.4, z], rotation, run.random.pick(&[[1.0; 3], stretch])).unwrap();
        model
    };
    (0..12).map(&mut model).collect()
}

pub fn models(run: &mut Run) {
    let (models, from, to) = (some_models(run), places(run, LEN), places(run, LEN));
    for radius in [0.0, 0.4] {
        let rays = Rays::between(lend(&from), lend(&to)).radius(radius).backend(run.backend);
        hash_shared(run, (rays, Rays::split_at), |rays, hits| Models::new(&models).cast(rays, hits));
        let spheres = Spheres::new(lend(&from), radius + 0.3).backend(run.backend);
        hash_shared(run, (spheres, Spheres::split_at), |spheres, hits| {
            Models::new(&models).overlap(spheres, hits)
        });
    }
}
