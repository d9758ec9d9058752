//! The triangles that show the zone of a coming attack.

use enemy_ai_core::base::math::{at_height, flat};
use enemy_ai_core::rules::attack::{Patch, Zone};
use glam::{Vec2, Vec3};

/// In metres. The outline lies inside the zone.
const OUTLINE_WIDTH: f32 = 0.07;

/// Each with a vector whose length goes from 0 at the centre to 1 at the farthest point, and with 1 on the outline.
pub(super) fn corners(zone: &Zone) -> impl Iterator<Item = (Vec3, Vec2, f32)> {
    zone.patches.iter().flat_map(|patch| {
        let extent = patch.extent().max(1e-3);
        let inside = patch.triangles().flatten().map(|corner| (corner, 0.0));
        let all = inside.chain(outline(patch).map(|corner| (corner, 1.0)));
        all.map(move |(corner, edge)| (corner, flat(corner - patch.centre) / extent, edge))
    })
}

fn outline(patch: &Patch) -> impl Iterator<Item = Vec3> {
    patch.outline().into_iter().flat_map(|[from, to]| {
        let inwards = at_height(flat(to - from).normalize_or_zero().perp() * OUTLINE_WIDTH, 0.0);
        [from, to, to + inwards, from, to + inwards, from + inwards]
    })
}
