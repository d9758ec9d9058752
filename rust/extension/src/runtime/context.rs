//! What the views of one world share.

use super::actors::WatchedActors;
use super::agent_handle::{AgentHandle, SharedSimulation};
use super::groups::TargetGroups;
use super::projectiles::{Maker, ProjectileViews};
use crate::resources::{GroupSource, Profile, Vocabulary};
use crate::space;
use crate::space::{MapCopy, MapKey, Rays, Spatial, World};
use crate::support::convert::actor_instance;
use crate::support::{facts, report, scene};
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::rules::attack::{Projectile, Zone};

use enemy_ai_core::base::ids::{ActorId, TargetGroupId};
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::base::workers::Workers;
use enemy_ai_core::config::{Fact, FactValue, Senses};
use enemy_ai_core::locomotion::FlyVolume;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::tactics::Danger;
use enemy_ai_core::world::nav::NavWorld;
use enemy_ai_core::world::nav::obstacles::Access;
use enemy_ai_core::world::sounds::{Sound, Sounds};
use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::sync::Arc;

/// Ticks without any user before a world sleeps.
const AWAKE_TICKS: u32 = 2;
const COVER_GROUP: &str = "ai_cover";
const MARKER_TICKS: u64 = 30;
/// Beyond this many maps, one that was made for a kind of body goes when nobody has used it for so many seconds.
const MAPS_KEPT: (usize, f32) = (6, 10.0);

pub(super) struct ShownTelegraph {
    pub nodes: Vec<Spatial>,
    pub fill: f32,
    /// So that no other zone gets its address.
    pub _zone: Arc<Zone>,
}

pub struct WorldContext {
    pub world: World,
    pub sim: SharedSimulation,
    pub rays: Box<dyn Rays>,
    pub groups: TargetGroups,
    /// In this tick, on any map.
    pub ground_has_moved: bool,
    /// Kept, since making a name costs more than asking for its connections.
    pub navigator_signals: Option<[StringName; 5]>,

    pub(super) actors: WatchedActors,
    pub(super) maps: Vec<Box<dyn MapCopy>>,
    pub(super) projectiles: ProjectileViews,
    /// By the addresses of their zones.
    pub(super) telegraphs: FxHashMap<usize, ShownTelegraph>,
    pub(super) telegraph_scene: OnceCell<Option<Gd<PackedScene>>>,
    /// While the game is paused, the noises since the last tick. They count only if the next one runs.
    pub(super) paused_noises: Option<Vec<Sound>>,
    idle_ticks: u32,
    /// The physics tick in which the cover markers are listed again.
    markers_due: u64,
    /// Each with the physics tick in which it was read.
    fly_volumes: FxHashMap<InstanceId, (Arc<FlyVolume>, u64)>,
    warned: Vec<String>,
}

impl WorldContext {
    pub(super) fn new(world: World, rays: Box<dyn Rays>, workers: Workers) -> Self {
        Self {
            world,
            sim: SharedSimulation::new(Simulation::with_workers(workers).into()),
            rays,
            groups: TargetGroups::default(),
            ground_has_moved: false,
            navigator_signals: None,

            actors: WatchedActors::new(world.id),
            maps: Vec::new(),
            projectiles: ProjectileViews::default(),
            telegraphs: FxHashMap::default(),
            telegraph_scene: OnceCell::new(),
            paused_noises: None,
            idle_ticks: 0,
            markers_due: 0,
            fly_volumes: FxHashMap::default(),
            warned: Vec::new(),
        }
    }

    /// The copy of a navigation map, made on first use.
    pub fn map(&mut self, key: &MapKey) -> &mut dyn MapCopy {
        let index = self.maps.iter().position(|copy| copy.key() == key).unwrap_or_else(|| {
            let mut sim = self.sim.borrow_mut();
            let mut copy = self.world.space.copy_map(self.world, key.clone(), sim.add_map());
            copy.update(&mut sim, 0.0, None);
            self.maps.push(copy);
            self.maps.len() - 1
        });
        self.maps[index].note_use();
        &mut *self.maps[index]
    }

    /// As [`MapCopy::cover`].
    pub fn cover(&mut self, key: &MapKey, area: Bounds) {
        let sim = self.sim.clone();
        self.map(key).cover(area, &mut sim.borrow_mut());
    }

