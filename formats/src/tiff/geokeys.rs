//! The GeoTIFF tags and keys: position, coordinate system, and the scale of heights.

use super::tags::Directory;
use crate::context::{Parsed, ambiguous, unsupported};
use crate::geo::crs::{Crs, KeyTags};
use crate::geo::transform::GeoTransform;
use crate::geo::{definition, units};
use crate::{OptionName, memory};

pub(super) const PIXEL_SCALE: u16 = 33550;
pub(super) const TIE_POINTS: u16 = 33922;
pub(super) const TRANSFORMATION: u16 = 34264;
pub(super) const KEY_DIRECTORY: u16 = 34735;
pub(super) const KEY_REALS: u16 = 34736;
pub(super) const KEY_TEXTS: u16 = 34737;

pub(super) const MODEL_TYPE: u16 = 1024;
pub(super) const RASTER_TYPE: u16 = 1025;
pub(super) const GEOGRAPHIC_SYSTEM: u16 = 2048;
pub(super) const PROJECTED_SYSTEM: u16 = 3072;
pub(super) const LINEAR_UNITS: u16 = 3076;
pub(super) const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

pub(super) const PROJECTED: u16 = 1;
pub(super) const GEOGRAPHIC: u16 = 2;
pub(super) const USER_DEFINED: u16 = 32767;
const PIXEL_IS_POINT: u16 = 2;
/// Well-known text follows it in a citation.
pub(super) const CITATION_PREFIX: &str = "ESRI PE String = ";

pub(super) struct GeoKeys {
    pub tags: KeyTags,
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    matrix: Vec<f64>,
}

impl GeoKeys {
    pub fn read(tags: &Directory) -> Parsed<Self> {
        // Counts and indices have 16 bits, so no key reaches further.
        const REACH: usize = 1 << 16;
        let (directory, mut reals) = (tags.integers(KEY_DIRECTORY)?, tags.reals(KEY_REALS)?);
        reals.truncate(REACH);
        let entries = directory.as_chunks::<4>().0.iter().skip(1).take(REACH - 1);
        Ok(Self {
            tags: KeyTags {
                entries: memory::collect(entries.map(|entry| entry.map(|number| number as u16)))?,
                reals,
                texts: memory::collect(tags.bytes(KEY_TEXTS)?.iter().copied().take(2 * REACH))?,
            },
            pixel_scale: tags.reals(PIXEL_SCALE)?,
            tie_points: tags.reals(TIE_POINTS)?,
            matrix: tags.reals(TRANSFORMATION)?,
        })
    }

    fn value(&self, key: u16, holder: u16) -> Option<u16> {
        self.tags.entries.iter().find(|entry| entry[..2] == [key, holder]).map(|entry| entry[3])
    }

    pub fn code(&self, key: u16) -> Option<u16> {
        self.value(key, 0)
    }

    pub fn has(&self, key: u16) -> bool {
        self.code(key).is_some()
    }

    /// The code, unless it stands for "undefined" or "user-defined".
    pub fn registered(&self, key: u16) -> Option<u16> {
        self.code(key).filter(|code| ![0, USER_DEFINED].contains(code))
    }

    pub fn real(&self, key: u16) -> Option<f64> {
        self.tags.reals.get(usize::from(self.value(key, KEY_REALS)?)).copied()
    }

    pub fn has_tie_points(&self) -> bool {
        !self.tie_points.is_empty()
    }

    pub fn transform(&self) -> Option<GeoTransform> {
        let transform = match (&self.pixel_scale[..], &self.tie_points[..], &self.matrix[..]) {
            (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
                GeoTransform::north_up([x - column * dx, y + row * dy], [dx, dy])
            }
            (&[dx, dy, ..], _, _) => GeoTransform::unplaced([dx, dy]),
            (_, _, &[a, b, _, x, c, d, _, y, ..]) => GeoTransform {
                corner: [x, y].into(),
                across: [a, c].into(),
                down: [b, d].into(),
                is_placed: true,
            },
            _ => return None,
        };
        let is_point = self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT);
        Some(if is_point { transform.anchored_at_centre() } else { transform })
    }

    /// The scale and the offset of the heights. GeoTIFF gives them this meaning in any file; GDAL reads them only
    /// beside a vertical system, and never from the matrix.
    pub fn height_scale(&self) -> Parsed<Option<[f64; 2]>> {
        let doubt = |what: String| {
            let way_out = "give the heights' scale, which is 1 for the stored values";
            Err(ambiguous(OptionName::HeightScale, format!("{what}; {way_out}")))
        };
        let [scale, offset] = match (&self.pixel_scale[..], &self.tie_points[..], &self.matrix[..]) {
            (&[_, _, scale, ..], &[_, _, stored, _, _, height, ..], _) => [scale, height - stored * scale],
            (&[_, _, scale, ..], _, _) => [scale, 0.0],
            ([], _, &[_, _, _, _, _, _, _, _, 0.0, 0.0, scale, offset, ..]) => [scale, offset],
            ([], _, [_, _, _, _, _, _, _, _, _, _, _, _, ..]) => {
                return doubt("the file's matrix tilts the map".into());
            }
            _ => return Ok(None),
        };
        let is_cell_size = self.transform().is_some_and(|own| own.cell().contains(&scale));
        match [scale, offset] {
            // A scale of 0 stands for a model with no third axis.
            [0.0 | 1.0, 0.0] => Ok(None),
            [0.0, _] => doubt(format!("the file ties its heights to {offset}, but gives them no z scale")),
            _ if is_cell_size && scale != 1.0 && !self.has_vertical_system() => doubt(format!(
                "the z scale {scale} may only repeat the cell size, as there is no vertical system"
            )),
            stated => Ok(Some(stated)),
        }
    }

    fn has_vertical_system(&self) -> bool {
        self.code(VERTICAL_SYSTEM).or(self.code(VERTICAL_UNITS)).is_some()
    }

    /// `band_unit` is what GDAL's metadata says of the heights.
    pub fn crs(&self, band_unit: Option<Parsed<f64>>) -> Crs {
        let system = self.registered(VERTICAL_SYSTEM).map(|code| match code {
            // GeoTIFF 1.0 had codes of its own, for heights above an ellipsoid or a datum.
            5001..=5106 => Crs::default(),
            _ => definition::vertical_by_code(code.into()),
        });
        let Crs { height_unit: of_system, measures_depth, .. } = system.unwrap_or_default();
        let of_key = self.registered(VERTICAL_UNITS).map(|code| {
            let cause = format!("the heights are in unit {code}, which is not known; give their scale");
            units::by_code(code).ok_or_else(|| unsupported(cause).mended_by(OptionName::HeightScale))
        });
        // Many a file in feet names a system in metres only for its datum.
        let is_metres = of_system == Some(Ok(1.0));
        let stated = if is_metres { [of_key, band_unit, of_system] } else { [of_key, of_system, band_unit] };
        let height_unit = stated.into_iter().flatten().min_by_key(Result::is_err);
        Crs { horizontal: None, height_unit, measures_depth }.or(self.horizontal())
    }
}
