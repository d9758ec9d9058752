//! Serves what a horde's enemies have asked for, in order and within budgets, on one thread.

use super::context::Flock;
use super::context::HordeWorld;
use super::enemy::{HordeId, Presence, Route};
use super::events::{HordeEvent, Request};
use super::fighting::start_swing;
use super::flying::fly;
use super::members::Horde;
use super::roaming::react;
use super::routing::{adopt, search_key};
use super::sensing::suspect;
use crate::behavior::Trigger;
use crate::combat::{Hit, Projectile, Shooter, aim};
use crate::config::AttackType;
use crate::ids::ActorId;
use crate::locomotion::Sky;
use crate::math::{at_height, flat};
use crate::nav::obstacles::Access;
use crate::nav::path::Path;
use crate::nav::{NavWorld, PathRequest, Planned};
use crate::perception::{Rays, Sound, Sounds};
use glam::Vec3;

/// In one tick, for each horde.
const MOST_RAYS: u32 = 64;
const MOST_PATHS: u32 = 48;
/// Those who stand within this many metres of each other share a ray.
const SHARING_DISTANCE: f32 = 2.0;
/// So many take turns in a tick to measure the ground, and to feel this many metres ahead for solids.
const GROUND_TURNS: u32 = 32;
const FEELERS: u32 = 4;
const FEELER_LENGTH: f32 = 1.5;
/// At this share of the body's height.
const FEELER_HEIGHT: f32 = 0.45;
/// A door is within this many metres of one whom it stops.
const DOOR_REACH: f32 = 1.0;

pub(super) struct Services<'a> {
    pub world: HordeWorld<'a>,
    pub nav: &'a mut NavWorld,
    pub sounds: &'a mut Sounds,
    pub rays: &'a mut dyn Rays,
    pub path: &'a mut Path,
    pub access: Access,
    pub sky: &'a mut Sky,
    pub delta: f32,
}

struct Budget {
    rays: u32,
    paths: u32,
    first_refused: Option<u32>,
    /// The ends of the last ray, and whether it was clear.
    last_ray: Option<(Vec3, Vec3, bool)>,
}

pub(super) fn serve(horde: &mut Horde, services: &mut Services) {
    let mut budget = Budget { rays: MOST_RAYS, paths: MOST_PATHS, first_refused: None, last_ray: None };
    let (mut batches, first) = (std::mem::take(&mut horde.work.requests), horde.work.first_served);
    for is_late in [false, true] {
        for &(index, request) in batches.iter().flatten().filter(|(index, _)| (*index < first) == is_late) {
            serve_one(horde, index as usize, request, services, &mut budget);
        }
    }
    batches.iter_mut().for_each(Vec::clear);
    (horde.work.requests, horde.work.first_served) = (batches, budget.first_refused.unwrap_or(0));
    probe(horde, services);
    while let Some(id) = horde.work.leaving.pop() {
        horde.despawn(id);
    }
}

