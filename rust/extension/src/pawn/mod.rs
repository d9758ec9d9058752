//! A pawn is the state behind one `EnemyFSM` or `FleeBrain`, shared by the node and the runtime.
//!
//! Its parts are borrowed separately and briefly, and never across a call that can reach a script.

mod announce;
mod chores;
mod commands;
mod debug_draw;
mod enlist;
mod explain;
mod fight;
mod health;
mod life;
pub mod membership;
mod mirror;
pub mod patrol_route;
mod rig;
mod saving;
mod scripts;
mod speedometer;
pub mod state_names;
mod strike;
mod tick;
mod watching;

pub use fight::Blow;
pub use saving::SavedPawn;

use crate::convert::{lookup, seed_or_fresh, to_engine};
use crate::nodes::{EnemyFSM, FleeBrain};
use crate::profiles::{Settings, SharedSettings};
use crate::scene;
use enemy_ai_core::Agent;
use enemy_ai_core::behavior::{Brain, StateId};
use enemy_ai_core::config::Role;
use enemy_ai_core::ids::TargetGroupId;
use godot::prelude::*;
use membership::Membership;
use rig::Rig;
use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};

/// The node's properties.
#[derive(Clone, Default)]
pub struct Setup {
    pub profile: Option<(Gd<Resource>, SharedSettings)>,
    /// The `target` or the `threat`.
    pub named: Option<InstanceId>,
    pub patrol_route: Option<InstanceId>,
    pub seed: i64,
    pub debug_draw: bool,
    pub muzzle: Option<InstanceId>,
    /// The opposites of `move_body` and `turn_body`.
    pub game_moves: bool,
    pub game_turns: bool,
}

/// What an animator needs to know. The counts let it notice events between two of its frames.
#[derive(Clone, Copy)]
pub struct Performance {
    pub state: StateId,
    pub is_swinging: bool,
    pub ground_speed: f32,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub swings: u32,
    pub hits_taken: u32,
    pub life: u32,
}

/// A place on a stage's roster. Leaving the tree voids it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Ticket(u32);

/// What few pawns ever need, kept aside so that a horde stays small.
#[derive(Default)]
struct Extras {
    scripts: Vec<(StateId, InstanceId)>,
    faction_group: Option<StringName>,
    /// Kept until the next tick.
    last_load: Option<(SavedPawn, saving::FollowedPaths)>,
    mirror: mirror::Mirror,
}

/// What every tick reads comes first, since a horde is limited by the memory that it touches.
#[repr(C)]
pub struct Pawn {
    ticket: Cell<Ticket>,
    chores_due: Cell<bool>,
    /// Someone new has hit it, and has to be watched.
    has_new_attacker: Cell<bool>,
    /// Another peer thinks for it.
    is_puppet: Cell<bool>,
    desired_velocity: Cell<glam::Vec2>,
    /// The `AIState` that was entered last, and has not been told to exit.
    running_script: Cell<Option<InstanceId>>,
    rig: RefCell<Option<Rig>>,
    agent: RefCell<Agent>,
    pub role: Role,
    node: InstanceId,
    setup: RefCell<Setup>,
    /// For a `FleeBrain` the `EnemyFSM` beside it, and the other way round.
    partner: RefCell<Weak<Pawn>>,
    health: Cell<Option<InstanceId>>,
    /// The profile's `max_health` when it was last passed on, so that a script's own value stays.
    pub profile_health: Cell<f32>,
    extras: RefCell<Option<Box<Extras>>>,
    announcing: Cell<bool>,
    /// That of the change which handlers are being told of. The brain may be a state further on.
    announced_reason: RefCell<Option<Cow<'static, str>>>,
    enlisted: Cell<bool>,
    swings: Cell<u32>,
    /// How many hits it has landed, and the damage of the last.
    hits_landed: Cell<(u32, f32)>,
    hits_taken: Cell<u32>,
    life: Cell<u32>,
    loads: Cell<u32>,
    pub membership: RefCell<Option<Membership>>,
}

impl Pawn {
    pub fn new(role: Role, base: &Base<Node3D>) -> Rc<Self> {
        Rc::new(Self {
            ticket: Cell::default(),
            chores_due: Cell::new(true),
            has_new_attacker: Cell::default(),
            desired_velocity: Cell::default(),
            agent: RefCell::new(Agent::new(seed_or_fresh(0))),
            rig: RefCell::default(),
            role,
            node: base.to_init_gd().instance_id(),
            setup: RefCell::default(),
            partner: RefCell::default(),
            health: Cell::default(),
            profile_health: Cell::new(f32::NAN),
            running_script: Cell::default(),
            is_puppet: Cell::default(),
            extras: RefCell::default(),
            announcing: Cell::default(),
            announced_reason: RefCell::default(),
            enlisted: Cell::default(),
            swings: Cell::default(),
            hits_landed: Cell::default(),
            hits_taken: Cell::default(),
            life: Cell::default(),
            loads: Cell::default(),
            membership: RefCell::default(),
        })
    }

