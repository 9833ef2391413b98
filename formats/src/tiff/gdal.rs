//! GDAL's own tags: no-data, and the metadata that holds each band's scale, offset and unit.

use super::tags::Directory;
use crate::context::{Context, Parsed, malformed};
use crate::geo::pam::{self, Band};
use crate::geo::settings::Settings;
use crate::xml::{self, Document};
use crate::{OptionName, text};

pub(super) const METADATA: u16 = 42112;
pub(super) const NODATA: u16 = 42113;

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

/// What the metadata says of one band, and of the ground.
pub(super) fn metadata(tags: &Directory, band: usize, context: &Context) -> Parsed<(Band, Settings)> {
    let (metadata, band) = (tags.text(METADATA)?, band.to_string());
    let read = || {
        let document = Document::parse(&metadata)?;
        let items = || document.root().children("Item").filter(|item| !item.text().is_empty());
        let of_band = |role| {
            let mut items = items().filter(|item| item.attribute("sample").is_none_or(|own| own == band));
            items.find(|item| item.has("role", role)).map(|item| item.text())
        };
        let number = |role| of_band(role).map(|word| xml::number(role, word)).transpose();
        let (scale, offset) = (number("scale")?, number("offset")?);
        let band = Band {
            nodata: None,
            scale: scale.or(offset).map(|_| [scale.unwrap_or(1.0), offset.unwrap_or(0.0)]),
            unit: of_band("unittype").and_then(pam::height_unit),
        };
        let item = |key: &str| items().find(|item| item.has("name", key)).map(|item| item.text().to_owned());
        Parsed::Ok((band, Settings::read(item)?))
    };
    match metadata.contains('<').then(read) {
        Some(Err(error)) if context.options.keeps_stated_scale() => {
            Err(error.about("GDAL's metadata").mended_by(OptionName::HeightScale))
        }
        Some(Ok(found)) => Ok(found),
        _ => Ok(Default::default()),
    }
}
