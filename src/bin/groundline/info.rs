//! `groundline info`: what a terrain file was loaded as.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use groundline::convert::Lattice;
use groundline::{Bounds, Ground, HeightGrid, Output, Probes, TriangleMesh};
use indicatif::HumanBytes;

use crate::output::{self, count, printable};
use crate::terrain::{self, TerrainArgs, with_flag};

const OBJECTS_LISTED: usize = 20;
/// A mesh's cover is estimated from this many probes along each axis.
const PROBES_A_SIDE: usize = 256;
/// Larger meshes are not tried as lattices, which would take about as long again as loading them.
const MOST_TRIANGLES_TRIED: usize = 500_000;

const EXAMPLES: &str = "\
Examples:
  groundline info island.glb
  groundline info level.obj --up z --floor road --all-objects
  groundline info hills.obj --bake 0.5              how far a grid of this spacing would be off";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List every object, not only the first 20
    #[arg(long)]
    all_objects: bool,
    #[command(flatten)]
    terrain: TerrainArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let terrain = args.terrain.open_quietly()?;
    output::to(None, |out| {
        let mut report = Report(out);
        report.line("file", args.terrain.path.display())?;
        report.line("format", terrain.file.format())?;
        report.line("size", terrain.size_in_words())?;
        match terrain.ground().bounds() {
            Some(Bounds { min, max, .. }) => {
                let [min, max] = [min, max].map(|corner| terrain.in_file(corner));
                let ranges =
                    [0, 1, 2].map(|axis| format!("{} {} to {}", ["x", "y", "z"][axis], min[axis], max[axis]));
                report.line("bounds", ranges.join(", "))?;
            }
            None => report.line("bounds", "none: there is no ground")?,
        }
        if let Some(map) = terrain.file.map() {
            report.line("map", crate::points::map_extent(&map))?;
        }
        if let Some(conversion) = &terrain.conversion {
            report.line("converted", format_args!("from a mesh; {}", terrain.worst_error(conversion)))?;
        }
        if let Some(grid) = terrain.grid() {
            report.grid(grid, terrain.in_file(grid.origin()))?;
        }
        if let Some(mesh) = terrain.mesh() {
            report.mesh(mesh)?;
            report.objects(mesh, if args.all_objects { usize::MAX } else { OBJECTS_LISTED })?;
        }
        for (label, notes) in [("assumed", terrain.file.assumptions()), ("warning", terrain.file.warnings())]
        {
            notes.iter().try_for_each(|note| report.line(label, with_flag(note.text(), note.option())))?;
        }
        Ok(())
    })
}

struct Report<'a>(&'a mut dyn Write);

impl Report<'_> {
    fn line(&mut self, label: &str, value: impl Display) -> io::Result<()> {
        writeln!(self.0, "{label:<10} {}", printable(&value.to_string()))
    }

    fn grid(&mut self, grid: &HeightGrid, [x, y, z]: [String; 3]) -> io::Result<()> {
        let [across, down] = grid.spacing();
        self.line("spacing", format_args!("{across}, {down}"))?;
        self.line("origin", format_args!("{x}, {y}, {z}"))?;
        self.line(
            "surface",
            groundline::io::surface_name(grid.surface()).unwrap_or("a diagonal for each cell"),
        )?;
        match terrain::holes(grid).count() {
            0 => self.line("holes", "none")?,
            holes => {
                let share = percent(holes, grid.columns() * grid.rows());
                self.line("holes", format_args!("{} ({share})", count(holes, "sample")))?;
            }
        }
        if let Some([scale, offset]) = grid.compact_levels() {
            self.line(
                "compact",
                format_args!("levels {scale} apart, from {offset} to {}", 65_535.0 * scale + offset),
            )?;
        }
        self.line("memory", HumanBytes(grid.memory_bytes() as u64))
    }

    fn mesh(&mut self, mesh: &TriangleMesh) -> Result<()> {
        self.line("floors", format_args!("{} can be stood on", count(mesh.floor_count(), "triangle")))?;
        if let Some(bounds) = mesh.bounds() {
            let [x, z] = terrain::spread_points(bounds, PROBES_A_SIDE);
            match mesh.sample(Probes::new(&x, &z), Output::new())?.misses() {
                0 => {
                    self.line("holes", format_args!("none under {PROBES_A_SIDE} x {PROBES_A_SIDE} probes"))?
                }
                misses => self.line(
                    "holes",
                    format_args!("no floor under about {} of the bounds", percent(misses, x.len())),
                )?,
            }
        }
        self.line("memory", HumanBytes(mesh.memory_bytes() as u64))?;
        if mesh.triangle_count() <= MOST_TRIANGLES_TRIED
            && let Ok(conversion) = Lattice::new().convert(mesh)
        {
            let (columns, rows) = (conversion.grid().columns(), conversion.grid().rows());
            self.line(
                "lattice",
                format_args!("the floors are a grid of {columns} x {rows} samples (see --lattice)"),
            )?;
        }
        Ok(())
    }

    fn objects(&mut self, mesh: &TriangleMesh, most: usize) -> io::Result<()> {
        self.line("objects", mesh.object_count())?;
        let objects = (0..).map_while(|object| mesh.object_name(object).zip(mesh.object_triangles(object)));
        for (name, triangles) in objects.take(most) {
            let name = if name.is_empty() { "(no name)" } else { name };
            self.line("", format_args!("{name}: {}", count(triangles.len(), "triangle")))?;
        }
        match mesh.object_count().saturating_sub(most) {
            0 => Ok(()),
            more => self.line("", format_args!("and {more} more (see --all-objects)")),
        }
    }
}

fn percent(part: usize, whole: usize) -> String {
    let share = 100.0 * part as f64 / whole as f64;
    if share < 0.05 { "under 0.1%".into() } else { format!("{share:.1}%") }
}
