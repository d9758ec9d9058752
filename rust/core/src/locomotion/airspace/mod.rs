//! The free space that fliers and swimmers move in, mapped as it is needed.

pub(super) mod octree;
pub(super) mod sky;
pub(super) mod volume;
