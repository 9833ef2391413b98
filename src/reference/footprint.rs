//! A body on five feelers.

use super::order::{clamp, max};
use super::pose;
use super::scene::Scene;
use crate::batch::{Footprint, Normals, SurfacePoint};
use crate::math::MAX_SLOPE;

/// The centre's spot, with the slopes of the body and, if it is lifted, its height. `step` is given if the
/// probes pick a storey.
pub(super) fn rest(
    scene: &dyn Scene,
    centre: SurfacePoint,
    [x, z]: [f32; 2],
    (sin, cos): (f32, f32),
    footprint: Footprint,
    step: Option<f32>,
) -> SurfacePoint {
    let feeler = |x: f32, z: f32, distance: f32| {
        let Some(step) = step else { return Some(scene.find(x, z, f32::INFINITY, Normals::Face)?.height) };
        [step, step + distance].into_iter().find_map(|reach| {
            let height = scene.find(x, z, centre.height + reach, Normals::Face)?.height;
            (centre.height - reach <= height && height <= centre.height + reach).then_some(height)
        })
    };
    let own = pose::in_body([centre.slope_x, centre.slope_z], (sin, cos));
    let axes = [(footprint.length, [sin, cos], own[0]), (footprint.width, [cos, -sin], own[1])];
    let mut lift = 0.0;
    let slopes = axes.map(|(size, [toward_x, toward_z], own)| {
        let half = size * 0.5;
        let [back, front] = [-half, half].map(|run| {
            let height = feeler(x + run * toward_x, z + run * toward_z, half).filter(|_| half > 0.0);
            (height.map(|height| height - centre.height), run)
        });
        let [back_slope, front_slope] = [back, front]
            .map(|(rise, run)| clamp(rise.map_or(own, |rise| rise / run), -MAX_SLOPE, MAX_SLOPE));
        let gentler = if (back_slope < 0.0) != (front_slope < 0.0) {
            0.0
        } else if back_slope.abs() < front_slope.abs() {
            back_slope
        } else {
            front_slope
        };
        let limit = footprint.slope_limit;
        let slope = clamp((back_slope + front_slope) * 0.5, gentler - limit, gentler + limit);
        for (rise, run) in [back, front] {
            lift = rise.map_or(lift, |rise| max(rise - slope * run, lift));
        }
        slope
    });
    let [slope_x, slope_z] = pose::in_world(slopes, (sin, cos));
    SurfacePoint {
        height: if footprint.lift { centre.height + lift } else { centre.height },
        slope_x,
        slope_z,
        ..centre
    }
}
