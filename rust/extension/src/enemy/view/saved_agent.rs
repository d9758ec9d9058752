//! A brain and its body as plain data.

use super::step_progress::StepProgress;
use crate::space::BodyMomentum;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::packed::Momentum;
use enemy_ai_core::brain::SavedBrain;
use enemy_ai_core::rules::effects::Status;
use enemy_ai_core::rules::leash::PatrolPoint;
use enemy_ai_core::sim::AgentMomentum;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The names of these fields are part of the saved format.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedAgent {
    pub position: Vec3,
    pub yaw: f32,
    pub health: f32,
    pub max_health: f32,
    pub state: String,
    pub previous_state: String,
    /// The `target` or the `threat` property.
    pub target: Option<String>,
    /// The points of a route that is under the body, and so has moved since it was read.
    pub own_route: Vec<PatrolPoint>,
    pub brain: SavedBrain,
    /// The rest are left out at their defaults, as in the saves of the first release.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub invulnerable: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_attacker: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub squad: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leader: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub momentum: Option<Momentum>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Status<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<StepProgress>,
}

/// What a [`SavedAgent`]'s momentum holds.
#[derive(Serialize, Deserialize)]
pub struct NodeMomentum {
    pub agent: AgentMomentum,
    /// The names of the actors that it numbers.
    pub actors: Vec<String>,
    /// In mid-jump, this is not the saved `position`.
    pub origin: Vec3,
    pub body: BodyMomentum,
}

/// Each path of a save, with where it led.
pub type FollowedPaths = Vec<(String, Option<ActorId>)>;
