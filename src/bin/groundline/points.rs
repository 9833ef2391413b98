//! A table of points, in the ground's coordinates or in its map's.

use std::path::Path;

use anyhow::{Result, bail};
use groundline::Bounds;
use groundline::io::MapFrame;

use crate::axes::{Up, opposite, shifted};
use crate::input::{Input, TableArgs};
use crate::output;
use crate::table::Column;
use crate::terrain::Opened;

/// A ceiling above any ground, for a row that has none.
pub const NO_CEILING: f32 = 3e38;

/// The names of map coordinates. All but the first are angles.
const ON_MAP: [[&str; 2]; 5] =
    [["easting", "northing"], ["lon", "lat"], ["longitude", "latitude"], ["lng", "lat"], ["long", "lat"]];

/// Some rows, in the ground's coordinates.
pub struct Points<'a> {
    /// The two coordinates in plan, as the table has them.
    pub given: [&'a [f64]; 2],
    pub x: Vec<f32>,
    pub z: Vec<f32>,
    pub y: Vec<f32>,
    /// As the table has it.
    pub yaw: Vec<f32>,
    pub kept: &'a csv::ByteRecord,
    /// Where each row is in the table.
    pub lines: &'a [u64],
}

pub struct PointTable {
    pub input: Input<4>,
    /// What the table calls the two coordinates in plan, and the height.
    pub names: [&'static str; 3],
    /// If the table is in map coordinates.
    pub map: Option<MapFrame>,
    up: Up,
}

impl PointTable {
    pub fn open(path: Option<&Path>, args: &TableArgs, keep: bool, terrain: &Opened) -> Result<Self> {
        let up = args.table_up;
        let (plan, height) = if up == Up::Z { (["x", "y"], "z") } else { (["x", "z"], "y") };
        let form = |[first, second]: [Column; 2]| {
            let yaw = Column::optional("yaw", 0.0, &["heading", "bearing", "angle"]);
            // A GIS adds X and Y to a table that has map coordinates already, and that Y is no height.
            let unless = (first.name != "x").then_some("x");
            [first, second, Column::optional(height, NO_CEILING, &[]).unless(unless), yaw]
        };
        let shift = terrain.shift();
        let own = plan.map(if shift.is_some() { Column::double } else { Column::required });
        let forms = [own].into_iter().chain(ON_MAP.map(|names| names.map(Column::double)));
        let input = Input::open(path, &forms.map(form).collect::<Vec<_>>(), args, keep)?;
        let [first, second, ..] = input.table.columns().map(|column| column.name);
        let map = ([first, second] != plan).then(|| check_map(&input, plan, terrain)).transpose()?;
        input.check_unit(&[height], Some(1.0))?;
        input.check_unit(&[first, second], map.as_ref().map_or(Some(1.0), MapFrame::unit))?;
        Ok(Self { input, names: [first, second, height], map, up })
    }

