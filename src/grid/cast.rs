//! Finds the cells that a line may intersect, by a hierarchical walk through the min-max pyramid.
//!
//! Stepping from cell to cell is serial, so the grid is cut into *strips* instead: bands across the line's
//! longer axis in plan, one cell or one pyramid block wide. The line touches about two cells or blocks of
//! each, and a vector tests many strips at once. Strips where it clears the ground are skipped, coarsest
//! level first. The rest are *open*, and their cells get the exact test.

use std::slice::{from_mut, from_ref};

use super::cell::Corners;
use super::clearance::{Flights, Tolerances};
use super::clipped_ray::{COARSE, ClippedRay, Stretch, Strips};
use super::pyramid::{Level, Pyramid};
use super::samples::first_word;
use super::storage::HeightGrid;
use super::surface::Surface;
use crate::batch::Detail;
use crate::geometry::{Intersection, Intersections, Line, PACKET, Packet, RayVector};
use crate::math::vector::{dot, scaled};
use crate::simd::{Engine, Floats, Mask, Scalar, Simd, dispatch, enter, set_bits};

/// The vector of one level's strips that was tested last, kept so that no strip is tested twice.
#[derive(Clone, Copy)]
struct Window {
    first: i32,
    /// A bit for each strip from `first` on that is open.
    open: u32,
}

/// One line's way through the grid.
#[derive(Clone, Copy)]
struct Walk {
    ray: ClippedRay,
    /// The first strip of cells that is still to be tested.
    next: i32,
    /// A bit for each strip of cells from `next` on that is open.
    open: u32,
    /// How many of the pyramid's levels to test. A short line would not repay the coarse ones.
    levels: usize,
    windows: [Window; Pyramid::MAX_LEVELS],
}

impl Walk {
    #[inline(always)]
    fn new(ray: ClippedRay, width: u32, levels: usize) -> Self {
        let strips = (ray.last - ray.first) as u32;
        let useful = if strips < 2 { 0 } else { (strips / (8 * width)).max(1).ilog2() as usize / 2 + 1 };
        let windows = [Window { first: i32::MIN, open: 0 }; Pyramid::MAX_LEVELS];
        Self { ray, next: ray.first, open: u32::MAX, levels: useful.min(levels), windows }
    }

    #[inline(always)]
    fn open_cells<S: Simd>(&self, s: S) -> Strips<S::F> {
        self.ray.strips(s, self.next, 0).only(s.mask(self.open))
    }
}

impl HeightGrid {
    /// Puts a line that starts within the grid's reach, and runs beside a border, on that border. So a vertical ray
    /// meets the ground that a height query finds.
    #[inline(always)]
    pub(crate) fn snap_to_border(&self, line: &mut Line) {
        for (lines, axis) in [(&self.x, 0), (&self.z, 2)] {
            if line.direction[axis] == 0.0 && self.reaches(line.start) {
                line.origin[axis] = line.start[axis].max(lines.origin).min(lines.end).into();
            }
        }
    }

    #[inline(always)]
    fn reaches(&self, [x, _, z]: [f32; 3]) -> bool {
        (self.x.reaches(Scalar.splat(x)) & self.z.reaches(Scalar.splat(z))).any()
    }

    /// Offers every intersection that is still wanted.
    pub(crate) fn cast_line(&self, engine: Engine, line: &Line, intersections: &mut Intersections<'_>) {
        self.start_line(line, intersections);
        Self::cast_lines(engine, 1, &[self], from_ref(line), from_mut(intersections), &mut [None]);
    }

    /// Searches the packet's lines that have a bit in `lanes`, each through a grid of its own, for its first hit.
    pub(crate) fn cast_each(engine: Engine, lanes: u32, grids: &[&Self; PACKET], packet: &mut Packet<'_>) {
        Self::search(engine, lanes, grids, packet, |lane, line, intersections| {
            grids[lane].start_line(line, intersections)
        });
    }

