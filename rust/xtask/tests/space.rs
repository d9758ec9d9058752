//! The extension's shared code reaches the engine's 3D and 2D only through `Space`, so that it serves both.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::path::Path;

/// The spaces themselves, their classes, and what animates and draws models and sprites.
const SPATIAL: &str = "space/d2 space/d3 nodes animation \
    editor/model_fitter.rs horde/drawing horde/sprites";
/// The engine's spatial types and calls whose names do not say so, and the module that wraps them.
const UNMARKED_NAMES: &str = "d2 d3 Aabb Basis Plane Projection Quaternion Vector3 to_core to_engine is_place \
    get_global_position set_global_position get_global_transform set_global_transform";
/// Files that may use a few such names. Profiles are in three dimensions in any space.
const EXCEPTIONS: [(&str, &str); 5] = [
    ("horde/mod.rs", "Renderer2D Renderer3D"),
    ("space/mod.rs", "d2 d3"),
    ("space/finding.rs", "d2 d3 Space2D Space3D"),
    ("support/convert.rs", "Vector3 to_core to_engine is_place"),
    ("resources", "Aabb to_core to_engine flags_3d_physics"),
];

fn is_spatial(name: &str) -> bool {
    ["2d", "3d"].iter().any(|space| name.to_lowercase().contains(space))
        || UNMARKED_NAMES.split_whitespace().any(|known| known == name)
}

/// In macros too. Comments and messages are left out, but not a text that is only a class's name.
fn spatial_names(tokens: TokenStream) -> BTreeSet<String> {
    let names = |token| match token {
        TokenTree::Group(group) => spatial_names(group.stream()),
        TokenTree::Ident(name) => [name.to_string()].into(),
        TokenTree::Literal(literal) => {
            let text = literal.to_string();
            let word = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            word.filter(|word| word.chars().all(char::is_alphanumeric))
                .map(String::from)
                .into_iter()
                .collect()
        }
        TokenTree::Punct(_) => BTreeSet::new(),
    };
    tokens.into_iter().flat_map(names).filter(|name| is_spatial(name)).collect()
}

fn find_strays(root: &Path, path: &Path, strays: &mut Vec<String>) {
    let place = path.strip_prefix(root).unwrap();
    if SPATIAL.split_whitespace().any(|allowed| place == Path::new(allowed)) {
        return;
    }
    if path.is_dir() {
        std::fs::read_dir(path).unwrap().for_each(|entry| find_strays(root, &entry.unwrap().path(), strays));
    } else if path.extension().is_some_and(|it| it == "rs") {
        let is_excepted = |name: &String| {
            EXCEPTIONS
                .iter()
                .any(|(file, names)| place.starts_with(file) && names.split(' ').any(|it| it == name))
        };
        let names = spatial_names(std::fs::read_to_string(path).unwrap().parse().unwrap());
        strays.extend(
            names.iter().filter(|name| !is_excepted(name)).map(|name| format!("{}: {name}", place.display())),
        );
    }
}

#[test]
fn shared_code_names_nothing_of_the_engines_3d_or_2d() {
    let (root, mut strays) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../extension/src"), Vec::new());
    find_strays(&root, &root, &mut strays);
    assert_eq!(strays, [""; 0], "ask the node's `Space` instead, and put the code into space/d3 or space/d2");
}

#[test]
fn a_name_is_found_in_macros_and_class_checks_but_not_in_messages() {
    let source = r#"
        /// Not a Marker3D.
        fn work(node: Gd<Node3D>) {
            check!(node.get_world_3d(), Basis::IDENTITY, node.is_class("Area3D"), "Add a Path3D.");
        }"#;
    assert_eq!(
        Vec::from_iter(spatial_names(source.parse().unwrap())),
        ["Area3D", "Basis", "Node3D", "get_world_3d"]
    );
}
