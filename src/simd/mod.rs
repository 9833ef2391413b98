//! The private lane trait, its back ends and the dispatch between them. All `unsafe` lives here.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`Simd`], entered through [`dispatch!`].
//! Whatever it calls with a vector, closures included, must be `#[inline(always)]` too: code that is not
//! inlined into the entry point is compiled without the CPU's features and runs many times slower.
#![allow(unsafe_code)]

#[macro_use]
mod operators;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod column;
mod engine;
mod fields;
mod fifo;
mod lookups;
mod memory;
mod owners;
mod pages;
mod pairs;
mod portable;
mod queue;
mod scalar;
mod scratch;
mod shelf;
mod staging;
mod tables;
#[cfg(test)]
mod tests;
mod traits;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use backend::Backend;
pub use column::{Column, ColumnMut};
pub(crate) use engine::{Engine, Runner, SMALL, dispatch};
pub use fields::Fields;
pub(crate) use fifo::Fifo;
pub(crate) use lookups::Lookups;
pub(crate) use memory::{prefetch, prefetch_quad, prefetch_whole, rarely, touch_each};
pub(crate) use owners::{Owners, by, each, parts_of};
pub(crate) use pages::{advise_huge_pages, filled_vec, has_room, large_vec, table};
pub(crate) use pairs::Pairs;
pub(crate) use portable::Portable;
pub(crate) use queue::Queue;
pub(crate) use scalar::Scalar;
pub(crate) use scratch::{Scratch, split_lanes};
pub(crate) use shelf::{Shelf, Shelved};
pub(crate) use staging::{Staging, Window};
pub(crate) use tables::Tables;
pub(crate) use traits::{Floats, Ints, MAX_WIDTH, Mask, NAN, ROUNDER, Simd, enter, set_bits, step};
