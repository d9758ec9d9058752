//! Runs one simulation for each world, once a physics tick.

pub mod actor_names;
mod actors;
mod agent_handle;
mod context;
pub mod debugger;
mod doors;
mod groups;
mod horde_handle;
mod horde_report;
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
pub use main_loop::{add_shared_ticker, admit, set_ticker, shut_down};
pub use projectiles::{HitDealer, Maker};
pub use shots::fire;
pub use view::AgentView;
pub use worlds::{for_each_world, join, set_visibility, want_targets_anywhere, with_world};
