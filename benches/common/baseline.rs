//! The loops that a careful programmer would write without the library.
//!
//! They are given every advantage: no origin, holes, status or exact edges, and a point outside simply
//! extends the nearest cell.

use super::scenes::GridScene;

/// Output lanes for heights and normals.
#[derive(Clone, Debug)]
pub struct Contacts {
    pub height: Vec<f32>,
    pub normal: [Vec<f32>; 3],
}

impl Contacts {
    pub fn new(len: usize) -> Self {
        Self { height: vec![0.0; len], normal: std::array::from_fn(|_| vec![0.0; len]) }
    }

    /// Writes `contact(lane)`, a height and a normal, to the first `len` lanes.
    #[inline(always)]
    pub fn fill(&mut self, len: usize, mut contact: impl FnMut(usize) -> (f32, [f32; 3])) {
        let [nx, ny, nz] = &mut self.normal;
        let (height, nx, ny, nz) = (&mut self.height[..len], &mut nx[..len], &mut ny[..len], &mut nz[..len]);
        for lane in 0..len {
            (height[lane], [nx[lane], ny[lane], nz[lane]]) = contact(lane);
        }
    }
}

/// Output lanes for footprint poses.
#[derive(Clone, Debug)]
pub struct Poses {
    pub height: Vec<f32>,
    pub pitch: Vec<f32>,
    pub roll: Vec<f32>,
}

impl Poses {
    pub fn new(len: usize) -> Self {
        Self { height: vec![0.0; len], pitch: vec![0.0; len], roll: vec![0.0; len] }
    }
}

/// Output lanes for the whole answer: height, normal, pitch, roll, and whether there was ground.
#[derive(Clone, Debug)]
pub struct WholeAnswers {
    pub contacts: Contacts,
    pub pitch: Vec<f32>,
    pub roll: Vec<f32>,
    pub on_ground: Vec<bool>,
}

impl WholeAnswers {
    pub fn new(len: usize) -> Self {
        let (pitch, roll) = (vec![0.0; len], vec![0.0; len]);
        Self { contacts: Contacts::new(len), pitch, roll, on_ground: vec![false; len] }
    }
}

/// A plain row-major height grid.
#[derive(Clone, Copy, Debug)]
pub struct ScalarGrid<'a> {
    heights: &'a [f32],
    side: u32,
    cells_per_unit: f32,
}

/// A cell's corners, named by their x and z offsets, and a point's place within it.
struct Cell {
    h00: f32,
    h10: f32,
    h01: f32,
    h11: f32,
    u: f32,
    v: f32,
}

impl Cell {
    /// The height, and the rise over one cell along x and along z.
    #[inline(always)]
    fn bilinear(self) -> [f32; 3] {
        let (along_x, along_z) = (self.h10 - self.h00, self.h01 - self.h00);
        let twist = self.h11 - self.h01 - along_x;
        let rise_z = along_z + twist * self.u;
        [self.h00 + along_x * self.u + rise_z * self.v, along_x + twist * self.v, rise_z]
    }

    /// As [`Self::bilinear`], for two triangles on the main diagonal.
    #[inline(always)]
    fn triangles(self) -> [f32; 3] {
        // A float `if` compiles to a branch here, which random points mispredict half of the time.
        let upper = u32::from(self.u < self.v).wrapping_neg();
        let pick = |a: f32, b: f32| f32::from_bits(a.to_bits() & upper | b.to_bits() & !upper);
        let rise_x = pick(self.h11 - self.h01, self.h10 - self.h00);
        let rise_z = self.h11 - self.h00 - rise_x;
        [self.h00 + rise_x * self.u + rise_z * self.v, rise_x, rise_z]
    }
}

impl<'a> ScalarGrid<'a> {
    pub fn new(scene: &'a GridScene) -> Self {
        // A game reads its spacing from a file, so the compiler must not fold it away.
        Self { heights: &scene.heights, side: scene.side as u32, cells_per_unit: std::hint::black_box(1.0) }
    }

    /// The grid line at or before `cells`. Saturating to `u16` takes a `max` and a `min` before the i32 conversion,
    /// where `as i32` takes two compares and two moves after it.
    #[inline(always)]
    fn line(self, cells: f32) -> i32 {
        let last = (self.side - 2) as f32;
        i32::from((if cells < last { cells } else { last }) as u16)
    }

    #[inline(always)]
    fn cell(self, x: f32, z: f32) -> Cell {
        let (x, z) = (x * self.cells_per_unit, z * self.cells_per_unit);
        let (column, row) = (self.line(x), self.line(z));
        let (first, side) = ((row as u32 * self.side + column as u32) as usize, self.side as usize);
        // One slice for all four corners leaves a single bounds check.
        let corners = &self.heights[first..first + side + 2];
        let (u, v) = (x - column as f32, z - row as f32);
        Cell { h00: corners[0], h10: corners[1], h01: corners[side], h11: corners[side + 1], u, v }
    }

    /// The bilinear height at one point.
    #[inline(always)]
    pub fn height_at(self, x: f32, z: f32) -> f32 {
        self.cell(x, z).bilinear()[0]
    }

    /// Bilinear heights alone.
    #[inline(never)]
    pub fn sample_heights(self, x: &[f32], z: &[f32], heights: &mut [f32]) {
        for ((height, &x), &z) in heights.iter_mut().zip(x).zip(z) {
            *height = self.height_at(x, z);
        }
    }

    /// Height and normal on the bilinear surface.
    #[inline(never)]
    pub fn sample_bilinear(self, x: &[f32], z: &[f32], out: &mut Contacts) {
        self.sample(x, z, out, Cell::bilinear);
    }

