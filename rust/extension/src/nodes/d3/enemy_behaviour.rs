//! The methods of `EnemyFSM` for facts, events and its history.

use super::enemy_fsm::EnemyFSM;
use crate::enemy::{behaviour, commands};
use crate::nodes::diagram;
use crate::space::d3::{is_place, to_core};
use crate::support::convert::PLACE_RULE;
use crate::support::{facts, report};
use enemy_ai_core::config::Fact;
use godot::prelude::*;

#[godot_api(secondary)]
impl EnemyFSM {
    /// Tells its transitions that something has happened. In the next physics tick, the first that waits for this event and
    /// fits is taken. If none fits then, it is forgotten. On other peers it does nothing.
    #[func]
    fn send_event(&self, event: StringName) {
        facts::event(self.view.node_id, &event)
            .into_iter()
            .for_each(|event| behaviour::send_event(&self.view, event));
    }

    /// Sets a fact that its conditions can read: a bool, a number or a text. It hides a fact of the `AIServer` that has the
    /// same name. `null` removes it, and so does a new life from a pool.
    #[func]
    fn set_fact(&self, fact: StringName, value: Variant) {
        facts::set(self.view.node_id, "set_fact", (&fact, &value), |name, value| {
            self.view.brain(|brain| brain.set_fact(name, value))
        });
    }

    /// A fact as its conditions would read it, built in or not. It is `null` if that has no value.
    #[func(gd_self)]
    fn get_fact(this: Gd<Self>, fact: StringName) -> Variant {
        let view = this.bind().view.clone();
        facts::to_variant(Fact::named(&fact.to_string()).and_then(|fact| behaviour::fact(&view, fact)))
    }

    /// Its last changes of state, the oldest first. Each has `time` (the seconds that it had lived), `seconds_ago`, `kind`,
    /// `from`, `to`, `reason` and `position`. `with_details` adds entries whose `kind` is `&"target"` or `&"attack"`, and not
    /// `&"state"`. There are at most 20 in all.
    #[func]
    fn get_history(&self, #[opt(default = false)] with_details: bool) -> Array<VarDictionary> {
        behaviour::history(&self.view, with_details).unwrap_or_default()
    }

    /// The transitions that it can take, with `from`, `to`, `reason` and `row`. `row` is the place in its profile's
    /// `transitions`, or -1 for a built-in one. An empty `from` is any state.
    #[func]
    fn get_transitions(&self) -> Array<VarDictionary> {
        diagram::describe(&self.view.profile().config, &behaviour::equipment(&self.view))
    }

    /// Whether it would notice something at this global position: that is within its sight, not behind a wall, and not too
    /// far off in a shadow.
    #[func(gd_self)]
    fn can_see(this: Gd<Self>, point: Vector3) -> bool {
        let view = this.bind().view.clone();
        report::accepts(view.node_id, "can_see", is_place(point), PLACE_RULE)
            && behaviour::can_see(&view, to_core(point)) == Some(true)
    }

    /// It leaves what it is doing, and searches at this global position.
    #[func(gd_self)]
    fn investigate(this: Gd<Self>, at: Vector3) {
        let view = this.bind().view.clone();
        report::accepts(view.node_id, "investigate", is_place(at), PLACE_RULE)
            .then(|| commands::investigate(&view, to_core(at)));
    }
}
