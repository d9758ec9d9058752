//! Saves and loads every brain, spawner, horde, door and volume under one node.

mod air;
mod level;
mod origin;
mod savers;
mod settings;
mod world;

pub(super) use world::{CLASS, load, save};
