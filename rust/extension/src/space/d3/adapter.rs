//! Answers `Space` with the other files of this folder.

use super::body::Mover3D;
use super::convert::{IS_FLAT, USUAL_UNITS, metres, to_core, to_engine, units};
use super::debug_lines::DebugLines3D;
use super::layout::Layout3D;
use super::navigation::{Agent3D, MapCopy3D, volumes};
use super::rays::Rays3D;
use super::scene_root::{SceneRoot3D, detach};
use super::{body, cameras, hierarchy, hitbox, navigation, route, shot_batch, stand_ins, telegraph};
use crate::space::held::{DebugLines, Layout, SceneRoot, ShotBatch, Tracker};
use crate::space::interface::{Space, Spatial, World};
use crate::space::map_copy::{MapCopy, MapKey};
use crate::space::mover::Mover;
use crate::space::navigation_agent::NavigationAgent;
use crate::space::rays::Rays;
use crate::support::convert::lookup;
use crate::support::scene;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::locomotion::FlyVolume;
use enemy_ai_core::rules::attack::Zone;
use enemy_ai_core::rules::leash::PatrolPoint;
use enemy_ai_core::world::actors::Footprint;
use enemy_ai_core::world::nav::obstacles::ObstacleId;
use enemy_ai_core::world::nav::plan::{Piece, Silhouette};
use glam::Vec3;
use godot::classes::{Area3D, CollisionObject3D, Marker3D, NavigationServer3D, PhysicsBody3D, World3D};
use godot::prelude::*;
use std::cell::OnceCell;

pub struct Space3D;

pub fn spatial(node: Gd<impl Inherits<Node3D>>) -> Spatial {
    Spatial { node: node.upcast::<Node3D>().upcast(), space: &Space3D }
}

/// For a node that is known to be of this space.
pub fn typed(node: &Spatial) -> Gd<Node3D> {
    node.node.clone().cast()
}

/// `None` if it is of another class, or of another space.
pub fn cast<T: Inherits<Node>>(node: &Spatial) -> Option<Gd<T>> {
    node.node.clone().try_cast().ok()
}

