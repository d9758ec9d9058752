//! A node that ignores its parent's place is drawn over the whole level, and is left out of its sorting by y. So its picture
//! is put back into the level, on a stage: a canvas item that has the world's coordinates.

use crate::support::convert::lookup;
use crate::support::scene;
use godot::classes::canvas_item::TextureFilter;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const ENTERED: &str = "tree_entered";
const LISTENER: &str = "EnemyAI.put_on_stage";

thread_local! {
    /// By the node that each is drawn in, with that one's last transform.
    static STAGES: RefCell<FxHashMap<InstanceId, (Rid, Transform2D)>> = RefCell::default();
}

/// Now, and whenever it enters the tree.
pub(super) fn keep_on_stage(node: &mut Gd<Node2D>) {
    let id = node.instance_id();
    let connections = node.get_signal_connection_list(ENTERED);
    if !connections.iter_shared().any(|it| it.get_or_nil("callable").stringify().contains(LISTENER)) {
        let listener = node.linked_callable(LISTENER, move |_| _ = lookup(Some(id)).and_then(put_on_stage));
        node.connect(ENTERED, &listener);
    }
    node.is_inside_tree().then(|| put_on_stage(node.clone()));
}

fn put_on_stage(mut node: Gd<Node2D>) -> Option<()> {
    node.is_set_as_top_level().then_some(())?;
    let above: Vec<Gd<CanvasItem>> =
        scene::ancestry(node.clone()).skip(1).map_while(|it| it.try_cast().ok()).collect();
    // A spawner may ride on the player, and a stage that moved would shake.
    let moves = |item: &Gd<CanvasItem>| item.is_class("CollisionObject2D") || item.is_class("Camera2D");
    let still = &above[above.iter().rposition(moves).map_or(0, |last| last + 1)..];
    let host = still.iter().find(|item| item.is_y_sort_enabled()).or(still.first())?;
    let mut server = RenderingServer::singleton();
    let stage = STAGES.with_borrow_mut(|stages| {
        let make = || {
            let stage = server.canvas_item_create();
            server.canvas_item_set_parent(stage, host.get_canvas_item());
            server.canvas_item_set_sort_children_by_y(stage, true);
            server.canvas_item_set_draw_index(stage, i32::MAX);
            server.canvas_item_set_interpolated(stage, false);
            (stage, Transform2D::IDENTITY)
        };
        let stage = stages.entry(host.instance_id()).or_insert_with(make);
        follow(stage, host);
        stage.0
    });
    server.canvas_item_set_parent(node.get_canvas_item(), stage);
    let inherited = above
        .iter()
        .map(|item| item.get_texture_filter())
        .find(|filter| *filter != TextureFilter::PARENT_NODE);
    inherited
        .filter(|_| node.get_texture_filter() == TextureFilter::PARENT_NODE)
        .map(|filter| node.set_texture_filter(filter))
}

fn follow((stage, last): &mut (Rid, Transform2D), host: &CanvasItem) {
    let now = host.get_global_transform();
    if std::mem::replace(last, now) != now && now.determinant().is_normal() {
        RenderingServer::singleton().canvas_item_set_transform(*stage, now.affine_inverse());
    }
}

/// Call once a tick.
pub(super) fn update() {
    STAGES.with_borrow_mut(|stages| {
        stages.retain(|host, stage| {
            let host = lookup::<CanvasItem>(Some(*host));
            host.iter().filter(|host| host.is_inside_tree()).for_each(|host| follow(stage, host));
            host.is_none().then(|| RenderingServer::singleton().free_rid(stage.0)).is_none()
        })
    });
}

pub(super) fn shut_down() {
    STAGES.take().into_values().for_each(|stage| RenderingServer::singleton().free_rid(stage.0));
}
