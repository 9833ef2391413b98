//! Surveys rectangles and discs, and finds the layers that they touch.

use groundline::{Areas, Column, ColumnMut, Sites, Status};

use crate::block::{BLOCK, Block, in_blocks};
use crate::columns::{Input, groundline_bytes_mut, groundline_floats, groundline_floats_mut, required};
use crate::ground::groundline_ground;
use crate::pointers::{List, Out, descriptor};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};

/// A batch of turned rectangles, or of discs. A stride of 0 gives one size to all. A site whose place or yaw is not
/// finite, or whose size is not above 0, is GROUNDLINE_STATUS_INVALID.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_sites {
    struct_size: usize,
    count: usize,
    /// The centres.
    x: groundline_floats,
    z: groundline_floats,
    /// Radians about Y, as for a unit. Default 0.
    yaw: groundline_floats,
    /// Along each rectangle's own z and x. Give either both, or `radii`.
    lengths: groundline_floats,
    widths: groundline_floats,
    radii: groundline_floats,
    /// If not 0, only the terrain's layers whose masks share a bit with it.
    mask: u32,
}

/// The columns for `groundline_survey` to fill. A site with no ground has NaNs, and a hole.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_areas {
    struct_size: usize,
    /// GROUNDLINE_STATUS_HIT if the site has any ground, _MISS or _INVALID.
    status: groundline_bytes_mut,
    /// The lowest and the highest corner of its cells.
    lowest: groundline_floats_mut,
    highest: groundline_floats_mut,
    /// The steepest slope in its cells, in radians.
    slope: groundline_floats_mut,
    /// 1 if any of it lacks ground: at a hole, beyond the border, or where a tile is missing.
    hole: groundline_bytes_mut,
}

/// The index of a site, and a layer that it touches.
#[repr(C)]
pub struct groundline_touch {
    site: usize,
    layer: u32,
}

/// [`groundline_sites`], checked.
struct Plots {
    count: usize,
    mask: u32,
    centre: [Input; 2],
    yaw: Option<Input>,
    /// The widths, or with no lengths the radii.
    widths: Input,
    lengths: Option<Input>,
}

impl Plots {
    unsafe fn new(sites: *const groundline_sites) -> Result<Self> {
        // SAFETY: the C contract.
        let given @ groundline_sites { count, mask, .. } = unsafe { descriptor("sites", sites) }?;
        // SAFETY: the C contract covers each column in the descriptor.
        let column = |name, column: groundline_floats| unsafe { column.checked(name, count) };
        let needed = |name, given| required(name, column(name, given)?, count);
        let (widths, lengths) = match column("radii", given.radii)? {
            None => (needed("widths", given.widths)?, Some(needed("lengths", given.lengths)?)),
            Some(radii)
                if column("widths", given.widths)?.or(column("lengths", given.lengths)?).is_none() =>
            {
                (radii, None)
            }
            _ => {
                return Err(
                    GROUNDLINE_ERROR_SETTING.because("give `lengths` and `widths`, or `radii`, not both")
                );
            }
        };
        let centre = [needed("x", given.x)?, needed("z", given.z)?];
        Ok(Self { count, mask, centre, yaw: column("yaw", given.yaw)?, widths, lengths })
    }

    fn read<'a>(&self, block: &mut Block<'a>) -> Sites<'a> {
        let ([x, z], widths) = (self.centre.map(|part| block.read(part)), block.read(self.widths));
        let discs = Sites::discs(x, z, 1.0).radii(widths);
        let sites = self.lengths.map_or(discs, |lengths| discs.sizes(widths, block.read(lengths)));
        self.yaw.map_or(sites, |yaw| sites.yaw(block.read(yaw)))
    }
}

/// Finds the lowest and the highest ground, the steepest slope and any hole in each site, as for a building. A
/// site's ground is that of every cell that it overlaps, of all the grids; meshes play no part. `misses` may be null;
/// it gets the count of sites with no ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_survey(
    ground: *const groundline_ground,
    sites: *const groundline_sites,
    areas: *const groundline_areas,
    misses: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract covers the descriptors, and each column in them.
        let (ground, sites, [status, hole], [lowest, highest, slope], misses) = unsafe {
            let (sites, areas) = (Plots::new(sites)?, descriptor("areas", areas)?);
            let count = sites.count;
            let bytes = [areas.status.checked("status", count)?, areas.hole.checked("hole", count)?];
            let floats = [
                areas.lowest.checked("lowest", count)?,
                areas.highest.checked("highest", count)?,
                areas.slope.checked("slope", count)?,
            ];
            (
                groundline_ground::shared("ground", ground)?,
                sites,
                bytes,
                floats,
                Out::optional("misses", misses)?,
            )
        };
        misses.set(ground.masked(sites.mask, |ground| {
            in_blocks(sites.count, BLOCK, |block| {
                let (sites, areas) = (sites.read(block), Areas::new());
                let areas = block.attach(areas, status, |areas, to| areas.status_column(ColumnMut::new(to)));
                let areas = block.attach(areas, hole, |areas, to| areas.hole_column(ColumnMut::new(to)));
                let areas = block.attach(areas, lowest, Areas::lowest);
                let areas = block.attach(areas, highest, Areas::highest);
                Ok(ground.survey(sites, block.attach(areas, slope, Areas::slope))?.misses())
            })
        })?);
        Ok(())
    })
}

/// Finds the layers that each site touches, as a box or a cylinder between a `bottom` and a `top`: a mesh if one of
/// its triangles does, and a grid if its highest ground there reaches the bottom.
///
/// `count` gets the number of touches, and the first `capacity` of them go to `touches`, in order. `status` is
/// optional: GROUNDLINE_STATUS_HIT, _MISS or _INVALID. This call allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_touching(
    ground: *const groundline_ground,
    sites: *const groundline_sites,
    bottom: groundline_floats,
    top: groundline_floats,
    status: groundline_bytes_mut,
    touches: *mut groundline_touch,
    capacity: usize,
    count: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, sites, heights, codes, mut list, count) = unsafe {
            let (ground, sites) = (groundline_ground::shared("ground", ground)?, Plots::new(sites)?);
            let height = |name, column: groundline_floats| {
                required(name, column.checked(name, sites.count)?, sites.count)
            };
            let (heights, codes) =
                ([height("bottom", bottom)?, height("top", top)?], status.checked("status", sites.count)?);
            (
                ground,
                sites,
                heights,
                codes,
                List::new("touches", touches, capacity)?,
                Out::new("count", count)?,
            )
        };
        let (mut found, mut first) = (Vec::new(), 0);
        count.set(ground.masked(sites.mask, |ground| {
            in_blocks(sites.count, BLOCK, |block| {
                let (heights, mut status) =
                    (heights.map(|column| Column::new(block.read(column))), [Status::Miss; BLOCK]);
                ground.touching(sites.read(block), heights, &mut status[..block.len()], &mut found)?;
                for &(lane, layer) in &found {
                    list.push(groundline_touch { site: first + lane, layer: layer.number() });
                }
                block.write_mapped(codes, &status, |status| status as u8);
                first += block.len();
                Ok(found.len())
            })
        })?);
        Ok(())
    })
}