    /// For a game's question about the ways of an agent, or of any member of a horde. With `None`, or anyone else, it is
    /// about an enemy with the default settings.
    pub fn ask_map<R>(
        &mut self,
        walker: Option<ActorId>,
        ends: [Vec3; 2],
        ask: impl FnOnce(&mut NavWorld, Access) -> R,
    ) -> R {
        let known = walker.and_then(|walker| self.sim.borrow_mut().access_of(walker));
        let usual = Access::from(1).with_masks(1, 1).with_doors(true, false);
        let (map, access) = known.unwrap_or_else(|| (self.map(&self.world.usual_map()).id(), usual));
        let mut sim = self.sim.borrow_mut();
        self.maps.iter_mut().filter(|copy| copy.id() == map).for_each(|copy| {
            copy.cover(Bounds::around(ends), &mut sim);
            copy.catch_up_with_volumes(&mut sim)
        });
        ask(sim.nav_mut(map), access)
    }

    pub(super) fn update_maps(&mut self, delta: f32) {
        let mut sim = self.sim.borrow_mut();
        let has_many = self.maps.len() > MAPS_KEPT.0;
        let is_spare =
            |copy: &dyn MapCopy| has_many && copy.key().traveller.is_some() && copy.idle_time() > MAPS_KEPT.1;
        self.maps
            .extract_if(.., |copy| !copy.still_exists() || is_spare(&**copy))
            .for_each(|copy| sim.remove_map(copy.id()));
        for copy in &mut self.maps {
            copy.update(&mut sim, delta, (delta > 0.0).then_some(&mut *self.rays));
        }
        self.ground_has_moved = self.maps.iter().any(|copy| !copy.ground().is_still());
    }

    /// Makes a node known to the simulation, or keeps it known.
    pub fn watch(&mut self, node: InstanceId) {
        self.actors.watch(node, self.sim.borrow_mut().actors_mut(), &mut *self.rays);
    }

    pub fn watched(&self) -> impl Iterator<Item = InstanceId> {
        self.actors.nodes()
    }

    /// Each shot that may still hurt someone.
    pub fn for_each_shot(&self, mut visit: impl FnMut(&mut Projectile, Maker)) {
        for (id, flying) in &self.projectiles.flying {
            let maker =
                flying.dealer.as_ref().filter(|dealer| !dealer.is_void()).map(|dealer| dealer.maker());
            if let Some((shot, maker)) =
                self.sim.borrow_mut().projectile_mut(id).filter(|shot| !shot.is_over()).zip(maker)
            {
                visit(shot, maker);
            }
        }
    }

    /// Everyone whom an agent remembers.
    pub fn watch_acquaintances(&mut self, agent: &AgentHandle) {
        agent.among_actors(|agent, known| {
            let nodes = agent.brain().acquaintances().filter_map(actor_instance);
            nodes.for_each(|node| self.actors.watch(node, known, &mut *self.rays));
        });
    }

    /// A group that nobody wanted before is listed at once, so that it is not taken for an empty one.
    pub fn want_group(&mut self, id: TargetGroupId, at: Vec3, range: f32) {
        if self.groups.want(id, at, range)
            && let Some(tree) = scene::tree()
        {
            self.groups.list_now(
                id,
                &tree,
                &mut self.actors,
                self.sim.borrow_mut().actors_mut(),
                &mut *self.rays,
            );
        }
    }

    /// The names of the groups that it looks among, once, if nobody has ever been in any of them.
    pub fn complain_of_empty_groups(&mut self, senses: &Senses) -> Option<String> {
        let has_horde =
            |id| self.sim.borrow().hordes().iter().any(|horde| horde.config().senses.faction == Some(id));
        let are_empty = senses
            .target_groups
            .iter()
            .all(|group| self.groups.is_unheard_of(group.0) && !has_horde(group.0));
        (senses.chases_on_sight && are_empty && self.groups.first_complaint(senses.target_groups.first()?.0))
            .then_some(())?;
        let names = senses.target_groups.iter().filter_map(|group| match GroupSource::of(group.0) {
            GroupSource::Group(name) => Some(format!("\"{name}\"")),
            GroupSource::Layer(_) => None,
        });
        Some(names.collect::<Vec<_>>().join(" or "))
    }

    pub fn refresh_cover_markers(&mut self) -> Option<()> {
        let now = Some(godot::classes::Engine::singleton().get_physics_frames())
            .filter(|now| *now >= self.markers_due)?;
        self.markers_due = now + MARKER_TICKS;
        let markers = scene::tree()?.get_nodes_in_group(COVER_GROUP);
        let markers =
            markers.iter_shared().filter_map(space::of).filter(|marker| marker.world() == Some(self.world));
        self.sim.borrow_mut().set_cover_markers(markers.filter_map(|marker| marker.position()).collect());
        Some(())
    }

