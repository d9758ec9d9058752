//! Reads a spawner's `AIWave` resources for the core.

use crate::resources::list::List;
use crate::resources::values::Scene;
use crate::resources::{AIVariant, AIWave};
use enemy_ai_core::spawn::{Wave, WaveList};
use godot::prelude::*;
use std::rc::Rc;

/// A clone shares the list.
#[derive(Clone, Default)]
pub struct Waves(Rc<List<AIWave>>);

impl Waves {
    pub fn new(list: List<AIWave>) -> Self {
        Self(Rc::new(list))
    }

    pub fn list(&self) -> &List<AIWave> {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().next().is_none()
    }

    pub fn has_too_many_rows(&self) -> bool {
        self.0.has_too_many() || self.0.iter().any(|wave| wave.bind().settings.lock().entries.has_too_many())
    }

    /// Those of each wave in turn. `None` stands for `enemy_scene`.
    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        self.0.iter().flat_map(|wave| wave.bind().settings.lock().scenes().collect::<Vec<_>>())
    }

    /// As [`Self::scenes`]. A path is empty for an entry that names none.
    pub fn hordes(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|wave| wave.bind().settings.lock().hordes().collect::<Vec<_>>())
    }
}

/// One who is not simply the spawner's own kind.
#[derive(Clone, Default)]
pub struct Recruit {
    pub scene: Scene,
    pub variant: Option<Gd<AIVariant>>,
    /// A path from the spawner, or empty.
    pub horde: String,
}

impl Recruit {
    pub fn unless_plain(self) -> Option<Self> {
        (self.scene.is_some() || self.variant.is_some() || !self.horde.is_empty()).then_some(self)
    }
}

impl WaveList<Recruit> for Waves {
    fn count(&self) -> u32 {
        self.0.iter().count() as u32
    }

    fn read<R>(&self, index: usize, read: impl FnOnce(&Wave) -> R) -> Option<R> {
        let settings = self.0.iter().nth(index)?.bind().settings.clone();
        let mut settings = settings.lock();
        settings.read_entries();
        Some(read(&settings.rules))
    }

    fn scene(&self, index: usize, share: usize) -> Option<Recruit> {
        let settings = self.0.iter().nth(index)?.bind().settings.clone();
        let wave = settings.lock();
        let scene = wave.scenes().nth(share)?;
        Recruit { scene, variant: wave.variant(share), horde: wave.hordes().nth(share)? }.unless_plain()
    }
}
