//! Rays and spheres against a list of models.

use super::Model;
use crate::Error;
use crate::batch::{Ball, Curve, Hit, Hits, Needs, Ray, RayBlock, Rays, Spheres, Summary};
use crate::collide::{Contact, Filter, Sphere};
use crate::geometry::Sorted;
use crate::math::vector::{difference, dot};
use crate::query::{Query, Shared, Target};
use crate::simd::{Engine, Floats, Mask, Runner, Simd, dispatch, set_bits};
use crate::terrain::SEGMENTS;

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
    pub fn cast(&self, rays: Rays<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        Query::Cast.batch(*self, &rays, &mut hits)
    }

    /// [`cast`](Self::cast) on rayon's threads.
    ///
    /// # Errors
    /// As for `cast`.
    #[cfg(feature = "rayon")]
    pub fn par_cast(&self, rays: Rays<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        Query::Cast.par_batch(*self, &rays, &mut hits)
    }

    /// One ray's first hit. What [`cast`](Self::cast) would refuse is [`Invalid`](crate::Status::Invalid)
    /// here.
    pub fn cast_one(&self, ray: Ray) -> Hit {
        if ray.is_accepted() && ray.curve == Curve::Straight {
            self.try_cast_one(ray).unwrap_or(Hit::INVALID)
        } else {
            Hit::INVALID
        }
    }

    /// [`cast_one`](Self::cast_one), with the reason for a refusal.
    ///
    /// # Errors
    /// A negative or NaN length, a radius out of range, or a back end that this CPU lacks.
    pub fn try_cast_one(&self, ray: Ray) -> Result<Hit, Error> {
        Query::Cast.one(*self, &ray, false)
    }

    /// The nearest model that each sphere touches; see [`Ground::overlap`](crate::Ground::overlap).
    ///
    /// # Errors
    /// Columns of unequal length, or a bad setting. Nothing has then been written.
    pub fn overlap(&self, spheres: Spheres<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        Query::Overlap.batch(*self, &spheres.0, &mut hits)
    }

    /// [`overlap`](Self::overlap) on rayon's threads.
    ///
    /// # Errors
    /// As for `overlap`.
    #[cfg(feature = "rayon")]
    pub fn par_overlap(&self, spheres: Spheres<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        Query::Overlap.par_batch(*self, &spheres.0, &mut hits)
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
        Query::Overlap.one(*self, &ball.as_ray(), false)
    }

    fn first(self, sphere: Sphere) -> Hit {
        let mut first = None;
        (0..).zip(self.0).for_each(|numbered| keep_first(sphere, numbered, &mut first));
        first.map_or(Hit::MISS, |(number, contact)| sphere.hit(&contact, number))
    }
}

/// Of two contacts at one place, the earlier model's is kept.
#[inline]
fn keep_first(sphere: Sphere, (number, model): (u32, &Model), first: &mut Option<(u32, Contact)>) {
    if model.is_near(&sphere)
        && let Some(contact) = model.contact(sphere)
        && first.is_none_or(|(_, best)| contact.is_before(&best))
    {
        *first = Some((number, contact));
    }
}

impl Target for Models<'_> {
    fn check(self, curve: Curve) -> Result<(), Error> {
        if curve == Curve::Straight {
            Ok(())
        } else {
            Err(Error::setting("the ray's curve", curve, "straight for models"))
        }
    }

    /// The broad phase needs no index: each model's bounding sphere is tested against a vector of paths at a time, and first
    /// against the spheres around them.
    fn answer_block(
        self,
        engine: Engine,
        (rays, sorted): (&RayBlock<'_>, &Sorted),
        _: Needs,
        _: &mut Shared<'_>,
        take: &mut dyn FnMut(usize, &Hit),
    ) {
        let mut firsts = [None; SEGMENTS];
        let narrow_phase: &mut dyn FnMut(usize, u32) = &mut |lane, number| {
            keep_first(
                Sphere::along(&rays.lane(lane)),
                (number, &self.0[number as usize]),
                &mut firsts[lane],
            );
        };
        dispatch!(engine, |s| for at in s.vectors(rays.len()) {
            let (paths, sound) = Filter::of_rays(s, rays, at);
            let valid = s.live(at, rays.len()) & !s.mask(sorted.invalid.bits(at));
            let (centres, radii) = paths.bounding_ball();
            for (number, model) in (0..).zip(self.0) {
                let [x, y, z, radius] = model.ball;
                let (apart, room) =
                    (difference([s.splat(x), s.splat(y), s.splat(z)], centres), radii + radius * 1.001);
                if (valid & !(sound & dot(apart, apart).gt(room * room))).any() {
                    let near = valid & !(sound & paths.passes_ball(model.ball));
                    set_bits(near.bits()).for_each(|row| narrow_phase(at + row, number));
                }
            }
        });
        for (lane, first) in firsts[..rays.len()].iter().enumerate() {
            if let Some((number, contact)) = first {
                take(lane, &Sphere::along(&rays.lane(lane)).hit(contact, *number));
            }
        }
    }

    fn cast_line(self, _: Runner, ray: &Ray, _: bool) -> Hit {
        self.first(Sphere::along(ray))
    }

    fn touch(self, _: Runner, _: &Ray, sphere: Sphere) -> Hit {
        self.first(sphere)
    }
}
