//! What walkers and characters share: the ground's heights, and the surfaces around each body.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;
use std::slice::from_ref;

use glam::{Vec2, Vec3};

use crate::batch::{LaneSet, Sample};
use crate::collide::body::{BODIES, Block, Cylinder, Measures, Nearby, Surroundings, Underfoot, Wall};
use crate::math::trig;
use crate::query::View;
use crate::reference::body::Everything;
use crate::simd::{NAN, Runner, SMALL};
use crate::{Backend, Error, Ground, Hit, LayerId, NO_INDEX, Output, Probe, Probes, Ray};

/// A unit with no slope limit must still not look so far up that it finds the storey above.
const MAX_CLIMB: f32 = 4.0;
/// Fewer lanes on gentle meshes do not repay two height queries.
const LEAST_SHEETS: usize = 3;

/// A ground, the back end to ask it with, and the steepest slope that can be walked.
#[derive(Clone, Copy)]
pub(super) struct Survey<'a> {
    pub(super) ground: View<'a>,
    backend: Option<Backend>,
    pub(super) runner: Runner,
    /// The least y of a normal that can be walked on.
    pub(super) cos: f32,
    /// The rise over run of that slope, at most [`MAX_CLIMB`].
    pub(super) climb: f32,
}

/// A block of bodies, on the kernels or on the reference.
#[allow(clippy::large_enum_variant, reason = "a query does not allocate")]
pub(super) enum Crowd<'a> {
    Kernels(Block<'a>),
    Reference(Everything<'a>),
}

impl<'a> Survey<'a> {
    pub(super) fn new(ground: View<'a>, backend: Option<Backend>, max_slope: f32) -> Result<Self, Error> {
        let max_slope = if max_slope == f32::INFINITY { FRAC_PI_2 } else { max_slope };
        Error::check_angle("max slope", max_slope, FRAC_PI_2)?;
        let (sin, cos) = trig::sin_cos_one(max_slope);
        let climb = if sin < cos * MAX_CLIMB { sin / cos } else { MAX_CLIMB };
        Ok(Self { ground, backend, runner: Runner::choose(backend)?, cos, climb })
    }

    /// The highest ground at or below each point, or else the lowest. Its height is NaN if there is none.
    pub(super) fn look(&self, [x, y, z]: [&[f32]; 3], output: Output<'_>) {
        let mut probes = Probes::new(x, z).below(y, 0.0).fallback(NAN);
        probes.settings.backend = self.backend;
        let answered = self.ground.sample(probes, output);
        debug_assert!(answered.is_ok(), "the back end was checked, and the columns are our own");
    }

    /// [`look`](Self::look) for one point.
    #[inline]
    pub(super) fn look_at(&self, Vec3 { x, y, z }: Vec3) -> Sample {
        if let Runner::Kernels(_) = self.runner {
            // It is inlined, so that the angles are never worked out.
            return self.ground.sample_at(Probe::new(x, z).below(y, 0.0).fallback(NAN));
        }
        let mut sample = Sample::invalid(NAN);
        self.look([from_ref(&x), from_ref(&y), from_ref(&z)], sample.as_output());
        sample
    }

    pub(super) fn cast_one(&self, ray: Ray) -> Hit {
        Ground::cast_one(&self.ground, ray)
    }

    /// The height of the grid that a point is buried under. It is in a cave instead if a mesh lies between the two, or
    /// is the floor below it.
    #[inline(never)]
    pub(super) fn buried_under(&self, point: Vec3) -> Option<f32> {
        let floor = self.look_at(point);
        let is_over_mesh = floor.height <= point.y && floor.object != NO_INDEX;
        let above = (!is_over_mesh).then(|| self.ground.overlap_one(point.into(), 0.0))?;
        (above.distance < 0.0).then_some(above.point[1])
    }

    /// The nearest part of a grid over a cylinder's bottom, if it is solid below: a higher tile's edge is a wall.
    pub(super) fn cliff(
        &self,
        (near, origin): (&mut dyn Surroundings<'a>, Vec3),
        within: Cylinder,
        (knee, skin): (f32, f32),
    ) -> Option<Wall<'a>> {
        let cliff = near.grid_above(within)?;
        let inside = within.centre + cliff.offset + cliff.offset.normalize_or_zero() * (2.0 * skin);
        self.buried_under(origin + Vec3::new(inside.x, knee, inside.y)).and(Some(cliff))
    }

    /// Answers those of a block's `lanes` that stand on the highest of the gentle sheets around them, and gives them. A
    /// height query at each end of a move is then all that it takes.
    #[inline(never)]
    fn follow_sheets(&self, block: &mut Block<'a>, lanes: LaneSet) -> LaneSet {
        let (mut looks, mut open) = (Looks::new(), LaneSet::default());
        looks.take(self, lanes.iter().map(|lane| block.looks(lane)[0]), |_| Output::new());
        for (row, lane) in lanes.iter().enumerate() {
            open.add(lane, block.begins_at(lane, looks.ground(row).0).into());
        }
        let (mut layers, mut materials) = ([LayerId::NONE; BODIES], [0; BODIES]);
        looks.take(self, open.iter().map(|lane| block.looks(lane)[1]), |len| {
            Output::new().layer(&mut layers[..len]).material(&mut materials[..len])
        });
        for (row, lane) in open.iter().enumerate() {
            block.end_on(lane, looks.ground(row), Underfoot::Named(layers[row], materials[row]));
        }
        open
    }

    /// Runs `work` on the surroundings of one body.
    #[inline(never)]
    pub(super) fn alone<R>(&self, work: impl FnOnce(&mut dyn Surroundings<'a>) -> R) -> R {
        match self.runner.compiled() {
            Runner::Kernels(engine) => work(&mut Nearby::new(self.ground, engine)),
            Runner::Reference => work(&mut Everything::new(self.ground)),
        }
    }

    /// Not inlined, or the copies that it makes would stay on the stack under every query.
    #[inline(never)]
    pub(super) fn crowd(&self, measures: Measures) -> Crowd<'a> {
        match self.runner.compiled() {
            Runner::Kernels(engine) => Crowd::Kernels(Block::new(self.ground, engine, measures)),
            Runner::Reference => Crowd::Reference(Everything::new(self.ground)),
        }
    }
}

impl<'a> Crowd<'a> {
    /// The broad phase of as many of the `waiting` lanes as a block holds, once `fill` has given it their moves. Gives the lanes
    /// that it has taken, and those of their rows that are not known to be on open ground.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        survey: &Survey<'a>,
        waiting: &mut Range<usize>,
        fill: impl Fn(&mut Block<'a>, Range<usize>),
    ) -> Option<(Range<usize>, LaneSet)> {
        let (start, mut len, mut open) = (waiting.start, waiting.len().min(BODIES), LaneSet::default());
        if len == 0 {
            return None;
        }
        if let Self::Kernels(block) = self {
            open = loop {
                len = len.min(block.capacity);
                fill(block, start..start + len);
                if let Some(open) = block.search(len) {
                    break open;
                }
            };
            let lanes = LaneSet::first(len).without(open).without(block.rough());
            // Ground that a grid extends beyond its border is in no broad phase.
            if lanes.len() >= LEAST_SHEETS && !survey.ground.clamps() {
                open = open.with(survey.follow_sheets(block, lanes));
            }
        }
        waiting.start += len;
        Some((start..start + len, LaneSet::first(len).without(open)))
    }

    /// Whether one of those is on open ground after all.
    #[inline(always)]
    pub(super) fn is_open(&mut self, lane: usize) -> bool {
        if let Self::Kernels(block) = self { block.is_open(lane) } else { false }
    }

    /// Whether one of those is in the air throughout, with nothing within `margin` under it.
    #[inline(always)]
    pub(super) fn is_aloft(&mut self, lane: usize, margin: f32) -> bool {
        if let Self::Kernels(block) = self { block.is_aloft(lane, margin) } else { false }
    }

    /// What holds the answers of the lanes on open ground.
    #[inline(always)]
    pub(super) fn block(&self) -> Option<&Block<'a>> {
        if let Self::Kernels(block) = self { Some(block) } else { None }
    }

    /// Those of a lane whose feet and radius these are.
    #[inline]
    pub(super) fn surroundings(&mut self, lane: usize, feet: Vec3, radius: f32) -> &mut dyn Surroundings<'a> {
        match self {
            Self::Kernels(block) => block.surroundings(lane, feet, radius),
            Self::Reference(_) if SMALL => unreachable!(),
            Self::Reference(everything) => {
                everything.restart(feet, radius, LayerId::NONE);
                everything
            }
        }
    }
}

