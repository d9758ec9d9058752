//! Hands an escape to the strategy that the settings name.

use super::classic::Classic;
use super::context::FleeContext;
use super::planned::{FleePlanner, Plan, Stop};
use crate::base::math::Carried;
use crate::base::random::Random;
use crate::config::Strategy;
use crate::locomotion::Go;
use crate::world::nav::NavWorld;
use crate::world::rays::Rays;
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Escape {
    classic: Classic,
    /// Boxed, so that enemies who never flee do not carry it. It is made of a graph that no save holds.
    #[serde(skip)]
    plan: Option<Box<Plan>>,
    follows_plan: bool,
}

impl Escape {
    fn plan(&self) -> Option<&Plan> {
        self.plan.as_deref().filter(|_| self.follows_plan)
    }

    pub fn carry(&mut self, carried: Carried) {
        self.classic.carry(carried);
        self.plan.iter_mut().for_each(|plan| plan.carry(carried));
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

    /// Returns whether [`Self::serve`] must come before [`Self::go`].
    pub fn update(&mut self, context: &FleeContext) -> bool {
        match context.config.flee.strategy {
            Strategy::Away => false,
            Strategy::Random => self.classic.needs_destination(false, context),
            Strategy::Guarded => self.classic.needs_destination(true, context),
            Strategy::Planned if context.nav.ledges().is_some() => self.classic.needs_refuge(context),
            Strategy::Planned => self.plan.get_or_insert_default().update(context),
        }
    }

    pub fn serve(
        &mut self,
        context: &FleeContext,
        random: &mut Random,
        nav: &mut NavWorld,
        planner: &mut FleePlanner,
        rays: &mut dyn Rays,
    ) {
        match (context.config.flee.strategy, &mut self.plan) {
            (Strategy::Planned, _) if context.nav.ledges().is_some() => self.classic.pick_refuge(context),
            (Strategy::Planned, Some(plan)) => plan.serve(context, random, nav, planner, rays),
            _ => self.classic.pick_destination(context, random, nav),
        }
    }

    pub fn go(&mut self, context: &FleeContext) -> Go {
        let strategy = context.config.flee.strategy;
        let plan = self.plan.as_mut().filter(|_| strategy == Strategy::Planned);
        let planned = plan.and_then(|plan| plan.follow(context));
        self.follows_plan = planned.is_some();
        planned.unwrap_or_else(|| match strategy {
            Strategy::Planned if context.nav.ledges().is_some() => self.classic.run_to_destination(context),
            Strategy::Away | Strategy::Planned => self.classic.run_away(context),
            Strategy::Random | Strategy::Guarded => self.classic.run_to_destination(context),
        })
    }
}

/// The copy plans afresh.
impl Clone for Escape {
    fn clone(&self) -> Self {
        Self { classic: self.classic.clone(), plan: None, follows_plan: self.follows_plan }
    }
}
