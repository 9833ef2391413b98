//! The scalar reference of a walk: one unit at a time.

use std::slice;

use super::moves::{Moves, Outcome};
use super::rules::{HEIGHT_SLACK, MAX_STRIDES, Rules};
use crate::reference::order::{max, min};
use crate::reference::pose;
use crate::{Error, Status};

/// A place on the ground.
#[derive(Clone, Copy)]
struct Foothold {
    x: f32,
    z: f32,
    height: f32,
    normal: [f32; 3],
}

pub(super) fn walk(rules: &Rules<'_>, moves: &mut Moves<'_>) -> Result<usize, Error> {
    let mut stopped = 0;
    for lane in 0..moves.len() {
        let mut position = moves.position.each_ref().map(|part| part[lane]);
        let outcome = walk_one(rules, &mut position, moves.by.map(|part| part[lane]))?;
        moves.position.iter_mut().zip(position).for_each(|(part, value)| part[lane] = value);
        if let Some(outcomes) = &mut moves.outcome {
            outcomes[lane] = outcome;
        }
        stopped += usize::from(outcome != Outcome::Moved);
    }
    Ok(stopped)
}

fn walk_one(rules: &Rules<'_>, position: &mut [f32; 3], [dx, dz]: [f32; 2]) -> Result<Outcome, Error> {
    let (walker, [x, y, z]) = (&rules.walker, *position);
    let feet = y - walker.offset;
    if ![x, feet, z, dx, dz].iter().all(|value| value.is_finite()) {
        return Ok(Outcome::Invalid);
    }
    let start = look(rules, [x, feet + walker.step + slack(rules, feet), z])?;
    if let Some(start) = start {
        position[1] = start.height + walker.offset;
    }
    let strides = ((dx * dx + dz * dz).sqrt() / walker.stride).ceil();
    if strides > MAX_STRIDES {
        return Ok(Outcome::TooFar);
    }
    if strides == 0.0 && start.is_none() {
        return Ok(Outcome::NoGround);
    }
    let mut here = start.unwrap_or(Foothold { x, z, height: feet, normal: [0.0, 1.0, 0.0] });
    for number in 1..=strides as u32 {
        let share = number as f32 / strides;
        match stride(rules, here, x + dx * share, z + dz * share)? {
            Ok(next) => here = next,
            Err(outcome) => return Ok(outcome),
        }
        if walker.partial_moves || number as f32 == strides {
            *position = [here.x, here.height + walker.offset, here.z];
        }
    }
    Ok(Outcome::Moved)
}

fn stride(rules: &Rules<'_>, here: Foothold, x: f32, z: f32) -> Result<Result<Foothold, Outcome>, Error> {
    let (walker, dx, dz) = (&rules.walker, x - here.x, z - here.z);
    let slack = slack(rules, here.height);
    let ceiling = here.height + walker.step + slack + (dx * dx + dz * dz).sqrt() * rules.climb;
    let Some(next) = look(rules, [x, ceiling, z])? else { return Ok(Err(Outcome::NoGround)) };

    let rise = next.height - here.height;
    let steep = |place: Foothold| place.normal[1] < rules.level_enough;
    if steep(next) && !(steep(here) && rise <= 0.0) {
        return Ok(Err(Outcome::TooSteep));
    }
    // What the slope at either end explains is no ledge.
    let [before, after] = [here, next].map(|place| {
        let [along_x, along_z] = pose::slopes_of_normal(place.normal);
        along_x * dx + along_z * dz
    });
    if rise > max(max(before, after), 0.0) + walker.step + slack {
        return Ok(Err(Outcome::TooHigh));
    }
    if rise < min(min(before, after), 0.0) - walker.max_drop - slack {
        return Ok(Err(Outcome::TooDeep));
    }
    let mut blocked = [Status::Miss];
    if let Some(knee) = rules.knee {
        let y = [max(here.height, next.height) + knee];
        rules.blocked([&[here.x], &y, &[here.z]], [&[x], &y, &[z]], &mut blocked)?;
    }
    Ok(if blocked == [Status::Hit] { Err(Outcome::Wall) } else { Ok(next) })
}

fn slack(rules: &Rules<'_>, height: f32) -> f32 {
    height.abs() * HEIGHT_SLACK + rules.slack
}

fn look(rules: &Rules<'_>, point: [f32; 3]) -> Result<Option<Foothold>, Error> {
    let mut found = [0.0; 4];
    rules.look(point.each_ref().map(slice::from_ref), found.each_mut().map(slice::from_mut))?;
    let [height, normal @ ..] = found;
    Ok((!height.is_nan()).then_some(Foothold { x: point[0], z: point[2], height, normal }))
}
