use super::checks;
use super::enemy_fsm::EnemyFSM;
use crate::enemy::scripting::StateNode;
use crate::support::scene;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

/// A state of your own for the `EnemyFSM` that it is a child of.
///
/// Extend it with a script. A node named `Charge` is the state `&"charge"`, which
/// `change_state()` enters and leaves. One with the name of a built-in state replaces that state.
/// The body stands still unless the script gives orders.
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
    /// Lets a new target, a noise or a stagger end this state. Otherwise only your script and
    /// death do. A replaced built-in state keeps its own rules.
    #[export]
    interruptible: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for AIState {
    fn on_notification(&mut self, what: NodeNotification) {
        if matches!(what, NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE)
            && let Some(brain) = self.get_brain()
        {
            brain.bind().view.configure(|_| {});
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIState {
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
        let (brain, name) = (self.get_brain(), self.effective_name());
        let namesakes = brain
            .iter()
            .flat_map(|brain| scene::children::<Self>(brain))
            .filter(|state| state.bind().effective_name() == name);
        checks::pack(checks::list([
            (
                namesakes.count() > 1,
                "Another state beside it has the same name, and only the first is used. Rename one of them.",
            ),
            (brain.is_none(), "Its parent is not an EnemyFSM, so it is never entered. Put it under one."),
        ]))
    }

    /// Its parent, or `null` if that is not an `EnemyFSM`.
    #[func]
    fn get_brain(&self) -> Option<Gd<EnemyFSM>> {
        self.base().get_parent()?.try_cast().ok()
    }
}

#[godot_dyn]
impl StateNode for AIState {
    fn is_interruptible(&self) -> bool {
        self.interruptible
    }

    fn effective_name(&self) -> String {
        if self.state_name.is_empty() {
            self.base().get_name().to_snake_case().to_string()
        } else {
            self.state_name.to_string()
        }
    }
}
