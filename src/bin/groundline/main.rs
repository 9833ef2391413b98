//! The `groundline` command.

mod axes;
mod bench;
mod cast;
mod convert;
mod info;
mod input;
mod memory;
mod nearest;
mod normals;
mod on_map;
mod output;
mod plot;
mod points;
mod progress;
mod rows;
mod sample;
mod table;
mod terrain;
mod values;
mod viewshed;

use std::io;
use std::process::ExitCode;

use clap::Parser;

const EXAMPLES: &str = "\
Terrain files:
  meshes       .obj .gltf .glb .dae .x .3ds .stl .ply
  heightmaps   .png .bmp .jpg .tga .pgm .tif .exr .raw .r16 .r32 .hgt .asc .xyz .npy
  mosaics      a folder of tiles, or a .vrt

Examples:
  groundline info island.glb
  groundline plot island.glb -o island.png
  echo 12.5,40 | groundline sample island.glb
  groundline sample map.png points.csv --spacing 2 --height-range 0,600
  groundline help sample";

/// Finds the ground in terrain files: heights, normals, tilt and ray hits. Y is up.
#[derive(Parser)]
#[command(name = "groundline", version, after_help = EXAMPLES, max_term_width = 110)]
enum Command {
    /// Describe a terrain: format, size, bounds, objects, holes, memory, and what was assumed
    Info(info::Args),
    /// Draw a terrain from above as a PNG
    Plot(plot::Args),
    /// Give the height, normal, pitch and roll at each point of a table
    Sample(sample::Args),
    /// Give the first hit of each ray or moving sphere of a table
    Cast(cast::Args),
    /// Save what is seen from one place, as a picture with a pixel for each sample
    Viewshed(viewshed::Args),
    /// Save a terrain as a heightmap
    Convert(convert::Args),
    /// Save a terrain's normal map as a PNG
    Normals(normals::Args),
    /// Time each SIMD back end against scalar code on a terrain
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Info(args) => info::run(&args),
        Command::Plot(args) => plot::run(&args),
        Command::Sample(args) => sample::run(&args),
        Command::Cast(args) => cast::run(&args),
        Command::Viewshed(args) => viewshed::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Normals(args) => normals::run(&args),
        Command::Bench(args) => bench::run(&args),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// The reader, such as `head`, has all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
