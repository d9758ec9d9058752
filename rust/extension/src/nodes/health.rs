use super::checks;
use crate::convert::{lookup, widen};
use crate::report;
use crate::resources::values::{Kind, Positive};
use crate::vitals::{HealthNode, HealthSignal, Vitals};
use enemy_ai_core::combat::Health;
use godot::prelude::*;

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
    /// The health that it starts with and can be healed to.
    #[export(range = (1.0, 1000.0, 0.01, or_greater, or_less))]
    #[var(get, set)]
    max_health: PhantomVar<f64>,
    /// The health left. Setting it to 0 kills. Raising it from 0 revives a player, but the death
    /// of a brain is final.
    #[var(get, set)]
    health: PhantomVar<f64>,
    #[init(val = Vitals::new(base.to_init_gd().instance_id(), Health::full(DEFAULT_MAX_HEALTH), Self::emit))]
    vitals: Rc<Vitals>,
    base: Base<Node>,
}

#[godot_api]
impl INode for AIHealth {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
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

    /// Lowers `health`. `source` is the attacker, or `null`. The dead take no damage.
    /// A brain takes damage, and is healed, only on its multiplayer authority.
    #[func(gd_self)]
    pub fn take_damage(this: Gd<Self>, amount: f64, source: Option<Gd<Node>>) {
        if Self::accepts(&this, "take_damage", amount) {
            Self::vitals_of(&this).take_damage(amount, source);
        }
    }

    /// Raises `health`, up to `max_health`. The dead cannot be healed.
    #[func(gd_self)]
    fn heal(this: Gd<Self>, amount: f64) {
        let vitals = Self::vitals_of(&this);
        if Self::accepts(&this, "heal", amount) && !vitals.is_remote() {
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
        checks::pack(checks::of_health(&self.to_gd().upcast()))
    }

    #[func]
    fn get_max_health(&self) -> f64 {
        widen(self.vitals.get().max())
    }

    #[func(gd_self)]
    fn set_max_health(this: impl Unbound, value: f64) {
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
    fn set_health(this: impl Unbound, value: f64) {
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

/// A handler may free the node, which aborts the game if a setter has it bound. The engine calls
/// these setters with a handle. The second form only satisfies godot-rust's check of their type.
trait Unbound {
    fn handle(self) -> Gd<AIHealth>;
}

impl Unbound for Gd<AIHealth> {
    fn handle(self) -> Self {
        self
    }
}

impl Unbound for &mut AIHealth {
    fn handle(self) -> Gd<AIHealth> {
        self.to_gd()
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

    fn accepts(this: &Gd<Self>, method: &str, amount: f64) -> bool {
        amount >= 0.0
            || report::accepts(
                this.instance_id(),
                &format!("{method}({amount})"),
                false,
                "an amount of 0 or more",
            )
    }

    /// An earlier handler may have freed it.
    fn emit(id: InstanceId, signal: HealthSignal) {
        let Some(node) = lookup::<Self>(Some(id)) else { return };
        let health = node.bind().get_health();
        match signal {
            HealthSignal::Damaged((amount, source)) => node
                .signals()
                .damaged()
                .emit(amount, source.as_ref().filter(|source| source.is_instance_valid())),
            HealthSignal::Changed => node.signals().health_changed().emit(health),
            HealthSignal::Died => node.signals().died().emit(),
        }
    }
}
