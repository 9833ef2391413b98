//! Every form and back end gives the reference's bits, on awkward grounds and lanes, without allocating.

use std::array::from_fn;
use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use groundline::{
    Backend, CameraSphere, ChaseBoom, Error, Ground, HeightGrid, Hit, Hits, Model, Models, Obstacles, Ray,
    Rays, Spheres, Status, Summary, TriangleMesh,
};

use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup, point_on_grid, point_on_mesh, soups};
use crate::worlds::{bits, grid, vector, yard};

/// Origin, direction, length and radius.
struct Lanes([Vec<f32>; 8]);

impl Lanes {
    /// Aimed at the places given, from up to a few times `scale` away. One in eight has an awkward input.
    fn new(random: &mut Random, count: usize, scale: f32, place: impl Fn(&mut Random) -> [f32; 3]) -> Self {
        let mut lane = |_| {
            let (any, axis) = (vector(random, 1.0), random.pick(&[Vec3::X, Vec3::Y, Vec3::Y, Vec3::NEG_Z]));
            let away = random.pick(&[any, any.abs(), axis]);
            let origin = Vec3::from(place(random)) + away * scale * random.pick(&[0.0, 0.3, 1.0, 4.0, 1e5]);
            let length = scale * random.pick(&[0.0, 0.7, 5.0, f32::INFINITY, f32::INFINITY]);
            let radius = (scale * random.pick(&[1e-7, 0.1, 0.3, 1.0, 20.0])).min(1e9);
            let mut lane = [origin.x, origin.y, origin.z, -away.x, -away.y, -away.z, length, radius];
            if random.one_in(8) {
                lane[random.below(8)] = random.awkward();
            }
            lane
        };
        let lanes: Vec<_> = (0..count).map(&mut lane).collect();
        Self(from_fn(|field| lanes.iter().map(|lane| lane[field]).collect()))
    }

    fn rays(&self) -> Rays<'_> {
        let [x, y, z, dx, dy, dz, length, radius] = &self.0;
        Rays::new([x, y, z], [dx, dy, dz]).lengths(length).radii(radius)
    }

    fn spheres(&self) -> Spheres<'_> {
        Spheres::new([&self.0[0], &self.0[1], &self.0[2]], 0.0).radii(&self.0[7])
    }

    /// The answers of a single-item form, which is given the ray, its origin and its radius.
    fn each(&self, answer: impl Fn(Ray, [f32; 3], f32) -> Hit) -> Vec<[u32; 11]> {
        let lanes = (0..self.0[0].len()).map(|lane| self.0.each_ref().map(|values| values[lane]));
        let hits = lanes.map(|[x, y, z, dx, dy, dz, length, radius]| {
            let hit =
                answer(Ray::new([x, y, z], [dx, dy, dz]).length(length).radius(radius), [x, y, z], radius);
            let sound = Vec3::from(hit.point).is_finite() && Vec3::from(hit.normal).is_normalized();
            assert!(hit.status != Status::Hit || (sound && hit.distance.is_finite()), "{hit:?}");
            bits(&hit)
        });
        hits.collect()
    }

    #[track_caller]
    fn assert_gives(
        &self,
        expected: &[[u32; 11]],
        what: &str,
        query: impl FnOnce(Hits<'_>) -> Result<Summary, Error>,
    ) {
        let len = expected.len();
        let (mut status, mut floats) = (vec![Status::Buried; len], from_fn(|_| vec![7.0; len]));
        let ([distance, x, y, z, nx, ny, nz], [mut object, mut triangle]) =
            (&mut floats, from_fn(|_| vec![7; len]));
        let hits = Hits::new().status(&mut status).distance(distance).point(x, y, z).normal(nx, ny, nz);
        let summary = query(hits.object(&mut object).triangle(&mut triangle)).unwrap();
        assert_eq!(summary.misses(), status.iter().filter(|&&status| status != Status::Hit).count());
        for (lane, expected) in expected.iter().enumerate() {
            let mut hit = Hit::default();
            let [distance, x, y, z, nx, ny, nz] = floats.each_ref().map(|values| values[lane]);
            (hit.status, hit.distance, hit.point, hit.normal) =
                (status[lane], distance, [x, y, z], [nx, ny, nz]);
            (hit.object, hit.triangle) = (object[lane], triangle[lane]);
            assert_eq!(
                &bits(&hit),
                expected,
                "{what}: {:?} gave {hit:?}",
                self.0.each_ref().map(|values| values[lane])
            );
        }
    }

    fn check(&self, ground: &dyn Ground, what: &str) {
        let swept = self.each(|ray, _, _| ground.cast_one(ray));
        let touching = self.each(|_, centre, radius| ground.overlap_one(centre, radius));
        assert!(swept.iter().any(|hit| hit[0] == Status::Hit as u32), "{what}");
        for backend in Backend::available() {
            self.assert_gives(&swept, what, |hits| ground.cast(self.rays().backend(backend), hits));
            self.assert_gives(&touching, what, |hits| ground.overlap(self.spheres().backend(backend), hits));
        }
    }
}

