//! Generated grids and meshes, and units that stand on their awkward places.
//!
//! All come from integers by exactly rounded operations, so they are the same on every platform.

use groundline::{Diagonal, Ground, HeightGrid, Outside, Status, Surface, TriangleMesh};

use super::query::Unit;
use super::random::Random;

pub const SURFACES: [Surface; 10] = [
    Surface::Bilinear,
    Surface::Triangles(Diagonal::Main),
    Surface::Triangles(Diagonal::Anti),
    Surface::Triangles(Diagonal::Checkerboard),
    Surface::Triangles(Diagonal::CheckerboardAnti),
    Surface::Triangles(Diagonal::Rows),
    Surface::Triangles(Diagonal::RowsAnti),
    Surface::Triangles(Diagonal::Columns),
    Surface::Triangles(Diagonal::ColumnsAnti),
    Surface::Triangles(Diagonal::PerCell),
];

/// How to make a grid of random heights, up to a cell's width either side of the origin's.
#[derive(Clone, Copy, Debug)]
pub struct GridPlan {
    pub size: [usize; 2],
    pub spacing: [f32; 2],
    pub origin: [f32; 3],
    pub surface: Surface,
    pub outside: Outside,
    pub holes: bool,
    pub cuts: bool,
}

impl GridPlan {
    /// Small, and placed so that its lines are exact, or rounded, or far from the origin, or tiny.
    pub fn random(random: &mut Random, surface: Surface) -> Self {
        let (spacing, origin) = random.pick(&[
            ([1.0, 1.0], [0.0, 0.0, 0.0]),
            ([0.5, 2.0], [-2.0, 3.0, -4.0]),
            ([0.25, 0.5], [-1.0, 7.0, -2.0]),
            ([4.0, 2.0], [4096.0, 0.0, 8.0]),
            ([0.1, 0.1], [-0.7, 0.0, -0.7]),
            ([0.1, 0.3], [1000.3, -50.0, -2000.7]),
            ([30.9, 21.7], [-100.0, 4000.0, 77.7]),
            ([3e-20, 1e-20], [-1e-19, 0.0, 0.0]),
            ([1e28, 3e28], [-1e29, 0.0, 1e30]),
        ]);
        Self {
            size: [0; 2].map(|_| 2 + random.below(11)),
            spacing,
            origin,
            surface,
            outside: random.pick(&[Outside::Miss, Outside::Clamp]),
            holes: random.one_in(2),
            cuts: random.one_in(3),
        }
    }

    pub fn whole(size: [usize; 2], surface: Surface) -> Self {
        let (spacing, origin) = ([0.7, 1.1], [-3.3, 2.0, -5.1]);
        Self { size, spacing, origin, surface, outside: Outside::Miss, holes: false, cuts: false }
    }

    pub fn build(&self, random: &mut Random) -> HeightGrid {
        let ([columns, rows], [x, z]) = (self.size, self.spacing);
        let mut height = |_| if self.holes && random.one_in(9) { f32::NAN } else { random.between(-x, x) };
        let heights: Vec<f32> = (0..columns * rows).map(&mut height).collect();
        let mut flags = |wanted: bool, odds| -> Option<Vec<bool>> {
            wanted.then(|| (0..(columns - 1) * (rows - 1)).map(|_| random.one_in(odds)).collect())
        };
        let (main, cut) =
            (flags(self.surface == Surface::Triangles(Diagonal::PerCell), 2), flags(self.cuts, 5));
        let builder = HeightGrid::builder(columns, rows).spacing(x, z).origin(self.origin);
        let builder = builder.surface(self.surface).outside(self.outside);
        let builder = main.as_ref().map_or(builder, |main| builder.cell_diagonals(main));
        cut.as_ref().map_or(builder, |cut| builder.cut_cells(cut)).build(&heights).unwrap()
    }
}

/// Where a grid's vertex is, or with fractions, a place between.
pub fn grid_point(grid: &HeightGrid, column: f32, row: f32) -> [f32; 2] {
    let ([x, _, z], spacing) = (grid.origin(), grid.spacing());
    [x + column * spacing[0], z + row * spacing[1]]
}

