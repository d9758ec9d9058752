//! The dictionary that stands for an enemy who has been found.

use crate::runtime::actor_names;
use crate::space::Space;
use enemy_ai_core::base::ids::HordeId;
use enemy_ai_core::sim::Found;
use godot::prelude::*;

/// Making its keys anew would cost more than the search.
pub(super) struct Keys {
    position: Variant,
    node: Variant,
    horde: Variant,
    id: Variant,
}

impl Default for Keys {
    fn default() -> Self {
        let [position, node, horde, id] = ["position", "node", "horde", "id"].map(|key| key.to_variant());
        Self { position, node, horde, id }
    }
}

impl Keys {
    pub fn describe(&self, found: Found, space: &dyn Space) -> Option<VarDictionary> {
        let (mut enemy, node) = (VarDictionary::new(), actor_names::node_of(found.id)?);
        enemy.set(&self.position, &space.to_variant(found.centre));
        match HordeId::of(found.id) {
            Some((_, id)) => {
                enemy.set(&self.horde, &node);
                enemy.set(&self.id, id.0);
            }
            None => enemy.set(&self.node, &node),
        }
        Some(enemy)
    }
}
