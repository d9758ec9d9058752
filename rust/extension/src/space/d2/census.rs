//! Knows which tile layers, regions and physics bodies are in the tree. It starts when 2D is first used, and then listens
//! to the tree, so that no level is searched twice.

use crate::support::convert::lookup;
use crate::support::scene;
use godot::classes::{Engine, PhysicsBody2D, TileMapLayer};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

/// The parts of a level that have come or gone since their reader last looked.
pub(super) type News = RefCell<BTreeSet<InstanceId>>;

#[derive(Default)]
struct Census {
    listeners: Vec<(&'static str, Callable)>,
    tile_layers: BTreeSet<InstanceId>,
    /// Tile layers too.
    level_parts: BTreeSet<InstanceId>,
    moving_bodies: BTreeSet<InstanceId>,
    readers: Vec<Weak<News>>,
    searched: Option<(InstanceId, u64)>,
}

/// A reader that sleeps forgets the nodes that have been freed, whenever it has this many more.
const NEWS_BETWEEN_PRUNINGS: usize = 4096;
const EDITOR_FRAMES: u64 = 30;

thread_local! {
    static CENSUS: RefCell<Census> = RefCell::default();
}

impl Census {
    fn note(&mut self, node: &Gd<Node>, is_present: bool) {
        let id = node.instance_id();
        let list =
            |list: &mut BTreeSet<InstanceId>| if is_present { list.insert(id) } else { list.remove(&id) };
        let (is_layer, is_body) = (
            node.clone().try_cast::<TileMapLayer>().is_ok(),
            node.clone().try_cast::<PhysicsBody2D>().is_ok(),
        );
        let is_static = is_body && node.is_class("StaticBody2D");
        is_layer.then(|| list(&mut self.tile_layers));
        (is_body && (!is_static || node.is_class("AnimatableBody2D"))).then(|| list(&mut self.moving_bodies));
        if is_layer || is_static || !is_body && node.is_class("NavigationRegion2D") {
            list(&mut self.level_parts);
            self.readers.retain(|reader| reader.strong_count() > 0);
            for reader in self.readers.iter().filter_map(Weak::upgrade) {
                let mut news = reader.borrow_mut();
                if news.insert(id) && news.len().is_multiple_of(NEWS_BETWEEN_PRUNINGS) {
                    news.retain(|id| id.lookup_validity());
                }
            }
        }
    }

    fn listen(&mut self) -> Option<()> {
        let mut tree = scene::tree()?;
        for (signal, is_present) in [("node_added", true), ("node_removed", false)] {
            let listener = Callable::from_fn("EnemyAI.census", move |arguments| {
                let node = arguments.first().and_then(|node| node.try_to().ok());
                node.into_iter()
                    .for_each(|node| CENSUS.with_borrow_mut(|census| census.note(&node, is_present)));
            });
            tree.connect(signal, &listener);
            self.listeners.push((signal, listener));
        }
        self.search(tree.get_root()?.upcast());
        Some(())
    }

    fn search(&mut self, root: Gd<Node>) {
        let mut unvisited = vec![root];
        while let Some(node) = unvisited.pop() {
            if node.is_inside_tree() {
                self.note(&node, true);
                // The layers of a `TileMap` are internal.
                unvisited.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            }
        }
    }

    /// There a listener would not survive a reload of the library, so the open scene is searched now and then.
    fn search_in_editor(&mut self) -> Option<()> {
        let root = scene::tree()?.get_edited_scene_root()?;
        let now = Some((root.instance_id(), Engine::singleton().get_process_frames() / EDITOR_FRAMES));
        (self.searched != now).then(|| {
            *self = Self { searched: now, ..Self::default() };
            self.search(root);
        })
    }
}

fn with_census<R>(work: impl FnOnce(&mut Census) -> R) -> R {
    CENSUS.with_borrow_mut(|census| {
        census
            .listeners
            .is_empty()
            .then(|| if scene::in_editor() { census.search_in_editor() } else { census.listen() });
        work(census)
    })
}

/// All that is in the tree now is news.
pub(super) fn subscribe() -> Rc<News> {
    with_census(|census| {
        let news = Rc::new(RefCell::new(census.level_parts.clone()));
        census.readers.push(Rc::downgrade(&news));
        news
    })
}

pub(super) fn find_tile_layer<R>(fits: impl Fn(Gd<TileMapLayer>) -> Option<R>) -> Option<R> {
    with_census(|census| census.tile_layers.iter().find_map(|id| fits(lookup(Some(*id))?)))
}

pub(super) fn tile_layer_count() -> usize {
    with_census(|census| census.tile_layers.len())
}

pub(super) fn moving_bodies() -> Vec<InstanceId> {
    with_census(|census| census.moving_bodies.iter().copied().collect())
}

pub(super) fn shut_down() {
    for (signal, listener) in CENSUS.take().listeners {
        scene::tree()
            .filter(|tree| tree.is_connected(signal, &listener))
            .into_iter()
            .for_each(|mut tree| tree.disconnect(signal, &listener));
    }
}
