//! The rays of a block's plain strides. A lane whose rays may be blocked is left to the scalar rule.

use super::Block;
use crate::batch::LaneSet;
use crate::batch::RayBlock;
use crate::geometry::PACKET;
use crate::math::greater;
use crate::simd::set_bits;
use crate::{Rays, Status};

impl Block<'_> {
    /// Adds to `doubtful` the `plain` lanes that may meet a wall. Those that are `changing` end on another face.
    pub(super) fn look_for_walls(&self, plain: LaneSet, changing: LaneSet, doubtful: &mut LaneSet) {
        let mut confined = LaneSet::default();
        if self.rules.has_storeys {
            plain.iter().for_each(|lane| confined.add(lane, (!self.is_in_the_open(lane)).into()));
            self.cast(confined, false, doubtful);
        }
        self.cast(changing.without(confined), true, doubtful);
    }

    #[inline]
    fn is_in_the_open(&self, lane: usize) -> bool {
        let ends = [&self.here, &self.next].map(|end| [end.x[lane], end.height[lane], end.z[lane]]);
        self.rules.is_in_the_open(ends, self.heights(lane)[2], self.next.layer[lane])
    }

    /// Where the ray along a stride starts and ends, and then the ray down to the new feet.
    #[inline]
    fn heights(&self, lane: usize) -> [f32; 4] {
        let (feet, height, lift) = (self.here.height[lane], self.next.height[lane], self.lift[lane]);
        let slack = self.rules.slack_at(feet);
        let knee = self.rules.walker.step + slack * 2.0;
        [feet + knee, feet + knee + lift, greater(feet + lift, height) + knee, height + slack]
    }

    /// Casts a packet at a time. Lanes `in_the_open` need no ray down.
    fn cast(&self, lanes: LaneSet, in_the_open: bool, doubtful: &mut LaneSet) {
        let (surveyor, here, next) = (&self.rules.surveyor, &self.here, &self.next);
        let mut lanes = lanes.iter().peekable();
        while lanes.peek().is_some() {
            let (mut numbers, mut columns, mut len) = ([0; PACKET], [[0.0; PACKET]; 8], 0);
            for lane in lanes.by_ref().take(PACKET) {
                let [from_y, y, top, bottom] = self.heights(lane);
                let parts = [here.x[lane], from_y, here.z[lane], next.x[lane], y, next.z[lane], top, bottom];
                columns.iter_mut().zip(parts).for_each(|(column, part)| column[len] = part);
                (numbers[len], len) = (lane, len + 1);
            }
            let [from_x, from_y, from_z, x, y, z, top, bottom] =
                columns.each_ref().map(|column| &column[..len]);
            let along = Rays::between([from_x, from_y, from_z], [x, y, z]);
            // On a grid, the spheres' filter clears nearly all of such short lines for a fraction of a ray's cost.
            let mut blocked = u32::MAX >> (PACKET - len)
                & !if in_the_open {
                    surveyor.caster().filter_spheres(&RayBlock::new(
                        [from_x, from_y, from_z],
                        [x, y, z],
                        true,
                    ))
                } else {
                    0
                };
            if blocked.count_ones() as usize == len {
                blocked = self.blocked(along);
            }
            if !in_the_open {
                blocked |= self.blocked(Rays::between([x, top, z], [x, bottom, z]));
            }
            set_bits(blocked).for_each(|index| doubtful.add(numbers[index], 1));
        }
    }

    /// A bit for each of up to a packet of lines that is not clear.
    fn blocked(&self, lines: Rays<'_>) -> u32 {
        let (surveyor, mut status) = (&self.rules.surveyor, [Status::Hit; PACKET]);
        let status = &mut status[..lines.len()];
        let answered = surveyor.ground.blocked(Rays { backend: surveyor.backend, ..lines }, status);
        debug_assert!(answered.is_ok(), "the rules have checked that the ground takes rays");
        status.iter().rfold(0, |bits, &status| bits << 1 | u32::from(status == Status::Hit))
    }
}
