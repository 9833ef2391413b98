//! What goes into a query and what comes out: plain types that know no ground.

mod alignment;
mod amount;
pub mod answers;
mod areas;
mod block;
mod bodies;
mod bounds;
mod columns;
mod curve;
mod footprint;
mod hits;
mod lane_set;
mod normal_field;
mod output;
mod probes;
mod rays;
mod scan;
mod sight;
mod single;
mod sites;
mod spheres;
mod status;

pub use alignment::{Alignment, Orientations, Tilt};
pub(crate) use amount::{Amount, MAX_RADIUS, Rule, is_radius};
pub use areas::Areas;
pub(crate) use areas::{Area, AreaColumns, Wants};
pub(crate) use block::{
    BLOCK, CLAMPED, Detail, Found, Points, Sink, Storeys, SurfacePoint, SurfaceVector, chunks,
    gather_ceilings,
};
pub use bodies::Bodies;
pub use bounds::Bounds;
pub(crate) use columns::{Coded, coded_columns, plain_columns};
pub(crate) use curve::Curve;
pub use footprint::Footprint;
pub(crate) use footprint::HALVINGS;
pub(crate) use hits::Needs;
pub use hits::{Hit, Hits};
pub(crate) use lane_set::LaneSet;
pub(crate) use normal_field::NormalField;
pub use output::Output;
pub use probes::{Forward, Normals, Probes};
pub(crate) use probes::{Heading, OwnSettings, Settings};
pub(crate) use rays::RayBlock;
pub use rays::{Ray, Rays};
pub use scan::Scan;
pub(crate) use sight::{Eye, Sight};
pub use single::{Probe, Sample};
pub use sites::Sites;
pub(crate) use sites::{SITES, Site, SiteColumns};
pub use spheres::{Ball, Spheres};
pub use status::{Status, Summary};
