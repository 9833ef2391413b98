//! Batches, splits, threads, structs and single units give the same bits, on every back end.

use groundline::{
    Backend, Character, Footing, Ground, HeightGrid, LayerId, Motions, Moves, Outcome, Placement, Probe, Ray,
    Terrain, Walker, cast_each,
};

use crate::characters::PERSON;
use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::lanes::Lanes;

/// Grounds around the square from 0 to 8: a grid, a mesh, that grid as a terrain, as two tiles, and under a turned mesh.
pub fn grounds(random: &mut Random) -> Vec<Box<dyn Ground>> {
    let mut heights = random.lane(81, 0.0, 1.2);
    heights[40] = f32::NAN;
    let materials: Vec<u8> = (0..64).collect();
    let grid = HeightGrid::builder(9, 9).materials(&materials).build(&heights).unwrap();
    let (level, mut alone) = (Soup::storeys(random).build(), Terrain::new());
    alone.add_grid("hills", grid.clone(), [0.3, 0.1, -0.7]).unwrap();
    let (mut tiles, mut world) = (alone.clone(), alone.clone());
    tiles.add_grid("more hills", grid.clone(), [-7.7, 0.1, -0.7]).unwrap();
    let layer = world.add_mesh("level", level.clone(), [0.0; 3]).unwrap();
    world.set_placement(layer, Placement::new([1.0, 0.5, 2.0]).yaw(0.4).scale(0.9)).unwrap();
    vec![Box::new(grid), Box::new(level), Box::new(alone), Box::new(tiles), Box::new(world)]
}

/// Most are on the ground, and some are not finite.
fn places(random: &mut Random, ground: &dyn Ground, len: usize) -> Lanes<3> {
    let [x, z] = [(); 2].map(|()| random.lane(len, -0.5, 8.0));
    let standing = |lane: usize| {
        let probe = Probe::new(x[lane], z[lane]).below(random.between(0.0, 4.0), 0.0);
        ground.sample_at(probe).height + random.pick(&[0.0, 0.0, 0.0, 0.3, -0.2])
    };
    let y = (0..len).map(standing).collect();
    Lanes([x, y, z]).spoiled(random)
}

/// As text, NaNs are equal and zeros differ.
#[track_caller]
pub fn assert_same(found: impl std::fmt::Debug, expected: impl std::fmt::Debug, what: impl std::fmt::Debug) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{what:?}");
}

#[test]
fn characters_give_the_bits_of_the_reference() {
    let (random, len) = (&mut Random::new(1), 150);
    for (ground, body) in
        grounds(random).iter().zip([PERSON, Character::new(0.2, 0.9).max_slope(1.0)].into_iter().cycle())
    {
        let start = places(random, ground, len);
        let mut by = Lanes::<3>::random(random, len, -0.2, 0.15);
        (by.0[0][7], by.0[1][9]) = (f32::NAN, f32::NEG_INFINITY);
        let one = |lane| {
            body.backend(Backend::Reference).advance_one(ground, start.get(lane), by.get(lane)).unwrap()
        };
        let expected: Vec<_> = (0..len).map(one).collect();
        for body in simd_backends().map(|backend| body.backend(backend)) {
            let (mut position, mut normal, mut footing) =
                (start.clone(), start.clone(), vec![Footing::Stuck; len]);
            let (mut layer, mut material, [mut wall, mut ceiling]) =
                (vec![LayerId::NONE; len], vec![9; len], [(); 2].map(|()| vec![true; len]));
            let [x, y, z] = normal.parts_mut();
            let motions =
                Motions::new(position.parts_mut(), by.parts()).footing(&mut footing).normal(x, y, z);
            let (front, back) = motions
                .layer(&mut layer)
                .material(&mut material)
                .wall(&mut wall)
                .ceiling(&mut ceiling)
                .split_at(random.below(20));
            let hindered = body.advance(ground, front).unwrap() + body.advance(ground, back).unwrap();
            let each = body.advance_each(
                ground,
                0..len,
                |&lane| (start.get(lane), by.get(lane)),
                |lane, moved| {
                    assert_same(moved, expected[lane], (body, start.get(lane), by.get(lane)));
                    let columns = (
                        position.get(lane),
                        footing[lane],
                        normal.get(lane),
                        layer[lane],
                        material[lane],
                        wall[lane],
                        ceiling[lane],
                    );
                    assert_same(
                        columns,
                        (
                            moved.position,
                            moved.footing,
                            moved.normal,
                            moved.layer,
                            moved.material,
                            moved.wall,
                            moved.ceiling,
                        ),
                        lane,
                    );
                },
            );
            assert_eq!(each, Ok(hindered));
        }
    }
}

