//! Saves and loads every brain, spawner and horde under one node.

use super::enemy_horde::EnemyHorde;
use super::enemy_spawner::EnemySpawner;
use crate::enemy::{NodeView, saving};
use crate::space::Spatial;
use crate::support::convert::lookup;
use crate::support::save::LoadError;
use crate::support::{save, scene};
use crate::{space, spawner};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const CLASS: &str = "AIServer";

/// Every name in these types is part of the saved format. Paths start at the root.
#[derive(Serialize, Deserialize)]
struct SavedWorld {
    nodes: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// What its own `save_state` holds.
    state: Value,
    /// It is part of a spawned enemy, and so exists only once that has been loaded.
    is_nested: bool,
    /// How to make a placed enemy again, should it have gone since.
    origin: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct Origin {
    scene: String,
    path: String,
    profile: Option<String>,
    patrol_route: Option<String>,
}

enum Saver {
    Brain(Rc<NodeView>),
    Spawner(Gd<EnemySpawner>),
    Horde(Gd<EnemyHorde>),
}

type Load = Box<dyn FnOnce()>;

impl Saver {
    /// `None` for a brain that assists another, or that its spawner saves.
    fn of(node: Gd<Node>) -> Option<Self> {
        if scene::ancestry(node.clone()).any(|node| node.is_queued_for_deletion()) {
            return None;
        }
        if let Ok(horde) = node.clone().try_cast() {
            return Some(Self::Horde(horde));
        }
        let Some(view) = NodeView::of(node.clone()) else { return node.try_cast().ok().map(Self::Spawner) };
        let drives = NodeView::on(&view.body()?.node()).is_some_and(|driver| Rc::ptr_eq(&driver, &view));
        let is_spawned = view.links().membership.is_some();
        (drives && !is_spawned).then_some(Self::Brain(view))
    }

    fn save(&self) -> Option<Value> {
        match self {
            Self::Brain(view) => serde_json::to_value(saving::save(view)?).ok(),
            Self::Spawner(node) => {
                serde_json::to_value(spawner::save(&EnemySpawner::controller_of(node), node)?).ok()
            }
            Self::Horde(node) => serde_json::to_value(node.bind().parts.save()?).ok(),
        }
    }

