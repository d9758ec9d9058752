//! A pawn's hold on one body and the nodes under it.

use super::debug_draw::DebugDraw;
use super::strike::Strike;
use crate::body::Mover;
use crate::profiles::SharedSettings;
use enemy_ai_core::body::Body;
use enemy_ai_core::config::MovementMode;
use godot::classes::NavigationAgent3D;
use godot::prelude::*;

/// What every tick reads comes first, since a horde is limited by the memory that it touches.
#[repr(C)]
pub(super) struct Rig {
    pub body_id: InstanceId,
    pub map: Rid,
    pub settings: SharedSettings,
    pub flight: Option<SharedSettings>,
    pub layers: u32,
    pub settings_version: u32,
    pub chores_in: f32,
    pub can_process: bool,
    pub game_moves: bool,
    pub game_turns: bool,
    pub health_is_ours: bool,
    pub health_is_outdated: bool,
    pub needs_furnishing: bool,
    pub wants_drawing: bool,
    pub drawing: Option<Box<DebugDraw>>,
    pub mover: Mover,
    pub strike: Strike,
    pub navigator: Option<Gd<NavigationAgent3D>>,
    pub chores_done: u32,
    /// By the stage's clock.
    pub started_at: f64,
}

impl Rig {
    pub fn new(body: Gd<Node3D>, settings: SharedSettings) -> Self {
        Self {
            body_id: body.instance_id(),
            mover: Mover::new(body),
            strike: Strike::default(),
            navigator: None,
            map: Rid::Invalid,
            layers: 1,
            settings,
            settings_version: 0,
            flight: None,
            can_process: true,
            chores_in: 0.0,
            chores_done: 0,
            started_at: 0.0,
            game_moves: false,
            game_turns: false,
            health_is_ours: false,
            health_is_outdated: false,
            needs_furnishing: false,
            wants_drawing: false,
            drawing: None,
        }
    }

    #[inline]
    pub fn as_body(&self, origin: glam::Vec3, yaw: f32, mode: MovementMode) -> Body {
        Body {
            id: crate::convert::actor_id(self.body_id),
            origin,
            yaw,
            shape: self.mover.shape,
            layers: self.layers,
            glides: !self.game_moves && self.mover.glides(mode),
            is_game_driven: self.game_moves,
            has_hitbox: self.strike.has_hitbox(),
        }
    }

    pub fn restore(&mut self) {
        if self.mover.node.is_instance_valid() {
            self.mover.restore();
        }
        self.strike.set_live(false);
        self.chores_done = 0;
    }
}
