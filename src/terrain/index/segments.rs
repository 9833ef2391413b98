//! The broad phase of a block of segments, each as thick as its radius: rays, sweeps, bodies and spheres at rest.
//!
//! A segment is scan-converted into pages, a row at a time. A long one goes in *stretches* that grow, with the narrow
//! phase between them, so that a hit nearby saves the search beyond it. All is in f32, with error bounds.

use super::extent::Extent;
use super::layout::Layout;
use super::lists::Lists;
use super::packet::PairPacket;
use super::pages::Pages;
use super::pairs::{ANY_PAGE, BroadPhase, Pairs, Room, Volumes};
use super::storage::Index;
use super::tier::Tier;
use crate::batch::{Amount, LaneSet, Ray, RayBlock};
use crate::geometry::{Line, PACKET, RayVector};
use crate::math::vector::{dot, scaled};
use crate::math::widen;
use crate::shape::Midphase;
use crate::simd::{Engine, Floats, Ints, MAX_WIDTH, Mask, Queue, Scalar, Scratch, Simd, dispatch, step};
use crate::terrain::layers::layer::Layer;
use crate::terrain::layers::selection::Layers;

/// The most segments in a block.
pub(crate) const SEGMENTS: usize = 128;
const ROOM: usize = SEGMENTS + MAX_WIDTH;
/// Far more than the rounding of a place or a distance, as a share of its size.
const ERROR: f32 = 4e-6;
/// The pages along the first stretch of a segment, among meshes and among grids, whose pairs cost more.
const FIRST_STRETCH: [f32; 2] = [8.0, 3.0];

/// Which layers to search.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kinds {
    All,
    Meshes,
    Grids,
}

pub(crate) struct Segments<'a> {
    engine: Engine,
    len: usize,
    /// For each lane, its origin and its padding: the radius and the error bound.
    starts: &'a mut [[f32; 4]],
    /// Its unit direction, or zero at rest, and its reach, which is negative once nothing more is wanted.
    courses: &'a mut [[f32; 4]],
    /// The distances at which its stretch starts and ends, its error bound, and its radius.
    stretches: &'a mut [[f32; 4]],
    /// Of the tier being searched. All that is under a grid counts as in it.
    layout: Layout,
    has_grids: bool,
    /// Whether any lane takes more than one stretch through it.
    has_stretches: bool,
    /// If the segments are chords: the distance along each lane's whole curve beyond which nothing is wanted.
    limits: Option<&'a mut [f32]>,
}

