//! `groundline viewshed`: what is seen from one place.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use groundline::io::Format;
use groundline::{HeightGrid, Observers, Raster, Status, Viewsheds};
use groundline_formats::{Heightmap, PngLayout};

use crate::terrain::{Opened, TerrainArgs, in_terms_of_flags};
use crate::values::Given;
use crate::{memory, output, points, progress, values};

/// A scale this near 1 is left alone, as the readers leave a map's.
const SCALE_TOLERANCE: f32 = 0.01;

const EXAMPLES: &str = "\
The picture is white where a target is seen, and black elsewhere. A map with a coordinate system curves as its planet
does, with no refraction.

Examples:
  groundline viewshed map.png --height-range 0,600 --from 120,80 -o seen.png
  groundline viewshed N44W072.hgt --from-map -71.3033,44.2706 --eye 10 --radius 40000 -o seen.tif
  groundline plot N44W072.hgt --show viewshed --from-map -71.3033,44.2706";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The picture to write: .png, or .tif, which keeps the map's position
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    observer: ObserverArgs,
    #[command(flatten)]
    terrain: TerrainArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The observer")]
pub struct ObserverArgs {
    /// Where it stands
    #[arg(long, value_name = "X,Z", value_parser = values::finite::<f64, 2>, allow_hyphen_values = true)]
    from: Option<[f64; 2]>,
    /// The same in the coordinates of the terrain's map: easting and northing, or longitude and latitude
    #[arg(long, value_name = "EAST,NORTH", value_parser = values::finite::<f64, 2>, allow_hyphen_values = true, conflicts_with = "from")]
    from_map: Option<[f64; 2]>,
    /// The height of its eye above the ground [default: 2]
    #[arg(long, value_name = "H", value_parser = values::length, allow_hyphen_values = true)]
    eye: Option<f32>,
    /// The height above the ground of what it looks for [default: 0]
    #[arg(long, value_name = "H", value_parser = values::length, allow_hyphen_values = true)]
    target: Option<f32>,
    /// How far it sees [default: without end]
    #[arg(long, value_name = "R", value_parser = values::length, allow_hyphen_values = true)]
    radius: Option<f32>,
    /// Leave out the curvature of the map's planet
    #[arg(long)]
    flat: bool,
}

impl ObserverArgs {
    pub fn are_given(&self) -> bool {
        self.from.or(self.from_map).is_some()
            || self.eye.or(self.target).or(self.radius).is_some()
            || self.flat
    }

    pub fn check(&self) -> Result<()> {
        self.from
            .or(self.from_map)
            .map(drop)
            .context("say where the observer stands, with --from X,Z or --from-map EAST,NORTH")
    }

    /// The ground's x and z.
    pub fn place(&self, terrain: &Opened) -> Result<[f32; 2]> {
        let ([x, z], [by_x, by_z]) = (self.from.unwrap_or_default(), terrain.shift().unwrap_or_default());
        match (self.from_map, terrain.file.map()) {
            (Some(point), Some(map)) => Ok(map.to_ground(point)),
            (Some(_), None) => bail!("--from-map needs a terrain that has a place on a map; give --from X,Z"),
            (None, _) => Ok([(x - by_x) as f32, (z - by_z) as f32]),
        }
    }

    /// The radius to curve the ground by.
    pub fn planet(&self, terrain: &Opened) -> Option<f32> {
        Some(terrain.file.map().filter(|_| !self.flat)?.planet_radius()? as f32)
    }

    /// 1 for each of the raster's points that is seen, and 0 for the others.
    pub fn look(&self, terrain: &Opened, raster: Raster) -> Result<Vec<u8>> {
        let (place @ [x, z], _spinner) = (self.place(terrain)?, progress::spinner("finding what is seen"));
        // Stretching the ground changes no sight line, only the radius and the curvature.
        let needs_lengths = self.radius.or(self.planet(terrain)).is_some();
        let rescaled = if needs_lengths { true_to_scale(terrain, place)? } else { None };
        let (ground, points, at) = match &rescaled {
            Some((grid, at)) => (grid as _, Raster::of_samples(grid), *at),
            None => (terrain.ground(), raster, place),
        };
        // The feet are found before rescaling, whose rounding could take them off a border.
        let ([at_x, at_z], feet) =
            (at.map(|at| [at]), [terrain.ground().height_at(x, z).unwrap_or(f32::NAN)]);
        let observer =
            Observers::new(&at_x, &at_z, self.radius.unwrap_or(f32::INFINITY), self.eye.unwrap_or(2.0));
        let observer = observer
            .y(&feet)
            .given(self.target, Observers::target)
            .given(self.planet(terrain), Observers::planet_radius);
        let (mut seen, mut status) = (memory::filled(0, raster.count())?, [Status::Miss]);
        Viewsheds::new(points)?.add(ground, observer, &mut seen, &mut status)?;
        if status != [Status::Hit] {
            let on_map = terrain.file.map().filter(|map| map.shift().is_none());
            let on_map = on_map
                .map(|map| format!("; for --from-map, {}", points::map_extent(&map)))
                .unwrap_or_default();
            let cause =
                if raster.index_at(x, z).is_some() { "has no ground under it" } else { "is off the terrain" };
            bail!("the observer {cause}: {}{on_map}", terrain.extent()?);
        }
        Ok(seen)
    }
}

