//! What is behind one `EnemyFSM` or `FleeBrain`, shared by the node and the runtime.
//!
//! Its parts are borrowed separately and briefly, and never across a call that can reach a script.

use super::membership::Membership;
use super::network_state::Mirror;
use super::optional_setup::OptionalSetup;
use super::rig::Rig;
use super::saved_agent::{FollowedPaths, SavedAgent};
use super::signals::BrainSignal;
use super::step_progress::StepProgress;
use crate::resources::{Profile, ProfileSource};
use crate::runtime::AgentHandle;
use crate::space;
use crate::space::{Space, Spatial};
use crate::support::convert::{actor_id, lookup, seed_or_fresh};
use crate::support::registry::{BrainNode, NodeKind};
use crate::support::vitals::Vitals;
use crate::support::{registry, scene};
use enemy_ai_core::agent::Agent;
use enemy_ai_core::base::body::Body;
use enemy_ai_core::brain::{Brain, Callout};
use enemy_ai_core::config::{Role, StateId};

use glam::{Vec2, Vec3};
use godot::prelude::*;
use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// An `EnemyFSM` or a `FleeBrain`.
pub trait ViewNode {
    fn view(&self) -> Rc<NodeView>;
}

impl NodeKind for dyn ViewNode {
    const CLASSES: &[&str] = <dyn BrainNode>::CLASSES;
}

/// The node's properties.
#[derive(Clone)]
pub struct Setup {
    pub profile: ProfileSource,
    /// The `target` or the `threat`.
    pub assigned_target: Option<InstanceId>,
    pub patrol_route: Option<InstanceId>,
    pub seed: i64,
    pub debug_draw: bool,
    pub muzzle: Option<InstanceId>,
    pub move_body: bool,
    pub turn_body: bool,
    pub uses_model_front: bool,
    pub rotates_body: bool,
    pub is_in_side_view: bool,
    pub optional: Option<Box<OptionalSetup>>,
}

impl Setup {
    /// That of its phase, or else its own.
    pub fn active_profile(&self) -> &ProfileSource {
        self.optional.as_ref().and_then(|optional| optional.phase_profile.as_ref()).unwrap_or(&self.profile)
    }
}

/// Counts let an animator, a projectile or another peer notice what has happened since it last looked.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    pub swings: u32,
    pub hits_landed: u32,
    pub hits_taken: u32,
    pub lives: u32,
    pub loads: u32,
    pub departures: u32,
    pub last_damage_dealt: f32,
    pub callouts: u8,
    /// Their count, and the seconds of the last.
    pub jumps: (u8, f32),
    pub last_callout: Option<Callout>,
}

/// What is looked at only now and then.
#[derive(Default)]
pub struct Links {
    /// For a `FleeBrain` the `EnemyFSM` beside it, and the other way round.
    pub partner: Weak<NodeView>,
    pub vitals: Option<Rc<Vitals>>,
    /// The profile's `max_health` when it was last passed on, so that a script's own value stays.
    pub profile_health: Option<f32>,
    pub membership: Option<Membership>,
    pub is_announcing: bool,
    /// Its synchronizers wait for each peer to have it.
    pub is_gated: bool,
    pub spare: SpareNeed,
    /// That of the change which handlers are being told of. The brain may be a state further on.
    pub announced_reason: Option<Cow<'static, str>>,
}

/// Whether a placed enemy leaves a copy of itself behind, for a load to bring back.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SpareNeed {
    #[default]
    Unknown,
    /// It is in a save.
    Wanted,
    Made,
}

/// What few views ever need, kept aside so that a crowd stays small.
#[derive(Default)]
pub struct OptionalState {
    pub scripts: Vec<(StateId, InstanceId)>,
    /// The `AIState` that was entered last, and has not been told to exit.
    pub running_script: Option<InstanceId>,
    pub steps: StepProgress,
    pub faction_group: Option<StringName>,
    /// Kept until the next tick.
    pub last_load: Option<(SavedAgent, FollowedPaths)>,
    /// The origin and the yaw that it was loaded with, and what rounding has made of them.
    pub loaded_pose: Option<[(Vec3, f32); 2]>,
    pub mirror: Mirror,
    /// The leader that its body passes through, and that one's health at the last look.
    pub followed: Option<InstanceId>,
    pub leader_health: f32,
}

/// What the next tick has to catch up with. The greater includes the lesser.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pending {
    #[default]
    Nothing,
    NewAttacker,
    Sync,
}

