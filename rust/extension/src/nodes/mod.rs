//! The nodes that users add. They hold settings and pass calls on; the work is done elsewhere.

mod animator;
mod carrying;
mod checks;
mod clock;
mod d2;
mod d3;
mod diagram;
mod fixture_state;
mod health;
mod hurting;
mod kinds;
mod position_query;
mod server;
mod server_behaviour;
mod server_finding;
mod server_keys;
mod siblings;
mod signs;
mod state;
mod unbound;
mod volume_state;
mod world_save;
