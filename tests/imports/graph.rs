//! Which source files import which.
//!
//! It reads tokens rather than a syntax tree, so that it also sees the paths inside macros.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The segments of a path such as `super::cell::Cell`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: String,
    /// The names that `use` brings in, and what each stands for.
    aliases: BTreeMap<String, Segments>,
    /// Every path that it names, in a `use` or in place.
    paths: Vec<Segments>,
}

struct Crate<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    /// By their paths from the crate's root.
    modules: BTreeMap<Segments, Module>,
}

/// Each pair of a file and another file that defines something it names, in the crate whose root is
/// `folder/root`. `read` gives a file's text. Test modules are left out.
pub fn imports(folder: &str, root: &str, read: &dyn Fn(&str) -> Option<String>) -> BTreeSet<[String; 2]> {
    let mut krate = Crate { read, modules: BTreeMap::new() };
    krate.load(&[], &[format!("{folder}/{root}")], folder);
    let mut imports = BTreeSet::new();
    for (name, module) in &krate.modules {
        let files = module.paths.iter().filter_map(|path| krate.defining_file(name, path));
        let others = files.filter(|&file| file != module.file);
        imports.extend(others.map(|file| [module.file.clone(), file.to_owned()]));
    }
    imports
}

impl Crate<'_> {
    /// Reads `module` from the first of `files` that exists. Its children's files lie in `folder`.
    fn load(&mut self, module: &[String], files: &[String], folder: &str) {
        let found = files.iter().find_map(|file| Some((file, (self.read)(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("there is none of {files:?}"));
        self.add(module, file, text.parse().expect("the file is Rust"), folder);
    }

    fn add(&mut self, module: &[String], file: &str, tokens: TokenStream, folder: &str) {
        self.modules.insert(module.to_vec(), Module { file: file.to_owned(), ..Module::default() });
        self.scan(module, tokens, folder);
    }

    fn scan(&mut self, module: &[String], tokens: TokenStream, folder: &str) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let (mut rest, mut attributes) = (&tokens[..], Vec::new());
        while let [token, after @ ..] = rest {
            rest = match (token, after) {
                (hash, [TokenTree::Group(attribute), after @ ..]) if is(hash, "#") => {
                    attributes.push(attribute.stream().to_string().replace(' ', ""));
                    after
                }
                // The path in `pub(in crate::mesh)` imports nothing.
                (word, [TokenTree::Group(scope), after @ ..]) if is(word, "pub") && is_scope(scope) => after,
                (word, _) if is(word, "pub") => after,
                (word, [TokenTree::Ident(name), body, after @ ..]) if is(word, "mod") => {
                    self.declare(module, &name.to_string(), body, &attributes, folder);
                    attributes.clear();
                    after
                }
                (word, [next, ..]) if is(word, "use") && !is(next, "<") => {
                    attributes.clear();
                    let end = after.iter().position(|token| is(token, ";")).expect("a use ends");
                    self.module(module).add_use(Vec::new(), &after[..end]);
                    &after[end..]
                }
                (TokenTree::Group(group), _) => {
                    attributes.clear();
                    self.scan(module, group.stream(), folder);
                    after
                }
                _ => {
                    attributes.clear();
                    let (path, after_path) = split_path(rest);
                    let is_path = path.len() > 1;
                    self.module(module).paths.extend(is_path.then_some(path));
                    if is_path { after_path } else { after }
                }
            };
        }
    }

    /// Follows `mod name;` or `mod name { .. }`.
    fn declare(
        &mut self,
        parent: &[String],
        name: &str,
        body: &TokenTree,
        attributes: &[String],
        folder: &str,
    ) {
        if attributes.iter().any(|text| text == "cfg(test)" || text.starts_with("cfg(all(test,")) {
            return;
        }
        let (module, inner) = ([parent, &[name.to_owned()]].concat(), format!("{folder}/{name}"));
        if let TokenTree::Group(body) = body {
            let file = self.module(parent).file.clone();
            return self.add(&module, &file, body.stream(), &inner);
        }
        let files = match attributes.iter().find_map(|text| text.strip_prefix("path=")) {
            Some(path) => vec![format!("{folder}/{}", path.trim_matches('"'))],
            None => vec![format!("{inner}.rs"), format!("{inner}/mod.rs")],
        };
        self.load(&module, &files, &inner);
    }

    fn module(&mut self, module: &[String]) -> &mut Module {
        self.modules.get_mut(module).expect("the module has been added")
    }

    /// Follows `path` from `module` through any re-exports. `None` if it leads out of the crate.
    fn defining_file(&self, module: &[String], path: &[String]) -> Option<&str> {
        let mut at = module.to_vec();
        for (index, name) in path.iter().enumerate() {
            let (rest, child) = (&path[index + 1..], [&at[..], std::slice::from_ref(name)].concat());
            // A function may share its name with a module, as in `use load::load`, and only a module leads on.
            let alias = self.modules[&at].aliases.get(name).filter(|target| {
                rest.is_empty() || (target[0] != *name && !self.modules.contains_key(&child))
            });
            match (name.as_str(), alias) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                ("self", _) => {}
                (_, Some(target)) => return self.defining_file(&at, &[target, rest].concat()),
                _ if self.modules.contains_key(&child) => at = child,
                _ if index == 0 => return None,
                _ => break,
            }
        }
        Some(&self.modules[&at].file)
    }
}

impl Module {
    /// Adds the paths of a `use` tree that follows `prefix`. A glob counts as an import of its module.
    fn add_use(&mut self, mut prefix: Segments, tree: &[TokenTree]) {
        let (segments, rest) = split_path(tree);
        prefix.extend(segments.into_iter().filter(|segment| segment != "self"));
        let alias = match rest {
            [.., TokenTree::Group(list)] => {
                let list: Vec<TokenTree> = list.stream().into_iter().collect();
                let branches = list.split(|token| is(token, ",")).filter(|branch| !branch.is_empty());
                return branches.for_each(|branch| self.add_use(prefix.clone(), branch));
            }
            [word, name] if is(word, "as") => Some(name.to_string()),
            [] if prefix.len() > 1 => prefix.last().cloned(),
            _ => None,
        };
        self.aliases.extend(alias.map(|alias| (alias, prefix.clone())));
        self.paths.push(prefix);
    }
}

/// The `a::b::c` at the start of `tokens`, and what follows it.
fn split_path(tokens: &[TokenTree]) -> (Segments, &[TokenTree]) {
    match tokens {
        [TokenTree::Ident(name), a, b, rest @ ..] if is(a, ":") && is(b, ":") => {
            let (segments, rest) = split_path(rest);
            ([vec![name.to_string()], segments].concat(), rest)
        }
        [TokenTree::Ident(name), rest @ ..] => (vec![name.to_string()], rest),
        _ => (Vec::new(), tokens),
    }
}

fn is_scope(group: &proc_macro2::Group) -> bool {
    let starts_scope = |first: TokenTree| ["in", "crate", "super"].iter().any(|word| is(&first, word));
    group.delimiter() == Delimiter::Parenthesis && group.stream().into_iter().next().is_some_and(starts_scope)
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}
