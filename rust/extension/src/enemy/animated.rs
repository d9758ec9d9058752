//! A view as its animator sees it.

use super::combat::health;
use super::view::NodeView;
use crate::animation::{AttackCue, Situation, Subject};
use crate::space::actor_node;
use enemy_ai_core::base::math::forward_of;
use enemy_ai_core::config::Role;
use glam::{Vec2, Vec3};

/// As a share of the target's height.
const AIM_HEIGHT: f32 = 0.75;

impl Subject for NodeView {
    fn situation(&self) -> Situation {
        let (is_remote, desired, counters) = (self.is_remote(), self.desired_velocity.get(), self.counters());
        let motion = self.with_rig(|rig| {
            let ahead = forward_of(rig.mover.pose().1);
            let velocity = match () {
                _ if is_remote => self.optional_state().mirror.speedometer.velocity(),
                // With root motion the body only moves once a gait plays.
                _ if rig.game_moves => desired,
                _ => desired.normalize_or(ahead) * rig.mover.ground_speed(),
            };
            (velocity, ahead, rig.mover.is_sinking())
        });
        let (velocity, ahead, is_sinking) = motion.unwrap_or((Vec2::ZERO, Vec2::NEG_Y, false));
        self.agent.with(|agent| Situation {
            state: agent.brain().state(),
            is_swinging: agent.brain().is_swinging(),
            centre: agent.body.shape.point(agent.body.origin, 0.5),
            height: agent.body.shape.height,
            velocity,
            ahead,
            intended_speed: (!is_remote).then(|| agent.brain().intended_speed()),
            walk_speed: agent.config.motion.walk_speed,
            run_speed: agent.config.motion.run_speed,
            game_moves: !self.setup().move_body && !is_remote,
            is_sinking,
            jumps: counters.jumps,
            clip: agent.brain().clip(),
            swings: counters.swings,
            hits_taken: counters.hits_taken,
            lives: counters.lives,
            is_crouching: agent.brain().is_crouching(),
            callout: (counters.last_callout, counters.callouts),
        })
    }

    fn attacks(&self) -> Vec<AttackCue> {
        if self.role == Role::Hunter { AttackCue::all_of(&self.profile()) } else { Vec::new() }
    }

    fn last_attack(&self) -> usize {
        self.brain(|brain| brain.last_attack()).into()
    }

    fn aim_point(&self) -> Option<Vec3> {
        let target = actor_node(self.brain(|brain| brain.target().filter(|_| brain.senses_target()))?)?;
        Some(target.measure().point(target.position()?, AIM_HEIGHT))
    }

    fn take_death_push(&self) -> (Option<Vec3>, Vec3) {
        let vitals = health::known(self);
        vitals
            .map(|it| it.last_hit(|last| (last.direction, std::mem::take(&mut last.corpse_push))))
            .unwrap_or_default()
    }

    fn set_animated_speed(&self, speed: Option<f32>) {
        self.agent.with(|agent| agent.controller.mover.set_animated_speed(speed));
    }

    fn seed(&self) -> i64 {
        self.setup().seed
    }
}
