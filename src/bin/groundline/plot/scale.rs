//! Ranges of values, their round-numbered ticks and their colours.

use super::canvas::{Colour, mix};

/// From low to high. It grows lighter throughout, so it also reads in grey and to the colour-blind.
pub const HEIGHT_COLOURS: &[Colour] =
    &[[38, 78, 112], [44, 125, 118], [104, 165, 96], [196, 192, 112], [236, 205, 160], [252, 246, 238]];

/// From flat to steep.
pub const SLOPE_COLOURS: &[Colour] =
    &[[255, 252, 224], [253, 212, 120], [240, 140, 60], [190, 55, 40], [80, 15, 25]];

pub fn colour_at(colours: &[Colour], fraction: f64) -> Colour {
    let place = fraction.clamp(0.0, 1.0) * (colours.len() - 1) as f64;
    let below = (place as usize).min(colours.len() - 2);
    mix(colours[below], colours[below + 1], (place - below as f64) as f32)
}

/// A range that is never empty.
#[derive(Clone, Copy)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    pub fn new(low: f32, high: f32) -> Self {
        let (low, high) = (f64::from(low), f64::from(high));
        // Flat ground would otherwise be coloured by its rounding errors.
        let is_empty = high - low <= low.abs().max(high.abs()) * 1e-6;
        let padding = if is_empty { (low.abs() * 1e-3).max(1.0) } else { 0.0 };
        Self { low: low - padding, high: high + padding }
    }

    pub fn moved(self, by: f64) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    pub fn span(self) -> f64 {
        self.high - self.low
    }

    pub fn fraction(self, value: f64) -> f64 {
        (value - self.low) / self.span()
    }

    pub fn value(self, fraction: f64) -> f64 {
        self.low + fraction * self.span()
    }

    /// The least of 1, 2 or 5 times a power of ten that cuts the range into no more than `parts`.
    pub fn step(self, parts: i32) -> f64 {
        let least = self.span() / f64::from(parts.max(1));
        let power = 10_f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .into_iter()
            .map(|digit| digit * power)
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power)
    }

    /// The multiples of `step` in the range, each with its fraction of the range and its label.
    pub fn ticks(self, step: f64) -> Vec<(f64, String)> {
        let multiples = (self.low / step - 1e-6).ceil() as i64..=(self.high / step + 1e-6).floor() as i64;
        multiples.map(|k| k as f64 * step).map(|value| (self.fraction(value), label(value, step))).collect()
    }
}

/// `value` with as many digits as tell it from `value + step`.
pub fn label(value: f64, step: f64) -> String {
    let decimals = (-step.log10() - 1e-9).ceil();
    if value != 0.0 && (decimals > 7.0 || value.abs() >= 1e10) {
        let digits = (value.abs().log10().floor() + decimals).clamp(0.0, 7.0) as usize;
        return format!("{value:.digits$e}");
    }
    format!("{value:.0$}", decimals.clamp(0.0, 7.0) as usize)
}