/// A point on or beside a vertex, a line or a diagonal, or anywhere; some are outside.
pub fn point_on_grid(random: &mut Random, grid: &HeightGrid) -> [f32; 2] {
    let [column, row] = [grid.columns(), grid.rows()].map(|count| random.below(count + 1) as f32 - 1.0);
    let [u, v, eighths] = [random.between(0.0, 1.0), random.between(0.0, 1.0), random.below(9) as f32 / 8.0];
    let diagonals = [[u, u], [u, 1.0 - u], [eighths, eighths], [eighths, 1.0 - eighths]];
    let diagonal = random.pick(&diagonals);
    let [u, v] =
        random.pick(&[[0.0, 0.0], [1.0, 1.0], [0.0, v], [u, 0.0], diagonal, diagonal, [u, v], [u, v]]);
    grid_point(grid, column + u, row + v).map(|at| random.beside(at))
}

/// The place that answers for a point with this status: the border, if it was a hit within a few roundings of it.
pub fn answered_at(grid: &HeightGrid, point: [f32; 2], status: Status) -> [f32; 2] {
    let [low, high] =
        [grid_point(grid, 0.0, 0.0), grid_point(grid, (grid.columns() - 1) as f32, (grid.rows() - 1) as f32)];
    [0, 1].map(|axis| {
        let (nearest, size) = (point[axis].clamp(low[axis], high[axis]), low[axis].abs() + high[axis].abs());
        let is_near = (nearest - point[axis]).abs() <= 3.0 * f32::EPSILON * size;
        if status == Status::Hit && is_near { nearest } else { point[axis] }
    })
}

/// Triangles that share no positions.
#[derive(Clone, Default)]
pub struct Soup(pub Vec<[[f32; 3]; 3]>);

impl Soup {
    /// `cells` squared cells of width 1 from the origin, whose vertices are moved by up to `jitter` in plan
    /// and `relief` in height. Diagonals and windings are random.
    pub fn sheet(random: &mut Random, cells: usize, jitter: f32, relief: f32) -> Self {
        let side = cells + 1;
        let mut vertex = |at: usize| {
            let [x, y, z] = [jitter, relief, jitter].map(|reach| random.between(-reach, reach));
            [(at % side) as f32 + x, y, (at / side) as f32 + z]
        };
        let vertices: Vec<_> = (0..side * side).map(&mut vertex).collect();
        let mut triangles = Vec::new();
        for first in (0..cells * cells).map(|cell| cell / cells * side + cell % cells) {
            let mut ring = [first, first + 1, first + side + 1, first + side].map(|at| vertices[at]);
            ring.rotate_left(random.below(4));
            let [a, b, c, d] = ring;
            triangles.extend([[a, b, c], random.pick(&[[a, c, d], [a, d, c]])]);
        }
        Self(triangles)
    }

    /// Blades from a hub 1 above the origin to the border of a square that reaches 4 each way.
    pub fn fan(blades_a_side: usize) -> Self {
        let rim = |at: usize| {
            let along = (at % blades_a_side) as f32 / blades_a_side as f32 * 8.0 - 4.0;
            let [x, z] = [[along, -4.0], [4.0, along], [-along, 4.0], [-4.0, -along]][at / blades_a_side % 4];
            [x, 0.0, z]
        };
        Self((0..4 * blades_a_side).map(|at| [[0.0, 1.0, 0.0], rim(at), rim(at + 1)]).collect())
    }

    /// Triangles up to `reach` from a random place in a cube of side 8.
    pub fn scattered(random: &mut Random, count: usize, reach: f32) -> Self {
        let mut triangle = |_| {
            let centre = [0; 3].map(|_| random.between(0.0, 8.0));
            [0; 3].map(|_| centre.map(|at| at + random.between(-reach, reach)))
        };
        Self((0..count).map(&mut triangle).collect())
    }

    /// Long triangles whose third corner is on, or barely off, the line of the other two in plan.
    pub fn slivers(random: &mut Random, count: usize) -> Self {
        let mut soup = Self::scattered(random, count, 4.0);
        for [a, b, c] in &mut soup.0 {
            let (along, width) = (random.pick(&[0.0, 0.25, 0.5, 0.9]), random.pick(&[0.0, 1e-6, 1e-4, 1e-2]));
            [c[0], c[2]] = [0, 2].map(|axis| a[axis] + along * (b[axis] - a[axis]) + width);
        }
        soup
    }

    /// A level of side 8: rolling ground, two decks, a ramp between them and walls.
    pub fn storeys(random: &mut Random) -> Self {
        let ramp = Self::sheet(random, 2, 0.0, 0.0).map(|[x, _, z]| [x + 5.0, z * 1.5, z * 2.0]);
        let wall = Self::sheet(random, 2, 0.0, 0.0).map(|[x, _, z]| [x * 2.0, z * 2.0, 3.0]);
        Self::sheet(random, 8, 0.2, 0.4)
            .and(Self::sheet(random, 4, 0.0, 0.0).placed(1.0, [1.0, 3.0, 2.0]))
            .and(Self::sheet(random, 3, 0.2, 0.3).placed(2.0, [0.5, 1.5, 0.5]))
            .and(ramp)
            .and(wall)
    }

