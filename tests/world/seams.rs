//! Worked cases on seams.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use approx::assert_abs_diff_eq;
use groundline::{Backend, Ground, HeightGrid, Normals, Outside, Placement, Probe, Ray, Status, Terrain};

use crate::casts::all_hits;
use crate::common::random::Random;
use crate::worlds::field;

fn tile(spacing: f32, height: impl Fn(usize, usize) -> f32) -> Arc<HeightGrid> {
    let heights: Vec<f32> = (0..81).map(|at| height(at % 9, at / 9)).collect();
    Arc::new(HeightGrid::builder(9, 9).spacing(spacing, spacing).build(&heights).unwrap())
}

#[test]
fn a_ray_along_a_seam_meets_a_ridge_across_it() {
    let (mut terrain, ridge) = (Terrain::new(), tile(0.1, |_, row| f32::from(row == 1)));
    for k in 0..7 {
        terrain.add_grid("", ridge.clone(), [(8 * k) as f32 * 0.1, 0.0, 0.0]).unwrap();
    }
    for seam in (1..7).map(|k| (8 * k) as f32 * 0.1) {
        for x in [seam.next_down(), seam, seam.next_up()] {
            for lean in [PI.sin(), -PI.sin(), 0.0, 1e-12, 3e-7] {
                let ray = Ray::new([x, 0.5, 0.75], [lean, 0.0, PI.cos()]);
                for backend in Backend::available() {
                    assert_abs_diff_eq!(terrain.cast_one(ray.backend(backend)).distance, 0.6, epsilon = 1e-5);
                }
                assert_eq!(all_hits(&terrain, ray, 6).len(), 2, "in and out again: {ray:?}");
            }
        }
    }
}

#[test]
fn the_order_of_adding_does_not_show_on_a_ridge() {
    let slope = |heights: [f32; 4]| HeightGrid::builder(2, 2).spacing(8.0, 8.0).build(&heights).unwrap();
    let mut tiles = [(slope([0.0, 4.0, 0.0, 4.0]), 0.0), (slope([4.0, 0.0, 4.0, 0.0]), 8.0)];
    let whole = HeightGrid::builder(3, 2).spacing(8.0, 8.0).build(&[0.0, 4.0, 0.0, 0.0, 4.0, 0.0]).unwrap();
    for _ in 0..2 {
        let mut terrain = Terrain::new();
        tiles.iter().for_each(|(tile, x)| _ = terrain.add_grid("", tile.clone(), [*x, 0.0, 0.0]).unwrap());
        for normals in [Normals::Face, Normals::Smooth] {
            let probe = Probe::new(8.0, 3.0).normals(normals);
            assert_eq!(terrain.sample_at(probe).normal, whole.sample_at(probe).normal);
        }
        for y in [9.0, 1.0] {
            let ray = Ray::new([8.0, y, 3.0], [0.0, -1.0, 0.0]);
            assert_eq!(terrain.cast_one(ray).normal, whole.cast_one(ray).normal);
        }
        tiles.reverse();
    }
}

#[test]
fn a_seam_far_above_zero_counts_once() {
    let (mut terrain, flat, mut random) = (Terrain::new(), tile(0.1, |_, _| 1000.0), Random::new(1));
    for x in [0.0, 0.8] {
        terrain.add_grid("", flat.clone(), [x, 0.0, 0.0]).unwrap();
    }
    assert_eq!(all_hits(&terrain, Ray::new([0.7, 1001.0, 0.35], [0.1, -1.0, 0.0]), 4).len(), 1);
    for _ in 0..500 {
        let (run, drop) = (random.between(-0.7, 0.7), random.pick(&[1.0, 0.125, 1.0 / 256.0]));
        let ray = Ray::new([random.beside(0.8 - run), 1000.0 + drop, 0.35], [run, -drop, 0.0]);
        assert_eq!(all_hits(&terrain, ray, 4).len(), 1, "{ray:?}");
    }
}

#[test]
fn a_coarse_neighbour_does_not_stretch_a_tile() {
    for (sea, gap) in [(10_000.0, 4.0), (10_000.0, 0.01), (1e7, 2.0)] {
        for (start, x) in [(10.0 + gap, 10.0 + gap / 2.0), (-sea - gap, -gap / 2.0)] {
            let mut terrain = Terrain::new();
            terrain.add_grid("", HeightGrid::builder(11, 11).build(&[1.0; 121]).unwrap(), [0.0; 3]).unwrap();
            terrain.add_grid("sea", field(sea, Outside::Miss), [start, 0.0, 0.0]).unwrap();
            assert_eq!(terrain.height_at(x, 5.0), None, "{gap} from a sea of {sea}");
            assert_eq!(terrain.blocked_one(Ray::new([x, 5.0, 5.0], [1e-5, -1.0, 0.0])), Status::Miss);
        }
    }
}

