//! The choices that define a grid's surface.

/// The surface between a grid's samples. Choose what your renderer draws: on a cell with one corner raised
/// by 1, the centre is at 0.25, 0.5 or 0 depending on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// One curved patch a cell.
    #[default]
    Bilinear,
    /// Two flat triangles a cell.
    Triangles(Diagonal),
}

/// Which diagonal splits each cell. *Main* joins (x, z) to (x + 1, z + 1); *anti* joins the other two
/// corners.
///
/// | engine | rule |
/// |---|---|
/// | Jolt, Unity | `Main` |
/// | parry, rapier, avian, Godot, Bullet, Spring, Recoil | `Anti` by default |
/// | Ogre | by rows, even rows anti; its rows run along -z |
/// | PhysX | per cell |
///
/// Mirroring one axis swaps main and anti; transposing does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Diagonal {
    /// Main everywhere.
    Main,
    /// Anti everywhere.
    Anti,
    /// Main where column + row is even.
    Checkerboard,
    /// Anti where column + row is even.
    CheckerboardAnti,
    /// Main on even rows.
    Rows,
    /// Anti on even rows.
    RowsAnti,
    /// Main on even columns.
    Columns,
    /// Anti on even columns.
    ColumnsAnti,
    /// As given to [`cell_diagonals`](crate::HeightGridBuilder::cell_diagonals).
    PerCell,
}

impl Diagonal {
    /// `[a, b, c]` such that a cell is anti where `(column & a) ^ (row & b) ^ c` is 1.
    #[inline(always)]
    pub(crate) fn parity(self) -> Option<[u32; 3]> {
        Some(match self {
            Self::Main => [0, 0, 0],
            Self::Anti => [0, 0, 1],
            Self::Checkerboard => [1, 1, 0],
            Self::CheckerboardAnti => [1, 1, 1],
            Self::Rows => [0, 1, 0],
            Self::RowsAnti => [0, 1, 1],
            Self::Columns => [1, 0, 0],
            Self::ColumnsAnti => [1, 0, 1],
            Self::PerCell => return None,
        })
    }
}

/// What height queries and feelers find beyond a grid's border. Rays, sweeps and exports always see the
/// finite grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outside {
    /// Nothing.
    #[default]
    Miss,
    /// The border's heights, for ever, as [`Status::Clamped`](crate::Status::Clamped).
    Clamp,
}

/// How the samples and cells given to a builder lie in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleOrder {
    /// `index = row * columns + column`, as in images and most engines.
    #[default]
    XFastest,
    /// `index = column * rows + row`, as in parry and PhysX.
    ZFastest,
}

impl SampleOrder {
    #[inline(always)]
    pub(super) fn index(self, [column, row]: [usize; 2], [columns, rows]: [usize; 2]) -> usize {
        match self {
            Self::XFastest => row * columns + column,
            Self::ZFastest => column * rows + row,
        }
    }
}