#[test]
fn grids_give_the_bits_of_the_reference() {
    let random = &mut Random::new(50);
    for surface in SURFACES.into_iter().chain([SURFACES[0]; 8]) {
        let plan = GridPlan {
            size: [5 + random.below(16), 5 + random.below(6)],
            ..GridPlan::random(random, surface)
        };
        let ground = plan.build(random);
        let lanes = Lanes::new(random, 60, plan.spacing[0], |random| {
            let [x, z] = point_on_grid(random, &ground);
            [x, ground.height_at(x, z).unwrap_or(plan.origin[1]), z]
        });
        lanes.check(&ground, &format!("{plan:?}"));
    }
}

#[test]
fn a_tie_between_the_facets_of_one_patch_has_one_winner() {
    // A saddle is its own mirror image in both diagonals, so a sphere on one is as near to two facets.
    let saddle = HeightGrid::builder(2, 2).spacing(4.0, 4.0).build(&[0.0, 6.0, 6.0, 0.0]).unwrap();
    let lanes: Vec<_> = (0..64_u8)
        .map(|lane| (f32::from(lane / 4) / 4.0, f32::from(lane % 4)))
        .map(|(along, lift)| [along, 3.25 + lift, along, 0.0, -1.0, 0.0, 9.0, 0.5 + lift])
        .collect();
    Lanes(from_fn(|field| lanes.iter().map(|lane| lane[field]).collect())).check(&saddle, "a saddle");
}

#[test]
fn a_tie_between_more_triangles_than_a_shortlist_holds_has_one_winner() {
    const SIDES: u32 = 48;
    let rim = (0..SIDES).map(|side| (side as f32 * TAU / SIDES as f32).sin_cos()).map(|(x, z)| [x, 0.0, z]);
    let vertices: Vec<_> = rim.chain([[0.0, 2.0, 0.0]]).collect();
    let triangles: Vec<_> = (0..SIDES).map(|side| [SIDES, side, (side + 1) % SIDES]).collect();
    let (spire, random) = (TriangleMesh::new(&vertices, &triangles).unwrap(), &mut Random::new(53));
    let lanes: Vec<_> = (0..200)
        .map(|_| Vec3::Y * 2.5 + vector(random, 0.2))
        .map(|Vec3 { x, y, z }| [x, y, z, 0.0, -1.0, 0.0, 1.0, 0.5])
        .collect();
    Lanes(from_fn(|field| lanes.iter().map(|lane| lane[field]).collect())).check(&spire, "a spire");
}

#[test]
fn meshes_give_the_bits_of_the_reference() {
    let random = &mut Random::new(51);
    for (name, soup, scale) in soups(random) {
        let mesh = soup.build();
        Lanes::new(random, 80, scale, |random| point_on_mesh(random, &mesh)).check(&mesh, name);
    }
}

fn two_models() -> [Model; 2] {
    let mut models =
        [Model::sphere([0.0; 3], 1.0).unwrap(), Model::box_around(&[[0.0; 3], [1.0; 3]]).unwrap()];
    for model in &mut models {
        model.set_transform([4.0, 0.0, 0.0], Quat::from_rotation_x(1.0), [1.0, 2.0, 0.5]).unwrap();
    }
    models
}

#[test]
fn batches_threads_and_splits_give_the_bits_of_single_queries() {
    let (yard, list) = (yard(), two_models());
    let models = Models::new(&list);
    let lanes =
        Lanes::new(&mut Random::new(52), 700, 1.0, |random| (vector(random, 1.5) + 4.0 * Vec3::X).into());
    let on_ground = lanes.each(|_, centre, radius| yard.overlap_one(centre, radius));
    let swept = lanes.each(|ray, _, _| models.cast_one(ray));
    let touching = lanes.each(|_, centre, radius| models.overlap_one(centre, radius));
    lanes.assert_gives(&swept, "models", |hits| models.cast(lanes.rays(), hits));
    lanes.assert_gives(&touching, "models", |hits| models.overlap(lanes.spheres(), hits));
    lanes.assert_gives(&on_ground, "split", |hits| {
        let (spheres, hits) = (lanes.spheres().split_at(123), hits.split_at(123));
        Ok(yard.overlap(spheres.0, hits.0)? + yard.overlap(spheres.1, hits.1)?)
    });
    #[cfg(feature = "rayon")]
    {
        lanes.assert_gives(&on_ground, "threads", |hits| yard.par_overlap(lanes.spheres(), hits));
        lanes.assert_gives(&swept, "threads", |hits| models.par_cast(lanes.rays(), hits));
        lanes.assert_gives(&touching, "threads", |hits| models.par_overlap(lanes.spheres(), hits));
    }
}

