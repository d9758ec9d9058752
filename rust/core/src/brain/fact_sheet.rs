//! The facts of one enemy, worked out as a condition asks for them.

use super::blackboard::Blackboard;
use super::context::TickContext;
use super::scenery::Scenery;
use crate::base::body::Body;
use crate::base::symbol::Symbol;
use crate::config::{Config, Fact, FactReader, FactValue};
use crate::world::actors::ActorRegistry;

pub(crate) struct FactSheet<'a> {
    pub blackboard: &'a mut Blackboard,
    pub body: &'a Body,
    pub config: &'a Config,
    pub actors: &'a ActorRegistry,
    pub scenery: &'a Scenery,
}

/// So that 30 of 100 is not above 0.3.
#[inline]
fn rounded(share: f32) -> f64 {
    f64::from((f64::from(share) * 1e6 + 0.5) as u32) / 1e6
}

impl<'a> FactSheet<'a> {
    #[inline]
    pub fn of(blackboard: &'a mut Blackboard, context: &TickContext<'a>) -> Self {
        let TickContext { body, config, actors, scenery, .. } = *context;
        Self { blackboard, body, config, actors, scenery }
    }

    fn allies_near(&mut self) -> Option<u8> {
        let (census, known) = (&self.scenery.census, &mut self.blackboard.allies_near);
        let serial = census.serial()?;
        if known.0 != serial {
            let (own, config) = ((self.body.id, self.body.feet()), self.config);
            *known = (serial, census.count_allies(own, config.senses.faction, config.behaviour.ally_range));
        }
        Some(known.1)
    }
}

impl FactReader for FactSheet<'_> {
    #[inline]
    fn number(&mut self, fact: Fact) -> f64 {
        let (blackboard, target) = (&*self.blackboard, self.blackboard.sight.target());
        let actor = || self.actors.living(target?.id);
        match fact {
            Fact::Health => rounded(self.body.health),
            Fact::HasTarget => target.is_some().into(),
            Fact::SeesTarget => target.is_some_and(|target| target.sensed).into(),
            Fact::TargetDistance => target.map_or(f64::INFINITY, |target| {
                let feet = actor().map_or(target.memory.last_seen, |actor| target.believed_feet(actor));
                feet.distance(self.body.feet()).into()
            }),
            Fact::TargetHealth => actor().map_or(f64::NAN, |actor| rounded(actor.health)),
            Fact::StateTime => blackboard.clock - blackboard.entered_at,
            Fact::AlliesNear => self.allies_near().map_or(f64::NAN, f64::from),
            Fact::Suspicion => rounded(blackboard.sight.suspicion().0),
            Fact::HomeDistance => {
                blackboard.post.home.map_or(0.0, |home| home.at.distance(self.body.feet()).into())
            }
            Fact::CarriesItem => blackboard.activity.as_ref().is_some_and(|own| own.carries_item).into(),
            Fact::Own(name) => self.own(name).map_or(f64::NAN, FactValue::number),
        }
    }

    #[inline]
    fn own(&self, name: Symbol) -> Option<&FactValue> {
        self.blackboard
            .own_behaviour
            .as_ref()
            .and_then(|own| own.facts.get(name))
            .or_else(|| self.scenery.facts.get(name))
    }
}
