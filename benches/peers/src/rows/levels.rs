//! Height and normal on real levels, read from files.

use std::path::Path;

use groundline::{Ground, Output, Probes, TriangleMesh, io};

use super::{enter_backends, enter_peers, scattered};
use crate::Outcome;
use crate::common::baseline::Contacts;
use crate::common::queries::{Area, BATCH_LEN, Points};
use crate::common::random::Random;
use crate::common::scenes::MeshScene;
use crate::contender::Contender::{Embree, Groundline, Obvhs};
use crate::contender::{Goal, backends, goal};
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;
use crate::structures::{Peers, Site};
use crate::work::sample_contacts;

const STEP: f32 = 0.5;
const GOALS: &[Goal] = &[goal(Embree, 3.0, 5.0), goal(Obvhs, 6.0, 10.0)];
const INTEGER_GOALS: &[Goal] = &[goal(Obvhs, 4.0, 8.0)];

#[derive(Clone, Copy, PartialEq)]
enum Query {
    Top,
    Below,
    /// The highest ground at whole coordinates.
    Integer,
}

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    options.levels.iter().try_for_each(|path| level(options, report, path))
}

fn level(options: &Options, report: &mut Report, path: &Path) -> Outcome {
    let label = path.file_stem().unwrap_or_default().to_string_lossy();
    let scene = read(path)?;
    let (whole, dense) = (Some(scene.area()), dense_part(&scene));
    let rows = [
        ("top", Query::Top, whole),
        ("below", Query::Below, whole),
        ("dense", Query::Top, dense),
        ("dense-below", Query::Below, dense),
        ("integer", Query::Integer, whole.filter(|_| has_whole_coordinates(&scene))),
    ];
    let wanted: Vec<_> = (rows.into_iter())
        .filter_map(|(kind, query, area)| Some((format!("level/{label}/{kind}"), query, area?)))
        .filter(|(name, ..)| options.wants_row(name))
        .collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let mut site = Site::new(options, report, &label);
    let (mesh, peers) = site.mesh_and_peers(&scene, false);

    let [bottom, top] = scene.bounds().map(|corner| corner[1]);
    for (name, query, area) in wanted {
        let mut points = scattered(area);
        if query == Query::Integer {
            points = points.into_iter().map(Points::rounded).collect();
        }
        let mut race = Race::new(options, &name, BATCH_LEN);
        if query == Query::Below {
            let mut random = Random::new(0);
            let feet = points.iter().map(|batch| stand(&mesh, batch, random.lane(BATCH_LEN, bottom, top)));
            enter_below(&mut race, &mesh, &peers, &points, feet.collect::<Outcome<_>>()?);
        } else {
            enter_backends(&mut race, &mesh, &points);
            enter_peers(&mut race, &peers, &points, top + 1.0);
        }
        if query == Query::Integer {
            race.expect_edges();
        }
        report.rows.push(race.run(if query == Query::Integer { INTEGER_GOALS } else { GOALS })?);
    }
    Ok(())
}

fn enter_below<'a>(
    race: &mut Race<'a, Contacts>,
    mesh: &'a TriangleMesh,
    peers: &'a Peers,
    points: &'a [Points],
    feet: Vec<Vec<f32>>,
) {
    for backend in backends() {
        let feet = feet.clone();
        race.enter(Groundline(backend), "", move |batch, out| {
            let probes = Probes::new(&points[batch].x, &points[batch].z).below(&feet[batch], STEP);
            sample_contacts(mesh, probes.fallback(f32::NAN).backend(backend), out);
        });
    }
    for (who, name, call) in peers.calls() {
        let starts: Vec<Vec<f32>> = feet.iter().map(|lane| lane.iter().map(|y| y + STEP).collect()).collect();
        race.enter(who, &name, move |batch, out| call.ground(&points[batch], &starts[batch], out));
    }
}

/// Moves each of the heights `y` onto a storey, as a game's units are.
fn stand(mesh: &TriangleMesh, points: &Points, y: Vec<f32>) -> Outcome<Vec<f32>> {
    let mut feet = vec![0.0; y.len()];
    mesh.sample(Probes::new(&points.x, &points.z).below(&y, 0.0), Output::new().height(&mut feet))?;
    Ok(feet)
}

pub fn read(path: &Path) -> Outcome<MeshScene> {
    let file = io::read(path, &io::Options::default())?;
    let mesh = file.mesh().ok_or_else(|| format!("{} holds heights, not a mesh", path.display()))?;
    let mut scene = MeshScene { positions: Vec::new(), triangles: Vec::new() };
    for object in mesh.objects() {
        let first = scene.positions.len() as u32;
        scene.positions.extend(object.positions());
        scene.triangles.extend(object.triangles().iter().map(|corners| corners.map(|vertex| first + vertex)));
    }
    Ok(scene)
}

/// The box around the middle nine tenths of the triangles, if that is a small part of the level.
fn dense_part(scene: &MeshScene) -> Option<Area> {
    let [x, z] = [0, 2].map(|axis| {
        let mut centres: Vec<f32> =
            scene.corners().map(|[a, b, c]| (a[axis] + b[axis] + c[axis]) / 3.0).collect();
        centres.sort_by(f32::total_cmp);
        [centres[centres.len() / 20], centres[centres.len() * 19 / 20]]
    });
    let dense = Area { min: [x[0], z[0]], max: [x[1], z[1]] };
    let size = |area: Area| (area.max[0] - area.min[0]) * (area.max[1] - area.min[1]);
    (size(dense) < size(scene.area()) / 10.0).then_some(dense)
}

/// Whether most vertices lie on whole coordinates in plan, so that whole points land on edges.
fn has_whole_coordinates(scene: &MeshScene) -> bool {
    let whole = scene.positions.iter().filter(|[x, _, z]| x.fract() == 0.0 && z.fract() == 0.0);
    whole.count() * 2 > scene.positions.len()
}
