//! Tells the stage whom a pawn looks for, and which side it is on.

use super::Pawn;
use super::rig::Rig;
use crate::convert::{actor_id, is_place, lookup, to_core, to_engine};
use crate::profiles::PoolSource;
use crate::report;
use crate::runtime::Stage;
use enemy_ai_core::behavior::Brain;
use enemy_ai_core::config::{Config, Role, Senses};
use enemy_ai_core::ids::ActorId;
use glam::Vec3;
use godot::prelude::*;

impl Pawn {
    pub fn forget(&self, id: ActorId) {
        self.agent.borrow_mut().brain.forget(id);
    }

    /// Returns whether anything changed.
    pub(super) fn join_faction(&self, body: &mut Gd<Node3D>, faction: &str) -> bool {
        if faction.is_empty() && !self.has_extras() {
            return false;
        }
        let joined = &mut self.extras().faction_group;
        let left = joined.take_if(|group| *group != faction);
        if let Some(group) = left.as_ref().filter(|group| body.is_in_group(*group)) {
            body.remove_from_group(group);
        }
        let joins = !faction.is_empty() && !body.is_in_group(faction);
        if joins {
            body.add_to_group(faction);
            *joined = Some(faction.into());
        }
        joins || left.is_some()
    }

    pub(super) fn watch_others(
        &self,
        rig: &Rig,
        brain: &mut Brain,
        config: &Config,
        settled: bool,
        stage: &mut Stage,
    ) {
        let existing = |id: Option<InstanceId>| lookup::<Node3D>(id).and(id);
        let named = existing(self.setup().named);
        let threat = match self.role {
            Role::Prey => named,
            Role::Hunter => self.partner().and_then(|animal| existing(animal.setup().named)),
        };
        brain.name_target(named.map(actor_id));
        brain.name_threat(threat.map(actor_id));
        stage.watch_acquaintances(brain);
        for id in [named, threat].into_iter().flatten() {
            stage.actors.watch(id, &mut stage.rays);
        }
        let origin = to_core(rig.mover.node.get_global_position());
        if !is_place(to_engine(origin)) {
            return;
        }
        if named.is_none() || config.combat.friendly_fire {
            self.want_pools(
                &config.senses,
                origin,
                settled && named.is_none() && !self.is_puppet.get(),
                stage,
            );
        }
        if let Some(faction) = config.senses.faction.filter(|_| config.combat.friendly_fire) {
            stage.want_pool(faction, origin, config.senses.keep_range());
        }
        if let Some(flight) = rig.flight.as_ref().filter(|_| self.role == Role::Hunter && threat.is_none()) {
            self.want_pools(&flight.borrow().config.senses, origin, false, stage);
        }
    }

    fn want_pools(&self, senses: &Senses, origin: Vec3, may_complain: bool, stage: &mut Stage) {
        senses.pools.iter().for_each(|pool| stage.want_pool(pool.0, origin, senses.keep_range()));
        let looks = senses.chases_on_sight && !senses.pools.is_empty();
        if may_complain
            && looks
            && senses.pools.iter().all(|pool| stage.pools.is_unheard_of(pool.0))
            && stage.pools.first_complaint(senses.pools[0].0)
        {
            let names = senses.pools.iter().filter_map(|pool| match PoolSource::of(pool.0) {
                PoolSource::Group(name) => Some(format!("\"{name}\"")),
                PoolSource::Layer(_) => None,
            });
            let property = if self.role == Role::Hunter { "target" } else { "threat" };
            let names = names.collect::<Vec<_>>().join(" or ");
            report::warn(
                self.node,
                &format!(
                    "nobody is in the group {names}, so it has no {property}. Add your player to that group, or set {property}."
                ),
            );
        }
    }
}
