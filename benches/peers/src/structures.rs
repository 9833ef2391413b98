//! Building each library's structure over a scene, and noting what it costs.

use crate::common::baseline::Contacts;
use crate::common::queries::{BATCH_LEN, Points};
use crate::common::scenes::{GridScene, MeshScene, SKY};
use std::time::Duration;

use groundline::{Ground, HeightGrid, Probes, Surface, TriangleMesh};
use rivals::{Call, Structure, Town, timed};

use crate::Outcome;
use crate::contender::Contender;
use crate::options::Options;
use crate::report::{Cost, Report};
use crate::work::{build_mesh, sample_contacts};

const GRID_BYTE_LIMIT: f64 = 10.0;
const MESH_BYTE_LIMIT: f64 = 100.0;

/// The peers' structures over one scene.
#[derive(Default)]
pub struct Peers(Vec<(Contender, Structure)>);

impl Peers {
    pub fn over_town(town: &Town, options: &Options) -> Self {
        let mut peers = Vec::new();
        peers.extend(
            options.wants(Contender::Parry).then(|| (Contender::Parry, rivals::parry::compound(town))),
        );
        #[cfg(feature = "embree")]
        peers.extend(
            options.wants(Contender::Embree).then(|| (Contender::Embree, rivals::embree::instances(town))),
        );
        Self(peers)
    }

    pub fn calls(&self) -> impl Iterator<Item = (Contender, String, &dyn Call)> {
        self.0.iter().flat_map(|(who, structure)| {
            structure.calls.iter().map(|(call, run)| (*who, format!("{}, {call}", structure.name), &**run))
        })
    }
}

/// Builds structures over one scene and adds their costs to the report.
pub struct Site<'a> {
    options: &'a Options,
    report: &'a mut Report,
    scene: &'a str,
    seams: Option<Points>,
}

impl<'a> Site<'a> {
    pub fn new(options: &'a Options, report: &'a mut Report, scene: &'a str) -> Self {
        Self { options, report, scene, seams: None }
    }

    /// Also counts leaks at vertices and edge midpoints of `mesh`, which must have ground all over its area.
    pub fn counting_leaks(mut self, mesh: &MeshScene) -> Self {
        let inside = mesh.area().shrunk(0.5);
        self.seams = Some(Points::from_fn(BATCH_LEN, 0, |lane, random| {
            loop {
                let triangle = mesh.triangles[random.index(mesh.triangles.len())];
                let corner = random.index(3);
                let [a, b] = [corner, (corner + lane % 2) % 3].map(|k| mesh.positions[triangle[k] as usize]);
                let point = [(a[0] + b[0]) / 2.0, (a[2] + b[2]) / 2.0];
                if inside.contains(point) {
                    return point;
                }
            }
        }));
        self
    }

    pub fn grid(&mut self, scene: &GridScene, surface: Surface) -> Outcome<HeightGrid> {
        let builder = HeightGrid::builder(scene.side, scene.side).surface(surface);
        let (grid, build_time) = timed(|| builder.build(&scene.heights));
        let grid = grid?;
        let kind = if surface == Surface::Bilinear { "bilinear" } else { "triangles" };
        let bytes_each = grid.memory_bytes() as f64 / scene.heights.len() as f64;
        self.note(
            format!("groundline HeightGrid, {kind}"),
            build_time,
            bytes_each,
            Some(GRID_BYTE_LIMIT),
            ours(&grid),
        );
        Ok(grid)
    }

    /// The memory limit is for ground queries, so it applies only without `rays`.
    pub fn mesh_and_peers(&mut self, scene: &MeshScene, rays: bool) -> (TriangleMesh, Peers) {
        let (mesh, build_time) = timed(|| build_mesh(scene, rays));
        let bytes_each = mesh.memory_bytes() as f64 / scene.triangles.len() as f64;
        let name = format!("groundline TriangleMesh, {} rays", if rays { "with" } else { "without" });
        self.note(name, build_time, bytes_each, (!rays).then_some(MESH_BYTE_LIMIT), ours(&mesh));
        let mut peers = Peers::default();
        self.add_ray_tracers(scene, &mut peers);
        self.add(&mut peers, Contender::Parry, scene.triangles.len(), || {
            vec![rivals::parry::tri_mesh(scene)]
        });
        (mesh, peers)
    }

    pub fn add_height_field(&mut self, scene: &GridScene, peers: &mut Peers) {
        self.add(peers, Contender::Parry, scene.heights.len(), || vec![rivals::parry::height_field(scene)]);
    }

    /// Adds obvhs and Embree.
    pub fn add_ray_tracers(&mut self, scene: &MeshScene, peers: &mut Peers) {
        let (triangles, quick) = (scene.triangles.len(), self.options.quick);
        self.add(peers, Contender::Obvhs, triangles, || rivals::obvhs::trees(scene, quick));
        #[cfg(feature = "embree")]
        self.add(peers, Contender::Embree, triangles, || {
            let modes: &[bool] = if quick { &[false] } else { &[false, true] };
            modes.iter().map(|&robust| rivals::embree::scene(scene, robust)).collect()
        });
    }

    fn add(
        &mut self,
        peers: &mut Peers,
        who: Contender,
        items: usize,
        build: impl FnOnce() -> Vec<Structure>,
    ) {
        if !self.options.wants(who) {
            return;
        }
        for structure in build() {
            let (name, bytes_each) =
                (format!("{who} {}", structure.name), structure.bytes as f64 / items as f64);
            self.note(name, structure.build_time, bytes_each, None, |points, out| {
                structure.calls[0].1.ground(points, &vec![SKY; points.len()], out);
            });
            peers.0.push((who, structure));
        }
    }

    fn note(
        &mut self,
        structure: String,
        build_time: Duration,
        bytes_each: f64,
        byte_limit: Option<f64>,
        query: impl Fn(&Points, &mut Contacts),
    ) {
        let leaks = self.seams.as_ref().map(|seams| {
            let mut out = Contacts::new(seams.len());
            query(seams, &mut out);
            [out.height.iter().filter(|height| height.is_nan()).count(), seams.len()]
        });
        let scene = self.scene.to_owned();
        // Several rows may build the same structure.
        if !self.report.costs.iter().any(|cost| cost.scene == scene && cost.structure == structure) {
            self.report.costs.push(Cost { scene, structure, build_time, bytes_each, byte_limit, leaks });
        }
    }
}

fn ours(ground: &dyn Ground) -> impl Fn(&Points, &mut Contacts) {
    |points, out| sample_contacts(ground, Probes::new(&points.x, &points.z), out)
}
