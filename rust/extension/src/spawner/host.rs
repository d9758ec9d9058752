//! What the spawner's parts may ask of the node that they work for.

use super::horde_slot::Fillable;
use super::settings::SpawnerSettings;
use crate::space::Spatial;
use enemy_ai_core::spawn::{Phase, WaveEvent};
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;

pub enum SpawnerEvent {
    Telegraphed(Vec3),
    Spawned(Spatial),
    Despawned(Spatial),
    Wave(WaveEvent),
    AllWavesFinished,
    PacingChanged(Phase),
}

/// Every method may be called after the node has been freed.
pub trait Host {
    fn exists(&self) -> bool;
    /// `None` once it is freed.
    fn node(&self) -> Option<Spatial>;
    /// Its properties as they are now. `None` once it is freed.
    fn settings(&self) -> Option<SpawnerSettings>;
    /// This runs scripts.
    fn emit(&self, event: SpawnerEvent);
    /// Each message is said once.
    fn warn(&self, message: &str);
    /// Resets another spawner, which is part of an enemy that is being reused. This runs scripts.
    fn reset_nested(&self, spawner: InstanceId);

    /// By a path from its node.
    fn horde_at(&self, _path: &str) -> Option<Rc<dyn Fillable>> {
        None
    }

    /// Among the nodes of a new instance. They wait for each peer until that has this spawner.
    fn prepare_synchronizers(&self, nodes: Vec<Gd<Node>>) {
        if let Some(spawner) = self.node() {
            crate::network::gate_synchronizers(nodes.into_iter(), spawner.instance_id());
        }
    }

    fn node_in_tree(&self) -> Option<Spatial> {
        self.node().filter(|node| node.is_inside_tree())
    }
}
