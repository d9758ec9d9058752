//! Makes meshes and one texture of poses from a model.

use super::left_out::left_out;
use super::levels::{Level, levels};
use super::materials::{Materials, table_texture};
use super::model::Model;
use crate::animation::{AttackCue, PoseTable, Repertoire, Skinning, uncut_take};
use crate::horde::view::HordeView;
use crate::resources::Profile;
use crate::resources::values::Scene;
use crate::support::{report, scene};
use enemy_ai_core::animation::ClipRole;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::config::CorpseRemoval;
use enemy_ai_core::horde::{Atlas, Clips, IMPOSTOR};
use glam::{Mat4, Vec3};
use godot::classes::{AnimationPlayer, CapsuleMesh, MeshInstance3D, Os, StandardMaterial3D};
use godot::prelude::*;
use std::sync::Arc;

/// Each takes three texels of a row, and every graphics card has room for these.
const MOST_SLOTS: usize = 1365;

/// All that a bake depends on.
pub(super) struct Recipe {
    model: Scene,
    uses_model_front: bool,
    clip_names: Dictionary<StringName, StringName>,
    profile: Arc<Profile>,
    shape: Shape,
    spot_clips: Vec<Symbol>,
}

pub(super) struct Baked {
    pub levels: [Option<Level>; IMPOSTOR],
    pub atlas: Atlas,
    pub fades: bool,
    /// Its longest side as it stands, in metres.
    pub size: f32,
    pub clips: Clips,
    /// No vertex gets further from the feet, in metres.
    pub reach: f32,
}

fn fades(profile: &Profile) -> bool {
    profile.config.life.corpse_removal == CorpseRemoval::Fade
}

impl Recipe {
    pub fn of(view: &HordeView) -> Self {
        let settings = view.settings.borrow();
        Self {
            model: settings.looks.model.clone(),
            uses_model_front: settings.looks.uses_model_front,
            clip_names: settings.clip_names.duplicate_shallow(),
            profile: view.profile(),
            shape: view.horde.with(|horde| horde.shape),
            spot_clips: view.horde.with(|horde| horde.spot_clips.clone()),
        }
    }

    pub fn is_current(&self, view: &HordeView) -> bool {
        let (settings, profile) = (view.settings.borrow(), view.profile());
        let attacks = |profile| AttackCue::all_of(profile).into_iter().map(|cue| (cue.name, cue.is_ranged));
        let size = |shape: Shape| (shape.radius, shape.height);
        (&self.model, self.uses_model_front, &self.clip_names)
            == (&settings.looks.model, settings.looks.uses_model_front, &settings.clip_names)
            && (self.model.is_some() || size(self.shape) == size(view.horde.with(|horde| horde.shape)))
            && view.horde.with(|horde| horde.spot_clips == self.spot_clips)
            && (Arc::ptr_eq(&self.profile, &profile)
                || fades(&self.profile) == fades(&profile) && attacks(&self.profile).eq(attacks(&profile)))
    }
}

/// A model that cannot be used gives a warning and a capsule. A dedicated server, whose export has left the meshes
/// out, gets nothing. This runs scripts.
pub(super) fn bake(recipe: &Recipe, node: InstanceId) -> Option<Baked> {
    if Os::singleton().has_feature("dedicated_server") {
        return None;
    }
    let root = recipe.model.as_ref().map(scene::instantiate::<Node3D>);
    if let Some(stripped) = root.clone().flatten().filter(is_stripped) {
        stripped.free();
        return None;
    }
    let own = root.map(|root| {
        root.ok_or("is not a 3D scene. Give it a Node3D as its root")
            .and_then(|root| bake_model(root, recipe, node))
    });
    let complain =
        |problem: &&str| report::warn(node, &format!("it shows capsules, because its model {problem}."));
    own.and_then(|own| own.inspect_err(complain).ok())
        .or_else(|| bake_model(capsule(recipe.shape), recipe, node).ok())
}

fn is_stripped(root: &Gd<Node3D>) -> bool {
    let nodes = scene::descendants::<MeshInstance3D>(root).into_iter().chain(root.clone().try_cast().ok());
    nodes.filter_map(|node| node.get_mesh()).any(|mesh| mesh.is_class("PlaceholderMesh"))
}

fn capsule(Shape { radius, height, .. }: Shape) -> Gd<Node3D> {
    let (mut node, mut mesh, mut material) =
        (MeshInstance3D::new_alloc(), CapsuleMesh::new_gd(), StandardMaterial3D::new_gd());
    material.set_albedo(Color::from_rgb(0.8, 0.3, 0.25));
    mesh.set_height(height);
    mesh.set_radius(radius.min(height * 0.5));
    mesh.set_radial_segments(12);
    mesh.set_rings(2);
    mesh.set_material(&material);
    node.set_mesh(&mesh);
    node.set_position(Vector3::UP * height * 0.5);
    node.upcast()
}

