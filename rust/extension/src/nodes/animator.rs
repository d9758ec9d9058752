use super::checks;
use crate::animation::{
    Animator, NO_CLIPS, Performer, Repertoire, Settings, Subject, missing_clips, tame_bones,
};
use crate::enemy::NodeView;
use crate::resources::Table;
use crate::resources::values::{Amount, Speed, UpTo};
use crate::support::convert::lookup;
use crate::support::{report, scene};
use enemy_ai_core::animation::ClipRole;
use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationMixer, PhysicalBoneSimulator3D};
use godot::prelude::*;
use std::rc::Rc;

/// A game has this many seconds to add its animation libraries, before a missing clip is a mistake.
const GRACE_TIME: f64 = 0.75;
/// After that, a body that cannot be animated is looked at this often, in seconds.
const RETRY_TIME: f64 = 0.25;
const FRAME_SIGNALS: [&str; 2] = ["process_frame", "physics_frame"];

/// Plays the body's animations to match what its brain is doing, with no script.
///
/// Add it beside an `EnemyFSM` or a `FleeBrain`. Each name below is a clip of an `AnimationPlayer`, or
/// a state or a one-shot of an `AnimationTree`. A name that is left at its default also finds what asset
/// packs call that clip, such as `Running_A` or `die`. It picks at random among several attacks, hits
/// and deaths. A missing run falls back to the walk, and the walk to the run.
///
/// It also drives an `AnimatedSprite2D` or an `AnimatedSprite3D`. A sprite, or a player in 2D, may have a clip for each of 2, 4 or 8
/// directions, such as `walk_down` or `side_walk`. A direction that it lacks is shown by flipping.
///
/// ```gdscript
/// func run_while_searching(animator: AIAnimator) -> void:
///     animator.state_animations[&"investigate"] = &"run"
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AIAnimator {
    /// The `AnimationPlayer` or `AnimationTree` to drive. If unset, it takes the first active
    /// tree under the body, or else the first player.
    #[export]
    #[var(get, set)]
    mixer: PhantomVar<Option<Gd<AnimationMixer>>>,
    /// Beyond this distance from every camera, in metres, and while out of view, it is posed less often.
    /// Attacks are never delayed. 0 poses it in every frame.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    lod_distance: f64,
    /// Plays while the body stands. A model that has none holds its walk still.
    #[export_group(name = "Clips")]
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
    /// Plays while the body backs away. If there is none, a player reverses the walk.
    #[export]
    #[init(val = "walk_back".into())]
    back_animation: StringName,
    /// Plays while the body moves to its left.
    #[export]
    #[init(val = "strafe_left".into())]
    strafe_left_animation: StringName,
    /// Plays while the body moves to its right.
    #[export]
    #[init(val = "strafe_right".into())]
    strafe_right_animation: StringName,
    /// Plays while it ducks behind low cover.
    #[export]
    #[init(val = "crouch".into())]
    crouch_animation: StringName,
    /// Plays when it reloads, unless it is crouching.
    #[export]
    #[init(val = "reload".into())]
    reload_animation: StringName,
    /// Plays when it dodges a hit.
    #[export]
    #[init(val = "dodge".into())]
    dodge_animation: StringName,
    /// Plays when it blocks a hit.
    #[export]
    #[init(val = "block".into())]
    block_animation: StringName,
    /// Plays once in each jump, as fast as it takes to end on landing.
    #[export]
    #[init(val = "jump".into())]
    jump_animation: StringName,
    /// Starts with each swing or shot, unless an `AIAttack` has an animation of its own name.
    #[export]
    #[init(val = "attack".into())]
    attack_animation: StringName,
    /// Plays once when it staggers, or takes damage outside a swing. The legs keep walking.
    #[export]
    #[init(val = "hit".into())]
    hit_animation: StringName,
    /// Plays once when it dies, unless there is a `ragdoll`. A model that has none falls over, unless this is empty.
    #[export]
    #[init(val = "death".into())]
    death_animation: StringName,
    /// Animations for particular states, such as `flee` to `panic`. They replace the idle, the
    /// walk and the run while the brain is in that state.
    #[export]
    #[var(get, set)]
    state_animations: PhantomVar<Table<StringName>>,
    /// The ground speed at which the walk looks right, in metres a second. Playback is scaled from it.
    /// 0 measures it from a skeleton's feet, or else takes the profile's `walk_speed`.
    #[export_group(name = "Movement")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    walk_animation_speed: f64,
    /// As `walk_animation_speed`, for the run and the profile's `run_speed`.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    run_animation_speed: f64,
    /// The body moves along its path at the speed of the walk or the run clip, and not at the
    /// profile's. Leave the brain's `move_body` on.
    #[export]
    root_motion: bool,
    /// The blend space that holds the gaits, such as `parameters/Move/blend_position`. If empty, it takes
    /// the first that has a walk or a run, unless your script sets its position.
    #[export]
    blend_parameter: StringName,
    /// Plays each attack faster or slower, so that it strikes just as the wind-up ends.
    #[export_group(name = "Fighting")]
    #[export]
    fit_attack_to_windup: bool,
    /// Points each `LookAtModifier3D` that has no `target_node` at the target, while it senses one.
    #[export]
    #[init(val = true)]
    aim_at_target: bool,
    /// A hit rocks the model back by this angle, in degrees. It is for models that have no hit clip.
    #[export(range = (0.0, 45.0, 0.1, degrees))]
    #[var(set)]
    flinch_angle: f64,
    /// It goes limp by these bones when it dies. While it lives they collide with nothing.
    #[export]
    #[var(get, set)]
    ragdoll: PhantomVar<Option<Gd<PhysicalBoneSimulator3D>>>,
    /// The speed that the killing hit gives the ragdoll, in metres a second. Knockback adds to it.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 3.0)]
    ragdoll_push: f64,
    by_state: Dictionary<StringName, StringName>,
    chosen_mixer: Option<InstanceId>,
    chosen_ragdoll: Option<InstanceId>,
    performer: Option<Box<Performer>>,
    /// It changes whenever the performer is to be dropped.
    generation: u32,
    /// For how long it has run, and when it last failed to start, in seconds.
    age: f64,
    last_failure: Option<f64>,
    has_complained: bool,
    /// For each of the frame signals.
    listeners: [Option<Callable>; 2],
    base: Base<Node>,
}

