//! Works out, with rays, where a committed attack goes and what ground it hits.

use super::aiming::Aimer;
use crate::base::body::Shape;
use crate::base::ids::ActorId;
use crate::base::math::{at_height, flat, flat_distance};
use crate::brain::blackboard::{Blackboard, Commitment};
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::map::Services;
use crate::config::{Attack, AttackType};
use crate::locomotion::Leap;
use crate::rules::attack::{
    Aim, Patch, SHOT_RADIUS, Shots, VERTICAL_REACH, Volley, Zone, flight_range, steps_along, strike_radius,
};
use crate::world::actors::Actor;
use crate::world::nav::ledges::Trajectory;
use crate::world::nav::mesh::NavPoint;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;
use std::sync::Arc;

/// The arc of a melee attack that has no `fan_angle`, in degrees.
const USUAL_ARC: f32 = 100.0;
/// A wall gives shelter if it hides this share of the target's height.
const SHELTER_SHARE: f32 = 0.75;
/// Within about 25 degrees of a target that stands on something, that thing is no shelter.
const TOWARDS_COSINE: f32 = 0.9;
/// The radius of the mark of a throw that has no blast, in metres.
const LEAST_MARK: f32 = 0.75;
/// A throw is followed in steps of this many seconds, and in no more steps than this.
const THROW_STEP: f32 = 0.1;
const MOST_THROW_STEPS: u32 = 100;
/// The shares of a leap's length and of its height that are tried, until one fits.
const LENGTH_SHARES: [f32; 5] = [1.0, 0.75, 0.5, 0.25, 0.0];
const HEIGHT_SHARES: [f32; 3] = [1.0, 0.5, 0.15];
/// A leap is checked as so many straight lines.
const LEAP_SEGMENTS: u32 = 6;
/// In metres a second squared. Games fall faster than life does.
const LEAP_GRAVITY: f32 = 28.0;
const SHORTEST_LEAP_TIME: f32 = 0.2;
/// A landing is at most this many metres from where it was wanted.
const LANDING_SLACK: f32 = 1.2;
/// The ground is looked for this many metres above and below a navmesh.
const GROUND_REACH: f32 = 1.0;
/// Ground that rises by less than this many metres is level.
const LEVEL_RISE: f32 = 0.1;
/// A body's way is checked from this share of its height up, which clears steps.
const KNEE_SHARE: f32 = 0.35;
/// A charge looks this many seconds ahead for what has come into its way.
const CHARGE_FORESIGHT: f32 = 0.05;

/// `target` is `None` for a corpse that has nobody near.
pub(crate) fn serve(
    target: Option<ActorId>,
    blackboard: &mut Blackboard,
    context: &TickContext,
    services: &mut Services,
) -> Option<()> {
    let mut own = blackboard.commitment.take_if(|own| own.awaits_rays)?;
    let (body, attack) = (context.body, context.config.combat.attack(own.attack));
    let actor = target.and_then(|id| context.actors.living(id)).map(|actor| actor.facing(body));
    let stand_in = Actor::new(body.feet() + at_height(own.way * attack.range, 0.0), Shape::default());
    let mut planner = Planner { attack, victim: actor.as_deref().unwrap_or(&stand_in), context, services };
    if own.zone.is_some() {
        own.is_blocked |= !planner.is_still_clear(&own);
    } else {
        let aimer = Aimer { body, config: context.config, attack: own.attack, muzzle: None };
        let shots = Shots { first: 0, count: attack.shots() };
        let aim = aimer.aim(target.zip(actor.as_deref()), shots, blackboard, planner.services.rays);
        let known =
            blackboard.target(context).map(|(known, actor)| blackboard.geometry(&known, &actor, context));
        planner.plan(&mut own, aim, known.map_or(attack.range, |it| it.reach_of(attack.ranges().1)));
        blackboard.events.extend(attack.shows_telegraph.then_some(Event::Telegraphed));
    }
    own.awaits_rays = false;
    blackboard.commitment = Some(own);
    Some(())
}

struct Planner<'a, 'b> {
    attack: &'a Attack,
    victim: &'a Actor,
    context: &'a TickContext<'a>,
    services: &'a mut Services<'b>,
}

