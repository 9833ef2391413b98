//! Pairs as a narrow phase takes them: a packet at a time, each lane with its own layer.

use crate::geometry::{PACKET, RayVector};
use crate::grid::{Grids, HeightGrid, Tiles};
use crate::math::vector::scaled;
use crate::mesh::TriangleMesh;
use crate::mesh::bvh::packet::{Exact, Filters};
use crate::mesh::bvh::visits::Room;
use crate::simd::{Floats, Mask, Owners, Simd, Tables, by, each, parts_of, step};
use crate::terrain::layers::frame::Frame;
use crate::terrain::layers::layer::Layer;
use crate::terrain::layers::storage::Terrain;
use crate::terrain::layers::transform::Transforms;

/// Up to `N` pairs, all with grids or all with meshes.
#[derive(Clone, Copy)]
pub(crate) struct PairPacket<'a, const N: usize = PACKET> {
    pub(crate) len: usize,
    pub(crate) lanes: [u32; N],
    pub(crate) layers: [&'a Layer; N],
    pub(crate) slots: [u32; N],
    /// Where each lane enters and leaves its layer's box.
    pub(crate) spans: [[f32; N]; 2],
    /// Whether any grid is more than moved along x and z.
    pub(crate) turned: bool,
}

impl<'a, const N: usize> PairPacket<'a, N> {
    /// An empty one, for layers of this one's kind.
    #[inline(always)]
    pub(crate) fn new(layer: &'a Layer) -> Self {
        let (numbers, layers) = ([0; N], [layer; N]);
        Self { len: 0, lanes: numbers, layers, slots: numbers, spans: [[0.0; N]; 2], turned: false }
    }

    /// Adds a row of [`Pairs`](super::pairs::Pairs) if it is `wanted`, with no branch.
    #[inline(always)]
    pub(crate) fn push(&mut self, wanted: bool, layer: &'a Layer, [lane, slot, enter, leave]: [u32; 4]) {
        let at = self.len % N;
        (self.lanes[at], self.layers[at], self.slots[at]) = (lane, layer, slot);
        (self.spans[0][at], self.spans[1][at]) = (f32::from_bits(enter), f32::from_bits(leave));
        self.len += usize::from(wanted);
    }

    /// The first quads of each placement of a vector of pairs.
    #[inline(always)]
    pub(crate) fn placements<S: Simd, const QUADS: usize>(&self, s: S, at: usize) -> [[S::F; 4]; QUADS] {
        parts_of(
            s,
            (&self.layers, at),
            #[inline(always)]
            |layer| layer.transform.floats(),
        )
    }
}

impl<'a> PairPacket<'a> {
    #[inline(always)]
    pub(crate) fn transforms<S: Simd>(&self, s: S, at: usize) -> Transforms<S::F> {
        Transforms::new(self.placements(s, at))
    }

    /// A pair's grid. Any row is allowed.
    #[inline(always)]
    pub(crate) fn grid(&self, row: usize, first: &'a HeightGrid) -> &'a HeightGrid {
        self.layers[row % PACKET].grid().map_or(first, |grid| &**grid)
    }

    /// Where the grids of the vector of pairs at `at` lie, and how far from a border the ground may be a seam's.
    #[inline(always)]
    pub(crate) fn tiles<S: Simd>(
        &self,
        s: S,
        terrain: &Terrain,
        at: usize,
    ) -> (Tiles<S::F>, Frame<S::F>, S::F) {
        let (tiles, frame) = terrain.grids.index.tiles_if(s, s.load_int(&self.slots, at), self.turned);
        let [x, z] = frame.tolerances(&tiles, self.turned);
        (tiles, frame, x.max(z) * 2.0)
    }

    /// The grids of the vector of pairs at `at`. Their tables come by slot, which reads neither a layer nor a grid.
    #[inline(always)]
    pub(crate) fn grids<S: Simd>(
        &self,
        s: S,
        (terrain, first): (&'a Terrain, &'a HeightGrid),
        at: usize,
    ) -> Grids<'_, impl Owners<'_, HeightGrid>> {
        let owners = by(move |row| self.grid(row, first));
        Tables::new(s, owners, at, terrain.grids.layers.tables(s, s.load_int(&self.slots, at)))
    }

    /// Each pair's mesh, and the greatest magnitude of its coordinates.
    #[inline(always)]
    pub(crate) fn meshes(&self, first: &'a TriangleMesh) -> ([&'a TriangleMesh; PACKET], [f32; PACKET]) {
        let (mut meshes, mut sizes) = ([first; PACKET], [0.0; PACKET]);
        for (row, layer) in self.layers[..self.len].iter().enumerate() {
            meshes[row] = layer.mesh().map_or(first, |mesh| &**mesh);
            sizes[row] = meshes[row].magnitude;
        }
        (meshes, sizes)
    }

    /// Takes each pair's line through its mesh's tree, and gives the triangles that it may meet to `exact`. `lines`
    /// has a vector of them in the world, with unit directions, and their radii as error bounds. Gives a bit for each
    /// pair that f32 cannot filter, which is left out.
    #[inline(always)]
    pub(crate) fn search_trees<S: Simd>(
        &self,
        s: S,
        (first, room): (&'a TriangleMesh, &mut Room),
        lines: impl Fn(usize) -> RayVector<S::F>,
        (exact, any): (&mut dyn Exact, bool),
    ) -> u32 {
        let ((meshes, sizes), mut filters, mut sound) = (self.meshes(first), Filters::new(any), 0);
        for at in s.vectors(self.len) {
            let (own, fits) = step!(s, own_lines(&self.transforms(s, at), lines(at), s.load(&sizes, at)));
            sound |= (step!(s, filters.set(s, at, own)) & fits & s.live(at, self.len)).bits() << at;
        }
        filters.search(s, each(&meshes), (self.len, sound), (room, &mut { f32::INFINITY }), exact);
        u32::MAX >> (PACKET - self.len) & !sound
    }
}

/// Lines in their meshes' own coordinates, with their error bounds grown by every rounding on the way there and
/// back; and those that f32 can hold. Lengths stay in the world's units.
#[inline(always)]
fn own_lines<F: Floats>(transforms: &Transforms<F>, world: RayVector<F>, sizes: F) -> (RayVector<F>, F::M) {
    let (mut origin, [wide, high, deep]) = (transforms.own(world.origin), transforms.stretch);
    let mut direction = scaled(transforms.unrotated(world.direction), transforms.per_unit);
    let (most, least) =
        (wide.abs().max(high.abs()).max(deep.abs()), wide.abs().min(high.abs()).min(deep.abs()));
    let size = origin[0].abs()
        + origin[1].abs()
        + origin[2].abs()
        + world.length * transforms.per_unit
        + sizes * most;
    let rounding = (world.origin[1].abs() + world.length) * (4.0 * f32::EPSILON) + world.radius;
    let radius = (size * Transforms::<F>::ERROR + rounding * transforms.per_unit + 1e-30) / least;
    for axis in 0..3 {
        let per_unit = size.splat(1.0) / transforms.stretch[axis];
        (origin[axis], direction[axis]) = (origin[axis] * per_unit, direction[axis] * per_unit);
    }
    (RayVector { origin, direction, length: world.length, radius }, radius.lt(radius.splat(1e12)))
}
