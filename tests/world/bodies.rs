//! The shortcuts of bodies on terrains drop nothing that the exact search would find.

use groundline::{
    Backend, Character, Ground, HeightGrid, Hits, Motion, Moves, Outcome, Placement, Spheres, Status,
    Terrain, TriangleMesh, Walker,
};

use crate::common::bits::{assert_same_bits, simd_backends};
use crate::common::random::Random;
use crate::common::scenes::{Soup, point_on_grid};
use crate::cuts::Cut;
use crate::worlds::World;

/// Cut grids and turned worlds, each with points on its ground and the size of a cell.
fn each_terrain(seed: u64, mut check: impl FnMut(&mut Random, &Terrain, &[[f32; 3]], f32)) {
    let random = &mut Random::new(seed);
    for round in 0..24 {
        let cut = Cut::new(random, round % 2 == 0, round % 4 < 2);
        let points: Vec<_> = (0..100).map(|_| cut.point(random)).collect();
        check(random, &cut.tiles, &points, cut.whole.spacing()[0]);

        let spread = random.pick(&[8.0, 40.0, 3000.0]);
        let mut world = World::turned(random, 2 + round, spread, round % 3 == 0);
        (0..5).for_each(|_| world.change(random));
        let points = world.points(random, 100);
        check(random, &world.terrain, &points, 0.5);
    }
    // Far from a grid's own origin, a turn rounds a point by much more than the filter's own error. The
    // ground is a plane, as the hull of a twisted cell would hide that.
    let ramp: Vec<_> = (0..81_u8).map(|at| f32::from(at % 9) * 0.5 + f32::from(at / 9) * 0.25).collect();
    let grid = HeightGrid::builder(9, 9).origin([5000.0, 0.0, -7000.0]).build(&ramp).unwrap();
    let (mut terrain, mut points) = (Terrain::new(), Vec::new());
    for yaw in [0.4, 2.0, -1.1] {
        let placement = Placement::new([0.3, 0.1, 0.7]).yaw(yaw).scale(1.3);
        terrain.add("", grid.clone(), placement).unwrap();
        points.extend((0..100).map(|_| {
            let [x, z] = point_on_grid(random, &grid);
            placement.to_world([x, grid.height_at(x, z).unwrap_or(0.0), z])
        }));
    }
    check(random, &terrain, &points, 1.0);
}

#[test]
fn spheres_that_barely_touch_or_miss_give_the_bits_of_the_reference() {
    let (mut touching, mut free) = (0, 0);
    each_terrain(1, |random, terrain, points, cell| {
        let (mut centres, mut radii) = ([(); 3].map(|()| Vec::new()), Vec::new());
        for &[x, y, z] in points {
            let centre = [x, y + cell * random.between(-0.3, 1.5), z];
            let gap = terrain.overlap_one(centre, 2.0 * cell).distance.clamp(0.0, 2.0 * cell);
            for radius in [gap * 0.5, gap * 0.999, gap, gap.next_up(), gap * 1.001] {
                centres.iter_mut().zip(centre).for_each(|(column, part)| column.push(part));
                radii.push(radius);
            }
        }
        let spheres = Spheres::new(centres.each_ref().map(Vec::as_slice), 0.0).radii(&radii);
        let overlap = |backend| {
            let (mut distance, mut status) = (vec![0.0; radii.len()], vec![Status::Invalid; radii.len()]);
            let hits = Hits::new().distance(&mut distance).status(&mut status);
            terrain.overlap(spheres.backend(backend), hits).unwrap();
            (distance, status)
        };
        let expected = overlap(Backend::Reference);
        for backend in simd_backends() {
            let (distance, status) = overlap(backend);
            assert_same_bits(&distance, &expected.0, format!("{backend:?}"));
            assert_eq!(status, expected.1, "{backend:?}");
        }
        touching += expected.1.iter().filter(|&&status| status == Status::Hit).count();
        free += expected.1.iter().filter(|&&status| status == Status::Miss).count();
    });
    assert!(touching > 5000 && free > 5000, "{touching} touch and {free} are free");
}

#[test]
fn characters_give_the_bits_of_the_reference() {
    each_terrain(2, |random, terrain, points, cell| {
        let body = Character::new(0.3 * cell, 1.8 * cell).step(0.3 * cell).max_slope(1.3);
        let by: Vec<_> = points
            .iter()
            .map(|_| [random.between(-0.3, 0.3), -0.02, random.between(-0.3, 0.3)].map(|part| part * cell))
            .collect();
        let advance = |backend| {
            // As text, NaNs are equal and zeros differ.
            let mut moved = Vec::new();
            let write = |_, answer| moved.push(format!("{answer:?}"));
            body.backend(backend)
                .advance_each(terrain, 0..points.len(), |&lane| (points[lane], by[lane]), write)
                .unwrap();
            moved
        };
        assert_eq!(advance(Backend::Scalar), advance(Backend::Reference));
    });
}

