//! A placed enemy is freed when it dies, with all that its level had given it. So it leaves a copy behind, out of the
//! tree, for a load to bring back. One that a script has added does so only once it is in a save.

use super::wiring::Wiring;
use crate::enemy::view::{NodeView, SpareNeed};
use crate::support::convert::lookup;
use crate::support::{paths, scene};
use enemy_ai_core::config::StateId;
use godot::classes::node::DuplicateFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

/// Of those that scripts have added to one node. An older one is made again from its scene.
const MOST_ADDED: usize = 256;

pub struct Spare {
    /// What paths called it.
    step: String,
    pub body: Gd<Node>,
    /// What paths called the nodes in it, where that is not their name.
    steps: Vec<(InstanceId, String)>,
    /// The nodes whose owner is outside it, with that.
    owners: Vec<(InstanceId, InstanceId)>,
    /// Those that no scene has given it.
    added: Vec<InstanceId>,
    wiring: Wiring,
}

type Shelf = RefCell<VecDeque<Spare>>;

thread_local! {
    /// By their parents, each of which keeps its own alive.
    static SHELVES: RefCell<FxHashMap<InstanceId, Weak<Shelf>>> = RefCell::default();
}

impl Drop for Spare {
    fn drop(&mut self) {
        scene::free_orphan(self.body.clone());
    }
}

fn shelf_of(parent: &Gd<Node>) -> Option<Rc<Shelf>> {
    SHELVES.with_borrow(|shelves| shelves.get(&parent.instance_id())?.upgrade())
}

fn make_shelf(mut parent: Gd<Node>) -> Rc<Shelf> {
    let shelf = Rc::<Shelf>::default();
    SHELVES.with_borrow_mut(|shelves| {
        shelves.retain(|_, shelf| shelf.strong_count() > 0);
        shelves.insert(parent.instance_id(), Rc::downgrade(&shelf));
    });
    // A connection ends with its node, and is neither saved nor copied with it.
    let held = shelf.clone();
    parent.connect("renamed", &Callable::from_fn("EnemyAI.keep_spares", move |_| _ = &held));
    shelf
}

/// For one that is in a save. It leaves a copy even if the game frees it alive.
pub fn want(view: &Rc<NodeView>) -> Option<()> {
    (view.links().spare == SpareNeed::Unknown).then_some(())?;
    view.links().spare = SpareNeed::Wanted;
    let view_if_alive = Rc::downgrade(view);
    let on_exit = move |_: &[&Variant]| {
        let is_freed = |view: &Rc<NodeView>| view.body().is_some_and(|body| body.is_queued_for_deletion());
        view_if_alive
            .upgrade()
            .filter(|view| is_freed(view) && view.state() != StateId::Dead)
            .and_then(|view| keep(&view));
    };
    view.body()?.connect("tree_exiting", &view.node()?.linked_callable("EnemyAI.keep_spare", on_exit));
    Some(())
}

/// Call it before dying or leaving changes the body. This runs scripts.
pub fn keep(view: &NodeView) -> Option<()> {
    let body = view.body()?.node();
    let (need, is_of_a_level) = (view.links().spare, body.get_owner().is_some());
    let is_needed = need == SpareNeed::Wanted || need == SpareNeed::Unknown && is_of_a_level;
    (is_needed && view.links().membership.is_none() && !view.is_remote()).then_some(())?;
    view.links().spare = SpareNeed::Made;
    // One who has fallen to its death has begun to lie already.
    let lies = view.state() == StateId::Dead;
    view.with_rig(|rig| if lies { rig.mover.restore() } else { rig.mover.crouch(false) });
    let (parent, spare) = (body.get_parent()?, Spare::of(&body)?);
    let shelf = shelf_of(&parent).unwrap_or_else(|| make_shelf(parent));
    let replaced = take_from(&shelf, &spare.step);
    let mut spares = shelf.borrow_mut();
    let oldest =
        (spares.len() >= MOST_ADDED).then(|| spares.iter().position(|it| it.owners.is_empty())).flatten();
    let dropped = (replaced, oldest.and_then(|index| spares.remove(index)));
    spares.push_back(spare);
    drop((spares, dropped));
    Some(())
}

fn take_from(shelf: &Shelf, step: &str) -> Option<Spare> {
    let index = shelf.borrow().iter().position(|spare| spare.step == step)?;
    shelf.borrow_mut().remove(index)
}

