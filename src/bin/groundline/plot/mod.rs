//! `groundline plot`: the ground from above, as a PNG.

mod canvas;
mod legend;
mod overlay;
mod paint;
mod scale;
mod show;
mod survey;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use groundline::{Bounds, Output, Probes, Status};

use crate::input::TableArgs;
use crate::points::{PointTable, Points};
use crate::terrain::{Opened, TerrainArgs};
use crate::viewshed::ObserverArgs;
use crate::{memory, output, values};
use canvas::{Align, Area, Canvas, FAINT_INK, INK, LINE_HEIGHT, text_width};
use legend::{Axes, Legend, PointCounts};
use overlay::{Overlay, UnitArgs};
use paint::Painter;
use scale::Scale;
use show::Show;
use survey::{Survey, Window};

const EXAMPLES: &str = "\
Examples:
  groundline plot island.glb                        writes island-height.png here
  groundline plot N44W072.hgt --show slope -o slope.png
  groundline plot dungeon.obj --below 12            the storey under y = 12
  groundline plot town.gltf --region -80,-80,80,80 --points spawns.csv
  groundline plot N44W072.hgt --show viewshed --from-map -71.3033,44.2706
  groundline plot island.glb --show passability --max-slope 30 --water 0,1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The PNG to write [default: NAME-SHOW.png in the current folder, unless it exists]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What the colours stand for
    #[arg(long, value_enum, default_value_t = Show::Height)]
    show: Show,
    /// The map's longer side
    #[arg(long, default_value_t = 900, value_parser = clap::value_parser!(u32).range(64..=8192))]
    pixels: u32,
    /// Show only the rectangle between two corners
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = values::finite::<f64, 4>, allow_hyphen_values = true)]
    region: Option<[f64; 4]>,
    /// Show the highest ground at or below this height, to see under roofs
    #[arg(long, value_name = "Y", value_parser = values::number, allow_hyphen_values = true)]
    below: Option<f32>,
    /// The heights, or slopes in degrees, that the colours span [default: those in view]
    #[arg(long, value_name = "LOW,HIGH", value_parser = values::finite::<f32, 2>, allow_hyphen_values = true)]
    range: Option<[f32; 2]>,
    /// Mark the points of a table such as `sample` reads (- for standard input)
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    #[command(flatten)]
    observer: ObserverArgs,
    #[command(flatten)]
    unit: UnitArgs,
    #[command(flatten)]
    terrain: TerrainArgs,
    #[command(flatten)]
    table: TableArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (word, caption) = match args.show {
        Show::Height => ("height", "Height from above, lit from the top left"),
        Show::Slope => ("slope", "Slope from above"),
        Show::Normals => ("normals", "Normals from above"),
        Show::Viewshed => ("viewshed", "What is seen from the white disc"),
        Show::Passability => ("passability", "Where a unit can go"),
    };
    // `.` has no name of its own.
    let source = std::path::absolute(&args.terrain.path)?;
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let path = args.output.clone().unwrap_or_else(|| format!("{stem}-{word}.png").into());
    output::check_png_name(&path)?;
    let targets = output::Targets::of_raster(&path);
    args.points.iter().try_for_each(|points| targets.check_not_table(Some(points)))?;
    ensure!(
        args.output.is_some() || path.symlink_metadata().is_err(),
        "{} exists; to write over it, or elsewhere, name a file with --output",
        path.display()
    );
    ensure!(args.range.is_none_or(|[low, high]| low < high), "--range must go from low to high");
    overlay::check(args.show, &args.observer, &args.unit)?;
    let is_overlaid = matches!(args.show, Show::Viewshed | Show::Passability);
    ensure!(
        !is_overlaid || (args.below.is_none() && args.range.is_none()),
        "--below and --range do not go with --show {word}"
    );

    let terrain = args.terrain.open(&targets)?;
    let survey = Survey::take(&terrain, args.window(&terrain, args.region)?, args.below)?;
    let overlay = match args.show {
        Show::Viewshed => {
            Some(Overlay::viewshed(&terrain, &args.observer, [survey.window, args.window(&terrain, None)?])?)
        }
        Show::Passability => Some(Overlay::passability(&terrain, &args.unit, survey.window)?),
        _ => None,
    };
    let painter = Painter::new(&survey, args.show, args.range, overlay)?;

    let title = source.file_name().unwrap_or_default().to_string_lossy();
    let storey = args.below.map(|y| format!("; ground at or below y = {y}")).unwrap_or_default();
    let subtitle = format!("{caption}{storey}. {}", terrain.size_in_words());
    let [x, z] = terrain.shift().unwrap_or_default();
    let axes =
        Axes::new(Window { x: survey.window.x.moved(x), z: survey.window.z.moved(z), ..survey.window });
    let (width, height) = (survey.window.columns as i32, survey.window.rows as i32);
    let map = Area { left: axes.left_margin(), top: 3 * LINE_HEIGHT + 10, width, height };
    let legend_left = map.right() + 44;
    let widest_heading = map.left + text_width(&title).max(text_width(&subtitle)) + LINE_HEIGHT;
    let mut canvas = Canvas::new(
        widest_heading.max(legend_left + legend::WIDTH),
        map.top + legend::HEIGHT.max(height + 3 * LINE_HEIGHT + 6),
    )?;
    canvas.text(map.left, LINE_HEIGHT, Align::Left, INK, &title);
    canvas.text(map.left, 2 * LINE_HEIGHT + 4, Align::Left, FAINT_INK, &subtitle);
    canvas.paint(map, |column, row| painter.colour(column, row));
    axes.draw(&mut canvas, map);
    if args.show == Show::Viewshed {
        let [x, z] = args.observer.place(&terrain)?;
        if let Some([column, row]) = survey.window.pixel_of(x.into(), z.into()) {
            legend::marker(&mut canvas, [map.left + column as i32, map.top + row as i32], true);
        }
    }
    let mark = |file| args.mark_points(file, &terrain, survey.window, &mut canvas, map);
    let points = args.points.as_deref().map(mark).transpose()?;
    Legend { canvas: &mut canvas, left: legend_left, y: map.top - 4 }.draw(
        &painter,
        &survey,
        points.as_ref(),
    );

    output::to_picture(&path, |out| canvas.write_png(out))?;
    output::note(format_args!("wrote {}", path.display()));
    Ok(())
}

