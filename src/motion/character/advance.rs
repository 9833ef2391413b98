//! The entry points of a character's move, and a block of them through the broad phase and the narrow.

use super::answers::{Advanced, Footing};
use super::body::Kind;
use super::motions::{Motion, Motions};
use super::place::Scene;
use super::settings::Character;
use crate::batch::{Coded, chunks};
use crate::collide::body::{BODIES, Course, Open};
use crate::motion::survey::{Crowd, skin_width};
use crate::query::in_blocks;
use crate::{Bodies, ColumnMut, Error, Ground, LayerId, Output};

const BLANK: Advanced = Advanced::unmoved([0.0; 3], Footing::Invalid);

impl Character {
    /// Moves a batch, and counts the characters that met a wall or a ceiling, are stuck or are invalid. It allocates
    /// nothing.
    ///
    /// One that begins on the ground and is not rising follows the ground. Any other is airborne, and goes up or
    /// down only as far as its move says.
    ///
    /// # Errors
    /// Columns of unequal length, a body that cannot exist, or a mesh that was built without rays. Nothing has then
    /// been changed.
    pub fn advance(&self, ground: &dyn Ground, motions: Motions<'_>) -> Result<usize, Error> {
        motions.check()?;
        Ok(Kind::new(self, ground)?.run(motions))
    }

    /// [`advance`](Self::advance) on rayon's threads. A batch too small to repay waking them stays on this one.
    ///
    /// # Errors
    /// As for `advance`.
    #[cfg(feature = "rayon")]
    pub fn par_advance(&self, ground: &dyn Ground, motions: Motions<'_>) -> Result<usize, Error> {
        /// A move takes about as long as this many plain grid lanes.
        const WORK: usize = 32;
        motions.check()?;
        let (kind, len) = (Kind::new(self, ground)?, motions.len());
        Ok(crate::query::share(motions, len, WORK, &|motions| kind.run(motions)))
    }

    /// [`advance`](Self::advance) for one character, from where its feet are.
    ///
    /// # Errors
    /// As for `advance`.
    pub fn advance_one(
        &self,
        ground: &dyn Ground,
        position: [f32; 3],
        by: [f32; 3],
    ) -> Result<Advanced, Error> {
        self.advance_motion(ground, Motion::new(position, by))
    }

    /// [`advance_one`](Self::advance_one) for a character that has a size of its own, or is carried.
    ///
    /// # Errors
    /// As for `advance`.
    pub fn advance_motion(&self, ground: &dyn Ground, motion: Motion) -> Result<Advanced, Error> {
        let kind = Kind::new(self, ground)?;
        let Some(body) = kind.body(&motion) else {
            return Ok(Advanced::unmoved(motion.position, Footing::Invalid));
        };
        let (mut answer, is_on_tip) = kind.survey.alone(|near| {
            let mut scene = Scene { kind: &kind, body, near, origin: motion.position.into() };
            scene.restart(scene.origin, LayerId::NONE);
            scene.advance(&motion)
        });
        if is_on_tip {
            let ground = kind.survey.look_at(answer.ceiling_for(body.radius).into());
            answer.stand_on(body.radius, (ground.height, ground.normal, ground.layer, ground.material));
        }
        Ok(answer)
    }

    /// [`advance`](Self::advance) for characters that are stored as structs. `read` gives one's position and move, as a
    /// pair or as a [`Motion`], and `write` gets it back. They are called as for [`sample_each`](crate::sample_each).
    ///
    /// # Errors
    /// As for `advance`. Neither closure has then been called.
    pub fn advance_each<U, M: Into<Motion>>(
        &self,
        ground: &dyn Ground,
        units: impl IntoIterator<Item = U>,
        mut read: impl FnMut(&U) -> M,
        write: impl FnMut(U, Advanced),
    ) -> Result<usize, Error> {
        let (kind, mut hindered) = (Kind::new(self, ground)?, 0);
        let blank = (Motion::new([0.0; 3], [0.0; 3]), BLANK);
        in_blocks(units, (|unit: &U| read(unit).into(), write), blank, |motions, answers| {
            hindered += kind.run_structs(motions, answers);
        });
        Ok(hindered)
    }

