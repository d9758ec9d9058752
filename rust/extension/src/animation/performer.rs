//! Turns what happens to an agent into clips. Nearly all of it can reach scripts.

use super::aim::Aim;
use super::clock::Clock;
use super::corpse::Corpse;
use super::cues::find_cued;
use super::driver::{Cycle, Layering, length};
use super::gaits::{Gaits, Stride};
use super::lod::Lod;
use super::one_shot::OneShot;
use super::overlays::{Flinch, Legs, Topple};
use super::repertoire::Repertoire;
use super::root_motion::RootMotion;
use super::settings::Settings;
use super::subject::{Situation, Subject};
use crate::support::convert::seed_or_fresh;
use enemy_ai_core::animation::ClipRole;
use enemy_ai_core::base::random::Random;
use enemy_ai_core::config::StateId;
use godot::prelude::*;
use std::rc::{Rc, Weak};

/// A tree hurries by this share while it gets out of step.
const HURRY: f32 = 0.5;

pub struct Performer {
    subject: Weak<dyn Subject>,
    pub repertoire: Repertoire,
    /// An animated sprite needs none.
    clock: Option<Clock>,
    lod: Lod,
    random: Random,
    /// What was last shown.
    last: Option<Situation>,
    gaits: Gaits,
    /// The last cycle that it asked for, and its gait's length if it is one.
    cycle: Option<(usize, Option<f64>)>,
    time_to_skip: f32,
    one_shot: Option<OneShot>,
    corpse: Option<Corpse>,
    flinch: Option<Flinch>,
    root_motion: RootMotion,
    aim: Option<Aim>,
}

impl Performer {
    pub fn new(subject: &Rc<dyn Subject>, repertoire: Repertoire) -> Self {
        let place = repertoire.model.body.get_index() as u64;
        Self {
            subject: Rc::downgrade(subject),
            clock: repertoire.mixer.clone().map(Clock::take_over),
            lod: Lod::default(),
            random: Random::new(seed_or_fresh(subject.seed()) ^ (place << 32)),
            last: None,
            gaits: Gaits::default(),
            cycle: None,
            time_to_skip: 0.0,
            one_shot: None,
            corpse: None,
            flinch: None,
            root_motion: RootMotion::default(),
            aim: Aim::of(&repertoire.model.body),
            repertoire,
        }
    }

    pub fn subject(&self) -> Option<Rc<dyn Subject>> {
        self.subject.upgrade().filter(|_| self.repertoire.is_valid())
    }

    pub fn runs_in_physics(&self) -> bool {
        self.clock.as_ref().is_some_and(Clock::runs_in_physics)
    }

    /// For while the animator is off. What is playing goes on.
    pub fn coast(&mut self, delta: f64) {
        self.lod.rest(&self.repertoire.model, false);
        if self.can_play() && !self.is_advanced_by_game() {
            match &mut self.corpse {
                Some(corpse) => corpse.play(&mut self.repertoire, delta),
                None => self.repertoire.driver.advance(delta),
            }
        }
    }

    pub fn update(
        &mut self,
        delta: f64,
        lod_distance: f32,
        settings: impl FnOnce() -> Settings,
    ) -> Option<()> {
        let subject = self.subject()?;
        let now = subject.situation();
        let has_news = self.last.is_none_or(|last| now.has_news_for(&last));
        // A swing's method track and a game's root motion cannot wait.
        let is_urgent = has_news || now.is_swinging || now.game_moves;
        self.lod.rest(&self.repertoire.model, lod_distance > 0.0);
        let elapsed = self.lod.wait(
            &self.repertoire.model,
            &now,
            lod_distance * f32::from(!is_urgent),
            delta,
            &mut self.random,
        )?;
        // What starts now must not begin late.
        self.perform(&*subject, &now, &settings(), if has_news { delta } else { elapsed });
        self.lod.pose(elapsed);
        Some(())
    }

    fn is_advanced_by_game(&self) -> bool {
        self.clock.as_ref().is_some_and(Clock::is_the_games)
    }

    fn can_play(&self) -> bool {
        let Repertoire { mixer, model, driver, .. } = &self.repertoire;
        let runs = |node: &Node| node.is_inside_tree() && node.can_process();
        self.repertoire.is_valid()
            && mixer.as_ref().map_or_else(|| runs(&model.root), |mixer| runs(mixer) && mixer.is_active())
            && !driver.is_paused()
    }

    fn perform(&mut self, subject: &dyn Subject, now: &Situation, settings: &Settings, delta: f64) {
        let is_dead = now.state == StateId::Dead;
        if self.last.take_if(|last| last.lives != now.lives).is_some() || !is_dead && self.corpse.is_some() {
            (self.corpse, self.flinch) = (None, None);
            self.forget_clips();
            self.repertoire.driver.reset();
        }
        if self.corpse.is_none()
            && self.clock.as_ref().is_some_and(Clock::clips_have_changed)
            && self.repertoire.rescan()
        {
            self.forget_clips();
        }
        if let Some(aim) = &mut self.aim {
            aim.point_at((settings.aims_at_target && !is_dead).then(|| subject.aim_point()).flatten());
        }
        if is_dead {
            return self.lie(subject, now, settings, delta);
        }
        if !self.can_play() {
            return self.root_motion.stand_still(subject, settings);
        }
        self.repertoire.driver.face(now.ahead);
        let stride = self.gaits.choose(&mut self.repertoire, settings, now, delta as f32);
        if let Some(last) = self.last.replace(*now) {
            self.react(subject, &last, now, settings, stride.as_ref());
        }
        self.play(subject, stride, now, settings, delta);
    }

