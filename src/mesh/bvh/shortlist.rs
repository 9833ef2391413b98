//! The triangles that each sphere of a packet may touch.

use crate::geometry::ray::PACKET;
use crate::geometry::sphere::Candidates;
use crate::simd::MAX_WIDTH;

#[derive(Clone, Copy)]
pub(crate) struct Shortlist {
    pub(in crate::mesh) candidates: Candidates,
    /// For each candidate, its leaf times the slots in a leaf, plus its slot.
    pub(in crate::mesh) places: [u32; MAX_WIDTH],
}

pub(crate) struct Shortlists {
    lists: [Option<Shortlist>; PACKET],
    /// The lanes whose list holds all that they may touch.
    pub(super) complete: u32,
    /// The lanes whose list was begun for this packet.
    pub(super) begun: u32,
}

impl Shortlists {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { lists: [const { None }; PACKET], complete: 0, begun: 0 }
    }

    #[inline]
    pub(crate) fn get(&self, lane: usize) -> Option<&Shortlist> {
        self.lists[lane].as_ref().filter(|_| (self.complete & self.begun) >> lane & 1 == 1)
    }

    #[inline]
    pub(super) fn push(&mut self, lane: usize, place: u32, bound: f32) {
        let list = match &mut self.lists[lane] {
            Some(list) if self.begun >> lane & 1 == 1 => list,
            stale => stale.insert(Shortlist { candidates: Candidates::new(), places: [0; MAX_WIDTH] }),
        };
        self.begun |= 1 << lane;
        match list.candidates.push(bound) {
            Some(index) => list.places[index] = place,
            None => self.complete &= !(1 << lane),
        }
    }
}