impl Planner<'_, '_> {
    fn plan(&mut self, own: &mut Commitment, aim: Aim, reach: f32) {
        let (attack, body) = (self.attack, self.context.body);
        let radius = strike_radius(attack, self.victim.contact_distance(body));
        let ground =
            if self.flies() { own.from.with_y(self.victim.feet().y.min(own.from.y)) } else { own.from };
        let patches = if attack.kind != AttackType::Melee {
            (0..attack.shots())
                .map(|shot| self.of_shot(own, aim.from, aim.direction_of(shot, attack)))
                .collect()
        } else if attack.leaps() {
            self.plan_leap(own, ground);
            vec![self.sector(own.to, own.way * radius, TAU)]
        } else if attack.travels() {
            self.plan_charge(own, ground);
            let lane = Patch::lane([ground, own.to], own.way * radius, &mut |centre, offset| {
                self.reach(centre, offset)
            });
            vec![self.lay_down(lane)]
        } else {
            let (radius, usual_arc) =
                if attack.blast_radius > 0.0 { (attack.blast_radius, 360.0) } else { (reach, USUAL_ARC) };
            let arc = if attack.fan_angle > 0.0 { attack.fan_angle } else { usual_arc };
            vec![self.sector(ground, own.way * radius, if arc < 360.0 { arc.to_radians() } else { TAU })]
        };
        own.lifetime = attack.windup + own.duration + attack.shot_interval * f32::from(attack.shots() - 1);
        let headroom =
            (body.shape.height + VERTICAL_REACH).max(attack.blast_radius.min(Shape::default().height));
        let from = if attack.kind == AttackType::Melee { patches[0].centre } else { aim.from };
        (own.zone, own.aim) = (Some(Arc::new(Zone { patches, headroom })), Some(Aim { from, ..aim }));
    }

    fn flies(&self) -> bool {
        self.context.config.motion.flies()
    }

    /// How far the navmesh floats above its feet.
    fn lift(&self) -> Vec3 {
        Vec3::Y * (self.context.spot.at.y - self.context.body.feet().y).clamp(0.0, GROUND_REACH)
    }

    /// How far the floor rises over a straight walk.
    fn rise(&self, from: Vec3, offset: Vec2) -> f32 {
        let (nav, access) = (self.context.nav, self.context.access);
        let is_here = flat_distance(from, self.context.spot.at) < 0.1;
        let spot = if is_here { self.context.spot } else { nav.locate(from + self.lift(), access) };
        nav.mesh_under(spot)
            .map_or(0.0, |mesh| mesh.trace(spot, flat(from) + offset, access).end.at.y - spot.at.y)
    }

    fn reach(&mut self, centre: Vec3, offset: Vec2) -> Vec3 {
        let (end, to_victim) =
            (centre + at_height(offset, self.rise(centre, offset)), self.victim.feet() - centre);
        let is_towards = offset.normalize_or_zero().dot(flat(to_victim).normalize_or_zero()) > TOWARDS_COSINE
            && flat(to_victim).length_squared() < offset.length_squared();
        let perch = if is_towards { (to_victim.y - (end.y - centre.y).max(0.0)).max(0.0) } else { 0.0 };
        let up = Vec3::Y * (self.victim.shape.height.min(Shape::default().height) * SHELTER_SHARE + perch);
        let wall = self.services.rays.obstacle(centre + up, end + up, self.context.config.senses.sight_mask);
        wall.map_or(end, |wall| wall - up)
    }

    fn sector(&mut self, centre: Vec3, ahead: Vec2, angle: f32) -> Patch {
        let sector = Patch::sector(centre, ahead, angle, &mut |centre, offset| self.reach(centre, offset));
        self.lay_down(sector)
    }

    /// The navmesh says whether the ground is level, which spares the rays. It is too rough to draw on.
    fn lay_down(&mut self, patch: Patch) -> Patch {
        let mut points = patch.rim.iter().flat_map(|point| steps_along(patch.centre, *point));
        if self.flies()
            || points.all(|point| self.rise(patch.centre, flat(point - patch.centre)).abs() < LEVEL_RISE)
        {
            return patch;
        }
        patch.draped(|point| self.floor_at(patch.centre, point).y)
    }

    /// At the end of a straight walk.
    fn floor_at(&mut self, from: Vec3, to: Vec3) -> Vec3 {
        let (rough, up) = (to.with_y(from.y + self.rise(from, flat(to - from))), Vec3::Y * GROUND_REACH);
        let ground = self.services.rays.obstacle(rough + up, rough - up, self.context.collision_mask.max(1));
        ground.map_or(rough, |ground| to.with_y(ground.y))
    }