/// The body of the copy that the child of this name has left.
pub fn find(parent: &Gd<Node>, step: &str) -> Option<Gd<Node>> {
    shelf_of(parent)?.borrow().iter().find(|spare| spare.step == step).map(|spare| spare.body.clone())
}

/// Puts that copy into the tree. This runs scripts.
pub fn bring_back(parent: &mut Gd<Node>, step: &str) -> Option<()> {
    let spare = take_from(&*shelf_of(parent)?, step)?;
    let (mut body, owners) = (spare.body.clone(), spare.owners.clone());
    for (node, step) in
        spare.steps.iter().filter_map(|(node, step)| Some((lookup::<Node>(Some(*node))?, step)))
    {
        paths::take_place(&node, &node.get_parent().unwrap_or(parent.clone()), step);
    }
    // An owner must be an ancestor, and `_ready` looks up unique names through it.
    let set_owners = move |_: &[&Variant]| {
        for (node, owner) in &owners {
            let pair = lookup::<Node>(Some(*node)).zip(lookup::<Node>(Some(*owner)));
            pair.filter(|(node, owner)| owner.is_ancestor_of(node))
                .into_iter()
                .for_each(|(mut node, owner)| node.set_owner(&owner));
        }
    };
    body.connect_flags(
        "tree_entered",
        &Callable::from_fn("EnemyAI.set_owners", set_owners),
        godot::classes::object::ConnectFlags::ONE_SHOT,
    );
    let before: Vec<_> = scene::descendants::<Node>(&body).iter().map(Gd::instance_id).collect();
    parent.add_child(&body);
    body.is_instance_valid().then_some(())?;
    drop_twins(&body, &before, &spare.added);
    spare.wiring.connect();
    Some(())
}

/// What its own `_ready` had added is in the copy, and has now been added again.
fn drop_twins(body: &Gd<Node>, before: &[InstanceId], added: &[InstanceId]) {
    let likeness = |node: &Gd<Node>| {
        (node.get_parent(), node.get_class(), node.get_scene_file_path(), node.get_script())
    };
    for mut new in scene::descendants::<Node>(body)
        .into_iter()
        .filter(|node| node.is_instance_valid() && !before.contains(&node.instance_id()))
    {
        let mut copies = added.iter().rev().filter_map(|id| lookup::<Node>(Some(*id)));
        if let Some(twin) = copies.find(|copy| likeness(copy) == likeness(&new)) {
            let name = twin.get_name();
            twin.free();
            if !name.begins_with("_") {
                new.set_name(&name);
            }
        }
    }
}

impl Spare {
    fn of(original: &Gd<Node>) -> Option<Self> {
        let flags = DuplicateFlags::GROUPS.ord() | DuplicateFlags::SCRIPTS.ord();
        let body = original.clone().call("duplicate", vslice![flags as i64]).try_to::<Gd<Node>>().ok()?;
        let mut pairs = vec![(original.clone(), body.clone())];
        let mut next = 0;
        while let Some((original, copy)) = pairs.get(next).cloned() {
            let children = scene::children::<Node>(&original).zip(scene::children::<Node>(&copy));
            pairs.extend(children.filter(|(original, copy)| original.get_class() == copy.get_class()));
            next += 1;
        }
        let copies: FxHashMap<_, _> =
            pairs.iter().map(|(original, copy)| (original.instance_id(), copy.clone())).collect();
        let (mut owners, mut added) = (Vec::new(), Vec::new());
        for (original, copy) in &mut pairs {
            match original.get_owner().map(|owner| (copies.get(&owner.instance_id()), owner)) {
                Some((Some(own), _)) => copy.set_owner(own),
                Some((None, outer)) => owners.push((copy.instance_id(), outer.instance_id())),
                // The engine takes the owners away just before it frees a node.
                None if original.is_unique_name_in_owner() && *copy != body => {
                    let is_scene = |node: &Gd<Node>| !node.get_scene_file_path().is_empty();
                    let owner = scene::ancestry(copy.clone()).skip(1).find(is_scene).unwrap_or(body.clone());
                    copy.set_owner(&owner);
                }
                None => added.push(copy.instance_id()),
            }
        }
        let steps = pairs.iter().map(|(original, copy)| (copy.instance_id(), paths::step_to(original)));
        let steps = steps.filter(|(_, step)| step.starts_with('@')).collect();
        Some(Self {
            step: paths::step_to(original),
            body,
            steps,
            owners,
            added,
            wiring: Wiring::of(&pairs, &copies),
        })
    }
}
