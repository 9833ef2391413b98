//! A batch on rayon's threads.

use std::ops::{Add, Range};

use super::cast::Caster;
use super::view::View;
use super::{overlap, sample};
use crate::Error;
use crate::batch::{BLOCK, Hit, Hits, Output, Probes, Rays, Scan, Spheres, Summary};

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
split_by_split_at!(Probes, Output, Rays, Hits);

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

/// A ray takes about as long as this many plain grid lanes.
const WORK_A_RAY: usize = 64;

pub(crate) fn cast(view: View<'_>, rays: &Rays<'_>, hits: &mut Hits<'_>) -> Result<Summary, Error> {
    let caster = Caster::for_batch(view, rays, hits)?;
    Ok(share_rays(*rays, std::mem::take(hits), &|rays, hits| caster.run(rays, hits)))
}

pub(crate) fn overlap(view: View<'_>, spheres: &Spheres<'_>, hits: Hits<'_>) -> Result<Summary, Error> {
    let runner = overlap::check(view, spheres, &hits)?;
    Ok(share_rays(spheres.as_rays(), hits, &|spheres, hits| overlap::run(view, runner, spheres, hits)))
}

fn share_rays(
    rays: Rays<'_>,
    hits: Hits<'_>,
    run: &(dyn Fn(&Rays<'_>, &mut Hits<'_>) -> Summary + Sync),
) -> Summary {
    share((rays, hits), rays.len(), WORK_A_RAY, &|(rays, mut hits)| run(&rays, &mut hits))
}

/// A sphere takes about as long as this many plain grid lanes.
const WORK_A_SPHERE: usize = 256;

pub(crate) fn on_all_threads(hits: Hits<'_>, len: usize, answer: &(dyn Fn(usize) -> Hit + Sync)) -> Summary {
    fn split(hits: Hits<'_>, lanes: Range<usize>, answer: &(dyn Fn(usize) -> Hit + Sync)) -> Summary {
        if lanes.len() <= PIECE_WORK / WORK_A_SPHERE {
            return hits.fill(lanes, answer);
        }
        let (middle, (front, back)) = (lanes.start + lanes.len() / 2, hits.split_at(lanes.len() / 2));
        let (front, back) = rayon::join(
            || split(front, lanes.start..middle, answer),
            || split(back, middle..lanes.end, answer),
        );
        front + back
    }
    if len < SERIAL_WORK / WORK_A_SPHERE { hits.fill(0..len, answer) } else { split(hits, 0..len, answer) }
}
