//! The input and output of a query for one unit.

use std::slice::{from_mut, from_ref};

use super::footprint::Footprint;
use super::output::Output;
use super::probes::{Forward, Heading, Normals, Probes, Settings};
use super::status::Status;
use crate::ids::{LayerId, NO_INDEX};
use crate::simd::Column;

/// Where one unit stands: [`Probes`] for [`Ground::sample_at`](crate::Ground::sample_at).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Probe {
    pub(crate) x: f32,
    pub(crate) z: f32,
    pub(crate) heading: Option<Heading<f32>>,
    pub(crate) y: Option<f32>,
    pub(crate) settings: Settings,
}

impl Probe {
    /// A position in plan.
    #[inline]
    pub fn new(x: f32, z: f32) -> Self {
        Self { x, z, heading: None, y: None, settings: Settings::default() }
    }

    /// The heading in radians; see [`Probes::yaw`].
    #[inline]
    pub fn yaw(self, yaw: f32) -> Self {
        Self { heading: Some(Heading::Yaw(yaw)), ..self }
    }

    /// The heading as a direction; see [`Probes::direction`].
    #[inline]
    pub fn direction(self, x: f32, z: f32, forward: Forward) -> Self {
        Self { heading: Some(Heading::Direction(x, z, forward)), ..self }
    }

    /// Picks the storey; see [`Probes::below`].
    #[inline]
    pub fn below(self, y: f32, step: f32) -> Self {
        Self { y: Some(y), settings: Settings { step, ..self.settings }, ..self }
    }

    /// Rests the body on five feelers; see [`Footprint`].
    #[inline]
    pub fn footprint(self, footprint: Footprint) -> Self {
        Self { settings: Settings { footprint: Some(footprint), ..self.settings }, ..self }
    }

    /// An eye or ride height; see [`Probes::offset`].
    #[inline]
    pub fn offset(self, offset: f32) -> Self {
        Self { settings: Settings { offset, ..self.settings }, ..self }
    }

    /// The height where there is no ground; see [`Probes::fallback`].
    #[inline]
    pub fn fallback(self, height: f32) -> Self {
        Self { settings: Settings { fallback: Some(height), ..self.settings }, ..self }
    }

    /// Face normals, the default, or smooth ones.
    #[inline]
    pub fn normals(self, normals: Normals) -> Self {
        Self { settings: Settings { normals, ..self.settings }, ..self }
    }

    /// A batch of one.
    #[inline(always)]
    pub(crate) fn as_probes(&self) -> Probes<'_> {
        let column = |value| Column::new(from_ref(value));
        Probes {
            heading: self.heading.as_ref().map(|heading| heading.map(column)),
            y: self.y.as_ref().map(column),
            settings: self.settings,
            ..Probes::from_columns(column(&self.x), column(&self.z))
        }
    }
}

/// Everything about one unit's ground. Each field is the [`Output`] lane of the same name, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// What was found.
    pub status: Status,
    /// The ground's y plus the offset, or the fallback.
    pub height: f32,
    /// The unit normal.
    pub normal: [f32; 3],
    /// Radians about the body's X axis.
    pub pitch: f32,
    /// Radians about the body's Z axis.
    pub roll: f32,
    /// Yaw, pitch and roll as a unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Radians between the normal and +Y.
    pub slope: f32,
    /// Radians at which the ground rises along the body's +Z axis.
    pub grade: f32,
    /// Radians at which the ground rises along the body's +X axis.
    pub camber: f32,
    /// The terrain's layer, or [`LayerId::NONE`].
    pub layer: LayerId,
    /// The mesh object, or [`NO_INDEX`].
    pub object: u32,
    /// The triangle, or [`NO_INDEX`].
    pub triangle: u32,
    /// The material of the cell or triangle, or 0.
    pub material: u8,
}

impl Sample {
    /// An invalid lane with no heading.
    #[inline]
    pub(crate) fn invalid(height: f32) -> Self {
        Self {
            status: Status::Invalid,
            height,
            normal: [0.0, 1.0, 0.0],
            pitch: 0.0,
            roll: 0.0,
            rotation: [0.0, 0.0, 0.0, 1.0],
            slope: 0.0,
            grade: 0.0,
            camber: 0.0,
            layer: LayerId::NONE,
            object: NO_INDEX,
            triangle: NO_INDEX,
            material: 0,
        }
    }

    /// Every output of a batch of one.
    #[inline(always)]
    pub(crate) fn as_output(&mut self) -> Output<'_> {
        let ([nx, ny, nz], [x, y, z, w]) = (&mut self.normal, &mut self.rotation);
        Output::new()
            .height(from_mut(&mut self.height))
            .normal(from_mut(nx), from_mut(ny), from_mut(nz))
            .rotation(from_mut(x), from_mut(y), from_mut(z), from_mut(w))
            .pitch(from_mut(&mut self.pitch))
            .roll(from_mut(&mut self.roll))
            .slope(from_mut(&mut self.slope))
            .grade(from_mut(&mut self.grade))
            .camber(from_mut(&mut self.camber))
            .status(from_mut(&mut self.status))
            .layer(from_mut(&mut self.layer))
            .object(from_mut(&mut self.object))
            .triangle(from_mut(&mut self.triangle))
            .material(from_mut(&mut self.material))
    }
}
