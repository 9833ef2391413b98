//! Where a layer stands, as a caller gives it and reads it back.

use glam::{DQuat, Quat};

use super::transform::Transform;
use crate::Error;
use crate::math::narrow;
use crate::math::trig::sin_cos_one;

/// Where a layer's ground stands: it is scaled about its own origin, rotated, and then moved.
///
/// A mesh takes any placement, with no copy, and what is a floor is judged in the world. A grid takes a yaw and one
/// positive scale.
///
/// ```
/// use groundline::{Ground, HeightGrid, Placement, Terrain};
///
/// let ramp = HeightGrid::builder(2, 2).build(&[0.0, 0.0, 1.0, 1.0])?; // Rises along +z.
/// let mut world = Terrain::new();
/// world.add("ramp", ramp, Placement::new([10.0, 0.0, 0.0]).yaw(90_f32.to_radians()).scale(4.0))?;
/// assert_eq!(world.height_at(13.0, -2.0), Some(3.0)); // Now it rises along +x.
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
#[must_use]
pub struct Placement(pub(crate) Transform);

impl Default for Placement {
    fn default() -> Self {
        Self::new([0.0; 3])
    }
}

impl Placement {
    pub(crate) const FARTHEST: f32 = 1e18;

    /// Moved by `offset`, which must be within 1e18 of 0.
    pub fn new(offset: impl Into<[f32; 3]>) -> Self {
        Self(Transform { offset: offset.into(), ..Transform::IDENTITY })
    }

    /// Radians about Y, as for a unit: the ground's +z axis points along `(sin yaw, cos yaw)`. Within a
    /// millionth of a quarter turn it is exactly that turn, so that turned tiles meet. It replaces any
    /// [`rotation`](Self::rotation). Default 0.
    pub fn yaw(self, radians: f32) -> Self {
        self.turned(radians, sin_cos_one(radians))
    }

    /// Any rotation, as a quaternion's x, y, z and w, of any length but zero. It replaces any [`yaw`](Self::yaw).
    /// One that tilts by less than a millionth of a radian is a yaw.
    pub fn rotation(self, quaternion: impl Into<[f32; 4]>) -> Self {
        let given = quaternion.into();
        let rotation = Quat::from_array(given).as_dquat();
        if !(rotation.is_finite() && rotation.length_squared() > 0.0) {
            return Self(Transform { rotation: given, yaw: 0.0, ..self.0 });
        }
        let unit @ DQuat { x, y, z, w } = rotation / rotation.length();
        let (sin, cos) = (2.0 * (w * y + x * z), 1.0 - 2.0 * (x * x + y * y));
        let yaw = sin.atan2(cos) as f32;
        if x.abs() + z.abs() < 5e-7 {
            return self.turned(yaw, (sin as f32, cos as f32));
        }
        Self(Transform {
            rotation: unit.to_array().map(|part| part as f32),
            yaw,
            cos: 1.0,
            sin: 0.0,
            ..self.0
        })
    }

    /// One factor for all three axes, from 1e-6 to 1e6. Default 1.
    pub fn scale(self, scale: f32) -> Self {
        self.scales([scale; 3])
    }

    /// A factor along each of the ground's own axes, from 1e-6 to 1e6 in size. A negative one mirrors, and each
    /// face keeps the side that it looks to.
    pub fn scales(self, scales: impl Into<[f32; 3]>) -> Self {
        let [x, scale, z] = scales.into();
        Self(Transform { scale, widths: [x, z], ..self.0 })
    }

    /// Its offset.
    pub fn to_offset(self) -> [f32; 3] {
        self.0.offset
    }

    /// Its yaw or rotation, as a unit quaternion's x, y, z and w.
    pub fn to_rotation(self) -> [f32; 4] {
        self.0.rotation
    }

    /// Its scale along each of the ground's own axes.
    pub fn to_scales(self) -> [f32; 3] {
        self.0.scales()
    }

    /// The ground's x, y and z axes in the world and then its offset, as
    /// [`transformed_object`](crate::TriangleMeshBuilder::transformed_object) takes them.
    pub fn to_matrix(self) -> [[f32; 3]; 4] {
        let [x, y, z] = self.0.axes();
        [x, y, z, self.0.offset]
    }

    /// Where a point of the ground is in the world.
    ///
    /// With [`to_local`](Self::to_local), this carries a rider along when its platform's placement changes.
    pub fn to_world(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.0.world_point(point.into())
    }

    /// Where a point of the world is in the ground's own coordinates.
    pub fn to_local(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        let point @ [x, y, z] = point.into();
        if self.0.is_tilted() {
            return narrow(self.0.own_exact(crate::math::widen(point)));
        }
        let [x, z] = self.0.own_point([x, z]);
        [x, (y - self.0.offset[1]) / self.0.scale, z]
    }

    fn turned(self, yaw: f32, (sin, cos): (f32, f32)) -> Self {
        let (sin, cos) = match (sin, cos) {
            _ if sin.abs() < 1e-6 => (0.0, cos.signum()),
            _ if cos.abs() < 1e-6 => (sin.signum(), 0.0),
            turn => turn,
        };
        // Half the angle, by bisecting it, in whichever form does not cancel.
        let (wide_sin, wide_cos) = (f64::from(sin), f64::from(cos));
        let (y, w) = if cos >= 0.0 { (wide_sin, 1.0 + wide_cos) } else { (1.0 - wide_cos, wide_sin) };
        let length = (y * y + w * w).sqrt().copysign(w);
        Self(Transform {
            yaw,
            sin,
            cos,
            rotation: [0.0, (y / length) as f32, 0.0, (w / length) as f32],
            ..self.0
        })
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        let Transform { offset, yaw, rotation, .. } = self.0;
        if !offset.iter().all(|part| part.abs() <= Self::FARTHEST) {
            return Err(Error::setting("a layer's offset", offset, "finite and within 1e18 of 0"));
        }
        if !yaw.is_finite() {
            return Err(Error::setting("a layer's yaw", yaw, "finite"));
        }
        if !rotation.iter().all(|part| part.is_finite()) || rotation == [0.0; 4] {
            return Err(Error::setting("a layer's rotation", rotation, "finite, and of some length"));
        }
        if !self.to_scales().iter().all(|scale| (1e-6..=1e6).contains(&scale.abs())) {
            return Err(Error::setting("a layer's scale", self.to_scales(), "from 1e-6 to 1e6 in size"));
        }
        Ok(())
    }
}

impl std::fmt::Debug for Placement {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Placement")
            .field("offset", &self.to_offset())
            .field("rotation", &self.to_rotation())
            .field("scales", &self.to_scales())
            .finish()
    }
}
