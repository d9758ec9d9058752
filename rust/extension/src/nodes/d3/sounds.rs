use super::enemy_horde::EnemyHorde;
use super::horde_voices::{Cry, EARSHOT, HordeVoices, LOOK_TIME, MOST_HEARD, loops};
use crate::enemy::{NodeView, queries};
use crate::nodes::siblings::{Siblings, listen};
use crate::nodes::{checks, siblings};
use crate::resources::Table;
use crate::space::d3;
use crate::support::convert::lookup;
use crate::support::{report, state_names};
use crate::{runtime, space};
use enemy_ai_core::brain::Callout;
use godot::classes::notify::Node3DNotification;
use godot::classes::{AudioStream, AudioStreamPlayer3D, Engine, IAudioStreamPlayer3D};
use godot::prelude::*;
use std::rc::Rc;

type Sound = Option<Gd<AudioStream>>;
const TABLE_RULE: &str = "a dictionary from names to AudioStreams";

/// The voice of an enemy: sounds for its states, its attacks, its pain and its death.
///
/// Add it beside a brain or an `AIHealth`. It plays one sound at a time, on every peer. For
/// variety, use an `AudioStreamRandomizer`. Under an `EnemyHorde` it has eight voices, for the members who are
/// nearest to the camera, and plays no callouts.
///
/// ```gdscript
/// func shout_on_sight(sounds: AISounds, shout: AudioStream) -> void:
///     sounds.state_sounds[&"pursuit"] = shout
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = AudioStreamPlayer3D)]
pub struct AISounds {
    /// Plays when the state of that name begins. One that loops lasts as long as the state.
    #[export]
    #[var(get, set)]
    state_sounds: PhantomVar<Table<Sound>>,
    /// Plays when an attack starts.
    #[export]
    attack_sound: Sound,
    /// Replaces `attack_sound` for the `AIAttack` of that name.
    #[export]
    #[var(get, set)]
    attack_sounds: PhantomVar<Table<Sound>>,
    /// Plays for the `callout` of that kind, such as `reloading`.
    #[export]
    #[var(get, set)]
    callout_sounds: PhantomVar<Table<Sound>>,
    /// Plays when it takes damage and lives.
    #[export]
    hurt_sound: Sound,
    /// Plays when it dies.
    #[export]
    death_sound: Sound,
    by_state: Dictionary<StringName, Sound>,
    by_attack: Dictionary<StringName, Sound>,
    by_callout: Dictionary<StringName, Sound>,
    /// The physics tick of the last attack, pain or death, which the change of state must not cut off.
    cry_tick: Option<u64>,
    horde_voices: HordeVoices,
    base: Base<AudioStreamPlayer3D>,
}

#[godot_api]
impl IAudioStreamPlayer3D for AISounds {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY => siblings::when_complete(self.to_gd(), Self::connect),
            // One from the pool would go on with its death cry.
            Node3DNotification::ENTER_TREE => siblings::when_complete(self.to_gd(), |this, _| {
                EnemyHorde::above(&this.bind().base()).inspect(|_| {
                    runtime::set_ticker(
                        this.instance_id(),
                        Some(|id, delta| _ = Self::voice_horde(id, delta)),
                    )
                });
                Self::resume_loop(this)
            }),
            Node3DNotification::EXIT_TREE => self.to_gd().stop(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AISounds {
    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        let mut mistakes = checks::list([(
            !siblings::exist(&self.base()) && EnemyHorde::above(&self.base()).is_none(),
            "It has nothing to voice. Put it beside a brain or an AIHealth, or under an EnemyHorde.",
        )]);
        let unknown =
            |name: &StringName| self.view().is_some_and(|view| !queries::has_state(&view, &name.to_string()));
        mistakes.extend(
            self.by_state
                .iter_shared()
                .map(|entry| entry.0)
                .filter(unknown)
                .map(|name| format!("Its brain has no state \"{name}\". Correct that name in state_sounds.")),
        );
        let kinds = self.by_callout.iter_shared().map(|entry| entry.0);
        let unknown = kinds.filter(|kind| Callout::ALL.iter().all(|known| *kind != known.1));
        mistakes.extend(
            unknown
                .map(|kind| format!("There is no callout \"{kind}\". Correct that name in callout_sounds.")),
        );
        checks::pack(mistakes)
    }

    #[func]
    fn get_state_sounds(&self) -> Table<Sound> {
        Table::of(&self.by_state)
    }

    #[func]
    fn set_state_sounds(&mut self, sounds: Table<Sound>) {
        let typed =
            report::checked(self.base().instance_id(), "state_sounds", &sounds, sounds.typed(TABLE_RULE));
        self.by_state = typed.unwrap_or(self.by_state.clone());
    }

    #[func]
    fn get_callout_sounds(&self) -> Table<Sound> {
        Table::of(&self.by_callout)
    }

    #[func]
    fn set_callout_sounds(&mut self, sounds: Table<Sound>) {
        let typed =
            report::checked(self.base().instance_id(), "callout_sounds", &sounds, sounds.typed(TABLE_RULE));
        self.by_callout = typed.unwrap_or(self.by_callout.clone());
    }

    #[func]
    fn get_attack_sounds(&self) -> Table<Sound> {
        Table::of(&self.by_attack)
    }

    #[func]
    fn set_attack_sounds(&mut self, sounds: Table<Sound>) {
        let typed =
            report::checked(self.base().instance_id(), "attack_sounds", &sounds, sounds.typed(TABLE_RULE));
        self.by_attack = typed.unwrap_or(self.by_attack.clone());
    }
}

impl AISounds {
    fn view(&self) -> Option<Rc<NodeView>> {
        NodeView::on(&*self.base().get_parent()?)
    }

