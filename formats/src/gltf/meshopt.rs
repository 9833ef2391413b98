//! A buffer view that is packed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::document::Meshopt;
use crate::context::{Parsed, check_plausible, malformed, unsupported};
use crate::memory;

/// A block of 256 vertices that never change takes one byte for each four of a vertex.
const BEST_RATIO: u64 = 1024;

pub(super) fn unpack(view: &Meshopt, packed: &[u8]) -> Parsed<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride);
    check_plausible(view.unpacked_length(), packed.len(), BEST_RATIO)?;
    let mut bytes = memory::zeroed(count.saturating_mul(stride))?;
    let work = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let unknown = |what: &str, name: &str| unsupported(format!("the meshopt {what} {name:.40?} is not read"));
    let decoded = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer_into(&mut bytes, count, stride, packed, work),
        "TRIANGLES" => codec::decode_index_buffer_into(&mut bytes, count, stride, packed, work),
        "INDICES" => codec::decode_index_sequence_into(&mut bytes, count, stride, packed, work),
        mode => return Err(unknown("mode", mode)),
    };
    let filtered = match view.filter.as_deref().unwrap_or("NONE") {
        "NONE" => Ok(()),
        "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, work),
        "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, work),
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, work),
        filter => return Err(unknown("filter", filter)),
    };
    decoded
        .and(filtered)
        .map_err(|error| malformed(format!("the meshopt data is damaged or cut short: {error}")))?;
    Ok(bytes)
}