fn bake_model(mut root: Gd<Node3D>, recipe: &Recipe, node: InstanceId) -> Result<Baked, &'static str> {
    // Under a holder, the root's own scale and turn count as part of the model.
    let mut holder = Node3D::new_alloc();
    root.set_as_top_level(false);
    holder.add_child(&root);
    let mut model = Model::of(&root, recipe.uses_model_front);
    let skinning = Skinning::of(&holder, |_| true);
    let baked = match skinning.slots.len() {
        0 => Err("has no visible mesh of triangles. Add a MeshInstance3D to it"),
        1..=MOST_SLOTS => {
            for (role, name) in ClipRole::ALL.iter().zip(&mut model.settings.names) {
                *name = recipe.clip_names.get(role.usual_name()).unwrap_or(name.clone());
            }
            let table = poses(&skinning, &holder, &model, recipe, node);
            left_out(&holder, &skinning, &table, &model.settings)
                .inspect(|problem| report::warn(node, problem));
            Ok(assemble(&skinning, table, fades(&recipe.profile)))
        }
        _ => Err("has more than 1,365 bones and moving parts. Use a simpler one"),
    };
    holder.free();
    baked
}

fn poses(
    skinning: &Skinning,
    holder: &Gd<Node3D>,
    model: &Model,
    recipe: &Recipe,
    node: InstanceId,
) -> PoseTable {
    let (space, settings) = (model.space(), &model.settings);
    let joints: Vec<_> = skinning.slots.iter().map(|slot| slot.joint.clone()).collect();
    let sample = |player: Gd<AnimationPlayer>| {
        let repertoire =
            Repertoire::find(Some(player.clone().upcast()), holder.clone().upcast(), model.uses_model_front)?;
        let names = || {
            player
                .get_animation_list()
                .as_slice()
                .iter()
                .map(GString::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let is_wrong = |(kind, _): &(StringName, StringName)| {
            let role = ClipRole::ALL.into_iter().find(|role| *kind == role.usual_name());
            role.is_none_or(|role| repertoire.describe(role, settings).is_empty())
        };
        if let Some((kind, name)) =
            recipe.clip_names.iter_shared().find(|entry| !entry.1.is_empty() && is_wrong(entry))
        {
            let kinds = "a kind such as idle, walk, run, attack, hit or death";
            report::warn(
                node,
                &format!(
                    "its clip_names cannot play \"{name}\" as \"{kind}\". Map {kinds} to one of: {}.",
                    names()
                ),
            );
        }
        let advice =
            || uncut_take(&repertoire).unwrap_or_else(|| format!("Set clip_names to some of: {}.", names()));
        PoseTable::sample(
            &repertoire,
            settings,
            (&AttackCue::all_of(&recipe.profile), &recipe.spot_clips),
            &joints,
            space,
        )
        .ok_or_else(|| format!("it has no idle, walk or run. {}", advice()))
    };
    let sampled = model.player.clone().map(sample);
    let complain =
        |problem: &String| report::warn(node, &format!("its model is not animated, because {problem}"));
    sampled
        .and_then(|sampled| sampled.inspect_err(complain).ok())
        .unwrap_or_else(|| PoseTable::at_rest(&joints, holder, space))
}

fn assemble(skinning: &Skinning, table: PoseTable, fades: bool) -> Baked {
    let (mut texels, mut reach) = (PackedFloat32Array::new(), 0.0_f32);
    for (pose, slot) in table.rows.iter().flat_map(|row| row.iter().zip(&skinning.slots)) {
        let matrix = *pose * slot.offset;
        texels.extend(Mat4::from(matrix).transpose().to_cols_array().into_iter().take(12));
        reach = slot.corners().map(|corner| matrix.transform_point3(corner).length()).fold(reach, f32::max);
    }
    let (extremes, rows) = (skinning.extremes(), &table.rows);
    let points = |row: usize| {
        extremes.iter().map(move |(at, pulls)| {
            let pulled = |&(slot, weight): &(usize, f32)| {
                rows[row][slot].transform_point3(skinning.slots[slot].offset.transform_point3(*at)) * weight
            };
            pulls.iter().map(pulled).sum::<Vec3>()
        })
    };
    let Bounds { min, max } = Bounds::around(points(0));
    let (size, atlas) = ((max - min).max_element(), Atlas::new(&table.clips, points));
    let mut materials = Materials::new(table_texture(&texels, table.rows.len()), fades);
    Baked {
        levels: levels(skinning, &mut materials, size),
        atlas,
        fades,
        clips: table.clips,
        size,
        reach: reach + 1.0,
    }
}
