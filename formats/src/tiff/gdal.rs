//! GDAL's own tags: no-data, and each band's scale, offset and unit.

use super::tags::Directory;
use crate::context::{Context, Parsed, malformed};
use crate::geo::units;
use crate::{OptionName, text, xml};

const METADATA: u16 = 42112;
const NODATA: u16 = 42113;

pub(super) fn nodata(tags: &Directory) -> Parsed<Option<f32>> {
    let word = tags.text(NODATA)?;
    match word.replace(',', ".").parse::<f64>() {
        Ok(value) => Ok(Some(value as f32)),
        Err(_) if word.is_empty() => Ok(None),
        Err(_) if word.contains('#') || word.contains("nan") => Ok(Some(f32::NAN)),
        Err(_) => {
            Err(malformed(format!("the no-data tag is {}, not a number", text::quote(word.as_bytes()))))
        }
    }
}

/// What the metadata says of one band.
pub(super) struct Band {
    /// The scale and the offset.
    pub scale: Option<[f64; 2]>,
    /// In metres.
    pub unit: Option<f64>,
}

impl Band {
    pub fn read(tags: &Directory, band: usize, context: &mut Context) -> Parsed<Self> {
        let (metadata, band) = (tags.text(METADATA)?, band.to_string());
        let mut item = |role: &str, parse: fn(&str) -> Option<f64>| {
            let found = xml::find(&metadata, "Item", |tag| {
                xml::has(tag, "role", role) == Some(true) && xml::has(tag, "sample", &band) != Some(false)
            });
            let value = match found {
                Ok(Some(value)) => value,
                Err(error) if context.options.keeps_stated_scale() => {
                    return Err(error.about("GDAL's metadata").mended_by(OptionName::HeightScale));
                }
                _ => return Ok(None),
            };
            Ok(parse(&value).or_else(|| {
                let value = text::quote(value.as_bytes());
                context.warn_of_heights(format!(
                    "the heights' {role} {value} is not understood, and was not applied"
                ));
                None
            }))
        };
        let number = |word: &str| word.replace(',', ".").parse().ok();
        let (scale, offset) = (item("scale", number)?, item("offset", number)?);
        Ok(Self {
            scale: scale.or(offset).map(|_| [scale.unwrap_or(1.0), offset.unwrap_or(0.0)]),
            unit: item("unittype", units::by_name)?,
        })
    }
}
