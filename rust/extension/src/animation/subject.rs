//! What an animator needs of the agent that it shows.

use crate::resources::Profile;
use enemy_ai_core::brain::{Callout, ClipCue};
use enemy_ai_core::config::{Attack, AttackType, StateId};
use glam::{Vec2, Vec3};

#[derive(Clone, Copy)]
pub struct Situation {
    pub state: StateId,
    pub is_swinging: bool,
    pub centre: Vec3,
    pub height: f32,
    /// Over the ground. It has the ground's X and Z, as `ahead` has.
    pub velocity: Vec2,
    pub ahead: Vec2,
    /// The speed that its brain asks for, unless another peer has that brain.
    pub intended_speed: Option<f32>,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub game_moves: bool,
    pub is_sinking: bool,
    pub swings: u32,
    pub hits_taken: u32,
    pub lives: u32,
    pub is_crouching: bool,
    /// The last one, and their count.
    pub callout: (Option<Callout>, u8),
    /// Their count, and the seconds of the last.
    pub jumps: (u8, f32),
    /// That of a spot or a step, and their count.
    pub clip: Option<(ClipCue, u8)>,
}

impl Situation {
    /// X is to its right, and Y ahead.
    pub fn own_velocity(&self) -> Vec2 {
        Vec2::new(self.velocity.dot(self.ahead.perp()), self.velocity.dot(self.ahead))
    }

    /// Whether anything has happened that a clip should show.
    pub fn has_news_for(&self, last: &Self) -> bool {
        let events = |it: &Self| {
            (
                it.state,
                it.swings,
                it.hits_taken,
                it.lives,
                it.is_sinking,
                it.is_crouching,
                it.callout,
                it.jumps.0,
                it.clip,
            )
        };
        events(self) != events(last)
    }
}

pub struct AttackCue {
    /// Of its `AIAttack`, if it has one.
    pub name: String,
    pub is_ranged: bool,
    /// `None` if the animation times the hit.
    pub windup: Option<f32>,
}

pub trait Subject {
    fn situation(&self) -> Situation;
    fn attacks(&self) -> Vec<AttackCue>;
    /// The place in [`Self::attacks`] of the one that it started last.
    fn last_attack(&self) -> usize;
    /// The chest of a target that it senses.
    fn aim_point(&self) -> Option<Vec3>;
    /// The way that the killing hit travelled, and the knockback since the last call, in metres.
    fn take_death_push(&self) -> (Option<Vec3>, Vec3);
    fn set_animated_speed(&self, speed: Option<f32>);
    /// 0 if it has none.
    fn seed(&self) -> i64;
}

impl AttackCue {
    pub fn all_of(profile: &Profile) -> Vec<Self> {
        let cue = |(attack, index): (&Attack, u8)| Self {
            name: profile.weapon(index).name.clone(),
            is_ranged: attack.kind != AttackType::Melee,
            windup: (!attack.timed_by_animation).then_some(attack.windup),
        };
        profile.config.combat.attacks().iter().zip(0..=u8::MAX).map(cue).collect()
    }
}
