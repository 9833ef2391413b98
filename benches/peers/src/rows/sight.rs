//! Sight lines between observers who stand on the ground.

use groundline::{Diagonal, Ground, Rays, Surface};
use rivals::Call;

use crate::Outcome;
use crate::answers::Sights;
use crate::common::queries::{Area, BATCH_LEN, SightLines, batches};
use crate::common::scenes::{GridScene, MeshScene};
use crate::contender::Contender::{Embree, Groundline, Obvhs};
use crate::contender::{Contender, Goal, backends, goal};
use crate::options::Options;
use crate::race::Race;
use crate::report::{Report, Row};
use crate::structures::{Peers, Site};

const ON_GRID: &str = "sight/G1025";
const ON_MESH: &str = "sight/M1";

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    if options.wants_row(ON_GRID) {
        let scene = GridScene::fractal(1025);
        let mut site = Site::new(options, report, "G1025");
        let (grid, mut peers) = (site.grid(&scene, Surface::Triangles(Diagonal::Main))?, Peers::default());
        site.add_ray_tracers(&scene.to_mesh(0.0), &mut peers);
        site.add_height_field(&scene, &mut peers);
        let goals = [goal(Embree, 1.0, 2.0), goal(Obvhs, 2.0, 4.0)];
        report.rows.push(race(options, ON_GRID, &grid, &peers, scene.area(), &goals)?);
    }
    if options.wants_row(ON_MESH) {
        let scene = MeshScene::jittered(257);
        let mut site = Site::new(options, report, "M1").counting_leaks(&scene);
        let (mesh, peers) = site.mesh_and_peers(&scene, true);
        let goals = [goal(Embree, 1.0, 1.5), goal(Obvhs, 1.0, 3.0)];
        report.rows.push(race(options, ON_MESH, &mesh, &peers, scene.area(), &goals)?);
    }
    Ok(())
}

fn race(
    options: &Options,
    name: &str,
    ground: &dyn Ground,
    peers: &Peers,
    area: Area,
    goals: &[Goal],
) -> Outcome<Row> {
    let height = |x, z| ground.height_at(x, z).expect("the scene has no holes");
    let lines = &batches(|seed| SightLines::new(area, BATCH_LEN, seed, height));
    race_lines(options, name, ground, peers.calls(), lines, goals)
}

pub fn race_lines<'a>(
    options: &Options,
    name: &str,
    ground: &dyn Ground,
    calls: impl IntoIterator<Item = (Contender, String, &'a dyn Call)>,
    lines: &[SightLines],
    goals: &[Goal],
) -> Outcome<Row> {
    let mut race = Race::<Sights>::new(options, name, BATCH_LEN);
    for backend in backends() {
        race.enter(Groundline(backend), "", move |batch, out| {
            let SightLines { from, to } = &lines[batch];
            let [from, to] = [from, to].map(|lanes| lanes.each_ref().map(Vec::as_slice));
            ground.blocked(Rays::between(from, to).backend(backend), &mut out.status).expect("equal lengths");
        });
    }
    for (who, name, call) in calls {
        race.enter(who, &name, move |batch, out| call.blocked(&lines[batch], &mut out.blocked));
    }
    race.run(goals)
}
