//! The broad phase of a block of moves: for each lane, a list of the grids and of the meshes' leaves that are near it.

use std::mem::MaybeUninit;

use glam::Vec3;

use super::gentle::{Course, Verdicts, judge};
use super::nearby::Nearby;
use super::placed::Placed;
use super::probes::{Face, Surroundings};
use crate::batch::{Amount, Bounds, LaneSet, RayBlock, chunks};
use crate::geometry::PACKET;
use crate::ids::LayerId;
use crate::mesh::TriangleMesh;
use crate::mesh::bvh::tree::{FAN, Node};
use crate::mesh::bvh::visits::{BoxTest, Room, index_of, lane_of, prefetch_ahead, visit_leaves};
use crate::shape::Shape;
use crate::simd::{Engine, Mask, Owners, Simd, Staging, dispatch, each, enter, set_bits};
use crate::terrain::{Kinds, Layer, PairPacket, SEGMENTS, Transform, View};

/// The most moves in a block.
pub(crate) const BODIES: usize = SEGMENTS;
/// The lanes whose pieces do not fit gather their own.
const PIECES: usize = 6 * BODIES;
/// In place of a leaf's index: a grid's cells, or a grid that is gentle and so needs none.
const CELLS: u32 = u32::MAX;
const GENTLE: u32 = u32::MAX - 1;
const END: u16 = u16::MAX;

/// A link of a lane's list. A ground that is not a terrain has no layer.
#[derive(Clone, Copy)]
struct Piece<'a> {
    layer: Option<&'a Layer>,
    leaf: u32,
    next: u16,
}

/// Where a move over open ground ends.
#[derive(Clone, Copy)]
pub(crate) struct Open<'a> {
    pub(crate) height: f32,
    pub(crate) normal: [f32; 3],
    pub(crate) face: Face<'a>,
}

pub(crate) struct Block<'a> {
    /// With one to spare, as each is loaded as three quads.
    pub(crate) courses: [Course; BODIES + 1],
    pub(crate) nearby: Nearby<'a>,
    pieces: [Piece<'a>; PIECES],
    piece_count: usize,
    heads: [u16; BODIES],
    unlisted: LaneSet,
    /// The lanes that begin on a gentle grid, with its height, normal and triangle where they end.
    standing: LaneSet,
    ends: [([f32; 4], u32); BODIES],
}

/// The regions of a packet of pairs, in their meshes' own coordinates.
struct Boxes([Bounds; PACKET]);

impl BoxTest for Boxes {
    #[inline(always)]
    fn boxes_met<S: Simd>(&self, s: S, lane: usize, node: &Node) -> u32 {
        node.overlapping(s, &self.0[lane])
    }
}

impl<'a> Block<'a> {
    #[inline(always)]
    pub(crate) fn new(view: View<'a>, engine: Engine) -> Self {
        Self {
            courses: [Course::NONE; BODIES + 1],
            nearby: Nearby::new(view, engine),
            pieces: [Piece { layer: None, leaf: 0, next: 0 }; PIECES],
            piece_count: 0,
            heads: [END; BODIES],
            unlisted: LaneSet::default(),
            standing: LaneSet::default(),
            ends: [([0.0; 4], 0); BODIES],
        }
    }

