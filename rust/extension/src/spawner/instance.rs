//! One copy of an enemy scene.

use super::brain::{Setups, SpawnedBrain};
use super::fit::Fit;
use super::host::Host;
use super::initial_state::InitialState;
use super::network;
use crate::enemy::NodeView;
use crate::space;
use crate::space::{SceneRoot, Spatial, World};
use crate::support::scene;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::world::nav::obstacles::Access;
use glam::Vec3;
use godot::prelude::*;

const SPAWNED_FROM: &str = "_ai_spawned_from";
/// For a body that has no layers or masks of some kind: the first.
const DEFAULT_LAYERS: u32 = 1;

/// An enemy scene, with what its first instance showed of it.
#[derive(Clone)]
pub(super) struct Prefab {
    pub scene: Gd<PackedScene>,
    pub fit: Fit,
}

/// Whether it is the root of an enemy that some spawner made.
pub fn is_spawned(node: &Node) -> bool {
    node.has_meta(SPAWNED_FROM)
}

/// Whether it is the body that a spawner counts, of an enemy that is in the world or on its way out.
pub fn is_main_body(body: &Spatial) -> bool {
    let root = scene::ancestry(body.node()).find(|node| is_spawned(node));
    root.and_then(|root| SpawnedBrain::under(&root)?.body()).is_some_and(|main| main == *body)
}

/// Whether a node belongs to an enemy that was spawned from this scene.
pub(super) fn is_inside_instance_of(node: Gd<Node>, scene: &Gd<PackedScene>) -> bool {
    scene::ancestry(node).skip(1).any(|node| {
        node.has_meta(SPAWNED_FROM) && node.get_meta(SPAWNED_FROM) == scene.instance_id().to_variant()
    })
}

pub(super) struct Instance {
    pub root: Spatial,
    pub scene: Gd<PackedScene>,
    pub brain: SpawnedBrain,
    /// The game has been told of this life. It is not told of a corpse that a load puts back.
    pub is_announced: bool,
    /// The root's name in its scene.
    kind: StringName,
    placement: Box<dyn SceneRoot>,
    setups: Setups,
    /// `None` until its first spawn.
    initial_state: Option<InitialState>,
}

impl Instance {
    /// This runs scripts.
    pub fn new(scene: &Gd<PackedScene>, host: &dyn Host) -> Result<Self, String> {
        let node = scene.can_instantiate().then(|| scene.instantiate()).flatten();
        let node = node.ok_or(
            "nothing spawns, because its enemy scene cannot be instantiated. Open it and fix its errors.",
        )?;
        let space = host.node().ok_or("it has been freed.")?.space();
        let root = space::of(node.clone()).filter(|root| root.space() == space);
        let (Some(mut root), Some(brain)) = (root, SpawnedBrain::under(&node)) else {
            node.free();
            let (name, [enemy, animal]) =
                (space.name(), ["EnemyFSM", "FleeBrain"].map(|class| space.own_class(class)));
            return Err(format!(
                "nothing spawns, because its enemy scene has no brain. Give it a {name} root, and a body with an {enemy} or a {animal}."
            ));
        };
        // Enemies are the spawner's children, but must not follow it when it moves.
        let placement = root.space().scene_root(&root);
        root.set_meta(SPAWNED_FROM, &scene.instance_id().to_variant());
        host.prepare_synchronizers(scene::descendants(&root));
        let (kind, setups) = (root.get_name(), Setups::beside(&brain));
        Ok(Self {
            root,
            scene: scene.clone(),
            brain,
            is_announced: false,
            kind,
            placement,
            setups,
            initial_state: None,
        })
    }

    pub fn is_usable(&self) -> bool {
        self.root.is_instance_valid() && !self.root.is_queued_for_deletion() && self.brain.body().is_some()
    }

    /// Alive, and in the tree.
    pub fn is_living(&self) -> bool {
        self.brain.is_alive() && self.is_present()
    }

    /// Alive or a corpse, and in the tree.
    pub fn is_present(&self) -> bool {
        self.brain.is_member()
            && scene::is_in_tree(&self.root)
            && self.brain.body().is_none_or(|body| body.is_inside_tree())
    }

    pub fn discard(mut self) {
        if self.root.is_instance_valid() {
            self.root.queue_free();
        }
    }

