//! Upright bodies against each other, by sweep and prune in strips.
//!
//! The plan is cut along z into strips a few bodies wide, and each body is listed in every strip that it reaches. A
//! strip is sorted along x, so a body's neighbours are beside it in the list, and a vector of bodies meets them with
//! plain loads at one offset after another. Pushes are summed as integers, so their order changes no bit.

mod listing;
mod order;
mod strips;
mod sweep;
mod unit;

pub(crate) use strips::Strips;
pub(crate) use unit::{CROWDED, FIXED_ONE, LIGHTEST, MAX_PUSH, MIX, TWIN};
