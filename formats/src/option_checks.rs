//! Refuses options that are wrong in themselves, or for the file.

use super::context::{Parsed, bad_option};
use super::{Format, OptionName, Options};

impl Options {
    /// Refuses values that no file can use.
    pub(crate) fn check_values(&self) -> Parsed<()> {
        use OptionName::*;
        let finite = |values: &[f32]| values.iter().all(|value| value.is_finite());
        require(Scale, self.scale, "finite and not zero", |v| v.iter().all(|k| k.is_finite() && *k != 0.0))?;
        require(Offset, self.offset, "finite", |v| v.iter().all(|k| k.is_finite()))?;
        require(Spacing, self.spacing, "finite and positive", |v| finite(&v) && v[0] > 0.0 && v[1] > 0.0)?;
        require(Origin, self.origin, "finite", |v| finite(&v))?;
        require(HeightScale, self.height_scale, "finite", f32::is_finite)?;
        require(HeightRange, self.height_range, "finite", |v| finite(&v))?;
        require(Size, self.size, "at least 2 by 2", |v| v[0] >= 2 && v[1] >= 2)?;
        if self.height_scale.is_some() && self.height_range.is_some() {
            return Err(bad_option(HeightRange, "a height scale and a height range exclude each other"));
        }
        Ok(())
    }

    /// Refuses options that would have no effect on a file of `format`.
    pub(crate) fn check_fit(&self, format: Format) -> Parsed<()> {
        use OptionName::*;
        let mesh = (format.is_mesh(), "meshes");
        let grid = (!format.is_mesh(), "heightmaps");
        let channels = (format.has_channels(), "pictures, TIFF and EXR files");
        let headerless = (format.is_headerless(), "heightmaps with no header");
        let uses = [
            (Up, self.up.is_some(), mesh),
            (MirrorZ, self.mirror_z, mesh),
            (Scale, self.scale.is_some(), mesh),
            (Offset, self.offset.is_some(), mesh),
            (Spacing, self.spacing.is_some(), grid),
            (Origin, self.origin.is_some(), grid),
            (HeightScale, self.height_scale.is_some(), grid),
            (HeightRange, self.height_range.is_some(), grid),
            (FlipRows, self.flip_rows, grid),
            (Nodata, self.nodata.is_some(), grid),
            (Size, self.size.is_some(), grid),
            (Encoding, self.encoding.is_some(), channels),
            (ByteOrder, self.byte_order.is_some(), headerless),
        ];
        match uses.into_iter().find(|&(_, is_set, (applies, _))| is_set && !applies) {
            Some((option, _, (_, files))) => {
                Err(bad_option(option, format!("the file is {format}, but this option is only for {files}")))
            }
            None => Ok(()),
        }
    }
}

fn require<T: Copy + std::fmt::Debug>(
    option: OptionName,
    value: Option<T>,
    requirement: &str,
    holds: impl Fn(T) -> bool,
) -> Parsed<()> {
    match value {
        Some(value) if !holds(value) => {
            let name = option.name().replace('_', " ");
            Err(bad_option(option, format!("the {name} is {value:?}, but must be {requirement}")))
        }
        _ => Ok(()),
    }
}
