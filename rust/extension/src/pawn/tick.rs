//! A pawn's turn in the runtime's tick. Nothing here reaches a game's scripts.

use super::Pawn;
use super::rig::Rig;
use crate::convert::{is_place, to_engine};
use crate::runtime::Stage;
use enemy_ai_core::World;
use enemy_ai_core::behavior::StateId;
use enemy_ai_core::locomotion::{Footing, Step};

impl Pawn {
    /// Returns whether there is anything to follow up.
    #[inline]
    pub fn tick(&self, stage: &mut Stage, delta: f32) -> bool {
        let mut rig = self.rig.borrow_mut();
        let Some(rig) = rig.as_mut() else { return false };
        rig.chores_in -= delta;
        let was_told = self.chores_due.take();
        if was_told || rig.chores_in <= 0.0 || rig.settings.borrow().version != rig.settings_version {
            self.do_chores(rig, was_told, stage);
        }
        if self.has_new_attacker.take() {
            stage.watch_acquaintances(&self.agent.borrow().brain);
        }
        if !rig.can_process {
            return false;
        }
        let (origin, yaw) = rig.mover.read(delta);
        if !(is_place(to_engine(origin)) && yaw.is_finite()) {
            stage.warn_once(self.node, "it is halted, because its body's transform is not finite, or is over 10,000 km out. Look for a division by zero in what moves it.");
            return false;
        }
        if self.is_puppet.get() {
            self.tick_as_puppet(rig, stage, delta);
            return true;
        }

        let mut agent = self.agent.borrow_mut();
        let settings = rig.settings.borrow();
        let body = rig.as_body(origin, yaw, settings.config.motion.mode);
        let (glides, has_hitbox, removal) =
            (body.glides, body.has_hitbox, settings.config.life.corpse_removal);
        let map = stage.map_index(rig.map);
        let terrain = &mut stage.maps[map].terrain;
        let mut world = World {
            delta,
            terrain,
            crowd: &mut stage.crowd,
            cast: &stage.actors.cast,
            rays: &mut stage.rays,
            turns: &mut stage.turns,
            sounds: &mut stage.sounds,
        };
        let flight = rig.flight.as_ref().map(|flight| flight.borrow());
        let step =
            agent.tick(&body, &settings.config, flight.as_ref().map(|flight| &flight.config), &mut world);

        let brain = &agent.brain;
        let corpse_progress = (brain.state() == StateId::Dead).then(|| brain.removal_progress());
        let has_news = brain.has_events()
            || brain.is_scripted()
            || self.running_script.get().is_some()
            || has_hitbox && (brain.is_striking() || rig.strike.is_live());
        // Moving a body can send it a notification, and its script may then call this node.
        drop((agent, settings, flight));
        self.desired_velocity.set(step.velocity);
        let step = if rig.game_turns { Step { yaw, ..step } } else { step };
        match corpse_progress {
            _ if step.footing == Footing::HandedOver => {}
            Some(progress) => rig.mover.lie(Some(&step), glides, removal, progress, delta, &mut stage.rays),
            None if rig.game_moves => rig.mover.turn_only(&step, delta, &mut stage.rays),
            None => rig.mover.apply(&step, glides, delta, &mut stage.rays),
        }
        has_news
            || rig.needs_furnishing
            || rig.health_is_outdated
            || rig.wants_drawing
            || rig.drawing.is_some()
    }

    #[cold]
    fn tick_as_puppet(&self, rig: &mut Rig, stage: &mut Stage, delta: f32) {
        self.extras().mirror.speedometer.update(rig.mover.pose().0, delta);
        let (life, mut agent) = (rig.settings.borrow().config.life.clone(), self.agent.borrow_mut());
        if agent.brain.state() == StateId::Dead {
            agent.brain.decay(&life, delta);
            let progress = agent.brain.removal_progress();
            drop(agent);
            rig.mover.lie(None, true, life.corpse_removal, progress, delta, &mut stage.rays);
        }
    }
}