    /// Tests whether each of a batch of bodies would be clear of every wall and ceiling, as before standing up from a
    /// crouch, and counts those that would not. An invalid lane has no room.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn has_room(
        &self,
        ground: &dyn Ground,
        bodies: Bodies<'_>,
        room: &mut [bool],
    ) -> Result<usize, Error> {
        Kind::new(self, ground)?.find_room(bodies, Coded::Values(room))
    }

    /// [`has_room`](Self::has_room) with any stride, as numbers.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn has_room_column(
        &self,
        ground: &dyn Ground,
        bodies: Bodies<'_>,
        room: ColumnMut<'_, u8>,
    ) -> Result<usize, Error> {
        Kind::new(self, ground)?.find_room(bodies, Coded::Numbers(room))
    }

    /// [`has_room`](Self::has_room) for one character of this size, with its feet at a place.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn has_room_one(&self, ground: &dyn Ground, [x, y, z]: [f32; 3]) -> Result<bool, Error> {
        Ok(self.has_room(ground, Bodies::new([&[x], &[y], &[z]], self.radius, self.height), &mut [false])?
            == 0)
    }
}

/// The lanes of a block whose feet are on the very point under them, with their radii and their answers so far.
struct Standing {
    lanes: [(usize, f32, Advanced); BODIES],
    len: usize,
}

impl<'a> Kind<'a> {
    fn run(&self, mut motions: Motions<'_>) -> usize {
        let (mut crowd, mut hindered) = (self.survey.crowd(), 0);
        let mut standing = Standing { lanes: [(0, 0.0, BLANK); BODIES], len: 0 };
        for lanes in chunks(motions.len(), BODIES) {
            crowd.search(lanes.clone().map(|lane| self.course(&motions.get(lane))));
            for (row, lane) in lanes.enumerate() {
                if let Some(answer) = self.answer(&mut crowd, (row, lane), &motions.get(lane), &mut standing)
                {
                    hindered += usize::from(answer.was_hindered());
                    motions.set(lane, &answer);
                }
            }
            for (lane, _, answer) in self.name_grounds(&mut standing) {
                hindered += usize::from(answer.was_hindered());
                motions.set(*lane, answer);
            }
        }
        hindered
    }

    #[inline(never)]
    fn run_structs(&self, motions: &[Motion], answers: &mut [Advanced]) -> usize {
        let mut crowd = self.survey.crowd();
        let mut standing = Standing { lanes: [(0, 0.0, BLANK); BODIES], len: 0 };
        crowd.search(motions.iter().map(|motion| self.course(motion)));
        for (lane, (motion, answer)) in motions.iter().zip(&mut *answers).enumerate() {
            *answer = self.answer(&mut crowd, (lane, lane), motion, &mut standing).unwrap_or(BLANK);
        }
        self.name_grounds(&mut standing).iter().for_each(|&(lane, _, answer)| answers[lane] = answer);
        answers.iter().filter(|answer| answer.was_hindered()).count()
    }

    fn find_room(&self, bodies: Bodies<'_>, mut room: Coded<'_, bool, u8>) -> Result<usize, Error> {
        bodies.check()?;
        Error::check_length("room", room.len(), bodies.len())?;
        let mut cramped = 0;
        let mut crowd = self.survey.crowd();
        let motion = |lane| {
            let (feet, [radius, height, _]) = bodies.get(lane);
            Motion::new(feet, [0.0; 3]).radius(radius).height(height)
        };
        for lanes in chunks(bodies.len(), BODIES) {
            crowd.search(lanes.clone().map(|lane| self.course(&motion(lane))));
            for (row, lane) in lanes.enumerate() {
                let has_room = crowd.open(row).is_some()
                    || self.scene(&mut crowd, row, &motion(lane)).is_some_and(|mut scene| scene.has_room());
                room.set(lane, has_room, has_room.into());
                cramped += usize::from(!has_room);
            }
        }
        Ok(cramped)
    }

