//! What does not vary between enemies: what they notice, whom they target, when they strike, what a hit does
//! and when they change state. Each is a small struct that is advanced by the time that has passed.

pub mod attack;
pub(crate) mod corpse;
pub mod damage;
pub mod doors;
pub mod effects;
pub mod leash;
pub mod senses;
pub mod targeting;
pub mod transitions;
