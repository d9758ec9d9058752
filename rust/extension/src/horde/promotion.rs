//! Turns the enemies that are near their targets into pooled nodes, and back.

use super::view::HordeView;
use crate::enemy::combat::{health, variants};
use crate::enemy::{NodeView, Piece, commands};
use crate::network;
use crate::resources::AIVariant;
use crate::space::{Spatial, actor_node};
use crate::spawner::{self, Checked, Host, SavedSpawner, SpawnController, SpawnerEvent, SpawnerSettings};
use crate::support::convert::{actor_instance, lookup};
use crate::support::save::LoadError;
use crate::support::scene;
use crate::support::vitals::Vitals;
use crate::{runtime, space};
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::config::StateId;
use enemy_ai_core::spawn::SpawnPoint;
use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A node goes back from this many times `promote_distance`, so that none flickers at the border.
const RETURN_RATIO: f32 = 1.3;
/// With no room, the farthest node makes way for a member who is nearer by that ratio, and by this many metres.
const LEAST_GAIN: f32 = 0.5;
/// Candidates are looked for in one of so many ticks, and so many of them become nodes.
const ROUND_TICKS: u32 = 4;
const MOST_IN_A_ROUND: usize = 4;

#[derive(Clone, Copy)]
struct Promoted {
    enemy: EnemyId,
    root: InstanceId,
    body: InstanceId,
    /// Its member is gone, and its corpse is still there.
    is_dead: bool,
}

#[derive(Default)]
pub(super) struct Promoter {
    pool: SpawnController,
    promoted: RefCell<Vec<Promoted>>,
    ticks: Cell<u32>,
}

/// The nodes of a horde. Every name here is part of the saved format.
#[derive(Serialize, Deserialize)]
pub struct SavedNodes {
    pool: SavedSpawner,
    /// The id of the member that each node stands for, by its name.
    members: BTreeMap<String, EnemyId>,
    ticks: u32,
}

pub struct CheckedNodes(Checked, BTreeMap<String, EnemyId>, u32);

impl Host for HordeView {
    fn exists(&self) -> bool {
        self.node_id.lookup_validity()
    }

    fn node(&self) -> Option<Spatial> {
        HordeView::node(self)
    }

    fn settings(&self) -> Option<SpawnerSettings> {
        let settings = self.settings.borrow();
        self.exists().then(|| SpawnerSettings::for_pool(settings.enemy_scene.clone(), settings.target))
    }

    fn emit(&self, _: SpawnerEvent) {}

    fn warn(&self, message: &str) {
        self.warnings.say_once(self.node_id, message);
    }

    fn prepare_synchronizers(&self, nodes: Vec<Gd<Node>>) {
        network::mute_synchronizers(nodes.into_iter());
    }

    fn reset_nested(&self, spawner: InstanceId) {
        lookup::<Node>(Some(spawner)).into_iter().for_each(|mut spawner| _ = spawner.call("stop", &[]));
    }
}

fn lend_summon_spawner(view: &HordeView, brain: &Rc<NodeView>) {
    if let Some(spawner) = view.settings.borrow().summon_spawner {
        brain.configure_optional(|optional| _ = optional.summon_spawner.get_or_insert(spawner));
    }
}

impl Promoted {
    fn brain(self) -> Option<Rc<NodeView>> {
        NodeView::on(&*lookup::<Node>(Some(self.body)).filter(|body| body.is_inside_tree())?)
    }
}

impl Promoter {
    fn find(&self, enemy: EnemyId) -> Option<Promoted> {
        self.promoted.borrow().iter().find(|known| known.enemy == enemy && !known.is_dead).copied()
    }

    pub fn root_of(&self, enemy: EnemyId) -> Option<Spatial> {
        space::find(Some(self.find(enemy)?.root))
    }

    pub fn brain_of(&self, enemy: EnemyId) -> Option<Rc<NodeView>> {
        self.find(enemy)?.brain()
    }

