//! The faces of a COLLADA geometry. Lines and curves have none.

use glam::DVec3;

use super::library::{Library, whole};
use crate::context::{Parsed, malformed};
use crate::mesh_data::Shape;
use crate::polygon::Triangulator;
use crate::xml::Element;
use crate::{Options, memory, text};

const FACES: [&str; 5] = ["triangles", "polylist", "polygons", "tristrips", "trifans"];

/// `triangles_so_far` are those of the other geometries, which count toward the limit.
pub(super) fn read(
    geometry: Element,
    library: &mut Library,
    triangulator: &mut Triangulator,
    triangles_so_far: u64,
    options: &Options,
) -> Parsed<Shape> {
    let mut shape = Shape::default();
    let lists = geometry.children("mesh").flat_map(Element::all_children);
    for list in lists.filter(|list| FACES.contains(&list.name())) {
        options.check_triangles(triangles_so_far.saturating_add(whole(list, "count", 0)? as u64))?;
        let vertex = list.children("input").find(|input| input.has("semantic", "VERTEX"));
        let vertex = vertex.ok_or_else(|| malformed(format!("its {} have no vertices", list.name())))?;
        let positions = library.positions(library.follow(vertex, "source", "vertices")?)?;
        let last_offset = list
            .children("input")
            .try_fold(0, |last, input| Parsed::Ok(whole(input, "offset", 0)?.max(last)))?;
        let faces = Faces {
            list,
            positions: &positions,
            offset: whole(vertex, "offset", 0)?,
            stride: last_offset.saturating_add(1),
        };
        let triangles = faces.cut(triangulator)?;
        options.check_triangles(triangles_so_far + (shape.triangles.len() + triangles.len()) as u64)?;
        shape.append(triangles, |index| positions[index as usize])?;
    }
    Ok(shape)
}

struct Faces<'a> {
    list: Element<'a>,
    positions: &'a [DVec3],
    /// A corner has `stride` indices, and that of its vertex is at `offset`.
    offset: usize,
    stride: usize,
}

fn indices(element: Element) -> Parsed<Vec<u32>> {
    let refusal = |word: &str| malformed(format!("{} is no index", text::quote(word.as_bytes())));
    memory::try_collect(
        element.text().split_ascii_whitespace().map(|word| word.parse().map_err(|_| refusal(word))),
    )
}

impl Faces<'_> {
    fn corners(&self, element: Element) -> Parsed<Vec<u32>> {
        let indices = indices(element)?;
        if !indices.len().is_multiple_of(self.stride) {
            return Err(malformed(format!("{} indices make no corners of {}", indices.len(), self.stride)));
        }
        let corners = memory::collect(indices.chunks_exact(self.stride).map(|corner| corner[self.offset]))?;
        match corners.iter().find(|&&corner| corner as usize >= self.positions.len()) {
            Some(corner) => {
                Err(malformed(format!("a face uses vertex {corner}, but there are {}", self.positions.len())))
            }
            None => Ok(corners),
        }
    }

    fn cut(&self, triangulator: &mut Triangulator) -> Parsed<Vec<[u32; 3]>> {
        let mut triangles = Vec::new();
        for part in self.list.all_children().filter(|part| ["p", "ph"].contains(&part.name())) {
            let corners = self.corners(part.child("p").unwrap_or(part))?;
            let count = corners.len();
            match self.list.name() {
                "triangles" if count.is_multiple_of(3) => {
                    memory::extend(&mut triangles, corners.as_chunks().0.iter().copied())?
                }
                "triangles" => return Err(malformed(format!("{count} corners do not make whole triangles"))),
                "tristrips" => memory::extend(
                    &mut triangles,
                    (2..count).map(|k| [k - 2, k - 1 + k % 2, k - k % 2].map(|i| corners[i])),
                )?,
                "trifans" => {
                    memory::extend(&mut triangles, (2..count).map(|k| [0, k - 1, k].map(|i| corners[i])))?
                }
                "polygons" => {
                    let holes = memory::try_collect(part.children("h").map(|hole| self.corners(hole)))?;
                    triangulator.cut_around(&corners, &holes, self.positions, &mut triangles)?;
                }
                _ => self.cut_polylist(&corners, triangulator, &mut triangles)?,
            }
        }
        Ok(triangles)
    }

    fn cut_polylist(
        &self,
        mut corners: &[u32],
        triangulator: &mut Triangulator,
        triangles: &mut Vec<[u32; 3]>,
    ) -> Parsed<()> {
        let sizes = self.list.child("vcount").map(indices).transpose()?.unwrap_or_default();
        let is_one_list = self.list.children("p").count() == 1;
        if !is_one_list || sizes.iter().map(|&size| u64::from(size)).sum::<u64>() != corners.len() as u64 {
            return Err(malformed(format!("its vcount does not add up to its {} corners", corners.len())));
        }
        sizes.into_iter().try_for_each(|size| {
            triangulator.cut(
                corners.split_off(..size as usize).unwrap_or_default(),
                self.positions,
                triangles,
            )
        })
    }
}
