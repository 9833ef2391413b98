//! Smooth normals on a mesh: a normal for each corner of each floor, and their blend at a point.

mod blend;
mod corners;

pub(super) use corners::corner_slopes;
