//! Running away, until it is safe or cornered. Where to run is up to the strategy.

use super::panic;
use crate::base::ids::ActorId;
use crate::base::math::{Carried, at_height};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::map::Services;
use crate::brain::state::{Decision, State};
use crate::config::{Config, Role};
use crate::locomotion::{Go, Goal, Intent};
use crate::rules::targeting::Threats;
use crate::rules::transitions::Trigger;
use crate::tactics::Retreat;
use crate::tactics::flee::{Escape, FleeContext, Stop};
use crate::world::actors::Actor;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How long a cornered enemy fights before it tries to flee again, in seconds.
const LAST_STAND_TIME: f32 = 5.0;
/// A hit may have come from this far, in metres.
const SHOOTING_RANGE: f32 = 150.0;
/// A threat that hits it from further than this many metres need not come to it.
const SHOOTER_DISTANCE: f32 = 4.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FleeState {
    escape: Escape,
    started: bool,
    cornered: bool,
    /// Where it runs after a hit, while no threat is near enough to plan against.
    bolts_to: Option<Vec3>,
    /// Its strategy sees no need to move, since the threat could not get to it.
    stands: bool,
    /// An effect has made it run.
    is_panicking: bool,
}

impl FleeState {
    pub fn destination(&self) -> Option<Vec3> {
        self.bolts_to.or(self.escape.destination())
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

    fn bolts(&self, threats: &Threats, context: &TickContext) -> bool {
        let range = context.flee_config.unwrap_or(context.config).senses.keep_range();
        let is_far = |(.., distance): (_, _, f32)| {
            distance > range && !self.escape.seeks_cover()
                || self.stands && (distance > SHOOTER_DISTANCE || context.config.role == Role::Prey)
        };
        threats.shock().is_some() && threats.nearest(context.body, context.actors).is_none_or(is_far)
    }

    fn run(
        &mut self,
        go: Go,
        (threat, actor): (ActorId, &Actor),
        blackboard: &mut Blackboard,
        context: &TickContext,
    ) -> Decision {
        let config = context.config;
        self.stands = go == Go::Nowhere;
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

/// For one who has no strategy, and whom a transition of the game's has sent here.
fn run_from_target(blackboard: &Blackboard, context: &TickContext) -> Decision {
    match blackboard.sight.target() {
        _ if !blackboard.has_rows => Decision::finished("can no longer flee"),
        Some(target)
            if target.memory.last_seen.distance(context.body.feet())
                <= context.config.senses.keep_range() =>
        {
            Decision::Act(panic::run(blackboard, context))
        }
        Some(_) => Decision::REST,
        None => Decision::finished("no threat is left"),
    }
}

fn run_to(to: Vec3, context: &TickContext) -> Decision {
    Decision::Act(Intent::go(Goal::place(to), context.config.motion.run_speed))
}

/// A hit that names nobody, or only an arrow, is blamed on the nearest of those whom it fears.
fn likeliest_danger(threats: &Threats, context: &TickContext) -> Vec3 {
    let (body, actors) = (context.body, context.actors);
    let groups = context.flee_config.iter().flat_map(|config| &config.senses.target_groups);
    let feared = groups
        .filter_map(|group| actors.nearest(group.0, body.origin, SHOOTING_RANGE, |id, _, _| id != body.id));
    let suspect = || actors.living(feared.min_by(|a, b| a.1.total_cmp(&b.1))?.0);
    let known = threats.nearest(body, actors).map(|nearest| nearest.1).or_else(suspect);
    known.map_or(body.origin + at_height(threats.shock().unwrap_or_default() * SHOOTING_RANGE, 0.0), |it| {
        it.origin
    })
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
        self.bolts_to = self.bolts_to.map(carried);
    }

    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if blackboard.modifiers().is_frightened {
            self.is_panicking = true;
            return Decision::Act(panic::run(blackboard, context));
        }
        if std::mem::take(&mut self.is_panicking) && context.config.role == Role::Hunter {
            return Decision::finished("its fright is over");
        }
        let Some(config) = context.flee_config else { return run_from_target(blackboard, context) };
        if context.config.role == Role::Hunter {
            self.watch_threats(blackboard, config, context);
        }
        let threats = blackboard.threats().clone();
        let bolts = self.bolts(&threats, context);
        self.bolts_to.take_if(|to| !bolts || context.trip.has_ended_at(*to));
        if bolts {
            return self.bolts_to.map_or(Decision::Ask, |to| run_to(to, context));
        }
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
        if self.bolts(&threats, context) {
            let retreat = Retreat {
                from: context.spot,
                access: context.access.with_doors_shut(),
                danger: likeliest_danger(&threats, context),
            };
            self.bolts_to =
                services.nav.budget.allows_search().then(|| retreat.find(services.nav, |_| true, |_| false));
            return self.bolts_to.map_or(Decision::REST, |to| run_to(to, context));
        }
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
