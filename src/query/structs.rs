//! Takes units that are stored as structs through a query, a block at a time, on the stack.

/// Units in a block: enough to fill several packets, and few enough that large structs fit on the stack.
pub(crate) const STRUCTS: usize = 128;

/// Reads a block of units, has `answer` turn their inputs into outputs, and writes those back, in order.
#[inline]
pub(crate) fn in_blocks<U, I: Copy, O: Copy>(
    units: impl IntoIterator<Item = U>,
    (mut read, mut write): (impl FnMut(&U) -> I, impl FnMut(U, O)),
    (blank_input, blank_output): (I, O),
    mut answer: impl FnMut(&[I], &mut [O]),
) {
    // Made in a tuple, each array would take its room on the stack twice.
    let mut inputs = [blank_input; STRUCTS];
    let mut outputs = [blank_output; STRUCTS];
    let mut waiting = [const { None }; STRUCTS];
    let (mut units, mut len) = (units.into_iter(), STRUCTS);
    while len == STRUCTS {
        len = 0;
        for unit in units.by_ref().take(STRUCTS) {
            inputs[len] = read(&unit);
            waiting[len] = Some(unit);
            len += 1;
        }
        answer(&inputs[..len], &mut outputs[..len]);
        for (unit, &output) in waiting[..len].iter_mut().filter_map(Option::take).zip(&outputs) {
            write(unit, output);
        }
    }
}
