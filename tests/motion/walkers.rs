use approx::assert_abs_diff_eq;
use groundline::Outcome::{self, Invalid, Moved, NoGround, TooDeep, TooFar, TooHigh, TooSteep, Wall};
use groundline::{
    Backend, Diagonal, Ground, HeightGrid, Moves, Surface, Terrain, TriangleMesh, Walker, Winding,
};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::lanes::{LENGTHS, Lanes, assert_refused};
use crate::level::{FLOOR, Slab, flights, mesh, outlines};

const WALKER: Walker = Walker::new();

fn flat(from: f32, to: f32, y: f32) -> Slab {
    Slab::strip([from, to], [y; 2])
}

/// Walks along x from `[x, y]`, on every back end.
#[track_caller]
fn assert_walk(walker: Walker, slabs: &[Slab], [x, y]: [f32; 2], dx: f32, expected: (Outcome, [f32; 2])) {
    let ground = mesh(slabs);
    for backend in Backend::available() {
        let mut position = [x, y, 0.5];
        let outcome = walker.backend(backend).walk_one(&ground, &mut position, [dx, 0.0]).unwrap();
        assert_eq!(outcome, expected.0, "{backend}: at {position:?}");
        assert_abs_diff_eq!(position[..2], expected.1, epsilon = 1e-4);
    }
}

#[test]
fn a_stopped_unit_keeps_its_place_and_says_why_at_any_speed() {
    let floor = flat(-50.0, 0.0, 0.0);
    let obstacles = [
        (NoGround, vec![flat(0.3, 50.0, 0.0)]),
        (TooHigh, vec![flat(0.0, 0.3, 0.55), flat(0.3, 50.0, 0.0)]),
        (TooHigh, vec![flat(0.0, 0.3, 9.0), flat(0.3, 50.0, 0.0)]),
        (TooDeep, vec![flat(0.0, 0.3, -1.1), flat(0.3, 50.0, 0.0)]),
        (TooSteep, vec![Slab::strip([0.0, 0.3], [0.0, 0.4]), flat(0.3, 50.0, 0.4)]),
        (TooSteep, vec![Slab::strip([0.0, 0.3], [0.0, -0.4]), flat(0.3, 50.0, -0.4)]),
        (Wall, vec![flat(0.0, 50.0, 0.0), Slab::strip([0.0; 2], [0.0, 2.0])]),
        (Wall, vec![flat(0.0, 50.0, 0.0), Slab::strip([0.0, 0.01], [0.0, 3.0])]),
    ];
    for (outcome, mut slabs) in obstacles {
        slabs.push(floor);
        for dx in [0.2, 0.7, 5.0, 41.3] {
            assert_walk(WALKER, &slabs, [-0.06, 0.0], dx, (outcome, [-0.06, 0.0]));
        }
    }
}

#[test]
fn a_fast_unit_climbs_a_ramp_and_does_not_fall_through_it() {
    let slabs = [flat(-9.0, 40.0, 0.0), Slab::strip([0.0, 10.0], [0.0, 10.0]), flat(10.0, 40.0, 10.0)];
    for walker in
        [WALKER, WALKER.step(0.0).max_drop(0.0), WALKER.stride(3.0), WALKER.max_slope(f32::INFINITY)]
    {
        assert_walk(walker, &slabs, [-1.1, 0.0], 8.1, (Moved, [7.0, 7.0]));
        assert_walk(walker, &slabs, [-1.1, 0.0], 31.1, (Moved, [30.0, 10.0]));
        assert_walk(walker, &slabs, [30.0, 10.0], -31.1, (Moved, [-1.1, 0.0]));
        assert_walk(walker, &slabs, [35.0, 0.0], -25.0, (Moved, [10.0, 0.0]));
    }
}

#[test]
fn stairs_of_exactly_the_step_are_walked_both_ways() {
    let tread = |step: i32| step as f32 * 0.3;
    let rise = |step: i32| 1000.0 + step as f32 * 0.17;
    let stairs = (0..30).flat_map(|step| {
        [
            flat(tread(step), tread(step + 1), rise(step)),
            Slab::strip([tread(step); 2], [rise(step - 1), rise(step)]),
        ]
    });
    let (stairs, walker) = (stairs.collect::<Vec<_>>(), WALKER.step(0.17).max_drop(0.17));
    assert_walk(walker, &stairs, [0.1, 1000.0], 8.8, (Moved, [8.9, rise(29)]));
    assert_walk(walker, &stairs, [8.9, rise(29)], -8.8, (Moved, [0.1, 1000.0]));
    assert_walk(walker.step(0.16), &stairs, [0.1, 1000.0], 8.8, (TooHigh, [0.1, 1000.0]));
}

