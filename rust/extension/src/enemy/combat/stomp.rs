//! What comes of a foe landing on a node's body.

use super::health;
use super::incoming_hit::IncomingHit;
use crate::enemy::view::{BrainSignal, NodeView, Notice};
use crate::runtime::actor_names;
use crate::space::actor_node;
use crate::support::convert::widen;
use crate::support::scene;
use enemy_ai_core::base::ids::ActorId;
use godot::prelude::*;
use std::rc::Rc;

/// This reaches scripts.
pub fn suffer(view: &Rc<NodeView>, stomper: ActorId) -> Option<()> {
    if let Some(node) = view.node().filter(|node| scene::is_online(node)) {
        view.optional_state()
            .mirror
            .note(Notice::Stomp(actor_names::name_of(&node, stomper).unwrap_or_default()));
    }
    show(view, Some(stomper));
    let (damage, source) = (view.profile().config.combat.stomp_damage, actor_node(stomper).map(Gd::from));
    view.body()?;
    health::vitals(view).take_hit(IncomingHit::new(widen(damage), source));
    Some(())
}

/// Every peer does this, since each moves its own player.
pub fn show(view: &Rc<NodeView>, stomper: Option<ActorId>) {
    let stomper = stomper.and_then(actor_node);
    stomper.iter().for_each(|node| node.space().bounce(node, view.profile().config.combat.stomp_bounce));
    view.emit(BrainSignal::Stomped(stomper.map(|node| node.instance_id())));
}
