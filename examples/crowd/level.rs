//! A yard and a deck, with stairs up, a lift down, and a doorway on each storey.

use groundline::{Error, LayerId, Terrain};

use crate::common::shapes::{Paint, Shapes};

/// The height of the upper storey.
pub const DECK: f32 = 3.0;
/// The seconds that the lift takes to go down and up again.
pub const PERIOD: f32 = 6.0;
const STAIRS: u8 = 17;

/// The level, and its lift.
pub fn build() -> Result<(Terrain, LayerId), Error> {
    let mut level = Shapes::default();
    level.block(Paint::Grass, [-60.0, 60.0], [-1.0, -0.1], [-30.0, 30.0]);
    level.block(Paint::Stone, [-12.0, 12.0], [-0.5, 0.0], [-6.0, 6.5]);
    level.block(Paint::White, [-12.0, 12.0], [DECK - 0.25, DECK], [-6.0, -2.0]);
    for x in [-11.7, -6.0, 0.0, 6.0, 11.7] {
        level.block(Paint::Rock, [x - 0.2, x + 0.2], [0.0, DECK - 0.1], [-2.5, -2.1]);
    }
    for share in (0..STAIRS).map(|stair| f32::from(stair) / f32::from(STAIRS)) {
        level.block(
            Paint::White,
            [-11.2, -8.8],
            [0.0, (share + 1.0 / f32::from(STAIRS)) * DECK],
            [-2.0, 3.0 - 5.0 * share],
        );
    }
    doorway(&mut level, 4.0, DECK, [-6.0, -4.7, -3.3, -2.0]);
    doorway(&mut level, -4.0, 0.0, [1.0, 3.3, 4.7, 6.5]);
    level.block(Paint::Meadow, [0.0, 0.6], [0.0, 0.7], [-1.0, 1.6]);
    for x in (-5..=5_i8).map(|tree| f32::from(tree) * 4.3) {
        level.place.translation = [x, 0.0, -10.0 - 2.0 * x.sin()].into();
        level.cone(Paint::Needles, 1.6, [0.0, 6.0 + x.cos()]);
    }
    let mut lift = Shapes::default();
    lift.block(Paint::Meadow, [7.0, 10.0], [-0.2, 0.0], [-2.0, 1.0]);
    lift.block(Paint::Rubber, [8.3, 8.7], [-4.0, -0.1], [-0.7, -0.3]);

    let mut terrain = Terrain::new();
    terrain.add_mesh("level", level.build()?, [0.0; 3])?;
    let lift = terrain.add_mesh("lift", lift.build()?, [0.0; 3])?;
    Ok((terrain, lift))
}

/// A wall across x, with a gap between the middle two values of z.
fn doorway(level: &mut Shapes, x: f32, floor: f32, [back, left, right, front]: [f32; 4]) {
    let (x, lintel, top) = ([x - 0.12, x + 0.12], floor + 2.05, floor + 2.4);
    level.block(Paint::Rock, x, [floor, top], [back, left]);
    level.block(Paint::Rock, x, [lintel, top], [left, right]);
    level.block(Paint::Rock, x, [floor, top], [right, front]);
}

/// The height of the lift's platform. It waits at both ends.
pub fn lift_height(time: f32) -> f32 {
    let swing = (time / PERIOD * std::f32::consts::TAU).cos();
    (DECK * (0.5 + 0.8 * swing)).clamp(0.05, DECK)
}
