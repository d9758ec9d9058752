//! How large sprites are.

use crate::support::scene;
use godot::classes::canvas_item::TextureFilter;
use godot::classes::{AnimatedSprite2D, Sprite2D, SpriteFrames};
use godot::prelude::*;

/// That of its first picture.
pub fn frame_size(frames: &Gd<SpriteFrames>) -> Option<Vector2> {
    let names = frames.get_animation_names();
    let clip = names.as_slice().iter().map(StringName::from).find(|clip| frames.get_frame_count(clip) > 0)?;
    Some(frames.get_frame_texture(&clip, 0)?.get_size())
}

/// The top edge of the highest sprite under a node that is in the tree, in the world's pixels.
pub(super) fn highest_edge(body: &Gd<Node2D>) -> Option<f32> {
    let edge = |node: Gd<Node2D>| {
        let area = match_class! { node.clone(),
            still @ Sprite2D => still.get_texture().map(|_| still.get_rect())?,
            moving @ AnimatedSprite2D => {
                let size = frame_size(&moving.get_sprite_frames()?)?;
                Rect2::new(moving.get_offset() - size * 0.5 * f32::from(moving.is_centered()), size)
            },
            _ => return None,
        };
        node.is_visible_in_tree().then(|| (node.get_global_transform() * area).position.y)
    };
    scene::descendants(body).into_iter().chain([body.clone()]).filter_map(edge).reduce(f32::min)
}

/// The defaults of a node that draws a crowd: it is sorted among the game's sprites, and pixel art stays crisp.
pub fn prepare_for_sprites(mut node: Gd<Node2D>) {
    node.set_y_sort_enabled(true);
    node.set_texture_filter(TextureFilter::NEAREST);
}
