//! A robot's depth camera and its lidar on M1: the first hits of rays that share an origin.

use std::f32::consts::TAU;

use groundline::{Ground, Hits, Rays, TriangleMesh};
use rivals::embree::Sensor;

use crate::Outcome;
use crate::answers::{Answers, Match};
use crate::common::queries::{BATCH_LEN, SENSOR_RAYS, SENSORS, SightLines, batches};
use crate::common::random::Random;
use crate::common::scenes::MeshScene;
use crate::contender::Contender::{Embree, Groundline};
use crate::contender::{backends, goal};
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;

const RANGE: f32 = 50.0;

/// Infinite for a miss.
struct Distances(Vec<f32>);

impl Answers for Distances {
    fn with_len(len: usize) -> Self {
        Self(vec![0.0; len])
    }

    fn compare(&self, expected: &Self, lane: usize) -> Match {
        if (self.0[lane].min(RANGE) - expected.0[lane].min(RANGE)).abs() <= 0.01 {
            Match::Same
        } else {
            Match::Different
        }
    }
}

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    let rows = SENSORS.map(|(sensor, pattern)| (format!("{sensor}/M1"), pattern));
    for (name, pattern) in rows.iter().filter(|(name, _)| options.wants_row(name)) {
        let scene = MeshScene::jittered(257);
        let (mesh, embree) = (&TriangleMesh::new(&scene.positions, &scene.triangles)?, &Sensor::new(&scene));
        let lines = &batches(|seed| {
            let (mut random, mut lines) = (Random::new(seed), SightLines::default());
            for _ in 0..BATCH_LEN / SENSOR_RAYS {
                let ([x, z], yaw) = (scene.area().shrunk(20.0).point(&mut random), random.between(0.0, TAU));
                let origin = [x, mesh.height_at(x, z).expect("the scene has no holes") + 1.0, z];
                for way in (0..SENSOR_RAYS).map(|ray| pattern(ray, yaw)) {
                    let scale = RANGE / way.iter().map(|part| part * part).sum::<f32>().sqrt();
                    for axis in 0..3 {
                        lines.from[axis].push(origin[axis]);
                        lines.to[axis].push(origin[axis] + way[axis] * scale);
                    }
                }
            }
            lines
        });
        let mut race = Race::<Distances>::new(options, name, BATCH_LEN);
        for backend in backends() {
            race.enter(Groundline(backend), "", move |batch, out| {
                let SightLines { from, to } = &lines[batch];
                let [from, to] = [from, to].map(|lanes| lanes.each_ref().map(Vec::as_slice));
                mesh.cast(Rays::between(from, to).backend(backend), Hits::new().distance(&mut out.0))
                    .expect("equal lengths");
            });
        }
        for (call, distances) in Sensor::CALLS {
            race.enter(Embree, call, move |batch, out| distances(embree, &lines[batch], &mut out.0));
        }
        report.rows.push(race.run(&[goal(Embree, 1.0, 1.5)])?);
    }
    Ok(())
}
