//! Blades, auras, bullets and traps.

mod node;
mod striker;
