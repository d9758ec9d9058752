//! What a game, a health node or a spawner can tell a pawn between ticks.

use super::fight::position;
use super::{Pawn, Setup, patrol_route};
use crate::convert::{actor_id, lookup, seed_or_fresh};
use crate::nodes::AIHealth;
use crate::{report, scene};
use enemy_ai_core::Agent;
use enemy_ai_core::brain::{Brain, Refusal, StateId};
use enemy_ai_core::health::Health;
use enemy_ai_core::math::flat;
use enemy_ai_core::rules::{Role, Rules};
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;

/// Tells a health node that a brain made from one that the user placed, even in a duplicate.
pub(super) const MADE_BY_BRAIN: &str = "_made_by_brain";

impl Pawn {
    pub fn name(self: &Rc<Self>, node: Option<Gd<Node3D>>) {
        self.configure(|setup| setup.named = node.map(|node| node.instance_id()));
    }

    pub fn set_seed(self: &Rc<Self>, seed: i64) {
        self.configure(|setup| setup.seed = seed);
        self.agent.borrow_mut().reseed(seed_or_fresh(seed));
    }

    /// Whether another peer thinks for it, as of now.
    pub fn check_puppet(&self) -> bool {
        let node = self.node().filter(|node| node.is_inside_tree());
        node.and_then(|node| scene::is_authority(&node))
            .into_iter()
            .for_each(|thinks| self.is_puppet.set(!thinks));
        self.is_puppet.get()
    }

    /// Lets the game act on the brain, and then announces what that caused.
    pub fn command(
        self: &Rc<Self>,
        call: &str,
        work: impl FnOnce(&mut Brain, &Rules) -> Result<(), Refusal>,
    ) {
        if !self.enlisted.get() {
            self.pair_up();
            self.read_scripts();
        }
        let leader = self.leader();
        let outcome = (!leader.check_puppet())
            .then(|| work(&mut leader.agent.borrow_mut().brain, &leader.settings().borrow().rules));
        leader.chores_due.set(true);
        let problem = match outcome {
            Some(Ok(())) => return leader.announce(),
            None => "another peer is its authority. Call it there.",
            Some(Err(Refusal::IsDead)) => "it is dead, and that is final. Spawn a new one.",
            Some(Err(Refusal::NoTarget)) => "it has no target. Set target first.",
            Some(Err(Refusal::NoPatrolRoute)) => "it has no points to visit. Set patrol_route first.",
            Some(Err(Refusal::NoOrder)) => {
                "only an order leads there. Call order_move, order_face or order_attack."
            }
            Some(Err(Refusal::CannotFlee)) => "it does not know how to flee. Add a FleeBrain beside it.",
            Some(Err(Refusal::OnlyFlees)) => {
                "a FleeBrain only idles, wanders and flees. Add an EnemyFSM beside it."
            }
        };
        report::error(self.node, &format!("{call} was refused, because {problem}"));
    }

    pub fn change_state(self: &Rc<Self>, name: &str, reason: &str) {
        self.pair_up();
        let (leader, call) = (self.leader(), format!("change_state(\"{name}\")"));
        let Some(state) = leader.find_state(name) else {
            let known = leader.list_states();
            return report::error(
                self.node,
                &format!("{call} was refused, because there is no such state. Use one of: {known}."),
            );
        };
        let reason =
            if reason.is_empty() { "change_state was called".into() } else { reason.to_string().into() };
        let (setup, can_flee) = (leader.setup().clone(), leader.flight_settings().is_some());
        self.command(&call, |brain, rules| {
            brain.name_target(lookup::<Node3D>(setup.named).and(setup.named).map(actor_id));
            if matches!(state, StateId::Patrol | StateId::Returning) && !brain.has_patrol_route() {
                brain.set_patrol_route(patrol_route::points(lookup(setup.patrol_route)));
            }
            brain.request(state, reason, rules, can_flee)
        });
    }

    pub fn take_over_link(self: &Rc<Self>) {
        if !self.leader().agent.borrow_mut().walker.hand_over_link() {
            report::error(
                self.node,
                "take_over_link was ignored, because it is not at a link. Call it from a link_reached handler.",
            );
        }
    }

    /// Death or a load may have ended the crossing already, so a late call is no mistake.
    pub fn finish_link(self: &Rc<Self>) {
        self.leader().agent.borrow_mut().walker.take_back_link();
    }

