//! A hundred thousand characters of all sizes roam the valley, in no order and kept apart.

use std::time::Instant;

use groundline::{Bodies, Character, Error, Footing, Ground, Motions, Output, Probes, Separation, Terrain};

use crate::common::queries::{Area, Points};
use crate::common::random::Random;
use crate::valley::SPACING;

const CROWD: usize = 100_000;
const FRAMES: usize = 90;
const GRAVITY: f32 = 9.8;

/// Prints the median time of a frame.
pub fn time(terrain: &Terrain, person: Character, dt: f32) -> Result<(), Error> {
    let (field, mut random) =
        (Area { min: [0.0; 2], max: [1024.0 * SPACING; 2] }.shrunk(20.0), Random::new(5));
    let (Points { mut x, mut z, yaw }, mut y) = (Points::scattered(field, CROWD, 1), vec![0.0; CROWD]);
    let (radii, speeds) = (random.lane(CROWD, 0.22, 0.4), random.lane(CROWD, 1.0, 5.0));
    let heights: Vec<_> = radii.iter().map(|radius| 5.5 * radius).collect();
    // They start on the lowest floor that is not underground.
    terrain.masked(!crate::valley::PROP).sample(Probes::new(&x, &z), Output::new().height(&mut y))?;
    terrain.sample(Probes::new(&x, &z), Output::new().height_in_place(&mut y, 2.2))?;
    let mut strides: Vec<_> = yaw
        .iter()
        .zip(speeds)
        .map(|(yaw, speed)| [yaw.sin(), yaw.cos()].map(|part| part * speed * dt))
        .collect();
    let [mut dx, mut dy, mut dz] = [(); 3].map(|()| vec![0.0; CROWD]);
    let (mut footing, mut wall) = (vec![Footing::Grounded; CROWD], vec![false; CROWD]);
    let (mut separation, mut times) = (Separation::new(CROWD)?, [Vec::new(), Vec::new()]);
    for _ in 0..FRAMES {
        let start = Instant::now();
        for lane in 0..CROWD {
            // One that meets a wall veers a little.
            let [along_x, along_z] = strides[lane];
            strides[lane] = if wall[lane] {
                [0.96 * along_x + 0.28 * along_z, 0.96 * along_z - 0.28 * along_x]
            } else {
                strides[lane]
            };
            let is_held = matches!(footing[lane], Footing::Grounded | Footing::Stuck);
            dy[lane] = if is_held { 0.0 } else { dy[lane] } - GRAVITY * dt * dt;
            [dx[lane], dz[lane]] = strides[lane];
        }
        let bodies = Bodies::new([&x, &y, &z], 0.3, 1.8).radii(&radii).heights(&heights);
        separation.par_push_apart(bodies.weights(&radii), [&mut dx, &mut dz])?;
        times[0].push(start.elapsed());
        let motions = Motions::new([&mut x, &mut y, &mut z], [&dx, &dy, &dz]).radii(&radii).heights(&heights);
        person.par_advance(terrain, motions.footing(&mut footing).wall(&mut wall))?;
        times[1].push(start.elapsed());
    }
    let [apart, whole] = times.map(|mut times| {
        times.sort();
        times[FRAMES / 2].as_secs_f64() * 1e3
    });
    let grounded = footing.iter().filter(|&&footing| footing == Footing::Grounded).count();
    println!("{CROWD} roamed the valley for {FRAMES} frames; in the last, {grounded} were on the ground");
    println!(
        "{whole:.1} ms a frame on {} threads, of which {apart:.1} steers them and keeps them apart",
        rayon::current_num_threads()
    );
    Ok(())
}
