//! Rays through a terrain: each layer answers in its own coordinates, and the nearest answer wins.

mod all_hits;
mod block;
mod first_hit;
