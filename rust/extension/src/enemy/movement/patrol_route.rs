//! Gives a brain the points of its patrol route.

use crate::space::Spatial;
use crate::support::convert::is_in_bounds;
use enemy_ai_core::behavior::{Brain, PatrolPoint};

/// Each enemy keeps a copy, and reads it again twice a second.
pub const MOST_POINTS: usize = 2000;

/// Without a `route`, the brain is left with none.
pub fn give(brain: &mut Brain, route: Option<&Spatial>) {
    match route {
        Some(route) => read(route, |points| brain.set_patrol_route(points)),
        None => brain.set_patrol_route([]),
    }
}

pub fn is_empty(route: &Spatial) -> bool {
    let mut is_empty = true;
    read(route, |points| is_empty = points.next().is_none());
    is_empty
}

fn read(route: &Spatial, mut work: impl FnMut(&mut dyn Iterator<Item = PatrolPoint>)) {
    route.space().read_route(route, &mut |points| {
        work(&mut points.filter(|point| is_in_bounds(point.at)).take(MOST_POINTS))
    });
}
