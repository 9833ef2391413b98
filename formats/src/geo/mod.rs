//! Georeferencing: where a heightmap lies on its map, and how large its cells are on the ground.

#[cfg(feature = "crs")]
mod arc_info;
#[cfg(feature = "_reader")]
pub(super) mod cell;
pub(super) mod crs;
#[cfg(feature = "crs")]
pub(super) mod definition;
pub(super) mod ellipsoid;
pub(super) mod frame;
#[cfg(feature = "_reader")]
pub(super) mod pam;
#[cfg(feature = "crs")]
mod projection;
#[cfg(feature = "serde")]
mod record;
#[cfg(feature = "_reader")]
pub(super) mod settings;
#[cfg(feature = "_reader")]
pub(super) mod sidecars;
pub(super) mod transform;
pub(super) mod units;
#[cfg(feature = "crs")]
mod wkt;

#[cfg(all(feature = "_reader", not(feature = "crs")))]
pub(super) mod definition {
    use super::crs::Crs;

    pub(crate) fn parse(_: &str) -> Crs {
        let cause = "the file has a coordinate system, which needs groundline's cargo feature `crs`";
        Crs::of(Err(crate::context::unsupported(cause).mended_by(crate::OptionName::Spacing)))
    }
}
