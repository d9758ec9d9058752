//! Where to run.

use super::classic::Classic;
use super::context::FleeContext;
use super::planned::{Plan, Stop};
use crate::agent::World;
use crate::config::Strategy;
use crate::locomotion::Go;
use crate::random::Random;
use glam::Vec3;

#[derive(Default)]
pub(crate) struct Escape {
    classic: Classic,
    /// Boxed, so that enemies who never flee do not carry it.
    plan: Option<Box<Plan>>,
    follows_plan: bool,
}

impl Escape {
    fn plan(&self) -> Option<&Plan> {
        self.plan.as_deref().filter(|_| self.follows_plan)
    }

    pub fn stops(&self) -> &[Stop] {
        self.plan().map_or(&[], |plan| plan.stops())
    }

    pub fn destination(&self) -> Option<Vec3> {
        self.plan().map_or(self.classic.destination(), |plan| plan.stops().last().map(|stop| stop.at))
    }

    pub fn is_cornered(&self) -> bool {
        self.plan().map_or(self.classic.is_cornered(), |plan| plan.is_cornered())
    }

    pub fn seeks_cover(&self) -> bool {
        self.plan().is_some_and(|plan| plan.seeks_cover())
    }

    pub fn update(&mut self, context: &FleeContext, random: &mut Random, world: &mut World) -> Go {
        let strategy = context.config.flee.strategy;
        let planned = (strategy == Strategy::Planned)
            .then(|| self.plan.get_or_insert_default().update(context, random, world))
            .flatten();
        self.follows_plan = planned.is_some();
        planned.unwrap_or_else(|| match strategy {
            Strategy::Away | Strategy::Planned => self.classic.run_away(context, world),
            Strategy::Random => self.classic.run_to_random_point(false, context, random, world),
            Strategy::Guarded => self.classic.run_to_random_point(true, context, random, world),
        })
    }
}