    /// Those of the corpses too.
    pub fn brains(&self) -> Vec<(EnemyId, Rc<NodeView>)> {
        self.promoted.borrow().iter().filter_map(|known| Some((known.enemy, known.brain()?))).collect()
    }

    pub fn vitals_of(&self, enemy: EnemyId) -> Option<Rc<Vitals>> {
        self.brain_of(enemy).as_ref().map(health::vitals)
    }

    /// This runs scripts.
    pub fn tick(&self, view: &HordeView, is_remote: bool) {
        let (distance, most) = {
            let settings = view.settings.borrow();
            (
                settings.promote_distance * f32::from(settings.enemy_scene.is_some() && !is_remote),
                settings.max_promoted,
            )
        };
        let is_there =
            |known: &Promoted| known.brain().is_some_and(|brain| brain.links().membership.is_some());
        self.promoted.borrow_mut().retain(|known| !known.is_dead || is_there(known));
        let count = self.promoted.borrow().len();
        let mut farthest: Option<(EnemyId, f32)> = None;
        for index in (0..count).rev() {
            let promoted = self.promoted.borrow().get(index).copied().filter(|it| !it.is_dead);
            match promoted.and_then(|it| Some((it.enemy, self.follow(view, it)?))).filter(|_| !is_remote) {
                Some((enemy, gap)) if gap > distance * RETURN_RATIO => self.take_back(view, enemy),
                Some(kept) if farthest.is_none_or(|known| kept.1 > known.1) => farthest = Some(kept),
                _ => {}
            }
        }
        for Piece { feet, yaw, variant } in self.pool.take_pieces() {
            view.horde.with(|horde| horde.spawn_piece(feet, yaw, AIVariant::snapshot(&variant)));
        }
        self.pool.collect(view);
        self.ticks.update(|ticks| ticks.wrapping_add(1));
        let room = most
            .saturating_sub(self.promoted.borrow().iter().filter(|known| !known.is_dead).count())
            .min(MOST_IN_A_ROUND);
        if distance > 0.0 && most > 0 && self.ticks.get().is_multiple_of(ROUND_TICKS) {
            let mut near: Vec<_> = view.horde.with(|horde| horde.near_their_targets(distance).collect());
            near.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
            let outdone = farthest.filter(|far| {
                room == 0 && near.first().is_some_and(|it| it.1 * RETURN_RATIO + LEAST_GAIN < far.1)
            });
            outdone.inspect(|far| self.take_back(view, far.0));
            near.iter()
                .take(room + usize::from(outdone.is_some()))
                .for_each(|(enemy, _)| _ = self.promote(view, *enemy));
        }
    }

    /// Tells the horde at once what has become of one, who may have died.
    pub fn catch_up(&self, view: &HordeView, enemy: EnemyId) {
        self.find(enemy).and_then(|promoted| self.follow(view, promoted));
    }

    /// Copies a node's state to its enemy. Returns its distance from its target, unless it has died or gone.
    fn follow(&self, view: &HordeView, promoted: Promoted) -> Option<f32> {
        let read = || {
            let (brain, body) = (promoted.brain()?, space::find(Some(promoted.body))?);
            let (origin, yaw) = (body.position()?, body.facing(brain.setup().uses_model_front));
            let health = health::vitals(&brain).get();
            let (state, target, feet) = brain
                .agent
                .with(|agent| (agent.brain().state(), agent.brain().target(), agent.body.shape.feet(origin)));
            // A member could not go on with a jump, a shove or a swing, and an item would fall.
            let is_busy = brain.agent.with(|agent| {
                let brain = agent.brain();
                agent.controller.mover.link().is_some()
                    || brain.is_reeling()
                    || brain.is_swinging()
                    || brain.is_committed()
                    || brain.carries_item()
            });
            let is_built_in = StateId::BUILT_IN.iter().any(|known| known.0 == state);
            let carries_item = brain.brain(|brain| brain.carries_item());
            view.horde.with(|horde| {
                horde.with_brain(promoted.enemy, |member, _, _| member.set_carrying(carries_item));
                horde.promote(
                    promoted.enemy,
                    (feet, yaw),
                    health,
                    if is_built_in { state } else { StateId::Idle },
                    target,
                )
            });
            let of_node = |target| actor_node(target)?.position();
            let place = target.and_then(|target| {
                of_node(target)
                    .or_else(|| brain.agent.among_actors(|_, actors| Some(actors.living(target)?.origin))?)
            });
            (!health.is_dead())
                .then(|| if is_busy { 0.0 } else { place.map_or(f32::MAX, |place| place.distance(origin)) })
        };
        let distance = read();
        if distance.is_none() {
            view.horde.with(|horde| horde.despawn(promoted.enemy));
            let mut all = self.promoted.borrow_mut();
            all.iter_mut()
                .filter(|known| known.enemy == promoted.enemy)
                .for_each(|known| known.is_dead = true);
        }
        distance
    }