#[test]
fn a_bad_batch_is_refused_before_anything_is_written() {
    let (yard, two, mut distance) = (yard(), &[0.0; 2][..], [7.0; 2]);
    let good = Spheres::new([two; 3], 1.0);
    for (spheres, cause) in [
        (Spheres::new([two, &[0.0], two], 1.0), "centre y"),
        (good.radii(&[1.0]), "radii"),
        (Spheres::new([two; 3], -1.0), "radius"),
        (Spheres::new([two; 3], 1e30), "radius"),
        (good.split_at(1).0, "distance"),
    ] {
        let refusal = yard.overlap(spheres, Hits::new().distance(&mut distance)).unwrap_err();
        assert!(refusal.to_string().starts_with(cause), "{refusal}");
        assert_eq!(Models::default().overlap(spheres, Hits::new().distance(&mut distance)), Err(refusal));
    }
    let no_rays = TriangleMesh::builder().object("", &[[0.0; 3]], &[[0; 3]]).rays(false).build().unwrap();
    assert!(no_rays.overlap(good, Hits::new().distance(&mut distance)).is_err());
    assert_eq!(distance, [7.0; 2]);
    assert!(CameraSphere::new(1.0).unwrap().slide(&no_rays, [0.0; 3], [1.0; 3]).is_err());
}

#[test]
fn nothing_allocates() {
    let (bumps, yard, mut list) = (grid(9, SURFACES[0], |x, z| (x * z).sin()), yard(), two_models());
    let lanes =
        Lanes::new(&mut Random::new(53), 50, 1.0, |random| (vector(random, 1.0) + 4.0).with_y(0.0).into());
    let mut distance = [0.0; 50];
    let counts = allocation_counter::measure(|| {
        list[0].set_transform([1.0; 3], Quat::IDENTITY, [2.0; 3]).unwrap();
        Models::new(&list).cast(lanes.rays(), Hits::new().distance(&mut distance)).unwrap();
        for ground in [&bumps as &dyn Ground, &yard] {
            ground.cast(lanes.rays(), Hits::new().distance(&mut distance)).unwrap();
            ground.overlap(lanes.spheres(), Hits::new().distance(&mut distance)).unwrap();
            let obstacles = Obstacles::new(ground).models(&list);
            CameraSphere::new(0.5).unwrap().slide(obstacles, [4.0, 0.1, 1.0], [7.0, -2.0, 3.0]).unwrap();
            ChaseBoom::new(5.0, 0.5)
                .unwrap()
                .update(obstacles, [4.0, 2.0, 4.0], [1.0, -1.0, 0.0], 0.1)
                .unwrap();
        }
    });
    assert_eq!(counts.count_total, 0);
}

/// The filters have most to decide where a short path all but touches.
#[test]
fn short_paths_that_graze_give_the_bits_of_the_reference() {
    let random = &mut Random::new(52);
    for (origin, spacing) in [(0.0, 1.0), (-700.3, 0.4), (9000.0, 30.0)] {
        let (heights, place) = (random.lane(64, -0.3 * spacing, 0.3 * spacing), [origin; 3]);
        let grids = SURFACES[..2].iter().map(|&surface| {
            HeightGrid::builder(8, 8)
                .spacing(spacing, spacing)
                .origin(place)
                .surface(surface)
                .build(&heights)
                .unwrap()
        });
        let mut grounds: Vec<Box<dyn Ground>> = grids.map(|grid| Box::new(grid) as _).collect();
        grounds.push(Box::new(Soup::sheet(random, 12, 0.3, 0.3).placed(spacing, place).build()));
        for ground in &grounds {
            let mut lanes = Lanes(from_fn(|_| Vec::new()));
            for _ in 0..150 {
                let [x, z] = [(); 2].map(|()| origin + random.between(0.0, 7.0 * spacing));
                let (radius, way) =
                    (random.pick(&[0.1, 0.5]), vector(random, 1.0) * Vec3::new(1.0, 0.2, 1.0));
                let landing = ground.cast_one(Ray::new([x, origin + 50.0, z], Vec3::NEG_Y).radius(radius));
                let y =
                    origin + 50.0 - landing.distance + random.pick(&[0.0, 1e-5, -1e-5, 1e-3, 0.03, -0.03]);
                let lane = [x, y, z, way.x, way.y, way.z, radius * random.between(0.0, 3.0), radius];
                lanes.0.iter_mut().zip(lane).for_each(|(column, part)| column.push(part));
            }
            lanes.check(ground, &format!("spacing {spacing}"));
        }
    }
}
