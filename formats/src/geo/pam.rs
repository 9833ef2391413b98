//! What GDAL's XML says of a dataset and a band. An `.aux.xml` (its "PAM") and a `.vrt` use the same elements.

use super::crs::Crs;
use super::settings::Settings;
use super::transform::GeoTransform;
use super::{definition, units};
use crate::OptionName;
use crate::context::{Parsed, malformed};
use crate::raster::Raster;
use crate::text;
use crate::xml::Element;

/// Overrides the position and the coordinate system of `raster`.
pub(crate) fn apply_dataset(dataset: Element, raster: &mut Raster) -> Parsed<()> {
    if let Some(text) = dataset.child_text("GeoTransform") {
        let numbers: Option<Vec<f64>> =
            text.split(',').take(7).map(|word| word.trim().parse().ok()).collect();
        let transform = numbers.and_then(|numbers| GeoTransform::from_gdal(numbers.try_into().ok()?));
        let cause = || malformed(format!("{} is no geotransform", text::quote(text.as_bytes())));
        raster.transform = Some(transform.ok_or_else(cause)?);
    }
    raster.has_control_points |= dataset.child("GCPList").is_some();
    if let Some(text) = dataset.child_text("SRS") {
        raster.crs = definition::parse(text).or(std::mem::take(&mut raster.crs));
    }
    let items = || dataset.children("Metadata").flat_map(|metadata| metadata.children("MDI"));
    let item = |key: &str| items().find(|item| item.has("key", key)).map(|item| item.text().to_owned());
    let settings = Settings::read(item)?;
    if settings.is_saved() {
        raster.settings = settings;
    }
    Ok(())
}

/// What is said of a band's stored values.
#[derive(Clone, Default)]
pub(crate) struct Band {
    pub nodata: Option<f32>,
    pub scale: Option<[f64; 2]>,
    pub unit: Option<Parsed<f64>>,
}

impl Band {
    pub fn read(band: Element) -> Parsed<Self> {
        let (scale, offset) = (band.child_number("Scale")?, band.child_number("Offset")?);
        Ok(Self {
            nodata: band.child_number("NoDataValue")?.map(|value| value as f32),
            scale: scale.or(offset).map(|_| [scale.unwrap_or(1.0), offset.unwrap_or(0.0)]),
            unit: band.child_text("UnitType").and_then(height_unit),
        })
    }

    pub fn override_in(&self, raster: &mut Raster) {
        match raster.packing {
            // Such heights are metres by their definition.
            Some(packing) => raster.nodata = self.nodata.map(|value| packing.height([value; 3])),
            None => {
                raster.nodata = self.nodata.or(raster.nodata);
                raster.stated.scale = self.scale.or(raster.stated.scale);
                let own = std::mem::take(&mut raster.crs);
                raster.crs = Crs { height_unit: self.unit.clone(), ..Crs::default() }.or(own);
            }
        }
    }
}

/// GDAL's unit of a band, which is free text. `None` if it says that there is none.
pub(crate) fn height_unit(name: &str) -> Option<Parsed<f64>> {
    if ["unknown", "unspecified", "none", "1"].iter().any(|word| name.eq_ignore_ascii_case(word)) {
        return None;
    }
    Some(units::in_phrase(name).ok_or_else(|| {
        let cause =
            format!("the heights' unit {} is not known; give their scale", text::quote(name.as_bytes()));
        crate::context::unsupported(cause).mended_by(OptionName::HeightScale)
    }))
}