impl Args {
    fn window(&self, terrain: &Opened, region: Option<[f64; 4]>) -> Result<Window> {
        let Bounds { min, max, .. } = terrain.bounds()?;
        let [x0, z0, x1, z1] = match region {
            Some([x0, z0, x1, z1]) => {
                let [x, z] = terrain.shift().unwrap_or_default();
                let region @ [x0, z0, x1, z1] = [x0 - x, z0 - z, x1 - x, z1 - z].map(|at| at as f32);
                ensure!(region.iter().all(|at| at.is_finite()), "--region is too far from zero");
                ensure!(
                    x0 != x1 && z0 != z1,
                    "--region has no area; it takes two opposite corners, X0,Z0,X1,Z1"
                );
                let meets = |axis: usize, a: f32, b: f32| a.min(b) <= max[axis] && a.max(b) >= min[axis];
                ensure!(
                    meets(0, x0, x1) && meets(2, z0, z1),
                    "--region is off the terrain: {}",
                    terrain.extent()?
                );
                region
            }
            None => [min[0], min[2], max[0], max[2]],
        };
        Ok(Window::new(Scale::new(x0.min(x1), x0.max(x1)), Scale::new(z0.min(z1), z0.max(z1)), self.pixels))
    }

    fn mark_points(
        &self,
        file: &Path,
        terrain: &Opened,
        window: Window,
        canvas: &mut Canvas,
        map: Area,
    ) -> Result<PointCounts> {
        let mut counts = PointCounts::default();
        // For each pixel, whether a point there is on the ground and whether one is off it.
        let mut marks = memory::filled([false; 2], window.columns * window.rows)?;
        let mut status = Vec::new();
        PointTable::open(Some(file), &self.table, false, terrain)?.for_each_batch(
            terrain,
            true,
            |Points { x, z, .. }| {
                status.resize(x.len(), Status::Miss);
                terrain.ground().sample(Probes::new(&x, &z), Output::new().status(&mut status))?;
                for ((&x, &z), status) in x.iter().zip(&z).zip(&status) {
                    let Some([column, row]) = window.pixel_of(x.into(), z.into()) else {
                        counts.out_of_view += 1;
                        continue;
                    };
                    *if status.is_ground() { &mut counts.on_ground } else { &mut counts.off_ground } += 1;
                    marks[row * window.columns + column][usize::from(status.is_ground())] = true;
                }
                Ok(status.iter().any(|status| status.is_ground()))
            },
        )?;
        // Those off the ground go on top: they are what the user is looking for.
        for on_ground in [true, false] {
            for (pixel, _) in (0..).zip(&marks).filter(|(_, marks)| marks[usize::from(on_ground)]) {
                legend::marker(
                    canvas,
                    [map.left + pixel % map.width, map.top + pixel / map.width],
                    on_ground,
                );
            }
        }
        Ok(counts)
    }
}
