//! The broad phase of rays, arcs, sweeps, bodies and spheres at rest: takes a block through a terrain's tiers, and hands
//! its pairs on in packets.

use std::mem::MaybeUninit;

use super::extent::Extent;
use super::layout::Layout;
use super::march;
use super::packet::PairPacket;
use super::pairs::Pairs;
use super::segments::{SEGMENTS, Segments};
use super::storage::Index;
use super::tier::Tier;
use crate::batch::{Amount, LaneSet, Ray, RayBlock};
use crate::geometry::{Line, PACKET};
use crate::math::widen;
use crate::shape::Midphase;
use crate::simd::{Engine, MAX_WIDTH, Scalar, Scratch, Staging, dispatch, split_lanes};
use crate::terrain::layers::layer::{Layer, MESH};
use crate::terrain::layers::selection::Layers;

/// Which layers to search.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kinds {
    All,
    Meshes,
    Grids,
}

/// Stack space for the broad phase of a block. A batch's blocks share it, as it is cleared on first use.
pub(crate) type SegmentRoom = [Staging<{ floats_for(SEGMENTS, MAX_WIDTH) }>; 1];

/// The room for so many lanes, in vectors of this `width`.
const fn floats_for(lanes: usize, width: usize) -> usize {
    3 * (4 * lanes.next_multiple_of(width)).next_multiple_of(MAX_WIDTH) + march::floats_for(lanes, width)
}

