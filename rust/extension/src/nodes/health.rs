use crate::convert::widen;
use crate::pawn::Pawn;
use crate::profiles::values::{Kind, Positive};
use crate::{report, scene};
use enemy_ai_core::combat::Health;
use godot::prelude::*;
use std::cell::Cell;
use std::rc::Rc;

/// Health that the runtime can read without binding the node.
pub type Vitals = Rc<Cell<Health>>;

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
    #[init(val = Rc::new(Cell::new(Health::full(100.0))))]
    pub vitals: Vitals,
    /// The brain that lives and dies by this health.
    pub pawn: std::rc::Weak<Pawn>,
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
    fn damaged(amount: f64, source: Gd<Node>);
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
        let health = this.bind().vitals.get();
        if Self::accepts(&this, "take_damage", amount) && !health.is_dead() {
            Self::change(this, health.changed_by(-amount as f32), Some((amount, source)));
        }
    }

    /// Raises `health`, up to `max_health`. The dead cannot be healed.
    #[func(gd_self)]
    fn heal(this: Gd<Self>, amount: f64) {
        let health = this.bind().vitals.get();
        if Self::accepts(&this, "heal", amount) {
            Self::change(this, health.changed_by(amount as f32), None);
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
        crate::editor::checks::pack(crate::editor::checks::of_health(&self.to_gd().upcast()))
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
            let resized = this.bind().vitals.get().with_max(max);
            Self::change(this, resized, None);
        }
    }

    #[func]
    fn get_health(&self) -> f64 {
        widen(self.vitals.get().current())
    }

    #[func(gd_self)]
    fn set_health(this: impl Unbound, value: f64) {
        let this = this.handle();
        let is_final = this.bind().is_dead() && this.bind().pawn.strong_count() > 0;
        let number = match value {
            _ if !value.is_finite() => Err("a finite number".into()),
            _ if value > 0.0 && is_final => Err("a new enemy or load_state, since its brain is dead".into()),
            _ => Ok(value as f32),
        };
        if let Some(current) = report::checked(this.instance_id(), "health", &value, number) {
            let changed = this.bind().vitals.get().with_current(current);
            Self::change(this, changed, None);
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

impl AIHealth {
    pub fn of(body: &Node) -> Option<Gd<Self>> {
        scene::children(body).next()
    }

    /// The health of a target, which may be a marker or a hurt box on a body.
    pub fn serving(target: &Gd<Node3D>) -> Option<Gd<Self>> {
        Self::of(target).or_else(|| Self::of(&scene::owning_body(target.clone())))
    }

    fn accepts(this: &Gd<Self>, method: &str, amount: f64) -> bool {
        if amount.is_nan() || amount < 0.0 {
            return report::accepts(
                this.instance_id(),
                &format!("{method}({amount})"),
                false,
                "an amount of 0 or more",
            );
        }
        // Games often run their weapons on every peer, so this is no mistake.
        let pawn = this.bind().pawn.upgrade();
        !pawn.is_some_and(|pawn| pawn.is_puppet())
    }

    pub fn announce_health(mut this: Gd<Self>) {
        let health = this.bind().get_health();
        this.emit_signal("health_changed", vslice![health]);
    }

    /// The brain learns first, so that every handler sees a state that matches the health.
    pub fn change(this: Gd<Self>, health: Health, hit: Option<(f64, Option<Gd<Node>>)>) {
        let (vitals, pawn) = (this.bind().vitals.clone(), this.bind().pawn.upgrade());
        let before = vitals.replace(health);
        if let Some(pawn) = &pawn {
            pawn.on_health(health, hit.clone());
        }
        let mut node = this;
        if let Some((amount, source)) = hit {
            node.emit_signal("damaged", vslice![amount, source]);
        }
        if before.current() != health.current() && node.is_instance_valid() {
            Self::announce_health(node.clone());
        }
        if health.is_dead() && !before.is_dead() && node.is_instance_valid() {
            node.emit_signal("died", &[]);
        }
        if let Some(pawn) = pawn {
            pawn.announce();
        }
    }
}
