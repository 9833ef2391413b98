//! Rays and spheres in a tunnel, with the hill whole above it.

use groundline::{
    Backend, Diagonal, Ground, HeightGrid, Hit, Hits, Outside, Placement, Ray, Rays, Spheres, Status,
    Surface, Terrain,
};

use crate::common::bits::assert_same_bits;
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, Soup};
use crate::worlds::field;

/// A field at y = 10 and a sea at 20, over a closed tunnel from (0, 0, 0) to (30, 3, 4).
fn hill() -> (Terrain, Terrain) {
    let mut tunnel = Terrain::new();
    let placement = Placement::new([15.0, 1.5, 2.0]).scales([15.0, 1.5, 2.0]);
    tunnel.add("tunnel", Soup::cube().build(), placement).unwrap();
    let mut hill = tunnel.clone();
    for height in [10.0, 20.0] {
        hill.add_grid("", field(100.0, Outside::Miss), [-50.0, height, -50.0]).unwrap();
    }
    (hill, tunnel)
}

#[test]
fn a_start_is_buried_only_with_no_mesh_above_it() {
    let (hill, _) = hill();
    let (inside, beside) = ([5.0, 1.0, 2.0], [5.0, 1.0, 9.0]);
    assert_eq!(hill.cast_one(Ray::new(inside, [1.0, 0.0, 0.0])).distance, 25.0);
    assert_eq!(hill.blocked_one(Ray::between(inside, [20.0, 2.0, 3.0])), Status::Miss);
    assert_eq!(hill.overlap_one(inside, 0.5).status, Status::Miss);
    let mut hits = [Hit::default(); 4];
    assert_eq!(hill.cast_all(Ray::new([5.0, 1.0, 2.5], [0.0, 1.0, 0.0]), &mut hits), Ok(3));
    assert_eq!(hits.map(|hit| hit.distance), [2.0, 9.0, 19.0, f32::INFINITY]);

    assert_eq!(hill.cast_one(Ray::new(beside, [1.0, 0.0, 0.0])).distance, 0.0);
    assert!(hill.overlap_one(beside, 0.5).distance < 0.0);
    // Over the roof, and with the tunnel left out, the hill is solid.
    assert_eq!(hill.cast_one(Ray::new([5.0, 5.0, 2.0], [1.0, 0.0, 0.0])).distance, 0.0);
    let tunnel = [hill.layer_named("tunnel").unwrap().id()];
    assert_eq!(hill.except(&tunnel).unwrap().cast_one(Ray::new(inside, [1.0, 0.0, 0.0])).distance, 0.0);
}

#[test]
fn within_a_tunnel_the_hill_changes_no_answer() {
    let ((hill, tunnel), mut random) = (hill(), Random::new(1));
    let [from, along] = [[0.1, 0.9], [-1.0, 1.0]]
        .map(|[low, high]| [30.0, 3.0, 4.0].map(|side| random.lane(300, low * side, high * side)));
    let [from, along] = [&from, &along].map(|columns| columns.each_ref().map(Vec::as_slice));
    for (backend, radius) in Backend::available().flat_map(|backend| [(backend, 0.0), (backend, 0.7)]) {
        let [under_hill, alone] = [&hill, &tunnel].map(|ground| {
            let [mut travel, mut gap] = [[0.0; 300]; 2];
            let rays = Rays::new(from, along).radius(radius).backend(backend);
            assert_eq!(ground.cast(rays, Hits::new().distance(&mut travel)).unwrap().misses(), 0);
            ground
                .overlap(Spheres::new(from, radius).backend(backend), Hits::new().distance(&mut gap))
                .unwrap();
            (travel, gap)
        });
        assert_eq!(under_hill, alone, "{backend}");
    }
}

/// A batch settles most starts by their cells' corners, so these roofs lie under, among and over those.
#[test]
fn a_batch_finds_the_caves_that_the_reference_does() {
    let (random, mut counts) = (&mut Random::new(2), [0; 2]);
    for _ in 0..40 {
        let surface = random.pick(&[Surface::Bilinear, Surface::Triangles(Diagonal::Checkerboard)]);
        let plan =
            GridPlan { holes: random.one_in(2), cuts: random.one_in(2), ..GridPlan::whole([9, 9], surface) };
        let (mut world, far) = (Terrain::new(), random.pick(&[0.0, 5000.0]));
        let placement =
            Placement::new([far, 0.0, 0.0]).yaw(random.pick(&[0.0, 0.7])).scale(random.pick(&[1.0, 1.3]));
        world.add("hill", plan.build(random), placement).unwrap();
        for _ in 0..6 {
            let roof = Placement::new([
                far + random.between(-3.0, 3.0),
                random.between(0.5, 3.0),
                random.between(-4.0, 4.0),
            ]);
            world.add("roof", Soup::cube().build(), roof.scales([1.5, 0.05, 1.5])).unwrap();
        }
        let from =
            [[far - 4.0, far + 4.0], [0.0, 2.5], [-5.0, 5.0]].map(|[low, high]| random.lane(100, low, high));
        let along = [(); 3].map(|()| random.lane(100, -1.0, 1.0));
        let [from, along] = [&from, &along].map(|columns| columns.each_ref().map(Vec::as_slice));
        for radius in [0.0, 0.05] {
            let cast = |backend| {
                let (rays, mut travel) = (Rays::new(from, along).length(2.0).radius(radius), [0.0; 100]);
                world.cast(rays.backend(backend), Hits::new().distance(&mut travel)).unwrap();
                travel
            };
            let expected = cast(Backend::Reference);
            Backend::available().for_each(|backend| assert_same_bits(&cast(backend), &expected, backend));
            for (lane, travel) in expected.into_iter().enumerate() {
                let top = world.height_at(from[0][lane], from[2][lane]);
                counts[usize::from(travel == 0.0)] += usize::from(top.is_some_and(|top| top > from[1][lane]));
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?} were sheltered and buried");
}

#[test]
fn a_start_within_the_rounding_of_a_lone_border_is_buried_in_a_batch_too() {
    // So long a grid, once turned, has borders that round by many times its width.
    let (mut world, strip) = (Terrain::new(), HeightGrid::builder(2, 2).spacing(1e8, 1.0).build(&[5.0; 4]));
    world.add("strip", strip.unwrap(), Placement::new([0.1, 0.0, 0.1]).yaw(1e-3)).unwrap();
    assert_eq!(world.height_at(3.0, -5.0), Some(5.0));
    for (backend, radius) in Backend::available().flat_map(|backend| [(backend, 0.0), (backend, 0.1)]) {
        let rays = Rays::between([&[3.0; 4], &[0.0; 4], &[-5.0; 4]], [&[4.0; 4], &[0.0; 4], &[-6.0; 4]]);
        let mut distance = [1.0; 4];
        world.cast(rays.radius(radius).backend(backend), Hits::new().distance(&mut distance)).unwrap();
        assert_eq!(distance, [0.0; 4], "{backend}, {radius}");
    }
}
