//! One enemy or animal: its body, its settings and its controller. Its host moves the body, and holds the health.

use super::controller::{Controller, Inputs};
use crate::base::body::{Body, Shape};
use crate::base::ids::ActorId;
use crate::brain::{Brain, MapId, MapView, Release, WorldView};
use crate::config::{Config, Role, StateId};
use crate::locomotion::{FlyVolume, Navigation};
use crate::rules::attack::{Aim, Shots, Volley};
use crate::rules::damage::{Attacker, Health, Hit};
use crate::rules::effects::Modifiers;
use crate::tactics::CROUCH_SHARE;
use crate::world::actors::{Actor, ActorRegistry};
use crate::world::rays::Rays;
use glam::Vec3;
use std::sync::Arc;

slotmap::new_key_type! {
    /// An agent in one simulation. It is never used for another agent.
    pub struct AgentId;
}

/// What every tick reads comes first, since a crowd is limited by the memory that it touches.
#[repr(C)]
#[non_exhaustive]
pub struct Agent {
    pub body: Body,
    /// Its timers stand still, and it takes no room in the crowd.
    pub is_paused: bool,
    pub(crate) has_failed: bool,
    /// It decides nothing, and shows what another peer has decided.
    pub is_remote: bool,
    pub map: MapId,
    pub navigation: Navigation,
    pub config: Arc<Config>,
    /// The settings for fleeing, if it can. For prey they are `config` again.
    pub flee_config: Option<Arc<Config>>,
    pub controller: Controller,
    /// The space that it stays in, if it flies.
    pub fly_volume: Option<Arc<FlyVolume>>,
}

impl Agent {
    pub fn new(body: Body, config: Arc<Config>, seed: u64) -> Self {
        Self {
            body,
            is_paused: false,
            has_failed: false,
            is_remote: false,
            map: MapId::default(),
            navigation: Navigation::default(),
            flee_config: (config.role == Role::Prey).then(|| config.clone()),
            fly_volume: None,
            config,
            controller: Controller::new(seed),
        }
    }

    /// Makes it as it was before its first tick, but for its body and its settings.
    pub fn restart(&mut self, seed: u64) {
        (self.controller, self.has_failed) = (Controller::new(seed), false);
    }

    #[inline]
    pub fn brain(&self) -> &Brain {
        &self.controller.brain
    }

    #[inline]
    pub fn brain_mut(&mut self) -> &mut Brain {
        &mut self.controller.brain
    }

    /// Its controller, and all that this goes by. One who crouches has a lower body.
    #[inline]
    pub(crate) fn run<R>(
        &mut self,
        map: &MapView,
        world: &WorldView,
        work: impl FnOnce(&mut Controller, &Inputs) -> R,
    ) -> R {
        let crouched = self.brain().is_crouching().then(|| crouched(&self.body));
        let inputs = Inputs {
            body: crouched.as_ref().unwrap_or(&self.body),
            navigation: &self.navigation,
            config: &self.config,
            flee_config: self.flee_config.as_deref(),
            fly_volume: self.fly_volume.as_ref(),
            map,
            world,
        };
        work(&mut self.controller, &inputs)
    }

    /// The triangle of the navmesh that it stands on.
    pub fn triangle(&self) -> u32 {
        self.controller.mover.spot(&self.body).triangle
    }

    pub fn is_dead(&self) -> bool {
        self.brain().state() == StateId::Dead
    }

    /// As [`Brain::defend`].
    pub fn defend(&mut self, attacker: Option<Attacker>) -> f32 {
        self.controller.brain.defend(attacker, &self.body, &self.config)
    }

    /// As [`Brain::suffer`].
    pub fn suffer(&mut self, health: Health, amount: f32, attacker: Option<Attacker>) {
        self.controller.brain.suffer(health, amount, attacker, &self.body, &self.config);
    }

    /// As [`Brain::set_modifiers`].
    pub fn set_modifiers(&mut self, modifiers: Modifiers) {
        self.controller.brain.set_modifiers(modifiers, &self.config);
    }

    /// As [`Brain::knock_back`].
    pub fn knock_back(&mut self, push: Vec3) {
        self.controller.brain.knock_back(push, &self.config);
    }

    /// As [`Brain::melee_hit`].
    pub fn melee_hit(&self, attack: u8, target: ActorId, at: Vec3) -> Option<Hit> {
        self.brain().melee_hit(Release { body: &self.body, config: &self.config, attack, target }, at)
    }

    /// Whether its hitbox hurts someone other than its target. Only one who `has_health` is a bystander.
    pub fn hitbox_hurts(
        &self,
        id: ActorId,
        has_health: impl FnOnce() -> bool,
        actors: &ActorRegistry,
    ) -> bool {
        id != self.body.id
            && self.brain().leader() != Some(id)
            && (self.brain().sight().would_hunt(id, &self.config.senses, actors)
                || self.config.combat.friendly_fire && has_health())
    }

    /// Whether the swing under way reaches a target that has no collider for a hitbox to touch.
    pub fn swing_reaches(&self, target: &Actor) -> bool {
        target.is_within_melee_range(
            &self.body,
            self.config.combat.attack(self.brain().last_attack()).ranges().1,
        )
    }

    /// As [`Brain::aim`].
    pub fn aim(
        &mut self,
        attack: u8,
        target: ActorId,
        (shots, muzzle): (Shots, Option<Vec3>),
        actors: &ActorRegistry,
        rays: &mut dyn Rays,
    ) -> Option<Volley> {
        let release = Release { body: &self.body, config: &self.config, attack, target };
        self.controller.brain.aim(release, (shots, muzzle), actors, rays)
    }

    /// As [`Brain::volley`].
    pub fn volley(&self, target: ActorId, aim: Aim) -> Volley {
        self.brain()
            .volley(Release { body: &self.body, config: &self.config, attack: aim.attack, target }, aim)
    }
}

#[cold]
fn crouched(body: &Body) -> Body {
    Body { shape: Shape { height: body.shape.height * CROUCH_SHARE, ..body.shape }, ..*body }
}