#[godot_api]
impl INode for AIAnimator {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !scene::in_editor() => self.listen(false),
            NodeNotification::READY => _ = self.tame_ragdoll(),
            NodeNotification::EXIT_TREE => {
                self.start_anew();
                let listeners = FRAME_SIGNALS.into_iter().zip(std::mem::take(&mut self.listeners));
                for (signal, listener) in listeners.filter_map(|(signal, it)| Some((signal, it?))) {
                    self.base().get_tree().disconnect(signal, &listener);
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
        checks::pack(match self.find_parts() {
            Ok((subject, repertoire)) => self.mistakes(&*subject, &repertoire),
            Err(problem) => vec![format!("Nothing is animated, because {problem}")],
        })
    }

    /// What it has found for `idle`, `walk`, `run`, `walk_back`, `strafe_left`, `strafe_right`, `attack`, `hit`,
    /// `death`, `crouch`, `reload`, `dodge`, `block` or `jump`: the `names`, and of the first of them the `length`, `ground_speed`, `strike_time` and
    /// `has_root_motion`. A measure that does not apply is 0. It is empty if nothing was found.
    #[func]
    fn get_clip_info(&self, kind: StringName) -> VarDictionary {
        let role = ClipRole::ALL.into_iter().find(|role| kind == role.usual_name());
        report::accepts(
            self.base().instance_id(),
            &format!("get_clip_info({kind})"),
            role.is_some(),
            "the default name of a clip, such as walk",
        );
        let found = role.zip(self.find_parts().ok());
        found.map(|(role, parts)| parts.1.describe(role, &self.settings())).unwrap_or_default()
    }

    #[func]
    fn get_mixer(&self) -> Option<Gd<AnimationMixer>> {
        lookup(self.chosen_mixer)
    }

    #[func]
    fn set_mixer(&mut self, mixer: Option<Gd<AnimationMixer>>) {
        (self.chosen_mixer, self.has_complained, self.age) =
            (mixer.map(|mixer| mixer.instance_id()), false, 0.0);
        self.start_anew();
    }

    #[func]
    fn get_ragdoll(&self) -> Option<Gd<PhysicalBoneSimulator3D>> {
        lookup(self.chosen_ragdoll)
    }

    #[func]
    fn set_ragdoll(&mut self, ragdoll: Option<Gd<PhysicalBoneSimulator3D>>) {
        self.chosen_ragdoll = ragdoll.map(|ragdoll| ragdoll.instance_id());
        self.base().is_node_ready().then(|| self.tame_ragdoll());
    }

    #[func]
    fn get_state_animations(&self) -> Table<StringName> {
        Table::of(&self.by_state)
    }

    #[func]
    fn set_state_animations(&mut self, names: Table<StringName>) {
        let typed = names.typed("a dictionary from names of states to names of clips");
        self.by_state = report::checked(self.base().instance_id(), "state_animations", &names, typed)
            .unwrap_or(self.by_state.clone());
    }

    #[func]
    fn set_walk_animation_speed(&mut self, value: f64) {
        self.walk_animation_speed =
            checks::number::<Speed>(self.base().instance_id(), "walk_animation_speed", value)
                .unwrap_or(self.walk_animation_speed);
    }

    #[func]
    fn set_run_animation_speed(&mut self, value: f64) {
        self.run_animation_speed =
            checks::number::<Speed>(self.base().instance_id(), "run_animation_speed", value)
                .unwrap_or(self.run_animation_speed);
    }

    #[func]
    fn set_lod_distance(&mut self, value: f64) {
        self.lod_distance = checks::number::<Amount>(self.base().instance_id(), "lod_distance", value)
            .unwrap_or(self.lod_distance);
    }

    #[func]
    fn set_flinch_angle(&mut self, value: f64) {
        self.flinch_angle = checks::number::<UpTo<90>>(self.base().instance_id(), "flinch_angle", value)
            .unwrap_or(self.flinch_angle);
    }

    #[func]
    fn set_ragdoll_push(&mut self, value: f64) {
        self.ragdoll_push = checks::number::<Speed>(self.base().instance_id(), "ragdoll_push", value)
            .unwrap_or(self.ragdoll_push);
    }
}

#[godot_dyn]
impl Animator for AIAnimator {
    fn mixer(&self) -> Option<Gd<AnimationMixer>> {
        self.get_mixer()
    }

