//! The colour of each pixel of the map.

use super::canvas::{Colour, INK, PAPER, mix};
use super::overlay::Overlay;
use super::scale::{HEIGHT_COLOURS, SLOPE_COLOURS, Scale, colour_at};
use super::show::Show;
use super::survey::{Cover, Survey};

pub struct Painter<'a> {
    survey: &'a Survey,
    pub show: Show,
    pub overlay: Option<Overlay>,
    /// The least and greatest height, or slope in degrees, in the picture.
    pub extremes: Option<[f32; 2]>,
    /// The values that the colours span.
    pub scale: Scale,
    /// What slopes are multiplied by for shading, so that relief shows at any height scale.
    relief: f32,
}

impl<'a> Painter<'a> {
    pub fn new(
        survey: &'a Survey,
        show: Show,
        range: Option<[f32; 2]>,
        overlay: Option<Overlay>,
    ) -> anyhow::Result<Self> {
        let mut painter =
            Self { survey, show, overlay, extremes: None, scale: Scale::new(0.0, 1.0), relief: 1.0 };
        let values = survey.ground().map(|pixel| [painter.value(pixel); 2]);
        painter.extremes = values.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]);
        let [low, high] = match (range, painter.extremes, show) {
            (Some(range), ..) => range,
            (None, Some([_, steepest]), Show::Slope) => [0.0, steepest.ceil().max(1.0)],
            (None, extremes, _) => extremes.unwrap_or([0.0, 1.0]),
        };
        painter.scale = Scale::new(low, high);

        let mut steepness = Vec::new();
        crate::memory::reserve(&mut steepness, survey.cover.len())?;
        let rises = survey.ground().map(|pixel| survey.gradient(pixel)).map(|[x, z]| x.hypot(z));
        steepness.extend(rises.filter(|&rise| rise > 1e-4));
        if !steepness.is_empty() {
            let upper_quartile = steepness.len() * 3 / 4;
            painter.relief =
                (0.6 / *steepness.select_nth_unstable_by(upper_quartile, f32::total_cmp).1).min(30.0);
        }
        Ok(painter)
    }

    fn value(&self, pixel: usize) -> f32 {
        match self.show {
            Show::Slope => self.survey.normal[1][pixel].min(1.0).acos().to_degrees(),
            _ => self.survey.height[pixel],
        }
    }

    pub fn colours(&self) -> &'static [Colour] {
        if self.show == Show::Slope { SLOPE_COLOURS } else { HEIGHT_COLOURS }
    }

    pub fn colour(&self, column: i32, row: i32) -> Colour {
        let pixel = row as usize * self.survey.window.columns + column as usize;
        let cover = self.survey.cover[pixel];
        if cover != Cover::Ground {
            return pattern(cover, column, row);
        }
        if self.is_ledge(pixel) {
            return INK;
        }
        let colour = colour_at(self.colours(), self.scale.fraction(self.value(pixel).into()));
        let colour = match self.show {
            Show::Slope => colour,
            Show::Normals => normal_colour(self.survey.normal_at(pixel)),
            _ => self.shaded(
                self.overlay
                    .as_ref()
                    .map_or(colour, |overlay| overlay.key[usize::from(overlay.classes[pixel])].1),
                pixel,
            ),
        };
        // Pale ground would otherwise fade into the paper.
        if self.is_on_outline(pixel) { mix(colour, INK, 0.4) } else { colour }
    }

    fn is_on_outline(&self, pixel: usize) -> bool {
        let columns = self.survey.window.columns;
        let (left, right) = (!pixel.is_multiple_of(columns), pixel % columns + 1 < columns);
        let beside = [
            pixel - usize::from(left),
            pixel + usize::from(right),
            pixel.wrapping_sub(columns),
            pixel + columns,
        ];
        beside.iter().any(|&other| self.survey.cover.get(other) == Some(&Cover::Outside))
    }

    /// Lit from the top left. Level ground keeps the legend's colour.
    fn shaded(&self, colour: Colour, pixel: usize) -> Colour {
        let [x, z] = self.survey.gradient(pixel).map(|rise| rise * self.relief);
        let light = (1.0 + (x + z) * std::f32::consts::FRAC_1_SQRT_2) / x.hypot(z).hypot(1.0);
        if light > 1.0 {
            mix(colour, PAPER, (light - 1.0) * 0.6)
        } else {
            mix(colour, INK, ((1.0 - light) * 0.55).min(0.6))
        }
    }

    pub fn has_ledges(&self) -> bool {
        self.survey.ground().any(|pixel| self.is_ledge(pixel))
    }

    /// Whether the height jumps beside this pixel by more than the slopes explain: from above, a wall has no width.
    fn is_ledge(&self, pixel: usize) -> bool {
        let Survey { window, cover, height, .. } = self.survey;
        let right = (!(pixel + 1).is_multiple_of(window.columns)).then_some(pixel + 1);
        let beside = [right, Some(pixel + window.columns)].into_iter().zip(window.pixel_size());
        self.survey.may_have_walls
            && beside.enumerate().any(|(axis, (other, distance))| {
                other.filter(|&other| cover.get(other) == Some(&Cover::Ground)).is_some_and(|other| {
                    let steepest = [pixel, other].map(|at| self.survey.gradient(at)[axis].abs());
                    let explained = (1.5 * steepest[0].max(steepest[1]) + 2.0) * distance as f32;
                    (height[other] - height[pixel]).abs() > explained
                })
            })
    }
}

/// Stripes, in colours that no scale has.
pub fn pattern(cover: Cover, column: i32, row: i32) -> Colour {
    let on_stripe = (column + row) % 8 < 2;
    match (cover, on_stripe) {
        (Cover::Hole, true) => [200, 0, 160],
        (Cover::Hole, false) => [255, 90, 220],
        (Cover::Above, true) => [110, 110, 120],
        (Cover::Above, false) => [150, 150, 160],
        (_, true) => [218, 218, 224],
        (_, false) => [242, 242, 245],
    }
}

pub fn normal_colour(normal: [f32; 3]) -> Colour {
    normal.map(|part| ((part + 1.0) * 127.5).round() as u8)
}
