//! An XML document as a flat list of elements.
//!
//! It is built with a pull parser, since one that recurses overflows the stack on deep nesting. No DTD is read, so
//! no entity of the document's own is expanded.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::context::{Parsed, malformed, unsupported};
use super::{FileError, memory, text};

struct Node<'a> {
    tag: BytesStart<'a>,
    text: Cow<'a, str>,
    /// The index of the first node that is not within this one.
    end: usize,
}

pub(crate) struct Document<'a>(Vec<Node<'a>>);

#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    nodes: &'a [Node<'a>],
    /// Its place in the document, from 0.
    pub index: usize,
}

impl<'a> Document<'a> {
    pub fn parse(xml: &'a str) -> Parsed<Self> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().allow_dangling_amp = true;
        let (mut nodes, mut open) = (Vec::<Node>::new(), Vec::new());
        let damaged = |cause: &dyn std::fmt::Display, position: u64| {
            let cause = format!("the XML is damaged: {:.200}", cause.to_string());
            malformed(cause).at(text::line_at(xml.as_bytes(), position as usize))
        };
        loop {
            let event = reader.read_event().map_err(|error| damaged(&error, reader.error_position()))?;
            let is_start = matches!(event, Event::Start(_));
            let piece = match event {
                Event::Start(tag) | Event::Empty(tag) => {
                    if is_start {
                        memory::push(&mut open, nodes.len())?;
                    }
                    let end = nodes.len() + 1;
                    memory::push(&mut nodes, Node { tag, text: Cow::Borrowed(""), end })?;
                    continue;
                }
                Event::End(_) => {
                    let end = nodes.len();
                    open.pop().into_iter().for_each(|index| nodes[index].end = end);
                    continue;
                }
                Event::Text(text) => text.into_inner(),
                Event::CData(text) => text.into_inner(),
                Event::GeneralRef(name) => match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                    (Ok(Some(character)), _) => character.to_string().into(),
                    (_, Some(text)) => text.into(),
                    _ => return Err(own_entity(&name)),
                },
                Event::Eof if open.is_empty() && !nodes.is_empty() => return Ok(Self(nodes)),
                Event::Eof => return Err(damaged(&"it is cut short", xml.len() as u64)),
                _ => continue,
            };
            match (open.last().map(|&index| &mut nodes[index].text), piece) {
                (Some(text), Cow::Borrowed(piece)) if text.is_empty() => {
                    *text = piece.trim_ascii_start().into()
                }
                (Some(text), piece) => *text += piece,
                (None, _) => {}
            }
        }
    }

    pub fn root(&self) -> Element<'_> {
        Element { nodes: &self.0, index: 0 }
    }

    pub fn elements(&self) -> impl ExactSizeIterator<Item = Element<'_>> {
        (0..self.0.len()).map(|index| Element { nodes: &self.0, index })
    }
}

fn own_entity(name: &str) -> Box<FileError> {
    unsupported(format!(
        "the XML entity {} is not expanded; write its text in its place",
        text::quote(name.as_bytes())
    ))
}

impl<'a> Element<'a> {
    /// Without any namespace.
    pub fn name(self) -> &'a str {
        self.nodes[self.index].tag.local_name().into_inner()
    }

    pub fn text(self) -> &'a str {
        self.nodes[self.index].text.trim()
    }

    pub fn attribute(self, key: &str) -> Option<Cow<'a, str>> {
        // The check for repeated keys takes quadratic time.
        let mut attributes = self.nodes[self.index].tag.attributes();
        let found = attributes.with_checks(false).map_while(Result::ok).find(|own| own.key.0 == key)?.value;
        Some(if found.contains('&') {
            unescape(&found).unwrap_or(found.clone()).into_owned().into()
        } else {
            found
        })
    }

    pub fn has(self, key: &str, value: &str) -> bool {
        self.attribute(key).is_some_and(|own| own == value)
    }

    pub fn all_children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.nodes[self.index].end).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(self.nodes[child.index].end))
    }

    pub fn children(self, name: &str) -> impl Iterator<Item = Self> {
        self.all_children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children(name).next()
    }

    /// `None` if it is empty too.
    pub fn child_text(self, name: &str) -> Option<&'a str> {
        self.child(name).map(Self::text).filter(|text| !text.is_empty())
    }

    pub fn child_number(self, name: &str) -> Parsed<Option<f64>> {
        self.child_text(name).map(|word| number(name, word)).transpose()
    }

    pub fn attribute_number(self, key: &str) -> Parsed<Option<f64>> {
        self.attribute(key).map(|word| number(key, &word)).transpose()
    }
}

/// Some writers follow a locale's decimal comma.
pub(crate) fn number(what: &str, word: &str) -> Parsed<f64> {
    let refusal = |_| malformed(format!("{what} is {}, not a number", text::quote(word.as_bytes())));
    word.trim().replace(',', ".").parse().map_err(refusal)
}
