//! Paths that lead to the same node in another run of the game, or on another peer.
//!
//! They are relative, so that they survive a level being renamed or loaded under another node. The engine calls a
//! node with no name of its own `@Class@N`, where N counts all such nodes of the whole run. Here it is `@kind#N`, where
//! N counts those of its scene or class that its parent has had.

use super::convert::lookup;
use super::scene;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

struct Alias {
    step: String,
    /// It holds only while these are unchanged.
    parent: InstanceId,
    name: String,
}

#[derive(Default)]
struct Aliases {
    of_nodes: FxHashMap<InstanceId, Alias>,
    /// By parent and step.
    nodes: FxHashMap<(InstanceId, String), InstanceId>,
    /// By parent and kind.
    counts: FxHashMap<(InstanceId, String), u32>,
    /// At this many, those of freed nodes are dropped.
    sweep_at: usize,
}

thread_local! {
    static ALIASES: RefCell<Aliases> = RefCell::default();
}

fn kind_of(node: &Node) -> String {
    let scene = node.get_scene_file_path().get_file().get_basename();
    if scene.is_empty() { node.get_class() } else { scene.validate_node_name() }.to_string()
}

fn parse(step: &str) -> Option<(&str, u32)> {
    let (kind, number) = step.strip_prefix('@')?.rsplit_once('#')?;
    Some((kind, number.parse().ok()?))
}

impl Aliases {
    fn of(&self, node: &Gd<Node>, parent: InstanceId) -> Option<&str> {
        let alias = self.of_nodes.get(&node.instance_id())?;
        (alias.parent == parent && node.get_name() == alias.name.as_str()).then_some(&alias.step)
    }

    fn give(&mut self, node: &Gd<Node>, parent: InstanceId, step: String) {
        if self.of_nodes.len() >= self.sweep_at {
            self.of_nodes.retain(|node, _| node.lookup_validity());
            self.nodes.retain(|_, node| node.lookup_validity());
            self.counts.retain(|key, _| key.0.lookup_validity());
            self.sweep_at = self.of_nodes.len() * 2 + 64;
        }
        if let Some((kind, number)) = parse(&step) {
            let count = self.counts.entry((parent, kind.into())).or_default();
            *count = number.max(*count);
        }
        if let Some(before) = self.nodes.insert((parent, step.clone()), node.instance_id()) {
            self.of_nodes.remove(&before);
        }
        self.of_nodes.insert(node.instance_id(), Alias { step, parent, name: node.get_name().to_string() });
    }

    /// Numbers the children up to this one, from the last that has a number.
    fn number_up_to(&mut self, parent: &Gd<Node>, index: i32) {
        let (id, earlier) = (
            parent.instance_id(),
            (0..=index).rev().filter_map(|index| parent.get_child_ex(index).include_internal(true).done()),
        );
        let new: Vec<_> =
            earlier.take_while(|child| self.of(child, id).is_none()).filter(is_unnamed).collect();
        for child in new.iter().rev() {
            let kind = kind_of(child);
            let number = self.counts.get(&(id, kind.clone())).map_or(1, |count| count.saturating_add(1));
            self.give(child, id, format!("@{kind}#{number}"));
        }
    }
}

fn is_unnamed(node: &Gd<Node>) -> bool {
    node.get_name().begins_with("@")
}

/// What a path calls this node. One that may be freed should be asked early, or it is not counted.
pub fn step_to(node: &Gd<Node>) -> String {
    let alias = |parent: Gd<Node>| {
        ALIASES.with_borrow_mut(|aliases| {
            if is_unnamed(node) {
                aliases.number_up_to(&parent, node.get_index_ex().include_internal(true).done());
            }
            aliases.of(node, parent.instance_id()).map(String::from)
        })
    };
    node.get_parent().and_then(alias).unwrap_or_else(|| node.get_name().to_string())
}

/// For a node that takes the place of one that a path called this.
pub fn take_place(node: &Gd<Node>, parent: &Gd<Node>, step: &str) {
    if step.starts_with('@') {
        ALIASES.with_borrow_mut(|aliases| aliases.give(node, parent.instance_id(), step.into()));
    }
}

pub fn between(from: &Node, to: &Gd<Node>) -> Option<String> {
    let plain = (from.is_inside_tree() && to.is_inside_tree()).then(|| from.get_path_to(to).to_string())?;
    let (up, down): (Vec<_>, Vec<_>) = plain.split('/').partition(|step| step.starts_with('.'));
    let mut steps: Vec<_> = scene::ancestry(to.clone()).take(down.len()).map(|node| step_to(&node)).collect();
    steps.extend(up.into_iter().map(String::from));
    steps.reverse();
    Some(steps.join("/"))
}

pub fn follow(from: &Node, path: &str) -> Option<Gd<Node>> {
    // The engine complains of a path with an empty part.
    let mut steps =
        path.split('/').map(|step| Some(step).filter(|step| !step.is_empty() && !step.contains([':', '\0'])));
    steps.try_fold(from.get_node_or_null(".")?, |node, step| child(&node, step?))
}

fn child(parent: &Gd<Node>, step: &str) -> Option<Gd<Node>> {
    let by_alias = || {
        ALIASES.with_borrow_mut(|aliases| {
            aliases.number_up_to(parent, parent.get_child_count_ex().include_internal(true).done() - 1);
            let found = lookup(aliases.nodes.get(&(parent.instance_id(), step.into())).copied());
            found.filter(|node: &Gd<Node>| node.get_parent().as_ref() == Some(parent))
        })
    };
    step.starts_with('@').then(by_alias).flatten().or_else(|| parent.get_node_or_null(step))
}