    /// Hands `each` the rows in order. It returns whether any of them found ground.
    pub fn for_each_batch(
        self,
        terrain: &Opened,
        show_progress: bool,
        mut each: impl FnMut(Points) -> Result<bool>,
    ) -> Result<()> {
        let Self { input, names: [first, second, _], map, up } = self;
        let (name, shift, mut has_ground) = (input.name.clone(), terrain.shift(), false);
        let mut ranges = [[f64::INFINITY, f64::NEG_INFINITY]; 2];
        let mut globe = terrain.file.map().filter(|own| map.is_none() && own.is_geographic());
        input.for_each_batch(show_progress, |batch| {
            let given = [&batch.columns[0][..], &batch.columns[1][..]];
            // Degrees that are taken for metres fall on the map's corner, so no miss gives them away.
            if let Some(globe) = globe.take_if(|_| !batch.lines.is_empty()) {
                let fits = |column: usize, [low, high]: [f64; 2]| {
                    batch.columns[column].iter().all(|at| (low..=high).contains(at))
                };
                let [lon, lat] = map_ranges(&globe);
                if fits(0, lon) && (fits(1, lat) || fits(2, lat)) {
                    output::warn(format_args!(
                        "{name}: the points are read as metres; if they are degrees, name the columns lon,lat"
                    ));
                }
            }
            let [mut x, mut z, y, yaw] = batch.singles();
            if let Some(map) = &map {
                for row in 0..x.len() {
                    [x[row], z[row]] = map.to_ground([given[0][row], given[1][row]]);
                }
            } else if let Some(shift) = shift {
                x = shifted(given[0], 1.0, shift[0]);
                z = shifted(given[1], if up == Up::Z { -1.0 } else { 1.0 }, shift[1]);
            } else if up == Up::Z {
                z.iter_mut().for_each(|z| *z = opposite(*z));
            }
            has_ground |= each(Points { given, x, z, y, yaw, kept: &batch.kept, lines: &batch.lines })?;
            for (range, values) in ranges.iter_mut().zip(given).filter(|_| !has_ground) {
                *range = values.iter().fold(*range, |[low, high], &value| [low.min(value), high.max(value)]);
            }
            Ok(())
        })?;
        if !has_ground && ranges.iter().all(|[low, high]| low <= high) {
            let report = no_ground([first, second], ranges, map, up, terrain);
            output::warn(format_args!("{name}: no point found ground: {report}"));
        }
        Ok(())
    }
}

/// What a map's coordinates are called.
pub fn map_names(map: &MapFrame) -> [&'static str; 2] {
    ON_MAP[usize::from(map.is_geographic())]
}

/// Such as `lon 7 to 8, lat 45 to 46`.
pub fn map_extent(map: &MapFrame) -> String {
    in_words(map_names(map), map_ranges(map), true)
}

fn map_ranges(map: &MapFrame) -> [[f64; 2]; 2] {
    let [low, high] = map.extent();
    [[low[0], high[0]], [low[1], high[1]]]
}

fn in_words(names: [&str; 2], ranges: [[f64; 2]; 2], is_double: bool) -> String {
    let number = |value: f64| match is_double {
        true => ((value * 1e8).round() / 1e8 + 0.0).to_string(),
        false => (value as f32).to_string(),
    };
    [0, 1].map(|axis| format!("{} {}", names[axis], ranges[axis].map(number).join(" to "))).join(", ")
}

/// The terrain's map, if the table's coordinates can be those of it.
fn check_map(input: &Input<4>, plan: [&str; 2], terrain: &Opened) -> Result<MapFrame> {
    let names = [0, 1].map(|column| input.table.columns()[column].name);
    let line = input.table.header_line().map(|line| format!("line {line}: ")).unwrap_or_default();
    let start = format!("{}: {line}the columns are {}", input.name, names.join(","));
    let Some(map) = terrain.file.map() else {
        bail!(
            "{start}, but the terrain has no place on a map; give it a world file, or read them as its own \
             coordinates with --columns {}",
            plan.join(",")
        );
    };
    let [[west, east], [south, north]] = map_ranges(&map);
    let fits_globe = west >= -181.0 && east <= 361.0 && south >= -90.0 && north <= 90.0;
    match (names != ON_MAP[0], map.is_geographic()) {
        (true, false) if fits_globe => output::warn(format_args!(
            "{start}, but the terrain's cells were taken as metres, so its slopes may be wrong; give it a .prj \
             file or --spacing"
        )),
        (true, false) | (false, true) => {
            bail!("{start}, but the terrain's map has {}, and points are not reprojected", map_extent(&map));
        }
        _ => {}
    }
    Ok(map)
}

/// The table's ranges beside the terrain's.
fn no_ground(
    names: [&str; 2],
    ranges: [[f64; 2]; 2],
    map: Option<MapFrame>,
    up: Up,
    terrain: &Opened,
) -> String {
    let table =
        format!("the table has {}", in_words(names, ranges, map.is_some() || terrain.shift().is_some()));
    if let Some(map) = map {
        return format!("{table}, and the terrain {}", in_words(names, map_ranges(&map), true));
    }
    let Some(Bounds { min, max, .. }) = terrain.ground().bounds() else {
        return format!("{table}, and the terrain is all holes");
    };
    let [x, z] = terrain.shift().unwrap_or_default();
    let [x, z] = [(0, x), (2, z)].map(|(axis, shift)| [min[axis], max[axis]].map(|at| f64::from(at) + shift));
    let own = in_words(
        names,
        [x, if up == Up::Z { [0.0 - z[1], 0.0 - z[0]] } else { z }],
        terrain.shift().is_some(),
    );
    let advice = terrain.file.map().filter(|map| map.shift().is_none()).map(|map| {
        format!(
            "; for its map coordinates ({}), name the columns {}",
            map_extent(&map),
            map_names(&map).join(",")
        )
    });
    format!("{table}, and the terrain {own}{}", advice.unwrap_or_default())
}
