//! Messages for the game's developer. Each names the object, the cause and the fix.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A refused value is shown up to this size.
const MOST_SHOWN_ITEMS: i64 = 8;
const MOST_SHOWN_LETTERS: usize = 120;

thread_local! {
    static WARNED: RefCell<FxHashMap<String, InstanceId>> = RefCell::default();
}

/// A mistake in how the scene is set up.
pub fn warn(object: InstanceId, message: &str) {
    godot_warn!("{}: {message}", describe(object));
}

/// A mistake that every copy of a scene has. It is said again only once the last who had it is gone.
pub fn warn_once(object: InstanceId, message: &str) {
    let last = WARNED.with_borrow_mut(|warned| {
        warned.retain(|_, object| object.lookup_validity());
        warned.insert(message.into(), object)
    });
    if last.is_none() {
        warn(object, message);
    }
}

/// A call or a value that was refused.
pub fn error(object: InstanceId, message: &str) {
    godot_error!("{}: {message}", describe(object));
}

/// A panic, after which the object no longer runs.
pub fn fault(object: InstanceId) {
    error(
        object,
        "it is halted, because of a fault in Enemy AI. The others go on. Please report this, with the log.",
    );
}

/// Reports a value that a setter refused, and passes on one that it took.
pub fn checked<T>(
    object: InstanceId,
    property: &str,
    given: &impl ToGodot,
    value: Result<T, String>,
) -> Option<T> {
    value
        .inspect_err(|rule| {
            let given = in_brief(&given.to_variant());
            error(object, &format!("{property} cannot be {given}, so it is unchanged. Use {rule}."))
        })
        .ok()
}

/// Reports a call whose arguments are not `valid`, and returns that.
pub fn accepts(object: InstanceId, call: &str, valid: bool, rule: &str) -> bool {
    if !valid {
        error(object, &format!("{call} was ignored. Pass {rule}."));
    }
    valid
}

fn in_brief(value: &Variant) -> String {
    // The kinds of array are numbered last.
    let count = (value.get_type().ord() >= VariantType::DICTIONARY.ord())
        .then(|| value.call("size", &[]).to::<i64>());
    match count.filter(|count| *count > MOST_SHOWN_ITEMS) {
        Some(count) => format!("a list of {count}"),
        None => {
            let text = value.stringify();
            if text.len() > MOST_SHOWN_LETTERS {
                format!("{}...", text.left(MOST_SHOWN_LETTERS as i64))
            } else {
                text.to_string()
            }
        }
    }
}

/// Its class, and its path or name.
pub fn describe(id: InstanceId) -> String {
    let Some(object) = crate::support::convert::lookup::<Object>(Some(id)) else { return "Enemy AI".into() };
    let place = match (object.clone().try_cast::<Node>(), object.clone().try_cast::<Resource>()) {
        (Ok(node), _) if node.is_inside_tree() => node.get_path().to_string(),
        (Ok(node), _) => node.get_name().to_string(),
        (_, Ok(resource)) => resource.get_path().to_string(),
        _ => String::new(),
    };
    let class = object.get_class();
    if place.is_empty() { class.to_string() } else { format!("{class} \"{place}\"") }
}

/// For a call that asks the physics or the whole world. Reports one from another thread.
pub fn accepts_thread(object: InstanceId, call: &str) -> bool {
    let os = godot::classes::Os::singleton();
    let is_main = os.get_thread_caller_id() == os.get_main_thread_id();
    if !is_main {
        error(
            object,
            &format!("{call} was ignored, because it was called from another thread. Use call_deferred()."),
        );
    }
    is_main
}
