//! Conservative rasterisation: which bins a triangle touches, and roughly how much of each.

use std::ops::Range;

use super::bin_grid::{BinGrid, PARTS, ROUNDING};
use super::rect::Rect;
use crate::math::orient::orient;
use crate::mesh::record::Record;

/// A triangle that may be under some point of a bin.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub(super) triangle: u32,
    /// From 0 to 1. It only orders the tests.
    pub(super) coverage: f32,
}

/// Visits every bin in `rows` to which a point of the triangle can be sent, and few others. Bins are numbered
/// from the first of those rows.
#[inline]
pub(super) fn cover(record: &Record, grid: &BinGrid, rows: &Range<u32>, mut visit: impl FnMut(u32, f32)) {
    let (corners, error) = grid.axes.corners(record);
    let (rect, bins, size) = (Rect::around(corners, error), grid.bins(), f64::from(PARTS));
    let ([left, right], [near, far]) = (grid.reach(rect, 0), grid.reach(rect, 1));
    // For each edge: how far inside it the first bin's centre is, and how that grows by column and by row,
    // scaled so that a bin reaches from -0.5 to 0.5.
    let edge = |from: usize, to: usize| {
        let measure = |axis: usize| {
            let (start, scale) = (f64::from(corners[from][axis]), f64::from(grid.scale[axis]));
            let along = (f64::from(corners[to][axis]) - start) * scale;
            let away = 0.5 * size - (start - f64::from(grid.min[axis])) * scale;
            // A bin is widened by a query's rounding, and by ours, which matters when a corner is very far
            // away.
            let half = size * (0.5 + f64::from(bins[axis]) * 2.0 * ROUNDING)
                + away.abs() * 16.0 * f64::EPSILON
                + f64::from(error) * scale;
            (along, away, half)
        };
        let ((along_x, away_x, half_x), (along_z, away_z, half_z)) = (measure(0), measure(1));
        let unit = 0.5 / (along_x.abs() * half_z + along_z.abs() * half_x);
        [(along_x * away_z - along_z * away_x) * unit, -along_z * size * unit, along_x * size * unit]
    };
    let edges = [edge(0, 1), edge(1, 2), edge(2, 0)];
    // Turning may round a sliver flat, or inside out, and then only its box holds.
    let is_flat = error > 0.0 && orient(corners[0], corners[1], corners[2]) <= 0.0;
    for row in near.max(rows.start)..(far + 1).min(rows.end) {
        for column in left..right + 1 {
            let depth =
                |edge: [f64; 3]| 0.5 + edge[0] + edge[2] * f64::from(row) + edge[1] * f64::from(column);
            let (a, b, c) = (depth(edges[0]), depth(edges[1]), depth(edges[2]));
            if is_flat | ((a >= 0.0) & (b >= 0.0) & (c >= 0.0)) {
                let share = |inside: f64| if inside < 1.0 { inside } else { 1.0 };
                visit(
                    (row - rows.start) * bins[0] + column,
                    if is_flat { 0.0 } else { (share(a) * share(b) * share(c)) as f32 },
                );
            }
        }
    }
}
