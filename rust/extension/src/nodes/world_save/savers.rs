//! The nodes that have a `save_state` of their own.

use crate::enemy::{NodeView, saving};
use crate::horde::HordeParts;
use crate::nodes::kinds::{self, Spawner};
use crate::spawner;
use crate::support::save::{self, LoadError};
use crate::support::{paths, registry, scene};
use godot::prelude::*;
use serde_json::Value;
use std::rc::Rc;

const CLASSES: [&str; 4] = ["EnemyFSM", "FleeBrain", "EnemySpawner", "EnemyHorde"];

pub(super) enum Saver {
    Brain(Rc<NodeView>),
    Spawner(Spawner),
    Horde(Rc<HordeParts>),
}

/// It puts back the nodes, and returns what has to wait until all nodes are back.
pub(super) type Load = Box<dyn FnOnce() -> Option<Box<dyn FnOnce()>>>;

pub(super) fn is_leaving(node: &Gd<Node>) -> bool {
    scene::ancestry(node.clone()).any(|node| node.is_queued_for_deletion())
}

/// The root too.
pub(super) fn nodes_under(root: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::once(root.clone()).chain(scene::descendants(root))
}

/// Each with its path and its node.
pub(super) fn savers(root: &Gd<Node>) -> Vec<(String, Gd<Node>, Saver)> {
    let ours = nodes_under(root).filter(|node| registry::is_any(node, &CLASSES));
    let saver = |node: Gd<Node>| {
        Saver::of(node.clone()).and_then(|saver| Some((paths::between(root, &node)?, node, saver)))
    };
    ours.filter_map(saver).collect()
}

impl Saver {
    /// `None` for a brain that assists another, or that its spawner saves.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        if is_leaving(&node) {
            return None;
        }
        if let Some(horde) = kinds::horde(node.clone()) {
            return Some(Self::Horde(horde));
        }
        let Some(view) = NodeView::of(node.clone()) else { return kinds::spawner(node).map(Self::Spawner) };
        let body = view.body()?;
        let drives = NodeView::on(&body).is_some_and(|driver| Rc::ptr_eq(&driver, &view));
        // One who is on the way back to a pool is no member any more.
        let is_spawned = view.links().membership.is_some() || spawner::is_main_body(&body);
        (drives && !is_spawned).then_some(Self::Brain(view))
    }

    pub fn brain(&self) -> Option<&Rc<NodeView>> {
        if let Self::Brain(view) = self { Some(view) } else { None }
    }

    pub fn save(&self) -> Option<Value> {
        match self {
            Self::Brain(view) => serde_json::to_value(saving::save(view)?).ok(),
            Self::Spawner((controller, host)) => {
                serde_json::to_value(spawner::save(controller, &**host)?).ok()
            }
            Self::Horde(parts) => serde_json::to_value(parts.save()?).ok(),
        }
    }

    /// Checks the save, and changes nothing until the result is called.
    pub fn prepare(self, state: Value) -> Result<Load, LoadError> {
        Ok(match self {
            Self::Brain(view) => {
                let saved = save::parse(state)?;
                saving::check_save(&view, &saved)?;
                if view.check_remote() {
                    return Err(LoadError::unready(
                        "another peer is the authority of an enemy. Load it there.",
                    ));
                }
                Box::new(move || {
                    saving::spare::want(&view);
                    saving::load(&view, &saved);
                    None
                })
            }
            Self::Spawner((controller, host)) => {
                let checked = spawner::check(&controller, &*host, save::parse(state)?)?;
                Box::new(move || {
                    spawner::load(&controller, &*host, checked);
                    None
                })
            }
            Self::Horde(parts) => {
                let mut checked = parts.check(save::parse(state)?)?;
                Box::new(move || {
                    parts.load_nodes(&mut checked);
                    Some(Box::new(move || _ = parts.load_members(&checked)))
                })
            }
        })
    }
}
