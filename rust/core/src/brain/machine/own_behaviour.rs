//! What a host tells and asks a brain about facts, events, clues, spots and its past.

use super::commands::Refusal;
use super::thinking::Brain;
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::base::symbol::Symbol;
use crate::brain::blackboard::{ClipCue, Lead, Moment, Snapshot, Visit};
use crate::brain::fact_sheet::FactSheet;
use crate::brain::scenery::Scenery;
use crate::config::{Config, EventName, Fact, FactReader, FactValue, Facts, StateId};
use crate::rules::senses::in_cone;
use crate::world::actors::ActorRegistry;
use crate::world::rays::Rays;
use glam::Vec3;

/// What goes with a member of a horde when it becomes a node, and back.
pub struct Knowledge {
    facts: Facts,
    corpses: Vec<(ActorId, u8)>,
    carries_item: bool,
    clock: f64,
    history: Vec<Moment>,
}

impl Brain {
    /// Its transitions see it when it next thinks.
    pub fn send_event(&mut self, event: EventName, config: &Config) {
        self.blackboard.send(event, config);
    }

    /// `None` removes it. False if it has too many.
    pub fn set_fact(&mut self, name: Symbol, value: Option<FactValue>) -> bool {
        self.blackboard.own_behaviour().facts.set(name, value)
    }

    pub fn own_facts(&self) -> Option<&Facts> {
        self.blackboard.own_behaviour.as_ref().map(|own| &own.facts)
    }

    /// As a condition would read it.
    pub(crate) fn fact(
        &mut self,
        fact: Fact,
        (body, config): (&Body, &Config),
        (actors, scenery): (&ActorRegistry, &Scenery),
    ) -> Option<FactValue> {
        let mut sheet = FactSheet { blackboard: &mut self.blackboard, body, config, actors, scenery };
        match fact {
            Fact::Own(name) => sheet.own(name).cloned(),
            _ if fact.is_yes_or_no() => Some(FactValue::YesOrNo(sheet.number(fact) > 0.0)),
            _ => Some(sheet.number(fact)).filter(|number| !number.is_nan()).map(FactValue::Number),
        }
    }

    pub(crate) fn hear_alarm(&mut self, at: Vec3) {
        self.blackboard.clues().alarm = Some(at);
    }

    /// It leaves what it is doing, and searches there.
    pub fn investigate(&mut self, at: Vec3, config: &Config) -> Result<(), Refusal> {
        self.request(StateId::Investigate, "was told to investigate".into(), config, false)?;
        (self.blackboard.lead, self.blackboard.clues().last) = (Some(Lead::place(at)), Some(at));
        Ok(())
    }

    /// The place of the last corpse, noise or alarm, until it has calmed down.
    pub fn last_clue(&self) -> Option<Vec3> {
        self.blackboard.clues.as_ref()?.last
    }

    /// Where it would send the others.
    pub fn scene_of_trouble(&self) -> Option<Vec3> {
        self.sight().target().map(|target| target.memory.last_seen).or(self.last_clue())
    }

    pub(crate) fn can_see(
        &self,
        point: Vec3,
        (body, config): (&Body, &Config),
        scenery: &Scenery,
        rays: &mut dyn Rays,
    ) -> bool {
        let senses = &config.senses;
        !(self.is_asleep() || self.state() == StateId::Dead)
            && point.distance(body.origin) <= senses.sight_range * scenery.shades.visibility_at(point)
            && in_cone(body, point, senses.field_of_view)
            // A point on the floor must not be hidden by the floor.
            && (!senses.requires_line_of_sight || rays.is_clear(body.eyes(), point.move_towards(body.eyes(), 0.1), senses.sight_mask))
    }

    pub fn is_asleep(&self) -> bool {
        self.blackboard.is_asleep
    }

    pub fn carries_item(&self) -> bool {
        self.blackboard.activity.as_ref().is_some_and(|own| own.carries_item)
    }

    pub fn set_carrying(&mut self, carries_item: bool) {
        if carries_item || self.blackboard.activity.is_some() {
            self.blackboard.activity().carries_item = carries_item;
        }
    }

    /// It lasts until its state ends, at the longest.
    pub fn play_clip(&mut self, clip: Option<ClipCue>) {
        if clip.is_some() || self.blackboard.activity.is_some() {
            self.blackboard.activity().play(clip);
        }
    }

    /// With a count that changes whenever one starts.
    #[inline]
    pub fn clip(&self) -> Option<(ClipCue, u8)> {
        let own = self.blackboard.activity.as_ref()?;
        Some((own.clip?, own.clips_started))
    }

    /// Where its feet belong and the way that it faces, while a spot holds it off the floor.
    #[inline]
    pub(crate) fn perch(&self) -> Option<(Vec3, f32)> {
        self.blackboard.activity.as_ref()?.perch.map(|perch| (perch.feet(), perch.yaw))
    }

    pub(crate) fn visit_mut(&mut self) -> Option<&mut Visit> {
        self.blackboard.activity.as_mut()?.visit.as_mut()
    }

    /// The activity of its spot, and how far it has got with that in a few words.
    pub fn visit_stage(&self) -> Option<(Symbol, &'static str)> {
        let visit = self.blackboard.activity.as_ref()?.visit.as_ref()?;
        Some((visit.activity?, visit.stage.description()))
    }

    /// The seconds that it has lived, pauses aside.
    pub fn age(&self) -> f64 {
        self.blackboard.clock
    }

    /// The oldest first, for one who stands about `here`.
    pub fn history(&self, here: Vec3) -> Vec<Moment> {
        self.blackboard.history.moments(here)
    }

    pub fn snapshot(&self, body: &Body) -> Snapshot {
        Snapshot {
            feet: body.feet(),
            yaw: body.yaw,
            target: self.sight().target().map(|target| (target.memory.last_seen, target.sensed)),
            destination: self.destination(),
            suspicion: self.suspicion(),
        }
    }

    /// Call it once it has decided where to go.
    #[inline]
    pub(crate) fn place_history(&mut self, body: &Body) {
        if self.blackboard.is_unplaced && !self.is_asking {
            let snapshot = self.snapshot(body);
            self.blackboard.history.place(snapshot);
            self.blackboard.is_unplaced = false;
        }
    }

    pub fn knowledge(&self) -> Knowledge {
        let blackboard = &self.blackboard;
        Knowledge {
            facts: self.own_facts().cloned().unwrap_or_default(),
            corpses: blackboard.clues.as_ref().map(|own| own.found.clone()).unwrap_or_default(),
            carries_item: self.carries_item(),
            clock: blackboard.clock,
            history: self.history(Vec3::ZERO),
        }
    }

    /// It takes the place of what it knew.
    pub fn learn(&mut self, Knowledge { facts, corpses, carries_item, clock, history }: Knowledge) {
        self.set_carrying(carries_item);
        let blackboard = &mut self.blackboard;
        if !facts.is_empty() {
            blackboard.own_behaviour().facts = facts;
        }
        blackboard.own_behaviour.iter_mut().for_each(|own| own.cooldowns.clear());
        if !corpses.is_empty() {
            blackboard.clues().found = corpses;
        }
        (blackboard.clock, blackboard.entered_at) = (clock, clock);
        blackboard.history.replace(history);
    }
}
