//! A layer's placement as the caller gave it, in f64.

use glam::{DQuat, DVec3};
use groundline::Placement;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::anchor::{Anchor, FARTHEST, ROUGH, Site, local, near};
use crate::axes::Up;

#[derive(Clone, Copy)]
pub enum Turn {
    Yaw(f64),
    /// A quaternion of any length.
    Rotation([f64; 4]),
}

/// A layer's settings, in the library's axes.
#[derive(Clone, Copy)]
pub struct Place {
    pub site: Site,
    pub offset: [f64; 3],
    pub turn: Turn,
    pub scales: [f64; 3],
    pub is_enabled: bool,
}

type Column<'py> = Option<PyReadonlyArray2<'py, f64>>;

/// New offsets, yaws, rotations and scales in the caller's axes, with a row for each layer.
#[derive(FromPyObject)]
pub struct Placements<'py>(Column<'py>, Column<'py>, Column<'py>, Column<'py>);

impl Placements<'_> {
    /// A place, with what is given in one row.
    pub fn applied(&self, row: usize, old: Place, up: Up) -> Place {
        fn read<const N: usize>(column: &Column<'_>, row: usize) -> Option<[f64; N]> {
            column
                .as_ref()
                .map(|rows| std::array::from_fn(|part| *rows.get([row, part]).unwrap_or(&f64::NAN)))
        }
        let Self(offsets, yaws, rotations, scales) = self;
        let rotation = read(rotations, row).map(|[x, y, z, w]| {
            let [x, y, z] = up.to_library([x, y, z]);
            Turn::Rotation([x, y, z, w])
        });
        Place {
            offset: read(offsets, row).map_or(old.offset, |offset| up.to_library(offset)),
            turn: rotation.or(read(yaws, row).map(|[yaw]| Turn::Yaw(yaw))).unwrap_or(old.turn),
            scales: read(scales, row).map_or(old.scales, |scales| up.to_library(scales)),
            ..old
        }
    }
}

impl Place {
    /// Where the ground lies by itself.
    pub fn new(site: Site) -> Self {
        Self { site, offset: [0.0; 3], turn: Turn::Yaw(0.0), scales: [1.0; 3], is_enabled: true }
    }

    pub fn quaternion(&self) -> [f64; 4] {
        match self.turn {
            Turn::Yaw(yaw) => DQuat::from_rotation_y(yaw).to_array(),
            Turn::Rotation(quaternion) => quaternion,
        }
    }

    /// Where the ground's anchor lands.
    pub fn origin(&self) -> [f64; 3] {
        if self.site.anchor == [0.0; 2] {
            return self.offset;
        }
        let [x, z] = [self.site.anchor[0] * self.scales[0], self.site.anchor[1] * self.scales[2]];
        let rotation = DQuat::from_array(self.quaternion()).normalize();
        let turned = if rotation.x.abs() + rotation.z.abs() < 5e-7 {
            // The library takes so slight a tilt for a yaw, and makes a near quarter turn exact.
            let (sin, cos) = match (2.0 * rotation.y.atan2(rotation.w)).sin_cos() {
                (sin, cos) if sin.abs().min(cos.abs()) < 1e-6 => (sin.round(), cos.round()),
                turn => turn,
            };
            DVec3::new(x * cos + z * sin, 0.0, z * cos - x * sin)
        } else {
            rotation * DVec3::new(x, 0.0, z)
        };
        // A turn or a scale that the library will refuse must not spoil the offset, which it checks first.
        if turned.is_finite() { (DVec3::from(self.offset) + turned).into() } else { self.offset }
    }

    pub fn placement(&self, anchor: Anchor) -> Placement {
        let [x, y, z] = self.origin();
        let moved = Placement::new([local(x, anchor[0]), y as f32, local(z, anchor[1])]);
        let turned = match self.turn {
            Turn::Yaw(yaw) => moved.yaw(yaw as f32),
            Turn::Rotation(quaternion) => moved.rotation(quaternion.map(|part| part as f32)),
        };
        turned.scales(self.scales.map(|scale| scale as f32))
    }

    /// The origin along an axis of the plan.
    pub fn along(&self, axis: usize) -> f64 {
        self.origin()[2 * axis]
    }

    fn widest_scale(&self) -> f64 {
        DVec3::from(self.scales).abs().max_element()
    }

    /// How far the ground is from a coordinate, at least.
    pub fn gap(&self, axis: usize, at: f64) -> f64 {
        (self.along(axis) - at).abs() - self.site.reach * self.widest_scale()
    }

    pub fn is_near(&self, axis: usize, at: f64) -> bool {
        self.gap(axis, at) <= near(self.site.cell * self.widest_scale())
    }

    /// A sea that spans the map is as well off with one anchor as with another.
    pub fn has_a_say(&self) -> bool {
        let is_on_the_map = (0..2).all(|axis| self.along(axis).abs() < FARTHEST);
        self.is_enabled && is_on_the_map && self.site.reach * self.widest_scale() < ROUGH
    }

    /// Whether f32 is rough where the layer is, even beside its own cells: a step of 1/128 of one or more.
    pub fn is_stray(&self, anchor: Anchor) -> bool {
        let limit = ROUGH.max(self.site.cell * self.widest_scale() * 131_072.0);
        (0..2).any(|axis| self.gap(axis, anchor[axis]) > limit)
    }
}
