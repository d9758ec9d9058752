//! What a game, a health node or a spawner can tell a pawn between ticks.

use super::{Pawn, Setup, patrol_route};
use crate::convert::{actor_id, lookup, seed_or_fresh};
use crate::nodes::AIHealth;
use crate::{report, scene};
use enemy_ai_core::Agent;
use enemy_ai_core::brain::{Refusal, StateId};
use enemy_ai_core::health::Health;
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

    pub fn change_state(self: &Rc<Self>, name: &str) {
        let refuse = |problem: &str| {
            report::error(self.node, &format!("change_state(\"{name}\") was refused, because {problem}"))
        };
        let Some(state) = StateId::named(name) else {
            return refuse(&format!(
                "there is no such state. Use one of: {}.",
                StateId::ALL.map(StateId::name).join(", ")
            ));
        };
        self.pair_up();
        let leader = self.leader();
        if state == StateId::Dead {
            leader.agent.borrow_mut().brain.die("change_state was called");
            return leader.announce();
        }
        let outcome = {
            let (brain, setup) = (&mut leader.agent.borrow_mut().brain, leader.setup());
            brain.name_target(lookup::<Node3D>(setup.named).and(setup.named).map(actor_id));
            if state == StateId::Patrol {
                brain.set_patrol_route(patrol_route::points(lookup(setup.patrol_route)));
            }
            brain.request(state, leader.role, leader.flight_settings().is_some())
        };
        match outcome {
            Ok(()) => leader.announce(),
            Err(Refusal::IsDead) => refuse("it is dead, and that is final. Spawn a new one."),
            Err(Refusal::NoTarget) => refuse("it has no target. Set target first."),
            Err(Refusal::NoPatrolRoute) => refuse("it has no points to visit. Set patrol_route first."),
            Err(Refusal::CannotFlee) => refuse("it does not know how to flee. Add a FleeBrain beside it."),
            Err(Refusal::OnlyFlees) => {
                refuse("a FleeBrain only idles, wanders and flees. Add an EnemyFSM beside it.")
            }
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

    /// `hit` holds the source, if the change was damage.
    pub fn on_health(&self, health: Health, hit: Option<Option<Gd<Node>>>) {
        if health.is_dead() {
            self.leave_head_count();
            return self.agent.borrow_mut().brain.die("its health reached 0");
        }
        let Some(source) = hit else { return };
        self.hits_taken.set(self.hits_taken.get().wrapping_add(1));
        if let Some(attacker) = source.and_then(attacker_behind).map(|attacker| attacker.instance_id()) {
            self.agent.borrow_mut().brain.hurt_by(actor_id(attacker), &self.settings().borrow().rules);
            self.attacker.set(Some(attacker));
            self.chores_due.set(true);
        }
    }

    pub(super) fn leave_head_count(&self) {
        self.membership.borrow_mut().iter_mut().for_each(|membership| membership.stop_counting());
    }

    /// Makes it as it was before its first life. No signal is sent.
    pub fn reset(self: &Rc<Self>, setup: &Setup, spare_seed: u64) {
        self.configure(|own| *own = setup.clone());
        *self.agent.borrow_mut() = Agent::new(if setup.seed == 0 { spare_seed } else { setup.seed as u64 });
        self.attacker.set(None);
        self.life.set(self.life.get().wrapping_add(1));
        if let Some(mut rig) = self.rig.try_borrow_mut().ok().and_then(|mut rig| rig.take()) {
            rig.restore();
            self.rig.replace(Some(rig));
        }
    }
}

fn attacker_behind(source: Gd<Node>) -> Option<Gd<Node3D>> {
    if let Some(pawn) = Pawn::of(source.clone()) {
        return pawn.body();
    }
    let ancestry = std::iter::successors(Some(source), |node| node.get_parent());
    ancestry.take(2).find_map(|node| node.try_cast().ok()).map(scene::owning_body)
}
