//! Characters: bodies that slide along walls, climb stairs, jump and fall.

use groundline::{Character, Footing, Ground, LayerId, Motions};

use crate::block::{BLOCK, Block, in_blocks};
use crate::columns::{
    Input, Output, groundline_bytes_mut, groundline_u32s_mut, groundline_vectors, groundline_vectors_mut,
    required,
};
use crate::ground::groundline_ground;
use crate::pointers::{Out, descriptor, groundline_optional};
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
    /// It began inside something, with no room nearby, and is left where it was.
    pub const GROUNDLINE_FOOTING_STUCK: u8 = 3;
    /// Its position or its move is NaN or infinite, and it is left where it was.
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

/// Where a batch of characters is and how each wishes to move. The columns after those two are optional outputs.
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
    /// That ground's layer, or GROUNDLINE_NO_INDEX.
    layer: groundline_u32s_mut,
    /// That ground's material, or 0.
    material: groundline_bytes_mut,
    /// 1 if a wall, a ledge or steep ground turned or stopped it, and else 0.
    wall: groundline_bytes_mut,
    /// 1 if a ceiling cut its rise short, and else 0.
    ceiling: groundline_bytes_mut,
}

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
}

impl Crowd {
    unsafe fn new(motions: *const groundline_motions) -> Result<Self> {
        // SAFETY: the C contract covers the descriptor, and each column in it.
        unsafe {
            let given = descriptor("motions", motions)?;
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
            })
        }
    }

    /// Moves a block of the characters, and counts those that were hindered.
    fn advance(&self, body: &Character, ground: &dyn Ground, block: &mut Block<'_>) -> Result<usize> {
        let (mut footing, mut layer) = ([Footing::Airborne; BLOCK], [LayerId::NONE; BLOCK]);
        let (mut wall, mut ceiling, len) = ([false; BLOCK], [false; BLOCK], block.len());
        let position = self.position.map(|part| block.update(part));
        let mut motions = Motions::new(position, self.displacement.map(|part| block.read(part)))
            .footing(&mut footing[..len])
            .wall(&mut wall[..len])
            .ceiling(&mut ceiling[..len]);
        if let Some([x, y, z]) = self.normal {
            motions = motions.normal(block.write(x), block.write(y), block.write(z));
        }
        if self.layer.is_some() {
            motions = motions.layer(&mut layer[..len]);
        }
        if let Some(material) = self.material {
            motions = motions.material(block.write(material));
        }
        let hindered = body.advance(ground, motions)?;
        block.write_mapped(self.footing, &footing, |footing| footing as u8);
        block.write_mapped(self.layer, &layer, LayerId::number);
        block.write_mapped(self.wall, &wall, u8::from);
        block.write_mapped(self.ceiling, &ceiling, u8::from);
        Ok(hindered)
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
