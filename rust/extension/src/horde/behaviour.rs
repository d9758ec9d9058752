//! Facts, events and history for one enemy of a horde. While that is promoted, its node answers.

use super::parts::HordeParts;
use crate::enemy::{behaviour, commands};
use crate::runtime::{self, WorldContext, history};
use crate::support::report;
use enemy_ai_core::base::ids::{ActorId, EnemyId};
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::config::{EventName, Fact, FactValue};
use glam::Vec3;
use godot::prelude::*;

impl HordeParts {
    fn ask<R>(&self, enemy: EnemyId, question: impl FnOnce(&mut WorldContext, ActorId) -> R) -> Option<R> {
        report::accepts_thread(self.view.node_id, "a question about an enemy").then_some(())?;
        if self.view.horde.workers().is_none() {
            self.join_world();
        }
        runtime::with_world(self.view.node_in_tree()?.world()?, |context| {
            question(context, self.view.horde.id.actor(enemy))
        })
    }

    /// False if it is dead or gone, or another peer's.
    pub fn send_event(&self, enemy: EnemyId, event: EventName) -> bool {
        self.view.read_profile();
        let of_node = self.promoter.brain_of(enemy).map(|brain| behaviour::send_event(&brain, event));
        !self.view.is_remote()
            && (of_node.is_some() || self.view.horde.with(|horde| horde.send_event(enemy, event)))
    }

    /// `None` if it is gone, and false if it has too many.
    pub fn set_fact(&self, enemy: EnemyId, name: Symbol, value: Option<FactValue>) -> Option<bool> {
        match self.promoter.brain_of(enemy) {
            Some(node) => Some(node.brain(|brain| brain.set_fact(name, value))),
            None => self
                .view
                .horde
                .with(|horde| horde.with_brain(enemy, |brain, _, _| brain.set_fact(name, value))),
        }
    }

    pub fn fact(&self, enemy: EnemyId, fact: Fact) -> Option<FactValue> {
        match self.promoter.brain_of(enemy) {
            Some(node) => behaviour::fact(&node, fact),
            None => self.ask(enemy, |context, id| context.fact_of(id, fact))?,
        }
    }

    pub fn can_see(&self, enemy: EnemyId, point: Vec3) -> bool {
        match self.promoter.brain_of(enemy) {
            Some(node) => behaviour::can_see(&node, point) == Some(true),
            None => {
                self.ask(enemy, |context, id| context.can_see(self.view.node_id, id, point)) == Some(true)
            }
        }
    }

    /// As [`Self::send_event`]. This runs scripts.
    pub fn investigate(&self, enemy: EnemyId, at: Vec3) -> bool {
        match self.promoter.brain_of(enemy) {
            _ if self.view.is_remote() => false,
            Some(node) => {
                commands::investigate(&node, at);
                true
            }
            None => self.view.horde.with(|horde| horde.investigate(enemy, at)),
        }
    }

    pub fn history(&self, enemy: EnemyId, with_details: bool) -> Option<Array<VarDictionary>> {
        if let Some(node) = self.promoter.brain_of(enemy) {
            return behaviour::history(&node, with_details);
        }
        let profile = self.view.profile();
        let (entries, here) = self.view.horde.with(|horde| {
            horde.with_brain(enemy, |brain, body, _| {
                (history::read(brain, body.feet(), &profile), body.feet())
            })
        })?;
        Some(history::for_scripts(entries, with_details, self.view.node()?.space(), here))
    }
}
