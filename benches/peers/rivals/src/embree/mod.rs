//! Embree 4, by single rays and by packets of 4, 8 and 16.

mod ffi;

use std::rc::Rc;
use std::time::Duration;

use crate::common::baseline::Contacts;
use crate::common::queries::{Points, SightLines};
use crate::common::scenes::MeshScene;
use crate::{Call, Structure, Town, contact, segment, timed};
use ffi::{Packet, Scene};

/// A scene of the highest build quality. The robust mode is meant to be watertight, and is usually slower.
#[inline(never)]
pub fn scene(mesh: &MeshScene, robust: bool) -> Structure {
    let built = timed(|| Scene::new(&[(mesh, None)], robust));
    structure(if robust { "robust scene" } else { "scene" }, built)
}

/// An instance for each tile and each deck.
#[inline(never)]
pub fn instances(town: &Town) -> Structure {
    let meshes: Vec<_> = town.tiles.iter().map(|(_, tile)| tile.to_mesh(0.0)).collect();
    let tiles =
        meshes.iter().zip(&town.tiles).map(|(mesh, (offset, _))| (mesh, Some(std::slice::from_ref(offset))));
    let parts: Vec<_> = tiles.chain([(&town.deck, Some(&town.decks[..]))]).collect();
    structure("instances", timed(|| Scene::new(&parts, false)))
}

fn structure(name: &'static str, (scene, build_time): (Scene, Duration)) -> Structure {
    let scene = Rc::new(scene);
    Structure {
        name,
        build_time,
        bytes: scene.bytes(),
        calls: vec![
            ("single", Box::new(Packets::<1>(scene.clone()))),
            ("packets of 4", Box::new(Packets::<4>(scene.clone()))),
            ("packets of 8", Box::new(Packets::<8>(scene.clone()))),
            ("packets of 16", Box::new(Packets::<16>(scene))),
        ],
    }
}

/// A scene for rays that share an origin.
pub struct Sensor(Scene);

/// Writes the distance to each line's first hit, or infinity.
pub type Distances = fn(&Sensor, &SightLines, &mut [f32]);

impl Sensor {
    pub const CALLS: [(&str, Distances); 3] = [
        ("single", Self::distances::<1>),
        ("coherent packets of 8", Self::distances::<8>),
        ("coherent packets of 16", Self::distances::<16>),
    ];

    pub fn new(mesh: &MeshScene) -> Self {
        Self(Scene::new(&[(mesh, None)], false))
    }

    #[inline(never)]
    fn distances<const N: usize>(&self, lines: &SightLines, out: &mut [f32]) {
        assert!(out.len().is_multiple_of(N));
        for (chunk, distances) in out.as_chunks_mut::<N>().0.iter_mut().enumerate() {
            let [origins, reaches @ [x, y, z]] = segments::<N>(lines, chunk);
            let mut packet = Packet::new(origins, reaches, 1.0);
            self.0.intersect(&mut packet, true);
            *distances = std::array::from_fn(|lane| match packet.far[lane] {
                1.0.. => f32::INFINITY,
                share => share * (x[lane] * x[lane] + y[lane] * y[lane] + z[lane] * z[lane]).sqrt(),
            });
        }
    }
}

/// The origins and the reaches of a packet of lines.
#[inline(always)]
fn segments<const N: usize>(lines: &SightLines, chunk: usize) -> [[[f32; N]; 3]; 2] {
    let (mut origins, mut reaches) = ([[0.0; N]; 3], [[0.0; N]; 3]);
    for lane in 0..N {
        let (origin, reach) = segment(lines, chunk * N + lane);
        for axis in 0..3 {
            (origins[axis][lane], reaches[axis][lane]) = (origin[axis], reach[axis]);
        }
    }
    [origins, reaches]
}

/// Batches must be whole numbers of packets.
struct Packets<const N: usize>(Rc<Scene>);

impl<const N: usize> Call for Packets<N> {
    fn ground(&self, points: &Points, start: &[f32], out: &mut Contacts) {
        assert!(points.len().is_multiple_of(N));
        let [x, y, z] = [&points.x, start, &points.z].map(|lane| lane.as_chunks::<N>().0);
        let [nx, ny, nz] = &mut out.normal;
        let [height, nx, ny, nz] = [&mut out.height, nx, ny, nz].map(|lane| lane.as_chunks_mut::<N>().0);
        for chunk in 0..x.len() {
            let down = [[0.0; N], [-1.0; N], [0.0; N]];
            let mut packet = Packet::new([x[chunk], y[chunk], z[chunk]], down, f32::INFINITY);
            self.0.intersect(&mut packet, false);
            for lane in 0..N {
                let distance = packet.far[lane];
                let hit = distance.is_finite().then(|| (distance, packet.normal.map(|axis| axis[lane])));
                (height[chunk][lane], [nx[chunk][lane], ny[chunk][lane], nz[chunk][lane]]) =
                    contact(y[chunk][lane], hit);
            }
        }
    }

    fn blocked(&self, lines: &SightLines, out: &mut [bool]) {
        assert!(out.len().is_multiple_of(N));
        for (chunk, blocked) in out.as_chunks_mut::<N>().0.iter_mut().enumerate() {
            let [origins, reaches] = segments::<N>(lines, chunk);
            let mut packet = Packet::new(origins, reaches, 1.0);
            self.0.occlude(&mut packet);
            *blocked = packet.far.map(|far| far < 0.0);
        }
    }
}