#[test]
fn settings_change_what_stops_a_unit() {
    let deck = [flat(0.0, 4.1, 5.0), flat(0.0, 9.0, 0.0), Slab::strip([7.1; 2], [0.0, 2.0])];
    assert_walk(WALKER.offset(1.7), &deck, [1.0, 6.7], 2.0, (Moved, [3.0, 6.7]));
    assert_walk(WALKER.offset(4.9), &deck, [1.0, 4.9], 2.0, (Moved, [3.0, 4.9]));
    assert_walk(WALKER.partial_moves(true), &deck, [1.0, 5.0], 5.0, (TooDeep, [4.0, 5.0]));
    assert_walk(WALKER.partial_moves(true), &deck, [1.0, 0.0], 7.0, (Wall, [7.0, 0.0]));
    assert_walk(WALKER.max_drop(f32::INFINITY), &deck, [1.0, 5.0], 5.0, (Moved, [6.0, 0.0]));
    assert_walk(WALKER.walls(false), &deck, [1.0, 0.0], 7.0, (Moved, [8.0, 0.0]));
}

#[test]
fn no_unit_is_lost_for_good() {
    let slabs = [flat(0.0, 9.0, 0.0), flat(0.0, 9.0, 5.0)];
    assert_walk(WALKER, &slabs, [1.0, -3.0], 1.0, (Moved, [2.0, 0.0]));
    assert_walk(WALKER, &slabs, [1.0, 99.0], 0.0, (Moved, [1.0, 5.0]));
    assert_walk(WALKER, &slabs, [-0.1, 5.0], 0.0, (NoGround, [-0.1, 5.0]));
    assert_walk(WALKER, &slabs, [-0.1, 5.0], 1.0, (Moved, [0.9, 5.0]));
    let cliff = [Slab::strip([0.0, 4.0], [0.0, 8.0])];
    assert_walk(WALKER, &cliff, [2.0, 4.0], 1.0, (TooSteep, [2.0, 4.0]));
    assert_walk(WALKER, &cliff, [2.0, 4.0], -1.0, (Moved, [1.0, 2.0]));
}

#[test]
fn a_bad_lane_is_left_alone() {
    let slabs = [flat(0.0, 400.0, 0.0)];
    for (dx, outcome) in [(f32::NAN, Invalid), (f32::INFINITY, Invalid), (1e30, TooFar), (256.1, TooFar)] {
        assert_walk(WALKER, &slabs, [1.0, 0.0], dx, (outcome, [1.0, 0.0]));
    }
    assert_walk(WALKER.walls(false), &slabs, [1.0, 0.0], 256.0, (Moved, [257.0, 0.0]));
}

