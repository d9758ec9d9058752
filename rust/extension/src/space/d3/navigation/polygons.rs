//! Copies the polygons of navmeshes out of the engine, a limited number in each tick.

use crate::space::d3::convert::to_core;
use enemy_ai_core::world::nav::mesh::Polygons;
use godot::classes::NavigationMesh;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A bake rewrites its resource in place, so a copy is recognised by its vertices.
struct Copy {
    vertices: PackedVector3Array,
    polygon_count: usize,
    polygons: Arc<Polygons>,
}

#[derive(Default)]
pub(super) struct PolygonCopies {
    copies: FxHashMap<InstanceId, Copy>,
    /// The polygons that may still be read in this tick.
    pub budget: usize,
}

impl PolygonCopies {
    /// The polygons, once all of them have been copied.
    pub fn get(&mut self, navmesh: &Gd<NavigationMesh>) -> Option<Arc<Polygons>> {
        let (vertices, polygon_count) = (navmesh.get_vertices(), navmesh.get_polygon_count() as usize);
        let is_current = |copy: &Copy| {
            let (own, new) = (copy.vertices.as_slice(), vertices.as_slice());
            copy.polygon_count == polygon_count && (std::ptr::eq(own, new) || own == new)
        };
        if !self.copies.get(&navmesh.instance_id()).is_some_and(is_current) {
            let polygons =
                Arc::new(Polygons::new(vertices.as_slice().iter().copied().map(to_core).collect()));
            self.copies.insert(navmesh.instance_id(), Copy { vertices, polygon_count, polygons });
        }
        let copy = self.copies.get_mut(&navmesh.instance_id())?;
        let first = copy.polygons.count();
        for index in (first..polygon_count).take(self.budget) {
            Arc::make_mut(&mut copy.polygons)
                .push(navmesh.get_polygon(index as i32).as_slice().iter().map(|index| *index as u32));
        }
        self.budget = self.budget.saturating_sub(polygon_count - first);
        (copy.polygons.count() == polygon_count).then(|| copy.polygons.clone())
    }

    /// Its polygons may have been edited, which its vertices do not show.
    pub fn doubt(&mut self, navmesh: InstanceId) {
        if self.copies.get(&navmesh).is_some_and(|copy| copy.polygons.count() == copy.polygon_count) {
            self.copies.remove(&navmesh);
        }
    }

    pub fn drop_freed(&mut self) {
        self.copies.retain(|navmesh, _| navmesh.lookup_validity());
    }
}