    /// Finds what is near the first `len` courses.
    #[inline(never)]
    pub(crate) fn search(&mut self, len: usize) {
        (self.piece_count, self.heads) = (0, [END; BODIES]);
        (self.unlisted, self.standing) = Default::default();
        for (lane, course) in self.courses[..len].iter().enumerate() {
            self.unlisted.add(lane, (!(course.reach < 1e9 && course.high - course.low < 1e9)).into());
        }
        let (engine, mut room) = (self.nearby.engine, MaybeUninit::uninit());
        let room = Staging::several(&mut room);
        match self.nearby.view {
            View::Shape(Shape::Grid(grid)) => dispatch!(engine, |s| for at in s.vectors(len) {
                let (lanes, tile) =
                    (s.lane_numbers(at), (grid.tile().splat(s), Transform::IDENTITY.splat(s), 0.0));
                let verdicts = enter!(s, judge(s, tile, (grid, lanes), self.load(s, lanes)));
                self.add_grids(s, verdicts, s.live(at, len), |row| (at + row, None));
            }),
            View::Shape(Shape::Mesh(mesh)) => {
                for lanes in chunks(len, PACKET) {
                    self.search_meshes(&[mesh; PACKET], lanes.len(), &|row| (lanes.start + row, None), room);
                }
            }
            View::Terrain(layers) => {
                let [mut x, mut z, mut bottom, mut top, mut padding] = [[0.0; BODIES]; 5];
                for (lane, course) in self.courses[..len].iter().enumerate() {
                    let ([from, to], radius) = course.region().as_segment(course.feet.into());
                    [x[lane], z[lane], bottom[lane], top[lane], padding[lane]] =
                        [from.x, from.z, from.y, to.y, radius];
                }
                let axes = RayBlock::new([&x, &bottom, &z], [&x, &top, &z], true);
                let axes = RayBlock { radius: Amount::Each(&padding), ..axes }.lanes(0..len);
                let lanes = LaneSet::ALL.without(self.unlisted);
                layers.for_each_pair(engine, Kinds::All, (&axes, lanes), &mut |_, pairs| {
                    let pair = |row: usize| (pairs.lanes[row] as usize, Some(pairs.layers[row]));
                    match pairs.layers[0].shape() {
                        Shape::Mesh(first) => {
                            self.search_meshes(&pairs.meshes(first).0, pairs.len, &pair, room)
                        }
                        Shape::Grid(_) => self.search_tiles(pairs),
                    }
                });
            }
        }
    }

