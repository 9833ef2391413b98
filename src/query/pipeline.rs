//! The way to a batch of heights: load, surface, footprint, store, a block at a time, on the stack.
//!
//! Each stage is a short loop over the block, so the CPU overlaps many lanes' cache misses.

use std::mem::MaybeUninit;

use super::view::View;
use super::{footprint, fused, load, normal_map, store};
use crate::batch::{BLOCK, Detail, Footprint, Found, Normals, Output, Points, Probes, Summary, chunks};
use crate::shape::Shape;
use crate::simd::{Engine, Scratch, Staging, dispatch};

/// Answers probes and outputs that have been checked.
#[inline(always)]
pub(super) fn run(view: View<'_>, engine: Engine, probes: &Probes<'_>, output: &mut Output<'_>) -> Summary {
    let misses = match view {
        View::Shape(Shape::Grid(grid)) => fused::sample(grid, engine, probes, output),
        _ => None,
    };
    let misses = misses.unwrap_or_else(|| {
        match probes.settings.footprint.filter(|footprint| footprint.lift || output.needs_slopes()) {
            Some(footprint) => with_feelers(view, engine, probes, output, footprint),
            None => in_blocks(view, engine, probes, output, None),
        }
    });
    Summary { lanes: probes.len(), misses }
}

/// A frame of its own keeps the feelers' 20 KiB off the stack of walkers and characters, which is deep already.
#[inline(never)]
fn with_feelers(
    view: View<'_>,
    engine: Engine,
    probes: &Probes<'_>,
    output: &mut Output<'_>,
    footprint: Footprint,
) -> usize {
    let mut room = footprint::Room::new();
    in_blocks(view, engine, probes, output, Some(room.prepare(view, footprint, probes.len().min(BLOCK))))
}

#[inline(never)]
fn in_blocks(
    view: View<'_>,
    engine: Engine,
    probes: &Probes<'_>,
    output: &mut Output<'_>,
    mut feelers: Option<footprint::Feelers<'_>>,
) -> usize {
    let (len, settings) = (probes.len(), &probes.settings);
    let sloped = feelers.is_some() || output.needs_slopes();
    let detail = match settings.normals {
        Normals::Smooth if sloped => Detail::Smooth,
        _ if output.status.is_some() || output.needs_numbers() => Detail::Face,
        _ if sloped => Detail::Slopes,
        _ => Detail::Height,
    };
    let turned = feelers.is_some() || output.needs_heading();

    let mut loaded = load::Room::new();
    let mut found = Scratch::<_, BLOCK>::new();

    let mut loader = load::Loader::new(&mut loaded, probes, output);
    let mut found = Found::new(found.lanes(len.min(BLOCK)));
    let mut misses = 0;
    for block in chunks(len, BLOCK) {
        let units = loader.load(engine, probes, output, block, turned);
        view.sample_block(
            engine,
            &Points { x: units.x, z: units.z, ceiling: units.ceiling, detail },
            None,
            &mut found,
        );
        // Before the footprint, as the status is the centre's and the footprint may lift the height.
        store::identity(engine, view, &units, &mut found, output);
        if let Some(feelers) = &mut feelers {
            feelers.rest(view, engine, &units, &mut found, output.travel.as_mut());
        }
        if let Some(field) = probes.normal_field.filter(|_| sloped) {
            dispatch!(engine, |s| normal_map::map_slopes(s, field, units.x, units.z, &mut found));
        }
        misses += store_block(engine, &units, &mut found, output);
    }
    misses
}

/// A frame of its own keeps the room for strided outputs off the stack of the surface stage.
#[inline(never)]
fn store_block(
    engine: Engine,
    units: &load::Units<'_>,
    found: &mut Found<'_>,
    output: &mut Output<'_>,
) -> usize {
    let mut room = MaybeUninit::uninit();
    let room = Staging::several(&mut room);
    let misses = store::contact(engine, units, found, output, room);
    store::angles(engine, units, found, output, room);
    misses
}
