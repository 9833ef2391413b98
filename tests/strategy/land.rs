//! Hills to test on, whole and in tiles, and boxes to put on them.

use groundline::{HeightGrid, LayerId, Placement, Surface, Terrain};

use crate::common::random::Random;
use crate::common::scenes::Soup;

/// Rolling hills of `side` by `side` samples, with some roughness.
pub fn hills(random: &mut Random, side: usize) -> Vec<f32> {
    let waves = [0.07, 0.13, 0.29, 0.61]
        .map(|rate| (rate, random.between(0.0, 6.3).sin_cos(), random.between(0.0, 6.3)));
    let height = |[x, z]: [f32; 2]| {
        waves
            .iter()
            .map(|(rate, (sin, cos), phase)| 0.25 / rate * ((x * sin + z * cos) * rate + phase).sin())
            .sum::<f32>()
    };
    (0..side * side)
        .map(|at| height([at % side, at / side].map(|line| line as f32)) + random.between(0.0, 0.05))
        .collect()
}

/// A grid, and the same ground as tiles of `cells` a side, which must be even, in no order.
pub fn whole_and_tiles(
    random: &mut Random,
    heights: &[f32],
    cells: usize,
    spacing: f32,
    surface: Surface,
) -> (HeightGrid, Terrain) {
    let side = heights.len().isqrt();
    let builder = |side| HeightGrid::builder(side, side).spacing(spacing, spacing).surface(surface);
    let (mut terrain, across) = (Terrain::new(), (side - 1) / cells);
    let mut corners: Vec<_> =
        (0..across * across).map(|tile| [tile % across * cells, tile / across * cells]).collect();
    random.shuffle(&mut corners);
    for [column, row] in corners {
        let own: Vec<_> = (0..=cells)
            .flat_map(|line| &heights[(row + line) * side + column..][..=cells])
            .copied()
            .collect();
        terrain
            .add_grid(
                "tile",
                builder(cells + 1).build(&own).unwrap(),
                [column as f32 * spacing, 0.0, row as f32 * spacing],
            )
            .unwrap();
    }
    (builder(side).build(heights).unwrap(), terrain)
}

/// A grid of 33 by 33 samples, 1 apart, as the only layer.
pub fn field(height: impl Fn(f32, f32) -> f32) -> Terrain {
    let heights: Vec<_> = (0..33 * 33_u16).map(|at| height((at % 33).into(), (at / 33).into())).collect();
    let mut terrain = Terrain::new();
    terrain.add_grid("field", HeightGrid::builder(33, 33).build(&heights).unwrap(), [0.0; 3]).unwrap();
    terrain
}

pub fn add_box(terrain: &mut Terrain, min: [f32; 3], max: [f32; 3]) -> LayerId {
    let placement = Placement::new([0, 1, 2].map(|axis| min[axis].midpoint(max[axis])));
    terrain
        .add(
            "box",
            Soup::cube().build(),
            placement.scales([0, 1, 2].map(|axis| (max[axis] - min[axis]) / 2.0)),
        )
        .unwrap()
}
