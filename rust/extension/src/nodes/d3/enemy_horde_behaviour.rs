//! The methods of `EnemyHorde` for facts, events and history.

use super::enemy_horde::EnemyHorde;
use super::enemy_horde_commands::{accepts_places, enemy};
use crate::nodes::diagram;
use crate::space::d3::to_core;
use crate::support::facts;
use enemy_ai_core::brain::Equipment;
use enemy_ai_core::config::Fact;
use godot::prelude::*;

#[godot_api(secondary)]
impl EnemyHorde {
    /// As `send_event()` of an `EnemyFSM`. Returns `false` if the enemy is dead or gone, and on other peers.
    #[func]
    fn send_event(&self, id: i64, event: StringName) -> bool {
        facts::event(self.parts.view.node_id, &event)
            .is_some_and(|event| self.parts.send_event(enemy(id), event))
    }

    /// As `set_fact()` of an `EnemyFSM`. It keeps its facts when it is promoted. Returns `false` if the enemy is gone.
    #[func]
    fn set_enemy_fact(&self, id: i64, fact: StringName, value: Variant) -> bool {
        let mut outcome = None;
        facts::set(self.parts.view.node_id, "set_enemy_fact", (&fact, &value), |name, value| {
            outcome = self.parts.set_fact(enemy(id), name, value);
            outcome != Some(false)
        });
        outcome == Some(true)
    }

    /// As `get_fact()` of an `EnemyFSM`.
    #[func(gd_self)]
    fn get_enemy_fact(this: Gd<Self>, id: i64, fact: StringName) -> Variant {
        facts::to_variant(
            Fact::named(&fact.to_string()).and_then(|fact| Self::parts_of(&this).fact(enemy(id), fact)),
        )
    }

    /// As `get_history()` of an `EnemyFSM`. An enemy that was spawned while the horde had 2,048 keeps only 6 entries.
    #[func]
    fn get_enemy_history(&self, id: i64, #[opt(default = false)] with_details: bool) -> Array<VarDictionary> {
        self.parts.history(enemy(id), with_details).unwrap_or_default()
    }

    /// As `get_transitions()` of an `EnemyFSM`.
    #[func]
    fn get_transitions(&self) -> Array<VarDictionary> {
        let view = &self.parts.view;
        view.read_profile();
        let has_route = view.settings.borrow().patrol_route.or(view.settings.borrow().goal).is_some();
        diagram::describe(
            &view.profile().config.for_members().0,
            &Equipment { has_route, ..Equipment::default() },
        )
    }

    /// As `can_see()` of an `EnemyFSM`.
    #[func(gd_self)]
    fn can_enemy_see(this: Gd<Self>, id: i64, point: Vector3) -> bool {
        accepts_places(this.instance_id(), "can_enemy_see", &[point])
            && Self::parts_of(&this).can_see(enemy(id), to_core(point))
    }

    /// As `investigate()` of an `EnemyFSM`. Returns `false` if the enemy is dead or gone, and on other peers.
    #[func(gd_self)]
    fn investigate(this: Gd<Self>, id: i64, at: Vector3) -> bool {
        accepts_places(this.instance_id(), "investigate", &[at])
            && Self::parts_of(&this).investigate(enemy(id), to_core(at))
    }
}
