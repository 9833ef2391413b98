//! The columns of a batch of characters, and the answer for one.

use crate::batch::cut;
use crate::{Error, LayerId};

/// What holds a character up, after a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Footing {
    /// Nothing.
    #[default]
    Airborne = 0,
    /// Ground that it can walk on, or the sides of a gap that it is wedged in. It may jump.
    Grounded = 1,
    /// Ground that is too steep, which turns its fall into a slide.
    Sliding = 2,
    /// It began inside something, and no place nearby has room for it. It is left where it was.
    Stuck = 3,
    /// The position or the move is NaN or infinite. The lane is left as it was.
    Invalid = 4,
}

/// How one character's move ended. Each field is the [`Motions`] column of the same name, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advanced {
    /// Where its feet are now.
    pub position: [f32; 3],
    /// What holds it up.
    pub footing: Footing,
    /// The unit normal of the ground that its feet are on, or else +Y.
    pub normal: [f32; 3],
    /// That ground's layer, or [`LayerId::NONE`].
    pub layer: LayerId,
    /// That ground's material, or 0.
    pub material: u8,
    /// Whether a wall, a ledge or steep ground turned or stopped it.
    pub wall: bool,
    /// Whether a ceiling cut its rise short.
    pub ceiling: bool,
}

impl Advanced {
    #[inline]
    pub(super) const fn unmoved(position: [f32; 3], footing: Footing) -> Self {
        Self {
            position,
            footing,
            normal: [0.0, 1.0, 0.0],
            layer: LayerId::NONE,
            material: 0,
            wall: false,
            ceiling: false,
        }
    }

    #[inline]
    pub(super) fn was_hindered(&self) -> bool {
        self.wall || self.ceiling || matches!(self.footing, Footing::Stuck | Footing::Invalid)
    }
}

/// Where a batch of characters is and how each wishes to move: borrowed columns of equal length.
#[derive(Debug)]
#[must_use]
pub struct Motions<'a> {
    position: [&'a mut [f32]; 3],
    by: [&'a [f32]; 3],
    footing: Option<&'a mut [Footing]>,
    normal: Option<[&'a mut [f32]; 3]>,
    layer: Option<&'a mut [LayerId]>,
    material: Option<&'a mut [u8]>,
    wall: Option<&'a mut [bool]>,
    ceiling: Option<&'a mut [bool]>,
}

impl<'a> Motions<'a> {
    /// The x, y and z of the feet, which are read and written, and this frame's moves along x, y and z.
    #[inline]
    pub fn new(position: [&'a mut [f32]; 3], by: [&'a [f32]; 3]) -> Self {
        Self {
            position,
            by,
            footing: None,
            normal: None,
            layer: None,
            material: None,
            wall: None,
            ceiling: None,
        }
    }

    /// A column for what holds each character up.
    #[inline]
    pub fn footing(self, footing: &'a mut [Footing]) -> Self {
        Self { footing: Some(footing), ..self }
    }

    /// Columns for the unit normal of the ground that the feet are on, or else +Y.
    #[inline]
    pub fn normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { normal: Some([x, y, z]), ..self }
    }

    /// A column for that ground's layer, or [`LayerId::NONE`].
    #[inline]
    pub fn layer(self, layer: &'a mut [LayerId]) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// A column for that ground's material, or 0.
    #[inline]
    pub fn material(self, material: &'a mut [u8]) -> Self {
        Self { material: Some(material), ..self }
    }

    /// A column for whether a wall, a ledge or steep ground turned or stopped each character.
    #[inline]
    pub fn wall(self, wall: &'a mut [bool]) -> Self {
        Self { wall: Some(wall), ..self }
    }

    /// A column for whether a ceiling cut each character's rise short.
    #[inline]
    pub fn ceiling(self, ceiling: &'a mut [bool]) -> Self {
        Self { ceiling: Some(ceiling), ..self }
    }

    /// The lanes before `index` and the rest, for a scheduler of your own. An index past the end leaves the
    /// second part empty.
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let front = Self {
            position: self.position.each_mut().map(|lane| cut(lane, index)),
            by: self.by.each_mut().map(|lane| lane.split_off(..index.min(lane.len())).unwrap_or_default()),
            footing: self.footing.as_mut().map(|lane| cut(lane, index)),
            normal: self.normal.as_mut().map(|lanes| lanes.each_mut().map(|lane| cut(lane, index))),
            layer: self.layer.as_mut().map(|lane| cut(lane, index)),
            material: self.material.as_mut().map(|lane| cut(lane, index)),
            wall: self.wall.as_mut().map(|lane| cut(lane, index)),
            ceiling: self.ceiling.as_mut().map(|lane| cut(lane, index)),
        };
        (front, self)
    }

    pub(super) fn len(&self) -> usize {
        self.position[0].len()
    }

    /// Whether the layer or the material is asked for.
    pub(super) fn names_ground(&self) -> bool {
        self.layer.is_some() || self.material.is_some()
    }

    /// A lane's position and move.
    #[inline]
    pub(super) fn get(&self, lane: usize) -> [[f32; 3]; 2] {
        let ([x, y, z], [dx, dy, dz]) = (&self.position, self.by);
        [[x[lane], y[lane], z[lane]], [dx[lane], dy[lane], dz[lane]]]
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, to: &Advanced) {
        #[inline(always)]
        fn put<T>(column: &mut Option<&mut [T]>, lane: usize, value: T) {
            if let Some(column) = column {
                column[lane] = value;
            }
        }
        let [x, y, z] = &mut self.position;
        [x[lane], y[lane], z[lane]] = to.position;
        if let Some([x, y, z]) = &mut self.normal {
            [x[lane], y[lane], z[lane]] = to.normal;
        }
        put(&mut self.footing, lane, to.footing);
        put(&mut self.layer, lane, to.layer);
        put(&mut self.material, lane, to.material);
        put(&mut self.wall, lane, to.wall);
        put(&mut self.ceiling, lane, to.ceiling);
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let normal = |part: usize| self.normal.as_ref().map(|lanes| lanes[part].len());
        let lengths = [
            ("y", Some(self.position[1].len())),
            ("z", Some(self.position[2].len())),
            ("move x", Some(self.by[0].len())),
            ("move y", Some(self.by[1].len())),
            ("move z", Some(self.by[2].len())),
            ("footing", self.footing.as_deref().map(<[_]>::len)),
            ("normal x", normal(0)),
            ("normal y", normal(1)),
            ("normal z", normal(2)),
            ("layer", self.layer.as_deref().map(<[_]>::len)),
            ("material", self.material.as_deref().map(<[_]>::len)),
            ("wall", self.wall.as_deref().map(<[_]>::len)),
            ("ceiling", self.ceiling.as_deref().map(<[_]>::len)),
        ];
        lengths.into_iter().try_for_each(|(what, len)| Error::check_any_length(what, len, self.len()))
    }
}

#[cfg(feature = "rayon")]
impl crate::query::Split for Motions<'_> {
    fn split(self, index: usize) -> (Self, Self) {
        self.split_at(index)
    }
}
