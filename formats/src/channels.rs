//! From the channels of a pixel to one height.

use super::context::{Context, Parsed, ambiguous, bad_option};
use super::packing::Packing;
use super::raster::Raster;
use super::{Encoding, OptionName};

/// What the channels of a picture are.
pub(crate) struct Channels {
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
    /// Whether the alpha stands for a PNG's transparent colour, which is its no-data value.
    pub has_key_colour: bool,
    /// The stored value that the file says is no data.
    pub nodata: Option<f32>,
}

impl Channels {
    /// One channel of numbers.
    pub const PLAIN: Self = Self {
        count: 1,
        is_colour: false,
        alpha: None,
        white: None,
        grey_tolerance: 0.0,
        is_map: false,
        has_key_colour: false,
        nodata: None,
    };
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Channel(usize),
    Grey,
    Packed(Packing),
}

/// Applies the `encoding` option to one pixel after another.
pub(crate) struct Picker {
    channels: Channels,
    rule: Rule,
    worst_tint: f32,
    transparent: usize,
    /// The `nodata` option, if it names a colour in which heights are packed.
    void_colour: Option<f32>,
}

impl Picker {
    /// Takes the first channel, whatever the options say.
    pub fn first_of(channels: Channels) -> Self {
        Self { channels, rule: Rule::Channel(0), worst_tint: 0.0, transparent: 0, void_colour: None }
    }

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
            Some(Encoding::TerrainRgb) => Rule::Packed(Packing::TerrainRgb),
            Some(Encoding::Terrarium) => Rule::Packed(Packing::Terrarium),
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
        let mut void_colour = None;
        if matches!(rule, Rule::Packed(_)) {
            (channels.white, channels.is_map) = (None, true);
            // A value that no band can store, such as -10000, is left to stand for a height.
            let is_byte = |value: &f32| f32::from(*value as u8) == *value;
            void_colour = context.options.nodata.map(|value| value as f32).filter(is_byte);
        }
        channels.alpha = channels.alpha.filter(|&alpha| rule != Rule::Channel(alpha));
        Ok(Self { rule, void_colour, ..Self::first_of(channels) })
    }

    /// The band whose values become the heights, unless they are packed into several.
    pub fn band(&self) -> Option<usize> {
        match self.rule {
            Rule::Channel(only) => Some(only),
            Rule::Grey => Some(0),
            Rule::Packed(_) => None,
        }
    }

    /// Whether a pixel is one sample, and that is its height.
    pub fn is_plain(&self) -> bool {
        self.channels.count == 1 && self.rule == Rule::Channel(0)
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
        let is_all = |void: Option<f32>| void.is_some_and(|void| (0..3).all(|band| channel(band) == void));
        match self.rule {
            Rule::Channel(only) => channel(only),
            Rule::Packed(_) if is_all(self.channels.nodata) || is_all(self.void_colour) => f32::NAN,
            Rule::Packed(packing) => packing.height([0, 1, 2].map(channel)),
            Rule::Grey => {
                let [r, g, b] = [0, 1, 2].map(channel);
                let tint = (r - g).abs().max((b - g).abs());
                self.worst_tint = self.worst_tint.max(tint);
                // Luma is what a JPEG stores best.
                if tint > 0.0 { (0.299 * r + 0.587 * g + 0.114 * b).round() } else { g }
            }
        }
    }

    /// Takes the results of [`Self::height`].
    pub fn finish(self, columns: usize, values: Vec<f32>, context: &mut Context) -> Parsed<Raster> {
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
            (_, true) if self.channels.has_key_colour => {}
            (count, true) => context.warn(None, format!("{count} transparent pixels were made holes")),
            (count, false) => {
                context.warn(
                    OptionName::Nodata,
                    format!("{count} pixels are transparent, but were kept as ground"),
                );
            }
        }
        Ok(Raster {
            nodata: self.band().and(self.channels.nodata),
            band: self.band().unwrap_or(0),
            packing: if let Rule::Packed(packing) = self.rule { Some(packing) } else { None },
            is_option_applied: self.void_colour.is_some(),
            ..Raster::new(columns, values).with_white(self.channels.white)
        })
    }
}
