//! Keeping a place behind a leader, and out of that one's way.

use crate::base::math::{Carried, at_height, flat, flat_distance};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::map::Services;
use crate::brain::state::{Decision, State};
use crate::brain::tactical::catching_up;
use crate::locomotion::{Go, Goal, Intent, Progress};
use crate::world::actors::Actor;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The places of a row, in radians from straight behind the leader. The first row is at this share of
/// `follow_distance`, and each other this many widths of a body further back.
const BEARINGS: [f32; 5] = [0.45, -0.45, 1.2, -1.2, 0.0];
const FIRST_ROW_SHARE: f32 = 0.7;
const ROW_WIDTHS: f32 = 2.0;
/// Its place is chosen again after this many seconds, and this many more for each metre to go.
const LEAST_INTERVAL: f32 = 0.25;
const INTERVAL_PER_METRE: f32 = 0.03;
/// It heads for where that place will be in this many seconds.
const LEAD_TIME: f32 = 0.4;
/// A slower leader stands still, in metres a second.
const LEAST_SPEED: f32 = 0.5;
/// Its speed for each metre to go, and its top speed as a multiple of `run_speed`.
const SPEED_PER_METRE: f32 = 2.0;
const SPRINT_RATIO: f32 = 1.5;
/// It steps aside for a leader who will touch it within this many seconds, by this many metres.
const YIELD_TIME: f32 = 0.6;
const YIELD_ROOM: f32 = 0.5;
/// It catches up after being cut off for this many seconds.
const CUT_OFF_TIME: f32 = 3.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Follow {
    place: Option<Vec3>,
    choose_in: f32,
    heading: Option<Vec2>,
    cut_off_time: f32,
}

impl State for Follow {
    fn carry(&mut self, carried: Carried) {
        self.place = self.place.map(carried);
    }

    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        let Some(leader) = blackboard.leader().and_then(|leader| context.actors.living(leader)) else {
            return Decision::finished("has no leader");
        };
        let (feet, motion, tactics) = (context.body.feet(), &context.config.motion, &context.config.tactics);
        let (distance, is_walking) =
            (flat_distance(leader.feet(), feet), leader.velocity.length() > LEAST_SPEED);
        let is_near = distance < tactics.follow_distance * 2.0;
        blackboard.post.is_leashed &= !is_near;
        if is_walking || self.heading.is_none() {
            self.heading =
                if is_walking { leader.velocity } else { flat(leader.feet() - feet) }.try_normalize();
        }
        let sprint = motion.run_speed * SPRINT_RATIO;
        if let Some(way) = way_aside(leader, context) {
            (self.place, self.choose_in) = (None, LEAST_INTERVAL);
            let speed = leader.velocity.length().max(motion.run_speed).min(sprint);
            return Decision::Act(Intent { go: Go::Along(way), speed, ..Intent::REST });
        }
        self.choose_in -= context.delta;
        if self.choose_in <= 0.0 {
            self.choose_in = LEAST_INTERVAL + distance.min(30.0) * INTERVAL_PER_METRE;
            let (place, slack) = self.formation_place(leader, context);
            let is_settled = self.place.is_none_or(|place| context.trip.has_ended_at(place));
            let stays = is_settled
                && distance <= tactics.follow_distance + slack
                && (leader.feet().y - feet.y).abs() < 2.0 + motion.cruising_height();
            self.place = (!stays).then_some(place);
            let is_lost = distance > tactics.catch_up_distance || self.cut_off_time > CUT_OFF_TIME;
            if is_lost && tactics.catch_up_distance > 0.0 {
                self.place = Some(place);
                return Decision::Ask;
            }
        }
        let is_cut_off = !is_near && matches!(context.trip.progress, Progress::Unreachable | Progress::Stuck);
        self.cut_off_time = if is_cut_off { self.cut_off_time + context.delta } else { 0.0 };
        self.walk(context)
    }

    fn serve(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        services: &mut Services,
    ) -> Decision {
        let leader = blackboard.leader().and_then(|leader| context.actors.living(leader));
        if let Some(feet) = leader
            .zip(self.place)
            .and_then(|(leader, place)| catching_up::place_beside(leader, place, context, services))
        {
            blackboard.events.push_back(Event::CaughtUp(feet));
            (self.place, self.cut_off_time) = (None, 0.0);
        }
        self.walk(context)
    }
}

impl Follow {
    fn walk(&self, context: &TickContext) -> Decision {
        let (Some(place), motion) = (self.place, &context.config.motion) else { return Decision::REST };
        let speed = (flat_distance(place, context.body.feet()) * SPEED_PER_METRE).max(motion.walk_speed);
        Decision::Act(Intent::go(Goal::place(place), speed.min(motion.run_speed * SPRINT_RATIO)))
    }

    /// With how far that is behind the first row.
    fn formation_place(&self, leader: &Actor, context: &TickContext) -> (Vec3, f32) {
        let rank = context.board.standing(context.body.id).follower_rank as usize;
        let slack = (rank / BEARINGS.len()) as f32 * context.body.shape.radius * 2.0 * ROW_WIDTHS;
        let first_row = (context.config.tactics.follow_distance * FIRST_ROW_SHARE)
            .max(leader.contact_distance(context.body) + YIELD_ROOM);
        let back = Vec2::from_angle(BEARINGS[rank % BEARINGS.len()]).rotate(-self.heading.unwrap_or(Vec2::X));
        let (offset, access) =
            (back * (first_row + slack) + leader.velocity * LEAD_TIME, context.access.with_doors_shut());
        let start = context.nav.locate(leader.feet(), access);
        let on_mesh = context.nav.slide(start, offset, access).map(|spot| spot.at);
        (on_mesh.unwrap_or(start.at + at_height(offset, context.config.motion.cruising_height())), slack)
    }
}

/// To a side if there is room, and else on ahead.
fn way_aside(leader: &Actor, context: &TickContext) -> Option<Vec2> {
    let (body, offset) = (context.body, flat(context.body.origin - leader.origin));
    let (heading, speed) = leader.velocity.normalize_and_length();
    let (ahead, beside, width) =
        (offset.dot(heading), heading.perp_dot(offset), leader.contact_distance(body));
    let is_in_the_way = speed > LEAST_SPEED
        && (0.0..width + YIELD_ROOM + speed * YIELD_TIME).contains(&ahead)
        && beside.abs() < width + YIELD_ROOM * 0.5
        && (body.feet().y - leader.feet().y).abs() < leader.shape.height;
    is_in_the_way.then(|| {
        let has_room = |side: &f32| {
            let step = heading.perp() * ((width + YIELD_ROOM) * side - beside);
            context.nav.has_floor_along(context.spot, step, context.access.with_doors_shut())
        };
        [beside.signum(), -beside.signum()]
            .into_iter()
            .find(has_room)
            .map_or(heading, |side| heading.perp() * side)
    })
}
