//! What holds for a simulation as a whole, and for its hordes.

mod behaviour;
mod changing_levels;
mod chaos;
mod crowds;
mod hordes;
mod packs;
mod parity;
mod whole;
