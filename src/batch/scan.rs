//! The inputs of a scan.

use super::output::Output;
use super::probes::Probes;
use crate::Error;

/// A pattern of points around each of a batch of units, for [`Ground::scan`](crate::Ground::scan): wheels, feet, or
/// a robot's height scanner.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Scan<'a> {
    pub(crate) probes: Probes<'a>,
    pub(crate) offsets: &'a [[f32; 2]],
}

impl<'a> Scan<'a> {
    /// The units, and each point's place along a unit's own x and z axes, which turn with its heading.
    ///
    /// With [`below`](Probes::below), each point is on its unit's storey, as a [footprint](crate::Footprint)'s feeler
    /// is; but a cliff or a pit counts, however high or deep. The offset and the fallback hold for every point.
    #[inline]
    pub fn new(units: Probes<'a>, offsets: &'a [[f32; 2]]) -> Self {
        Self { probes: units, offsets }
    }

    /// The units before `index` and the rest. Split the heights at `index` times the count of offsets.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (front, back) = self.probes.split_at(index);
        (Self { probes: front, ..self }, Self { probes: back, ..self })
    }

    pub(crate) fn check(&self, heights: usize) -> Result<(), Error> {
        self.probes.check()?;
        Output::new().check(&self.probes)?;
        if self.probes.settings.footprint.is_some() {
            return Err(Error::setting("footprint", format_args!("set"), "left out of a scan"));
        }
        if let Some(offset) = self.offsets.iter().find(|[x, z]| !(x.is_finite() && z.is_finite())) {
            return Err(Error::setting("an offset of the scan", offset, "finite"));
        }
        Error::check_length("heights", heights, self.probes.len().saturating_mul(self.offsets.len()))
    }
}
