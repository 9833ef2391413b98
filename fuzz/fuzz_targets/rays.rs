//! Any ray against any small grid or mesh: every back end and form of query must give the reference's bits.
#![no_main]

use groundline::{
    Backend, Diagonal, Ground, HeightGrid, Hit, Hits, Ray, Rays, Status, Surface, TriangleMesh,
};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let _ = run(&mut Unstructured::new(bytes));
});

/// Mostly quarters, which fall on edges and vertices; sometimes the float beside one, or any bits.
fn number(input: &mut Unstructured<'_>) -> Result<f32> {
    let quarter = |byte: u8| f32::from(byte) / 4.0 - 8.0;
    Ok(match input.arbitrary::<u8>()? {
        255 => input.arbitrary()?,
        254 => quarter(input.arbitrary()?).next_up(),
        253 => quarter(input.arbitrary()?).next_down(),
        252 => f32::NAN,
        byte => quarter(byte),
    })
}

fn point(input: &mut Unstructured<'_>) -> Result<[f32; 3]> {
    Ok([number(input)?, number(input)?, number(input)?])
}

/// `None` if the builder refuses it.
fn ground(input: &mut Unstructured<'_>) -> Result<Option<Box<dyn Ground>>> {
    let corners = (0..input.int_in_range(1..=24)?).map(|_| point(input)).collect::<Result<Vec<_>>>()?;
    // Patterns repeat, so that a short input makes a ground with several levels or leaves.
    let (columns, rows) = (input.int_in_range(2..=80)?, input.int_in_range(2..=8)?);
    if input.arbitrary()? {
        let index = |at: usize| (at % corners.len()) as u32;
        let triangles: Vec<_> =
            (0..columns).map(|at| [at, at + 1 + at / rows, at * rows + 2].map(index)).collect();
        return Ok(TriangleMesh::new(&corners, &triangles).ok().map(|mesh| Box::new(mesh) as _));
    }
    let heights: Vec<f32> = corners.as_flattened().iter().copied().cycle().take(columns * rows).collect();
    let triangles = [Diagonal::Main, Diagonal::Anti, Diagonal::Checkerboard].map(Surface::Triangles);
    let surface = if input.arbitrary()? { Surface::Bilinear } else { *input.choose(&triangles)? };
    let builder = HeightGrid::builder(columns, rows).surface(surface).origin(point(input)?);
    let grid = builder.spacing(number(input)?.abs(), number(input)?.abs()).build(&heights);
    Ok(grid.ok().map(|grid| Box::new(grid) as _))
}

fn bits(hit: &Hit) -> (Status, u32, [[u32; 3]; 2], u32) {
    (
        hit.status,
        hit.distance.to_bits(),
        [hit.point, hit.normal].map(|vector| vector.map(f32::to_bits)),
        hit.triangle,
    )
}

fn run(input: &mut Unstructured<'_>) -> Result<()> {
    let Some(ground) = ground(input)? else { return Ok(()) };
    for _ in 0..8 {
        let (origin, aim) = (point(input)?, point(input)?);
        let length = [if input.arbitrary()? { number(input)? } else { f32::INFINITY }];
        let [from, to] = [&origin, &aim].map(|point| point.each_ref().map(std::slice::from_ref));
        let (ray, rays) = if input.arbitrary()? {
            (Ray::between(origin, aim), Rays::between(from, to))
        } else {
            (Ray::new(origin, aim), Rays::new(from, to))
        };
        let nearest = |backend| {
            let mut hits = [Hit::default(); 5];
            let ray = ray.length(length[0]).backend(backend);
            let is_refused = ground.cast_all(ray, &mut hits).is_err();
            assert_eq!(is_refused, ground.blocked_one(ray) == Status::Invalid);
            if is_refused {
                hits[0] = ground.cast_one(ray);
            }
            hits
        };
        let expected = nearest(Backend::Reference);
        assert!(expected[0].status == Status::Invalid || expected.is_sorted_by_key(|hit| hit.distance));
        for hit in expected.iter().filter(|hit| hit.status == Status::Hit) {
            assert!(
                (0.0..=length[0]).contains(&hit.distance) && hit.point.iter().all(|part| part.is_finite())
            );
            assert!((hit.normal.iter().map(|part| part * part).sum::<f32>() - 1.0).abs() < 1e-5);
        }
        for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
            assert_eq!(nearest(backend).each_ref().map(bits), expected.each_ref().map(bits));
            assert_eq!(bits(&ground.cast_one(ray.length(length[0]).backend(backend))), bits(&expected[0]));
            let mut status = [Status::Clamped];
            ground.blocked(rays.lengths(&length).backend(backend), &mut status).unwrap();
            assert_eq!(status[0], expected[0].status);
        }
    }
    compare_fan(&*ground, input)
}

/// Rays from one origin to points that are near each other.
fn compare_fan(ground: &dyn Ground, input: &mut Unstructured<'_>) -> Result<()> {
    const RAYS: usize = 9;
    let (origin, aim, step) = (point(input)?, point(input)?, point(input)?);
    let from = origin.map(|part| [part; RAYS]);
    let to: [[f32; RAYS]; 3] =
        [0, 1, 2].map(|axis| std::array::from_fn(|ray| aim[axis] + step[axis] * (ray as f32 / 32.0)));
    let rays = Rays::between(from.each_ref().map(|part| &part[..]), to.each_ref().map(|part| &part[..]));
    let first_hits = |backend| {
        let (mut distances, mut triangles) = ([0.0; RAYS], [0; RAYS]);
        ground
            .cast(rays.backend(backend), Hits::new().distance(&mut distances).triangle(&mut triangles))
            .unwrap();
        (distances.map(f32::to_bits), triangles)
    };
    Backend::available().for_each(|backend| assert_eq!(first_hits(backend), first_hits(Backend::Reference)));
    Ok(())
}
