//! What goes into a query and what comes out: plain types that know no ground.

mod alignment;
pub mod answers;
mod backend;
mod batch;
mod block;
mod bounds;
mod footprint;
mod hits;
mod layer;
mod normal_field;
mod output;
mod probes;
mod rays;
mod single;
mod spheres;
mod status;

pub use alignment::{Alignment, Orientations, Tilt};
pub use backend::Backend;
pub use batch::Batch;
pub(crate) use block::{BLOCK, CLAMPED, Detail, Found, MAX_SLOPE, Points, Spot};
pub use bounds::Bounds;
pub use footprint::Footprint;
pub use hits::{Hit, Hits};
pub use layer::LayerId;
pub(crate) use normal_field::NormalField;
pub use output::Output;
pub use probes::{Forward, Normals, Probes};
pub(crate) use probes::{Heading, Settings};
pub use rays::{Ray, Rays};
pub use single::{Probe, Sample};
pub use spheres::Spheres;
pub(crate) use spheres::{MAX_RADIUS, is_radius};
pub use status::{Status, Summary};

/// The one NaN that outputs hold. The bits of `f32::NAN` are not promised.
pub(crate) const NAN: f32 = f32::from_bits(0x7fc0_0000);

/// A smoothed value this near its target arrives, instead of dwindling into slow subnormal numbers.
pub(crate) const ARRIVED: f32 = 1e-12;
/// The same for unit vectors, whose rounding is coarser.
pub(crate) const ALIGNED: f32 = 1e-6;
/// Unit vectors whose sum is shorter than this are opposite: no arc between them is the short one.
pub(crate) const OPPOSITE: f32 = 1e-3;
/// A unit vector whose squared length in plan is at most this has no heading of its own.
pub(crate) const NOSE_UP: f32 = 1e-8;

/// What an object or triangle lane holds where there is none.
pub const NO_INDEX: u32 = u32::MAX;