    pub fn measure(&self) -> Prefab {
        let (mut shape, mut access, mut map) = (Shape::default(), Access::from(DEFAULT_LAYERS), None);
        let mut traveller = None;
        if let Some(body) = self.brain.body() {
            let agent = body.space().navigation_agent(&body);
            let (layers, avoided) = agent
                .as_ref()
                .map_or((DEFAULT_LAYERS, DEFAULT_LAYERS), |agent| (agent.layers(), agent.avoidance_mask()));
            let solids = body.space().collision_mask(&body).unwrap_or(DEFAULT_LAYERS);
            let motion =
                NodeView::on(&body).map(|view| view.profile().config.motion.clone()).unwrap_or_default();
            access = Access::from(layers)
                .with_masks(solids, avoided)
                .with_doors(motion.opens_doors, motion.breaks_doors);
            (shape, map) = (body.measure(), self.own_map());
            let silhouette = body.space().silhouette(Some(&body), shape.radius);
            traveller = space::traveller((silhouette, shape), solids, &motion, || None);
            shape = shape.for_enemy(motion.is_in_side_view);
            shape.origin_height -= body.space().height_within(&body, &self.root);
        }
        Prefab {
            scene: self.scene.clone(),
            fit: Fit { shape, access, map, traveller, flies: self.brain.flies() },
        }
    }

    /// The navigation map of its navigation agent node, unless that is simply its world's.
    pub fn own_map(&self) -> Option<Rid> {
        let body = self.brain.body()?;
        let map = body.space().navigation_agent(&body)?.map();
        let usual = body.is_inside_tree().then(|| body.world()).flatten().map(World::navigation_map);
        Some(map).filter(|map| map.is_valid() && Some(*map) != usual)
    }

    pub fn name(&mut self, saved: Option<&str>, number: u32, spawner: &Node) {
        if let Some(name) = saved {
            // One who is on the way out may still hold it.
            if let Some(mut holder) = space::follow_path(spawner, name)
                .filter(|holder| *holder != self.root && holder.is_top_level())
            {
                holder.set_name(&format!("{name}_leaving{number}"));
            }
            self.root.set_name(name);
        } else if !self.root.is_inside_tree() {
            let kind = if self.kind.is_empty() { "Enemy".into() } else { self.kind.to_string() };
            self.root.set_name(&format!("{kind}_{number}"));
        }
    }

    /// Places it and puts it to work. This runs scripts, which may free it.
    pub fn activate(
        &mut self,
        host: &dyn Host,
        origin: Vec3,
        yaw: f32,
        given_target: Option<InstanceId>,
        seed: u64,
    ) {
        self.setups.reset_brains(seed);
        let own_target = self.brain.target();
        if let Some(target) = given_target {
            self.brain.set_target(target);
        }
        if let Some(initial_state) = &self.initial_state {
            initial_state.restore(&mut self.root, &self.brain);
        }
        let yaw = if self.brain.uses_model_front() { yaw + std::f32::consts::PI } else { yaw };
        self.placement.stand(origin, yaw);
        self.enter_tree(host);
        if !scene::is_in_tree(&self.root) {
            return;
        }
        self.root.reset_physics_interpolation();
        self.brain.activate();
        if !self.root.is_instance_valid() {
            return;
        }
        if let Some(initial_state) = &self.initial_state {
            initial_state.resume(host);
            self.brain.announce_health();
            if self.root.is_instance_valid() {
                scene::call_reuse_hooks(&self.root);
            }
        } else {
            self.initial_state = Some(InitialState::of(&self.root, &self.brain));
            self.setups = Setups::beside(&self.brain);
            // The spawner's target is given afresh to each life.
            if let Some(given) = given_target {
                self.setups.replace_target(&self.brain, given, own_target);
            }
        }
    }

    fn enter_tree(&mut self, host: &dyn Host) {
        let Some(mut spawner) = host.node() else { return };
        match self.root.get_parent() {
            Some(parent) if parent.instance_id() == spawner.instance_id() => return,
            Some(mut other) => other.remove_child(&*self.root),
            None => {}
        }
        match self.initial_state {
            Some(_) => network::add_reused(&mut spawner, &mut self.root),
            None => spawner.add_child(&*self.root),
        }
    }
}
