//! What a place has to suit.

use crate::resources::AIVariant;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::world::nav::obstacles::Access;
use enemy_ai_core::world::nav::plan::Traveller;
use godot::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
pub struct Fit {
    /// The body's size, and the height of the root's origin above its feet.
    pub shape: Shape,
    pub access: Access,
    /// That of its navigation agent node, if the scene sets one before it is in a tree.
    pub map: Option<Rid>,
    /// As a `MapKey` has it.
    pub traveller: Option<Arc<Traveller>>,
    pub flies: bool,
}

impl Fit {
    pub(super) fn for_variant(self, variant: &Option<Gd<AIVariant>>) -> Self {
        Self {
            shape: self.shape.scaled(variant.as_ref().map_or(1.0, |it| AIVariant::snapshot(it).size_scale)),
            ..self
        }
    }
}
