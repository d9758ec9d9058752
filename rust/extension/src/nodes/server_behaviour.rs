//! The methods of `AIServer` for facts, alarms and shadows.

use super::server::{AIServer, read_place};
use crate::resources::factions;
use crate::runtime::{self, fixtures};
use crate::space;
use crate::support::convert::{PLACE_RULE, widen};
use crate::support::{facts, registry, report};
use godot::prelude::*;

#[godot_api(secondary)]
impl AIServer {
    /// Sets a fact that the conditions of all enemies and spots can read: a bool, a number or a text. `null` removes it. It
    /// outlasts a change of scene, and `save_world()` holds it.
    #[func]
    fn set_fact(&self, fact: StringName, value: Variant) {
        facts::set(self.base().instance_id(), "set_fact", (&fact, &value), facts::set_shared);
    }

    /// What `set_fact()` or an `AIClock` has set, or `null`.
    #[func]
    fn get_fact(&self, fact: StringName) -> Variant {
        facts::to_variant(
            facts::own_name(&fact.to_string()).ok().and_then(|name| facts::shared().get(name).cloned()),
        )
    }

    /// All of this faction get the event `alarm`, however far off they are. Those who are not fighting run to the global
    /// position, and search there. An empty faction is those who have none.
    #[func]
    fn raise_alarm(&self, faction: StringName, at: Variant) {
        let (id, known) = (self.base().instance_id(), factions::named(&faction.to_string()));
        let rule = format!("the faction of a profile, and not \"{faction}\"");
        let place = read_place(&at);
        if report::accepts(id, "raise_alarm", place.is_some(), PLACE_RULE)
            && report::accepts(id, "raise_alarm", known.is_some() || faction.is_empty(), &rule)
        {
            runtime::for_each_world(move |context| {
                let own = place.filter(|place| place.0 == context.world.space);
                own.into_iter().for_each(|(_, at)| context.sim.borrow_mut().raise_alarm(known, at));
            });
        }
    }

    /// `get_visibility()` times the `visibility` of the darkest `AIVisibilityArea` that the target is in, for a light meter.
    #[func]
    fn get_effective_visibility(&self, target: Option<Gd<Node>>) -> f64 {
        let Some(target) = target.and_then(space::of) else { return 1.0 };
        let shade = || {
            let feet = target.measure().feet(target.position()?);
            report::accepts_thread(self.base().instance_id(), "get_effective_visibility")
                .then(fixtures::furnish_worlds)?;
            runtime::with_world(target.world()?, |context| {
                let shades = &mut context.sim.borrow_mut().scenery.shades;
                shades.index();
                shades.visibility_at(feet)
            })
        };
        widen(registry::visibility_of(&target) * shade().unwrap_or(1.0))
    }
}
