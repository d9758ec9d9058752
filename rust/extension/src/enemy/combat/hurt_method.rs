//! Lets a game's weapons hurt a body by the method that they already call.

use super::incoming_hit::IncomingHit;
use crate::space;
use crate::space::Spatial;
use crate::support::convert::lookup;
use glam::Vec3;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A lone vector within this many metres of the body is the point of the hit, and no direction.
const POINT_RANGE: f32 = 2.5;

thread_local! {
    /// By class and method. The nodes keep them alive.
    static SCRIPTS: RefCell<FxHashMap<(String, String), InstanceId>> = RefCell::default();
}

fn declaration(method: &str) -> String {
    format!("func {method}(...arguments: Array) -> void: AIHealth.take_hit(self, arguments)")
}

/// Why a body cannot be given this method.
pub fn hurt_method_mistake(body: &Gd<Node>, method: &str) -> Option<String> {
    if method.is_empty() {
        None
    } else if ClassDb::singleton().class_has_method(&StringName::from(&body.get_class()), method) {
        Some(format!(
            "its hurt_method \"{method}\" is a method that the engine gives the body. Choose another name."
        ))
    } else {
        (body.get_script().is_some() && !body.has_method(method)).then(|| {
            format!(
                "weapons cannot call \"{method}\" on its body, because the body has a script of its own. Add this line to that script: {}",
                declaration(method)
            )
        })
    }
}

/// Only a script can give a node a method, so one that has none gets a script of one line.
pub fn add_hurt_method(mut node: Gd<Node>, method: &str) {
    let key = (node.get_class().to_string(), method.to_string());
    let own = node.get_script().map(|script| script.instance_id());
    if own.is_some_and(|own| !SCRIPTS.with_borrow(|made| made.values().any(|id| *id == own))) {
        return;
    }
    let script = lookup::<Script>(SCRIPTS.with_borrow(|made| made.get(&key).copied())).unwrap_or_else(|| {
        let mut script: Gd<Script> = ClassDb::singleton().instantiate("GDScript").to();
        let (class, line) = (&key.0, declaration(method));
        script.set_source_code(&format!(
            "extends {class}\n@warning_ignore(\"native_method_override\")\n{line}\n"
        ));
        script.reload();
        SCRIPTS.with_borrow_mut(|made| made.insert(key, script.instance_id()));
        script
    });
    if script.can_instantiate() {
        node.set_script(&script);
    }
}

/// Makes sense of whatever a weapon passed. With the point of the hit, if that was among it.
pub fn read_hit(victim: &Gd<Node>, arguments: &AnyArray, default_amount: f64) -> (IncomingHit, Option<Vec3>) {
    let arguments: Vec<Variant> = arguments.iter_shared().collect();
    let number =
        |value: Variant| value.try_to::<f64>().ok().or_else(|| Some(value.try_to::<i64>().ok()? as f64));
    let field = |holder: &Variant, name: &str| match holder.try_to::<Gd<Object>>() {
        Ok(object) => Some(object.get(name)),
        Err(_) => holder.try_to::<AnyDictionary>().ok()?.get(name),
    };
    let fields = |names: &[&str]| -> Vec<Variant> {
        let inner = arguments.iter().flat_map(|holder| names.iter().filter_map(|name| field(holder, name)));
        arguments.iter().cloned().chain(inner).collect()
    };
    let amount = fields(&["damage", "amount", "attack_damage"]).into_iter().find_map(number);
    let source = fields(&["source", "attacker"]).iter().find_map(|value| value.try_to::<Gd<Node>>().ok());
    let named = |holder: &Variant| field(holder, "damage_type")?.try_to_relaxed::<StringName>().ok();
    let damage_type = arguments.iter().find_map(named);
    let vectors: Vec<Vec3> = arguments.iter().filter_map(space::read_vector).collect();
    let here = space::of(victim.clone()).as_ref().and_then(Spatial::position).unwrap_or_default();
    let direction = vectors.last().filter(|last| vectors.len() > 1 || last.distance(here) > POINT_RANGE);
    let point = vectors
        .first()
        .copied()
        .filter(|first| first.distance(here) <= POINT_RANGE && !first.is_normalized());
    let hit = IncomingHit {
        direction: direction.and_then(|direction| direction.try_normalize()),
        ..IncomingHit::typed(amount.unwrap_or(default_amount), source, &damage_type.unwrap_or_default())
    };
    (hit, point)
}
