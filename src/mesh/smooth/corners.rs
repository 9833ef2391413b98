//! Works out the normal at each corner of each floor.
//!
//! The floors around a vertex fall into groups, joined across every edge that is not a crease, and a group's
//! corners share the mean of its normals, weighted by angle. Two floors that meet smoothly so agree at both
//! ends of their edge, and hence all along it. Testing each corner against each neighbour would promise
//! neither that nor a bound on the time that a fan takes.

use std::f32::consts::PI;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::math::Slopes;
use crate::math::trig::{polynomial, sin_cos};
use crate::mesh::record::Record;
use crate::mesh::threads::Threads;
use crate::mesh::weld::{Welded, hash, key, leader, pieces};
use crate::simd::{Floats, Scalar, Simd};

/// A triangle's floats among the corner slopes: along x and z at each corner, in its record's order.
pub(super) const FLOATS: usize = 6;
/// After the last triangle's, so that they can be read as two quads.
const PADDING: usize = 2;

/// [`FLOATS`] for each triangle, then [`PADDING`]. `crease` is in radians.
pub(in crate::mesh) fn corner_slopes(
    welded: &Welded,
    records: &[Record],
    crease: f32,
    threads: Threads,
) -> Vec<f32> {
    // Each is written once, but vertices and triangles do not split alike between threads.
    let slopes: Vec<AtomicU32> = (0..FLOATS * records.len() + PADDING).map(|_| AtomicU32::new(0)).collect();
    threads.map(pieces(welded.vertex_count()), |piece| {
        let mut fan = Fan::new(crease);
        for corners in piece.map(|vertex| welded.corners_at(vertex)).filter(|corners| !corners.is_empty()) {
            fan.blades.clear();
            let floors = corners.iter().filter(|&&corner| records[corner as usize / 4].is_floor());
            fan.blades.extend(floors.map(|&corner| Blade::new(records, corner)));
            fan.smooth(records, |corner, [x, z]| {
                let at = FLOATS * (corner as usize / 4) + 2 * (corner as usize % 4);
                slopes[at].store(x.to_bits(), Relaxed);
                slopes[at + 1].store(z.to_bits(), Relaxed);
            });
        }
    });
    slopes.into_iter().map(|bits| f32::from_bits(bits.into_inner())).collect()
}

type Vector = [f32; 3];

#[inline(always)]
fn difference(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn normal_of([x, z]: [f32; 2]) -> Vector {
    let [x, y, z] = Slopes { x: Scalar.splat(x), z: Scalar.splat(z) }.normal();
    [x.0, y.0, z.0]
}

#[inline(always)]
fn slopes_of([x, y, z]: Vector) -> [f32; 2] {
    let Slopes { x, z } = Slopes::of_normal([Scalar.splat(x), Scalar.splat(y), Scalar.splat(z)]);
    [x.0, z.0]
}

/// The angle between two edges, within 1e-3, and never zero.
#[inline(always)]
fn angle_between(a: Vector, b: Vector) -> f32 {
    let cosine = Scalar.splat(dot(a, b) / (dot(a, a).sqrt() * dot(b, b).sqrt())).clamp(-1.0, 1.0);
    let series = polynomial(cosine.abs(), [-0.018_729_3, 0.074_261, -0.212_114_4, 1.570_728_8]);
    let acute = (1.0 - cosine.abs().0).sqrt() * series.0 + 1e-6;
    if cosine.0 < 0.0 { PI - acute } else { acute }
}

/// A floor, seen from one of its corners.
struct Blade {
    corner: u32,
    /// That corner, and the other two in the same turn for every floor.
    points: [Vector; 3],
    normal: Vector,
    angle: f32,
}

impl Blade {
    #[inline(always)]
    fn new(records: &[Record], corner: u32) -> Self {
        let record = &records[corner as usize / 4];
        let order = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0; 3]][corner as usize % 4];
        // Spelt out here and below, as an array's `map` is left as a call.
        let points @ [hub, next, last] =
            [record.corner(order[0]), record.corner(order[1]), record.corner(order[2])];
        let angle = angle_between(difference(next, hub), difference(last, hub));
        Self { corner, points, normal: normal_of(record.slopes), angle }
    }

    #[inline(always)]
    fn add_to(&self, [sum @ .., weight]: &mut [f32; 4]) {
        sum.iter_mut().zip(self.normal).for_each(|(sum, part)| *sum += part * self.angle);
        *weight += self.angle;
    }

    #[inline(always)]
    fn is_within(&self, chord: f32, normal: Vector) -> bool {
        let apart = difference(self.normal, normal);
        dot(apart, apart) <= chord * chord
    }
}

