//! `groundline sample`: the ground at each point of a table.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use groundline::{Backend, Footprint, Normals, Output, Probes, Status};

use crate::axes::Up;
use crate::input::TableArgs;
use crate::normals::PictureArgs;
use crate::points::{NO_CEILING, PointTable, Points};
use crate::rows::Rows;
use crate::terrain::TerrainArgs;
use crate::values::{self, Given};
use crate::{nearest, on_map, output};

const USUAL_STEP: f32 = 0.5;
/// A full turn, as it may be rounded.
const MOST_RADIANS: f32 = 6.31;

const EXAMPLES: &str = "\
Input:   a table with the columns x and z, and optionally y and yaw. Angles are radians unless --degrees.
         y is the height of the feet: ground above y + STEP is passed over.
         easting,northing or lon,lat in place of x,z are the coordinates of the terrain's own map;
         slopes are then true at each point, with x along the easting and z against the northing.
Output:  CSV, a row for each point: x,z,status,height,nx,ny,nz,pitch,roll,object
         The status is hit, clamped, buried (all ground is above y + STEP), miss or invalid.

Examples:
  echo 12.5,40 | groundline sample island.glb
  groundline sample map.png points.csv --spacing 2 --height-range 0,600 -o heights.csv
  groundline sample dem.tif wells.csv --keep-columns --nearest
  groundline sample site.stl robots.csv --up z --table-up z
  groundline sample level.obj cars.csv --up z --floor road --footprint 4,2 --degrees
  groundline sample tile.png points.txt --encoding terrain-rgb --columns _,x,z";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    terrain: TerrainArgs,
    /// The table of points [default: standard input]
    #[arg(value_name = "POINTS.csv", help_heading = None)]
    points: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sampling")]
struct Query {
    /// The CSV file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How far above its y a point finds ground [default: 0.5]
    #[arg(long, value_parser = values::length, allow_hyphen_values = true)]
    step: Option<f32>,
    /// Tilt a body of this size by five feelers, not a point by the ground under it
    #[arg(long, value_name = "LENGTH,WIDTH", value_parser = values::lengths::<2>, allow_hyphen_values = true)]
    footprint: Option<[f32; 2]>,
    /// Take a heightmap's nearest sample, and do not interpolate
    #[arg(long, conflicts_with = "footprint")]
    nearest: bool,
    /// Copy the table's other columns, such as an id, to the end of each row
    #[arg(long)]
    keep_columns: bool,
    /// Blend the normals of the vertices, so that they do not jump at edges
    #[arg(long)]
    smooth: bool,
    /// Take normals and tilt from this picture, stretched over the terrain's bounds
    #[arg(long, value_name = "FILE", conflicts_with = "footprint")]
    normal_map: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureArgs,
    /// Add this eye or ride height to each height found
    #[arg(long, value_name = "HEIGHT", value_parser = values::number, allow_hyphen_values = true)]
    above: Option<f32>,
    /// The height where there is no ground [default: the point's y, or NaN]
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true)]
    fallback: Option<f32>,
    /// Read yaw, and write pitch and roll, in degrees rather than radians
    #[arg(long)]
    degrees: bool,
    /// reference, scalar, portable, avx2 or avx512; all give the same bits [default: the fastest]
    #[arg(long, value_name = "NAME")]
    backend: Option<Backend>,
}

