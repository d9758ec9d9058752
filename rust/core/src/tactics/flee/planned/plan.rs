//! Fleeing by looking ahead. This file is one animal's plan: when to make it, and following it.

use super::beam::Chase;
use super::costs::CostModifiers;
use super::hunter::{Habits, Hunter};
use super::planner::FleePlanner;
use super::{by_server, planner};
use crate::base::math::{Carried, at_height, flat, flat_distance};
use crate::base::random::Random;
use crate::locomotion::{Go, Goal};
use crate::rules::targeting::MOST_THREATS;
use crate::tactics::flee::context::FleeContext;
use crate::world::nav::NavWorld;
use crate::world::nav::mesh::NONE;
use crate::world::rays::Rays;
use glam::{Affine3A, Vec2, Vec3};

/// Added to the two bodies' radii, for the distance that counts as a catch. In metres.
const CATCH_MARGIN: f32 = 0.25;
/// From this near, the next stop is headed for if it is in view, which rounds the grid's corners. In
/// metres.
const PASSING_DISTANCE: f32 = 0.8;
/// An animal is cornered if every line ends in a catch and the best gets no further than this many metres.
const CORNERED_LENGTH: f32 = 5.0;
/// The threat must also be this near, in metres.
const CORNERED_GAP: f32 = 6.0;

/// Running on for this many seconds after it is out of sight takes the whole body into cover.
const HIDING_TIME: f32 = 0.25;

/// A threat that is this many times as fast as foreseen calls for a new plan.
const SURPRISING_PACE: f32 = 1.07;
/// The least time between two plans, in seconds.
const SHORTEST_PLAN_TIME: f32 = 0.05;
/// The doomed plans in a row after which it is cornered.
const CORNERED_PLANS: u8 = 2;
/// A teleport counts as no faster than this in the fit of the lead, in metres a second.
const FASTEST_CROSSING: f32 = 30.0;
/// The fit of the lead forgets over this many seconds.
const LEAD_MEMORY_TIME: f32 = 60.0;
/// The evidence for the expected lead that the fit starts with, in square metres a second.
const LEAD_PRIOR: f32 = 8.0;
/// Among walls, a hunter that aims ahead shows it only a part of the time.
const LEAD_GAIN: f32 = 4.0;
/// It heads for the point that is this many metres along its plan.
const ROUNDING_DISTANCE: f32 = 2.3;
/// Two points that differ less in height are on one floor, in metres.
const SAME_FLOOR_HEIGHT: f32 = 0.5;
/// The distance to a stop leaves out this much height, in metres.
const STOP_HEIGHT_SLACK: f32 = 1.0;
/// From this near, a stop is passed whatever is in view, in metres.
const AT_STOP: f32 = 0.17;
/// A narrower gap on a server's path counts as a catch, in metres.
const SERVER_CATCH_GAP: f32 = 1.0;
/// The time between two plans that a server is asked for, in seconds.
const SERVER_PLAN_TIME: f32 = 0.4;
/// A threat's reach counts as at most this share of its distance.
const MOST_REACH_SHARE: f32 = 0.9;
/// A finished plan lasts for this share of the time that a run to the threat would take.
const PLAN_TIME_SHARE: f32 = 0.4;
/// The limits of that, in seconds.
const LEAST_FULL_PLAN_TIME: f32 = 0.15;
const LONGEST_PLAN_TIME: f32 = 0.8;
/// An animal that a threat could reach within this many seconds is in danger.
const DANGER_TIME: f32 = 2.0;

/// A point of a planned escape.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub at: Vec3,
    /// How far the nearest threat is expected to be from catching the animal there.
    pub gap: f32,
    /// Where the first threat is expected to be by then.
    pub threat: Vec2,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// The two lists run in step, and end where the plan first stands still.
    nodes: Vec<u32>,
    stops: Vec<Stop>,
    graph_serial: u32,
    since_planning: f32,
    plan_in: f32,
    foreseen_speed: f32,
    heading: Vec2,
    last_origin: Option<Vec3>,
    /// Running sums for the least-squares fit of how far the nearest threat leads.
    lead_fit: Vec2,
    doomed_plans: u8,
    lacks_ground: bool,
    leads_to_cover: bool,
    hidden_for: f32,
    costs: CostModifiers,
}

impl Plan {
    pub fn stops(&self) -> &[Stop] {
        &self.stops
    }

    pub fn carry(&mut self, carried: Carried) {
        self.stops.iter_mut().for_each(|stop| stop.at = carried(stop.at));
        self.last_origin = self.last_origin.map(carried);
    }

    pub fn is_cornered(&self) -> bool {
        self.doomed_plans >= CORNERED_PLANS
    }

    /// Whether it is in view and on its way to cover.
    pub fn seeks_cover(&self) -> bool {
        self.leads_to_cover && self.hidden_for < HIDING_TIME
    }

    fn is_due(&self, context: &FleeContext) -> bool {
        let is_faster_than_foreseen = context.nearest.top_speed > self.foreseen_speed * SURPRISING_PACE
            && self.since_planning > SHORTEST_PLAN_TIME;
        self.plan_in <= 0.0
            || is_faster_than_foreseen
            || context.graph_serial.is_some_and(|serial| serial != self.graph_serial)
    }

