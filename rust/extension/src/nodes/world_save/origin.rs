//! Brings back a placed enemy that has gone: as the copy that it left, or else from its scene.

use super::savers::nodes_under;
use super::settings::{Reader, Writer};
use crate::enemy::NodeView;
use crate::enemy::saving::spare;
use crate::space;
use crate::support::convert::{numbers_of, set_numbers};
use crate::support::{paths, save, scene};
use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

/// Every name here is part of the saved format.
#[derive(Serialize, Deserialize)]
pub(super) struct Origin {
    scene: String,
    /// Of the body.
    path: String,
    /// Version 1 had these two in place of the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    patrol_route: Option<String>,
    /// The place of its brain's properties among the save's settings.
    #[serde(default)]
    settings: Option<usize>,
    #[serde(default)]
    scale: Option<Vec3>,
    #[serde(default)]
    groups: Vec<String>,
}

/// An enemy that is about to come back.
pub(super) struct Revival {
    parent: Gd<Node>,
    /// What paths call its body, and its brain.
    steps: [String; 2],
    body: Gd<Node>,
    /// `None` for a copy, which stays where it is kept until it is needed.
    settings: Option<Option<usize>>,
}

/// Nothing outside the root is ever touched, whatever a save says.
pub(super) fn find(root: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    paths::follow(root, path).filter(|node| node == root || root.is_ancestor_of(node))
}

impl Origin {
    /// `None` for an enemy that is built in code.
    pub fn of(view: &NodeView, root: &Gd<Node>, settings: &mut Writer) -> Option<Self> {
        let body = view.body()?;
        let scene = Some(body.get_scene_file_path().to_string()).filter(|path| !path.is_empty())?;
        let faction = view.profile().faction.clone();
        let is_the_games = |group: &String| !group.starts_with('_') && *group != faction;
        let mut groups: Vec<_> =
            body.get_groups().iter_shared().map(|it| it.to_string()).filter(is_the_games).collect();
        groups.sort_unstable();
        // Turning it wears at the last digits.
        let scale = (numbers_of(&body.get("scale"))? / body.space().size_in_scale(&body) * 1e3).round() / 1e3;
        Some(Self {
            scene,
            path: paths::between(root, &body)?,
            profile: None,
            patrol_route: None,
            settings: Some(settings.add(&view.node()?.upcast(), Some(&body))),
            scale: Some(scale).filter(|scale| scale.is_finite()),
            groups,
        })
    }

    fn instantiate(&self, root: &Gd<Node>) -> Option<Gd<Node>> {
        let mut body = space::instantiate_anywhere(&save::load_resource(&self.scene)?)?;
        self.scale
            .filter(|scale| scale.abs().min_element() > 0.0)
            .into_iter()
            .for_each(|scale| set_numbers(&mut body, "scale", scale));
        self.groups.iter().filter(|group| !group.is_empty()).for_each(|group| body.add_to_group(group));
        if let Some(mut brain) = NodeView::on(&body).and_then(|view| view.node()) {
            let profile = self.profile.as_ref().and_then(|path| save::load_resource::<Resource>(path));
            profile.into_iter().for_each(|profile| brain.set("profile", &profile.to_variant()));
            let route = self.patrol_route.as_ref().and_then(|path| space::follow_path(root, path));
            route.into_iter().for_each(|route| brain.set("patrol_route", &route.to_variant()));
        }
        Some(body.into())
    }
}

impl Revival {
    /// For the brain at this path. It changes nothing yet.
    pub fn of(root: &Gd<Node>, path: &str, origin: Option<&Origin>) -> Option<Self> {
        let (body_path, brain) = path.rsplit_once('/')?;
        let (parent, name) = body_path.rsplit_once('/').unwrap_or((".", body_path));
        let is_free = find(root, body_path).is_none_or(|holder| holder.is_queued_for_deletion());
        let is_name = !name.is_empty() && (name.starts_with('@') || !name.contains(['@', '.', ':', '\0']));
        let (parent, steps) =
            (find(root, parent).filter(|_| is_free && is_name)?, [name.into(), brain.into()]);
        // One that the game has just freed leaves its copy only at the end of the frame.
        find(root, body_path).and_then(|leaving| spare::keep(&*NodeView::on(&leaving)?));
        let is_like =
            |copy: &Gd<Node>| copy.get_scene_file_path() == origin.map_or("", |origin| &origin.scene);
        match spare::find(&parent, name).filter(is_like) {
            Some(body) => Some(Self { parent, steps, body, settings: None }),
            None => origin.and_then(|it| {
                Some(Self { parent, steps, body: it.instantiate(root)?, settings: Some(it.settings) })
            }),
        }
    }

    pub fn brain(&self) -> Option<Gd<Node>> {
        NodeView::on(&self.body)?.node()
    }

    /// This runs scripts.
    pub fn carry_out(&mut self, settings: &mut Reader) -> Option<()> {
        let ([name, brain_name], parent) = (&self.steps, &mut self.parent);
        parent.is_instance_valid().then_some(())?;
        // Its corpse may be on the way out, under the same names.
        if let Some(mut corpse) = paths::follow(parent, name) {
            let is_named_outside =
                |node: &Gd<Node>| node.get_owner().is_some_and(|owner| owner.is_ancestor_of(&corpse));
            nodes_under(&corpse)
                .filter(is_named_outside)
                .for_each(|mut node| node.set_unique_name_in_owner(false));
            corpse.set_name("Gone");
        }
        let Some(place) = self.settings else { return spare::bring_back(parent, name) };
        let brain = NodeView::on(&self.body)?.node()?;
        place.and_then(|place| settings.give(place, &mut brain.clone().upcast()));
        if !name.starts_with('@') {
            self.body.set_name(name);
        }
        parent.add_child(&self.body);
        if scene::is_in_tree(&brain) {
            paths::take_place(&self.body, parent, name);
            paths::take_place(&brain, &self.body, brain_name);
        }
        Some(())
    }
}

impl Drop for Revival {
    fn drop(&mut self) {
        self.settings.into_iter().for_each(|_| scene::free_orphan(self.body.clone()));
    }
}