fn serve_one(
    horde: &mut Horde,
    index: usize,
    request: Request,
    services: &mut Services,
    budget: &mut Budget,
) -> Option<()> {
    match request {
        Request::Look(foe) => {
            let actor = services.world.foe(foe)?;
            let is_clear = is_clear(horde, index, actor.chest(), services, budget)?;
            let mind = &mut horde.minds[index];
            if mind.target == Some(foe) {
                mind.sees = is_clear;
            } else if is_clear && suspect(mind, foe, &horde.config) {
                mind.goal = actor.feet();
                react(mind, Trigger::TargetFound(""), &horde.config);
                horde.motions[index].interrupt();
                call_for_help(horde, index, services);
            }
        }
        Request::Listen(at) => {
            let lifted = at + Vec3::Y * horde.shape.height * 0.5;
            is_clear(horde, index, lifted, services, budget)
                .filter(|is_clear| *is_clear && horde.minds[index].target.is_none())?;
            horde.minds[index].goal = at;
            react(&mut horde.minds[index], Trigger::HeardNoise, &horde.config);
        }
        Request::Path => plan(horde, index, services, budget)?,
        Request::Fly => {
            let (mask, volume) = (horde.navigation.collision_mask, horde.fly_volume.as_ref());
            let flock =
                Flock { config: &horde.config, shape: horde.shape, mask, volume, delta: services.delta };
            let motion = &mut horde.motions[index];
            fly(motion, &mut horde.minds[index], flock, Some((services.sky, services.rays)))?;
            // It has waited through the first tick of this stride.
            motion.feet += motion.velocity * services.delta;
        }
        Request::Turn(attack) => {
            let (combat, target) = (&horde.config.combat, horde.minds[index].target?);
            let taken = horde.work.turns.iter().filter(|turn| turn.0 == target).count();
            (taken < combat.max_attackers as usize).then_some(())?;
            horde.work.turns.push((target, combat.cooldown.max(combat.attack(attack).windup)));
            start_swing(&mut horde.motions[index], &mut horde.minds[index], attack, combat);
            // Someone else gets the next turn.
            horde.minds[index].cooldown += combat.cooldown * 0.1;
        }
        Request::Strike(victim, attack) => strike(horde, index, victim, attack, services)?,
        Request::CallForHelp => call_for_help(horde, index, services)?,
        Request::Door => deal_with_door(horde, index, services)?,
        Request::SurveyLink => {
            if let Route::Jumping(jump) = &mut horde.minds[index].route {
                jump.survey(0.0, horde.navigation.collision_mask, services.rays);
            }
        }
        Request::Remove => horde.work.leaving.push(horde.motions[index].id),
    }
    Some(())
}

/// `None` if the budget is spent.
fn is_clear(
    horde: &Horde,
    index: usize,
    to: Vec3,
    services: &mut Services,
    budget: &mut Budget,
) -> Option<bool> {
    let (eyes, spot) = (horde.shape.eyes(horde.motions[index].feet), horde.minds[index].spot);
    let is_shared = |&(from, end, _): &(Vec3, Vec3, bool)| {
        // Near a corner or the target, a step to the side makes a difference.
        let sharing = SHARING_DISTANCE.min(eyes.distance(to) * 0.15);
        end == to
            && from.distance(eyes) < sharing
            && services.nav.view.has_floor_along(spot, flat(from - eyes), services.access.with_doors_shut())
    };
    if let Some(shared) = budget.last_ray.filter(is_shared) {
        return Some(shared.2);
    }
    spend(&mut budget.rays, &mut budget.first_refused, index)?;
    let is_clear = services.rays.is_clear(eyes, to, horde.config.senses.sight_mask);
    budget.last_ray = Some((eyes, to, is_clear));
    Some(is_clear)
}

fn spend(left: &mut u32, first_refused: &mut Option<u32>, index: usize) -> Option<()> {
    if *left == 0 {
        first_refused.get_or_insert(index as u32);
    }
    *left = left.checked_sub(1)?;
    Some(())
}

fn plan(horde: &mut Horde, index: usize, services: &mut Services, budget: &mut Budget) -> Option<()> {
    spend(&mut budget.paths, &mut budget.first_refused, index)?;
    let mind = &mut horde.minds[index];
    let request = PathRequest {
        from: mind.spot,
        to: mind.goal,
        access: services.access,
        target: Some(search_key(mind)),
    };
    services.path.clear();
    let is_current = mind.goal.is_finite() && !matches!(mind.route, Route::Jumping(_));
    is_current
        .then(|| services.nav.plan(request, || false, services.path))
        .filter(|planned| *planned != Planned::Deferred)?;
    adopt(mind, services.path);
    Some(())
}

fn call_for_help(horde: &Horde, index: usize, services: &mut Services) -> Option<()> {
    let (motion, radius) =
        (&horde.motions[index], Some(horde.config.hunt.alert_range).filter(|range| *range > 0.0)?);
    let target = horde.minds[index].target?;
    let (source, report) =
        (Some(horde.id.actor(motion.id)), Some((target, services.world.foe(target)?.feet())));
    services
        .sounds
        .make(Sound { at: motion.feet, radius, source, faction: horde.config.senses.faction, report })
        .then_some(())
}

