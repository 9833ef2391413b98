//! Keeps a crowd from standing inside itself.

use std::convert::identity;

use groundline::{Bodies, Separation};

use crate::block::{gather_all, scatter_all};
use crate::bodies::{Cylinders, groundline_bodies};
use crate::columns::{groundline_vectors_mut, required};
use crate::pointers::{self, Out, room};
use crate::result::groundline_result::{self, *};
use crate::result::guard;

/// Scratch memory for `groundline_push_apart`, of about 250 bytes a unit. It remembers nothing. Release it with
/// `groundline_separation_free`.
pub struct groundline_separation {
    separation: Separation,
    capacity: usize,
    /// Any two units may meet, so the whole batch is staged: the feet, the three sizes, and the moves along x and z.
    columns: [Vec<f32>; 8],
}

/// Makes room for batches of up to `capacity` units: at most 2^24.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_separation_new(
    capacity: usize,
    separation: *mut *mut groundline_separation,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let out = unsafe { Out::new("separation", separation) }?;
        let mut new = groundline_separation {
            separation: Separation::new(capacity)?,
            capacity,
            columns: <_>::default(),
        };
        for column in &mut new.columns {
            *column = room("a separation's columns", capacity)?;
        }
        out.set(Box::into_raw(Box::new(new)));
        Ok(())
    })
}

/// Releases a separation. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_separation_free(
    separation: *mut groundline_separation,
) -> groundline_result {
    // SAFETY: the C contract.
    guard(|| unsafe { pointers::free("separation", separation) })
}

/// Adds a push to the x and z of `displacement` for each unit that overlaps another on its own storey. Pass the
/// moves on to `groundline_advance`, and walls still win. A unit with a NaN, or a size or a weight that is not above
/// 0, neither pushes nor is pushed. `pushed` may be null; it gets the count of those that overlap another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_push_apart(
    separation: *mut groundline_separation,
    bodies: *const groundline_bodies,
    displacement: groundline_vectors_mut,
    pushed: *mut usize,
) -> groundline_result {
    guard(|| {
        pointers::check("separation", separation)?;
        // SAFETY: by the C contract it is a live handle, which this call has to itself; and the rest is valid.
        let (scratch, bodies, moves, pushed) = unsafe {
            let bodies = Cylinders::new(bodies)?;
            let moves = displacement.checked("displacement", bodies.count)?;
            (&mut *separation, bodies, moves, Out::optional("pushed", pushed)?)
        };
        let (count, [x, y, z]) = (bodies.count, bodies.position);
        let [along_x, _, along_z] = required("displacement", moves, count)?;
        let (radii, heights) =
            (required("radii", bodies.radii, count)?, required("heights", bodies.heights, count)?);
        if count > scratch.capacity {
            let message =
                format!("`count` is {count}, but the separation's capacity is {}", scratch.capacity);
            return Err(GROUNDLINE_ERROR_SETTING.because(message));
        }

        let inputs = [x, y, z, radii, heights, along_x.as_input(), along_z.as_input()]
            .into_iter()
            .chain(bodies.weights);
        gather_all(inputs, count, &mut scratch.columns)?;
        let [x, y, z, radii, heights, moves_x, moves_z, weights] = &mut scratch.columns;
        let staged = Bodies::new([x, y, z], 1.0, 1.0).radii(radii).heights(heights);
        let staged = if bodies.weights.is_some() { staged.weights(weights) } else { staged };
        pushed.set(scratch.separation.push_apart(staged, [moves_x, moves_z])?);
        scatter_all(moves_x, along_x, identity)?;
        scatter_all(moves_z, along_z, identity)
    })
}
