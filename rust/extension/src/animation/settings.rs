//! An animator's properties, copied so that scripts may change or free it while it plays.

use enemy_ai_core::animation::ClipRole;
use godot::classes::{AnimationMixer, PhysicalBoneSimulator3D};
use godot::prelude::*;

/// An `AIAnimator`, to a horde whose model has one.
pub trait Animator {
    fn settings(&self) -> Settings;
    fn mixer(&self) -> Option<Gd<AnimationMixer>>;
}

#[derive(Default)]
pub struct Settings {
    /// In the order of [`ClipRole::ALL`].
    pub names: [StringName; ClipRole::ALL.len()],
    pub state_animations: Dictionary<StringName, StringName>,
    /// The ground speeds of the walk and the run, or 0.
    pub clip_speeds: [f32; 2],
    pub blend_parameter: StringName,
    pub root_motion: bool,
    pub fits_attack_to_windup: bool,
    pub aims_at_target: bool,
    /// In radians.
    pub flinch_angle: f32,
    pub ragdoll: Option<Gd<PhysicalBoneSimulator3D>>,
    pub ragdoll_push: f32,
}

impl Settings {
    /// Each clip is found by its usual name.
    pub fn usual() -> Self {
        Self {
            names: ClipRole::ALL.map(|role| role.usual_name().into()),
            fits_attack_to_windup: true,
            ..Self::default()
        }
    }

    pub fn name(&self, role: ClipRole) -> &StringName {
        &self.names[role as usize]
    }

    pub fn clip_speed(&self, role: ClipRole) -> Option<f32> {
        let index = [ClipRole::Walk, ClipRole::Run].iter().position(|gait| *gait == role)?;
        Some(self.clip_speeds[index]).filter(|speed| *speed > 0.0)
    }
}
