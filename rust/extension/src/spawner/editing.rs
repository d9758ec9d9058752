//! The spawner in the editor: its warnings, and the properties that do not apply.

use super::EnemySpawner;
use crate::editor::checks;
use crate::scene;
use godot::classes::Marker3D;
use godot::prelude::*;

#[godot_api(secondary)]
impl EnemySpawner {
    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    pub(super) fn check_setup(&self) -> PackedStringArray {
        let uses_own_scene = !self.has_waves()
            || self
                .wave_list
                .iter()
                .any(|wave| wave.bind().settings.borrow().scenes().any(|scene| scene.is_none()));
        let mut mistakes = checks::list([(
            uses_own_scene && self.enemy_scene.is_none(),
            "It has no enemy_scene, so nothing spawns. Drag one in from addons/enemy_ai/scenes, or make your own.",
        )]);
        for scene in self.catalogue().into_iter().flatten().filter(|scene| !checks::has_brain(scene, 0)) {
            let mistake = format!(
                "The enemy scene \"{}\" has no brain. Give its body an EnemyFSM or a FleeBrain.",
                scene.get_path().get_file()
            );
            mistakes.extend((!mistakes.contains(&mistake)).then_some(mistake));
        }
        checks::pack(mistakes)
    }
}

impl EnemySpawner {
    pub(super) fn hides(&self, property: &str) -> bool {
        match property {
            "area_size" => scene::children::<Marker3D>(&self.base()).next().is_some(),
            "spawn_interval" | "batch_size" | "rounds_per_increase" => self.wave_list.has_rows(),
            "loop_waves" => !self.wave_list.has_rows(),
            "wave_growth" => !(self.wave_list.has_rows() && self.loop_waves),
            "cover_mask" => self.concealment == Self::CONCEALMENT_ANYWHERE,
            _ => false,
        }
    }

    pub(super) fn refresh_inspector(&mut self) {
        if scene::in_editor() {
            self.base_mut().notify_property_list_changed();
        }
    }
}