    /// Its lane, or the place where it bursts.
    fn of_shot(&mut self, own: &mut Commitment, from: Vec3, direction: Vec3) -> Patch {
        let (attack, mask, feet) = (self.attack, self.context.config.senses.sight_mask, self.victim.feet());
        let way = flat(direction).normalize_or(own.way);
        if !Volley::marks_ground(attack) {
            let far = from + direction * flight_range(attack);
            let (end, start) = (self.services.rays.obstacle(from, far, mask).unwrap_or(far), flat(from));
            let ground = at_height(start, if self.flies() { feet.y } else { own.from.y });
            let ends = [ground, ground + at_height(flat(end) - start, self.rise(ground, flat(end) - start))];
            let half_width = self.victim.shape.radius + SHOT_RADIUS;
            return Patch::lane(ends, way * half_width, &mut |centre, offset| {
                centre + at_height(offset, 0.0)
            });
        }
        let (end, time) = self.end_of_flight(from, direction);
        own.duration = own.duration.max(time * f32::from(attack.kind == AttackType::Projectile));
        let depth = (end.y - feet.y).max(0.0) + GROUND_REACH;
        let ground =
            self.services.rays.obstacle(end, end - Vec3::Y * depth, mask).unwrap_or(end.with_y(feet.y));
        self.sector(ground, way * attack.blast_radius.max(LEAST_MARK), TAU)
    }

    /// Where a shot that passes through bodies gets as far as its target, or meets a wall. With the time to there.
    fn end_of_flight(&mut self, from: Vec3, direction: Vec3) -> (Vec3, f32) {
        let (attack, mask) = (self.attack, self.context.config.senses.sight_mask);
        let velocity = direction * attack.projectile_speed;
        let gravity = if attack.arcs() { attack.projectile_gravity } else { 0.0 };
        let point = |time: f32| from + (velocity - attack.view.up() * gravity * time * 0.5) * time;
        let [way, speed] =
            [self.victim.origin - from, velocity].map(|it| attack.flight_view().across(it).length());
        let whole = way / speed.max(0.1);
        let steps = if attack.arcs() { ((whole / THROW_STEP) as u32 + 1).min(MOST_THROW_STEPS) } else { 1 };
        let times = (0..steps).map(|step| [step, step + 1].map(|step| whole * step as f32 / steps as f32));
        let wall = times.into_iter().find_map(|[start, end]| {
            let wall = self.services.rays.obstacle(point(start), point(end), mask)?;
            Some((wall.move_towards(point(start), 0.1), end))
        });
        wall.unwrap_or((point(whole), whole))
    }

    /// It ends at the first wall or ledge.
    fn plan_charge(&mut self, own: &mut Commitment, ground: Vec3) {
        let TickContext { nav, spot, access, .. } = *self.context;
        let wanted = own.way * self.attack.travel_distance;
        let floor = nav.walk_straight(spot, wanted, access.with_doors_shut());
        let end = ground + floor.map_or(at_height(wanted, 0.0), |floor| floor - spot.at);
        let mut stops: Vec<_> = steps_along(ground, end).collect();
        if stops.iter().all(|stop| self.rise(ground, flat(stop - ground)).abs() < LEVEL_RISE) || self.flies()
        {
            stops = vec![end];
        } else {
            stops.iter_mut().for_each(|stop| *stop = self.floor_at(ground, *stop));
        }
        own.to = ground;
        for stop in stops {
            let share = self.clear_share(own.to, stop);
            own.to = own.to.lerp(stop, share);
            if share < 1.0 {
                break;
            }
        }
        own.duration = flat_distance(ground, own.to) / self.attack.travel_speed;
    }

    /// The share of a straight run that its body makes before it touches something that the navmesh lacks.
    fn clear_share(&mut self, from: Vec3, to: Vec3) -> f32 {
        if self.context.nav.ledges().is_some() {
            return 1.0;
        }
        let (shape, (way, length)) = (self.context.body.shape, flat(to - from).normalize_and_length());
        let (nose, side) =
            (at_height(way * shape.radius, 0.0), at_height(way.perp() * shape.half_width() * 0.7, 0.0));
        let mut free_length = |offset: Vec3| {
            let start = from + offset + Vec3::Y * shape.height * 0.5;
            let wall =
                self.services.rays.obstacle(start, start + to - from + nose, self.context.collision_mask);
            wall.map_or(length, |wall| flat_distance(wall, start) - shape.radius)
        };
        let free = [Vec3::ZERO, side, -side].into_iter().map(&mut free_length).fold(length, f32::min);
        (free / length.max(1e-3)).clamp(0.0, 1.0)
    }

