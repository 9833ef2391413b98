//! The entry points of viewsheds, and the memory that they work in.

use std::fmt;

use super::observers::Observers;
use super::worker::{Job, Worker};
use crate::grid::Axis;
use crate::query::View;
use crate::shape::Shape;
use crate::simd::Runner;
use crate::strategy::raster::Raster;
use crate::{Error, Ground, Status, Summary};

/// Finds what observers see, for fog of war. It is only scratch memory for one [`Raster`], and remembers nothing, so the
/// ground may change between calls. It takes 5 bytes a point up to about 6 MB, or 1.3 KB a column if that is more.
///
/// The ground is its highest surface at the raster's points, so props block the view as solid columns do, unless they are
/// [masked](crate::Terrain::masked) out. A point with no ground is never seen, and hides nothing.
///
/// ```
/// use groundline::{HeightGrid, Observers, Raster, Status, Viewsheds};
///
/// let ridge = HeightGrid::builder(5, 2).build(&[0.0, 0.0, 9.0, 0.0, 0.0].repeat(2))?;
/// let (mut seen, mut status) = ([0; 10], [Status::Miss]);
/// let scout = Observers::new(&[0.0], &[0.0], 100.0, 2.0);
/// Viewsheds::new(Raster::of_samples(&ridge))?.add(&ridge, scout, &mut seen, &mut status)?;
/// assert_eq!(seen[..5], [1, 1, 1, 0, 0]);
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone)]
pub struct Viewsheds {
    raster: Raster,
    workers: Vec<Worker>,
}

impl Viewsheds {
    /// Room for one thread.
    ///
    /// # Errors
    /// Too little memory.
    pub fn new(raster: Raster) -> Result<Self, Error> {
        Ok(Self { raster, workers: vec![Worker::new(raster)?] })
    }

    /// Room for [`par_add`](Self::par_add) on so many threads, rounded up to an even count.
    ///
    /// # Errors
    /// None, or more than 256; too little memory.
    #[cfg(feature = "rayon")]
    pub fn with_threads(raster: Raster, threads: usize) -> Result<Self, Error> {
        if !(1..=256).contains(&threads) {
            return Err(Error::setting("threads", threads, "from 1 to 256"));
        }
        Ok(Self {
            raster,
            workers: (0..threads.next_multiple_of(2))
                .map(|_| Worker::new(raster))
                .collect::<Result<_, _>>()?,
        })
    }

    /// Adds 1 to each point of `map` for each observer that sees it, up to 255. It allocates nothing.
    ///
    /// An observer's status is `Hit`; or it sees nothing, and is a `Miss` if it is off the raster or over no ground, and
    /// `Invalid` if one of its numbers is not finite or its radius is negative.
    ///
    /// # Errors
    /// A map of the wrong size, columns of unequal length, or a bad setting. Nothing has then been written.
    pub fn add(
        &mut self,
        ground: &dyn Ground,
        observers: Observers<'_>,
        map: &mut [u8],
        status: &mut [Status],
    ) -> Result<Summary, Error> {
        let (job, summary) = self.start(ground, observers, map, status)?;
        for across in 0..2 {
            self.workers[0].run(&job, across, 0..observers.len(), &mut |add| add(map));
        }
        Ok(summary)
    }

    /// [`add`](Self::add) on as many of rayon's threads as it [has room for](Self::with_threads).
    ///
    /// # Errors
    /// As for `add`.
    #[cfg(feature = "rayon")]
    pub fn par_add(
        &mut self,
        ground: &dyn Ground,
        observers: Observers<'_>,
        map: &mut [u8],
        status: &mut [Status],
    ) -> Result<Summary, Error> {
        use rayon::prelude::*;
        if self.workers.len() == 1 {
            return self.add(ground, observers, map, status);
        }
        let (job, summary) = self.start(ground, observers, map, status)?;
        // Saturating sums do not depend on their order.
        let (map, len, share) =
            (std::sync::Mutex::new(map), observers.len(), observers.len().div_ceil(self.workers.len() / 2));
        self.workers.par_iter_mut().enumerate().for_each(|(number, worker)| {
            let lanes = len.min(number / 2 * share)..len.min((number / 2 + 1) * share);
            worker.run(&job, number % 2, lanes, &mut |add| add(&mut map.lock().expect("no worker panics")));
        });
        Ok(summary)
    }

    /// Checks a call, and writes its statuses.
    fn start<'a>(
        &self,
        ground: &'a dyn Ground,
        observers: Observers<'a>,
        map: &[u8],
        status: &mut [Status],
    ) -> Result<(Job<'a>, Summary), Error> {
        observers.check()?;
        Error::check_length("the map", map.len(), self.raster.count())?;
        Error::check_length("status", status.len(), observers.len())?;
        let lines = |axes: [Axis; 2]| axes.map(|axis| (axis.origin, axis.spacing, axis.samples));
        let own_grid = match ground.view() {
            View::Shape(Shape::Grid(grid))
                if !grid.has_holes() && lines([grid.x, grid.z]) == lines(self.raster.axes) =>
            {
                Some(grid)
            }
            _ => None,
        };
        let job = Job {
            ground,
            own_grid,
            observers,
            raster: self.raster,
            runner: Runner::choose(observers.backend)?,
        };
        job.for_each_eye(0..status.len(), |lane, eye| status[lane] = eye.err().unwrap_or(Status::Hit));
        Ok((
            job,
            Summary {
                lanes: status.len(),
                misses: status.iter().filter(|&&status| status != Status::Hit).count(),
            },
        ))
    }
}

impl fmt::Debug for Viewsheds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Viewsheds").field("threads", &self.workers.len()).finish_non_exhaustive()
    }
}
