//! The load stage: reads a block of the caller's columns, checks each lane, and works out headings and
//! ceilings.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::batch::{BLOCK, Heading, Output, Probes};
use crate::math::{Turn, trig};
use crate::simd::{Column, Engine, Floats, Mask, NAN, Pairs, Scratch, Simd, Staging, dispatch, prefetch};

/// A setting's value for each lane of a block, or one for all.
#[derive(Clone, Copy)]
pub(super) struct PerLane<'a> {
    pub(super) each: Option<&'a [f32]>,
    pub(super) all: f32,
}

impl PerLane<'_> {
    #[inline]
    pub(super) fn at(self, lane: usize) -> f32 {
        self.each.map_or(self.all, |values| values[lane])
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(self, s: S, at: usize) -> S::F {
        match self.each {
            Some(values) => s.load(values, at),
            None => s.splat(self.all),
        }
    }
}

/// A block of units, in the dense columns that the later stages read.
pub(super) struct Units<'a> {
    /// Their place in the caller's columns.
    pub(super) lanes: Range<usize>,
    /// A lane is valid where x and z are finite: any other bad input has made x NaN.
    pub(super) x: &'a [f32],
    pub(super) z: &'a [f32],
    /// The height of the feet plus the step, if the probes pick a storey.
    pub(super) ceiling: Option<&'a [f32]>,
    pub(super) step: PerLane<'a>,
    /// Never a negative zero.
    pub(super) offset: PerLane<'a>,
    /// The height where there is no ground.
    pub(super) fallback: PerLane<'a>,
    /// The footprints' lengths and widths, if they differ.
    pub(super) sizes: Option<[&'a [f32]; 2]>,
    /// Their slope limits and lifts, if those do; see [`OwnSettings`](crate::batch::OwnSettings).
    pub(super) footprints: Option<[&'a [f32]; 2]>,
    pub(super) half_yaws: HalfYaws<'a>,
}

impl Units<'_> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.x.len()
    }
}

/// The sine and cosine of half of each yaw, if that is given and needed.
#[derive(Clone, Copy)]
pub(super) struct HalfYaws<'a>(Option<[&'a [f32]; 2]>);

impl HalfYaws<'_> {
    #[inline(always)]
    pub(super) fn at(self, lane: usize) -> Turn<f32> {
        self.0.map_or(Turn { sin: 0.0, cos: 1.0 }, |[sin, cos]| Turn { sin: sin[lane], cos: cos[lane] })
    }

    /// Slices of a loop's own length need no bounds checks of their own.
    #[inline(always)]
    pub(super) fn first(self, len: usize) -> Self {
        Self(self.0.map(|[sin, cos]| [&sin[..len], &cos[..len]]))
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(self, s: S, at: usize) -> Turn<S::F> {
        match self.0 {
            Some([sin, cos]) => Turn { sin: s.load(sin, at), cos: s.load(cos, at) },
            None => Turn::none(s),
        }
    }
}

/// Whether there is any input but x and z.
#[inline(always)]
pub(super) fn has_more_than_positions(probes: &Probes<'_>, output: &Output<'_>) -> bool {
    probes.heading.is_some() || probes.y.is_some() || probes.sizes.is_some() || output.in_place.is_some()
}

/// Stack space for copies of the inputs that have a stride, and for what this stage works out: x, the
/// ceiling, and half the yaw.
pub(super) struct Room(MaybeUninit<[Staging<BLOCK>; 6]>, Scratch<4, BLOCK>);

impl Room {
    #[inline]
    pub(super) fn new() -> Self {
        Self(MaybeUninit::uninit(), Scratch::new())
    }
}

pub(super) struct Loader<'r> {
    copies: &'r mut [Staging<BLOCK>; 6],
    /// `None` if there is nothing to work out.
    results: Option<[&'r mut [f32]; 4]>,
}

impl<'r> Loader<'r> {
    #[inline(always)]
    pub(super) fn new(Room(copies, results): &'r mut Room, probes: &Probes<'_>, output: &Output<'_>) -> Self {
        let results = has_more_than_positions(probes, output).then(|| results.lanes(probes.len().min(BLOCK)));
        Self { copies: Staging::several(copies), results }
    }

    /// `turned` says whether a later stage needs the heading.
    #[inline(always)]
    pub(super) fn load<'a>(
        &'a mut self,
        engine: Engine,
        probes: &Probes<'a>,
        output: &Output<'_>,
        lanes: Range<usize>,
        turned: bool,
    ) -> Units<'a> {
        let (settings, [x, y, z, steps, length, width]) = (&probes.settings, &mut *self.copies);
        let dense = |column: Column<'a>, room| column.dense(lanes.clone(), room);
        let y = match (output.in_place, &output.height) {
            (Some(_), Some(in_place)) => Some(in_place.as_column().copied(lanes.clone(), y)),
            _ => probes.y.map(|column| dense(column, y)),
        };
        let [x, z] = match Pairs::of([probes.x, probes.z]) {
            Some(pairs) => {
                pairs.prefetch(lanes.end..lanes.end + lanes.len());
                pairs.copied(lanes.clone(), [x, z])
            }
            None => [dense(probes.x, x), dense(probes.z, z)],
        };
        let units = Units {
            lanes: lanes.clone(),
            x,
            z,
            ceiling: None,
            step: PerLane {
                each: probes.steps.map(|column| dense(column, steps)),
                all: output.in_place.unwrap_or(settings.step),
            },
            offset: PerLane { each: probes.own.and_then(|own| own.offsets), all: settings.offset + 0.0 },
            fallback: PerLane {
                each: y.filter(|_| settings.fallback.is_none()),
                all: settings.fallback.unwrap_or(NAN),
            },
            sizes: probes.sizes.map(|sizes| [dense(sizes[0], length), dense(sizes[1], width)]),
            footprints: probes.own.map(|own| own.footprints),
            half_yaws: HalfYaws(None),
        };
        let Some(results) = &mut self.results else { return units };
        // A y that is also the output includes the offset.
        let above_feet = if output.in_place.is_some() { settings.offset } else { 0.0 };
        check_block(engine, &units, (probes.heading, turned), y.map(|y| (y, above_feet)), results);
        let [x, ceiling, half_sin, half_cos] = results.each_ref().map(|column| &**column);
        Units {
            x: &x[..lanes.len()],
            ceiling: y.and(Some(&ceiling[..lanes.len()])),
            half_yaws: HalfYaws(probes.heading.and(Some([half_sin, half_cos]))),
            ..units
        }
    }
}

