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
/// godot-rust calls methods of these too.
const BASE_CLASSES: &str = "Object RefCounted Resource Node Script ScriptLanguage";
const UNKNOWN_LAYOUT: &str = "Godot's API description has an unknown layout";

/// Makes a cargo command build the extension against the trimmed API, with the counting of its memory.
pub fn select(cargo: &mut Command) -> Result<&mut Command> {
    select_api(cargo, &trimmed_api()?, &["count-memory"])
}

/// Leaves out the methods that the source does not name. A library looks up all its methods when it starts, and
/// a game's template may lack some, such as those for XR. In development, each new call would build the bindings again.
pub fn select_for_shipping(cargo: &mut Command) -> Result<&mut Command> {
    let (mut api, source) = (trimmed_api()?, extension_source()?.concat());
    trim_methods(&mut api, &source).context(UNKNOWN_LAYOUT)?;
    select_api(cargo, &api, &[])
}

fn select_api<'a>(cargo: &'a mut Command, api: &Value, features: &[&str]) -> Result<&'a mut Command> {
    // godot-rust makes its bindings again when the path changes, and not when the file does.
    let text = api.to_string();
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
    let mut wanted: BTreeSet<String> = UNNAMED_CLASSES.split_whitespace().map(plain).collect();
    wanted.extend(extension_source()?.iter().flat_map(|file| classes_named_in(file)));
    // The twins of 3D code name the 2D classes.
    wanted.extend(wanted.clone().iter().map(|class| class.replace("3d", "2d")));
    trim(&mut api, &wanted).context(UNKNOWN_LAYOUT)?;
    Ok(api)
}

fn extension_source() -> Result<Vec<String>> {
    let folder = files::root().join("rust/extension/src");
    let files = files::list(&folder)?.into_iter().filter(|file| file.extension() == Some("rs".as_ref()));
    files.map(|file| Ok(std::fs::read_to_string(folder.join(file))?)).collect()
}

/// The spelling that a class, its Rust type and its module have in common.
fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn is_separator(letter: char) -> bool {
    !(letter.is_alphanumeric() || letter == '_')
}

fn classes_named_in(source: &str) -> impl Iterator<Item = String> {
    source.split("classes::").skip(1).flat_map(|rest| {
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

fn trim_methods(api: &mut Value, source: &str) -> Option<()> {
    let with_twins = format!("{source} {}", source.replace("3d", "2d"));
    let words: BTreeSet<_> =
        with_twins.split(is_separator).map(|word| word.trim_end_matches("_ex")).collect();
    for class in api["classes"].as_array_mut()? {
        let name = class["name"].as_str()?;
        let is_whole = [BASE_CLASSES, UNNAMED_CLASSES]
            .iter()
            .flat_map(|list| list.split_whitespace())
            .any(|it| it == name);
        if let Some(methods) = class.get_mut("methods").and_then(Value::as_array_mut).filter(|_| !is_whole) {
            let is_named = |method: &Value| method["name"].as_str().is_some_and(|name| words.contains(name));
            methods.retain(|method| method["is_virtual"] == true || is_named(method));
        }
    }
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
    fn for_shipping_a_class_keeps_only_the_methods_that_are_named() {
        let method = |name| serde_json::json!({ "name": name, "is_virtual": name == "_draw" });
        let class = |name, methods: &[&'static str]| serde_json::json!({ "name": name, "methods": Vec::from_iter(methods.iter().copied().map(method)) });
        let all = ["_draw", "get_camera_2d", "set_size", "set_use_xr"];
        let mut api = serde_json::json!({ "classes": [class("Viewport", &all), class("Node", &all)] });
        trim_methods(&mut api, "it.get_camera_3d().set_size_ex(1)").unwrap();
        assert_eq!(api["classes"], serde_json::json!([class("Viewport", &all[..3]), class("Node", &all)]));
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
