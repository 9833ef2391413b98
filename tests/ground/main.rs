//! Ground queries on grids and meshes.

#[path = "../common/mod.rs"]
mod common;

mod accuracy;
mod backends;
mod borders;
mod columns;
mod errors;
mod exact;
mod footprints;
mod grids;
mod holes;
mod hostile;
mod independence;
mod lanes;
mod meshes;
mod one_unit;
mod pose;
mod sharing;
mod undersides;
mod uneven;

use groundline::{Diagonal, Ground, HeightGrid, Surface, TriangleMesh};

use common::query::{Answers, Query, Settings, Unit};

/// The answers at some points, on which all back ends must agree.
#[track_caller]
fn answers_at(ground: &dyn Ground, points: impl IntoIterator<Item = [f32; 2]>) -> Answers {
    let units: Vec<_> = points.into_iter().map(Unit::at).collect();
    Query::new(&units, Settings::default()).assert_backends_agree(ground, "points")
}

/// Every (column, row), row by row.
fn lattice(columns: usize, rows: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
}

/// One landscape as a bilinear grid, a grid of triangles and a mesh, with spacing 1 from the origin.
fn in_every_form(side: usize, height: impl Fn(f32, f32) -> f32) -> [Box<dyn Ground>; 3] {
    let heights: Vec<_> = lattice(side, side).map(|(x, z)| height(x as f32, z as f32)).collect();
    let [bilinear, triangles] = [Surface::Bilinear, Surface::Triangles(Diagonal::Checkerboard)]
        .map(|surface| HeightGrid::builder(side, side).surface(surface).build(&heights).unwrap());
    let (positions, indices) = triangles.triangles();
    [Box::new(bilinear), Box::new(triangles), Box::new(TriangleMesh::new(&positions, &indices).unwrap())]
}
