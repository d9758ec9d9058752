//! The Rust side. The bindings are those of the oldest version, so the compiler holds us to that one.
//! A newer engine finds each method by the hash of its old signature, and all are looked up at start-up.

use super::{VERSIONS, list, text};
use crate::bindings;
use serde_json::Value;
use std::collections::BTreeMap;

fn functions(api: &Value) -> BTreeMap<String, &Value> {
    let classes = list(api, "classes").chain(list(api, "builtin_classes"));
    let methods = classes.flat_map(|class| {
        list(class, "methods")
            .map(|method| (format!("{}.{}", text(class, "name"), text(method, "name")), method))
    });
    methods
        .chain(list(api, "utility_functions").map(|function| (text(function, "name").into(), function)))
        .collect()
}

/// The functions that `bound` has, and `engine` no longer serves.
fn unserved(bound: &Value, engine: &Value) -> Vec<String> {
    let served = functions(engine);
    let is_served = |name: &String, hash: &Value| {
        served
            .get(name)
            .is_some_and(|now| now["hash"] == *hash || list(now, "hash_compatibility").any(|old| old == hash))
    };
    functions(bound)
        .into_iter()
        .filter(|(name, bound)| !is_served(name, &bound["hash"]))
        .map(|bound| bound.0)
        .collect()
}

#[test]
fn every_version_serves_every_bound_function() {
    let bound = bindings::trimmed_api().unwrap();
    assert!(functions(&bound).contains_key("Node.add_child"));
    for (version, engine) in VERSIONS.iter() {
        assert_eq!(unserved(&bound, engine), [""; 0], "Godot {version} does not serve these");
    }
}

#[test]
fn a_function_is_unserved_when_it_is_gone_or_its_old_hash_is() {
    let api = |methods| serde_json::json!({"classes": [{"name": "A", "methods": methods}]});
    let bound = ["same", "kept", "changed", "gone"].map(|name| serde_json::json!({"name": name, "hash": 1}));
    let now = serde_json::json!([
        {"name": "same", "hash": 1},
        {"name": "kept", "hash": 2, "hash_compatibility": [1]},
        {"name": "changed", "hash": 2},
    ]);
    assert_eq!(unserved(&api(bound.into()), &api(now)), ["A.changed", "A.gone"]);
}
