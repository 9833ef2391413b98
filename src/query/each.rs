//! The adapter for units that are stored as structs.

use super::ground::Ground;
use crate::batch::answers::Answer;
use crate::batch::{
    BLOCK, Footprint, Forward, Heading, Normals, Output, OwnSettings, Probe, Probes, Settings, Summary,
};
use crate::simd::{Column, NAN};

/// [`Ground::sample`] for units that are stored as structs, as most ECSs hand them out.
///
/// `read` says where a unit stands. `write` gets the unit back with the [answers](crate::answers) that its
/// argument names, and only those are computed. Both are called once for each unit, in order, but `read` runs
/// up to a few hundred units ahead. Those wait on the stack, so nothing is allocated.
///
/// ```
/// use groundline::answers::{Height, Rotation};
/// use groundline::{HeightGrid, Probe, sample_each};
///
/// struct Unit { position: [f32; 3], yaw: f32, rotation: [f32; 4] }
///
/// let grid = HeightGrid::builder(2, 2).build(&[0.0, 1.0, 0.0, 1.0])?;
/// let mut units = [Unit { position: [0.25, 0.0, 0.5], yaw: 1.0, rotation: [0.0; 4] }];
/// sample_each(
///     &grid,
///     &mut units,
///     |unit| Probe::new(unit.position[0], unit.position[2]).yaw(unit.yaw),
///     |unit, (Height(y), Rotation(rotation))| (unit.position[1], unit.rotation) = (y, rotation),
/// );
/// assert_eq!(units[0].position[1], 0.25);
/// # Ok::<(), groundline::Error>(())
/// ```
///
/// Position, yaw, step, offset and footprint may differ freely between units, and some may have none. Any
/// other difference between two neighbours' probes, such as in the fallback or in having wheels, ends a batch, which is right but
/// slow. As with [`Ground::sample_at`], a bad setting makes its unit [`Invalid`](crate::Status::Invalid).
#[inline]
pub fn sample_each<U, A: Answer>(
    ground: &dyn Ground,
    units: impl IntoIterator<Item = U>,
    mut read: impl FnMut(&U) -> Probe,
    mut write: impl FnMut(U, A),
) -> Summary {
    let mut units = units.into_iter().map(|unit| (read(&unit), unit));
    // Made in a tuple, each would take its room on the stack twice.
    let mut stage = Stage::BLANK;
    let mut answers = A::BLANK;
    let mut waiting = [const { None }; BLOCK];
    let (mut summary, mut next) = (Summary::default(), units.next());
    while let Some((first, unit)) = next.take() {
        let mut used = stage.put(0, &first);
        waiting[0] = Some(unit);
        let (kind, mut len) = (Kind::of(&first), 1);
        for (probe, unit) in units.by_ref() {
            if len >= BLOCK || Kind::of(&probe) != kind {
                next = Some((probe, unit));
                break;
            }
            used |= stage.put(len, &probe);
            waiting[len] = Some(unit);
            len += 1;
        }
        let answered = stage.sample(ground, kind, used, len, A::ask(&mut answers, len, Output::new()));
        summary += answered
            .unwrap_or_else(|| stage.refuse(ground, kind, len, A::ask(&mut answers, len, Output::new())));
        stage.reset(used, len);
        for (lane, unit) in waiting.iter_mut().take(len).enumerate() {
            if let Some(unit) = unit.take() {
                write(unit, A::get(&answers, lane));
            }
        }
    }
    summary
}

/// What the probes of one batch share. Once `read` is inlined, most of the comparison is known when
/// compiling.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    /// Set if the heading is a direction.
    forward: Option<Forward>,
    below: bool,
    /// As bits, so that NaN equals itself.
    fallback: Option<u32>,
    normals: Normals,
    wheels: bool,
    /// The offset and the slope limit are in range.
    sound: bool,
}

impl Kind {
    #[inline(always)]
    fn of(Probe { heading, y, settings, .. }: &Probe) -> Self {
        Self {
            forward: if let Some(Heading::Direction(_, _, forward)) = *heading {
                Some(forward)
            } else {
                None
            },
            below: y.is_some(),
            fallback: settings.fallback.map(f32::to_bits),
            normals: settings.normals,
            wheels: settings.footprint.is_some_and(|own| own.wheels),
            sound: settings.offset.is_finite() && settings.footprint.is_none_or(|own| own.slope_limit >= 0.0),
        }
    }
}

/// A bit for each optional setting that a probe has. A batch gets only the columns that some probe uses.
mod uses {
    pub(super) const YAW: u8 = 1;
    pub(super) const OFFSET: u8 = 2;
    pub(super) const FOOTPRINT: u8 = 4;
    pub(super) const LIFT: u8 = 8;
}

