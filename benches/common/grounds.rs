//! The library's grounds over the generated scenes.

use std::sync::Arc;

use groundline::{Ground, HeightGrid, Outside, Terrain, TriangleMesh};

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

pub fn mesh(scene: &MeshScene) -> TriangleMesh {
    TriangleMesh::new(&scene.positions, &scene.triangles).unwrap()
}

/// A terrain whose only layer is `ground`.
pub fn one_layer(ground: &Arc<HeightGrid>) -> Terrain {
    let mut terrain = Terrain::new();
    terrain.add_grid("ground", ground.clone(), [0.0; 3]).unwrap();
    terrain
}

/// A scene cut into tiles that share their border samples.
pub fn tiles(scene: &GridScene, outside: Outside) -> Terrain {
    let (side, across) = (TILE_CELLS + 1, scene.side / TILE_CELLS);
    let mut terrain = Terrain::new();
    for tile in 0..across * across {
        let [column, row] = [tile % across, tile / across].map(|index| index * TILE_CELLS);
        let height = |at: usize| scene.heights[(row + at / side) * scene.side + column + at % side];
        let tile = GridScene { side, heights: (0..side * side).map(height).collect() };
        terrain.add_grid("tile", grid_with(&tile, outside), [column as f32, 0.0, row as f32]).unwrap();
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