fn strike(
    horde: &mut Horde,
    index: usize,
    victim: ActorId,
    which: u8,
    services: &mut Services,
) -> Option<()> {
    let (motion, attack) = (&horde.motions[index], horde.config.combat.attack(which));
    let (me, foe) = (horde.id.actor(motion.id), services.world.foe(victim));
    let Some(foe) = foe.filter(|_| {
        (attack.kind != AttackType::Melee || attack.blast_radius > 0.0)
            && horde.minds[index].target == Some(victim)
    }) else {
        horde
            .events
            .push(HordeEvent::Hit(motion.id, Hit::new(me, victim, attack, at_height(motion.facing, 0.0))));
        return Some(());
    };
    let eyes = horde.shape.eyes(motion.feet);
    let direction = aim(eyes, foe.chest(), foe.velocity, attack, &mut horde.minds[index].random);
    let shooter = Shooter {
        id: me,
        target: victim,
        hunts_pools: horde.target.is_none() && HordeId::of(victim).is_none(),
    };
    horde.events.push(HordeEvent::Fired(
        motion.id,
        Projectile::new(eyes, direction, shooter, which, horde.config.clone()),
        which,
    ));
    Some(())
}

fn deal_with_door(horde: &mut Horde, index: usize, services: &mut Services) -> Option<()> {
    let (motion, mind, config) = (&mut horde.motions[index], &mut horde.minds[index], &*horde.config);
    let mesh = services.nav.mesh_under(mind.spot)?;
    let ahead = mind.spot.at + at_height(motion.facing * DOOR_REACH, 0.0);
    // A wall beside a door stops it too.
    let [shut, open] = [services.access.with_doors_shut(), services.access]
        .map(|access| mesh.trace(mind.spot, flat(ahead), access));
    shut.wall.filter(|_| open.end.at.distance(shut.end.at) > 0.05)?;
    let (id, door) = mesh.door_along([mind.spot.at, ahead])?;
    if config.motion.opens_doors && !door.is_locked {
        horde.events.push(HordeEvent::DoorRequested(id));
    } else if config.motion.breaks_doors && mind.cooldown <= 0.0 && mind.state.is_fighting() {
        mind.door = Some(door.victim?);
        start_swing(motion, mind, 0, &config.combat);
    }
    Some(())
}

/// A few in each tick find the real ground, and look for solids that the navmesh does not know of.
fn probe(horde: &mut Horde, services: &mut Services) -> Option<()> {
    let (mesh, mask) = (services.nav.mesh()?, horde.navigation.collision_mask);
    for turn in 0..GROUND_TURNS.min(horde.len() as u32) {
        // A prime step spreads the turns over the whole horde.
        let index = (u64::from(horde.work.tick) * u64::from(GROUND_TURNS) + u64::from(turn)) * 999_983
            % horde.len() as u64;
        let (motion, spot) = (&horde.motions[index as usize], horde.minds[index as usize].spot);
        if services.nav.mesh_under(spot).is_none() || motion.presence != Presence::Living {
            continue;
        }
        horde.work.ground.measure(mesh, spot, mask, services.rays);
        let Some(heading) = flat(motion.velocity).try_normalize().filter(|_| turn < FEELERS) else {
            continue;
        };
        let end =
            mesh.trace(spot, flat(spot.at) + heading * FEELER_LENGTH, services.access.with_doors_shut()).end;
        let level = motion.feet.y + (end.at.y - spot.at.y).max(0.0) + horde.shape.height * FEELER_HEIGHT;
        let ray = [spot.at.with_y(level), end.at.with_y(level)];
        horde.events.extend(services.rays.solid(ray[0], ray[1], mask).map(|_| HordeEvent::MetSolid(ray)));
    }
    Some(())
}