pub fn run(args: &Args) -> Result<()> {
    let query = &args.query;
    let targets = output::Targets::of_table(query.output.as_deref());
    targets.check_not_table(args.points.as_deref())?;
    targets.check_not_among(&query.normal_map)?;
    let terrain = args.terrain.open(&targets)?;
    let normal_map =
        query.picture.load(query.normal_map.as_ref(), &terrain, args.terrain.heightmap.flip_rows)?;
    let for_grids = "--nearest is for heightmaps; a mesh becomes one with --lattice or --bake";
    let nearest_in = query.nearest.then(|| terrain.grid().context(for_grids)).transpose()?;
    let table = PointTable::open(args.points.as_deref(), &args.table, query.keep_columns, &terrain)?;
    query.check_fit(&table)?;
    let (up, [first, second, upward], map) = (args.table.table_up, table.names, table.map.clone());
    let is_double = map.is_some() || terrain.shift().is_some();
    let has = |name| table.input.table.unit(name).is_some();
    let (has_y, has_yaw) = (has(upward), has("yaw") || up == Up::Z || map.is_some());
    let name = table.input.name.clone();
    let mut is_unit_assumed =
        !query.degrees && !table.input.table.unit("yaw").is_some_and(|unit| unit.starts_with("rad"));

    let header = format!("{first},{second},status,height,nx,ny,nz,pitch,roll,object");
    let mut rows = Rows::new(&header, &table.input.table.kept_names(), terrain.mesh())?;
    let mut answers: [Vec<f32>; 6] = Default::default();
    let (mut status, mut object) = (Vec::new(), Vec::new());
    output::to(query.output.as_deref(), |out| {
        table.for_each_batch(&terrain, !output::is_terminal(query.output.as_deref()), |points| {
            let Points { given, mut x, mut z, y, mut yaw, kept, lines } = points;
            if let Some(lane) = yaw.iter().position(|yaw| (MOST_RADIANS..f32::INFINITY).contains(&yaw.abs()))
                && std::mem::take(&mut is_unit_assumed)
            {
                output::warn(format_args!(
                    "{name}: line {}: yaw {} is read as radians, so is over a full turn; if it is degrees, add \
                     --degrees, and if not, name the column \"yaw (rad)\"",
                    lines[lane], yaw[lane]
                ));
            }
            answers.iter_mut().for_each(|lane| lane.resize(x.len(), 0.0));
            status.resize(x.len(), Status::Miss);
            object.resize(x.len(), 0);
            yaw.iter_mut().for_each(|yaw| *yaw = up.yaw(*yaw, query.degrees));
            let plan = |lane: usize| given.map(|column| column[lane]);
            // Only feelers make the normal hang on the yaw.
 let turned: Option<Vec<_>> = map.as_ref().filter(|_| query.footprint.is_some()).map(|map| {
                yaw.iter().enumerate().map(|(lane, &yaw)| on_map::yaw_on_ground(map, plan(lane), yaw)).collect()
            });
            let stored = nearest_in.map(|grid| nearest::snap(grid, &mut x, &mut z)).unwrap_or_default();
            let [height, nx, ny, nz, pitch, roll] = &mut answers;
            let output = Output::new().height(height).normal(nx, ny, nz).pitch(pitch).roll(roll);
            let probes = query.probes(&x, &z, has_y.then_some(&y), has_yaw.then_some(turned.as_ref().unwrap_or(&yaw)));
            let probes = probes.given(normal_map.as_ref(), Probes::normal_map);
            terrain.ground().sample(probes, output.status(&mut status).object(&mut object))?;

            for lane in 0..x.len() {
                if let Some(&Some(stored)) = stored.get(lane) {
                    // A sample with holes all around it is part of no cell, so the query misses it.
                    if status[lane] == Status::Miss {
                        let is_buried = stored > y[lane] + query.step.unwrap_or(USUAL_STEP);
                        status[lane] = if is_buried { Status::Buried } else { Status::Hit };
                    }
                    if status[lane].is_ground() {
                        height[lane] = stored + query.above.unwrap_or(0.0);
                    }
                }
                let plan = plan(lane);
                if is_double { rows.numbers(plan) } else { rows.numbers(plan.map(|at| at as f32)) }?;
                rows.word(status[lane].name())?;
                let fell_back_on_no_y = height[lane] == NO_CEILING && y[lane] == NO_CEILING;
                rows.numbers([if fell_back_on_no_y { f32::NAN } else { height[lane] }])?;
                let (mut normal, mut tilt) = ([nx[lane], ny[lane], nz[lane]], [pitch[lane], roll[lane]]);
                if let Some(map) = map.as_ref().filter(|_| status[lane].is_ground()) {
                    normal = map.true_normal(plan, normal);
                    tilt = on_map::tilt(normal, yaw[lane]);
                }
                rows.numbers(up.to_table(normal))?;
                rows.numbers(if query.degrees { tilt.map(f32::to_degrees) } else { tilt })?;
                rows.end(object[lane], kept, lane)?;
            }
            rows.send(out)?;
            Ok(status.iter().any(|status| status.is_ground()))
        })
    })
}

impl Query {
    fn check_fit(&self, PointTable { input, names: [.., upward], .. }: &PointTable) -> Result<()> {
        let name = &input.name;
        let unit = input.table.unit("yaw").unwrap_or_default();
        let is_degrees = unit.starts_with("deg") || matches!(unit, "°" | "º" | "˚");
        let is_unreadable = unit.contains(char::REPLACEMENT_CHARACTER);
        if !(unit.is_empty() || is_degrees || is_unreadable || unit.starts_with("rad")) {
            bail!("{name}: yaw's unit {unit:?} is not known; give it in rad, or in deg with --degrees");
        }
        if !self.degrees && is_degrees {
            bail!("{name}: the header gives yaw in degrees; add --degrees");
        }
        if !self.degrees && is_unreadable {
            bail!(
                "{name}: yaw's unit is not UTF-8; if it is a degree sign, add --degrees, or save the table in UTF-8"
            );
        }
        if self.degrees && unit.starts_with("rad") {
            bail!("{name}: the header gives yaw in radians; drop --degrees");
        }
        if self.step.is_some() && input.table.unit(upward).is_none() {
            output::warn(format_args!("{name}: --step has no effect, since there is no column {upward}"));
        }
        Ok(())
    }

    fn probes<'a>(
        &self,
        x: &'a [f32],
        z: &'a [f32],
        y: Option<&'a [f32]>,
        yaw: Option<&'a [f32]>,
    ) -> Probes<'a> {
        let normals = if self.smooth { Normals::Smooth } else { Normals::Face };
        Probes::new(x, z)
            .normals(normals)
            .given(y, |probes, y| probes.below(y, self.step.unwrap_or(USUAL_STEP)))
            .given(yaw, Probes::yaw)
            .given(self.footprint, |probes, [length, width]| probes.footprint(Footprint::new(length, width)))
            .given(self.above, Probes::offset)
            .given(self.fallback, Probes::fallback)
            .given(self.backend, Probes::backend)
    }
}
