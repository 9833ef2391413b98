//! Handles, and which layer answers.

use approx::assert_abs_diff_eq;
use groundline::{
    Error, Footprint, Ground, HeightGrid, LayerId, Outside, Probe, Status, Terrain, TriangleMesh,
};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::worlds::{deck, field};

fn answer(ground: &impl Ground, probe: Probe) -> (Status, f32, LayerId) {
    let sample = ground.sample_at(probe.fallback(-99.0));
    (sample.status, sample.height, sample.layer)
}

/// A field 100 wide, and a deck at height 5 from 40 to 50.
pub fn field_and_bridge() -> (Terrain, LayerId, LayerId) {
    let mut terrain = Terrain::new();
    let field = terrain.add_grid("field", field(100.0, Outside::Miss), [0.0; 3]).unwrap();
    let bridge = terrain.add_mesh("bridge", deck(10.0, 0.0), [40.0, 5.0, 40.0]).unwrap();
    (terrain, field, bridge)
}

#[test]
fn storeys_are_picked_across_layers() {
    let ((terrain, field, bridge), at) = (field_and_bridge(), Probe::new(45.0, 44.0));
    for (y, height, layer) in [(0.1, 0.0, field), (4.4, 0.0, field), (4.8, 5.0, bridge), (5.0, 5.0, bridge)] {
        assert_eq!(answer(&terrain, at.below(y, 0.5)), (Status::Hit, height, layer));
    }
    assert_eq!(answer(&terrain, at.below(-3.0, 0.5)), (Status::Buried, 0.0, field));
    assert_eq!(answer(&terrain, Probe::new(-1.0, 0.0)), (Status::Miss, -99.0, LayerId::NONE));
    assert_eq!(answer(&deck(1.0, 0.0), Probe::new(0.5, 0.5)), (Status::Hit, 0.0, LayerId::NONE));
    let top = terrain.sample_at(at);
    assert_eq!(terrain.object_name(top.layer, top.object), Some("deck"));
    assert_eq!(terrain.object_name(field, 0), None);
    assert_eq!(terrain.bounds().map(|bounds| bounds.max), Some([100.0, 5.0, 100.0]));
}

#[test]
fn handles_outlive_other_layers_and_stale_ones_are_refused() {
    let (mut terrain, field, bridge) = field_and_bridge();
    assert_eq!(terrain.remove(field).unwrap().name(), "field");
    let newer = terrain.add_mesh("newer", deck(1.0, 0.0), [0.0; 3]).unwrap();
    assert!(newer > bridge && bridge > field);
    assert_eq!(terrain.layer_named("bridge").map(|layer| layer.id()), Some(bridge));
    for stale in [field, LayerId::NONE] {
        let refusals = [
            terrain.layer(stale).map(drop),
            terrain.only(&[bridge, stale]).map(drop),
            terrain.except(&[stale]).map(drop),
            terrain.set_offset(stale, [0.0; 3]),
            terrain.set_enabled(stale, false),
            terrain.set_heights(stale, 0..1, 0..1, &[0.0]),
            terrain.remove(stale).map(drop),
        ];
        assert!(
            refusals
                .iter()
                .all(|result| matches!(result, Err(Error::Layer { layer, .. }) if *layer == stale))
        );
    }
    assert_eq!(terrain.layers().map(|layer| layer.name()).collect::<Vec<_>>(), ["bridge", "newer"]);
}

#[test]
fn a_layer_moves_and_is_switched_off() {
    let (mut terrain, _, bridge) = field_and_bridge();
    let heights = |terrain: &Terrain| [45.0, -5.0].map(|at| terrain.height_at(at, at));
    for bad in [f32::NAN, f32::INFINITY, 1e19] {
        assert!(terrain.set_offset(bridge, [0.0, bad, 0.0]).is_err());
        assert!(terrain.add_mesh("bad", deck(1.0, 0.0), [bad, 0.0, 0.0]).is_err());
    }
    assert_eq!(heights(&terrain), [Some(5.0), None]);
    terrain.set_enabled(bridge, false).unwrap();
    terrain.set_offset(bridge, [-10.0, 7.0, -10.0]).unwrap();
    assert_eq!(heights(&terrain), [Some(0.0), None]);
    assert_eq!(terrain.only(&[bridge]).unwrap().height_at(-5.0, -5.0), None);
    terrain.set_enabled(bridge, true).unwrap();
    assert_eq!(heights(&terrain), [Some(0.0), Some(7.0)]);
}