#[test]
fn bad_settings_are_refused_and_change_nothing() {
    let (ground, mut position) = (mesh(&[flat(0.0, 9.0, 0.0)]), Lanes::filled(1, [1.0; 3]));
    let bad = [
        (WALKER.step(f32::INFINITY), "step"),
        (WALKER.max_drop(-1.0), "max drop"),
        (WALKER.max_slope(f32::NAN), "max slope"),
        (WALKER.offset(f32::NAN), "offset"),
        (WALKER.stride(0.0), "stride"),
    ];
    for (walker, cause) in bad {
        assert_refused(walker.walk(&ground, Moves::new(position.parts_mut(), [&[1.0]; 2])), cause);
    }
    assert_refused(WALKER.walk(&ground, Moves::new(position.parts_mut(), [&[1.0], &[]])), "move z");
    assert_refused(
        WALKER.walk(&ground, Moves::new(position.parts_mut(), [&[1.0]; 2]).outcome(&mut [])),
        "outcome",
    );
    let corners = [[0.0; 3], [0.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
    let rayless = TriangleMesh::builder().object("", &corners, &[[0, 1, 2]]).rays(false).build().unwrap();
    assert_refused(WALKER.walk(&rayless, Moves::new(position.parts_mut(), [&[1.0]; 2])), "rays");
    assert_eq!(position.get(0), [1.0; 3]);
    assert_eq!(WALKER.walls(false).walk(&rayless, Moves::new(position.parts_mut(), [&[1.0]; 2])), Ok(0));
}

#[test]
fn every_back_end_gives_the_bits_of_the_reference_however_split() {
    let random = &mut Random::new(1);
    let mut heights = random.lane(81, 0.0, 1.2);
    heights[40] = f32::NAN;
    let grid = HeightGrid::builder(9, 9).surface(Surface::Triangles(Diagonal::Anti)).build(&heights).unwrap();
    let (level, mut terrain) = (Soup::storeys(random), Terrain::new());
    terrain.add_grid("hills", grid.clone(), [0.0; 3]).unwrap();
    terrain.add_mesh("level", level.build(), [0.0; 3]).unwrap();
    let mut seen = Vec::new();
    for (ground, len) in [&grid as &dyn Ground, &level.build(), &terrain]
        .into_iter()
        .flat_map(|ground| LENGTHS.map(|len| (ground, len)))
    {
        let walker = WALKER.offset(random.pick(&[0.0, 1.7])).partial_moves(random.one_in(2));
        let walker = walker.step(random.pick(&[0.1, 0.5])).max_drop(0.3).stride(random.pick(&[0.25, 0.6]));
        let start = Lanes([8.0, 4.0, 8.0].map(|most| random.lane(len, 0.0, most))).spoiled(random);
        let by = Lanes::<2>::random(random, len, -1.2, 1.2).spoiled(random);
        let mut run = |backend| {
            let (mut position, mut outcome) = (start.clone(), vec![Invalid; len]);
            let moves = Moves::new(position.parts_mut(), by.parts()).outcome(&mut outcome);
            let parts: [_; 2] = moves.split_at(random.below(12)).into();
            let stopped: usize =
                parts.into_iter().map(|part| walker.backend(backend).walk(ground, part).unwrap()).sum();
            assert_eq!(stopped, outcome.iter().filter(|&&outcome| outcome != Moved).count());
            (position, outcome)
        };
        let expected = run(Backend::Reference);
        for backend in simd_backends() {
            let (position, outcome) = run(backend);
            assert_eq!(outcome, expected.1, "{backend}");
            position.assert_same(&expected.0, backend);
        }
        seen.extend(expected.1);
    }
    for outcome in [Moved, NoGround, TooSteep, TooHigh, TooDeep, Wall, TooFar, Invalid] {
        assert!(seen.contains(&outcome), "no lane was {outcome:?}");
    }
}

/// Makes the same move up to `times`, on every back end, and gives the last outcome and place.
#[track_caller]
fn march(
    walker: Walker,
    ground: &dyn Ground,
    from: [f32; 3],
    by: [f32; 2],
    times: usize,
) -> (Outcome, [f32; 3]) {
    let run = |backend| {
        let (mut position, mut outcome) = (Lanes::filled(1, from), [Moved]);
        for _ in 0..times {
            let moves = Moves::new(position.parts_mut(), [&by[..1], &by[1..]]).outcome(&mut outcome);
            if walker.backend(backend).walk(ground, moves) == Ok(1) {
                break;
            }
        }
        (outcome[0], position.get(0))
    };
    let expected = run(Backend::Reference);
    simd_backends().for_each(|backend| assert_eq!(run(backend), expected, "{backend}"));
    expected
}

#[test]
fn nothing_is_walked_through() {
    let wall = outlines(&[FLOOR, &[[5.0, 0.0], [5.0, 3.0]]]).build();
    assert_eq!(march(WALKER, &wall, [4.0, 0.0, 0.0], [2.0, 2.2], 1), (Wall, [4.0, 0.0, 0.0]));

    let leaning = outlines(&[&[[-20.0, -6.0], [20.0, 6.0]], &[[0.0, 0.0], [-1.0, 3.0]]]);
    let (corners, triangles) = (leaning.0.as_flattened(), leaning.indices());
    let leaning = TriangleMesh::builder()
        .object("", corners, &triangles)
        .floor_winding(Winding::CounterClockwise)
        .build()
        .unwrap();
    assert_eq!(march(WALKER, &leaning, [-0.41, -0.123, 0.0], [2.0, 0.0], 1).0, Wall);
    let (outcome, [x, ..]) = march(WALKER, &leaning, [1.0, 0.3, 0.0], [-0.03, 0.0], 99);
    assert!(outcome == Wall && x >= 0.0, "{outcome:?} at {x}");

    let ramp = outlines(&[FLOOR, &[[0.0, 0.0], [8.0, 4.0]]]).build();
    for dx in [-0.1, -0.001, -3.0] {
        let (outcome, [x, y, _]) = march(WALKER, &ramp, [1.05, 0.0, 0.0], [dx, 0.0], 99);
        assert!(outcome != Moved && x > 1.0 && y == 0.0, "by {dx}: {outcome:?} at {x}, {y}");
    }

    let rail = outlines(&[FLOOR, &[[0.0, 0.0], [0.0, 0.2]]]).build();
    assert_eq!(march(WALKER.step(0.1), &rail, [-0.9, 0.0, 0.0], [0.25, 0.0], 9).0, Wall);

    let heights: Vec<_> = (0..200).map(|at| if at % 100 == 42 { 3.0 } else { 0.0 }).collect();
    let ridge = HeightGrid::builder(100, 2).spacing(0.05, 0.05).build(&heights).unwrap();
    let mut terrain = Terrain::new();
    terrain.add_grid("ridge", ridge.clone(), [0.0, 1.0, 0.0]).unwrap();
    assert_eq!(march(WALKER, &ridge, [1.0, 0.0, 0.02], [0.25, 0.0], 9), (Wall, [2.0, 0.0, 0.02]));
    assert_eq!(march(WALKER, &terrain, [1.0, 1.0, 0.02], [0.25, 0.0], 9), (Wall, [2.0, 1.0, 0.02]));
}

#[test]
fn kerbs_and_stairs_are_walked_at_any_speed() {
    for (flight, top) in flights() {
        for speed in [0.004, 0.02, 0.07, 0.2, 1.0] {
            let times = (4.0 / speed) as usize;
            let (up, down) = (
                march(WALKER, &flight, [-0.5, 0.0, 0.0], [speed, 0.0], times),
                march(WALKER, &flight, [3.5, top, 0.0], [-speed, speed], times),
            );
            assert_eq!((up.0, down.0), (Moved, Moved), "at {speed}: {up:?}, {down:?}");
            assert_abs_diff_eq!([up.1[1], down.1[1]][..], [top, 0.0][..], epsilon = 1e-5);
        }
    }
}

#[test]
fn the_steepest_slope_is_walked_at_any_distance_from_zero() {
    let heights: Vec<_> = (0..200).map(|at| (at % 100) as f32 * 0.1).collect();
    for x in [0.0, 1000.0, -3000.0] {
        let grid =
            HeightGrid::builder(100, 2).spacing(0.1, 0.1).origin([x, 0.0, 0.0]).build(&heights).unwrap();
        assert_eq!(march(WALKER, &grid, [x + 0.05, 0.05, 0.05], [0.1, 0.0], 90).0, Moved, "at {x}");
        assert_eq!(march(WALKER.max_slope(0.75), &grid, [x + 0.05, 0.05, 0.05], [0.1, 0.0], 90).0, TooSteep);
    }
}

/// No size here is within an eighth of a stride, or its rise, of a limit, where the finest look decides.
#[test]
fn speed_does_not_decide_whether_a_way_can_be_walked() {
    let (random, mut made) = (&mut Random::new(3), 0);
    for _ in 0..60 {
        let mut line = vec![[-2.0, 0.0], [0.0, 0.0]];
        for _ in 0..3 {
            let ([x, y], rise) =
                (line[line.len() - 1], random.pick(&[0.1, 0.3, 0.44, 0.6, -0.3, -0.8, -1.2]));
            let (run, tread) = (random.pick(&[0.0, 0.02, 0.1, 0.35, 2.0]), random.between(0.3, 1.0));
            line.extend([
                [x + run, y + rise],
                [x + run + tread, y + rise + tread * random.between(-0.4, 0.4)],
            ]);
        }
        let [length, y] = line[line.len() - 1];
        line.push([20.0, y]);
        let ground = outlines(&[&line]).build();
        let arrives = |moves: usize| {
            march(WALKER, &ground, [-0.3, 0.0, 0.0], [(length + 1.0) / moves as f32, 0.0], moves).0 == Moved
        };
        let verdicts = [1, 7, 40, 300].map(arrives);
        assert_eq!(verdicts, [verdicts[0]; 4], "{line:?}");
        made += usize::from(verdicts[0]);
    }
    assert!((5..55).contains(&made), "{made} of 60 ways were walked");
}
