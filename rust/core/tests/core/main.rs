//! The rules, tested without an engine. Properties are checked over many seeds.

mod brain;
mod combat;
mod crowd;
mod fleeing;
mod mesh;
mod routes;
mod spawning;
mod support;
