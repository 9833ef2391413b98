//! Where a terrain's layers stand, in f64, and the anchor that follows them.
//!
//! Along each axis, the anchor is 0 while an enabled layer is near zero, and else beside one of them. It moves only
//! when it must, since every layer is then placed again.

use std::collections::BTreeMap;

use groundline::Placement;

use crate::anchor::{Anchor, FARTHEST, ROUGH, Site, local, near};

/// A layer's settings as the caller gave them, in the library's axes.
#[derive(Clone, Copy)]
pub struct Place {
    pub site: Site,
    pub offset: [f64; 3],
    pub yaw: f64,
    pub scale: f64,
    pub is_enabled: bool,
}

impl Place {
    /// Where the ground's anchor lands.
    fn origin(&self) -> [f64; 2] {
        let ([x, z], offset) = (self.site.anchor.map(|part| part * self.scale), self.offset);
        // The library makes a near quarter turn exact. A yaw or a scale that it will refuse must not spoil the offset.
        let (sin, cos) = match self.yaw.sin_cos() {
            _ if [x, z] == [0.0; 2] || !(self.yaw + self.scale).is_finite() => return [offset[0], offset[2]],
            (sin, cos) if sin.abs().min(cos.abs()) < 1e-6 => (sin.round(), cos.round()),
            turn => turn,
        };
        [offset[0] + (x * cos + z * sin), offset[2] + (z * cos - x * sin)]
    }

    pub fn placement(&self, anchor: Anchor) -> Placement {
        let [x, z] = self.origin();
        let offset = [local(x, anchor[0]), self.offset[1] as f32, local(z, anchor[1])];
        Placement::new(offset).yaw(self.yaw as f32).scale(self.scale as f32)
    }

    /// How far the ground is from a coordinate, at least.
    fn gap(&self, axis: usize, at: f64) -> f64 {
        (self.origin()[axis] - at).abs() - self.site.reach * self.scale
    }

    fn is_near(&self, axis: usize, at: f64) -> bool {
        self.gap(axis, at) <= near(self.site.cell * self.scale)
    }

    /// A sea that spans the map is as well off with one anchor as with another.
    fn has_a_say(&self) -> bool {
        let is_on_the_map = self.origin().iter().all(|part| part.abs() < FARTHEST);
        self.is_enabled && is_on_the_map && self.site.reach * self.scale < ROUGH
    }

    /// Whether f32 is rough where the layer is, even beside its own cells: a step of 1/128 of one or more.
    pub fn is_stray(&self, anchor: Anchor) -> bool {
        let limit = ROUGH.max(self.site.cell * self.scale * 131_072.0);
        (0..2).any(|axis| self.gap(axis, anchor[axis]) > limit)
    }
}

#[derive(Default)]
pub struct Layout {
    /// By the layers' numbers.
    pub places: BTreeMap<u32, Place>,
    /// For each axis, the layer that was last found near the anchor, which saves a search.
    keepers: [u32; 2],
    strays: usize,
}

impl Layout {
    /// Whether an enabled layer is too far from the anchor to be answered for.
    pub fn is_spread(&self) -> bool {
        self.strays > 0
    }

    /// Records a layer's new place, or its removal, and gives the anchor that the terrain should then have.
    pub fn set(&mut self, layer: u32, place: Option<Place>, anchor: Anchor) -> Anchor {
        let old = match place {
            Some(place) => self.places.insert(layer, place),
            None => self.places.remove(&layer),
        };
        let [lost, gained] =
            [old, place].map(|place| place.is_some_and(|place| place.is_enabled && place.is_stray(anchor)));
        self.strays = self.strays + usize::from(gained) - usize::from(lost);
        [0, 1].map(|axis| {
            let at = anchor[axis];
            let wants_zero = |new: Place| new.is_near(axis, 0.0) || new.gap(axis, 0.0) < new.gap(axis, at);
            let must_move = at != 0.0 && place.filter(Place::has_a_say).is_some_and(wants_zero);
            if must_move || !self.has_keeper(axis, at) { self.choose(axis, at) } else { at }
        })
    }

    /// Takes note that the anchor has moved.
    pub fn recount(&mut self, anchor: Anchor) {
        self.strays = self.places.values().filter(|place| place.is_enabled && place.is_stray(anchor)).count();
    }

    fn has_keeper(&mut self, axis: usize, at: f64) -> bool {
        let mut candidates = self.places.get_key_value(&self.keepers[axis]).into_iter().chain(&self.places);
        let keeper = candidates.find(|(_, place)| place.has_a_say() && place.is_near(axis, at));
        keeper.map(|(&layer, _)| self.keepers[axis] = layer).is_some()
    }

    /// The layer that is nearest to zero, if all are far to one side of it. None is then worse off than with 0.
    fn choose(&self, axis: usize, at: f64) -> f64 {
        // Edits still reach layers that are disabled.
        if !self.places.values().any(|place| place.is_enabled) {
            return at;
        }
        let origins = (self.places.values().filter(|place| place.has_a_say()))
            .map(|place| if place.is_near(axis, 0.0) { 0.0 } else { place.origin()[axis] });
        let range = origins.map(|at| [at, at]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
        range.map_or(0.0, |[low, high]| 0.0_f64.clamp(low, high))
    }
}
