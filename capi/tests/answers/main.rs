//! Writes the inputs of the C tests to the current folder, with what the Rust API makes of them: a file of raw
//! values for each array. The C files repeat the calls of the modules of the same names.

mod crowds;
mod grounds;
mod queries;
mod strategy;

use bytemuck::NoUninit;

fn put<T: NoUninit>(name: &str, values: &[T]) {
    std::fs::write(name, bytemuck::cast_slice(values)).unwrap_or_else(|error| panic!("{name}: {error}"));
}

/// Writes and gives numbers from `low` to `high`, which differ with the name.
fn random(name: &str, count: usize, low: f32, high: f32) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(name.bytes().fold(0, |seed, byte| seed << 5 ^ u64::from(byte)));
    let values: Vec<f32> = (0..count).map(|_| low + (high - low) * random.f32()).collect();
    put(name, &values);
    values
}

fn main() -> Result<(), groundline::Error> {
    let (grid, mesh) = (grounds::grids()?, grounds::meshes()?);
    let terrain = grounds::terrain(&grid, &mesh)?;
    grounds::edits(&grid, &terrain)?;
    grounds::files()?;

    let units = queries::Units::new();
    crowds::answer(&units, &terrain)?;
    strategy::answer(&units, &terrain)?;
    units.answer("grid", &grid)?;
    units.answer("mesh", &mesh)?;
    units.answer("terrain", &terrain)?;
    units.answer("masked", &terrain.masked(2))
}
