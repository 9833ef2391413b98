//! The kinds of work that are compared, each with its goals.

mod builds;
#[cfg(feature = "embree")]
mod cameras;
mod characters;
mod grids;
mod levels;
mod meshes;
mod poses;
mod sight;
mod small;
mod town;
#[cfg(feature = "jolt")]
mod valley;
#[cfg(feature = "jolt")]
pub mod walks;

use groundline::{Ground, Probes};

use crate::Outcome;
use crate::common::baseline::Contacts;
use crate::common::queries::{Area, BATCH_LEN, Points, batches};
use crate::contender::{Contender, backends};
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;
use crate::structures::Peers;
use crate::work::sample_contacts;

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    [
        grids::run,
        poses::run,
        small::run,
        meshes::run,
        levels::run,
        sight::run,
        #[cfg(feature = "embree")]
        cameras::run,
        town::run,
        #[cfg(feature = "jolt")]
        valley::run,
        characters::run,
        builds::run,
    ]
    .iter()
    .try_for_each(|run| run(options, report))
}

fn scattered(area: Area) -> Vec<Points> {
    batches(|seed| Points::scattered(area, BATCH_LEN, seed))
}

/// Enters each back end, asked for heights and normals.
fn enter_backends<'a>(race: &mut Race<'a, Contacts>, ground: &'a dyn Ground, points: &'a [Points]) {
    for backend in backends() {
        race.enter(Contender::Groundline(backend), "", move |batch, out| {
            sample_contacts(ground, Probes::new(&points[batch].x, &points[batch].z).backend(backend), out);
        });
    }
}

/// Enters every call of every peer, with rays from the height `top`.
fn enter_peers<'a>(race: &mut Race<'a, Contacts>, peers: &'a Peers, points: &'a [Points], top: f32) {
    for (who, name, call) in peers.calls() {
        let start = vec![top; BATCH_LEN];
        race.enter(who, &name, move |batch, out| call.ground(&points[batch], &start, out));
    }
}
