//! Calls the method by which a game's own script takes damage.

use super::hurtbox;
use crate::space;
use crate::space::{Space, Spatial};
use crate::support::registry;
use crate::support::scene;
use enemy_ai_core::rules::damage::{Argument, Parameter, ParameterType, damage_arguments};
use glam::Vec3;
use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::MethodFlags;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// All that such a method might ask for.
#[derive(Clone, Default)]
pub struct Delivery {
    pub amount: f64,
    pub source: Option<Gd<Node>>,
    pub point: Vec3,
    pub direction: Vec3,
    pub push: Vec3,
}

/// Each argument, with its parameter's type and class.
type Signature = Rc<[(Argument, VariantType, String)]>;

thread_local! {
    /// By script and method. Listing a script's methods costs more than a whole tick of one enemy.
    static SIGNATURES: RefCell<FxHashMap<(InstanceId, String), Signature>> = RefCell::default();
}

/// The target itself or, if it may `look_further`, its body or a health component on that.
fn receiver(target: &Spatial, method: &str, look_further: bool) -> Option<Gd<Node>> {
    let takes_damage = |node: &Gd<Node>| node.has_method(method) && !registry::is(node, hurtbox::CLASS);
    let further = || {
        let body = target.owning_body().node();
        let components = scene::children::<Node>(&body).filter(|child| child.get_script().is_some());
        std::iter::once(body.clone()).chain(components).find(takes_damage)
    };
    Some(target.node()).filter(takes_damage).or_else(|| look_further.then(further).flatten())
}

pub fn has_damage_method(target: &Spatial, method: &str) -> bool {
    receiver(target, method, true).is_some()
}

/// The error is a message. This reaches scripts.
pub fn call_damage_method(
    target: &Spatial,
    method: &str,
    look_further: bool,
    hit: &Delivery,
) -> Result<(), String> {
    let name = target.get_name();
    let Some(mut receiver) = receiver(target, method, look_further) else {
        return if look_further {
            Err(format!(
                "its attacks cannot hurt \"{name}\", which has no AIHealth and no method \"{method}\". Add an AIHealth to it, or set damage_method in the profile to the name of its own method."
            ))
        } else {
            Ok(())
        };
    };
    let space = target.space();
    let signature = signature(&receiver, method, space);
    let arguments: Vec<_> =
        signature.iter().map(|(argument, kind, class)| hit.value(*argument, *kind, class, space)).collect();
    let needs_an_object = |(argument, kind, _): &(Argument, VariantType, String)| {
        *kind == VariantType::OBJECT && *argument == Argument::Blank
    };
    let has_amount = signature.iter().any(|parameter| parameter.0 == Argument::Amount);
    // The engine reports a method that takes something else; that must not unwind here.
    if !has_amount && signature.iter().any(needs_an_object) || receiver.try_call(method, &arguments).is_err()
    {
        return Err(format!(
            "its attacks cannot hurt \"{name}\", because \"{method}\" has a parameter that it cannot fill. Set damage_method to a method that takes only numbers, a node and vectors."
        ));
    }
    Ok(())
}

impl Delivery {
    fn value(&self, argument: Argument, kind: VariantType, class: &str, space: &dyn Space) -> Variant {
        let source = self.source.clone().filter(Gd::is_instance_valid);
        let vector = match argument {
            Argument::Amount => return self.amount.to_variant(),
            Argument::Source => return source.filter(|source| is_a(source, class)).to_variant(),
            Argument::Point => self.point,
            Argument::SourcePosition => {
                let place = source.and_then(|source| space::of(source)?.position());
                place.unwrap_or(self.point - self.direction)
            }
            Argument::Normal => -self.direction,
            Argument::Push if self.push != Vec3::ZERO => self.push,
            Argument::Push | Argument::Direction => self.direction,
            _ if matches!(kind, VariantType::STRING | VariantType::STRING_NAME) => return "".to_variant(),
            _ => return godot::global::type_convert(&Variant::nil(), kind.ord().into()),
        };
        space.to_variant(vector)
    }
}

