//! Shells and their craters.

use groundline::{Column, ColumnMut, Error, Ground, Hits, Rays, Region, Terrain};

use crate::common::random::Random;
use crate::field::LAND;

const GRAVITY: f32 = 40.0;
pub const CRATER: f32 = 9.0;
/// The material of ground that has been hit.
pub const SCORCHED: u8 = 1;

#[derive(Clone, Copy)]
pub struct Shell {
    pub from: [f32; 3],
    pub to: [f32; 3],
    /// When it is fired, and when it lands.
    pub times: [f32; 2],
}

/// Lobs a shell at each target, give or take. Where each comes down is known at once, be it on a hill in between.
pub fn fire(
    terrain: &Terrain,
    shots: &[[[f32; 2]; 2]],
    now: f32,
    random: &mut Random,
) -> Result<Vec<Shell>, Error> {
    let height = |[x, z]: [f32; 2]| terrain.height_at(x, z).unwrap_or(0.0);
    let aim = |&[gun, target]: &[[f32; 2]; 2]| {
        let [dx, dz] = [0, 1].map(|axis| target[axis] - gun[axis] + random.between(-25.0, 25.0));
        let (y, time) = (height(gun) + 3.0, (dx.hypot(dz) / GRAVITY).sqrt().max(0.5));
        ([gun[0], y, gun[1]], [dx / time, (height(target) - y) / time + GRAVITY * time / 2.0, dz / time])
    };
    let (guns, velocities): (Vec<_>, Vec<_>) = shots.iter().map(aim).unzip();
    let (mut times, mut points) = (vec![0.0; shots.len()], vec![[0.0; 3]; shots.len()]);
    let arcs =
        Rays::from_columns(Column::new(&guns).parts(), Column::new(&velocities).parts()).gravity(GRAVITY);
    terrain.cast(arcs, Hits::new().distance(&mut times).point_column(ColumnMut::new(&mut points)))?;
    let landing = (0..shots.len()).filter(|&shot| times[shot].is_finite());
    Ok(landing
        .map(|shot| Shell { from: guns[shot], to: points[shot], times: [now, now + times[shot]] })
        .collect())
}

/// Digs a bowl, no deeper than `floor`, and gives the rectangle around it.
pub fn dig(terrain: &mut Terrain, [x, y, z]: [f32; 3], floor: f32) -> Result<[[f32; 2]; 2], Error> {
    let around @ [min, max] = [-CRATER, CRATER].map(|reach| [x + reach, z + reach]);
    let (region, share) =
        (Region::new(min, max).masked(LAND), |at_x: f32, at_z: f32| (at_x - x).hypot(at_z - z) / CRATER);
    let bowl = |share: f32| (y - 4.0 * (1.0 - share * share)).max(floor);
    terrain.edit_heights(region, |x, z, old| {
        if share(x, z) < 1.0 && bowl(share(x, z)) < old { bowl(share(x, z)) } else { old }
    })?;
    terrain.edit_materials(region, |x, z, old| if share(x, z) < 1.0 { SCORCHED } else { old })?;
    Ok(around)
}

/// Makes a peer's terrain the same in a rectangle, as a message would, and counts the bytes of that.
pub fn send(terrain: &Terrain, peer: &mut Terrain, [min, max]: [[f32; 2]; 2]) -> Result<usize, Error> {
    let mut bytes = 0;
    for (layer, [columns, rows]) in terrain.samples_in(Region::new(min, max).masked(LAND))? {
        let Some(grid) = terrain.layer(layer)?.grid() else { continue };
        let [across, down] = [&columns, &rows].map(|samples| samples.start..samples.end - 1);
        let (mut heights, mut materials) =
            (vec![0.0; columns.len() * rows.len()], vec![0; across.len() * down.len()]);
        grid.read_heights(columns.clone(), rows.clone(), &mut heights)?;
        grid.read_materials(across.clone(), down.clone(), &mut materials)?;
        peer.set_heights(layer, columns, rows, &heights)?;
        peer.set_materials(layer, across, down, &materials)?;
        bytes += size_of_val(&heights[..]) + materials.len();
    }
    Ok(bytes)
}
