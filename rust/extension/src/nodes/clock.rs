use super::checks;
use super::fixture_state::{self, FixtureState, Stateful};
use crate::resources::values::{Amount, UpTo};
use crate::support::convert::lookup;
use crate::support::{facts, report, scene};
use crate::{network, runtime};
use enemy_ai_core::config::FactValue;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

const HOURS: f64 = 24.0;

/// Keeps the time of day in the fact `hour`, for daily routines.
///
/// A condition such as `hour >= 22 or hour < 6` then holds at night. It stops while it is paused, is saved with its
/// world, and is the same on every peer. A game that has a clock of its own calls `AIServer.set_fact()` instead.
///
/// ```gdscript
/// func move_the_sun(clock: AIClock, sun: DirectionalLight3D) -> void:
///     sun.rotation.x = TAU * (0.25 - clock.hour / 24.0)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AIClock {
    /// From 0 to 24, with fractions. After 24 comes 0.
    #[export(range = (0.0, 24.0, 0.01))]
    #[var(set)]
    #[init(val = 8.0)]
    hour: f64,
    /// How long 24 hours take, in seconds. At 0 the clock stands still.
    #[export(range = (0.0, 3600.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 600.0)]
    day_length: f64,
    /// The fact that it sets, for everyone.
    #[export]
    #[var(set)]
    #[init(val = "hour".into())]
    fact_name: StringName,
    /// The whole hour that `hour_started` has last been sent for.
    announced: Option<i64>,
    base: Base<Node>,
}

#[godot_api]
impl INode for AIClock {
    fn on_notification(&mut self, what: NodeNotification) {
        let id = || self.base().instance_id();
        match what {
            NodeNotification::ENTER_TREE if !scene::in_editor() => {
                fixture_state::enter(id());
                runtime::set_ticker(id(), Some(Self::tick));
                self.publish(true);
            }
            NodeNotification::EXIT_TREE if !scene::in_editor() => {
                network::withdraw(id());
                runtime::set_ticker(id(), None);
                self.publish(false);
            }
            _ => {}
        }
    }
}

#[godot_api]
impl AIClock {
    /// A whole hour has begun, from 0 to 23. It also comes in the first tick, and after a jump in time.
    #[signal]
    fn hour_started(hour: i64);

    #[func]
    fn set_hour(&mut self, hour: f64) {
        self.hour = checks::number::<UpTo<24>>(self.base().instance_id(), "hour", hour)
            .map_or(self.hour, |hour| hour % HOURS);
        self.publish(true);
    }

    #[func]
    fn set_day_length(&mut self, length: f64) {
        self.day_length = checks::number::<Amount>(self.base().instance_id(), "day_length", length)
            .unwrap_or(self.day_length);
    }

    #[func]
    fn set_fact_name(&mut self, name: StringName) {
        // The inspector sets it after every letter.
        let checked = if scene::in_editor() { Ok(()) } else { facts::own_name(&name.to_string()).map(drop) };
        if report::checked(self.base().instance_id(), "fact_name", &name, checked).is_some() {
            self.publish(false);
            self.fact_name = name;
            self.publish(true);
        }
    }
}

impl AIClock {
    fn publish(&self, is_running: bool) {
        if let Ok(name) = facts::own_name(&self.fact_name.to_string())
            && self.base().is_inside_tree()
            && !scene::in_editor()
        {
            facts::set_shared(name, is_running.then_some(FactValue::Number(self.hour)));
        }
    }

    fn tick(id: InstanceId, delta: f32) {
        let Some(mut this) =
            lookup::<Self>(Some(id)).filter(|this| this.is_inside_tree() && this.can_process())
        else {
            return;
        };
        let started = this.bind_mut().advance(delta.into());
        started.into_iter().for_each(|hour| this.signals().hour_started().emit(hour));
    }

    /// Returns an hour that has begun.
    fn advance(&mut self, delta: f64) -> Option<i64> {
        if self.day_length > 0.0 {
            self.hour = (self.hour + (delta / self.day_length).min(1.0) * HOURS) % HOURS;
        }
        self.publish(true);
        Some(self.hour as i64).filter(|whole| self.announced.replace(*whole) != Some(*whole))
    }
}

#[godot_dyn]
impl Stateful for AIClock {
    fn state(&self) -> FixtureState {
        FixtureState::Clock { hour: self.hour, day_length: self.day_length }
    }

    fn restorer(&self) -> fn(Gd<Node>, FixtureState) -> Option<()> {
        |node, state| {
            let (FixtureState::Clock { hour, day_length }, mut this) = (state, node.cast::<Self>()) else {
                return None;
            };
            this.bind_mut().set_day_length(day_length);
            this.bind_mut().set_hour(hour);
            Some(())
        }
    }
}
