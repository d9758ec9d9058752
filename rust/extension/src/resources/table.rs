//! A dictionary property that the inspector shows as typed, and that scripts may set to a plain one.

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{Element, ToArg};
use godot::prelude::*;
use godot::register::property::{BuiltinExport, SimpleVar};
use std::marker::PhantomData;

/// From names to values.
#[derive(Clone, Debug)]
pub struct Table<Value>(AnyDictionary, PhantomData<Value>);

impl<Value: Element + FromGodot + ToGodot> Table<Value> {
    pub fn of(typed: &Dictionary<StringName, Value>) -> Self {
        Self(typed.clone().upcast_any_dictionary(), PhantomData)
    }

    /// One that is typed already stays shared with whoever gave it.
    pub fn typed(&self, rule: &str) -> Result<Dictionary<StringName, Value>, String> {
        self.0.clone().try_cast_dictionary().or_else(|plain| {
            let mut typed = Dictionary::<StringName, Value>::new();
            for (name, value) in plain.iter_shared() {
                let (name, value) = (name.try_to_relaxed::<StringName>(), value.try_to_relaxed::<Value>());
                let (name, value) = name.ok().zip(value.ok()).ok_or(rule)?;
                typed.set(&name, godot::meta::owned_into_arg(value));
            }
            Ok(typed)
        })
    }
}

impl<Value: Element> GodotConvert for Table<Value> {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        Dictionary::<StringName, Value>::godot_shape()
    }
}

impl<Value: Element> ToGodot for Table<Value> {
    type Pass = ByValue;

    fn to_godot(&self) -> ToArg<'_, AnyDictionary, ByValue> {
        self.0.clone()
    }
}

impl<Value: Element> FromGodot for Table<Value> {
    fn try_from_godot(dictionary: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Self(dictionary, PhantomData))
    }
}

impl<Value: Element + Clone> SimpleVar for Table<Value> {}
impl<Value: Element + Clone> Export for Table<Value> {}
impl<Value: Element + Clone> BuiltinExport for Table<Value> {}