    /// All who fly in an area get the same volume until that changes, and so share their map of it.
    pub fn fly_volume(&mut self, user: InstanceId, area: Option<InstanceId>) -> Option<Arc<FlyVolume>> {
        let area = space::find(area).filter(Spatial::is_in_tree)?;
        let now = godot::classes::Engine::singleton().get_physics_frames();
        self.fly_volumes.retain(|area, _| area.lookup_validity());
        let (known, read_in) =
            self.fly_volumes.entry(area.instance_id()).or_insert((Arc::default(), u64::MAX));
        let changed = (std::mem::replace(read_in, now) != now).then(|| area.space().fly_volume(&area));
        changed.filter(|volume| *volume != **known).into_iter().for_each(|volume| *known = Arc::new(volume));
        let volume = Some(known.clone()).filter(|volume| !volume.is_empty());
        if volume.is_none() {
            self.warn_once(
                user,
                &format!(
                    "it flies anywhere, because its fly_volume has no shape. Add a CollisionShape{} to that.",
                    self.world.space.name()
                ),
            );
        }
        volume
    }

    /// For a ray that has met something solid on a navmesh.
    pub fn learn_solid(&mut self, key: &MapKey, ray: [Vec3; 2], mask: u32) {
        let copies = self.maps.iter_mut().filter(|copy| copy.key() == key);
        copies.for_each(|copy| copy.learn_solid(ray, mask, &self.sim.borrow(), &mut *self.rays));
    }

    pub(super) fn observe_actors(&mut self, tree: &Gd<SceneTree>, delta: f32) {
        let mut sim = self.sim.borrow_mut();
        self.actors.observe(delta, tree.is_paused(), sim.actors_mut(), &mut *self.rays);
        self.groups.refresh(tree, delta, &mut self.actors, sim.actors_mut(), &mut *self.rays);
    }

    /// False if there are too many. Where nobody listens, a sound is not kept for later.
    pub fn make_sound(&mut self, sound: Sound) -> bool {
        match &mut self.paused_noises {
            _ if self.idle_ticks > AWAKE_TICKS => true,
            Some(noises) => (noises.len() < Sounds::MOST).then(|| noises.push(sound)).is_some(),
            None => self.sim.borrow_mut().make_sound(sound),
        }
    }

    /// A world that sleeps would never see its end.
    pub fn report_danger(&mut self, danger: Danger) {
        if self.idle_ticks <= AWAKE_TICKS {
            self.sim.borrow_mut().report_danger(danger);
        }
    }

    /// A mistake that a thousand enemies share is still one warning.
    pub fn warn_once(&mut self, object: InstanceId, message: &str) {
        if !self.warned.iter().any(|said| said == message) {
            self.warned.push(message.into());
            report::warn(object, message);
        }
    }

    /// For transitions and activities that lead nowhere.
    pub fn warn_of_behaviour(&mut self, node: InstanceId, profile: &Profile, known: &Vocabulary) {
        profile.row_mistakes(known).for_each(|mistake| self.warn_once(node, &mistake));
        let lacks_spot = |activity: &&Symbol| !self.sim.borrow().scenery.spots.offers(**activity);
        if let Some(name) = profile.config.behaviour.activities.iter().find(lacks_spot).map(|it| it.name()) {
            self.warn_once(node, &format!("its profile has \"{name}\" in activities, and no AISpot has that activity. Add one, or correct the name."));
        }
    }

    /// As a condition of that enemy would read it now.
    pub fn fact_of(&mut self, enemy: ActorId, fact: Fact) -> Option<FactValue> {
        let mut sim = self.sim.borrow_mut();
        sim.scenery.facts.clone_from(&facts::shared());
        sim.fact_of(enemy, fact)
    }

    /// `asker` is the node that a warning names.
    pub fn can_see(&mut self, asker: InstanceId, enemy: ActorId, point: Vec3) -> bool {
        if !self.rays.reach_space() {
            self.warn_once(asker, "it looked through walls, because physics runs on a thread of its own and can be asked only in a physics frame. Call can_see from _physics_process.");
        }
        let mut sim = self.sim.borrow_mut();
        sim.scenery.shades.index();
        sim.can_see(enemy, point, &mut *self.rays)
    }

    pub(super) fn wake(&mut self) {
        if std::mem::take(&mut self.idle_ticks) > AWAKE_TICKS {
            self.update_maps(0.0);
        }
    }

    /// Call once a tick. The maps are kept in its sleep, since a pause between two waves should not cost
    /// a new copy.
    pub(super) fn stays_awake(&mut self, is_used: bool) -> bool {
        self.idle_ticks = if is_used { 0 } else { self.idle_ticks.saturating_add(1) };
        if self.idle_ticks == AWAKE_TICKS + 1 {
            self.warned.clear();
            self.markers_due = 0;
            (self.groups, self.actors) = (TargetGroups::default(), WatchedActors::new(self.world.id));
            self.rays.forget_bodies();
            self.sim.borrow_mut().clear_traces();
            self.maps.iter_mut().for_each(|map| map.reset_missing_time());
        }
        self.idle_ticks <= AWAKE_TICKS
    }
}
