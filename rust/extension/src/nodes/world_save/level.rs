//! Tells whether a save is of this level.

use super::savers::nodes_under;
use crate::enemy::founders;
use crate::support::paths;
use crate::support::save::LoadError;
use godot::classes::ResourceLoader;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Every name here is part of the saved format.
#[derive(Serialize, Deserialize)]
pub(super) struct Level {
    /// The file of the root, and of each scene in it that enemies were placed in, by their paths.
    scenes: BTreeMap<String, String>,
    /// As [`founders::of`] the root.
    founders: Vec<String>,
}

fn parent_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |parts| parts.0)
}

impl Level {
    pub fn of(root: &Gd<Node>) -> Self {
        let scene = |node: Gd<Node>| {
            let file = Some(node.get_scene_file_path()).filter(|file| !file.is_empty())?;
            // A scene with one enemy is that enemy.
            (node == *root || founders::of(&node).len() > 1).then_some(())?;
            Some((paths::between(root, &node)?, file.to_string()))
        };
        Self { scenes: nodes_under(root).filter_map(scene).collect(), founders: founders::of(root) }
    }

    /// From now on, this is what the root is known by.
    pub fn name(&self, root: &Gd<Node>) {
        founders::close(root, self.founders.clone());
    }

    /// `knows` says whether the save holds the brain at a path.
    pub fn check(&self, root: &Gd<Node>, knows: impl Fn(&str) -> bool) -> Result<(), LoadError> {
        let here = Self::of(root);
        let refuse = |sign: String| {
            Err(LoadError::misfit(format!("the save is of another level: {sign}. Load that level first.")))
        };
        // A file that an update of the game has renamed says nothing.
        let still_exists =
            |file: &str| file.starts_with("res://") && ResourceLoader::singleton().exists(file);
        for (path, file) in self.scenes.iter().filter(|scene| still_exists(scene.1)) {
            let is_stranger = |other: &&String| {
                *other != "." && !self.scenes.contains_key(*other) && parent_of(other) == parent_of(path)
            };
            let stand_in =
                || here.scenes.keys().find(is_stranger).filter(|_| paths::follow(root, path).is_none());
            let found = here.scenes.get(path).or_else(|| here.scenes.get(stand_in()?));
            if let Some(other) = found.filter(|found| *found != file) {
                return refuse(format!("it was made in {file}, and this is {other}"));
            }
        }
        let has_same_file = self.scenes.get(".").is_some_and(|file| here.scenes.get(".") == Some(file));
        let is_known = |path: &String| knows(path) || self.founders.contains(path);
        match here.founders.first() {
            Some(first) if !has_same_file && !here.founders.iter().any(is_known) => {
                refuse(format!("it knows none of the enemies here, such as \"{first}\""))
            }
            _ => Ok(()),
        }
    }
}
