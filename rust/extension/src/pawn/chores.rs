//! Catching up with whatever the game may have changed without telling us. Nothing here reaches
//! a game's scripts.

use super::rig::Rig;
use super::{Pawn, patrol_route};
use crate::convert::{actor_id, lookup, to_engine};
use crate::editor::checks;
use crate::profiles::Settings;
use crate::report;
use crate::runtime::Stage;
use enemy_ai_core::behavior::{Brain, StateId};
use enemy_ai_core::config::{Config, Role};
use godot::prelude::*;

const CHORES_INTERVAL: f32 = 0.5;
/// What hardly ever changes unannounced is looked at only in every so many rounds of chores.
const RARE_CHORES: u32 = 4;
/// Scenes assemble over a few frames, so a missing piece is not a mistake at once.
const GRACE_TIME: f32 = 2.0;

impl Pawn {
    #[cold]
    pub(super) fn do_chores(&self, rig: &mut Rig, was_told: bool, stage: &mut Stage) {
        let Some(node) = self.node() else { return };
        let phase = self.agent.borrow().walker.phase();
        rig.chores_in = CHORES_INTERVAL * if rig.chores_done == 0 { 1.0 - phase } else { 1.0 };
        rig.can_process = node.can_process();
        rig.mover.refresh();
        (rig.settings, rig.flight) = (self.settings(), self.flight_settings());
        Settings::read_attacks(&rig.settings);
        let settings = rig.settings.clone();
        let settings = settings.borrow();
        let config = &settings.config;
        rig.settings_version = settings.version;
        if !rig.can_process {
            return;
        }
        if rig.chores_done == 0 {
            rig.started_at = stage.time;
        }
        rig.chores_done += 1;
        let settled = stage.time - rig.started_at >= f64::from(GRACE_TIME - CHORES_INTERVAL);
        settings.new_complaints().for_each(|complaint| report::warn(self.node, &complaint));
        rig.health_is_outdated = rig.health_is_ours && self.profile_health.get() != config.life.max_health;
        let lacks_hitbox =
            self.role == Role::Hunter && config.combat.makes_hitbox && !rig.strike.has_hitbox();
        rig.needs_furnishing |= lacks_hitbox || lookup::<Node>(self.health.get()).is_none();

        let (setup, partner) = (self.setup().clone(), self.partner());
        rig.wants_drawing = setup.debug_draw || partner.is_some_and(|animal| animal.setup().debug_draw);
        (rig.game_moves, rig.game_turns) = (setup.game_moves, setup.game_turns);
        if was_told || rig.chores_done.is_multiple_of(RARE_CHORES) {
            self.check_puppet();
            self.read_scripts();
        }
        self.resolve_saved_actors(&node);
        if self.join_faction(&mut rig.mover.node, &settings.faction)
            && let Some(actor) = stage.actors.cast.get_mut(actor_id(rig.body_id))
        {
            actor.faction = config.senses.faction;
        }

        let brain = &mut self.agent.borrow_mut().brain;
        sync_navigator(rig, brain, &node);
        self.watch_others(rig, brain, config, settled, stage);
        if self.is_puppet.get() {
            return;
        }
        if matches!(brain.state(), StateId::Idle | StateId::Patrol)
            || setup.patrol_route.is_some() && !brain.has_patrol_route()
        {
            self.read_patrol_route(rig, brain, settled, stage);
        }
        let map = stage.map_index(rig.map);
        rig.mover.step_height = stage.maps[map].step_height();
        self.warn_of_mistakes(rig, config, settled, stage);
    }

    /// Those that only show in play.
    fn warn_of_mistakes(&self, rig: &Rig, config: &Config, settled: bool, stage: &mut Stage) {
        let map = stage.map_index(rig.map);
        // An enemy in a scene of its own never meets its level's navmesh in the editor.
        let baked_radius =
            stage.maps[map].baked_radius().filter(|_| settled && !rig.mover.glides(config.motion.mode));
        if let Some(mistake) =
            baked_radius.and_then(|radius| checks::too_wide(rig.mover.shape.radius, radius))
        {
            stage.warn_once(self.node, &mistake);
        }
        if stage.maps[map].missing_for > GRACE_TIME {
            stage.warn_once(self.node, "there is no navmesh, so agents walk in straight lines. Add a NavigationRegion3D and bake it.");
        }
        if settled
            && config.nerve.flee_below_health > 0.0
            && rig.flight.is_none()
            && self.script_for(StateId::Flee).is_none()
        {
            stage.warn_once(
                self.node,
                "it never flees, although flee_below_health is set. Add a FleeBrain beside it.",
            );
        }
    }

    fn read_patrol_route(&self, rig: &Rig, brain: &mut Brain, settled: bool, stage: &mut Stage) {
        let route = lookup::<Node3D>(self.setup().patrol_route);
        // A route under the body moves with it, so only its first reading is any use.
        if !(brain.has_patrol_route()
            && route.as_ref().is_some_and(|route| rig.mover.node.is_ancestor_of(route)))
        {
            brain.set_patrol_route(patrol_route::points(route.clone()));
        }
        if brain.patrol_route().len() == patrol_route::MOST_POINTS {
            let most = patrol_route::MOST_POINTS;
            stage.warn_once(
                self.node,
                &format!("it uses only the first {most} points of its patrol_route. Split the route."),
            );
        }
        if route.is_some() && settled && !brain.has_patrol_route() {
            stage.warn_once(self.node, "it wanders, because its patrol_route has no points. Give the path a curve, or the node Marker3D children.");
        }
    }
}

fn sync_navigator(rig: &mut Rig, brain: &Brain, node: &Gd<Node3D>) {
    match rig.navigator.as_mut().filter(|navigator| navigator.is_instance_valid()) {
        Some(navigator) => {
            (rig.map, rig.layers) = (navigator.get_navigation_map(), navigator.get_navigation_layers());
            if let Some(at) = brain.destination() {
                navigator.set_target_position(to_engine(at));
            }
        }
        None => rig.needs_furnishing = true,
    }
    if !rig.map.is_valid() {
        rig.map = node.get_world_3d().map_or(rig.map, |world| world.get_navigation_map());
    }
}
