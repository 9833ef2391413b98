//! The battlefield: compact tiles, water and rocks, and the places where bases fit.

use std::error::Error;

use groundline::{Areas, Column, Ground, HeightGrid, Placement, SharedGround, Sites, Status, Terrain};

use crate::common::queries::{Area, Points};
use crate::common::scenes::GridScene;
use crate::drawing::shapes::{Paint, Shapes};

pub const LAND: u32 = 1;
const PROP: u32 = 2;
/// The cells along a side, and the distance between samples.
pub const CELLS: usize = 512;
pub const SPACING: f32 = 2.0;
pub const SIDE: f32 = CELLS as f32 * SPACING;
const TILE: usize = 64;
/// The width and the length of a base.
pub const BASE: [f32; 2] = [28.0, 44.0];

pub struct Field {
    pub terrain: Terrain,
    pub water: f32,
}

/// The middle of the heightmap that the command line names, at a scale that keeps its slopes; or else generated hills.
fn heights() -> Result<Vec<f32>, Box<dyn Error>> {
    let Some(path) = std::env::args_os().nth(2) else {
        return Ok(GridScene::fractal(CELLS + 1).heights.into_iter().map(|height| 1.2 * height).collect());
    };
    let file = groundline::io::load(path, &Default::default())?;
    let grid = file.grid().ok_or("the battle needs a heightmap, not a mesh")?;
    let ([across, down], [x, _, z]) = (grid.spacing(), grid.origin());
    let sides = [(grid.columns() - 1) as f32 * across, (grid.rows() - 1) as f32 * down];
    let cell = across.max(down).min(0.999 * sides[0].min(sides[1]) / CELLS as f32);
    let along = |line: usize, axis: usize| {
        [x, z][axis] + sides[axis] / 2.0 + (line as f32 - CELLS as f32 / 2.0) * cell
    };
    let height = |at: usize| grid.height_at(along(at % (CELLS + 1), 0), along(at / (CELLS + 1), 1));
    Ok((0..(CELLS + 1) * (CELLS + 1)).map(|at| height(at).map_or(f32::NAN, |y| y * SPACING / cell)).collect())
}

impl Field {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let (heights, mut terrain) = (heights()?, Terrain::new());
        let mut sorted: Vec<f32> = heights.iter().copied().filter(|height| !height.is_nan()).collect();
        sorted.sort_by(f32::total_cmp);
        let (low, high) = sorted.first().zip(sorted.last()).ok_or("the middle of the map is all holes")?;
        // All tiles have the same levels, with room below for craters.
        let builder = HeightGrid::builder(TILE + 1, TILE + 1)
            .spacing(SPACING, SPACING)
            .compact_levels((high - low + 40.0) / 65_535.0, low - 30.0);
        for [column, row] in (0..(CELLS / TILE).pow(2))
            .map(|tile| [tile % (CELLS / TILE) * TILE, tile / (CELLS / TILE) * TILE])
        {
            let own: Vec<f32> = (row..=row + TILE)
                .flat_map(|row| &heights[row * (CELLS + 1) + column..][..=TILE])
                .copied()
                .collect();
            terrain.add_grid(
                "tile",
                builder.build(&own)?,
                [column as f32 * SPACING, 0.0, row as f32 * SPACING],
            )?;
        }

        let mut rock = Shapes::default();
        rock.cone(Paint::Rock, 1.0, [-0.5, 1.5]);
        let (rock, places) = (
            SharedGround::from(rock.build()?),
            Points::scattered(Area { min: [0.0; 2], max: [SIDE; 2] }, 500, 1),
        );
        for ((&x, &z), &yaw) in places.x.iter().zip(&places.z).zip(&places.yaw) {
            let Some(y) = terrain.masked(LAND).height_at(x, z) else { continue };
            let layer = terrain.add(
                "rock",
                rock.clone(),
                Placement::new([x, y, z]).yaw(yaw).scale(2.0 + yaw.abs()),
            )?;
            terrain.set_mask(layer, PROP)?;
        }
        Ok(Self { terrain, water: sorted[sorted.len() / 14] })
    }

    /// The x, z and yaw of the flattest of some thousands of sites that are dry, whole and free of rocks.
    pub fn place_base(&self, area: Area) -> Result<[f32; 3], Box<dyn Error>> {
        const TRIED: usize = 4000;
        let Points { x, z, yaw } = Points::scattered(area, TRIED, 2);
        let sites = Sites::rectangles(&x, &z, BASE[0], BASE[1]).yaw(&yaw);
        let ([mut lowest, mut highest, mut slope], mut hole) =
            ([(); 3].map(|()| vec![0.0; TRIED]), vec![false; TRIED]);
        self.terrain.survey(
            sites,
            Areas::new().lowest(&mut lowest).highest(&mut highest).slope(&mut slope).hole(&mut hole),
        )?;
        let (mut rocks, heights) = (vec![Status::Miss; TRIED], [Column::new(&lowest), Column::new(&highest)]);
        self.terrain.masked(PROP).touching(sites, heights, &mut rocks, &mut Vec::new())?;
        let fitting = (0..TRIED)
            .filter(|&site| !hole[site] && lowest[site] > self.water && rocks[site] == Status::Miss);
        let best =
            fitting.min_by(|&a, &b| slope[a].total_cmp(&slope[b])).ok_or("there is no room for a base")?;
        Ok([x[best], z[best], yaw[best]])
    }
}
