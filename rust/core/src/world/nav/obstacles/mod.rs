//! What stands on a navmesh without being baked into it, and whom it stops.

mod access;
mod moving;
mod obstacle;
mod outline;

pub use access::{Access, Barriers};
pub use moving::{MovingObstacle, MovingObstacles, Settling};
pub use obstacle::{Door, Obstacle, ObstacleId, ObstacleKind};
pub(crate) use outline::HalfPlane;
pub use outline::Outline;
