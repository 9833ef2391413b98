//! A block of characters over open ground.
//!
//! Most strides go from gentle ground to gentle ground with nothing near. Their looks and their capsules are asked
//! for as batches, on the vector kernels. A character is handed to the scalar rule at its first stride that is not so.

use glam::Vec3;

use super::body::{Body, Met, Stance, plan};
use super::motions::Advanced;
use super::strides::MAX_MOVE;
use crate::batch::chunks;
use crate::batch::{Amount, RayBlock};
use crate::geometry::PACKET;
use crate::math::lesser;
use crate::motion::foothold::Foothold;
use crate::query::STRUCTS;
use crate::simd::Runner;
use crate::{LayerId, Output};

/// A longer move, in strides, would keep the whole block waiting.
const MAX_ROUNDS: f32 = 16.0;

/// A character that has been on open ground so far.
#[derive(Clone, Copy)]
struct Walking {
    lane: usize,
    feet: Vec3,
    skin: f32,
    ground: Foothold,
    left: Vec3,
}

/// Places to look, and the ground that is found there.
struct Looks {
    places: [[f32; STRUCTS]; 3],
    height: [f32; STRUCTS],
    normal: [[f32; STRUCTS]; 3],
    layer: [LayerId; STRUCTS],
    material: [u8; STRUCTS],
    /// Whether the last two are wanted.
    names_ground: bool,
}

pub(super) struct Kernel<'a> {
    body: &'a Body<'a>,
    looks: Looks,
    walking: [Walking; STRUCTS],
}

impl<'a> Kernel<'a> {
    /// Not inlined, or the copies that it makes would stay on the stack under every query.
    #[inline(never)]
    pub(super) fn new(body: &'a Body<'a>, names_ground: bool) -> Self {
        let (zeros, ground) = ([0.0; STRUCTS], Foothold::level([0.0; 3]));
        let (layer, material) = ([LayerId::NONE; STRUCTS], [0; STRUCTS]);
        Self {
            body,
            looks: Looks {
                places: [zeros; 3],
                height: zeros,
                normal: [zeros; 3],
                layer,
                material,
                names_ground,
            },
            walking: [Walking { lane: 0, feet: Vec3::ZERO, skin: 0.0, ground, left: Vec3::ZERO }; STRUCTS],
        }
    }

    /// Answers up to [`STRUCTS`] positions and moves, and counts the characters that were hindered.
    pub(super) fn advance(&mut self, moves: &[[[f32; 3]; 2]], answers: &mut [Advanced]) -> usize {
        if matches!(self.body.surveyor.runner, Runner::Reference) {
            answers.iter_mut().zip(moves).for_each(|(answer, &unit)| *answer = self.body.advance(unit));
        } else {
            let mut count = self.begin(moves, answers);
            while count > 0 {
                count = self.stride(count, answers);
            }
        }
        answers.iter().filter(|answer| answer.was_hindered()).count()
    }

    /// Lists those that stand on gentle ground and keep to it, and answers the rest.
    fn begin(&mut self, moves: &[[[f32; 3]; 2]], answers: &mut [Advanced]) -> usize {
        let (body, mut count) = (self.body, 0);
        for (lane, &[feet, _]) in moves.iter().enumerate() {
            self.looks.aim(lane, [feet[0], body.ceiling(feet[1], body.skin(feet.into()), 0.0), feet[2]]);
        }
        self.looks.look(body, moves.len());
        let longest = MAX_ROUNDS * body.stride;
        for (lane, &unit) in moves.iter().enumerate() {
            let (feet, left) = (Vec3::from(unit[0]), Vec3::from(unit[1]));
            let (ground, skin) = (self.looks.get(lane), body.skin(feet));
            let is_short = (-MAX_MOVE * body.radius..=0.0).contains(&left.y)
                && plan(left).length_squared() <= longest * longest;
            if is_short && ground.height >= feet.y - skin && self.looks.is_gentle(body, lane, &ground) {
                self.walking[count] = Walking { lane, feet, skin, ground, left };
                count += 1;
            } else {
                answers[lane] = body.advance(unit);
            }
        }
        count
    }

