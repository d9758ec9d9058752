//! One way to play on either an `AnimationPlayer` or an `AnimationTree`. Most of it reaches scripts.

use super::blend_space::BlendSpace;
use godot::builtin::math::ApproxEq;
use godot::classes::Animation;
use godot::classes::animation::{LoopMode, TrackType};
use godot::prelude::*;

/// A move is a clip of a player, or a state, a one-shot, an input or a blend space of a tree.
/// Each is known by its place among the names.
pub trait Driver {
    fn move_names(&self) -> Vec<String>;
    fn clip(&self, index: usize) -> Option<Gd<Animation>>;

    /// Whether its clips are pictures, and hold no poses that could be measured.
    fn is_sprite(&self) -> bool {
        false
    }

    /// The way that the body faces, over the ground.
    fn face(&mut self, _ahead: glam::Vec2) {}

    fn blend_spaces(&self) -> &[BlendSpace] {
        &[]
    }

    /// Whether the game holds it still.
    fn is_paused(&self) -> bool {
        false
    }

    /// The speed at which the game has it play.
    fn speed_scale(&self) -> f32 {
        1.0
    }

    /// Forgets all that was playing, so that the next move starts with no blend.
    fn reset(&mut self);
    /// Returns how many seconds of the phase it could not skip.
    fn keep_cycle(&mut self, cycle: Cycle) -> f32;
    /// The time in the clip of the cycle that is playing.
    fn cycle_position(&self) -> Option<f64>;
    fn start_once(&mut self, index: usize, is_death: bool);
    fn cancel_once(&mut self, _index: usize) {}
    /// `None` until it has begun.
    fn once_length(&self, index: usize) -> Option<f64>;

    /// Whether this move plays on top of the cycle, and whether it then leaves some bones to that.
    fn layering(&self, _index: usize) -> Layering {
        Layering::Replaces
    }

    /// The time at which this move would leave its last pose, if it would.
    fn hold_time(&self, index: usize) -> Option<f64> {
        self.clip(index).filter(|clip| clip.get_loop_mode() != LoopMode::NONE).map(|clip| length(&clip))
    }

    /// Whether the cycle should take over just before a one-shot ends.
    fn should_leave_early(&self) -> bool {
        false
    }

    fn advance(&mut self, delta: f64);

    /// As `advance`, but without the sounds and calls on the way, where that can be done.
    fn skip(&mut self, delta: f64) {
        self.advance(delta);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layering {
    Replaces,
    Covers,
    Filtered,
}

#[derive(Clone, Copy)]
pub struct Cycle {
    pub index: usize,
    /// Where to begin if it is not playing yet, from 0 to 1.
    pub phase: f32,
    pub is_reversed: bool,
}

/// Imported clips do not loop. They are shared with whatever else the game uses them for, so they loop
/// only during `work`. A mixer that heard of the change would rebuild its caches.
pub fn while_looping(clips: &mut [Gd<Animation>], work: impl FnOnce()) {
    let mut set_mode = |mode| {
        for clip in clips.iter_mut() {
            clip.set_block_signals(true);
            clip.set_loop_mode(mode);
            clip.set_block_signals(false);
        }
    };
    set_mode(LoopMode::LINEAR);
    work();
    set_mode(LoopMode::NONE);
}

pub fn does_not_loop(clip: &Gd<Animation>) -> bool {
    clip.get_loop_mode() == LoopMode::NONE
}

/// Whether it holds one pose, and sets nothing off.
pub fn is_still(clip: &Animation) -> bool {
    (0..clip.get_track_count()).all(|track| match clip.track_get_type(track) {
        TrackType::METHOD | TrackType::AUDIO | TrackType::ANIMATION => clip.track_get_key_count(track) == 0,
        _ => is_constant(clip, track),
    })
}

pub fn is_constant(clip: &Animation, track: i32) -> bool {
    fn are_near<T: FromGodot + ApproxEq>(a: &Variant, b: &Variant) -> bool {
        matches!((a.try_to::<T>(), b.try_to::<T>()), (Ok(a), Ok(b)) if a.approx_eq(&b))
    }
    let mut keys = (0..clip.track_get_key_count(track)).map(|key| clip.track_get_key_value(track, key));
    let first = keys.next().unwrap_or_default();
    keys.all(|key| key == first || are_near::<Vector3>(&key, &first) || are_near::<Quaternion>(&key, &first))
}

pub fn length(clip: &Animation) -> f64 {
    clip.get_length().into()
}
