//! What lies near a sphere, a box or an upright [`body`], and the narrow phase: the one home of all three.
//!
//! A packet of spheres, or of a terrain's pairs, first goes through a conservative f32 [`filter`], a vector at a time,
//! which drops most of them and never one that could touch. Those that are left get the [`exact`] search.

pub(crate) mod body;
mod candidates;
mod contact;
mod convex;
pub(crate) mod crowd;
mod exact;
mod facets;
mod filter;
mod grid;
mod mesh;
mod mesh_pairs;
mod planes;
mod prism;
mod shape;
mod terrain;

pub(crate) use contact::SphereMidphase;
pub(crate) use exact::search::Search;
pub(crate) use exact::sphere::{Contact, Sphere};
pub(crate) use filter::Filter;
pub(crate) use planes::Planes;
pub(crate) use prism::Prism;