/// A frame of its own keeps the copies of headings off the stack of the later stages.
#[inline(never)]
fn check_block(
    engine: Engine,
    units: &Units<'_>,
    (heading, turned): (Option<Heading<Column<'_>>>, bool),
    y: Option<(&[f32], f32)>,
    results: &mut [&mut [f32]; 4],
) {
    let mut room = MaybeUninit::uninit();
    let ([first, second], lanes) = (Staging::<BLOCK>::several(&mut room), || units.lanes.clone());
    let heading = heading.map(|heading| match heading {
        Heading::Yaw(yaw) => Heading::Yaw(yaw.dense(lanes(), first)),
        Heading::Direction(x, z, forward) => {
            Heading::Direction(x.dense(lanes(), first), z.dense(lanes(), second), forward)
        }
    });
    dispatch!(engine, |s| check_lanes(s, units, heading, y, turned, results));
}

/// Writes x, the ceiling, and half the yaw. `y` comes with its height above the feet.
#[inline(always)]
fn check_lanes<S: Simd>(
    s: S,
    units: &Units<'_>,
    heading: Option<Heading<&[f32]>>,
    y: Option<(&[f32], f32)>,
    turned: bool,
    [x, ceiling, half_sin, half_cos]: &mut [&mut [f32]; 4],
) {
    let (&Units { x: given_x, step, sizes, .. }, len) = (units, units.len());
    let (x, ceiling, half_sin, half_cos) =
        (&mut x[..len], &mut ceiling[..len], &mut half_sin[..len], &mut half_cos[..len]);
    for at in s.vectors(len) {
        let mut valid = !s.mask(0);
        if let Some(heading) = heading {
            let heading = heading.map(
                #[inline(always)]
                |column| read(s, column, at),
            );
            valid = is_finite(heading);
            if turned {
                let [first, second] = match heading {
                    Heading::Yaw(yaw) => trig::reduce(valid.select(yaw, 0.0) * 0.5),
                    _ => {
                        let Turn { sin, cos } = half_yaw(heading);
                        [sin, cos]
                    }
                };
                s.store(half_sin, at, first);
                s.store(half_cos, at, second);
            }
        }
        if let Some((y, above_feet)) = y {
            let (feet, reach) = (read(s, y, at) - above_feet, step.load(s, at));
            s.store(ceiling, at, feet + reach);
            valid = valid & feet.is_finite();
            if step.each.is_some() {
                valid = valid & is_distance(reach);
            }
        }
        if let Some([length, width]) = sizes {
            valid = valid & is_distance(read(s, length, at)) & is_distance(read(s, width, at));
        }
        s.store(x, at, valid.select(read(s, given_x, at), NAN));
    }
    // Loop fission: the columns hold reduced angles so far. Two short chains overlap better than a long one.
    if turned && let Some(Heading::Yaw(_)) = heading {
        s.each_vector(
            len,
            #[inline(always)]
            |at| {
                let (sin, cos) = trig::sin_cos_reduced([s.load(half_sin, at), s.load(half_cos, at)]);
                s.store(half_sin, at, sin);
                s.store(half_cos, at, cos);
            },
        );
    }
}

/// Also prefetches the next block, as columns are read in bursts too short for the hardware prefetcher.
#[inline(always)]
fn read<S: Simd>(s: S, column: &[f32], at: usize) -> S::F {
    prefetch(column, at + BLOCK);
    s.load(column, at)
}

#[inline(always)]
pub(super) fn is_finite<F: Floats>(heading: Heading<F>) -> F::M {
    match heading {
        Heading::Yaw(yaw) => yaw.is_finite(),
        Heading::Direction(x, z, _) => x.is_finite() & z.is_finite(),
    }
}

/// A heading that is not finite counts as yaw 0.
#[inline(always)]
pub(super) fn half_yaw<F: Floats>(heading: Heading<F>) -> Turn<F> {
    let finite = is_finite(heading);
    match heading {
        Heading::Yaw(yaw) => Turn::half_of_yaw(finite.select(yaw, 0.0)),
        Heading::Direction(x, z, forward) => {
            Turn::half_of_direction(finite.select(x, 0.0), finite.select(z, 0.0), forward.is_backward())
        }
    }
}

#[inline(always)]
fn is_distance<F: Floats>(value: F) -> F::M {
    value.ge(value.splat(0.0)) & value.is_finite()
}