    fn settings(&self) -> Settings {
        let names = [
            &self.idle_animation,
            &self.walk_animation,
            &self.run_animation,
            &self.back_animation,
            &self.strafe_left_animation,
            &self.strafe_right_animation,
            &self.attack_animation,
            &self.attack_animation,
            &self.hit_animation,
            &self.death_animation,
            &self.crouch_animation,
            &self.reload_animation,
            &self.dodge_animation,
            &self.block_animation,
            &self.jump_animation,
        ];
        Settings {
            names: names.map(StringName::clone),
            state_animations: self.by_state.clone(),
            clip_speeds: [self.walk_animation_speed as f32, self.run_animation_speed as f32],
            blend_parameter: self.blend_parameter.clone(),
            root_motion: self.root_motion,
            fits_attack_to_windup: self.fit_attack_to_windup,
            aims_at_target: self.aim_at_target,
            flinch_angle: self.flinch_angle.to_radians() as f32,
            ragdoll: self.get_ragdoll(),
            ragdoll_push: self.ragdoll_push as f32,
        }
    }
}

impl AIAnimator {
    fn find_parts(&self) -> Result<(Rc<dyn Subject>, Repertoire), String> {
        let body = self.base().get_parent().ok_or("it has no parent. Put it under the body.")?;
        let view = NodeView::on(&body)
            .filter(|view| view.body().is_some())
            .ok_or("there is no brain beside it. Give its parent an EnemyFSM or a FleeBrain.")?;
        let repertoire = Repertoire::find(self.get_mixer(), body, view.setup().uses_model_front)?;
        Ok((view, repertoire))
    }