/// A copy of the grid with the spacing that its map has at `place`, and that place on the copy. `None` if the grid's own
/// spacing, which is that of the map's middle, holds there too.
fn true_to_scale(terrain: &Opened, place: [f32; 2]) -> Result<Option<(HeightGrid, [f32; 2])>> {
    let (Some(grid), Some(map)) = (terrain.grid(), terrain.file.map()) else { return Ok(None) };
    // The true lengths of the ground's x and z: those of the columns of the inverse of these steps' matrix.
    let [[a, c], [b, d]] = [[1.0, 0.0], [0.0, 1.0]].map(|step| map.step_on_ground(map.to_map(place), step));
    let scale = [d.hypot(c), b.hypot(a)].map(|length| length / (a * d - b * c).abs());
    let is_stretched = scale.iter().any(|scale| (scale - 1.0).abs() > SCALE_TOLERANCE);
    if !is_stretched || terrain.ground().height_at(place[0], place[1]).is_none() {
        return Ok(None);
    }
    let mut heights = memory::filled(0.0, grid.columns() * grid.rows())?;
    grid.read_heights(0..grid.columns(), 0..grid.rows(), &mut heights)?;
    let ([across, down], [x, _, z]) = (grid.spacing(), grid.origin());
    let copy = HeightGrid::builder(grid.columns(), grid.rows())
        .spacing(across * scale[0], down * scale[1])
        .surface(grid.surface())
        .given(grid.compact_levels(), |builder, [step, zero]| builder.compact_levels(step, zero))
        .build(&heights)?;
    Ok(Some((copy, [(place[0] - x) * scale[0], (place[1] - z) * scale[1]])))
}

pub fn run(args: &Args) -> Result<()> {
    let path = &args.output;
    let format = path.extension().and_then(|extension| Format::from_extension(extension.to_str()?));
    ensure!(
        matches!(format, Some(Format::Png | Format::Tiff)),
        "{}: end --output in .png or .tif",
        path.display()
    );
    args.observer.check()?;
    let terrain = args.terrain.open(&output::Targets::of_raster(path))?;
    let grid = terrain.as_grid(&args.terrain)?;
    let (mut seen, size @ [columns, rows]) =
        (args.observer.look(&terrain, Raster::of_samples(grid))?, [grid.columns(), grid.rows()]);
    // Sums of bytes vectorise best.
    let count: usize = seen.chunks(255).map(|part| usize::from(part.iter().sum::<u8>())).sum();
    seen.iter_mut().for_each(|seen| *seen *= u8::MAX);

    let bar = progress::steps(&format!("writing {}", path.display()), rows as u64);
    if format == Some(Format::Png) {
        let fill = |out: &mut dyn std::io::Write| {
            bar.wrap_iter(seen.chunks(columns)).try_for_each(|row| out.write_all(row))
        };
        output::to_picture(path, |out| Ok(PngLayout::GREY.encode(out, size, fill)?))?;
    } else {
        let row = &|row: usize, greys: &mut [f32]| {
            bar.inc(1);
            greys.iter_mut().zip(&seen[row * columns..]).for_each(|(grey, &seen)| *grey = seen.into());
        };
        let ([x, _, z], map) = (grid.origin(), terrain.file.map());
        let picture = Heightmap {
            size,
            row,
            spacing: grid.spacing(),
            origin: [x, z],
            surface: "bilinear",
            map: map.as_ref(),
        };
        picture.save_greys(path).map_err(|error| in_terms_of_flags(error.into()))?;
    }
    drop(bar);
    let curve = args
        .observer
        .planet(&terrain)
        .map_or("flat ground".into(), |radius| format!("a planet of radius {:.0} km", radius / 1e3));
    output::note(format_args!(
        "wrote {}: {count} of {columns} x {rows} samples are seen, on {curve}",
        path.display()
    ));
    Ok(())
}
