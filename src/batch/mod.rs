//! What goes into a query and what comes out: plain types that know no ground.

mod alignment;
pub mod answers;
mod block;
mod bounds;
mod footprint;
mod hits;
mod normal_field;
mod output;
mod owned;
mod probes;
mod rays;
mod single;
mod spheres;
mod status;

pub use alignment::{Alignment, Orientations, Tilt};
pub(crate) use block::{BLOCK, CLAMPED, Detail, Found, Points, SurfacePoint};
pub use bounds::Bounds;
pub use footprint::Footprint;
pub use hits::{Hit, Hits};
pub(crate) use normal_field::NormalField;
pub use output::Output;
pub use owned::Batch;
pub use probes::{Forward, Normals, Probes};
pub(crate) use probes::{Heading, Settings};
pub use rays::{Ray, Rays};
pub use single::{Probe, Sample};
pub use spheres::Spheres;
pub(crate) use spheres::{MAX_RADIUS, is_radius};
pub use status::{Status, Summary};
