//! Multiplayer: a body's place, sent in few bytes and shown smoothly.

use crate::enemy::view::NodeView;
use crate::space::Mover;
use crate::support::convert::is_in_bounds;
use crate::support::{report, scene};
use enemy_ai_core::base::net::MotionSender;
use godot::classes::Engine;
use godot::prelude::*;
use std::rc::Rc;

/// Real seconds, as the peers' clocks agree on those whatever their time scales.
fn now() -> f64 {
    let engine = Engine::singleton();
    engine.get_physics_frames() as f64 / f64::from(engine.get_physics_ticks_per_second())
}

pub fn network_motion(view: &Rc<NodeView>) -> Vector4i {
    let leader = view.leader();
    let pose = leader.body().and_then(|body| Some((body.position()?, body.yaw())));
    let Some((at, yaw)) = pose.filter(|_| !scene::in_editor()) else { return Vector4i::ZERO };
    let sender = &mut leader.optional_state().mirror.sender;
    let [x, y, z, w] =
        sender.get_or_insert_with(|| MotionSender::new(at, yaw, now()).into()).update(at, yaw, now());
    Vector4i::new(x, y, z, w)
}

pub fn receive(view: &Rc<NodeView>, packed: Vector4i) {
    view.pair_up();
    let leader = view.leader();
    if leader.node().is_some_and(|node| node.is_inside_tree()) && !leader.check_remote() {
        return report::error(
            view.node_id,
            "network_motion is unchanged. Leave it to a MultiplayerSynchronizer, which copies it from the authority to the other peers.",
        );
    }
    let first =
        leader.optional_state().mirror.receiver.get_or_insert_default().receive(packed.to_array(), now());
    if let Some(((at, yaw), body)) = first.filter(|(at, _)| is_in_bounds(*at)).zip(leader.body()) {
        body.put(at, yaw, true);
    }
}

/// Call once a tick on the other peers. Returns whether the body is moved this way.
pub fn follow(view: &NodeView, mover: &mut dyn Mover) -> bool {
    let pose = view.in_optional_state(|optional| optional.mirror.receiver.as_mut()?.advance(now()));
    if let Some((at, yaw, jumps)) = pose.filter(|pose| is_in_bounds(pose.0)) {
        mover.put(at, yaw, jumps);
    }
    pose.is_some()
}