    /// Makes one stride of each that is listed, and lists those that have more to make.
    fn stride(&mut self, count: usize, answers: &mut [Advanced]) -> usize {
        let (body, mut rests, mut kept) = (self.body, [Vec3::ZERO; STRUCTS], 0);
        for (index, Walking { feet, skin, left, .. }) in self.walking[..count].iter().enumerate() {
            let wish;
            (wish, rests[index]) = body.split(*left, true);
            self.looks.aim(
                index,
                [feet.x + wish.x, body.ceiling(feet.y, *skin, plan(wish).length()), feet.z + wish.z],
            );
        }
        self.looks.look(body, count);
        // Within half a radius, a capsule is not drawn out to reach the last one.
        let (rise, drop) = (lesser(body.step, body.radius / 2.0), lesser(body.snap, body.radius / 2.0));
        for packet in chunks(count, PACKET) {
            let (first, clear) = (packet.start, self.clear_capsules(packet.clone()));
            for index in packet {
                let (Walking { lane, feet, ground, left, .. }, next) =
                    (self.walking[index], self.looks.get(index));
                let is_level = (-drop..=rise).contains(&(next.height - feet.y));
                if !(clear >> (index - first) & 1 == 1
                    && is_level
                    && self.looks.is_gentle(body, index, &next))
                {
                    answers[lane] = body.resume(Stance { feet, ..Stance::on(ground) }, left);
                    continue;
                }
                let stance = Stance::on(next);
                if rests[index] == Vec3::ZERO || stance.feet == feet {
                    answers[lane] = stance.answer(Met::default());
                } else {
                    self.walking[kept] = Walking {
                        lane,
                        feet: stance.feet,
                        skin: body.skin(stance.feet),
                        ground: next,
                        left: rests[index],
                    };
                    kept += 1;
                }
            }
        }
        kept
    }

    /// A bit for each of a packet of strides whose capsule surely ends free.
    #[inline(never)]
    fn clear_capsules(&self, packet: std::ops::Range<usize>) -> u32 {
        let ([x, _, z], mut columns) = (&self.looks.places, [[0.0; PACKET]; 3]);
        let [bottom, top, radius] = columns.each_mut().map(|column| &mut column[..packet.len()]);
        for (at, index) in packet.clone().enumerate() {
            let skin = self.walking[index].skin;
            let capsule = self.body.capsule(Vec3::new(x[index], self.looks.height[index], z[index]), skin);
            (bottom[at], top[at], radius[at]) = (capsule.bottom.y, capsule.top, self.body.radius + skin);
        }
        let (x, z) = (&x[packet.clone()], &z[packet]);
        let axes = RayBlock::new([x, bottom, z], [x, top, z], true);
        self.body.surveyor.caster().filter_spheres(&RayBlock { radius: Amount::Each(radius), ..axes })
    }
}

impl Looks {
    #[inline]
    fn aim(&mut self, index: usize, place: [f32; 3]) {
        let [x, y, z] = &mut self.places;
        [x[index], y[index], z[index]] = place;
    }

    fn look(&mut self, body: &Body<'_>, count: usize) {
        let [x, y, z] = self.normal.each_mut().map(|column| &mut column[..count]);
        let mut output = Output::new().height(&mut self.height[..count]).normal(x, y, z);
        if self.names_ground {
            output = output.layer(&mut self.layer[..count]).material(&mut self.material[..count]);
        }
        body.surveyor.look(self.places.each_ref().map(|column| &column[..count]), output);
    }

    #[inline]
    fn get(&self, index: usize) -> Foothold {
        let ([x, _, z], [nx, ny, nz]) = (&self.places, &self.normal);
        let (normal, place) = ([nx[index], ny[index], nz[index]], [x[index], self.height[index], z[index]]);
        Foothold {
            normal,
            layer: self.layer[index],
            material: self.material[index],
            ..Foothold::level(place)
        }
    }

    /// Whether there is ground under the look's ceiling, and it is not steep.
    #[inline]
    fn is_gentle(&self, body: &Body<'_>, index: usize, ground: &Foothold) -> bool {
        ground.height <= self.places[1][index] && !body.surveyor.is_steep(ground)
    }
}
