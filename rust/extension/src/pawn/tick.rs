//! A pawn's turn in the runtime's tick. Nothing here reaches a game's scripts.

use super::{Pawn, Rig, patrol_route};
use crate::convert::{actor_id, actor_instance, lookup, to_core, to_engine};
use crate::profiles::PoolSource;
use crate::report;
use crate::runtime::Stage;
use enemy_ai_core::brain::StateId;
use enemy_ai_core::rules::{Role, Senses};
use enemy_ai_core::{Body, World};
use glam::Vec3;
use godot::prelude::*;

const CHORES_INTERVAL: f32 = 0.5;
/// Scenes assemble over a few frames, so a missing piece is not a mistake at once.
const GRACE_TIME: f32 = 2.0;

impl Pawn {
    /// Returns whether there is anything to follow up.
    #[inline]
    pub fn tick(&self, stage: &mut Stage, delta: f32) -> bool {
        let mut rig = self.rig.borrow_mut();
        let Some(rig) = rig.as_mut() else { return false };
        rig.chores_in -= delta;
        if self.chores_due.take()
            || rig.chores_in <= 0.0
            || rig.settings.borrow().version != rig.settings_version
        {
            self.do_chores(rig, stage);
        }
        if !rig.can_process {
            return false;
        }
        let (origin, yaw) = rig.mover.read(delta);
        if !(origin.is_finite() && yaw.is_finite()) {
            stage.warn_once(self.node, "it is halted, because its body's transform is not finite. Look for a division by zero in what moves it.");
            return false;
        }

        let mut agent = self.agent.borrow_mut();
        let settings = rig.settings.borrow();
        let (glides, removal) =
            (rig.mover.glides(settings.rules.motion.mode), settings.rules.life.corpse_removal);
        let (id, shape, has_hitbox) = (actor_id(rig.body_id), rig.mover.shape, rig.strike.has_hitbox());
        let body = Body { id, origin, yaw, shape, layers: rig.layers, glides, has_hitbox };
        let map = stage.map_index(rig.map);
        let terrain = &mut stage.maps[map].terrain;
        let mut world = World {
            delta,
            terrain,
            crowd: &mut stage.crowd,
            cast: &stage.actors.cast,
            rays: &mut stage.rays,
        };
        let flight = rig.flight.as_ref().map(|flight| flight.borrow());
        let step =
            agent.tick(&body, &settings.rules, flight.as_ref().map(|flight| &flight.rules), &mut world);

        let brain = &agent.brain;
        let corpse_progress = (brain.state() == StateId::Dead).then(|| brain.removal_progress());
        let has_news = brain.has_events() || has_hitbox && (brain.is_striking() || rig.strike.is_live());
        // Moving a body can send it a notification, and its script may then call this node.
        drop((agent, settings, flight));
        match corpse_progress {
            Some(progress) => rig.mover.lie(&step, glides, removal, progress, delta, &mut stage.rays),
            None => rig.mover.apply(&step, glides, delta, &mut stage.rays),
        }
        has_news
            || rig.needs_furnishing
            || rig.health_is_outdated
            || rig.wants_drawing
            || rig.drawing.is_some()
    }

    /// Catches up with whatever the game may have changed without telling us.
    #[cold]
    fn do_chores(&self, rig: &mut Rig, stage: &mut Stage) {
        let Some(node) = self.node() else { return };
        let mut agent = self.agent.borrow_mut();
        rig.chores_in = CHORES_INTERVAL * if rig.chores_done == 0 { 1.0 - agent.walker.phase() } else { 1.0 };
        rig.can_process = node.can_process();
        rig.mover.refresh();
        (rig.settings, rig.flight) = (self.settings(), self.flight_settings());
        let settings = rig.settings.borrow();
        let rules = &settings.rules;
        rig.settings_version = settings.version;
        if !rig.can_process {
            return;
        }
        rig.chores_done += 1;
        settings.new_complaints().for_each(|complaint| report::warn(self.node, &complaint));
        rig.health_is_outdated = rig.health_is_ours && self.profile_health.get() != rules.life.max_health;

        match rig.navigator.as_mut().filter(|navigator| navigator.is_instance_valid()) {
            Some(navigator) => {
                (rig.map, rig.layers) = (navigator.get_navigation_map(), navigator.get_navigation_layers());
                agent
                    .brain
                    .destination()
                    .into_iter()
                    .for_each(|at| navigator.set_target_position(to_engine(at)));
            }
            None => rig.needs_furnishing = true,
        }
        if !rig.map.is_valid() {
            rig.map = node.get_world_3d().map_or(rig.map, |world| world.get_navigation_map());
        }
        let lacks_hitbox = self.role == Role::Hunter && rules.attack.makes_hitbox && !rig.strike.has_hitbox();
        rig.needs_furnishing |= lacks_hitbox || lookup::<Node>(self.health.get()).is_none();

        let (setup, partner) = (self.setup(), self.partner());
        rig.wants_drawing =
            setup.debug_draw || partner.as_ref().is_some_and(|animal| animal.setup().debug_draw);
        let existing = |id: Option<InstanceId>| lookup::<Node3D>(id).and(id);
        let named = existing(setup.named);
        let threat = if self.role == Role::Prey {
            named
        } else {
            partner.and_then(|animal| existing(animal.setup().named))
        };
        agent.brain.name_target(named.map(actor_id));
        agent.brain.name_threat(threat.map(actor_id));
        let current = agent.brain.target().and_then(actor_instance);
        for id in [named, threat, current, self.attacker.take()].into_iter().flatten() {
            stage.actors.watch(id, &mut stage.rays);
        }

        let origin = to_core(rig.mover.node.get_global_position());
        let settled = rig.chores_done as f32 * CHORES_INTERVAL > GRACE_TIME;
        if named.is_none() && origin.is_finite() {
            self.want_pools(&rules.senses, origin, settled, stage);
        }
        if let Some(flight) = rig
            .flight
            .as_ref()
            .filter(|_| self.role == Role::Hunter && threat.is_none() && origin.is_finite())
        {
            self.want_pools(&flight.borrow().rules.senses, origin, false, stage);
        }
        if matches!(agent.brain.state(), StateId::Idle | StateId::Patrol) {
            let route = lookup::<Node3D>(setup.patrol_route);
            // A route under the body moves with it, so only its first reading is any use.
            if !(agent.brain.has_patrol_route()
                && route.as_ref().is_some_and(|route| rig.mover.node.is_ancestor_of(route)))
            {
                agent.brain.set_patrol_route(patrol_route::points(route.clone()));
            }
            if route.is_some() && settled && !agent.brain.has_patrol_route() {
                stage.warn_once(self.node, "it wanders, because its patrol_route has no points. Give the path a curve, or the node Marker3D children.");
            }
        }
        let map = stage.map_index(rig.map);
        if stage.maps[map].missing_for > GRACE_TIME {
            stage.warn_once(self.node, "there is no navmesh, so agents walk in straight lines. Add a NavigationRegion3D and bake it.");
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
