//! Which way a model faces. Most face +Z, but exporters turn them, and any one sign of the front can mislead.

use super::posed_model::{PosedModel, outline};
use crate::base::math::flat;
use glam::{Vec2, Vec3};

/// How much each sign counts when it is at its clearest.
const GAIT_WEIGHT: f32 = 3.0;
const SIDES_WEIGHT: f32 = 1.5;
const ENDS_WEIGHT: f32 = 2.0;
const CUSTOM_WEIGHT: f32 = 0.25;

/// One of the four directions along X and Z.
pub fn front_of(model: &PosedModel) -> Vec2 {
    let signs =
        [(by_gait(model), GAIT_WEIGHT), (by_sides(model), SIDES_WEIGHT), (by_ends(model), ENDS_WEIGHT)];
    let vote = signs
        .iter()
        .filter_map(|(way, weight)| Some(way.filter(|way| way.is_finite())? * *weight))
        .sum::<Vec2>()
        + Vec2::Y * CUSTOM_WEIGHT;
    if vote.x.abs() > vote.y.abs() { Vec2::X * vote.x.signum() } else { Vec2::Y * vote.y.signum() }
}

/// Whatever is lowest is on the ground, and moves to the rear of the body.
fn by_gait(model: &PosedModel) -> Option<Vec2> {
    let parts = model.joints.iter().filter(|joint| !joint.triangles.is_empty());
    let parts: Vec<_> = parts
        .map(|joint| (outline(joint.points()), joint.motions(&joint.walking).collect::<Vec<_>>()))
        .collect();
    let steps = parts.first()?.1.len().checked_sub(1)?;
    let slide = |step: usize| {
        let moves = parts.iter().flat_map(|(points, motions)| {
            points
                .iter()
                .map(move |point| [step, step + 1].map(|step| motions[step].transform_point3(*point)))
        });
        let shifts: Vec<Vec3> = moves.clone().map(|[from, to]| to - from).collect();
        let [from, to] = moves.min_by(|a, b| (a[0].y + a[1].y).total_cmp(&(b[0].y + b[1].y)))?;
        Some(flat(shifts.iter().sum::<Vec3>() / shifts.len() as f32 - (to - from)))
    };
    let slides: Vec<_> = (0..steps).filter_map(slide).collect();
    let way = slides.iter().sum::<Vec2>() / slides.iter().map(|slide| slide.length()).sum::<f32>();
    Some(way * way.length())
}

fn by_sides(model: &PosedModel) -> Option<Vec2> {
    let side = |list| Some(flat(model.centre_of(|joint| model.joints[joint].is_called(list))?.0));
    Some((side("left l")? - side("right r")?).normalize_or_zero().perp())
}

fn by_ends(model: &PosedModel) -> Option<Vec2> {
    let (bounds, middle) = (model.bounds(), model.centre_of(|_| true)?.0);
    let offset = |list| {
        model.centre_of(|joint| model.hangs_from(joint, list)).map_or(Vec2::ZERO, |end| flat(end.0 - middle))
    };
    Some(
        ((offset("head") - offset("tail")) * 2.0 / (bounds.max - bounds.min).max_element())
            .clamp_length_max(1.0),
    )
}
