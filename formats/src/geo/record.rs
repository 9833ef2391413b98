//! A [`MapFrame`] as plain data, for serde. Stored maps must stay readable, so its fields keep their names.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::crs::{KeyTags, Kind, System};
use super::ellipsoid::Ellipsoid;
use super::frame::{Lattice, Layout, MapFrame};
use super::projection::Projection;
use super::transform::GeoTransform;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    system: SystemRecord,
    definition: String,
    keys: Option<KeysRecord>,
    layout: LayoutRecord,
    shift: Option<[f64; 2]>,
}

/// The three GeoTIFF tags that hold the keys.
type KeysRecord = (Vec<[u16; 4]>, Vec<f64>, Vec<u8>);

#[derive(Serialize, Deserialize)]
enum SystemRecord {
    Geographic { unit: f64, radius: f64, eccentricity_squared: f64 },
    Local { unit: f64 },
    Projected { proj: String },
}

#[derive(Serialize, Deserialize)]
enum LayoutRecord {
    Grid {
        geotransform: [f64; 6],
        size: [usize; 2],
        flip_rows: bool,
        spacing: [f32; 2],
        is_spacing_given: bool,
        origin: [f32; 2],
    },
    Mesh {
        extent: [[f64; 2]; 2],
    },
}

impl From<MapFrame> for Record {
    fn from(MapFrame { system, layout, shift }: MapFrame) -> Self {
        let System { kind, definition, keys } = Arc::unwrap_or_clone(system);
        let system = match kind {
            Kind::Geographic { unit, body: Ellipsoid { radius, eccentricity_squared } } => {
                SystemRecord::Geographic { unit, radius, eccentricity_squared }
            }
            Kind::Local { unit } => SystemRecord::Local { unit },
            Kind::Projected(projection) => SystemRecord::Projected { proj: projection.text().to_owned() },
        };
        let layout = match layout {
            Layout::Grid(Lattice { transform, size, flip_rows, spacing, is_spacing_given, origin }) => {
                let geotransform = transform.to_gdal();
                LayoutRecord::Grid { geotransform, size, flip_rows, spacing, is_spacing_given, origin }
            }
            Layout::Mesh(extent) => LayoutRecord::Mesh { extent },
        };
        let keys = keys.map(|KeyTags { entries, reals, texts }| (entries, reals, texts));
        Self { system, definition, keys, layout, shift }
    }
}

impl TryFrom<Record> for MapFrame {
    type Error = String;

    fn try_from(Record { system, definition, keys, layout, shift }: Record) -> Result<Self, String> {
        let kind = match system {
            SystemRecord::Geographic { unit, radius, eccentricity_squared } => {
                Kind::Geographic { unit, body: Ellipsoid { radius, eccentricity_squared } }
            }
            SystemRecord::Local { unit } => Kind::Local { unit },
            SystemRecord::Projected { proj } => {
                Kind::Projected(Arc::new(Projection::new(&proj).map_err(|error| error.cause().to_owned())?))
            }
        };
        let layout = match layout {
            LayoutRecord::Grid { geotransform, size, flip_rows, spacing, is_spacing_given, origin } => {
                let transform = GeoTransform::from_gdal(geotransform)
                    .filter(|_| size.iter().all(|&count| count >= 2))
                    .ok_or("a map needs 2 x 2 samples, and a geotransform with an inverse")?;
                Layout::Grid(Lattice { transform, size, flip_rows, spacing, is_spacing_given, origin })
            }
            LayoutRecord::Mesh { extent } => Layout::Mesh(extent),
        };
        let keys = keys.map(|(entries, reals, texts)| KeyTags { entries, reals, texts });
        Ok(Self { system: Arc::new(System { kind, definition, keys }), layout, shift })
    }
}
