//! The values of options: parsing them, and passing them on.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub trait Number: FromStr + Copy + Into<f64> {}
impl Number for f32 {}
impl Number for f64 {}

fn list<T: FromStr, const N: usize>(text: &str, kind: &str) -> Result<[T; N], String> {
    let expected = || match N {
        1 => format!("expected one {kind}, with a point for any decimals"),
        _ => format!("expected {N} {kind}s with commas between them"),
    };
    let values: Result<Vec<T>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    values.ok().and_then(|values| values.try_into().ok()).ok_or_else(expected)
}

pub fn finite<T: Number, const N: usize>(text: &str) -> Result<[T; N], String> {
    let values: [T; N] = list(text, "number")?;
    if values.iter().all(|&value| value.into().is_finite()) {
        Ok(values)
    } else {
        Err("must be finite".into())
    }
}

pub fn number(text: &str) -> Result<f32, String> {
    finite(text).map(|[value]| value)
}

pub fn lengths<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let values = finite(text)?;
    if values.iter().all(|&value| value >= 0.0) { Ok(values) } else { Err("must not be negative".into()) }
}

pub fn length(text: &str) -> Result<f32, String> {
    lengths(text).map(|[value]| value)
}

/// One number for every axis, or one each.
pub fn per_axis<T: Number, const N: usize>(text: &str) -> Result<[T; N], String> {
    if text.contains(',') { finite(text) } else { finite(text).map(|[value]| [value; N]) }
}

pub fn spacing(text: &str) -> Result<[f32; 2], String> {
    let values = per_axis(text)?;
    if values.iter().all(|&value| value > 0.0) { Ok(values) } else { Err("must be above zero".into()) }
}

/// `513,257` or `513x257`.
pub fn size(text: &str) -> Result<[usize; 2], String> {
    list(&text.replace(['x', 'X'], ","), "whole number")
}

/// A choice among the library's values, which cannot derive clap's trait. Help lists the names.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|text| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        choice.map(|&(_, value)| value).ok_or("not one of the choices")
    })
}

/// Applies a builder's method if its option was given.
pub trait Given: Sized {
    fn given<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> Given for Builder {}
