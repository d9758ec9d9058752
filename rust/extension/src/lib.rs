//! The Godot side of Enemy AI. It reads the scene, lets `enemy-ai-core` decide, and acts.

mod animation;
mod editor;
mod enemy;
mod entry;
mod horde;
mod network;
mod nodes;
mod resources;
mod runtime;
mod space;
mod spawner;
mod support;

#[cfg(not(any(feature = "whole-api", feature = "trimmed-api")))]
compile_error!("without the feature `whole-api`, the library would need a newer Godot than 4.5");
