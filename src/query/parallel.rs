//! A batch on rayon's threads.

use std::ops::Add;

use super::cast::{Caster, Query, Target};
use super::sample;
use super::view::View;
use crate::Error;
use crate::batch::{Areas, BLOCK, Hits, Output, Probes, Rays, Scan, Sites, Summary};

/// Waking the pool can take 125 microseconds, in which one thread does about this many plain grid lanes.
const SERIAL_WORK: usize = 1 << 17;
/// Pieces are smaller than that, so that threads finish together.
const PIECE_WORK: usize = 1 << 15;

/// Columns that can be cut in two, for two threads.
pub(crate) trait Split: Sized + Send {
    fn split(self, index: usize) -> (Self, Self);
}

/// Inputs and their outputs.
impl<A: Split, B: Split> Split for (A, B) {
    fn split(self, index: usize) -> (Self, Self) {
        let (inputs, outputs) = (self.0.split(index), self.1.split(index));
        ((inputs.0, outputs.0), (inputs.1, outputs.1))
    }
}

macro_rules! split_by_split_at {
    ($($columns:ident),*) => {$(
        impl Split for $columns<'_> {
            fn split(self, index: usize) -> (Self, Self) {
                self.split_at(index)
            }
        }
    )*};
}
split_by_split_at!(Probes, Output, Rays, Hits, Sites, Areas);

/// Runs a batch of `len` lanes in pieces, and adds up the results. A lane takes as long as `work` plain grid
/// lanes.
pub(crate) fn share<B: Split, R: Add<Output = R> + Send>(
    batch: B,
    len: usize,
    work: usize,
    run: &(dyn Fn(B) -> R + Sync),
) -> R {
    fn halve<B: Split, R: Add<Output = R> + Send>(
        batch: B,
        len: usize,
        piece: usize,
        run: &(dyn Fn(B) -> R + Sync),
    ) -> R {
        if len <= piece {
            return run(batch);
        }
        let middle = (len / 2).next_multiple_of(BLOCK);
        let (front, back) = batch.split(middle);
        let (front, back) =
            rayon::join(|| halve(front, middle, piece, run), || halve(back, len - middle, piece, run));
        front + back
    }
    if len < SERIAL_WORK / work || rayon::current_num_threads() == 1 {
        return run(batch);
    }
    halve(batch, len, BLOCK.max(PIECE_WORK / work), run)
}

pub(crate) fn sample(view: View<'_>, probes: &Probes<'_>, output: &mut Output<'_>) -> Result<Summary, Error> {
    let runner = sample::check(view, probes, output)?;
    let feelers = if probes.settings.footprint.is_some() { 5 } else { 1 };
    let work = feelers * if view.has_storeys() { 6 } else { 1 };
    let run = |(probes, mut output): (Probes<'_>, Output<'_>)| runner.sample(view, &probes, &mut output);
    Ok(share((*probes, std::mem::take(output)), probes.len(), work, &run))
}

/// A scan and its heights.
struct Rows<'a, 'b>(Scan<'a>, &'b mut [f32]);

impl Split for Rows<'_, '_> {
    fn split(self, index: usize) -> (Self, Self) {
        let (scans, heights) = (self.0.split_at(index), self.1.split_at_mut(index * self.0.offsets.len()));
        (Self(scans.0, heights.0), Self(scans.1, heights.1))
    }
}

pub(crate) fn scan(view: View<'_>, scan: Scan<'_>, heights: &mut [f32]) -> Result<Summary, Error> {
    let runner = sample::check_scan(&scan, heights)?;
    let work = scan.offsets.len().max(1) * if view.has_storeys() { 6 } else { 1 };
    Ok(share(Rows(scan, heights), scan.probes.len(), work, &|Rows(scan, heights)| {
        runner.scan(view, &scan, heights)
    }))
}

/// A ray or a site takes about as long as this many plain grid lanes.
const WORK_A_RAY: usize = 64;

impl Query {
    /// [`batch`](Self::batch) on rayon's threads.
    pub(crate) fn par_batch(
        self,
        target: impl Target,
        rays: &Rays<'_>,
        hits: &mut Hits<'_>,
    ) -> Result<Summary, Error> {
        let caster = Caster::for_batch(self, target, rays, hits)?;
        let run = |(rays, mut hits): (Rays<'_>, Hits<'_>)| caster.run(self, &rays, &mut hits);
        Ok(share((*rays, std::mem::take(hits)), rays.len(), WORK_A_RAY, &run))
    }
}

impl View<'_> {
    pub(super) fn par_survey(self, sites: Sites<'_>, areas: Areas<'_>) -> Result<Summary, Error> {
        let runner = self.check_survey(&sites, &areas)?;
        Ok(share((sites, areas), sites.len(), WORK_A_RAY, &|(sites, mut areas)| {
            self.survey(runner, &sites, &mut areas)
        }))
    }

    pub(super) fn par_cast(
        self,
        query: Query,
        rays: &Rays<'_>,
        hits: &mut Hits<'_>,
    ) -> Result<Summary, Error> {
        query.par_batch(self, rays, hits)
    }
}