#[test]
fn empty_terrains_and_layers_miss() {
    let mut terrain = Terrain::new();
    for _ in 0..12 {
        assert_eq!(answer(&terrain, Probe::new(0.0, 0.0)).0, Status::Miss);
        assert_eq!((terrain.height_at(0.0, 0.0), terrain.bounds()), (None, None));
        terrain.add_mesh("nothing", TriangleMesh::new(&[], &[]).unwrap(), [0.0; 3]).unwrap();
    }
}

#[test]
fn a_tie_goes_to_the_layer_added_first() {
    let mut terrain = Terrain::new();
    let [gone, first] = [0; 2].map(|_| terrain.add_mesh("", deck(1.0, 2.0), [0.0; 3]).unwrap());
    terrain.remove(gone).unwrap();
    terrain.add_grid("", field(100.0, Outside::Miss), [0.0, 2.0, 0.0]).unwrap();
    assert_eq!(answer(&terrain, Probe::new(0.5, 0.5)), (Status::Hit, 2.0, first));
}

#[test]
fn a_hit_beats_clamped_which_beats_buried() {
    let mut terrain = Terrain::new();
    let plain = terrain.add_grid("plain", field(10.0, Outside::Clamp), [0.0; 3]).unwrap();
    let [pit, _] =
        [[20.0, -8.0, 0.0], [40.0, 8.0, 0.0]].map(|at| terrain.add_mesh("", deck(5.0, 0.0), at).unwrap());
    assert_eq!(answer(&terrain, Probe::new(21.0, 1.0)), (Status::Hit, -8.0, pit));
    assert_eq!(answer(&terrain, Probe::new(41.0, 1.0).below(0.0, 0.5)), (Status::Clamped, 0.0, plain));
    assert_eq!(answer(&terrain, Probe::new(41.0, 1.0).below(-5.0, 0.5)), (Status::Buried, 0.0, plain));
}

#[test]
fn only_the_nearest_clamping_grid_extends() {
    let mut terrain = Terrain::new();
    let [low, high] = [[0.0, 0.0, 0.0], [10.0, 9.0, 0.0]]
        .map(|offset| terrain.add_grid("tile", field(10.0, Outside::Clamp), offset).unwrap());
    assert_eq!(answer(&terrain, Probe::new(9.9, -1000.0)), (Status::Clamped, 0.0, low));
    assert_eq!(answer(&terrain, Probe::new(30.0, 5.0)), (Status::Clamped, 9.0, high));
    // Neither under a neighbour nor into its holes.
    assert_eq!(answer(&terrain, Probe::new(15.0, 5.0).below(1.0, 0.5)), (Status::Buried, 9.0, high));
    terrain.set_cut_cells(high, 0..1, 0..1, &[true]).unwrap();
    assert_eq!(answer(&terrain, Probe::new(15.0, 5.0)).0, Status::Miss);
}

#[test]
fn a_unit_keeps_its_storey_with_no_step_at_any_offset() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        let [y, raised] = [0; 2].map(|_| random.between(-1.0, 1.0) * random.pick(&[0.01, 1.0, 300.0]));
        let storeys = [y - 3.0, y].map(|y| [[0.0, y, 0.0], [0.0, y, 1.0], [1.0, y, 0.0]]);
        let mut terrain = Terrain::new();
        terrain.add_mesh("", Soup(storeys.to_vec()).build(), [0.0, raised, 0.0]).unwrap();
        let storey = |feet: f32| terrain.sample_at(Probe::new(0.25, 0.25).below(feet, 0.0)).triangle;
        assert_eq!([storey(y + raised), storey((y + raised).next_down())], [1, 0], "{y} raised by {raised}");
    }
}

#[test]
fn feelers_cross_from_one_layer_to_the_next() {
    let mut terrain = Terrain::new();
    terrain.add_mesh("deck", deck(10.0, 0.0), [0.0; 3]).unwrap();
    let ramp = HeightGrid::builder(2, 2).spacing(10.0, 10.0).build(&[0.0, 0.0, 2.0, 2.0]).unwrap();
    terrain.add_grid("ramp", ramp, [0.0, 0.0, 10.0]).unwrap();
    terrain.add_mesh("roof", deck(30.0, 0.0), [0.0, 6.0, 0.0]).unwrap();
    let car = Probe::new(5.0, 9.0).below(0.0, 0.5).footprint(Footprint::new(4.0, 2.0));
    assert_abs_diff_eq!(terrain.sample_at(car).grade, (0.2_f32 / 4.0).atan(), epsilon = 1e-6);
}
