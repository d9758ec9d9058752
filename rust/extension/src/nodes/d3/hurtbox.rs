use crate::enemy::NodeView;
use crate::enemy::combat::{IncomingHit, has_damage_method};
use crate::nodes::checks;
use crate::nodes::hurting::{accepts_amount, hit_hurtbox};
use crate::resources::values::Amount;
use crate::space::d3;
use crate::support::hurtboxes::HURTBOX_GROUP;
use crate::support::scene;
use crate::support::vitals::Vitals;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

/// A part of a body that takes more or less damage: a head for headshots, or a plate of armour.
///
/// Put it anywhere under the body, on a `BoneAttachment3D` for instance, and give it a collision
// 2D: /// Put it anywhere under the body, or under the brain if it should turn, and give it a collision
/// shape. Your weapons call `take_damage` on it. Enemies' attacks find it by themselves.
///
/// ```gdscript
/// func shoot(ray: RayCast3D, shooter: Node3D) -> void:
///     var part := ray.get_collider() as AIHurtbox
///     if part:
///         part.take_damage(25.0, shooter)
/// ```
#[derive(GodotClass)]
#[class(tool, base = Area3D)]
pub struct AIHurtbox {
    /// Damage to this part is multiplied by this: 2 for a head, 0 for a shield.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[var(set)]
    damage_multiplier: f64,
    /// A name for your own use, such as `head`.
    #[export]
    part_name: StringName,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for AIHurtbox {
    fn init(base: Base<Area3D>) -> Self {
        base.to_init_gd().set_monitoring(false);
        Self { damage_multiplier: 1.0, part_name: StringName::default(), base }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE && !scene::in_editor() {
            self.to_gd().add_to_group(HURTBOX_GROUP);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIHurtbox {
    /// This part was hit. `amount` is already multiplied. It comes before the health changes.
    #[signal]
    fn hit(amount: f64, source: Option<Gd<Node>>);

    /// Hurts the body by `amount` times `damage_multiplier`. `source` is the attacker, or `null`.
    #[func(gd_self)]
    fn take_damage(
        this: Gd<Self>,
        amount: f64,
        source: Option<Gd<Node>>,
        #[opt(default = "")] damage_type: StringName,
    ) {
        if accepts_amount(this.instance_id(), "take_damage", amount) {
            hit_hurtbox(d3::spatial(this), IncomingHit::typed(amount, source, &damage_type));
        }
    }

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        let body = d3::spatial(self.to_gd()).owning_body();
        let has_health = |node: Gd<Node>| Vitals::of(&node).is_some() || NodeView::on(&node).is_some();
        // A model's own scene has no body yet, and a body's script may keep its health.
        let is_lost = *body != self.to_gd().upcast()
            && body.get_script().is_none()
            && !has_damage_method(&body, "take_damage");
        checks::pack(checks::list([(
            is_lost && !scene::ancestry(self.to_gd()).any(has_health),
            "Its body has no health, so a hit does nothing. Add an AIHealth or a brain to the body.",
        )]))
    }

    #[func]
    fn set_damage_multiplier(&mut self, value: f64) {
        self.damage_multiplier =
            checks::number::<Amount>(self.base().instance_id(), "damage_multiplier", value)
                .unwrap_or(self.damage_multiplier);
    }
}
