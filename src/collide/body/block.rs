//! The broad phase of a block of moves: for each lane, a list of the grids and of the meshes' leaves that are near it.

use std::mem::{MaybeUninit, replace};

use super::course::{Measures, skin_widths};
use super::gentle::{Courses, Verdicts, headroom, judge, prefetch};
use super::nearby::Nearby;
use super::packet::Packet;
use crate::batch::{Amount, LaneSet, RayBlock, chunks};
use crate::geometry::PACKET;
use crate::grid::HeightGrid;
use crate::ids::LayerId;
use crate::math::vector::{load, store};
use crate::mesh::TriangleMesh;
use crate::mesh::bvh::tree::FAN;
use crate::mesh::bvh::visits::{Room, index_of, lane_of, prefetch_ahead, visit_leaves};
use crate::shape::Shape;
use crate::simd::{
    Engine, Floats, Ints, Mask, NAN, Owners, Scalar, Simd, Staging, dispatch, each, enter, set_bits, step,
};
use crate::terrain::{Kinds, Layer, Layers, PairPacket, SEGMENTS, SegmentRoom, Transform, Transforms, View};

/// The most moves in a block.
pub(crate) const BODIES: usize = SEGMENTS;
/// A block whose pieces do not fit is cut shorter. At the least length, the lanes that are left over gather their own.
const PIECES: usize = 4 * BODIES;
const LEAST_BODIES: usize = 8;
/// In place of a leaf's index: a grid's cells, or a grid that is gentle and so needs none.
pub(super) const CELLS: u32 = u32::MAX;
pub(super) const GENTLE: u32 = u32::MAX - 1;
/// The widest region that is listed, in the body's size.
const FURTHEST: f32 = 256.0;
const END: u16 = u16::MAX;

/// A link of a lane's list. A ground that is not a terrain has no layer.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(super) struct Piece<'a> {
    pub(super) layer: Option<&'a Layer>,
    pub(super) leaf: u32,
    pub(super) next: u16,
}

/// Where a lane on open ground ends. A grid's material is read only if it is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Underfoot<'a> {
    Triangle(Option<&'a Layer>, u32),
    Named(LayerId, u8),
}

