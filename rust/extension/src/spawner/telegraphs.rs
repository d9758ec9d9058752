//! The pooled markers that warn of an enemy.

use super::host::Host;
use crate::space;
use crate::space::Spatial;
use crate::support::scene;
use glam::Vec3;
use godot::prelude::*;
use std::cell::{Cell, OnceCell, RefCell};

const IS_TELEGRAPH: &str = "_is_telegraph";

/// Tells a telegraph whose scene is a marker from a spawn point.
pub(super) fn is_telegraph(node: &Node) -> bool {
    node.has_meta(IS_TELEGRAPH)
}

pub struct Telegraph {
    node: Spatial,
    scene: Option<InstanceId>,
}

#[derive(Default)]
pub(super) struct Telegraphs {
    /// The scene that the pooled ones came from.
    scene: Cell<Option<InstanceId>>,
    pooled: RefCell<Vec<Spatial>>,
    ring_look: OnceCell<Gd<Resource>>,
}

impl Telegraphs {
    /// This runs scripts.
    pub fn show(&self, host: &dyn Host, feet: Vec3) -> Option<Telegraph> {
        let scene = host.settings()?.telegraph_scene;
        let scene_id = scene.as_ref().map(Gd::instance_id);
        let reused = self.take_pooled(scene_id);
        let made = reused.clone().or_else(|| space::instantiate(scene.as_ref()?, host.node()?.space()));
        let Some(mut spawner) = host.node() else {
            made.into_iter().for_each(scene::free_orphan);
            return None;
        };
        if made.is_none() && scene.is_some() {
            host.warn(&format!(
                "a ring is shown, because the root of telegraph_scene is not a Node{}. Change its type.",
                spawner.space().name()
            ));
        }
        let mut node = made.unwrap_or_else(|| spawner.space().make_ring(&self.ring_look));
        node.set_meta(IS_TELEGRAPH, &true.to_variant());
        node.space().set_apart(&node, feet);
        spawner.add_child(&*node);
        if scene::is_in_tree(&node) {
            node.reset_physics_interpolation();
            reused.iter().for_each(|node| scene::call_reuse_hooks(node));
        }
        Some(Telegraph { node, scene: scene_id })
    }

    /// This runs scripts.
    pub fn hide(&self, host: &dyn Host, Telegraph { mut node, scene }: Telegraph) {
        if node.is_instance_valid()
            && let Some(mut parent) = node.get_parent()
        {
            parent.remove_child(&*node);
        }
        if host.exists() && self.scene.get() == scene {
            self.pooled.borrow_mut().push(node);
        } else if node.is_instance_valid() {
            node.queue_free();
        }
    }

    pub fn free_pooled(&self) {
        self.pooled.take().into_iter().for_each(scene::free_orphan);
    }

    fn take_pooled(&self, scene: Option<InstanceId>) -> Option<Spatial> {
        let mut pooled = self.pooled.borrow_mut();
        pooled.retain(|node| node.is_instance_valid());
        if self.scene.replace(scene) != scene {
            pooled.drain(..).for_each(|mut stale| stale.queue_free());
        }
        pooled.pop()
    }
}
