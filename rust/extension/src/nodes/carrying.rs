//! Keeps a portable spot in the hands of its carrier.

use crate::runtime;
use crate::space::{Spatial, actor_node};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::math::{at_height, forward_of};
use enemy_ai_core::config::StateId;
use glam::Vec3;

/// It is held at this share of its carrier's height.
const HAND_HEIGHT: f32 = 0.55;

#[derive(Clone, Copy)]
pub(super) struct Carrier {
    pub id: ActorId,
    /// Where it last stood.
    pub feet: Option<Vec3>,
}

impl Carrier {
    /// Lets its conditions know.
    pub fn tell(self, carries_item: bool) {
        runtime::for_each_world(move |context| {
            context.sim.borrow_mut().with_brain(self.id, |brain, _, _| brain.set_carrying(carries_item));
        });
    }

    /// Where the item belongs, and its yaw. `None` once the carrier has died, gone or let go. Only the authority knows of the last.
    pub fn hands(&mut self, item: &Spatial, is_authority: bool) -> Option<(Vec3, f32)> {
        let body = runtime::with_world(item.world()?, |context| {
            context.sim.borrow_mut().with_brain(self.id, |brain, body, _| {
                Some(*body)
                    .filter(|_| brain.state() != StateId::Dead && (brain.carries_item() || !is_authority))
            })
        })???;
        // A node has moved since its body was read.
        let feet = actor_node(self.id)
            .and_then(|node| node.position())
            .map_or(body.feet(), |origin| body.shape.feet(origin));
        self.feet = Some(feet);
        Some((
            feet + at_height(forward_of(body.yaw) * body.shape.radius * 1.2, body.shape.height * HAND_HEIGHT),
            body.yaw,
        ))
    }
}
