//! A point on a terrain, by trying every layer.

use super::{Scene, clamp, min};
use crate::grid::{HeightGrid, Outside};
use crate::lanes::{CLAMPED, LayerId, Normals, Spot};

/// One layer.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a, G> {
    pub(crate) id: LayerId,
    pub(crate) ground: G,
    pub(crate) grid: Option<&'a HeightGrid>,
    pub(crate) offset: [f32; 3],
    /// The least and the greatest x and z of a grid in the world, with any seam that it closes.
    pub(crate) reach: [[f32; 2]; 2],
}

/// The highest hit; failing that, the highest clamped ground; failing that, the lowest ground above the
/// ceiling. Of equals, the first.
pub(crate) fn find<'a, G: Scene + Copy>(
    parts: impl Iterator<Item = Part<'a, G>> + Clone,
    point: [f32; 2],
    ceiling: f32,
    normals: Normals,
) -> Option<(Spot, Part<'a, G>)> {
    let clamping =
        parts.clone().filter(|part| part.grid.is_some_and(|grid| grid.outside() == Outside::Clamp));
    let nearest = clamping.map(|part| part.distance(point)).fold(f32::INFINITY, min);
    let merit = |spot: &Spot| match spot.triangle {
        _ if spot.height > ceiling => (0, -spot.height),
        CLAMPED => (1, spot.height),
        _ => (2, spot.height),
    };
    let mut best: Option<(Spot, Part<'a, G>)> = None;
    for part in parts {
        let Some(spot) = part.find(point, ceiling, normals) else { continue };
        let counts = spot.triangle != CLAMPED || (nearest > 0.0 && part.distance(point) == nearest);
        if counts && best.is_none_or(|(best, _)| merit(&spot) > merit(&best)) {
            best = Some((spot, part));
        }
    }
    best
}

impl<G: Scene> Part<'_, G> {
    fn find(&self, [x, z]: [f32; 2], ceiling: f32, normals: Normals) -> Option<Spot> {
        if !(x.is_finite() && z.is_finite()) {
            return None;
        }
        let (mut own_x, mut own_z) = (x - self.offset[0], z - self.offset[2]);
        if let Some(grid) = self.grid {
            own_x = if x <= self.reach[1][0] { min(grid.x.end, own_x) } else { own_x };
            own_z = if z <= self.reach[1][1] { min(grid.z.end, own_z) } else { own_z };
        }
        let spot = self.ground.find(own_x, own_z, own_ceiling(ceiling, self.offset[1]), normals)?;
        Some(Spot { height: spot.height + self.offset[1], ..spot })
    }

    fn distance(&self, point: [f32; 2]) -> f32 {
        let [low, high] = self.reach;
        let along = |axis: usize| (point[axis] - clamp(point[axis], low[axis], high[axis])).abs();
        along(0) + along(1)
    }
}

/// The greatest height that is at or below the ceiling once it is raised, by bisection.
fn own_ceiling(ceiling: f32, raised_by: f32) -> f32 {
    // The floats in order, from minus to plus infinity.
    let float = |rank: i32| f32::from_bits(rank.unsigned_abs()).copysign(rank as f32);
    let last = f32::INFINITY.to_bits() as i32;
    let (mut under, mut over) = (-last, last + 1);
    while under + 1 < over {
        let middle = under.midpoint(over);
        *(if float(middle) + raised_by <= ceiling { &mut under } else { &mut over }) = middle;
    }
    float(under)
}