    pub fn of(node: Gd<Node>) -> Option<Rc<Self>> {
        match_class! { node,
            enemy @ EnemyFSM => Some(enemy.bind().pawn.clone()),
            animal @ FleeBrain => Some(animal.bind().pawn.clone()),
            _ => None,
        }
    }

    /// The brain that drives a body: its first `EnemyFSM`, or else its first `FleeBrain`.
    pub fn on(body: &Node) -> Option<Rc<Self>> {
        scene::children(body).filter_map(Self::of).min_by_key(|pawn| pawn.role == Role::Prey)
    }

    fn node(&self) -> Option<Gd<Node3D>> {
        lookup(Some(self.node))
    }

    pub fn body(&self) -> Option<Gd<Node3D>> {
        self.node()?.get_parent()?.try_cast().ok()
    }

    fn partner(&self) -> Option<Rc<Self>> {
        self.partner.borrow().upgrade()
    }

    /// The pawn that thinks for this one, which is itself unless it assists an `EnemyFSM`.
    fn leader(self: &Rc<Self>) -> Rc<Self> {
        self.partner().filter(|_| self.role == Role::Prey).unwrap_or_else(|| self.clone())
    }

    fn extras(&self) -> RefMut<'_, Extras> {
        RefMut::map(self.extras.borrow_mut(), |extras| &mut **extras.get_or_insert_default())
    }

    fn has_extras(&self) -> bool {
        self.extras.borrow().is_some()
    }

    pub fn is_puppet(&self) -> bool {
        self.is_puppet.get()
    }

    pub fn faction(&self) -> Option<TargetGroupId> {
        self.settings().try_borrow().ok()?.config.senses.faction
    }

    /// The group that its body has joined for its faction's sake.
    pub fn faction_group(&self) -> Option<StringName> {
        self.extras.borrow().as_ref()?.faction_group.clone()
    }

    pub fn desired_velocity(self: &Rc<Self>) -> Vector3 {
        let velocity = self.leader().desired_velocity.get();
        Vector3::new(velocity.x, 0.0, velocity.y)
    }

    /// The name of the attack that it started last.
    pub fn attack_name(&self) -> StringName {
        (&self.settings().borrow().weapon(self.agent.borrow().brain.last_attack()).name).into()
    }

    pub fn settings(&self) -> SharedSettings {
        self.setup()
            .profile
            .as_ref()
            .map_or_else(|| Settings::defaults(self.role), |profile| profile.1.clone())
    }

    pub fn setup(&self) -> Ref<'_, Setup> {
        self.setup.borrow()
    }

    pub fn configure(self: &Rc<Self>, edit: impl FnOnce(&mut Setup)) {
        edit(&mut self.setup.borrow_mut());
        self.leader().chores_due.set(true);
    }

    pub fn read<R>(self: &Rc<Self>, question: impl FnOnce(&Brain) -> R) -> R {
        question(&self.leader().agent.borrow().brain)
    }

    pub fn reason(self: &Rc<Self>) -> GString {
        let announced = self.leader().announced_reason.borrow().as_deref().map(GString::from);
        announced.unwrap_or_else(|| self.read(|brain| brain.reason().into()))
    }

    pub fn destination(self: &Rc<Self>) -> Vector3 {
        let here = || self.body().filter(|body| body.is_inside_tree()).map(|body| body.get_global_position());
        self.read(Brain::destination).map(to_engine).or_else(here).unwrap_or_default()
    }

    pub fn performance(&self) -> Performance {
        let (agent, settings) = (self.agent.borrow(), self.settings());
        let motion = &settings.borrow().config.motion;
        let rig = self.rig.try_borrow();
        let speed = |rig: &Rig| {
            if self.is_puppet.get() {
                self.extras().mirror.speedometer.speed
            } else if rig.game_moves {
                // With root motion the body only moves once a gait plays.
                self.desired_velocity.get().length()
            } else {
                rig.mover.ground_speed
            }
        };
        Performance {
            state: agent.brain.state(),
            is_swinging: agent.brain.is_swinging(),
            ground_speed: rig.ok().and_then(|rig| rig.as_ref().map(speed)).unwrap_or(0.0),
            walk_speed: motion.walk_speed,
            run_speed: motion.run_speed,
            swings: self.swings.get(),
            hits_taken: self.hits_taken.get(),
            life: self.life.get(),
        }
    }
}

/// The body that a weapon, a brain or any other part of someone stands for.
pub fn actor_behind(source: Gd<Node>) -> Option<Gd<Node3D>> {
    if let Some(pawn) = Pawn::of(source.clone()) {
        return pawn.body();
    }
    scene::ancestry(source).take(2).find_map(|node| node.try_cast().ok()).map(scene::owning_body)
}