/// What every tick reads comes first, since a crowd is limited by the memory that it touches.
#[repr(C)]
pub struct NodeView {
    pub pending: Cell<Pending>,
    pub desired_velocity: Cell<Vec2>,
    pub agent: AgentHandle,
    pub optional_state: RefCell<Option<Box<OptionalState>>>,
    pub rig: RefCell<Option<Rig>>,
    pub role: Role,
    pub node_id: InstanceId,
    pub space: &'static dyn Space,
    emit: fn(Gd<Node>, BrainSignal),
    pub setup: RefCell<Setup>,
    links: RefCell<Links>,
    counters: Cell<Counters>,
}

impl NodeView {
    pub fn new(
        role: Role,
        node_id: InstanceId,
        space: &'static dyn Space,
        emit: fn(Gd<Node>, BrainSignal),
    ) -> Rc<Self> {
        let profile = ProfileSource::Defaults(role);
        let body = Body::gliding(actor_id(node_id), Vec3::ZERO);
        let agent = Agent::new(body, profile.snapshot().config.clone(), seed_or_fresh(0));

        let setup = Setup {
            profile,
            assigned_target: None,
            patrol_route: None,
            seed: 0,
            debug_draw: false,
            muzzle: None,
            move_body: true,
            turn_body: true,
            uses_model_front: false,
            rotates_body: false,
            is_in_side_view: false,
            optional: None,
        };
        Rc::new(Self {
            pending: Pending::Sync.into(),
            desired_velocity: Cell::default(),
            agent: AgentHandle::new(agent),
            optional_state: RefCell::default(),
            rig: RefCell::default(),
            role,
            node_id,
            space,
            emit,
            setup: setup.into(),
            links: RefCell::default(),
            counters: Cell::default(),
        })
    }

    pub fn of(node: Gd<Node>) -> Option<Rc<Self>> {
        Some(registry::cast::<dyn ViewNode>(node)?.dyn_bind().view())
    }

    /// The brain that drives a body: its first `EnemyFSM`, or else its first `FleeBrain`.
    pub fn on(body: &Node) -> Option<Rc<Self>> {
        scene::children(body).filter_map(Self::of).min_by_key(|view| view.role == Role::Prey)
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        lookup(Some(self.node_id))
    }

    pub fn body(&self) -> Option<Spatial> {
        space::of(self.node()?.get_parent()?).filter(|body| body.space() == self.space)
    }

    /// For one that has no body.
    pub fn parent_mistake(&self) -> String {
        let (name, class) =
            (self.space.name(), if self.role == Role::Hunter { "EnemyFSM" } else { "FleeBrain" });
        match self.node().and_then(|node| space::of(node.get_parent()?)).filter(|it| it.space() != self.space)
        {
            Some(other) => format!(
                "it does nothing, because it is for {name} and its parent is a {} node. Change its type to {}.",
                other.space().name(),
                other.space().own_class(class)
            ),
            None => format!(
                "it does nothing, because its parent is not a {name} body. Put it under the CharacterBody{name} that it should drive."
            ),
        }
    }

