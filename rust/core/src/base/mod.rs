//! Geometry, ids, randomness, threads and plain data, which know nothing of enemies.

pub mod background;
pub mod body;
pub mod ids;
pub mod math;
pub mod names;
pub mod net;
pub mod packed;
pub mod random;
pub(crate) mod ranking;
pub mod steps;
pub mod symbol;
pub(crate) mod use_mark;
pub(crate) mod words;
pub mod workers;