    /// From -1 to 1, with its faces looking out.
    pub fn cube() -> Self {
        Self::cube_of(1)
    }

    /// A lumpy closed solid of about unit radius, with `12 * cells * cells` triangles.
    pub fn boulder(random: &mut Random, cells: usize) -> Self {
        let [a, b, c] = [(); 3].map(|()| random.between(-0.3, 0.3));
        Self::cube_of(cells).map(|[x, y, z]| {
            let radius = (1.0 + a * x * y + b * y * z + c * z * x) / (x * x + y * y + z * z).sqrt();
            [x + 0.1 * y, y + 0.1 * z, z + 0.1 * x].map(|part| part * radius)
        })
    }

    fn cube_of(cells: usize) -> Self {
        let (line, mut triangles) = (|at: usize| (2.0 * at as f32 - cells as f32) / cells as f32, Vec::new());
        for (face, cell) in (0..6).flat_map(|face| (0..cells * cells).map(move |cell| (face, cell))) {
            let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| {
                let (u, v) = (line(cell % cells + u), line(cell / cells + v));
                let mut corner = if face < 3 { [u, v, 1.0] } else { [v, u, -1.0] };
                corner.rotate_left(face % 3);
                corner
            });
            triangles.extend([[a, b, c], [a, c, d]]);
        }
        Self(triangles)
    }

    pub fn map(self, change: impl Fn([f32; 3]) -> [f32; 3]) -> Self {
        Self(self.0.into_iter().map(|triangle| triangle.map(&change)).collect())
    }

    pub fn placed(self, scale: f32, origin: [f32; 3]) -> Self {
        self.map(|position| [0, 1, 2].map(|axis| position[axis] * scale + origin[axis]))
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn indices(&self) -> Vec<[u32; 3]> {
        (0..self.0.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect()
    }

    /// A mesh of two objects, "front" and "back", each with half of the triangles. A large one is built on threads.
    pub fn build(&self) -> TriangleMesh {
        let (positions, indices) = (self.0.as_flattened(), self.indices());
        let (front, back) = indices.split_at(indices.len() / 2);
        let builder =
            TriangleMesh::builder().object("front", positions, front).object("back", positions, back);
        #[cfg(feature = "rayon")]
        let builder = builder.parallel(true);
        builder.build().unwrap()
    }
}

/// Small meshes of every awkward kind, by name, each with the size of its features.
pub fn soups(random: &mut Random) -> Vec<(&'static str, Soup, f32)> {
    let twice = Soup::sheet(random, 4, 0.2, 1.0);
    let mut duplicates = twice.clone().and(twice).and(Soup::sheet(random, 3, 0.0, 0.0));
    duplicates = duplicates.and(Soup::sheet(random, 2, 0.0, 0.0).placed(1.5, [0.0; 3]));
    random.shuffle(&mut duplicates.0);
    let uneven = Soup::sheet(random, 1, 0.0, 0.01)
        .placed(1000.0, [-500.0, -1.0, -500.0])
        .and(Soup::sheet(random, 8, 0.2, 0.5))
        .and(Soup::sheet(random, 8, 0.2, 0.5).placed(0.01, [3.0, 0.5, 3.0]))
        .and(Soup::sheet(random, 6, 0.2, 0.5).placed(1e-4, [3.01, 0.6, 3.01]));
    let stack = (0..20).fold(Soup::default(), |stack, floor| {
        stack.and(Soup::sheet(random, 2, 0.2, 0.2).placed(2.0, [0.0, (floor * 7 % 20) as f32 * 0.5, 0.0]))
    });
    vec![
        ("one triangle", Soup(vec![[[0.0, 0.0, 0.0], [4.0, 1.0, 0.0], [0.0, 2.0, 4.0]]]), 1.0),
        ("integer sheet", Soup::sheet(random, 8, 0.0, 1.0).placed(1.0, [-4.0, 0.0, -4.0]), 1.0),
        ("jittered sheet", Soup::sheet(random, 9, 0.2, 1.0).placed(1.0, [-4.5, 0.0, -4.5]), 1.0),
        ("far sheet", Soup::sheet(random, 8, 0.2, 1.0).placed(0.1, [1000.3, 50.0, -2000.7]), 0.1),
        ("storeys", Soup::storeys(random), 1.0),
        ("tiny storeys", Soup::storeys(random).placed(1e-21, [0.0; 3]), 1e-21),
        ("subnormal storeys", Soup::storeys(random).placed(1e-41, [0.0; 3]), 1e-41),
        ("huge storeys", Soup::storeys(random).placed(1e17, [-4e17, 0.0, -4e17]), 1e17),
        ("fan", Soup::fan(40), 1.0),
        ("slivers", Soup::slivers(random, 80).and(Soup::sheet(random, 2, 0.2, 1.0)), 1.0),
        ("crossing", Soup::scattered(random, 100, 3.0), 1.0),
        ("duplicates", duplicates, 1.0),
        ("stack", stack, 1.0),
        ("uneven", uneven, 1.0),
    ]
}

/// A point on or beside a triangle's vertex or edge, or within it, or near it.
pub fn point_on_mesh(random: &mut Random, mesh: &TriangleMesh) -> [f32; 3] {
    let mut corners = mesh.triangle(random.below(mesh.triangle_count()) as u32).unwrap();
    corners.rotate_left(random.below(3));
    let ([a, b, c], u, v) = (corners, random.between(0.0, 1.0), random.between(0.0, 1.0));
    let within = [u, v * (1.0 - u)];
    let [u, v] =
        random.pick(&[[0.0, 0.0], [0.5, 0.0], [u, 0.0], within, within, [u * 3.0 - 1.0, v * 3.0 - 1.0]]);
    [0, 1, 2].map(|axis| random.beside(a[axis] + u * (b[axis] - a[axis]) + v * (c[axis] - a[axis])))
}

/// A unit near a place, with any heading, step and size. One in eight has an awkward input.
pub fn unit_near(random: &mut Random, [x, y, z]: [f32; 3], scale: f32) -> Unit {
    let (yaw, direction) = (random.between(-7.0, 7.0), [0; 2].map(|_| random.between(-3.0, 3.0)));
    let mut unit = Unit {
        position: [x, y + scale * random.pick(&[0.0, 0.0, 0.1, -0.25, -0.5, -0.7, 2.0, -9.0]), z],
        yaw: random.pick(&[yaw, yaw, yaw * 100.0, 0.0, std::f32::consts::FRAC_PI_2, -std::f32::consts::PI]),
        direction: direction.map(|part| random.pick(&[part, part, part, 0.0, -0.0, -1.0])),
        step: scale * random.pick(&[0.0, 0.25, 0.5, 2.0]),
        size: [0; 2].map(|_| scale * random.pick(&[0.0, 0.7, 1.0, 2.0, 4.0])),
    };
    if random.one_in(8) {
        for _ in 0..=random.below(3) {
            *unit.fields()[random.below(Unit::FIELDS)] = random.awkward();
        }
    }
    unit
}

/// A ground to test on, and where to stand.
pub struct Scene {
    pub name: String,
    pub ground: Box<dyn Ground>,
    /// The size of its features.
    pub scale: f32,
    pub units: Vec<Unit>,
}

impl Scene {
    pub fn grid(random: &mut Random, plan: GridPlan, units: usize) -> Self {
        let (grid, scale) = (plan.build(random), plan.spacing[0]);
        let mut unit = |_| {
            let [x, z] = point_on_grid(random, &grid);
            unit_near(random, [x, grid.nearest(x, z).unwrap_or(plan.origin[1]), z], scale)
        };
        let units = (0..units).map(&mut unit).collect();
        Self { name: format!("{plan:?}"), ground: Box::new(grid), scale, units }
    }

    pub fn mesh(random: &mut Random, (name, soup, scale): (&str, Soup, f32), units: usize) -> Self {
        let mesh = soup.build();
        let mut unit = |_| {
            let point = point_on_mesh(random, &mesh);
            unit_near(random, point, scale)
        };
        let units = (0..units).map(&mut unit).collect();
        Self { name: name.into(), ground: Box::new(mesh), scale, units }
    }

    /// One scene for each kernel: bilinear with holes, triangles with everything, and storeys.
    pub fn each_kind(random: &mut Random, units: usize) -> [Self; 3] {
        let bilinear = GridPlan { holes: true, ..GridPlan::whole([12, 9], Surface::Bilinear) };
        let triangles = GridPlan { surface: SURFACES[9], outside: Outside::Clamp, cuts: true, ..bilinear };
        let storeys = ("storeys", Soup::storeys(random), 1.0);
        [
            Self::grid(random, bilinear, units),
            Self::grid(random, triangles, units),
            Self::mesh(random, storeys, units),
        ]
    }
}
