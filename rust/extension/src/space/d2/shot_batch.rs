//! The engine batches sprites by itself, so each shot stays a node.

use crate::space::held::ShotBatch;
use godot::prelude::*;

pub(super) fn like(_sample: &Gd<Node2D>) -> Option<Box<dyn ShotBatch>> {
    None
}
