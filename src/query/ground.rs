//! The questions that any ground answers.

use std::sync::Arc;

use super::cast::{Query, without_invalid};
use super::view::View;
use super::{one_unit, sample};
use crate::Error;
use crate::batch::{
    Areas, Ball, Bounds, Hit, Hits, Output, Probe, Probes, Ray, Rays, Sample, Scan, Sites, Spheres, Status,
    Summary,
};
use crate::grid::HeightGrid;
use crate::ids::LayerId;
use crate::mesh::TriangleMesh;
use crate::shape::Shape;
use crate::simd::Column;
use crate::terrain::{LayerSelection, Terrain};

/// Something to stand on: a [`HeightGrid`], a [`TriangleMesh`] or a
/// [`Terrain`], also through `&`, `Box`, `Arc` and `dyn`. The trait is sealed.
///
/// Queries allocate nothing and keep no state. No float input panics or affects another lane, and a lane's
/// bits do not depend on the back end, the CPU, the batch, the threads or the outputs asked for.
pub trait Ground: Sealed + Send + Sync {
    /// Finds the ground under a batch of units, and how they sit on it.
    ///
    /// ```
    /// use groundline::{Ground, HeightGrid, Output, Probes};
    ///
    /// let grid = HeightGrid::builder(2, 2).build(&[0.0, 1.0, 0.0, 1.0])?;
    /// let mut height = [0.0; 2];
    /// let summary = grid.sample(Probes::new(&[0.25, 7.0], &[0.5, 0.5]), Output::new().height(&mut height))?;
    /// assert_eq!((height[0], summary.misses()), (0.25, 1));
    /// # Ok::<(), groundline::Error>(())
    /// ```
    ///
    /// # Errors
    /// Columns of unequal length, or a bad setting. Nothing has then been written.
    #[inline]
    fn sample(&self, probes: Probes<'_>, mut output: Output<'_>) -> Result<Summary, Error> {
        sample::sample(self.view(), &probes, &mut output)
    }

    /// [`sample`](Self::sample) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `sample`.
    #[cfg(feature = "rayon")]
    #[inline]
    fn par_sample(&self, probes: Probes<'_>, mut output: Output<'_>) -> Result<Summary, Error> {
        super::parallel::sample(self.view(), &probes, &mut output)
    }

    /// Everything about one unit's ground. What [`sample`](Self::sample) would refuse is
    /// [`Status::Invalid`] here.
    #[inline(always)]
    fn sample_at(&self, probe: Probe) -> Sample {
        // The forms that return no error ask first, since an error's message would allocate.
        if probe.settings.is_in_range()
            && self.view().has_normals(probe.settings.normals)
            && let Ok(sample) = one_unit::sample_at(self.view(), &probe)
        {
            return sample;
        }
        one_unit::refused(probe)
    }

    /// [`sample_at`](Self::sample_at), with the cause of a refusal. A position that is not finite is still
    /// [`Status::Invalid`].
    ///
    /// # Errors
    /// A bad setting, as for [`sample`](Self::sample).
    #[inline(always)]
    fn try_sample_at(&self, probe: Probe) -> Result<Sample, Error> {
        one_unit::sample_at(self.view(), &probe)
    }

