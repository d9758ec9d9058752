//! Makes a sprite face its way: by a clip for that direction, by a blend space of directions, or by flipping it.

use super::driver::{Cycle, Driver, Layering, length};
use crate::space::{d2, d3};
use crate::support::registry::{self, BrainNode};
use crate::support::scene;
use enemy_ai_core::animation::{DirectedMoves, Heading, View};
use enemy_ai_core::base::math::{at_height, flat};
use glam::Vec2;
use godot::classes::Animation;
use godot::prelude::*;

/// A copy of a running enemy must know that it is flipped.
const IS_FLIPPED: &str = "_ai_is_flipped";

pub struct DirectedDriver {
    inner: Box<dyn Driver>,
    moves: DirectedMoves,
    body: Gd<Node>,
    /// The mixer, if there is one. Its tracks may move the sprites.
    mixer: Option<Gd<Node>>,
    sprites: Vec<Gd<Node>>,
    heading: Heading,
    /// The move that is playing, and its view.
    shown: Option<(usize, View)>,
    is_flipped: Option<bool>,
}

impl DirectedDriver {
    pub fn new(inner: Box<dyn Driver>, body: Gd<Node>, mixer: Option<Gd<Node>>) -> Self {
        let is_sprite = |node: &Gd<Node>| {
            ["Sprite2D", "AnimatedSprite2D", "AnimatedSprite3D"].iter().any(|class| node.is_class(*class))
        };
        // What is under the brain is rotated by that.
        let is_upright = |node: &Gd<Node>| {
            !scene::ancestry(node.clone())
                .take_while(|it| *it != body)
                .any(|it| registry::cast::<dyn BrainNode>(it).is_some())
        };
        let sprites = scene::descendants(&body)
            .into_iter()
            .chain([body.clone()])
            .filter(is_sprite)
            .filter(is_upright)
            .collect();
        let moves = DirectedMoves::new(&inner.move_names());
        Self {
            inner,
            moves,
            body,
            mixer,
            sprites,
            heading: Heading::default(),
            shown: None,
            is_flipped: None,
        }
    }

    /// On the screen, as its sprites would be drawn if they were not flipped.
    fn on_screen(&self, ahead: Vec2) -> Option<Vec2> {
        match_class! { self.body.clone(),
            body @ Node2D => {
                let (pose, way) = (body.get_global_transform(), d2::to_engine(at_height(ahead, 0.0)));
                let local = Vector2::new(way.cross(pose.b), pose.a.cross(way)) * pose.determinant().signum();
                // An isometric diagonal is a diagonal.
                Some(flat(d2::to_core(local)))
            },
            body @ Node3D => {
                let towards = flat(d3::viewpoint(&body)? - d3::to_core(body.get_global_position()));
                Some(Vec2::new(-ahead.dot(towards.perp()), ahead.dot(towards)))
            },
            _ => None,
        }
    }

    fn has_direction_space(&self, view: View) -> bool {
        self.inner.blend_spaces().iter().any(|space| space.is_planar && space.index == view.clip)
    }

    fn show(&mut self, index: usize) -> View {
        let view = self.moves.view(index, self.heading);
        self.shown = Some((index, view));
        self.flip(view.is_flipped && !self.has_direction_space(view));
        view
    }

    fn flip(&mut self, is_flipped: bool) {
        if self.is_flipped.replace(is_flipped) == Some(is_flipped) {
            return;
        }
        for sprite in self
            .sprites
            .iter_mut()
            .filter(|it| it.is_instance_valid() && it.has_meta(IS_FLIPPED) != is_flipped)
        {
            sprite.set_meta(IS_FLIPPED, &if is_flipped { true.to_variant() } else { Variant::nil() });
            let (is_mirrored, is_centred) =
                (sprite.get("flip_h").booleanize(), sprite.get("centered").booleanize());
            sprite.set("flip_h", &(!is_mirrored).to_variant());
            // Art that is off centre is mirrored about the body.
            let may_move = self.mixer.is_none() && *sprite != self.body;
            for property in
                ["offset"].into_iter().chain(may_move.then_some("position")).filter(|_| is_centred)
            {
                if let Some(at) = sprite.get(property).try_to::<Vector2>().ok().filter(|at| at.x != 0.0) {
                    sprite.set(property, &Vector2::new(-at.x, at.y).to_variant());
                }
            }
        }
    }

    /// The clip that shows a move now.
    fn clip_of(&self, index: usize) -> usize {
        self.shown
            .filter(|shown| shown.0 == index)
            .map_or_else(|| self.moves.view(index, self.heading), |shown| shown.1)
            .clip
    }
}

impl Driver for DirectedDriver {
    fn move_names(&self) -> Vec<String> {
        self.moves.names.clone()
    }

    fn clip(&self, index: usize) -> Option<Gd<Animation>> {
        self.inner.clip(self.clip_of(index))
    }

    fn is_sprite(&self) -> bool {
        true
    }

    fn face(&mut self, ahead: Vec2) {
        let Some(way) = self.on_screen(ahead).and_then(Vec2::try_normalize) else { return };
        self.heading = self.heading.turned_to(way);
        for space in self.inner.blend_spaces().iter().filter(|space| space.is_planar) {
            self.mixer.iter_mut().for_each(|tree| tree.set(&space.parameter, &space.value(way)));
        }
    }

    fn is_paused(&self) -> bool {
        self.inner.is_paused()
    }

    fn speed_scale(&self) -> f32 {
        self.inner.speed_scale()
    }

    fn reset(&mut self) {
        self.shown = None;
        self.inner.reset();
    }

    /// A turn does not start the stride again.
    fn keep_cycle(&mut self, cycle: Cycle) -> f32 {
        let (before, clip) = (self.shown, self.show(cycle.index).clip);
        let turned = before.filter(|before| before.0 == cycle.index && before.1.clip != clip);
        let phase = turned
            .and_then(|(_, view)| Some(self.inner.cycle_position()? / length(&*self.inner.clip(view.clip)?)));
        self.inner.keep_cycle(Cycle {
            index: clip,
            phase: phase.map_or(cycle.phase, |phase| phase as f32),
            ..cycle
        })
    }

    fn cycle_position(&self) -> Option<f64> {
        self.inner.cycle_position()
    }

    fn start_once(&mut self, index: usize, is_death: bool) {
        let clip = self.show(index).clip;
        self.inner.start_once(clip, is_death);
    }

    fn cancel_once(&mut self, index: usize) {
        self.inner.cancel_once(self.clip_of(index));
    }

    fn once_length(&self, index: usize) -> Option<f64> {
        self.inner.once_length(self.clip_of(index))
    }

    fn layering(&self, index: usize) -> Layering {
        self.inner.layering(self.clip_of(index))
    }

    fn hold_time(&self, index: usize) -> Option<f64> {
        self.inner.hold_time(self.clip_of(index))
    }

    fn should_leave_early(&self) -> bool {
        self.inner.should_leave_early()
    }

    fn advance(&mut self, delta: f64) {
        self.inner.advance(delta);
    }

    fn skip(&mut self, delta: f64) {
        self.inner.skip(delta);
    }
}

impl Drop for DirectedDriver {
    fn drop(&mut self) {
        (self.is_flipped == Some(true)).then(|| self.flip(false));
    }
}
