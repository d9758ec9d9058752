//! The nodes that users add. They hold settings and pass calls on; the work is done elsewhere.

#[macro_use]
mod brain_methods;
#[macro_use]
mod declare_brain;
mod animator;
mod bone_shape;
mod brain_notices;
mod checks;
mod clock;
mod damage_area;
mod diagram;
mod door;
mod enemy_behaviour;
mod enemy_commands;
mod enemy_fsm;
mod enemy_horde;
mod enemy_horde_behaviour;
mod enemy_horde_commands;
mod enemy_spawner;
mod enemy_spawner_commands;
mod fixture_state;
mod flee_brain;
mod health;
mod hitbox;
mod horde_voices;
mod hurtbox;
mod hurting;
mod loot;
mod nav_volume;
mod overhead;
mod position_query;
mod server;
mod server_behaviour;
mod server_finding;
mod server_keys;
mod siblings;
mod sounds;
mod spot;
mod state;
mod unbound;
mod visibility_area;
mod volume_box;
mod volume_state;
mod world_save;
