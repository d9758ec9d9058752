//! Reads a patrol route from a path or from markers.

use super::convert::to_core;
use crate::support::scene;
use enemy_ai_core::rules::leash::PatrolPoint;
use godot::classes::{Curve3D, Path3D};
use godot::prelude::*;

/// Points between two stops, where the curve bends.
const CURVE_STEPS: i32 = 6;

pub(super) fn points(route: Gd<Node3D>) -> impl Iterator<Item = PatrolPoint> {
    let route = Some(route).filter(|route| route.is_inside_tree());
    let path = route.clone().and_then(|route| route.try_cast::<Path3D>().ok());
    let parent = route.filter(|_| path.is_none());

    let markers = parent.into_iter().flat_map(|parent| {
        let markers = (0..parent.get_child_count())
            .filter_map(move |index| parent.get_child(index)?.try_cast::<Node3D>().ok());
        markers
            .filter(scene::is_in_tree)
            .map(|marker| PatrolPoint { at: to_core(marker.get_global_position()), is_stop: true })
    });
    let curve = path.and_then(|path| Some((path.get_curve()?, path.get_global_transform())));
    markers.chain(curve.into_iter().flat_map(|(curve, transform)| along_curve(curve, transform)))
}

fn along_curve(curve: Gd<Curve3D>, transform: Transform3D) -> impl Iterator<Item = PatrolPoint> {
    let count = curve.get_point_count();
    (0..count).flat_map(move |index| {
        let next = (index + 1) % count;
        let (start, end) = (curve.get_point_position(index), curve.get_point_position(next));
        let (leaving, arriving) = (curve.get_point_out(index), curve.get_point_in(next));
        let is_closed = curve.is_closed();
        // 2D: let is_closed = false;
        let bends = (next > 0 || is_closed) && (leaving != Vector3::ZERO || arriving != Vector3::ZERO);
        (0..if bends { CURVE_STEPS } else { 1 }).map(move |step| {
            let at = start.bezier_interpolate(
                start + leaving,
                end + arriving,
                end,
                step as f32 / CURVE_STEPS as f32,
            );
            PatrolPoint { at: to_core(transform * at), is_stop: step == 0 }
        })
    })
}
