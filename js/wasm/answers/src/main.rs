//! Prints seeded inputs and the answers of the Rust API: a name and its bytes in hexadecimal on each line.
//! `js/test/bits.test.js` makes the same calls.

mod queries;

use std::sync::Arc;

use bytemuck::Pod;
use fastrand::Rng;
use groundline::{Diagonal, Error, HeightGrid, Outside, Placement, Region, Surface, Terrain, TriangleMesh};

use queries::Inputs;

fn print<T: Pod>(name: &str, values: &[T]) {
    let bytes: &[u8] = bytemuck::cast_slice(values);
    println!("{name} {}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
}

/// Prints and gives `count` groups of numbers, each within its range.
fn draw<const N: usize>(random: &mut Rng, name: &str, count: usize, ranges: [[f32; 2]; N]) -> Vec<[f32; N]> {
    let values: Vec<_> =
        (0..count).map(|_| ranges.map(|[low, high]| low + (high - low) * random.f32())).collect();
    print(name, values.as_flattened());
    values
}

fn main() -> Result<(), Error> {
    let random = &mut Rng::with_seed(1);
    let mut heights = draw(random, "heights", 33 * 25, [[0.0, 0.7]]).into_flattened();
    let materials: Vec<u8> = (0..32 * 24).map(|cell| cell as u8).collect();
    let plain = HeightGrid::builder(33, 25).build(&heights)?;
    heights[100] = f32::NAN;
    let holed = HeightGrid::builder(33, 25)
        .spacing(0.9, 1.1)
        .origin([1.0, -0.5, 0.25])
        .height_scale(1.5)
        .surface(Surface::Triangles(Diagonal::Checkerboard))
        .outside(Outside::Clamp)
        .materials(&materials)
        .build(&heights)?;

    let (hills, faces) = plain.triangles();
    let shards = draw(random, "shards", 3 * 12, [[-2.0, 2.0], [0.0, 2.5], [-2.0, 2.0]]);
    let corners: Vec<_> = (0..12).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    let moved = [[3.0, 0.0, 0.5], [0.0, 1.0, 0.0], [0.0, 0.25, 3.0], [16.0, 0.0, 12.0]];
    let mesh = TriangleMesh::builder()
        .object("hills", &hills, &faces)
        .transformed_object("shards", &shards, &corners, moved)
        .floor_max_slope(1.2)
        .crease_angle(0.8)
        .build()?;

    let (mut terrain, prop) = (Terrain::new(), Arc::new(TriangleMesh::new(&shards, &corners)?));
    terrain.add("", plain.clone(), Placement::new([0.0, 0.0, 2.0]).yaw(0.1).scale(1.125))?;
    for (number, &[x, z, tilt, size]) in
        draw(random, "props", 20, [[0.0, 32.0], [0.0, 24.0], [-0.4, 0.4], [0.5, 1.5]]).iter().enumerate()
    {
        let placement =
            Placement::new([x, 0.0, z]).rotation([tilt, size, 0.0, 1.0]).scales([size, 1.0, -1.0]);
        let layer = terrain.add(
            "",
            prop.clone(),
            if number % 2 == 0 { placement } else { Placement::new([x, 0.0, z]).yaw(tilt) },
        )?;
        terrain.set_mask(layer, 2 << (number % 3))?;
    }
    terrain.edit_heights(Region::new([4.0, 4.0], [12.0, 9.0]), |_, _, old| old - 0.5)?;

    let inputs = Inputs::draw(random);
    inputs.ask("plain", &plain)?;
    inputs.ask("holed", &holed)?;
    inputs.ask("mesh", &mesh)?;
    inputs.ask("terrain", &terrain)?;
    inputs.ask("masked", &terrain.masked(5))?;
    inputs.separate()
}
