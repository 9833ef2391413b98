//! The work of `entt/main.cpp` through the Rust API, on one slice of the same structs.

use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use groundline::{Error, Fields, Ground, HeightGrid, Output, Probes};

const SIDE: usize = 1025;
const UNITS: usize = 100_000;
const FRAMES: usize = 501;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Transform {
    position: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

fn seat(ground: &HeightGrid, transforms: &mut [Transform], yaws: &[f32]) -> Result<(), Error> {
    let mut fields = Fields::new(transforms);
    let [x, y, z] = fields.column(|transform| &transform.position)?.parts();
    let output =
        Output::new().height_column(y).rotation_column(fields.column(|transform| &transform.rotation)?);
    ground.sample(Probes::from_columns(x, z).yaw(yaws), output)?;
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut state = 1_u32;
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / 16_777_216.0
    };
    let heights: Vec<f32> = (0..SIDE * SIDE).map(|_| random()).collect();
    let ground = HeightGrid::builder(SIDE, SIDE).build(&heights)?;
    let unit = |_| {
        let position = [random() * (SIDE - 1) as f32, 0.0, random() * (SIDE - 1) as f32];
        (Transform { position, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }, random() * 6.0)
    };
    let (mut transforms, yaws): (Vec<_>, Vec<_>) = (0..UNITS).map(unit).unzip();

    let mut times = Vec::new();
    for _ in 0..FRAMES {
        let start = Instant::now();
        seat(&ground, &mut transforms, &yaws)?;
        times.push(start.elapsed());
    }
    times.sort();
    let bits: u64 = bytemuck::cast_slice::<_, u32>(&transforms).iter().map(|&word| u64::from(word)).sum();
    let time = times[FRAMES / 2].as_secs_f64() * 1e9 / UNITS as f64;
    println!("Rust, one slice: {time:5.2} ns a unit, bits {bits:x}");
    Ok(())
}
