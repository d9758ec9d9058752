//! All that shared code may ask of a space, and the two handles that it asks with.

use super::held::{DebugLines, Layout, SceneRoot, ShotBatch, Tracker};
use super::map_copy::{MapCopy, MapKey};
use super::mover::Mover;
use super::navigation_agent::NavigationAgent;
use super::rays::Rays;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::config::View;
use enemy_ai_core::locomotion::FlyVolume;
use enemy_ai_core::rules::attack::Zone;
use enemy_ai_core::rules::leash::PatrolPoint;
use enemy_ai_core::world::actors::Footprint;
use enemy_ai_core::world::nav::obstacles::ObstacleId;
use enemy_ai_core::world::nav::plan::{Piece, Silhouette};
use glam::Vec3;
use godot::prelude::*;
use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};

/// A node that has a place. By itself it offers only what any `Node` does.
#[derive(Clone)]
pub struct Spatial {
    pub(super) node: Gd<Node>,
    pub(super) space: &'static dyn Space,
}

/// The engine's world of one space, which has a simulation of its own. This does not keep it alive.
#[derive(Clone, Copy)]
pub struct World {
    pub id: InstanceId,
    pub space: &'static dyn Space,
}

/// It speaks the core's terms: metres, three dimensions, and y up. The first node of each call is one of
/// this space that has not been freed.
pub trait Space {
    // Telling its nodes and values from those of other spaces.

    /// What the names of the engine's classes for it end in.
    fn name(&self) -> &'static str;
    /// Whether nothing in it has a height.
    fn is_flat(&self) -> bool;
    fn view(&self, is_in_side_view: bool) -> View {
        match (self.is_flat(), is_in_side_view) {
            (false, _) => View::Spatial,
            (true, false) => View::TopDown,
            (true, true) => View::Side,
        }
    }
    /// The name that a class of the addon has here.
    fn own_class(&self, class: &str) -> String {
        format!("{class}{}", if self.is_flat() { self.name() } else { "" })
    }
    fn contains(&self, node: &Gd<Node>) -> bool;
    /// From a length as this space's scripts give it.
    fn metres(&self, length: f32) -> f32;

    /// A point or a direction as this space's scripts take it.
    fn to_variant(&self, vector: Vec3) -> Variant;

    /// `None` if it is not this space's kind of vector.
    fn read_vector(&self, value: &Variant) -> Option<Vec3>;

    // Poses.

    /// The node must be in the tree.
    fn origin(&self, node: &Spatial) -> Vec3;

    /// In radians. The node must be in the tree.
    fn facing(&self, node: &Spatial, uses_model_front: bool) -> f32;

    /// Its own x axis. The node must be in the tree.
    fn right(&self, node: &Spatial) -> Vec3;

    /// How far its origin is above that of an ancestor. They need not be in the tree.
    fn height_within(&self, node: &Spatial, root: &Spatial) -> f32;

    fn tracker(&self, node: &Spatial) -> Box<dyn Tracker>;

    // Placing and showing.

    /// Keeps its scale. Unless it `jumps`, physics and interpolation take it to have travelled there.
    fn put(&self, body: &Spatial, origin: Vec3, yaw: f32, jumps: bool);

    /// Moves it without turning it, and without passing through what lies between.
    fn teleport(&self, node: &Spatial, origin: Vec3);

    /// Whether it ignores its parent's place.
    fn is_top_level(&self, node: &Spatial) -> bool;

    fn make_top_level(&self, node: &Spatial);

    /// Makes it top level, at this point.
    fn set_apart(&self, node: &Spatial, at: Vec3);

    fn scale_by(&self, node: &Spatial, factor: f32);

    /// Makes a body so many times as large as its scene has it, from its feet up.
    fn set_size(&self, body: &Spatial, size: f32);

    /// The part of the body's own scale that [`Self::set_size`] has given it.
    fn size_in_scale(&self, body: &Spatial) -> f32;

    /// Multiplies the colours of a body, and leaves its materials as they are.
    fn set_tint(&self, body: &Spatial, tint: Vec3);

    /// This reaches scripts.
    fn set_visible(&self, node: &Spatial, is_visible: bool);

    /// Makes it top level.
    fn scene_root(&self, root: &Spatial) -> Box<dyn SceneRoot>;

    fn layout(&self, root: &Spatial) -> Box<dyn Layout>;

    /// Undoes what a death animation did. This reaches scripts.
    fn rewind_animations(&self, root: &Spatial);

    // Bodies.

    /// The moving body that a weapon, a hurt box or a brain belongs to, or else the node itself.
    fn owning_body(&self, node: &Spatial) -> Spatial;

    /// A body's own collider or, for a plain node, the first one under it.
    fn collider(&self, body: &Spatial) -> Option<Rid>;

    /// The physics bodies in a scene, its root among them.
    fn colliders_in(&self, root: &Spatial) -> Vec<Rid>;

    /// `None` if it is no collider.
    fn collision_layer(&self, node: &Spatial) -> Option<u32>;

    /// The layers that stop it. `None` if it is no physics body.
    fn collision_mask(&self, body: &Spatial) -> Option<u32>;

    /// Whether a body and the body that `other` belongs to pass through each other.
    fn let_through(&self, body: &Spatial, other: &Spatial, passes: bool);

    /// Sends the body that a node belongs to up by about so many metres, if it has a velocity.
    fn bounce(&self, node: &Spatial, height: f32);

