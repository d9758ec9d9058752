//! The methods of `EnemyFSM` for hunting, fighting and orders.

use super::enemy_fsm::EnemyFSM;
use super::length::{self, Length};
use crate::enemy::combat;
use crate::enemy::movement::jumps;
use crate::enemy::{commands, queries};
use crate::resources::values::Kind;
use crate::space;
use crate::space::d3::{is_place, to_core, to_engine};
use crate::space::{actor_node, d3};
use crate::support::convert::{PLACE_RULE, actor_id, widen};
use crate::support::report;
use enemy_ai_core::brain::{Brain, Order, OrderStatus};
use godot::prelude::*;

const FASTEST: f64 = 1000.0 * d3::USUAL_UNITS as f64;
const LONGEST_PUSH: f32 = 100.0;

#[godot_api(secondary)]
impl EnemyFSM {
    /// From 0 to 1, for a detection meter. It is 1 while it has a target.
    #[func]
    fn get_suspicion(&self) -> f64 {
        queries::read(&self.view, Brain::suspicion).into()
    }

    /// Whom `get_suspicion()` is about, or `null`.
    #[func]
    fn get_suspect(&self) -> Option<Gd<Node3D>> {
        queries::read(&self.view, |brain| brain.target().or(brain.sight().suspicion().1))
            .and_then(|suspect| d3::cast(&actor_node(suspect)?))
    }

    /// Where it goes back to, in global coordinates. At first that is where it started.
    #[func]
    fn get_home(&self) -> Vector3 {
        to_engine(queries::read(&self.view, Brain::home).unwrap_or_else(|| queries::destination(&self.view)))
    }

    /// Moves its home, and with it its leash and its wandering.
    #[func(gd_self)]
    fn set_home(this: Gd<Self>, at: Vector3) {
        Self::tell(this, "set_home", is_place(at), PLACE_RULE, |brain| brain.set_home(to_core(at)));
    }

    /// The jumps that its profile allows within `radius` metres, up to 100. Each has the `points` of its arc, and
    // 2D: /// The jumps that its profile allows within `radius` pixels, up to 3,200, with `side_view`. Each has the `points` of its arc, and
    /// says whether it is `two_way`. It reads the whole navmesh, so it is for tools and not for every frame.
    // 2D: /// says whether there is a way back, as `two_way`. It reads the whole level, so it is for tools and not for every frame.
    #[func]
    fn find_jumps(&self, radius: f64) -> Array<VarDictionary> {
        let radius = Length::<100>::store(&radius).inspect_err(|_| {
            let rule = format!("a radius from 0 to {}", 100.0 * d3::USUAL_UNITS);
            report::accepts(self.view.node_id, "find_jumps", false, &rule);
        });
        let found = radius.ok().and_then(|radius| jumps::near(&self.view, radius)).unwrap_or_default();
        let describe = |(points, two_way): &(Vec<glam::Vec3>, bool)| {
            let points: PackedVector3Array = points.iter().copied().map(to_engine).collect();
            vdict! { "points" => &points, "two_way" => *two_way }
        };
        found.iter().map(describe).collect()
    }

    /// The threat that this attacker has built, which is its damage as it fades.
    #[func]
    fn get_threat_from(&self, attacker: Option<Gd<Node>>) -> f64 {
        let id = attacker.and_then(space::actor_behind).map(|attacker| actor_id(attacker.instance_id()));
        id.map_or(0.0, |id| widen(queries::read(&self.view, |brain| brain.sight().threat_from(id))))
    }

    /// Adds threat as that much damage would, for a taunt. A negative amount takes threat away.
    #[func(gd_self)]
    fn add_threat(this: Gd<Self>, amount: f64, source: Option<Gd<Node>>) {
        if this.bind().view.is_remote() {
            return;
        }
        let id = source.and_then(space::actor_behind).map(|source| actor_id(source.instance_id()));
        Self::tell(
            this,
            "add_threat",
            id.is_some() && amount.is_finite(),
            "a finite amount and a 3D node",
            |brain| {
                if let Some(id) = id {
                    brain.add_threat(id, amount.clamp(-1e9, 1e9) as f32);
                }
            },
        );
    }

    /// Staggers it, and slides it along the ground by `push`, in metres, or as far as a wall or a
    /// ledge. `Vector3.ZERO` only staggers it.
    #[func(gd_self)]
    fn knock_back(this: Gd<Self>, push: Vector3) {
        if report::accepts(
            this.instance_id(),
            "knock_back",
            to_core(push).length() <= LONGEST_PUSH,
            "a push of at most 100 m",
        ) {
            let view = this.bind().view.clone();
            combat::knock_back(view, to_core(push));
        }
    }

