//! A mesh that is a grid in all but form.

use super::axis::Axis;
use super::floors::{Corners, floors, no_floors};
use super::samples::{DEFAULT_MAX_SAMPLES, check_samples};
use super::{Conversion, deviation};
use crate::simd::{has_room, large_vec, table};
use crate::{Diagonal, Error, HeightGrid, Outside, Surface, TriangleMesh};

/// Turns a mesh whose vertices lie on a regular lattice in x and z into a grid with the same triangles.
///
/// The order of vertices and triangles, their winding and the origin do not matter. Heights are copied bit
/// for bit.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Lattice {
    tolerance: f32,
    allow_holes: bool,
    outside: Outside,
    max_samples: u64,
}

impl Default for Lattice {
    fn default() -> Self {
        Self {
            tolerance: 0.002,
            allow_holes: false,
            outside: Outside::Miss,
            max_samples: DEFAULT_MAX_SAMPLES,
        }
    }
}

// A cell's corners are the bits `x + 2 * z`. Each half of a cell is named by the corner that it lacks.
const MAIN_HALVES: u8 = 0b0110;
const ANTI_HALVES: u8 = 0b1001;

/// Whether the cell at a column and row has the main diagonal.
type Pattern = fn(usize, usize) -> bool;

const PATTERNS: [(Diagonal, Pattern); 8] = [
    (Diagonal::Main, |_, _| true),
    (Diagonal::Anti, |_, _| false),
    (Diagonal::Checkerboard, |column, row| (column + row) % 2 == 0),
    (Diagonal::CheckerboardAnti, |column, row| (column + row) % 2 == 1),
    (Diagonal::Rows, |_, row| row % 2 == 0),
    (Diagonal::RowsAnti, |_, row| row % 2 == 1),
    (Diagonal::Columns, |column, _| column % 2 == 0),
    (Diagonal::ColumnsAnti, |column, _| column % 2 == 1),
];

impl Lattice {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far a vertex may lie from its lattice line, as a share of the spacing from 0 to 0.25. The default,
    /// 0.002, allows for a text file's few digits. The rounding of `f32` is always allowed for.
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Whether missing vertices and cells become holes. Default: off, so they are errors.
    pub fn allow_holes(self, allow_holes: bool) -> Self {
        Self { allow_holes, ..self }
    }

    /// What the grid answers beyond its border. Default: [`Outside::Miss`].
    pub fn outside(self, outside: Outside) -> Self {
        Self { outside, ..self }
    }

    /// The most samples in the grid. Default: 16385 x 16385.
    pub fn max_samples(self, max_samples: u64) -> Self {
        Self { max_samples, ..self }
    }

    /// Makes the grid.
    ///
    /// # Errors
    /// [`Error::Lattice`] names a vertex that is off the lattice, missing or at two heights, or a cell that
    /// is not two triangles. [`Error::Setting`] if a setting is out of range, the mesh has no floor, or there
    /// is too little memory.
    pub fn convert(&self, mesh: &TriangleMesh) -> Result<Conversion, Error> {
        if !(0.0..=0.25).contains(&self.tolerance) {
            return Err(Error::setting("tolerance", self.tolerance, "from 0 to 0.25"));
        }
        let (plan, vertices) = Plan::fit(mesh, self.tolerance)?;
        let mut has_moved = false;
        let mut nodes = Vec::with_capacity(vertices.len());
        for &[x, z] in &vertices {
            let node = plan.node(x, z)?;
            has_moved |= plan.place(node) != [x, z];
            nodes.push(node);
        }
        if !self.allow_holes {
            plan.check_complete(nodes)?;
        }
        let [columns, rows] = check_samples(plan.x.count, plan.z.count, self.max_samples)?;
        let mut cells = Cells {
            plan: &plan,
            columns,
            heights: table(f32::NAN, [columns, rows])?,
            halves: table(0, [columns - 1, rows - 1])?,
        };
        floors(mesh).try_for_each(|(number, corners)| cells.add(number, corners))?;
        cells.check(self.allow_holes)?;

        let mut builder = HeightGrid::builder(columns, rows)
            .spacing(plan.x.spacing, plan.z.spacing)
            .origin([plan.x.origin, 0.0, plan.z.origin])
            .outside(self.outside);
        let (mut is_main, mut is_cut) =
            (table(false, [columns - 1, rows - 1])?, table(false, [columns - 1, rows - 1])?);
        for (cell, &halves) in cells.halves.iter().enumerate() {
            (is_main[cell], is_cut[cell]) = (halves & MAIN_HALVES != 0, halves == 0);
        }
        let fits = |pattern: Pattern| {
            let mut kept = (0..is_cut.len()).filter(|&cell| !is_cut[cell]);
            kept.all(|cell| is_main[cell] == pattern(cell % (columns - 1), cell / (columns - 1)))
        };
        builder = match PATTERNS.into_iter().find(|&(_, pattern)| fits(pattern)) {
            Some((diagonal, _)) => builder.surface(Surface::Triangles(diagonal)),
            None => builder.cell_diagonals(&is_main),
        };
        if is_cut.contains(&true) {
            builder = builder.cut_cells(&is_cut);
        }
        let grid = builder.build(&cells.heights)?;
        let worst = if has_moved { deviation::measure(mesh, &grid)? } else { Default::default() };
        Ok(Conversion { grid, worst })
    }
}

