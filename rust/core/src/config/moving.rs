//! How an agent moves, and where it goes when it has no target.

use crate::base::math::Bounds;
use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MovementMode {
    Physics,
    Navmesh,
    Flying,
}

#[derive(Clone, Debug)]
pub struct Motion {
    pub walk_speed: f32,
    pub run_speed: f32,
    /// Degrees a second; 0 turns at once.
    pub turn_speed: f32,
    pub mode: MovementMode,
    /// A pursuer walks until its target is this near; 0 always runs.
    pub run_distance: f32,
    pub keeps_spacing: bool,
    /// The gap left between two bodies.
    pub spacing: f32,
    /// It asks for a shut door that is not locked to be opened.
    pub opens_doors: bool,
    /// It attacks a shut door that it cannot open, if that has health.
    pub breaks_doors: bool,
    /// The highest ledge that it jumps up, the highest that it jumps down, and the widest gap.
    pub jump_height: f32,
    pub drop_height: f32,
    pub jump_distance: f32,
    /// Above the ground, or above its target.
    pub fly_height: f32,
    /// In metres a second squared.
    pub fly_acceleration: f32,
    /// A flier of a world that has no heights. It walks, on a map that has ground wherever no wall is.
    pub crosses_pits: bool,
    /// The ground plane is an upright one, and its +z points down.
    pub is_in_side_view: bool,
    /// Above 0, it gets along a ledge in hops, with so many seconds between them.
    pub hop_height: f32,
    pub hop_pause: f32,
}

impl Motion {
    #[inline]
    pub fn flies(&self) -> bool {
        self.mode == MovementMode::Flying
    }

    #[inline]
    pub fn is_on_ledges(&self) -> bool {
        self.is_in_side_view && !self.crosses_pits
    }

    #[inline]
    pub fn jumps(&self) -> bool {
        self.deepest_drop() + self.jump_distance > 0.0 && !self.flies()
    }

    /// It comes down from all that it has jumped up, or it would be stranded there.
    #[inline]
    pub fn deepest_drop(&self) -> f32 {
        self.drop_height.max(self.jump_height)
    }

    /// How far above the ground its feet usually are.
    pub fn cruising_height(&self) -> f32 {
        if self.flies() { self.fly_height } else { 0.0 }
    }
}

impl Default for Motion {
    fn default() -> Self {
        Self {
            walk_speed: 2.0,
            run_speed: 4.0,
            turn_speed: 540.0,
            mode: MovementMode::Physics,
            run_distance: 0.0,
            keeps_spacing: true,
            spacing: 0.2,
            opens_doors: true,
            breaks_doors: false,
            jump_height: 0.0,
            drop_height: 0.0,
            jump_distance: 0.0,
            fly_height: 3.0,
            fly_acceleration: 12.0,
            crosses_pits: false,
            is_in_side_view: false,
            hop_height: 0.0,
            hop_pause: 0.3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WanderAnchor {
    Here,
    Home,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatrolMode {
    Loop,
    BackAndForth,
    Random,
    /// A lane, which has an end.
    Once,
}

#[derive(Clone, Debug)]
pub struct Roam {
    pub idle_time_min: f32,
    pub idle_time_max: f32,
    pub wander_radius_min: f32,
    pub wander_radius: f32,
    pub wander_timeout: f32,
    pub wander_anchor: WanderAnchor,
    /// Measured from home. An axis without extent is unlimited.
    pub wander_box: Bounds,
    pub patrol_mode: PatrolMode,
    pub patrol_wait_time: f32,
}

impl Default for Roam {
    fn default() -> Self {
        Self {
            idle_time_min: 1.0,
            idle_time_max: 4.0,
            wander_radius_min: 0.0,
            wander_radius: 10.0,
            wander_timeout: 10.0,
            wander_anchor: WanderAnchor::Here,
            wander_box: Bounds { min: Vec3::ZERO, max: Vec3::ZERO },
            patrol_mode: PatrolMode::Loop,
            patrol_wait_time: 1.0,
        }
    }
}