pub(crate) struct Block<'a> {
    /// The x, y and z of the feet, and of the moves. A NaN leaves a lane out.
    pub(crate) moves: [[f32; BODIES]; 6],
    /// For the lanes on open ground, the x, y and z of their feet and of the ground's normal where they end.
    pub(crate) ends: [[f32; BODIES]; 6],
    pub(super) measures: [[f32; BODIES]; 8],
    /// [`Courses`], with the radius and bottom of what matters on open ground in the last two places.
    pub(super) courses: [[[f32; 4]; BODIES]; 3],
    pub(super) nearby: Nearby<'a>,
    /// The lane whose triangles that holds.
    pub(super) listed: usize,
    pub(super) pieces: [Piece<'a>; PIECES],
    /// It counts those that did not fit too.
    piece_count: usize,
    /// How many lanes like the last there is room for.
    pub(crate) capacity: usize,
    pub(super) heads: [u16; BODIES],
    pub(super) grounds: [Underfoot<'a>; BODIES],
    pub(super) unlisted: LaneSet,
    /// For each lane, the sum of its grids' [tallies](Verdicts::tally), and 2 more if it rises.
    tallies: [u32; BODIES],
    /// The lanes whose tally is 1, and those that are near a mesh.
    pub(super) standing: LaneSet,
    near_mesh: LaneSet,
    rough: LaneSet,
    at_seam: LaneSet,
    /// The lanes that have a grid overhead.
    covered: LaneSet,
}

impl<'a> Block<'a> {
    #[inline(always)]
    pub(crate) fn new(view: View<'a>, engine: Engine, measures: Measures) -> Self {
        let none = LaneSet::default();
        Self {
            moves: [[0.0; BODIES]; 6],
            ends: [[0.0; BODIES]; 6],
            measures: measures.to_array().map(|measure| [measure; BODIES]),
            courses: [[[0.0; 4]; BODIES]; 3],
            nearby: Nearby::new(view, engine),
            listed: BODIES,
            pieces: [Piece { layer: None, leaf: 0, next: 0 }; PIECES],
            piece_count: 0,
            capacity: BODIES,
            heads: [END; BODIES],
            grounds: [Underfoot::Triangle(None, 0); BODIES],
            unlisted: none,
            standing: none,
            tallies: [0; BODIES],
            near_mesh: none,
            rough: LaneSet::ALL,
            at_seam: none,
            covered: none,
        }
    }

    /// The radius and the height of each lane, which its other measures must follow.
    #[inline(always)]
    pub(crate) fn sizes(&mut self) -> [&mut [f32; BODIES]; 2] {
        let [size, _, _, _, height, ..] = &mut self.measures;
        [size, height]
    }

    /// Leaves out the bodies that do not `exist`.
    #[inline(always)]
    pub(crate) fn set_measures<S: Simd>(&mut self, s: S, at: usize, measures: Measures<S::F>, exist: S::M) {
        store(s, &mut self.measures, at, measures.to_array());
        let x = s.load(&self.moves[0], at);
        s.store(&mut self.moves[0], at, exist.select(x, NAN));
    }

    /// Finds what is near the first `len` moves, and gives those that stay on a gentle grid with nothing else near. With
    /// `None`, it needs another search, of no more than its new `capacity`.
    #[inline(never)]
    pub(crate) fn search(&mut self, len: usize) -> Option<LaneSet> {
        (self.piece_count, self.heads, self.listed) = (0, [END; BODIES], BODIES);
        (self.unlisted, self.standing, self.near_mesh, self.rough, self.at_seam, self.covered) =
            Default::default();
        let (engine, mut axes) = (self.nearby.engine, [[0.0; BODIES]; 5]);
        let mut room = const { MaybeUninit::uninit() };
        let room = Staging::several(&mut room);
        dispatch!(engine, |s| for at in s.vectors(len) {
            step!(s, self.plan_courses(s, at, &mut axes));
        });
        match self.nearby.view {
            View::Shape(Shape::Grid(grid)) => dispatch!(engine, |s| {
                let (tile, grid) = (
                    &(grid.tile().splat(s), Transform::IDENTITY.splat(s), s.splat(0.0)),
                    &HeightGrid::of_lanes(s, grid, 0),
                );
                for lanes in s.vectors(len).map(|at| s.lane_numbers(at)) {
                    step!(s, prefetch(s, tile, grid, self.load(s, lanes)));
                }
                for at in s.vectors(len) {
                    let lanes = s.lane_numbers(at);
                    let verdicts = enter!(s, judge(s, tile, grid, self.load(s, lanes)));
                    self.add_grids(s, verdicts, s.live(at, len), |row| (at + row, None));
                }
            }),
            View::Shape(Shape::Mesh(mesh)) => {
                for lanes in chunks(len, PACKET) {
                    let numbers = std::array::from_fn(|row| (lanes.start + row) as u32);
                    self.search_meshes(&[mesh; PACKET], (&numbers, lanes.len()), None, room);
                }
            }
            View::Terrain(layers) => self.search_layers(layers, (&axes, len), room),
        }
        let fitting = len * (PIECES * 7 / 8) / self.piece_count.max(1);
        self.capacity = (fitting - fitting % LEAST_BODIES).clamp(LEAST_BODIES, BODIES);
        if self.piece_count > PIECES && self.capacity < len {
            return None;
        }
        // Under a grid, only a mesh's floor makes a cave.
        for lane in self.covered.iter() {
            let may_be_on_grid =
                self.at_seam.has(lane) || self.unlisted.has(lane) || self.has_gentle_grid(lane);
            self.rough.add(lane, may_be_on_grid.into());
        }
        for lane in self.at_seam.iter() {
            if self.rough.has(lane) || self.unlisted.has(lane) || !self.is_on_one_surface(lane) {
                self.rough.add(lane, 1);
                self.tallies[lane] += 2;
            }
        }
        dispatch!(engine, |s| for at in s.vectors(len) {
            let tallies = s.load_int(&self.tallies, at);
            self.standing.add(at, tallies.equals(1).bits());
            // One that is off its only grid, or has none, has no sheet to follow.
            let is_off = tallies.equals(0) | tallies.equals(2);
            self.rough.add(at, is_off.bits() & !(self.near_mesh.bits(at) | self.at_seam.bits(at)));
        });
        self.standing = self.standing.without(self.unlisted);
        Some(self.standing.without(self.near_mesh))
    }

    /// Works out a vector of regions, and the vertical segments that the broad phase takes for them.
    #[inline(always)]
    fn plan_courses<S: Simd>(&mut self, s: S, at: usize, axes: &mut [[f32; BODIES]; 5]) {
        let ([x, y, z, dx, dy, dz], measures) =
            (load(s, &self.moves, at), Measures::new(load(s, &self.measures, at)));
        let skin = skin_widths([x, y, z], measures.size);
        let ([radius, low, high], [open_radius, open_low]) = measures.regions([dx, dy, dz], skin);
        let is_listed = (x + y + z + dy).is_finite()
            & radius.lt(measures.size * FURTHEST)
            & (high - low + radius).lt(s.splat(1e9));
        self.unlisted.add(at, (!is_listed).bits());
        let rises = dy.gt(s.splat(0.0));
        self.rough.add(at, (!is_listed | rises | measures.held.lt(measures.gentle * 0.99)).bits());
        s.store_int(&mut self.tallies, at, rises.select(s.splat_int(2), 0));
        let quads =
            [[x, y, z, measures.gentle], [dx, dz, radius, low], [high, skin * 0.5, open_radius, open_low]];
        for (column, quad) in self.courses.iter_mut().zip(quads) {
            s.store_quads(column, at, quad);
        }
        let inset = radius.min((high - low) * 0.5);
        for (column, part) in
            axes.iter_mut().zip([x + dx * 0.5, z + dz * 0.5, y + (low + inset), y + (high - inset), radius])
        {
            s.store(column, at, part);
        }
        s.store(&mut self.ends[0], at, x + dx + 0.0);
        s.store(&mut self.ends[2], at, z + dz + 0.0);
    }

    /// The lanes that may meet more than gentle sheets, of grids or of meshes, or are on none: before a search, all of them.
    /// Any other that is on the highest sheet stays on it.
    #[inline]
    pub(crate) fn rough(&self) -> LaneSet {
        self.rough
    }

    /// Where one of those others looks down from for the highest sheet, at the start and at the end of its move.
    #[inline(always)]
    pub(crate) fn looks(&self, lane: usize) -> [[f32; 3]; 2] {
        let ([x, y, z, _], low) = (self.courses[0][lane], self.courses[2][lane][3]);
        [[x, y + self.headroom(lane), z], [self.ends[0][lane], y - low, self.ends[2][lane]]]
    }

    #[inline(always)]
    fn headroom(&self, lane: usize) -> f32 {
        headroom(self.load(Scalar, Scalar.splat_int(lane as u32))).0
    }

    /// Whether a lane's feet begin at a height.
    #[inline(always)]
    pub(crate) fn begins_at(&self, lane: usize, height: f32) -> bool {
        (self.courses[0][lane][1] - height).abs() <= self.courses[2][lane][1]
    }

    /// Puts a lane on open ground.
    #[inline(always)]
    pub(crate) fn end_on(&mut self, lane: usize, (height, normal): (f32, [f32; 3]), ground: Underfoot<'a>) {
        let [_, heights, _, x, y, z] = &mut self.ends;
        (heights[lane], [x[lane], y[lane], z[lane]], self.grounds[lane]) = (height, normal, ground);
    }

    #[inline(always)]
    fn load<S: Simd>(&self, s: S, lanes: S::I) -> Courses<S::F> {
        let [a, b, c] = &self.courses;
        [
            s.gather_quads(a.as_flattened(), lanes << 2),
            s.gather_quads(b.as_flattened(), lanes << 2),
            s.gather_quads(c.as_flattened(), lanes << 2),
        ]
    }

    #[inline(always)]
    fn push(&mut self, lane: usize, layer: Option<&'a Layer>, leaf: u32) {
        match self.pieces.get_mut(self.piece_count) {
            Some(piece) => {
                *piece = Piece { layer, leaf, next: replace(&mut self.heads[lane], self.piece_count as u16) }
            }
            None => self.unlisted.add(lane, 1),
        }
        self.piece_count += 1;
    }

    /// Takes `len` vertical segments through a terrain's broad phase.
    #[inline(never)]
    fn search_layers(
        &mut self,
        layers: Layers<'a>,
        (axes, len): (&[[f32; BODIES]; 5], usize),
        room: &mut Room,
    ) {
        let [x, z, bottom, top, padding] = axes.each_ref().map(|column| &column[..len]);
        let axes =
            RayBlock { radius: Amount::Each(padding), ..RayBlock::new([x, bottom, z], [x, top, z], true) };
        layers.for_each_pair(
            self.nearby.engine,
            Kinds::All,
            (&axes, LaneSet::ALL.without(self.unlisted)),
            Staging::several(&mut const { MaybeUninit::<SegmentRoom>::uninit() }),
            &mut |_, pairs| match pairs.layers[0].shape() {
                Shape::Mesh(first) => {
                    self.search_meshes(&pairs.meshes(first).0, (&pairs.lanes, pairs.len), Some(pairs), room)
                }
                Shape::Grid(first) => self.search_tiles(layers, pairs, first),
            },
        );
    }

    #[inline(never)]
    fn search_tiles(&mut self, layers: Layers<'a>, pairs: &PairPacket<'a>, first: &'a HeightGrid) {
        dispatch!(self.nearby.engine, |s| for at in s.vectors(pairs.len) {
            let (tiles, grids) =
                (&step!(s, pairs.tiles(s, layers.terrain, at)), &pairs.grids(s, (layers.terrain, first), at));
            let verdicts = enter!(s, judge(s, tiles, grids, self.load(s, s.load_int(&pairs.lanes, at))));
            let pair = |row: usize| (pairs.lanes[at + row] as usize, Some(pairs.layers[at + row]));
            step!(s, self.add_grids(s, verdicts, s.live(at, pairs.len), pair));
        });
    }

    #[inline(always)]
    fn add_grids<S: Simd>(
        &mut self,
        s: S,
        verdicts: Verdicts<S::F>,
        live: S::M,
        pair: impl Fn(usize) -> (usize, Option<&'a Layer>),
    ) {
        let Verdicts { is_near, clearance, is_gentle, has_seam, tally, holds_end, surface } = verdicts;
        let ([x, y, z], triangles) = (surface.slopes.normal(), s.spill_int(surface.triangle));
        let (height, x, y, z) = (s.spill(surface.height + 0.0), s.spill(x), s.spill(y), s.spill(z));
        let (gentle, tallies) = (is_gentle.bits(), s.spill_int(tally));
        for row in set_bits((live & is_near).bits()) {
            let (lane, layer) = pair(row);
            let lane = lane % BODIES;
            self.push(lane, layer, if gentle >> row & 1 == 1 { GENTLE } else { CELLS });
            self.tallies[lane] += tallies[row];
        }
        for row in set_bits((live & is_near & !is_gentle).bits()) {
            let lane = pair(row).0 % BODIES;
            let lanes = match has_seam.bits() >> row & 1 == 1 {
                true => &mut self.at_seam,
                false if s.spill(clearance)[row] > self.headroom(lane) * 1.01 => &mut self.covered,
                false => &mut self.rough,
            };
            lanes.add(lane, 1);
        }
        for row in set_bits((live & is_near & holds_end).bits()) {
            let (lane, layer) = pair(row);
            let ground = Underfoot::Triangle(layer, triangles[row]);
            self.end_on(lane % BODIES, (height[row], [x[row], y[row], z[row]]), ground);
        }
    }

    /// Takes `len` pairs of a lane and a mesh down their trees. A ground that is not a terrain has no `pairs`.
    #[inline(never)]
    fn search_meshes(
        &mut self,
        meshes: &[&'a TriangleMesh; PACKET],
        (lanes, len): (&[u32; PACKET], usize),
        pairs: Option<&PairPacket<'a>>,
        room: &mut Room,
    ) {
        let (mut packet, meshes) = (Packet::default(), each(meshes));
        // The broad phase of a terrain has left out the lanes that are not listed.
        let unlisted = if pairs.is_some() { 0 } else { self.unlisted.bits(lanes[0] as usize) };
        let wanted = u32::MAX >> (PACKET - len) & !unlisted;
        let mut searched = wanted;
        dispatch!(self.nearby.engine, |s| {
            for at in s.vectors(len) {
                let transforms = match pairs {
                    Some(pairs) => step!(s, pairs.transforms(s, at)),
                    None => Transforms::identity(s.splat(0.0)),
                };
                step!(s, packet.set(s, at, &transforms, self.load(s, s.load_int(lanes, at))));
            }
            let visits = visit_leaves(s, meshes, &packet.boxes, len, &mut searched, room);
            enter!(s, self.add_leaves(s, (meshes, &packet), visits, (lanes, pairs)));
        });
        for lane in set_bits(wanted & !searched).map(|row| lanes[row] as usize) {
            self.unlisted.add(lane, 1);
            self.rough.add(lane, 1);
        }
    }

    /// A gentle leaf is listed unread. The others are culled in a second loop, which prefetches them and has no branch.
    #[inline(always)]
    fn add_leaves<S: Simd>(
        &mut self,
        s: S,
        (meshes, packet): (impl Owners<'a, TriangleMesh>, &Packet),
        visits: &mut [u32],
        (lanes, pairs): (&[u32; PACKET], Option<&PairPacket<'a>>),
    ) {
        let grades = |visit| &meshes.of(lane_of(visit)).grades[index_of(visit)];
        let leaf = |visit| &meshes.of(lane_of(visit)).leaves()[index_of(visit)];
        let lane = |visit| lanes[lane_of(visit)] as usize;
        let list = |block: &mut Self, visit, [is_met, is_rough]: [bool; 2]| {
            block.push(lane(visit), pairs.map(|pairs| pairs.layers[lane_of(visit)]), index_of(visit) as u32);
            block.near_mesh.add(lane(visit), is_met.into());
            block.rough.add(lane(visit), is_rough.into());
        };
        let mut len = 0;
        for at in 0..visits.len() {
            match packet.is_gentle(lane_of(visits[at]), grades(visits[at])) {
                true => list(self, visits[at], [true, false]),
                false => (visits[len], len) = (visits[at], len + 1),
            }
        }
        let (read, mut len) = (len, 0);
        for at in 0..read {
            prefetch_ahead::<S, _>(meshes, TriangleMesh::leaves, &visits[..read], at);
            let (visit, mut near) = (visits[at], 0);
            for at in s.vectors(FAN) {
                near |= leaf(visit).overlapping(s, at, &packet.boxes.get(lane_of(visit))).bits();
            }
            (visits[len], len) = (visit, len + usize::from(near != 0));
        }
        for &visit in &visits[..len] {
            let meets = match self.rough.has(lane(visit)) {
                true => [true; 2],
                false => step!(s, packet.meets(s, lane_of(visit), (leaf(visit), grades(visit)))),
            };
            list(self, visit, meets);
        }
    }
}
