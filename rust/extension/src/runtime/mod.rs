//! Runs one simulation for each world, once a physics tick.

pub mod actor_names;
mod actors;
mod agent_handle;
mod context;
pub mod debugger;
mod doors;
pub mod fixtures;
mod groups;
pub mod history;
mod horde_handle;
mod life_signs;
mod main_loop;
mod monitors;
mod projectiles;
mod shots;
mod telegraphs;
mod view;
mod world;
mod worlds;

pub use agent_handle::AgentHandle;
pub use context::WorldContext;
pub use doors::request_opening;
pub use horde_handle::HordeHandle;
pub use main_loop::{add_shared_ticker, admit, connect, set_ticker, shut_down};
pub use projectiles::{HitDealer, Maker};
pub use shots::fire;
pub use view::AgentView;
pub use worlds::{for_each_world, join, set_visibility, want_targets_anywhere, with_world};
