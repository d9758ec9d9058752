//! What every layer needs: conversions, messages, looking through a scene, saves and health.

pub mod convert;
pub mod facts;
pub mod hurtboxes;
pub mod paths;
pub mod registry;
pub mod report;
pub mod save;
pub mod save_file;
pub mod scene;
pub mod state_names;
mod variants;
pub mod vitals;
