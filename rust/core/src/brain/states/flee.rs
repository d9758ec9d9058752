//! Running away, until it is safe or cornered. Where to run is up to the strategy.

use crate::base::ids::ActorId;
use crate::base::math::Carried;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::map::Services;
use crate::brain::state::{Decision, State};
use crate::config::{Config, Role};
use crate::locomotion::{Go, Intent};
use crate::rules::targeting::Threats;
use crate::rules::transitions::Trigger;
use crate::tactics::flee::{Escape, FleeContext, Stop};
use crate::world::actors::Actor;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How long a cornered enemy fights before it tries to flee again, in seconds.
const LAST_STAND_TIME: f32 = 5.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FleeState {
    escape: Escape,
    started: bool,
    cornered: bool,
}

impl FleeState {
    pub fn destination(&self) -> Option<Vec3> {
        self.escape.destination()
    }

    pub fn stops(&self) -> &[Stop] {
        self.escape.stops()
    }

    /// A hunter's target may be in none of the threat groups.
    fn watch_threats(&mut self, blackboard: &mut Blackboard, config: &Config, context: &TickContext) {
        let is_near =
            |actor: &Actor| actor.origin.distance(context.body.origin) <= config.senses.keep_range();
        let still_presses = |id| {
            blackboard.wants_to_flee(context)
                && blackboard.fright().is_none()
                && context.actors.living(id).is_some_and(is_near)
        };
        if let Some(id) =
            blackboard.sight.target().map(|target| target.id).filter(|id| !self.started || still_presses(*id))
        {
            blackboard.threats().frighten(id);
        }
        blackboard.threats().update(context.body, config, context.delta, context.actors);
        self.started = true;
    }

    fn run(
        &mut self,
        go: Go,
        (threat, actor): (ActorId, &Actor),
        blackboard: &mut Blackboard,
        context: &TickContext,
    ) -> Decision {
        let config = context.config;
        let was_cornered = std::mem::replace(&mut self.cornered, self.escape.is_cornered());
        if self.cornered && !was_cornered {
            blackboard.events.push_back(Event::Cornered);
        }
        if self.cornered && blackboard.wants_to_flee(context) && config.reaction.fights_when_cornered {
            blackboard.last_stand = LAST_STAND_TIME;
            blackboard.sight.provoke(threat);
            return Decision::Leave(Trigger::Cornered);
        }
        Decision::Act(Intent {
            go,
            speed: config.motion.run_speed,
            face_at_rest: Some(actor.origin),
            ..Intent::REST
        })
    }
}

/// With the id of the nearest threat.
fn situation<'a>(threats: &'a Threats, context: &TickContext<'a>) -> Option<(ActorId, FleeContext<'a>)> {
    let TickContext { body, spot, trip, delta, nav, actors, crowd, .. } = *context;
    let (id, nearest, _) = threats.nearest(body, actors)?;
    let (config, speed) = (context.flee_config?, context.config.motion.run_speed);
    let access = context.access.with_doors_shut();
    let graph_serial = context.flee_graphs.serial(access);
    Some((
        id,
        FleeContext {
            body,
            spot,
            access,
            trip,
            config,
            speed,
            threats,
            nearest,
            delta,
            nav,
            actors,
            crowd,
            graph_serial,
        },
    ))
}

impl State for FleeState {
    fn carry(&mut self, carried: Carried) {
        self.escape.carry(carried);
    }

    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        let Some(config) = context.flee_config else { return Decision::finished("can no longer flee") };
        if context.config.role == Role::Hunter {
            self.watch_threats(blackboard, config, context);
        }
        let threats = blackboard.threats().clone();
        let Some((id, situation)) = situation(&threats, context) else {
            return Decision::finished("no threat is left");
        };
        let is_far = situation.nearest.origin.distance(context.body.origin) > config.senses.keep_range();
        if is_far && !threats.is_frightened() && !self.escape.seeks_cover() {
            return Decision::finished("every threat is beyond safe_distance");
        }
        if self.escape.update(&situation) {
            return Decision::Ask;
        }
        let go = self.escape.go(&situation);
        self.run(go, (id, situation.nearest), blackboard, context)
    }

    fn serve(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        services: &mut Services,
    ) -> Decision {
        let threats = blackboard.threats().clone();
        let Some((id, situation)) = situation(&threats, context) else { return Decision::REST };
        self.escape.serve(
            &situation,
            &mut blackboard.random,
            services.nav,
            services.flee_planner,
            services.rays,
        );
        let go = self.escape.go(&situation);
        self.run(go, (id, situation.nearest), blackboard, context)
    }
}
