//! Modules that have moved, with the names that their items had.

pub use super::tick::World;
pub use crate::body::{Body, Shape};
/// What the first release called an agent. [`crate::sim::Agent`] also has a body, settings and health.
pub use crate::sim::Controller as Agent;

#[deprecated(note = "use `math::Bounds` and `spatial::Bvh`")]
pub mod box_tree {
    pub use crate::math::Bounds;
    pub use crate::spatial::Bvh as BoxTree;
}

#[deprecated(note = "use `behavior`")]
pub mod brain {
    pub use crate::behavior::{
        Brain, Event, Order, OrderStatus, PatrolPoint, Refusal, SavedBrain, Scripted, StateId,
    };
    pub use crate::compat::tick::Facts;
}

#[deprecated(note = "use `tactics::flee`")]
pub mod flee {
    pub use crate::tactics::flee::Stop;
}

#[deprecated(note = "use `combat::Health`")]
pub mod health {
    pub use crate::combat::Health;
}

#[deprecated(note = "use `nav::mesh`")]
pub mod mesh {
    pub use crate::nav::mesh::{
        Crossing, Islands, LinkSource, MeshSource, NONE, NavMesh as WalkMesh, NavPoint as Spot, Polygons,
        Portal, RegionSource, Trace, Triangle,
    };
}

#[deprecated(note = "use `locomotion` and `spatial::Crowd`")]
pub mod motion {
    pub use crate::locomotion::{Footing, Gait, Go, Goal, Intent, Progress, Step, Trip, Walker};
    pub use crate::spatial::Crowd;
}

#[deprecated(note = "use `nav::path`")]
pub mod route {
    pub use crate::nav::path::{Path as Route, Search, Waypoint};
}

#[deprecated(note = "use `config`")]
pub mod rules {
    pub use crate::config::{
        AfterLosing, Attack, AttackType, Combat, Config as Rules, CorpseRemoval, Flee, Hunt, Life, Motion,
        MovementMode, Nerve, PatrolMode, Roam, Role, Senses, Strategy, WanderAnchor,
    };
}

#[deprecated(note = "use `perception` and `ids`")]
pub mod senses {
    pub use crate::ids::{ActorId, TargetGroupId as PoolId};
    pub use crate::perception::{
        Actor, ActorRegistry as Cast, MOST_THREATS, PerceptionEvent as News, Rays, SavedSight, Sight, Sound,
        Sounds, TargetMemory as Focus, Threats,
    };
}

#[deprecated(note = "use `nav`")]
pub mod terrain {
    pub use crate::compat::map::{RouteRequest, Terrain};
    pub use crate::nav::{Floor, PathServer, Planned};
}
