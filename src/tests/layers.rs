//! Keeps the crate's layers one-way, and every folder free of circles of imports.

use std::collections::{BTreeMap, BTreeSet};

/// From the bottom up. Each may use only those before it.
const LAYERS: &str = "error foundation formats world guard terrain places catalogue placement motion explore life sound export editor stream render app cli";

type Path = Vec<String>;

/// The paths that a file names, with braces spread out. Its tests and comments do not count.
fn paths(text: &str) -> Vec<Path> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().flat_map(|line| [line.split("//").next().unwrap(), " "]).collect();
    let (mut found, mut path, mut braces) = (Vec::new(), Path::new(), Vec::<Option<Path>>::new());
    let mut is_continued = false;
    for piece in code.replace("::", "§").split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let (word, mark) = piece.split_at(piece.char_indices().last().unwrap().0);
        if !word.is_empty() {
            path = if is_continued { path } else { braces.last().cloned().flatten().unwrap_or_default() };
            path.push(word.into());
            found.extend((mark != "§" && path.len() > 1).then(|| path.clone()));
        }
        match mark {
            "{" => braces.push((is_continued && word.is_empty()).then(|| path.clone())),
            "}" => _ = braces.pop(),
            _ => {}
        }
        is_continued = mark == "§";
    }
    found
}

/// Each module, with the paths that it names from the top of the crate.
struct Modules(BTreeMap<Path, Vec<Path>>);

impl Modules {
    fn read() -> Self {
        let module = |(name, text): (String, String)| {
            let parts = name.trim_end_matches(".rs").split('/').filter(|part| !["mod", "lib"].contains(part));
            let own: Path = parts.map(String::from).collect();
            let from_top = |path: Path| {
                let ups = path.iter().take_while(|part| *part == "super").count();
                match &*path[0] {
                    "crate" => path[1..].to_vec(),
                    "self" => [&own, &path[1..]].concat(),
                    _ => [&own[..own.len().saturating_sub(ups)], &path[ups..]].concat(),
                }
            };
            (own.clone(), paths(&text).into_iter().map(from_top).collect())
        };
        Self(super::files("src").into_iter().filter(|file| !file.0.contains("tests")).map(module).collect())
    }

    /// The module that an item comes from, through any that pass it on.
    fn home(&self, path: &[String]) -> Path {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let (module, item) = (&path[..depth], path.get(depth));
        let is_source = |other: &&Path| {
            other.last() == item
                && other.len() > depth + 1
                && self.0.contains_key(&other[..depth + 1])
                && other.starts_with(module)
        };
        self.0[module].iter().find(is_source).map_or(module.to_vec(), |source| self.home(source))
    }

    /// Pairs of modules in one folder, of which the first uses the second; each with a file that does so.
    fn uses(&self) -> BTreeMap<[Path; 2], String> {
        let mut pairs = BTreeMap::new();
        for (user, paths) in &self.0 {
            for (used, path) in paths.iter().map(|path| (self.home(path), path)) {
                let shared = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
                if shared < user.len().min(used.len()) {
                    let why = format!("{} uses {}", user.join("/"), path.join("::"));
                    pairs.insert([user, &used].map(|module| module[..=shared].to_vec()), why);
                }
            }
        }
        pairs
    }
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let rank = |module: &Path| LAYERS.split(' ').position(|layer| layer == module[0]).expect(&module[0]);
    let uses = Modules::read().uses();
    let upward: Vec<_> = uses.iter().filter(|([user, used], _)| rank(user) < rank(used)).map(|it| it.1).collect();
    assert!(uses.len() > 500 && upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let uses = Modules::read().uses();
    let leads = |from: &Path, to: &Path| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(at) = open.pop() {
            open.extend(uses.keys().filter(|[user, used]| user == at && seen.insert(used)).map(|[_, used]| used));
        }
        seen.contains(to)
    };
    let circular: Vec<_> = uses.iter().filter(|([user, used], _)| leads(used, user)).map(|it| it.1).collect();
    assert!(circular.is_empty(), "{circular:#?}");
}

#[test]
fn braces_are_spread_out() {
    let found = paths("use crate::{a::{B, c}, D}; // e::f\nfn g() { super::h(); }");
    assert_eq!(
        found.iter().map(|path| path.join(" ")).collect::<Vec<_>>(),
        ["crate a B", "crate a c", "crate D", "super h"]
    );
}
