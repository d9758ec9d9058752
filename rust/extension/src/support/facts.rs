//! Facts and events as scripts pass them, and the facts that hold for everyone.

use super::report;
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::config::{EventName, Fact, FactValue, Facts};
use godot::prelude::*;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

pub const NAME_RULE: &str = "a name of 1 to 64 letters, digits and underscores";

/// Each simulation gets a copy before its step.
pub fn shared() -> MutexGuard<'static, Arc<Facts>> {
    static SHARED: LazyLock<Mutex<Arc<Facts>>> = LazyLock::new(Mutex::default);
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `None` removes it. False if there are too many.
pub fn set_shared(name: Symbol, value: Option<FactValue>) -> bool {
    let mut all = shared();
    all.get(name) == value.as_ref() || Arc::make_mut(&mut all).set(name, value)
}

/// The error describes what is allowed.
pub fn own_name(name: &str) -> Result<Symbol, String> {
    match Fact::named(name) {
        Some(Fact::Own(name)) => Ok(name),
        Some(_) => Err(format!("another name than \"{name}\", which is a built-in fact")),
        None => Err(NAME_RULE.into()),
    }
}

fn read_value(value: &Variant) -> Result<Option<FactValue>, String> {
    let text = || Some(value.stringify()).filter(|text| text.len() <= FactValue::LONGEST_TEXT);
    let read = match value.get_type() {
        VariantType::NIL => return Ok(None),
        VariantType::BOOL => Some(FactValue::YesOrNo(value.booleanize())),
        VariantType::INT | VariantType::FLOAT => {
            value.try_to_relaxed::<f64>().ok().filter(|it| it.is_finite()).map(FactValue::Number)
        }
        VariantType::STRING | VariantType::STRING_NAME => {
            text().map(|text| FactValue::Text(text.to_string().into()))
        }
        _ => None,
    };
    read.map(Some).ok_or_else(|| "a bool, a finite number, a text of at most 256 characters, or null".into())
}

/// Checks a script's call, and reports what is wrong with it. `set` returns false if there are too many.
pub fn set(
    object: InstanceId,
    call: &str,
    (name, value): (&StringName, &Variant),
    set: impl FnOnce(Symbol, Option<FactValue>) -> bool,
) {
    let outcome = own_name(&name.to_string()).and_then(|name| {
        set(name, read_value(value)?)
            .then_some(())
            .ok_or_else(|| format!("null for one of the {} facts that there are first", Facts::MOST))
    });
    outcome.err().into_iter().for_each(|rule| _ = report::accepts(object, call, false, &rule));
}

/// Reports a name that no event can have.
pub fn event(object: InstanceId, name: &StringName) -> Option<EventName> {
    let event = EventName::named(&name.to_string());
    report::accepts(object, "send_event", event.is_some(), NAME_RULE);
    event
}

pub fn to_variant(value: Option<FactValue>) -> Variant {
    match value {
        Some(FactValue::YesOrNo(holds)) => holds.to_variant(),
        Some(FactValue::Number(number)) => number.to_variant(),
        Some(FactValue::Text(text)) => GString::from(&*text).to_variant(),
        None => Variant::nil(),
    }
}
