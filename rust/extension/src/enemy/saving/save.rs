//! Writes a brain and its body down as plain data.

use crate::enemy::combat::{health, variants};
use crate::enemy::view::{NodeMomentum, NodeView, SavedAgent};
use crate::runtime::actor_names;
use crate::space;
use crate::support::convert::lookup;
use crate::support::{paths, save, state_names};
use enemy_ai_core::agent::{Agent, Controller};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::names::Numbering;
use enemy_ai_core::base::packed::Momentum;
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
    // These two may run scripts.
    variants::catch_up(view);
    let vitals = health::vitals(view);
    let (node, body) = (view.node()?, view.body()?);
    let origin = body.position()?;
    let (health, attacker) = (vitals.get(), vitals.last_attacker().and_then(space::of));
    let yaw = Some(body.yaw()).filter(|yaw| yaw.is_finite())?;
    let unmoved =
        view.in_optional_state(|optional| optional.loaded_pose.filter(|poses| poses[1] == (origin, yaw)));
    let (origin, yaw) = unmoved.map_or((origin, yaw), |poses| poses[0]);
    let name_of = &|id| actor_names::name_of(&node, id);
    let momentum = momentum(view, origin, name_of);
    let has_own_route =
        lookup::<Node>(view.setup().patrol_route).is_some_and(|route| body.is_ancestor_of(&route));
    let has_hit =
        view.with_rig(|rig| rig.hitboxes.iter().any(|hitboxes| !hitboxes.victims.is_empty())) == Some(true);
    let status = vitals.save_status(&node);
    let step = view.in_optional_state(|optional| Some(optional.steps).filter(|it| it.age != 0.0));
    let optional = view.setup().optional.clone();
    let optional = optional.as_deref();
    view.agent.with(|Agent { controller: Controller { brain, mover, .. }, .. }| {
        // Without its momentum, one in mid-jump is loaded on the far side, and not over the gap.
        let landing = mover.link().map(|[_, feet]| feet + Vec3::Y * body.measure().origin_height);
        let mut saved = brain.save(name_of);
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
                .and_then(|target| paths::between(&node, &target)),
            own_route: if has_own_route { brain.patrol_route().to_vec() } else { Vec::new() },
            brain: saved,
            phase: optional.and_then(|optional| optional.phase).map(|phase| phase as u8),
            squad: optional.map(|optional| optional.squad.clone()).filter(|squad| !squad.is_empty()),
            leader: optional.and_then(|optional| paths::between(&node, &*space::find(optional.leader)?)),
            momentum,
            status,
            step,
            invulnerable: vitals.is_invulnerable.get(),
            last_attacker: attacker.and_then(|attacker| paths::between(&node, &attacker)),
        })
    })
}

fn momentum(view: &NodeView, origin: Vec3, name_of: &dyn Fn(ActorId) -> Option<String>) -> Option<Momentum> {
    let (numbering, body) = (Numbering::new(name_of), view.with_rig(|rig| rig.mover.momentum())?);
    let agent = view.agent.in_simulation(|sim, id| sim.momentum_of(id, &|id| numbering.number(id)))?;
    Some(Momentum::of(&NodeMomentum { agent, actors: numbering.into_names(), origin, body }))
}
