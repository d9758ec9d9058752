//! How an enemy of a horde pursues and attacks.

use super::context::Context;
use super::enemy::{Cue, HOLDS_GROUND, Mind, Motion, OWN_COOLDOWNS};
use super::events::Request;
use super::roaming::{Wish, react};
use super::routing::way_to_goal;
use crate::behavior::{StateId, Trigger};
use crate::config::{Attack, AttackType, Combat};
use crate::math::flat;
use crate::perception::Actor;

/// It stops at this share of its reach, so that a step of the target's does not end the attack.
const CLOSING_SHARE: f32 = 0.85;
/// It attacks only what is within about 45 degrees of ahead.
const FACING_COSINE: f32 = 0.7;

pub(super) fn fight(
    motion: &mut Motion,
    mind: &mut Mind,
    context: &Context,
    ask: &mut impl FnMut(Request),
) -> Wish {
    let Some((target, foe)) = mind.target.and_then(|target| Some((target, context.world.foe(target)?)))
    else {
        mind.sense_in = 0.0;
        return Wish { distance: 0.0, ..Wish::REST };
    };
    let (config, body) = (context.config, context.body(motion));
    let foe = foe.facing(&body);
    if mind.unsensed_time <= 0.0 {
        mind.goal = foe.feet();
    }
    let offset = flat(foe.origin - motion.feet);
    let distance = offset.length();
    let reaches = |attack: &Attack, share: f32| suits(attack, share, &foe, &body);
    let stand = Wish {
        face: mind.door.is_none().then_some(offset / distance.max(1e-3)),
        remaining: HOLDS_GROUND,
        distance,
        ..Wish::REST
    };

    if let Some((index, time_left)) = mind.swing {
        let attack = config.combat.attack(index);
        if time_left <= 0.0 {
            mind.swing = None;
            let lands = attack.kind != AttackType::Melee
                || mind.sees && reaches(&Attack { min_range: 0.0, ..*attack }, 1.0);
            mind.door
                .take()
                .or(lands.then_some(target))
                .into_iter()
                .for_each(|victim| ask(Request::Strike(victim, index)));
        }
        return Wish { distance: 0.0, ..stand };
    }
    let share = if mind.state == StateId::Attack { 1.0 } else { CLOSING_SHARE };
    let is_near = distance < context.longest_range + foe.shape.radius + body.shape.radius + 1.0 && mind.sees;
    if is_near && config.combat.attacks().iter().any(|attack| reaches(attack, share)) {
        react(mind, Trigger::InReach, config);
        if mind.cooldown <= 0.0 && motion.facing.dot(offset) >= distance * FACING_COSINE {
            let own_cooldowns = mind.own_cooldowns;
            let weight = |(index, attack): (usize, &Attack)| {
                attack.weight * f32::from(own_cooldowns[index % OWN_COOLDOWNS] <= 0.0 && reaches(attack, 1.0))
            };
            match mind.random.weighted(config.combat.attacks().iter().enumerate().map(weight)) {
                Some(index) if config.combat.max_attackers > 0 => ask(Request::Turn(index as u8)),
                Some(index) => start_swing(motion, mind, index as u8, &config.combat),
                None => {}
            }
        }
        return stand;
    }
    if mind.state == StateId::Attack {
        react(mind, Trigger::Finished(""), config);
    }
    let is_too_near = is_near && config.combat.attacks().iter().all(|attack| distance < attack.ranges().0);
    let walks = config.motion.run_distance > 0.0 && distance > config.motion.run_distance;
    let speed = if walks { config.motion.walk_speed } else { config.motion.run_speed };
    if is_too_near {
        return Wish { velocity: -offset.normalize_or(motion.facing) * speed, remaining: distance, ..stand };
    }
    let (direction, remaining) = way_to_goal(mind, speed, context, ask);
    let has_arrived = remaining < foe.contact_distance(&body)
        && (distance <= remaining + 0.1 || remaining < body.shape.radius);
    Wish {
        velocity: direction * speed * f32::from(!has_arrived),
        face: stand.face.filter(|_| has_arrived),
        remaining,
        distance,
    }
}

fn suits(attack: &Attack, share: f32, foe: &Actor, body: &crate::body::Body) -> bool {
    let ((least, most), distance) = (attack.ranges(), foe.melee_distance(body));
    let most = if attack.kind == AttackType::Melee {
        (most * share).max(foe.least_reach(body))
    } else {
        most * share
    };
    attack.offence() > 0.0 && distance >= least.min(most) && distance <= most
}

pub(super) fn start_swing(motion: &mut Motion, mind: &mut Mind, index: u8, combat: &Combat) {
    let attack = combat.attack(index);
    (mind.swing, mind.cooldown) = (Some((index, attack.windup)), combat.cooldown);
    mind.own_cooldowns[usize::from(index) % OWN_COOLDOWNS] = attack.cooldown;
    if attack.is_gunshot() && (u32::from(mind.swings) + 1).is_multiple_of(combat.magazine_size) {
        mind.cooldown = mind.cooldown.max(attack.windup + combat.reload_time);
    }
    (mind.swings, mind.last_attack, motion.cue) = (mind.swings.wrapping_add(1), index, Cue::Attack(index));
}
