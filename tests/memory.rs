//! Too little memory is an error that changes nothing, wherever the size follows the input.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

#[path = "common/mod.rs"]
mod common;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use groundline::convert::{Bake, Lattice};
use groundline::{Error, Ground, HeightGrid, NormalMap, Normals, Region, Terrain, TriangleMesh};

use common::random::Random;

/// The size from which a block counts against the budget. Smaller ones always succeed.
const LARGE: usize = 100_000;

thread_local! {
    /// The bytes that this thread may still take in large blocks.
    static BUDGET: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Budgeted;

// SAFETY: every block comes from the system's allocator and goes back to it.
unsafe impl GlobalAlloc for Budgeted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() >= LARGE {
            let Some(left) = BUDGET.get().checked_sub(layout.size()) else { return std::ptr::null_mut() };
            BUDGET.set(left);
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if layout.size() >= LARGE {
            BUDGET.set(BUDGET.get().saturating_add(layout.size()));
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Budgeted = Budgeted;

/// Raises the budget from nothing by seeded steps until the call succeeds, so that each large block in turn is the
/// one refused. A refusal must name the cause, and leave the state's `digest` as it was.
#[track_caller]
fn starve<S, T>(state: &mut S, digest: fn(&S) -> u64, call: impl Fn(&mut S) -> Result<T, Error>) {
    let (mut random, mut budget, before) = (Random::new(180), 0, digest(state));
    loop {
        BUDGET.set(budget);
        let result = call(state);
        BUDGET.set(usize::MAX);
        let Err(error) = result else { return assert!(budget > 0, "it needs no large block") };
        assert!(error.to_string().contains("free memory"), "{error}");
        assert_eq!(digest(state), before);
        budget += 1 + random.below(LARGE + budget / 4);
    }
}

#[track_caller]
fn starve_call<T>(call: impl Fn() -> Result<T, Error>) {
    starve(&mut (), |()| 0, |()| call());
}

fn field(columns: usize, rows: usize) -> HeightGrid {
    HeightGrid::builder(columns, rows).build(&vec![1.0; columns * rows]).unwrap()
}

#[test]
fn edits() {
    let (grid, all) = (Arc::new(field(351, 351)), Region::new([0.0; 2], [700.0; 2]));
    let mut world = Terrain::new();
    let [tile, _] = [0.0, 350.0].map(|x| world.add_grid("", grid.clone(), [x, 0.0, 0.0]).unwrap());
    starve(&mut world.clone(), Terrain::checksum, |world| world.set_heights(tile, 0..1, 0..1, &[2.0]));
    starve(&mut world.clone(), Terrain::checksum, |world| world.set_cut_cells(tile, 0..1, 0..1, &[true]));
    starve(&mut world.clone(), Terrain::checksum, |world| world.edit_heights(all, |_, _, old| old + 1.0));
    starve(&mut world.clone(), Terrain::checksum, |world| {
        world.edit_cut_cells(all, |x, _, _| x % 300.0 < 2.0)
    });
}

#[test]
fn adding_layers() {
    let (positions, triangles) = field(3, 3).triangles();
    let (tile, prop) = (Arc::new(field(3, 3)), Arc::new(TriangleMesh::new(&positions, &triangles).unwrap()));
    let mut random = Random::new(181);
    for _ in 0..20 {
        let (mut world, props) = (Terrain::new(), random.one_in(2));
        BUDGET.set(random.below(4_000_000));
        let refusal = (0..).find_map(|count| {
            let offset = [count % 100, 0, count / 100].map(|at| 2.0 * at as f32);
            let added = if props {
                world.add_mesh("", prop.clone(), offset)
            } else {
                world.add_grid("", tile.clone(), offset)
            };
            added.err().map(|error| (count, error))
        });
        BUDGET.set(usize::MAX);
        let (count, error) = refusal.unwrap();
        assert!(error.to_string().contains("free memory"), "{error}");
        assert_eq!((world.layers().len(), world.height_at(1.0, 1.0)), (count, Some(1.0)));
    }
}

#[test]
fn builds_exports_and_conversions() {
    for [columns, rows] in [[120, 120], [30_000, 2]] {
        let (grid, heights) = (field(columns, rows), vec![1.0; columns * rows]);
        starve_call(|| HeightGrid::builder(columns, rows).build(&heights));
        starve_call(|| grid.try_triangles());
        starve_call(|| NormalMap::from_ground(&grid, columns, rows, Normals::Face));

        let (positions, triangles) = grid.triangles();
        let mirror = [[-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
        starve_call(|| {
            TriangleMesh::builder().transformed_object("", &positions, &triangles, mirror).build()
        });
        starve_call(|| TriangleMesh::new(&positions, &triangles[..1]));
        let mesh = TriangleMesh::new(&positions, &triangles).unwrap();
        starve_call(|| Lattice::new().convert(&mesh));
        starve_call(|| Bake::new(1.0, 1.0).convert(&mesh));
    }
}
