//! Saved state: between Rust types and dictionaries that survive a trip through JSON.

use super::report;
use godot::classes::ResourceLoader;
use godot::global::Error;
use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Raise it with any change that an older release could not read, and migrate in [`read`].
const VERSION: i64 = 1;
const DEEPEST: usize = 16;
/// Room for a spawner at its limit. A dictionary that holds itself many times stops here.
const MOST_VALUES: usize = 20_000_000;
const LARGEST_NUMBER: f64 = 1e10;

pub struct LoadError {
    code: Error,
    problem: String,
}

impl LoadError {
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

/// An empty dictionary, and an error, stand for a node that could not be saved.
pub fn write(node: InstanceId, (call, class): (&str, &str), state: Option<impl Serialize>) -> VarDictionary {
    let Some(value) = state.and_then(|state| serde_json::to_value(state).ok()) else {
        report::error(
            node,
            &format!(
                "{call} returned nothing. Call it while the node is in the tree and has a finite position, with a brain under its body."
            ),
        );
        return VarDictionary::new();
    };
    let mut saved = to_variant(&value).try_to::<VarDictionary>().unwrap_or_default();
    saved.set("class", class);
    saved.set("version", VERSION);
    saved
}

pub fn read<T: DeserializeOwned>(class: &str, saved: &Variant) -> Result<T, LoadError> {
    let header = saved.try_to::<AnyDictionary>().map_err(|_| LoadError::damaged("it is not a dictionary"))?;
    let field = |key: &str| {
        header.get(key).and_then(|field| to_value(&field, DEEPEST, &mut 1).ok()).unwrap_or_default()
    };
    match field("version").as_i64() {
        Some(VERSION) => {}
        Some(version) if version > VERSION => {
            let problem = format!(
                "the save is of version {version}, and this release reads up to {VERSION}. Update the addon."
            );
            return Err(LoadError { code: Error::ERR_FILE_UNRECOGNIZED, problem });
        }
        _ => return Err(LoadError::damaged("it has no valid version")),
    }
    if field("class") != class {
        return Err(LoadError::damaged(format!("its class is not {class}")));
    }
    parse(to_value(saved, 0, &mut { MOST_VALUES }).map_err(LoadError::damaged)?)
}

pub fn parse<T: DeserializeOwned>(value: Value) -> Result<T, LoadError> {
    serde_path_to_error::deserialize(value).map_err(LoadError::damaged)
}

/// Only the game's own files are ever loaded, whatever a save says.
pub fn load_resource<T: Inherits<Resource>>(path: &str) -> Option<Gd<T>> {
    let is_own = path.starts_with("res://") && !path.contains("..") && !path.contains('\0');
    let exists =
        is_own && ResourceLoader::singleton().exists_ex(path).type_hint(&T::class_id().to_gstring()).done();
    exists.then(|| try_load(path).ok()).flatten()
}

fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => {
            let real = || {
                crate::support::convert::widen(number.as_f64().unwrap_or(0.0) as f32)
                    .clamp(-LARGEST_NUMBER, LARGEST_NUMBER)
            };
            number.as_i64().map_or_else(|| real().to_variant(), |whole| whole.to_variant())
        }
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Value::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            fields.iter().for_each(|(key, field)| dictionary.set(key.as_str(), &to_variant(field)));
            dictionary.to_variant()
        }
    }
}

fn to_value(variant: &Variant, depth: usize, allowance: &mut usize) -> Result<Value, &'static str> {
    *allowance = allowance.checked_sub(1).ok_or("it is too large")?;
    Ok(match variant.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => variant.booleanize().into(),
        VariantType::INT | VariantType::FLOAT => {
            let number = variant.try_to_relaxed::<f64>().ok().filter(|number| number.abs() <= LARGEST_NUMBER);
            let number = number.ok_or("a number is out of range")?;
            // JSON turns every whole number into a float.
            if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
        }
        VariantType::STRING | VariantType::STRING_NAME => variant.stringify().to_string().into(),
        VariantType::ARRAY | VariantType::DICTIONARY if depth >= DEEPEST => {
            return Err("it is nested too deeply");
        }
        VariantType::ARRAY => {
            let items = variant.try_to::<AnyArray>().map_err(|_| "an array cannot be read")?;
            items.iter_shared().map(|item| to_value(&item, depth + 1, allowance)).collect::<Result<_, _>>()?
        }
        VariantType::DICTIONARY => {
            let fields = variant.try_to::<AnyDictionary>().map_err(|_| "a dictionary cannot be read")?;
            let field = |(key, field): (Variant, Variant)| {
                let Value::String(key) = to_value(&key, DEEPEST, allowance)? else {
                    return Err("a key is not text");
                };
                Ok((key, to_value(&field, depth + 1, allowance)?))
            };
            Value::Object(fields.iter_shared().map(field).collect::<Result<_, _>>()?)
        }
        _ => return Err("it holds something that JSON cannot"),
    })
}
