//! A brain's part of [`crate::base::packed::Momentum`].

use super::thinking::Brain;
use crate::base::ids::ActorId;
use crate::base::names::{NOBODY, Rename};
use crate::brain::blackboard::{Footwork, Moment, Occurrence, Tactical};
use crate::brain::states::StateMomentum;
use crate::locomotion::Intent;
use crate::rules::attack::AttackTokens;
use crate::rules::targeting::{SightMomentum, Threats};
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct BrainMomentum {
    is_asking: bool,
    state: Option<StateMomentum>,
    sight: SightMomentum,
    footwork: Footwork,
    tactical: Option<Box<Tactical>>,
    threats: Option<Box<Threats>>,
    /// Whether its order has started, is in reach, and has struck.
    order: Option<(bool, bool, bool)>,
    /// `None` if it is the one that whoever holds the brain has saved.
    intent: Option<Intent>,
    /// Its clock, and that at the start of its state.
    times: [f64; 2],
    history: Vec<Moment>,
}

impl BrainMomentum {
    fn rename(&mut self, rename: Rename) {
        self.intent = self.intent.map(|intent| intent.renamed(rename));
        self.threats.iter_mut().for_each(|threats| threats.rename(rename));
        let casts = self.tactical.iter_mut().flat_map(|own| &mut own.cast);
        casts.for_each(|cast| cast.patient = rename(cast.patient));
        for moment in &mut self.history {
            if let Occurrence::Target(Some(target)) = &mut moment.occurrence {
                *target = Some(rename(*target)).filter(|id| *id != NOBODY).unwrap_or(ActorId::STRANGER);
            }
        }
    }
}

impl Brain {
    pub(crate) fn momentum(&self, known_intent: &Intent, rename: Rename) -> BrainMomentum {
        let blackboard = &self.blackboard;
        let mut momentum = BrainMomentum {
            is_asking: self.is_asking,
            times: [blackboard.clock, blackboard.entered_at],
            history: self.history(Vec3::ZERO),
            state: self.state.momentum(),
            sight: blackboard.sight.momentum(rename),
            footwork: blackboard.footwork.clone(),
            tactical: blackboard.tactical.clone(),
            threats: blackboard.threats.clone(),
            order: blackboard
                .order
                .as_ref()
                .map(|order| (order.has_started, order.is_in_reach, order.has_struck)),
            intent: Some(self.intent).filter(|intent| intent != known_intent),
        };
        momentum.rename(rename);
        momentum
    }

    /// After [`Self::load_actors`].
    pub(crate) fn regain(&mut self, mut momentum: BrainMomentum, known_intent: &Intent, rename: Rename) {
        momentum.rename(rename);
        let blackboard = &mut self.blackboard;
        (self.is_asking, self.intent) = (momentum.is_asking, momentum.intent.unwrap_or(*known_intent));
        momentum.state.into_iter().for_each(|state| self.state.regain(state));
        blackboard.sight.regain(momentum.sight, rename);
        blackboard.footwork = momentum.footwork;
        [blackboard.clock, blackboard.entered_at] = momentum.times;
        blackboard.history.replace(momentum.history);
        if let Some(mut saved) = momentum.tactical {
            (saved.squad, saved.leader) =
                blackboard.tactical.as_ref().map_or((None, None), |own| (own.squad, own.leader));
            blackboard.tactical = Some(saved);
        }
        if let Some(mut saved) = momentum.threats {
            saved.assigned = blackboard.threats.as_ref().and_then(|own| own.assigned);
            blackboard.threats = Some(saved);
        }
        if let Some((order, progress)) = blackboard.order.as_mut().zip(momentum.order) {
            (order.has_started, order.is_in_reach, order.has_struck) = progress;
        }
    }

    /// After a load. `silence` holds the seconds since it last thought, and the most that pass between two thoughts.
    pub(crate) fn resume_turn(&self, id: ActorId, silence: [f32; 2], tokens: &mut AttackTokens) {
        tokens.resume(id, &self.blackboard.token, silence);
    }
}