fn is_a(node: &Gd<Node>, class: &str) -> bool {
    let mut scripts = std::iter::successors(node.get_script(), |script| script.get_base_script());
    class.is_empty() || node.is_class(class) || scripts.any(|script| script.get_global_name() == class)
}

fn signature(receiver: &Gd<Node>, method: &str, space: &dyn Space) -> Signature {
    let Some(key) = receiver.get_script().map(|script| (script.instance_id(), method.to_string())) else {
        return read_signature(receiver, method, space);
    };
    SIGNATURES.with_borrow(|known| known.get(&key).cloned()).unwrap_or_else(|| {
        let signature = read_signature(receiver, method, space);
        SIGNATURES.with_borrow_mut(|known| {
            known.retain(|key, _| key.0.lookup_validity());
            known.insert(key, signature.clone());
        });
        signature
    })
}

fn read_signature(receiver: &Gd<Node>, method: &str, space: &dyn Space) -> Signature {
    let list =
        |entry: &AnyDictionary, key: &str| entry.get(key).and_then(|list| list.try_to::<AnyArray>().ok());
    let number =
        |entry: &AnyDictionary, key: &str| entry.get(key).and_then(|it| it.try_to::<i32>().ok()).unwrap_or(0);
    let text = |entry: &AnyDictionary, key: &str| entry.get(key).map(|it| it.to_string()).unwrap_or_default();
    let entry = receiver
        .get_method_list()
        .iter_shared()
        .find(|entry| text(entry, "name") == method)
        .unwrap_or_default();
    let declared: Vec<AnyDictionary> = list(&entry, "args")
        .iter()
        .flat_map(|list| list.iter_shared())
        .filter_map(|it| it.try_to().ok())
        .collect();
    if declared.is_empty() && number(&entry, "flags") as u64 & MethodFlags::VARARG.ord() != 0 {
        return [Argument::Amount, Argument::Source].map(|it| (it, VariantType::NIL, String::new())).into();
    }
    let required = declared.len().saturating_sub(list(&entry, "default_args").map_or(0, |list| list.len()));
    let types = declared.iter().map(|it| (VariantType::from_ord(number(it, "type")), text(it, "class_name")));
    let parameters: Vec<_> = (declared.iter().zip(types.clone()).enumerate())
        .map(|(index, (entry, (kind, class)))| Parameter {
            name: text(entry, "name"),
            kind: classify(kind, &class, space),
            is_optional: index >= required,
        })
        .collect();
    let arguments = damage_arguments(&parameters);
    arguments.into_iter().zip(types).map(|(argument, (kind, class))| (argument, kind, class)).collect()
}

fn classify(kind: VariantType, class: &str, space: &dyn Space) -> ParameterType {
    match kind {
        VariantType::NIL => ParameterType::Untyped,
        // An integer with a class is an enum.
        VariantType::FLOAT | VariantType::INT if class.is_empty() => ParameterType::Number,
        _ if kind == space.to_variant(Vec3::ZERO).get_type() => ParameterType::Vector,
        VariantType::OBJECT if !is_plain_data(class) => ParameterType::Node,
        _ => ParameterType::Other,
    }
}

/// Such as a game's own `Attack` resource.
fn is_plain_data(class: &str) -> bool {
    let scripts = godot::classes::ProjectSettings::singleton().get_global_class_list();
    let base_of = |class: &String| {
        let script =
            scripts.iter_shared().find(|it| it.get("class").is_some_and(|name| name.to_string() == *class));
        Some(script?.get("base")?.to_string())
    };
    let native = std::iter::successors(Some(class.to_string()), base_of).last().unwrap_or_default();
    ClassDb::singleton().is_parent_class(&native, "RefCounted")
}
