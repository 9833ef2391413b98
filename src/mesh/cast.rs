//! Rays through one mesh: a packet breadth first or as a bundle, or one line depth first.

use super::bvh::filter::{Filter, depth_beyond};
use super::bvh::packet::Filters;
use super::bvh::tree::Leaf;
use super::bvh::visits::Room;
use super::exact::Tests;
use super::storage::TriangleMesh;
use crate::batch::Bounds;
use crate::geometry::{FAR, Intersections, Line, Packet, RayVector, Triangle};
use crate::math::vector::dot;
use crate::math::{magnitude, widen};
use crate::simd::{Engine, Floats, Mask, SMALL, Simd, dispatch, enter};

impl TriangleMesh {
    /// Searches the packet's rays, but for those that cannot be filtered. The room and the horizon are a whole batch's.
    pub(crate) fn cast_packet(&self, engine: Engine, packet: &mut Packet<'_>, room: (&mut Room, &mut f32)) {
        if packet.rays.curve.bends() {
            return packet.searched = 0;
        }
        let mut filters = Filters::new(packet.any);
        dispatch!(engine, |s| {
            for at in s.vectors(packet.len()) {
                packet.searched &= !((!enter!(s, set_filters(s, packet, at, &mut filters))).bits() << at);
            }
            let (len, mut lanes) = (packet.len(), packet.searched);
            if let Some(bvh) = self.bvh.as_ref().filter(|_| !SMALL) {
                lanes = filters.search_bundle(s, bvh, lanes, (engine, packet));
            }
            if lanes != 0 {
                filters.search(s, self, (len, lanes), room, &mut Tests { engine, packet, lined: 0 });
            }
        });
    }

    /// Offers every intersection that is still wanted.
    pub(crate) fn cast_line(&self, engine: Engine, line: &Line, intersections: &mut Intersections<'_>) {
        if line.is_curved() {
            return self.cast_curve(engine, line, intersections);
        }
        let (Some(bvh), filter) = (&self.bvh, Filter::new(line, intersections)) else { return };
        let exact = &mut |leaf: &Leaf, slots| {
            leaf.intersect(slots, line, intersections);
            if intersections.is_done() { -1.0 } else { depth_beyond(line, intersections.reach()) }
        };
        dispatch!(engine, |s| bvh.descend(s, filter, exact));
    }

    /// The filters follow a curve's chords in turn.
    #[inline(never)]
    fn cast_curve(&self, engine: Engine, line: &Line, intersections: &mut Intersections<'_>) {
        let (Some(bvh), Some(Bounds { min, max })) = (&self.bvh, self.extent) else { return };
        let error = (f64::from(self.magnitude) + magnitude(line.origin.into())) * 1e-9;
        let span = line.span_within([widen(min) - error, widen(max) + error]);
        let next = &mut 0.0;
        while let Some((chord, end)) = line.chord(span, next, f64::INFINITY) {
            if !(..1e18).contains(&chord.radius) {
                // It is beyond what f32 can filter.
                let triangles = (0..).zip(&self.records);
                return triangles.for_each(|(number, record)| {
                    Triangle(record.corners()).intersect(line, number, intersections)
                });
            }
            let exact = &mut |leaf: &Leaf, slots| {
                leaf.intersect(slots, line, intersections);
                if intersections.is_done() { -1.0 } else { f32::INFINITY }
            };
            let filter = Filter::of_chord(&chord);
            dispatch!(engine, |s| bvh.descend(s, filter, exact));
            if intersections.is_done() || intersections.reach() < end {
                return;
            }
        }
    }
}

/// Sets up a vector of lanes, and gives those that can be filtered. From far away, f32 cannot tell triangles apart.
#[inline(always)]
fn set_filters<S: Simd>(s: S, packet: &Packet<'_>, at: usize, filters: &mut Filters) -> S::M {
    let (RayVector { origin, direction, length, .. }, Bounds { min, max }) =
        (packet.load(s, at), packet.bounds);
    let (mut away, mut size) = (s.splat(0.0), 0.0);
    for axis in 0..3 {
        (away, size) = (away + (origin[axis] - min[axis]).abs(), size + (max[axis] - min[axis]));
    }
    let square = dot(direction, direction);
    let length =
        (length / square.sqrt()).min(s.splat(if packet.rays.ends_at_aim { 1.0 } else { f32::INFINITY }));
    let is_held = square.gt(s.splat(1e-30)) & square.lt(s.splat(1e30));
    // Well short of where a `Line` moves its origin, so the two agree on depths.
    filters.set(s, at, RayVector { origin, direction, length: length + 1e-37, radius: s.splat(0.0) })
        & is_held
        & away.lt(s.splat(size * (FAR / 2.0) as f32))
}