    /// From its collision shapes, or else from its looks. It need not be in the tree.
    fn measure(&self, body: &Spatial) -> Shape;

    fn measure_collider(&self, body: &Spatial) -> Option<Shape>;

    /// `None` for a body that its `Shape` describes well enough.
    fn footprint(&self, body: &Spatial) -> Option<Footprint>;

    fn mover(&self, body: &Spatial) -> Box<dyn Mover>;

    // Hitboxes and hurtboxes.

    fn hitboxes(&self, body: &Spatial) -> Vec<InstanceId>;

    /// The node that faces where the body does: itself, or in 2D its brain.
    fn pivot(&self, body: &Spatial) -> Spatial;
    /// One in front of the body, for the caller to add to its pivot.
    fn make_hitbox(&self, body: &Spatial, shape: &Shape, reach: f32, uses_model_front: bool) -> Spatial;

    /// This reaches scripts.
    fn set_hitbox_live(&self, hitbox: &Spatial, is_live: bool);

    /// The layers that it can touch.
    fn hitbox_mask(&self, hitbox: &Spatial) -> u32;

    /// The bodies and the hurt boxes in it.
    fn touched_by(&self, hitbox: &Spatial) -> Vec<Spatial>;

    /// The first that an attack passes through on its way in. Layers do not matter.
    fn struck_hurtbox(&self, victim: &Spatial, point: Vec3, direction: Vec3) -> Option<Spatial>;

    // Places that a game has marked.

    /// Its children that are markers.
    fn markers(&self, parent: &Spatial) -> Vec<Spatial>;

    /// Lends the points of a path, or of the nodes under it, so that reading them allocates nothing.
    fn read_route(&self, route: &Spatial, read: &mut dyn FnMut(&mut dyn Iterator<Item = PatrolPoint>));

    /// The shapes of an area that is in the tree.
    fn fly_volume(&self, area: &Spatial) -> FlyVolume;

    // Worlds.

    /// The node must be in the tree.
    fn world(&self, node: &Spatial) -> Option<World>;

    /// `None` once the world has been freed.
    fn rays(&self, world: World) -> Option<Box<dyn Rays>>;

    /// Where the node's viewport is seen from. `None` if nobody looks, as on a server.
    fn viewpoint(&self, node: &Spatial) -> Option<Vec3>;
    /// In that viewport.
    fn is_on_screen(&self, node: &Spatial, point: Vec3) -> bool;

    // Navigation.

    fn navigation_map(&self, world: World) -> Rid;

    fn has_map(&self, map: Rid) -> bool;

    /// For a body, or else for a round one. `None` if all bodies share the navmesh that the game has baked.
    fn silhouette(&self, body: Option<&Spatial>, radius: f32) -> Option<Silhouette>;
    /// The shapes of an area that is in the tree, as floors.
    fn floors_in(&self, area: &Spatial) -> Vec<Piece>;
    fn copy_map(&self, world: World, key: MapKey, id: MapId) -> Box<dyn MapCopy>;

    /// The first among the body's children.
    fn navigation_agent(&self, body: &Spatial) -> Option<Box<dyn NavigationAgent>>;

    /// The caller adds its node to a body.
    fn make_navigation_agent(&self, shape: &Shape) -> Box<dyn NavigationAgent>;

    /// The node of the link whose ends are nearest to these.
    fn link_between(&self, map: Rid, from: Vec3, to: Vec3) -> Option<InstanceId>;

    fn door_node(&self, door: ObstacleId) -> Option<Spatial>;

    /// Notes that someone waits at a door. Returns the door's node, unless they have just asked.
    fn ask_at_door(&self, door: ObstacleId, asker: ActorId) -> Option<InstanceId>;

    // The addon's own looks.

    /// A projectile. All that are made with one `look` share it.
    fn make_bolt(&self, look: &OnceCell<Gd<Resource>>) -> Spatial;

    /// The warning of a spawn. All that are made with one `look` share it.
    fn make_ring(&self, look: &OnceCell<Gd<Resource>>) -> Spatial;

    /// For many shots that look like this one. `None` unless it is only meshes.
    fn make_shot_batch(&self, sample: &Spatial) -> Option<Box<dyn ShotBatch>>;

    fn telegraph_scene(&self) -> Option<Gd<PackedScene>>;

    /// Instances of a scene that show a zone, for the caller to add to the level. This runs scripts.
    fn make_telegraph(&self, scene: &Gd<PackedScene>, zone: &Zone) -> Vec<Spatial>;

    /// This reaches scripts.
    fn fill_telegraph(&self, telegraph: &Spatial, fill: f32);

    fn blast_scene(&self) -> Option<Gd<PackedScene>>;
    /// The scale at which that has a radius of 1 m.
    fn blast_scale(&self) -> f32;

    /// This reaches scripts.
    fn debug_lines(&self, parent: &Spatial) -> Box<dyn DebugLines>;
}

impl Deref for Spatial {
    type Target = Gd<Node>;

    #[inline]
    fn deref(&self) -> &Gd<Node> {
        &self.node
    }
}

impl DerefMut for Spatial {
    #[inline]
    fn deref_mut(&mut self) -> &mut Gd<Node> {
        &mut self.node
    }
}

impl From<Spatial> for Gd<Node> {
    fn from(spatial: Spatial) -> Self {
        spatial.node
    }
}

impl PartialEq for Spatial {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl PartialEq for dyn Space {
    fn eq(&self, other: &Self) -> bool {
        self.is_flat() == other.is_flat()
    }
}
