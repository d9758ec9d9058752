//! Serves what a horde's members have asked for, in order and within budgets, on one thread.

use super::context::Context;
use super::events::{HordeEvent, Request};
use super::flying::fly;
use super::ground::Ground;
use super::members::Batch;
use super::platforming::run_on_ledges;
use super::routing::{adopt, search_key};
use super::rows::{Member, Motion, Presence, Route};
use crate::base::math::{at_height, flat};
use crate::brain::{Map, Release};
use crate::locomotion::{Go, Progress, sweep};
use crate::world::nav::path::Path;
use crate::world::nav::{PathRequest, Planned};
use crate::world::rays::Rays;

/// In one tick, for each horde.
const MOST_PATHS: u32 = 48;
/// So many take turns in a tick to measure the ground, and to feel this many metres ahead for solids.
const GROUND_TURNS: u32 = 32;
const FEELERS: u32 = 4;
const FEELER_LENGTH: f32 = 1.5;
/// So many more feel, of those who close in on a target.
const NEAR_FEELERS: u32 = 8;
/// At this share of the body's height.
const FEELER_HEIGHT: f32 = 0.45;

pub(super) struct Server<'a> {
    context: &'a Context<'a>,
    map: &'a mut Map,
    path: &'a mut Path,
    rays: &'a mut dyn Rays,
    events: &'a mut Vec<HordeEvent>,
    paths_left: u32,
    first_refused: Option<u32>,
    /// Of those who ask to feel ahead, one in so many does.
    feeler_stride: u32,
    feelers_asked: u32,
}

impl<'a> Server<'a> {
    pub fn new(
        context: &'a Context<'a>,
        map: &'a mut Map,
        path: &'a mut Path,
        rays: &'a mut dyn Rays,
        events: &'a mut Vec<HordeEvent>,
    ) -> Self {
        Self {
            context,
            map,
            path,
            rays,
            events,
            paths_left: MOST_PATHS,
            first_refused: None,
            feeler_stride: 1,
            feelers_asked: 0,
        }
    }

    /// It starts at the row `first`. Returns the row at which the budget ran out, to start at in the next tick.
    pub fn serve(
        mut self,
        motions: &mut [Motion],
        members: &mut [Member],
        batches: &[Batch],
        first: u32,
    ) -> u32 {
        let feelers =
            batches.iter().flat_map(|batch| &batch.requests).filter(|it| matches!(it.1, Request::Feel));
        self.feeler_stride = feelers.count() as u32 / NEAR_FEELERS + 1;
        self.feelers_asked = self.context.tick / 3 % self.feeler_stride;
        for is_late in [false, true] {
            let requests = batches.iter().flat_map(|batch| &batch.requests);
            for &(index, request) in requests.filter(|(index, _)| (*index < first) == is_late) {
                self.serve_one(&mut motions[index as usize], &mut members[index as usize], index, request);
            }
        }
        self.first_refused.unwrap_or(0)
    }

    fn serve_one(
        &mut self,
        motion: &mut Motion,
        member: &mut Member,
        index: u32,
        request: Request,
    ) -> Option<()> {
        let (context @ Context { config, world, .. }, id) = (self.context, motion.id);
        let event = match request {
            Request::Path => return self.plan(member, index),
            Request::Stride => {
                let request = match config.motion.flies() {
                    true => fly(motion, member, context, Some(self.map.pathing(self.rays))).map(|()| None),
                    false => run_on_ledges(motion, member, context, Some(&mut self.map.nav)),
                }?;
                // It has waited through the first tick of this stride.
                motion.feet += motion.velocity * world.delta;
                return self.serve_one(motion, member, index, request?);
            }
            Request::SurveyLink => {
                let Route::Jumping(jump) = &mut member.route else { return None };
                if jump.needs_survey() {
                    jump.survey(member.intent.speed, context.collision_mask.max(1), self.rays);
                } else if !jump.confirm(context.access, &mut self.map.nav, self.rays) {
                    member.route = Route::Unknown;
                }
                return Some(());
            }
            Request::KeepOffLedges => return self.keep_off_ledges(motion, member),
            Request::Feel => {
                self.feelers_asked += 1;
                self.feelers_asked.is_multiple_of(self.feeler_stride).then_some(())?;
                feel(motion, member, context, self.rays)?
            }
            Request::OpenDoor => HordeEvent::DoorRequested(member.door.as_ref()?.id),
            Request::Strike(target, attack) => {
                let release = Release { body: &context.body(motion, member), config, attack, target };
                // A door is no actor.
                let ahead = motion.feet + at_height(motion.facing, 0.0);
                let at = world.actors.living(target).map_or(ahead, |actor| actor.origin);
                HordeEvent::Hit(id, member.brain.melee_hit(release, at)?)
            }
            Request::Fire(target, attack, shots) => {
                let release = Release { body: &context.body(motion, member), config, attack, target };
                HordeEvent::Fired(id, member.brain.aim(release, (shots, None), world.actors, self.rays)?)
            }
            Request::Support(friend, attack) => HordeEvent::Supported(id, friend, attack),
            Request::Stomp(stomper) => HordeEvent::Stomped(id, stomper),
            Request::Arrive => HordeEvent::Arrived(id),
            Request::ReportCorpse(feet) => HordeEvent::CorpseFound(id, feet),
            Request::ReportLoop(row, other) => HordeEvent::Looped(row, other),
            Request::Complain { is_cut_off } => HordeEvent::Stuck { id, is_cut_off },
            Request::ReportDamage(amount) => HordeEvent::Damaged(id, amount, motion.feet),
            Request::Telegraph => {
                HordeEvent::Telegraphed(id, member.brain.telegraph_to_send(&config.combat)?)
            }
            Request::Report(_) | Request::Review | Request::Recover | Request::Remove => return None,
        };
        self.events.push(event);
        Some(())
    }

