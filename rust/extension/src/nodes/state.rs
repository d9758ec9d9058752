use super::d2::EnemyFSM2D;
use super::d3::EnemyFSM;
use super::{checks, siblings};
use crate::enemy::NodeView;
use crate::enemy::scripting::StateNode;
use crate::resources::list::{List, Rows};
use crate::resources::values::{Kind, Plain};
use crate::resources::{AIStep, Action, Place, Step};
use crate::space;
use crate::support::{facts, registry, report, scene};
use enemy_ai_core::base::symbol::Symbol;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use std::rc::Rc;

/// A state of your own for the `EnemyFSM` or `EnemyFSM2D` that it is a child of.
///
/// Give it `steps`, or extend it with a script. A node named `Charge` is the state `&"charge"`, which an `AITransition` or
/// `change_state()` enters and leaves. One with the name of a built-in state replaces that state.
/// The body stands still unless a step or the script moves it.
///
/// ```gdscript
/// extends AIState
///
/// func _enter(_from: StringName) -> void:
///     get_brain().order_move(get_brain().get_home())
///
/// func _update(_delta: float) -> void:
///     if get_brain().get_order_status() != EnemyFSM.ORDER_RUNNING:
///         get_brain().change_state(&"idle", "has had its walk")
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AIState {
    /// The state's name. If it is empty, the node's name is used, in snake_case.
    #[export]
    state_name: StringName,
    /// Lets a new target, a noise or a stagger end this state. Otherwise only its steps, your transitions, your
    /// script and death do. A replaced built-in state keeps its own rules.
    #[export]
    interruptible: bool,
    /// In this state it neither sees nor dodges. It still hears.
    #[export]
    #[var(get = is_asleep, set)]
    asleep: bool,
    /// What it does, in order. If no transition waits for `finished` or `failed`, it then goes on with its usual life.
    #[export]
    #[var(get, set)]
    steps: PhantomVar<Rows<AIStep>>,
    step_list: List<AIStep>,
    base: Base<Node>,
}

#[godot_api]
impl INode for AIState {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE => self.tell_brain(),
            NodeNotification::READY => siblings::when_complete(self.to_gd(), |this, _| {
                checks::warn_in_play(this.instance_id(), &checks::pack(this.bind().step_mistakes()))
            }),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIState {
    /// A step has sent this signal. It comes on every peer.
    #[signal]
    fn signal_sent(signal_name: StringName);

    #[func]
    fn is_asleep(&self) -> bool {
        self.asleep
    }

    #[func]
    fn set_asleep(&mut self, asleep: bool) {
        self.asleep = asleep;
        self.tell_brain();
    }

    #[func]
    fn get_steps(&self) -> Rows<AIStep> {
        Plain::show(&self.step_list)
    }

    #[func]
    fn set_steps(&mut self, steps: Rows<AIStep>) {
        if let Some(list) = report::checked(self.base().instance_id(), "steps", &steps, Plain::store(&steps))
        {
            self.step_list = list;
        }
    }

    /// Called when the state begins, before `state_changed` is sent.
    #[func(virtual, gd_self)]
    fn enter(_this: Gd<Self>, from: StringName) {
        drop(from);
    }

    /// Called in every physics tick of the state, after the body has moved.
    #[func(virtual, gd_self)]
    fn update(_this: Gd<Self>, delta: f64) {
        let _ = delta;
    }

    /// Called when the state ends. Its order, if any, is cancelled.
    #[func(virtual, gd_self)]
    fn exit(_this: Gd<Self>, to: StringName) {
        drop(to);
    }

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        let (brain, name) = (self.view().and_then(|view| view.node()), self.effective_name());
        let namesakes = brain
            .iter()
            .flat_map(|brain| scene::children::<Self>(brain))
            .filter(|state| state.bind().effective_name() == name);
        let mistakes = checks::list([
            (
                namesakes.count() > 1,
                "Another state beside it has the same name, and only the first is used. Rename one of them.",
            ),
            (brain.is_none(), "Its parent is not an EnemyFSM, so it is never entered. Put it under one."),
        ]);
        checks::pack([mistakes, self.step_mistakes()].concat())
    }

    /// Its parent, or `null` if that is not an `EnemyFSM`. In 2D, call `get_brain_2d()`.
    #[func]
    fn get_brain(&self) -> Option<Gd<EnemyFSM>> {
        if self.get_brain_2d().is_some() {
            report::error(
                self.base().instance_id(),
                "get_brain returned null, because its parent is an EnemyFSM2D. Call get_brain_2d.",
            );
        }
        self.base().get_parent()?.try_cast().ok()
    }

    /// Its parent, or `null` if that is not an `EnemyFSM2D`.
    #[func]
    fn get_brain_2d(&self) -> Option<Gd<EnemyFSM2D>> {
        self.base().get_parent()?.try_cast().ok()
    }
}

impl AIState {
    fn view(&self) -> Option<Rc<NodeView>> {
        NodeView::of(self.base().get_parent().filter(|parent| registry::is(parent, "EnemyFSM"))?)
    }

    fn tell_brain(&self) {
        self.view().into_iter().for_each(|view| view.configure(|_| {}));
    }

    fn step_mistakes(&self) -> Vec<String> {
        let profile = self.view().map(|view| view.profile());
        let mistake = |step: &Step| match (step.action, step.place) {
            (_, Place::Node)
                if step.has_place()
                    && (self.base().is_inside_tree() || !step.node.starts_with('/'))
                    && self.base().get_node_or_null(&step.node).and_then(space::of).is_none() =>
            {
                Some(format!(
                    "its node \"{}\" leads to no 3D node or 2D node. Choose one, or use a group.",
                    step.node
                ))
            }
            (_, Place::Group) if step.has_place() && step.group.is_empty() => {
                Some("it has no group. Set one.".into())
            }
            (Action::PlayClip, _) if step.clip.is_empty() => Some("it has no clip. Set one.".into()),
            (Action::UseSpot, _) if Symbol::plain_spelling(&step.activity).is_none() => {
                Some("it has no activity. Set that of an AISpot.".into())
            }
            (Action::SetFact, _) => {
                facts::own_name(&step.fact_name).err().map(|rule| format!("of its fact_name. Use {rule}."))
            }
            (Action::Attack, _) if !step.attack_name.is_empty() => {
                let profile = profile.as_ref().filter(|it| it.find_attack(&step.attack_name).is_none())?;
                Some(format!(
                    "its profile has no attack \"{}\". Use one of: {}.",
                    step.attack_name,
                    profile.attack_names()
                ))
            }
            _ => None,
        };
        let describe = |(index, step): (usize, Gd<AIStep>)| {
            Some(format!(
                "steps[{index}] cannot be carried out, because {}",
                mistake(&step.bind().settings.lock())?
            ))
        };
        let too_many = self
            .step_list
            .has_too_many()
            .then(|| "Only its first 250 steps are used. Remove the others.".into());
        self.step_list.numbered().filter_map(describe).chain(too_many).collect()
    }
}

#[godot_dyn]
impl StateNode for AIState {
    fn is_interruptible(&self) -> bool {
        self.interruptible
    }

    fn is_asleep(&self) -> bool {
        self.asleep
    }

    fn steps(&self) -> &List<AIStep> {
        &self.step_list
    }

    fn effective_name(&self) -> String {
        if self.state_name.is_empty() {
            self.base().get_name().to_snake_case().to_string()
        } else {
            self.state_name.to_string()
        }
    }
}
