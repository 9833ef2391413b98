//! `groundline cast`: the first hit of each ray or moving sphere of a table.

use std::path::PathBuf;

use anyhow::Result;
use groundline::{Backend, Hits, Rays, Status};

use crate::axes::{Up, shifted};
use crate::input::{Input, TableArgs};
use crate::output;
use crate::rows::Rows;
use crate::table::Column;
use crate::terrain::{TerrainArgs, unshifted};
use crate::values::Given;

const COLUMNS: [Column; 8] = [
    Column::required("x"),
    Column::required("y"),
    Column::required("z"),
    Column::required("dx"),
    Column::required("dy"),
    Column::required("dz"),
    Column::optional("length", f32::INFINITY, &["len", "distance", "range", "reach"]),
    Column::optional("radius", 0.0, &["r", "diameter"]),
];

const EXAMPLES: &str = "\
Input:   a table with the columns x,y,z (the start) and dx,dy,dz (the direction, of any length),
         and optionally length (default: endless) and radius (above 0, a sphere is swept).
Output:  CSV, a row for each ray: status,distance,x,y,z,nx,ny,nz,object
         The status is hit, miss or invalid. The distance is in world units.

Examples:
  echo 0,50,0,1,-1,0 | groundline cast island.glb
  groundline cast level.obj shots.csv -o hits.csv
  groundline cast map.png rays.txt --spacing 2 --columns x,y,z,dx,dy,dz,radius";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The CSV file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// reference, scalar, portable, avx2 or avx512; all give the same bits [default: the fastest]
    #[arg(long, value_name = "NAME")]
    backend: Option<Backend>,
    /// Copy the table's other columns, such as an id, to the end of each row
    #[arg(long)]
    keep_columns: bool,
    #[command(flatten)]
    terrain: TerrainArgs,
    /// The table of rays [default: standard input]
    #[arg(value_name = "RAYS.csv", help_heading = None)]
    rays: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let targets = output::Targets::of_table(args.output.as_deref());
    targets.check_not_table(args.rays.as_deref())?;
    let terrain = args.terrain.open(&targets)?;
    let (up, mut columns) = (args.table.table_up, COLUMNS);
    // In the table's axes.
    let shift = terrain.shift().map(|[x, z]| if up == Up::Z { [x, -z, 0.0] } else { [x, 0.0, z] });
    if shift.is_some() {
        columns[..3].iter_mut().for_each(|column| *column = Column::double(column.name));
    }
    let input = Input::open(args.rays.as_deref(), &[columns], &args.table, args.keep_columns)?;
    input.check_unit(&["x", "y", "z", "length", "radius"], Some(1.0))?;

    let mut rows =
        Rows::new("status,distance,x,y,z,nx,ny,nz,object", &input.table.kept_names(), terrain.mesh())?;
    let mut answers: [Vec<f32>; 7] = Default::default();
    let (mut status, mut object) = (Vec::new(), Vec::new());
    output::to(args.output.as_deref(), |out| {
        input.for_each_batch(!output::is_terminal(args.output.as_deref()), |batch| {
            let [x, y, z, dx, dy, dz, length, radius] = &mut batch.singles();
            if let Some(shift) = shift {
                [*x, *y, *z] = [0, 1, 2].map(|axis| shifted(&batch.columns[axis], 1.0, shift[axis]));
            }
            up.to_ground([x, y, z]);
            up.to_ground([dx, dy, dz]);
            let rays = Rays::new([x, y, z], [dx, dy, dz]).lengths(length).radii(radius);
            answers.iter_mut().for_each(|lane| lane.resize(rays.len(), 0.0));
            status.resize(rays.len(), Status::Miss);
            object.resize(rays.len(), 0);
            let [distance, x, y, z, nx, ny, nz] = &mut answers;
            let hits = Hits::new().distance(distance).point(x, y, z).normal(nx, ny, nz);
            let hits = hits.status(&mut status).object(&mut object);
            terrain.ground().cast(rays.given(args.backend, Rays::backend), hits)?;

            for lane in 0..rays.len() {
                let [distance, x, y, z, nx, ny, nz] = answers.each_ref().map(|values| values[lane]);
                rows.word(status[lane].name())?;
                rows.numbers([distance])?;
                let point = up.to_table([x, y, z]);
                match shift {
                    Some(shift) => rows.numbers([0, 1, 2].map(|axis| unshifted(point[axis], shift[axis]))),
                    None => rows.numbers(point),
                }?;
                rows.numbers(up.to_table([nx, ny, nz]))?;
                rows.end(object[lane], &batch.kept, lane)?;
            }
            Ok(rows.send(out)?)
        })
    })
}
