//! The scalar reference of a walk: one unit at a time, and every stride by the whole rule.

use super::moves::{Moves, Outcome, Walked};
use super::rules::{MAX_STRIDES, Rules};
use crate::motion::foothold::Foothold;

pub(super) fn walk(rules: &Rules<'_>, moves: &mut Moves<'_>) -> usize {
    let mut stopped = 0;
    for lane in 0..moves.len() {
        let walked = walk_one(
            rules,
            moves.position.each_ref().map(|part| part[lane]),
            moves.by.map(|part| part[lane]),
        );
        moves.position.iter_mut().zip(walked.position).for_each(|(part, value)| part[lane] = value);
        moves.normal.iter_mut().flatten().zip(walked.normal).for_each(|(part, value)| part[lane] = value);
        moves.outcome.iter_mut().for_each(|outcomes| outcomes[lane] = walked.outcome);
        stopped += usize::from(walked.outcome != Outcome::Moved);
    }
    stopped
}

pub(super) fn walk_one(rules: &Rules<'_>, position @ [x, y, z]: [f32; 3], [dx, dz]: [f32; 2]) -> Walked {
    let (walker, mut walked) = (&rules.walker, Walked { position, ..Walked::INVALID });
    let feet = y - walker.offset;
    if ![x, feet, z, dx, dz].iter().all(|value| value.is_finite()) {
        return walked;
    }
    let standing = |at: &Foothold| Walked {
        position: [at.x, at.height + walker.offset, at.z],
        normal: at.normal,
        outcome: Outcome::Moved,
    };
    let start = rules.surveyor.look_at([x, feet + walker.step + rules.slack_at(feet), z]);
    walked = start.as_ref().map_or(walked, standing);
    let strides = ((dx * dx + dz * dz).sqrt() / walker.stride).ceil();
    if strides > MAX_STRIDES {
        return Walked { outcome: Outcome::TooFar, ..walked };
    }
    if strides == 0.0 && start.is_none() {
        return Walked { outcome: Outcome::NoGround, ..walked };
    }
    let mut here = start.unwrap_or(Foothold::level([x, feet, z]));
    for number in 1..=strides as u32 {
        let share = number as f32 / strides;
        match rules.stride(&here, [x + dx * share, z + dz * share]) {
            Ok(next) => here = next,
            Err(outcome) => return Walked { outcome, ..walked },
        }
        if walker.partial_moves || number as f32 == strides {
            walked = standing(&here);
        }
    }
    walked
}