#[test]
fn walkers_give_the_bits_of_the_reference_and_the_normal_of_their_ground() {
    let (random, len) = (&mut Random::new(2), 300);
    for ground in grounds(random) {
        let (start, by) = (places(random, &ground, len), Lanes::<2>::random(random, len, -0.6, 0.6));
        let walk = |backend| {
            let (walker, mut all) = (Walker::new().step(0.1).backend(backend), Vec::new());
            walker
                .walk_each(
                    &ground,
                    0..len,
                    |&lane| (start.get(lane), by.get(lane)),
                    |_, walked| all.push(walked),
                )
                .unwrap();
            all
        };
        let expected = walk(Backend::Reference);
        for backend in simd_backends() {
            walk(backend)
                .iter()
                .zip(&expected)
                .for_each(|(found, expected)| assert_same(found, expected, backend));
        }
        for walked in expected
            .iter()
            .filter(|walked| walked.outcome != Outcome::Invalid && walked.position[1] < f32::MAX)
        {
            let [x, y, z] = walked.position;
            assert_eq!(walked.normal, ground.sample_at(Probe::new(x, z).below(y, 0.0)).normal);
        }
    }
}

#[test]
fn casts_over_structs_give_the_hits_of_single_rays() {
    let random = &mut Random::new(3);
    for ground in grounds(random) {
        let (from, to) = (places(random, &ground, 300), Lanes::<3>::random(random, 300, -1.0, 8.0));
        let ray = |&lane: &usize| {
            let ray = if lane / 50 % 2 == 0 { Ray::new } else { Ray::between }(from.get(lane), to.get(lane));
            ray.radius([0.0, 0.0, 0.2, -1.0][lane % 4])
        };
        let mut misses = 0;
        let summary = cast_each(&ground, 0..300, ray, |lane, hit| {
            assert_same(hit, ground.cast_one(ray(&lane)), lane);
            misses += usize::from(!hit.status.is_ground());
        });
        assert_eq!(summary.misses(), misses);
    }
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_nothing() {
    let (random, len) = (&mut Random::new(4), 2500);
    let ground = grounds(random).swap_remove(1);
    let (mut alone, by) = (places(random, &ground, len), Lanes::<3>::random(random, len, -0.1, 0.1));
    let (mut shared, [dx, _, dz]) = (alone.clone(), by.parts());
    assert_eq!(
        PERSON.par_advance(&ground, Motions::new(shared.parts_mut(), by.parts())),
        PERSON.advance(&ground, Motions::new(alone.parts_mut(), by.parts()))
    );
    assert_eq!(
        Walker::new().par_walk(&ground, Moves::new(shared.parts_mut(), [dx, dz])),
        Walker::new().walk(&ground, Moves::new(alone.parts_mut(), [dx, dz]))
    );
    shared.assert_same(&alone, "threads");

    let (offsets, [x, y, z]) = ([[0.3, -0.2]; 11], alone.parts());
    let (scan, mut heights) = (
        groundline::Scan::new(groundline::Probes::new(x, z).below(y, 0.5), &offsets),
        [(); 2].map(|()| vec![0.0; len * 11]),
    );
    assert_eq!(ground.par_scan(scan, &mut heights[0]), ground.scan(scan, &mut heights[1]));
    crate::common::bits::assert_same_bits(&heights[0], &heights[1], "scans");
}
