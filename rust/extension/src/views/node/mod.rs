//! An agent as a node: what is behind `EnemyFSM` and `FleeBrain`.
//!
//! `view` holds the data, and each other file is one job that is done with it.

mod animated;
pub mod attacks;
pub mod commands;
mod damage;
mod debug_draw;
mod events;
mod explain;
mod flying;
mod footing;
pub mod health;
mod hitboxes;
pub mod life;
pub mod membership;
mod navigation_agent;
mod navigator;
pub mod network_motion;
mod network_state;
pub mod patrol_route;
pub mod phases;
pub mod queries;
pub mod register;
pub mod replication;
mod rig;
mod saved_agent;
pub mod saving;
pub mod scripts;
mod signals;
mod speedometer;
mod sync;
mod targets;
mod team;
mod tick;
mod ties;
mod view;

pub use damage::Manner;
pub use saved_agent::SavedAgent;
pub use signals::BrainSignal;
pub use ties::Ties;
pub use view::{NodeView, Setup, ViewNode};
