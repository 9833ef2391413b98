//! The generated grounds: grids G257, G1025 and G4097, and meshes M1 and M2.

use super::queries::Area;
use super::random::Random;

/// A height above every generated ground.
pub const SKY: f32 = 32.0;

/// A square height grid with spacing 1 and its origin at zero.
#[derive(Clone, Debug)]
pub struct GridScene {
    /// Samples a side.
    pub side: usize,
    /// Index = row * side + column.
    pub heights: Vec<f32>,
}

impl GridScene {
    /// Seven octaves of value noise: wavelengths of 128 to 2 cells, amplitudes halving from 16.
    /// `fractal(257)` is G257, and so on.
    pub fn fractal(side: usize) -> Self {
        let mut heights = vec![0.0; side * side];
        for octave in 0..7 {
            add_octave(&mut heights, side, 128 >> octave, 16.0 / (1 << octave) as f32);
        }
        Self { side, heights }
    }

    pub fn area(&self) -> Area {
        Area { min: [0.0; 2], max: [(self.side - 1) as f32; 2] }
    }

    /// The grid as triangles on the main diagonal, counter-clockwise from above, with each inner vertex
    /// moved by up to `jitter` along x and z. The border stays square, so all of [`Self::area`] is ground.
    pub fn to_mesh(&self, jitter: f32) -> MeshScene {
        let mut random = Random::new(0x6a17);
        let mut place = |line: usize| {
            let shift = random.between(-jitter, jitter);
            line as f32 + if line == 0 || line == self.side - 1 { 0.0 } else { shift }
        };
        let positions = (self.heights.iter().enumerate())
            .map(|(index, &height)| [place(index % self.side), height, place(index / self.side)])
            .collect();
        let side = self.side as u32;
        let triangles = (0..side - 1)
            .flat_map(|row| (0..side - 1).map(move |column| row * side + column))
            .flat_map(|near| [[near, near + side + 1, near + 1], [near, near + side, near + side + 1]])
            .collect();
        MeshScene { positions, triangles }
    }
}

fn add_octave(heights: &mut [f32], side: usize, wavelength: usize, amplitude: f32) {
    let knots = side / wavelength + 2;
    let lattice = Random::new(wavelength as u64).lane(knots * knots, -amplitude, amplitude);
    let weights: Vec<f32> = (0..wavelength)
        .map(|step| step as f32 / wavelength as f32)
        .map(|t| t * t * (3.0 - 2.0 * t))
        .collect();
    for (row, samples) in heights.chunks_mut(side).enumerate() {
        let near = &lattice[row / wavelength * knots..];
        let knot = |k: usize| near[k] + (near[k + knots] - near[k]) * weights[row % wavelength];
        for (k, span) in samples.chunks_mut(wavelength).enumerate() {
            let (left, right) = (knot(k), knot(k + 1));
            for (sample, weight) in span.iter_mut().zip(&weights) {
                *sample += left + (right - left) * weight;
            }
        }
    }
}

/// An indexed triangle list.
#[derive(Clone, Debug, Default)]
pub struct MeshScene {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl MeshScene {
    /// A fractal grid jittered by up to 0.3. `jittered(257)` is M1 and `jittered(1025)` is M2.
    pub fn jittered(side: usize) -> Self {
        GridScene::fractal(side).to_mesh(0.3)
    }

    /// A level as it is blocked out: a square of rooms 16 wide, each a slab and two walls with a door.
    pub fn rooms(across: usize) -> Self {
        let mut level = Self::default();
        for room in 0..across * across {
            let [x, z] = [room % across, room / across].map(|index| index as f32 * 16.0);
            level.add_box([x, x + 16.0], [-0.3, 0.0], [z, z + 16.0]);
            for [from, to] in [[0.0, 7.0], [9.0, 16.0]] {
                level.add_box([x + from, x + to], [0.0, 3.0], [z, z + 0.2]);
                level.add_box([x, x + 0.2], [0.0, 3.0], [z + from, z + to]);
            }
        }
        level
    }

    pub fn add_box(&mut self, x: [f32; 2], y: [f32; 2], z: [f32; 2]) {
        let first = self.positions.len() as u32;
        self.positions.extend((0..8).map(|corner| [x[corner & 1], y[corner >> 1 & 1], z[corner >> 2]]));
        for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
            let [a, b, c, d] = face.map(|corner| first + corner);
            self.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }

    /// The lowest and the highest corner of the box around the vertices.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let mut bounds = [[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]];
        for position in &self.positions {
            for (axis, &value) in position.iter().enumerate() {
                bounds[0][axis] = bounds[0][axis].min(value);
                bounds[1][axis] = bounds[1][axis].max(value);
            }
        }
        bounds
    }

    pub fn area(&self) -> Area {
        let [min, max] = self.bounds();
        Area { min: [min[0], min[2]], max: [max[0], max[2]] }
    }

    /// The three corners of each triangle.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [[f32; 3]; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.positions[vertex as usize]))
    }
}
