//! What the AVX2 and AVX-512 back ends share.

/// Runs intrinsics that touch only registers, inside a method of a back end's token or vectors.
macro_rules! proven {
    ($intrinsics:expr) => {
        // SAFETY: these intrinsics need only their CPU feature. The method has a token or a vector of the
        // back end, and the only source of either is the back end's `detect`, which checked the feature.
        unsafe { $intrinsics }
    };
}
pub(super) use proven;
