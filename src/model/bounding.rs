//! One model: its bounding shape and its place in the world.

use glam::{DMat3, DQuat, DVec3, Quat};

use super::block::Block;
use super::ellipsoid::Ellipsoid;
use crate::Error;
use crate::batch::Bounds;
use crate::collide::{Contact, Sphere};
use crate::math::{greater, lesser, magnitude, narrow, widen};

/// As for a mesh's vertices.
const MAX_COORDINATE: f64 = 1e18;

/// A solid sphere or box around something that moves, for rays and spheres to meet through
/// [`Models`](crate::Models).
///
/// It is made once, in the model's own space, and starts with no transform. Any scale or shear is followed
/// exactly: a stretched sphere is an ellipsoid, and a turned box stays as tight as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    local_centre: DVec3,
    half_size: DVec3,
    solid: Solid,
    /// The least and greatest corner in the world.
    extent: [DVec3; 2],
    /// The centre and the radius of a sphere around those, with room for their rounding.
    pub(super) ball: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Solid {
    Ellipsoid(Ellipsoid),
    Block(Block),
}

impl Model {
    /// A sphere of a known centre and radius.
    ///
    /// # Errors
    /// A negative radius, or a value that is not finite and within 1e18 of 0.
    pub fn sphere(centre: impl Into<[f32; 3]>, radius: f32) -> Result<Self, Error> {
        Error::check_not_negative("radius", radius)?;
        let centre = centre.into();
        Self::placed(true, widen(centre), DVec3::splat(radius.into()), DMat3::IDENTITY, DVec3::ZERO)
            .ok_or_else(|| out_of_range("the sphere", (centre, radius)))
    }

    /// A sphere that holds every vertex, and is close to the smallest that does.
    ///
    /// # Errors
    /// No vertices, or one that is not finite and within 1e18 of 0.
    pub fn sphere_around(vertices: &[[f32; 3]]) -> Result<Self, Error> {
        let mut centre = Self::box_around(vertices)?.local_centre;
        let mut best = (centre, f64::INFINITY);
        // Ever shorter steps towards the furthest vertex close in on the best centre.
        for step in 2..128 {
            let spokes = vertices.iter().map(|&vertex| widen(vertex) - centre);
            let longest =
                spokes.fold(DVec3::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a });
            if longest.length() < best.1 {
                best = (centre, longest.length());
            }
            centre += longest / f64::from(step);
        }
        Self::placed(true, best.0, DVec3::splat(best.1), DMat3::IDENTITY, DVec3::ZERO)
            .ok_or_else(|| out_of_range("the sphere", best))
    }

    /// The smallest box along the model's own axes that holds every vertex. Two opposite corners will do.
    ///
    /// # Errors
    /// No vertices, or one that is not finite and within 1e18 of 0.
    pub fn box_around(vertices: &[[f32; 3]]) -> Result<Self, Error> {
        if let Some(vertex) = vertices.iter().position(|&vertex| !is_in_range(widen(vertex))) {
            return Err(Error::Vertex { object: String::new(), vertex, position: vertices[vertex] });
        }
        let bounds = Bounds::around(vertices.iter().copied());
        let Bounds { min, max } =
            bounds.ok_or_else(|| Error::setting("the count of vertices", 0, "at least 1"))?;
        let (centre, half_size) = ((widen(max) + widen(min)) * 0.5, (widen(max) - widen(min)) * 0.5);
        Self::placed(false, centre, half_size, DMat3::IDENTITY, DVec3::ZERO)
            .ok_or_else(|| out_of_range("the box", [min, max]))
    }

    /// Places the model: scaled along its own axes, then rotated, then moved. The rotation is a quaternion
    /// (x, y, z, w) of any length but zero. A scale may be negative or zero.
    ///
    /// # Errors
    /// A zero rotation, a value that is not finite, or a result beyond 1e18. The model stays where it was.
    pub fn set_transform(
        &mut self,
        translation: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
        scale: impl Into<[f32; 3]>,
    ) -> Result<(), Error> {
        let (translation, rotation, scale) = (translation.into(), rotation.into(), scale.into());
        let turn: DQuat = Quat::from_array(rotation).as_dquat();
        if !(turn.is_finite() && turn.length() > 0.0) {
            return Err(Error::setting("rotation", rotation, "finite and not zero"));
        }
        let linear = DMat3::from_quat(turn / turn.length()) * DMat3::from_diagonal(widen(scale));
        self.place(linear, translation)
            .ok_or_else(|| out_of_range("translation and scale", [translation, scale]))
    }

    /// Places the model by an affine matrix, given as the images of x, y and z and then the translation:
    /// glam's `to_cols_array_2d`, or a Direct3D matrix as it lies in memory. The fourth number of each is not
    /// read.
    ///
    /// # Errors
    /// A value that is not finite, or a result beyond 1e18. The model stays where it was.
    pub fn set_matrix(&mut self, matrix: [[f32; 4]; 4]) -> Result<(), Error> {
        let [x, y, z, translation] = matrix.map(|[x, y, z, _]| [x, y, z]);
        let linear = DMat3::from_cols(widen(x), widen(y), widen(z));
        self.place(linear, translation).ok_or_else(|| out_of_range("matrix", matrix))
    }

    /// The box around the model as it is now placed.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: narrow(self.extent[0]), max: narrow(self.extent[1]) }
    }

    fn place(&mut self, linear: DMat3, translation: [f32; 3]) -> Option<()> {
        let round = matches!(self.solid, Solid::Ellipsoid(_));
        *self = Self::placed(round, self.local_centre, self.half_size, linear, widen(translation))?;
        Some(())
    }

    fn placed(
        round: bool,
        local_centre: DVec3,
        half_size: DVec3,
        linear: DMat3,
        shift: DVec3,
    ) -> Option<Self> {
        let (centre, half_edges) = (linear * local_centre + shift, linear * DMat3::from_diagonal(half_size));
        let rows = [0, 1, 2].map(|row| half_edges.row(row));
        let reach = DVec3::from(rows.map(|row| if round { row.length() } else { row.abs().element_sum() }));
        (is_in_range(centre) && is_in_range(reach)).then(|| Self {
            local_centre,
            half_size,
            solid: match round {
                true => Solid::Ellipsoid(Ellipsoid::new(centre, half_edges)),
                false => Solid::Block(Block { centre, half_edges }),
            },
            extent: [centre - reach, centre + reach],
            ball: centre
                .extend(1.002 * reach.length() + 1e-6 * magnitude(centre) + 1e-18)
                .as_vec4()
                .to_array(),
        })
    }

    /// False only if the sphere cannot touch the model.
    #[inline]
    pub(super) fn is_near(&self, sphere: &Sphere) -> bool {
        let [low, high] = self.extent;
        let (towards, reach) =
            ((low + high) * 0.5 - sphere.centre, (high - low).length() * 0.5 + sphere.radius);
        let closest = lesser(greater(towards.dot(sphere.direction), 0.0), sphere.length);
        (towards - sphere.direction * closest).length() <= 1.001 * reach + 1e-9 * magnitude(towards) + 1e-20
    }

    pub(super) fn contact(&self, sphere: Sphere) -> Option<Contact> {
        sphere.near(self.extent, |sphere| match &self.solid {
            Solid::Ellipsoid(ellipsoid) => ellipsoid.contact(sphere),
            Solid::Block(block) => block.contact(sphere),
        })
    }
}

fn is_in_range(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()
}

fn out_of_range(name: &'static str, value: impl std::fmt::Debug) -> Error {
    Error::setting(name, value, "finite, and leave the model within 1e18 of 0")
}
