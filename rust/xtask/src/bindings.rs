//! Cuts Godot's API down to the classes that the extension uses. Bindings for all thousand classes
//! would be most of every build.

use crate::files;
use anyhow::{Context, Result};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

/// Classes that no `classes::` path of ours names: those that godot-rust needs for itself, and those
/// that we only get as results. A method that takes or returns a class that is left out is left out too.
const UNNAMED_CLASSES: &str = "\
    ClassDB EditorPlugin Engine FileAccess GDScript InputEvent InputEventAction Node2D Node3D OS PackedScene
    ResourceLoader ResourceSaver SceneTree ScriptExtension ScriptLanguageExtension Time
    ArrayMesh MultiplayerAPI SceneState Window Font TileData TileSetSource";

/// Makes a cargo command build the extension with these features, against the trimmed API.
pub fn select<'a>(cargo: &'a mut Command, features: &[&str]) -> Result<&'a mut Command> {
    // godot-rust makes its bindings again when the path changes, and not when the file does.
    let text = trimmed_api()?.to_string();
    let path = files::target().join(format!("bindings/{:.16x}.json", Sha256::digest(&text)));
    if !path.exists() {
        files::write(&path, text)?;
    }
    let features: Vec<_> =
        features.iter().chain(&["trimmed-api"]).map(|name| format!("enemy-ai/{name}")).collect();
    Ok(cargo.env("GDRUST_GODOT_API_JSON", path).args([
        "--no-default-features",
        "--features",
        &features.join(","),
    ]))
}

/// Godot 4.5's API, with only the classes that the extension's source names.
pub fn trimmed_api() -> Result<Value> {
    let mut api: Value = serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json())?;
    let source = files::root().join("rust/extension/src");
    let mut wanted: BTreeSet<String> = UNNAMED_CLASSES.split_whitespace().map(plain).collect();
    for file in files::list(&source)? {
        wanted.extend(classes_named_in(&std::fs::read_to_string(source.join(file))?));
    }
    // The twins of 3D code name the 2D classes.
    wanted.extend(wanted.clone().iter().map(|class| class.replace("3d", "2d")));
    trim(&mut api, &wanted).context("Godot's API description has an unknown layout")?;
    Ok(api)
}

/// The spelling that a class, its Rust type and its module have in common.
fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn classes_named_in(source: &str) -> impl Iterator<Item = String> {
    let is_separator = |letter: char| !(letter.is_alphanumeric() || letter == '_');
    source.split("classes::").skip(1).flat_map(move |rest| {
        let end = if rest.starts_with('{') { rest.find('}') } else { rest.find(is_separator) };
        rest[..end.unwrap_or(0)].split(is_separator).filter(|word| !word.is_empty()).map(plain)
    })
}

fn trim(api: &mut Value, wanted: &BTreeSet<String>) -> Option<()> {
    let text = |value: &Value, key: &str| value[key].as_str().map(String::from);
    let classes = api["classes"].as_array_mut()?;
    let parents: BTreeMap<String, Option<String>> = classes
        .iter()
        .map(|class| Some((text(class, "name")?, text(class, "inherits"))))
        .collect::<Option<_>>()?;
    let lineage = |name| std::iter::successors(Some(name), |name: &&String| parents.get(*name)?.as_ref());
    let kept: BTreeSet<&String> =
        parents.keys().filter(|name| wanted.contains(&plain(name))).flat_map(lineage).collect();
    // A type reads like `Mesh`, `enum::Mesh.PrimitiveType` or `typedarray::Mesh`.
    let is_known = |kind: &str| {
        kind.split(|letter: char| !letter.is_alphanumeric())
            .all(|part| parents.get_key_value(part).is_none_or(|(class, _)| kept.contains(class)))
    };
    let is_callable = |member: &Value| {
        let arguments = member["arguments"].as_array().into_iter().flatten();
        arguments.chain([&member["return_value"]]).filter_map(|value| value["type"].as_str()).all(is_known)
    };
    classes.retain(|class| class["name"].as_str().is_some_and(is_known));
    for class in classes.iter_mut().filter_map(Value::as_object_mut) {
        for members in ["methods", "signals"] {
            if let Some(members) = class.get_mut(members).and_then(Value::as_array_mut) {
                members.retain(is_callable);
            }
        }
    }
    api["singletons"].as_array_mut()?.retain(|singleton| singleton["type"].as_str().is_some_and(is_known));
    api["native_structures"].as_array_mut()?.retain(|layout| layout["format"].as_str().is_some_and(is_known));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_found_in_lists_paths_and_module_names() {
        let source =
            "use godot::classes::{\n Area3D, Os,\n};\nuse godot::classes::label_3d::DrawFlags; // Tree";
        assert_eq!(classes_named_in(source).collect::<Vec<_>>(), ["area3d", "os", "label3d"]);
    }

    #[test]
    fn a_class_keeps_its_parents_and_loses_the_methods_that_need_another() {
        let mut api = serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json()).unwrap();
        trim(&mut api, &["node3d".into()].into()).unwrap();
        let names = |list: &Value| -> Vec<String> {
            list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap().into()).collect()
        };
        assert_eq!(names(&api["classes"]), ["Node", "Node3D", "Object"]);
        let methods = names(&api["classes"][1]["methods"]);
        assert!(methods.contains(&"get_parent_node_3d".into()) && !methods.contains(&"get_world_3d".into()));
    }
}
