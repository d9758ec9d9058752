//! Whether an enemy would start a fight with someone.

use crate::base::ids::ActorId;
use crate::config::{Config, Stance};
use crate::world::actors::Actor;

/// `party` is the enemy and its leader.
#[inline]
pub(crate) fn picks_fight(actor: &Actor, party: [Option<ActorId>; 2], config: &Config) -> bool {
    match config.tactics.stance {
        Stance::Aggressive => true,
        Stance::Defensive => actor.target.is_some() && party.contains(&actor.target),
        Stance::Passive => false,
    }
}
