//! Reads the navigation of a `GridMap`. It is called by name, since an engine may be built without the class.

use crate::space::d3::transforms::to_affine;
use glam::Affine3A;
use godot::classes::{MeshLibrary, NavigationMesh};
use godot::prelude::*;

pub(super) const CLASS: &str = "GridMap";

pub(super) struct Cell {
    pub at: Vector3i,
    pub navmesh: Gd<NavigationMesh>,
    /// Within the `GridMap`.
    pub transform: Affine3A,
    pub layers: u32,
}

/// Those whose item has a navmesh.
pub(super) fn cells(grid: &mut Gd<Node3D>) -> Option<Vec<Cell>> {
    let library: Gd<MeshLibrary> = grid.get("mesh_library").try_to().ok()?;
    let scale: f32 = grid.get("cell_scale").try_to().ok()?;
    let used: Array<Vector3i> = grid.call("get_used_cells", &[]).try_to().ok()?;
    let items = library.get_item_list();
    let [item_of, basis_of, place_of] =
        ["get_cell_item", "get_cell_item_basis", "map_to_local"].map(StringName::from);
    let read = |at: Vector3i| {
        let item =
            grid.call(&item_of, vslice![at]).try_to().ok().filter(|item| items.as_slice().contains(item))?;
        let navmesh = library.get_item_navigation_mesh(item)?;
        let basis: Basis = grid.call(&basis_of, vslice![at]).try_to().ok()?;
        let place = Transform3D::new(basis * scale, grid.call(&place_of, vslice![at]).try_to().ok()?);
        let transform = to_affine(place * library.get_item_navigation_mesh_transform(item));
        Some(Cell { at, navmesh, transform, layers: library.get_item_navigation_layers(item) })
    };
    Some(used.iter_shared().filter_map(read).collect())
}
