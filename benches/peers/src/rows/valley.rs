//! The valley beside Jolt. Its grids are triangles, as Jolt's are, and the sea is left out.

use groundline::{Diagonal, Ground, Probe, Probes, Surface};
use rivals::Call;
use rivals::jolt::World;

use super::characters::{self, SIZES};
use super::{scattered, sight};
use crate::Outcome;
use crate::common::queries::{BATCH_LEN, Points, SightLines, batches};
use crate::contender::Contender::{Groundline, Jolt};
use crate::contender::{backends, goal};
use crate::grounds;
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;
use crate::valley::{SEA, SPACING, Valley};
use crate::work::sample_contacts;

const ROWS: [&str; 4] = ["valley/heights", "valley/sight", "valley/character", "valley/bare-character"];
const STEP: f32 = 0.5;

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    let rows @ [heights, sight, character, bare] = ROWS.map(|name| options.wants_row(name).then_some(name));
    if rows == [None; 4] {
        return Ok(());
    }
    let valley = Valley { surface: Surface::Triangles(Diagonal::Main), ..Valley::generate() };
    let (grid, terrain, area) = (valley.grid(), valley.terrain(), valley.area());
    let ground = &terrain.masked(!SEA);
    let tiles: Vec<_> =
        grounds::cut(&valley.hills).map(|([x, z], tile)| ([x * SPACING, 0.0, z * SPACING], tile)).collect();
    let props = valley.props.iter().map(|prop| (prop.mesh, prop.offset, prop.yaw, prop.scale));
    let jolt = &World::new((&tiles, SPACING), &valley.kit, props);
    // On the land, or on a prop that is not much higher.
    let feet =
        |x, z| ground.sample_at(Probe::new(x, z).below(grid.height_at(x, z).unwrap_or(0.0), 2.2)).height;

    if let Some(name) = heights {
        let points = &scattered(area.shrunk(1.0));
        let start =
            |Points { x, z, .. }: &Points| x.iter().zip(z).map(|(&x, &z)| feet(x, z) + STEP).collect();
        let starts: &Vec<Vec<f32>> = &points.iter().map(start).collect();
        let mut race = Race::new(options, name, BATCH_LEN);
        for backend in backends() {
            race.enter(Groundline(backend), "", move |batch, out| {
                let probes = Probes::new(&points[batch].x, &points[batch].z).below(&starts[batch], 0.0);
                sample_contacts(ground, probes.backend(backend), out);
            });
        }
        race.enter(Jolt, "", |batch, out| jolt.ground(&points[batch], &starts[batch], out));
        report.rows.push(race.run(&[goal(Jolt, 20.0, 35.0)])?);
    }
    if let Some(name) = sight {
        let lines = &batches(|seed| SightLines::up_to(60.0, area.shrunk(1.0), BATCH_LEN, seed, feet));
        let calls = [(Jolt, String::new(), jolt as &dyn Call)];
        report.rows.push(sight::race_lines(options, name, ground, calls, lines, &[goal(Jolt, 3.0, 5.0)])?);
    }
    if let Some(name) = character {
        let peer = (Jolt, &|feet: &mut [_], moves: &[_]| jolt.advance(SIZES, feet, moves));
        report.rows.push(characters::race(options, name, [ground, &grid], peer, area, [20.0, 40.0])?);
    }
    if let Some(name) = bare {
        let jolt = World::new((&[([0.0; 3], valley.hills)], SPACING), &[], std::iter::empty());
        let peer = (Jolt, &|feet: &mut [_], moves: &[_]| jolt.advance(SIZES, feet, moves));
        report.rows.push(characters::race(options, name, [&grid, &grid], peer, area, [65.0, 120.0])?);
    }
    Ok(())
}
