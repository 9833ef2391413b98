//! Heights at a pattern of points around each unit.

use groundline::Scan;

use crate::block::{BLOCK, in_blocks};
use crate::columns::{groundline_floats_mut, overlap, required};
use crate::ground::groundline_ground;
use crate::pointers::{Out, array, descriptor};
use crate::probes::{Units, groundline_probes};
use crate::result::groundline_result::{self, *};
use crate::result::guard;

/// The most heights that a block stages. The probes take less than the rest of its room.
const STAGED_HEIGHTS: usize = 16 * BLOCK;

/// A pattern of points around each unit, and where its heights go: wheels, feet, or a robot's height scanner.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_pattern {
    struct_size: usize,
    point_count: usize,
    /// Two numbers a point: its place along the unit's own x and z, which turn with its heading.
    offsets: *const f32,
    /// `point_count` heights side by side for each unit.
    heights: groundline_floats_mut,
}

/// Finds the height at each point of a pattern around each unit, on the unit's own storey if there is a `below`. The
/// probes must have no footprint. `misses` may be null; it gets the count of points with no ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_scan(
    ground: *const groundline_ground,
    probes: *const groundline_probes,
    pattern: *const groundline_pattern,
    misses: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, units, pattern) = unsafe {
            (
                groundline_ground::shared("ground", ground)?,
                Units::new(probes)?,
                descriptor("pattern", pattern)?,
            )
        };
        let points = pattern.point_count;
        // With no points there is nothing to write, and the column may be null.
        let count = if points == 0 { 0 } else { units.count };
        // SAFETY: the C contract. The heights are not written until they are known to be apart from the offsets.
        let (offsets, heights, misses) = unsafe {
            (
                array::<[f32; 2]>("offsets", pattern.offsets.cast(), points)?,
                required("heights", pattern.heights.checked_rows("heights", points, count)?, count)?,
                Out::optional("misses", misses)?,
            )
        };
        let borrowed = offsets.as_ptr_range();
        if overlap(&(borrowed.start.addr()..borrowed.end.addr()), &heights.span(&(0..count))) {
            return Err(GROUNDLINE_ERROR_SETTING.because("`offsets` must not lie among the `heights`"));
        }
        // Dense rows are written where they lie, and so is a single row of any length.
        let lanes = if heights.is_dense() { BLOCK } else { (STAGED_HEIGHTS / points.max(1)).clamp(1, BLOCK) };
        misses.set(ground.masked(units.mask, |ground| {
            in_blocks(count, lanes, |block| {
                let scan = Scan::new(units.probes(block)?, offsets);
                Ok(ground.scan(scan, block.write(heights))?.misses())
            })
        })?);
        Ok(())
    })
}
