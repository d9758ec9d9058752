use super::checks;
use super::hurting::{accepts_amount, hit_hurtbox, vitals_above};
use super::unbound::Unbound;
use crate::enemy::combat::{IncomingHit, add_hurt_method, effects, hurt_method_mistake, hurtbox, read_hit};
use crate::resources::values::{Amount, Kind, Plain, Positive};
use crate::resources::{AIEffect, ResistanceList, ResistanceTable, inspector};
use crate::space;
use crate::support::convert::{lookup, widen};
use crate::support::vitals::{Damage, HealthNode, HealthSignal, Vitals};
use crate::support::{registry, report, scene};
use enemy_ai_core::rules::damage::Health;
use enemy_ai_core::rules::effects::Status;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use std::cell::RefCell;
use std::rc::Rc;

const DEFAULT_MAX_HEALTH: f32 = 100.0;

/// Hit points for its parent: an enemy, an animal or the player.
///
/// Enemies send their damage here, and drop a target whose health is 0.
///
/// ```gdscript
/// func watch(health: AIHealth, bar: ProgressBar) -> void:
///     bar.max_value = health.max_health
///     health.health_changed.connect(bar.set_value)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AIHealth {
    /// On a body with a brain, `max_health` is that of the brain's profile.
    #[export]
    #[var(get, set)]
    use_profile_health: PhantomVar<bool>,
    /// The health that it starts with and can be healed to.
    #[export(range = (1.0, 1000.0, 0.01, or_greater, or_less))]
    #[var(get, set)]
    max_health: PhantomVar<f64>,
    /// The health left. Setting it to 0 kills. Raising it from 0 revives a player, but the death
    /// of a brain is final.
    #[var(get, set)]
    health: PhantomVar<f64>,
    /// While on, `take_damage` does nothing. Setting `health` still works.
    #[export]
    #[var(get, set)]
    invulnerable: PhantomVar<bool>,
    /// From a `damage_type` to what that damage is multiplied by. 0 also refuses effects of that type. Those of a
    /// brain's profile count as well.
    #[export]
    #[var(get, set)]
    resistances: PhantomVar<ResistanceTable>,
    /// The method that your weapons call on what they hit, such as `take_damage` or `hit`. The body
    /// and its hurtboxes get a method of this name, which takes any arguments, as `take_hit` does.
    #[export_group(name = "Your weapons")]
    #[export]
    #[var(set)]
    hurt_method: StringName,
    /// The damage of a call of `hurt_method` that has no number in it.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 25.0)]
    default_damage: f64,
    resistance_list: RefCell<Option<ResistanceList>>,
    #[init(val = Vitals::new(base.to_init_gd().instance_id(), Health::full(DEFAULT_MAX_HEALTH), Self::emit))]
    vitals: Rc<Vitals>,
    base: Base<Node>,
}

#[godot_api]
impl INode for AIHealth {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::READY => _ = self.offer_hurt_method(),
            NodeNotification::ENTER_TREE if !scene::in_editor() => effects::keep_ticking(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }

    fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
        inspector::present(property, |name| name == "max_health" && self.get_use_profile_health());
    }
}

#[godot_api]
impl AIHealth {
    /// It took damage. `source` may be `null`.
    #[signal]
    fn damaged(amount: f64, source: Option<Gd<Node>>);
    /// `health` changed, for whatever reason.
    #[signal]
    fn health_changed(health: f64);
    /// `health` reached 0.
    #[signal]
    fn died();
    /// It has an effect that it did not have.
    #[signal]
    fn effect_started(effect_name: StringName);
    /// An effect ran out or was removed. Death ends all, just after `died`.
    #[signal]
    fn effect_ended(effect_name: StringName);

    /// Lowers `health`. `source` is the attacker, or `null`. The dead take no damage.
    /// A brain takes damage, and is healed, only on its multiplayer authority. `resistances` go by `damage_type`.
    #[func(gd_self)]
    pub fn take_damage(
        this: Gd<Self>,
        amount: f64,
        source: Option<Gd<Node>>,
        #[opt(default = "")] damage_type: StringName,
    ) {
        if accepts_amount(this.instance_id(), "take_damage", amount) {
            Self::vitals_of(&this).take_hit(IncomingHit::typed(amount, source, &damage_type));
        }
    }

    /// Starts or renews an effect. `source` may be `null`. Returns `false` if it is dead or immune, or if another peer
    /// is the authority of its brain.
    #[func(gd_self)]
    fn apply_effect(this: Gd<Self>, effect: Option<Gd<AIEffect>>, source: Option<Gd<Node>>) -> bool {
        report::accepts(this.instance_id(), "apply_effect", effect.is_some(), "an AIEffect");
        let attacker = IncomingHit::new(0.0, source).attacker();
        effect
            .is_some_and(|effect| Self::vitals_of(&this).apply_effect(&AIEffect::snapshot(&effect), attacker))
    }