    fn promote(&self, view: &HordeView, enemy: EnemyId) -> Option<()> {
        let info = || {
            view.horde.with(|horde| horde.get(enemy)).filter(|info| info.health > 0.0 && !info.is_promoted)
        };
        let (place, world) =
            (info().map(|info| SpawnPoint::new(info.feet, info.yaw))?, view.node_in_tree()?.world()?);
        let promoted = self.spawn(view, enemy, place)?;
        let Some((info, brain)) = info().zip(promoted.brain()) else {
            return self.pool.despawn(view, promoted.root).then_some(());
        };
        self.promoted.borrow_mut().push(promoted);
        let (vitals, (mut status, poise)) =
            (health::vitals(&brain), view.horde.with(|horde| horde.hand_over_status(enemy)));
        if let Some(variant) = &status.variant {
            variants::set(&brain, Some(AIVariant::of(variant)));
        }
        // That of its scene, if it has none of its own.
        status.variant = variants::worn(&brain);
        let health = vitals.get().with_max(vitals.get().max().max(info.health)).with_current(info.health);
        view.horde.with(|horde| horde.promote(enemy, (info.feet, info.yaw), health, info.state, info.target));
        let knowledge = view.horde.with(|horde| horde.with_brain(enemy, |member, _, _| member.knowledge()));
        brain.brain(|brain| {
            brain.set_home(info.home);
            knowledge.into_iter().for_each(|knowledge| brain.learn(knowledge));
        });
        lend_summon_spawner(view, &brain);
        vitals.change(health, None);
        brain.brain(|brain| brain.set_poise(poise));
        vitals.edit_status(|own| *own = status);
        if let Some(target) = info.target.filter(|_| brain.agent.is_attached()) {
            runtime::with_world(world, |context| match actor_instance(target) {
                Some(node) => context.watch(node),
                None => context.sim.borrow_mut().introduce(target),
            });
            commands::command(&brain, "promotion", |agent| {
                agent.brain_mut().take_over_target(target);
                Ok(())
            });
        }
        self.announce(view, enemy)
    }

    fn spawn(&self, view: &HordeView, enemy: EnemyId, place: SpawnPoint) -> Option<Promoted> {
        let (root, body) = self.pool.spawn_exactly(view, place)?;
        Some(Promoted { enemy, root: root.instance_id(), body: body.instance_id(), is_dead: false })
    }

    /// This runs scripts.
    pub fn announce(&self, view: &HordeView, enemy: EnemyId) -> Option<()> {
        let root = self.root_of(enemy)?;
        view.node()?.emit_signal("enemy_promoted", vslice![enemy.0, root.node()]);
        Some(())
    }

