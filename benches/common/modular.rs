//! The rows of `cliffs` for levels that are snapped together from many small pieces.

use std::hint::black_box;
use std::sync::Arc;

use groundline::{
    Character, Ground, HeightGrid, Hits, Motions, Output, Placement, Probe, Probes, Rays, Terrain,
    TriangleMesh,
};

use crate::common::queries::{Area, Points};
use crate::common::scenes::MeshScene;
use crate::compare::{Table, Timer, Times, goal};

const UNITS: usize = 2048;

pub fn rows(table: &mut Table) {
    table.row("heights in a town that is added after a forest", "before it", goal(2.0, 1.0), |timer| {
        let worlds = [town(40, 1).chain(forest()).collect(), forest().chain(town(40, 1)).collect()];
        heights(timer, worlds.map(|boxes: Vec<_>| layers(boxes)), 80.0)
    });
    table.row("heights in a tower, with a mast elsewhere", "no mast", goal(2.0, 1.0), |timer| {
        let mast = [([500.0, 0.0, 500.0], [2.0, 180.0, 2.0])];
        heights(timer, [layers(town(10, 60)), layers(mast.into_iter().chain(town(10, 60)))], 20.0)
    });
    table.row("one height under 60 storeys", "under none", None, |timer| {
        let (worlds, Points { x, z, .. }) =
            ([1, 60].map(|storeys| layers(town(10, storeys))), scattered(20.0));
        timer.turns(UNITS, |side, _| {
            (0..UNITS).for_each(|at| {
                _ = black_box(worlds[side].sample_at(Probe::new(x[at], z[at]).below(0.0, 0.5)))
            });
        })
    });
    table.row("heights on tiles of 4 by 512", "of 32 by 64", None, |timer| {
        heights(timer, [tiles(32, 64), tiles(4, 512)], 512.0)
    });
    table.row("heights on tiles over a sea of tiles", "with no sea", goal(2.0, 1.0), |timer| {
        let (mut coast, sea) = (tiles(64, 64), tiles(64, 64));
        for tile in sea.layers() {
            let [x, _, z] = tile.placement().to_offset();
            coast.add_grid("sea", tile.grid().unwrap().clone(), [x, -3.0, z]).unwrap();
        }
        heights(timer, [sea, coast], 512.0)
    });
    table.row("a character against a wall of 12 planks", "as one mesh", goal(2.0, 1.0), against_planks);
    table.row("a character on turned tiles", "unturned", None, |timer| {
        let turned = |placement: Placement| {
            Placement::new(Placement::default().yaw(0.6).to_world(placement.to_offset())).yaw(0.6)
        };
        let mut worlds = [tiles(32, 32), tiles(32, 32)];
        for layer in worlds[0].clone().layers() {
            worlds[1].set_placement(layer.id(), turned(layer.placement())).unwrap();
        }
        let Points { x, z, .. } =
            Points::scattered(Area { min: [200.0, 0.0], max: [400.0, 200.0] }, UNITS, 2);
        characters(timer, [&worlds[0], &worlds[1]], [x, z])
    });
    table.row("a character on a grid with a spacing of 0.05", "of 0.1", None, |timer| {
        let grid = |spacing| {
            HeightGrid::builder(257, 257).spacing(spacing, spacing).build(&vec![0.0; 257 * 257]).unwrap()
        };
        let Points { x, z, .. } = Points::scattered(Area { min: [1.0; 2], max: [11.0; 2] }, UNITS, 2);
        characters(timer, [&grid(0.1), &grid(0.05)], [x, z])
    });
    table.row("rays down the corners of a mesh of boxes", "beside them", None, down_corners);
    let caves = || {
        [Terrain::new(), tiles(64, 64)].map(|mut world| {
            world.shift([0.0, 4.0, 0.0]).unwrap();
            world.add_mesh("dungeon", one_mesh(town(40, 2)), [0.0; 3]).unwrap();
            world
        })
    };
    table.row("a character in a cave", "with no hill over it", goal(2.0, 1.0), |timer| {
        let ([bare, hill], Points { x, z, .. }) = (caves(), scattered(79.0));
        characters(timer, [&bare, &hill], [x, z])
    });
    for (work, radius) in [("a ray of 1 in a cave", 0.0), ("a sweep of 1 in a cave", 0.4)] {
        table.row(work, "with no hill over it", None, |timer| {
            let (worlds, Points { x, z, .. }, mut distance) = (caves(), scattered(79.0), [0.0; UNITS]);
            let rays = Rays::new([&x, &[0.6; UNITS], &z], [&[0.6; UNITS], &[-0.1; UNITS], &[0.8; UNITS]]);
            timer.turns(UNITS, |side, _| {
                worlds[side]
                    .cast(rays.length(1.0).radius(radius), Hits::new().distance(&mut distance))
                    .unwrap();
            })
        });
    }
}