    /// Ends the wind-up, so that the hit lands in the next tick. Call it from a method track of
    /// the attack's animation. At any other time, and on other peers, it does nothing.
    #[func]
    fn land_hit(&self) {
        commands::land_hit(&self.view);
    }

    /// The `attack_name` of the `AIAttack` that it started last.
    #[func]
    fn get_attack_name(&self) -> StringName {
        queries::attack_name(&self.view)
    }

    /// The damage that it can still take before its `poise` breaks.
    #[func]
    fn get_poise(&self) -> f64 {
        widen(queries::read(&self.view, Brain::poise).left(&self.view.profile().config.reaction))
    }

    /// Whether `max_attackers` is keeping it in the ring.
    #[func]
    fn is_waiting_for_turn(&self) -> bool {
        queries::read(&self.view, Brain::is_waiting_for_turn)
    }

    /// Whether it has reached its cover. That stays so while it peeks out.
    #[func]
    fn is_in_cover(&self) -> bool {
        queries::read(&self.view, Brain::is_in_cover)
    }

    /// Whether it is ducking behind low cover. Its collider is lower then.
    #[func]
    fn is_crouching(&self) -> bool {
        queries::read(&self.view, Brain::is_crouching)
    }

    /// The place in `phases` of the one that it is in, or -1.
    #[func]
    fn get_phase(&self) -> i64 {
        crate::enemy::combat::phases::current(&self.view).map_or(-1, |phase| phase as i64)
    }

    /// Sends it to a global position. `speed` is in metres a second, and 0 runs. The order fails if it cannot get there.
    #[func(gd_self)]
    fn order_move(this: Gd<Self>, to: Vector3, #[opt(default = 0.0)] speed: f64) {
        let order = (is_place(to) && (0.0..=FASTEST).contains(&speed))
            .then_some(Order::Move { to: to_core(to), speed: length::metres(speed) });
        Self::order(this, "order_move", order, &format!("{PLACE_RULE}, and a speed from 0 to {FASTEST}"));
    }

    /// Turns it towards a global position.
    #[func(gd_self)]
    fn order_face(this: Gd<Self>, at: Vector3) {
        Self::order(this, "order_face", is_place(at).then_some(Order::Face(to_core(at))), PLACE_RULE);
    }

    /// Has it chase a target, seen or not, and attack it once. The order fails if the target is
    /// gone, cannot be reached, or gets away during the wind-up. An `attack_name` picks the attack, whatever its
    /// weight and its own cooldown. A combo counts as one attack.
    #[func(gd_self)]
    fn order_attack(
        this: Gd<Self>,
        target: Option<Gd<Node3D>>,
        #[opt(default = "")] attack_name: StringName,
    ) {
        let (target, profile) =
            (target.map(|target| actor_id(target.instance_id())), this.bind().view.profile());
        if attack_name.is_empty() || target.is_none() {
            return Self::order(this, "order_attack", target.map(Order::Attack), "a target");
        }
        let order = target
            .zip(profile.find_attack(&attack_name.to_string()))
            .map(|(target, it)| Order::AttackWith(target, it));
        let rule = format!(
            "the attack_name of one of its attacks, and not \"{attack_name}\": {}",
            profile.attack_names()
        );
        Self::order(this, "order_attack", order, &rule);
    }

    /// Ends the current order as failed, if there is one.
    #[func(gd_self)]
    fn cancel_order(this: Gd<Self>) {
        Self::tell(this, "cancel_order", true, "", Brain::cancel_order);
    }

    /// How its last order stands: one of the `ORDER_` constants.
    #[func]
    fn get_order_status(&self) -> i64 {
        match queries::read(&self.view, Brain::order_status) {
            OrderStatus::None => Self::ORDER_NONE,
            OrderStatus::Running => Self::ORDER_RUNNING,
            OrderStatus::Succeeded => Self::ORDER_SUCCEEDED,
            OrderStatus::Failed => Self::ORDER_FAILED,
        }
    }
}

impl EnemyFSM {
    fn tell(this: Gd<Self>, call: &str, valid: bool, rule: &str, work: impl FnOnce(&mut Brain)) {
        let view = this.bind().view.clone();
        if report::accepts(this.instance_id(), call, valid, rule) {
            commands::command(&view, call, |agent| {
                work(agent.brain_mut());
                Ok(())
            });
        }
    }

    fn order(this: Gd<Self>, call: &str, order: Option<Order>, rule: &str) {
        let view = this.bind().view.clone();
        report::accepts(this.instance_id(), call, order.is_some(), rule);
        if let Some(order) = order {
            commands::command(&view, call, |agent| agent.brain_mut().give_order(order));
        }
    }
}
