//! Adjoining grids leave no crack.

use groundline::{Backend, Ground, HeightGrid, Output, Outside, Probes, Terrain};

use crate::common::random::Random;
use crate::worlds::field;

const CELLS: usize = 13;
const TILES: usize = 5;

/// Level tiles at height 2, and the points on and just beside their inner borders.
pub struct Tiling {
    pub name: String,
    pub terrain: Terrain,
    pub points: Vec<[f32; 2]>,
    pub spacing: f32,
    /// How many of the points are over no tile when each is asked alone.
    pub cracks: usize,
}

impl Tiling {
    /// `by_offset` says how each tile is placed.
    fn new([spacing, width, start]: [f32; 3], mut by_offset: impl FnMut() -> bool) -> Self {
        let border = |tile: usize| start + tile as f32 * width;
        let mut terrain = Terrain::new();
        for tile in (0..TILES * TILES).map(|tile| tile * 7 % (TILES * TILES)) {
            let corner = [border(tile % TILES), 0.0, border(tile / TILES)];
            let (origin, offset) = if by_offset() { ([0.0; 3], corner) } else { (corner, [0.0; 3]) };
            let builder = HeightGrid::builder(CELLS + 1, CELLS + 1).spacing(spacing, spacing).origin(origin);
            terrain
                .add_grid("tile", builder.build(&[2.0; (CELLS + 1) * (CELLS + 1)]).unwrap(), offset)
                .unwrap();
        }
        let step = |at: f32, ulps: i32| f32::from_bits(at.to_bits().saturating_add_signed(ulps));
        let near: Vec<f32> = (1..TILES)
            .flat_map(|tile| {
                (-3..=3).map(move |ulps| step(border(tile), ulps)).chain([border(tile) + spacing])
            })
            .collect();
        let points: Vec<_> = near.iter().flat_map(|&x| near.iter().map(move |&z| [x, z])).collect();
        let uncovered = |&&[x, z]: &&[f32; 2]| {
            terrain.layers().all(|layer| {
                layer.grid().unwrap().height_at(x - layer.offset()[0], z - layer.offset()[2]).is_none()
            })
        };
        let cracks = points.iter().filter(uncovered).count();
        Self { name: format!("spacing {spacing} from {start}"), terrain, points, spacing, cracks }
    }

    pub fn all() -> Vec<Self> {
        let (mut random, mut tilings) = (Random::new(1), Vec::new());
        // The last two widths are as a user may have rounded them.
        for layout in [
            [0.1, 1.3, -3.9],
            [0.1, 1.3, 1000.3],
            [0.7, 9.1, -20.7],
            [0.1, 1.300_001, 0.0],
            [30.9, 401.700_1, -900.1],
        ] {
            for odds in [1, 2, usize::MAX >> 40] {
                tilings.push(Self::new(layout, || random.one_in(odds)));
            }
        }
        assert!(tilings.iter().filter(|tiling| tiling.cracks > 0).count() >= 3, "too few cracks to close");
        tilings
    }
}

#[test]
fn every_point_near_a_border_is_ground() {
    for Tiling { name, terrain, points, .. } in Tiling::all() {
        let (x, z): (Vec<f32>, Vec<f32>) = points.iter().map(|&point| point.into()).unzip();
        for backend in Backend::available().skip(1) {
            let summary = terrain.sample(Probes::new(&x, &z).backend(backend), Output::new()).unwrap();
            assert_eq!(summary.misses(), 0, "{name} on {backend}");
        }
        let some = Probes::new(&x[..64], &z[..64]).backend(Backend::Reference);
        assert_eq!(terrain.sample(some, Output::new()).unwrap().misses(), 0, "{name}");
        assert!(points.iter().all(|&[x, z]| terrain.height_at(x, z) == Some(2.0)), "{name}");
    }
}

#[test]
fn a_border_reaches_out_only_to_a_close_neighbour() {
    let (mut terrain, beyond) = (Terrain::new(), 8.0_f32.next_up());
    terrain.add_grid("west", field(8.0, Outside::Miss), [0.0; 3]).unwrap();
    assert_eq!(terrain.height_at(beyond, 1.0), None);
    let east = terrain.add_grid("east", field(8.0, Outside::Miss), [8.000_01, 0.0, 0.0]).unwrap();
    assert_eq!(terrain.height_at(beyond, 1.0), Some(0.0));
    assert_eq!(terrain.height_at(1.0, beyond), None);
    terrain.set_offset(east, [8.1, 0.0, 0.0]).unwrap();
    assert_eq!(terrain.height_at(beyond, 1.0), None);
}
