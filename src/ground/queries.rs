//! The questions that any ground answers.

use super::{Sealed, driver};
use crate::Error;
use crate::lanes::{Bounds, Output, Probe, Probes, Sample, Summary};

/// Something to stand on: a [`HeightGrid`](crate::HeightGrid), a [`TriangleMesh`](crate::TriangleMesh) or a
/// [`Terrain`](crate::Terrain), also through `&`, `Box`, `Arc` and `dyn`. The trait is sealed.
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
    /// Lanes of unequal length, or a bad setting. Nothing has then been written.
    #[inline]
    fn sample(&self, probes: Probes<'_>, mut output: Output<'_>) -> Result<Summary, Error> {
        driver::sample(self.view(), &probes, &mut output)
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
    /// [`Status::Invalid`](crate::Status::Invalid) here.
    #[inline]
    fn sample_at(&self, probe: Probe) -> Sample {
        driver::sample_at(self.view(), &probe)
    }

    /// The height of the highest ground at one place, if there is any.
    #[inline]
    fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        driver::height_at(self.view(), x, z)
    }

    /// The box around the ground, walls included, or `None` if it is empty or all holes.
    #[inline]
    fn bounds(&self) -> Option<Bounds> {
        self.view().bounds()
    }
}