/// A block of probes as columns. A probe writes only what it has; the other lanes hold what stands for none.
#[repr(align(64))]
struct Stage {
    x: [f32; BLOCK],
    z: [f32; BLOCK],
    yaw: [f32; BLOCK],
    direction: [[f32; BLOCK]; 2],
    y: [f32; BLOCK],
    step: [f32; BLOCK],
    offset: [f32; BLOCK],
    size: [[f32; BLOCK]; 2],
    slope_limit: [f32; BLOCK],
    lift: [f32; BLOCK],
}

impl Stage {
    const BLANK: Self = {
        let zero = [0.0; BLOCK];
        Self {
            x: zero,
            z: zero,
            yaw: zero,
            direction: [zero; 2],
            y: zero,
            step: zero,
            offset: zero,
            size: [zero; 2],
            slope_limit: [NAN; BLOCK],
            lift: zero,
        }
    };

    /// Gives the bits of what the probe [`uses`].
    #[inline(always)]
    fn put(&mut self, lane: usize, probe: &Probe) -> u8 {
        let (Settings { step, offset, footprint, .. }, mut used) = (probe.settings, 0);
        (self.x[lane], self.z[lane]) = (probe.x, probe.z);
        match probe.heading {
            Some(Heading::Yaw(yaw)) => (self.yaw[lane], used) = (yaw, uses::YAW),
            Some(Heading::Direction(x, z, _)) => (self.direction[0][lane], self.direction[1][lane]) = (x, z),
            None => {}
        }
        if let Some(y) = probe.y {
            // A probe's step may be infinite, but a lane's may not.
            (self.y[lane], self.step[lane]) = (y, if step == f32::INFINITY { f32::MAX } else { step });
        }
        if offset != 0.0 {
            (self.offset[lane], used) = (offset, used | uses::OFFSET);
        }
        if let Some(Footprint { length, width, slope_limit, lift, .. }) = footprint {
            (self.size[0][lane], self.size[1][lane]) = (length, width);
            (self.slope_limit[lane], self.lift[lane]) = (slope_limit, f32::from(u8::from(lift)));
            used |= uses::FOOTPRINT | (u8::from(lift) * uses::LIFT);
        }
        used
    }

    /// Blanks what the first `len` probes wrote to the optional columns.
    fn reset(&mut self, used: u8, len: usize) {
        let [length, width] = &mut self.size;
        for (column, bit, blank) in [
            (&mut self.yaw, uses::YAW, 0.0),
            (&mut self.offset, uses::OFFSET, 0.0),
            (length, uses::FOOTPRINT, 0.0),
            (width, uses::FOOTPRINT, 0.0),
            (&mut self.slope_limit, uses::FOOTPRINT, NAN),
            (&mut self.lift, uses::LIFT, 0.0),
        ] {
            if used & bit != 0 {
                column[..len].fill(blank);
            }
        }
    }

    /// Answers the first `len` lanes, unless a setting is refused.
    fn sample(
        &self,
        ground: &dyn Ground,
        kind: Kind,
        used: u8,
        len: usize,
        output: Output<'_>,
    ) -> Option<Summary> {
        let (column, has) = (|values| first(values, len), |bit: u8| used & bit != 0);
        let own = OwnSettings {
            offsets: has(uses::OFFSET).then_some(&self.offset),
            footprints: [&self.slope_limit, &self.lift],
        };
        let probes = Probes {
            heading: match kind.forward {
                Some(forward) => {
                    Some(Heading::Direction(column(&self.direction[0]), column(&self.direction[1]), forward))
                }
                None => has(uses::YAW).then(|| Heading::Yaw(column(&self.yaw))),
            },
            y: kind.below.then(|| column(&self.y)),
            steps: kind.below.then(|| column(&self.step)),
            sizes: has(uses::FOOTPRINT).then(|| self.size.each_ref().map(column)),
            own: Some(&own),
            settings: Settings {
                footprint: has(uses::FOOTPRINT).then(|| Footprint {
                    wheels: kind.wheels,
                    ..Footprint::new(0.0, 0.0).lift(has(uses::LIFT))
                }),
                fallback: kind.fallback.map(f32::from_bits),
                normals: kind.normals,
                ..Settings::default()
            },
            ..Probes::from_columns(column(&self.x), column(&self.z))
        };
        kind.sound.then(|| ground.sample(probes, output).ok())?
    }

    /// Answers the first `len` lanes as invalid.
    #[cold]
    fn refuse(&mut self, ground: &dyn Ground, kind: Kind, len: usize, output: Output<'_>) -> Summary {
        self.x.fill(NAN);
        let harmless = Kind { forward: None, normals: Normals::Face, sound: true, ..kind };
        self.sample(ground, harmless, 0, len, output).unwrap_or(Summary { lanes: len, misses: len })
    }
}

fn first(values: &[f32; BLOCK], len: usize) -> Column<'_> {
    Column::new(&values[..len])
}
