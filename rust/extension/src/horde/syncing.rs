//! Keeps a horde in its world's simulation, and tells that whom it looks for. Nothing here reaches scripts.

use super::view::HordeView;
use crate::enemy::movement::{bake, patrol_route};
use crate::runtime::WorldContext;
use crate::space::{MapKey, Spatial};
use crate::support::convert::actor_id;
use crate::support::report;
use crate::{runtime, space};
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::config::PatrolMode;

/// In seconds.
const SYNC_INTERVAL: f32 = 0.4;
/// Scenes assemble over a few frames, so a missing piece is not a mistake for this many seconds.
const GRACE_TIME: f32 = 2.0;

#[derive(Default)]
pub(super) struct Syncer {
    sync_in: f32,
    /// For how long it has had enemies.
    age: f32,
    /// That of the spots, when it last listed their clips.
    spots_version: u32,
    map: Option<MapKey>,
}

impl Syncer {
    pub fn tick(&mut self, view: &HordeView, node: &Spatial, was_edited: bool, delta: f32) -> Option<()> {
        let (world, assigned_target) = (node.world()?, view.settings.borrow().target);
        let assigned_target = assigned_target.filter(|id| space::find(Some(*id)).is_some());
        let is_idle = view.horde.with(|horde| {
            (horde.target, horde.is_paused) = (assigned_target.map(actor_id), !node.can_process());
            horde.is_empty() || horde.is_paused || horde.is_remote
        });
        self.map.take_if(|known| was_edited || self.sync_in <= delta || known.map != world.navigation_map());
        let key = self.map.clone().or_else(|| view.map_key())?;
        self.map = Some(key.clone());
        runtime::with_world(world, |context| {
            let map = context.map(&key).id();
            view.horde.attach(context, map);
            self.list_spot_clips(view, was_edited, context);
            assigned_target.into_iter().for_each(|assigned_target| context.watch(assigned_target));
            self.sync_in = if is_idle || was_edited { 0.0 } else { self.sync_in - delta };
            if !is_idle {
                self.age += delta;
                if self.sync_in <= 0.0 {
                    self.sync_in = SYNC_INTERVAL;
                    self.sync(view, &key, assigned_target.is_none(), context);
                }
            }
        })
    }

    /// Every peer does this, since a packet numbers the clips.
    fn list_spot_clips(&mut self, view: &HordeView, was_edited: bool, context: &WorldContext) {
        let sim = context.sim.borrow();
        let spots = &sim.scenery.spots;
        if std::mem::replace(&mut self.spots_version, spots.version) != spots.version || was_edited {
            let clips = spots.clips(&view.profile().config.behaviour.activities);
            drop(sim);
            view.horde.with(|horde| horde.spot_clips = clips);
        }
    }

    fn sync(&self, view: &HordeView, map: &MapKey, hunts_groups: bool, context: &mut WorldContext) {
        let profile = view.profile();
        let senses = &profile.config.senses;
        profile.new_complaints().for_each(|complaint| report::warn(view.node_id, &complaint));
        let (area, layers, recycle_distance) = view.horde.with(|horde| {
            (Bounds::around(horde.living().map(|enemy| enemy.1)), horde.layers, horde.recycle_distance)
        });
        let foes = senses.target_groups.iter().map(|group| group.0);
        let foes = foes.filter(|_| hunts_groups || profile.config.combat.friendly_fire);
        let friends = senses.faction.filter(|_| profile.config.combat.minds_friends());
        for group in foes.chain(friends).filter(|_| area != Bounds::EMPTY) {
            [area.min, area.max].into_iter().for_each(|corner| {
                context.want_group(group, corner, senses.keep_range().max(recycle_distance * 2.0))
            });
        }
        let volume = context.fly_volume(view.node_id, view.settings.borrow().fly_volume);
        let route = space::find(view.settings.borrow().patrol_route);
        let goal = patrol_route::destination(view.settings.borrow().goal);
        let has_goal =
            goal.is_some() || route.is_some() && profile.config.roam.patrol_mode == PatrolMode::Once;
        view.horde.with(|horde| {
            (horde.fly_volume, horde.goal) = (volume, goal);
            patrol_route::read(route.as_ref(), |points| horde.set_patrol_route(points));
        });
        context.cover(map, area.union(Bounds::around(goal.map(|goal| goal.at))));
        if self.age < GRACE_TIME {
            return;
        }
        context.warn_of_behaviour(view.node_id, &profile, &view.settings.borrow().vocabulary(true));
        if hunts_groups
            && !has_goal
            && senses.faction.is_none()
            && let Some(names) = context.complain_of_empty_groups(senses)
        {
            report::warn(
                view.node_id,
                &format!(
                    "nobody is in the group {names}, so it has no target. Add your player to that group, or set target."
                ),
            );
        }
        view.wrong_scale().into_iter().for_each(|mistake| context.warn_once(view.node_id, &mistake));
        if profile.config.motion.flies() {
            return;
        }
        let (map, missing_for) = (context.map(map).id(), context.map(map).missing_for());
        if missing_for > GRACE_TIME {
            context.warn_once(view.node_id, bake::no_floor(&profile.config));
        }
        if context.sim.borrow().nav(map).mesh().is_some_and(|mesh| !mesh.has_layers(layers)) {
            context.warn_once(view.node_id, "it cannot move, because no navigation region has any of its layers. Match navigation_layers on it and on the region.");
        }
    }
}
