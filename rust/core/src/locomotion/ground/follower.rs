//! Keeps a path to the goal up to date, and says which way leads along it.

use crate::base::ids::ActorId;
use crate::base::math::{Bounds, flat, flat_distance};
use crate::base::names::Rename;
use crate::locomotion::intent::Goal;
use crate::locomotion::step::Progress;
use crate::world::nav::mesh::{NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use crate::world::nav::path::{Path, PathEnd, Waypoint, is_large};
use crate::world::nav::{NavView, NavWorld, PathRequest, Planned};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// From this near, a corner is cut as soon as the one after it is in view. In metres.
const SHORTCUT_DISTANCE: f32 = 4.0;
/// It jumps from this near to the start of a link, in metres.
const TAKE_OFF_DISTANCE: f32 = 0.4;
/// A path that ends more than this many metres from its goal did not reach it.
const REACHED_DISTANCE: f32 = 1.0;

/// The wait between two checks of a path, in seconds.
const CHECK_WAIT_PER_METRE: f32 = 0.04;
const SHORTEST_CHECK_WAIT: f32 = 0.15;
const LONGEST_CHECK_WAIT: f32 = 0.6;
/// How far the goal of a straight path may move before it is planned again, in metres.
const STRAIGHT_GOAL_DRIFT: f32 = 0.05;
/// For any other path that is this share of its length, and at least this many metres.
const GOAL_DRIFT_SHARE: f32 = 0.1;
const LEAST_GOAL_DRIFT: f32 = 0.3;
/// A partial path is extended once it is down to this many corners and, on a large mesh, this many metres.
const LEAST_CORNERS_AHEAD: usize = 2;
const LEAST_LENGTH_AHEAD: f32 = 12.0;
/// The end of a path is always reached from this near, in metres.
const LEAST_ARRIVAL_DISTANCE: f32 = 0.1;
/// With no navmesh to look along, a corner is passed from this near, in metres.
const BLIND_PASSING_DISTANCE: f32 = 0.25;
/// Within this many steps of a corner, a shortcut is looked for in every tick.
const LOOK_AHEAD_STEPS: f32 = 2.0;
/// From this near, a corner is passed whatever is in view, in metres.
const AT_CORNER: f32 = 0.05;
/// A corner is cut across ground of another cost only if the path crosses that too, and from this near.
/// In metres.
const COSTLY_SHORTCUT_DISTANCE: f32 = 0.5;
/// A change matters to a path if going by way of it is at most this much longer, in metres.
const DETOUR_SLACK: f32 = 1.0;

pub(super) enum Lead {
    Stop(Progress),
    Walk {
        direction: Vec2,
        distance: f32,
        height: f32,
        on_last_leg: bool,
    },
    /// Across a placed link to here, and between the ends of a jump that was found.
    Cross(Vec3),
    Jump([Vec3; 2]),
    /// At the start of a link to here, which leads through a shut door.
    Knock(Vec3),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Follower {
    path: Path,
    planned_for: Option<Vec3>,
    target: Option<ActorId>,
    is_straight: bool,
    must_plan: bool,
    has_told_of_block: bool,
    check_in: f32,
    /// The length of the path beyond its next waypoint.
    length_after_next: f32,
}

impl Follower {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn rename(&mut self, rename: Rename) {
        self.target = self.target.map(rename);
    }

    /// As [`NavMesh::relocate`].
    pub fn relocate(&mut self, mesh: &NavMesh, access: Access) -> bool {
        self.is_straight || self.path.relocate(mesh, access)
    }

    pub fn stop(&mut self) {
        (self.planned_for, self.has_told_of_block) = (None, false);
        self.path.clear();
    }

    /// The path stays in use until a new one is ready.
    pub fn plan_again_in(&mut self, time: f32) {
        self.check_in = if self.must_plan { self.check_in.min(time) } else { time };
        self.must_plan = true;
    }

    /// Whether the edits since that revision may have blocked its path, or opened a shorter one.
    pub fn is_affected(&self, mesh: &NavMesh, since: u32, spot: NavPoint) -> bool {
        let Some(goal) = self.planned_for else { return false };
        let length = self.path.length_from(spot.at) + DETOUR_SLACK;
        let is_on_the_way = |area: &Bounds| {
            [spot.at, goal].map(|end| flat_distance(area.nearest(end), end)).iter().sum::<f32>() <= length
        };
        self.path.end != PathEnd::AtGoal
            || self.path.ahead().is_empty()
            || mesh.has_changed(since, is_on_the_way)
    }

    pub fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        self.planned_for = self.planned_for.map(&carried);
        self.path.carry(carried);
    }

    /// True once for each time that a solid cuts it off from its goal.
    pub fn take_news_of_block(&mut self) -> bool {
        !std::mem::replace(&mut self.has_told_of_block, true)
    }

    pub fn remaining(&self, next_distance: f32) -> f32 {
        next_distance + self.length_after_next
    }

    /// Whether the path has to be planned again, by [`Self::plan`].
    #[inline]
    pub fn needs_path(
        &mut self,
        goal: &Goal,
        spot: NavPoint,
        access: Access,
        delta: f32,
        nav: &NavView,
    ) -> bool {
        self.check_in -= delta;
        let target = goal.target();
        let is_another_place = target.is_none() && self.planned_for.is_some_and(|planned| planned != goal.at);
        if std::mem::replace(&mut self.target, target) != target || is_another_place {
            self.stop();
        }
        let ran_out = self.path.is_partial() && self.path.ahead().is_empty();
        if self.planned_for.is_some() && self.check_in > 0.0 && !ran_out {
            return false;
        }
        let is_outdated = self.is_outdated(goal, spot, access, nav);
        if !is_outdated {
            self.schedule_check(spot);
        }
        is_outdated
    }

    pub fn plan(
        &mut self,
        goal: &Goal,
        spot: NavPoint,
        access: Access,
        nav: &mut NavWorld,
        is_airborne: impl FnOnce() -> bool,
    ) {
        let planned = nav.plan(
            PathRequest { from: spot, to: goal.at, access, target: goal.quarry },
            is_airborne,
            &mut self.path,
        );
        if planned != Planned::Deferred {
            (self.planned_for, self.is_straight, self.must_plan) =
                (Some(goal.at), planned == Planned::Straight, false);
            self.has_told_of_block &= self.path.end == PathEnd::Blocked;
            self.measure();
            self.schedule_check(spot);
        }
    }

    fn schedule_check(&mut self, spot: NavPoint) {
        self.check_in = (self.path.length_from(spot.at) * CHECK_WAIT_PER_METRE)
            .clamp(SHORTEST_CHECK_WAIT, LONGEST_CHECK_WAIT);
    }

    fn is_outdated(&self, goal: &Goal, spot: NavPoint, access: Access, nav: &NavView) -> bool {
        let Some(planned_for) = self.planned_for.filter(|_| !self.must_plan) else { return true };
        let tolerance = if self.is_straight {
            STRAIGHT_GOAL_DRIFT
        } else {
            (self.length_after_next * GOAL_DRIFT_SHARE).max(LEAST_GOAL_DRIFT)
        };
        let pushed_off_path = || match (nav.mesh_under(spot), self.path.ahead().first()) {
            (Some(mesh), Some(next)) => !mesh.is_straight_walk(spot, next.spot, access),
            _ => false,
        };
        // There a path may be one long leg, and each new one takes a search.
        let has_far_to_go = || {
            nav.mesh.as_deref().is_some_and(is_large)
                && self.path.length_from(spot.at) - self.path.length_beyond > LEAST_LENGTH_AHEAD
        };
        planned_for.distance(goal.at) > tolerance
            || self.path.is_partial() && self.path.ahead().len() <= LEAST_CORNERS_AHEAD && !has_far_to_go()
            || pushed_off_path()
    }

    /// The link may have been switched off since the path was planned.
    fn take_off(&mut self, ends: [Vec3; 2], access: Access, nav: &NavView) -> Lead {
        // Without a mesh, the server has said that there is a link.
        let jumper = |access| {
            nav.mesh.as_ref().map_or(Some(0), |mesh| Some(mesh.link_between(ends, access)?.jumper()))
        };
        if let Some(jumper) = jumper(access.with_doors_shut()) {
            self.path.advance();
            self.advance();
            if jumper == 0 { Lead::Cross(ends[1]) } else { Lead::Jump(ends) }
        } else if jumper(access).is_some() {
            Lead::Knock(ends[1])
        } else {
            self.stop();
            Lead::Stop(Progress::AwaitingRoute)
        }
    }

    fn measure(&mut self) {
        self.length_after_next =
            self.path.ahead().first().map_or(0.0, |next| self.path.length_from(next.spot.at));
    }

    fn advance(&mut self) {
        self.path.advance();
        self.measure();
    }

    /// `step` is how far the body goes in a tick. Looking for shortcuts costs a trace, so it is
    /// done only `thoroughly` or at the corner itself.
    pub fn lead(
        &mut self,
        goal: &Goal,
        spot: NavPoint,
        access: Access,
        step: f32,
        thoroughly: bool,
        nav: &NavView,
    ) -> Lead {
        if self.planned_for.is_none() {
            return Lead::Stop(Progress::AwaitingRoute);
        }
        loop {
            let (next, after) = match *self.path.ahead() {
                [] if self.path.is_partial() => return Lead::Stop(Progress::AwaitingRoute),
                [] => return Lead::Stop(Progress::Unreachable),
                [next] => (next, None),
                [next, after, ..] => (next, Some(after)),
            };
            let point = if self.is_straight { goal.at } else { next.spot.at };
            let offset = flat(point - spot.at);
            let distance = offset.length();
            let on_last_leg = after.is_none() && !self.path.is_partial();
            if on_last_leg {
                if distance <= arrival_distance(goal, point) {
                    return Lead::Stop(arrival(goal, point, self.path.end));
                }
            } else if let Some(landing) = after.filter(|after| after.by_link) {
                if distance <= TAKE_OFF_DISTANCE {
                    return self.take_off([next.spot.at, landing.spot.at], access, nav);
                }
            } else if is_passed(distance, (next, after), spot, access, step, thoroughly, nav) {
                self.advance();
                continue;
            }
            return Lead::Walk { direction: offset / distance, distance, height: point.y, on_last_leg };
        }
    }
}

/// A path to this goal that ends at `end` is over from this near to that.
#[inline]
pub(crate) fn arrival_distance(goal: &Goal, end: Vec3) -> f32 {
    (goal.within - flat_distance(end, goal.at)).max(LEAST_ARRIVAL_DISTANCE)
}

/// What has come of a trip, once its path is over.
pub(crate) fn arrival(goal: &Goal, end: Vec3, why: PathEnd) -> Progress {
    match why {
        _ if flat_distance(end, goal.at).max((end.y - goal.at.y).abs()) <= REACHED_DISTANCE => {
            Progress::Arrived
        }
        PathEnd::Blocked => Progress::Stuck,
        _ => Progress::Unreachable,
    }
}

fn is_passed(
    distance: f32,
    (next, after): (Waypoint, Option<Waypoint>),
    spot: NavPoint,
    access: Access,
    step: f32,
    thoroughly: bool,
    nav: &NavView,
) -> bool {
    let (Some(mesh), Some(after)) = (nav.mesh_under(spot), after) else {
        return distance <= step.max(BLIND_PASSING_DISTANCE);
    };
    let worth_a_look = distance <= step * LOOK_AHEAD_STEPS || thoroughly && distance <= SHORTCUT_DISTANCE;
    distance <= AT_CORNER
        || worth_a_look && {
            let shortcut = mesh.trace(spot, flat(after.spot.at), access);
            let must_cross = || {
                let corner = mesh.trace(spot, flat(next.spot.at), access).end;
                distance <= COSTLY_SHORTCUT_DISTANCE
                    && mesh.trace(corner, flat(after.spot.at), access).cost_changed
            };
            shortcut.reaches(after.spot) && (!shortcut.cost_changed || must_cross())
        }
}
