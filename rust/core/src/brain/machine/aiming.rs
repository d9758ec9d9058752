//! What a brain's attacks come to, once it has released them.

use super::thinking::Brain;
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::brain::blackboard::{Commitment, SentTelegraph};
use crate::brain::fighting::aiming::Aimer;
use crate::brain::fighting::contact;
use crate::config::{Combat, Config, StateId};
use crate::rules::attack::{Aim, Shots, Telegraph, Volley};
use crate::rules::damage::Hit;
use crate::world::actors::ActorRegistry;
use crate::world::rays::Rays;
use glam::Vec3;
use std::sync::Arc;

/// One attack that a brain has released.
#[derive(Clone, Copy)]
pub struct Release<'a> {
    pub body: &'a Body,
    pub config: &'a Arc<Config>,
    /// Its place in the config.
    pub attack: u8,
    pub target: ActorId,
}

impl Brain {
    /// What a melee attack does to a target who stands `at`. `None` if the attacker has died since it swung.
    pub fn melee_hit(&self, Release { body, config, attack, target }: Release, at: Vec3) -> Option<Hit> {
        let scale = self.blackboard.modifiers().damage_scale
            * if attack == Combat::CONTACT { contact::PULSE_TIME } else { 1.0 };
        (self.state() != StateId::Dead)
            .then(|| Hit::new(body.id, target, config.combat.attack(attack), at - body.origin).scaled(scale))
    }

    /// Shots from its `muzzle`, or else its eyes. `None` if the attack has been broken off since it fired, or its target
    /// has died.
    pub fn aim(
        &mut self,
        release: Release,
        (shots, muzzle): (Shots, Option<Vec3>),
        actors: &ActorRegistry,
        rays: &mut dyn Rays,
    ) -> Option<Volley> {
        let Release { body, config, attack, target } = release;
        if attack == Combat::ON_DEATH || config.combat.attack(attack).is_committed() {
            let own = self.blackboard.commitment.as_ref().filter(|own| own.attack == attack)?;
            return Some(Volley {
                zone: own.zone.clone(),
                ..self.volley(release, Aim { shots, ..own.aim? })
            });
        }
        let actor = actors.living(target).filter(|_| self.state() != StateId::Dead)?;
        let aim = Aimer { body, config, attack, muzzle }.aim(
            Some((target, actor)),
            shots,
            &mut self.blackboard,
            rays,
        );
        Some(self.volley(release, aim))
    }

    /// Shots that have been aimed already, by another peer for instance.
    pub fn volley(&self, Release { body, config, target, .. }: Release, aim: Aim) -> Volley {
        let (shooter, damage_scale) =
            (self.blackboard.shooter(body.id, target, config), self.blackboard.modifiers().damage_scale);
        Volley { aim, shooter, config: config.clone(), damage_scale, zone: None }
    }

    /// Whether it may have a [`Self::telegraph`].
    #[inline]
    pub(crate) fn has_commitment(&self) -> bool {
        self.blackboard.commitment.is_some()
    }

    /// It shows until the hit.
    pub(crate) fn telegraph(&self, attacker: ActorId, combat: &Combat) -> Option<Telegraph> {
        let own = self
            .blackboard
            .commitment
            .as_ref()
            .filter(|own| own.aim.is_none() || !self.blackboard.swing.has_landed())?;
        let attack = Some(combat.attack(own.attack)).filter(|attack| attack.shows_telegraph)?;
        let fill = (own.elapsed / attack.windup).min(1.0);
        Some(Telegraph { attacker, zone: own.zone.clone()?, fill, look: attack.telegraph_look })
    }

    pub fn telegraph_to_send(&self, combat: &Combat) -> Option<SentTelegraph> {
        let own =
            self.blackboard.commitment.as_ref().filter(|own| combat.attack(own.attack).shows_telegraph)?;
        Some(SentTelegraph { attack: own.attack, zone: own.zone.clone()?, lifetime: own.lifetime })
    }

    /// For a peer that has missed its start.
    pub(crate) fn rest_of_telegraph(&self, combat: &Combat) -> Option<SentTelegraph> {
        let (whole, elapsed) =
            (self.telegraph_to_send(combat)?, self.blackboard.commitment.as_ref()?.elapsed);
        Some(SentTelegraph { lifetime: whole.lifetime - elapsed, ..whole })
    }

    /// For a host that only shows it. It ends by itself, or with a stagger or a death.
    pub fn mirror_telegraph(&mut self, SentTelegraph { attack, zone, lifetime }: SentTelegraph) {
        let shown = Commitment { attack, zone: Some(zone), lifetime, ..Commitment::default() };
        self.blackboard.commitment = Some(Box::new(shown));
    }
}
