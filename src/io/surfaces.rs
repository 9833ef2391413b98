//! The names of a grid's surfaces, in saved files and on the command line.

use crate::{Diagonal, Surface};

/// Each surface that follows a rule, and its name.
pub const SURFACES: [(&str, Surface); 9] = [
    ("bilinear", Surface::Bilinear),
    ("main", Surface::Triangles(Diagonal::Main)),
    ("anti", Surface::Triangles(Diagonal::Anti)),
    ("checkerboard", Surface::Triangles(Diagonal::Checkerboard)),
    ("checkerboard-anti", Surface::Triangles(Diagonal::CheckerboardAnti)),
    ("rows", Surface::Triangles(Diagonal::Rows)),
    ("rows-anti", Surface::Triangles(Diagonal::RowsAnti)),
    ("columns", Surface::Triangles(Diagonal::Columns)),
    ("columns-anti", Surface::Triangles(Diagonal::ColumnsAnti)),
];

/// Its name in [`SURFACES`]; `None` for a choice in each cell.
pub fn surface_name(surface: Surface) -> Option<&'static str> {
    SURFACES.into_iter().find(|&(_, known)| known == surface).map(|(name, _)| name)
}

pub(super) fn by_name(name: &str) -> Option<Surface> {
    SURFACES.into_iter().find(|&(known, _)| known == name).map(|(_, surface)| surface)
}