    /// Searches the packet's rays.
    pub(crate) fn cast_packet(&self, engine: Engine, packet: &mut Packet<'_>) {
        let (mut low, mut lanes) = (0, packet.searched);
        dispatch!(engine, |s| {
            for at in s.vectors(if packet.rays.curve.bends() { 0 } else { packet.len() }) {
                let [tried, clear] = enter!(s, self.pass_cells(s, (packet, at)));
                lanes &= !(clear.bits() << at);
                // Rays are mostly like those before them, and long ones should not pay for this.
                if !tried.any() {
                    break;
                }
            }
            for at in s.vectors(packet.len()) {
                if s.mask(lanes >> at).any() {
                    low |= self.may_be_under(s, packet.load(s, at).origin).bits() << at;
                }
            }
        });
        for lane in set_bits(lanes) {
            packet.set_line(lane);
            self.snap_to_border(&mut packet.lines[lane]);
        }
        Self::search(engine, lanes, &[self; PACKET], packet, |lane, line, intersections| {
            if low >> lane & 1 == 1 {
                self.offer_if_buried(line, intersections);
            }
        });
    }

    /// [`Flights::pass_cells`] for a vector of a packet's rays, which must be straight.
    #[inline(always)]
    fn pass_cells<S: Simd>(&self, s: S, (packet, at): (&Packet<'_>, usize)) -> [S::M; 2] {
        let (RayVector { origin: from, direction, length, .. }, tiles) =
            (packet.load(s, at), self.tile().splat(s));
        // A square that underflows only makes the segment longer.
        let square = dot(direction, direction) - f32::MIN_POSITIVE;
        let share = length / square.max(s.splat(0.0)).sqrt();
        let way = scaled(direction, if packet.rays.ends_at_aim { share.min(s.splat(1.0)) } else { share });
        let to = [from[0] + way[0], from[1] + way[1], from[2] + way[2]];
        let place = (from[0].abs() + from[2].abs() + way[0].abs() + way[1].abs() + way[2].abs()) * COARSE;
        let flights = Flights::new(
            &tiles,
            [from, to],
            &Tolerances { place, height: s.splat(0.0), border: s.splat(0.0) },
        );
        flights.pass_cells(
            s,
            &Self::of_lanes(s, self, at),
            s.mask(packet.searched >> at) & square.is_finite(),
        )
    }

    /// `start` offers a lane's buried start.
    #[inline(always)]
    fn search(
        engine: Engine,
        lanes: u32,
        grids: &[&Self; PACKET],
        packet: &mut Packet<'_>,
        start: impl Fn(usize, &Line, &mut Intersections<'_>),
    ) {
        if lanes == 0 {
            return;
        }
        let (lines, mut rooms) = (&packet.lines, [[Intersection::default()]; PACKET]);
        let mut each_line = lines.iter();
        let mut intersections = (rooms.each_mut())
            .map(|room| Intersections::first(each_line.next().unwrap_or(&lines[0]), room, packet.any));
        set_bits(lanes).for_each(|lane| start(lane, &lines[lane], &mut intersections[lane]));
        Self::cast_lines(engine, lanes, grids, lines, &mut intersections, &mut [const { None }; PACKET]);
        set_bits(lanes).for_each(|lane| packet.keep(lane, &intersections[lane]));
    }

    #[inline(always)]
    fn start_line(&self, line: &Line, intersections: &mut Intersections<'_>) {
        if !line.is_sheltered && self.may_bury(line.start) {
            self.offer_if_buried(line, intersections);
        }
    }

    /// False only if a point is surely above the ground, or beside it.
    #[inline(always)]
    pub(crate) fn may_bury(&self, point: [f32; 3]) -> bool {
        self.reaches(point) && self.may_be_under(Scalar, point.map(|part| Scalar.splat(part))).any()
    }

    /// A buried start comes before any other intersection, so it leaves a first hit nothing to walk.
    fn offer_if_buried(&self, line: &Line, intersections: &mut Intersections<'_>) {
        let ground = self.sample_point(line.start[0], line.start[2], Detail::Height);
        self.intersect_start(line, ground, intersections);
    }

    /// Walks each line that has a bit in `lanes` through its grid. `walks` is empty room for them.
    fn cast_lines(
        engine: Engine,
        lanes: u32,
        grids: &[&Self],
        lines: &[Line],
        intersections: &mut [Intersections<'_>],
        walks: &mut [Option<Walk>],
    ) {
        dispatch!(engine, |s| Self::walk(s, lanes, grids, lines, intersections, walks));
    }

    /// The lines take turns, so that each one's cells arrive from memory while the others work.
    #[inline(always)]
    fn walk<S: Simd>(
        s: S,
        lanes: u32,
        grids: &[&Self],
        lines: &[Line],
        intersections: &mut [Intersections<'_>],
        walks: &mut [Option<Walk>],
    ) {
        let mut walking = 0;
        for lane in set_bits(lanes) {
            let Some(ray) = ClippedRay::new(grids[lane], &lines[lane], &intersections[lane]) else {
                continue;
            };
            walking |= 1 << lane;
            if walks[lane].insert(Walk::new(ray, S::WIDTH as u32, grids[lane].pyramid.levels.len())).levels
                > 0
            {
                grids[lane].prefetch_planes(s, &ray);
            }
        }
        while walking != 0 {
            for lane in set_bits(walking) {
                let Some(walk) = &mut walks[lane] else { continue };
                if !enter!(s, grids[lane].skip_to_open_cells(s, walk)) {
                    walking ^= 1 << lane;
                } else if lines.len() > 1 {
                    let [column, row] = walk.open_cells(s).place(&walk.ray);
                    let (grid, cells) = (grids[lane], grids[lane].cell_index(column.to_int(), row.to_int()));
                    s.prefetch(grid.corner_floats(), first_word(grid.packing(s), cells));
                }
            }
            for lane in set_bits(walking) {
                let Some(walk) = &mut walks[lane] else { continue };
                enter!(s, grids[lane].intersect_strips(s, &lines[lane], walk, &mut intersections[lane]));
                walk.next += S::WIDTH as i32;
                walking ^= u32::from(intersections[lane].is_done() | (walk.next > walk.ray.last)) << lane;
            }
        }
    }

    /// Moves on to the next strip of cells that no level rules out, if there is one.
    #[inline(always)]
    fn skip_to_open_cells<S: Simd>(&self, s: S, walk: &mut Walk) -> bool {
        let (ray, next, windows, width) = (&walk.ray, &mut walk.next, &mut walk.windows, S::WIDTH as i32);
        'strips: while *next <= ray.last {
            let mut blocks = u32::MAX;
            for (index, level) in self.pyramid.levels[..walk.levels].iter().enumerate().rev() {
                let (strip, window) = (*next >> level.shift, &mut windows[index]);
                if strip >= window.first + width {
                    let open = match index {
                        0 => self.strips_under_planes(s, ray, strip),
                        _ => strips_within_ranges(s, ray, level, strip),
                    };
                    *window = Window { first: strip, open };
                }
                let ahead = window.open >> (strip - window.first);
                if ahead == 0 {
                    *next = (window.first + width) << level.shift;
                    continue 'strips;
                }
                let strip = strip + ahead.trailing_zeros() as i32;
                *next = (*next).max(strip << level.shift);
                // Beyond the window nothing is known, so all is open.
                blocks = (window.open | u32::MAX << width) >> (strip - window.first);
            }
            // Spreads each of the finest blocks' bits over its strips of cells.
            const FAN: usize = Pyramid::FAN;
            let cells =
                (0..=S::WIDTH / FAN).map(|block| ((blocks >> block & 1) * ((1 << FAN) - 1)) << (block * FAN));
            walk.open = cells.sum::<u32>() >> next.rem_euclid(FAN as i32);
            return true;
        }
        false
    }

    /// Tests a vector of the finest level's strips: one is open if the line may dip under a block's bounding
    /// plane.
    #[inline(always)]
    fn strips_under_planes<S: Simd>(&self, s: S, ray: &ClippedRay, first: i32) -> u32 {
        const SIZE: f32 = Pyramid::FAN as f32;
        let (mut strips, mut open) = (ray.strips(s, first, Pyramid::FAN.ilog2()), s.mask(0));
        let [x, y, z] = ray.tracks;
        while strips.live.any() {
            let ([column, row], Stretch { from, to }) = (strips.place(ray), strips.within(ray, SIZE));
            let plane = self.planes(s, column.to_int(), row.to_int());
            let first = plane.clearance(
                s.splat(x.start) - column * SIZE,
                s.splat(y.start),
                s.splat(z.start) - row * SIZE,
            );
            let gain = plane.gain([s.splat(x.change), s.splat(y.change), s.splat(z.change)]);
            // The clearance is linear along the line, so it is least at one end.
            let least = match ray.bulge(Stretch { from, to }) {
                Some([at_from, at_to, stray]) => {
                    first + (from * gain + at_from).min(to * gain + at_to) - stray
                }
                None => first + (from * gain).min(to * gain),
            };
            open = open | (strips.live & !least.gt(plane.steepness() * ray.blur() + y.margin));
            strips.step_across();
        }
        open.bits()
    }

    /// Filters a vector of strips of cells by their corners' heights, and gives the cells that remain the
    /// exact test.
    #[inline(always)]
    fn intersect_strips<S: Simd>(
        &self,
        s: S,
        line: &Line,
        walk: &mut Walk,
        intersections: &mut Intersections<'_>,
    ) {
        let (mut strips, ray) = (walk.open_cells(s), &mut walk.ray);
        while strips.live.any() {
            let [column, row] = strips.place(ray);
            let stretch = strips.within(ray, 1.0);
            let open = strips.live & !self.clears_cell(s, ray, [column, row], stretch);
            if open.any() {
                let (columns, rows) = (s.spill_int(column.to_int()), s.spill_int(row.to_int()));
                let starts = s.spill(stretch.from);
                for lane in set_bits(open.bits()) {
                    if starts[lane] > ray.end {
                        continue;
                    }
                    self.intersect_cell(line, columns[lane] as usize, rows[lane] as usize, intersections);
                    if intersections.is_done() {
                        return;
                    }
                    ray.shorten(intersections.reach());
                }
            }
            strips.step_across();
        }
    }

    /// Where the line stays surely above or surely below a cell's surface. False if a corner is NaN.
    #[inline(always)]
    fn clears_cell<S: Simd>(
        &self,
        s: S,
        ray: &ClippedRay,
        [column, row]: [S::F; 2],
        stretch: Stretch<S::F>,
    ) -> S::M {
        let Corners { c00, c01, c10, c11 } = self.corners(s, column.to_int(), row.to_int());
        let (rise_x, rise_z) = (c10 - c00, c01 - c00);
        let twist = (c11 - c01) - rise_x;
        let ([x, _, z], [y0, y1, error]) = (ray.tracks, ray.heights(stretch));
        let (u0, u1) = (x.at(stretch.from) - column, x.at(stretch.to) - column);
        let (v0, v1) = (z.at(stretch.from) - row, z.at(stretch.to) - row);
        let above0 = (y0 - c00) - (u0 * rise_x + v0 * (rise_z + u0 * twist));
        let above1 = (y1 - c00) - (u1 * rise_x + v1 * (rise_z + u1 * twist));
        // Only the two ends were tested. Between them a patch is a parabola, which strays from its chord by
        // the sag. Triangles stray from the patch by a further quarter of the twist.
        let folded = f32::from(u8::from(self.surface != Surface::Bilinear));
        let sag = twist.abs() * (((u1 - u0) * (v1 - v0)).abs() + folded) * 0.25;
        let steepness = rise_x.abs() + rise_z.abs() + twist.abs();
        let margin = sag + steepness * ray.blur() + error;
        (above0.gt(margin) & above1.gt(margin)) | (above0.lt(-margin) & above1.lt(-margin))
    }
}

/// Tests a vector of a coarser level's strips: one is open if the line may be within a block's range of
/// heights.
#[inline(always)]
fn strips_within_ranges<S: Simd>(s: S, ray: &ClippedRay, level: &Level, first: i32) -> u32 {
    let mut strips = ray.strips(s, first, level.shift);
    let [from, to, margin] = ray.heights(strips.stretch);
    let (low, high) = (from.min(to) - margin, from.max(to) + margin);
    let mut open = s.mask(0);
    while strips.live.any() {
        let [column, row] = strips.place(ray);
        let block = row.to_int() * level.size[0] as u32 + column.to_int();
        let [least, greatest, ..] = s.gather_quads(level.ranges.as_flattened(), block << 1);
        open = open | (strips.live & !low.gt(greatest) & !high.lt(least));
        strips.step_across();
    }
    open.bits()
}
