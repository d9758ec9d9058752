//! Whether a bake, or the scale of a 2D game, suits a body.

use crate::space::Space;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::config::{AttackType, Config, Role};

/// The default bake and the default capsule have the same radius.
const RADIUS_TOLERANCE: f32 = 0.02;
/// No body in 2D is meant to have a smaller radius than the first, and only a giant has one above the second. In metres.
const LIKELY_RADII: (f32, f32) = (0.07, 1.5);

pub fn too_wide(body_radius: f32, bake_radius: f32) -> Option<String> {
    (body_radius > bake_radius + RADIUS_TOLERANCE).then(|| {
        format!("its body has a radius of {body_radius:.2} m and the navmesh was baked for {bake_radius:.2} m, so it may catch on corners. Raise Agents > Radius in the NavigationMesh and bake again, or slim the body.")
    })
}

/// A giant whose profile suits it is no mistake.
pub fn wrong_scale(space: &dyn Space, radius: f32, config: &Config) -> Option<String> {
    let is_melee = || {
        config.role == Role::Hunter && config.combat.attacks().iter().all(|it| it.kind == AttackType::Melee)
    };
    let is_cramped = || {
        radius * 4.0 > config.senses.sight_range
            || is_melee() && config.combat.longest_range() <= radius * 1.5
    };
    (space.is_flat() && (radius < LIKELY_RADII.0 || radius > LIKELY_RADII.1 && is_cramped())).then(|| {
        let pixels = radius / space.metres(1.0);
        format!(
            "its ranges and speeds do not suit its size, because its radius of {pixels:.0} pixels counts as {radius:.2} m. Set the project setting enemy_ai/2d/pixels_per_metre to about {:.0}.",
            pixels / Shape::default().radius
        )
    })
}

pub fn no_floor(config: &Config) -> &'static str {
    match config.motion.is_on_ledges() {
        true => {
            "it cannot move, because the level has nothing that it could stand on. Give the tiles or the static bodies a collision layer that is in its collision_mask."
        }
        false => {
            "there is no navmesh, so agents walk in straight lines. Add a NavigationRegion3D and bake it."
        }
    }
}