impl Space for Space3D {
    fn name(&self) -> &'static str {
        "3D"
    }

    fn is_flat(&self) -> bool {
        IS_FLAT
    }

    fn metres(&self, length: f32) -> f32 {
        metres(length)
    }

    fn contains(&self, node: &Gd<Node>) -> bool {
        node.clone().try_cast::<Node3D>().is_ok()
    }

    fn to_variant(&self, vector: Vec3) -> Variant {
        to_engine(vector).to_variant()
    }

    fn read_vector(&self, value: &Variant) -> Option<Vec3> {
        value.try_to_relaxed().ok().map(to_core)
    }

    fn origin(&self, node: &Spatial) -> Vec3 {
        body::origin(&typed(node))
    }

    fn facing(&self, node: &Spatial, uses_model_front: bool) -> f32 {
        body::facing(&typed(node), uses_model_front)
    }

    fn right(&self, node: &Spatial) -> Vec3 {
        body::right(&typed(node))
    }

    fn height_within(&self, node: &Spatial, root: &Spatial) -> f32 {
        body::height_within(typed(node), &typed(root))
    }

    fn tracker(&self, node: &Spatial) -> Box<dyn Tracker> {
        body::tracker(typed(node))
    }

    fn put(&self, body: &Spatial, origin: Vec3, yaw: f32, jumps: bool) {
        body::put(typed(body), origin, yaw, jumps);
    }

    fn teleport(&self, node: &Spatial, origin: Vec3) {
        let mut node = typed(node);
        let physics_body = node.clone().try_cast().ok();
        body::set_origin(&mut node, origin);
        physics_body.filter(Gd::is_instance_valid).into_iter().for_each(body::teleport);
    }

    fn is_top_level(&self, node: &Spatial) -> bool {
        typed(node).is_set_as_top_level()
    }

    fn make_top_level(&self, node: &Spatial) {
        detach(&mut typed(node));
    }

    fn set_apart(&self, node: &Spatial, at: Vec3) {
        let mut node = typed(node);
        detach(&mut node);
        node.set_position(to_engine(at));
    }

    fn scale_by(&self, node: &Spatial, factor: f32) {
        let mut node = typed(node);
        let scale = node.get_scale();
        node.set_scale(scale * factor);
    }

    fn set_size(&self, body: &Spatial, size: f32) {
        body::set_size(typed(body), size);
    }

    fn size_in_scale(&self, body: &Spatial) -> f32 {
        body::size_in_scale(&typed(body))
    }

    fn set_tint(&self, body: &Spatial, tint: Vec3) {
        body::set_tint(typed(body), tint);
    }

    fn set_visible(&self, node: &Spatial, is_visible: bool) {
        typed(node).set_visible(is_visible);
    }

    fn scene_root(&self, root: &Spatial) -> Box<dyn SceneRoot> {
        Box::new(SceneRoot3D::new(typed(root)))
    }

    fn layout(&self, root: &Spatial) -> Box<dyn Layout> {
        Box::new(Layout3D::of(&typed(root)))
    }

    fn rewind_animations(&self, root: &Spatial) {
        body::rewind_animations(root);
    }

    fn owning_body(&self, node: &Spatial) -> Spatial {
        spatial(hierarchy::owning_body(typed(node)))
    }

    fn collider(&self, body: &Spatial) -> Option<Rid> {
        Some(hierarchy::collider_of(&typed(body))?.get_rid())
    }

    fn colliders_in(&self, root: &Spatial) -> Vec<Rid> {
        hierarchy::colliders_in(&typed(root))
    }

    fn collision_layer(&self, node: &Spatial) -> Option<u32> {
        Some(cast::<CollisionObject3D>(node)?.get_collision_layer())
    }

    fn collision_mask(&self, body: &Spatial) -> Option<u32> {
        Some(cast::<PhysicsBody3D>(body)?.get_collision_mask())
    }

    fn let_through(&self, body: &Spatial, other: &Spatial, passes: bool) {
        cast(other).and_then(|other| hierarchy::let_through(&typed(body), other, passes));
    }

    fn bounce(&self, node: &Spatial, height: f32) {
        super::bounce::bounce(typed(&self.owning_body(node)), height);
    }

    fn measure(&self, body: &Spatial) -> Shape {
        body::measure(&typed(body))
    }

    fn measure_collider(&self, body: &Spatial) -> Option<Shape> {
        body::measure_collider(&typed(body))
    }

    fn footprint(&self, body: &Spatial) -> Option<Footprint> {
        body::footprint(&typed(body))
    }

    fn mover(&self, body: &Spatial) -> Box<dyn Mover> {
        Box::new(Mover3D::new(typed(body)))
    }

    fn hitboxes(&self, body: &Spatial) -> Vec<InstanceId> {
        hitbox::under(body)
    }

    fn pivot(&self, body: &Spatial) -> Spatial {
        spatial(body::pivot(&typed(body)))
    }

    fn make_hitbox(&self, body: &Spatial, shape: &Shape, reach: f32, uses_model_front: bool) -> Spatial {
        spatial(hitbox::in_front_of(&typed(body), shape, reach, uses_model_front))
    }

    fn set_hitbox_live(&self, hitbox: &Spatial, is_live: bool) {
        cast(hitbox).into_iter().for_each(|mut area| hitbox::set_live(&mut area, is_live));
    }

    fn hitbox_mask(&self, hitbox: &Spatial) -> u32 {
        cast::<Area3D>(hitbox).map_or(0, |area| area.get_collision_mask())
    }

    fn touched_by(&self, hitbox: &Spatial) -> Vec<Spatial> {
        cast::<Area3D>(hitbox).iter().flat_map(|area| hitbox::touched(area)).map(spatial).collect()
    }

    fn struck_hurtbox(&self, victim: &Spatial, point: Vec3, direction: Vec3) -> Option<Spatial> {
        body::struck_hurtbox(&typed(victim), point, direction).map(spatial)
    }

    fn markers(&self, parent: &Spatial) -> Vec<Spatial> {
        scene::children::<Marker3D>(parent).map(spatial).collect()
    }

    fn read_route(&self, route: &Spatial, read: &mut dyn FnMut(&mut dyn Iterator<Item = PatrolPoint>)) {
        read(&mut route::points(typed(route)));
    }

    fn fly_volume(&self, area: &Spatial) -> FlyVolume {
        body::volume(&typed(area))
    }

    fn world(&self, node: &Spatial) -> Option<World> {
        #[cfg(not(d3))]
        super::scale::refresh_once_a_frame();
        Some(World { id: typed(node).get_world_3d()?.instance_id(), space: &Space3D })
    }

    fn rays(&self, world: World) -> Option<Box<dyn Rays>> {
        Some(Box::new(Rays3D::new(lookup::<World3D>(Some(world.id))?.get_space())))
    }

    fn viewpoint(&self, node: &Spatial) -> Option<Vec3> {
        cameras::viewpoint(node)
    }

    fn is_on_screen(&self, node: &Spatial, point: Vec3) -> bool {
        cameras::is_on_screen(node, point) == Some(true)
    }

    fn navigation_map(&self, world: World) -> Rid {
        lookup::<World3D>(Some(world.id)).map_or(Rid::Invalid, |world| world.get_navigation_map())
    }

    fn has_map(&self, map: Rid) -> bool {
        NavigationServer3D::singleton().get_maps().contains(map)
    }

    fn silhouette(&self, body: Option<&Spatial>, radius: f32) -> Option<Silhouette> {
        body::silhouette(body.map(typed), radius)
    }

    fn floors_in(&self, area: &Spatial) -> Vec<Piece> {
        cast(area).map(|area| body::floors_in(&area)).unwrap_or_default()
    }

    fn copy_map(&self, world: World, key: MapKey, id: MapId) -> Box<dyn MapCopy> {
        Box::new(MapCopy3D::new(key, id, world.id))
    }

    fn navigation_agent(&self, body: &Spatial) -> Option<Box<dyn NavigationAgent>> {
        Some(Box::new(Agent3D(scene::children(body).next()?)))
    }

    fn make_navigation_agent(&self, shape: &Shape) -> Box<dyn NavigationAgent> {
        Box::new(Agent3D::fitting(shape))
    }

    fn link_between(&self, map: Rid, from: Vec3, to: Vec3) -> Option<InstanceId> {
        navigation::link_between(map, from, to)
    }

    fn door_node(&self, door: ObstacleId) -> Option<Spatial> {
        volumes::node_of(door).map(spatial)
    }

    fn ask_at_door(&self, door: ObstacleId, asker: ActorId) -> Option<InstanceId> {
        volumes::ask(door, asker)
    }

    fn make_bolt(&self, look: &OnceCell<Gd<Resource>>) -> Spatial {
        spatial(stand_ins::bolt(look))
    }

    fn make_ring(&self, look: &OnceCell<Gd<Resource>>) -> Spatial {
        spatial(stand_ins::ring(look))
    }

    fn make_shot_batch(&self, sample: &Spatial) -> Option<Box<dyn ShotBatch>> {
        shot_batch::like(&typed(sample))
    }

    fn telegraph_scene(&self) -> Option<Gd<PackedScene>> {
        try_load(telegraph::SCENE).ok()
    }

    fn make_telegraph(&self, scene: &Gd<PackedScene>, zone: &Zone) -> Vec<Spatial> {
        telegraph::make(scene, zone).into_iter().map(spatial).collect()
    }

    fn fill_telegraph(&self, telegraph: &Spatial, fill: f32) {
        telegraph::fill(typed(telegraph), fill);
    }

    fn blast_scene(&self) -> Option<Gd<PackedScene>> {
        try_load(stand_ins::BLAST).ok()
    }

    fn blast_scale(&self) -> f32 {
        units(1.0) / USUAL_UNITS
    }

    fn debug_lines(&self, parent: &Spatial) -> Box<dyn DebugLines> {
        Box::new(DebugLines3D::under(typed(parent)))
    }
}