/// The slopes of a weighted sum of normals.
#[inline(always)]
fn mean([x, y, z, weight]: [f32; 4]) -> [f32; 2] {
    let share = 1.0 / weight;
    slopes_of([x * share, y * share, z * share])
}

/// A blade's edge from the hub.
struct Spoke {
    end: [u32; 3],
    /// The blade's slope across the edge, times the edge's length.
    tilt: f32,
    /// Which side of the edge the blade lies on, in plan.
    side: u8,
    blade: u32,
}

/// The floors around one vertex, and room to group them.
struct Fan {
    /// How far apart unit normals are at the crease angle, and at half of it.
    chords: [f32; 2],
    blades: Vec<Blade>,
    spokes: Vec<Spoke>,
    /// For each blade, one that stands for its group or is a step nearer to it.
    leaders: Vec<u32>,
    sums: Vec<[f32; 4]>,
}

impl Fan {
    fn new(crease: f32) -> Self {
        let chords = [0.5, 0.25].map(|share| 2.0 * sin_cos(Scalar.splat(crease * share)).0.0);
        Self { chords, blades: vec![], spokes: vec![], leaders: vec![], sums: vec![] }
    }

    /// Gives `write` each corner and its slopes.
    #[inline]
    fn smooth(&mut self, records: &[Record], write: impl Fn(u32, [f32; 2])) {
        // The usual vertex, which needs no sorting: every edge has two sides, and none can be a crease.
        let (mut sum, mut unpaired) = ([0.0; 4], 0_u64);
        for blade in &self.blades {
            blade.add_to(&mut sum);
            let (next, last) = (hash(key(blade.points[1]), 0), hash(key(blade.points[2]), 0));
            unpaired = unpaired.wrapping_add(next).wrapping_sub(last);
        }
        let slopes = mean(sum);
        let normal = normal_of(slopes);
        if unpaired == 0 && self.blades.iter().all(|blade| blade.is_within(self.chords[1], normal)) {
            return self.blades.iter().for_each(|blade| write(blade.corner, slopes));
        }

        self.group(records);
        self.sums.clear();
        self.sums.resize(self.blades.len(), [0.0; 4]);
        for (blade, number) in self.blades.iter().zip(0..) {
            blade.add_to(&mut self.sums[leader(&mut self.leaders, number) as usize]);
        }
        for (blade, number) in self.blades.iter().zip(0..) {
            write(blade.corner, mean(self.sums[leader(&mut self.leaders, number) as usize]));
        }
    }

    fn group(&mut self, records: &[Record]) {
        self.spokes.clear();
        for (Blade { corner, points, .. }, blade) in self.blades.iter().zip(0..) {
            let slopes = records[*corner as usize / 4].slopes;
            self.spokes.extend([1, 2].map(|side| {
                let [x, _, z] = difference(points[usize::from(side)], points[0]);
                Spoke {
                    end: key(points[usize::from(side)]),
                    tilt: slopes[0] * z - slopes[1] * x,
                    side,
                    blade,
                }
            }));
        }
        // In order of tilt, blades on one edge that are within the crease angle are linked by neighbours that
        // are.
        self.spokes.sort_unstable_by(|a, b| {
            a.end.cmp(&b.end).then_with(|| a.tilt.total_cmp(&b.tilt)).then(a.blade.cmp(&b.blade))
        });
        self.leaders.clear();
        self.leaders.extend(0..self.blades.len() as u32);
        for edge in self.spokes.chunk_by(|a, b| a.end == b.end) {
            // Floors all on one side are a fold, as where a solid's top meets its underside.
            if edge.iter().all(|spoke| spoke.side == edge[0].side) {
                continue;
            }
            for pair in edge.windows(2) {
                let [a, b] = [pair[0].blade, pair[1].blade];
                if self.blades[a as usize].is_within(self.chords[0], self.blades[b as usize].normal) {
                    let [a, b] = [a, b].map(|blade| leader(&mut self.leaders, blade));
                    self.leaders[a.max(b) as usize] = a.min(b);
                }
            }
        }
    }
}