    #[inline(always)]
    fn course(&self, motion: &Motion) -> Course {
        self.body(motion).map_or(Course::NONE, |body| body.course(motion))
    }

    #[inline]
    fn scene<'b>(&'b self, crowd: &'b mut Crowd<'a>, row: usize, motion: &Motion) -> Option<Scene<'a, 'b>> {
        let (body, origin) = (self.body(motion)?, motion.position.into());
        Some(Scene { kind: self, body, near: crowd.surroundings(row, origin, body.radius), origin })
    }

    /// A lane's answer, unless it is left among the `standing`.
    #[inline(always)]
    fn answer(
        &self,
        crowd: &mut Crowd<'a>,
        (row, lane): (usize, usize),
        motion: &Motion,
        standing: &mut Standing,
    ) -> Option<Advanced> {
        let Motion { position: [x, _, z], by: [dx, dy, dz], .. } = *motion;
        if let Some(Open { height, normal, face }) = crowd.open(row).filter(|_| dy <= 0.0) {
            let open = Advanced::unmoved([x + dx + 0.0, height, z + dz + 0.0], Footing::Grounded);
            return Some(Advanced {
                normal,
                layer: face.layer,
                material: face.shape.material(face.triangle),
                ..open
            });
        }
        let Some(mut scene) = self.scene(crowd, row, motion) else {
            return Some(Advanced::unmoved(motion.position, Footing::Invalid));
        };
        let (answer, is_on_tip) = scene.advance(motion);
        if is_on_tip {
            (standing.lanes[standing.len], standing.len) =
                ((lane, scene.body.radius, answer), standing.len + 1);
        }
        (!is_on_tip).then_some(answer)
    }

    /// Takes the lanes through a height query together, so that their feet have its very bits.
    #[inline(never)]
    fn name_grounds<'s>(&self, standing: &'s mut Standing) -> &'s [(usize, f32, Advanced)] {
        let len = std::mem::take(&mut standing.len);
        let (lanes, mut columns) = (&mut standing.lanes[..len], [[0.0; BODIES]; 7]);
        let (mut layers, mut materials) = ([LayerId::NONE; BODIES], [0; BODIES]);
        let [x, y, z, height, nx, ny, nz] = columns.each_mut().map(|column| &mut column[..len]);
        for (row, (_, radius, answer)) in lanes.iter().enumerate() {
            [x[row], y[row], z[row]] = answer.ceiling_for(*radius);
        }
        let output = Output::new().height(height).normal(nx, ny, nz);
        self.survey.look([x, y, z], output.layer(&mut layers[..len]).material(&mut materials[..len]));
        for (row, (_, radius, answer)) in lanes.iter_mut().enumerate() {
            answer.stand_on(*radius, (height[row], [nx[row], ny[row], nz[row]], layers[row], materials[row]));
        }
        lanes
    }
}

impl Advanced {
    /// Where to look down from for the ground that its feet are on.
    fn ceiling_for(&self, radius: f32) -> [f32; 3] {
        let [x, y, z] = self.position;
        [x, y + skin_width(self.position.into(), radius) / 2.0, z]
    }

    /// Takes a height query's answer, unless that is other ground: a body also stands on faces that are no floors.
    fn stand_on(&mut self, radius: f32, (height, normal, layer, material): (f32, [f32; 3], LayerId, u8)) {
        if (height - self.position[1]).abs() <= skin_width(self.position.into(), radius) / 2.0 {
            (self.position[1], self.normal, self.layer, self.material) = (height, normal, layer, material);
        }
    }
}
