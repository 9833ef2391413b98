//! The library's grounds over the generated scenes.

use std::sync::Arc;

use groundline::{Diagonal, Ground, HeightGrid, Outside, Surface, Terrain, TriangleMesh};

use crate::common::queries::Area;
use crate::common::random::Random;
use crate::common::scenes::{GridScene, MeshScene};

/// Cells along a tile's side.
pub const TILE_CELLS: usize = 64;

pub fn grid(scene: &GridScene) -> HeightGrid {
    grid_with(scene, Outside::Miss)
}

pub fn grid_with(scene: &GridScene, outside: Outside) -> HeightGrid {
    HeightGrid::builder(scene.side, scene.side).outside(outside).build(&scene.heights).unwrap()
}

/// A scene with nothing convenient about it: an inexact spacing and origin, alternating diagonals and a hole,
/// of NaN samples or of `cut` cells.
pub fn odd(scene: &GridScene, cut: bool) -> (HeightGrid, Area) {
    const SPACING: f32 = 0.977;
    const ORIGIN: f32 = -500.3;
    const HOLE_RADIUS: f32 = 40.0;
    let (samples, cells) = (scene.side, scene.side - 1);
    let from_middle = |index: usize| index as f32 + 0.5 - cells as f32 / 2.0;
    let in_hole =
        |index: usize, side: usize| from_middle(index % side).hypot(from_middle(index / side)) < HOLE_RADIUS;
    let height = |(sample, &height)| if !cut && in_hole(sample, samples) { f32::NAN } else { height };
    let heights: Vec<f32> = scene.heights.iter().enumerate().map(height).collect();
    let cut: Vec<bool> = (0..cells * cells).map(|cell| cut && in_hole(cell, cells)).collect();
    let builder = HeightGrid::builder(samples, samples)
        .spacing(SPACING, SPACING)
        .origin([ORIGIN, 0.0, ORIGIN])
        .surface(Surface::Triangles(Diagonal::Checkerboard))
        .cut_cells(&cut);
    let area = Area { min: [ORIGIN; 2], max: [ORIGIN + SPACING * cells as f32; 2] };
    (builder.build(&heights).unwrap(), area)
}

pub fn mesh(scene: &MeshScene) -> TriangleMesh {
    TriangleMesh::new(&scene.positions, &scene.triangles).unwrap()
}

/// A terrain whose only layer is `ground`.
pub fn one_layer(ground: &Arc<HeightGrid>) -> Terrain {
    let mut terrain = Terrain::new();
    terrain.add_grid("ground", ground.clone(), [0.0; 3]).unwrap();
    terrain
}

/// A square of a scene from a column and row on, keeping one sample in `stride`.
fn part(scene: &GridScene, [column, row]: [usize; 2], cells: usize, stride: usize) -> GridScene {
    let side = cells / stride + 1;
    let height =
        |at: usize| scene.heights[(row + at / side * stride) * scene.side + column + at % side * stride];
    GridScene { side, heights: (0..side * side).map(height).collect() }
}

/// A scene cut into tiles that share their border samples, each with its first column and row.
pub fn cut(scene: &GridScene) -> impl Iterator<Item = ([f32; 2], GridScene)> {
    let across = scene.side / TILE_CELLS;
    let corners =
        (0..across * across).map(move |tile| [tile % across, tile / across].map(|index| index * TILE_CELLS));
    corners.map(|corner| (corner.map(|at| at as f32), part(scene, corner, TILE_CELLS, 1)))
}

pub fn tiles(scene: &GridScene, outside: Outside) -> Terrain {
    let mut terrain = Terrain::new();
    for ([x, z], tile) in cut(scene) {
        terrain.add_grid("tile", grid_with(&tile, outside), [x, 0.0, z]).unwrap();
    }
    terrain
}

/// Levels of detail: squares of 128 cells, each one tile of spacing 4, four of spacing 2 or sixteen of spacing 1.
pub fn mixed_tiles(scene: &GridScene) -> Terrain {
    let (mut terrain, mut random, across) = (Terrain::new(), Random::new(3), scene.side / 128);
    for square in 0..across * across {
        let (stride, corner) = (1 << random.index(3), [square % across * 128, square / across * 128]);
        let (cells, count) = (32 * stride, 4 / stride);
        for tile in 0..count * count {
            let [column, row] = [corner[0] + tile % count * cells, corner[1] + tile / count * cells];
            let builder = HeightGrid::builder(33, 33).spacing(stride as f32, stride as f32);
            let tile = builder.build(&part(scene, [column, row], cells, stride).heights).unwrap();
            terrain.add_grid("tile", tile, [column as f32, 0.0, row as f32]).unwrap();
        }
    }
    terrain
}

/// An arched deck of eight triangles, with its middle at the origin.
pub fn deck([length, width]: [f32; 2], along_x: bool) -> Arc<TriangleMesh> {
    let corner = |at: u32| {
        let (along, across) = ((at / 2) as f32 / 4.0 - 0.5, (at % 2) as f32 - 0.5);
        let [x, z] =
            if along_x { [along * length, across * width] } else { [across * width, along * length] };
        [x, 1.0 - 4.0 * along * along, z]
    };
    let positions = (0..10).map(corner).collect();
    Arc::new(mesh(&MeshScene { positions, triangles: (0..8).map(|at| [at, at + 1, at + 2]).collect() }))
}

/// Adds each of `props` at a random place in `area`, `lift` above `ground`.
pub fn with_props(
    mut terrain: Terrain,
    (ground, area): (&HeightGrid, Area),
    lift: f32,
    props: impl IntoIterator<Item = Arc<TriangleMesh>>,
) -> Terrain {
    let mut random = Random::new(7);
    for prop in props {
        let [x, z] = area.point(&mut random);
        terrain.add_mesh("prop", prop, [x, ground.height_at(x, z).unwrap() + lift, z]).unwrap();
    }
    terrain
}

/// Gives each mesh a random yaw, and a scale from 0.7 to 1.3.
pub fn turn_props(mut terrain: Terrain) -> Terrain {
    let props =
        terrain.layers().filter(|layer| layer.mesh().is_some()).map(|layer| (layer.id(), layer.placement()));
    let mut random = Random::new(8);
    for (prop, placement) in props.collect::<Vec<_>>() {
        let placement = placement.yaw(random.between(-3.2, 3.2)).scale(random.between(0.7, 1.3));
        terrain.set_placement(prop, placement).unwrap();
    }
    terrain
}
