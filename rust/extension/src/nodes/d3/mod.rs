//! The classes that have a place. All but `AIBoneShape` are compiled a second time for 2D, as `build.rs` describes.

#[macro_use]
mod brain_methods;
#[macro_use]
mod declare_brain;

mod bone_shape;
mod brain_notices;
mod damage_area;
mod door;
mod enemy_behaviour;
mod enemy_commands;
mod enemy_fsm;
mod enemy_horde;
mod enemy_horde_behaviour;
mod enemy_horde_commands;
mod enemy_spawner;
mod enemy_spawner_commands;
mod flee_brain;
mod hitbox;
mod horde_voices;
mod hurtbox;
mod length;
mod loot;
mod nav_volume;
mod overhead;
mod sign_board;
mod sounds;
mod spot;
mod striker;
mod visibility_area;
mod volume_box;

pub(super) use enemy_fsm::EnemyFSM;
