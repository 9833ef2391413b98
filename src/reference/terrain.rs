//! A point on a terrain, by trying every layer.

use super::order::{clamp, min};
use super::scene::Scene;
use crate::batch::{CLAMPED, Normals, SurfacePoint};
use crate::ids::{LayerId, NO_INDEX};
use crate::terrain::{Layer, Layers};

impl Scene for Layers<'_> {
    fn find(&self, x: f32, z: f32, ceiling: f32, normals: Normals) -> Option<SurfacePoint> {
        Some(best_layer(*self, [x, z], ceiling, normals)?.0)
    }

    fn owner(&self, x: f32, z: f32, ceiling: f32, point: &SurfacePoint) -> (LayerId, u32, u8) {
        best_layer(*self, [x, z], ceiling, Normals::Face).map_or(
            (LayerId::NONE, NO_INDEX, 0),
            |(_, layer)| {
                let (_, object, material) = layer.shape().owner(x, z, ceiling, point);
                (layer.id(), object, material)
            },
        )
    }
}

/// The highest hit; failing that, the highest clamped ground; failing that, the lowest ground above the
/// ceiling. Of equals, the first.
fn best_layer(
    layers: Layers<'_>,
    at: [f32; 2],
    ceiling: f32,
    normals: Normals,
) -> Option<(SurfacePoint, &Layer)> {
    let clamping = layers.iter().filter(|layer| layer.clamps());
    let nearest = clamping.map(|layer| distance(layer, at)).fold(f32::INFINITY, min);
    let merit = |point: &SurfacePoint| match point.triangle {
        _ if point.height > ceiling => (0, -point.height),
        CLAMPED => (1, point.height),
        _ => (2, point.height),
    };
    let mut best: Option<(SurfacePoint, &Layer)> = None;
    for layer in layers.iter() {
        let Some(point) = in_layer(layer, at, ceiling, normals) else { continue };
        let counts = point.triangle != CLAMPED || (nearest > 0.0 && distance(layer, at) == nearest);
        if counts && best.is_none_or(|(best, _)| merit(&point) > merit(&best)) {
            best = Some((point, layer));
        }
    }
    best
}

fn in_layer(layer: &Layer, [x, z]: [f32; 2], ceiling: f32, normals: Normals) -> Option<SurfacePoint> {
    if !(x.is_finite() && z.is_finite()) {
        return None;
    }
    let offset = layer.offset();
    let (mut own_x, mut own_z) = (x - offset[0], z - offset[2]);
    if let Some(grid) = layer.grid() {
        own_x = if x <= layer.reach.max[0] { min(grid.x.end, own_x) } else { own_x };
        own_z = if z <= layer.reach.max[1] { min(grid.z.end, own_z) } else { own_z };
    }
    let point = layer.shape().find(own_x, own_z, own_ceiling(ceiling, offset[1]), normals)?;
    Some(SurfacePoint { height: point.height + offset[1], ..point })
}

fn distance(layer: &Layer, at: [f32; 2]) -> f32 {
    let along =
        |axis: usize| (at[axis] - clamp(at[axis], layer.reach.min[axis], layer.reach.max[axis])).abs();
    along(0) + along(1)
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
