//! What a game can tell a pawn between ticks.

use super::{Pawn, patrol_route};
use crate::convert::{actor_id, lookup, seed_or_fresh};
use crate::{report, scene};
use enemy_ai_core::behavior::{Brain, Refusal, StateId};
use enemy_ai_core::config::{Config, Role};
use enemy_ai_core::math::flat;
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;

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
        if let Some(thinks) = node.and_then(|node| scene::is_authority(&node)) {
            self.is_puppet.set(!thinks);
        }
        self.is_puppet.get()
    }

    /// Lets the game act on the brain, and then announces what that caused.
    pub fn command(
        self: &Rc<Self>,
        call: &str,
        work: impl FnOnce(&mut Brain, &Config) -> Result<(), Refusal>,
    ) {
        if !self.enlisted.get() {
            self.pair_up();
            self.read_scripts();
        }
        let leader = self.leader();
        let outcome = (!leader.check_puppet())
            .then(|| work(&mut leader.agent.borrow_mut().brain, &leader.settings().borrow().config));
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
        self.command(&call, |brain, config| {
            brain.name_target(lookup::<Node3D>(setup.named).and(setup.named).map(actor_id));
            if matches!(state, StateId::Patrol | StateId::Returning) && !brain.has_patrol_route() {
                brain.set_patrol_route(patrol_route::points(lookup(setup.patrol_route)));
            }
            brain.request(state, reason, config, can_flee)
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
            self.command("knock_back", |brain, config| {
                if config.nerve.knockback_scale > 0.0 {
                    brain.stagger(
                        flat(push) * config.nerve.knockback_scale,
                        config.nerve.stagger_time,
                        "was knocked back",
                    );
                }
                Ok(())
            });
        }
    }
}
