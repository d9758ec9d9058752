//! Pushes a node's body, alive or dead.

use super::health;
use crate::enemy::scripting;
use crate::enemy::view::NodeView;
use crate::support::vitals::HealthOwner;
use enemy_ai_core::config::StateId;
use glam::Vec3;
use std::rc::Rc;

/// In metres.
const LONGEST_THROW: f32 = 100.0;

/// Like damage, it is ignored on other peers.
pub fn knock_back(view: Rc<NodeView>, push: Vec3) {
    if !view.check_remote() {
        if !view.agent.is_attached() {
            scripting::read(&view);
        }
        if view.state() == StateId::Dead {
            let scale = view.profile().config.reaction.knockback_scale;
            let push = (push * scale).clamp_length_max(LONGEST_THROW);
            if view.agent.is_attached() {
                view.with_rig(|rig| rig.mover.throw(push));
            } else if let Some(body) = view.body().filter(|body| body.is_in_tree()) {
                // It has come in this frame, so it may have no rig yet.
                body.space().mover(&body).throw(push);
            }
            health::known(&view)
                .into_iter()
                .for_each(|vitals| vitals.last_hit(|last| last.corpse_push += push));
        }
        view.with_current_agent(|agent| agent.knock_back(push));
        HealthOwner::announce(view);
    }
}
