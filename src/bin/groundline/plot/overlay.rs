//! Colours that are laid over the relief: what an observer sees, or where a unit can go.

use anyhow::{Result, ensure};
use groundline::{Passability, Passage, Raster};

use super::canvas::Colour;
use super::show::Show;
use super::survey::Window;
use crate::terrain::Opened;
use crate::values::Given;
use crate::viewshed::ObserverArgs;
use crate::{memory, progress, values};

const SEEN: [(&str, Colour); 2] = [("hidden", [112, 118, 140]), ("seen", [255, 222, 110])];
/// By [`Passage`].
const PASSAGES: [(&str, Colour); 6] = [
    ("open", [176, 216, 150]),
    ("partly no ground", [170, 170, 176]),
    ("too deep", [70, 130, 205]),
    ("too steep", [222, 110, 60]),
    ("blocked", [70, 55, 90]),
    ("ledge", [250, 215, 70]),
];

#[derive(clap::Args)]
#[command(next_help_heading = "The unit of --show passability")]
pub struct UnitArgs {
    /// The steepest slope that it climbs [default: 35]
    #[arg(long, value_name = "DEGREES", value_parser = values::length, allow_hyphen_values = true)]
    max_slope: Option<f32>,
    /// The highest ledge that it climbs [default: 0.5]
    #[arg(long, value_name = "H", value_parser = values::length, allow_hyphen_values = true)]
    step: Option<f32>,
    /// The headroom that it needs [default: 2]
    #[arg(long, value_name = "H", value_parser = values::length, allow_hyphen_values = true)]
    height: Option<f32>,
    /// The height of the water, and how deep it wades
    #[arg(long, value_name = "LEVEL,DEPTH", value_parser = values::finite::<f32, 2>, allow_hyphen_values = true)]
    water: Option<[f32; 2]>,
}

/// Refuses the options that do not go with what is shown.
pub fn check(show: Show, observer: &ObserverArgs, unit: &UnitArgs) -> Result<()> {
    let has_unit = unit.max_slope.or(unit.step).or(unit.height).is_some() || unit.water.is_some();
    ensure!(
        show == Show::Passability || !has_unit,
        "--max-slope, --step, --height and --water need --show passability"
    );
    ensure!(show == Show::Viewshed || !observer.are_given(), "an observer's options need --show viewshed");
    ensure!(unit.max_slope.is_none_or(|degrees| degrees <= 90.0), "--max-slope is in degrees, from 0 to 90");
    if show == Show::Viewshed { observer.check() } else { Ok(()) }
}

pub struct Overlay {
    /// Each class's name and colour.
    pub key: &'static [(&'static str, Colour)],
    /// The class of each pixel.
    pub classes: Vec<u8>,
}

/// A point in the middle of each pixel.
fn pixels(window: Window) -> Result<Raster> {
    let ([across, down], [x, z]) = (window.pixel_size(), [window.x.value(0.0), window.z.value(0.0)]);
    let origin = [x + across / 2.0, z + down / 2.0].map(|at| at as f32);
    Ok(Raster::new([window.columns, window.rows], origin, [across as f32, down as f32])?)
}

impl Overlay {
    /// `whole` shows all of the terrain, since what is out of view may stand in the way.
    pub fn viewshed(terrain: &Opened, observer: &ObserverArgs, [window, whole]: [Window; 2]) -> Result<Self> {
        let (raster, shown) = (
            terrain.grid().map_or_else(|| pixels(whole), |grid| Ok(Raster::of_samples(grid)))?,
            pixels(window)?,
        );
        let (seen, mut classes) = (observer.look(terrain, raster)?, memory::filled(0, shown.count())?);
        for (pixel, class) in classes.iter_mut().enumerate() {
            let [x, z] = shown.position(pixel % window.columns, pixel / window.columns);
            *class = raster.index_at(x, z).map_or(0, |at| seen[at]);
        }
        Ok(Self { key: &SEEN, classes })
    }

    pub fn passability(terrain: &Opened, unit: &UnitArgs, window: Window) -> Result<Self> {
        let (raster, _spinner) = (pixels(window)?, progress::spinner("finding where it can go"));
        let unit = Passability::new(
            unit.max_slope.unwrap_or(35.0).to_radians(),
            unit.step.unwrap_or(0.5),
            unit.height.unwrap_or(2.0),
        )
        .given(unit.water, |unit, [level, depth]| unit.water(level, depth));
        let mut map = memory::filled(Passage::Open, raster.count())?;
        unit.fill(terrain.ground(), raster, &mut map)?;
        Ok(Self { key: &PASSAGES, classes: map.into_iter().map(|passage| passage as u8).collect() })
    }
}