/// A box's least corner, and its size.
type Block = ([f32; 3], [f32; 3]);

/// Slabs of 2 by 2, whose lowest tops are at 0.
fn town(side: usize, storeys: usize) -> impl Iterator<Item = Block> {
    (0..side * side * storeys).map(move |at| {
        let [x, z, y] = [at % side, at / side % side, at / side / side].map(|index| index as f32);
        ([2.0 * x, 3.0 * y - 0.25, 2.0 * z], [2.0, 0.25, 2.0])
    })
}

fn forest() -> impl Iterator<Item = Block> {
    let Points { x, z, .. } = Points::scattered(Area { min: [100.0; 2], max: [16_000.0; 2] }, 60_000, 1);
    x.into_iter().zip(z).map(|(x, z)| ([x, 0.0, z], [2.0, 6.0, 2.0]))
}

fn one_mesh(blocks: impl IntoIterator<Item = Block>) -> TriangleMesh {
    let mut scene = MeshScene::default();
    for ([x, y, z], [wide, high, deep]) in blocks {
        scene.add_box([x, x + wide], [y, y + high], [z, z + deep]);
    }
    TriangleMesh::new(&scene.positions, &scene.triangles).unwrap()
}

/// Blocks of one size share a mesh.
fn layers(blocks: impl IntoIterator<Item = Block>) -> Terrain {
    let (mut terrain, mut last) = (Terrain::new(), None);
    for (corner, size) in blocks {
        last = last.filter(|(known, _)| *known == size);
        let (_, mesh) = last.get_or_insert_with(|| (size, Arc::new(one_mesh([([0.0; 3], size)]))));
        terrain.add_mesh("", mesh.clone(), corner).unwrap();
    }
    terrain
}

/// They cover 512 by 512.
fn tiles(wide: usize, deep: usize) -> Terrain {
    let (mut terrain, heights) = (Terrain::new(), vec![0.0; (wide + 1) * (deep + 1)]);
    for (x, z) in (0..512).step_by(wide).flat_map(|x| (0..512).step_by(deep).map(move |z| (x, z))) {
        let tile = HeightGrid::builder(wide + 1, deep + 1).build(&heights).unwrap();
        terrain.add_grid("", tile, [x as f32, 0.0, z as f32]).unwrap();
    }
    terrain
}

fn scattered(side: f32) -> Points {
    Points::scattered(Area { min: [0.0; 2], max: [side; 2] }, UNITS, 2)
}

fn heights(timer: Timer, worlds: [Terrain; 2], side: f32) -> Times {
    let (Points { x, z, .. }, mut found) = (scattered(side), [0.0; UNITS]);
    timer.turns(UNITS, |side, _| {
        let probes = Probes::new(&x, &z).below(&[0.0; UNITS], 0.5);
        worlds[side].sample(probes, Output::new().height(&mut found)).unwrap();
    })
}

fn against_planks(timer: Timer) -> Times {
    let planks = (0..12_u8).map(|at| ([0.31, 0.15 * f32::from(at), -4.0], [0.1, 0.15, 9.0]));
    let blocks = planks.chain([([-9.0, -1.0, -9.0], [18.0, 1.0, 18.0])]);
    characters(timer, [&one_mesh(blocks.clone()), &layers(blocks)], [vec![0.0; UNITS], scattered(1.0).z])
}

fn characters(timer: Timer, grounds: [&dyn Ground; 2], places: [Vec<f32>; 2]) -> Times {
    timer.turns(UNITS, |side, _| {
        let ([mut x, mut z], mut y) = (places.clone(), [0.0; UNITS]);
        let motions =
            Motions::new([&mut x, &mut y, &mut z], [&[0.05; UNITS], &[-0.01; UNITS], &[0.06; UNITS]]);
        Character::new(0.3, 1.8).advance(grounds[side], motions).unwrap();
    })
}

fn down_corners(timer: Timer) -> Times {
    let (mesh, Points { x, z, .. }, mut distance) = (one_mesh(town(40, 1)), scattered(39.0), [0.0; UNITS]);
    let snapped = |column: &[f32], by: f32| Vec::from_iter(column.iter().map(|at| 2.0 * at.ceil() + by));
    let places = [[snapped(&x, 0.3), snapped(&z, 0.6)], [snapped(&x, 0.0), snapped(&z, 0.0)]];
    timer.turns(UNITS, |side, _| {
        let ([x, z], down) = (&places[side], [&[0.0; UNITS][..], &[-1.0; UNITS], &[0.0; UNITS]]);
        mesh.cast(Rays::new([x, &[1.0; UNITS], z], down), Hits::new().distance(&mut distance)).unwrap();
    })
}
