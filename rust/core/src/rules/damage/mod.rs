//! What a hit does.

mod apply;
mod area;
mod call;
mod defence;
mod health;
mod hit;
mod poise;
mod shove;

pub use apply::{Attacker, Victim, apply_damage};
pub use area::{AreaPart, AreaShape, HitLog, Sweep};
pub use call::{Argument, Parameter, ParameterType, damage_arguments};
pub(crate) use defence::{Defence, Parry};
pub use health::Health;
pub(crate) use hit::is_exposed;
pub use hit::{Hit, SwingVictims};
pub use poise::Poise;
pub(crate) use shove::Shove;
