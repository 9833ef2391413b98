//! How one character, or a batch of them, wishes to move.

use std::iter::repeat;
use std::ops::Range;

use super::answers::{Advanced, Contact, Footing};
use crate::batch::{Coded, coded_columns, plain_columns};
use crate::collide::body::Block;
use crate::{Column, ColumnMut, Error, LayerId, NO_INDEX};

/// One character's move, for [`Character::advance_motion`](crate::Character::advance_motion) and
/// [`advance_each`](crate::Character::advance_each). A pair of a position and a move converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Motion {
    pub(super) position: [f32; 3],
    pub(super) by: [f32; 3],
    pub(super) radius: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) platform: LayerId,
    pub(super) carry: [f32; 3],
}

impl Motion {
    /// Where its feet are, and this frame's move.
    #[inline]
    pub fn new(position: impl Into<[f32; 3]>, by: impl Into<[f32; 3]>) -> Self {
        let (position, by) = (position.into(), by.into());
        Self { position, by, radius: None, height: None, platform: LayerId::NONE, carry: [0.0; 3] }
    }

    /// A radius of its own; see [`Motions::radii`].
    #[inline]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// A height of its own; see [`Motions::heights`].
    #[inline]
    pub fn height(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// The layer that it stood on, and how far that has moved under it; see [`Motions::carry`].
    #[inline]
    pub fn carry(self, platform: LayerId, by: impl Into<[f32; 3]>) -> Self {
        Self { platform, carry: by.into(), ..self }
    }
}

impl From<([f32; 3], [f32; 3])> for Motion {
    #[inline]
    fn from((position, by): ([f32; 3], [f32; 3])) -> Self {
        Self::new(position, by)
    }
}

/// Where a batch of characters is and how each wishes to move: borrowed columns of equal length.
#[derive(Debug)]
#[must_use]
pub struct Motions<'a> {
    position: [ColumnMut<'a>; 3],
    by: [Column<'a>; 3],
    carry: Option<[Column<'a>; 3]>,
    radii: Option<Column<'a>>,
    heights: Option<Column<'a>>,
    footing: Option<Coded<'a, Footing, u8>>,
    normal: Option<[ColumnMut<'a>; 3]>,
    layer: Option<Coded<'a, LayerId, u32>>,
    material: Option<ColumnMut<'a, u8>>,
    wall: Option<Coded<'a, bool, u8>>,
    ceiling: Option<Coded<'a, bool, u8>>,
    contact_normal: Option<[ColumnMut<'a>; 3]>,
    contact_layer: Option<Coded<'a, LayerId, u32>>,
    contact_object: Option<ColumnMut<'a, u32>>,
}

impl<'a> Motions<'a> {
    /// The x, y and z of the feet, which are read and written, and this frame's moves along x, y and z.
    #[inline]
    pub fn new(position: [&'a mut [f32]; 3], by: [&'a [f32]; 3]) -> Self {
        Self::from_columns(position.map(ColumnMut::new), by.map(Column::new))
    }

    /// [`new`](Self::new) with any stride.
    #[inline]
    pub fn from_columns(position: [ColumnMut<'a>; 3], by: [Column<'a>; 3]) -> Self {
        let (carry, radii, heights, footing, normal, layer, material, wall, ceiling) = Default::default();
        let (contact_normal, contact_layer, contact_object) = Default::default();
        Self {
            position,
            by,
            carry,
            radii,
            heights,
            footing,
            normal,
            layer,
            material,
            wall,
            ceiling,
            contact_normal,
            contact_layer,
            contact_object,
        }
    }

    /// A radius for each lane, in place of the [`Character`](crate::Character)'s. A default step grows with it. A lane
    /// whose size `Character::new` would not take is [`Footing::Invalid`].
    #[inline]
    pub fn radii(self, radii: &'a [f32]) -> Self {
        self.radii_column(Column::new(radii))
    }

    /// [`radii`](Self::radii) with any stride.
    #[inline]
    pub fn radii_column(self, radii: impl Into<Column<'a>>) -> Self {
        Self { radii: Some(radii.into()), ..self }
    }

    /// A height for each lane, as for [`radii`](Self::radii). One that crouches keeps its step.
    #[inline]
    pub fn heights(self, heights: &'a [f32]) -> Self {
        self.heights_column(Column::new(heights))
    }

    /// [`heights`](Self::heights) with any stride.
    #[inline]
    pub fn heights_column(self, heights: impl Into<Column<'a>>) -> Self {
        Self { heights: Some(heights.into()), ..self }
    }

    /// How far the ground under each character has moved since its last move, along x, y and z; zero for most. It is
    /// carried that far first, as far as all else lets it. The [`layer`](Self::layer) column is needed too, and is read
    /// before it is written: it names each one's platform.
    #[inline]
    pub fn carry(self, by: [&'a [f32]; 3]) -> Self {
        self.carry_columns(by.map(Column::new))
    }

    /// [`carry`](Self::carry) with any stride.
    #[inline]
    pub fn carry_columns(self, by: [Column<'a>; 3]) -> Self {
        Self { carry: Some(by), ..self }
    }

    /// Columns for the unit normal of the face that the feet are on, or else +Y.
    #[inline]
    pub fn normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { normal: Some([x, y, z].map(ColumnMut::new)), ..self }
    }

    /// [`normal`](Self::normal) as packed vectors, with any stride.
    #[inline]
    pub fn normal_column(self, normal: ColumnMut<'a, [f32; 3]>) -> Self {
        Self { normal: Some(normal.parts()), ..self }
    }

    /// Columns for the [`Contact::normal`] of the last wall or ceiling that each met, or zero.
    #[inline]
    pub fn contact_normal(self, x: &'a mut [f32], y: &'a mut [f32], z: &'a mut [f32]) -> Self {
        Self { contact_normal: Some([x, y, z].map(ColumnMut::new)), ..self }
    }

    /// [`contact_normal`](Self::contact_normal) as packed vectors, with any stride.
    #[inline]
    pub fn contact_normal_column(self, normal: ColumnMut<'a, [f32; 3]>) -> Self {
        Self { contact_normal: Some(normal.parts()), ..self }
    }

    coded_columns! {
        /// A column for what holds each character up.
        footing, footing_column: Footing, u8;
        /// A column for the layer that each stands or slides on, or [`LayerId::NONE`].
        layer, layer_column: LayerId, u32;
        /// A column for whether a wall, a ledge or steep ground turned, stopped or pushed each character.
        wall, wall_column: bool, u8;
        /// A column for whether a ceiling cut each character's rise short, or pushed it down.
        ceiling, ceiling_column: bool, u8;
        /// A column for the layer of the last wall or ceiling that each met, or [`LayerId::NONE`].
        contact_layer, contact_layer_column: LayerId, u32;
    }

    plain_columns! {
        /// A column for the material that each stands or slides on, or 0.
        material, material_column: u8;
        /// A column for the object of the last wall or ceiling that each met, or [`NO_INDEX`].
        contact_object, contact_object_column: u32;
    }

    /// The lanes before `index` and the rest, for a scheduler of your own. An index past the end leaves the
    /// second part empty.
    pub fn split_at(mut self, index: usize) -> (Self, Self) {
        let cut = |column: &mut Column<'a>| column.split_off(index);
        let front = Self {
            position: self.position.each_mut().map(|column| column.split_off(index)),
            by: self.by.each_mut().map(cut),
            carry: self.carry.as_mut().map(|columns| columns.each_mut().map(cut)),
            radii: self.radii.as_mut().map(cut),
            heights: self.heights.as_mut().map(cut),
            footing: self.footing.as_mut().map(|column| column.split_off(index)),
            normal: self
                .normal
                .as_mut()
                .map(|columns| columns.each_mut().map(|column| column.split_off(index))),
            layer: self.layer.as_mut().map(|column| column.split_off(index)),
            material: self.material.as_mut().map(|column| column.split_off(index)),
            wall: self.wall.as_mut().map(|column| column.split_off(index)),
            ceiling: self.ceiling.as_mut().map(|column| column.split_off(index)),
            contact_normal: self
                .contact_normal
                .as_mut()
                .map(|columns| columns.each_mut().map(|column| column.split_off(index))),
            contact_layer: self.contact_layer.as_mut().map(|column| column.split_off(index)),
            contact_object: self.contact_object.as_mut().map(|column| column.split_off(index)),
        };
        (front, self)
    }

    pub(super) fn len(&self) -> usize {
        self.position[0].len()
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> Motion {
        let vector = |[x, y, z]: [Column<'_>; 3]| [*x.get(lane), *y.get(lane), *z.get(lane)];
        let [x, y, z] = &self.position;
        let carry = self.layer.as_ref().zip(self.carry);
        Motion {
            position: vector([x.as_column(), y.as_column(), z.as_column()]),
            by: vector(self.by),
            radius: self.radii.map(|radii| *radii.get(lane)),
            height: self.heights.map(|heights| *heights.get(lane)),
            platform: carry.map_or(LayerId::NONE, |(layer, _)| match layer {
                Coded::Values(layers) => layers[lane],
                Coded::Numbers(numbers) => LayerId(*numbers.as_column().get(lane)),
            }),
            carry: carry.map_or([0.0; 3], |(_, by)| vector(by)),
        }
    }

    /// Copies the feet, the moves and any sizes of some lanes, and tells whether there are sizes. It leaves out those that
    /// are carried.
    pub(super) fn copy_to(&self, lanes: Range<usize>, block: &mut Block<'_>) -> bool {
        let columns = self.position.iter().map(ColumnMut::as_column).chain(self.by);
        columns.zip(&mut block.moves).for_each(|(column, values)| column.copy_to(lanes.clone(), values));
        for column in self.carry.iter().flatten() {
            for (lane, x) in lanes.clone().zip(&mut block.moves[0]) {
                *x = if *column.get(lane) == 0.0 { *x } else { f32::NAN };
            }
        }
        for (column, values) in [self.radii, self.heights].into_iter().zip(block.sizes()) {
            column.into_iter().for_each(|column| column.copy_to(lanes.clone(), values));
        }
        self.radii.is_some() || self.heights.is_some()
    }

    /// Answers some lanes as if all were on open ground.
    pub(super) fn set_open(&mut self, lanes: Range<usize>, block: &Block<'_>) {
        let columns = self.position.iter_mut().chain(self.normal.iter_mut().flatten());
        columns.zip(&block.ends).for_each(|(column, values)| column.copy_from(lanes.clone(), values));
        if self.layer.is_some() || self.material.is_some() {
            for (lane, (layer, material)) in
                lanes.clone().map(|lane| (lane, block.ground(lane - lanes.start)))
            {
                self.layer.iter_mut().for_each(|column| column.set(lane, layer, layer.0));
                self.material.iter_mut().for_each(|column| *column.get_mut(lane) = material);
            }
        }
        self.footing
            .iter_mut()
            .for_each(|column| column.fill(lanes.clone(), Footing::Grounded, Footing::Grounded as u8));
        self.wall.iter_mut().chain(&mut self.ceiling).for_each(|column| column.fill(lanes.clone(), false, 0));
        self.contact_normal.iter_mut().flatten().for_each(|column| column.fill(lanes.clone(), repeat(0.0)));
        self.contact_layer.iter_mut().for_each(|column| column.fill(lanes.clone(), LayerId::NONE, NO_INDEX));
        self.contact_object.iter_mut().for_each(|column| column.fill(lanes.clone(), repeat(NO_INDEX)));
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, to: &Advanced) {
        #[inline(always)]
        fn put<T: Copy, N: Copy>(column: &mut Option<Coded<'_, T, N>>, lane: usize, value: T, number: N) {
            column.iter_mut().for_each(|column| column.set(lane, value, number));
        }
        let vector = |[x, y, z]: &mut [ColumnMut<'_>; 3], value| {
            [*x.get_mut(lane), *y.get_mut(lane), *z.get_mut(lane)] = value
        };
        let contact =
            to.contact.unwrap_or(Contact { normal: [0.0; 3], layer: LayerId::NONE, object: NO_INDEX });
        vector(&mut self.position, to.position);
        self.normal.iter_mut().for_each(|columns| vector(columns, to.normal));
        self.contact_normal.iter_mut().for_each(|columns| vector(columns, contact.normal));
        self.material.iter_mut().for_each(|column| *column.get_mut(lane) = to.material);
        self.contact_object.iter_mut().for_each(|column| *column.get_mut(lane) = contact.object);
        put(&mut self.footing, lane, to.footing, to.footing as u8);
        put(&mut self.layer, lane, to.layer, to.layer.0);
        put(&mut self.wall, lane, to.wall, to.wall.into());
        put(&mut self.ceiling, lane, to.ceiling, to.ceiling.into());
        put(&mut self.contact_layer, lane, contact.layer, contact.layer.0);
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.carry.is_some() && self.layer.is_none() {
            return Err(Error::setting(
                "the layer column",
                None::<()>,
                "given with `carry`, to name the platforms",
            ));
        }
        let check = |what, len| Error::check_any_length(what, len, self.len());
        for (axis, [own, by, carry, normal, contact]) in [
            ["x", "move x", "carry x", "normal x", "contact normal x"],
            ["y", "move y", "carry y", "normal y", "contact normal y"],
            ["z", "move z", "carry z", "normal z", "contact normal z"],
        ]
        .into_iter()
        .enumerate()
        {
            check(own, Some(self.position[axis].len()))?;
            check(by, Some(self.by[axis].len()))?;
            check(carry, self.carry.map(|columns| columns[axis].len()))?;
            check(normal, self.normal.as_ref().map(|columns| columns[axis].len()))?;
            check(contact, self.contact_normal.as_ref().map(|columns| columns[axis].len()))?;
        }
        check("radii", self.radii.as_ref().map(Column::len))?;
        check("heights", self.heights.as_ref().map(Column::len))?;
        check("footing", self.footing.as_ref().map(Coded::len))?;
        check("layer", self.layer.as_ref().map(Coded::len))?;
        check("material", self.material.as_ref().map(ColumnMut::len))?;
        check("wall", self.wall.as_ref().map(Coded::len))?;
        check("ceiling", self.ceiling.as_ref().map(Coded::len))?;
        check("contact layer", self.contact_layer.as_ref().map(Coded::len))?;
        check("contact object", self.contact_object.as_ref().map(ColumnMut::len))
    }
}

#[cfg(feature = "rayon")]
impl crate::query::Split for Motions<'_> {
    fn split(self, index: usize) -> (Self, Self) {
        self.split_at(index)
    }
}
