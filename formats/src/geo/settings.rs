//! What a saved heightmap must say of its ground that a map cannot: items of GDAL's metadata, under our own keys.

use super::transform::GeoTransform;
use crate::context::{Context, Parsed, malformed};
use crate::text;

const SURFACE: &str = "GROUNDLINE_SURFACE";
const SHIFT: &str = "GROUNDLINE_SHIFT";
const SPACING: &str = "GROUNDLINE_SPACING";
const CELL: &str = "GROUNDLINE_CELL";
const ORIGIN: &str = "GROUNDLINE_ORIGIN";
const ANCHOR: &str = "GROUNDLINE_ANCHOR";
const FLIP_ROWS: &str = "GROUNDLINE_FLIP_ROWS";

#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// Every file that we save has it.
    pub surface: Option<String>,
    /// If the map's coordinates are the ground's own x and -z, what those have less. Unlike an origin, it stays
    /// true when another program crops the map.
    pub shift: Option<[f64; 2]>,
    /// The options that a map was loaded with.
    pub spacing: Option<[f32; 2]>,
    pub origin: Option<[f32; 2]>,
    pub flip_rows: bool,
    /// What that origin had beyond `origin`, in a program that keeps f64.
    pub anchor: Option<[f64; 2]>,
    /// The sides of the cell that `spacing` stands for, in the map's unit. Older files lack it.
    pub cell: Option<[f64; 2]>,
}

impl Settings {
    pub fn read(item: impl Fn(&str) -> Option<String>) -> Parsed<Self> {
        let pair = |key| {
            let parse = |value: &str| {
                let (x, z) = value.split_once(',')?;
                Some([x.parse::<f64>().ok()?, z.parse().ok()?])
                    .filter(|pair| pair.iter().all(|at| at.abs() < 1e38))
            };
            let refusal = |value: &str| {
                malformed(format!("{key} is {}, not two numbers", text::quote(value.as_bytes())))
            };
            item(key).map(|value| parse(&value).ok_or_else(|| refusal(&value))).transpose()
        };
        let singles = |pair: [f64; 2]| pair.map(|value| value as f32);
        Ok(Self {
            surface: item(SURFACE),
            shift: pair(SHIFT)?,
            spacing: pair(SPACING)?.map(singles),
            origin: pair(ORIGIN)?.map(singles),
            flip_rows: item(FLIP_ROWS).is_some(),
            anchor: pair(ANCHOR)?,
            cell: pair(CELL)?,
        })
    }

    /// What two tiles of a mosaic agree on. Those settings that only mean something together go together.
    pub fn shared_with(self, other: &Self) -> Self {
        let place = |own: &Self| (own.shift, own.origin, own.anchor);
        let (shift, origin, anchor) =
            if place(&self) == place(other) { place(other) } else { Default::default() };
        Self {
            surface: self
                .surface
                .filter(|own| Some(own) == other.surface.as_ref() && self.flip_rows == other.flip_rows),
            spacing: self.spacing.filter(|&own| Some(own) == other.spacing),
            cell: self.cell,
            flip_rows: self.flip_rows && other.flip_rows,
            shift,
            origin,
            anchor,
        }
    }

    /// The spacing, unless another program has since resampled the map and kept its metadata. With no `cell` that
    /// cannot be told: the spacing is any number that a user chose, so every size of pixel fits it.
    pub fn spacing_of(&self, transform: Option<GeoTransform>, context: &mut Context) -> Option<[f32; 2]> {
        let (spacing @ [x, z], Some(cell)) = (self.spacing?, transform.map(|own| own.cell())) else {
            return self.spacing;
        };
        let saved = self.cell.unwrap_or(spacing.map(f64::from));
        if saved.into_iter().zip(cell).all(|(saved, side)| (side / saved - 1.0).abs() <= 1e-6) {
            return self.spacing;
        }
        context.warn_of_spacing(match self.cell {
            Some(_) => format!("the map has been resampled, so its saved spacing of {x} by {z} is not used"),
            None => {
                format!("the saved spacing of {x} by {z} is used, but the map may have been resampled since")
            }
        });
        self.spacing.filter(|_| self.cell.is_none())
    }

    /// Whether we saved the file, so that nothing is left to guess.
    pub fn is_saved(&self) -> bool {
        self.surface.is_some()
    }

    pub fn items(&self) -> impl Iterator<Item = (&'static str, String)> {
        let pair = |[x, z]: [f64; 2]| format!("{x},{z}");
        let singles = |values: [f32; 2]| pair(values.map(f64::from));
        let items = [
            (SURFACE, self.surface.clone()),
            (SHIFT, self.shift.map(pair)),
            (SPACING, self.spacing.map(singles)),
            (CELL, self.cell.map(pair)),
            (ORIGIN, self.origin.map(singles)),
            (ANCHOR, self.anchor.map(pair)),
            (FLIP_ROWS, self.flip_rows.then(|| "YES".to_owned())),
        ];
        items.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }
}

/// The name of the same surface, once the order of its `rows` of samples is reversed.
pub(crate) fn mirrored_surface(name: &str, rows: usize) -> String {
    // A mirror swaps each cell's diagonal. A rule that alternates by rows swaps back, if the count of cells is even.
    let swaps_back = !rows.is_multiple_of(2);
    match name {
        "main" => "anti".into(),
        "anti" => "main".into(),
        "checkerboard" | "checkerboard-anti" | "rows" | "rows-anti" if swaps_back => name.into(),
        "checkerboard" | "rows" | "columns" => format!("{name}-anti"),
        _ => name.trim_end_matches("-anti").into(),
    }
}
