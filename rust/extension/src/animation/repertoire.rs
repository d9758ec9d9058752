//! All that a body can play, and which of it suits each role.

use super::blend_space::BlendSpace;
use super::catalogue::{Catalogue, Found};
use super::directed::DirectedDriver;
use super::driver::Driver;
use super::frames::{FramesDriver, frames_of};
use super::measures::{Measures, Model};
use super::player::PlayerDriver;
use super::settings::Settings;
use super::subject::AttackCue;
use super::tree::TreeDriver;
use super::unplayable::why_unplayable;
use crate::support::scene;
use enemy_ai_core::animation::ClipRole;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer, AnimationPlayer, AnimationTree};
use godot::prelude::*;
use std::rc::Rc;

/// A picture cannot be measured, so a sprite is taken to strike at this share of its clip.
const SPRITE_STRIKE: f32 = 0.5;

pub struct Repertoire {
    /// `None` for an animated sprite, which is then the root of the model.
    pub(super) mixer: Option<Gd<AnimationMixer>>,
    pub(super) model: Model,
    pub(super) driver: Box<dyn Driver>,
    pub(super) catalogue: Rc<Catalogue>,
    pub(super) clips: PackedStringArray,
}

impl Repertoire {
    /// The error is a message.
    pub fn find(
        chosen: Option<Gd<AnimationMixer>>,
        body: Gd<Node>,
        uses_model_front: bool,
    ) -> Result<Self, String> {
        let has_frames = |node: &Gd<Node>| frames_of(node).is_some();
        let sprites = scene::descendants(&body).into_iter().chain([body.clone()]).filter(has_frames);
        // Others may be a shadow or a puff of dust.
        let sprites =
            sprites.filter(|_| chosen.is_none()).filter_map(|sprite| Self::of_sprite(sprite, body.clone()));
        let sprite = sprites.rev().max_by_key(|found| found.clips.len());
        match (Self::of_mixer(chosen, body.clone(), uses_model_front), sprite) {
            (Ok(mixed), Some(sprite))
                if mixed.has_cycle() || !sprite.has_cycle() || mixed.model.skeleton.is_some() =>
            {
                Ok(mixed)
            }
            (mixed, sprite) => sprite.map_or(mixed, Ok),
        }
    }

    fn has_cycle(&self) -> bool {
        let finds = |role: ClipRole| !self.catalogue.find(Some(role), &role.usual_name().into()).is_empty();
        [ClipRole::Idle, ClipRole::Walk, ClipRole::Run].into_iter().any(finds)
            || !self.driver.blend_spaces().is_empty()
    }

    /// `None` if it has no frames.
    pub(super) fn of_sprite(sprite: Gd<Node>, body: Gd<Node>) -> Option<Self> {
        let frames = FramesDriver::new(sprite.clone())?;
        let clips: PackedStringArray = frames.move_names().iter().map(GString::from).collect();
        let driver = Box::new(DirectedDriver::new(Box::new(frames), body.clone(), None));
        let model = Model { body, root: sprite, skeleton: None, uses_model_front: false };
        (!clips.is_empty()).then(|| Self {
            catalogue: Catalogue::of(&*driver),
            clips,
            mixer: None,
            model,
            driver,
        })
    }

    fn of_mixer(
        chosen: Option<Gd<AnimationMixer>>,
        body: Gd<Node>,
        uses_model_front: bool,
    ) -> Result<Self, String> {
        let active_tree =
            || scene::descendants::<AnimationTree>(&body).into_iter().find(|tree| tree.is_active());
        let first_player = || scene::descendants::<AnimationPlayer>(&body).into_iter().next();
        let mixer =
            chosen.or_else(|| active_tree().map(Gd::upcast)).or_else(|| first_player().map(Gd::upcast));
        let mixer =
            mixer.ok_or("the body has no AnimationPlayer or AnimationTree, and no animated sprite with frames. Add one, or set mixer.")?;
        let root = mixer.get_node_or_null(&mixer.get_root_node());
        let root = root.ok_or_else(|| {
            format!("the root_node of \"{}\" leads nowhere. Set it to the model.", mixer.get_name())
        })?;
        let driver =
            driver_for(&mixer, &body).ok_or("mixer is of an unknown kind. Set it to an AnimationPlayer.")?;
        let model =
            Model { skeleton: scene::descendants(&root).into_iter().next(), body, root, uses_model_front };
        let found = Self {
            catalogue: Catalogue::of(&*driver),
            clips: mixer.get_animation_list(),
            mixer: Some(mixer.clone()),
            model,
            driver,
        };
        why_unplayable(&mixer, &found.model, &found.catalogue).map_or(Ok(found), Err)
    }

    /// Returns whether there are other clips than before.
    pub(super) fn rescan(&mut self) -> bool {
        let Some(mixer) = &self.mixer else { return false };
        let clips = mixer.get_animation_list();
        let Some(driver) = (clips != self.clips).then(|| driver_for(mixer, &self.model.body)).flatten()
        else {
            return false;
        };
        (self.catalogue, self.driver, self.clips) = (Catalogue::of(&*driver), driver, clips);
        true
    }

    pub(super) fn is_valid(&self) -> bool {
        self.mixer.as_ref().is_none_or(Gd::is_instance_valid)
            && self.model.root.is_instance_valid()
            && self.model.body.is_instance_valid()
    }

    pub(super) fn for_role(&self, role: ClipRole, settings: &Settings) -> Found {
        self.catalogue.find(Some(role), settings.name(role))
    }

    pub(super) fn first(&self, role: ClipRole, settings: &Settings) -> Option<usize> {
        self.for_role(role, settings).first().copied()
    }

