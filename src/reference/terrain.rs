//! A point on a terrain, by trying every layer.

use std::cmp::Reverse;

use super::order::{clamp, max, min};
use super::scene::Scene;
use super::{grid, mesh};
use crate::batch::{CLAMPED, Normals, SurfacePoint};
use crate::ids::{LayerId, NO_INDEX};
use crate::math::MAX_SLOPE;
use crate::terrain::{Border, Layer, Layers, Rect};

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

/// A layer's ground at a place.
#[derive(Clone, Copy)]
struct Answer<'a> {
    layer: &'a Layer,
    /// Where the ground was asked: in its own coordinates, unless it is tilted.
    asked: [f32; 2],
    point: SurfacePoint,
}

/// The highest hit; failing that, the highest clamped ground; failing that, the lowest ground above the
/// ceiling. Of equals, the first.
fn best_layer(
    layers: Layers<'_>,
    at: [f32; 2],
    ceiling: f32,
    normals: Normals,
) -> Option<(SurfacePoint, &Layer)> {
    if !(at[0].is_finite() && at[1].is_finite()) {
        return None;
    }
    let claims = layers.iter().filter_map(|layer| match layer.grid() {
        Some(_) => Some((layer, layer.claim(at, layers.iter())?)),
        None => Some((layer, if layer.tilted { at } else { own_point(layer, at) })),
    });
    let clamping = layers.iter().filter(|layer| layer.clamps());
    let spanned = claims.clone().any(|(layer, _)| layer.clamps());
    let edge = [0, 1].map(|axis| {
        let low = clamping.clone().map(|layer| layer.cover().min[axis]).fold(f32::INFINITY, min);
        clamp(
            at[axis],
            low,
            clamping.clone().map(|layer| layer.cover().max[axis]).fold(f32::NEG_INFINITY, max),
        )
    });
    let least = clamping.clone().map(|layer| distance(&layer.cover(), edge)).fold(f32::INFINITY, min);
    let nearest = clamping.filter(|layer| !spanned && distance(&layer.cover(), edge) == least);

    let answer = |(layer, asked)| {
        Some(Answer { layer, asked, point: in_layer(layers, layer, asked, ceiling, Normals::Face)? })
    };
    let own = claims.filter_map(answer);
    let extended = nearest.map(|layer| (layer, own_point(layer, at))).filter_map(answer);
    let kept = (own.clone().filter(|answer| !yields(answer, own.clone(), at)).map(|answer| (2, answer)))
        .chain(
            extended.clone().filter(|answer| !yields(answer, extended.clone(), at)).map(|answer| (1, answer)),
        );
    let merit = |&(class, Answer { layer, point, .. }): &(u8, Answer<'_>)| match point.height > ceiling {
        true => (0, -point.height, Reverse(layer.id())),
        false => (class, point.height, Reverse(layer.id())),
    };
    let (_, best) = kept.reduce(|best, next| if merit(&next) > merit(&best) { next } else { best })?;
    Some((in_layer(layers, best.layer, best.asked, ceiling, normals)?, best.layer))
}

/// On a seam, a tile gives way to another that has the same height and that one grid would have asked first.
fn yields<'a>(answer: &Answer<'a>, others: impl Iterator<Item = Answer<'a>>, at: [f32; 2]) -> bool {
    let (Some(rank), point) = (turn_on_seam(answer, at), answer.point) else { return false };
    let height_tolerance =
        answer.layer.height_tolerance(point.height, point.slope_x.abs() + point.slope_z.abs());
    let mut same = others.filter(|other| (other.point.height - point.height).abs() <= height_tolerance);
    same.any(|other| turn_on_seam(&other, at).is_some_and(|other| other < rank))
}

/// Along z and then along x: 0 if the point is short of its cell's end, 1 if it is at it, and 2 if it is before
/// the grid's start. `None` away from a grid's border.
fn turn_on_seam(&Answer { layer, point, .. }: &Answer<'_>, at: [f32; 2]) -> Option<[u8; 2]> {
    let (grid, own) = (layer.grid()?, own_point(layer, at));
    let (axes, cell, across) = (grid.axes(), point.triangle as usize / 2, grid.columns() - 1);
    let turn = |axis: usize| {
        let on_rim = point.triangle != CLAMPED
            && own[axis] == axes[axis].line([cell % across, cell / across][axis] + 1);
        if own[axis] < axes[axis].origin {
            2
        } else {
            u8::from(on_rim || own[axis] >= axes[axis].end - layer.tolerances[axis])
        }
    };
    layer
        .is_on_border([0, 1].map(|axis| clamp(own[axis], axes[axis].origin, axes[axis].end)))
        .then(|| [turn(1), turn(0)])
}

fn own_point(layer: &Layer, [x, z]: [f32; 2]) -> [f32; 2] {
    let (transform, x, z) = (layer.transform, x - layer.offset()[0], z - layer.offset()[2]);
    [
        (x * transform.cos - z * transform.sin) / transform.widths[0],
        (x * transform.sin + z * transform.cos) / transform.widths[1],
    ]
    .map(|at| at.clamp(f32::MIN, f32::MAX))
}

fn in_layer(
    layers: Layers<'_>,
    layer: &Layer,
    own: [f32; 2],
    ceiling: f32,
    normals: Normals,
) -> Option<SurfacePoint> {
    if let Some(tilted) = layer.as_tilted() {
        return mesh::find_tilted(&tilted, own, ceiling, normals);
    }
    let transform = layer.transform;
    let in_world = |height: f32| height * transform.scale + transform.offset[1];
    let mut point = match layer.grid() {
        Some(grid) => grid::find_in_tile(grid, own, normals, &|sample, axis, side| {
            Border { layer, grid, axis, side }
                .heights_beyond([sample], |_, visit| layers.iter().for_each(visit))[0]
        }),
        None => layer.shape().find(own[0], own[1], own_ceiling(ceiling, in_world), normals),
    }?;
    if layer.mesh().is_some() {
        let stretched =
            |slope: f32, width: f32| clamp(slope * (transform.scale / width), -MAX_SLOPE, MAX_SLOPE);
        (point.slope_x, point.slope_z) =
            (stretched(point.slope_x, transform.widths[0]), stretched(point.slope_z, transform.widths[1]));
    }
    Some(SurfacePoint {
        height: in_world(point.height),
        slope_x: point.slope_x * transform.cos + point.slope_z * transform.sin,
        slope_z: point.slope_z * transform.cos - point.slope_x * transform.sin,
        ..point
    })
}

fn distance(rect: &Rect, at: [f32; 2]) -> f32 {
    let along = |axis: usize| (at[axis] - clamp(at[axis], rect.min[axis], rect.max[axis])).abs();
    along(0) + along(1)
}

/// The greatest height that is at or below the ceiling once it is placed, by bisection.
fn own_ceiling(ceiling: f32, in_world: impl Fn(f32) -> f32) -> f32 {
    // The floats in order, from minus to plus infinity.
    let float = |rank: i32| f32::from_bits(rank.unsigned_abs()).copysign(rank as f32);
    let last = f32::INFINITY.to_bits() as i32;
    let (mut under, mut over) = (-last, last + 1);
    while under + 1 < over {
        let middle = under.midpoint(over);
        *(if in_world(float(middle)) <= ceiling { &mut under } else { &mut over }) = middle;
    }
    float(under)
}
