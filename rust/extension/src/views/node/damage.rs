//! Passing damage to a target, in whichever way it takes it.

use crate::vitals::Vitals;
use godot::prelude::*;

pub(super) fn deal_damage(mut target: Gd<Node3D>, amount: f64, source: Option<Gd<Node3D>>) {
    if let Some(vitals) = Vitals::serving(&target) {
        return vitals.take_damage(amount, source.map(Gd::upcast));
    }
    if !target.has_method("take_damage") {
        return;
    }
    let arguments = [amount.to_variant(), source.to_variant()];
    let count = if takes_a_source(&target) { 2 } else { 1 };
    // The engine reports a script whose method takes something else; that must not unwind here.
    if let Err(problem) = target.try_call("take_damage", &arguments[..count]) {
        godot_error!(
            "{problem}\nAn enemy calls take_damage(amount) or take_damage(amount, source) on its target."
        );
    }
}

/// A second parameter of another type, such as a knockback with a default, is not for us.
fn takes_a_source(target: &Gd<Node3D>) -> bool {
    let second_type = || {
        let methods = target.get_script()?.get_script_method_list();
        let method =
            methods.iter_shared().find(|method| method.get("name") == Some("take_damage".to_variant()))?;
        method
            .get("args")?
            .try_to::<AnyArray>()
            .ok()?
            .get(1)?
            .try_to::<VarDictionary>()
            .ok()?
            .get("type")?
            .try_to::<i32>()
            .ok()
    };
    let fits = |kind: i32| kind == VariantType::NIL.ord() || kind == VariantType::OBJECT.ord();
    target.get_method_argument_count("take_damage") >= 2 && second_type().is_none_or(fits)
}
