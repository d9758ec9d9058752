use super::checks;
use crate::animation::{Cue, Player};
use crate::convert::lookup;
use crate::resources::values::{Kind, Speed};
use crate::views::node::queries::AnimationState;
use crate::views::node::{NodeView, queries};
use crate::{report, scene};
use enemy_ai_core::behavior::StateId;
use enemy_ai_core::config::Role;
use godot::classes::AnimationMixer;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use std::rc::{Rc, Weak};

/// Below this speed a body counts as standing.
const STANDING_SPEED: f32 = 0.15;

/// Plays the body's animations to match what its brain is doing, with no script.
///
/// Add it beside an `EnemyFSM` or a `FleeBrain`. Each name below is a clip of an
/// `AnimationPlayer`, or a state of an `AnimationTree`'s state machine. Case and library prefixes
/// do not matter. A missing run falls back to the walk, and the walk to the run.
///
/// ```gdscript
/// func panic_when_fleeing(animator: AIAnimator) -> void:
///     animator.state_animations[&"flee"] = &"panic"
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AIAnimator {
    /// The `AnimationPlayer` or `AnimationTree` to drive. If unset, it takes the first active
    /// tree under the body, or else the first player.
    #[export]
    #[var(get, set)]
    mixer: PhantomVar<Option<Gd<AnimationMixer>>>,
    /// Plays while the body stands.
    #[export]
    #[init(val = "idle".into())]
    idle_animation: StringName,
    /// Plays while the body moves at about `walk_speed`.
    #[export]
    #[init(val = "walk".into())]
    walk_animation: StringName,
    /// Plays while the body moves at about `run_speed`.
    #[export]
    #[init(val = "run".into())]
    run_animation: StringName,
    /// Starts with each swing, unless an `AIAttack` has an animation of its own name.
    #[export]
    #[init(val = "attack".into())]
    attack_animation: StringName,
    /// Plays once when it staggers, or takes damage outside a swing.
    #[export]
    #[init(val = "hit".into())]
    hit_animation: StringName,
    /// Plays once when it dies.
    #[export]
    #[init(val = "death".into())]
    death_animation: StringName,
    /// Animations for particular states, such as `flee` to `panic`. They replace the idle, the
    /// walk and the run while the brain is in that state.
    #[export]
    state_animations: Dictionary<StringName, StringName>,
    /// The ground speed at which the walk looks right, in metres a second. Playback is scaled
    /// from it. 0 takes the profile's `walk_speed`.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    walk_animation_speed: f64,
    /// As `walk_animation_speed`, for the run. 0 takes the profile's `run_speed`.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    run_animation_speed: f64,
    chosen_mixer: Option<InstanceId>,
    binding: Option<Binding>,
    complained: bool,
    each_frame: Option<Callable>,
    base: Base<Node>,
}

struct Binding {
    view: Weak<NodeView>,
    player: Player,
    last: AnimationState,
    running: bool,
}

#[godot_api]
impl INode for AIAnimator {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            // A notification holds the node, which a script could then not free from an animation.
            NodeNotification::ENTER_TREE if !scene::in_editor() => {
                let id = self.base().instance_id();
                let each_frame = Callable::from_fn("AIAnimator.animate", move |_| _ = Self::animate(id));
                self.base().get_tree().connect("process_frame", &each_frame);
                self.each_frame = Some(each_frame);
            }
            NodeNotification::EXIT_TREE => {
                self.binding = None;
                if let Some(each_frame) = self.each_frame.take() {
                    self.base().get_tree().disconnect("process_frame", &each_frame);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIAnimator {
    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        checks::pack(
            self.missing_animations()
                .unwrap_or_else(|problem| vec![format!("Nothing is animated, because {problem}")]),
        )
    }

    #[func]
    fn get_mixer(&self) -> Option<Gd<AnimationMixer>> {
        lookup(self.chosen_mixer)
    }

    #[func]
    fn set_mixer(&mut self, mixer: Option<Gd<AnimationMixer>>) {
        (self.chosen_mixer, self.binding, self.complained) =
            (mixer.map(|mixer| mixer.instance_id()), None, false);
    }

    #[func]
    fn set_walk_animation_speed(&mut self, speed: f64) {
        self.walk_animation_speed =
            self.checked("walk_animation_speed", speed).unwrap_or(self.walk_animation_speed);
    }

    #[func]
    fn set_run_animation_speed(&mut self, speed: f64) {
        self.run_animation_speed =
            self.checked("run_animation_speed", speed).unwrap_or(self.run_animation_speed);
    }
}

impl AIAnimator {
    fn checked(&self, property: &str, speed: f64) -> Option<f64> {
        report::checked(self.base().instance_id(), property, &speed, Speed::store(&speed)).map(|_: f32| speed)
    }

    fn missing_animations(&self) -> Result<Vec<String>, &'static str> {
        let Binding { mut player, view, .. } = self.bind_to_body()?;
        let attacks = view.upgrade().is_some_and(|view| view.role == Role::Hunter);
        let can_move =
            [&self.walk_animation, &self.run_animation].iter().any(|gait| player.resolve(gait).is_some());
        let needed = [
            ("idle_animation", &self.idle_animation, true),
            ("walk_animation", &self.walk_animation, !can_move),
            ("attack_animation", &self.attack_animation, attacks),
            ("hit_animation", &self.hit_animation, true),
            ("death_animation", &self.death_animation, true),
        ];
        let needed =
            needed.into_iter().filter(|row| row.2).map(|(property, name, _)| (property, name.clone()));
        let names =
            needed.chain(self.state_animations.iter_shared().map(|(_, name)| ("state_animations", name)));
        let missing = names.filter(|(_, name)| !name.is_empty() && player.resolve(name).is_none());
        Ok(missing
            .map(|(property, name)| {
                format!("There is no animation \"{name}\". Add it, or correct or clear {property}.")
            })
            .collect())
    }

    fn bind_to_body(&self) -> Result<Binding, &'static str> {
        let body = self.base().get_parent().ok_or("it has no parent. Put it under the body.")?;
        let view = NodeView::on(&body)
            .ok_or("there is no brain beside it. Give its parent an EnemyFSM or a FleeBrain.")?;
        let player = Player::find(self.get_mixer(), &body)?;
        Ok(Binding {
            last: queries::animation_state(&view),
            view: Rc::downgrade(&view),
            player,
            running: false,
        })
    }

