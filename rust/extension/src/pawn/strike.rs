//! Landing a blow: hitboxes, and passing damage to the target.

use crate::convert::lookup;
use crate::nodes::{AIHealth, AIHitbox};
use crate::scene;
use godot::classes::{Area3D, CollisionObject3D};
use godot::prelude::*;

#[derive(Default)]
pub(super) struct Strike {
    hitboxes: Vec<InstanceId>,
    live: bool,
    already_hit: Vec<InstanceId>,
}

impl Strike {
    pub fn has_hitbox(&self) -> bool {
        !self.hitboxes.is_empty()
    }

    pub fn is_live(&self) -> bool {
        self.live
    }

    pub fn has_hit(&self) -> bool {
        !self.already_hit.is_empty()
    }

    pub fn set_hitboxes(&mut self, hitboxes: Vec<InstanceId>) {
        self.hitboxes = hitboxes;
    }

    fn areas(&self) -> impl Iterator<Item = Gd<Area3D>> {
        self.hitboxes.iter().filter_map(|id| lookup(Some(*id)))
    }

    /// Switching an area off sends its exit signals, so this can reach scripts.
    pub fn set_live(&mut self, live: bool) {
        if std::mem::replace(&mut self.live, live) != live {
            self.already_hit.clear();
            self.hitboxes.retain(|id| lookup::<Area3D>(Some(*id)).is_some());
            self.areas().for_each(|mut area| AIHitbox::set_live(&mut area, live));
        }
    }

    pub fn start_swing(&mut self) {
        self.already_hit.clear();
    }

    /// Whether the hitboxes could ever touch this target. One with no collider is hit by range.
    pub fn can_touch(&self, target: &Gd<Node3D>) -> Option<bool> {
        let layer =
            scene::owning_body(target.clone()).try_cast::<CollisionObject3D>().ok()?.get_collision_layer();
        Some(self.areas().any(|area| area.get_collision_mask() & layer != 0))
    }

    /// The next one in a live hitbox that this swing has not hit. `victim` says whom a collider
    /// stands for, if anyone.
    pub fn next_victim(&mut self, victim: impl Fn(Gd<Node3D>) -> Option<Gd<Node3D>>) -> Option<Gd<Node3D>> {
        let is_new =
            |collider| victim(collider).filter(|victim| !self.already_hit.contains(&victim.instance_id()));
        let touched = self.areas().filter(|area| area.is_monitoring()).flat_map(|area| {
            let (bodies, areas) = (area.get_overlapping_bodies(), area.get_overlapping_areas());
            let hurt_boxes = areas.iter_shared().filter(|other| !other.is_class("AIHitbox")).map(Gd::upcast);
            bodies.iter_shared().chain(hurt_boxes).collect::<Vec<_>>()
        });
        // Physics lists them in an order that differs from run to run.
        let found = touched.filter_map(is_new).min_by_key(Gd::instance_id)?;
        self.mark_hit(&found).then_some(found)
    }

    /// False if this swing has hit it already.
    pub fn mark_hit(&mut self, victim: &Gd<Node3D>) -> bool {
        let is_new = !self.already_hit.contains(&victim.instance_id());
        self.already_hit.extend(is_new.then(|| victim.instance_id()));
        is_new
    }
}

pub(super) fn deal_damage(mut target: Gd<Node3D>, amount: f64, source: Option<Gd<Node3D>>) {
    if let Some(health) = AIHealth::serving(&target) {
        return AIHealth::take_damage(health, amount, source.map(Gd::upcast));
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
