//! The adapter for units that are stored as structs.

use super::ground::Ground;
use crate::batch::answers::Answer;
use crate::batch::{BLOCK, Footprint, Heading, Output, Probe, Probes, Settings, Summary};
use crate::simd::NAN;

/// [`Ground::sample`] for units that are stored as structs, as most ECSs hand them out.
///
/// `read` says where a unit stands. `write` gets the unit back with the [answers](crate::answers) that its
/// argument names, and only those are computed. Both are called once for each unit, in order, but `read` runs up
/// to a few hundred units ahead. Those wait on the stack, so nothing is allocated.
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
/// Position, heading, step and footprint size may differ freely between units. Any other difference between
/// two neighbours' probes ends a batch, which is right but slow: add a ride height of each unit's own in `write`.
/// As with [`Ground::sample_at`], a bad setting makes its unit [`Invalid`](crate::Status::Invalid).
#[inline]
pub fn sample_each<U, A: Answer>(
    ground: &dyn Ground,
    units: impl IntoIterator<Item = U>,
    mut read: impl FnMut(&U) -> Probe,
    mut write: impl FnMut(U, A),
) -> Summary {
    let mut units = units.into_iter().map(|unit| (read(&unit), unit));
    let (mut stage, mut answers, mut waiting) = (Stage::BLANK, A::BLANK, [const { None }; BLOCK]);
    let (mut summary, mut next) = (Summary::default(), units.next());
    while let Some((first, unit)) = next.take() {
        stage.put(0, &first);
        waiting[0] = Some(unit);
        let (kind, mut len) = (Kind::of(&first), 1);
        for (probe, unit) in units.by_ref() {
            if len >= BLOCK || Kind::of(&probe) != kind {
                next = Some((probe, unit));
                break;
            }
            stage.put(len, &probe);
            waiting[len] = Some(unit);
            len += 1;
        }
        let answered = stage.sample(ground, kind, len, A::ask(&mut answers, len, Output::new()));
        summary += answered
            .unwrap_or_else(|| stage.refuse(ground, kind, len, A::ask(&mut answers, len, Output::new())));
        for (lane, unit) in waiting.iter_mut().take(len).enumerate() {
            if let Some(unit) = unit.take() {
                write(unit, A::get(&answers, lane));
            }
        }
    }
    summary
}

/// What the probes of one batch share. Once `read` is inlined, most of the comparison is known when compiling.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    heading: Option<Heading<()>>,
    below: bool,
    /// As bits, so that NaN equals itself.
    fallback: Option<u32>,
    settings: Settings,
}

impl Kind {
    #[inline(always)]
    fn of(probe: &Probe) -> Self {
        let footprint =
            probe.settings.footprint.map(|footprint| Footprint { length: 0.0, width: 0.0, ..footprint });
        Self {
            heading: probe.heading.map(|heading| match heading {
                Heading::Yaw(_) => Heading::Yaw(()),
                Heading::Direction(_, _, forward) => Heading::Direction((), (), forward),
            }),
            below: probe.y.is_some(),
            fallback: probe.settings.fallback.map(f32::to_bits),
            settings: Settings { step: 0.0, footprint, fallback: None, ..probe.settings },
        }
    }
}

/// A block of probes as lanes. Only those that the probes have are written.
#[repr(align(64))]
struct Stage {
    x: [f32; BLOCK],
    z: [f32; BLOCK],
    heading: [[f32; BLOCK]; 2],
    y: [f32; BLOCK],
    step: [f32; BLOCK],
    size: [[f32; BLOCK]; 2],
}

impl Stage {
    const BLANK: Self = {
        let lane = [0.0; BLOCK];
        Self { x: lane, z: lane, heading: [lane; 2], y: lane, step: lane, size: [lane; 2] }
    };

    #[inline(always)]
    fn put(&mut self, lane: usize, probe: &Probe) {
        (self.x[lane], self.z[lane]) = (probe.x, probe.z);
        match probe.heading {
            Some(Heading::Yaw(yaw)) => self.heading[0][lane] = yaw,
            Some(Heading::Direction(x, z, _)) => (self.heading[0][lane], self.heading[1][lane]) = (x, z),
            None => {}
        }
        if let Some(y) = probe.y {
            // A probe's step may be infinite, but a lane's may not.
            let step = probe.settings.step;
            (self.y[lane], self.step[lane]) = (y, if step == f32::INFINITY { f32::MAX } else { step });
        }
        if let Some(footprint) = probe.settings.footprint {
            (self.size[0][lane], self.size[1][lane]) = (footprint.length, footprint.width);
        }
    }

    /// Answers the first `len` lanes, unless a setting is refused.
    fn sample(&self, ground: &dyn Ground, kind: Kind, len: usize, output: Output<'_>) -> Option<Summary> {
        let ([first, second], [length, width]) = (&self.heading, &self.size);
        let probes = Probes {
            heading: kind.heading.map(|heading| match heading {
                Heading::Yaw(()) => Heading::Yaw(&first[..]),
                Heading::Direction((), (), forward) => Heading::Direction(&first[..], &second[..], forward),
            }),
            y: kind.below.then_some(&self.y),
            steps: kind.below.then_some(&self.step),
            sizes: kind.settings.footprint.map(|_| [&length[..], &width[..]]),
            settings: Settings { fallback: kind.fallback.map(f32::from_bits), ..kind.settings },
            ..Probes::new(&self.x, &self.z)
        };
        ground.sample(probes.map(|lane| &lane[..len]), output).ok()
    }

    /// Answers the first `len` lanes as invalid.
    #[cold]
    fn refuse(&mut self, ground: &dyn Ground, kind: Kind, len: usize, output: Output<'_>) -> Summary {
        self.x.fill(NAN);
        let harmless = Kind { heading: None, settings: Settings::default(), ..kind };
        self.sample(ground, harmless, len, output).unwrap_or(Summary { lanes: len, misses: len })
    }
}
