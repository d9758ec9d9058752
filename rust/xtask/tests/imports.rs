//! The modules of each crate form layers: nothing imports what imports it.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A path from the crate's root.
type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// Each may import only from those before it. Those that a bar joins may not import each other.
const CORE_LAYERS: &str = "base config animation world rules locomotion tactics brain \
    agent|horde|spawn sim headless";
const EXTENSION_LAYERS: &str =
    "support resources space runtime network animation enemy spawner horde nodes editor entry";

const XTASK_LAYERS: &str = "files platform process python bindings addon cross engine engine_log project \
    package web animation manual engine_api test bench";

/// A crate's root and tests may use any layer, so they are left out.
fn read_sources(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let own =
            if name == "mod" { module.to_vec() } else { [module, std::slice::from_ref(&name)].concat() };
        if name == "testing" || name.ends_with("tests") {
            continue;
        }
        if path.is_dir() {
            read_sources(&path, &own, sources);
        } else if path.extension().is_some_and(|it| it == "rs") && !["lib", "main"].contains(&name.as_str()) {
            let text = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
            sources.insert(own, text.split("#[cfg(test)]\nmod tests {").next().unwrap().into());
        }
    }
}

/// Every path of several parts, in macros too, with the lists of a `use` multiplied out.
fn collect_paths(tokens: TokenStream, prefix: &[String], paths: &mut Vec<Module>) {
    let (mut path, mut colons) = (prefix.to_vec(), 2);
    for token in tokens {
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => {
                colons += 1;
                continue;
            }
            TokenTree::Ident(name) => {
                path.truncate(if colons == 2 { path.len() } else { prefix.len() });
                path.push(name.to_string());
                paths.extend((path.len() > 1).then(|| path.clone()));
            }
            TokenTree::Group(group) => {
                collect_paths(group.stream(), if colons == 2 { &path } else { &[] }, paths)
            }
            _ => path.truncate(prefix.len()),
        }
        colons = 0;
    }
}

/// Whether a module that has no file has one in the other space.
fn is_twin(module: &[String], sources: &BTreeMap<Module, String>) -> bool {
    let other = |part: &String| match part.as_str() {
        "d2" => "d3".into(),
        "d3" => "d2".into(),
        _ => part.clone(),
    };
    sources.contains_key(&module.iter().map(other).collect::<Module>())
}

fn imports(sources: &BTreeMap<Module, String>) -> Graph {
    let resolve = |from: &Module, path: &Module| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        let (start, rest) =
            if path[0] == "crate" { (0, &path[1..]) } else { (from.len().checked_sub(ups)?, &path[ups..]) };
        let full = [&from[..start], rest].concat();
        (1..=full.len())
            .rev()
            .map(|length| full[..length].to_vec())
            .find(|module| sources.contains_key(module))
            // A twin has no file, and its imports are checked in the one that it is made from.
            .filter(|module| full.len() < module.len() + 2 || !is_twin(&full[..=module.len()], sources))
    };
    let imported = |(module, text): (&Module, &String)| {
        let mut paths = Vec::new();
        collect_paths(text.parse().unwrap(), &[], &mut paths);
        // A longer path says where a shorter one was going.
        let whole = paths
            .iter()
            .filter(|path| !paths.iter().any(|other| other.len() > path.len() && other.starts_with(path)));
        (
            module.clone(),
            whole.filter_map(|path| resolve(module, path)).filter(|other| other != module).collect(),
        )
    };
    sources.iter().map(imported).collect()
}

/// An import of one file by another, as one between the files or folders where their paths part.
fn between_siblings(graph: &Graph) -> Graph {
    let mut siblings = Graph::new();
    for (from, to) in graph.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to))) {
        if let Some(depth) = from.iter().zip(to).position(|(a, b)| a != b) {
            siblings.entry(from[..=depth].to_vec()).or_default().insert(to[..=depth].to_vec());
        }
    }
    siblings
}

/// The modules that lie on a circle, or between two.
fn in_circles(mut graph: Graph) -> Vec<String> {
    loop {
        let before = graph.clone();
        graph.retain(|module, imports| {
            imports.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(module))
        });
        if graph.len() == before.len() {
            return graph.keys().map(|module| module.join("::")).collect();
        }
    }
}

fn check(folder: &str, layers: &str) {
    let mut sources = BTreeMap::new();
    read_sources(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src"),
        &[],
        &mut sources,
    );
    let graph = imports(&sources);
    assert!(graph.values().map(BTreeSet::len).sum::<usize>() > sources.len(), "few imports were found");
    let siblings = between_siblings(&graph);
    assert_eq!(in_circles(graph), [""; 0], "these files import each other");
    assert_eq!(in_circles(siblings.clone()), [""; 0], "these folders import each other");
    let layer = |module: &Module| {
        let has_it = |layer: &str| layer.split('|').any(|name| name == module[0]);
        layers.split_whitespace().position(has_it).expect("a new module needs a layer")
    };
    for (from, all) in &siblings {
        let later: Vec<_> = all.iter().filter(|to| to[0] != from[0] && layer(to) >= layer(from)).collect();
        assert!(later.is_empty(), "{from:?} imports {later:?}, from no earlier layer");
    }
}

#[test]
fn the_core_has_no_circle_of_imports() {
    check("core", CORE_LAYERS);
}

#[test]
fn the_extension_has_no_circle_of_imports() {
    check("extension", EXTENSION_LAYERS);
}

#[test]
fn the_tooling_has_no_circle_of_imports() {
    check("xtask", XTASK_LAYERS);
}

#[test]
fn a_circle_is_found_through_lists_re_exports_and_macros() {
    let sources = [
        ("a", "use crate::{c, b::{Thing, Other}};"),
        ("b", "mod inner; pub use inner::Thing;"),
        ("b/inner", "macro_rules! call { () => { super::super::a::work() } }"),
        ("c", "// crate::a::work"),
    ];
    let sources = sources.map(|(name, text)| (name.split('/').map(String::from).collect(), text.into()));
    assert_eq!(in_circles(imports(&sources.into())), ["a", "b", "b::inner"]);
}