    pub fn land_hit(&self) {
        self.agent.borrow_mut().brain.land_hit();
    }

    /// An animal has no state to be pushed in. Like damage, it is ignored on other peers.
    pub fn knock_back(self: &Rc<Self>, push: Vec3) {
        if self.role == Role::Hunter && !self.check_puppet() {
            self.command("knock_back", |brain, rules| {
                if rules.nerve.knockback_scale > 0.0 {
                    brain.stagger(
                        flat(push) * rules.nerve.knockback_scale,
                        rules.nerve.stagger_time,
                        "was knocked back",
                    );
                }
                Ok(())
            });
        }
    }

    /// A health node that is made here gets its parent in the next tick, since a body accepts no
    /// children during its own `_ready`.
    pub fn health(self: &Rc<Self>) -> Gd<AIHealth> {
        if !self.enlisted.get() {
            self.pair_up();
        }
        let leader = self.leader();
        if let Some(known) = lookup(leader.health.get()) {
            return known;
        }
        let mut health = leader.body().and_then(|body| AIHealth::of(&body)).unwrap_or_else(|| {
            let mut made = AIHealth::new_alloc();
            made.set_name("AIHealth");
            made.set_meta(MADE_BY_BRAIN, &true.to_variant());
            leader.profile_health.set(leader.settings().borrow().rules.life.max_health);
            made.bind().vitals.set(Health::full(leader.profile_health.get()));
            made
        });
        health.bind_mut().pawn = Rc::downgrade(&leader);
        leader.health.set(Some(health.instance_id()));
        leader.chores_due.set(true);
        health
    }

    /// `hit` holds the damage and its source, if the change was one.
    pub fn on_health(&self, health: Health, hit: Option<(f64, Option<Gd<Node>>)>) {
        if self.is_puppet.get() {
            return;
        }
        self.agent.borrow_mut().brain.set_health(health.share());
        if health.is_dead() {
            self.leave_head_count();
            return self.agent.borrow_mut().brain.die("its health reached 0");
        }
        let Some((damage, source)) = hit else { return };
        self.hits_taken.set(self.hits_taken.get().wrapping_add(1));
        let (attacker, settings) = (source.and_then(actor_behind), self.settings());
        let rules = &settings.borrow().rules;
        let away =
            || Some(flat(position(&self.body()?)? - position(attacker.as_ref()?)?).normalize_or_zero());
        let away = (rules.nerve.stagger_distance > 0.0).then(away).flatten().unwrap_or_default();
        let attacker = attacker.map(|attacker| actor_id(attacker.instance_id()));
        self.agent.borrow_mut().brain.hurt(damage as f32, attacker, away, rules);
        self.has_new_attacker.set(self.has_new_attacker.get() || attacker.is_some());
    }

    pub(super) fn leave_head_count(&self) {
        self.membership.borrow_mut().iter_mut().for_each(|membership| membership.set_counted(false));
    }

    /// Makes it as it was before its first life. No signal is sent.
    pub fn reset(self: &Rc<Self>, setup: &Setup, spare_seed: u64) {
        self.configure(|own| *own = setup.clone());
        *self.agent.borrow_mut() = Agent::new(if setup.seed == 0 { spare_seed } else { setup.seed as u64 });
        self.extras.borrow_mut().iter_mut().for_each(|extras| extras.last_load = None);
        self.begin_life();
    }

    /// Undoes what dying did to the body.
    pub(super) fn begin_life(&self) {
        self.life.set(self.life.get().wrapping_add(1));
        self.desired_velocity.take();
        self.chores_due.set(true);
        if let Some(mut rig) = self.rig.try_borrow_mut().ok().and_then(|mut rig| rig.take()) {
            rig.restore();
            self.rig.replace(Some(rig));
        }
    }
}

/// The body that a weapon, a brain or any other part of someone stands for.
pub fn actor_behind(source: Gd<Node>) -> Option<Gd<Node3D>> {
    if let Some(pawn) = Pawn::of(source.clone()) {
        return pawn.body();
    }
    let ancestry = std::iter::successors(Some(source), |node| node.get_parent());
    ancestry.take(2).find_map(|node| node.try_cast().ok()).map(scene::owning_body)
}
