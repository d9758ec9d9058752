//! Hordes and spawners of either space, for the classes that serve both.

use crate::horde::HordeParts;
use crate::spawner::{Host, SpawnController};
use crate::support::registry::{self, NodeKind};
use godot::prelude::*;
use std::rc::Rc;

pub(super) trait HordeNode {
    fn parts(&self) -> Rc<HordeParts>;
}

impl NodeKind for dyn HordeNode {
    const CLASSES: &[&str] = &["EnemyHorde"];
}

pub(super) type Spawner = (Rc<SpawnController>, Box<dyn Host>);

pub(super) trait SpawnerNode {
    fn spawner(&self) -> Spawner;
}

impl NodeKind for dyn SpawnerNode {
    const CLASSES: &[&str] = &["EnemySpawner"];
}

pub(super) fn horde(node: Gd<Node>) -> Option<Rc<HordeParts>> {
    Some(registry::cast::<dyn HordeNode>(node)?.dyn_bind().parts())
}

pub(super) fn spawner(node: Gd<Node>) -> Option<Spawner> {
    Some(registry::cast::<dyn SpawnerNode>(node)?.dyn_bind().spawner())
}
