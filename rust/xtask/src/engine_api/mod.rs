//! Checks that the addon asks nothing of the engine that one of the promised versions lacks. The
//! engine tests run on a single version, so they cannot tell.

mod api;
mod hashes;
mod scripts;

use gdextension_api::{version_4_5, version_4_6, version_4_7};
use serde_json::Value;
use std::sync::LazyLock;

/// From the oldest that is promised to the newest that is known. Add each new one here.
static VERSIONS: LazyLock<[(&str, Value); 3]> = LazyLock::new(|| {
    [
        ("4.5", version_4_5::load_extension_api_json()),
        ("4.6", version_4_6::load_extension_api_json()),
        ("4.7", version_4_7::load_extension_api_json()),
    ]
    .map(|(version, json)| (version, serde_json::from_str(&json).unwrap()))
});

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}
