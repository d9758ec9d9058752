//! The engine's bodies, physics queries and navigation maps, in the core's terms.

pub mod d3;
