//! The first few enemies that were placed under each node. A level that is built in code has no file to be known by,
//! so a save knows it by these, even once they are all dead.

use crate::enemy::view::NodeView;
use crate::support::{paths, scene};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const MOST: usize = 16;

#[derive(Default)]
struct Founders {
    /// From the node to their brains.
    paths: Vec<String>,
    /// It has been saved or loaded, so those who come later say nothing of which level it is.
    is_closed: bool,
}

thread_local! {
    /// With the number at which those of freed nodes are dropped.
    static FOUNDERS: RefCell<(FxHashMap<InstanceId, Founders>, usize)> = RefCell::default();
}

fn with<R>(node: &Gd<Node>, work: impl FnOnce(&mut Founders) -> R) -> R {
    FOUNDERS.with_borrow_mut(|(all, sweep_at)| {
        if all.len() >= *sweep_at {
            all.retain(|node, _| node.lookup_validity());
            *sweep_at = all.len() * 2 + 64;
        }
        work(all.entry(node.instance_id()).or_default())
    })
}

/// For a brain in the tree that no spawner has made. This also settles what paths call it.
pub fn note(view: &NodeView) -> Option<()> {
    let (brain, body) = (view.node()?, view.body()?.node());
    let mut path = paths::step_to(&brain);
    for (node, holder) in scene::ancestry(body.clone()).zip(scene::ancestry(body).skip(1)) {
        path = format!("{}/{path}", paths::step_to(&node));
        with(&holder, |founders| {
            if !founders.is_closed && founders.paths.len() < MOST && !founders.paths.contains(&path) {
                founders.paths.push(path.clone());
            }
        });
    }
    Some(())
}

pub fn of(root: &Gd<Node>) -> Vec<String> {
    with(root, |founders| founders.paths.clone())
}

pub fn close(root: &Gd<Node>, paths: Vec<String>) {
    with(root, |founders| *founders = Founders { paths, is_closed: true });
}
