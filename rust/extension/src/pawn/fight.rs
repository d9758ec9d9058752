//! Turning a brain's blows and shots into damage. All of this can reach a game's scripts.

use super::strike::Strike;
use super::{Pawn, strike};
use crate::convert::{actor_id, actor_node, lookup, to_engine, widen};
use crate::nodes::AIHealth;
use crate::runtime::projectiles;
use crate::runtime::projectiles::{Ending, Shot};
use crate::scene::position;
use crate::{runtime, scene};
use enemy_ai_core::behavior::StateId;
use enemy_ai_core::combat::Shooter;
use enemy_ai_core::config::{AttackType, Role};
use enemy_ai_core::ids::ActorId;
use enemy_ai_core::math::{at_height, flat};
use glam::Vec3;
use godot::prelude::*;
use std::rc::{Rc, Weak};

/// A shot goes on past the attack's range, since it may have been aimed ahead of the target.
const SHOT_RANGE_RATIO: f32 = 1.5;
const LONGEST_FLIGHT_TIME: f32 = 60.0;

/// What a hit does. It can outlive the enemy that dealt it.
pub struct Blow {
    dealer: Weak<Pawn>,
    life: u32,
    loads: u32,
    damage: f32,
    knockback: f32,
}

impl Blow {
    pub fn is_void(&self) -> bool {
        self.dealer.upgrade().is_some_and(|dealer| dealer.loads.get() != self.loads)
    }

    /// Without a `direction`, the victim is pushed away from the dealer.
    pub fn land(&self, victim: Gd<Node3D>, direction: Option<Vec3>) {
        let dealer = self.dealer.upgrade().filter(|dealer| dealer.life.get() == self.life);
        let (source, id) = (dealer.as_ref().and_then(|dealer| dealer.body()), victim.instance_id());
        let away = || Some(position(&victim)? - position(source.as_ref()?)?);
        let push = at_height(
            flat(direction.or_else(|| (self.knockback > 0.0).then(away)?).unwrap_or_default())
                .normalize_or_zero()
                * self.knockback,
            0.0,
        );
        strike::deal_damage(victim, widen(self.damage), source);
        if let Some(victim) =
            lookup::<Node3D>(Some(id)).filter(|_| push != Vec3::ZERO).map(scene::owning_body)
        {
            match Pawn::on(&victim) {
                Some(pawn) => pawn.knock_back(push),
                None => _ = scene::call_hook(&victim, "knock_back", vslice![to_engine(push)]),
            }
        }
        if let Some(dealer) = dealer {
            dealer.hits_landed.set((dealer.hits_landed.get().0.wrapping_add(1), self.damage));
            dealer.emit(Role::Hunter, "attack_hit", vslice![lookup::<Node3D>(Some(id)), widen(self.damage)]);
        }
    }
}

impl Pawn {
    /// A shot from before a load must not land after it.
    pub fn void_shots(&self) {
        self.loads.set(self.loads.get().wrapping_add(1));
    }

    /// `None` if it died between deciding and acting.
    fn blow(self: &Rc<Self>, attack: u8) -> Option<Blow> {
        let settings = self.settings();
        let config = settings.borrow().config.combat.attack(attack).clone();
        let blow = Blow {
            dealer: Rc::downgrade(self),
            life: self.life.get(),
            loads: self.loads.get(),
            damage: config.damage,
            knockback: config.knockback,
        };
        (self.agent.borrow().brain.state() != StateId::Dead).then_some(blow)
    }

    pub(super) fn hit(self: &Rc<Self>, victim: Gd<Node3D>, attack: u8) {
        if let Some(blow) = self.blow(attack) {
            blow.land(victim.clone(), None);
        }
    }

    pub(super) fn fire(self: &Rc<Self>, target: ActorId, attack: u8) -> Option<()> {
        let (blow, body, settings) = (self.blow(attack)?, self.body()?, self.settings());
        let eyes = self.with_rig(|rig| rig.mover.shape)?.eyes(position(&body)?);
        let muzzle = lookup(self.setup().muzzle).as_ref().and_then(position);
        let (from, direction) = runtime::with_stage(&body.get_world_3d()?, |stage| {
            let (actor, config) = (stage.actors.cast.living(target)?, &settings.borrow().config);
            // A long barrel must not shoot from the far side of a wall.
            let from = muzzle
                .filter(|muzzle| stage.rays.obstacle(eyes, *muzzle, config.senses.sight_mask).is_none())
                .unwrap_or(eyes);
            let brain = &mut self.agent.borrow_mut().brain;
            let part = brain.sight().focus().and_then(|focus| focus.visible_part).unwrap_or_default();
            Some((
                from,
                enemy_ai_core::combat::aim(
                    from,
                    actor.chest() + part,
                    actor.velocity,
                    config.combat.attack(attack),
                    brain.random(),
                ),
            ))
        })??;
        self.extras().mirror.note_shot(from, direction);
        self.shoot(from, direction, target, attack, Some(blow))
    }

