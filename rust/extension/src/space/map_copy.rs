//! Keeps one of the simulation's maps in step with a navigation map.

use super::rays::Rays;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::NavWorld;
use enemy_ai_core::world::nav::mesh::GroundMotion;
use enemy_ai_core::world::nav::plan::Traveller;
use glam::Vec3;
use godot::prelude::*;
use std::sync::Arc;

/// Which copy someone walks on.
#[derive(Clone, PartialEq)]
pub struct MapKey {
    /// The engine's map.
    pub map: Rid,
    /// In a space that makes a navmesh for each kind of body.
    pub traveller: Option<Arc<Traveller>>,
}

pub trait MapCopy {
    fn key(&self) -> &MapKey;
    /// The seconds of play since the last [`Self::note_use`].
    fn idle_time(&self) -> f32;
    fn note_use(&mut self);
    /// Someone is in this area, or goes there. A level that has no edges has ground only where that is so.
    fn cover(&mut self, area: Bounds, sim: &mut Simulation);

    /// The simulation's map.
    fn id(&self) -> MapId;

    /// How long it has been without any navmesh.
    fn missing_for(&self) -> f32;

    fn reset_missing_time(&mut self);

    /// What has moved in this tick.
    fn ground(&self) -> &GroundMotion;

    /// The highest step that any of its bakes may have called walkable.
    fn step_height(&self) -> f32;

    fn baked_radius(&self, nav: &NavWorld) -> Option<f32>;

    fn has_avoiders_near(&self, point: Vec3) -> bool;

    fn still_exists(&self) -> bool;

    /// After a change of level, nothing may be placed or routed on the old one's floor.
    fn drop_past_level(&mut self, nav: &mut NavWorld);

    /// `rays` are given in a tick, and not when a sleeping world catches up.
    fn update(&mut self, sim: &mut Simulation, delta: f32, rays: Option<&mut dyn Rays>);

    /// For a question that is asked in the frame in which a game has placed, switched or removed a volume.
    fn catch_up_with_volumes(&mut self, sim: &mut Simulation);

    /// Makes an obstacle of what this ray meets, unless that is part of a door, an agent or a target.
    fn learn_solid(&mut self, ray: [Vec3; 2], mask: u32, sim: &Simulation, rays: &mut dyn Rays);
}