impl<'a> Layers<'a> {
    /// Gives `narrow_phase` every pair of one of the `lanes`, which must be valid, and a layer that it may meet.
    /// There may be up to [`SEGMENTS`] rays. A line between a point and itself is at rest.
    #[inline(always)]
    pub(crate) fn for_each_pair<const ROOM: usize>(
        self,
        engine: Engine,
        kinds: Kinds,
        (rays, lanes): (&RayBlock<'_>, LaneSet),
        [room]: &mut [Staging<ROOM>; 1],
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        // Vectors would only wait on their own stores.
        let engine = if rays.len() <= 2 { Engine::Scalar(Scalar) } else { engine };
        let room = room.first(floats_for(rays.len(), engine.width()));
        match rays.curve.bends() {
            false => self.pair_segments(engine, kinds, (rays, lanes, None), room, narrow_phase),
            true => self.pair_curves(engine, kinds, (rays, lanes), room, narrow_phase),
        }
    }

    /// A round for each of the curves' chords, which the narrow phase filters by. It may get a pair in several rounds.
    #[inline(never)]
    fn pair_curves(
        self,
        engine: Engine,
        kinds: Kinds,
        (rays, mut lanes): (&RayBlock<'_>, LaneSet),
        room: &mut [f32],
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        let len = rays.len();
        let pitches = self.tiers_of(kinds).filter_map(|(_, tier)| Some(tier.pages.as_ref()?.layout.pitch()));
        let thickness = f64::from(pitches.fold(f32::INFINITY, f32::min)) / 8.0;
        let (mut room_for_chords, mut flights) = (Scratch::<9, SEGMENTS>::new(), [([0.0; 2], 0.0); SEGMENTS]);
        let [mut chords @ .., limits] = room_for_chords.lanes(len);
        limits.fill(f32::INFINITY);
        lanes = lanes.without(lanes.without(LaneSet::first(len)));
        for number in 0.. {
            let mut flying = LaneSet::default();
            for lane in lanes.iter().filter(|&lane| limits[lane] >= 0.0) {
                let (line, (span, next)) = (Line::unmoved(&rays.lane(lane)), &mut flights[lane]);
                if number == 0 {
                    *span = self.span_of(kinds, &line);
                }
                let chord = line.chord(*span, next, thickness).filter(|_| chords[7][lane] <= limits[lane]);
                let Some((Ray { origin: [x, y, z], aim: [a, b, c], radius, .. }, end)) = chord else {
                    continue;
                };
                let row = [x, y, z, a, b, c, radius, line.distance(end) as f32];
                chords.iter_mut().zip(row).for_each(|(column, value)| column[lane] = value);
                flying.add(lane, 1);
            }
            if flying == LaneSet::default() {
                return;
            }
            let [x, y, z, a, b, c, radii, _] = chords.each_ref().map(|column| &column[..len]);
            let chords =
                RayBlock { radius: Amount::Each(radii), ..RayBlock::new([x, y, z], [a, b, c], true) };
            self.pair_segments(engine, kinds, (&chords, flying, Some(limits)), room, narrow_phase);
            lanes = flying;
        }
    }

    /// The part of a line that holds all that it has near any layer. It runs backwards if there is none.
    fn span_of(self, kinds: Kinds, line: &Line) -> [f64; 2] {
        self.clusters(kinds).fold([f64::INFINITY, -1.0], |span, (_, _, Extent { rect, bottom, top, .. })| {
            // All that is under a grid counts as in it.
            let low = [rect.min[0], bottom.min(line.start[1]), rect.min[1]];
            let [enter, exit] = line.span_within([widen(low), widen([rect.max[0], top, rect.max[1]])]);
            if enter <= exit { [enter.min(span[0]), exit.max(span[1])] } else { span }
        })
    }

    /// Meshes come first, as their pairs cost less, and a hit on one shortens the rest.
    fn tiers_of(self, kinds: Kinds) -> impl Iterator<Item = (&'a Index, &'a Tier)> + Clone {
        let indexes =
            [(&self.terrain.meshes.index, Kinds::Grids), (&self.terrain.grids.index, Kinds::Meshes)];
        let wanted = indexes.into_iter().filter(move |&(_, other)| kinds != other);
        wanted.flat_map(move |(index, _)| self.tiers(index).map(move |tier| (index, tier)))
    }

    fn clusters(self, kinds: Kinds) -> impl Iterator<Item = (&'a Index, &'a Tier, Extent)> {
        let of = |(index, tier): (&'a Index, &'a Tier)| {
            tier.clusters(&index.extents).map(move |hull| (index, tier, hull))
        };
        self.tiers_of(kinds).flat_map(of)
    }

    /// A box around the layers of some kinds.
    #[inline]
    pub(crate) fn hull(self, kinds: Kinds) -> Extent {
        self.tiers_of(kinds).fold(Extent::EMPTY, |hull, (index, tier)| hull.union(&tier.hull(&index.extents)))
    }

    #[inline(never)]
    fn pair_segments(
        self,
        engine: Engine,
        kinds: Kinds,
        (rays, lanes, limits): (&RayBlock<'_>, LaneSet, Option<&mut [f32]>),
        mut room: &mut [f32],
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        let [starts, courses, stretches] =
            split_lanes(&mut room, 4 * rays.len().next_multiple_of(engine.width()))
                .map(|quads| quads.as_chunks_mut().0);
        let layout = Layout::even([0.0; 2], 1.0);
        let mut segments = Segments {
            engine,
            len: rays.len(),
            starts,
            courses,
            stretches,
            layout,
            has_grids: false,
            has_stretches: false,
            longest: 0.0,
            world: self.hull(kinds).magnitude(),
            limits,
        };
        dispatch!(engine, |s| segments.load(s, (rays, lanes)));
        segments.search(self.clusters(kinds), self.mask(), room, |segments, pairs, tier| {
            self.in_packets(segments, pairs, tier, narrow_phase)
        });
    }

    /// Visits the layers that one valid ray or sphere may meet, roughly nearest first, and seldom one twice. `visit`
    /// gives the distance beyond which nothing is of interest any more, or a negative one to stop.
    pub(crate) fn along(
        self,
        midphase: &dyn Midphase,
        kinds: Kinds,
        ray: &Ray,
        mut visit: impl FnMut(&'a Layer) -> f32,
    ) {
        if !midphase.culls_layers() {
            return self
                .iter()
                .filter(|layer| kinds == Kinds::All || layer.mesh().is_some())
                .for_each(|layer| _ = visit(layer));
        }
        self.for_each_pair(
            Engine::Scalar(Scalar),
            kinds,
            (&ray.as_block(), LaneSet::ALL),
            Staging::<{ floats_for(1, MAX_WIDTH) }>::several(&mut MaybeUninit::uninit()),
            &mut |segments, pairs| {
                let mut distances = pairs.spans[0];
                // A selection sort, since a hit rules out most of the rest.
                while let Some(row) = (0..pairs.len)
                    .filter(|&row| segments.wants(0, distances[row]))
                    .reduce(|nearest, row| if distances[row] < distances[nearest] { row } else { nearest })
                {
                    distances[row] = f32::NAN;
                    segments.shorten(0, visit(pairs.layers[row]));
                }
            },
        );
    }

    /// Hands on the pairs that are still wanted.
    #[inline(never)]
    fn in_packets(
        self,
        segments: &mut Segments<'_>,
        pairs: &Pairs<'_>,
        tier: &Tier,
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        let [lanes, slots, enter, leave] = pairs.rows(pairs.len);
        self.prefetch_meshes(slots, 2);
        self.prefetch_cells(segments, pairs, tier);
        let mut packet = PairPacket::new(self.terrain.at(slots[0]));
        packet.turned = tier.turned > 0;
        let (is_filtered, shelf) = (self.filters(tier), &self.terrain.store(slots[0]).layers);
        let mut rows = lanes.iter().zip(slots).zip(enter).zip(leave);
        while rows.len() > 0 {
            packet.len = 0;
            for (((&lane, &slot), &enter), &leave) in rows.by_ref().take(PACKET) {
                let layer = shelf.get(slot & !MESH).expect("a slot in use holds a layer");
                let is_wanted = segments.wants(lane as usize, f32::from_bits(enter));
                packet.push(
                    is_wanted & (!is_filtered || self.admits(layer)),
                    layer,
                    [lane, slot, enter, leave],
                );
            }
            if packet.len > 0 {
                narrow_phase(segments, &packet);
            }
        }
    }
}