    /// Returns whether [`Self::serve`] must come next.
    pub fn update(&mut self, context: &FleeContext) -> bool {
        self.watch(context, context.delta);
        let is_due = self.is_due(context);
        self.lacks_ground = is_due && !context.nav.has_floor();
        self.leads_to_cover || is_due && !self.lacks_ground
    }

    pub fn serve(
        &mut self,
        context: &FleeContext,
        random: &mut Random,
        nav: &mut NavWorld,
        planner: &mut FleePlanner,
        rays: &mut dyn Rays,
    ) {
        if self.leads_to_cover {
            let (eyes, mask) = (context.nearest.eyes(), context.config.senses.sight_mask);
            let is_seen = rays.is_clear(eyes, context.body.shape.chest(context.body.origin), mask);
            self.hidden_for = if is_seen { 0.0 } else { self.hidden_for + context.delta };
        }
        if self.is_due(context) && context.nav.has_server {
            self.plan_by_server(context, nav);
        } else if self.is_due(context) && !self.lacks_ground {
            self.lacks_ground = self.plan(context, random, nav, planner, rays).is_none();
        }
    }

    /// `None` while there is no ground to plan on.
    pub fn follow(&mut self, context: &FleeContext) -> Option<Go> {
        if self.lacks_ground {
            return None;
        }
        while let Some(stop) = self.stops.first()
            && self.has_passed(stop, context)
        {
            self.stops.remove(0);
            self.nodes.remove(0);
            if self.stops.is_empty() {
                self.plan_in = 0.0;
            }
        }
        if let Some(way) = self.rounded_way(context) {
            return Some(Go::Along(way));
        }
        let awaits_first_plan = self.graph_serial == 0 && self.stops.is_empty() && self.plan_in <= 0.0;
        (!awaits_first_plan)
            .then(|| self.stops.first().map_or(Go::Nowhere, |stop| Go::To(Goal::place(stop.at))))
    }

    /// Towards a point further along the plan. Its zigzag would give ground to a hunter who cuts across it.
    fn rounded_way(&mut self, context: &FleeContext) -> Option<Vec2> {
        let (mesh, here) = (context.nav.mesh_under(context.spot)?, context.spot.at);
        let (mut aim, mut left) = (here, ROUNDING_DISTANCE);
        self.stops.iter().find(|stop| {
            let length = aim.distance(stop.at);
            aim = aim.move_towards(stop.at, left);
            left -= length;
            left <= 0.0
        })?;
        let walk = mesh.trace(context.spot, flat(aim), context.access);
        (walk.wall.is_none() && (walk.end.at.y - aim.y).abs() < SAME_FLOOR_HEIGHT).then_some(())?;
        let way = flat(aim - here).normalize_or_zero();
        if self.stops.len() > 1 && flat(self.stops[0].at - here).dot(way) < PASSING_DISTANCE {
            self.stops.remove(0);
            self.nodes.remove(0);
        }
        Some(way)
    }

    fn watch(&mut self, context: &FleeContext, delta: f32) {
        self.plan_in -= delta;
        self.since_planning += delta;
        let origin = context.body.origin;
        let velocity = flat(origin - self.last_origin.replace(origin).unwrap_or(origin)) / delta;
        self.heading = velocity.normalize_or_zero();
        // A threat that leads moves across the line between the two as the animal does.
        let across = flat(origin - context.nearest.origin).normalize_or_zero().perp();
        let (own, its) = (
            velocity.dot(across).clamp(-FASTEST_CROSSING, FASTEST_CROSSING),
            context.nearest.velocity.dot(across),
        );
        self.lead_fit = self.lead_fit * (1.0 - delta / LEAD_MEMORY_TIME).max(0.0)
            + Vec2::new(own * its, own * own) * delta;
    }

    fn has_passed(&self, stop: &Stop, context: &FleeContext) -> bool {
        let sees_next = || match (self.stops.get(1), context.nav.mesh_under(context.spot)) {
            (Some(next), Some(mesh)) => {
                let walk = mesh.trace(context.spot, flat(next.at), context.access);
                walk.wall.is_none() && (walk.end.at.y - next.at.y).abs() < SAME_FLOOR_HEIGHT
            }
            _ => false,
        };
        let distance = flat_distance(stop.at, context.body.origin)
            .max((stop.at.y - context.spot.at.y).abs() - STOP_HEIGHT_SLACK);
        distance <= AT_STOP
            || distance <= PASSING_DISTANCE && sees_next()
            || context.trip.has_ended_at(stop.at)
    }

    fn plan_by_server(&mut self, context: &FleeContext, nav: &mut NavWorld) {
        let Some(server) = nav.consult_server(by_server::QUERIES) else { return };
        let best = by_server::best_destination(server, context, self.heading, context.actors);
        self.nodes.clear();
        self.stops.clear();
        self.stops.extend(best.map(|(at, gap)| Stop { at, gap, threat: flat(context.nearest.origin) }));
        self.nodes.resize(self.stops.len(), NONE);
        self.conclude(best.is_none_or(|best| best.1 < SERVER_CATCH_GAP), context);
        self.plan_in = SERVER_PLAN_TIME;
    }

