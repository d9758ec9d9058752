//! Drives an `AnimatedSprite2D` or an `AnimatedSprite3D`. It sets the frames itself, since a new clip of a `SpriteFrames`
//! loops, which a death must not. The two classes have the same names, and are called by those.

use super::driver::{Cycle, Driver};
use godot::classes::{Animation, SpriteFrames};
use godot::prelude::*;

/// A clip whose speed is 0 is held for this many seconds.
const HELD_TIME: f64 = 0.2;

pub struct FrameClip {
    pub name: StringName,
    /// The time at which each frame ends, in seconds.
    pub ends: Vec<f64>,
}

impl FrameClip {
    /// Those that have frames.
    pub fn all_of(frames: &SpriteFrames) -> Vec<Self> {
        let read = |name: StringName| {
            let speed = Some(frames.get_animation_speed(&name))
                .filter(|speed| *speed > 0.0)
                .unwrap_or(1.0 / HELD_TIME);
            let times = (0..frames.get_frame_count(&name))
                .map(|frame| f64::from(frames.get_frame_duration(&name, frame)) / speed);
            let ends = times
                .scan(0.0, |end, time| {
                    *end += time;
                    Some(*end)
                })
                .collect();
            Self { name, ends }
        };
        frames
            .get_animation_names()
            .as_slice()
            .iter()
            .map(|name| read(name.into()))
            .filter(|clip| !clip.ends.is_empty())
            .collect()
    }

    pub fn length(&self) -> f64 {
        self.ends.last().map_or(HELD_TIME, |end| end.max(1e-3))
    }

    pub fn frame_at(&self, time: f64) -> usize {
        self.ends.partition_point(|end| *end <= time).min(self.ends.len() - 1)
    }
}

pub fn frames_of(sprite: &Node) -> Option<Gd<SpriteFrames>> {
    (sprite.is_class("AnimatedSprite2D") || sprite.is_class("AnimatedSprite3D"))
        .then(|| sprite.get("sprite_frames").try_to().ok())?
}

#[derive(Clone, Copy)]
struct Playing {
    index: usize,
    time: f64,
    /// `None` plays once.
    direction: Option<f64>,
}

pub struct FramesDriver {
    sprite: Gd<Node>,
    clips: Vec<FrameClip>,
    playing: Option<Playing>,
    /// The clip and the frame.
    shown: Option<(usize, usize)>,
    speed_scale: f32,
}

impl FramesDriver {
    pub fn new(sprite: Gd<Node>) -> Option<Self> {
        Some(Self {
            clips: FrameClip::all_of(&*frames_of(&sprite)?),
            sprite,
            playing: None,
            shown: None,
            speed_scale: 1.0,
        })
    }

    fn show(&mut self, Playing { index, time, .. }: Playing) {
        let (clip, before) = (&self.clips[index], self.shown);
        let frame = clip.frame_at(time);
        if self.shown.replace((index, frame)) == Some((index, frame)) {
            return;
        }
        self.speed_scale = self.sprite.get("speed_scale").try_to().unwrap_or(1.0_f32).abs();
        if before.is_none_or(|before| before.0 != index)
            && frames_of(&self.sprite).is_some_and(|it| it.has_animation(&clip.name))
        {
            self.sprite.call("pause", &[]);
            self.sprite.set("animation", &clip.name.to_variant());
        }
        if self.sprite.is_instance_valid() {
            self.sprite.set("frame", &(frame as i32).to_variant());
        }
    }
}

impl Driver for FramesDriver {
    fn move_names(&self) -> Vec<String> {
        self.clips.iter().map(|clip| clip.name.to_string()).collect()
    }

    /// It has only a length.
    fn clip(&self, index: usize) -> Option<Gd<Animation>> {
        let mut clip = Animation::new_gd();
        clip.set_length(self.clips[index].length() as f32);
        Some(clip)
    }

    fn speed_scale(&self) -> f32 {
        self.speed_scale
    }

    fn reset(&mut self) {
        (self.playing, self.shown) = (None, None);
    }

    fn keep_cycle(&mut self, Cycle { index, phase, is_reversed }: Cycle) -> f32 {
        let going_on = self.playing.filter(|playing| playing.index == index && playing.direction.is_some());
        let time = going_on.map_or(f64::from(phase) * self.clips[index].length(), |playing| playing.time);
        self.playing = Some(Playing { index, time, direction: Some(if is_reversed { -1.0 } else { 1.0 }) });
        0.0
    }

    fn cycle_position(&self) -> Option<f64> {
        self.playing.map(|playing| playing.time)
    }

    fn start_once(&mut self, index: usize, _is_death: bool) {
        self.playing = Some(Playing { index, time: 0.0, direction: None });
    }

    fn once_length(&self, index: usize) -> Option<f64> {
        Some(self.clips[index].length())
    }

    fn hold_time(&self, _index: usize) -> Option<f64> {
        None
    }

    fn advance(&mut self, delta: f64) {
        let Some(before) = self.playing else { return };
        let length = self.clips[before.index].length();
        let time = before.time + delta * f64::from(self.speed_scale) * before.direction.unwrap_or(1.0);
        let now = Playing {
            time: if before.direction.is_some() { time.rem_euclid(length) } else { time.min(length) },
            ..before
        };
        self.playing = Some(now);
        self.show(now);
        if !(0.0..length).contains(&time) && before.time < length && self.sprite.is_instance_valid() {
            self.sprite.emit_signal(
                if before.direction.is_some() { "animation_looped" } else { "animation_finished" },
                &[],
            );
        }
    }
}
