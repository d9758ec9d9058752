//! Heals and summons, for a node or a member of a horde. This reaches scripts.

use super::variants;
use crate::enemy::view::NodeView;
use crate::resources::AIVariant;
use crate::runtime;
use crate::space;
use crate::space::{Spatial, World, actor_node};
use crate::support::{report, scene};
use enemy_ai_core::base::ids::{ActorId, HordeId};
use enemy_ai_core::base::math::at_height;
use enemy_ai_core::config::Attack;
use glam::{Vec2, Vec3};
use godot::prelude::*;
use std::f32::consts::TAU;

/// Helpers appear this many metres from the summoner's body.
const SUMMONING_GAP: f32 = 1.5;

pub struct Supporter {
    pub node_id: InstanceId,
    pub world: World,
    pub feet: Vec3,
    pub radius: f32,
    pub summon_spawner: Option<InstanceId>,
}

impl Supporter {
    pub fn carry_out(&self, attack: &Attack, friend: ActorId) -> Option<()> {
        if attack.summon_count > 0 { self.summon(attack) } else { self.heal(friend, attack.heal_amount) }
    }

    fn heal(&self, friend: ActorId, amount: f32) -> Option<()> {
        if HordeId::of(friend).is_some() {
            return runtime::with_world(self.world, |context| {
                context.sim.borrow_mut().heal_member(friend, amount)
            })?;
        }
        let vitals = actor_node(friend)?.vitals()?;
        vitals.change(vitals.get().changed_by(amount), None);
        Some(())
    }

    fn summon(&self, attack: &Attack) -> Option<()> {
        let count = attack.summon_count;
        if self.summon_spawner.is_none() {
            report::warn_once(
                self.node_id,
                "its attack summons nobody, because it has no summon_spawner. Set one.",
            );
        }
        for index in 0..count {
            let offset = Vec2::from_angle(TAU * index as f32 / count as f32) * (self.radius + SUMMONING_GAP);
            let mut spawner = space::find(self.summon_spawner).filter(Spatial::is_in_tree)?;
            let at = spawner.space().to_variant(self.feet + at_height(offset, 0.0));
            let root = spawner.call("spawn_at", &[at]).try_to::<Gd<Node>>().ok();
            let brain = root.and_then(|root| scene::descendants(&root).into_iter().find_map(NodeView::of));
            if let Some((brain, variant)) =
                brain.map(|brain| brain.leader()).zip(attack.summon_variant.as_deref())
            {
                let both = variants::worn(&brain).map_or(variant.clone(), |grown| grown.times(variant));
                variants::set(&brain, Some(AIVariant::of(&both)));
            }
        }
        Some(())
    }
}