    fn plan(
        &mut self,
        context: &FleeContext,
        random: &mut Random,
        nav: &mut NavWorld,
        planner: &mut FleePlanner,
        rays: &mut dyn Rays,
    ) -> Option<()> {
        if !planner.has_budget() {
            nav.budget.refused = true;
            return Some(());
        }
        let distance = context.nearest.origin.distance(context.body.origin);
        let effort = planner.effort(distance < context.assumed_speed(context.nearest) * DANGER_TIME);
        let (ground, beam) = planner.ground(context.access)?;
        let graph = &ground.graph;
        // A deck that has sailed on since the graph was built is planned on where it was.
        let live = context.nav.mesh.as_ref();
        let to_world = live
            .and_then(|mesh| mesh.motion_since(&graph.mesh, context.spot.triangle))
            .unwrap_or(Affine3A::IDENTITY);
        let to_graph = to_world.inverse();
        let place = |feet: Vec3| {
            graph
                .mesh
                .locate(to_graph.transform_point3(feet), context.access)
                .and_then(|spot| Some((spot, graph.node_near(spot)?)))
        };
        let (spot, node) = place(context.body.feet())?;
        if std::mem::replace(&mut self.graph_serial, ground.serial) != ground.serial {
            self.nodes.clear();
            self.costs.forget_cover();
        }

        let speed = context.planning_speed();
        // A lone hunter is taken to aim ahead until it shows otherwise. Several who did would leave no way out.
        let expected = f32::from(context.threats.iter(context.actors).count() == 1);
        let lead = (self.lead_fit.x * LEAD_GAIN + expected * LEAD_PRIOR) / (self.lead_fit.y + LEAD_PRIOR);
        let lead = lead.clamp(0.0, 1.0);
        let (mut hunters, mut count) = ([(Hunter::default(), Habits::default()); MOST_THREATS], 0);
        for (_, threat) in context.threats.iter(context.actors) {
            let Some((spot, node)) = place(threat.feet()) else { continue };
            let reach = context.body.shape.radius + threat.shape.radius + CATCH_MARGIN;
            // Someone who is already in reach must still be run from.
            let reach = reach.min(threat.origin.distance(context.body.origin) * MOST_REACH_SHARE);
            hunters[count] = (
                Hunter { node, at: flat(spot.at) },
                Habits { pace: context.assumed_speed(threat) / speed, lead, reach },
            );
            count += 1;
        }
        self.costs.refresh(context, self.since_planning, random, context.crowd);
        if context.config.flee.hides {
            ground.distances.prepare(graph, node);
            self.costs.find_cover(ground.distances.table(node)?, graph, context, rays);
        }
        let chase = Chase {
            spot,
            node,
            heading: flat(to_graph.transform_vector3(at_height(self.heading, 0.0))),
            hunters: &hunters[..count],
            last_plan: &self.nodes,
            effort,
        };
        let mut price = |node, length| self.costs.price(node, length, graph, context, rays);
        let outcome = beam.search(&chase, graph, &mut ground.distances, planner::TABLE_BUDGET, &mut price);

        self.nodes.clear();
        self.stops.clear();
        let mut line = &beam.lines[outcome.line as usize];
        while line.parent != NONE {
            if line.waited {
                self.nodes.clear();
                self.stops.clear();
            } else {
                self.nodes.push(line.node);
                self.stops.push(Stop {
                    at: to_world.transform_point3(graph.node(line.node).spot.at),
                    gap: line.gap,
                    threat: flat(to_world.transform_point3(at_height(line.first_hunter(), 0.0))),
                });
            }
            line = &beam.lines[line.parent as usize];
        }
        self.nodes.reverse();
        self.stops.reverse();
        let is_exposed = |node: &u32| self.costs.is_exposed(*node, graph, context, rays);
        self.leads_to_cover = context.config.flee.hides && !self.nodes.iter().all(is_exposed);
        self.conclude(outcome.is_doomed, context);
        // The nearer the threat, the sooner what was foreseen goes stale.
        self.plan_in = if outcome.is_hasty {
            SHORTEST_PLAN_TIME
        } else {
            (distance / speed * PLAN_TIME_SHARE).clamp(LEAST_FULL_PLAN_TIME, LONGEST_PLAN_TIME)
        };
        Some(())
    }

    fn conclude(&mut self, is_doomed: bool, context: &FleeContext) {
        self.since_planning = 0.0;
        self.foreseen_speed = context.assumed_speed(context.nearest);
        let origin = context.body.origin;
        let has_nowhere_to_go = self.stops.iter().all(|stop| stop.at.distance(origin) <= CORNERED_LENGTH)
            && context.nearest.origin.distance(origin) <= CORNERED_GAP;
        self.doomed_plans =
            if is_doomed { self.doomed_plans.saturating_add(has_nowhere_to_go.into()) } else { 0 };
    }
}
