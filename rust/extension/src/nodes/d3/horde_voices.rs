//! The few voices of a horde. They go to the members who are nearest to the camera, whose doings are compared from one
//! look to the next. So other peers hear the same, and those out of earshot cost nothing.

use crate::space::d3::to_engine;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::config::StateId;
use enemy_ai_core::horde::EnemyInfo;
use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::classes::{AudioStream, AudioStreamPlayer3D, ClassDb};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

const MOST_VOICES: usize = 8;
/// So that a death is heard in a crowd that groans.
const MOST_STATE_VOICES: usize = 4;
/// Many copies of one sound at once would only be loud.
const MOST_IN_A_LOOK: usize = 2;
pub(super) const MOST_HEARD: usize = 32;
/// In metres, unless the node has a `max_distance`.
pub(super) const EARSHOT: f32 = 60.0;
/// In seconds.
pub(super) const LOOK_TIME: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) enum Cry {
    Death,
    Hurt,
    /// By its place in the config.
    Attack(u8),
    State(StateId),
}

struct Voice {
    player: Gd<AudioStreamPlayer3D>,
    enemy: EnemyId,
    /// The one that it is the sound of.
    state: Option<StateId>,
}

#[derive(Default)]
pub(super) struct HordeVoices {
    voices: Vec<Voice>,
    heard: Vec<EnemyInfo>,
    /// The nearest since the last look, each with its distance.
    deaths: Vec<(f32, Vec3)>,
    pub listener: Vec3,
    pub look_in: f64,
}

pub(super) fn loops(sound: &Gd<AudioStream>) -> bool {
    sound.get("loop").booleanize() || sound.get("loop_mode").booleanize()
}

impl HordeVoices {
    pub fn note_death(&mut self, at: Vec3) {
        self.deaths.push((at.distance(self.listener), at));
        self.deaths.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.deaths.truncate(MOST_IN_A_LOOK);
    }

    /// `near` has the nearest first. The voices become children of `like`, and take its settings.
    pub fn update(
        &mut self,
        near: Vec<EnemyInfo>,
        like: &mut Gd<AudioStreamPlayer3D>,
        sound_of: impl Fn(Cry) -> Option<Gd<AudioStream>>,
    ) {
        self.voices.retain(|voice| voice.player.is_instance_valid());
        for Voice { player, enemy, state } in self.voices.iter_mut().filter(|voice| voice.player.is_playing())
        {
            let now = near.iter().find(|info| info.id == *enemy);
            now.into_iter().for_each(|now| player.set_global_position(to_engine(now.feet)));
            if now.map(|now| now.state) != *state && player.get_stream().as_ref().is_some_and(loops) {
                player.stop();
            }
        }
        let deaths = std::mem::take(&mut self.deaths).into_iter().map(|(_, at)| (Cry::Death, EnemyId(0), at));
        let mut cries: Vec<_> =
            deaths.filter_map(|(cry, id, at)| Some((sound_of(cry)?, cry, id, at))).collect();
        let of_living = near.iter().filter_map(|now| {
            let cry = self.cry_of(now, &sound_of)?;
            Some((sound_of(cry)?, cry, now.id, now.feet))
        });
        cries.extend(of_living.take(MOST_IN_A_LOOK));
        for (sound, cry, enemy, at) in cries {
            let state = if let Cry::State(state) = cry { Some(state) } else { None };
            let Some(voice) = self.free_voice(like) else { break };
            (voice.enemy, voice.state) = (enemy, state);
            take_settings(&mut voice.player, like);
            voice.player.set_stream(&sound);
            voice.player.set_global_position(to_engine(at));
            voice.player.play();
        }
        self.heard = near;
    }

    fn cry_of(&self, now: &EnemyInfo, sound_of: &impl Fn(Cry) -> Option<Gd<AudioStream>>) -> Option<Cry> {
        let before = self.heard.iter().find(|info| info.id == now.id);
        let of_states =
            || self.voices.iter().filter(|voice| voice.state.is_some() && voice.player.is_playing());
        let starts_state = || {
            of_states().count() < MOST_STATE_VOICES
                && of_states().all(|voice| voice.enemy != now.id)
                && (before.is_some_and(|it| it.state != now.state)
                    || sound_of(Cry::State(now.state)).as_ref().is_some_and(loops))
        };
        match before {
            Some(before) if now.health < before.health => Some(Cry::Hurt),
            Some(before) if now.attacks.0 != before.attacks.0 => Some(Cry::Attack(now.attacks.1)),
            _ => starts_state().then_some(Cry::State(now.state)),
        }
    }

    fn free_voice(&mut self, parent: &mut Gd<AudioStreamPlayer3D>) -> Option<&mut Voice> {
        if self.voices.len() < MOST_VOICES && self.voices.iter().all(|voice| voice.player.is_playing()) {
            let mut player = AudioStreamPlayer3D::new_alloc();
            player.set_as_top_level(true);
            parent.add_child_ex(&player).internal(InternalMode::BACK).done();
            self.voices.push(Voice { player, enemy: EnemyId(0), state: None });
        }
        self.voices.iter_mut().find(|voice| voice.player.is_instance_valid() && !voice.player.is_playing())
    }
}

fn take_settings(voice: &mut Gd<AudioStreamPlayer3D>, like: &Gd<AudioStreamPlayer3D>) {
    let properties =
        ClassDb::singleton().class_get_property_list_ex("AudioStreamPlayer3D").no_inheritance(true).done();
    for property in properties.iter_shared() {
        let (name, usage) = (
            property.get_or_nil("name").to_string(),
            property.get_or_nil("usage").to::<PropertyUsageFlags>(),
        );
        if usage.is_set(PropertyUsageFlags::STORAGE) && name != "stream" {
            voice.set(&name, &like.get(&name));
        }
    }
}
