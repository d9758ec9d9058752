//! One way to play named animations on either an `AnimationPlayer` or an `AnimationTree`.

use crate::scene;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{
    AnimationMixer, AnimationNodeBlendTree, AnimationNodeStateMachine, AnimationNodeStateMachinePlayback,
    AnimationPlayer, AnimationTree,
};
use godot::prelude::*;

const BLEND_TIME: f64 = 0.15;

enum Mixer {
    Player(Gd<AnimationPlayer>),
    /// A tree has no playback speed, so it is advanced by hand. The mode is what it had before.
    Tree(Gd<AnimationTree>, Gd<AnimationNodeStateMachinePlayback>, Option<AnimationCallbackModeProcess>),
}

/// A `one_shot` starts now, and the `cycle` waits for its end unless told to `interrupt`.
pub struct Cue {
    pub one_shot: Option<StringName>,
    /// Only the end of the one-shot is shown.
    pub is_over: bool,
    /// With its playback speed.
    pub cycle: Option<(StringName, f32)>,
    pub interrupt: bool,
    pub delta: f64,
}

pub struct Player {
    mixer: Mixer,
    available: Vec<StringName>,
    resolved: Vec<(StringName, Option<StringName>)>,
    playing: Option<StringName>,
    /// Time since a one-shot began, while it has not ended.
    one_shot_age: Option<f64>,
}

impl Player {
    pub fn find(chosen: Option<Gd<AnimationMixer>>, body: &Node) -> Result<Self, &'static str> {
        let active_tree =
            || scene::descendants::<AnimationTree>(body).into_iter().find(|tree| tree.is_active());
        let first_player = || scene::descendants::<AnimationPlayer>(body).into_iter().next();
        let mixer =
            chosen.or_else(|| active_tree().map(Gd::upcast)).or_else(|| first_player().map(Gd::upcast));
        let mixer =
            mixer.ok_or("the body has no AnimationPlayer or AnimationTree. Add one, or set mixer.")?;
        let (mixer, available) = match mixer.try_cast::<AnimationTree>() {
            Ok(tree) => {
                let (machine, playback) = state_machine(&tree)
                    .ok_or("its AnimationTree has no state machine. Make one the root, or a node of the root blend tree.")?;
                (Mixer::Tree(tree, playback, None), machine.get_node_list().iter_shared().collect())
            }
            Err(mixer) => {
                let player = mixer
                    .try_cast::<AnimationPlayer>()
                    .map_err(|_| "mixer is of an unknown kind. Set it to an AnimationPlayer.")?;
                let clips = player.get_animation_list().as_slice().iter().map(StringName::from).collect();
                (Mixer::Player(player), clips)
            }
        };
        Ok(Self { mixer, available, resolved: Vec::new(), playing: None, one_shot_age: None })
    }

    pub fn is_valid(&self) -> bool {
        match &self.mixer {
            Mixer::Player(player) => player.is_instance_valid(),
            Mixer::Tree(tree, ..) => tree.is_instance_valid(),
        }
    }

    /// The mixer's own spelling of a name, if it has such an animation.
    pub fn resolve(&mut self, wanted: &StringName) -> Option<StringName> {
        if let Some(known) = self.resolved.iter().find(|known| known.0 == *wanted) {
            return known.1.clone();
        }
        let plain =
            |name: &StringName| name.to_string().rsplit(['/', '|']).next().unwrap_or_default().to_lowercase();
        let exact = self.available.iter().find(|name| *name == wanted);
        let found =
            exact.or_else(|| self.available.iter().find(|name| plain(name) == plain(wanted))).cloned();
        self.resolved.push((wanted.clone(), found.clone()));
        found
    }

    pub fn update(&mut self, Cue { one_shot, is_over, cycle, interrupt, delta }: Cue) {
        let mut speed = 1.0;
        self.one_shot_age = self
            .one_shot_age
            .map(|age| age + delta)
            .filter(|age| !interrupt && *age < self.length().max(0.1));
        if let Some(name) = one_shot.and_then(|name| self.resolve(&name)) {
            self.one_shot_age = Some(0.0);
            if is_over { self.show_end(name) } else { self.start(name) }
        } else if let Some((name, cycle_speed)) = cycle.filter(|_| self.one_shot_age.is_none()) {
            speed = cycle_speed;
            // Imported clips often do not loop.
            let ended = matches!(&self.mixer, Mixer::Player(player) if !player.is_playing());
            if ended || self.playing.as_ref() != Some(&name) {
                self.start(name);
            }
        }
        match &mut self.mixer {
            Mixer::Player(player) if player.is_instance_valid() => player.set_speed_scale(speed),
            Mixer::Tree(tree, _, mode) if tree.is_instance_valid() && tree.is_active() => {
                if mode.is_none() {
                    *mode = Some(tree.get_callback_mode_process());
                    tree.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
                }
                tree.advance(delta * f64::from(speed))
            }
            _ => {}
        }
    }

    fn length(&self) -> f64 {
        match &self.mixer {
            Mixer::Player(player) if player.is_playing() => player.get_current_animation_length(),
            Mixer::Player(_) => 0.0,
            Mixer::Tree(_, playback, _) => playback.get_current_length().into(),
        }
    }

    fn show_end(&mut self, name: StringName) {
        match &mut self.mixer {
            Mixer::Player(player) => {
                player.play_ex().name(&name).custom_blend(0.0).done();
                if player.is_instance_valid() {
                    let length = player.get_current_animation_length();
                    player.seek_ex(length).update(true).update_only(true).done();
                }
            }
            Mixer::Tree(tree, playback, _) => {
                playback.start(&name);
                tree.advance(0.0);
                if tree.is_instance_valid() {
                    tree.advance(playback.get_current_length().into());
                }
            }
        }
        self.playing = Some(name);
    }

    fn start(&mut self, name: StringName) {
        let again = self.playing.replace(name.clone()).as_ref() == Some(&name);
        match &mut self.mixer {
            Mixer::Player(player) => {
                if again {
                    player.stop_ex().keep_state(true).done();
                }
                player.play_ex().name(&name).custom_blend(if again { 0.0 } else { BLEND_TIME }).done();
            }
            Mixer::Tree(_, playback, _) if again || !playback.is_playing() => playback.start(&name),
            Mixer::Tree(_, playback, _) => playback.travel(&name),
        }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if let Mixer::Tree(tree, _, Some(mode)) = &mut self.mixer
            && tree.is_instance_valid()
        {
            tree.set_callback_mode_process(*mode);
        }
    }
}

fn state_machine(
    tree: &AnimationTree,
) -> Option<(Gd<AnimationNodeStateMachine>, Gd<AnimationNodeStateMachinePlayback>)> {
    let (machine, path) = match tree.get_tree_root()?.try_cast::<AnimationNodeBlendTree>() {
        Err(root) => (root.try_cast().ok()?, "parameters/playback".to_string()),
        Ok(blend) => blend.get_node_list().iter_shared().find_map(|name| {
            Some((blend.get_node(&name)?.try_cast().ok()?, format!("parameters/{name}/playback")))
        })?,
    };
    Some((machine, tree.get(&path).try_to().ok()?))
}
