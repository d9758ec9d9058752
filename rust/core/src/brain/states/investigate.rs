//! Going to look at a place, then searching the hiding places around it.

use crate::base::math::{Carried, at_height, flat, flat_distance, forward_of};
use crate::brain::blackboard::{Blackboard, Lead};
use crate::brain::context::TickContext;
use crate::brain::map::Services;
use crate::brain::state::{Decision, State};
use crate::locomotion::{Goal, Intent};
use crate::tactics::PositionQuery;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How long it looks around at each place, in seconds.
const LOOK_AROUND_TIME: f32 = 1.2;
/// How far it turns its head to either side, in radians.
const GLANCE: f32 = 1.1;
/// It looks at a place from this near, in metres.
const NEAR_ENOUGH: f32 = 0.8;
/// The places that are scored for each leg of a search.
const CANDIDATES: usize = 16;
/// A place within this many metres of one that was visited counts as searched.
const SEARCHED_RADIUS: f32 = 3.0;
const MOST_VISITED: usize = 16;

/// A lead that has moved less than this is the same one, in metres.
const SAME_LEAD: f32 = 1.0;
/// The share of the search radius within which no place is tried.
const INNER_RADIUS_RATIO: f32 = 0.25;
/// A place is hidden if it cannot see this high above it, in metres. It is this far inside its leash.
const HIDING_HEIGHT: f32 = 0.5;
const LEASH_MARGIN: f32 = 1.0;
/// The scores of a place. Lying straight along the target's heading scores 1.
const HIDDEN_SCORE: f32 = 2.0;
const SEARCHED_SCORE: f32 = -4.0;
const SCORE_PER_RADIUS: f32 = -0.5;
/// A walk is given up after this many seconds, and this many times the straight walk.
const WALK_PATIENCE: f32 = 10.0;
const DETOUR_RATIO: f32 = 4.0;
/// That walk is timed at no less than this, in metres a second.
const LEAST_ASSUMED_SPEED: f32 = 0.5;
/// A smaller search radius is scored as this one, in metres.
const LEAST_SCORED_RADIUS: f32 = 1.0;

/// The names of these variants and fields, and of those below, are part of the saved format.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Leg {
    #[default]
    Choosing,
    Walking {
        to: Vec3,
        time_left: f32,
    },
    Looking {
        yaw: f32,
        time_left: f32,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Investigate {
    lead: Option<Lead>,
    leg: Leg,
    /// Runs from its arrival at the lead.
    search_left: Option<f32>,
    visited: Vec<Vec3>,
}

impl State for Investigate {
    fn carry(&mut self, carried: Carried) {
        let leg = if let Leg::Walking { to, .. } = &mut self.leg { Some(to) } else { None };
        let places = self.visited.iter_mut().chain(leg).chain(self.lead.as_mut().map(|lead| &mut lead.at));
        places.for_each(|place| *place = carried(*place));
    }

    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        let (body, motion) = (context.body, &context.config.motion);
        if let Some(lead) = blackboard.lead.take().or(self.lead.is_none().then(|| Lead::place(body.feet()))) {
            // A suspect who has barely moved is no reason to plan a new path.
            let is_old = matches!(self.leg, Leg::Walking { to, .. } if self.search_left.is_none() && to.distance(lead.at) < SAME_LEAD);
            if !is_old {
                *self = Self { lead: Some(lead), leg: walk_to(lead.at, context), ..Self::default() };
            }
        }
        self.search_left = self.search_left.map(|time_left| time_left - context.delta);
        if self.search_left.is_some_and(|time_left| time_left <= 0.0) {
            return Decision::finished("found nothing");
        }
        match &mut self.leg {
            Leg::Walking { to, time_left } if *time_left > 0.0 && !context.trip.has_ended_at(*to) => {
                *time_left -= context.delta;
                let runs = self.search_left.is_none() && self.lead.is_some_and(|lead| lead.is_hot);
                let goal = Goal { within: NEAR_ENOUGH, ..Goal::place(*to) };
                return Decision::Act(Intent::go(
                    goal,
                    if runs { motion.run_speed } else { motion.walk_speed },
                ));
            }
            Leg::Walking { .. } => {
                self.search_left.get_or_insert(context.config.hunt.search_time);
                self.visited.drain(..self.visited.len().saturating_sub(MOST_VISITED));
                self.visited.push(body.feet());
                self.leg = Leg::Looking { yaw: body.yaw, time_left: LOOK_AROUND_TIME };
            }
            Leg::Looking { yaw, time_left } if *time_left > 0.0 => {
                *time_left -= context.delta;
                let glance = GLANCE * (*time_left / LOOK_AROUND_TIME * std::f32::consts::TAU).sin();
                let ahead = body.origin + at_height(forward_of(*yaw + glance), 0.0);
                return Decision::Act(Intent { face_at_rest: Some(ahead), ..Intent::REST });
            }
            Leg::Looking { .. } => self.leg = Leg::Choosing,
            Leg::Choosing => return Decision::Ask,
        }
        Decision::REST
    }

    fn serve(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        services: &mut Services,
    ) -> Decision {
        if services.nav.budget.allows_search() {
            let place = self.likeliest_place(blackboard, context, services);
            self.leg = walk_to(place, context);
            if let Some(own) = blackboard.tactical.as_mut().filter(|own| own.squad.is_some()) {
                services.claims.push(*own.search_place.insert(place));
            }
        }
        Decision::REST
    }
}

