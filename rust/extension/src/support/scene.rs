//! Finding things in someone else's scene tree.

use godot::classes::Engine;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

/// The classes are tools, for the sake of warnings and help, but nothing thinks in the editor.
pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn children<T: Inherits<Node>>(parent: &Node) -> impl Iterator<Item = Gd<T>> {
    (0..parent.get_child_count()).filter_map(|index| parent.get_child(index)?.try_cast().ok())
}

/// Nearest first.
pub fn descendants<T: Inherits<Node>>(root: &Node) -> Vec<Gd<T>> {
    let mut all: Vec<Gd<Node>> = children(root).collect();
    let mut next = 0;
    while let Some(node) = all.get(next).cloned() {
        all.extend(children::<Node>(&node));
        next += 1;
    }
    all.into_iter().filter_map(|node| node.try_cast().ok()).collect()
}

/// The node itself, its parent, and so on up.
pub fn ancestry(node: Gd<impl Inherits<Node>>) -> impl Iterator<Item = Gd<Node>> + Clone {
    std::iter::successors(Some(node.upcast::<Node>()), |node| node.get_parent())
}

pub fn is_in_tree<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
}

/// `None` if the scene is broken, or its root is of another class.
pub fn instantiate<T: Inherits<Node>>(scene: &Gd<PackedScene>) -> Option<Gd<T>> {
    scene.can_instantiate().then(|| scene.instantiate())??.try_cast().map_err(Gd::free).ok()
}

/// A node of one of the addon's own classes, named after it.
pub fn create<T: Inherits<Node>>(class: &str) -> Gd<T> {
    let mut node: Gd<T> = godot::classes::ClassDb::singleton().instantiate(class).to();
    node.upcast_mut::<Node>().set_name(class);
    node
}

/// Frees a node that no tree would.
pub fn free_orphan(node: impl Into<Gd<Node>>) {
    let node = node.into();
    if node.is_instance_valid() && node.get_parent().is_none() {
        node.free();
    }
}

/// Calls a method that a game's script may have. The engine reports one that takes other arguments.
pub fn call_hook<T: Inherits<Node>>(node: &Gd<T>, hook: &str, arguments: &[Variant]) -> Option<Variant> {
    let mut node = node.is_instance_valid().then(|| node.clone().upcast::<Node>())?;
    let id = node.instance_id();
    let outcome = node.has_method(hook).then(|| node.try_call(hook, arguments))?;
    let complain = |problem: &_| {
        crate::support::report::error(
            id,
            &format!(
                "its {hook} could not be called. Give it the parameters that the manual shows.\n{problem}"
            ),
        )
    };
    outcome.inspect_err(complain).ok()
}

pub fn call_reuse_hooks(root: &Gd<Node>) {
    root.clone().propagate_call("_reset_for_reuse");
}

/// `None` while a lost connection makes it impossible to tell.
pub fn is_authority(node: &Node) -> Option<bool> {
    let Some(peer) = node.get_multiplayer().and_then(|api| api.get_multiplayer_peer()) else {
        return Some(true);
    };
    (peer.get_connection_status() != ConnectionStatus::DISCONNECTED)
        .then(|| peer.get_unique_id() == node.get_multiplayer_authority())
}

pub fn is_online(node: &Node) -> bool {
    let peer = node.get_multiplayer().and_then(|api| api.get_multiplayer_peer());
    peer.is_some_and(|peer| !peer.is_class("OfflineMultiplayerPeer"))
}
