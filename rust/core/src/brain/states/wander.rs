//! Visiting a spot, or else walking to a random point that it can walk back from. On a ledge it paces.

use crate::base::math::{Bounds, Carried, at_height, flat, forward_of};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::map::Services;
use crate::brain::state::{Decision, State};
use crate::brain::visits::{self, Progress};
use crate::config::{Roam, WanderAnchor};
use crate::locomotion::{Goal, Intent};
use crate::tactics::PositionQuery;
use crate::world::nav::NavWorld;
use glam::Vec3;
use serde::{Deserialize, Serialize};

const TRIES: usize = 8;
/// How far a wall may displace a point before another is tried, in metres.
const GOOD_FIT: f32 = 0.3;
/// The metres of displacement that a metre outside the limits counts as.
const EXCESS_WEIGHT: f32 = 1e3;
/// A point may be this far outside the limits, and staying put counts as this far, in metres.
const FREE_EXCESS: f32 = 0.01;
const STAYING_EXCESS: f32 = 0.1;
/// It wanders within this share of its leash.
const LEASH_SHARE: f32 = 0.9;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wander {
    pub destination: Option<Vec3>,
    pub elapsed: f32,
    #[serde(default)]
    pub is_visiting: bool,
}

impl Wander {
    fn walk(&mut self, context: &TickContext) -> Decision {
        self.elapsed += context.delta;
        let go = |at| Intent::go(Goal::place(at), context.config.motion.walk_speed);
        Decision::Act(self.destination.map_or(Intent::REST, go))
    }
}

impl State for Wander {
    fn carry(&mut self, carried: Carried) {
        self.destination = self.destination.map(carried);
    }

    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if blackboard.post.is_under_way() {
            return Decision::finished("has a goal");
        }
        let config = context.config;
        if self.destination.is_none() && (self.is_visiting || !config.behaviour.activities.is_empty()) {
            if !std::mem::replace(&mut self.is_visiting, true) {
                visits::begin(None, config.motion.walk_speed, blackboard);
            }
            match visits::update(blackboard, context) {
                Progress::Going(intent) => return Decision::Act(intent),
                Progress::Done => return Decision::finished("is done with its spot"),
                Progress::Failed(reason) if config.roam.wander_radius == 0.0 => {
                    return Decision::finished(reason);
                }
                Progress::Failed(_) => {}
            }
        }
        match self.destination {
            None => Decision::Ask,
            Some(at) if context.trip.has_ended_at(at) => Decision::finished(context.trip.outcome()),
            Some(_) if self.elapsed >= context.config.roam.wander_timeout => {
                Decision::finished("wander_timeout passed")
            }
            Some(_) => self.walk(context),
        }
    }

    fn serve(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        services: &mut Services,
    ) -> Decision {
        self.destination =
            services.nav.budget.allows_search().then(|| pick_destination(blackboard, context, services.nav));
        self.walk(context)
    }
}

fn pick_destination(blackboard: &mut Blackboard, context: &TickContext, nav: &mut NavWorld) -> Vec3 {
    let roam = &context.config.roam;
    let feet = context.body.feet();
    let home = blackboard.post.home.map_or(feet, |home| home.at);
    let centre = flat(if roam.wander_anchor == WanderAnchor::Home { home } else { feet });
    let limits = limits(roam, home);
    let outer = roam.wander_radius.max(roam.wander_radius_min);
    let inner = roam.wander_radius.min(roam.wander_radius_min);

    let leash = Some(context.config.hunt.leash_distance).filter(|leash| *leash > 0.0).unwrap_or(f32::MAX);
    if let Some(ledges) = nav.ledges() {
        let left = (centre.x - outer).max(limits.min.x).max(home.x - leash * LEASH_SHARE);
        let right = (centre.x + outer).min(limits.max.x).min(home.x + leash * LEASH_SHARE);
        return ledges.pace(feet, forward_of(context.body.yaw).x, [left, right]).unwrap_or(feet);
    }
    let excess = |point: Vec3| {
        limits.nearest(point).distance(point)
            + (flat(point).distance(centre) - outer).max(0.0)
            + (flat(point - home).length() - leash * LEASH_SHARE).max(0.0)
    };
    // Staying put is the answer of last resort, and only for someone already inside the limits.
    let stay = (context.spot.at, EXCESS_WEIGHT * (excess(context.spot.at) + STAYING_EXCESS));
    let candidates = (0..TRIES).map(|_| {
        let wanted = centre + blackboard.random.in_ring(inner, outer);
        let allowed = flat(limits.nearest(at_height(wanted, feet.y)));
        let point = nav.reachable_near(context.spot, allowed, context.access.with_doors_shut());
        (point, flat(point).distance(wanted) + EXCESS_WEIGHT * (excess(point) - FREE_EXCESS).max(0.0))
    });
    let query = PositionQuery::over([stay].into_iter().chain(candidates)).score(|(_, misfit)| -misfit);
    query.good_enough(-GOOD_FIT).map_or(stay.0, |best| best.0)
}

fn limits(roam: &Roam, home: Vec3) -> Bounds {
    let Bounds { min, max } = roam.wander_box;
    let limited = min.cmplt(max);
    Bounds {
        min: Vec3::select(limited, home + min, Vec3::MIN),
        max: Vec3::select(limited, home + max, Vec3::MAX),
    }
}

#[cfg(test)]
mod tests {
    use crate::base::math::Bounds;
    use crate::config::StateId;
    use crate::config::{Roam, WanderAnchor};
    use crate::testing::*;
    use glam::Vec3;

    /// The start and the destination of each walk.
    fn walks(home: Vec3, walls: &[Bounds], roam: Roam) -> Vec<(Vec3, Vec3)> {
        let (mut world, mut config) = (TestWorld::new(40.0, walls), sentry());
        (config.roam, config.motion.walk_speed) =
            (Roam { idle_time_min: 0.1, idle_time_max: 0.1, ..roam }, 6.0);
        let wanderer = world.add_agent(home, config);
        let walk = |_| {
            world.until_state(wanderer, StateId::Wander, 0.2);
            let walk = (world.position(wanderer), world.brain(wanderer).destination().unwrap());
            world.until_state(wanderer, StateId::Idle, 5.0);
            assert_eq!(world.brain(wanderer).reason(), "arrived");
            walk
        };
        (0..30).map(walk).collect()
    }

    #[test]
    fn it_picks_only_places_that_it_can_reach() {
        let block = wall(-5.0, 0.0, 5.0, 5.0, 3.0);
        for (from, to) in walks(Vec3::ZERO, &[wall(3.0, 0.0, 1.0, 40.0, 3.0), block], Roam::default()) {
            assert!(to.x < 2.5 && block.nearest(to) != to, "{to}");
            assert_within(from.distance(to), 0.0..=10.1);
        }
    }

    #[test]
    fn it_stays_round_its_home_or_in_its_box() {
        let home = point(10.0, 0.0);
        for (_, to) in walks(
            home,
            &[],
            Roam { wander_anchor: WanderAnchor::Home, wander_radius: 3.0, ..Roam::default() },
        ) {
            assert_within(to.distance(home), 0.0..=3.05);
        }
        for (_, to) in
            walks(home, &[], Roam { wander_box: wall(0.0, 0.0, 4.0, 12.0, 0.0), ..Roam::default() })
        {
            assert_within(to.x, 7.95..=12.05);
            assert_within(to.z, -6.05..=6.05);
        }
    }
}
