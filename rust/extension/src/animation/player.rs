//! Drives an `AnimationPlayer`.

use super::driver::{Cycle, Driver, does_not_loop, length, while_looping};
use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use std::cell::Cell;
use std::rc::Rc;

const BLEND_TIME: f64 = 0.15;
/// Enough to give a clip that fades in some weight, in seconds.
const FIRST_STEP: f64 = 1e-3;
/// A long clip is a performance, which should be seen from near its start. In seconds.
const LONGEST_SKIP: f64 = 2.0;
const CLIP_CHANGED: &str = "current_animation_changed";

pub struct PlayerDriver {
    player: Gd<AnimationPlayer>,
    names: Vec<StringName>,
    /// With whether it is reversed.
    playing: Option<(usize, bool)>,
    forced_loop: Option<Gd<Animation>>,
    /// The player says when a clip ends or is stopped, but not when it is paused.
    has_ended: Rc<Cell<bool>>,
    listener: Option<Callable>,
    /// The first frame of a one-shot takes no time, as when the engine plays it.
    is_starting: bool,
    /// What is playing fades in from another clip.
    blends: bool,
    /// Two pictures cannot be blended.
    may_blend: bool,
}

impl PlayerDriver {
    pub fn new(player: Gd<AnimationPlayer>, may_blend: bool) -> Self {
        let names = player.get_animation_list().as_slice().iter().map(StringName::from).collect();
        let has_ended = Rc::new(Cell::new(!player.is_playing()));
        Self {
            player,
            names,
            playing: None,
            forced_loop: None,
            has_ended,
            listener: None,
            is_starting: false,
            blends: false,
            may_blend,
        }
    }

    fn play(&mut self, index: usize, is_reversed: bool) {
        if self.listener.is_none() {
            let has_ended = self.has_ended.clone();
            let note = move |name: &[&Variant]| has_ended.set(name[0].stringify().is_empty());
            self.player
                .connect(CLIP_CHANGED, self.listener.insert(Callable::from_fn("AIAnimator.listen", note)));
        }
        let before = self.playing.replace((index, is_reversed));
        self.blends = self.may_blend && before.is_some_and(|before| before.0 != index);
        let is_again = before == self.playing && self.player.is_playing();
        self.has_ended.set(false);
        let play = self.player.play_ex().name(&self.names[index]).custom_blend(if self.blends {
            BLEND_TIME
        } else {
            0.0
        });
        play.custom_speed(if is_reversed { -1.0 } else { 1.0 }).done();
        if is_again && self.player.is_instance_valid() {
            self.player.seek_ex(0.0).update(true).done();
            self.player.emit_signal("animation_started", vslice![self.names[index]]);
        }
    }

    /// The engine skips the keys of a clip that has no weight, and a fade starts from none.
    fn show_first_frame(&mut self) {
        let playing = self.player.get_current_animation();
        if self.player.is_playing() {
            self.player.advance(if self.blends { FIRST_STEP } else { 0.0 });
        }
        if self.blends && self.player.is_instance_valid() && self.player.get_current_animation() == playing {
            self.player.seek_ex(0.0).update(true).done();
        }
    }
}

impl Driver for PlayerDriver {
    fn move_names(&self) -> Vec<String> {
        self.names.iter().map(StringName::to_string).collect()
    }

    fn clip(&self, index: usize) -> Option<Gd<Animation>> {
        let name = &self.names[index];
        self.player.has_animation(name).then(|| self.player.get_animation(name))?
    }

    fn is_paused(&self) -> bool {
        self.listener.is_some() && !self.has_ended.get() && !self.player.is_playing()
    }

    fn speed_scale(&self) -> f32 {
        self.player.get_speed_scale()
    }

    fn reset(&mut self) {
        self.playing = None;
        self.has_ended.set(true);
        if self.player.is_playing() {
            self.player.stop_ex().keep_state(true).done();
        }
    }

    fn keep_cycle(&mut self, Cycle { index, phase, is_reversed }: Cycle) -> f32 {
        if self.playing == Some((index, is_reversed)) && !self.has_ended.get() {
            return 0.0;
        }
        let Some(clip) = self.clip(index) else { return 0.0 };
        let is_turning_round = self.playing == Some((index, !is_reversed));
        self.play(index, is_reversed);
        if self.player.is_instance_valid() && !is_turning_round {
            let start = f64::from(phase.max(0.01)) * length(&clip).min(LONGEST_SKIP);
            self.forced_loop = Some(clip).filter(does_not_loop);
            while_looping(self.forced_loop.as_mut_slice(), || {
                self.player.seek_ex(start).update(true).update_only(true).done()
            });
        }
        0.0
    }

    fn cycle_position(&self) -> Option<f64> {
        self.player.is_playing().then(|| self.player.get_current_animation_position())
    }

    fn start_once(&mut self, index: usize, _is_death: bool) {
        (self.forced_loop, self.is_starting) = (None, true);
        self.play(index, false);
    }

    fn once_length(&self, _index: usize) -> Option<f64> {
        Some(if self.player.is_playing() { self.player.get_current_animation_length() } else { 0.0 })
    }

    /// A player whose clip ends rebuilds its caches, which for a pack of clips takes milliseconds.
    fn should_leave_early(&self) -> bool {
        !self.player.has_connections("animation_finished") && self.player.get_queue().is_empty()
    }

    fn skip(&mut self, delta: f64) {
        if self.player.is_playing() {
            let end = self.player.get_current_animation_length();
            self.player.seek_ex(delta.min(end)).update(true).update_only(true).done();
        }
    }

    fn advance(&mut self, delta: f64) {
        if std::mem::take(&mut self.is_starting) {
            self.show_first_frame();
        } else if self.player.is_playing() {
            while_looping(self.forced_loop.as_mut_slice(), || self.player.advance(delta));
        }
    }
}

impl Drop for PlayerDriver {
    fn drop(&mut self) {
        if let Some(listener) = self.listener.as_ref().filter(|_| self.player.is_instance_valid()) {
            self.player.disconnect(CLIP_CHANGED, listener);
        }
    }
}
