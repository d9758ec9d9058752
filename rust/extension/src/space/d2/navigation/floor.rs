//! The navmesh or the ledges of a map's copy, which are baked for one kind of body.

use super::ledges::Ledges;
use super::level::Level;
use crate::space::d2::convert::metres;
use crate::space::d2::one_way::SideView;
use crate::space::map_copy::MapKey;
use crate::space::rays::RayHit;
use enemy_ai_core::base::math::{Bounds, flat};
use enemy_ai_core::base::workers::Workers;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::mesh::{MeshEdit, NavMesh};
use enemy_ai_core::world::nav::plan::{Baker, Rect, Terrain, Traveller};
use enemy_ai_core::world::nav::{Floor, NavWorld};
use glam::Vec2;
use godot::classes::NavigationServer2D;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// The end of a link may be by a wall, which the navmesh keeps a body's size from. In metres, beyond that.
const LEAST_LINK_RADIUS: f32 = 0.5;

pub(super) struct Floor2D {
    map: Rid,
    level: Rc<RefCell<Level>>,
    traveller: Arc<Traveller>,
    /// With the generation of the level that it is for.
    baker: Option<(Baker, u32)>,
    origin: Vec2,
    /// In place of a navmesh.
    ledges: Option<Ledges>,
    _side_view: Option<SideView>,
}

impl Floor2D {
    pub fn new(key: &MapKey, world: InstanceId) -> Self {
        let traveller = key.traveller.clone().expect("every body in 2D has a silhouette");
        Self {
            map: key.map,
            level: Level::shared(world, key.map),
            ledges: if let Terrain::Ledges(agility) = traveller.terrain {
                Some(Ledges::new(agility, world))
            } else {
                None
            },
            _side_view: traveller.is_in_side_view.then(|| SideView::new(world)),
            traveller,
            baker: None,
            origin: Vec2::ZERO,
        }
    }

    pub fn step_height(&self) -> f32 {
        0.0
    }

    /// It is never too narrow for the body.
    pub fn baked_radius(&self) -> Option<f32> {
        None
    }

    /// A level that has just been added counts at once.
    pub fn cover(&mut self, Bounds { min, max }: Bounds, workers: &Workers) -> Option<MeshEdit> {
        let ((baker, _), mut level) = (self.baker.as_mut()?, self.level.borrow_mut());
        let has_news = level.read_news();
        level.draw_tiles(false);
        let is_outdated = has_news | baker.cover(Rect { min: flat(min), max: flat(max) }, &level.plan);
        is_outdated.then(|| {
            let mut edit = MeshEdit::default();
            baker.update(&level.plan, false, workers, &mut edit);
            edit
        })
    }

    /// `delta` is given in a tick, after [`Self::read`]. Else it only takes in what has just been added or removed.
    pub fn read_ledges(&mut self, map: MapId, sim: &mut Simulation, delta: Option<f32>, always: bool) {
        if let Some(ledges) = &mut self.ledges {
            let mut level = self.level.borrow_mut();
            if level.read_news() || always {
                let can_wait = !ledges.is_ready_for(&level);
                level.draw_tiles(can_wait);
                ledges.update((&level, &self.traveller), delta, map, sim);
            }
        }
    }

    /// For a question, which cannot wait for a large level's ledges.
    pub fn catch_up_with_ledges(&mut self, map: MapId, sim: &mut Simulation) {
        self.read_ledges(map, sim, None, true);
        if self.ledges.as_ref().is_some_and(|ledges| !ledges.is_ready_for(&self.level.borrow())) {
            self.level.borrow_mut().draw_tiles(false);
            self.read_ledges(map, sim, None, true);
            self.ledges.iter_mut().for_each(Ledges::get_ready);
            self.read_ledges(map, sim, None, true);
        }
    }

    /// Whether it will make the navmesh go round what a ray has met.
    pub fn takes_in(&mut self, hit: &RayHit) -> bool {
        hit.collider.is_some_and(|collider| self.level.borrow_mut().read_again(collider, flat(hit.point)))
    }

    /// [`Self::cover`] and [`Self::read`] see to that.
    pub fn drop_past_level(&mut self, _: &mut NavWorld) {}

    /// Returns whether the ground has moved.
    pub fn read(
        &mut self,
        nav: &mut NavWorld,
        is_tick: bool,
        workers: &Workers,
        edit: &mut MeshEdit,
    ) -> bool {
        let mut level = self.level.borrow_mut();
        level.update(is_tick);
        if self.ledges.is_some() {
            return false;
        }
        level.draw_tiles(false);
        self.baker.take_if(|baker| baker.1 != level.generation);
        let (baker, _) = self.baker.get_or_insert_with(|| {
            let radius = metres(NavigationServer2D::singleton().map_get_link_connection_radius(self.map));
            let tolerances =
                Baker::tolerances(radius.max(LEAST_LINK_RADIUS) + self.traveller.silhouette.most());
            nav.set_floor(Floor::Mesh(Arc::new(NavMesh::empty(tolerances))));
            (Baker::new(Traveller::clone(&self.traveller), level.square_side()), level.generation)
        });
        baker.update(&level.plan, is_tick, workers, edit);
        std::mem::replace(&mut self.origin, level.plan.origin) != level.plan.origin
    }
}
