//! From the channels of a pixel to one height.

use super::context::{Context, Parsed, ambiguous, bad_option};
use super::{Encoding, OptionName};

/// What the channels of a picture are.
pub(super) struct Channels {
    pub count: usize,
    /// Whether the first three are red, green and blue.
    pub is_colour: bool,
    pub alpha: Option<usize>,
    /// The highest value of an unsigned sample type.
    pub white: Option<f32>,
    /// How far red, green and blue may differ in a picture that is meant to be grey.
    pub grey_tolerance: f32,
    /// Maps use alpha as a mask; paint programs leave anything in it.
    pub is_map: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Channel(usize),
    Grey,
    TerrainRgb,
    Terrarium,
}

/// Applies the `encoding` option to one pixel after another.
pub(super) struct Picker {
    channels: Channels,
    rule: Rule,
    worst_tint: f32,
    transparent: usize,
}

impl Picker {
    pub fn new(mut channels: Channels, context: &mut Context) -> Parsed<Self> {
        let refuse = |cause: &str| {
            Err(bad_option(OptionName::Encoding, format!("the encoding does not fit: {cause}")))
        };
        let colour = |index| Rule::Channel(if channels.is_colour { index } else { 0 });
        let bands = channels.count - usize::from(channels.alpha.is_some());
        let rule = match context.options.encoding {
            None if channels.is_colour => Rule::Grey,
            None => {
                if bands > 1 {
                    context.warn(
                        OptionName::Encoding,
                        format!("the first of {bands} bands was taken as the height"),
                    );
                }
                Rule::Channel(0)
            }
            Some(Encoding::TerrainRgb | Encoding::Terrarium)
                if bands < 3 || channels.white != Some(255.0) =>
            {
                return refuse("it needs red, green and blue of 8 bits each");
            }
            Some(Encoding::TerrainRgb) => Rule::TerrainRgb,
            Some(Encoding::Terrarium) => Rule::Terrarium,
            Some(Encoding::Red | Encoding::Green | Encoding::Blue) if !channels.is_colour && bands > 1 => {
                return refuse("the bands are not colours, so choose one by its number");
            }
            Some(Encoding::Red) => colour(0),
            Some(Encoding::Green) => colour(1),
            Some(Encoding::Blue) => colour(2),
            Some(Encoding::Alpha) => match channels.alpha {
                Some(alpha) => Rule::Channel(alpha),
                None => return refuse("the file has no alpha channel"),
            },
            Some(Encoding::Band(band)) => match usize::from(band) {
                band if (1..=channels.count).contains(&band) => Rule::Channel(band - 1),
                _ => {
                    return refuse(&format!(
                        "the bands are 1 to {}, and {band} is none of them",
                        channels.count
                    ));
                }
            },
        };
        if matches!(rule, Rule::TerrainRgb | Rule::Terrarium) {
            (channels.white, channels.is_map) = (None, true);
        }
        channels.alpha = channels.alpha.filter(|&alpha| rule != Rule::Channel(alpha));
        Ok(Self { channels, rule, worst_tint: 0.0, transparent: 0 })
    }

    /// Whether [`Self::height`] looks at this channel.
    pub fn uses(&self, channel: usize) -> bool {
        let holds_height = if let Rule::Channel(only) = self.rule { channel == only } else { channel < 3 };
        holds_height || self.channels.alpha == Some(channel)
    }

    pub fn height(&mut self, channel: impl Fn(usize) -> f32) -> f32 {
        if self.channels.alpha.is_some_and(|alpha| channel(alpha) == 0.0) {
            self.transparent += 1;
            if self.channels.is_map {
                return f32::NAN;
            }
        }
        let packed = || f64::from(65536.0 * channel(0) + 256.0 * channel(1) + channel(2));
        match self.rule {
            Rule::Channel(only) => channel(only),
            Rule::TerrainRgb => (packed() / 10.0 - 10000.0) as f32,
            Rule::Terrarium => (packed() / 256.0 - 32768.0) as f32,
            Rule::Grey => {
                let [r, g, b] = [0, 1, 2].map(channel);
                let tint = (r - g).abs().max((b - g).abs());
                self.worst_tint = self.worst_tint.max(tint);
                // Luma is what a JPEG stores best.
                if tint > 0.0 { (0.299 * r + 0.587 * g + 0.114 * b).round() } else { g }
            }
        }
    }

    /// Returns the highest value that the heights' type can hold, if it is unsigned.
    pub fn finish(self, context: &mut Context) -> Parsed<Option<f32>> {
        if self.worst_tint > self.channels.grey_tolerance {
            let cause = "the picture is in colour, so its encoding must be given: terrain-rgb, terrarium or one channel";
            return Err(ambiguous(OptionName::Encoding, cause));
        }
        if self.worst_tint > 0.0 {
            let text =
                format!("the picture is off grey by up to {}, so its brightness was taken", self.worst_tint);
            context.warn(OptionName::Encoding, text);
        }
        match (self.transparent, self.channels.is_map) {
            (0, _) => {}
            (count, true) => context.warn(None, format!("{count} transparent pixels were made holes")),
            (count, false) => {
                context.warn(
                    OptionName::Nodata,
                    format!("{count} pixels are transparent, but were kept as ground"),
                );
            }
        }
        Ok(self.channels.white)
    }
}
