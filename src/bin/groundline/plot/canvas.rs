//! An RGB picture, with the few shapes and the text that a plot needs.

use std::io::Write;

use anyhow::Result;
use groundline_formats::PngLayout;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::memory;

pub type Colour = [u8; 3];

pub const PAPER: Colour = [255, 255, 255];
pub const INK: Colour = [25, 25, 30];
pub const FAINT_INK: Colour = [95, 95, 105];

pub const LETTER_WIDTH: i32 = get_raster_width(FontWeight::Regular, RasterHeight::Size20) as i32;
pub const LINE_HEIGHT: i32 = 20;

/// Which part of a text lies at the x that is given.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub fn right(self) -> i32 {
        self.left + self.width
    }

    pub fn bottom(self) -> i32 {
        self.top + self.height
    }
}

/// Whatever is drawn outside it is cut off.
pub struct Canvas {
    width: i32,
    height: i32,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Result<Self> {
        Ok(Self { width, height, pixels: memory::filled(PAPER, width as usize * height as usize)? })
    }

    fn blend(&mut self, x: i32, y: i32, colour: Colour, opacity: f32) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width as usize + x as usize];
            *pixel = mix(*pixel, colour, opacity);
        }
    }

    /// Colours each pixel of `area` by its column and row in it.
    pub fn paint(&mut self, area: Area, colour_at: impl Fn(i32, i32) -> Colour) {
        for row in 0..area.height {
            for column in 0..area.width {
                self.blend(area.left + column, area.top + row, colour_at(column, row), 1.0);
            }
        }
    }

    pub fn rule(&mut self, left: i32, top: i32, width: i32, height: i32) {
        self.paint(Area { left, top, width, height }, |_, _| INK);
    }

    /// A line just outside `area`.
    pub fn outline(&mut self, area: Area) {
        self.rule(area.left - 1, area.top - 1, area.width + 2, 1);
        self.rule(area.left - 1, area.bottom(), area.width + 2, 1);
        self.rule(area.left - 1, area.top, 1, area.height);
        self.rule(area.right(), area.top, 1, area.height);
    }

    /// A smooth-edged shape within `reach` of (x, y), given by its signed distance from an offset.
    pub fn shape(
        &mut self,
        [x, y]: [i32; 2],
        reach: i32,
        colour: Colour,
        distance: impl Fn(f32, f32) -> f32,
    ) {
        for down in -reach..=reach {
            for right in -reach..=reach {
                self.blend(x + right, y + down, colour, 0.5 - distance(right as f32, down as f32));
            }
        }
    }

    /// One line of text whose middle is at `y`.
    pub fn text(&mut self, x: i32, y: i32, align: Align, colour: Colour, text: &str) {
        let left = match align {
            Align::Left => x,
            Align::Centre => x - text_width(text) / 2,
            Align::Right => x - text_width(text),
        };
        let glyph = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size20);
        for (place, glyph) in
            (0..).zip(text.chars().filter_map(|letter| glyph(letter).or_else(|| glyph('?'))))
        {
            for (row, shades) in (y - LINE_HEIGHT / 2..).zip(glyph.rows()) {
                for (column, &shade) in (left + place * LETTER_WIDTH..).zip(shades) {
                    self.blend(column, row, colour, f32::from(shade) / 220.0);
                }
            }
        }
    }

    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let size = [self.width as usize, self.height as usize];
        Ok(PngLayout::RGB.encode(out, size, |pixels| pixels.write_all(self.pixels.as_flattened()))?)
    }
}

pub fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * LETTER_WIDTH
}

pub fn mix(from: Colour, to: Colour, amount: f32) -> Colour {
    let amount = amount.clamp(0.0, 1.0);
    std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - amount) + f32::from(to[i]) * amount).round() as u8)
}
