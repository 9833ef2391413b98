//! Heights and poses.

use groundline::{ColumnMut, Output};

use crate::block::{BLOCK, Block, in_blocks};
use crate::columns::{
    self, groundline_bytes_mut, groundline_floats_mut, groundline_quaternions_mut, groundline_u32s_mut,
    groundline_vectors_mut,
};
use crate::ground::groundline_ground;
use crate::pointers::{Out, descriptor};
use crate::probes::{Units, groundline_probes};
use crate::result::{Result, groundline_result, guard};

/// The values of a `status` column.
pub mod status {
    use groundline::Status;

    /// No ground was found: the height is the fallback, and the normal is +Y. For a ray, the way is clear.
    pub const GROUNDLINE_STATUS_MISS: u8 = 0;
    /// Ground was found.
    pub const GROUNDLINE_STATUS_HIT: u8 = 1;
    /// The unit is outside a grid with GROUNDLINE_OUTSIDE_CLAMP, and has its border's height.
    pub const GROUNDLINE_STATUS_CLAMPED: u8 = 2;
    /// All ground here is above `below` plus `step`. The answer is the lowest.
    pub const GROUNDLINE_STATUS_BURIED: u8 = 3;
    /// An input of this unit or ray is NaN, infinite or out of range. Outputs are as for a miss, but a
    /// ray's distance is NaN.
    pub const GROUNDLINE_STATUS_INVALID: u8 = 4;

    const _: () = assert!(
        GROUNDLINE_STATUS_MISS == Status::Miss as u8
            && GROUNDLINE_STATUS_HIT == Status::Hit as u8
            && GROUNDLINE_STATUS_CLAMPED == Status::Clamped as u8
            && GROUNDLINE_STATUS_BURIED == Status::Buried as u8
            && GROUNDLINE_STATUS_INVALID == Status::Invalid as u8
    );
}

/// The columns for `groundline_sample` to fill. Only those that are given are computed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_output {
    struct_size: usize,
    /// The ground's y, plus the offset.
    height: groundline_floats_mut,
    /// The unit normal, which points up.
    normal: groundline_vectors_mut,
    /// The body's rotation is yaw about Y, then pitch about its X, then roll about its Z.
    pitch: groundline_floats_mut,
    roll: groundline_floats_mut,
    /// Those three angles as one unit quaternion.
    rotation: groundline_quaternions_mut,
    /// The angle between the normal and +Y.
    slope: groundline_floats_mut,
    /// With `wheels`, four numbers a unit: how far the ground at each wheel is above the body's plane, or NaN.
    /// In the body's axes the wheels are at (-x, -z), (+x, -z), (-x, +z) and (+x, +z).
    travel: groundline_floats_mut,
    /// A GROUNDLINE_STATUS_ constant.
    status: groundline_bytes_mut,
    /// The terrain's layer, the mesh's object and the triangle under the centre, or GROUNDLINE_NO_INDEX.
    layer: groundline_u32s_mut,
    object: groundline_u32s_mut,
    triangle: groundline_u32s_mut,
    /// The material of that cell or triangle, or 0.
    material: groundline_bytes_mut,
}

/// [`groundline_output`], checked.
struct Outputs {
    height: Option<columns::Output>,
    normal: Option<[columns::Output; 3]>,
    pitch: Option<columns::Output>,
    roll: Option<columns::Output>,
    rotation: Option<[columns::Output; 4]>,
    slope: Option<columns::Output>,
    travel: Option<columns::Output>,
    status: Option<columns::Output<u8>>,
    layer: Option<columns::Output<u32>>,
    object: Option<columns::Output<u32>>,
    triangle: Option<columns::Output<u32>>,
    material: Option<columns::Output<u8>>,
}

impl Outputs {
    unsafe fn new(output: *const groundline_output, count: usize) -> Result<Self> {
        // SAFETY: the C contract covers the descriptor, and each column in it.
        unsafe {
            let given = descriptor("output", output)?;
            Ok(Self {
                height: given.height.checked("height", count)?,
                normal: given.normal.checked("normal", count)?,
                pitch: given.pitch.checked("pitch", count)?,
                roll: given.roll.checked("roll", count)?,
                rotation: given.rotation.checked("rotation", count)?,
                slope: given.slope.checked("slope", count)?,
                travel: given.travel.checked_rows("travel", 4, count)?,
                status: given.status.checked("status", count)?,
                layer: given.layer.checked("layer", count)?,
                object: given.object.checked("object", count)?,
                triangle: given.triangle.checked("triangle", count)?,
                material: given.material.checked("material", count)?,
            })
        }
    }

    /// Lends a block of the columns. `in_place` is the step, if the height column is also read.
    fn output<'a>(&self, block: &mut Block<'a>, in_place: Option<f32>) -> Output<'a> {
        let mut output = match (self.height, in_place) {
            (Some(height), Some(step)) => Output::new().height_in_place(block.update(height), step),
            (Some(height), None) => Output::new().height(block.write(height)),
            (None, _) => Output::new(),
        };
        if let Some([x, y, z]) = self.normal {
            output = output.normal(block.write(x), block.write(y), block.write(z));
        }
        if let Some(pitch) = self.pitch {
            output = output.pitch(block.write(pitch));
        }
        if let Some(roll) = self.roll {
            output = output.roll(block.write(roll));
        }
        if let Some([x, y, z, w]) = self.rotation {
            output = output.rotation(block.write(x), block.write(y), block.write(z), block.write(w));
        }
        if let Some(slope) = self.slope {
            output = output.slope(block.write(slope));
        }
        if let Some(travel) = self.travel {
            output = output.travel(block.write(travel).as_chunks_mut().0);
        }
        if let Some(status) = self.status {
            output = output.status_column(ColumnMut::new(block.write(status)));
        }
        if let Some(layer) = self.layer {
            output = output.layer_column(ColumnMut::new(block.write(layer)));
        }
        if let Some(object) = self.object {
            output = output.object(block.write(object));
        }
        if let Some(triangle) = self.triangle {
            output = output.triangle(block.write(triangle));
        }
        if let Some(material) = self.material {
            output = output.material(block.write(material));
        }
        output
    }
}

/// Finds the ground under a batch of units, and how they sit on it. `misses` may be null; it gets the count of
/// units that have no ground or are invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_sample(
    ground: *const groundline_ground,
    probes: *const groundline_probes,
    output: *const groundline_output,
    misses: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, mut units) =
            unsafe { (groundline_ground::shared("ground", ground)?, Units::new(probes)?) };
        // SAFETY: the C contract.
        let (outputs, misses) =
            unsafe { (Outputs::new(output, units.count)?, Out::optional("misses", misses)?) };
        let height = outputs.height.map(columns::Output::as_input);
        let in_place = units.below.take_if(|below| Some(*below) == height).map(|_| units.step);
        misses.set(ground.masked(units.mask, |ground| {
            in_blocks(units.count, BLOCK, |block| {
                let probes = units.probes(block)?;
                Ok(ground.sample(probes, outputs.output(block, in_place))?.misses())
            })
        })?);
        Ok(())
    })
}

/// Gives the height of the highest ground at one place, or NaN if there is none. A batch is much faster a unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_height_at(
    ground: *const groundline_ground,
    x: f32,
    z: f32,
    height: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, height) =
            unsafe { (groundline_ground::shared("ground", ground)?, Out::new("height", height)?) };
        height.set(ground.whole().height_at(x, z).unwrap_or(f32::NAN));
        Ok(())
    })
}
