//! The 2D classes. They are the twins of those in `../d3`.

mod sign_board;

twins!("nodes/d3": #[macro_use] brain_methods, #[macro_use] declare_brain);
twins!("nodes/d3":
    brain_notices, damage_area, door, enemy_behaviour, enemy_commands, enemy_fsm, enemy_horde, enemy_horde_behaviour,
    enemy_horde_commands, enemy_spawner, enemy_spawner_commands, flee_brain, hitbox, horde_voices, hurtbox, length, loot,
    nav_volume, overhead, sounds, spot, striker, visibility_area, volume_box,
);

pub(super) use enemy_fsm::EnemyFSM2D;
