//! Columns that are fields of structs.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use super::column::{Column, ColumnMut, Strided};
use crate::Error;

/// The most columns that one [`Fields`] lends: more than a query has inputs and outputs.
const MAX_FIELDS: usize = 32;

/// Lends the fields of a slice of [`Pod`] structs as separate columns, so that one query reads some and
/// writes others, with no copy. Nothing is allocated.
///
/// ```
/// use groundline::{Fields, Ground, HeightGrid, Output, Probes};
///
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Unit { position: [f32; 3], yaw: f32, rotation: [f32; 4] }
///
/// let grid = HeightGrid::builder(2, 2).build(&[0.0, 1.0, 0.0, 1.0])?;
/// let mut units = [Unit { position: [0.25, 0.0, 0.5], yaw: 1.0, rotation: [0.0; 4] }];
///
/// let mut fields = Fields::new(&mut units);
/// let [x, y, z] = fields.column(|unit| &unit.position)?.parts();
/// grid.sample(
///     Probes::from_columns(x, z).yaw_column(fields.column(|unit| &unit.yaw)?),
///     Output::new().height_column(y).rotation_column(fields.column(|unit| &unit.rotation)?),
/// )?;
/// assert_eq!(units[0].position[1], 0.25);
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Debug)]
pub struct Fields<'a, S> {
    /// Never read or written: its bytes belong to the columns that were lent.
    structs: Opaque<'a, S>,
    /// The bytes of a struct that each of those has.
    lent: [Range<usize>; MAX_FIELDS],
    count: usize,
}

/// A column whose `Debug` does not read it.
struct Opaque<'a, S>(ColumnMut<'a, S>);

impl<S> std::fmt::Debug for Opaque<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} structs", self.0.len())
    }
}

impl<'a, S: Pod> Fields<'a, S> {
    /// Borrows the structs for as long as any of their columns lives.
    pub fn new(structs: &'a mut [S]) -> Self {
        Self { structs: Opaque(ColumnMut::new(structs)), lent: [const { 0..0 }; MAX_FIELDS], count: 0 }
    }

    /// The column of the field that `field` points at. It is called once, on a zeroed struct.
    ///
    /// # Errors
    /// A reference that is not to an aligned part of the struct; a field that overlaps one lent before; more
    /// than 32 fields.
    pub fn column<T: Pod>(&mut self, field: impl FnOnce(&S) -> &T) -> Result<ColumnMut<'a, T>, Error> {
        let (bytes, column) = project(self.structs.0.0, field)?;
        if let Some(other) = self.lent.iter().find(|other| other.start < bytes.end && bytes.start < other.end)
        {
            let requirement = format!("apart from the field at bytes {other:?}, which is already a column");
            return Err(Error::setting("the field", format_args!("at bytes {bytes:?}"), requirement));
        }
        let too_many =
            || Error::setting("the count of fields", MAX_FIELDS + 1, format!("at most {MAX_FIELDS}"));
        *self.lent.get_mut(self.count).ok_or_else(too_many)? = bytes;
        self.count += 1;
        // No other column has these bytes, so this one may write them.
        Ok(ColumnMut(column, PhantomData))
    }
}

impl<'a, T: Pod> Column<'a, T> {
    /// One field of a slice of [`Pod`] structs, to read. `field` points at it, and is called once, on a
    /// zeroed struct.
    ///
    /// # Errors
    /// A reference that is not to an aligned part of the struct.
    pub fn field<S: Pod>(structs: &'a [S], field: impl FnOnce(&S) -> &T) -> Result<Self, Error> {
        Ok(Self(project(Column::new(structs).0, field)?.1, PhantomData))
    }
}

/// A field's bytes within a struct, and its place in each of these.
fn project<S: Pod, T: Pod>(
    structs: Strided<S>,
    field: impl FnOnce(&S) -> &T,
) -> Result<(Range<usize>, Strided<T>), Error> {
    let sample = S::zeroed();
    let offset = std::ptr::from_ref(field(&sample)).addr().wrapping_sub((&raw const sample).addr());
    let end = offset.saturating_add(size_of::<T>());
    if end > size_of::<S>() || align_of::<S>() < align_of::<T>() {
        let value = format!("a reference to {}", std::any::type_name::<T>());
        let requirement = format!("an aligned part of the {} that it is given", std::any::type_name::<S>());
        return Err(Error::setting("the field", format_args!("{value}"), requirement));
    }
    // SAFETY: the field lies within the struct. Its reference was aligned, and every struct is at least as
    // aligned as it is. Both types are `Pod`, so any bytes are valid for either.
    Ok((offset..end, unsafe { structs.project(offset) }))
}