    fn forget_clips(&mut self) {
        (self.one_shot, self.cycle, self.gaits) = (None, None, Gaits::default());
    }

    fn pick(&mut self, among: &[usize]) -> Option<usize> {
        among.get(self.random.below(among.len().max(1))).copied()
    }

    fn lie(&mut self, subject: &dyn Subject, now: &Situation, settings: &Settings, delta: f64) {
        if self.corpse.is_none() {
            let death = self.pick(&self.repertoire.for_role(ClipRole::Death, settings));
            self.flinch = None;
            // A ragdoll that came as a corpse would be seen to fall a second time.
            let limp = (self.last.is_some() || death.is_none())
                .then(|| Corpse::go_limp(subject, settings, self.last.as_ref()));
            self.corpse = Some(match (limp.flatten(), death) {
                (Some(limp), _) => limp,
                _ if !self.can_play() => return,
                (None, Some(index)) if self.last.is_none() => {
                    Corpse::lie_at_once(&mut self.repertoire, index)
                }
                (None, Some(index)) => {
                    self.cancel_one_shot();
                    Corpse::Falling(OneShot::start(&mut self.repertoire, index, true))
                }
                (None, None) if settings.name(ClipRole::Death).is_empty() => Corpse::Still,
                (None, None) => Topple::start(&self.repertoire.model, self.last.is_none())
                    .map_or(Corpse::Still, Corpse::Toppling),
            });
        }
        self.last = Some(*now);
        let can_play = self.can_play() && !self.is_advanced_by_game();
        if let Some(corpse) = &mut self.corpse {
            corpse.follow_physics(subject, now);
            if can_play {
                corpse.play(&mut self.repertoire, delta);
                self.root_motion.hold(delta);
            }
        }
    }

    fn cancel_one_shot(&mut self) {
        if let Some(one_shot) = self.one_shot.take() {
            self.repertoire.driver.cancel_once(one_shot.index);
        }
    }

    fn react(
        &mut self,
        subject: &dyn Subject,
        last: &Situation,
        now: &Situation,
        settings: &Settings,
        stride: Option<&Stride>,
    ) {
        if now.state != last.state && (last.state == StateId::Attack || last.is_swinging)
            || now.is_crouching && !last.is_crouching
            || now.clip != last.clip && last.clip.is_some()
        {
            self.cancel_one_shot();
        }
        let staggers = now.state == StateId::Stagger && last.state != StateId::Stagger;
        if now.swings != last.swings && !staggers {
            self.attack(subject, settings);
        } else if now.jumps.0 != last.jumps.0 && self.jump(now.jumps.1, settings).is_some() {
            // Nothing stops a jump.
        } else if now.clip != last.clip && self.follow_cue(now).is_some() {
            // A hit does not hide what the game has asked for.
        } else if now.callout != last.callout && !staggers && self.gesture(now, settings).is_some() {
            // A block shows in place of the hit that gets through it.
        } else if (staggers || now.hits_taken != last.hits_taken && !now.is_swinging && !now.is_crouching)
            && !(now.state == StateId::Stagger
                && settings.state_animations.contains_key(&StringName::from("stagger")))
        {
            self.take_hit(settings, stride);
        }
    }

    fn attack(&mut self, subject: &dyn Subject, settings: &Settings) -> Option<()> {
        let (attacks, which) = (subject.attacks(), subject.last_attack());
        let index = self.pick(&self.repertoire.for_attack(&attacks, which, settings))?;
        self.cancel_one_shot();
        let one_shot = self.one_shot.insert(OneShot::start(&mut self.repertoire, index, false));
        let windup =
            attacks[which].windup.filter(|windup| *windup > 0.0 && settings.fits_attack_to_windup)?;
        self.repertoire.is_valid().then(|| one_shot.strike_after(windup, &self.repertoire))
    }

    fn jump(&mut self, duration: f32, settings: &Settings) -> Option<()> {
        let index = self.repertoire.first(ClipRole::Jump, settings)?;
        self.cancel_one_shot();
        let one_shot = self.one_shot.insert(OneShot::start(&mut self.repertoire, index, false));
        self.repertoire.is_valid().then(|| one_shot.end_after(duration, &self.repertoire))
    }

