//! `groundline convert`: a terrain as a heightmap file.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use groundline::io::Format;
use groundline::{HeightGrid, Surface};

use crate::terrain::{self, TerrainArgs};
use crate::{output, progress};

const EXAMPLES: &str = "\
A heightmap holds no spacing or origin, so the options that load it again are printed.

Examples:
  groundline convert hills.obj --lattice -o hills.r32      the same ground, bit for bit
  groundline convert island.glb --bake 0.5 -o island.png   any mesh, with its worst height error
  groundline convert N44W072.hgt -o tile.r16";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The heightmap to write: .r32 (floats, exact), or .png, .r16 or .raw (16 bits)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    terrain: TerrainArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let path = &args.output;
    let format = path.extension().and_then(|extension| Format::from_extension(extension.to_str()?));
    let Some(format @ (Format::R32 | Format::R16 | Format::Raw | Format::Png)) = format else {
        bail!("{}: end --output in .r32, .png, .r16 or .raw", path.display());
    };
    output::check_not_an_input(path, [Some(&args.terrain.path)])?;
    let terrain = args.terrain.open()?;
    let grid = terrain.grid().with_context(|| {
        format!(
            "{} is a mesh; say how it becomes a grid, with --lattice or --bake SPACING",
            args.terrain.path.display()
        )
    })?;
    let levels = (format != Format::R32).then(|| Levels::of(grid));

    let spinner = progress::spinner(&format!("writing {}", path.display()));
    output::to_file(path, |out| {
        Ok(match &levels {
            None => write_samples(grid, out, f32::to_le_bytes),
            Some(levels) if format != Format::Png => {
                write_samples(grid, out, |height| levels.code(height).to_le_bytes())
            }
            Some(levels) => {
                let grey = (png::ColorType::Grayscale, png::BitDepth::Sixteen);
                output::write_png(out, [grid.columns(), grid.rows()], grey, |pixels| {
                    write_samples(grid, pixels, |height| levels.code(height).to_be_bytes())
                })
            }
        }?)
    })?;
    drop(spinner);

    let ([across, down], [x, _, z]) = (grid.spacing(), grid.origin());
    let mut flags =
        format!("--spacing {across},{down} --origin {x},{},{z}", levels.as_ref().map_or(0.0, |l| l.zero));
    if let Some(levels) = &levels {
        flags +=
            &format!(" --height-scale {}{}", levels.step, if levels.has_holes { " --nodata 0" } else { "" });
        output::note(format_args!("16 bits round each height by up to {}", levels.step / 2.0));
    }
    if format != Format::Png {
        flags += &format!(" --size {},{} --byte-order little", grid.columns(), grid.rows());
    }
    match terrain::surface_name(grid.surface()) {
        Some(name) if grid.surface() != Surface::Bilinear => flags += &format!(" --surface {name}"),
        Some(_) => {}
        None => output::warn(
            "the diagonals follow no rule, and a heightmap cannot hold them; only the samples are kept",
        ),
    }
    if args.terrain.mesh.allow_holes {
        output::warn("a heightmap holds missing vertices, but no missing cell whose four corners are there");
    }
    output::note(format_args!("wrote {}; load it with these options:", path.display()));
    output::to(None, |out| Ok(writeln!(out, "{flags}")?))
}

/// How heights become 16-bit codes. If there are holes, code 0 is kept for them.
struct Levels {
    zero: f32,
    step: f32,
    has_holes: bool,
}

impl Levels {
    fn of(grid: &HeightGrid) -> Self {
        let range = heights(grid).filter(|height| !height.is_nan()).map(|height| (height, height));
        let (low, high) =
            range.reduce(|(low, high), (next, _)| (low.min(next), high.max(next))).unwrap_or_default();
        let has_holes = terrain::holes(grid).next().is_some();
        let first = f32::from(u8::from(has_holes));
        let step = if high > low { (high - low) / (65535.0 - first) } else { 1.0 };
        Self { zero: low - first * step, step, has_holes }
    }

    fn code(&self, height: f32) -> u16 {
        let code = ((f64::from(height) - f64::from(self.zero)) / f64::from(self.step)).round() as u16;
        if height.is_nan() { 0 } else { code.max(self.has_holes.into()) }
    }
}

fn heights(grid: &HeightGrid) -> impl Iterator<Item = f32> {
    terrain::samples(grid).map(|(column, row)| grid.stored_height(column, row).unwrap_or(f32::NAN))
}

fn write_samples<const N: usize>(
    grid: &HeightGrid,
    out: &mut dyn Write,
    bytes: impl Fn(f32) -> [u8; N],
) -> io::Result<()> {
    heights(grid).try_for_each(|height| out.write_all(&bytes(height)))
}
