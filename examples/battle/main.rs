//! Two armies fight over hills, in the fog of war. Each builds a base where one fits, sends out units and aircraft, and
//! shells what it sees. Craters close the ways that they lie on, and are sent to a peer. Each query is timed.
//!
//!     cargo run --release --example battle                  prints what happened
//!     cargo run --release --example battle -- battle.gif    also draws it
//!     cargo run --release --example battle --features groundline-examples/readers -- battle.gif N44W072.hgt
//!                                                           fights on a heightmap of yours

mod army;
mod artillery;
#[path = "../../benches/common/mod.rs"]
mod common;
#[allow(dead_code, reason = "the other examples draw in perspective")]
#[path = "../common/mod.rs"]
mod drawing;
mod field;
mod picture;

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Instant;

use army::Army;
use artillery::{CRATER, Shell};
use common::queries::Area;
use common::random::Random;
use field::{CELLS, Field, LAND, SIDE, SPACING};
use groundline::{AirSurface, Ground, Passability, Passage, Raster, Viewsheds};

const FRAMES: usize = 480;
const DT: f32 = 0.1;
/// The furthest that a unit fires.
const RANGE: f32 = 260.0;

/// The seconds that each kind of work has taken.
#[derive(Default)]
struct Times(BTreeMap<&'static str, f64>);

impl Times {
    fn of<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), work());
        *self.0.entry(name).or_default() += start.elapsed().as_secs_f64();
        result
    }

    fn print(&self, title: &str, count: usize) {
        println!("{title}");
        self.0
            .iter()
            .for_each(|(name, seconds)| println!("  {name:<36} {:8.3} ms", seconds * 1e3 / count as f64));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut field, [mut once, mut times]) = (Field::new()?, <[Times; 2]>::default());
    let raster = Raster::new([CELLS / 2; 2], [SPACING; 2], [2.0 * SPACING; 2])?;
    let tank = Passability::new(0.6, 0.5, 3.0).water(field.water, 0.8);
    let (mut passages, mut viewsheds) = (vec![Passage::NoGround; raster.count()], Viewsheds::new(raster)?);
    once.of("passability", || tank.fill(&field.terrain, raster, &mut passages))?;
    let air =
        once.of("the air surface", || AirSurface::new(40.0).clearance(25.0).build(&field.terrain, raster))?;
    let mut settle = |share: f32| {
        let corner = Area { min: [share * SIDE; 2], max: [(share + 0.25) * SIDE; 2] };
        once.of("8,000 sites for the bases", || field.place_base(corner)).map(|base| Army::new(base, raster))
    };
    let (mut armies, mut peer, open) =
        ([settle(0.1)?, settle(0.65)?], field.terrain.clone(), passages.clone());
    let (mut shells, mut random, mut pictures) = (Vec::<Shell>::new(), Random::new(1), Vec::new());
    let (mut craters, mut bytes, mut units) = (0, 0, 0);

    for frame in 0..FRAMES {
        let (now, mut shots) = (frame as f32 * DT, Vec::new());
        for side in 0..2 {
            let [army, enemy] = armies.get_disjoint_mut([side, 1 - side])?;
            if frame % 20 == 0 {
                army.find_way(enemy.base, raster, &passages);
            }
            army.march(raster, &passages, &mut random);
            times.of("aircraft on the air surface", || army.fly(&air, now))?;
            times
                .of("viewsheds, of both armies", || army.look(&field.terrain.masked(LAND), &mut viewsheds))?;
            for _ in 0..if army.x.is_empty() || enemy.x.is_empty() { 0 } else { 4 } {
                let [gun, target] = [&*army, &*enemy]
                    .map(|army| (army, random.index(army.x.len())))
                    .map(|(army, unit)| [army.x[unit], army.z[unit]]);
                let is_seen = raster.index_at(target[0], target[1]).is_some_and(|cell| army.sight[cell] > 0);
                shots.extend(
                    (is_seen && (gun[0] - target[0]).hypot(gun[1] - target[1]) < RANGE)
                        .then_some([gun, target]),
                );
            }
            units += army.x.len();
        }
        shells.extend(times.of("arcs", || artillery::fire(&field.terrain, &shots, now, &mut random))?);
        for Shell { to, .. } in shells.extract_if(.., |shell| shell.times[1] <= now) {
            let around = times.of("craters", || artillery::dig(&mut field.terrain, to, field.water - 3.0))?;
            times.of("passability around them", || {
                tank.refill(&field.terrain, raster, around, &mut passages)
            })?;
            bytes += times.of("reading them back, for the peer", || {
                artillery::send(&field.terrain, &mut peer, around)
            })?;
            armies.iter_mut().for_each(|army| army.lose(to, CRATER));
            craters += 1;
        }
        if frame % 8 == 0 && std::env::args_os().len() > 1 {
            pictures.push(picture::paint(
                (&field.terrain, field.water),
                (raster, &passages),
                &armies,
                (&shells, now),
            )?);
        }
    }

    assert_eq!(peer.checksum(), field.terrain.checksum(), "the peer must have the same ground");
    let closed =
        open.iter().zip(&passages).filter(|&(&was, &is)| was == Passage::Open && is != Passage::Open).count();
    println!(
        "{} units on average, for {FRAMES} frames; the ground takes {} KB",
        units / FRAMES,
        field.terrain.memory_bytes() / 1000
    );
    println!("{craters} craters closed {closed} cells, and reached the peer in {} KB", bytes / 1000);
    once.print("Once, on one thread:", 1);
    times.print("A frame:", FRAMES);
    Ok(drawing::film::write_pictures_if_asked(
        ([picture::PIXELS as u16; 2], &picture::palette()),
        pictures.into_iter(),
        0.12,
    )?)
}
