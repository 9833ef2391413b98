//! How a character's move ends.

use crate::LayerId;

/// What holds a character up, after a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Footing {
    /// Nothing.
    #[default]
    Airborne = 0,
    /// Ground that it can walk on, an edge, or the sides of a gully that it is wedged in. It may jump.
    Grounded = 1,
    /// Ground that is too steep, which turns its fall into a slide.
    Sliding = 2,
    /// Something has moved into it, and no place nearby has room for it. It stays where it is until one has.
    Stuck = 3,
    /// The position or a move is NaN or infinite, or the lane's size is out of range. The lane is left as it was.
    Invalid = 4,
}

/// What stopped, turned or pushed a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The unit direction from it to the character: level for a wall, upward for a slope that the cone meets, and -Y
    /// for a ceiling.
    pub normal: [f32; 3],
    /// Its layer, or [`LayerId::NONE`] on a ground that is not a terrain.
    pub layer: LayerId,
    /// Its object, or [`NO_INDEX`](crate::NO_INDEX) on a grid.
    pub object: u32,
}

/// How one character's move ended. Each field is the [`Motions`](crate::Motions) column of the same name, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advanced {
    /// Where its feet are now.
    pub position: [f32; 3],
    /// What holds it up.
    pub footing: Footing,
    /// The unit normal of the face that its feet are on, or else +Y.
    pub normal: [f32; 3],
    /// The layer that it stands or slides on, or [`LayerId::NONE`].
    pub layer: LayerId,
    /// That ground's material, or 0.
    pub material: u8,
    /// Whether a wall, a ledge or steep ground turned, stopped or pushed it.
    pub wall: bool,
    /// Whether a ceiling cut its rise short, or pushed it down.
    pub ceiling: bool,
    /// The last such wall or ceiling.
    pub contact: Option<Contact>,
}

impl Advanced {
    #[inline]
    pub(super) const fn unmoved(position: [f32; 3], footing: Footing) -> Self {
        let (normal, layer) = ([0.0, 1.0, 0.0], LayerId::NONE);
        Self { position, footing, normal, layer, material: 0, wall: false, ceiling: false, contact: None }
    }

    #[inline]
    pub(super) fn was_hindered(&self) -> bool {
        self.wall | self.ceiling | matches!(self.footing, Footing::Stuck | Footing::Invalid)
    }
}
