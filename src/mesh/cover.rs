//! Which of a shell's downward faces have the shell's inside just above them.
//!
//! This is the winding number of an upward ray: +1 for each face that it meets that looks up, and -1 for each
//! that looks down. It is integrated over the whole face, by clipping the faces above to it and summing their
//! signed areas in plan. A few sample rays would miss a gap through which the face is the highest ground.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::record::Record;
use crate::math::widen;

/// The box tests that each face of a shell pays for. Only huge fans and stacks, where every face overlaps
/// every other, use them up. The faces left are then undersides if the shell is a solid, and otherwise floors.
const WORK_A_FACE: usize = 2048;

/// A triangle and its box.
#[derive(Clone, Copy)]
struct Face {
    min: Vec3,
    max: Vec3,
    triangle: u32,
}

/// The floors among `shell`'s triangles that look down and are wholly covered.
pub(super) fn covered(records: &[Record], shell: &[u32]) -> Vec<u32> {
    let face = |&triangle: &u32| {
        let [a, b, c] = records[triangle as usize].corners().map(Vec3::from);
        Face { min: a.min(b).min(c), max: a.max(b).max(c), triangle }
    };
    let faces = |wanted: fn(&Record) -> bool| -> Vec<Face> {
        shell.iter().filter(|&&triangle| wanted(&records[triangle as usize])).map(face).collect()
    };
    let work_left = shell.len().saturating_mul(WORK_A_FACE);
    let mut search = Search { records, work_left, found: Vec::new(), nearly: Some(Vec::new()) };
    let mut downward = faces(|record| record.faces_down() && record.is_floor());
    search.descend(&mut downward, &mut faces(|record| record.faces_down() || record.faces_up()));
    search.found.extend(search.nearly.into_iter().flatten());
    search.found
}

struct Search<'a> {
    records: &'a [Record],
    work_left: usize,
    found: Vec<u32>,
    /// Covered but for rounding, as under the open end of a turned pipe, or more than once. `None` once any face shows
    /// from above: leaving these out could then open a crack beside it.
    nearly: Option<Vec<u32>>,
}

impl Search<'_> {
    /// A k-d descent with no stored tree: halves `downward`, and keeps the `others` that may be over each half.
    fn descend(&mut self, downward: &mut [Face], others: &mut [Face]) {
        let Some(&first) = downward.first() else { return };
        let is_solid = self.records[first.triangle as usize].has(Record::SOLID);
        if self.work_left == 0 {
            return self.found.extend(downward.iter().filter(|_| is_solid).map(|face| face.triangle));
        }
        self.work_left = self.work_left.saturating_sub(others.len());
        let (min, max) = downward
            .iter()
            .fold((first.min, first.max), |(min, max), face| (min.min(face.min), max.max(face.max)));
        let mut kept = 0;
        for at in 0..others.len() {
            if others[at].max.cmpgt(min).all() && others[at].min.xz().cmplt(max.xz()).all() {
                others.swap(kept, at);
                kept += 1;
            }
        }
        let others = &mut others[..kept];
        if downward.len() == 1 {
            return self.judge(first, others, is_solid);
        }
        let (axis, half) = (if max.x - min.x > max.z - min.z { 0 } else { 2 }, downward.len() / 2);
        let centre = |face: &Face| face.min[axis] + face.max[axis];
        downward.select_nth_unstable_by(half, |a, b| {
            centre(a).total_cmp(&centre(b)).then(a.triangle.cmp(&b.triangle))
        });
        let (low, high) = downward.split_at_mut(half);
        self.descend(low, others);
        self.descend(high, others);
    }

    fn judge(&mut self, face: Face, others: &[Face], is_solid: bool) {
        let corners = |face: &Face| self.records[face.triangle as usize].corners().map(widen);
        let own = corners(&face);
        let [a, b, c] = own.map(|corner| corner - own[0]);
        // The half-spaces of the prism over the face: a point and an inward normal for each.
        let side = |from: DVec3, to: DVec3| (from, DVec3::new(from.z - to.z, 0.0, to.x - from.x));
        let up = c.cross(b);
        let prism = [side(a, b), side(b, c), side(c, a), (a, up)];
        let cover: f64 = others
            .iter()
            .map(|other| area_within(corners(other).map(|corner| corner - own[0]), &prism))
            .sum();
        // The area of a strip around the face, a few f32 roundings wide.
        let magnitude = face.min.xz().abs().max(face.max.xz().abs()).max_element();
        let rim =
            f64::from(4.0 * f32::EPSILON * magnitude) * f64::from((face.max - face.min).xz().element_sum());
        // Where a solid passes through itself the winding number is 2. In an open shell that could hide a gap.
        let shortfall = up.y - cover;
        if shortfall.abs() < (1e-5 * rim).min(0.5 * up.y) {
            self.found.push(face.triangle);
        } else if (if is_solid { shortfall } else { shortfall.abs() }) < rim.min(0.5 * up.y) {
            self.nearly.iter_mut().for_each(|nearly| nearly.push(face.triangle));
        } else {
            self.nearly = None;
        }
    }
}

/// Twice the area in plan of the part of a triangle within some half-spaces, positive if it looks up.
/// Sutherland-Hodgman clipping.
fn area_within([a, b, c]: [DVec3; 3], half_spaces: &[(DVec3, DVec3); 4]) -> f64 {
    let (mut polygon, mut len) = ([a, b, c, a, a, a, a, a], 3);
    for &(point, normal) in half_spaces {
        let depth = |corner: DVec3| (corner - point).dot(normal);
        // A face in the very plane, such as a neighbouring crate's, is outside whichever way it rounds.
        let is_inside = |&corner: &DVec3| depth(corner) > 1e-12 * (corner - point).abs().dot(normal.abs());
        if !polygon[..len].iter().any(is_inside) {
            return 0.0;
        }
        let (whole, count) = (polygon, std::mem::take(&mut len));
        for at in 0..count {
            let (from, to) = (whole[at], whole[(at + 1) % count]);
            let (start, end) = (depth(from), depth(to));
            let crossing = (start * end < 0.0).then(|| from + (to - from) * (start / (start - end)));
            for corner in (start >= 0.0).then_some(from).into_iter().chain(crossing).take(polygon.len() - len)
            {
                polygon[len] = corner;
                len += 1;
            }
        }
    }
    (2..len).map(|at| (polygon[at - 1] - polygon[0]).cross(polygon[at] - polygon[0]).y).sum()
}
