//! The exact test and the answers of a whole packet of straight rays, each against a triangle of its own.
//!
//! They are the scalar formulas in loops with no branch, which the compiler vectorises. So they give the same bits, and f64 needs
//! no lane type.

use super::intersections::{Intersection, Intersections};
use super::line::Line;
use super::packet::{PACKET, Packet};
use super::triangle::Triangle;
use crate::batch::{Hit, Ray};
use crate::simd::{Engine, MAX_WIDTH, Mask, SMALL, Simd, dispatch, set_bits};

/// A triangle for each of some lanes of a packet.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Trials {
    /// By corner, then by axis.
    corners: [[[f32; PACKET]; 3]; 3],
    triangles: [u32; PACKET],
    pub(crate) lanes: u32,
}

impl Trials {
    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, Triangle(corners): Triangle, number: u32) {
        let columns = self.corners.as_flattened_mut().iter_mut();
        columns.zip(corners.as_flattened()).for_each(|(column, &part)| column[lane] = part);
        (self.triangles[lane], self.lanes) = (number, self.lanes | 1 << lane);
    }

    /// Gives one triangle to some lanes, which must have none.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, s: S, lanes: u32, Triangle(corners): Triangle, number: u32) {
        for at in s.vectors(PACKET) {
            let given = s.mask(lanes >> at);
            for (column, &part) in self.corners.as_flattened_mut().iter_mut().zip(corners.as_flattened()) {
                let parts = given.select(s.splat(part), s.load(column, at));
                s.store(column, at, parts);
            }
            let numbers = given.select(s.splat_int(number), s.load_int(&self.triangles, at));
            s.store_int(&mut self.triangles, at, numbers);
        }
        self.lanes |= lanes;
    }

    #[inline(always)]
    fn triangle(&self, lane: usize) -> Triangle {
        let corner = |[x, y, z]: &[[f32; PACKET]; 3]| [x[lane], y[lane], z[lane]];
        Triangle([corner(&self.corners[0]), corner(&self.corners[1]), corner(&self.corners[2])])
    }
}

/// The distances, points and normals of a packet's hits.
pub(crate) struct Answers([[f32; PACKET]; 7]);

impl Answers {
    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Hit {
        let [distance, x, y, z, normal_x, normal_y, normal_z] = &self.0;
        let (point, normal) = ([x[lane], y[lane], z[lane]], [normal_x[lane], normal_y[lane], normal_z[lane]]);
        Hit { distance: distance[lane], point, normal, ..Hit::BLOCKED }
    }
}

/// These are for lanes that are searched on a mesh, whose origins are never moved.
impl Packet<'_> {
    /// Gives the trials the exact test, and empties them. Returns those of their lanes that now have a hit.
    #[inline(never)]
    pub(crate) fn settle(&mut self, engine: Engine, trials: &mut Trials) -> u32 {
        let (lanes, mut places) = (std::mem::take(&mut trials.lanes), [0.0; PACKET]);
        dispatch!(engine, |s| self.each_line(
            s,
            lanes,
            #[inline(always)]
            |lane, line| places[lane] = trials.triangle(lane).meet_clearly(line),
        ));
        for lane in set_bits(lanes) {
            let (t, triangle) = (places[lane], trials.triangles[lane]);
            if t.is_finite() {
                self.keep_nearer(lane, &Intersection { t, triangle, on_edge: false });
            } else if t.is_nan() {
                self.settle_doubt(lane, trials);
            }
        }
        lanes & self.hit
    }

    #[inline(never)]
    fn settle_doubt(&mut self, lane: usize, trials: &Trials) {
        self.set_line(lane);
        let mut room = [Intersection::default()];
        let mut intersections = Intersections::nearest(&self.lines[lane], &mut room);
        trials.triangle(lane).intersect(&self.lines[lane], trials.triangles[lane], &mut intersections);
        self.keep(lane, &intersections);
    }

    /// The distance of each lane's hit.
    #[inline(always)]
    pub(crate) fn distances<S: Simd>(&self, s: S) -> [f32; PACKET] {
        let (places, mut distances) = (self.places(), [0.0; PACKET]);
        self.each_line(
            s,
            self.hit,
            #[inline(always)]
            |lane, line| {
                distances[lane] = line.distance_to(&Intersection { t: places[lane], ..Default::default() })
            },
        );
        distances
    }

    /// The answers for the hits, given their triangles.
    #[inline(always)]
    pub(crate) fn answers<S: Simd>(&self, s: S, trials: &Trials) -> Answers {
        let (places, mut answers) = (self.places(), [[0.0; PACKET]; 7]);
        self.each_line(
            s,
            self.hit,
            #[inline(always)]
            |lane, line| {
                let (t, [distance, x, y, z, normal_x, normal_y, normal_z]) = (places[lane], &mut answers);
                let hit_point = trials.triangle(lane).hit_point(line.at(t));
                let hit = line.hit(&Intersection { t, ..Default::default() }, &hit_point, 0);
                (distance[lane], [x[lane], y[lane], z[lane]]) = (hit.distance, hit.point);
                [normal_x[lane], normal_y[lane], normal_z[lane]] = hit.normal;
            },
        );
        Answers(answers)
    }

    #[inline(always)]
    fn places(&self) -> [f64; PACKET] {
        let mut places = [0.0; PACKET];
        places.iter_mut().zip(&self.nearest).for_each(|(place, nearest)| *place = nearest.t);
        places
    }

    /// Visits at least the `lanes`.
    #[inline(always)]
    fn each_line<S: Simd>(&self, s: S, lanes: u32, mut visit: impl FnMut(usize, &Line)) {
        for start in (0..PACKET / MAX_WIDTH).map(|half| half * MAX_WIDTH) {
            let (lanes, mut columns) = (u32::from((lanes >> start) as u16), [[0.0; MAX_WIDTH]; 7]);
            if lanes == 0 {
                continue;
            }
            for at in s.vectors(MAX_WIDTH) {
                for (column, part) in columns.iter_mut().zip(self.columns(s, start + at)) {
                    s.store(column, at, part);
                }
            }
            let ([x, y, z, aim_x, aim_y, aim_z, lengths], ends_at_aim) = (&columns, self.rays.ends_at_aim);
            for row in 0..MAX_WIDTH {
                // A small build is not vectorised.
                if !SMALL || lanes >> row & 1 == 1 {
                    let ray = Ray::new([x[row], y[row], z[row]], [aim_x[row], aim_y[row], aim_z[row]]);
                    visit(start + row, &Line::unmoved(&Ray { ends_at_aim, ..ray.length(lengths[row]) }));
                }
            }
        }
    }
}
