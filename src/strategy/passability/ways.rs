//! The ways between cells: ledges and walls, and floors overhead that none leads to.

use super::judge::{Judge, Row};
use super::settings::{Passability, Passage};
use crate::{Error, NO_INDEX, Outcome, Probe, Sample, Status, Walker};

/// The most cells across a floor that is known for an island. A wider one may be a bridge whose ends are out of sight.
pub(super) const ISLAND: usize = 8;

impl Judge<'_> {
    /// The greatest rise on the way to a cell.
    pub(super) fn reach(&self, [x, z]: [f32; 2]) -> f32 {
        self.unit.step + self.grade * (x * x + z * z).sqrt()
    }

    pub(super) fn floor_below(&self, [x, z]: [f32; 2], ceiling: f32) -> Option<Sample> {
        let floor = self.ground.sample_at(Probe::new(x, z).below(ceiling.next_down(), 0.0));
        (floor.status == Status::Hit).then_some(floor)
    }

    /// Whether a floor is more than the unit's height above another.
    pub(super) fn is_overhead(&self, place: [f32; 2], floor: f32) -> bool {
        self.floor_below(place, floor - self.unit.height).is_some()
    }

    /// A flood fill over the highest floors that are overhead. It ends at a way up to them, or once it is too wide for an island.
    /// `seen` has a bit for each cell around the `start`.
    pub(super) fn has_way_on(
        &self,
        start: [usize; 2],
        cell: [usize; 2],
        floor: f32,
        seen: &mut [u32; 2 * ISLAND + 1],
    ) -> bool {
        let bit = |[x, z]: [usize; 2]| (z + ISLAND - start[1], 1 << (x + ISLAND - start[0]));
        seen[bit(cell).0] |= bit(cell).1;
        let (columns, rows) =
            seen.iter().fold((0, 0), |(all, rows), &row| (all | row, rows + u32::from(row != 0)));
        columns.count_ones().max(rows) as usize > ISLAND
            || [[1, 1], [0, 1], [1, 0], [-1, 1], [-1, 0], [1, -1], [0, -1], [-1, -1]].into_iter().any(|way| {
                let next @ [x, z] = [0, 1].map(|axis| cell[axis].wrapping_add_signed(way[axis]));
                if x >= self.raster.columns()
                    || z >= self.raster.rows()
                    || seen[bit(next).0] & bit(next).1 != 0
                {
                    return false;
                }
                let back = [0, 1].map(|axis| -way[axis] as f32 * self.raster.axes[axis].spacing);
                let (place, reach) = (self.raster.position(x, z), self.reach(back));
                let beside = match self.floor_below(place, f32::MAX) {
                    Some(top)
                        if self.is_deck(top.height, top.slope, top.object)
                            && self.is_overhead(place, top.height) =>
                    {
                        return (top.height - floor).abs() <= reach
                            && self.has_way_on(start, next, top.height, seen);
                    }
                    Some(top) if top.height - floor > reach => self.floor_below(place, floor + reach),
                    top => top,
                };
                beside.is_some_and(|Sample { height, slope, object, .. }| {
                    let walks =
                        || self.walk([place[0], height, place[1]], back, floor).is_ok_and(|end| end.1);
                    (floor - height <= reach && (object == NO_INDEX || slope <= self.unit.max_slope))
                        && ((floor - height).abs() <= self.unit.step || walks())
                })
            })
    }

    /// What a walker meets on its way to the next cell, and whether it arrives on the `floor` there.
    fn walk(&self, mut feet: [f32; 3], way @ [x, z]: [f32; 2], floor: f32) -> Result<(Outcome, bool), Error> {
        let Passability { max_slope, step, backend, .. } = *self.unit;
        let walker = Walker::new().step(step).max_drop(step).max_slope(max_slope);
        let walker = Walker { backend, ..walker.stride((0.5 * step).max((x * x + z * z).sqrt() / 32.0)) };
        let outcome = walker.walk_one(self.ground, &mut feet, way)?;
        Ok((outcome, outcome == Outcome::Moved && feet[1] >= floor - step))
    }

    /// What an open cell comes to, as it is reached from the open ones beside it. Among props a walker tells stairs from a
    /// ledge, and finds the walls that the cell's own test passes over: those on its border, and low ones on a slope or a prop.
    pub(super) fn ways_in(
        &self,
        window: &[Row; 3],
        lane: usize,
        [column, row]: [usize; 2],
    ) -> Result<Passage, Error> {
        let (own, step, [x, z]) = (&window[1], self.unit.step, self.raster.axes.map(|axis| axis.spacing));
        let (floor, mut passage) = (own.floors[lane], Passage::Open);
        for (other, down) in window.iter().zip([-z, 0.0, z]) {
            for (beside, across) in [(lane.wrapping_sub(1), -x), (lane, 0.0), (lane + 1, x)] {
                if other.passages.get(beside) != Some(&Passage::Open) {
                    continue;
                }
                let rise = floor - other.floors[beside];
                if rise <= step && !own.near_props.has(lane) {
                    continue;
                } else if rise > self.reach([across, down]) {
                    return Ok(Passage::Ledge);
                }
                let is_on_props = own.on_props.has(lane) || other.on_props.has(beside);
                let may_be_ledge = rise > step && is_on_props;
                let may_be_walled = own.near_props.has(lane)
                    && (across == 0.0) != (down == 0.0)
                    && (rise >= -step || !is_on_props);
                if may_be_ledge || may_be_walled {
                    let [x, z] = self.raster.position(column, row);
                    match self.walk([x + across, other.floors[beside], z + down], [-across, -down], floor)? {
                        (_, false) if may_be_ledge => return Ok(Passage::Ledge),
                        (Outcome::Wall | Outcome::TooHigh, _) => passage = Passage::Blocked,
                        _ => {}
                    }
                }
            }
        }
        Ok(passage)
    }
}
