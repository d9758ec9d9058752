//! The few nearest dangers that an animal keeps track of.

use super::lookout::LOOK_INTERVAL;
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::base::names::Rename;
use crate::config::Config;
use crate::world::actors::{Actor, ActorRegistry};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub const MOST_THREATS: usize = 4;
/// Threats are listed this many metres before they are in range, so that their arrival is caught to the
/// tick.
const EARLY_WARNING: f32 = 3.0;
/// How long an attacker counts as a threat, whatever its group and distance. In seconds.
const FRIGHT_TIME: f32 = 5.0;
const SHOCK_TIME: f32 = 3.0;
/// One that hides keeps track of threats up to this many times its safe distance.
const HIDING_RANGE_RATIO: f32 = 3.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Threats {
    /// When set, it takes the place of the target groups.
    #[serde(skip)]
    pub assigned: Option<ActorId>,
    known: [Option<ActorId>; MOST_THREATS],
    attacker: Option<(ActorId, f32)>,
    /// The unit direction that a hit came from, and for how long it still runs from that, threat or no threat.
    shock: Option<(Vec2, f32)>,
    look_in: f32,
}

impl Threats {
    pub fn frighten(&mut self, attacker: ActorId) {
        self.attacker = Some((attacker, FRIGHT_TIME));
        self.look_in = 0.0;
    }

    pub fn startle(&mut self, from: Vec2) {
        self.shock = Some((from, SHOCK_TIME));
    }

    /// The unit direction of a hit that it has just taken.
    pub fn shock(&self) -> Option<Vec2> {
        self.shock.map(|shock| shock.0)
    }

    pub(crate) fn rename(&mut self, rename: Rename) {
        let attacker = self.attacker.iter_mut().map(|attacker| &mut attacker.0);
        self.known.iter_mut().flatten().chain(attacker).for_each(|id| *id = rename(*id));
    }

    pub fn is_frightened(&self) -> bool {
        self.attacker.is_some()
    }

    pub fn attacker(&self) -> Option<ActorId> {
        self.attacker.map(|attacker| attacker.0)
    }

    pub fn calm_down(&mut self) {
        (self.attacker, self.shock) = (None, None);
    }

    pub fn update(&mut self, body: &Body, config: &Config, delta: f32, actors: &ActorRegistry) {
        let remembered = |(id, time): (ActorId, f32)| {
            (time > delta && actors.living(id).is_some()).then_some((id, time - delta))
        };
        self.attacker = self.attacker.and_then(remembered);
        self.shock = self.shock.map(|(from, time)| (from, time - delta)).filter(|shock| shock.1 > 0.0);
        self.look_in -= delta;
        if self.look_in > 0.0 {
            return;
        }
        self.look_in = LOOK_INTERVAL;
        // On the way to cover it may be well past its safe distance.
        let range = config.senses.keep_range() * if config.flee.hides { HIDING_RANGE_RATIO } else { 1.0 }
            + EARLY_WARNING;
        let mut known = [None; MOST_THREATS];
        let certain = self
            .assigned
            .into_iter()
            .chain(self.attacker.map(|attacker| attacker.0).filter(|id| Some(*id) != self.assigned));
        let mut certain = certain.filter(|id| *id != body.id);
        for slot in 0..MOST_THREATS {
            let is_new = |id, _, _| id != body.id && !known.contains(&Some(id));
            let groups = config.senses.target_groups.iter().filter(|_| self.assigned.is_none());
            let nearest = || {
                groups
                    .filter_map(|group| actors.nearest(group.0, body.origin, range, is_new))
                    .min_by(|a, b| a.1.total_cmp(&b.1))
            };
            let Some(found) = certain.next().or_else(|| nearest().map(|found| found.0)) else { break };
            known[slot] = Some(found);
        }
        self.known = known;
    }

    pub fn iter<'a>(
        &self,
        actors: &'a ActorRegistry,
    ) -> impl Iterator<Item = (ActorId, &'a Actor)> + use<'a> {
        self.known.into_iter().flatten().filter_map(|id| Some((id, actors.living(id)?)))
    }

    pub fn nearest<'a>(&self, body: &Body, actors: &'a ActorRegistry) -> Option<(ActorId, &'a Actor, f32)> {
        let measured = self.iter(actors).map(|(id, actor)| (id, actor, actor.origin.distance(body.origin)));
        measured.min_by(|a, b| a.2.total_cmp(&b.2))
    }
}