    /// Whether it has an effect of this `effect_name`.
    #[func]
    fn has_effect(&self, effect_name: StringName) -> bool {
        self.get_effect_stacks(effect_name) > 0
    }

    /// The stacks that it has of an effect, or 0.
    #[func]
    fn get_effect_stacks(&self, effect_name: StringName) -> i64 {
        self.vitals.read_status(|status| status.stacks_of(&effect_name.to_string())).into()
    }

    /// Ends an effect with all its stacks. Returns whether it had it.
    #[func(gd_self)]
    fn remove_effect(this: Gd<Self>, effect_name: StringName) -> bool {
        let vitals = Self::vitals_of(&this);
        !vitals.is_remote() && vitals.edit_status(|status| status.remove(&effect_name.to_string()))
    }

    /// What its effects multiply its speed by. It is 0 while it is stunned. A brain obeys by itself; a player's script
    /// multiplies its own speed by this.
    #[func]
    fn get_speed_scale(&self) -> f64 {
        let modifiers = self.vitals.read_status(Status::modifiers);
        if modifiers.is_stunned { 0.0 } else { widen(modifiers.speed_scale) }
    }

    /// Whether one of its effects stuns.
    #[func]
    fn is_stunned(&self) -> bool {
        self.vitals.read_status(Status::modifiers).is_stunned
    }

    /// Whether one of its effects frightens.
    #[func]
    fn is_frightened(&self) -> bool {
        self.vitals.read_status(Status::modifiers).is_frightened
    }

    /// Hurts a body or an `AIHurtbox` with whatever a weapon passed. The first number is the damage, or
    /// else the `damage` of an object or a dictionary, or else `default_damage`. The first node is the
    /// attacker, and the last vector the way that a ragdoll is pushed. A `damage_type` of the object counts too.
    #[func]
    fn take_hit(victim: Option<Gd<Node>>, arguments: AnyArray) {
        let Some(victim) = victim else {
            return godot_error!("AIHealth: take_hit was ignored. Pass the node that was hit.");
        };
        let (id, vitals) = (victim.instance_id(), vitals_above(victim.clone()));
        let health = lookup::<Self>(vitals.as_ref().map(|vitals| vitals.node));
        let (hit, point) =
            read_hit(&victim, &arguments, health.map_or(0.0, |health| health.bind().default_damage));
        // A ray that stops at the body's collider still finds the head behind it.
        let behind = |victim: Gd<Node>| {
            let (body, point) = (space::of(victim)?, point?);
            let inwards = || (body.position()? - point).with_y(0.0).try_normalize();
            body.space().struck_hurtbox(&body, point, hit.direction.or_else(inwards)?)
        };
        match (if registry::is(&victim, hurtbox::CLASS) { space::of(victim) } else { behind(victim) }, vitals)
        {
            _ if !accepts_amount(id, "take_hit", hit.amount) => {}
            (Some(part), _) => hit_hurtbox(part, hit),
            (_, Some(vitals)) => vitals.take_hit(hit),
            _ => godot_error!(
                "AIHealth: take_hit did nothing, because {} has no health. Add an AIHealth to it.",
                report::describe(id)
            ),
        }
    }

    /// Override this for armour. It comes after `resistances`, and returns the damage to take.
    #[func(virtual, gd_self)]
    fn modify_damage(_this: Gd<Self>, amount: f64, source: Option<Gd<Node>>) -> f64 {
        drop(source);
        amount
    }

    /// The `source` of the last damage in this life, which after death is the killer. It may be `null`.
    #[func]
    fn get_last_attacker(&self) -> Option<Gd<Node>> {
        self.vitals.last_attacker()
    }

    /// Raises `health`, up to `max_health`. The dead cannot be healed.
    #[func(gd_self)]
    fn heal(this: Gd<Self>, amount: f64) {
        let vitals = Self::vitals_of(&this);
        if accepts_amount(this.instance_id(), "heal", amount) && !vitals.is_remote() {
            vitals.change(vitals.get().changed_by(amount as f32), None);
        }
    }

