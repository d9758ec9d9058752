//! The Godot side of Enemy AI. It reads the scene, lets `enemy-ai-core` decide, and acts.

mod animation;
mod backend;
mod convert;
mod damage;
mod editor;
mod entry;
mod horde;
mod nodes;
mod registry;
mod report;
mod resources;
mod runtime;
mod save;
mod scene;
mod spawner;
mod state_names;
mod views;
mod vitals;

#[cfg(not(any(feature = "whole-api", feature = "trimmed-api")))]
compile_error!("without the feature `whole-api`, the library would need a newer Godot than 4.5");