/// Each lane is near so many leaves that a block is cut short, and the later blocks have no sizes of their own.
#[test]
fn long_moves_among_fine_rubble_give_the_bits_of_single_moves() {
    let (random, mut terrain) = (&mut Random::new(4), Terrain::new());
    let field =
        HeightGrid::builder(2, 2).spacing(40.0, 40.0).origin([-10.0, 0.0, -10.0]).build(&[0.0; 4]).unwrap();
    terrain.add_grid("field", field, [0.0; 3]).unwrap();
    let rubble =
        HeightGrid::builder(41, 41).spacing(0.2, 0.2).build(&random.lane(41 * 41, 0.0, 0.25)).unwrap();
    let (positions, triangles) = rubble.triangles();
    terrain.add_mesh("rubble", TriangleMesh::new(&positions, &triangles).unwrap(), [0.0; 3]).unwrap();
    let points: Vec<_> = (0..200)
        .map(|_| [(); 2].map(|()| random.between(-2.0, 10.0)))
        .map(|[x, z]| [x, terrain.height_at(x, z).unwrap(), z])
        .collect();
    let by = [(); 2].map(|()| random.lane(points.len(), -0.7, 0.7));

    let (body, mut lanes) = (Character::new(0.3, 1.8), 0);
    let motion = |&lane: &usize| {
        let motion = Motion::new(points[lane], [by[0][lane], -0.02, by[1][lane]]);
        if lane < 20 { motion.radius(0.1) } else { motion }
    };
    let check = |lane, moved| {
        assert_eq!(moved, body.advance_motion(&terrain, motion(&lane)).unwrap(), "lane {lane}");
        lanes += 1;
    };
    body.advance_each(&terrain, 0..points.len(), motion, check).unwrap();
    assert_eq!(lanes, points.len());

    let (position, outcomes) = walk(Walker::new(), &terrain, &points, &by);
    for (lane, mut point) in points.iter().copied().enumerate() {
        let outcome = Walker::new().walk_one(&terrain, &mut point, [by[0][lane], by[1][lane]]).unwrap();
        assert_eq!(
            (outcomes[lane], [0, 1, 2].map(|axis| position[axis * points.len() + lane])),
            (outcome, point)
        );
    }
}

fn walk(
    walker: Walker,
    ground: &dyn Ground,
    points: &[[f32; 3]],
    by: &[Vec<f32>; 2],
) -> (Vec<f32>, Vec<Outcome>) {
    let mut position = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
    let mut outcomes = vec![Outcome::Invalid; points.len()];
    let moves = Moves::new(position.each_mut().map(Vec::as_mut_slice), [&by[0], &by[1]]);
    walker.walk(ground, moves.outcome(&mut outcomes)).unwrap();
    (position.concat(), outcomes)
}

#[test]
fn walkers_in_the_open_end_as_they_do_with_every_ray_cast() {
    let (mut moved, mut walls) = (0, 0);
    each_terrain(3, |random, terrain, points, cell| {
        let walker = Walker::new()
            .step(0.3 * cell)
            .max_drop(cell)
            .stride(0.5 * cell)
            .max_slope(1.3)
            .partial_moves(true);
        let by = [(); 2].map(|()| random.lane(points.len(), -cell, cell));
        // Nobody meets these two triangles, but their box holds every stride.
        let (mut boxed, far) = (terrain.clone(), 30_000.0);
        let corners = [-far, far].map(|at| [[at; 3], [at, at, at + 1.0], [at + 1.0, at, at]]);
        boxed.add("", Soup(corners.to_vec()).build(), Placement::new([0.0; 3])).unwrap();
        let expected = walk(walker.backend(Backend::Reference), &boxed, points, &by);
        for backend in Backend::available() {
            let (position, outcomes) = walk(walker.backend(backend), terrain, points, &by);
            assert_eq!(outcomes, expected.1, "{backend:?}");
            assert_same_bits(&position, &expected.0, format!("{backend:?}"));
        }
        moved += expected.1.iter().filter(|&&outcome| outcome == Outcome::Moved).count();
        walls += expected.1.iter().filter(|&&outcome| outcome == Outcome::Wall).count();
    });
    assert!(moved > 1000 && walls > 10, "{moved} moved and {walls} met walls");
}

#[test]
fn a_wall_within_one_face_of_a_grid_stops_a_walker() {
    let field = HeightGrid::builder(2, 2).spacing(100.0, 100.0).build(&[0.0; 4]).unwrap();
    // The last hangs clear of the ground, across the height of the step.
    for [bottom, top] in [[-1.0, 2.0], [0.0, 2.0], [0.25, 0.45]] {
        let mut terrain = Terrain::new();
        terrain.add_grid("", field.clone(), [0.0; 3]).unwrap();
        let wall = Soup(vec![[[0.0, bottom, -9.0], [0.0, top, 0.0], [0.0, bottom, 9.0]]]);
        terrain.add("", wall.build(), Placement::new([20.1, 0.0, 10.0])).unwrap();
        let (points, by) =
            ([[20.0, 0.0, 10.0], [20.2, 0.0, 10.0], [20.0, 0.0, 40.0]], [vec![0.2; 3], vec![0.0; 3]]);
        for backend in Backend::available() {
            let (_, outcomes) = walk(Walker::new().step(0.3).backend(backend), &terrain, &points, &by);
            assert_eq!(
                outcomes,
                [Outcome::Wall, Outcome::Moved, Outcome::Moved],
                "{backend:?} from {bottom}"
            );
        }
    }
}
