//! A horde's tick, and the commands that scripts give it.

use super::announcing::announce;
use enemy_ai_core::horde::Frame;

use super::promotion::Promoter;
use super::syncing::Syncer;
use super::view::{HordeView, Renderer};
use crate::enemy::combat::{self, IncomingHit};

use crate::space::{Space, Spatial};
use crate::support::convert::seed_or_fresh;

use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::config::Effect;
use enemy_ai_core::rules::effects::Status;
use glam::Vec3;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

const FRAME: &str = "process_frame";

pub struct HordeParts {
    pub view: Rc<HordeView>,
    /// A property has changed since the last tick.
    pub was_edited: Cell<bool>,
    syncer: RefCell<Syncer>,
    renderer: Cell<Option<Box<dyn Renderer>>>,
    frames: RefCell<Option<(Gd<SceneTree>, Callable)>>,
    pub(super) promoter: Promoter,
}

impl HordeParts {
    pub fn new(node: InstanceId, space: &'static dyn Space, renderer: Box<dyn Renderer>) -> Self {
        Self {
            view: Rc::new(HordeView::new(node, space)),
            was_edited: true.into(),
            syncer: RefCell::default(),
            renderer: Some(renderer).into(),
            frames: RefCell::default(),
            promoter: Promoter::default(),
        }
    }

    /// After the simulation's. This runs scripts.
    pub fn tick(&self, delta: f32) -> Option<()> {
        let view = &self.view;
        let was_edited = view.read_profile() | self.was_edited.take();
        let is_remote = self.follow_authority();
        view.listen_for_damage();
        self.syncer.borrow_mut().tick(view, &view.node_in_tree()?, was_edited, delta);
        self.with_renderer(|renderer| renderer.prepare(view));
        if !view.node_in_tree()?.can_process() {
            self.draw(0.0);
        } else {
            self.promoter.tick(view, is_remote);
        }
        announce(view);

        Some(())
    }

    /// Joins its world at once, and tells that whom it looks for.
    pub fn join_world(&self) -> Option<()> {
        self.view.read_profile();
        self.syncer.try_borrow_mut().ok()?.tick(&self.view, &self.view.node_in_tree()?, true, 0.0)
    }

    /// The node's own notifications may come on another thread, where the simulation cannot be read.
    pub fn draw_in_frames_of(self: &Rc<Self>, tree: Option<Gd<SceneTree>>) {
        if let Some((mut tree, listener)) = self.frames.take().filter(|it| it.0.is_instance_valid()) {
            tree.disconnect(FRAME, &listener);
        }
        let Some(mut tree) = tree else { return };
        let parts = Rc::downgrade(self);
        let draw = move || {
            let parts = parts.upgrade()?;
            let node = parts.view.node_in_tree().filter(|node| node.can_process())?;
            parts.draw(node.get_process_delta_time() as f32);
            Some(())
        };
        let listener = Callable::from_fn("EnemyHorde.draw", move |_| _ = draw());
        tree.connect(FRAME, &listener);
        self.frames.replace(Some((tree, listener)));
    }

    fn draw(&self, delta: f32) {
        let to_next_tick = 1.0 - godot::classes::Engine::singleton().get_physics_interpolation_fraction();
        let tick = self
            .view
            .node_in_tree()
            .filter(|_| delta > 0.0)
            .map_or(0.0, |node| node.get_physics_process_delta_time());
        self.with_renderer(|renderer| {
            _ = renderer.draw(&self.view, Frame { delta, lag: (to_next_tick * tick) as f32 })
        });
    }

    /// The renderer runs scripts, so it is lent out.
    fn with_renderer(&self, work: impl FnOnce(&mut dyn Renderer)) {
        if let Some(mut renderer) = self.renderer.take() {
            work(&mut *renderer);
            self.renderer.set(Some(renderer));
        }
    }

    /// What it held before this peer joined a game would stand in for the authority's enemies.
    pub(super) fn follow_authority(&self) -> bool {
        let is_remote = self.view.is_remote();
        let was_remote = self.view.horde.with(|horde| std::mem::replace(&mut horde.is_remote, is_remote));
        if is_remote && !was_remote {
            self.clear();
        }
        is_remote
    }

    pub fn set_seed(&self, seed: i64) {
        self.view.horde.with(|horde| horde.reseed(seed_or_fresh(seed)));
        self.promoter.set_seed(seed);
    }

