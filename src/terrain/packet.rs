//! A packet of short rays through a terrain, so that their waits for memory overlap as they do on one grid.
//!
//! In each round, every ray that is not done takes the next layer of its shortlist that it does not plainly clear.
//! Those at grids walk together,
//! each through its own.

use super::selection::Layers;
use super::shortlists::Shortlists;
use crate::batch::{Hit, Status};
use crate::geometry::ray::{PACKET, Packet};
use crate::grid::HeightGrid;
use crate::simd::{Engine, dispatch, prefetch_whole, set_bits};

/// Room for the work on a packet, and its answers.
pub(crate) struct PacketSearch {
    shortlists: Shortlists,
    /// If any hit will do, only their statuses are right.
    pub(crate) hits: [Hit; PACKET],
}

impl PacketSearch {
    pub(crate) fn new() -> Self {
        Self { shortlists: Shortlists::new(), hits: [Hit::MISS; PACKET] }
    }

    /// Answers the rays of a packet that are short enough, and gives their lanes. `start` is its place in the batch.
    pub(crate) fn run(
        &mut self,
        layers: Layers<'_>,
        engine: Engine,
        packet: &mut Packet<'_>,
        start: usize,
    ) -> u32 {
        let Self { shortlists, hits } = self;
        dispatch!(engine, |s| shortlists.fill(s, &layers.terrain.index, packet));
        let (mut open, mut next, rays, any) = (shortlists.listed, [0; PACKET], packet.rays, packet.any);
        for lane in set_bits(open) {
            hits[lane] = Hit::MISS;
            let grids = shortlists.of(lane).iter().filter_map(|&(_, slot)| layers.terrain.at(slot).grid());
            grids.for_each(|grid| prefetch_whole(&**grid));
        }
        while open != 0 {
            let mut at_grids = [None; PACKET];
            for lane in set_bits(std::mem::take(&mut open)) {
                let (segment, best) = (shortlists.segment(lane), &mut hits[lane]);
                for &(distance, slot) in &shortlists.of(lane)[next[lane]..] {
                    if distance > best.distance || (any && best.status == Status::Hit) {
                        break;
                    }
                    next[lane] += 1;
                    let Some(layer) = layers.get(slot).filter(|layer| !layer.is_cleared_by(segment)) else {
                        continue;
                    };
                    let ray = rays.lane(start + lane);
                    let Some(line) = layers.line(&engine, layer, &ray) else { continue };
                    if layer.grid().is_some() {
                        (packet.lines[lane], at_grids[lane], open) = (line, Some(layer), open | 1 << lane);
                        break;
                    }
                    layers.cast_in_layer(&engine, layer, (&ray, &line), any, best);
                }
            }
            let grid = |lane: usize| at_grids[lane].and_then(|layer| Some(&**layer.grid()?));
            let Some(spare) = set_bits(open).find_map(grid) else { break };
            packet.hit = 0;
            HeightGrid::cast_each(
                engine,
                open,
                &std::array::from_fn(|lane| grid(lane).unwrap_or(spare)),
                packet,
            );
            for (lane, layer) in set_bits(open).filter_map(|lane| Some((lane, at_grids[lane]?))) {
                let (line, best) = (&packet.lines[lane], &mut hits[lane]);
                match (packet.hit >> lane & 1 == 1, any) {
                    (true, true) => best.status = Status::Hit,
                    (found, _) => {
                        let own = found.then(|| layer.shape().hit(line, &packet.nearest[lane]));
                        layers.keep_nearest(&engine, layer, (&rays.lane(start + lane), line), own, best);
                    }
                }
                let done = next[lane] == shortlists.of(lane).len() || (any && best.status == Status::Hit);
                open ^= u32::from(done) << lane;
            }
        }
        shortlists.listed
    }
}
