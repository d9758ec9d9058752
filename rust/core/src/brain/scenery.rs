//! What a game and its dead have put into the world, for every brain to read.

use crate::config::Facts;
use crate::rules::senses::Shades;
use crate::world::census::Census;
use crate::world::corpses::Corpses;
use crate::world::spots::Spots;
use std::sync::Arc;

#[derive(Default)]
pub struct Scenery {
    /// Those of everyone who has none of its own by that name.
    pub facts: Arc<Facts>,
    pub spots: Spots,
    pub shades: Shades,
    pub(crate) corpses: Corpses,
    pub(crate) census: Census,
}
