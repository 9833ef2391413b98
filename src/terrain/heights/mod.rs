//! Heights on a terrain: a block of points in any order, or one point.

mod block;
mod borders;
mod collector;
mod extend;
mod meshes;
mod order;
mod point;
mod smooth;
mod tiles;
mod tilted;
mod whole;
