//! What lies near a sphere or a capsule, and the narrow phase: the one home of both.
//!
//! A packet of paths, or of a terrain's pairs, first goes through a conservative f32 [`filter`], a vector at a time,
//! which drops most of them and never one that could touch. Those that are left get the [`exact`] search.

mod candidates;
mod contact;
mod convex;
mod exact;
mod facets;
mod filter;
mod grid;
mod mesh;
mod mesh_pairs;
mod shape;
mod terrain;

pub(crate) use contact::SphereMidphase;
pub(crate) use exact::search::Search;
pub(crate) use exact::sphere::{Contact, Sphere};
pub(crate) use filter::Filter;
