//! Lets rays through one-way platforms, in a world that is seen from the side.

use super::convert::{metres, to_core, to_engine};
use crate::support::convert::lookup;
use glam::Vec3;
use godot::classes::{CollisionObject2D, TileMapLayer, World2D};
use godot::prelude::*;
use std::cell::RefCell;

/// A ray goes on from this many pixels inside one.
const STEP_INSIDE: f32 = 0.5;

thread_local! {
    static SIDE_VIEWS: RefCell<Vec<Rid>> = RefCell::default();
}

/// While this lasts, a physics space is seen from the side.
pub(super) struct SideView(Rid);

impl SideView {
    pub fn new(world: InstanceId) -> Self {
        let space = lookup::<World2D>(Some(world)).map_or(Rid::Invalid, |world| world.get_space());
        SIDE_VIEWS.with_borrow_mut(|spaces| spaces.push(space));
        Self(space)
    }
}

impl Drop for SideView {
    fn drop(&mut self) {
        _ = SIDE_VIEWS.try_with(|spaces| {
            let place = spaces.borrow().iter().position(|space| *space == self.0);
            place.map(|place| spaces.borrow_mut().swap_remove(place))
        });
    }
}

/// Where a ray to `to` goes on from, if what it has hit lets it through.
pub(super) fn beyond(space: Rid, hit: &VarDictionary, to: Vec3) -> Option<Vec3> {
    SIDE_VIEWS.with_borrow(|spaces| spaces.contains(&space)).then_some(())?;
    let [point, normal] = ["position", "normal"].map(|key| hit.get(key)?.try_to::<Vector2>().ok());
    let inside = to_core(point?).move_towards(to.with_y(0.0), metres(STEP_INSIDE));
    let passes = match_class! { hit.get("collider")?.try_to::<Gd<Object>>().ok()?,
        body @ CollisionObject2D => {
            body.is_shape_owner_one_way_collision_enabled(body.shape_find_owner(hit.get("shape")?.try_to().ok()?))
        },
        layer @ TileMapLayer => {
            // At the corner of a tile, one of these is outside it.
            let places = [point? - normal? * STEP_INSIDE, to_engine(inside)];
            places.into_iter().find_map(|place| is_one_way_at(&layer, place))?
        },
        _ => false,
    };
    passes.then_some(inside.with_y(to.y))
}

/// `None` where no tile collides. The engine does not say which polygon a ray has met.
fn is_one_way_at(layer: &TileMapLayer, place: Vector2) -> Option<bool> {
    let tile = layer.get_cell_tile_data(layer.local_to_map(layer.to_local(place)))?;
    let polygons = (0..layer.get_tile_set()?.get_physics_layers_count())
        .flat_map(|index| (0..tile.get_collision_polygons_count(index)).map(move |polygon| (index, polygon)));
    polygons.map(|(index, polygon)| tile.is_collision_polygon_one_way(index, polygon)).reduce(|a, b| a && b)
}
