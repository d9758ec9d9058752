//! A pawn as plain data, and back.

use super::{Pawn, state_names};
use crate::convert::{actor_id, actor_node, is_place, lookup, to_engine, to_yaw};
use crate::nodes::AIHealth;
use crate::saved::LoadError;
use crate::{body, saved, scene};
use enemy_ai_core::behavior::{Event, PatrolPoint, SavedBrain, StateId};
use enemy_ai_core::combat::Health;
use enemy_ai_core::config::Role;
use enemy_ai_core::ids::ActorId;
use glam::Vec3;
use godot::global::Error;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// The names of these fields are part of the saved format.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedPawn {
    pub position: Vec3,
    yaw: f32,
    pub health: f32,
    max_health: f32,
    state: String,
    previous_state: String,
    /// The `target` or the `threat` property.
    target: Option<String>,
    /// The points of a route that is under the body, and so has moved since it was read.
    own_route: Vec<PatrolPoint>,
    brain: SavedBrain,
}

/// Each path of a save, with where it led.
pub(super) type FollowedPaths = Vec<(String, Option<InstanceId>)>;

impl Pawn {
    fn class(&self) -> &'static str {
        if self.role == Role::Hunter { "EnemyFSM" } else { "FleeBrain" }
    }

    pub fn save_state(self: &Rc<Self>) -> VarDictionary {
        self.pair_up();
        saved::write(self.node, self.leader().class(), self.leader().save())
    }

    pub fn load_state(self: &Rc<Self>, saved: &Variant) -> Error {
        self.pair_up();
        let leader = self.leader();
        let load = || {
            let saved = saved::read(leader.class(), saved)?;
            leader.check_save(&saved)?;
            if !leader.body().is_some_and(|body| body.is_inside_tree()) {
                return Err(LoadError::unready("it has no body in the tree. Add it first."));
            }
            if leader.check_puppet() {
                return Err(LoadError::unready("another peer is its authority. Load it there."));
            }
            leader.load(&saved);
            Ok(())
        };
        saved::outcome(self.node, load())
    }

    pub fn save(self: &Rc<Self>) -> Option<SavedPawn> {
        let (node, body) = (self.node()?, self.body()?);
        let (origin, health) = (scene::position(&body)?, self.health().bind().vitals.get());
        let agent = self.agent.borrow();
        let has_own_route =
            lookup::<Node>(self.setup().patrol_route).is_some_and(|route| body.is_ancestor_of(&route));
        // Whoever is saved in mid-jump is loaded on the far side, and not over the gap.
        let landing =
            agent.walker.link().map(|[_, feet]| feet + Vec3::Y * body::measure(&body).origin_height);
        let mut brain = agent.brain.save(&|id| scene::path_between(&node, &actor_node(id)?));
        if self.with_rig(|rig| rig.strike.has_hit()) == Some(true) {
            brain.end_strike();
        }
        Some(SavedPawn {
            position: landing.unwrap_or(origin),
            yaw: Some(to_yaw(body.get_global_basis())).filter(|yaw| yaw.is_finite())?,
            health: health.current(),
            max_health: health.max(),
            state: state_names::name(agent.brain.state()).to_string(),
            previous_state: state_names::name(agent.brain.previous_state()).to_string(),
            target: lookup(self.setup().named).and_then(|target| scene::path_between(&node, &target)),
            own_route: if has_own_route { agent.brain.patrol_route().to_vec() } else { Vec::new() },
            brain,
        })
    }

    /// The node need not be in the tree.
    pub fn check_save(&self, saved: &SavedPawn) -> Result<(), LoadError> {
        let is_sound = saved.max_health > 0.0 && (0.0..=saved.max_health).contains(&saved.health);
        if !is_sound || saved.health == 0.0 && saved.state != "dead" {
            return Err(LoadError::damaged("its health does not fit its maximum or its state"));
        }
        if !is_place(to_engine(saved.position)) {
            return Err(LoadError::damaged("its position is out of range"));
        }
        let state =
            self.find_state(&saved.state).filter(|state| self.role == Role::Hunter || state.suits_prey());
        let problem = || {
            format!(
                "the save is in the state \"{}\", which this brain lacks. Add an AIState of that name.",
                saved.state
            )
        };
        state.map(drop).ok_or_else(|| LoadError::misfit(problem()))
    }

    /// The save must have passed [`Self::check_save`]. This reaches scripts.
    pub fn load(self: &Rc<Self>, saved: &SavedPawn) {
        let Some(state) = self.find_state(&saved.state) else { return };
        let (before, health) = (self.agent.borrow().brain.state(), self.health());
        let (is_dead, last_target) = (state == StateId::Dead, self.agent.borrow().brain.target());
        let vitals = Health::full(saved.max_health).with_current(if is_dead { 0.0 } else { saved.health });
        let health_changed = health.bind().vitals.replace(vitals) != vitals;
        self.membership.borrow_mut().iter_mut().for_each(|membership| membership.set_counted(!is_dead));
        {
            let agent = &mut *self.agent.borrow_mut();
            agent.walker.restart();
            agent.brain.load(
                &saved.brain,
                state,
                state_names::find(&saved.previous_state).unwrap_or(StateId::Idle),
            );
            agent.brain.set_health(vitals.share());
            if !saved.own_route.is_empty() {
                agent.brain.set_patrol_route(saved.own_route.iter().copied());
            }
        }
        let paths = self.load_actors(saved, last_target);
        self.extras().last_load = (!paths.is_empty()).then(|| (saved.clone(), paths));
        if before != state {
            let brain = &mut self.agent.borrow_mut().brain;
            brain.announce(Event::StateChanged {
                from: before,
                to: state,
                reason: brain.reason().to_string().into(),
            });
        }
        self.void_shots();
        self.begin_life();
        if let Some(body) = self.body().filter(|_| before == StateId::Dead && !is_dead) {
            body::rewind_animations(&body);
        }
        if let Some(body) = self.body() {
            put(body, saved.position, saved.yaw);
        }
        if health_changed && health.is_instance_valid() {
            AIHealth::announce_health(health);
        }
        self.announce();
    }

    fn load_actors(&self, saved: &SavedPawn, last_target: Option<ActorId>) -> FollowedPaths {
        let (Some(node), paths) = (self.node(), RefCell::new(Vec::new())) else { return Vec::new() };
        let find = |path: &str| {
            let found = follow(&node, path);
            paths.borrow_mut().push((path.to_string(), found));
            found
        };
        let named = saved.target.as_deref().and_then(|path| find(path).or(self.setup().named));
        self.setup.borrow_mut().named = named;
        let brain = &mut self.agent.borrow_mut().brain;
        brain.name_target(named.map(actor_id));
        brain.load_actors(&saved.brain, &|path| find(path).map(actor_id));
        if brain.target() != last_target && self.role == Role::Hunter {
            brain.announce(brain.target().map_or(Event::TargetLost, Event::TargetAcquired));
        }
        paths.into_inner()
    }

    /// A game loads its nodes one after another, so by the next tick a path may lead elsewhere.
    pub(super) fn resolve_saved_actors(&self, node: &Node) {
        if let Some((saved, paths)) = self.has_extras().then(|| self.extras().last_load.take()).flatten()
            && paths.iter().any(|(path, found)| follow(node, path).is_some_and(|now| Some(now) != *found))
        {
            let target = self.agent.borrow().brain.target();
            self.load_actors(&saved, target);
        }
    }
}

fn follow(node: &Node, path: &str) -> Option<InstanceId> {
    scene::follow_path(node, path).map(|found| found.instance_id())
}

fn put(mut body: Gd<Node3D>, origin: Vec3, saved_yaw: f32) {
    if !body.is_inside_tree() {
        return;
    }
    let turned = Basis::from_axis_angle(Vector3::UP, saved_yaw - to_yaw(body.get_global_basis()))
        * body.get_global_basis();
    let basis = if turned.is_finite() { turned } else { Basis::from_axis_angle(Vector3::UP, saved_yaw) };
    body.set_global_transform(Transform3D::new(basis, to_engine(origin)));
    if scene::is_in_tree(&body) {
        body.reset_physics_interpolation();
        if let Some(collider) = scene::collider_of(&body).and_then(|collider| collider.try_cast().ok()) {
            body::teleport(collider);
        }
    }
}
