//! A bounding box after any affine transform.

use glam::{DMat3, DVec3};

use crate::collide::{Contact, Search, Sphere};
use crate::ids::NO_INDEX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Block {
    pub(super) centre: DVec3,
    /// From the centre to the middle of three faces.
    pub(super) half_edges: DMat3,
}

impl Block {
    pub(super) fn contact(&self, sphere: Sphere) -> Option<Contact> {
        self.way_out(sphere.centre).or_else(|| {
            let contact = Search::run(sphere, 0.0, |search| {
                for [out, u, v] in self.sides() {
                    for middle in [self.centre + out, self.centre - out] {
                        search.offer_triangle(0, [middle - u - v, middle + u - v, middle + u + v]);
                        search.offer_triangle(0, [middle - u - v, middle + u + v, middle - u + v]);
                    }
                }
            })?;
            // A centre on the surface is on neither side of it.
            let inward =
                contact.normal.dot(contact.point - self.centre) < 0.0 && self.half_edges.determinant() != 0.0;
            Some(Contact {
                triangle: NO_INDEX,
                normal: if inward { -contact.normal } else { contact.normal },
                ..contact
            })
        })
    }

    /// Each half edge, and the two that span its faces.
    fn sides(&self) -> [[DVec3; 3]; 3] {
        [0, 1, 2].map(|axis| [axis, axis + 1, axis + 2].map(|axis| self.half_edges.col(axis % 3)))
    }

    /// The nearest face to a point that is inside.
    fn way_out(&self, from: DVec3) -> Option<Contact> {
        let (mut gap, mut normal) = (f64::NEG_INFINITY, DVec3::Y);
        for [out, u, v] in self.sides() {
            let across = u.cross(v).try_normalize()?;
            let height = across.dot(from - self.centre);
            let above = height.abs() - across.dot(out).abs();
            if above > gap {
                (gap, normal) = (above, if height < 0.0 { -across } else { across });
            }
        }
        (gap < 0.0).then(|| Contact {
            travel: 0.0,
            gap,
            point: from - normal * gap,
            normal,
            triangle: NO_INDEX,
        })
    }
}
