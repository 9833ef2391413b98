//! The elements of a COLLADA document by their ids, and the vertices that its sources hold.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use glam::DVec3;

use crate::context::{Parsed, malformed, unsupported};
use crate::xml::{self, Document, Element};
use crate::{memory, text};

/// What the tables and the nodes take for an element, none of which can fail to allocate.
const BYTES_AN_ELEMENT: usize = 160;

pub(super) struct Library<'a> {
    /// By name and id: exporters give one id to a node and to its geometry.
    elements: HashMap<(&'a str, Cow<'a, str>), Element<'a>>,
    /// By their place in the document. Many geometries may share one.
    arrays: HashMap<usize, Rc<Vec<f64>>>,
    positions: HashMap<usize, Rc<Vec<DVec3>>>,
    /// How many more positions may be made. Sources that overlap could otherwise take quadratic memory.
    spare_positions: usize,
}

impl<'a> Library<'a> {
    pub fn new(document: &'a Document) -> Parsed<Self> {
        memory::check_free(document.elements().len().saturating_mul(BYTES_AN_ELEMENT))?;
        let mut elements = HashMap::new();
        for (id, element) in
            document.elements().filter_map(|element| Some((element.attribute("id")?, element)))
        {
            elements.entry((element.name(), id)).or_insert(element);
        }
        Ok(Self { elements, arrays: HashMap::new(), positions: HashMap::new(), spare_positions: 0 })
    }

    /// The element called `name` that the attribute `key` refers to.
    pub fn follow(&self, from: Element, key: &str, name: &'static str) -> Parsed<Element<'a>> {
        let url = from.attribute(key).unwrap_or_default();
        let quoted = || text::quote(url.as_bytes());
        let id = match url.split_once('#') {
            Some(("", id)) => id,
            Some(_) => {
                return Err(unsupported(format!("{} is in another file, which is not opened", quoted())));
            }
            None => &url,
        };
        let found = self.elements.get(&(name, id.to_owned().into()));
        found.copied().ok_or_else(|| malformed(format!("the {name} {} does not exist", quoted())))
    }

    /// The positions of a `vertices` element.
    pub fn positions(&mut self, vertices: Element) -> Parsed<Rc<Vec<DVec3>>> {
        if let Some(positions) = self.positions.get(&vertices.index) {
            return Ok(positions.clone());
        }
        let input = vertices.children("input").find(|input| input.has("semantic", "POSITION"));
        let source = self.follow(
            input.ok_or_else(|| malformed("the vertices have no positions"))?,
            "source",
            "source",
        )?;
        let positions = match self.positions.get(&source.index) {
            Some(positions) => positions.clone(),
            None => Rc::new(self.read_source(source)?),
        };
        self.positions.extend([vertices, source].map(|element| (element.index, positions.clone())));
        Ok(positions)
    }

    fn read_source(&mut self, source: Element) -> Parsed<Vec<DVec3>> {
        let accessor = source.child("technique_common").and_then(|technique| technique.child("accessor"));
        let accessor = accessor.ok_or_else(|| malformed("a source has no accessor"))?;
        let array = self.follow(accessor, "source", "float_array")?;
        if !self.arrays.contains_key(&array.index) {
            let values = numbers(array)?;
            self.spare_positions += 4 * values.len();
            self.arrays.insert(array.index, Rc::new(values));
        }
        let values = &self.arrays[&array.index];
        let [count, start, stride] =
            [whole(accessor, "count", 0)?, whole(accessor, "offset", 0)?, whole(accessor, "stride", 1)?];
        // A parameter with no name is skipped.
        let named =
            accessor.children("param").enumerate().filter(|(_, param)| param.attribute("name").is_some());
        let parts: [usize; 3] =
            named.map(|(index, _)| index).take(3).collect::<Vec<_>>().try_into().unwrap_or([0, 1, 2]);
        let end = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(start).saturating_add(parts[2] + 1));
        if stride < 3 || end > values.len() || count > self.spare_positions {
            return Err(malformed(format!(
                "{count} positions do not fit an array of {} numbers",
                values.len()
            )));
        }
        self.spare_positions -= count;
        memory::collect(
            (0..count).map(|index| parts.map(|part| values[start + index * stride + part]).into()),
        )
    }
}

/// An attribute that is a count or an offset.
pub(super) fn whole(element: Element, key: &str, default: usize) -> Parsed<usize> {
    let Some(word) = element.attribute(key) else { return Ok(default) };
    word.trim()
        .parse()
        .map_err(|_| malformed(format!("{key} is {}, not a count", text::quote(word.as_bytes()))))
}

pub(super) fn numbers(element: Element) -> Parsed<Vec<f64>> {
    let number =
        |word: &str| word.parse().or_else(|_| xml::number(&format!("a value of a {}", element.name()), word));
    memory::try_collect(element.text().split_ascii_whitespace().map(number))
}