    /// Whether `health` is 0.
    #[func]
    fn is_dead(&self) -> bool {
        self.vitals.get().is_dead()
    }

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        let mut mistakes = checks::of_health(&self.to_gd().upcast());
        let body = self.base().get_parent();
        let mistake = body.and_then(|body| hurt_method_mistake(&body, &self.hurt_method.to_string()));
        mistakes.extend(mistake.as_deref().map(checks::capitalised));
        let resistance = self.resistance_list.borrow().as_ref().and_then(ResistanceList::mistake);
        mistakes.extend(resistance.as_deref().map(checks::capitalised));
        checks::pack(mistakes)
    }

    #[func]
    fn get_use_profile_health(&self) -> bool {
        self.vitals.follows_profile.get()
    }

    #[func]
    fn set_use_profile_health(&mut self, enabled: bool) {
        let was_enabled = self.vitals.follows_profile.replace(enabled);
        if let Some(owner) = self.vitals.owner().filter(|_| enabled && !was_enabled) {
            owner.forget_profile_health();
        }
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn get_resistances(&self) -> ResistanceTable {
        // A script may add to what it gets, so the list has to be its own by then.
        let list = self.resistance_list.borrow().clone().unwrap_or_default();
        self.keep_resistances(list.clone());
        Plain::show(&list)
    }

    #[func]
    fn set_resistances(&mut self, table: ResistanceTable) {
        let list = report::checked(self.base().instance_id(), "resistances", &table, Plain::store(&table));
        list.into_iter().for_each(|list| self.keep_resistances(list));
    }

    #[func]
    fn get_invulnerable(&self) -> bool {
        self.vitals.is_invulnerable.get()
    }

    #[func]
    fn set_invulnerable(&mut self, enabled: bool) {
        self.vitals.is_invulnerable.set(enabled);
    }

    #[func]
    fn set_hurt_method(&mut self, name: StringName) {
        let is_name = (name.is_empty() || name.is_valid_identifier()).then_some(());
        let rule = is_name.ok_or_else(|| "the bare name of a method, such as take_damage".into());
        if report::checked(self.base().instance_id(), "hurt_method", &name, rule).is_some() {
            self.hurt_method = name;
            self.base().is_node_ready().then(|| self.offer_hurt_method());
        }
    }

    #[func]
    fn set_default_damage(&mut self, value: f64) {
        self.default_damage = checks::number::<Amount>(self.base().instance_id(), "default_damage", value)
            .unwrap_or(self.default_damage);
    }

    #[func]
    fn get_max_health(&self) -> f64 {
        widen(self.vitals.get().max())
    }

    #[func(gd_self)]
    fn set_max_health(this: impl Unbound<Self>, value: f64) {
        let this = this.handle();
        if let Some(max) = report::checked(this.instance_id(), "max_health", &value, Positive::store(&value))
        {
            let vitals = Self::vitals_of(&this);
            vitals.change(vitals.get().with_max(max), None);
        }
    }

    #[func]
    fn get_health(&self) -> f64 {
        widen(self.vitals.get().current())
    }

    #[func(gd_self)]
    fn set_health(this: impl Unbound<Self>, value: f64) {
        let this = this.handle();
        let vitals = Self::vitals_of(&this);
        let is_final = vitals.get().is_dead() && vitals.owner().is_some();
        let number = match value {
            _ if !value.is_finite() => Err("a finite number".into()),
            _ if value > 0.0 && is_final => Err("a new enemy or load_state, since its brain is dead".into()),
            _ => Ok(value as f32),
        };
        if let Some(current) = report::checked(this.instance_id(), "health", &value, number) {
            vitals.change(vitals.get().with_current(current), None);
        }
    }
}

#[godot_dyn]
impl HealthNode for AIHealth {
    fn vitals(&self) -> Rc<Vitals> {
        self.vitals.clone()
    }
}

impl AIHealth {
    fn vitals_of(this: &Gd<Self>) -> Rc<Vitals> {
        this.bind().vitals()
    }

    fn keep_resistances(&self, list: ResistanceList) {
        self.resistance_list.replace(Some(list.clone()));
        self.vitals.resistances.replace(Some(Box::new(move || list.read())));
    }

    fn offer_hurt_method(&self) -> Option<()> {
        let method =
            Some(self.hurt_method.to_string()).filter(|name| !name.is_empty() && !scene::in_editor())?;
        let body = self.base().get_parent()?;
        match hurt_method_mistake(&body, &method) {
            Some(mistake) => report::warn_once(self.base().instance_id(), &mistake),
            None => add_hurt_method(body.clone(), &method),
        }
        let parts =
            scene::descendants::<Node>(&body).into_iter().filter(|node| registry::is(node, hurtbox::CLASS));
        parts.for_each(|part| add_hurt_method(part, &method));
        Some(())
    }

    /// An earlier handler may have freed it.
    fn emit(id: InstanceId, signal: HealthSignal) {
        let Some(node) = lookup::<Self>(Some(id)) else { return };
        let health = node.bind().get_health();
        match signal {
            HealthSignal::Damaged(Damage { amount, source, .. }) => node
                .signals()
                .damaged()
                .emit(amount, source.as_ref().filter(|source| source.is_instance_valid())),
            HealthSignal::Changed => node.signals().health_changed().emit(health),
            HealthSignal::Died => {
                let vitals = Self::vitals_of(&node);
                node.signals().died().emit();
                if vitals.read_status(|status| !status.effects().is_empty()) {
                    vitals.edit_status(Status::clear_effects);
                }
            }
            HealthSignal::EffectStarted(name) => node.signals().effect_started().emit(name.as_str()),
            HealthSignal::EffectEnded(name) => node.signals().effect_ended().emit(name.as_str()),
        }
    }
}
