//! Compact grids, and the queries of a strategy game.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code, reason = "the tests of terrains use the rest")]
#[path = "../world/worlds.rs"]
mod worlds;

mod air;
mod arcs;
mod areas;
mod boxes;
mod compact;
mod land;
mod passability;
mod saving;
mod viewsheds;