/// A lattice point's row and column, which sort as the samples are stored.
type Node = [u64; 2];

/// The lattice, seen from above.
struct Plan {
    x: Axis,
    z: Axis,
}

impl Plan {
    /// Also returns each distinct x and z of a vertex.
    fn fit(mesh: &TriangleMesh, tolerance: f32) -> Result<(Self, Vec<[f32; 2]>), Error> {
        let no_memory = || Error::too_large("the mesh's count of floor triangles", mesh.floor_count());
        let mut vertices = large_vec(3 * mesh.floor_count()).ok_or_else(no_memory)?;
        vertices.extend(floors(mesh).flat_map(|(_, corners)| corners.map(|[x, _, z]| [x, z])));
        vertices.sort_unstable_by_key(|vertex| vertex.map(f32::to_bits));
        vertices.dedup();
        if vertices.is_empty() {
            return Err(no_floors());
        }
        // The peak of fitting an axis, if no two vertices share a line. The nodes take less.
        if !has_room(vertices.len().saturating_mul(160).saturating_add(16 * mesh.floor_count())) {
            return Err(no_memory());
        }
        let fit = |in_plan: usize, in_space: usize| {
            let widths = floors(mesh).map(|(_, corners)| {
                let [a, b, c] = corners.map(|corner| f64::from(corner[in_space]));
                a.max(b).max(c) - a.min(b).min(c)
            });
            Axis::fit(vertices.iter().map(|vertex| vertex[in_plan]).collect(), widths.collect(), tolerance)
        };
        Ok((Self { x: fit(0, 0), z: fit(1, 2) }, vertices))
    }

    fn place(&self, [row, column]: Node) -> [f32; 2] {
        [self.x.line(column), self.z.line(row)]
    }

    fn node(&self, x: f32, z: f32) -> Result<Node, Error> {
        let index = |name: &str, axis: &Axis, coordinate| {
            axis.index_of(coordinate).map_err(|nearest| {
                let spacing = axis.spacing;
                let cause = format!("a vertex is off the lattice, whose lines are {spacing} apart, the nearest at {name} = {nearest}");
                Error::Lattice { x, z, cause }
            })
        };
        Ok([index("z", &self.z, z)?, index("x", &self.x, x)?])
    }

    fn error_at(&self, node: Node, what: impl std::fmt::Display) -> Error {
        let ([x, z], [row, column]) = (self.place(node), node);
        Error::Lattice { x, z, cause: format!("{what} (column {column}, row {row})") }
    }

    /// Needs no memory for the whole lattice, which two distant triangles could make huge.
    fn check_complete(&self, mut nodes: Vec<Node>) -> Result<(), Error> {
        nodes.sort_unstable();
        nodes.dedup();
        let mut present = nodes.into_iter();
        let mut all = (0..self.z.count).flat_map(|row| (0..self.x.count).map(move |column| [row, column]));
        match all.find(|&node| present.next() != Some(node)) {
            Some(node) => Err(self.error_at(node, "a vertex is missing")),
            None => Ok(()),
        }
    }
}

/// The grid while it is filled in.
struct Cells<'a> {
    plan: &'a Plan,
    columns: usize,
    heights: Vec<f32>,
    /// For each cell, the halves that the mesh has.
    halves: Vec<u8>,
}

impl Cells<'_> {
    fn add(&mut self, number: u32, corners: Corners) -> Result<(), Error> {
        let mut nodes = [[0; 2]; 3];
        for (node, [x, y, z]) in nodes.iter_mut().zip(corners) {
            *node = self.plan.node(x, z)?;
            let height = &mut self.heights[node[0] as usize * self.columns + node[1] as usize];
            if !height.is_nan() && *height != y {
                return Err(self
                    .plan
                    .error_at(*node, format_args!("a vertex has two heights, {height} and {y}")));
            }
            *height = y;
        }
        let [a, b, c] = nodes;
        let cell @ [row, column] = [0, 1].map(|axis| a[axis].min(b[axis]).min(c[axis]));
        let within_cell = nodes.iter().all(|node| node[0] - row <= 1 && node[1] - column <= 1);
        if !within_cell || a == b || b == c || c == a {
            return Err(self.plan.error_at(cell, format_args!("triangle {number} is not half of one cell")));
        }
        let has = nodes.iter().fold(0, |has, node| has | 1 << (node[1] - column + 2 * (node[0] - row)));
        self.halves[row as usize * (self.columns - 1) + column as usize] |= !has & 0b1111;
        Ok(())
    }

    fn check(&self, allow_holes: bool) -> Result<(), Error> {
        for (cell, &halves) in self.halves.iter().enumerate() {
            let (column, row) = (cell % (self.columns - 1), cell / (self.columns - 1));
            let is_hole = |corner: usize| {
                self.heights[(row + corner / 2) * self.columns + column + corner % 2].is_nan()
            };
            let fault = match halves {
                MAIN_HALVES | ANTI_HALVES => continue,
                0 if allow_holes => continue,
                0 => "a cell is missing",
                // A grid drops one half of a cell only by a hole at the corner that the other half lacks.
                1 | 2 | 4 | 8 if is_hole(halves.trailing_zeros() as usize) => continue,
                1 | 2 | 4 | 8 => "a cell has only one of its two triangles",
                _ => "a cell's triangles overlap",
            };
            return Err(self.plan.error_at([row as u64, column as u64], fault));
        }
        Ok(())
    }
}
