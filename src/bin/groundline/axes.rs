//! The axes of a table: the ground's own, or with z up.

use std::f32::consts::FRAC_PI_2;

/// The axis that points up in the tables that a command reads and writes. With z up, (x, y, z) is the ground's
/// (x, z, -y): the turn that `--up z` gives a mesh.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Up {
    #[default]
    Y,
    Z,
}

impl Up {
    /// Turns a table's columns of x, y and z into the ground's.
    pub fn to_ground(self, [_, y, z]: [&mut Vec<f32>; 3]) {
        if self == Self::Z {
            std::mem::swap(y, z);
            z.iter_mut().for_each(|z| *z = opposite(*z));
        }
    }

    pub fn to_table(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        if self == Self::Z { [x, opposite(z), y] } else { [x, y, z] }
    }

    /// The ground's yaw in radians. With z up, a yaw of 0 faces +x and turns toward +y.
    pub fn yaw(self, yaw: f32, is_degrees: bool) -> f32 {
        match (self, is_degrees) {
            (Self::Y, false) => yaw,
            (Self::Y, true) => (yaw % 360.0).to_radians(),
            (Self::Z, false) => yaw + FRAC_PI_2,
            (Self::Z, true) => (yaw % 360.0 + 90.0).to_radians(),
        }
    }
}

/// Unlike `-value`, never gives a negative zero to print.
pub fn opposite(value: f32) -> f32 {
    0.0 - value
}

/// A table's coordinates, times `sign`, as those of a ground that has lost `shift`.
pub fn shifted(coordinates: &[f64], sign: f64, shift: f64) -> Vec<f32> {
    coordinates.iter().map(|at| (sign * at - shift) as f32).collect()
}
