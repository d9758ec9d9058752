//! Which floor a body is making for, and the next part of its way there.

use crate::base::math::flat;
use crate::locomotion::intent::Goal;
use crate::world::actors::ActorRegistry;
use crate::world::nav::NavWorld;
use crate::world::nav::ledges::{Ground, Leg, Platforms, STEP_HEIGHT, Standing, Then};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// In seconds.
const REVIEW_TIME: f32 = 0.25;
/// A target that has been off the ground for this many seconds is not in a jump, but on a ladder or in flight.
const LONGEST_JUMP: f32 = 1.5;
/// It takes off when a lift is this many metres from its stop, beyond what that goes in a step, or this many if it is
/// on another lift.
const STOP_TOLERANCE: f32 = 0.12;
const CHANGING_TOLERANCE: f32 = 0.7;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Route {
    pub leg: Option<Leg>,
    review_in: f32,
    /// The point that it goes by. It stays where it was while a target jumps, or the way would change with each gap.
    aim: Option<Vec2>,
    airborne_for: f32,
    /// That of the ledges that the leg was found on.
    #[serde(skip)]
    revision: Option<u32>,
}

impl Route {
    /// It keeps its aim.
    pub fn drop_leg(&mut self) {
        self.leg = None;
    }

    /// Brings the leg up to date, once in a step. Without `nav` it returns `None` if it needs that.
    pub fn review(
        &mut self,
        (goal, from): (&Goal, Standing),
        (platforms, actors, delta): (&Platforms, &ActorRegistry, f32),
        nav: Option<&mut NavWorld>,
    ) -> Option<()> {
        let lift = if let Ground::Lift(lift) = from.ground { Some(lift.id) } else { None };
        let has_changed =
            self.revision.replace(platforms.revision).is_some_and(|it| it != platforms.revision);
        // A walk ends at any edge by itself, but a jump may now lead nowhere.
        self.leg.take_if(|leg| {
            leg.stop.map(|it| it.lift) != lift || has_changed && matches!(leg.then, Then::Jump(..))
        });
        if self.leg.is_some() && self.review_in > delta {
            self.review_in -= delta;
            return Some(());
        }
        let (aim, airborne_for) = self.next_aim(goal, platforms, actors);
        let floor = platforms.floor_of(aim);
        let leg = match floor.filter(|floor| platforms.shares_floor(from, *floor)) {
            Some(floor) => Some(platforms.walk_to(floor, Then::Arrive)),
            None => nav?.next_leg(from, (floor, aim)),
        };
        (self.aim, self.airborne_for) = (Some(aim), airborne_for);
        if leg.is_some() {
            (self.leg, self.review_in) = (leg, REVIEW_TIME);
        }
        Some(())
    }

    fn next_aim(&self, goal: &Goal, platforms: &Platforms, actors: &ActorRegistry) -> (Vec2, f32) {
        let target = goal.quarry.filter(|quarry| quarry.1).and_then(|quarry| actors.living(quarry.0));
        let Some(actor) = target else { return (flat(goal.at) - platforms.origin, 0.0) };
        let (half_size, at) = (actor.shape.half_size, flat(actor.origin) - platforms.origin);
        let (feet, below) = (at + Vec2::Y * half_size.y, platforms.floor_of(at));
        let slack = STEP_HEIGHT + half_size.x.max(platforms.half_size().x);
        if below.is_some_and(|floor| floor.feet.y - feet.y < slack)
            && actor.last_velocity.z > -actor.velocity.x.abs() - 1.0
        {
            return (at, 0.0);
        }
        let is_over_the_same =
            |aim: Vec2| platforms.floor_of(aim).zip(below).is_some_and(|(a, b)| platforms.shares_floor(a, b));
        let kept = self.aim.filter(|aim| self.airborne_for < LONGEST_JUMP && !is_over_the_same(*aim));
        (kept.unwrap_or(at), self.airborne_for + REVIEW_TIME)
    }
}

/// Where the feet have to be for the end of a leg, with any lift where it is now.
pub(super) fn end_of(leg: &Leg, from: Standing) -> f32 {
    match (leg.stop, from.ground) {
        (Some(stop), Ground::Lift(lift)) => leg.x + lift.at.x - stop.at.x,
        _ => leg.x,
    }
}

/// Whether the lifts that a leg's jump is from and onto are where it needs them.
pub(super) fn may_take_off(leg: &Leg, platforms: &Platforms, delta: f32) -> bool {
    let Then::Jump(arc, onto) = &leg.then else { return false };
    let tolerance = if leg.stop.and(*onto).is_some() { CHANGING_TOLERANCE } else { STOP_TOLERANCE };
    [(leg.stop, 0.0), (*onto, arc.duration)].into_iter().all(|(stop, time)| {
        stop.is_none_or(|stop| {
            platforms.lift(stop.lift).is_some_and(|lift| {
                (lift.at + lift.velocity * time).distance(stop.at)
                    < tolerance + lift.velocity.length() * delta
            })
        })
    })
}
