//! Gives a brain the points of its patrol route, and its goal.

use crate::space::{self, Spatial};
use crate::support::convert::is_in_bounds;
use enemy_ai_core::brain::Brain;
use enemy_ai_core::rules::leash::{Destination, PatrolPoint};
use godot::prelude::InstanceId;

/// Each enemy keeps a copy, and reads it again twice a second.
pub const MOST_POINTS: usize = 2000;

/// Without a `route`, the brain is left with none.
pub fn give(brain: &mut Brain, route: Option<&Spatial>) {
    read(route, |points| brain.set_patrol_route(points));
}

pub const NO_WAY_TO_GOAL: &str = "it has no way to its goal, or along its lane, and waits for one. Open a gap that is wider than twice the agent_radius of the navmesh.";

/// `None` unless it is in the tree.
pub fn destination(goal: Option<InstanceId>) -> Option<Destination> {
    let goal = space::find(goal)?;
    let (origin, shape) = (goal.position()?, goal.measure());
    Some(Destination { at: shape.feet(origin), radius: shape.radius })
}

pub fn is_empty(route: &Spatial) -> bool {
    let mut is_empty = true;
    read(Some(route), |points| is_empty = points.next().is_none());
    is_empty
}

pub fn read(route: Option<&Spatial>, mut work: impl FnMut(&mut dyn Iterator<Item = PatrolPoint>)) {
    let Some(route) = route else { return work(&mut std::iter::empty()) };
    route.space().read_route(route, &mut |points| {
        work(&mut points.filter(|point| is_in_bounds(point.at)).take(MOST_POINTS))
    });
}