    /// Checks the save, and changes nothing until the result is called.
    fn prepare(self, state: &Value) -> Result<Load, LoadError> {
        Ok(match self {
            Self::Brain(view) => {
                let saved = save::parse(state.clone())?;
                saving::check_save(&view, &saved)?;
                if view.check_remote() {
                    return Err(LoadError::unready(
                        "another peer is the authority of an enemy. Load it there.",
                    ));
                }
                Box::new(move || saving::load(&view, &saved))
            }
            Self::Spawner(node) => {
                let controller = EnemySpawner::controller_of(&node);
                let checked = spawner::check(&controller, &node, save::parse(state.clone())?)?;
                Box::new(move || spawner::load(&controller, &node, checked))
            }
            Self::Horde(node) => {
                let (parts, saved) = (node.bind().parts.clone(), save::parse(state.clone())?);
                parts.check(&saved)?;
                Box::new(move || parts.load(&saved))
            }
        })
    }
}

fn savers(root: &Gd<Node>) -> impl Iterator<Item = (String, Gd<Node>, Saver)> {
    let nodes = std::iter::once(root.clone()).chain(scene::descendants(root));
    let ours = nodes.filter(|node| {
        ["EnemyFSM", "FleeBrain", "EnemySpawner", "EnemyHorde"].iter().any(|class| node.is_class(*class))
    });
    ours.filter_map(|node| Some((root.get_path_to(&node).to_string(), node.clone(), Saver::of(node)?)))
}

fn is_nested(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    scene::ancestry(node.clone()).take_while(|node| node != root).any(|node| spawner::is_spawned(&node))
}

pub(super) fn save_world(server: InstanceId, root: Option<Gd<Node>>) -> VarDictionary {
    let world = root.filter(scene::is_in_tree).map(|root| {
        let entries = savers(&root).filter_map(|(path, node, saver)| {
            let origin = if let Saver::Brain(view) = &saver { Origin::of(view, &root) } else { None };
            Some((path, Entry { state: saver.save()?, is_nested: is_nested(&node, &root), origin }))
        });
        SavedWorld { nodes: entries.collect() }
    });
    save::write(server, ("save_world", CLASS), world)
}

pub(super) fn load_world(root: Option<Gd<Node>>, saved: &Variant) -> Result<(), LoadError> {
    let SavedWorld { nodes } = save::read(CLASS, saved)?;
    let root = root
        .filter(scene::is_in_tree)
        .ok_or_else(|| LoadError::unready("its root is not in the tree. Add it first."))?;
    let (mut remade, mut loads) = (Vec::new(), Vec::new());
    let mut prepare = |path: &str, entry: &Entry| {
        let missing = || {
            LoadError::misfit(format!(
                "the save has \"{path}\", which is missing. Load the level again first."
            ))
        };
        let node = find(&root, path).filter(|node| Saver::of(node.clone()).is_some()).or_else(|| {
            let (copy, brain) = entry.origin.as_ref()?.instantiate(path, &root)?;
            remade.push(copy);
            Some(brain)
        });
        node.and_then(Saver::of).ok_or_else(missing)?.prepare(&entry.state)
    };
    let placed = nodes.iter().filter(|(_, entry)| !entry.is_nested);
    let prepared = placed
        .map(|(path, entry)| prepare(path, entry))
        .try_for_each(|load| load.map(|load| loads.push(load)));
    if prepared.is_err() {
        remade.into_iter().for_each(|copy| Gd::from(copy.node).free());
        return prepared;
    }

    // Whoever is not in the save had died by then.
    let gone = savers(&root).filter(|(path, node, _)| !nodes.contains_key(path) && !is_nested(node, &root));
    let gone: BTreeSet<_> = gone
        .filter_map(|(.., saver)| if let Saver::Brain(view) = saver { view.body() } else { None })
        .map(|body| body.instance_id())
        .collect();
    gone.into_iter().filter_map(|id| lookup::<Node>(Some(id))).for_each(|mut body| body.queue_free());
    remade.into_iter().for_each(Remade::add);
    loads.into_iter().for_each(|load| load());
    for (path, entry) in nodes.iter().filter(|(_, entry)| entry.is_nested && scene::is_in_tree(&root)) {
        let load = find(&root, path).and_then(Saver::of).and_then(|saver| saver.prepare(&entry.state).ok());
        load.into_iter().for_each(|load| load());
    }
    Ok(())
}

fn find(root: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    scene::follow_any_path(root, path).filter(|node| node == root || root.is_ancestor_of(node))
}

/// A placed enemy that has been made again, and is not in the tree yet.
struct Remade {
    node: Spatial,
    parent: Gd<Node>,
}

impl Remade {
    fn add(mut self) {
        if !self.parent.is_instance_valid() {
            return Gd::from(self.node).free();
        }
        // Its corpse may be on the way out, under the same name.
        if let Some(mut corpse) = space::follow_path(&self.parent, &self.node.get_name().to_string()) {
            corpse.set_name("Gone");
        }
        self.parent.add_child(&*self.node);
    }
}

impl Origin {
    fn of(view: &NodeView, root: &Gd<Node>) -> Option<Self> {
        let (body, setup) = (view.body()?, view.setup());
        let scene = Some(body.get_scene_file_path().to_string()).filter(|path| !path.is_empty())?;
        let profile = setup
            .profile
            .resource()
            .map(|profile| profile.get_path().to_string())
            .filter(|path| !path.is_empty());
        let route = space::find(setup.patrol_route).filter(|route| !body.is_ancestor_of(&**route));
        let patrol_route = route.and_then(|route| scene::path_between(root, &route));
        Some(Self { scene, path: scene::path_between(root, &body)?, profile, patrol_route })
    }

    /// With its brain.
    fn instantiate(&self, brain_path: &str, root: &Gd<Node>) -> Option<(Remade, Gd<Node>)> {
        let (parent, name) = self.path.rsplit_once('/').unwrap_or((".", &self.path));
        let is_free = find(root, &self.path).is_none_or(|holder| holder.is_queued_for_deletion());
        let parent = find(root, parent)
            .filter(|_| is_free && !name.is_empty() && !name.contains(['@', '.', ':', '\0']))?;
        let mut node = space::instantiate(&save::load_resource(&self.scene)?)?;
        let Some(mut brain) = brain_path
            .strip_prefix(&self.path)
            .and_then(|rest| scene::follow_any_path(&node, rest.strip_prefix('/')?))
        else {
            Gd::from(node).free();
            return None;
        };
        node.set_name(name);
        if let Some(profile) = self.profile.as_ref().and_then(|path| save::load_resource::<Resource>(path)) {
            brain.set("profile", &profile.to_variant());
        }
        if let Some(route) = self.patrol_route.as_ref().and_then(|path| space::follow_path(root, path)) {
            brain.set("patrol_route", &route.to_variant());
        }
        Some((Remade { node, parent }, brain))
    }
}
