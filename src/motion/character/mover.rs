//! One character's whole move: it is carried, it settles, and it goes a stride at a time.

use glam::{Vec2, Vec3};

use super::answers::{Advanced, Footing};
use super::motions::Motion;
use super::place::{CLOSE, Gait, Scene, Stance};
use super::slide::{Met, SETTLED_GAP};
use crate::LayerId;
use crate::collide::body::Touch;
use crate::math::{greater, lesser};
use crate::motion::survey::{at_height, plan};

/// More strides than the longest move of the squattest body needs.
const MAX_STRIDES: usize = 1 << 16;
/// A long move gathers its surroundings for so many strides at a time.
const STRIDES_A_GATHER: f32 = 4.0;
/// The most strides that a fall is followed for, before it begins.
const FORESIGHT: u8 = 32;

impl<'a> Scene<'a, '_> {
    /// The answer; and the radius, if the feet are on the very point under them, which a height query then names exactly.
    pub(super) fn advance(&mut self, motion: &Motion) -> (Advanced, Option<f32>) {
        let (mut met, by) = (Met::default(), self.body.limited(motion.by.into()));
        if motion.carry != [0.0; 3] {
            // The platform has moved already, so it may be in the way of its own rider.
            self.restart(self.origin, motion.platform);
            let carried = self.travel(
                Stance::airborne(Vec3::ZERO),
                self.body.limited(motion.carry.into()),
                false,
                &mut met,
            );
            self.restart(self.origin + carried.feet, LayerId::NONE);
        }
        let (start, mut pushed) = (self.origin, Met::default());
        self.expect(Vec3::ZERO, by);
        let stance = self.settle(by.y > 0.0, &mut pushed);
        met = Met {
            wall: met.wall | pushed.wall,
            ceiling: met.ceiling | pushed.ceiling,
            contact: pushed.contact.or(met.contact),
        };
        let (mut answer, mut is_on_tip) = (Advanced::unmoved(start.into(), Footing::Stuck), false);
        if let Some(stance) = stance {
            let Stance { feet, footing, ground, .. } = self.travel(stance, by, true, &mut met);
            (answer.position, answer.footing) = ((self.origin + feet + 0.0).into(), footing);
            if let Some(ground) = ground {
                (answer.layer, answer.material) =
                    (ground.face.layer, ground.face.shape.material(ground.face.triangle));
                is_on_tip = footing == Footing::Grounded && ground.offset.length() <= self.body.skin;
                if ground.touch == Touch::Tip || footing == Footing::Sliding {
                    answer.normal = (at_height(-ground.slopes, 1.0).normalize_or(Vec3::Y) + 0.0).into();
                }
            }
        }
        (
            Advanced { wall: met.wall, ceiling: met.ceiling, contact: met.contact, ..answer },
            is_on_tip.then_some(self.body.radius),
        )
    }

    /// Whether nothing is in its way where it is.
    pub(super) fn has_room(&mut self) -> bool {
        self.expect(Vec3::ZERO, Vec3::ZERO);
        self.place(
            &Stance::airborne(Vec3::ZERO),
            Vec3::ZERO,
            Gait::Settling { rises: false },
            self.body.skin * SETTLED_GAP,
        )
        .is_ok_and(|stance| !self.is_pressed(stance.feet))
    }

    fn expect(&mut self, feet: Vec3, by: Vec3) {
        let longest = STRIDES_A_GATHER * self.body.stride;
        self.near.expect(self.body.measures().region(feet, by.clamp_length_max(longest), self.body.skin));
    }

    /// Each goal is a share of the whole move, so that a free one is rounded only once.
    fn travel(&mut self, mut stance: Stance<'a>, by: Vec3, may_walk: bool, met: &mut Met) -> Stance<'a> {
        // A landing ends a rise, as the caller would end it after the move.
        let gait_of = |stance: &Stance<'_>, done: f32| match stance.footing == Footing::Grounded
            && stance.ground.is_some()
        {
            true if may_walk && (by.y <= 0.0 || done > 0.0) => Gait::Walking,
            _ => Gait::Flying,
        };
        let (mut done, mut start, fall) = (0.0, stance.feet, by.y);
        for number in 0..MAX_STRIDES {
            let (last, gait) = (stance.feet, gait_of(&stance, done));
            let by = if gait == Gait::Walking { by.with_y(0.0) } else { by };
            if done == 1.0 || by == Vec3::ZERO {
                break;
            }
            if number > 0 || !may_walk {
                self.expect(last, by * (1.0 - done));
            }
            let run = self.body.runs[usize::from(gait == Gait::Flying)];
            let share = lesser(done + lesser(self.body.stride / by.length(), run / plan(by).length()), 1.0);
            start = Vec3::select((start + by * done).cmpeq(last), start, last - by * done);
            let goal = start + by * share;
            let next = self
                .slide(&stance, goal, gait, met)
                .unwrap_or_else(|| self.blocked(&stance, goal, gait, met));
            let wish = goal - last;
            if next.footing == Footing::Grounded
                && next.ground.is_none()
                && self.would_slip(last, &next, wish)
            {
                stance = Stance { feet: last, tread: last.y, ..next };
            } else if may_walk && gait == Gait::Flying && stance.is_close && next.footing != Footing::Grounded
            {
                stance = self.down_gully(&stance, wish, next.feet).unwrap_or(next);
            } else if gait == Gait::Flying
                || !self.would_circle(last, next, wish.with_y(fall * (share - done) * (share - done)))
            {
                stance = next;
            }
            // A stride that changed nothing would be repeated exactly.
            if stance.feet == last && gait_of(&stance, share) == gait && goal != last {
                break;
            }
            done = share;
        }
        stance
    }

    /// One that is wedged in a gully is held to it as that falls away, as it would be to the ground; but not if that
    /// keeps it from where it is `free` to go.
    #[inline(never)]
    fn down_gully(&mut self, from: &Stance<'a>, wish: Vec3, free: Vec3) -> Option<Stance<'a>> {
        let gap = lesser(CLOSE * self.body.skin, self.body.stride / 2.0);
        let fall = self.body.slope * plan(wish).length();
        let mut wedges = |wish: Vec3| {
            self.try_stride(from, wish, Gait::Flying)
                .filter(|to| to.footing == Footing::Grounded && to.ground.is_none())
        };
        (-fall - gap..=0.0).contains(&wish.y).then(|| wedges(Vec3::NEG_Y * gap))??;
        let to = wedges(wish.with_y(-fall - gap))?;
        let [made, free, way] = [to.feet - from.feet, free - from.feet, wish].map(plan);
        let gets_on = made.length() <= way.length() + self.body.skin && made.dot(way) >= 0.25 * free.dot(way);
        (gets_on && !self.would_slip(from.feet, &to, wish)).then_some(to)
    }

    /// Whether the same `wish` would undo a stride along a gully. Its sides may be other faces there, which lead the push back,
    /// so this looks one stride ahead. The fall may have begun again by then.
    #[inline(never)]
    fn would_slip(&mut self, from: Vec3, to: &Stance<'a>, wish: Vec3) -> bool {
        let undoes = |fall| {
            self.try_stride(to, wish.with_y(fall), Gait::Flying)
                .is_some_and(|next| (next.feet - to.feet).dot(to.feet - from) < 0.0)
        };
        plan(to.feet) != plan(from) && [wish.y, wish.y / 4.0].into_iter().any(undoes)
    }

    /// Whether a stride that was turned off the ground would end in a landing just behind its start, from which the push leads back.
    /// It takes the fall to grow by the `wish`'s at each stride, as under gravity.
    #[inline]
    fn would_circle(&mut self, from: Vec3, mut stance: Stance<'a>, wish: Vec3) -> bool {
        let (stride, made) = (self.body.stride, plan(stance.feet - from));
        let is_turned = made.distance(plan(wish)) > plan(wish).length() / 8.0;
        if stance.footing == Footing::Grounded || wish.y >= 0.0 || !is_turned {
            return false;
        }
        for number in 1..=FORESIGHT {
            let next = self.try_stride(
                &stance,
                wish.with_y(greater(wish.y * f32::from(number), -stride)),
                Gait::Flying,
            );
            let Some(next) = next.filter(|next| next.feet.distance(from) <= stride) else { break };
            if next.footing == Footing::Grounded {
                let onward = self.try_stride(&next, wish.with_y(0.0), Gait::Walking).unwrap_or(next);
                return plan(next.feet - from).dot(plan(wish)) < 0.0
                    && plan(onward.feet - next.feet).dot(made) < 0.0;
            }
            stance = next;
        }
        false
    }

    #[inline(never)]
    fn try_stride(&mut self, from: &Stance<'a>, wish: Vec3, gait: Gait) -> Option<Stance<'a>> {
        self.expect(from.feet, wish);
        self.slide(from, from.feet + wish, gait, &mut Met::default())
    }

    /// What remains of a stride that found no free place: a shorter one, its part along y, or its part in plan.
    #[inline(never)]
    fn blocked(&mut self, from: &Stance<'a>, goal: Vec3, gait: Gait, met: &mut Met) -> Stance<'a> {
        let wish = goal - from.feet;
        let mut attempt = |by: Vec3| self.slide(from, from.feet + by, gait, met);
        if let Some(stance) = attempt(wish * 0.25) {
            return stance;
        }
        let is_aslant = wish.y != 0.0 && plan(wish) != Vec2::ZERO;
        is_aslant.then(|| attempt(Vec3::Y * wish.y)).flatten().unwrap_or_else(|| {
            let level = is_aslant.then(|| attempt(wish.with_y(0.0))).flatten().unwrap_or(*from);
            // One that cannot fall is wedged, and must be able to jump out.
            let is_wedged = wish.y < 0.0 && level.footing != Footing::Grounded;
            if is_wedged { Stance { footing: Footing::Grounded, ground: None, ..level } } else { level }
        })
    }
}
