//! The part of a model that walls and other bodies stop. Tails, wings and spread legs are let through.

use super::posed_model::PosedModel;
use glam::Vec3;

/// These are shares of the height.
const LEAST_RADIUS: f32 = 0.18;
const LEAST_LONG_LENGTH: f32 = 0.7;
const LOWEST_SPINE: f32 = 0.45;
/// A long body is also this many times as long as it is wide.
const LEAST_SLENDERNESS: f32 = 1.5;
/// These shares of the skin may stick out at each side, behind and ahead.
const SIDE_SPILL: f32 = 0.06;
const REAR_SPILL: f32 = 0.03;
const NOSE_SPILL: f32 = 0.001;

#[derive(Clone, Copy, Debug)]
pub struct Trunk {
    /// On the ground under its middle.
    pub feet: Vec3,
    pub radius: f32,
    pub height: f32,
    /// From nose to rump, or 0 for one that an upright capsule fits.
    pub length: f32,
    /// How far above the feet its length is measured.
    pub spine_height: f32,
}

/// For a model that faces +Z. `None` if it has no skin.
pub fn trunk_of(model: &PosedModel) -> Option<Trunk> {
    let is_trunk = |joint: &usize| !model.hangs_from(*joint, "tail wing wings");
    let skin_of = |joints: &mut dyn Iterator<Item = usize>| {
        joints.flat_map(|joint| model.joints[joint].skin()).collect::<Vec<_>>()
    };
    let (all, trunk) =
        (skin_of(&mut (0..model.joints.len())), skin_of(&mut (0..model.joints.len()).filter(is_trunk)));
    // A snake is all tail.
    let area = |skin: &[(Vec3, f32)]| skin.iter().map(|it| it.1).sum::<f32>();
    let mut skin = if area(&trunk) * 3.0 > area(&all) { trunk } else { all };
    let [left, middle, right] = shares(&mut skin, 0, [SIDE_SPILL, 0.5, 1.0 - SIDE_SPILL])?;
    let [spine, top] = shares(&mut skin, 1, [0.5, 1.0])?;
    let [rear, nose] = shares(&mut skin, 2, [REAR_SPILL, 1.0 - NOSE_SPILL])?;
    // One that hovers above its origin keeps its height.
    let lowest = model.bounds().min.y;
    let floor = if !model.walks && lowest < top - lowest { lowest.min(0.0) } else { lowest };
    let (height, width, length) = (top - floor, right - left, nose - rear);
    let radius = (width.min(length) * 0.5).max(height * LEAST_RADIUS).min(height * 0.5);
    let is_long = length > (radius * 2.0 * LEAST_SLENDERNESS).max(height * LEAST_LONG_LENGTH);
    // The maker's own pivot is kept if it is near enough.
    let pivot = |middle: f32| if middle.abs() > radius { middle } else { 0.0 };
    let along = nose.midpoint(rear);
    (radius > 0.0 && (radius + length).is_finite()).then(|| Trunk {
        feet: Vec3::new(pivot(middle), floor, if is_long { along } else { pivot(along) }),
        radius,
        height,
        length: length * f32::from(is_long),
        spine_height: (spine - floor).max(height * LOWEST_SPINE),
    })
}

/// The places along an axis below which each of these shares of the skin lies.
fn shares<const N: usize>(skin: &mut [(Vec3, f32)], axis: usize, shares: [f32; N]) -> Option<[f32; N]> {
    skin.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (whole, last) = (skin.iter().map(|it| it.1).sum::<f32>(), skin.last()?.0[axis]);
    Some(shares.map(|share| {
        let mut below = 0.0;
        let is_past = |(_, area): &&(Vec3, f32)| {
            below += area;
            below > whole * share
        };
        skin.iter().find(is_past).map_or(last, |it| it.0[axis])
    }))
}