    /// A node for a member whom another peer has promoted. This runs scripts.
    pub fn add_puppet(&self, view: &HordeView, enemy: EnemyId) -> Option<Rc<NodeView>> {
        view.settings.borrow().enemy_scene.as_ref()?;
        let info = view.horde.with(|horde| horde.get(enemy));
        let promoted = self.spawn(
            view,
            enemy,
            info.map_or(SpawnPoint::new(Vec3::ZERO, 0.0), |it| SpawnPoint::new(it.feet, it.yaw)),
        )?;
        self.promoted.borrow_mut().push(promoted);
        lookup::<Node>(Some(promoted.root))?
            .set_multiplayer_authority(view.node()?.get_multiplayer_authority());
        let brain = promoted.brain()?;
        brain.optional_state().mirror = Default::default();
        Some(brain)
    }

    /// This runs scripts.
    pub fn take_back(&self, view: &HordeView, enemy: EnemyId) {
        let carried = self.brain_of(enemy).filter(|brain| !brain.is_remote()).map(|brain| {
            (
                health::vitals(&brain).read_status(Clone::clone),
                brain.brain(|brain| (brain.poise(), brain.knowledge())),
            )
        });
        view.horde.with(|horde| {
            horde.demote(enemy);
            if let Some((status, (poise, knowledge))) = carried {
                horde.take_back_status(enemy, status, poise);
                horde.with_brain(enemy, |member, _, _| member.learn(knowledge));
            }
        });
        self.put_away(view, enemy);
    }

    /// Sends an enemy's node, if it has one, back to the pool. This runs scripts.
    pub fn put_away(&self, view: &HordeView, enemy: EnemyId) {
        let promoted = self.promoted.borrow_mut().extract_if(.., |known| known.enemy == enemy).last();
        promoted.into_iter().for_each(|promoted| _ = self.pool.despawn(view, promoted.root));
    }

    /// `None` if it has no `enemy_scene`.
    pub fn save(&self, view: &HordeView) -> Option<SavedNodes> {
        view.settings.borrow().enemy_scene.as_ref()?;
        let named =
            |known: &Promoted| Some((lookup::<Node>(Some(known.root))?.get_name().to_string(), known.enemy));
        let members =
            self.promoted.borrow().iter().filter(|known| known.brain().is_some()).filter_map(named).collect();
        Some(SavedNodes { pool: spawner::save(&self.pool, view)?, members, ticks: self.ticks.get() })
    }

    pub fn check(&self, view: &HordeView, saved: SavedNodes) -> Result<CheckedNodes, LoadError> {
        Ok(CheckedNodes(spawner::check(&self.pool, view, saved.pool)?, saved.members, saved.ticks))
    }

    /// Their members must be loaded next. This runs scripts.
    pub fn load(&self, view: &HordeView, CheckedNodes(pool, members, ticks): CheckedNodes) {
        spawner::load(&self.pool, view, pool);
        let restored = members.into_iter().filter_map(|(name, enemy)| {
            let root = space::follow_path(&*view.node()?, &name)?;
            let brain = scene::descendants(&root).into_iter().find_map(NodeView::of)?.leader();
            let (body, is_dead) = (brain.body()?.instance_id(), brain.state() == StateId::Dead);
            Some(Promoted { enemy, root: root.instance_id(), body, is_dead })
        });
        self.promoted.replace(restored.collect());
        self.ticks.set(ticks);
    }

    /// After a load: a member whose node is back is announced, and one whose node is not takes its own place again.
    /// This runs scripts.
    pub fn match_members(&self, view: &HordeView) {
        let promoted: Vec<_> = view.horde.with(|horde| horde.promoted().collect());
        for enemy in promoted {
            match self.brain_of(enemy) {
                Some(brain) => {
                    lend_summon_spawner(view, &brain);
                    self.announce(view, enemy);
                }
                None => view.horde.with(|horde| horde.demote(enemy)),
            }
        }
    }

    /// Corpses too. This runs scripts.
    pub fn put_all_away(&self, view: &HordeView) {
        self.promoted.take();
        self.pool.reset(view);
    }

    pub fn set_seed(&self, seed: i64) {
        self.pool.set_seed(seed);
    }

    pub fn close(&self) {
        self.pool.close();
    }
}
