//! Characters: bodies that slide along walls, climb stairs, jump and fall.

use std::mem::offset_of;

use groundline::{Character, ColumnMut, Ground, Motions};

use crate::block::{BLOCK, Block, in_blocks};
use crate::bodies::{Cylinders, groundline_bodies};
use crate::columns::{
    Input, Output, groundline_bytes_mut, groundline_floats, groundline_u32s_mut, groundline_vectors,
    groundline_vectors_mut, required,
};
use crate::ground::groundline_ground;
use crate::pointers::{Out, descriptor, groundline_optional, grown_descriptor};
use crate::result::{Result, groundline_result, guard};

/// The values of a `footing` column.
pub mod footing {
    use groundline::Footing;

    /// Nothing holds the character up.
    pub const GROUNDLINE_FOOTING_AIRBORNE: u8 = 0;
    /// It is on ground that it can walk on, and may jump.
    pub const GROUNDLINE_FOOTING_GROUNDED: u8 = 1;
    /// It is on ground that is too steep, which turns its fall into a slide.
    pub const GROUNDLINE_FOOTING_SLIDING: u8 = 2;
    /// Something has moved into it, with no room nearby, and it is left where it was.
    pub const GROUNDLINE_FOOTING_STUCK: u8 = 3;
    /// Its position or a move is NaN or infinite, or its own size is out of range, and it is left where it was.
    pub const GROUNDLINE_FOOTING_INVALID: u8 = 4;

    const _: () = assert!(
        GROUNDLINE_FOOTING_AIRBORNE == Footing::Airborne as u8
            && GROUNDLINE_FOOTING_GROUNDED == Footing::Grounded as u8
            && GROUNDLINE_FOOTING_SLIDING == Footing::Sliding as u8
            && GROUNDLINE_FOOTING_STUCK == Footing::Stuck as u8
            && GROUNDLINE_FOOTING_INVALID == Footing::Invalid as u8
    );
}

/// A kind of body: an upright cylinder whose lower end is a cone, with its tip at the feet.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_character {
    struct_size: usize,
    /// Both are required. The height is at least two radii.
    radius: f32,
    height: f32,
    /// The highest ledge that it climbs: at most the height. Default: a third of the height less two radii, and at
    /// least a radius.
    step: groundline_optional,
    /// The deepest drop that it is held to the ground over. Default: the step.
    snap: groundline_optional,
    /// The steepest ground that it stands on, in radians. Default: pi / 4.
    max_slope: groundline_optional,
    /// If not 0, it meets only the terrain's layers whose masks share a bit with it.
    mask: u32,
}

/// Where a batch of characters is and how each wishes to move. The columns after those two are optional.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_motions {
    struct_size: usize,
    count: usize,
    /// The feet, which are read and written.
    position: groundline_vectors_mut,
    /// This frame's move. The velocity and gravity are yours.
    displacement: groundline_vectors,
    /// A GROUNDLINE_FOOTING_ constant.
    footing: groundline_bytes_mut,
    /// The unit normal of the ground that the feet are on, or +Y.
    normal: groundline_vectors_mut,
    /// That ground's layer, or GROUNDLINE_NO_INDEX. With `carry` it is required, and is read first.
    layer: groundline_u32s_mut,
    /// That ground's material, or 0.
    material: groundline_bytes_mut,
    /// 1 if a wall, a ledge or steep ground turned, stopped or pushed it, and else 0.
    wall: groundline_bytes_mut,
    /// 1 if a ceiling cut its rise short or pushed it down, and else 0.
    ceiling: groundline_bytes_mut,
    /// The unit direction from the last such wall or ceiling to the character, or zero.
    contact_normal: groundline_vectors_mut,
    /// Its layer and its object, or GROUNDLINE_NO_INDEX.
    contact_layer: groundline_u32s_mut,
    contact_object: groundline_u32s_mut,
    /// Inputs: each one's own size, in place of the character's. One that crouches keeps its step.
    radii: groundline_floats,
    heights: groundline_floats,
    /// An input: how far the layer in `layer` has moved under each since its last move; zero for most. The ride is
    /// swept like any move, so a wall scrapes a rider off.
    carry: groundline_vectors,
}

/// The `sizeof` in version 0.1.0.
const SIZE_WITHOUT_CONTACTS: usize = offset_of!(groundline_motions, contact_normal);

impl groundline_character {
    fn body(self) -> Character {
        let body = self.step.apply(Character::new(self.radius, self.height), Character::step);
        self.max_slope.apply(self.snap.apply(body, Character::snap), Character::max_slope)
    }
}

/// [`groundline_motions`], checked.
struct Crowd {
    count: usize,
    position: [Output; 3],
    displacement: [Input; 3],
    footing: Option<Output<u8>>,
    normal: Option<[Output; 3]>,
    layer: Option<Output<u32>>,
    material: Option<Output<u8>>,
    wall: Option<Output<u8>>,
    ceiling: Option<Output<u8>>,
    contact_normal: Option<[Output; 3]>,
    contact_layer: Option<Output<u32>>,
    contact_object: Option<Output<u32>>,
    radii: Option<Input>,
    heights: Option<Input>,
    carry: Option<[Input; 3]>,
}

