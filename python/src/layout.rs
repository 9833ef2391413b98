//! Where a terrain's layers stand, in f64, and the anchor that follows them.
//!
//! Along each axis, the anchor is 0 while an enabled layer is near zero, and else beside one of them. It moves only
//! when it must, since every layer is then placed again.

use std::collections::BTreeMap;

use crate::anchor::Anchor;
use crate::place::Place;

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

    /// Records layers' new places, or their removal, and gives the anchor that the terrain should then have.
    pub fn set(&mut self, changes: impl IntoIterator<Item = (u32, Option<Place>)>, anchor: Anchor) -> Anchor {
        let mut must_move = [false; 2];
        for (layer, place) in changes {
            let old = match place {
                Some(place) => self.places.insert(layer, place),
                None => self.places.remove(&layer),
            };
            let [lost, gained] = [old, place]
                .map(|place| place.is_some_and(|place| place.is_enabled && place.is_stray(anchor)));
            self.strays = self.strays + usize::from(gained) - usize::from(lost);
            for (axis, at) in anchor.into_iter().enumerate() {
                let wants_zero =
                    |new: Place| new.is_near(axis, 0.0) || new.gap(axis, 0.0) < new.gap(axis, at);
                must_move[axis] |= at != 0.0 && place.filter(Place::has_a_say).is_some_and(wants_zero);
            }
        }
        [0, 1].map(|axis| {
            let at = anchor[axis];
            if must_move[axis] || !self.has_keeper(axis, at) { self.choose(axis, at) } else { at }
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
            .map(|place| if place.is_near(axis, 0.0) { 0.0 } else { place.along(axis) });
        let range = origins.map(|at| [at, at]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
        range.map_or(0.0, |[low, high]| 0.0_f64.clamp(low, high))
    }
}
