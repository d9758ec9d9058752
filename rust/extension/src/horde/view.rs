//! A horde's enemies and its node's properties.

use super::audience::Audiences;
use crate::enemy::movement::bake;
use crate::resources::values::Scene;
use crate::resources::{EnemyProfile, Profile, ProfileSource, Vocabulary};
use crate::runtime::HordeHandle;
use crate::space::{MapKey, Space, Spatial};
use crate::spawner::{Fillable, Fit, Warnings};
use crate::support::convert::{actor_id, seed_or_fresh};
use crate::support::scene;
use crate::{runtime, space};
use enemy_ai_core::base::ids::{EnemyId, HordeId};
use enemy_ai_core::config::Variant as Scales;
use enemy_ai_core::horde::{Frame, Horde};
use enemy_ai_core::rules::damage::Attacker;
use enemy_ai_core::spawn::{HUNT_INTERVAL, SpawnPoint};
use enemy_ai_core::world::nav::obstacles::Access;
use glam::Vec3;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// A model or sprites, and how that is drawn.
#[derive(Clone, Default)]
pub struct Looks {
    pub model: Scene,
    pub uses_model_front: bool,
    pub casts_shadows: bool,
    pub lod_bias: f32,
    pub sprite_frames: Option<Gd<godot::classes::SpriteFrames>>,
    pub sprite_offset: Vector2,
    pub sprite_scale: f32,
}

/// It may run scripts.
pub trait Renderer {
    /// Bakes what it draws, if that has changed.
    fn prepare(&mut self, view: &HordeView);
    fn draw(&mut self, view: &HordeView, frame: Frame) -> Option<()>;
}

#[derive(Clone, Default)]
pub struct HordeSettings {
    pub profile: Option<Gd<EnemyProfile>>,
    pub looks: Looks,
    pub is_in_side_view: bool,
    pub clip_names: Dictionary<StringName, StringName>,
    pub target: Option<InstanceId>,
    pub goal: Option<InstanceId>,
    pub fly_volume: Option<InstanceId>,
    pub patrol_route: Option<InstanceId>,
    pub summon_spawner: Option<InstanceId>,
    pub enemy_scene: Scene,
    pub promote_distance: f32,
    pub max_promoted: usize,
    /// In bytes a second.
    pub network_budget: usize,
}

impl HordeSettings {
    /// A profile that it shares with its `enemy_scene` may name the states of that.
    pub fn vocabulary(&self, has_settled: bool) -> Vocabulary<'static> {
        let states = self.enemy_scene.is_none().then_some(&[][..]);
        Vocabulary {
            states,
            advice: "A member has no AIState, so set an enemy_scene that has it",
            has_settled,
        }
    }
}

pub struct HordeView {
    pub node_id: InstanceId,
    pub space: &'static dyn Space,
    pub horde: HordeHandle,
    pub settings: RefCell<HordeSettings>,
    /// As of the last tick.
    pub(super) profile: RefCell<Arc<Profile>>,
    /// It counts the loads, each of which calls off the shots that are on their way.
    pub(super) loads: Cell<u32>,
    pub(super) warnings: Warnings,
    pub(super) audiences: Audiences,
}

impl HordeView {
    pub(super) fn new(node_id: InstanceId, space: &'static dyn Space) -> Self {
        static LAST_ID: AtomicU32 = AtomicU32::new(0);
        let id = HordeId(LAST_ID.fetch_add(1, Ordering::Relaxed) % (1 << 31));
        let profile = ProfileSource::from(None::<Gd<EnemyProfile>>).snapshot().in_view(space.view(false));
        Self {
            node_id,
            space,
            horde: HordeHandle::new(Horde::new(id, &profile.config, seed_or_fresh(0)), node_id),
            settings: RefCell::default(),
            profile: profile.into(),
            loads: Cell::new(0),
            warnings: Warnings::default(),
            audiences: Audiences::default(),
        }
    }

    pub(super) fn node(&self) -> Option<Spatial> {
        space::find(Some(self.node_id))
    }

    pub(super) fn node_in_tree(&self) -> Option<Spatial> {
        self.node().filter(|node| node.is_inside_tree())
    }