    pub(super) fn shoot(
        &self,
        from: Vec3,
        direction: Vec3,
        target: ActorId,
        attack: u8,
        blow: Option<Blow>,
    ) -> Option<()> {
        let (body, settings) = (self.body().filter(scene::is_in_tree)?, self.settings());
        let (config, scene) = (
            settings.borrow().config.combat.attack(attack).clone(),
            settings.borrow().weapon(attack).scene.clone(),
        );
        let shooter = Shooter {
            id: actor_id(body.instance_id()),
            target,
            hunts_pools: self.setup().named.is_none() || settings.borrow().config.combat.friendly_fire,
        };
        let range_left = config.ranges().1 * SHOT_RANGE_RATIO;
        let mut shot = Shot { at: from, direction, range_left, shooter, settings, blow };
        if config.kind == AttackType::Projectile {
            shot.range_left = range_left.min(config.projectile_speed * LONGEST_FLIGHT_TIME);
            projectiles::launch(shot, config.projectile_speed, &scene, &body);
            self.emit(
                Role::Hunter,
                "shot_fired",
                vslice![to_engine(from), to_engine(from + direction * range_left)],
            );
            return Some(());
        }
        let ending = runtime::with_stage(&body.get_world_3d()?, |stage| shot.advance(range_left, stage))?;
        self.emit(Role::Hunter, "shot_fired", vslice![to_engine(from), to_engine(shot.at)]);
        shot.land(ending.unwrap_or(Ending::Spent));
        Some(())
    }

    pub(super) fn swing_hitboxes(self: &Rc<Self>) {
        if self.with_rig(|rig| rig.strike.has_hitbox()) != Some(true) {
            return;
        }
        let striking = || self.enlisted.get() && self.agent.borrow().brain.is_striking();
        self.with_strike(|strike| strike.set_live(striking()));
        while striking()
            && let Some(victim) = self.with_strike(|strike| self.next_victim(strike)).flatten()
        {
            let attack = self.agent.borrow().brain.last_attack();
            self.hit(victim, attack);
        }
    }

    /// A swing hits its target, and anyone else in the way who could have been it.
    fn next_victim(&self, strike: &mut Strike) -> Option<Gd<Node3D>> {
        let brain = &self.agent.borrow().brain;
        let (body, target, settings) = (self.body()?, brain.target().and_then(actor_node)?, self.settings());
        let (config, origin) = (&settings.borrow().config, position(&body)?);
        let swinger = self.with_rig(|rig| rig.as_body(origin, 0.0, config.motion.mode))?;
        let range = config.combat.attack(brain.last_attack()).ranges().1;
        runtime::with_stage(&body.get_world_3d()?, |stage| {
            match strike.can_touch(&target) {
                Some(true) => {}
                Some(false) => stage.warn_once(self.node, "its AIHitbox cannot touch the target. Add the target's layer to the hitbox's collision_mask."),
                None => {
                    let actor = stage.actors.cast.living(actor_id(target.instance_id()));
                    if actor.is_some_and(|actor| actor.is_within_melee_range(&swinger, range)) && strike.mark_hit(&target) {
                        return Some(target.clone());
                    }
                }
            }
            strike.next_victim(|collider| {
                let owner = scene::owning_body(collider.clone());
                if owner == scene::owning_body(target.clone()) || target.is_ancestor_of(&collider) {
                    return Some(target.clone());
                }
                let is_foe = brain.sight().would_hunt(
                    actor_id(owner.instance_id()),
                    &config.senses,
                    &stage.actors.cast,
                );
                let is_bystander = || AIHealth::of(&owner).is_some() || owner.has_method("take_damage");
                (owner != body && (is_foe || config.combat.friendly_fire && is_bystander())).then_some(owner)
            })
        })?
    }
}
