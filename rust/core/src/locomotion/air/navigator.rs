//! Keeps a flier's way to its goal up to date: straight, along a route that another has found, or by a search.

use super::flight::Flight;
use super::search::Search;
use crate::locomotion::airspace::octree::{Octree, PLANNING_AGE};
use crate::locomotion::airspace::sky::{Airspace, Route, SearchSlots};
use crate::locomotion::intent::Goal;
use crate::locomotion::step::Progress;
use crate::world::rays::Rays;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// In radii. A straight way is checked for its width this far ahead, and beyond that by a ray.
const LOOK_AHEAD: f32 = 30.0;
/// A route serves while the goal stays within this many metres, or this share of its distance.
const LEAST_DRIFT: f32 = 1.5;
const DRIFT_SHARE: f32 = 0.2;
/// The cells that a search visits at the most: for each metre to a place, and in all.
const VISITS_PER_METRE: f32 = 3000.0;
const VISITS: (usize, usize) = (15_000, 80_000);
/// The points further along a route that are tried as a short cut.
const SKIPS: [usize; 5] = [24, 12, 6, 3, 1];

#[derive(Clone, Default, Serialize, Deserialize)]
enum Way {
    #[default]
    Unknown,
    Straight,
    /// With the number of the next point.
    Along(Route, usize),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Navigator {
    way: Way,
    #[serde(skip)]
    search: Option<Box<Search>>,
    /// From the goal to where its centre should go, and how far its volume has moved that.
    lift: Vec3,
    shortfall: f32,
    /// The way that it took has been blocked, so another's old one will not do.
    distrusts_routes: bool,
}

/// Where to fly next. With the progress that getting there means, if the way ends there.
pub(super) struct Lead {
    pub point: Vec3,
    pub end: Option<Progress>,
}

fn is_open(tree: &mut Octree, from: Vec3, to: Vec3, rays: &mut dyn Rays) -> bool {
    let near = from.move_towards(to, tree.radius * LOOK_AHEAD);
    rays.is_clear(from, to, tree.mask) && tree.trace(from, near, rays) == near
}

impl Navigator {
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub fn has_way(&self) -> bool {
        !matches!(self.way, Way::Unknown)
    }

    pub fn is_straight(&self) -> bool {
        matches!(self.way, Way::Straight)
    }

    pub fn ahead(&self) -> &[Vec3] {
        if let Way::Along(route, next) = &self.way { &route.points[*next..] } else { &[] }
    }

    pub fn give_up_way(&mut self) {
        (self.way, self.distrusts_routes) = (Way::Unknown, true);
    }

    pub fn lead(&self, goal: &Goal, flight: &Flight) -> Option<Lead> {
        let end = |is_there| {
            Some(if is_there && self.shortfall < LEAST_DRIFT {
                Progress::Arrived
            } else {
                Progress::Unreachable
            })
        };
        match &self.way {
            Way::Unknown => None,
            Way::Straight => {
                Some(Lead { point: flight.stopping_point(goal, goal.at + self.lift), end: end(true) })
            }
            Way::Along(route, next) => Some(Lead {
                point: route.points[*next],
                end: end(route.is_complete).filter(|_| next + 1 == route.points.len()),
            }),
        }
    }

    pub fn pass_point(&mut self) {
        if let Way::Along(route, next) = &mut self.way {
            *next = (*next + 1).min(route.points.len() - 1);
        }
    }

