//! Names what a model shows as a node, and a horde cannot.

use super::materials::passes;
use super::standard_shader;
use crate::animation::{PoseTable, Settings, Skinning, is_shown};
use crate::support::scene;
use godot::classes::{BaseMaterial3D, GeometryInstance3D};
use godot::prelude::*;
use std::collections::BTreeSet;

const MOST_LISTED: usize = 8;

pub(super) fn left_out(
    holder: &Gd<Node3D>,
    skinning: &Skinning,
    table: &PoseTable,
    settings: &Settings,
) -> Option<String> {
    let is_other_shape = |node: &Gd<GeometryInstance3D>| {
        ["CSGShape3D", "SpriteBase3D", "MultiMeshInstance3D"].iter().any(|class| node.is_class(*class))
            && is_shown(node.clone().upcast(), holder)
    };
    let shapes = scene::descendants(holder).into_iter().filter(is_other_shape);
    let mut parts: BTreeSet<_> =
        shapes.map(|node| format!("the {} \"{}\"", node.get_class(), node.get_name())).collect();
    parts.extend(table.left_out.iter().map(|path| format!("the track \"{path}\"")));
    parts.extend((!settings.state_animations.is_empty()).then(|| "state_animations".into()));
    for material in
        skinning.surfaces.iter().flat_map(passes).filter_map(|pass| pass.try_cast::<BaseMaterial3D>().ok())
    {
        parts.extend(
            standard_shader::unsupported(&material).map(|property| format!("a material's {property}")),
        );
    }
    let listed: Vec<_> = parts.iter().take(MOST_LISTED).cloned().collect();
    let end = if parts.len() > listed.len() { ", and more" } else { "" };
    (!parts.is_empty()).then(|| {
        format!(
            "it shows its model without {}{end}. A horde draws meshes that bones and nodes move. Take the rest out of a copy of the model, or convert a material to a ShaderMaterial.",
            listed.join(", ")
        )
    })
}