#[test]
fn a_cliff_between_tiles_keeps_its_upper_edge() {
    for [west, east] in [[5.0, 0.0], [0.0, 5.0]] {
        let mut terrain = Terrain::new();
        terrain.add_grid("", field(8.0, Outside::Miss), [0.0, west, 0.0]).unwrap();
        terrain.add_grid("", field(8.0, Outside::Miss), [8.0, east, 0.0]).unwrap();
        let storey = |feet: f32| terrain.sample_at(Probe::new(8.0, 3.0).below(feet, 0.5)).height;
        assert_eq!([storey(5.0), storey(0.0)], [5.0, 0.0]);
    }
}

#[test]
fn turned_tiles_leave_no_crack() {
    let (flat, mut random) = (tile(0.1, |_, _| 2.0), Random::new(2));
    for yaw in [0.0, 0.3, -2.0] {
        // Each tile is given some quarter turns of its own, within a map that is turned and scaled as a whole.
        let (map, mut terrain) = (Placement::new([31.7, 0.0, -8.9]).yaw(yaw).scale(1.7), Terrain::new());
        for at in 0..16 {
            let quarters = random.below(4);
            let [x, z] = [[0, 0], [0, 1], [1, 1], [1, 0]][quarters];
            let corner = map.to_world([(at % 4 + x) as f32 * 0.8, 0.0, (at / 4 + z) as f32 * 0.8]);
            terrain
                .add(
                    "",
                    flat.clone(),
                    Placement::new(corner).yaw(yaw + quarters as f32 * FRAC_PI_2).scale(1.7),
                )
                .unwrap();
        }
        for _ in 0..1500 {
            let [seam, other] = [0; 2].map(|_| (1 + random.below(3)) as f32 * 0.8);
            let along = random.between(0.1, 3.1);
            let own = random.pick(&[[seam, 2.0, along], [along, 2.0, seam], [seam, 2.0, other]]);
            let [x, y, z] = map.to_world(own);
            let (x, z) = (random.beside(x), random.beside(z));
            assert_eq!(terrain.height_at(x, z), Some(y), "at {x}, {z} with yaw {yaw}");
            let lean = [0; 2].map(|_| random.pick(&[0.0, 0.125, -0.25]));
            let ray = Ray::new([x - lean[0], y + 1.0, z - lean[1]], [lean[0], -1.0, lean[1]]);
            assert_eq!(all_hits(&terrain, ray, 6).len(), 1, "{ray:?} with yaw {yaw}");
        }
    }
}

/// The tiles' corners are a few roundings apart or over each other, and the rays start close enough to be aimed among them.
#[test]
fn no_ray_slips_through_the_corner_of_four_tiles() {
    let random = &mut Random::new(3);
    for _ in 0..60 {
        let (mut heights, mut terrain) = (random.lane(17 * 17, -0.6, 0.6), Terrain::new());
        heights[8 * 17 + 8] = 0.0;
        let gaps = [(); 2].map(|()| random.pick(&[-2e-6, 0.0, 2e-6]));
        for corner @ [column, row] in [[0, 0], [8, 0], [0, 8], [8, 8]] {
            let [x, z] = [0, 1].map(|axis| if corner[axis] == 0 { -8.0 } else { gaps[axis] });
            let tile = tile(1.0, |x, z| heights[(row + z) * 17 + column + x]);
            terrain.add_grid("tile", tile, [x, 0.0, z]).unwrap();
        }
        for _ in 0..500 {
            let aim = [random.between(-2e-6, 2e-6), 0.0, random.between(-2e-6, 2e-6)];
            let lean = [(); 2].map(|()| random.between(-0.5, 0.5) * random.pick(&[1.0, 0.01]));
            let ray =
                Ray::new([aim[0] - 1e-4 * lean[0], 1e-4, aim[2] - 1e-4 * lean[1]], [lean[0], -1.0, lean[1]]);
            assert_eq!(all_hits(&terrain, ray, 6).len(), 1, "{ray:?} with gaps of {gaps:?}");
        }
    }
}