    /// Catches up with an edit of the profile. Returns whether there was one.
    pub fn read_profile(&self) -> bool {
        let source = ProfileSource::from(self.settings.borrow().profile.clone());
        let now = source.snapshot().in_view(self.space.view(self.settings.borrow().is_in_side_view));
        let was_edited = !Arc::ptr_eq(&self.profile.replace(now.clone()), &now);
        if was_edited {
            self.horde.with(|horde| horde.set_config(&now.config));
        }
        was_edited
    }

    pub fn profile(&self) -> Arc<Profile> {
        self.profile.borrow().clone()
    }

    /// `None` out of the tree.
    pub fn map_key(&self) -> Option<MapKey> {
        let (shape, mask) = self.horde.with(|horde| (horde.shape, horde.navigation.collision_mask));
        let (size, fly_volume) = ((self.space.silhouette(None, shape.radius), shape), || {
            space::find(self.settings.borrow().fly_volume)
        });
        let traveller = space::traveller(size, mask, &self.profile().config.motion, fly_volume);
        Some(MapKey { map: self.node_in_tree()?.world()?.navigation_map(), traveller })
    }

    pub fn wrong_scale(&self) -> Option<String> {
        bake::wrong_scale(self.space, self.horde.with(|horde| horde.shape.radius), &self.profile().config)
    }

    /// Whether another peer is its authority. A lost connection changes nothing.
    pub fn is_remote(&self) -> bool {
        let is_authority = self.node_in_tree().map_or(Some(true), |node| scene::is_authority(&node));
        is_authority.map_or_else(|| self.horde.with(|horde| horde.is_remote), |is_authority| !is_authority)
    }

    /// `None` if it is full.
    pub fn spawn(&self, feet: Vec3, yaw: Option<f32>, variant: Option<Arc<Scales>>) -> Option<EnemyId> {
        self.read_profile();
        self.horde.with(|horde| horde.spawn_variant(feet, yaw, variant))
    }

    /// Thousands of hits that nobody listens to then cost nothing.
    pub(super) fn listen_for_damage(&self) {
        let is_heard = self.node().is_some_and(|node| node.has_connections("enemy_damaged"));
        self.horde.with(|horde| horde.reports_damage = is_heard);
    }

    /// Whoever is behind a weapon. The simulation knows of them from now on.
    pub(super) fn attacker_behind(&self, source: Option<Gd<Node>>) -> Option<Attacker> {
        let body = space::actor_behind(source?)?;
        runtime::with_world(self.node_in_tree()?.world()?, |context| context.watch(body.instance_id()));
        Some(Attacker { id: actor_id(body.instance_id()), at: body.position() })
    }
}

impl Fillable for HordeView {
    fn fit(&self) -> Fit {
        self.read_profile();
        let traveller = self.map_key().and_then(|key| key.traveller);
        self.horde.with(|horde| {
            let (motion, masks) = (&horde.config().motion, horde.navigation);
            let access = Access::from(horde.layers).with_masks(masks.collision_mask, masks.avoidance_mask);
            Fit {
                shape: horde.shape,
                access: access.with_doors(motion.opens_doors, motion.breaks_doors),
                map: None,
                traveller,
                flies: motion.flies(),
            }
        })
    }

    fn alive_count(&self) -> u32 {
        self.horde.with(|horde| horde.alive_count() as u32)
    }

    fn living(&self) -> Vec<(EnemyId, Vec3)> {
        self.horde.with(|horde| horde.living().collect())
    }

    fn relocate(&self, id: EnemyId, feet: Vec3) {
        self.horde.with(|horde| horde.relocate(id, feet));
    }

    fn hunt(&self) {
        self.horde.with(|horde| horde.hunts_for = HUNT_INTERVAL * 1.5);
        self.node_in_tree()
            .and_then(|node| runtime::want_targets_anywhere(&node, &self.profile().config.senses));
    }

    fn awaits_pieces(&self) -> bool {
        self.horde.with(|horde| horde.awaits_pieces())
    }

    fn add(&self, place: SpawnPoint, variant: Option<Arc<Scales>>) {
        if self.spawn(place.feet, Some(place.yaw), variant).is_none() {
            self.warnings.say_once(
                self.node_id,
                "its spawner adds no more, because it holds 500,000 enemies. Lower max_alive.",
            );
        }
    }
}