    /// What stands in for a missing idle, and whether that plays on. Legs do not walk on the spot.
    pub(super) fn gait_for_standing(&self, settings: &Settings) -> Option<(usize, bool)> {
        let index = self.first(ClipRole::Walk, settings).or_else(|| self.first(ClipRole::Run, settings))?;
        let drifts = !self.driver.is_sprite()
            || self.catalogue.names.len() == 1
            || self.catalogue.index.is_drifting(index);
        Some((index, drifts && self.measure(index).ground_speed.is_none()))
    }

    pub(super) fn named(&self, name: &StringName) -> Option<usize> {
        self.catalogue.find(None, name).first().copied()
    }

    pub(super) fn clip_named(&self, name: &StringName) -> Option<Gd<Animation>> {
        self.mixer.as_ref().filter(|mixer| mixer.has_animation(name))?.get_animation(name)
    }

    pub(super) fn measure(&self, index: usize) -> Measures {
        if self.driver.is_sprite() {
            return Measures {
                strike_time: self.driver.clip(index).map(|clip| clip.get_length() * SPRITE_STRIKE),
                ..Measures::default()
            };
        }
        let measures = self.driver.clip(index).map(|clip| self.model.measure(&clip)).unwrap_or_default();
        let has_pace = measures.travel.is_some() || !self.catalogue.index.is_drifting(index);
        Measures { ground_speed: measures.ground_speed.filter(|_| has_pace), ..measures }
    }

    /// The moves that can show one of a brain's attacks.
    pub(super) fn for_attack(&self, attacks: &[AttackCue], which: usize, settings: &Settings) -> Vec<usize> {
        let own = |attack: &AttackCue| self.catalogue.find(None, &(&attack.name).into());
        let Some(attack) = attacks.get(which) else { return Vec::new() };
        let role = if attack.is_ranged { ClipRole::Shoot } else { ClipRole::Melee };
        let is_general = attack.name == role.usual_name();
        let mut found = if is_general { Vec::new() } else { own(attack).to_vec() };
        if found.is_empty() {
            let fitting = [role, ClipRole::Melee, ClipRole::Shoot]
                .into_iter()
                .map(|role| self.for_role(role, settings));
            found = fitting.into_iter().find(|found| !found.is_empty()).unwrap_or_default().to_vec();
            let is_taken = |index: &usize| {
                attacks.iter().any(|other| own(other).first() == Some(index) && other.name != attack.name)
            };
            narrow(&mut found, |index| !is_taken(index));
            self.keep_forward_strikes(&mut found);
        }
        if attack.windup.is_none() {
            let calls = |clip: Gd<Animation>| {
                (0..clip.get_track_count()).any(|track| clip.track_get_type(track) == TrackType::METHOD)
            };
            narrow(&mut found, |index| self.driver.clip(*index).is_some_and(calls));
        }
        found
    }

    fn keep_forward_strikes(&self, found: &mut Vec<usize>) {
        if found.len() > 1 {
            narrow(found, |index| !self.measure(*index).strikes_backwards);
        }
    }

    /// The blend space that holds the gaits.
    pub(super) fn gait_space(&self, settings: &Settings) -> Option<&BlendSpace> {
        let spaces = self.driver.blend_spaces();
        if !settings.blend_parameter.is_empty() {
            return spaces.iter().find(|space| space.is_called(&settings.blend_parameter));
        }
        let gaits = [ClipRole::Walk, ClipRole::Run];
        let holds_a_gait = |space: &&BlendSpace| {
            let clips = Catalogue::of_names(&space.clips());
            gaits.iter().any(|role| !clips.find(Some(*role), settings.name(*role)).is_empty())
        };
        let has_no_other = || gaits.iter().all(|role| self.first(*role, settings).is_none());
        spaces.iter().find(holds_a_gait).or_else(|| spaces.first().filter(|_| has_no_other()))
    }

    /// What `AIAnimator.get_clip_info` answers.
    pub fn describe(&self, role: ClipRole, settings: &Settings) -> VarDictionary {
        let mut found = self.for_role(role, settings).to_vec();
        if role == ClipRole::Melee {
            self.keep_forward_strikes(&mut found);
        }
        let Some(&first) = found.first() else { return VarDictionary::new() };
        let names: PackedStringArray =
            found.iter().map(|index| GString::from(&self.catalogue.names[*index])).collect();
        let (measures, length) =
            (self.measure(first), self.driver.clip(first).map_or(0.0, |clip| clip.get_length()));
        vdict! {
            "names" => &names,
            "length" => length,
            "ground_speed" => measures.ground_speed.filter(|_| role.is_cycle()).unwrap_or(0.0),
            "strike_time" => measures.strike_time.filter(|_| role == ClipRole::Melee).unwrap_or(0.0),
            "has_root_motion" => measures.travel.is_some() && role.is_cycle(),
        }
    }
}

fn driver_for(mixer: &Gd<AnimationMixer>, body: &Gd<Node>) -> Option<Box<dyn Driver>> {
    let is_flat = body.is_class("Node2D");
    let driver: Box<dyn Driver> = match_class! { mixer.clone(),
        tree @ AnimationTree => Box::new(TreeDriver::new(tree)),
        player @ AnimationPlayer => Box::new(PlayerDriver::new(player, !is_flat)),
        _ => return None,
    };
    Some(if is_flat {
        Box::new(DirectedDriver::new(driver, body.clone(), Some(mixer.clone().upcast())))
    } else {
        driver
    })
}

/// Keeps those that fit, unless none does.
fn narrow(found: &mut Vec<usize>, fits: impl Fn(&usize) -> bool) {
    if found.iter().any(&fits) {
        found.retain(fits);
    }
}