    /// It has gone the first tick of its stride already.
    fn keep_off_ledges(&mut self, motion: &mut Motion, member: &mut Member) -> Option<()> {
        let context = self.context;
        let start = motion.feet - motion.velocity * context.world.delta;
        let wanted = flat(member.spot.at - start);
        let allowed = self.map.nav.bare_ground.limit(start, wanted, context.collision_mask, self.rays);
        let step = Some(at_height(allowed, 0.0)).filter(|_| allowed != wanted)?;
        (member.spot.at, member.progress) = (start + step, Progress::Unreachable);
        motion.velocity = step / context.stride_time(motion);
        motion.feet = start + motion.velocity * context.world.delta;
        Some(())
    }

    fn plan(&mut self, member: &mut Member, index: u32) -> Option<()> {
        let Go::To(goal) = member.intent.go else { return None };
        if self.paths_left == 0 {
            self.first_refused.get_or_insert(index);
        }
        self.paths_left =
            self.paths_left.checked_sub(1).filter(|_| !matches!(member.route, Route::Jumping(_)))?;
        let request = PathRequest {
            from: member.spot,
            to: goal.at,
            access: self.context.access,
            target: Some(search_key(&goal)),
        };
        self.path.clear();
        let planned = self.map.nav.plan(request, || false, self.path);
        (planned != Planned::Deferred).then(|| adopt(member, self.path, planned))
    }
}

/// A few in each tick find the real ground, and look for solids that the navmesh does not know of.
pub(super) fn probe(
    motions: &[Motion],
    members: &mut [Member],
    ground: &mut Ground,
    context: &Context,
    rays: &mut dyn Rays,
    events: &mut Vec<HordeEvent>,
) {
    let mask = context.collision_mask;
    for turn in 0..GROUND_TURNS.min(motions.len() as u32) {
        // A prime step spreads the turns over the whole horde.
        let index =
            (u64::from(context.tick) * u64::from(FEELERS) + u64::from(turn)) * 999_983 % motions.len() as u64;
        let (motion, spot) = (&motions[index as usize], members[index as usize].spot);
        let Some(mesh) = context.map.nav.mesh_under(spot).filter(|_| motion.presence == Presence::Living)
        else {
            continue;
        };
        ground.measure(mesh, spot, mask, rays);
        if turn < FEELERS {
            members[index as usize].ground_error = ground.error_at(spot, mask, rays);
            events.extend(feel(motion, &members[index as usize], context, rays));
        }
    }
}

fn feel(
    motion: &Motion,
    Member { spot, .. }: &Member,
    context: &Context,
    rays: &mut dyn Rays,
) -> Option<HordeEvent> {
    let (mesh, heading) = (context.map.nav.mesh_under(*spot)?, flat(motion.velocity).try_normalize()?);
    let way =
        sweep(heading * FEELER_LENGTH, context.body.shape.radius, context.tick.wrapping_add(motion.id.0));
    let end = mesh.trace(*spot, flat(spot.at) + way, context.stepping).end;
    let level = motion.feet.y + (end.at.y - spot.at.y).max(0.0) + context.body.shape.height * FEELER_HEIGHT;
    let ray = [motion.feet.with_y(level), end.at.with_y(level)];
    rays.solid(ray[0], ray[1], context.collision_mask).map(|_| HordeEvent::MetSolid(ray))
}