    /// `None` unless a clip starts that plays once. One that loops is a cycle.
    fn follow_cue(&mut self, now: &Situation) -> Option<()> {
        let (cue, _) = now.clip?;
        let (index, duration) = (find_cued(&self.repertoire, cue)?, cue.duration?);
        self.cancel_one_shot();
        let one_shot = self.one_shot.insert(OneShot::start(&mut self.repertoire, index, false));
        (self.repertoire.is_valid() && duration > 0.0)
            .then(|| one_shot.end_after(duration, &self.repertoire));
        Some(())
    }

    fn gesture(&mut self, now: &Situation, settings: &Settings) -> Option<()> {
        let role = now.callout.0.filter(|_| !now.is_crouching)?.gesture()?;
        let index = self.pick(&self.repertoire.for_role(role, settings))?;
        self.cancel_one_shot();
        self.one_shot = Some(OneShot::start(&mut self.repertoire, index, false));
        Some(())
    }

    fn take_hit(&mut self, settings: &Settings, stride: Option<&Stride>) -> Option<()> {
        if settings.flinch_angle > 0.0 {
            self.flinch = Flinch::start(&self.repertoire.model);
        }
        let index = self.pick(&self.repertoire.for_role(ClipRole::Hit, settings))?;
        let time = if self.one_shot.is_none() { self.repertoire.driver.cycle_position() } else { None };
        let legs = self.one_shot.as_mut().and_then(|last| last.legs.take()).or_else(|| {
            Some(Legs::of(stride?.gait.as_ref()?.0.clone(), &self.repertoire.model, time.unwrap_or(0.0)))
        });
        self.cancel_one_shot();
        let one_shot = self.one_shot.insert(OneShot::start(&mut self.repertoire, index, false));
        (one_shot.is_hit, one_shot.legs) = (true, legs);
        Some(())
    }

    /// One gait leads into the next with the feet where they are. Anything else starts at random.
    fn keep_cycle(&mut self, stride: &Stride, legs_phase: Option<f32>) {
        let gait_length = stride.gait.as_ref().map(|gait| length(&gait.0));
        let last = self.cycle.replace((stride.cycle.index, gait_length));
        let gait_phase = || Some((self.repertoire.driver.cycle_position()? / last?.1?) as f32);
        let is_new = last.is_none_or(|last| last.0 != stride.cycle.index);
        let phase = legs_phase
            .or_else(|| (is_new && gait_length.is_some()).then(gait_phase)?)
            .map_or_else(|| self.random.unit(), f32::fract);
        let unskipped = self.repertoire.driver.keep_cycle(Cycle { phase, ..stride.cycle });
        if is_new {
            self.time_to_skip = unskipped;
        }
    }

    fn play(
        &mut self,
        subject: &dyn Subject,
        stride: Option<Stride>,
        now: &Situation,
        settings: &Settings,
        delta: f64,
    ) {
        let ended =
            self.one_shot.take_if(|it| !self.repertoire.is_valid() || it.is_over(&self.repertoire, delta));
        let layering = self.one_shot.as_ref().map(|one_shot| one_shot.layering);
        if let Some(stride) =
            stride.as_ref().filter(|_| layering != Some(Layering::Replaces) && self.repertoire.is_valid())
        {
            self.keep_cycle(stride, ended.and_then(|ended| ended.legs).as_ref().map(Legs::phase));
        }
        if !self.repertoire.is_valid() {
            return;
        }
        let stride_step = delta * f64::from(stride.as_ref().map_or(1.0, |stride| stride.rate));
        let step = match &mut self.one_shot {
            Some(one_shot) => {
                let follows_legs = one_shot.is_hit && one_shot.layering == Layering::Filtered;
                let step = if follows_legs { stride_step } else { delta * f64::from(one_shot.rate()) };
                one_shot.grow_older(&self.repertoire, step);
                step
            }
            None => {
                let skip = self.time_to_skip.min(stride_step as f32 * HURRY) * f32::from(!now.game_moves);
                self.time_to_skip -= skip;
                stride_step + f64::from(skip)
            }
        };
        if self.is_advanced_by_game() {
            let rate = (step / delta.max(1e-9)).to_variant();
            return self.repertoire.mixer.iter_mut().for_each(|mixer| mixer.set("speed_scale", &rate));
        }
        self.flinch.iter_mut().for_each(Flinch::straighten);
        self.repertoire.driver.advance(step);
        if !self.repertoire.is_valid() {
            return;
        }
        let is_walking = stride.as_ref().is_some_and(|stride| stride.gait.is_some());
        let covering =
            self.one_shot.as_mut().filter(|one_shot| is_walking && one_shot.layering != Layering::Filtered);
        covering
            .and_then(|one_shot| one_shot.legs.as_mut())
            .into_iter()
            .for_each(|legs| legs.step(stride_step));
        self.flinch.take_if(|flinch| !flinch.step(settings.flinch_angle, delta as f32));
        self.root_motion.follow(
            subject,
            &self.repertoire,
            stride.as_ref(),
            self.one_shot.is_none().then_some(step),
        );
        self.root_motion.hold(delta);
    }
}

impl Drop for Performer {
    fn drop(&mut self) {
        self.subject.upgrade().into_iter().for_each(|subject| self.root_motion.release(&*subject));
    }
}