    pub fn links(&self) -> RefMut<'_, Links> {
        self.links.borrow_mut()
    }

    pub fn partner(&self) -> Option<Rc<Self>> {
        self.links().partner.upgrade()
    }

    /// The view that thinks for this one, which is itself unless it assists an `EnemyFSM`.
    pub fn leader(self: &Rc<Self>) -> Rc<Self> {
        self.partner().filter(|_| self.role == Role::Prey).unwrap_or_else(|| self.clone())
    }

    /// Links an `EnemyFSM` and the `FleeBrain` beside it.
    pub fn pair_up(&self) {
        let Some(body) = self.body() else { return };
        let first = |role| {
            scene::children(&body)
                .filter_map(Self::of)
                .find(|view| view.role == role && view.space == self.space)
        };
        if let (Some(enemy), Some(animal)) = (first(Role::Hunter), first(Role::Prey)) {
            enemy.links().partner = Rc::downgrade(&animal);
            enemy.request(Pending::Sync);
            animal.links().partner = Rc::downgrade(&enemy);
            animal.leave_world();
        }
    }

    pub fn leave_world(&self) {
        self.count(|counters| &mut counters.departures);
        self.agent.detach();
    }

    pub fn request(&self, work: Pending) {
        self.pending.set(self.pending.get().max(work));
    }

    pub fn optional_state(&self) -> RefMut<'_, OptionalState> {
        RefMut::map(self.optional_state.borrow_mut(), |optional| &mut **optional.get_or_insert_default())
    }

    /// Makes none for a view that has none.
    #[inline]
    pub fn in_optional_state<R>(&self, work: impl FnOnce(&mut OptionalState) -> Option<R>) -> Option<R> {
        work(self.optional_state.borrow_mut().as_mut()?)
    }

    /// `None` while its body is being moved, and if the rig holds a body that the brain has left.
    pub fn with_rig<R>(&self, work: impl FnOnce(&mut Rig) -> R) -> Option<R> {
        let is_current = |rig: &&mut Rig| {
            self.agent.is_attached() || self.body().is_some_and(|body| body.instance_id() == rig.body_id)
        };
        self.rig.try_borrow_mut().ok()?.as_mut().filter(is_current).map(work)
    }

    pub fn counters(&self) -> Counters {
        self.counters.get()
    }

    pub fn edit_counters(&self, edit: impl FnOnce(&mut Counters)) {
        let mut counters = self.counters.get();
        edit(&mut counters);
        self.counters.set(counters);
    }

    pub fn count(&self, counter: fn(&mut Counters) -> &mut u32) {
        self.edit_counters(|counters| *counter(counters) = counter(counters).wrapping_add(1));
    }

    pub fn setup(&self) -> Ref<'_, Setup> {
        self.setup.borrow()
    }

    pub fn configure(self: &Rc<Self>, edit: impl FnOnce(&mut Setup)) {
        edit(&mut self.setup.borrow_mut());
        self.leader().request(Pending::Sync);
    }

    pub fn configure_optional(self: &Rc<Self>, edit: impl FnOnce(&mut OptionalSetup)) {
        self.configure(|setup| edit(setup.optional.get_or_insert_default()));
    }

    /// That of its own profile, since a phase does not change it.
    pub fn max_health(&self) -> f32 {
        self.setup().profile.snapshot().config.life.max_health
    }

    pub fn profile(&self) -> Arc<Profile> {
        let setup = self.setup();
        setup.active_profile().snapshot().in_view(self.space.view(setup.is_in_side_view))
    }

    /// For work that must see an edit of the profile that was made since the last tick.
    pub fn with_current_agent<R>(&self, work: impl FnOnce(&mut Agent) -> R) -> R {
        let config = self.profile().config.clone();
        let flee_config = match self.role {
            Role::Prey => Some(config.clone()),
            Role::Hunter => self.partner().map(|animal| animal.profile().config.clone()),
        };
        self.agent.with(|agent| {
            (agent.config, agent.flee_config) = (config, flee_config);
            work(agent)
        })
    }

    /// Its own brain, which for one that assists an `EnemyFSM` is not the one that thinks.
    pub fn brain<R>(&self, work: impl FnOnce(&mut Brain) -> R) -> R {
        self.agent.with(|agent| work(agent.brain_mut()))
    }

    pub fn state(&self) -> StateId {
        self.brain(|brain| brain.state())
    }

    /// Whether another peer thinks for it, as of the last check.
    pub fn is_remote(&self) -> bool {
        self.agent.with(|agent| agent.is_remote)
    }

    /// As [`Self::is_remote`], as of now.
    pub fn check_remote(&self) -> bool {
        let node = self.node().filter(|node| node.is_inside_tree());
        if let Some(thinks) = node.and_then(|node| scene::is_authority(&node))
            && self.agent.with(|agent| std::mem::replace(&mut agent.is_remote, !thinks)) == thinks
        {
            self.request(Pending::Sync);
        }
        self.is_remote()
    }

    /// This one's node and its partner's, those that have a listener for the signal. The `EnemyFSM` is first.
    pub fn listeners(
        self: &Rc<Self>,
        signal: &BrainSignal,
    ) -> impl Iterator<Item = (Rc<Self>, Gd<Node>)> + use<> {
        let (name, role) = signal.name();
        let views = [Some(self.clone()), self.partner()].into_iter().flatten();
        let fitting = views.filter(move |view| role.is_none_or(|role| role == view.role));
        fitting.filter_map(move |view| {
            view.node().filter(|node| node.has_connections(name)).map(|node| (view, node))
        })
    }

    /// Emitting allocates, and most of a crowd's signals have no listener.
    pub fn emit(self: &Rc<Self>, signal: BrainSignal) {
        self.listeners(&signal).for_each(|(view, node)| (view.emit)(node, signal.clone()));
    }
}
