//! A thousand walkers for a thousand frames, followed by arithmetic on the level's rectangles.

use groundline::{Moves, Outcome, Walker};

use crate::common::random::Random;
use crate::lanes::Lanes;
use crate::level::{Slab, mesh};

const WALKERS: usize = 1000;
const FRAMES: usize = 1000;
const STRIDE: f32 = 0.25;
const DECK: f32 = 3.0;
/// The step and the drop. The ramp's own slope adds up to [`RAMP_RISE`] a stride to either.
const LEDGE: f32 = 0.5;
const RAMP_RISE: f32 = 0.13;

/// A yard with a hole. A solid ramp and solid stairs lead to a deck, with a hole of its own, over its middle.
fn level() -> Vec<Slab> {
    let flat = |x, z, y| Slab { x, y: [y; 2], z };
    let mut slabs = vec![
        flat([0.0, 22.0], [0.0, 3.0], 0.0),
        flat([0.0, 2.0], [3.0, 7.0], 0.0),
        flat([8.0, 14.0], [3.0, 7.0], 0.0),
        flat([20.0, 22.0], [3.0, 7.0], 0.0),
        flat([0.0, 4.0], [7.0, 9.0], 0.0),
        flat([5.0, 22.0], [7.0, 9.0], 0.0),
        Slab { x: [2.0, 8.0], y: [0.0, DECK], z: [3.0, 7.0] },
        flat([8.0, 14.0], [1.0, 6.0], DECK),
        flat([8.0, 10.0], [6.0, 8.0], DECK),
        flat([11.0, 14.0], [6.0, 8.0], DECK),
    ];
    let tread = |step: u8| 14.0 + f32::from(step) * 0.75;
    slabs.extend(
        (0..8).map(|step| flat([tread(step), tread(step + 1)], [3.0, 7.0], DECK - f32::from(step) * 0.4)),
    );
    slabs
}

/// Where a walk ends, and the greatest change of height in one stride, which is infinite over a hole.
fn follow(slabs: &[Slab], [x, mut y, z]: [f32; 3], [dx, dz]: [f32; 2]) -> (f32, f32) {
    let (strides, mut worst) = (((dx * dx + dz * dz).sqrt() / STRIDE).ceil(), 0.0_f32);
    for number in 1..=strides as u32 {
        let (share, mut next) = (number as f32 / strides, f32::NEG_INFINITY);
        for slab in slabs {
            match slab.height(x + dx * share, z + dz * share) {
                Some(height) if height > next && height < y + 1.0 => next = height,
                _ => {}
            }
        }
        (y, worst) = (next, worst.max((next - y).abs()));
    }
    (y, worst)
}

#[test]
fn none_is_lost_underground_or_on_the_wrong_storey() {
    let (slabs, mut random) = (level(), Random::new(5));
    // Every obstacle here is a ledge or a hole; the walls have tests of their own.
    let (ground, walker) =
        (mesh(&slabs), Walker::new().step(LEDGE).max_drop(LEDGE).stride(STRIDE).walls(false));
    let mut position =
        Lanes([random.lane(WALKERS, 0.0, 22.0), vec![0.0; WALKERS], random.lane(WALKERS, 0.0, 3.0)]);
    let (mut by, mut outcome) = (Lanes::filled(WALKERS, [0.0; 2]), [Outcome::NoGround; WALKERS]);
    let (mut on_deck, mut under_deck, mut stops) = ([false; WALKERS], [false; WALKERS], [0; 8]);
    for frame in 0..FRAMES {
        for lane in (0..WALKERS).filter(|&lane| outcome[lane] != Outcome::Moved) {
            let speed = if lane < 32 { 2.0 } else { 0.17 };
            by.0.iter_mut().for_each(|part| part[lane] = random.between(-speed, speed));
        }
        let before = position.clone();
        walker.walk(&ground, Moves::new(position.parts_mut(), by.parts()).outcome(&mut outcome)).unwrap();
        for lane in 0..WALKERS {
            let (from, [dx, dz], [x, y, z]) = (before.get(lane), by.get(lane), position.get(lane));
            let (height, worst) = follow(&slabs, from, [dx, dz]);
            let right = match outcome[lane] {
                Outcome::Moved => {
                    [x, z] == [from[0] + dx, from[2] + dz]
                        && (y - height).abs() < 1e-5
                        && worst < LEDGE + RAMP_RISE
                }
                _ => [x, y, z] == from && worst > LEDGE,
            };
            assert!(right, "frame {frame}: {from:?} by {dx}, {dz} was {:?}, to {x}, {y}, {z}", outcome[lane]);
            stops[outcome[lane] as usize] += 1;
            if 9.0 < x && x < 13.0 && 3.0 < z && z < 6.0 {
                *if y == DECK { &mut on_deck[lane] } else { &mut under_deck[lane] } = true;
            }
        }
    }
    let both = (0..WALKERS).filter(|&lane| on_deck[lane] && under_deck[lane]).count();
    assert!(both > 50, "only {both} walkers were both on the deck and under it");
    for reason in [Outcome::NoGround, Outcome::TooHigh, Outcome::TooDeep] {
        assert!(stops[reason as usize] > 500, "{stops:?}");
    }
}