    /// It lands beside the target, or as near as it can.
    fn plan_leap(&mut self, own: &mut Commitment, ground: Vec3) {
        let (attack, body, feet) = (self.attack, self.context.body, self.victim.feet());
        let gap = flat_distance(feet, ground);
        let length = (gap - self.victim.contact_distance(body)).clamp(0.0, attack.travel_distance);
        let leap_of = |share: f32| {
            let wanted = ground.lerp(feet, length * share / gap.max(1e-3));
            let to = if self.flies() {
                wanted
            } else {
                self.landing_near(wanted.with_y(wanted.y.max(feet.y * share + ground.y * (1.0 - share))))?
            };
            let mut leaps = HEIGHT_SHARES.into_iter().map(|share| Leap {
                to,
                height: attack.travel_height * share,
                duration: 0.0,
            });
            leaps.find(|leap| self.flies() || self.has_room(own.from, leap))
        };
        (own.to, own.height) =
            LENGTH_SHARES.into_iter().find_map(leap_of).map_or((ground, 0.0), |it| (it.to, it.height));
        own.duration = (flat_distance(ground, own.to) / attack.travel_speed)
            .max((8.0 * own.height / LEAP_GRAVITY).sqrt())
            .max(SHORTEST_LEAP_TIME);
    }

    /// Floor from which it can get back.
    fn landing_near(&mut self, wanted: Vec3) -> Option<Vec3> {
        let TickContext { nav, spot: here, access, collision_mask, .. } = *self.context;
        if let Some(ledges) = nav.ledges() {
            let spot = NavPoint { at: ledges.locate(wanted)?, ..here };
            let is_near = flat_distance(spot.at, wanted) < LANDING_SLACK;
            return (is_near && self.services.nav.leads_to(spot, here, access)).then_some(spot.at);
        }
        let floor = match nav.mesh_under(here) {
            Some(mesh) => {
                let is_near = |spot: &NavPoint| flat_distance(spot.at, wanted) < LANDING_SLACK;
                let spot = mesh.locate(wanted + self.lift(), access.with_doors_shut()).filter(is_near)?;
                Some(self.services.nav.leads_to(spot, here, access).then_some(spot.at - self.lift())?)
            }
            None => None,
        };
        let (at, up) = (floor.unwrap_or(wanted), Vec3::Y * GROUND_REACH);
        let ground = self.services.rays.obstacle(at + up, at - up, collision_mask.max(1));
        // A crate that the navmesh lacks is no floor.
        ground.or(floor).filter(|ground| floor.is_none() || ground.y < at.y + GROUND_REACH * 0.5)
    }

    fn has_room(&mut self, from: Vec3, leap: &Leap) -> bool {
        if let Some(ledges) = self.context.nav.ledges() {
            let [from, to] = [from, leap.to].map(|end| ledges.feet_of(end));
            return ledges.has_room_for(&Trajectory::timed(from, to, leap.height, 1.0));
        }
        let (shape, way) = (self.context.body.shape, flat(leap.to - from).normalize_or(Vec2::X));
        let (knee, side) =
            (Vec3::Y * shape.height * KNEE_SHARE, at_height(way.perp() * shape.half_width() * 0.9, 0.0));
        let nose = knee * 2.0 + at_height(way * shape.radius * 0.9, 0.0);
        let parts = [knee * 0.5, knee + side, knee - side, nose, Vec3::Y * shape.height];
        (0..LEAP_SEGMENTS).all(|segment| {
            let [start, end] =
                [segment, segment + 1].map(|end| leap.point(from, end as f32 / LEAP_SEGMENTS as f32));
            parts.iter().all(|part| {
                self.services.rays.is_clear(start + *part, end + *part, self.context.collision_mask)
            })
        })
    }

    fn is_still_clear(&mut self, own: &Commitment) -> bool {
        let feet = self.context.body.feet();
        if self.flies() || self.attack.leaps() {
            return self.flies() || own.height == 0.0 || self.has_room(feet, &own.leap());
        }
        let step =
            own.way * (self.attack.travel_speed * CHARGE_FORESIGHT).min(flat_distance(feet, own.to) - 0.1);
        step.dot(own.way) <= 0.0
            || self.clear_share(feet, feet + at_height(step, self.rise(feet, step))) > 0.99
    }
}
