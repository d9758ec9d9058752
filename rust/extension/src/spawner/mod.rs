//! The work of an `EnemySpawner`: the core decides when and where, and this folder makes the nodes.
//!
//! Almost any engine call can run a game's scripts, which may call back into the spawner or free it.
//! So each part keeps its state in cells that are never borrowed across such a call, and asks its
//! `Host` afresh after one.

mod brain;
mod controller;
mod fit;
mod horde_slot;
mod host;
mod initial_state;
mod instance;
mod mirror;
mod network;
mod placer;
mod players;
mod pool;
mod population;
mod rescue;
mod saving;
mod settings;
mod telegraphs;
mod topic;
mod warnings;
mod waves;
mod world;

pub use controller::{NO_SUCH_HORDE, SpawnController};
pub use fit::Fit;
pub use horde_slot::Fillable;
pub use host::{Host, SpawnerEvent};
pub use instance::{is_main_body, is_spawned};
pub use network::watch_arrivals;
pub use saving::{Checked, SavedSpawner, check, load, load_state, save, save_state};
pub use settings::SpawnerSettings;
pub use topic::SpawnerTopic;
pub use warnings::Warnings;
pub use waves::Waves;
