//! Takes a batch through its stages, a block at a time, on the stack.

use super::load::{Staging, Stance};
use super::view::View;
use super::{direct, footprint, store};
use crate::Error;
use crate::batch::{BLOCK, Detail, Found, Normals, Output, Points, Probe, Probes, Sample, Summary};
use crate::simd::{Engine, NAN, Runner, Scratch, dispatch};
use crate::terrain::Shape;

pub(crate) fn sample(view: View<'_>, probes: &Probes<'_>, output: &mut Output<'_>) -> Result<Summary, Error> {
    let engine = check(view, probes, output)?;
    Ok(engine.sample(view, probes, output))
}

pub(crate) fn sample_at(view: View<'_>, probe: &Probe) -> Sample {
    let fallback = probe.settings.fallback.or(probe.y).filter(|height| !height.is_nan());
    let mut answer = Sample::invalid(fallback.map_or(NAN, |height| height + 0.0));
    // A refusal writes nothing, which leaves the answer invalid.
    let _ = sample(view, &probe.as_lanes(), &mut answer.as_lanes());
    answer
}

#[inline]
pub(crate) fn height_at(view: View<'_>, x: f32, z: f32) -> Option<f32> {
    let height = match view {
        View::Shape(Shape::Grid(grid)) => grid.find_height(x, z),
        _ => view.sample_point(x, z, f32::INFINITY, Detail::Height).map(|spot| spot.height),
    };
    height.map(|height| height + 0.0)
}

/// Gives the engine to run, or `None` for the reference.
#[inline]
pub(super) fn check(view: View<'_>, probes: &Probes<'_>, output: &Output<'_>) -> Result<Runner, Error> {
    probes.check()?;
    output.check(probes)?;
    view.check_normals(probes.settings.normals)?;
    Runner::choose(probes.settings.backend)
}

/// Answers probes and outputs that have been checked.
pub(super) fn run(view: View<'_>, engine: Engine, probes: &Probes<'_>, output: &mut Output<'_>) -> Summary {
    direct::sample(view, engine, probes, output).unwrap_or_else(|| in_blocks(view, engine, probes, output))
}

#[inline(never)]
fn in_blocks(view: View<'_>, engine: Engine, probes: &Probes<'_>, output: &mut Output<'_>) -> Summary {
    let (len, settings) = (probes.len(), &probes.settings);
    let footprint = settings.footprint.filter(|footprint| footprint.lift || output.needs_slopes());
    let slopes = footprint.is_some() || output.needs_slopes();
    let detail = match settings.normals {
        Normals::Smooth if slopes => Detail::Smooth,
        _ if output.needs_identity() => Detail::Face,
        _ if slopes => Detail::Slopes,
        _ => Detail::Height,
    };
    let turned = footprint.is_some() || output.needs_heading();

    let mut found = Scratch::<{ Found::LANES }, BLOCK>::new();
    let mut found = Found::new(found.lanes(len.min(BLOCK)));
    let mut staging = Scratch::<{ Staging::LANES }, BLOCK>::new();
    let mut staging =
        Stance::needs_staging(probes, output).then(|| Staging::new(staging.lanes(len.min(BLOCK))));
    let mut feelers_room = footprint::Room::new();
    let mut feelers =
        footprint.map(|footprint| (footprint, footprint::prepare(&mut feelers_room, len.min(BLOCK))));

    let mut misses = 0;
    for start in (0..len).step_by(BLOCK) {
        let block = start..len.min(start + BLOCK);
        let stance = match &mut staging {
            Some(staging) => staging.stance(engine, probes, output, block.clone(), turned),
            None => Stance::plain(probes, block.clone()),
        };
        view.sample_block(
            engine,
            &Points { x: stance.x, z: stance.z, ceiling: stance.ceiling, detail },
            &mut found,
        );
        // Before the feelers, as the status is the centre's and they may lift the height.
        if output.needs_identity() {
            dispatch!(engine, |s| store::identity(s, view, &stance, &mut found, output, block.clone()));
        }
        if let Some((footprint, room)) = &mut feelers {
            footprint::rest(view, engine, *footprint, &stance, &mut found, room);
        }
        if let Some(field) = probes.normal_field.filter(|_| slopes) {
            dispatch!(engine, |s| super::normal_map::map_slopes(s, field, stance.x, stance.z, &mut found));
        }
        misses += dispatch!(engine, |s| store::pose(s, probes, &stance, &found, output, block.clone()));
    }
    Summary { lanes: len, misses }
}
