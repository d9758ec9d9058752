//! Draws the members of a 2D horde that any viewport shows.

use super::atlas::Atlas;
use super::strip::StripNode;
use crate::animation::AttackCue;
use crate::horde::view::{HordeView, Renderer};
use crate::space::d2;
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::horde::{Frame, SpriteCanvas, SpriteScene};
use glam::{Vec2, Vec3};
use godot::classes::node::InternalMode;
use godot::classes::{Os, SpriteFrames};
use godot::prelude::*;
use std::sync::Arc;

/// The camera may move by this share of the view before the frame is drawn.
const CAMERA_LEEWAY: f32 = 0.06;

/// All that an atlas depends on.
#[derive(PartialEq)]
struct Recipe {
    sprite_frames: Option<Gd<SpriteFrames>>,
    offset: Vector2,
    scale: f32,
    /// In pixels, for a disc.
    radius: f32,
    clip_names: Dictionary<StringName, StringName>,
    attacks: Vec<(String, bool)>,
    spot_clips: Vec<Symbol>,
}

#[derive(Default)]
pub struct Renderer2D {
    /// With the profile that it was last compared for.
    recipe: Option<(Recipe, Arc<crate::resources::Profile>)>,
    /// A dedicated server has nothing to draw.
    atlas: Option<Atlas>,
    canvas: SpriteCanvas,
    strips: Vec<Option<StripNode>>,
}

impl Recipe {
    fn is_current(&self, view: &HordeView) -> bool {
        let (settings, own) =
            (view.settings.borrow(), (&self.sprite_frames, self.offset, self.scale, &self.clip_names));
        own == (
            &settings.looks.sprite_frames,
            settings.looks.sprite_offset,
            settings.looks.sprite_scale,
            &settings.clip_names,
        ) && view
            .horde
            .with(|horde| horde.spot_clips == self.spot_clips && d2::units(horde.shape.radius) == self.radius)
    }

    fn of(view: &HordeView) -> Self {
        let settings = view.settings.borrow();
        Self {
            sprite_frames: settings.looks.sprite_frames.clone(),
            offset: settings.looks.sprite_offset,
            scale: settings.looks.sprite_scale,
            radius: view.horde.with(|horde| d2::units(horde.shape.radius)),
            clip_names: settings.clip_names.duplicate_shallow(),
            attacks: AttackCue::all_of(&view.profile())
                .into_iter()
                .map(|cue| (cue.name, cue.is_ranged))
                .collect(),
            spot_clips: view.horde.with(|horde| horde.spot_clips.clone()),
        }
    }
}

impl Renderer for Renderer2D {
    fn prepare(&mut self, view: &HordeView) {
        let profile = view.profile();
        if self
            .recipe
            .as_ref()
            .is_some_and(|(recipe, seen)| Arc::ptr_eq(seen, &profile) && recipe.is_current(view))
        {
            return;
        }
        let recipe = Recipe::of(view);
        if self.recipe.as_ref().is_none_or(|known| known.0 != recipe) {
            self.strips.clear();
            self.atlas = (!Os::singleton().has_feature("dedicated_server"))
                .then(|| Atlas::bake(view, recipe.radius))
                .flatten();
            view.horde.with(|horde| horde.forget_poses());
        }
        self.recipe = Some((recipe, profile));
    }

    fn draw(&mut self, view: &HordeView, frame: Frame) -> Option<()> {
        let (atlas, workers) = (self.atlas.as_ref()?, view.horde.workers()?);
        let mut node = Some(d2::typed(&view.node_in_tree()?)).filter(|node| node.is_visible_in_tree())?;
        let to_local =
            Some(node.get_global_transform()).filter(|pose| pose.determinant().is_normal())?.affine_inverse();
        let seen = d2::visible_area(&node).map(|area| area.grow(area.size.length() * CAMERA_LEEWAY))?;
        let [low, high, pixels_per_metre] =
            [seen.position, seen.end(), d2::to_engine(Vec3::ONE)].map(|it| Vec2::new(it.x, it.y));
        let snaps = node.get_viewport()?.is_snap_2d_transforms_to_pixel_enabled();
        let scene = SpriteScene {
            set: &atlas.set,
            frame,
            pixels_per_metre,
            view: [low, high],
            reach: atlas.reach,
            snaps,
        };
        view.horde.with(|horde| self.canvas.plan(horde, scene, &workers));
        self.strips.resize_with(self.canvas.strips().len(), || None);
        for (strip, slot) in self.canvas.strips().iter().zip(&mut self.strips) {
            slot.take_if(|known| !known.node.is_instance_valid());
            if strip.count() > 0 {
                let add = || {
                    let mut made = StripNode::new(atlas);
                    made.node.set_light_mask(node.get_light_mask());
                    made.node.set_visibility_layer(node.get_visibility_layer());
                    node.add_child_ex(&made.node).internal(InternalMode::BACK).done();
                    made
                };
                slot.get_or_insert_with(add).make_room(strip.count());
                node.is_instance_valid().then_some(())?;
            }
        }
        // The engine's arrays must stay on this thread, so only their slices are handed out.
        let buffers = self
            .strips
            .iter_mut()
            .map(|slot| slot.as_mut().map(|it| it.floats.as_mut_slice()).unwrap_or_default());
        self.canvas.fill(buffers.collect::<Vec<_>>().into_iter(), &workers);
        for (strip, slot) in self.canvas.strips().iter().zip(&mut self.strips) {
            slot.iter_mut()
                .for_each(|it| it.upload(strip.count(), to_local.translated_local(Vector2::DOWN * strip.y)));
        }
        Some(())
    }
}