/// The x, y and z of a block's places to look down from, and the height and normal of the ground there.
pub(super) struct Looks([[f32; BODIES]; 7]);

impl Looks {
    #[inline(always)]
    pub(super) const fn new() -> Self {
        Self([[0.0; BODIES]; 7])
    }

    /// Takes the places through one [query](Survey::look). Given their count, `more` names any other columns that are wanted.
    #[inline(always)]
    pub(super) fn take<'o>(
        &'o mut self,
        survey: &Survey<'_>,
        places: impl Iterator<Item = [f32; 3]>,
        more: impl FnOnce(usize) -> Output<'o>,
    ) {
        let ([x, y, z, ..], mut len) = (&mut self.0, 0);
        for place in places {
            ([x[len], y[len], z[len]], len) = (place, len + 1);
        }
        let [x, y, z, height, nx, ny, nz] = self.0.each_mut().map(|column| &mut column[..len]);
        if len > 0 {
            survey.look([x, y, z], more(len).height(height).normal(nx, ny, nz));
        }
    }

    /// The x and z of a place.
    #[inline(always)]
    pub(super) fn place(&self, row: usize) -> [f32; 2] {
        [self.0[0][row], self.0[2][row]]
    }

    /// The height and the normal under it.
    #[inline(always)]
    pub(super) fn ground(&self, row: usize) -> (f32, [f32; 3]) {
        let [.., height, x, y, z] = &self.0;
        (height[row], [x[row], y[row], z[row]])
    }
}

/// The part along x and z.
#[inline(always)]
pub(super) fn plan(vector: Vec3) -> Vec2 {
    Vec2::new(vector.x, vector.z)
}

/// A place in plan at a height.
#[inline(always)]
pub(super) fn at_height(place: Vec2, y: f32) -> Vec3 {
    Vec3::new(place.x, y, place.y)
}
