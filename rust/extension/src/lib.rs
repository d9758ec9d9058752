//! The Godot side of Enemy AI. It reads the scene, lets `enemy-ai-core` decide, and acts.

/// Declares modules that are the 2D twins of files in a folder. `build.rs` says how they are made.
macro_rules! twins {
    ($folder:literal: $($(#[$attribute:meta])* $visibility:vis $name:ident),* $(,)?) => {$(
        $(#[$attribute])*
        $visibility mod $name {
            include!(concat!(env!("OUT_DIR"), "/", $folder, "/", stringify!($name), ".rs"));
        }
    )*};
}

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
