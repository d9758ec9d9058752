//! Whether a bake suits a body.

/// The default bake and the default capsule have the same radius.
const RADIUS_TOLERANCE: f32 = 0.02;

pub fn too_wide(body_radius: f32, bake_radius: f32) -> Option<String> {
    (body_radius > bake_radius + RADIUS_TOLERANCE).then(|| {
        format!("its body has a radius of {body_radius:.2} m and the navmesh was baked for {bake_radius:.2} m, so it may catch on corners. Raise Agents > Radius in the NavigationMesh and bake again, or slim the body.")
    })
}
