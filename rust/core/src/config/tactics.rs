//! Cover, defence and following.

/// Which fights it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Aggressive,
    /// Only with those who are after it or its leader.
    Defensive,
    Passive,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tactics {
    pub uses_cover: bool,
    pub attacks_while_moving: bool,
    /// From 0 to 1: how often it dodges a hit, and how often it blocks one from the front.
    pub dodge_chance: f32,
    pub block_chance: f32,
    /// The share of the damage that gets through a block.
    pub blocked_damage: f32,
    pub stance: Stance,
    pub follow_distance: f32,
    /// From further behind its leader it is put beside that. 0 is never.
    pub catch_up_distance: f32,
}

impl Default for Tactics {
    fn default() -> Self {
        Self {
            uses_cover: false,
            attacks_while_moving: false,
            dodge_chance: 0.0,
            block_chance: 0.0,
            blocked_damage: 0.0,
            stance: Stance::Aggressive,
            follow_distance: 3.0,
            catch_up_distance: 30.0,
        }
    }
}