    fn mistakes(&self, subject: &dyn Subject, repertoire: &Repertoire) -> Vec<String> {
        let is_boneless = |it: Gd<PhysicalBoneSimulator3D>| {
            !scene::children::<Node>(&it).any(|child| child.is_class("PhysicalBone3D"))
        };
        let mut mistakes = checks::list([(
            self.get_ragdoll().is_some_and(is_boneless),
            "Its ragdoll has no bones. Select the Skeleton3D and choose Create Physical Skeleton, or clear ragdoll.",
        )]);
        mistakes.extend(missing_clips(repertoire, &self.settings(), &subject.attacks()));
        mistakes
    }

    fn tame_ragdoll(&self) -> Option<()> {
        let ragdoll = self.get_ragdoll().filter(|_| !scene::in_editor())?;
        tame_bones(ragdoll, &self.base().get_parent()?.try_cast().ok()?);
        Some(())
    }

    fn start_anew(&mut self) {
        (self.performer, self.generation, self.last_failure) = (None, self.generation.wrapping_add(1), None);
    }

    /// A notification would hold the node, which a script could then not free from an animation.
    fn listen(&mut self, in_physics: bool) {
        let (id, slot) = (self.base().instance_id(), usize::from(in_physics));
        if self.listeners[slot].is_none() {
            let listener =
                Callable::from_fn("AIAnimator.animate", move |_| _ = Self::animate(id, in_physics));
            self.base().get_tree().connect(FRAME_SIGNALS[slot], &listener);
            self.listeners[slot] = Some(listener);
        }
    }

    /// The performer is lent out, since scripts may run while it plays.
    fn animate(id: InstanceId, in_physics: bool) -> Option<()> {
        let mut this = lookup::<Self>(Some(id)).filter(|this| this.is_inside_tree())?;
        let delta =
            if in_physics { this.get_physics_process_delta_time() } else { this.get_process_delta_time() };
        let is_on = this.can_process();
        let mut own = this.bind_mut();
        let (generation, lod_distance) = (own.generation, own.lod_distance as f32);
        let mut performer = own.lend_performer(is_on && !in_physics, delta)?;
        drop(own);
        match performer.runs_in_physics() == in_physics {
            true if is_on => _ = performer.update(delta, lod_distance, || this.bind().settings()),
            true => performer.coast(delta),
            false => {}
        }
        let is_still_wanted = this.is_instance_valid() && this.bind().generation == generation;
        is_still_wanted.then(|| this.bind_mut().performer = Some(performer))
    }

    fn lend_performer(&mut self, may_start: bool, delta: f64) -> Option<Box<Performer>> {
        let known = self.performer.take().and_then(|performer| Some((performer.subject()?, performer)));
        if !may_start {
            return known.map(|known| known.1);
        }
        self.age += delta;
        let Some((subject, performer)) = known else { return self.start() };
        if self.age > GRACE_TIME && !std::mem::replace(&mut self.has_complained, true) {
            let mistakes = self.mistakes(&*subject, &performer.repertoire);
            checks::warn_in_play(self.base().instance_id(), &checks::pack(mistakes));
        }
        Some(performer)
    }

    fn start(&mut self) -> Option<Box<Performer>> {
        if self.last_failure.is_some_and(|last| last > GRACE_TIME && self.age < last + RETRY_TIME) {
            return None;
        }
        match self.find_parts() {
            Ok((subject, repertoire)) => {
                let performer = Performer::new(&subject, repertoire);
                self.listen(performer.runs_in_physics());
                Some(Box::new(performer))
            }
            Err(problem) => {
                self.last_failure = Some(self.age);
                let may_be_mended = problem.contains(NO_CLIPS) && self.age <= GRACE_TIME;
                if !may_be_mended && !std::mem::replace(&mut self.has_complained, true) {
                    report::warn_once(
                        self.base().instance_id(),
                        &format!("nothing is animated, because {problem}"),
                    );
                }
                None
            }
        }
    }
}
