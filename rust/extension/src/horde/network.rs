//! Tells the other peers of a horde, and shows there what its authority tells.

use super::announcing::{announce, announce_corpse, announce_hit, show_stomp};
use super::audience::{Audience, Deed, SentNode};
use super::parts::HordeParts;
use crate::enemy::network::{motion, replication};
use crate::network::{Listener, ROUND_TIME, Topic};
use crate::runtime::{self, actor_names};
use crate::support::convert::{actor_instance, is_in_bounds, widen};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::base::names::{Found, NOBODY, Numbering};
use enemy_ai_core::horde::Packet;
use enemy_ai_core::rules::attack::Volley;
use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// An attack is reckoned at this many bytes. Together they take up to this share of the budget.
const ATTACK_BYTES: usize = 36;
const ATTACK_SHARE: f32 = 0.5;
/// So many fit a packet that no network splits.
const ATTACKS_A_PACKET: usize = 24;

#[derive(Serialize, Deserialize)]
enum News {
    Members(Packet),
    /// With the names of the actors that they number.
    Attacks(Vec<String>, Vec<(EnemyId, ActorId, Deed)>),
    /// Of a promoted member or its corpse: its report and its motion, where those have changed.
    Node(EnemyId, Option<Vec<u8>>, Option<[i32; 4]>),
    NodeGone(EnemyId),
}

impl Topic for HordeParts {
    fn publish(&self, listener: &mut Listener) {
        let bytes = (self.view.settings.borrow().network_budget as f32 * ROUND_TIME) as usize;
        if bytes == 0 {
            return *listener = Listener::default();
        }
        let audience = listener.memory::<RefCell<Audience>>();
        let is_new = self.view.audiences.include(&audience);
        let audience = &mut *audience.borrow_mut();
        if is_new {
            self.view.horde.with(|horde| {
                audience.attacks.extend(
                    horde.telegraphs_under_way().map(|(enemy, it)| (enemy, NOBODY, Deed::Telegraph(it))),
                )
            });
        }
        let mut left = bytes;
        audience.attacks.retain(|(.., deed)| {
            let points = if let Deed::Telegraph(it) = deed { it.zone.points().count() } else { 0 };
            let has_room = left as f32 > bytes as f32 * (1.0 - ATTACK_SHARE);
            left = left.saturating_sub((ATTACK_BYTES + points * size_of::<Vec3>()) * usize::from(has_room));
            has_room
        });
        for packet in self.view.horde.with(|horde| audience.writer.write(horde, left)) {
            let may_be_lost = packet.may_be_lost();
            listener.send(&News::Members(packet), may_be_lost);
        }
        self.publish_attacks(audience, listener);
        self.publish_nodes(audience, listener);
    }

    fn receive(&self, bytes: &[u8]) {
        match postcard::from_bytes(bytes).ok().filter(|_| self.follow_authority()) {
            Some(News::Members(packet)) => self.view.horde.with(|horde| horde.read(&packet)),
            Some(News::Attacks(names, attacks)) => _ = self.show_attacks(&names, attacks),
            Some(News::Node(enemy, report, place)) => _ = self.show_node(enemy, report, place),
            Some(News::NodeGone(enemy)) => self.promoter.take_back(&self.view, enemy),
            None => return,
        }
        announce(&self.view);
    }

    fn start_over(&self, _: bool) {
        if self.follow_authority() {
            self.clear();
        }
    }
}

impl HordeParts {
    fn publish_attacks(&self, audience: &mut Audience, listener: &mut Listener) -> Option<()> {
        let (node, attacks) = (self.view.node()?, std::mem::take(&mut audience.attacks));
        for run in attacks.chunks(ATTACKS_A_PACKET) {
            let name_of = |id| actor_names::name_of(&node, id);
            let numbering = Numbering::new(&name_of);
            let run = run
                .iter()
                .map(|(enemy, target, deed)| (*enemy, numbering.number(*target), deed.clone()))
                .collect();
            listener.send(&News::Attacks(numbering.into_names(), run), false);
        }
        Some(())
    }

    fn show_attacks(&self, names: &[String], attacks: Vec<(EnemyId, ActorId, Deed)>) -> Option<()> {
        let node = self.view.node_in_tree()?;
        let found = Found::new(names, &|name| actor_names::find(&node, name));
        for (enemy, target, deed) in attacks {
            let (node, target, profile) =
                (self.view.node_in_tree()?, found.actor(target), self.view.profile());
            match deed {
                Deed::Hit(damage) => {
                    _ = announce_hit(&self.view, enemy, actor_names::node_of(target), widen(damage))
                }
                Deed::Telegraph(telegraph) if telegraph.zone.points().all(is_in_bounds) => {
                    self.view.horde.with(|horde| horde.show_telegraph(enemy, telegraph));
                }
                Deed::Volley(aim) if is_in_bounds(aim.from) && is_in_bounds(aim.direction) => {
                    runtime::with_world(node.world()?, |context| {
                        actor_instance(target).map(|it| context.watch(it))
                    });
                    let volley =
                        Volley::shown(aim, [self.view.horde.id.actor(enemy), target], profile.config.clone());
                    runtime::fire(volley.into_shots(), None, profile.weapon(aim.attack), &node, |_, _| {});
                }
                Deed::CorpseFound(feet) if is_in_bounds(feet) => _ = announce_corpse(&self.view, enemy, feet),
                Deed::Stomped => _ = show_stomp(&self.view, enemy, target),
                Deed::Volley(_) | Deed::Telegraph(_) | Deed::CorpseFound(_) => {}
            }
        }
        Some(())
    }

    fn publish_nodes(&self, audience: &mut Audience, listener: &mut Listener) {
        let brains = self.promoter.brains();
        let life_of = |enemy: &EnemyId| {
            brains
                .iter()
                .find(|known| known.0 == *enemy)
                .map(|(_, brain)| (brain.node_id, brain.counters().lives))
        };
        for (enemy, _) in audience.nodes.extract_if(|enemy, sent| sent.life != life_of(enemy)) {
            listener.send(&News::NodeGone(enemy), false);
        }
        for (enemy, brain) in &brains {
            let (report, motion) = (replication::report_of(brain), motion::network_motion(brain).to_array());
            let now = SentNode { life: life_of(enemy), report: report.clone(), motion };
            let before = audience.nodes.insert(*enemy, now).unwrap_or_default();
            let (report, motion) =
                ((report != before.report).then_some(report), (motion != before.motion).then_some(motion));
            if report.is_some() || motion.is_some() {
                listener.send(&News::Node(*enemy, report, motion), false);
            }
        }
    }

    fn show_node(&self, enemy: EnemyId, report: Option<Vec<u8>>, place: Option<[i32; 4]>) -> Option<()> {
        let known = self.promoter.brains().into_iter().find(|known| known.0 == enemy).map(|known| known.1);
        let is_new = known.is_none();
        let brain = known.or_else(|| self.promoter.add_puppet(&self.view, enemy))?;
        report.iter().for_each(|report| replication::receive_report(&brain, report));
        place.into_iter().for_each(|place| motion::receive(&brain, Vector4i::from_array(place)));
        is_new.then(|| self.promoter.announce(&self.view, enemy))?
    }
}
