//! One enemy or animal: its body, its settings, its health and its controller.

use super::controller::Controller;
use super::map::MapId;
use crate::behavior::{Brain, StateId};
use crate::body::Body;
use crate::combat::{Health, Hit, Projectile, Shooter, aim};
use crate::combat::{clear_throw, lob_point, stray};
use crate::config::AttackType;
use crate::config::{Config, Role};
use crate::ids::ActorId;
use crate::locomotion::Navigation;
use crate::math::flat;
use crate::math::{at_height, forward_of};
use crate::perception::{Actor, ActorRegistry, Rays};
use glam::{Vec2, Vec3};
use std::sync::Arc;

slotmap::new_key_type! {
    /// An agent in one simulation. It is never used for another agent.
    pub struct AgentId;
}

/// Who acts on what an agent decides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Control {
    /// The simulation moves its body, carries out its attacks and deals it damage.
    Simulation,
    /// The host does all that, when it is ready: it reads each step from the outcomes, and each event from
    /// the brain. It also keeps the agent's actor up to date.
    Host,
    /// It decides nothing, and shows what another peer has decided.
    Remote,
}

/// What every tick reads comes first, since a horde is limited by the memory that it touches.
#[repr(C)]
#[non_exhaustive]
pub struct Agent {
    pub body: Body,
    /// Its timers stand still, and it takes no room in the crowd.
    pub is_paused: bool,
    pub(super) has_failed: bool,
    /// Change it to or from [`Control::Simulation`] only while it is in no simulation.
    pub control: Control,
    pub map: MapId,
    pub navigation: Navigation,
    pub config: Arc<Config>,
    /// The settings for fleeing, if it can. For prey they are `config` again.
    pub flee_config: Option<Arc<Config>>,
    pub controller: Controller,
    health: Health,
}

impl Agent {
    pub fn new(body: Body, config: Arc<Config>, seed: u64) -> Self {
        Self {
            body,
            is_paused: false,
            has_failed: false,
            control: Control::Simulation,
            map: MapId::default(),
            navigation: Navigation::default(),
            flee_config: (config.role == Role::Prey).then(|| config.clone()),
            health: Health::full(config.life.max_health),
            config,
            controller: Controller::new(seed),
        }
    }

    /// Makes it as it was before its first tick, but for its body, its settings and its health.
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

    pub fn is_dead(&self) -> bool {
        self.brain().state() == StateId::Dead
    }

    pub fn health(&self) -> Health {
        self.health
    }

    /// At 0 it dies.
    pub fn set_health(&mut self, health: Health) {
        self.health = health;
        self.controller.brain.set_health(health.share());
        if health.is_dead() {
            self.controller.brain.die("its health reached 0");
        }
    }

    /// Turns on the attacker and may stagger, for damage that its health already shows.
    pub fn react_to_damage(&mut self, damage: f32, attacker: Option<ActorId>, from: Option<Vec3>) {
        let away = from.map_or(Vec2::ZERO, |from| flat(self.body.origin - from).normalize_or_zero());
        self.controller.brain.hurt(damage, attacker, away, &self.config);
    }

    /// The share that it takes of a hit from there, which it may dodge or block.
    pub fn defend(&mut self, from: Vec3) -> f32 {
        let towards = flat(from - self.body.origin).normalize_or_zero();
        self.controller.brain.defend(forward_of(self.body.yaw), towards, &self.config)
    }

    /// Staggers it, and slides it along the ground. An animal has no state to be pushed in.
    pub fn knock_back(&mut self, push: Vec3) {
        let nerve = &self.config.nerve;
        if self.config.role == Role::Hunter && nerve.knockback_scale > 0.0 {
            self.controller.brain.stagger(
                flat(push) * nerve.knockback_scale,
                nerve.stagger_time,
                "was knocked back",
            );
        }
    }

    /// What one of its melee attacks does to a victim who stands `at`. `None` if it has died since it swung.
    pub fn melee_hit(&self, attack: u8, victim: ActorId, at: Vec3) -> Option<Hit> {
        (!self.is_dead())
            .then(|| Hit::new(self.body.id, victim, self.config.combat.attack(attack), at - self.body.origin))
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

    /// A shot from its `muzzle`, or else its eyes. A sweep is a shot that bursts where it starts.
    /// `None` if either of the two has died since it fired.
    pub fn aim(
        &mut self,
        attack: u8,
        target: ActorId,
        muzzle: Option<Vec3>,
        actors: &ActorRegistry,
        rays: &mut dyn Rays,
    ) -> Option<Projectile> {
        let (actor, eyes) = (actors.living(target).filter(|_| !self.is_dead())?, self.body.eyes());
        let weapon = self.config.combat.attack(attack);
        if weapon.kind == AttackType::Melee {
            let waist = self.body.shape.point(self.body.origin, 0.5);
            return Some(self.shot(attack, target, waist, at_height(forward_of(self.body.yaw), 0.0)));
        }
        // A long barrel must not shoot from the far side of a wall.
        let from = muzzle
            .filter(|muzzle| rays.obstacle(eyes, *muzzle, self.config.senses.sight_mask).is_none())
            .unwrap_or(eyes);
        let brain = &mut self.controller.brain;
        let focus = brain.sight().focus().copied();
        let hidden =
            focus.filter(|focus| focus.id == target && !focus.sensed && focus.visible_part.is_none());
        let (feet, velocity) =
            hidden.map_or((actor.feet(), actor.velocity), |it| (it.memory.last_seen, Vec2::ZERO));
        let part = focus.and_then(|focus| focus.visible_part).unwrap_or_default();
        let point = match hidden {
            _ if weapon.arcs() => lob_point(feet, &actor.shape, weapon),
            Some(_) => feet + Vec3::Y * actor.shape.height.max(self.body.shape.height) * 0.85,
            None => actor.chest() + part,
        };
        let mut throw_at = |to| clear_throw(from, to, weapon, self.config.senses.sight_mask, rays);
        let throw = weapon.arcs().then(|| throw_at(point)).flatten().map(|throw| {
            throw_at(point + at_height(velocity * throw.time * weapon.lead, 0.0)).unwrap_or(throw)
        });
        let direction = match throw {
            Some(throw) => stray(throw.velocity, weapon, brain.random()),
            None => aim(from, point, velocity, weapon, brain.random()),
        };
        Some(self.shot(attack, target, from, direction))
    }

    /// A shot that has been aimed already, by another peer for instance.
    pub fn shot(&self, attack: u8, target: ActorId, from: Vec3, direction: Vec3) -> Projectile {
        let hunts_pools = self.brain().sight().named().is_none() || self.config.combat.friendly_fire;
        Projectile::new(
            from,
            direction,
            Shooter { id: self.body.id, target, hunts_pools },
            attack,
            self.config.clone(),
        )
    }
}
