//! The layout of `src/` that docs/architecture.md describes.

mod graph;

use std::collections::BTreeSet;
use std::path::Path;

/// A part of `src/` may import only from itself and from those before it.
const LAYERS: &str = "ids error simd math batch geometry grid mesh shape terrain collide reference query model normal_map convert motion strategy io bin lib";

/// The reference is an oracle only while the product takes no arithmetic from it. These dispatch to it.
const MAY_IMPORT_REFERENCE: [&str; 7] = [
    "src/reference/",
    "src/query/dispatch.rs",
    "src/motion/smoothing.rs",
    "src/motion/alignment.rs",
    "src/motion/separation.rs",
    "src/motion/survey.rs",
    "src/strategy/viewshed/worker.rs",
];

fn read(file: &str) -> Option<String> {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).ok()
}

fn imports() -> BTreeSet<[String; 2]> {
    &graph::imports("src", "lib.rs", &read) | &graph::imports("src/bin/groundline", "main.rs", &read)
}

fn layer(file: &str) -> usize {
    let part = file.split(['/', '.']).nth(1).expect("the file is in src/");
    LAYERS.split(' ').position(|layer| layer == part).unwrap_or_else(|| panic!("{file} is in no layer"))
}

#[track_caller]
fn forbid(imports: &BTreeSet<[String; 2]>, verb: &str, is_wrong: impl Fn(&str, &str) -> bool) {
    let wrong = imports.iter().filter(|[from, to]| is_wrong(from, to));
    let lines: Vec<String> = wrong.map(|[from, to]| format!("{from} {verb} {to}")).collect();
    assert!(lines.is_empty(), "\n{}", lines.join("\n"));
}

#[test]
fn imports_run_one_way_down_the_layers() {
    forbid(&imports(), "imports the later", |from, to| layer(from) < layer(to));
}

#[test]
fn no_two_files_import_each_other() {
    let imports = &imports() | &graph::imports("formats/src", "lib.rs", &read);
    forbid(&imports, "imports and is imported by", |from, to| {
        from < to && imports.contains(&[to.to_owned(), from.to_owned()])
    });
}

#[test]
fn only_dispatch_imports_the_reference() {
    forbid(&imports(), "imports", |from, to| {
        to.starts_with("src/reference/")
            && !MAY_IMPORT_REFERENCE.iter().any(|allowed| from.starts_with(allowed))
    });
}

#[test]
fn every_way_to_import_is_seen() {
    let files = [
        ("src/lib.rs", "mod a; mod b; mod c; mod d; #[cfg(test)] mod absent;"),
        ("src/a/mod.rs", "mod load; pub use load::{load, Thing as Item}; pub(crate) mod inner { struct X; }"),
        ("src/a/load.rs", "use std::io::{self, Read}; pub(in crate::a) fn load() { io::stdin(); }"),
        ("src/b.rs", "use crate::a::{load, Item}; #[cfg(test)] mod tests { use crate::c::C; }"),
        (
            "src/c.rs",
            "/// [`crate::d`]\nmacro_rules! m { () => { $crate::a::inner::X } } struct C(super::b::B);",
        ),
        ("src/d.rs", "use crate::a as first; fn f() -> impl Sized + use<> { first::Item::new() }"),
    ];
    let read = |file: &str| files.iter().find(|(name, _)| *name == file).map(|(_, text)| text.to_string());
    let found: Vec<String> =
        graph::imports("src", "lib.rs", &read).iter().map(|pair| pair.join(" ")).collect();
    let expected = [
        "src/a/mod.rs src/a/load.rs",
        "src/b.rs src/a/load.rs",
        "src/c.rs src/a/mod.rs",
        "src/c.rs src/b.rs",
        "src/d.rs src/a/load.rs",
        "src/d.rs src/a/mod.rs",
    ];
    assert_eq!(found, expected);
}
