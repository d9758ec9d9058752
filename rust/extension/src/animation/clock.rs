//! Takes over the advancing of a mixer, so that it can play at the body's pace, and less often.

use godot::classes::animation_mixer::AnimationCallbackModeProcess as Mode;
use godot::classes::{AnimationMixer, AnimationPlayer};
use godot::prelude::*;
use std::cell::Cell;
use std::rc::Rc;

/// A duplicate of a running enemy must know the mode that its scene had.
const OWN_MODE: &str = "_own_callback_mode";
const CLIPS_CHANGED: &str = "animation_list_changed";

pub struct Clock {
    mixer: Gd<AnimationMixer>,
    own_mode: Mode,
    has_new_clips: Rc<Cell<bool>>,
    listener: Callable,
}

impl Clock {
    pub fn take_over(mut mixer: Gd<AnimationMixer>) -> Self {
        let noted = mixer.has_meta(OWN_MODE).then(|| mixer.get_meta(OWN_MODE).try_to().ok()).flatten();
        let own_mode = noted.unwrap_or(mixer.get_callback_mode_process());
        mixer.set_meta(OWN_MODE, &own_mode.to_variant());
        mixer.set_callback_mode_process(Mode::MANUAL);
        let has_new_clips = Rc::<Cell<bool>>::default();
        let flag = has_new_clips.clone();
        let listener = Callable::from_fn("AIAnimator.rescan", move |_| flag.set(true));
        mixer.connect(CLIPS_CHANGED, &listener);
        Self { mixer, own_mode, has_new_clips, listener }
    }

    /// Since the last call.
    pub fn clips_have_changed(&self) -> bool {
        self.has_new_clips.take()
    }

    pub fn runs_in_physics(&self) -> bool {
        self.own_mode == Mode::PHYSICS
    }

    /// A game that has set its player to manual advances it too.
    pub fn is_the_games(&self) -> bool {
        self.own_mode == Mode::MANUAL && self.mixer.clone().try_cast::<AnimationPlayer>().is_ok()
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        if self.mixer.is_instance_valid() {
            self.mixer.disconnect(CLIPS_CHANGED, &self.listener);
            self.mixer.remove_meta(OWN_MODE);
            self.mixer.set_callback_mode_process(self.own_mode);
        }
    }
}
