//! The nodes that users add. They hold settings and pass calls on; the work is done elsewhere.

#[macro_use]
mod brain_methods;
#[macro_use]
mod declare_brain;
mod animator;
mod enemy_commands;
mod enemy_fsm;
mod enemy_spawner;
mod enemy_spawner_commands;
mod flee_brain;
mod health;
mod hitbox;
mod state;

pub use enemy_fsm::EnemyFSM;
pub use flee_brain::FleeBrain;
pub use health::{AIHealth, Vitals};
pub use hitbox::AIHitbox;
pub use state::AIState;