    /// The end of a move that begins on a gentle grid, and has nothing else near it.
    #[inline]
    pub(crate) fn open(&self, lane: usize) -> Option<Open<'a>> {
        let (piece, ([height, normal @ ..], triangle)) =
            (self.pieces.get(self.heads[lane] as usize)?, self.ends[lane]);
        let is_open = piece.next == END && self.standing.has(lane) && !self.unlisted.has(lane);
        Some(Open { height, normal, face: self.placed(piece).filter(|_| is_open)?.face(triangle) })
    }

    /// Lists a lane's triangles.
    pub(crate) fn surroundings(&mut self, lane: usize, feet: Vec3, radius: f32) -> &mut Nearby<'a> {
        self.nearby.restart(feet, radius, LayerId::NONE);
        if self.unlisted.has(lane) {
            return &mut self.nearby;
        }
        self.nearby.open(self.courses[lane].region());
        // A list that overflows is dropped, and each test then gathers its own.
        let (mut next, mut last, overflow) = (self.heads[lane], None, &mut |_: &_| {});
        while let Some((piece, layer)) =
            self.pieces.get(next as usize).and_then(|piece| Some((*piece, self.placed(piece)?)))
        {
            let (_, relative) = match &last {
                Some(known @ (id, _)) if *id == layer.id => known,
                _ => last.insert((layer.id, self.nearby.add_layer(layer, overflow))),
            };
            match (layer.shape, piece.leaf) {
                (Shape::Grid(_), GENTLE) => {}
                (Shape::Grid(grid), _) => self.nearby.add_cells((layer, relative), grid, overflow),
                (Shape::Mesh(mesh), leaf) => {
                    self.nearby.add_leaf((layer, relative), &mesh.leaves()[leaf as usize], overflow)
                }
            }
            next = piece.next;
        }
        &mut self.nearby
    }

    #[inline(always)]
    fn placed(&self, piece: &Piece<'a>) -> Option<Placed<'a>> {
        match self.nearby.view {
            View::Shape(shape) => Some(shape.into()),
            View::Terrain(_) => piece.layer.map(Placed::from),
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, s: S, lanes: S::I) -> [[S::F; 4]; 3] {
        s.gather_records(bytemuck::must_cast_slice(&self.courses), lanes * (size_of::<Course>() as u32 / 4))
    }

    #[inline(always)]
    fn push(&mut self, lane: usize, layer: Option<&'a Layer>, leaf: u32) {
        let Some(piece) = self.pieces.get_mut(self.piece_count) else { return self.unlisted.add(lane, 1) };
        *piece =
            Piece { layer, leaf, next: std::mem::replace(&mut self.heads[lane], self.piece_count as u16) };
        self.piece_count += 1;
    }

    #[inline(never)]
    fn search_tiles(&mut self, pairs: &PairPacket<'a>) {
        let (View::Terrain(layers), Some(first)) = (self.nearby.view, pairs.layers[0].grid()) else { return };
        let grids = pairs.layers.map(|layer| &**layer.grid().unwrap_or(first));
        dispatch!(self.nearby.engine, |s| for at in s.vectors(pairs.len) {
            let (tiles, frame) = layers.terrain.grids.index.tiles::<_, 3>(s, s.load_int(&pairs.slots, at));
            let (owners, courses) =
                ((each(&grids), s.lane_numbers(at)), self.load(s, s.load_int(&pairs.lanes, at)));
            let verdicts = enter!(s, judge(s, (tiles, frame, 2.0 * pairs.tolerance), owners, courses));
            self.add_grids(s, verdicts, s.live(at, pairs.len), |row| {
                (pairs.lanes[at + row] as usize, Some(pairs.layers[at + row]))
            });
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
        let Verdicts { is_near, is_gentle, holds_feet, surface } = verdicts;
        let ([x, y, z], triangles) = (surface.slopes.normal(), s.spill_int(surface.triangle));
        let (height, x, y, z) = (s.spill(surface.height + 0.0), s.spill(x), s.spill(y), s.spill(z));
        let (gentle, standing) = (is_gentle.bits(), (is_gentle & holds_feet).bits());
        for row in set_bits((live & is_near).bits()) {
            let (lane, layer) = pair(row);
            self.push(lane, layer, if gentle >> row & 1 == 1 { GENTLE } else { CELLS });
            self.standing.add(lane, standing >> row & 1);
            self.ends[lane] = ([height[row], x[row], y[row], z[row]], triangles[row]);
        }
    }

    /// Takes `len` pairs of a lane and a mesh down their trees.
    #[inline(never)]
    fn search_meshes(
        &mut self,
        meshes: &[&'a TriangleMesh; PACKET],
        len: usize,
        pair: &dyn Fn(usize) -> (usize, Option<&'a Layer>),
        room: &mut Room,
    ) {
        let (mut boxes, mut pairs, mut wanted) =
            (Boxes([Bounds { min: [0.0; 3], max: [0.0; 3] }; PACKET]), [(0, None); PACKET], 0);
        for row in 0..len {
            let (lane, layer) = pair(row);
            let (course, placed) =
                (&self.courses[lane], layer.map_or(Shape::Mesh(meshes[row]).into(), Placed::from));
            (pairs[row], boxes.0[row]) =
                ((lane, layer), placed.relative_to(Vec3::from(course.feet)).own_box(&course.region()));
            wanted |= u32::from(!self.unlisted.has(lane)) << row;
        }
        let (meshes, mut searched) = (each(meshes), wanted);
        dispatch!(self.nearby.engine, |s| {
            let visits = visit_leaves(s, meshes, &boxes, len, &mut searched, room);
            enter!(s, self.add_leaves(s, meshes, visits, &boxes, &pairs));
        });
        set_bits(wanted & !searched).for_each(|row| self.unlisted.add(pairs[row].0, 1));
    }

    #[inline(always)]
    fn add_leaves<S: Simd>(
        &mut self,
        s: S,
        meshes: impl Owners<'a, TriangleMesh>,
        visits: &[u32],
        boxes: &Boxes,
        pairs: &[(usize, Option<&'a Layer>); PACKET],
    ) {
        for (at, &visit) in visits.iter().enumerate() {
            prefetch_ahead::<S, _>(meshes, TriangleMesh::leaves, visits, at);
            let (row, index, mut is_near) = (lane_of(visit), index_of(visit), false);
            for at in s.vectors(FAN) {
                is_near |= meshes.of(row).leaves()[index].overlapping(s, at, &boxes.0[row]).any();
            }
            if is_near {
                self.push(pairs[row].0, pairs[row].1, index as u32);
            }
        }
    }
}
