//! The work of an `EnemyHorde`. The core thinks; this folder feeds it, draws it and tells the game.
//!
//! As in the spawner, nothing is borrowed across a call that can run a game's scripts.

mod announcing;
mod audience;
mod behaviour;
mod drawing;
mod network;
mod parts;
mod promotion;
mod saving;
mod sprites;
mod syncing;
mod view;
mod walls;

pub use drawing::Renderer3D;
pub use parts::HordeParts;
pub use sprites::Renderer2D;
pub use view::{HordeSettings, Looks};
pub use walls::BlastRays;