    fn connect(this: Gd<Self>, siblings: Siblings) {
        checks::warn_in_play(this.instance_id(), &this.bind().check_setup());
        listen(siblings.brain(), "state_changed", &this, |this, _| Self::voice_state(this));
        listen(siblings.brain(), "attack_started", &this, |this, _| {
            Self::cry(this, |own| {
                own.attack_sound_of(&own.view().map(|view| queries::attack_name(&view)).unwrap_or_default())
            })
        });
        listen(siblings.brain(), "callout", &this, |this, _| {
            Self::cry(this, |own| {
                own.by_callout.get(&StringName::from(own.view()?.counters().last_callout?.name()))?
            })
        });
        listen(siblings.health.clone(), "damaged", &this, |this, _| {
            Self::cry(this, |own| own.hurt_sound.clone())
        });
        siblings.on_death(&this, |this| Self::cry(this, |own| own.death_sound.clone()));
        listen(Some(this.clone().upcast()), "finished", &this, |this, _| Self::resume_loop(this));
        let horde = EnemyHorde::above(&this.bind().base()).map(Gd::upcast);
        listen(horde, "enemy_died", &this, |mut this, died| {
            space::read_vector(died[1]).into_iter().for_each(|at| this.bind_mut().horde_voices.note_death(at))
        });
    }

    fn voice_horde(id: InstanceId, delta: f32) -> Option<()> {
        let found = lookup::<Self>(Some(id)).filter(|this| this.is_inside_tree());
        let Some((horde, this)) =
            found.and_then(|this| Some((EnemyHorde::above(&this.clone().upcast::<Node>())?, this)))
        else {
            runtime::set_ticker(id, None);
            return None;
        };
        let mut this = Some(this).filter(|this| this.can_process())?;
        this.bind_mut().horde_voices.look_in -= f64::from(delta);
        (this.bind().horde_voices.look_in <= 0.0).then_some(())?;
        let listener = d3::viewpoint(&this)?;
        let (view, earshot) = (
            EnemyHorde::parts_of(&horde).view.clone(),
            Some(d3::metres(this.get_max_distance())).filter(|it| *it > 0.0),
        );
        let near = view.horde.with(|horde| horde.nearest(listener, earshot.unwrap_or(EARSHOT), MOST_HEARD));
        // Adding a voice notifies it, so it must not be bound.
        let mut voices = std::mem::take(&mut this.bind_mut().horde_voices);
        (voices.listener, voices.look_in) = (listener, LOOK_TIME);
        voices.update(near, &mut this.clone().upcast(), |cry| {
            let own = this.bind();
            match cry {
                Cry::Death => own.death_sound.clone(),
                Cry::Hurt => own.hurt_sound.clone(),
                Cry::Attack(attack) => {
                    own.attack_sound_of(&view.profile().weapon(attack).name.as_str().into())
                }
                Cry::State(state) => own.by_state.get(&state_names::name(state)).flatten(),
            }
        });
        this.is_instance_valid().then(|| this.bind_mut().horde_voices = voices)
    }

    fn attack_sound_of(&self, attack: &StringName) -> Sound {
        self.by_attack.get(attack).flatten().or(self.attack_sound.clone())
    }

    fn state_sound(&self) -> Sound {
        let state = queries::read(&self.view()?, |brain| brain.state());
        self.by_state.get(&state_names::name(state)).flatten()
    }

    fn voice(mut this: Gd<Self>, sound: &Gd<AudioStream>) {
        if this.is_inside_tree() {
            this.set_stream(sound);
            this.play();
        }
    }

    fn cry(mut this: Gd<Self>, choose: fn(&Self) -> Sound) {
        let Some(sound) = choose(&this.bind()) else { return };
        this.bind_mut().cry_tick = Some(Engine::singleton().get_physics_frames());
        Self::voice(this, &sound);
    }

    fn voice_state(mut this: Gd<Self>) {
        let (sound, cry_tick) = (this.bind().state_sound(), this.bind().cry_tick);
        match sound {
            _ if cry_tick == Some(Engine::singleton().get_physics_frames()) => {}
            Some(sound)
                if loops(&sound) && this.is_playing() && this.get_stream().as_ref() == Some(&sound) => {}
            Some(sound) => Self::voice(this, &sound),
            None if this.get_stream().as_ref().is_some_and(loops) => this.stop(),
            None => {}
        }
    }

    fn resume_loop(this: Gd<Self>) {
        let sound = this.bind().state_sound().filter(|sound| loops(sound) && !this.is_playing());
        sound.into_iter().for_each(|sound| Self::voice(this.clone(), &sound));
    }
}
