//! Batches: their parts, their errors, and that they allocate nothing.

use groundline::{Backend, Ground, Hit, Hits, Models, Ray, Rays, Status, TriangleMesh};

use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, Soup};
use crate::support::{Answers, DOWN, Volley};

fn scene(rays: usize) -> ([Box<dyn Ground>; 2], Volley) {
    let random = &mut Random::new(1);
    let grid = GridPlan::whole([14, 11], SURFACES[0]).build(random);
    let volley = Volley::over_grid(random, &grid, rays);
    ([Box::new(grid), Box::new(Soup::storeys(random).build())], volley)
}

#[test]
fn parts_and_threads_give_the_bits_of_the_whole() {
    let (grounds, volley) = scene(2100);
    for ground in grounds {
        let [mut whole, mut parts] = [0; 2].map(|_| Answers::new(volley.len()));
        let summary = ground.cast(volley.rays(), whole.lanes()).unwrap();
        let (rays, hits) = (volley.rays().split_at(333), parts.lanes().split_at(333));
        assert_eq!(ground.cast(rays.0, hits.0).unwrap() + ground.cast(rays.1, hits.1).unwrap(), summary);
        assert_eq!(parts.bits(), whole.bits());
        assert_eq!(ground.cast(volley.rays(), Hits::new()), Ok(summary));
        #[cfg(feature = "rayon")]
        {
            let (mut threads, mut status) = (Answers::new(volley.len()), vec![Status::Clamped; volley.len()]);
            assert_eq!(ground.par_cast(volley.rays(), threads.lanes()), Ok(summary));
            let clear = whole.status.iter().filter(|&&status| status == Status::Miss).count();
            assert_eq!(ground.par_blocked(volley.rays(), &mut status).unwrap().misses(), clear);
            assert_eq!((threads.bits(), &status), (whole.bits(), &whole.status));
        }
    }
}

#[test]
fn queries_allocate_nothing() {
    let (grounds, volley) = scene(40);
    let (mut answers, mut hits) = (Answers::new(volley.len()), [Hit::default(); 100]);
    for (ground, backend) in
        grounds.iter().flat_map(|ground| Backend::available().map(move |backend| (ground, backend)))
    {
        let (rays, ray) = (volley.rays().backend(backend), Ray::new([2.0, 9.0, 3.0], DOWN).backend(backend));
        let used = allocation_counter::measure(|| {
            ground.cast(rays, answers.lanes()).unwrap();
            ground.blocked(rays, &mut answers.status).unwrap();
            assert_eq!([ground.cast_one(ray).status, ground.blocked_one(ray)], [Status::Hit; 2]);
            let bad = ray.length(f32::NAN);
            assert_eq!([ground.cast_one(bad).status, ground.blocked_one(bad)], [Status::Invalid; 2]);
            assert!(ground.cast_all(ray, &mut hits).unwrap() > 0);
        });
        assert_eq!(used.count_total, 0, "{backend}");
    }
}

#[test]
fn a_refused_cast_names_the_cause_and_writes_nothing() {
    let ([ground, _], _) = scene(0);
    let (two, three) = (&[1.0; 2][..], &[1.0; 3][..]);
    let good = Rays::new([two; 3], [two; 3]);
    let refusals = [
        (Rays::new([two, three, two], [two; 3]), 2, "origin y has 3 values, but 2 are needed"),
        (Rays::between([two; 3], [two, two, three]), 2, "to z has 3 values, but 2 are needed"),
        (good.lengths(three), 2, "lengths has 3 values, but 2 are needed"),
        (good.radii(three), 2, "radii has 3 values, but 2 are needed"),
        (good.length(f32::NAN), 2, "length is NaN, but must be zero or more"),
        (good.radius(-1.0), 2, "radius is -1.0, but must be from 0 to 1e9"),
        (good, 1, "status has 1 values, but 2 are needed"),
    ];
    for (rays, len, message) in refusals {
        let mut answers = Answers::new(len);
        assert_eq!(ground.cast(rays, answers.lanes()).unwrap_err().to_string(), message);
        assert_eq!(answers.bits(), Answers::new(len).bits());
    }
    assert_eq!(ground.blocked(Rays::new([&[]; 3], [&[]; 3]), &mut []).unwrap().lanes(), 0);
}

#[test]
fn one_ray_is_refused_exactly_when_its_batch_is() {
    let (grounds, _) = scene(0);
    let settings = [(20.0, 0.0), (20.0, 0.5), (-1.0, 0.0), (f32::NAN, -1.0), (1.0, 2e9), (1.0, f32::NAN)];
    for (length, radius) in settings {
        for backend in [Backend::Portable, Backend::Avx2, Backend::Avx512] {
            for aim in [DOWN, [0.0; 3], [f32::NAN; 3]] {
                let ray = Ray::new([2.0, 9.0, 3.0], aim).length(length).radius(radius).backend(backend);
                let rays = Rays::new([&[2.0], &[9.0], &[3.0]], aim.each_ref().map(std::slice::from_ref));
                let (rays, mut status) =
                    (rays.length(length).radius(radius).backend(backend), [Status::Clamped]);
                for ground in &grounds {
                    let expected = ground.blocked(rays, &mut status).map(|_| status[0]);
                    assert_eq!(ground.try_cast_one(ray).map(|hit| hit.status), expected);
                    assert_eq!(ground.try_blocked_one(ray), expected);
                    let lenient = [ground.cast_one(ray).status, ground.blocked_one(ray)];
                    assert_eq!(lenient, [expected.unwrap_or(Status::Invalid); 2]);
                }
                let expected =
                    Models::default().cast(rays, Hits::new().status(&mut status)).map(|_| status[0]);
                assert_eq!(Models::default().try_cast_one(ray).map(|hit| hit.status), expected);
            }
        }
    }
}

#[test]
fn a_mesh_without_rays_is_smaller_and_refuses_them() {
    let soup = Soup::fan(20);
    let indices = soup.indices();
    let build = |rays| {
        TriangleMesh::builder().object("", soup.0.as_flattened(), &indices).rays(rays).build().unwrap()
    };
    let (mesh, ray) = (build(false), Ray::new([0.0, 9.0, 0.0], DOWN));
    assert!(mesh.memory_bytes() < build(true).memory_bytes());
    assert_eq!(mesh.height_at(0.0, 0.0), Some(1.0));
    let error = mesh.cast(Rays::new([&[1.0]; 3], [&[1.0]; 3]), Hits::new()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the mesh's `rays` setting is false, but must be true for rays and spheres"
    );
    assert_eq!(mesh.try_cast_one(ray), Err(error.clone()));
    assert_eq!(mesh.try_blocked_one(ray), Err(error.clone()));
    assert_eq!(mesh.cast_all(ray, &mut []), Err(error));
    assert_eq!([mesh.cast_one(ray).status, mesh.blocked_one(ray)], [Status::Invalid; 2]);
}
