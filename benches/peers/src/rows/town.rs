//! G1025 as 256 tiles of triangles, with 1,000 placements of a deck above them, and units in no order.

use groundline::{Diagonal, Ground, HeightGrid, Probes, Surface, Terrain};
use rivals::Town;

use super::{enter_backends, enter_peers, scattered, sight};
use crate::Outcome;
use crate::common::queries::{BATCH_LEN, SightLines, batches};
use crate::common::scenes::{GridScene, MeshScene, SKY};
use crate::contender::Contender::Groundline;
use crate::contender::backends;
use crate::grounds;
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;
use crate::structures::Peers;
use crate::work::sample_contacts;

const ROWS: [&str; 3] = ["town/top", "town/below", "town/sight"];
const STEP: f32 = 0.5;

pub fn run(options: &Options, report: &mut Report) -> Outcome {
    let [top, below, sight] = ROWS.map(|name| options.wants_row(name).then_some(name));
    if top.or(below).or(sight).is_none() {
        return Ok(());
    }
    let scene = GridScene::fractal(1025);
    let tiles: Vec<_> = grounds::cut(&scene).map(|([x, z], tile)| ([x, 0.0, z], tile)).collect();
    let mut land = Terrain::new();
    for (offset, tile) in &tiles {
        let builder = HeightGrid::builder(tile.side, tile.side).surface(Surface::Triangles(Diagonal::Main));
        land.add_grid("tile", builder.build(&tile.heights)?, *offset)?;
    }
    let deck = grounds::deck([13.0, 8.0], true);
    let decks = std::iter::repeat_n(deck.clone(), 1000);
    let terrain = &grounds::with_props(land.clone(), (&grounds::grid(&scene), scene.area()), 5.0, decks);

    let positions: Vec<_> = (0..).map_while(|triangle| deck.triangle(triangle)).flatten().collect();
    let triangles = (0..positions.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    let decks = terrain.layers().filter(|layer| layer.mesh().is_some()).map(|layer| layer.offset()).collect();
    let peers = Peers::over_town(&Town { tiles, deck: MeshScene { positions, triangles }, decks }, options);
    let (points, height) =
        (&scattered(scene.area()), |x, z| land.height_at(x, z).expect("the scene has no holes"));

    if let Some(name) = top {
        let mut race = Race::new(options, name, BATCH_LEN);
        enter_backends(&mut race, terrain, points);
        enter_peers(&mut race, &peers, points, SKY);
        report.rows.push(race.run(&[])?);
    }
    if let Some(name) = below {
        let above = |by: f32| -> Vec<Vec<f32>> {
            points
                .iter()
                .map(|batch| batch.x.iter().zip(&batch.z).map(|(&x, &z)| height(x, z) + by).collect())
                .collect()
        };
        let (feet, starts, mut race) = (&above(0.0), &above(STEP), Race::new(options, name, BATCH_LEN));
        for backend in backends() {
            race.enter(Groundline(backend), "", move |batch, out| {
                let probes = Probes::new(&points[batch].x, &points[batch].z).below(&feet[batch], STEP);
                sample_contacts(terrain, probes.backend(backend), out);
            });
        }
        for (who, name, call) in peers.calls() {
            race.enter(who, &name, move |batch, out| call.ground(&points[batch], &starts[batch], out));
        }
        report.rows.push(race.run(&[])?);
    }
    if let Some(name) = sight {
        let lines = batches(|seed| SightLines::up_to(60.0, scene.area(), BATCH_LEN, seed, height));
        report.rows.push(sight::race_lines(options, name, terrain, peers.calls(), &lines, &[])?);
    }
    Ok(())
}
