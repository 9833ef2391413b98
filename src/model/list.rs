//! Rays and spheres against a list of models.

use super::Model;
use crate::Error;
use crate::batch::{Ball, Hit, Hits, Ray, Rays, Spheres, Summary};
use crate::geometry::sphere::{Contact, Sphere};
use crate::query;
use crate::query::Filler;
use crate::simd::{Backend, Runner};

/// Some [`Model`]s, with the ray and sphere queries of a [`Ground`](crate::Ground). A hit's `object` is the
/// model's place in the list. Models are solid: what starts inside one hits it at once.
///
/// Nothing is built, so models may move freely between queries, and a lane's cost grows with their count.
///
/// ```
/// use groundline::{Model, Models, Ray};
///
/// let mut models = [Model::box_around(&[[-1.0; 3], [1.0; 3]])?];
/// models[0].set_transform([10.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [3.0, 1.0, 1.0])?;
/// let hit = Models::new(&models).cast_one(Ray::new([0.0; 3], [1.0, 0.0, 0.0]).radius(0.5));
/// assert_eq!((hit.distance, hit.object), (6.5, 0));
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Models<'a>(&'a [Model]);

impl<'a> Models<'a> {
    /// Borrows the list.
    #[inline]
    pub fn new(models: &'a [Model]) -> Self {
        Self(models)
    }

    /// The first model that each ray, or swept sphere, meets; see [`Ground::cast`](crate::Ground::cast).
    ///
    /// # Errors
    /// Columns of unequal length, or a bad setting. Nothing has then been written.
    pub fn cast(&self, rays: Rays<'_>, hits: Hits<'_>) -> Result<Summary, Error> {
        self.cast_by(query::on_this_thread, &rays, hits)
    }

    /// [`cast`](Self::cast) on rayon's threads.
    ///
    /// # Errors
    /// As for `cast`.
    #[cfg(feature = "rayon")]
    pub fn par_cast(&self, rays: Rays<'_>, hits: Hits<'_>) -> Result<Summary, Error> {
        self.cast_by(query::on_all_threads, &rays, hits)
    }

    /// One ray's first hit. What [`cast`](Self::cast) would refuse is [`Invalid`](crate::Status::Invalid)
    /// here.
    pub fn cast_one(&self, ray: Ray) -> Hit {
        let valid = ray.is_valid() && ray.backend.is_none_or(Backend::is_available);
        if valid { self.first(Sphere::along(&ray)) } else { Hit::INVALID }
    }

    /// [`cast_one`](Self::cast_one), with the reason for a refusal.
    ///
    /// # Errors
    /// A negative or NaN length, a radius out of range, or a back end that this CPU lacks.
    pub fn try_cast_one(&self, ray: Ray) -> Result<Hit, Error> {
        ray.check()?;
        Runner::choose(ray.backend)?;
        Ok(self.cast_one(ray))
    }

    /// The nearest model that each sphere touches; see [`Ground::overlap`](crate::Ground::overlap).
    ///
    /// # Errors
    /// Columns of unequal length, or a bad setting. Nothing has then been written.
    pub fn overlap(&self, spheres: Spheres<'_>, hits: Hits<'_>) -> Result<Summary, Error> {
        spheres.answer(hits, query::on_this_thread, |_, sphere| self.first(sphere))
    }

    /// [`overlap`](Self::overlap) on rayon's threads.
    ///
    /// # Errors
    /// As for `overlap`.
    #[cfg(feature = "rayon")]
    pub fn par_overlap(&self, spheres: Spheres<'_>, hits: Hits<'_>) -> Result<Summary, Error> {
        spheres.answer(hits, query::on_all_threads, |_, sphere| self.first(sphere))
    }

    /// [`overlap`](Self::overlap) for one sphere. What that would refuse is
    /// [`Invalid`](crate::Status::Invalid) here.
    pub fn overlap_one(&self, centre: [f32; 3], radius: f32) -> Hit {
        Sphere::at_rest(centre, radius).map_or(Hit::INVALID, |sphere| self.first(sphere))
    }

    /// [`overlap_one`](Self::overlap_one), with the cause of a refusal.
    ///
    /// # Errors
    /// A radius out of range.
    pub fn try_overlap_one(&self, ball: Ball) -> Result<Hit, Error> {
        ball.check().map(|()| self.overlap_one(ball.centre, ball.radius))
    }

    fn cast_by(&self, fill: Filler, rays: &Rays<'_>, hits: Hits<'_>) -> Result<Summary, Error> {
        rays.check()?;
        hits.check(rays.len())?;
        Runner::choose(rays.backend)?;
        Ok(fill(hits, rays.len(), &|lane| self.cast_one(rays.lane(lane))))
    }

    fn first(&self, sphere: Sphere) -> Hit {
        let near = (0..).zip(self.0).filter(|(_, model)| model.is_near(&sphere));
        let touches = near.filter_map(|(number, model)| Some((number, model.contact(sphere)?)));
        let first = touches
            .reduce(|first: (u32, Contact), next| if next.1.is_before(&first.1) { next } else { first });
        first.map_or(Hit::MISS, |(number, contact)| sphere.hit(&contact, number))
    }
}