    /// The height of the highest ground at one place, if there is any.
    #[inline]
    fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        one_unit::height_at(self.view(), x, z)
    }

    /// Finds the height at a pattern of points around each unit. `heights` has a row for each unit, with a value for
    /// each offset, and the summary counts those points.
    ///
    /// ```
    /// use groundline::{Ground, HeightGrid, Probes, Scan};
    ///
    /// let grid = HeightGrid::builder(2, 2).spacing(8.0, 8.0).build(&[0.0, 4.0, 0.0, 4.0])?;
    /// let (feet, mut heights) = ([[-0.5, 0.0], [0.5, 0.0]], [0.0; 4]);
    /// grid.scan(Scan::new(Probes::new(&[2.0, 6.0], &[4.0, 4.0]), &feet), &mut heights)?;
    /// assert_eq!(heights, [0.75, 1.25, 2.75, 3.25]);
    /// # Ok::<(), groundline::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`sample`](Self::sample); an offset that is not finite; a footprint.
    #[inline]
    fn scan(&self, scan: Scan<'_>, heights: &mut [f32]) -> Result<Summary, Error> {
        sample::scan(self.view(), &scan, heights)
    }

    /// [`scan`](Self::scan) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `scan`.
    #[cfg(feature = "rayon")]
    #[inline]
    fn par_scan(&self, scan: Scan<'_>, heights: &mut [f32]) -> Result<Summary, Error> {
        super::parallel::scan(self.view(), scan, heights)
    }

    /// Finds where each of a batch of rays first meets the ground, from either side. A ray that starts on or
    /// under a grid's surface is a hit at distance 0, unless a mesh lies between the two; a mesh has no inside.
    ///
    /// ```
    /// use groundline::{Ground, HeightGrid, Hits, Rays};
    ///
    /// let grid = HeightGrid::builder(2, 2).build(&[0.0, 1.0, 0.0, 1.0])?;
    /// let down = Rays::new([&[0.25], &[2.0], &[0.5]], [&[0.0], &[-9.8], &[0.0]]);
    /// let mut distance = [0.0];
    /// grid.cast(down, Hits::new().distance(&mut distance))?;
    /// assert_eq!(distance, [1.75]);
    /// # Ok::<(), groundline::Error>(())
    /// ```
    ///
    /// # Errors
    /// Columns of unequal length, a bad setting, or a mesh built without
    /// [`rays`](crate::TriangleMeshBuilder::rays). Nothing has then been written.
    #[inline]
    fn cast(&self, rays: Rays<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        self.view().cast(Query::Cast, &rays, &mut hits)
    }

    /// [`cast`](Self::cast) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `cast`.
    #[cfg(feature = "rayon")]
    #[inline]
    fn par_cast(&self, rays: Rays<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        self.view().par_cast(Query::Cast, &rays, &mut hits)
    }

    /// One ray's first hit. What [`cast`](Self::cast) would refuse is [`Status::Invalid`] here.
    #[inline]
    fn cast_one(&self, ray: Ray) -> Hit {
        self.view().cast_one(Query::Cast, &ray, false)
    }

    /// [`cast_one`](Self::cast_one), with the reason for a refusal. A ray that is not finite or has no
    /// direction is still `Ok`, and [`Status::Invalid`].
    ///
    /// # Errors
    /// As for [`cast`](Self::cast): a negative or NaN length, a radius out of range, a back end that this CPU
    /// lacks, or a mesh built without rays.
    #[inline]
    fn try_cast_one(&self, ray: Ray) -> Result<Hit, Error> {
        self.view().try_cast_one(Query::Cast, &ray, false)
    }

    /// Tests sight lines: `Hit` where any ground is in the way, `Miss` where the line is clear, or `Invalid`.
    /// It gives the status of [`cast`](Self::cast), sooner, as it need not find the first hit. The summary's
    /// misses are the clear lines alone.
    ///
    /// # Errors
    /// As for `cast`.
    #[inline]
    fn blocked(&self, rays: Rays<'_>, status: &mut [Status]) -> Result<Summary, Error> {
        Ok(without_invalid(self.cast(rays, Hits::new().status(status))?, status))
    }

    /// [`blocked`](Self::blocked) on rayon's threads.
    ///
    /// # Errors
    /// As for [`cast`](Self::cast).
    #[cfg(feature = "rayon")]
    #[inline]
    fn par_blocked(&self, rays: Rays<'_>, status: &mut [Status]) -> Result<Summary, Error> {
        Ok(without_invalid(self.par_cast(rays, Hits::new().status(status))?, status))
    }

    /// [`blocked`](Self::blocked) for one line. What that would refuse is [`Status::Invalid`] here.
    #[inline]
    fn blocked_one(&self, ray: Ray) -> Status {
        self.view().cast_one(Query::Cast, &ray, true).status
    }

    /// [`blocked_one`](Self::blocked_one), with the reason for a refusal.
    ///
    /// # Errors
    /// As for [`try_cast_one`](Self::try_cast_one).
    #[inline]
    fn try_blocked_one(&self, ray: Ray) -> Result<Status, Error> {
        Ok(self.view().try_cast_one(Query::Cast, &ray, true)?.status)
    }

    /// Fills `hits` with one ray's nearest hits, in order, and gives their count. An edge or vertex that
    /// several triangles share is one hit. The rest of the buffer becomes misses.
    ///
    /// # Errors
    /// A ray that is not finite or has no direction, a negative or NaN length, a radius other than zero,
    /// a back end that this CPU lacks, or a mesh built without rays.
    #[inline]
    fn cast_all(&self, ray: Ray, hits: &mut [Hit]) -> Result<usize, Error> {
        self.view().cast_all(&ray, hits)
    }

    /// Finds the nearest ground or wall that each of a batch of spheres touches. The distance is from the
    /// centre to the contact point, so moving `radius - distance` along the normal frees the sphere from it.
    ///
    /// A centre under a grid touches it at any depth. The point and normal are then those straight above, and
    /// the distance, to their plane, is negative. A bilinear grid is met within 0.5% of the radius.
    ///
    /// ```
    /// use groundline::{Ground, HeightGrid, Hits, Spheres};
    ///
    /// let grid = HeightGrid::builder(2, 2).build(&[1.0; 4])?;
    /// let mut distance = [0.0; 3];
    /// let spheres = Spheres::new([&[0.5; 3], &[3.0, 1.25, -2.0], &[0.5; 3]], 0.5);
    /// grid.overlap(spheres, Hits::new().distance(&mut distance))?;
    /// assert_eq!(distance, [f32::INFINITY, 0.25, -3.0]);
    /// # Ok::<(), groundline::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`cast`](Self::cast).
    #[inline]
    fn overlap(&self, spheres: Spheres<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        self.view().cast(Query::Overlap, &spheres.0, &mut hits)
    }

    /// [`overlap`](Self::overlap) on rayon's threads.
    ///
    /// # Errors
    /// As for [`cast`](Self::cast).
    #[cfg(feature = "rayon")]
    #[inline]
    fn par_overlap(&self, spheres: Spheres<'_>, mut hits: Hits<'_>) -> Result<Summary, Error> {
        self.view().par_cast(Query::Overlap, &spheres.0, &mut hits)
    }

    /// [`overlap`](Self::overlap) for one sphere. What that would refuse is [`Status::Invalid`] here.
    #[inline]
    fn overlap_one(&self, centre: [f32; 3], radius: f32) -> Hit {
        self.view().cast_one(Query::Overlap, &Ball::new(centre, radius).as_ray(), false)
    }

    /// [`overlap_one`](Self::overlap_one), with the cause of a refusal. A centre that is not finite is still
    /// [`Status::Invalid`].
    ///
    /// # Errors
    /// A radius out of range, or a mesh built without rays.
    #[inline]
    fn try_overlap_one(&self, ball: Ball) -> Result<Hit, Error> {
        self.view().try_cast_one(Query::Overlap, &ball.as_ray(), false)
    }

    /// Finds the lowest and the highest ground, the steepest slope and any hole in each of a batch of sites. A site's
    /// ground is that of every cell that it overlaps, of the highest grid at each place; meshes play no part.
    ///
    /// ```
    /// use groundline::{Areas, Ground, HeightGrid, Sites};
    ///
    /// let grid = HeightGrid::builder(3, 2).build(&[0.0, 1.0, 5.0, 0.0, 1.0, 5.0])?;
    /// let (mut highest, mut hole) = ([0.0; 2], [false; 2]);
    /// let sites = Sites::rectangles(&[0.5, 2.0], &[0.5, 0.5], 1.0, 1.0);
    /// grid.survey(sites, Areas::new().highest(&mut highest).hole(&mut hole))?;
    /// assert_eq!((highest, hole), ([1.0, 5.0], [false, true]));
    /// # Ok::<(), groundline::Error>(())
    /// ```
    ///
    /// # Errors
    /// Columns of unequal length, a bad setting, or a ground that is one mesh. Nothing has then been written.
    #[inline]
    fn survey(&self, sites: Sites<'_>, mut areas: Areas<'_>) -> Result<Summary, Error> {
        Ok(self.view().survey(self.view().check_survey(&sites, &areas)?, &sites, &mut areas))
    }

    /// [`survey`](Self::survey) on rayon's threads.
    ///
    /// # Errors
    /// As for `survey`.
    #[cfg(feature = "rayon")]
    #[inline]
    fn par_survey(&self, sites: Sites<'_>, areas: Areas<'_>) -> Result<Summary, Error> {
        self.view().par_survey(sites, areas)
    }

    /// Finds the layers that each site touches, as a box or a cylinder between a bottom and a top: a mesh if one of its
    /// triangles does, and a grid if its [highest](Areas::highest) ground there reaches the bottom.
    ///
    /// `layers` is cleared, and gets each such lane and layer, in order; it allocates only if it must grow. A lane's status
    /// is `Hit`, `Miss`, or `Invalid`, as it also is if its heights are not finite or run backwards.
    ///
    /// # Errors
    /// Columns of unequal length, a bad setting, or a mesh built without [`rays`](crate::TriangleMeshBuilder::rays).
    /// Nothing has then been written.
    #[inline]
    fn touching(
        &self,
        sites: Sites<'_>,
        heights: [Column<'_>; 2],
        status: &mut [Status],
        layers: &mut Vec<(usize, LayerId)>,
    ) -> Result<Summary, Error> {
        self.view().touching(&sites, heights, status, layers)
    }

    /// The box around the ground, walls included, or `None` if it is empty or all holes.
    #[inline]
    fn bounds(&self) -> Option<Bounds> {
        self.view().bounds()
    }

    /// A checksum of all that decides this ground's answers, for lockstep peers to compare maps by. It reads
    /// the whole ground, and is equal on every platform, but may change between versions: do not store it.
    /// Names play no part. It guards against accidents, not against cheats.
    #[inline]
    fn checksum(&self) -> u64 {
        self.view().checksum()
    }
}

/// Seals [`Ground`].
pub trait Sealed {
    #[doc(hidden)]
    fn view(&self) -> View<'_>;
}

macro_rules! grounds {
    ($($(<$inner:ident>)? for $ground:ty, |$own:ident| $view:expr;)*) => {$(
        impl$(<$inner: Ground + ?Sized>)? Ground for $ground {}
        impl$(<$inner: Ground + ?Sized>)? Sealed for $ground {
            #[inline]
            fn view(&self) -> View<'_> {
                let $own = self;
                $view
            }
        }
    )*};
}

grounds! {
    for HeightGrid, |grid| View::Shape(Shape::Grid(grid));
    for TriangleMesh, |mesh| View::Shape(Shape::Mesh(mesh));
    for Terrain, |terrain| View::Terrain(terrain.into());
    for LayerSelection<'_>, |selection| View::Terrain(selection.into());
    for View<'_>, |view| *view;
    <G> for &G, |pointer| G::view(pointer);
    <G> for &mut G, |pointer| G::view(pointer);
    <G> for Box<G>, |pointer| G::view(pointer);
    <G> for Arc<G>, |pointer| G::view(pointer);
}
