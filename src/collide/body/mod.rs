//! What lies near an upright body, and the narrow phase of characters and walkers.
//!
//! A [`block`] of moves goes through the broad phase together, which answers those on open, gentle ground. Each of the
//! rest has its triangles gathered once, in coordinates relative to its feet, and every test of its move is a pass
//! over them, a vector at a time.

mod block;
mod course;
mod facets;
mod gentle;
mod lane;
mod nearby;
mod packet;
mod passes;
mod placed;
mod probes;
mod seams;
mod triangles;
mod walls;

pub(crate) use block::{BODIES, Block, Underfoot};
pub(crate) use course::{Measures, skin_width};
pub(crate) use facets::for_each_facet;
pub(crate) use nearby::Nearby;
pub(crate) use placed::Placed;
pub(crate) use probes::{CHAMFER, Cone, Cylinder, Face, Floor, Support, Surroundings, Touch, Wall};
