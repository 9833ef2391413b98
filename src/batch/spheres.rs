//! The inputs of an overlap.

use super::rays::{Ray, Rays};
use crate::simd::{Backend, Column};

/// One sphere at rest, for [`Ground::try_overlap_one`](crate::Ground::try_overlap_one).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ball {
    pub(crate) centre: [f32; 3],
    pub(crate) radius: f32,
}

impl Ball {
    /// The centre may be a glam vector. The radius is from 0 to 1e9.
    #[inline]
    pub fn new(centre: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { centre: centre.into(), radius }
    }

    /// As a path that ends where it starts.
    #[inline]
    pub(crate) fn as_ray(self) -> Ray {
        Ray::between(self.centre, self.centre).radius(self.radius)
    }
}

/// A batch of spheres at rest, for [`Ground::overlap`](crate::Ground::overlap).
///
/// A lane is [`Invalid`](crate::Status::Invalid) if its centre is not finite, or its radius not from 0 to
/// 1e9.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Spheres<'a>(
    /// Paths that end where they start.
    pub(crate) Rays<'a>,
);

impl<'a> Spheres<'a> {
    /// The centres, as x, y and z columns of equal length, and one radius for all: from 0 to 1e9.
    #[inline]
    pub fn new(centre: [&'a [f32]; 3], radius: f32) -> Self {
        Self::from_columns(centre.map(Column::new), radius)
    }

    /// [`new`](Self::new) with any stride.
    #[inline]
    pub fn from_columns(centre: [Column<'a>; 3], radius: f32) -> Self {
        Self(Rays::between_columns(centre, centre).radius(radius))
    }

    /// A radius for each lane instead.
    #[inline]
    pub fn radii(self, radii: &'a [f32]) -> Self {
        Self(self.0.radii(radii))
    }

    /// [`radii`](Self::radii) with any stride.
    #[inline]
    pub fn radii_column(self, radii: impl Into<Column<'a>>) -> Self {
        Self(self.0.radii_column(radii))
    }

    /// Forces a back end. The default is [`Backend::best`].
    #[inline]
    pub fn backend(self, backend: Backend) -> Self {
        Self(self.0.backend(backend))
    }

    /// The count of lanes.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no lanes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lanes before `index` and the rest, to go with [`Hits::split_at`](crate::Hits::split_at).
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        <[_; 2]>::from(self.0.split_at(index)).map(Self).into()
    }
}
