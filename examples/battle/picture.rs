//! The battle from above, as the blue army knows it.

use groundline::{Error, Ground, Output, Passage, Probes, Raster, Terrain};

use crate::army::Army;
use crate::artillery::{SCORCHED, Shell};
use crate::field::{BASE, CELLS, SIDE};

pub const PIXELS: usize = CELLS;
const TONES: usize = 12;
/// Open, water, closed, scorched and rock. Each has its tones, and has them again in the fog.
const GROUNDS: [[f32; 3]; 5] = [
    [140.0, 184.0, 104.0],
    [84.0, 140.0, 204.0],
    [176.0, 150.0, 112.0],
    [92.0, 74.0, 62.0],
    [190.0, 188.0, 196.0],
];
/// The two armies, aircraft and shells.
const MARKS: [[u8; 3]; 4] = [[20, 60, 255], [240, 30, 30], [255, 255, 255], [255, 220, 40]];

pub fn palette() -> Vec<u8> {
    let ground = |index: usize| {
        let (light, is_seen) = (0.55 + 0.65 * (index % TONES) as f32 / TONES as f32, index / TONES % 2 == 1);
        GROUNDS[index / (2 * TONES)]
            .map(|part| if is_seen { part * light } else { part * light * 0.45 + 18.0 } as u8)
    };
    MARKS.into_iter().chain((0..GROUNDS.len() * 2 * TONES).map(ground)).flatten().collect()
}

pub fn paint(
    (terrain, water): (&Terrain, f32),
    (raster, passages): (Raster, &[Passage]),
    armies: &[Army; 2],
    (shells, now): (&[Shell], f32),
) -> Result<Vec<u8>, Error> {
    let (len, centre) = (PIXELS * PIXELS, |line: usize| (line as f32 + 0.5) * SIDE / PIXELS as f32);
    let (x, z): (Vec<_>, Vec<_>) = (0..len).map(|at| (centre(at % PIXELS), centre(at / PIXELS))).unzip();
    let ([mut y, mut nx, mut ny, mut nz], mut material, mut object) =
        ([(); 4].map(|()| vec![0.0; len]), vec![0; len], vec![0; len]);
    let output = Output::new()
        .height(&mut y)
        .normal(&mut nx, &mut ny, &mut nz)
        .material(&mut material)
        .object(&mut object);
    terrain.sample(Probes::new(&x, &z), output)?;
    let is_seen = |x: f32, z: f32| raster.index_at(x, z).is_some_and(|cell| armies[0].sight[cell] > 0);
    let pixel = |at: usize| {
        let is_open = raster.index_at(x[at], z[at]).is_some_and(|cell| passages[cell] == Passage::Open);
        let kinds = [
            (object[at] != groundline::NO_INDEX, 4),
            (y[at] < water, 1),
            (material[at] == SCORCHED, 3),
            (!is_open, 2),
        ];
        let kind = kinds.into_iter().find(|kind| kind.0).map_or(0, |kind| kind.1);
        let light = if kind == 1 { 0.6 } else { 0.6 - 0.9 * (nx[at] + nz[at]) };
        (MARKS.len()
            + (2 * kind + usize::from(is_seen(x[at], z[at]))) * TONES
            + ((light * TONES as f32) as usize).min(TONES - 1)) as u8
    };
    let mut pixels: Vec<u8> = (0..len).map(pixel).collect();
    let mut dot = |[x, z]: [f32; 2], size: usize, mark: u8| {
        let [column, row] = [x, z]
            .map(|at| ((at / SIDE * PIXELS as f32) as usize).saturating_sub(size / 2).min(PIXELS - size));
        (row..row + size).for_each(|row| pixels[row * PIXELS + column..][..size].fill(mark));
    };
    for (side, army) in (0..).zip(armies) {
        let ([x, z, yaw], steps) =
            (army.base, (0..900).map(|at| [at % 30, at / 30].map(|step| step as f32 / 29.0 - 0.5)));
        for [across, along] in steps.map(|[across, along]| [across * BASE[0], along * BASE[1]]) {
            dot(
                [x + along * yaw.sin() + across * yaw.cos(), z + along * yaw.cos() - across * yaw.sin()],
                1,
                side,
            );
        }
        army.x
            .iter()
            .zip(&army.z)
            .filter(|&(&x, &z)| is_seen(x, z))
            .for_each(|(&x, &z)| dot([x, z], 2, side));
        for (&x, &z) in army.aircraft[0].iter().zip(&army.aircraft[2]).filter(|&(&x, &z)| is_seen(x, z)) {
            dot([x, z], 7, 2);
            dot([x, z], 3, side);
        }
    }
    for Shell { from, to, times: [fired, lands] } in shells {
        dot([0, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * (now - fired) / (lands - fired)), 3, 3);
    }
    Ok(pixels)
}
