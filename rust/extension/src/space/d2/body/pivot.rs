//! What shows the way that a body faces. Most sprites stay upright, so that is its brain, unless that says otherwise.

use crate::space::d2::convert::{direction_of, to_yaw};
use crate::support::registry::{self, BrainNode};
use crate::support::scene;
use godot::prelude::*;

#[derive(Clone)]
pub struct Pivot {
    /// `None` for a node that has none, which is rotated itself.
    pub brain: Option<Gd<Node2D>>,
    rotates_body: bool,
    /// In a side view nothing is turned upside down.
    pub mirrors: bool,
    /// The brain's, as it was last read or set.
    rotation: f32,
}

impl Pivot {
    pub fn of(body: &Gd<Node2D>) -> Self {
        // An `EnemyFSM2D` thinks for a `FleeBrain2D` beside it.
        let brains = registry::children::<dyn BrainNode>(body);
        Self::with(brains.min_by_key(|brain| !registry::is(brain, "EnemyFSM")))
    }

    /// For the root of a scene, whose body may be further down.
    pub fn under(root: &Gd<Node2D>) -> Self {
        let nested = || scene::descendants(root).into_iter().find_map(registry::cast::<dyn BrainNode>);
        Some(Self::of(root)).filter(|own| own.brain.is_some()).unwrap_or_else(|| Self::with(nested()))
    }

    fn with(brain: Option<DynGd<Node, dyn BrainNode>>) -> Self {
        let rotates_body = brain.as_ref().is_none_or(|brain| brain.dyn_bind().rotates_body());
        let mirrors = brain.as_ref().is_some_and(|brain| brain.dyn_bind().is_in_side_view());
        let brain = brain.and_then(|brain| brain.into_gd().try_cast::<Node2D>().ok());
        Self {
            rotation: brain.as_ref().map_or(0.0, |brain| brain.get_rotation()),
            brain,
            rotates_body,
            mirrors,
        }
    }

    pub fn rotates_body(&self) -> bool {
        self.rotates_body
    }

    /// For a body that has this transform.
    pub fn yaw(&self, body: &Transform2D) -> f32 {
        to_yaw(body.basis_xform(Vector2::from_angle(self.rotation)))
    }

    /// Returns whether a script has rotated the brain.
    #[inline]
    pub fn read(&mut self) -> bool {
        let now = self
            .brain
            .as_ref()
            .filter(|brain| brain.is_instance_valid())
            .map_or(self.rotation, |brain| brain.get_rotation());
        std::mem::replace(&mut self.rotation, now) != now
    }

    /// It changes the body's transform, which the caller sets, or else the brain.
    pub fn turn(&mut self, body: &mut Transform2D, yaw: f32) {
        let wanted = direction_of(yaw);
        if self.rotates_body && self.mirrors {
            body.a *= (body.basis_xform(Vector2::from_angle(self.rotation)).x * wanted.x).signum();
        } else if self.rotates_body {
            let turn = body.basis_xform(Vector2::from_angle(self.rotation)).angle_to(wanted);
            *body = Transform2D { origin: body.origin, ..body.rotated(turn) };
        } else if let Some(brain) = self.brain.as_mut().filter(|brain| brain.is_instance_valid()) {
            // The inverse of the basis, but for its size.
            let local =
                Vector2::new(wanted.cross(body.b), body.a.cross(wanted)) * body.determinant().signum();
            self.rotation = local.angle();
            brain.set_rotation(self.rotation);
            if let Some(scale) =
                self.mirrors.then(|| brain.get_scale()).filter(|scale| scale.y * local.x < 0.0)
            {
                brain.set_scale(Vector2::new(scale.x, -scale.y));
            }
        }
    }
}
