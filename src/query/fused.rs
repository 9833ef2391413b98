//! The store stage fused into a grid's kernel, for batches that need no other stage.
//!
//! The stores then overlap the kernel's cache misses. The "contact" benchmarks take half as long again
//! without this.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::{load, store};
use crate::batch::{BLOCK, Coded, Detail, Normals, Output, Probes, Sink, Status, SurfaceVector, chunks};
use crate::grid::HeightGrid;
use crate::math::vector;
use crate::simd::{Engine, Floats, NAN, Pairs, SMALL, Scalar, Simd, Staging, prefetch};

/// Lanes enough to repay filling the kernel's pipeline.
const PIECE: usize = 2048;

/// Two runs of memory to prefetch, a value for each lane: each is in a slice, or past it, from an index on.
type Next<'a> = [(&'a [f32], usize); 2];

/// Stores heights, and perhaps normals and statuses. The choice is a constant, as a branch in the kernel's
/// loop would stop the compiler from interleaving its steps.
struct Store<'a, const NORMALS: bool, const STATUSES: bool> {
    position: [&'a [f32]; 2],
    /// Read only for heights alone.
    next: Next<'a>,
    heights: &'a mut [f32],
    normals: [&'a mut [f32]; 3],
    statuses: &'a mut [Status],
    /// Both are canonical.
    offset: f32,
    fallback: f32,
}

/// Gives the count of misses; or `None`, with nothing written, if the batch needs more.
#[inline(always)]
pub(super) fn sample(
    grid: &HeightGrid,
    engine: Engine,
    probes: &Probes<'_>,
    output: &mut Output<'_>,
) -> Option<usize> {
    let settings = &probes.settings;
    let more_in =
        load::has_more_than_positions(probes, output) || probes.own.is_some_and(|own| own.offsets.is_some());
    let more_between =
        settings.footprint.is_some() || settings.normals != Normals::Face || probes.normal_field.is_some();
    if SMALL || more_in || more_between || output.needs_angles() || output.needs_numbers() {
        return None;
    }
    let heights = output.height.as_mut()?.as_mut_slice()?;
    let [offset, fallback] =
        [settings.offset, settings.fallback.unwrap_or(NAN)].map(|value| Scalar.splat(value).canonical().0);
    let (Some(x), Some(z)) = (probes.x.as_slice(), probes.z.as_slice()) else {
        let pairs =
            Pairs::of([probes.x, probes.z]).filter(|_| output.normal.is_none() && output.status.is_none())?;
        return Some(heights_of_pairs(grid, engine, pairs, heights, [offset, fallback]));
    };
    let position = [x, z];
    macro_rules! run {
        ($choice:ty, $normals:expr, $statuses:expr) => {{
            let mut store: $choice = Store {
                position,
                next: Next::default(),
                heights,
                normals: $normals,
                statuses: $statuses,
                offset,
                fallback,
            };
            Some(grid.sample_into(engine, x, z, &mut store))
        }};
    }
    let normals = match &mut output.normal {
        Some([x, y, z]) => Some([x.as_mut_slice()?, y.as_mut_slice()?, z.as_mut_slice()?]),
        None => None,
    };
    match (normals, &mut output.status) {
        (None, None) => Some(heights_alone(grid, engine, (position, None), heights, [offset, fallback])),
        (Some(normals), None) => run!(Store<true, false>, normals, &mut []),
        (Some(normals), Some(Coded::Values(statuses))) => run!(Store<true, true>, normals, statuses),
        _ => None,
    }
}

/// The kernel runs on a long piece of the points at a time, while the next is on its way from memory.
#[inline(never)]
fn heights_of_pairs(
    grid: &HeightGrid,
    engine: Engine,
    pairs: Pairs<'_>,
    heights: &mut [f32],
    settings: [f32; 2],
) -> usize {
    let mut room = MaybeUninit::uninit();
    let (room, mut misses) = (Staging::<PIECE>::several(&mut room), 0);
    for lanes in chunks(heights.len(), PIECE) {
        let points = (pairs.copied(lanes.clone(), room.each_mut()), Some(pairs.runs(lanes.end, lanes.len())));
        misses += heights_alone(grid, engine, points, &mut heights[lanes], settings);
    }
    misses
}

/// Gives the count of misses. The offset and the fallback are canonical. Scans share this copy of the kernel.
#[inline(never)]
pub(super) fn heights_alone(
    grid: &HeightGrid,
    engine: Engine,
    (position @ [x, z], next): ([&[f32]; 2], Option<Next<'_>>),
    heights: &mut [f32],
    [offset, fallback]: [f32; 2],
) -> usize {
    let ((normals, statuses), next) = (Default::default(), next.unwrap_or(position.map(|own| (own, BLOCK))));
    grid.sample_into(
        engine,
        x,
        z,
        &mut Store::<false, false> { position, next, heights, normals, statuses, offset, fallback },
    )
}

impl<const NORMALS: bool, const STATUSES: bool> Sink for Store<'_, NORMALS, STATUSES> {
    const DETAIL: Detail = if NORMALS { Detail::Slopes } else { Detail::Height };

    #[inline(always)]
    fn part(&mut self, Range { start, end }: Range<usize>) -> impl Sink {
        let ([x, z], [normal_x, normal_y, normal_z]) = (self.position, &mut self.normals);
        Store::<NORMALS, STATUSES> {
            position: if STATUSES { [&x[start..end], &z[start..end]] } else { [&[]; 2] },
            next: self.next.map(|(next, first)| (next, first + start)),
            heights: &mut self.heights[start..end],
            normals: if NORMALS {
                [&mut normal_x[start..end], &mut normal_y[start..end], &mut normal_z[start..end]]
            } else {
                Default::default()
            },
            statuses: if STATUSES { &mut self.statuses[start..end] } else { &mut [] },
            offset: self.offset,
            fallback: self.fallback,
        }
    }

    #[inline(always)]
    fn read_ahead(&self, position: [&[f32]; 2], at: usize) {
        let next = if NORMALS { position.map(|own| (own, BLOCK)) } else { self.next };
        next.into_iter().for_each(|(values, first)| prefetch(values, first + at));
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, s: S, at: usize, surface: SurfaceVector<S::F>) {
        let (offset, fallback) = (s.splat(self.offset), s.splat(self.fallback));
        s.store(self.heights, at, store::height(surface.height, offset, fallback));
        if NORMALS {
            vector::store(s, &mut self.normals, at, surface.slopes_or_level().normal());
        }
        if STATUSES {
            let position = [s.load(self.position[0], at), s.load(self.position[1], at)];
            let codes = s.spill_int(store::status(surface, position, None));
            // A constant length lets the compiler narrow a whole vector at once.
            if s.is_whole(at, self.statuses.len()) {
                store::narrow(&codes, &mut self.statuses[at..at + S::WIDTH]);
            } else {
                store::narrow(&codes, &mut self.statuses[at..]);
            }
        }
    }
}
