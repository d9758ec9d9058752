use super::values::*;
use crate::support::facts;
use enemy_ai_core::config::Facts;
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    GoTo,
    Face,
    Wait,
    PlayClip,
    Attack,
    UseSpot,
    SendSignal,
    SetFact,
    RaiseAlarm,
    DropItem,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Target,
    Home,
    Node,
    Group,
    Clue,
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    pub place: Place,
    pub node: String,
    pub group: String,
    pub stop_distance: f32,
    pub runs: bool,
    pub wait_time: f32,
    pub clip: String,
    pub loop_time: f32,
    pub attack_name: String,
    pub activity: String,
    pub signal_name: String,
    pub fact_name: String,
    pub fact_value: f64,
    pub is_for_everyone: bool,
}

impl Default for Step {
    fn default() -> Self {
        Self {
            action: Action::GoTo,
            place: Place::Target,
            node: String::new(),
            group: String::new(),
            stop_distance: 0.0,
            runs: false,
            wait_time: 1.0,
            clip: String::new(),
            loop_time: 0.0,
            attack_name: String::new(),
            activity: String::new(),
            signal_name: String::new(),
            fact_name: String::new(),
            fact_value: 1.0,
            is_for_everyone: false,
        }
    }
}

impl Action {
    pub fn description(self) -> &'static str {
        match self {
            Self::GoTo => "going to a place",
            Self::Face => "facing a place",
            Self::Wait => "waiting",
            Self::PlayClip => "playing a clip",
            Self::Attack => "attacking",
            Self::UseSpot => "using a spot",
            Self::SendSignal => "sending a signal",
            Self::SetFact => "setting a fact",
            Self::RaiseAlarm => "raising an alarm",
            Self::DropItem => "dropping its item",
        }
    }
}

impl Step {
    pub fn has_place(&self) -> bool {
        matches!(self.action, Action::GoTo | Action::Face)
    }
}

impl Edited for Step {
    fn changed(&mut self) {
        facts::own_name(&self.fact_name).into_iter().for_each(Facts::declare);
    }
}

declare_resource! {
    /// One thing that an enemy does in an `AIState`, with no script.
    ///
    /// List it in the state's `steps`. They are carried out in order. The last sends the event `finished`. One that cannot be
    /// carried out sends `failed`, and the rest are left out.
    ///
    /// ```gdscript
    /// func add_a_rest(state: AIState) -> void:
    ///     var rest := AIStep.new()
    ///     rest.action = AIStep.ACTION_WAIT
    ///     rest.wait_time = 3.0
    ///     state.steps.append(rest)
    /// ```
    AIStep holds Step = Step::default(); {
        /// What it does.
        #[export(enum = (GoTo, Face, Wait, PlayClip, Attack, UseSpot, SendSignal, SetFact, RaiseAlarm, DropItem))]
        action: i64 as Plain => action;
        /// Where it goes, or what it faces.
        #[export(enum = (Target, Home, Node, Group, Clue))]
        place: i64 as Plain => place,
            hidden if |it| !it.has_place();
        /// The path from the `AIState` to the place. It follows a node that moves.
        #[export]
        node: NodePath as Plain => node,
            hidden if |it| !it.has_place() || it.place != Place::Node;
        /// The place is the nearest node in this group. That also works for a spawned enemy.
        #[export]
        group: StringName as Plain => group,
            hidden if |it| !it.has_place() || it.place != Place::Group;
        /// It has arrived this near to the place, in metres. It always stops before another body.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
        stop_distance: f64 as Distance => stop_distance,
            hidden if |it| it.action != Action::GoTo;
        /// The `activity` of the `AISpot` that it uses. It takes the nearest free one.
        #[export]
        activity: StringName as Plain => activity,
            hidden if |it| it.action != Action::UseSpot;
        /// It goes at `run_speed`, and not at `walk_speed`.
        #[export]
        run: bool as Plain => runs,
            hidden if |it| !matches!(it.action, Action::GoTo | Action::UseSpot);
        /// How long it waits, in seconds.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        wait_time: f64 as Amount => wait_time,
            hidden if |it| it.action != Action::Wait;
        /// The animation that the body's `AIAnimator` plays.
        #[export]
        clip: StringName as Plain => clip,
            hidden if |it| it.action != Action::PlayClip;
        /// The clip repeats for this long, in seconds. 0 plays it once.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        loop_time: f64 as Amount => loop_time,
            hidden if |it| it.action != Action::PlayClip;
        /// The `attack_name` of one of its attacks. Empty lets it choose.
        #[export]
        attack_name: StringName as Plain => attack_name,
            hidden if |it| it.action != Action::Attack;
        /// What the state passes to its signal `signal_sent`.
        #[export]
        signal_name: StringName as Plain => signal_name,
            hidden if |it| it.action != Action::SendSignal;
        /// The fact that it sets.
        #[export]
        fact_name: StringName as Plain => fact_name,
            hidden if |it| it.action != Action::SetFact;
        /// Its new value. In a condition, 0 is false and any other number is true.
        #[export]
        fact_value: f64 as Plain => fact_value,
            hidden if |it| it.action != Action::SetFact;
        /// It sets the fact on the `AIServer`, and not on itself.
        #[export]
        for_everyone: bool as Plain => is_for_everyone,
            hidden if |it| it.action != Action::SetFact;
    }
    constants {
        /// It walks to `place`. That fails if there is no such place, or no way there.
        ACTION_GO_TO = 0;
        /// It turns towards `place`.
        ACTION_FACE = 1;
        /// It stands for `wait_time`.
        ACTION_WAIT = 2;
        /// It stands, and plays `clip`.
        ACTION_PLAY_CLIP = 3;
        /// It chases its target, and attacks it once. That fails if it has none.
        ACTION_ATTACK = 4;
        /// It goes to an `AISpot`, and uses it. That fails if none is free.
        ACTION_USE_SPOT = 5;
        /// The state sends `signal_sent`, on every peer.
        ACTION_SEND_SIGNAL = 6;
        /// It sets a fact, for conditions to read.
        ACTION_SET_FACT = 7;
        /// It sends its faction to its target, or to its last clue.
        ACTION_RAISE_ALARM = 8;
        /// It puts down the `portable` spot that it carries.
        ACTION_DROP_ITEM = 9;
        /// Where it has last sensed its target.
        PLACE_TARGET = 0;
        /// Where it started, or what `set_home()` has set.
        PLACE_HOME = 1;
        /// The place of `node`.
        PLACE_NODE = 2;
        /// The place of the nearest node in `group`.
        PLACE_GROUP = 3;
        /// The last corpse, noise or alarm that it has noticed.
        PLACE_CLUE = 4;
    }
}

choices! {
    Action: GoTo, Face, Wait, PlayClip, Attack, UseSpot, SendSignal, SetFact, RaiseAlarm, DropItem;
    Place: Target, Home, Node, Group, Clue;
}
