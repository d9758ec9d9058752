//! The Godot side of Enemy AI. It reads the scene, lets `enemy-ai-core` decide, and acts.

#![allow(deprecated)]

mod body;
mod convert;
mod editor;
mod entry;
mod navigation;
mod nodes;
mod pawn;
mod profiles;
mod report;
mod runtime;
mod saved;
mod scene;
mod server;
mod spawner;

#[cfg(not(any(feature = "whole-api", feature = "trimmed-api")))]
compile_error!("without the feature `whole-api`, the library would need a newer Godot than 4.5");
