//! A clearing in the valley: a yard and a deck, with stairs up, a lift down, and a doorway on each storey.

use glam::{Vec2, Vec3};
use groundline::{Error, Ground, LayerId, Terrain};

use crate::drawing::shapes::{Paint, Shapes};
use crate::valley::{SPACING, Valley};

/// The height of the upper storey.
pub const DECK: f32 = 3.0;
/// The seconds that the lift takes to go down and up again.
pub const PERIOD: f32 = 6.0;
const STAIRS: u8 = 17;

pub struct Level {
    pub terrain: Terrain,
    pub lift: LayerId,
    /// The middle of the yard.
    pub site: Vec3,
    /// The paint of each of the valley's own layers, by its number.
    pub paints: Vec<Paint>,
}

/// Levels the valley around a place, and clears its props away.
fn clear(valley: &mut Valley, middle: Vec2) -> Vec3 {
    let (side, level) = (valley.hills.side, valley.grid().height_at(middle.x, middle.y).unwrap_or(0.0));
    for (index, height) in valley.hills.heights.iter_mut().enumerate() {
        let place = Vec2::new((index % side) as f32, (index / side) as f32) * SPACING;
        *height = level + (*height - level) * ((place.distance(middle) - 16.0) / 20.0).clamp(0.0, 1.0);
    }
    let ground = valley.grid();
    valley.props.retain_mut(|prop| {
        let [x, _, z] = prop.offset;
        prop.offset[1] = ground.height_at(x, z).unwrap_or(level);
        Vec2::new(x, z).distance(middle + Vec2::Y * 4.0) > 21.0
    });
    Vec3::new(middle.x, level + 0.1, middle.y)
}

pub fn build() -> Result<Level, Error> {
    let (mut valley, mut level) = (Valley::generate(), Shapes::default());
    let site = clear(&mut valley, Vec2::new(500.0, 500.0));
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
    let mut lift = Shapes::default();
    lift.block(Paint::Meadow, [7.0, 10.0], [-0.2, 0.0], [-2.0, 1.0]);
    lift.block(Paint::Rubber, [8.3, 8.7], [-4.0, -0.1], [-0.7, -0.3]);

    let mut terrain = valley.terrain();
    let mut paints = vec![Paint::Grass; terrain.layers().count() - valley.props.len() - 1];
    paints.push(Paint::Glass);
    paints.extend(valley.props.iter().map(|prop| match prop.mesh {
        0..10 => Paint::Rock,
        10..18 => Paint::Needles,
        _ => Paint::Stone,
    }));
    terrain.add_mesh("level", level.build()?, site)?;
    let lift = terrain.add_mesh("lift", lift.build()?, site)?;
    Ok(Level { terrain, lift, site, paints })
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