    pub fn node_of(&self, enemy: EnemyId) -> Option<Spatial> {
        self.promoter.root_of(enemy)
    }

    /// This runs scripts.
    pub fn despawn(&self, enemy: EnemyId) -> bool {
        let was_there = self.view.horde.with(|horde| horde.despawn(enemy));
        self.promoter.put_away(&self.view, enemy);
        was_there
    }

    /// This runs scripts.
    pub fn clear(&self) {
        self.view.loads.update(|loads| loads.wrapping_add(1));
        self.view.horde.with(|horde| horde.clear());
        self.promoter.put_all_away(&self.view);
    }

    /// Returns how many were alive. This runs scripts.
    pub fn damage(&self, enemies: &[EnemyId], hit: IncomingHit) -> usize {
        let (view, attacker) = (&self.view, self.view.attacker_behind(hit.source.clone()));
        view.listen_for_damage();
        let hurt = |enemy: &&EnemyId| match self.promoter.vitals_of(**enemy) {
            Some(vitals) => {
                vitals.take_hit(hit.clone());
                self.promoter.catch_up(view, **enemy);
                true
            }
            None => view
                .horde
                .with(|horde| horde.hit(**enemy, hit.amount as f32, hit.payload.as_deref(), attacker)),
        };
        let count = if view.is_remote() { 0 } else { enemies.iter().filter(hurt).count() };
        announce(view);
        count
    }

    /// Returns how many took it. This runs scripts.
    pub fn apply_effect(&self, enemies: &[EnemyId], effect: &Arc<Effect>, source: Option<Gd<Node>>) -> usize {
        let (view, attacker) = (&self.view, self.view.attacker_behind(source));
        let apply = |enemy: &&EnemyId| match self.promoter.vitals_of(**enemy) {
            Some(vitals) => vitals.apply_effect(effect, attacker),
            None => view.horde.with(|horde| horde.apply_effect(**enemy, effect, attacker)),
        };
        if view.is_remote() { 0 } else { enemies.iter().filter(apply).count() }
    }

    /// Returns whether it had it. This runs scripts.
    pub fn remove_effect(&self, enemy: EnemyId, name: &str) -> bool {
        match self.promoter.vitals_of(enemy) {
            _ if self.view.is_remote() => false,
            Some(vitals) => vitals.edit_status(|status| status.remove(name)),
            None => self.view.horde.with(|horde| horde.remove_effect(enemy, name)),
        }
    }

    /// `None` if it is gone, and may be if it is plain.
    pub fn read_status<R>(&self, enemy: EnemyId, read: impl FnOnce(&Status) -> R) -> Option<R> {
        match self.promoter.vitals_of(enemy) {
            Some(vitals) => Some(vitals.read_status(read)),
            None => self.view.horde.with(|horde| horde.status_of(enemy).map(read)),
        }
    }

    /// False if it is dead or gone. This runs scripts.
    pub fn knock_back(&self, enemy: EnemyId, push: Vec3) -> bool {
        match self.promoter.brain_of(enemy) {
            Some(brain) => {
                combat::knock_back(brain, push);
                true
            }
            None => self.view.horde.with(|horde| !horde.is_remote && horde.knock_back(enemy, push)),
        }
    }

    /// False if it is dead or gone. This runs scripts.
    pub fn heal(&self, enemy: EnemyId, amount: f32) -> bool {
        match self.promoter.vitals_of(enemy) {
            _ if self.view.is_remote() => false,
            Some(vitals) => {
                vitals.change(vitals.get().changed_by(amount), None);
                self.promoter.catch_up(&self.view, enemy);
                true
            }
            None => self.view.horde.with(|horde| horde.heal(enemy, amount)),
        }
    }

    /// False if it is dead or gone. This runs scripts.
    pub fn relocate(&self, enemy: EnemyId, feet: Vec3) -> bool {
        match self.promoter.brain_of(enemy).and_then(|brain| brain.body()) {
            _ if self.view.is_remote() => false,
            Some(body) => {
                body.space().teleport(&body, feet + Vec3::Y * body.measure().origin_height);
                self.promoter.catch_up(&self.view, enemy);
                true
            }
            None => self.view.horde.with(|horde| horde.relocate(enemy, feet)),
        }
    }

    /// Frees the pooled nodes, which no tree would.
    pub fn close(&self) {
        self.view.horde.detach();
        self.promoter.close();
    }
}
