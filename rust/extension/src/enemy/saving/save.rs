//! Writes a brain and its body down as plain data.

use crate::enemy::combat::health;
use crate::enemy::view::{NodeView, SavedAgent};
use crate::space;
use crate::space::actor_node;
use crate::support::convert::lookup;
use crate::support::{save, scene, state_names};
use enemy_ai_core::agent::{Agent, Controller};
use enemy_ai_core::config::Role;
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;

pub(super) fn class(view: &NodeView) -> &'static str {
    if view.role == Role::Hunter { "EnemyFSM" } else { "FleeBrain" }
}

pub fn save_state(view: &Rc<NodeView>) -> VarDictionary {
    view.pair_up();
    save::write(view.node_id, ("save_state", class(&view.leader())), save(&view.leader()))
}

pub fn save(view: &Rc<NodeView>) -> Option<SavedAgent> {
    let (node, body) = (view.node()?, view.body()?);
    let (origin, vitals) = (body.position()?, health::vitals(view));
    let (health, attacker) = (vitals.get(), vitals.last_attacker().and_then(space::of));
    let yaw = Some(body.yaw()).filter(|yaw| yaw.is_finite())?;
    let has_own_route =
        lookup::<Node>(view.setup().patrol_route).is_some_and(|route| body.is_ancestor_of(&route));
    let has_hit =
        view.with_rig(|rig| rig.hitboxes.iter().any(|hitboxes| !hitboxes.victims.is_empty())) == Some(true);
    let optional = view.setup().optional.clone();
    let optional = optional.as_deref();
    view.agent.with(|Agent { controller: Controller { brain, mover, .. }, .. }| {
        // Whoever is saved in mid-jump is loaded on the far side, and not over the gap.
        let landing = mover.link().map(|[_, feet]| feet + Vec3::Y * body.measure().origin_height);
        let mut saved = brain.save(&|id| scene::path_between(&node, &*actor_node(id)?));
        if has_hit {
            saved.end_strike();
        }
        Some(SavedAgent {
            position: landing.unwrap_or(origin),
            yaw,
            health: health.current(),
            max_health: health.max(),
            state: state_names::name(brain.state()).to_string(),
            previous_state: state_names::name(brain.previous_state()).to_string(),
            target: space::find(view.setup().assigned_target)
                .and_then(|target| scene::path_between(&node, &target)),
            own_route: if has_own_route { brain.patrol_route().to_vec() } else { Vec::new() },
            brain: saved,
            phase: optional.and_then(|optional| optional.phase).map(|phase| phase as u8),
            squad: optional.map(|optional| optional.squad.clone()).filter(|squad| !squad.is_empty()),
            leader: optional.and_then(|optional| scene::path_between(&node, &*space::find(optional.leader)?)),
            invulnerable: vitals.is_invulnerable.get(),
            last_attacker: attacker.and_then(|attacker| scene::path_between(&node, &attacker)),
        })
    })
}
