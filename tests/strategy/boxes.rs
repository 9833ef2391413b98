//! The layers that boxes and cylinders touch.

use glam::DVec2;
use groundline::{Backend, Column, Ground, LayerId, Placement, Sites, Status, Terrain};

use crate::areas::Plots;
use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::land::{add_box, field};
use crate::worlds::World;

fn touching(
    ground: &dyn Ground,
    sites: Sites<'_>,
    heights: &[[f32; 2]],
) -> (Vec<Status>, Vec<(usize, LayerId)>) {
    let (mut status, mut layers) = (vec![Status::Buried; heights.len()], vec![(9, LayerId::NONE)]);
    ground.touching(sites, Column::new(heights).parts(), &mut status, &mut layers).unwrap();
    (status, layers)
}

fn spans(random: &mut Random, count: usize) -> Vec<[f32; 2]> {
    (0..count)
        .map(|_| random.between(-3.0, 3.0))
        .collect::<Vec<_>>()
        .into_iter()
        .map(|low| [low, low + random.between(0.0, 2.0)])
        .collect()
}

#[test]
fn a_box_touches_a_mesh_if_the_part_of_a_triangle_between_its_heights_overlaps_its_site() {
    let (random, mut counts) = (&mut Random::new(1), [0; 2]);
    for _ in 0..12 {
        let (soup, mut terrain) = (Soup::scattered(random, 30, 3.0).placed(1.0, [-4.0; 3]), Terrain::new());
        let placement = Placement::new([1.0, 0.0, -1.0]).rotation(random.rotation()).scales(random.scales());
        terrain.add("", soup.build(), placement).unwrap();
        let (plots, heights) = (Plots::random(random, 60, [-7.0, 7.0], 3.0), spans(random, 60));
        for (lane, status) in touching(&terrain, plots.sites(), &heights).0.into_iter().enumerate() {
            let gap = |triangle: &[[f32; 3]; 3]| {
                let (corners, [low, high]) = (
                    triangle.map(|corner| glam::Vec3::from(placement.to_world(corner)).as_dvec3()),
                    heights[lane].map(f64::from),
                );
                let crossings =
                    (0..6).map(|at| (corners[at % 3], corners[(at + 1) % 3], [low, high][at / 3]));
                let crossings = crossings
                    .filter(|(from, to, y)| (from.y < *y) != (to.y < *y))
                    .map(|(from, to, y)| from.lerp(to, (y - from.y) / (to.y - from.y)));
                let points: Vec<_> = crossings
                    .chain(corners.into_iter().filter(|at| (low..=high).contains(&at.y)))
                    .map(|at| DVec2::new(at.x, at.z))
                    .collect();
                plots.gap(lane, &points)
            };
            let gap = soup.0.iter().map(gap).fold(f64::INFINITY, f64::min);
            assert!(gap.abs() < 1e-4 || (gap < 0.0) == (status == Status::Hit), "lane {lane}: {gap}");
            counts[usize::from(status == Status::Hit)] += 1;
        }
    }
    assert!(counts[0] > 100 && counts[1] > 100, "{counts:?}");
}

#[test]
fn every_back_end_finds_the_references_layers() {
    let random = &mut Random::new(2);
    for layers in [2, 20, 150] {
        let (world, mut plots, mut heights) = (
            World::turned(random, layers, 12.0, true),
            Plots::random(random, 200, [-14.0, 14.0], 6.0),
            spans(random, 200),
        );
        (0..30).for_each(|lane| plots.0[lane % 5][lane * 5] = random.awkward());
        (0..20).for_each(|lane| heights[lane * 7][lane % 2] = random.awkward());
        let expected = touching(&world.terrain, plots.sites().backend(Backend::Reference), &heights);
        assert!(!expected.1.is_empty());
        simd_backends().for_each(|backend| {
            assert_eq!(
                touching(&world.terrain, plots.sites().backend(backend), &heights),
                expected,
                "{backend}"
            )
        });
    }
}

#[test]
fn a_house_fits_under_a_crown_but_not_on_its_trunk() {
    let mut terrain = field(|_, _| 0.0);
    let land = terrain.layer_named("field").unwrap().id();
    let (trunk, crown) = (
        add_box(&mut terrain, [9.9, 0.0, 9.9], [10.1, 5.0, 10.1]),
        add_box(&mut terrain, [4.0, 5.0, 4.0], [16.0, 7.0, 16.0]),
    );
    let sites = Sites::rectangles(&[7.0, 9.0, 9.0, 7.0], &[10.0; 4], 4.0, 4.0);
    let (status, layers) = touching(&terrain, sites, &[[0.1, 3.0], [0.1, 3.0], [0.0, 6.0], [3.0, 0.1]]);
    assert_eq!(status, [Status::Miss, Status::Hit, Status::Hit, Status::Invalid]);
    assert_eq!(layers, [(1, trunk), (2, land), (2, trunk), (2, crown)]);
}
