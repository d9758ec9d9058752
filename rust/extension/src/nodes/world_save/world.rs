//! The save as a whole, and the order in which a load puts things back.

use super::air::Air;
use super::level::Level;
use super::origin::{Origin, Revival, find};
use super::savers::{Load, Saver, is_leaving, nodes_under, savers};
use super::settings::{Reader, Settings, Writer};
use crate::enemy::NodeView;
use crate::enemy::founders;
use crate::enemy::saving::{self, spare};
use crate::nodes::fixture_state::FixtureState;
use crate::nodes::volume_state::VolumeState;
use crate::support::save::LoadError;
use crate::support::vitals::{HealthNode, Vitals};
use crate::support::{facts, paths, registry, scene};
use crate::{space, spawner};
use enemy_ai_core::config::Facts;
use enemy_ai_core::rules::effects::Status;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub const CLASS: &str = "AIServer";

/// Every name in these types is part of the saved format. Paths start at the root. Version 1 had only the `nodes`.
#[derive(Serialize, Deserialize)]
pub struct SavedWorld {
    nodes: BTreeMap<String, Entry>,
    #[serde(default)]
    level: Option<Level>,
    #[serde(default)]
    volumes: BTreeMap<String, VolumeState>,
    /// For each world that is under the root.
    #[serde(default)]
    air: Vec<Air>,
    #[serde(default)]
    settings: Vec<Settings>,
    /// The effects on each `AIHealth` that has no brain, such as a player's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    effects: BTreeMap<String, Status<String>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    fixtures: BTreeMap<String, FixtureState>,
    /// Those for everyone.
    #[serde(default, skip_serializing_if = "Facts::is_empty")]
    facts: Facts,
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

/// Each with its node.
fn brainless_vitals(root: &Gd<Node>) -> impl Iterator<Item = (Gd<Node>, Rc<Vitals>)> + use<> {
    let all = nodes_under(root).filter_map(registry::cast::<dyn HealthNode>);
    all.map(|node| ((*node).clone(), node.dyn_bind().vitals())).filter(|(_, vitals)| vitals.owner().is_none())
}

fn is_nested(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    scene::ancestry(node.clone()).take_while(|node| node != root).any(|node| spawner::is_spawned(&node))
}

/// Those that have only just been added count as founders too.
fn settled_savers(root: &Gd<Node>) -> Vec<(String, Gd<Node>, Saver)> {
    let all = savers(root);
    all.iter()
        .filter(|it| !is_nested(&it.1, root))
        .filter_map(|it| it.2.brain())
        .for_each(|view| _ = founders::note(view));
    all
}

/// `None` if the root is not in the tree.
pub fn save(root: Option<Gd<Node>>) -> Option<SavedWorld> {
    let root = root.filter(scene::is_in_tree)?;
    let (all, mut settings) = (settled_savers(&root), Writer::new(&root));
    let mut sorted: Vec<_> = all.iter().collect();
    sorted.sort_by_key(|saver| &saver.0);
    let entry = |(path, node, saver): &&(String, Gd<Node>, Saver)| {
        let (state, is_nested) = (saver.save()?, is_nested(node, &root));
        let placed = saver.brain().filter(|_| !is_nested).inspect(|view| _ = spare::want(view));
        Some((
            path.clone(),
            Entry {
                state,
                is_nested,
                origin: placed.and_then(|view| Origin::of(view, &root, &mut settings)),
            },
        ))
    };
    let nodes = sorted.iter().filter_map(entry).collect();
    let mut worlds = Vec::new();
    let in_space =
        std::iter::once(root.clone()).chain(sorted.iter().map(|it| it.1.clone())).filter_map(space::of);
    let is_new = |near: &space::Spatial| {
        near.world().filter(|world| !worlds.contains(world)).map(|world| worlds.push(world)).is_some()
    };
    let air = in_space.filter(is_new).filter_map(|near| Air::of(&root, &near, &mut settings)).collect();
    let volume = |node| {
        VolumeState::of(&node)
            .filter(|_| !is_leaving(&node))
            .and_then(|state| Some((paths::between(&root, &node)?, state)))
    };
    let fixture = |node: Gd<Node>| {
        FixtureState::of(node.clone())
            .filter(|_| !is_leaving(&node))
            .and_then(|state| Some((paths::between(&root, &node)?, state)))
    };
    let (level, facts) = (Level::of(&root), Facts::clone(&facts::shared()));
    level.name(&root);
    Some(SavedWorld {
        nodes,
        level: Some(level),
        volumes: nodes_under(&root).filter_map(volume).collect(),
        air,
        fixtures: nodes_under(&root).filter_map(fixture).collect(),
        facts,
        settings: settings.listed,
        effects: brainless_vitals(&root)
            .filter_map(|(node, vitals)| Some((vitals.save_status(&root)?, paths::between(&root, &node)?)))
            .map(|(status, path)| (path, status))
            .collect(),
    })
}

pub fn load(root: Option<Gd<Node>>, saved: SavedWorld) -> Result<(), LoadError> {
    let SavedWorld { nodes, level, volumes, air, settings, effects, fixtures, facts } = saved;
    let root = root
        .filter(scene::is_in_tree)
        .ok_or_else(|| LoadError::unready("its root is not in the tree. Add it first."))?;
    let present = settled_savers(&root);
    level.iter().try_for_each(|level| level.check(&root, |path| nodes.contains_key(path)))?;
    air.iter().try_for_each(Air::check)?;
    if !effects.values().all(Status::is_sound) {
        return Err(LoadError::damaged("an effect is out of range"));
    }
    let (nested, placed): (Vec<_>, Vec<_>) = nodes.into_iter().partition(|(_, entry)| entry.is_nested);
    let (mut revivals, mut loads, mut kept) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (path, entry) in placed {
        if let Some((node, load)) = prepare(&root, &path, entry, &mut revivals)? {
            kept.insert(node);
            loads.push(load);
        }
    }

    *facts::shared() = facts.into();
    level.iter().for_each(|level| level.name(&root));
    // Whoever is not in the save had died by then, or has come since.
    let others =
        present.iter().filter(|(_, node, _)| !kept.contains(&node.instance_id()) && !is_nested(node, &root));
    for view in others.filter_map(|saver| saver.2.brain()) {
        spare::keep(view);
        view.body().into_iter().for_each(|mut body| body.queue_free());
        view.leave_world();
    }
    let settings = &mut Reader::new(&root, &settings);
    revivals.iter_mut().for_each(|revival| _ = revival.carry_out(settings));
    let mut rest: Vec<_> = loads.into_iter().filter_map(|load| load()).collect();
    for (path, entry) in nested.into_iter().filter(|_| scene::is_in_tree(&root)) {
        let load = find(&root, &path).and_then(Saver::of).and_then(|saver| saver.prepare(entry.state).ok());
        rest.extend(load.and_then(|load| load()));
    }
    rest.into_iter().for_each(|finish| finish());
    for (path, state) in volumes.iter().filter(|_| scene::is_in_tree(&root)) {
        find(&root, path).and_then(|node| state.give_to(&node));
    }
    if scene::is_in_tree(&root) {
        let brains = nodes_under(&root).filter_map(|node| Some((NodeView::of(node.clone())?, node)));
        brains.for_each(|(view, node)| saving::resolve_for_now(&view, &node));
    }
    for (path, state) in fixtures.into_iter().filter(|_| scene::is_in_tree(&root)) {
        find(&root, &path).and_then(|node| state.give_to(node));
    }
    let brainless = scene::is_in_tree(&root).then(|| brainless_vitals(&root).collect::<Vec<_>>());
    for (node, vitals) in
        brainless.into_iter().flatten().filter(|it| scene::is_in_tree(&it.0) && scene::is_in_tree(&root))
    {
        vitals.load_status(paths::between(&root, &node).and_then(|path| effects.get(&path)), &root);
    }
    air.iter().filter(|_| scene::is_in_tree(&root)).for_each(|air| _ = air.load(&root, settings));
    Ok(())
}

/// With the node that it is for. `None` for a corpse that has gone since, and cannot be made again.
fn prepare(
    root: &Gd<Node>,
    path: &str,
    entry: Entry,
    revivals: &mut Vec<Revival>,
) -> Result<Option<(InstanceId, Load)>, LoadError> {
    let node = find(root, path).filter(|node| Saver::of(node.clone()).is_some()).or_else(|| {
        revivals.push(Revival::of(root, path, entry.origin.as_ref())?);
        revivals.last()?.brain()
    });
    match node.and_then(|node| Some((node.instance_id(), Saver::of(node)?))) {
        Some((node, saver)) => Ok(Some((node, saver.prepare(entry.state)?))),
        None if entry.state["state"] == "dead" => Ok(None),
        None => Err(LoadError::misfit(format!(
            "the save has \"{path}\", which is missing. Load the level again first."
        ))),
    }
}
