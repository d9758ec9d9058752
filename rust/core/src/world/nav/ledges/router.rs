//! Answers where to go next, from a few searches that all bodies of one kind share.

use super::graph::Graph;
use super::platforms::{Ground, Platforms, Standing};
use super::search::{Leg, Place, Search, Then};
use super::square::Stop;
use crate::world::nav::budget::SearchBudget;
use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Two goals on one floor that are this many metres apart are the same.
const SAME_GOAL: f32 = 2.0;
/// Until its own search has got to it, a far body goes by one whose goal is off by this share of its distance.
const FAR_GOAL_SHARE: f32 = 0.25;
/// A search that nobody has used for so many ticks is dropped.
const IDLE_TICKS: u32 = 90;
/// So many edges are settled for one question.
const SLICE: u32 = 500;
/// One who cannot get there leaves its floor only for a place that is this many metres nearer.
const LEAST_GAIN: f32 = 1.5;
const MOST_ISLANDS_KEPT: usize = 64;

type Islands = FxHashSet<u32>;

#[derive(Default)]
pub(crate) struct Router {
    searches: Vec<Search>,
    /// For some islands of this graph, all that lead to each.
    islands_before: Option<(Arc<Graph>, FxHashMap<u32, Islands>)>,
}

impl Platforms {
    /// On a lift, that is on the nearest of its stops.
    pub(super) fn place_of(&self, Standing { feet, ground }: Standing) -> Option<Place> {
        let lift = match ground {
            Ground::Ledge(node) => return Some((node, feet.x)),
            Ground::Lift(lift) => lift,
        };
        let stops = self.graph.stops.get(&lift.id)?.iter();
        let stops = stops.filter_map(|id| Some((*id, self.graph.layout.node(*id).ledge.stop?.at)));
        let (node, at) =
            stops.min_by(|a, b| a.1.distance_squared(lift.at).total_cmp(&b.1.distance_squared(lift.at)))?;
        Some((node, feet.x - lift.at.x + at.x))
    }

    /// The nearest floor to a point that it can get to, and back from.
    pub(crate) fn reachable_near(&self, from: Standing, wanted: Vec2) -> Standing {
        let own = self.walk(from, wanted.x, f32::MAX, true).end;
        let other = self.place_of(from).and_then(|(node, _)| {
            let (graph, island) = (&self.graph, self.graph.island_of(node));
            graph
                .layout
                .nearest(wanted, graph.island_bounds[island as usize], |it| graph.island_of(it) == island)
        });
        // A rider gets off, since its lift will not stay near.
        let gain = if matches!(from.ground, Ground::Lift(_)) { f32::MIN } else { LEAST_GAIN };
        let other = other.filter(|(_, feet)| feet.distance(wanted) + gain < own.feet.distance(wanted));
        other.map_or(own, |(node, feet)| Standing { feet, ground: Ground::Ledge(node) })
    }

    /// For a place on the floor that it stands on.
    pub(crate) fn walk_to(&self, to: Standing, then: Then) -> Leg {
        let stop = match to.ground {
            Ground::Lift(lift) => Some(Stop { lift: lift.id, number: 0, at: lift.at, solid_reach: 0.0 }),
            Ground::Ledge(_) => None,
        };
        Leg { x: to.feet.x, stop, then, beyond: 0.0 }
    }
}

impl Router {
    pub fn begin_tick(&mut self) {
        self.searches.retain_mut(|search| {
            search.idle_ticks += 1;
            search.idle_ticks < IDLE_TICKS
        });
    }

    pub fn leads_to(&mut self, platforms: &Platforms, from: Standing, to: Standing) -> bool {
        let (graph, ends) = (&platforms.graph, platforms.place_of(from).zip(platforms.place_of(to)));
        let Some([start, goal]) = ends.map(|ends| <[Place; 2]>::from(ends).map(|it| graph.island_of(it.0)))
        else {
            return platforms.shares_floor(from, to);
        };
        self.islands_before
            .take_if(|known| !Arc::ptr_eq(&known.0, graph) || known.1.len() > MOST_ISLANDS_KEPT);
        let (_, known) = self.islands_before.get_or_insert_with(|| (graph.clone(), FxHashMap::default()));
        start == goal || known.entry(goal).or_insert_with(|| graph.islands_before(goal)).contains(&start)
    }

    /// Towards the floor `to`, or else as near to `wanted` as it gets. `None` if it has to ask again.
    pub fn leg(
        &mut self,
        platforms: &Platforms,
        from: Standing,
        (to, wanted): (Option<Standing>, Vec2),
        budget: &mut SearchBudget,
    ) -> Option<Leg> {
        let (to, then) = match to.filter(|to| self.leads_to(platforms, from, *to)) {
            Some(to) => (to, Then::Arrive),
            None => (platforms.reachable_near(from, wanted), Then::StopShort),
        };
        if platforms.shares_floor(from, to) {
            return Some(platforms.walk_to(to, then));
        }
        self.search(&platforms.graph, platforms.place_of(from)?, platforms.place_of(to)?, budget)
    }

    fn search(
        &mut self,
        graph: &Arc<Graph>,
        from: Place,
        to: Place,
        budget: &mut SearchBudget,
    ) -> Option<Leg> {
        let [start, goal] = [from, to].map(|(node, x)| graph.layout.node(node).ledge.nearest(x));
        let is_own = |search: &Search| {
            Arc::ptr_eq(&search.graph, graph)
                && graph.layout.node(search.goal.0).run == graph.layout.node(to.0).run
                && (search.goal.1 - to.1).abs() < SAME_GOAL
        };
        let own = self.searches.iter().position(is_own);
        if let Some(leg) = own.and_then(|own| self.follow(own, graph, from)) {
            return Some(leg);
        }
        let (error, allowed) = (
            |it: &Search| it.goal_point().distance(goal),
            (start.distance(goal) * FAR_GOAL_SHARE).max(SAME_GOAL),
        );
        let mut others: Vec<_> =
            (0..self.searches.len()).filter(|it| error(&self.searches[*it]) <= allowed).collect();
        others.sort_by(|a, b| error(&self.searches[*a]).total_cmp(&error(&self.searches[*b])).then(b.cmp(a)));
        let meanwhile = others.iter().find_map(|other| self.follow(*other, graph, from));
        // If it has nothing to go by, the search that is furthest along serves it soonest. A goal that keeps moving would
        // otherwise start one after another, and none would get far.
        let is_open = |it: &&usize| self.searches[**it].has_yet_to_reach(graph, from);
        let furthest = others.iter().filter(is_open).max_by_key(|it| self.searches[**it].settled);
        let chosen = furthest.copied().filter(|_| meanwhile.is_none()).or(own);
        chosen.into_iter().for_each(|chosen| self.searches[chosen].idle_ticks = 0);
        if !budget.allows_search() {
            return meanwhile;
        }
        let chosen = chosen.unwrap_or_else(|| {
            self.searches.push(Search::new(graph.clone(), to));
            self.searches.len() - 1
        });
        let search = &mut self.searches[chosen];
        budget.spend_on_search(search.own_place(graph, from).map_or(0, |place| search.advance(place, SLICE)));
        self.follow(chosen, graph, from).or(meanwhile)
    }

    fn follow(&mut self, search: usize, graph: &Arc<Graph>, from: Place) -> Option<Leg> {
        let search = &mut self.searches[search];
        search.leg_on(graph, from).inspect(|_| search.idle_ticks = 0)
    }
}