impl<'a> Layers<'a> {
    /// Gives `narrow_phase` every pair of one of the `lanes`, which must be valid, and a layer that it may meet.
    /// There may be up to [`SEGMENTS`] rays. A line between a point and itself is at rest.
    #[inline(always)]
    pub(crate) fn for_each_pair(
        self,
        engine: Engine,
        kinds: Kinds,
        (rays, lanes): (&RayBlock<'_>, LaneSet),
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        match rays.curve.bends() {
            false => self.pair_segments(engine, kinds, (rays, lanes, None), narrow_phase),
            true => self.pair_curves(engine, kinds, (rays, lanes), narrow_phase),
        }
    }

    /// A round for each of the curves' chords, which the narrow phase filters by. It may get a pair in several rounds.
    #[inline(never)]
    fn pair_curves(
        self,
        engine: Engine,
        kinds: Kinds,
        (rays, mut lanes): (&RayBlock<'_>, LaneSet),
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        let (len, Extent { rect, bottom, top, .. }) = (rays.len(), self.hull(kinds));
        let (mut room, mut spans) = (Scratch::<9, SEGMENTS>::new(), [[0.0; 2]; SEGMENTS]);
        let [mut chords @ .., limits] = room.lanes(len);
        limits.fill(f32::INFINITY);
        lanes = lanes.without(lanes.without(LaneSet::first(len)));
        for number in 0.. {
            let mut flying = LaneSet::default();
            for lane in lanes.iter().filter(|&lane| limits[lane] >= 0.0) {
                let line = Line::unmoved(&rays.lane(lane));
                if number == 0 {
                    // All that is under a grid counts as in it.
                    let low = [rect.min[0], bottom.min(line.start[1]), rect.min[1]];
                    spans[lane] = line.span_within([widen(low), widen([rect.max[0], top, rect.max[1]])]);
                }
                let next = line.chord(spans[lane], number).filter(|_| chords[7][lane] <= limits[lane]);
                let Some((Ray { origin: [x, y, z], aim: [a, b, c], radius, .. }, end)) = next else {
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
            self.pair_segments(engine, kinds, (&chords, flying, Some(limits)), narrow_phase);
            lanes = flying;
        }
    }

    /// Meshes come first, as their pairs cost less, and a hit on one shortens the rest.
    fn tiers_of(self, kinds: Kinds) -> impl Iterator<Item = (&'a Index, &'a Tier)> + Clone {
        let indexes =
            [(&self.terrain.meshes.index, Kinds::Grids), (&self.terrain.grids.index, Kinds::Meshes)];
        let wanted = indexes.into_iter().filter(move |&(_, other)| kinds != other);
        wanted.flat_map(move |(index, _)| self.tiers(index).map(move |tier| (index, tier)))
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
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        // Vectors would only wait on their own stores.
        let engine = if rays.len() <= 2 { Engine::Scalar(Scalar) } else { engine };
        let mut room = Scratch::<3, { 4 * SEGMENTS }>::new();
        let [starts, courses, stretches] =
            room.lanes(4 * rays.len().next_multiple_of(engine.width())).map(|quads| quads.as_chunks_mut().0);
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
            limits,
        };
        let world = self.hull(kinds).magnitude();
        dispatch!(engine, |s| segments.load(s, (rays, lanes), world));
        for (index, tier) in self.tiers_of(kinds) {
            segments.search(self, (index, tier), &mut |segments, pairs| {
                self.in_packets(segments, pairs, tier.tolerance, narrow_phase)
            });
        }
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
    fn in_packets(
        self,
        segments: &mut Segments<'_>,
        pairs: &Pairs<'_>,
        tolerance: f32,
        narrow_phase: &mut dyn FnMut(&mut Segments<'_>, &PairPacket<'a>),
    ) {
        let [lanes, slots, enter, leave] = pairs.columns.each_ref().map(|column| &column[..pairs.len]);
        self.prefetch_meshes(slots, 2);
        let mut packet = PairPacket::new(self.terrain.at(slots[0]), tolerance);
        for row in 0..pairs.len {
            let (layer, is_wanted) = (
                self.terrain.at(slots[row]),
                segments.wants(lanes[row] as usize, f32::from_bits(enter[row])),
            );
            packet.push(
                is_wanted & self.admits(layer),
                layer,
                [lanes[row], slots[row], enter[row], leave[row]],
            );
            if packet.len == PACKET || (row + 1 == pairs.len && packet.len > 0) {
                narrow_phase(segments, &packet);
                packet.len = 0;
            }
        }
    }
}

impl Segments<'_> {
    /// Whether anything this far along a lane is still of interest.
    #[inline(always)]
    pub(crate) fn wants(&self, lane: usize, distance: f32) -> bool {
        distance <= self.courses[lane][3]
    }

    /// Nothing further along a lane is wanted; or with a negative distance, nothing at all.
    #[inline(always)]
    pub(crate) fn shorten(&mut self, lane: usize, distance: f32) {
        if let Some(limits) = &mut self.limits {
            limits[lane] = limits[lane].min(distance);
            if distance >= 0.0 {
                return;
            }
        }
        let reach = &mut self.courses[lane][3];
        *reach = crate::math::lesser(distance * (1.0 + ERROR), *reach);
    }

    /// A vector of lanes, with their reach for a length.
    #[inline(always)]
    pub(crate) fn gather<S: Simd>(&self, s: S, lanes: S::I) -> RayVector<S::F> {
        let ([[x, y, z, _], [dx, dy, dz, length]], [.., radius]) =
            (self.read(s, lanes), self.stretch(s, lanes));
        RayVector { origin: [x, y, z], direction: [dx, dy, dz], length, radius }
    }

    #[inline(always)]
    fn read<S: Simd>(&self, s: S, lanes: S::I) -> [[S::F; 4]; 2] {
        [
            s.gather_quads(self.starts.as_flattened(), lanes << 2),
            s.gather_quads(self.courses.as_flattened(), lanes << 2),
        ]
    }

    #[inline(always)]
    fn stretch<S: Simd>(&self, s: S, lanes: S::I) -> [S::F; 4] {
        s.gather_quads(self.stretches.as_flattened(), lanes << 2)
    }

    /// No layer is further than `world` from zero along any axis.
    #[inline(always)]
    fn load<S: Simd>(&mut self, s: S, (rays, lanes): (&RayBlock<'_>, LaneSet), world: f32) {
        for at in s.vectors(self.len) {
            let (RayVector { origin, direction, length, radius }, zero) =
                (RayVector::load(s, rays, at), s.splat(0.0));
            // Divided by its largest part first, so that no square overflows or underflows.
            let largest = direction[0].abs().max(direction[1].abs()).max(direction[2].abs());
            let divisor = largest.gt(zero).select(largest, 1.0);
            let direction = [direction[0] / divisor, direction[1] / divisor, direction[2] / divisor];
            let pace = dot(direction, direction).sqrt().max(s.splat(1.0));
            let reach = if rays.ends_at_aim { (largest * pace).min(length) } else { length };
            let reach = (reach * (1.0 + ERROR)).min(s.splat(f32::MAX));
            let away = origin[0].abs() + origin[1].abs() + origin[2].abs() + radius;
            let error = (away + reach.min((away + world) * 4.0)) * ERROR + 1e-30;
            // What f32 cannot hold becomes a point of endless thickness, which meets every box.
            let sound = largest.is_finite() & error.lt(s.splat(1e24));
            let [dx, dy, dz] = scaled(direction, s.splat(1.0) / pace);
            let mut parts = [origin[0], origin[1], origin[2], dx, dy, dz];
            for part in &mut parts {
                *part = sound.select(*part, 0.0);
            }
            let ([x, y, z, dx, dy, dz], radius) = (parts, sound.select(radius, f32::INFINITY));
            // A bilinear patch is met as facets, which stray from it by a share of the radius.
            s.store_quads(self.starts, at, [x, y, z, radius * 1.02 + error]);
            s.store_quads(self.courses, at, [dx, dy, dz, s.mask(lanes.bits(at)).select(reach, -1.0)]);
            s.store_quads(self.stretches, at, [zero, s.splat(f32::INFINITY), error, radius]);
        }
    }

    /// Makes the pairs of all lanes with a tier's layers.
    #[inline(never)]
    fn search(
        &mut self,
        layers: Layers<'_>,
        (index, tier): (&Index, &Tier),
        narrow_phase: &mut dyn FnMut(&mut Self, &Pairs<'_>),
    ) {
        let (engine, len, width) = (self.engine, self.len, self.engine.width());
        let mut room = Scratch::<10, ROOM>::new();
        let mut room_to_walk = Scratch::<4, { SEGMENTS + ROOM }>::new();
        let mut room_for_pairs = Room::new();
        let [a, b, c, d, e, f, g, h, i, j] = room.lanes(len + width);
        (self.has_grids, self.has_stretches) = (index.has_grids(), false);
        self.layout = tier.pages.as_ref().map_or(self.layout, |pages| pages.layout);
        let walking = Queue::new(room_to_walk.lanes(2 * len + width));
        let mut march = March {
            broad: BroadPhase::new(
                (index, layers.mask()),
                (self, walking),
                (&mut room_for_pairs, len, width),
                narrow_phase,
            ),
            index,
            tier,
            active: Queue::new([a, b, c, d]),
            scanning: Queue::new([e, f, g, h, i]),
            unindexed: Queue::new([j]),
        };
        dispatch!(engine, |s| march.run(s, len));
    }
}

/// The slab test: the distances between which a padded segment is within a box.
#[inline(always)]
fn clip<F: Floats>([start, course]: [[F; 4]; 2], low: [F; 3], high: [F; 3]) -> [F; 2] {
    let (mut enter, mut leave, padding) = (start[3].splat(0.0), course[3], start[3]);
    for axis in 0..3 {
        let rate = padding.splat(1.0) / nonzero(course[axis]);
        let (at_low, at_high) =
            ((low[axis] - start[axis] - padding) * rate, (high[axis] - start[axis] + padding) * rate);
        (enter, leave) = (at_low.min(at_high).max(enter), at_low.max(at_high).min(leave));
    }
    [enter, leave]
}

/// A part of a direction that can be divided by. The change is far within the error bound.
#[inline(always)]
fn nonzero<F: Floats>(part: F) -> F {
    part.abs().lt(part.splat(1e-12)).select(part.splat(1e-12), part)
}

/// Tells apart the pages of any one stretch, and is never [`ANY_PAGE`].
#[inline(always)]
fn page_key<I: Ints>(column: I, row: I) -> I {
    (column + (row << 15)) | 1 << 31
}

impl Volumes for Segments<'_> {
    #[inline(always)]
    fn meet<S: Simd>(&self, s: S, lanes: S::I, pages: S::I, extents: [[S::F; 4]; 2]) -> (S::M, [S::F; 2]) {
        let ([[west, north, east, south], [bottom, top, ..]], segment @ [start, course]) =
            (extents, self.read(s, lanes));
        let low = [west, if self.has_grids { s.splat(f32::NEG_INFINITY) } else { bottom }, north];
        let span @ [enter, leave] = clip(segment, low, [east, top, south]);
        let mut pair = enter.le(leave) & bottom.le(top);
        if pair.any() {
            // Many pages and stretches may find one layer. Only those where the segment enters its box report it.
            if self.has_stretches {
                let [from, to, ..] = self.stretch(s, lanes);
                pair = pair & enter.ge(from) & enter.lt(to);
            }
            let column = self.layout.page(0, (start[0] + course[0] * enter).max(west).min(east));
            let row = self.layout.page(1, (start[2] + course[2] * enter).max(north).min(south));
            pair = pair & (pages.equals(ANY_PAGE) | pages.eq(page_key(column, row)));
        }
        (pair, span)
    }
}

/// A block's way through one tier.
struct March<'a, 'b> {
    broad: BroadPhase<'a, Segments<'b>>,
    index: &'a Index,
    tier: &'a Tier,
    /// Lane; where its next stretch starts, and how long that is; and where it leaves the tier.
    active: Queue<'a, 4>,
    /// Lane, row, last row, column and last column. A row starts with its column past the last.
    scanning: Queue<'a, 5>,
    /// The lanes that would cross more pages than there are layers, as between islands, and so test every layer.
    unindexed: Queue<'a, 1>,
}

impl March<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, s: S, len: usize) {
        let mut hull = Some(self.tier.hull(&self.index.extents));
        self.active.len = len;
        while self.active.len > 0 {
            step!(s, self.start_stretches(s, hull.take()));
            while let Some(pages) =
                self.tier.pages.as_ref().filter(|_| self.scanning.len + self.broad.walking.len > 0)
            {
                if self.broad.walking.len > len || self.scanning.len == 0 {
                    self.broad.walk(s, &pages.lists);
                }
                let len = self.scanning.restart();
                for at in s.vectors(len) {
                    let (row, segments) = (self.scanning.read(s, at), &self.broad.volumes);
                    let segment = step!(s, (segments.read(s, row[0]), segments.stretch(s, row[0])));
                    step!(s, self.scan(s, pages, (row, s.live(at, len)), segment));
                }
            }
            let unindexed = self.unindexed.restart();
            for &slot in self.tier.slots.iter().take_while(|_| unindexed > 0) {
                for at in s.vectors(unindexed) {
                    let row = [
                        self.unindexed.read(s, at)[0],
                        s.splat_int(slot),
                        s.splat_int(ANY_PAGE),
                        s.splat_int(0),
                    ];
                    self.broad.walking.push_first(s, S::WIDTH.min(unindexed - at), row);
                }
                self.broad.walk(s, Lists::NONE);
            }
            self.broad.flush();
        }
    }

    /// Sends each active lane to scan its next stretch, and keeps those that have more after it. The first round comes
    /// with the box around the tier, and takes the block in place.
    #[inline(always)]
    fn start_stretches<S: Simd>(&mut self, s: S, hull: Option<Extent>) {
        let len = self.active.restart();
        for at in s.vectors(len) {
            let [mut lanes, from, length, leave] = self.active.read(s, at);
            let mut course = [from.as_float_bits(), length.as_float_bits(), leave.as_float_bits()];
            if hull.is_some() {
                lanes = s.lane_numbers(at);
            }
            let segment @ [_, [.., reach]] = step!(s, self.broad.volumes.read(s, lanes));
            if let Some(hull) = &hull {
                course = step!(s, self.first_stretch(s, segment, hull));
            }
            let [from, length, leave] = course;
            let (length, leave) = (length.max(from * ERROR + 1e-30), leave.min(reach));
            let (to, live) = (from + length, s.live(at, len) & from.le(leave));
            if !live.any() {
                continue;
            }
            let [.., error, radius] = self.broad.volumes.stretch(s, lanes);
            let (scans, [north, south]) = step!(s, self.rows(s, segment, [from, to.min(leave), error], live));
            let (stretch, goes_on) =
                ([from, scans.select(to, f32::INFINITY), error, radius], scans & to.le(leave));
            self.unindexed.push(s, live & !scans, [lanes]);
            if goes_on.any() {
                self.active.push(
                    s,
                    goes_on,
                    [lanes, to.to_bits(), (length * 3.0).to_bits(), leave.to_bits()],
                );
                self.broad.volumes.has_stretches = true;
            }
            if hull.is_some() {
                s.store_quads(self.broad.volumes.stretches, at, stretch);
            } else {
                let (lanes, from, to) = (s.spill_int(lanes), s.spill(from), s.spill(stretch[1]));
                for row in 0..S::WIDTH.min(len - at) {
                    self.broad.volumes.stretches[lanes[row] as usize][..2]
                        .copy_from_slice(&[from[row], to[row]]);
                }
            }
            if let Some(pages) = &self.tier.pages {
                let row = [lanes, north, south, s.splat_int(1), s.splat_int(0)];
                step!(s, self.scan(s, pages, (row, scans), (segment, stretch)));
            }
        }
    }

    /// Where each segment enters the box around the tier, how long its first stretch is, and where it leaves.
    #[inline(always)]
    fn first_stretch<S: Simd>(
        &self,
        s: S,
        segment @ [_, [dx, dy, dz, _]]: [[S::F; 4]; 2],
        hull: &Extent,
    ) -> [S::F; 3] {
        let (Segments { has_grids, layout, .. }, Extent { rect, bottom, top, .. }) =
            (&*self.broad.volumes, *hull);
        let (bottom, pitch) = (if *has_grids { f32::NEG_INFINITY } else { bottom }, layout.pitch());
        let low = [s.splat(rect.min[0]), s.splat(bottom), s.splat(rect.min[1])];
        let [enter, leave] = clip(segment, low, [s.splat(rect.max[0]), s.splat(top), s.splat(rect.max[1])]);
        // A steep segment may pass many storeys within one page, so its first stretch is a storey or two.
        let rise = if *has_grids { f32::INFINITY } else { (2.0 * self.tier.thickness).max(pitch / 8.0) };
        let run = s.splat(FIRST_STRETCH[usize::from(*has_grids)] * pitch) / dx.abs().max(dz.abs());
        [enter, run.min(s.splat(rise) / dy.abs()), leave]
    }

    /// The `live` lanes whose stretches are worth scanning, and their first and last rows of pages.
    #[inline(always)]
    fn rows<S: Simd>(
        &self,
        s: S,
        [start, course]: [[S::F; 4]; 2],
        [from, to, error]: [S::F; 3],
        mut live: S::M,
    ) -> (S::M, [S::I; 2]) {
        let mut spans = [[s.splat_int(0); 2]; 2];
        let Some(Pages { layout, .. }) = &self.tier.pages else { return (s.mask(0), spans[1]) };
        let padding = start[3] + error * 2.0;
        for (axis, span) in spans.iter_mut().enumerate() {
            let ends = [start[2 * axis] + course[2 * axis] * from, start[2 * axis] + course[2 * axis] * to];
            let (low, high) = (ends[0].min(ends[1]) - padding, ends[0].max(ends[1]) + padding);
            live = live & layout.resolves(axis, low) & layout.resolves(axis, high);
            *span = [layout.page(axis, low), layout.page(axis, high)];
        }
        let [[west, east], [north, south]] = spans;
        let pages = (east - west + (south - north)).to_float() * (padding * (2.0 / layout.pitch()) + 1.0);
        (live & pages.le(s.splat(2.0 * self.tier.slots.len() as f32)), [north, south])
    }

    /// Queues the list of each `live` lane's page, and moves it on to the next.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        s: S,
        pages: &Pages,
        ([lanes, row, last_row, mut column, mut last], live): ([S::I; 5], S::M),
        ([[x, _, z, padding], [dx, _, dz, reach]], [from, to, error, _]): ([[S::F; 4]; 2], [S::F; 4]),
    ) {
        // The part of the stretch that is near the row, and the steps that are near that part.
        let (layout, padding) = (pages.layout, padding + error * 2.0);
        let (rate, to, margin) =
            (s.splat(1.0) / nonzero(dz), to.min(reach).max(from), padding + layout.rounding());
        let at_low = ((layout.row_start(row) - z - margin) * rate).max(from).min(to);
        let at_high = ((layout.row_start(row + 1) - z + margin) * rate).max(from).min(to);
        let (mut steps, hull) = ([[row; 2]; 2], &pages.hull.rect);
        for (axis, (start, pace)) in [(x, dx), (z, dz)].into_iter().enumerate() {
            let (first, second) = (start + pace * at_low, start + pace * at_high);
            let low = (first.min(second) - padding).clamp(hull.min[axis], hull.max[axis]);
            let high = (first.max(second) + padding).clamp(hull.min[axis], hull.max[axis]);
            steps[axis] = [layout.step(axis, low), layout.step(axis, high)];
        }
        let starts_row = column.eq(last + 1);
        column = starts_row.select(steps[0][0] >> layout.shift, column);
        last = starts_row.select(steps[0][1] >> layout.shift, last);
        let ([lists, occupancy], ends_row) = (pages.read(s, column, row), column.eq(last));
        let parts = layout.parts([column, row], steps);
        let is_occupied = live & !(occupancy & parts).equals(0);
        self.broad.walking.push(s, is_occupied, [lanes, lists, page_key(column, row), parts]);
        let next = [lanes, ends_row.select(row + 1, row), last_row, column + 1, last];
        self.scanning.push(s, live & !(ends_row & row.eq(last_row)), next);
    }
}
