//! The questions that are asked most often, as methods of the handles.

use super::interface::{Space, Spatial, World};
use super::map_copy::MapKey;
use crate::support::convert::is_in_bounds;
use crate::support::scene;
use crate::support::vitals::Vitals;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::config::Motion;
use enemy_ai_core::world::nav::plan::{Agility, Silhouette, Terrain, Traveller};
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;
use std::sync::Arc;

impl Spatial {
    pub fn space(&self) -> &'static dyn Space {
        self.space
    }

    pub fn node(&self) -> Gd<Node> {
        self.node.clone()
    }

    /// False, too, once it has been freed.
    pub fn is_in_tree(&self) -> bool {
        scene::is_in_tree(self)
    }

    /// `None` if it is out of the tree, or too far out to compute with.
    pub fn position(&self) -> Option<Vec3> {
        self.is_in_tree().then(|| self.origin()).filter(|at| is_in_bounds(*at))
    }

    /// As [`Self::position`], with no check.
    pub fn origin(&self) -> Vec3 {
        self.space.origin(self)
    }

    pub fn facing(&self, uses_model_front: bool) -> f32 {
        self.space.facing(self, uses_model_front)
    }

    /// The way that the node itself points, whichever way its model does.
    pub fn yaw(&self) -> f32 {
        self.facing(false)
    }

    pub fn world(&self) -> Option<World> {
        self.space.world(self)
    }

    pub fn measure(&self) -> Shape {
        self.space.measure(self)
    }

    pub fn owning_body(&self) -> Self {
        self.space.owning_body(self)
    }

    pub fn collider(&self) -> Option<Rid> {
        self.space.collider(self)
    }

    /// Those of a target, which may be a marker or a hurt box on a body.
    pub fn vitals(&self) -> Option<Rc<Vitals>> {
        Vitals::of(self).or_else(|| Vitals::of(&self.owning_body()))
    }

    pub fn put(&self, origin: Vec3, yaw: f32, jumps: bool) {
        self.space.put(self, origin, yaw, jumps);
    }

    pub fn set_visible(&self, is_visible: bool) {
        self.space.set_visible(self, is_visible);
    }

    pub fn is_top_level(&self) -> bool {
        self.space.is_top_level(self)
    }

    pub fn rewind_animations(&self) {
        self.space.rewind_animations(self);
    }
}

impl World {
    pub fn exists(self) -> bool {
        self.id.lookup_validity()
    }

    pub fn navigation_map(self) -> Rid {
        self.space.navigation_map(self)
    }

    /// That of an enemy with the default settings.
    pub fn usual_map(self) -> MapKey {
        let shape = Shape::default();
        let size = (self.space.silhouette(None, shape.radius), shape);
        MapKey { map: self.navigation_map(), traveller: traveller(size, 1, &Motion::default(), || None) }
    }
}

/// Whom the map of someone with this motion is made for, in a flat space. `fly_volume` is asked only of a flier.
pub fn traveller(
    (silhouette, shape): (Option<Silhouette>, Shape),
    mask: u32,
    motion: &Motion,
    fly_volume: impl FnOnce() -> Option<Spatial>,
) -> Option<Arc<Traveller>> {
    let (silhouette, terrain) = match silhouette? {
        // Its true size, or its feet would not be on the floor.
        _ if motion.is_on_ledges() => {
            (Silhouette::boxed(shape.half_size), Terrain::Ledges(Agility::of(motion)))
        }
        silhouette => (silhouette, terrain(motion, fly_volume)),
    };
    Some(Traveller { silhouette, mask, terrain, is_in_side_view: motion.is_in_side_view }.into())
}

fn terrain(motion: &Motion, fly_volume: impl FnOnce() -> Option<Spatial>) -> Terrain {
    if !motion.crosses_pits {
        return Terrain::Floors;
    }
    let floors = fly_volume().filter(Spatial::is_in_tree).map(|area| area.space.floors_in(&area));
    floors
        .filter(|floors| !floors.is_empty())
        .map_or(Terrain::Anywhere, |floors| Terrain::Within(floors.into()))
}
