//! The queries of a strategy game, on the terrain.

use groundline::{
    AirSurface, Areas, Column, Error, Ground, Observers, Passability, Raster, Sites, Status, Terrain,
    Viewsheds,
};

use crate::put;
use crate::queries::{COUNT, Case, Units, slices};

pub fn answer(units: &Units, terrain: &Terrain) -> Result<(), Error> {
    let case = |query| Case(format!("strategy.{query}"));
    let ([x, y, z], [radii, lengths, widths]) = (slices(&units.place), slices(&units.sizes));
    let (discs, mut status) = (Sites::discs(x, z, 1.0).radii(radii), [Status::Miss; COUNT]);
    for (query, sites) in [("discs", discs), ("rectangles", discs.sizes(widths, lengths).yaw(&units.yaw))] {
        let (mut floats, mut hole) = ([[0.0; COUNT]; 3], [false; COUNT]);
        let [lowest, highest, slope] = &mut floats;
        let areas =
            Areas::new().status(&mut status).lowest(lowest).highest(highest).slope(slope).hole(&mut hole);
        case(query).put("count", &[terrain.survey(sites, areas)?.misses()]);
        case(query).put_all("lowest highest slope", &floats);
        case(query).put_all("status hole", &[status.map(|status| status as u8), hole.map(u8::from)]);
    }

    let mut touches = Vec::new();
    terrain.touching(discs, [Column::new(y), Column::new(&[3.5; COUNT])], &mut status, &mut touches)?;
    case("touching").put("count", &[touches.len()]);
    case("touching").put("status", &status.map(|status| status as u8));
    let pairs: Vec<_> = touches.iter().map(|&(lane, layer)| [lane as u32, layer.number()]).collect();
    put("touches", &pairs);

    let raster = Raster::new([40, 24], [0.25, 0.5], [0.75, 0.6])?;
    let observers =
        Observers::new(x, z, 0.0, 0.0).radii(lengths).eyes(widths).target(0.25).planet_radius(50.0);
    let (mut viewsheds, mut map) = (Viewsheds::new(raster)?, vec![0_u8; raster.count()]);
    viewsheds.add(&terrain.masked(2), observers.y(y), &mut map, &mut status)?;
    viewsheds.add(terrain, observers, &mut map, &mut status)?;
    case("observers").put("count", &[0_usize]);
    case("observers").put("status", &status.map(|status| status as u8));
    put("seen", &map);

    Passability::new(0.9, 0.3, 1.5).water(1.0, 0.25).fill(terrain, raster, &mut map)?;
    put("passages", &map);
    put("air", &[AirSurface::new(2.0).clearance(1.0).build(&terrain.masked(2), raster)?.checksum()]);
    Ok(())
}