impl Investigate {
    /// Out of its view, not yet searched, near, and the way that the target was going.
    fn likeliest_place(
        &self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        services: &mut Services,
    ) -> Vec3 {
        let (body, config, radius) = (context.body, context.config, context.config.hunt.search_radius);
        let claims = context.board.claims_of_others(body.id).chain(services.claims.iter().copied());
        let taken: Vec<_> =
            context.board.standing(body.id).squad.map(|_| claims.collect()).unwrap_or_default();
        let (lead, random) = (self.lead.unwrap_or(Lead::place(body.feet())), &mut blackboard.random);
        let candidates = (0..CANDIDATES).map(|_| {
            let wanted =
                flat(lead.at) + random.direction() * random.between(radius * INNER_RADIUS_RATIO, radius);
            services.nav.reachable_near(context.spot, wanted, context.access)
        });
        let score = |place: &Vec3| {
            let is_hidden = !services.rays.is_clear(
                body.eyes(),
                *place + Vec3::Y * HIDING_HEIGHT,
                config.senses.sight_mask,
            );
            let is_searched = self.visited.iter().any(|visited| visited.distance(*place) < SEARCHED_RADIUS)
                || taken.iter().any(|taken| taken.distance(*place) < SEARCHED_RADIUS.max(radius * 0.5));
            HIDDEN_SCORE * f32::from(is_hidden)
                + SEARCHED_SCORE * f32::from(is_searched)
                + flat(*place - lead.at).normalize_or_zero().dot(lead.heading)
                + SCORE_PER_RADIUS * flat_distance(*place, body.origin) / radius.max(LEAST_SCORED_RADIUS)
        };
        let is_allowed = |place: &Vec3| blackboard.post.is_within_leash(*place, -LEASH_MARGIN, config);
        PositionQuery::over(candidates).filter(is_allowed).score(score).best().unwrap_or(body.feet())
    }
}

/// A walk that takes far longer than it should is given up.
fn walk_to(to: Vec3, context: &TickContext) -> Leg {
    let time_left = WALK_PATIENCE
        + DETOUR_RATIO * to.distance(context.body.feet())
            / context.config.motion.walk_speed.max(LEAST_ASSUMED_SPEED);
    Leg::Walking { to, time_left }
}

#[cfg(test)]
mod tests {
    use crate::brain::Event;
    use crate::config::StateId;
    use crate::config::{AfterLosing, Config};
    use crate::testing::*;
    use glam::Vec3;

    fn searcher(search_time: f32) -> Config {
        let mut config = sentry();
        (config.hunt.after_losing, config.hunt.search_time, config.senses.memory_time) =
            (AfterLosing::Search, search_time, 0.5);
        config
    }

    #[test]
    fn it_follows_the_trail_and_not_the_target_then_goes_back() {
        let mut world = TestWorld::new(80.0, &[wall(15.0, 0.0, 1.0, 40.0, 3.0)]);
        let (player, guard) =
            (world.add_player(point(0.0, -8.0)), world.add_agent(Vec3::ZERO, searcher(8.0)));
        world.until_state(guard, StateId::Pursuit, 0.3);
        world.move_player(player, point(17.0, -8.0));
        world.until_state(guard, StateId::Investigate, 1.0);
        assert_eq!(world.brain(guard).destination(), Some(point(0.0, -8.0)));
        world.run_with(25.0, |world| assert!(world.position(guard).x < 9.0));
        assert_eq!(
            world.states_of(guard),
            [StateId::Pursuit, StateId::Investigate, StateId::Returning, StateId::Idle]
        );
        let changes = world.times_of(guard, |event| matches!(event, Event::StateChanged { .. }));
        assert_within(changes[2] - changes[1], 8.0..=10.5);
        assert_within(world.position(guard).length(), 0.0..=0.2);
    }

    #[test]
    fn a_search_looks_behind_cover() {
        let finds_hider = |seed: &u64| {
            let side = if seed.is_multiple_of(2) { 1.0 } else { -1.0 };
            let mut world = TestWorld::new(60.0, &[wall(4.0 * side, -8.0, 1.0, 4.0, 3.0)]);
            let (player, guard) =
                (world.add_player(point(0.0, -8.0)), world.add_agent(point(0.0, -2.0), searcher(12.0)));
            world.agent(guard).restart(*seed);
            world.until_state(guard, StateId::Pursuit, 0.3);
            world.move_player(player, point(25.0, 25.0));
            world.until(3.0, |world| world.position(guard).z < -7.0);
            world.move_player(player, point(5.2 * side, -8.0));
            world.run(12.0);
            world.brain(guard).target().is_some()
        };
        assert_within((1..=20).filter(finds_hider).count(), 16..=20);
    }
}
