//! The places and sizes of a batch of units.

use groundline::Bodies;

use crate::block::Block;
use crate::columns::{Input, groundline_floats, groundline_vectors, required};
use crate::pointers::descriptor;
use crate::result::Result;

/// A batch of upright cylinders, for `groundline_has_room` and `groundline_push_apart`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_bodies {
    struct_size: usize,
    count: usize,
    /// The feet.
    position: groundline_vectors,
    /// Each one's size; a stride of 0 gives one to all. `groundline_push_apart` requires both, and
    /// `groundline_has_room` takes the character's in place of one that is left out.
    radii: groundline_floats,
    heights: groundline_floats,
    /// For `groundline_push_apart`. Of two that overlap, the lighter gives way more, and one of infinite weight only
    /// to another. Default 1.
    weights: groundline_floats,
}

/// [`groundline_bodies`], checked.
pub(crate) struct Cylinders {
    pub count: usize,
    pub position: [Input; 3],
    pub radii: Option<Input>,
    pub heights: Option<Input>,
    pub weights: Option<Input>,
}

impl Cylinders {
    pub(crate) unsafe fn new(bodies: *const groundline_bodies) -> Result<Self> {
        // SAFETY: the C contract covers the descriptor, and each column in it.
        unsafe {
            let given = descriptor("bodies", bodies)?;
            let count = given.count;
            Ok(Self {
                count,
                position: required("position", given.position.checked("position", count)?, count)?,
                radii: given.radii.checked("radii", count)?,
                heights: given.heights.checked("heights", count)?,
                weights: given.weights.checked("weights", count)?,
            })
        }
    }

    /// A block of them, which have this size unless they have their own.
    pub(crate) fn read<'a>(&self, block: &mut Block<'a>, [radius, height]: [f32; 2]) -> Bodies<'a> {
        let mut bodies = Bodies::new(self.position.map(|part| block.read(part)), radius, height);
        if let Some(radii) = self.radii {
            bodies = bodies.radii(block.read(radii));
        }
        if let Some(heights) = self.heights {
            bodies = bodies.heights(block.read(heights));
        }
        bodies
    }
}