    /// Height and normal on triangles with the main diagonal.
    #[inline(never)]
    pub fn sample_triangles(self, x: &[f32], z: &[f32], out: &mut Contacts) {
        self.sample(x, z, out, Cell::triangles);
    }

    #[inline(always)]
    fn sample(self, x: &[f32], z: &[f32], out: &mut Contacts, surface: impl Fn(Cell) -> [f32; 3]) {
        let z = &z[..x.len()];
        let spacing = 1.0 / self.cells_per_unit;
        out.fill(x.len(), |lane| {
            let [height, rise_x, rise_z] = surface(self.cell(x[lane], z[lane]));
            let scale = -1.0 / (rise_x * rise_x + rise_z * rise_z + spacing * spacing).sqrt();
            (height, [rise_x * scale, -spacing * scale, rise_z * scale])
        });
    }

    /// The whole answer on the bilinear surface, for units that head along `yaw`. The angles have loops of
    /// their own: trigonometry's mispredicted branches would keep the grid's cache misses from overlapping.
    #[inline(never)]
    pub fn whole_answer(self, x: &[f32], z: &[f32], yaw: &[f32], out: &mut WholeAnswers) {
        self.sample_bilinear(x, z, &mut out.contacts);
        let extent = 0.0..=(self.side - 1) as f32 / self.cells_per_unit;
        for ((on_ground, x), z) in out.on_ground.iter_mut().zip(x).zip(z) {
            *on_ground = extent.contains(x) & extent.contains(z);
        }
        let len = yaw.len();
        let [nx, ny, nz] = out.contacts.normal.each_ref().map(|axis| &axis[..len]);
        let (pitch, roll) = (&mut out.pitch[..len], &mut out.roll[..len]);
        // The slopes along and across the heading wait in the lanes of the angles that they become.
        for lane in 0..len {
            let ((sin, cos), scale) = (yaw[lane].sin_cos(), -1.0 / ny[lane]);
            pitch[lane] = (nx[lane] * sin + nz[lane] * cos) * scale;
            roll[lane] = (nx[lane] * cos - nz[lane] * sin) * scale;
        }
        for (pitch, roll) in pitch.iter_mut().zip(roll) {
            (*pitch, *roll) = pitch_and_roll(*pitch, *roll);
        }
    }

    /// The limit: the loads and stores of [`Self::sample_bilinear`] with none of its arithmetic.
    /// `cells` holds each point's first corner, from [`Self::cell_indices`].
    #[inline(never)]
    pub fn copy_corners(self, cells: &[u32], out: &mut Contacts) {
        let side = self.side as usize;
        out.fill(cells.len(), |lane| {
            let first = cells[lane] as usize;
            let corners = &self.heights[first..first + side + 2];
            (corners[0], [corners[1], corners[side], corners[side + 1]])
        });
    }

    pub fn cell_indices(self, x: &[f32], z: &[f32]) -> Vec<u32> {
        let line = |v: f32| self.line(v * self.cells_per_unit) as u32;
        x.iter().zip(z).map(|(&x, &z)| line(z) * self.side + line(x)).collect()
    }

    /// Height, pitch and roll of `[length, width]` footprints on the bilinear surface, by the library's
    /// five-feeler rule.
    #[inline(never)]
    pub fn pose(self, x: &[f32], z: &[f32], yaw: &[f32], size: [f32; 2], out: &mut Poses) {
        let len = x.len();
        let (z, yaw) = (&z[..len], &yaw[..len]);
        let (height, pitch, roll) = (&mut out.height[..len], &mut out.pitch[..len], &mut out.roll[..len]);
        let extent = (self.side - 1) as f32 / self.cells_per_unit;
        let [length, width] = size.map(|size| [size / 2.0, 2.0 / size]);
        for lane in 0..len {
            let (x, z) = (x[lane], z[lane]);
            let (sin, cos) = yaw[lane].sin_cos();
            let [centre, rise_x, rise_z] = self.cell(x, z).bilinear();
            let axis = |dx: f32, dz: f32, [half, per_half]: [f32; 2]| {
                let side = |sign: f32| {
                    let (x, z) = (x + sign * half * dx, z + sign * half * dz);
                    if (0.0..=extent).contains(&x) && (0.0..=extent).contains(&z) {
                        sign * (self.height_at(x, z) - centre) * per_half
                    } else {
                        (rise_x * dx + rise_z * dz) * self.cells_per_unit
                    }
                };
                limited_mean(side(-1.0), side(1.0))
            };
            let (along, across) = (axis(sin, cos, length), axis(cos, -sin, width));
            height[lane] = centre;
            (pitch[lane], roll[lane]) = pitch_and_roll(along, across);
        }
    }
}

/// From the ground's slopes along a unit's heading and across it.
#[inline(always)]
fn pitch_and_roll(along: f32, across: f32) -> (f32, f32) {
    (-along.atan(), (across / (1.0 + along * along).sqrt()).atan())
}

/// The mean of two slopes, kept within 0.2 of the gentler one, or of 0 if their signs differ.
#[inline(always)]
fn limited_mean(back: f32, front: f32) -> f32 {
    // Unlike `f32::min` and `f32::max`, each of these is one instruction.
    let min = |a: f32, b: f32| if a < b { a } else { b };
    let max = |a: f32, b: f32| if a > b { a } else { b };
    let gentler = max(min(back, front), min(max(back, front), 0.0));
    min(max(0.5 * (back + front), gentler - 0.2), gentler + 0.2)
}
