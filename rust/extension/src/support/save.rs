//! Saved state: between Rust types and dictionaries that survive a trip through JSON.

use super::report;
use super::variants::{DEEPEST, to_value, to_variant};
use godot::classes::ResourceLoader;
use godot::global::Error;
use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::cell::Cell;

/// The classes whose format has changed, with its version. Raise one with any change that an older release could not
/// read, and go on reading the earlier ones.
const VERSIONS: [(&str, i64); 2] = [("EnemyHorde", 2), ("AIServer", 2)];
/// Room for a spawner at its limit. A dictionary that holds itself many times stops here.
const MOST_VALUES: usize = 20_000_000;

thread_local! {
    static SAVES_READ: Cell<u32> = const { Cell::new(0) };
}

pub struct LoadError {
    code: Error,
    problem: String,
}

impl LoadError {
    pub fn new(code: Error, problem: String) -> Self {
        Self { code, problem }
    }

    pub fn damaged(problem: impl std::fmt::Display) -> Self {
        let problem = format!("the save is damaged: {problem}. Pass it as it was returned.");
        Self { code: Error::ERR_INVALID_DATA, problem }
    }

    pub fn unready(problem: &str) -> Self {
        Self { code: Error::ERR_UNCONFIGURED, problem: problem.into() }
    }

    pub fn misfit(problem: String) -> Self {
        Self { code: Error::ERR_DOES_NOT_EXIST, problem }
    }
}

pub fn outcome(node: InstanceId, call: &str, result: Result<(), LoadError>) -> Error {
    result.map_or_else(
        |refusal| {
            report::error(node, &format!("{call} changed nothing, because {}", refusal.problem));
            refusal.code
        },
        |()| Error::OK,
    )
}

fn version_of(class: &str) -> i64 {
    VERSIONS.iter().find(|known| known.0 == class).map_or(1, |known| known.1)
}

/// With its class and its version.
pub fn labelled(class: &str, state: impl Serialize) -> Option<Value> {
    let mut value = serde_json::to_value(state).ok()?;
    value
        .as_object_mut()?
        .extend([("class".into(), class.into()), ("version".into(), version_of(class).into())]);
    Some(value)
}

/// An empty dictionary, and an error, stand for a node that could not be saved.
pub fn write(node: InstanceId, (call, class): (&str, &str), state: Option<impl Serialize>) -> VarDictionary {
    let Some(value) = state.and_then(|state| labelled(class, state)) else {
        report::error(
            node,
            &format!(
                "{call} returned nothing. Call it while the node is in the tree and has a finite position, with a brain under its body."
            ),
        );
        return VarDictionary::new();
    };
    to_variant(value).try_to().unwrap_or_default()
}

pub fn check_label(class: &str, field: impl Fn(&str) -> Value) -> Result<(), LoadError> {
    let newest = version_of(class);
    match field("version").as_i64() {
        None | Some(..=0) => Err(LoadError::damaged("it has no valid version")),
        _ if field("class") != class => Err(LoadError::damaged(format!("its class is not {class}"))),
        Some(version) if version > newest => Err(LoadError::new(
            Error::ERR_FILE_UNRECOGNIZED,
            format!(
                "the save is of version {version}, and this release reads up to {newest}. Update the addon."
            ),
        )),
        _ => Ok(()),
    }
}

pub fn read<T: DeserializeOwned>(class: &str, saved: &Variant) -> Result<T, LoadError> {
    let header = saved.try_to::<AnyDictionary>().map_err(|_| LoadError::damaged("it is not a dictionary"))?;
    check_label(class, |key| {
        header.get(key).and_then(|field| to_value(&field, DEEPEST, &mut 1).ok()).unwrap_or_default()
    })?;
    parse(to_value(saved, 0, &mut { MOST_VALUES }).map_err(LoadError::damaged)?)
}

pub fn parse<T: DeserializeOwned>(value: Value) -> Result<T, LoadError> {
    SAVES_READ.set(SAVES_READ.get().wrapping_add(1));
    serde_path_to_error::deserialize(value).map_err(LoadError::damaged)
}

/// It changes with each load, which is no event of the game.
pub fn saves_read() -> u32 {
    SAVES_READ.get()
}

/// Only the game's own files are ever loaded, whatever a save says.
pub fn load_resource<T: Inherits<Resource>>(path: &str) -> Option<Gd<T>> {
    let is_own = path.starts_with("res://") && !path.contains("..") && !path.contains('\0');
    let exists =
        is_own && ResourceLoader::singleton().exists_ex(path).type_hint(&T::class_id().to_gstring()).done();
    exists.then(|| try_load(path).ok()).flatten()
}