    fn animate(id: InstanceId) -> Option<()> {
        let mut this = lookup::<Self>(Some(id)).filter(|this| this.is_inside_tree() && this.can_process())?;
        let mixer = this.bind().chosen_mixer;
        let (mut binding, cue) = this.bind_mut().choose()?;
        binding.player.update(cue);
        let is_still_bound = scene::is_in_tree(&this) && this.bind().chosen_mixer == mixer;
        is_still_bound.then(|| this.bind_mut().binding = Some(binding))
    }

    /// Lends the binding out, since scripts may run while it plays.
    fn choose(&mut self) -> Option<(Binding, Cue)> {
        let intact = |binding: &Binding| binding.view.strong_count() > 0 && binding.player.is_valid();
        let known = self.binding.take().filter(intact);
        let is_first = known.is_none();
        let mut binding = match known.map_or_else(|| self.bind_to_body(), Ok) {
            Ok(binding) => binding,
            Err(problem) => {
                if !std::mem::replace(&mut self.complained, true) {
                    report::warn(
                        self.base().instance_id(),
                        &format!("nothing is animated, because {problem}"),
                    );
                }
                return None;
            }
        };
        let view = binding.view.upgrade()?;
        let now = queries::animation_state(&view);
        let last = std::mem::replace(&mut binding.last, now);
        let staggers = now.state == StateId::Stagger && last.state != StateId::Stagger;
        // It came as a corpse, from a save or from another peer.
        let is_over = now.state == StateId::Dead && (last.counters.lives != now.counters.lives || is_first);
        let one_shot = match now.state {
            StateId::Dead => (last.state != StateId::Dead || is_over).then(|| self.death_animation.clone()),
            _ if now.counters.swings != last.counters.swings && !staggers => binding
                .player
                .resolve(&queries::attack_name(&view))
                .or_else(|| Some(self.attack_animation.clone())),
            StateId::Stagger if self.state_animations.contains_key(&StringName::from("stagger")) => None,
            _ => (staggers || now.counters.hits_taken != last.counters.hits_taken && !now.is_swinging)
                .then(|| self.hit_animation.clone()),
        };
        let swing_was_left = now.state != last.state
            && (last.state == StateId::Attack || last.is_swinging)
            && now.state != StateId::Dead;
        let cycle = (now.state != StateId::Dead).then(|| self.cycle(&mut binding, &now)).flatten();
        let interrupt = swing_was_left || last.counters.lives != now.counters.lives;
        Some((
            binding,
            Cue { one_shot, is_over, cycle, interrupt, delta: self.base().get_process_delta_time() },
        ))
    }

    /// The looping animation that suits the moment, and its playback speed.
    fn cycle(&self, binding: &mut Binding, now: &AnimationState) -> Option<(StringName, f32)> {
        let natural = |set: f64, usual: f32| if set > 0.0 { set as f32 } else { usual.max(0.1) };
        let walk = (&self.walk_animation, natural(self.walk_animation_speed, now.walk_speed));
        let run = (&self.run_animation, natural(self.run_animation_speed, now.run_speed));
        // The two thresholds keep a body near the middle from flickering between gaits.
        let threshold = if binding.running { 0.4 } else { 0.6 };
        binding.running = now.ground_speed > now.walk_speed + (now.run_speed - now.walk_speed) * threshold;
        let gaits = if binding.running { [run, walk] } else { [walk, run] };
        let moving = now.ground_speed > STANDING_SPEED && now.state != StateId::Stagger;

        let special = (!self.state_animations.is_empty())
            .then(|| self.state_animations.get(&crate::state_names::name(now.state)));
        let special = special.flatten();
        let choices =
            special.iter().map(|name| (name, gaits[0].1)).chain(gaits.into_iter().filter(|_| moving));
        let mut playable =
            choices.filter_map(|(name, natural)| Some((binding.player.resolve(name)?, natural)));
        match playable.next() {
            Some((name, natural)) => Some((name, if moving { now.ground_speed / natural } else { 1.0 })),
            None => Some((binding.player.resolve(&self.idle_animation)?, 1.0)),
        }
    }
}
