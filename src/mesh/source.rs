//! An object as the caller gave it.

#[derive(Clone, Debug)]
pub(super) struct Source<'a> {
    pub(super) name: String,
    pub(super) positions: &'a [[f32; 3]],
    pub(super) triangles: &'a [[u32; 3]],
}
