//! The plan index: for any point, a short list of the floors that it may be over.
//!
//! It is a recursive grid. The plan is cut into about one bin a triangle, shaped like the average triangle,
//! and a crowded bin holds a grid of its own. Each grid is fitted to where its triangles are, so outliers and
//! empty space cost little, and is turned to lie along them if they are long and thin.
//!
//! A bin's triangles are sorted into *sheets*, within which no two overlap in plan: a point strictly inside
//! one is done with that sheet. Sheets come highest first, and a sheet's triangles by how much of the bin
//! they cover. So open ground takes under two tests a point, and a storey that cannot matter takes none.
//!
//! Where memory allows, a *hint table* beside the bins names the likely triangle under a point in one read.

mod axes;
mod bands;
mod bin_grid;
mod build;
mod cover;
mod hints;
mod layout;
mod rect;
mod sheets;
mod storage;

pub(super) use hints::{NO_HINT, hinted_triangle};
pub(super) use storage::{HEADER, MAX_TRIANGLES, PlanIndex, bin, entry};
