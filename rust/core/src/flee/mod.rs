//! Where to run.

mod classic;
mod planned;

pub(crate) use planned::Planner;
pub use planned::Stop;

use crate::mesh::Spot;
use crate::motion::{Go, Trip};
use crate::random::Random;
use crate::rules::{Rules, Strategy};
use crate::senses::{Actor, Threats};
use crate::{Body, World};
use glam::Vec3;

/// An animal's situation in one tick.
pub(crate) struct Peril<'a> {
    pub body: &'a Body,
    pub spot: Spot,
    pub trip: Trip,
    pub rules: &'a Rules,
    /// An enemy that flees runs at its own speed, not at that of the rules for fleeing.
    pub speed: f32,
    pub threats: &'a Threats,
    pub nearest: &'a Actor,
}

#[derive(Default)]
pub(crate) struct Escape {
    classic: classic::Classic,
    /// Boxed, so that enemies who never flee do not carry it.
    plan: Option<Box<planned::Plan>>,
    follows_plan: bool,
}

impl Escape {
    fn plan(&self) -> Option<&planned::Plan> {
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

    pub fn update(&mut self, peril: &Peril, random: &mut Random, world: &mut World) -> Go {
        let strategy = peril.rules.flee.strategy;
        let planned = (strategy == Strategy::Planned)
            .then(|| self.plan.get_or_insert_default().update(peril, random, world))
            .flatten();
        self.follows_plan = planned.is_some();
        planned.unwrap_or_else(|| match strategy {
            Strategy::Away | Strategy::Planned => self.classic.run_away(peril, world),
            Strategy::Random => self.classic.run_to_random_point(false, peril, random, world),
            Strategy::Guarded => self.classic.run_to_random_point(true, peril, random, world),
        })
    }
}
