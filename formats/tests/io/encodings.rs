//! Text in each encoding, in every text format.

use groundline_formats::FileErrorKind;

use super::*;
use crate::files::{ALL, Ridges};

fn texts() -> impl Iterator<Item = (&'static str, String)> {
    let is_text =
        |name: &str| name.starts_with("text.") || name.starts_with("grid.") || name.ends_with(".gltf");
    let forms = ALL.into_iter().filter(move |(name, _)| is_text(name));
    forms.map(|(name, write)| (name, String::from_utf8(write(Ridges { side: 3 })).unwrap()))
}

fn utf_16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
}

fn utf_32(text: &str) -> [Vec<u8>; 2] {
    [u32::to_le_bytes, u32::to_be_bytes].map(|bytes| text.chars().map(u32::from).flat_map(bytes).collect())
}

#[test]
fn a_byte_order_mark_is_followed() {
    assert_eq!(texts().count(), 8);
    for (name, text) in texts() {
        let marked = format!("\u{FEFF}{text}");
        for bytes in utf_16(&marked).into_iter().chain([marked.into()]) {
            assert_eq!(read(name, bytes), read(name, &text), "{name}");
        }
    }
}

#[test]
fn other_wide_text_is_refused_with_how_to_save_it() {
    for (name, text) in texts() {
        for bytes in [utf_16(&text), utf_32(&text), utf_32(&format!("\u{FEFF}{text}"))].concat() {
            assert_eq!(refusal(name, bytes, "save it as UTF-8").kind(), FileErrorKind::Unsupported);
        }
    }
}

#[test]
fn a_comment_may_be_in_any_code_page() {
    let comments = [("obj", "#"), (".x", "//"), ("ply", "comment"), ("asc", "#"), ("xyz", "#")];
    for (extension, start) in comments {
        let (name, text) = texts().find(|(name, _)| name.ends_with(extension)).unwrap();
        let (first, rest) = text.split_at(text.find('\n').unwrap() + 1);
        let comment: Vec<u8> = start.bytes().chain(*b" a").chain(0x80..=0xFF).chain(*b"\n").collect();
        assert_eq!(read(name, [first.as_bytes(), &comment, rest.as_bytes()].concat()), read(name, &text));
    }
}

#[test]
fn names_that_differ_only_in_bytes_that_are_not_utf_8_stay_apart() {
    let mesh = |name, y: f32| files::x::mesh(name, &CORNERS.map(|[x, _, z]| [x, y, z]), &FACE);
    let text = format!("xof 0303txt 0032\n{}{}Frame {{ {{ Bä }} }}", mesh("Bä", 1.), mesh("Bö", 2.));
    let data = read("a.x", text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    assert_eq!(names(&data), [r"B\xF6", r"B\xE4"]);
    assert_eq!(triangles(&data).iter().map(|corners| corners[0][1]).collect::<Vec<_>>(), [2., 1.]);
}
