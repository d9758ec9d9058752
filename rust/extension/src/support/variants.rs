//! Between JSON's values and the engine's.

use super::convert::widen;
use enemy_ai_core::base::packed::{text_to_words, words_to_text};
use godot::prelude::*;
use serde_json::Value;

pub const DEEPEST: usize = 16;
const LARGEST_NUMBER: f64 = 1e10;
/// The engine's JSON rounds smaller ones, and a save must be the same after it has been through that.
const SMALLEST_NUMBER: f64 = 1e-6;
/// The key of a [`enemy_ai_core::base::packed::Packed`] text. The engine takes four bytes for each letter, so from this
/// length it gets the bytes themselves, in the one kind of compact array that survives its JSON.
const PACKED: &str = "packed";
const LONG_TEXT: usize = 4096;

fn to_words(text: &str) -> Option<Variant> {
    Some(PackedInt32Array::from(text_to_words(text)?.as_slice()).to_variant())
}

fn from_words(words: &Variant) -> Value {
    let words: PackedInt32Array =
        godot::global::type_convert(words, VariantType::PACKED_INT32_ARRAY.ord().into()).to();
    words_to_text(words.as_slice()).into()
}

pub fn to_variant(value: Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => {
            let real = || {
                let real = number.as_f64().filter(|real| real.abs() >= SMALLEST_NUMBER).unwrap_or(0.0);
                widen(real as f32).clamp(-LARGEST_NUMBER, LARGEST_NUMBER)
            };
            number.as_i64().map_or_else(|| real().to_variant(), |whole| whole.to_variant())
        }
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.into_iter().map(to_variant).collect::<VarArray>().to_variant(),
        Value::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            for (key, field) in fields {
                let words =
                    field.as_str().filter(|text| key == PACKED && text.len() >= LONG_TEXT).and_then(to_words);
                dictionary.set(key.as_str(), &words.unwrap_or_else(|| to_variant(field)));
            }
            dictionary.to_variant()
        }
    }
}

pub fn to_value(variant: &Variant, depth: usize, allowance: &mut usize) -> Result<Value, &'static str> {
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
                let are_words = key == PACKED
                    && matches!(field.get_type(), VariantType::ARRAY | VariantType::PACKED_INT32_ARRAY);
                Ok((
                    key,
                    if are_words { from_words(&field) } else { to_value(&field, depth + 1, allowance)? },
                ))
            };
            Value::Object(fields.iter_shared().map(field).collect::<Result<_, _>>()?)
        }
        _ => return Err("it holds something that JSON cannot"),
    })
}