    pub fn review(
        &mut self,
        goal: &Goal,
        flight: &Flight,
        space: &mut Airspace,
        slots: &mut SearchSlots,
        rays: &mut dyn Rays,
    ) {
        let (centre, wanted) = (flight.centre(), flight.aim_for(goal, rays));
        let aim = flight.confined(wanted);
        (self.lift, self.shortfall) =
            (aim - goal.at, if goal.target().is_some() { 0.0 } else { wanted.distance(aim) });
        let stop = flight.stopping_point(goal, aim);
        if is_open(&mut space.tree, centre, stop, rays)
            && (stop == aim || rays.is_clear(stop, aim, flight.mask))
        {
            return (self.way, self.search) = (Way::Straight, None);
        }
        let drift = LEAST_DRIFT.max(aim.distance(centre) * DRIFT_SHARE);
        let (now, range) = (space.tree.now, space.tree.radius * LOOK_AHEAD);
        let serves = |route: &Route| {
            route.goal.distance(aim) < drift && (route.is_complete || now - route.made_at < PLANNING_AGE)
        };
        let is_outdated = match &mut self.way {
            Way::Along(route, next) => {
                let further =
                    SKIPS.into_iter().map(|skip| *next + skip).filter(|index| *index < route.points.len());
                let mut near = further.filter(|index| route.points[*index].distance(centre) < range);
                *next = near
                    .find(|index| is_open(&mut space.tree, centre, route.points[*index], rays))
                    .unwrap_or(*next);
                // The end of a route is of no use to one whose goal has since gone round a corner.
                let has_run_out =
                    *next + 1 == route.points.len() && route.goal.distance(aim) > space.tree.radius;
                !serves(route) || has_run_out
            }
            way => {
                *way = Way::Unknown;
                true
            }
        };
        if !is_outdated || self.is_searching() {
            return;
        }
        let is_own = |route: &Route| matches!(&self.way, Way::Along(own, _) if own.made_at >= route.made_at);
        let known =
            space.routes.iter().filter(|route| !self.distrusts_routes && serves(route) && !is_own(route));
        match join(known, centre, &mut space.tree, rays) {
            Some(way) => self.way = way,
            None if slots.has_room() => self.start_search(goal, [centre, aim], &mut space.tree, slots, rays),
            None => {}
        }
    }

    fn start_search(
        &mut self,
        goal: &Goal,
        [centre, aim]: [Vec3; 2],
        tree: &mut Octree,
        slots: &mut SearchSlots,
        rays: &mut dyn Rays,
    ) {
        self.distrusts_routes = false;
        let ends = tree.free_near(aim, rays).and_then(|end| Some((tree.free_near(centre, rays)?, end.1)));
        let Some((start, end)) = ends.filter(|_| slots.take()) else {
            // There is no room at the goal, so it goes as near as a straight way leads.
            let point = tree.trace(centre, centre.move_towards(aim, tree.radius * LOOK_AHEAD), rays);
            let is_complete = point.distance(aim) < LEAST_DRIFT && rays.is_clear(point, aim, tree.mask);
            return self.way =
                Way::Along(Route { points: [point].into(), goal: aim, is_complete, made_at: tree.now }, 0);
        };
        let visits = if goal.target().is_some() {
            VISITS.1
        } else {
            (aim.distance(centre) * VISITS_PER_METRE) as usize
        };
        self.search = Some(Box::new(Search::new(tree, start, end, visits.clamp(VISITS.0, VISITS.1))));
    }

    pub fn search_on(
        &mut self,
        goal: &Goal,
        centre: Vec3,
        space: &mut Airspace,
        slots: &mut SearchSlots,
        rays: &mut dyn Rays,
    ) {
        let Some(search) = self.search.take_if(|search| search.advance(&mut space.tree, slots.share(), rays))
        else {
            return self.approach_meanwhile(&space.tree);
        };
        let (points, aim) = (search.route(&space.tree).into(), goal.at + self.lift);
        let goal = if search.goal.distance(aim) < space.tree.radius * 4.0 { aim } else { search.goal };
        let route = Route { points, goal, is_complete: search.has_arrived(), made_at: space.tree.now };
        let from_start = (route.points[0].distance(centre) < space.tree.radius * 3.0)
            .then(|| Way::Along(route.clone(), 0));
        self.way =
            join([&route].into_iter(), centre, &mut space.tree, rays).or(from_start).unwrap_or_default();
        space.publish(route);
    }

    /// A long search may well be hopeless, so it sets off for the best place that has been found.
    fn approach_meanwhile(&mut self, tree: &Octree) {
        if let (Way::Unknown, Some(search)) = (&self.way, &self.search)
            && search.visit_count() > VISITS.0
        {
            let points = search.route(tree).into();
            self.way =
                Way::Along(Route { points, goal: search.goal, is_complete: false, made_at: tree.now }, 0);
        }
    }
}

/// The nearest point of any of these routes, if the way to it is open.
fn join<'a>(
    routes: impl Iterator<Item = &'a Route>,
    centre: Vec3,
    tree: &mut Octree,
    rays: &mut dyn Rays,
) -> Option<Way> {
    let points = routes.flat_map(|route| {
        route.points.iter().enumerate().map(move |(index, point)| (route, index, point.distance(centre)))
    });
    let (route, index, distance) = points.min_by(|a, b| a.2.total_cmp(&b.2))?;
    (distance < tree.radius * LOOK_AHEAD && is_open(tree, centre, route.points[index], rays))
        .then(|| Way::Along(route.clone(), index))
}