impl Crowd {
    unsafe fn new(motions: *const groundline_motions) -> Result<Self> {
        // SAFETY: the C contract covers the descriptor, and each column in it.
        unsafe {
            let given = grown_descriptor("motions", motions, SIZE_WITHOUT_CONTACTS)?;
            let count = given.count;
            Ok(Self {
                count,
                position: required("position", given.position.checked("position", count)?, count)?,
                displacement: required(
                    "displacement",
                    given.displacement.checked("displacement", count)?,
                    count,
                )?,
                footing: given.footing.checked("footing", count)?,
                normal: given.normal.checked("normal", count)?,
                layer: given.layer.checked("layer", count)?,
                material: given.material.checked("material", count)?,
                wall: given.wall.checked("wall", count)?,
                ceiling: given.ceiling.checked("ceiling", count)?,
                contact_normal: given.contact_normal.checked("contact_normal", count)?,
                contact_layer: given.contact_layer.checked("contact_layer", count)?,
                contact_object: given.contact_object.checked("contact_object", count)?,
                radii: given.radii.checked("radii", count)?,
                heights: given.heights.checked("heights", count)?,
                carry: given.carry.checked("carry", count)?,
            })
        }
    }

    /// Moves a block of the characters, and counts those that were hindered.
    fn advance(&self, body: &Character, ground: &dyn Ground, block: &mut Block<'_>) -> Result<usize> {
        let position = self.position.map(|part| block.update(part));
        let mut motions = Motions::new(position, self.displacement.map(|part| block.read(part)));
        if let Some(radii) = self.radii {
            motions = motions.radii(block.read(radii));
        }
        if let Some(heights) = self.heights {
            motions = motions.heights(block.read(heights));
        }
        if let Some(carry) = self.carry {
            motions = motions.carry(carry.map(|part| block.read(part)));
        }
        if let Some(layer) = self.layer {
            let layers = if self.carry.is_some() { block.update(layer) } else { block.write(layer) };
            motions = motions.layer_column(ColumnMut::new(layers));
        }
        if let Some([x, y, z]) = self.normal {
            motions = motions.normal(block.write(x), block.write(y), block.write(z));
        }
        if let Some([x, y, z]) = self.contact_normal {
            motions = motions.contact_normal(block.write(x), block.write(y), block.write(z));
        }
        motions =
            block.attach(motions, self.footing, |motions, to| motions.footing_column(ColumnMut::new(to)));
        motions = block.attach(motions, self.material, Motions::material);
        motions = block.attach(motions, self.wall, |motions, to| motions.wall_column(ColumnMut::new(to)));
        motions =
            block.attach(motions, self.ceiling, |motions, to| motions.ceiling_column(ColumnMut::new(to)));
        motions = block.attach(motions, self.contact_layer, |motions, to| {
            motions.contact_layer_column(ColumnMut::new(to))
        });
        motions = block.attach(motions, self.contact_object, Motions::contact_object);
        Ok(body.advance(ground, motions)?)
    }
}

/// Moves a batch of characters, which slide along what stops them and do not meet each other. `hindered` may be
/// null; it gets the count of those that met a wall or a ceiling, are stuck or are invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_advance(
    ground: *const groundline_ground,
    character: *const groundline_character,
    motions: *const groundline_motions,
    hindered: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, character, crowd, hindered) = unsafe {
            let (ground, character) =
                (groundline_ground::shared("ground", ground)?, descriptor("character", character)?);
            (ground, character, Crowd::new(motions)?, Out::optional("hindered", hindered)?)
        };
        let body = character.body();
        hindered.set(ground.masked(character.mask, |ground| {
            in_blocks(crowd.count, BLOCK, |block| crowd.advance(&body, ground, block))
        })?);
        Ok(())
    })
}

/// Writes 1 to `room` for each body that would be clear of every wall and ceiling, as before standing up from a
/// crouch, and else 0. `cramped` may be null; it gets the count of those that have no room or are invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_has_room(
    ground: *const groundline_ground,
    character: *const groundline_character,
    bodies: *const groundline_bodies,
    room: groundline_bytes_mut,
    cramped: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, character, bodies, room, cramped) = unsafe {
            let (ground, bodies) = (groundline_ground::shared("ground", ground)?, Cylinders::new(bodies)?);
            let room = required("room", room.checked("room", bodies.count)?, bodies.count)?;
            (ground, descriptor("character", character)?, bodies, room, Out::optional("cramped", cramped)?)
        };
        let (body, size) = (character.body(), [character.radius, character.height]);
        cramped.set(ground.masked(character.mask, |ground| {
            in_blocks(bodies.count, BLOCK, |block| {
                let bodies = bodies.read(block, size);
                Ok(body.has_room_column(ground, bodies, ColumnMut::new(block.write(room)))?)
            })
        })?);
        Ok(())
    })
}
