//! The spawner's tick, and the commands that scripts give it.

use super::brain::SpawnedBrain;
use super::fit::Fit;
use super::horde_slot::{Fillable, HordeSlots};
use super::host::{Host, SpawnerEvent};
use super::mirror::{Mirror, Progress};
use super::placer::{Placer, Wanted};
use super::population::{Arrival, Population};
use super::settings::SpawnerSettings;
use super::telegraphs::{Telegraph, Telegraphs};
use super::waves::Recruit;
use super::{network, placer, players, world};
use crate::enemy::Piece;
use crate::resources::AIVariant;
use crate::space::Spatial;
use crate::support::convert::seed_or_fresh;
use crate::support::scene;
use enemy_ai_core::base::random::Random;
use enemy_ai_core::spawn::{Announcement, Phase, Scheduler, SpawnPoint, SpawnProblem, Strays, WaveEvent};
use glam::Vec3;
use godot::prelude::*;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

/// Spawns in a tick when `max_spawns_per_tick` is 0, so that handlers which spawn more cannot hang it.
const MOST_SPAWNS_PER_TICK: u32 = 100_000;

pub const NO_SUCH_HORDE: &str = "an entry of its waves is left out, because its horde is not the path from the spawner to an EnemyHorde. Set it again.";

type SceneScheduler = Scheduler<Recruit, Telegraph>;

pub struct SpawnController {
    pub(super) random: RefCell<Random>,
    pub(super) population: Population,
    scheduler: RefCell<SceneScheduler>,
    pub(super) placer: RefCell<Placer>,
    pub(super) strays: RefCell<Strays>,
    pub(super) telegraphs: Telegraphs,
    /// Another peer spawns for it.
    is_puppet: Cell<bool>,
    pub(super) mirror: RefCell<Mirror>,
    pub hordes: HordeSlots,
}

impl Default for SpawnController {
    fn default() -> Self {
        Self {
            random: RefCell::new(Random::new(seed_or_fresh(0))),
            population: Population::default(),
            scheduler: RefCell::default(),
            placer: RefCell::default(),
            strays: RefCell::default(),
            telegraphs: Telegraphs::default(),
            is_puppet: Cell::new(false),
            mirror: RefCell::default(),
            hordes: HordeSlots::default(),
        }
    }
}

impl SpawnController {
    /// Each step can run scripts, so the spawner may be gone or out of the tree after it.
    pub fn tick(&self, host: &dyn Host, delta: f32) {
        self.follow_authority(host);
        self.population
            .take_pieces()
            .into_iter()
            .for_each(|(scene, piece)| _ = self.spawn_piece(host, scene, piece));
        self.population.collect(host);
        self.hide_spent_telegraphs(host);
        if self.is_puppet.get() || !host.node_in_tree().is_some_and(|spawner| spawner.can_process()) {
            return;
        }
        self.population.pool.prewarm(host, self.population.active_count());
        self.advance(host, delta);
        self.serve_queue(host);
        self.hide_spent_telegraphs(host);
    }

    /// Let go of it before anything that runs scripts.
    pub fn scheduler(&self) -> Ref<'_, SceneScheduler> {
        self.scheduler.borrow()
    }

    /// Let go of it before anything that runs scripts.
    pub fn scheduler_mut(&self) -> RefMut<'_, SceneScheduler> {
        self.scheduler.borrow_mut()
    }

    pub fn alive_count(&self) -> u32 {
        self.population.alive_count() + self.hordes.all().iter().map(|horde| horde.alive_count()).sum::<u32>()
    }

    pub fn pooled_count(&self) -> usize {
        self.population.pool.count()
    }

    pub fn set_seed(&self, seed: i64) {
        self.random.replace(Random::new(seed_or_fresh(seed)));
    }

    pub fn spawn_at(&self, host: &dyn Host, at: Vec3) -> Option<Spatial> {
        let prefab = self.population.pool.prefab(host, &None)?;
        let place = self.claim_place(host, Wanted::Near(at), prefab.fit.clone())?;
        self.population.spawn(host, &prefab, place, &self.random, Arrival::New(&|own| self.grown(host, own)))
    }

    /// It comes whatever the cap, and knows where its target is.
    fn spawn_piece(
        &self,
        host: &dyn Host,
        scene: Gd<PackedScene>,
        Piece { feet, yaw, variant }: Piece,
    ) -> Option<()> {
        let (prefab, place) = (self.population.pool.prefab(host, &Some(scene))?, SpawnPoint::new(feet, yaw));
        let root = self.population.spawn(
            host,
            &prefab,
            place,
            &self.random,
            Arrival::New(&|_| Some(variant.clone())),
        )?;
        SpawnedBrain::under(&root).map(|brain| brain.hunt())
    }

    /// For a host that makes them itself.
    pub fn take_pieces(&self) -> impl Iterator<Item = Piece> {
        self.population.take_pieces().into_iter().map(|(_, piece)| piece)
    }

    /// What an enemy of this variant has become by now.
    fn grown(&self, host: &dyn Host, variant: Option<Gd<AIVariant>>) -> Option<Gd<AIVariant>> {
        let scales = variant.as_ref().map(AIVariant::snapshot);
        let grown = host.settings()?.growth.of(scales.as_deref(), self.scheduler().running_time);
        grown.as_ref().map(AIVariant::of).or(variant)
    }

    /// For a host that has no schedule, and looks for no place. Returns the root and the body.
    pub fn spawn_exactly(&self, host: &dyn Host, place: SpawnPoint) -> Option<(Spatial, Spatial)> {
        let prefab = self.population.pool.prefab(host, &None)?;
        let root = self.population.spawn(host, &prefab, place, &self.random, Arrival::New(&|own| own))?;
        Some((root.clone(), SpawnedBrain::under(&root)?.body()?))
    }

    /// All that such a host needs of [`Self::tick`].
    pub fn collect(&self, host: &dyn Host) {
        self.population.collect(host);
    }

    /// One that names neither a horde nor a scene goes into the spawner's own horde.
    fn horde_for(&self, host: &dyn Host, Recruit { scene, horde, .. }: &Recruit) -> Option<Rc<dyn Fillable>> {
        if horde.is_empty() {
            return self.hordes.own().filter(|_| scene.is_none());
        }
        let found = host.horde_at(horde).inspect(|horde| self.hordes.list(horde));
        found.is_none().then(|| host.warn(NO_SUCH_HORDE));
        found
    }

    /// False if `root` is not one of its enemies in the world.
    pub fn despawn(&self, host: &dyn Host, root: InstanceId) -> bool {
        self.population.despawn(host, root)
    }

    /// For a spawner inside an enemy that is being reused.
    pub fn reset(&self, host: &dyn Host) {
        self.scheduler_mut().reset();
        self.population.despawn_all(host, self.population.roots());
    }

    /// Frees the pooled nodes, which no tree would.
    pub fn close(&self) {
        self.population.close();
        self.telegraphs.free_pooled();
    }

    /// This runs scripts.
    pub(super) fn announce(&self, host: &dyn Host, announcement: Announcement<Recruit>, is_shown: bool) {
        let feet = announcement.place.feet;
        self.scheduler_mut().queue.announce(announcement);
        self.placer.borrow_mut().placement.end_stall();
        if is_shown && let Some(telegraph) = self.telegraphs.show(host, feet) {
            self.scheduler_mut().queue.attach_telegraph(feet, telegraph);
        }
    }

    /// That of the authority, on a peer that has been told of it.
    pub fn shown_progress(&self) -> Option<Progress> {
        self.mirror.borrow().progress
    }

    /// This runs scripts.
    pub(super) fn forget_mirror(&self, host: &dyn Host) {
        self.mirror.take().markers.into_values().for_each(|marker| self.telegraphs.hide(host, marker));
    }

    /// What it spawned before this peer joined a game would stand in for the authority's enemies.
    fn follow_authority(&self, host: &dyn Host) {
        let Some(is_authority) = host.node_in_tree().and_then(|spawner| scene::is_authority(&spawner)) else {
            return;
        };
        let was_puppet = self.is_puppet.replace(!is_authority);
        if is_authority && was_puppet {
            self.forget_mirror(host);
        } else if !is_authority && !was_puppet {
            self.scheduler_mut().queue.call_off();
            let roots = self.population.roots().into_iter();
            self.population.despawn_all(host, roots.filter(|root| network::is_remote(*root)));
        }
    }

    /// Moves the pacing and the rounds or the waves on, then tells the game.
    fn advance(&self, host: &dyn Host, delta: f32) {
        let (Some(spawner), Some(settings)) = (host.node_in_tree(), host.settings()) else { return };
        self.hordes.review(|| settings.waves.hordes().filter_map(|path| host.horde_at(&path)));
        let phase = self.update_pacing(&spawner, &settings, delta);
        let wave_event = self.update_schedule(host, &spawner, &settings, delta);
        if self.scheduler().calls_hunt(&settings.config, &settings.waves, delta) {
            self.population.hunt();
            self.hordes.all().iter().for_each(|horde| horde.hunt());
            self.rescue_strays(host);
        }
        for event in
            [phase.map(SpawnerEvent::PacingChanged), wave_event.map(SpawnerEvent::Wave)].into_iter().flatten()
        {
            host.emit(event);
        }
        let Some(settings) = host.settings() else { return };
        if self.scheduler_mut().finish_waves(&settings.config, &settings.waves) {
            host.emit(SpawnerEvent::AllWavesFinished);
        }
    }

    fn update_pacing(&self, spawner: &Spatial, settings: &SpawnerSettings, delta: f32) -> Option<Phase> {
        let pacing = settings.pacing.as_ref()?;
        let players: Vec<_> = players::find(spawner, settings.target).iter().map(players::status).collect();
        let of_horde = || self.hordes.all().into_iter().flat_map(|horde| horde.living()).map(|it| it.1);
        self.scheduler_mut().update_pacing(
            pacing,
            &players,
            || self.population.living_positions().into_iter().chain(of_horde()).collect(),
            delta,
        )
    }

    fn update_schedule(
        &self,
        host: &dyn Host,
        spawner: &Spatial,
        SpawnerSettings { config, waves, .. }: &SpawnerSettings,
        delta: f32,
    ) -> Option<WaveEvent> {
        self.placer.borrow_mut().begin_tick();
        if !self.scheduler_mut().begin_tick(config, delta) {
            return None;
        }
        world::keep_awake(spawner);
        if waves.has_too_many_rows() {
            host.warn(
                "only the first 250 waves, and the first 250 entries of each, are used. Remove the others.",
            );
        }
        let is_waiting = self.scheduler().next_to_announce(config, self.alive_count()).is_some();
        let stall = self.placer.borrow_mut().placement.diagnose_stall(is_waiting, delta);
        if let Some(problem) = stall {
            host.warn(placer::describe(problem));
        }
        // A wave goes on while one of its dead may yet split.
        let awaits_pieces =
            self.population.awaits_pieces(delta) || self.hordes.all().iter().any(|it| it.awaits_pieces());
        let alive = self.alive_count().max(awaits_pieces.into());
        self.scheduler_mut().advance(config, waves, alive, delta, &mut self.random.borrow_mut())
    }

    fn serve_queue(&self, host: &dyn Host) {
        let Some(settings) = host.settings() else { return };
        let limit = match settings.max_spawns_per_tick {
            0 => MOST_SPAWNS_PER_TICK,
            limit => limit,
        };
        for step in [Self::announce_next, Self::spawn_next] {
            for _ in 0..limit {
                if host.node_in_tree().is_none() || step(self, host).is_none() {
                    break;
                }
            }
        }
    }

    /// `None` if no more can be announced in this tick.
    fn announce_next(&self, host: &dyn Host) -> Option<()> {
        let recruit =
            self.scheduler().next_to_announce(&host.settings()?.config, self.alive_count())?.clone();
        let who @ Recruit { scene, variant, horde } = &recruit.clone().unwrap_or_default();
        let of_horde = self.horde_for(host, who).map(|horde| horde.fit());
        let of_scene = || Some(horde.is_empty().then(|| self.population.pool.prefab(host, scene))??.fit);
        let Some(fit) = of_horde.or_else(of_scene) else {
            // A wave must not wait for ever on an enemy that cannot be made.
            return self.scheduler_mut().queue.pop_due().then_some(());
        };
        let (place, delay) = (
            self.find_place(host, Wanted::Anywhere, fit.for_variant(variant))?,
            host.settings()?.spawn_delay,
        );
        self.scheduler_mut().queue.pop_due().then_some(())?;
        self.announce(host, Announcement::new(recruit, place, delay), delay > 0.0);
        host.emit(SpawnerEvent::Telegraphed(place.feet));
        Some(())
    }

    /// `None` if no more can be spawned in this tick.
    fn spawn_next(&self, host: &dyn Host) -> Option<()> {
        let Announcement { scene: recruit, place, .. } = self.scheduler_mut().queue.pop_ready()?;
        let who = recruit.clone().unwrap_or_default();
        let (horde, Recruit { scene, variant, horde: path }) = (self.horde_for(host, &who), who);
        if let Some(horde) = horde {
            match self.claim_place(host, Wanted::FairNear(place.feet), horde.fit().for_variant(&variant)) {
                Some(free) => {
                    let variant = self.grown(host, variant).as_ref().map(AIVariant::snapshot);
                    horde.add(SpawnPoint::new(free.feet, place.yaw), variant)
                }
                None => self.scheduler_mut().queue.push_due(recruit),
            }
            return Some(());
        }
        let prefab = path.is_empty().then(|| self.population.pool.prefab(host, &scene))??;
        // Someone may have walked onto the marker, or the limit may have been lowered.
        if let Some(free) =
            self.claim_place(host, Wanted::FairNear(place.feet), prefab.fit.clone().for_variant(&variant))
        {
            let root = self.population.spawn(
                host,
                &prefab,
                SpawnPoint::new(free.feet, place.yaw),
                &self.random,
                Arrival::New(&|own| self.grown(host, variant.clone().or(own))),
            );
            root.and_then(|root| self.move_to_own_map(host, root));
        } else {
            self.scheduler_mut().queue.push_due(recruit);
        }
        Some(())
    }

    /// Only the first enemy of a scene can have been placed on the wrong navigation map.
    fn move_to_own_map(&self, host: &dyn Host, root: Spatial) -> Option<()> {
        let prefab = self.population.learn_map(root.instance_id())?;
        let place = self.find_place(host, Wanted::Anywhere, prefab.fit.clone())?;
        self.placer.borrow_mut().placement.occupy(place.feet);
        root.space().teleport(&root, place.feet + Vec3::Y * prefab.fit.shape.origin_height);
        Some(())
    }

    /// A place for an enemy that appears now, if there is room under the cap.
    fn claim_place(&self, host: &dyn Host, wanted: Wanted, fit: Fit) -> Option<SpawnPoint> {
        if self.scheduler().room(&host.settings()?.config, self.alive_count()) == 0 {
            return None;
        }
        let place = self.find_place(host, wanted, fit)?;
        self.placer.borrow_mut().placement.occupy(place.feet);
        Some(place)
    }

    fn find_place(&self, host: &dyn Host, wanted: Wanted, fit: Fit) -> Option<SpawnPoint> {
        self.try_place(host, wanted, fit).inspect_err(|problem| host.warn(placer::describe(*problem))).ok()?
    }

    pub(super) fn try_place(
        &self,
        host: &dyn Host,
        wanted: Wanted,
        fit: Fit,
    ) -> Result<Option<SpawnPoint>, SpawnProblem> {
        self.placer.borrow_mut().find(
            host,
            wanted,
            fit,
            self.scheduler().queue.reserved(),
            &mut self.random.borrow_mut(),
        )
    }

    fn hide_spent_telegraphs(&self, host: &dyn Host) {
        while host.exists() {
            let Some(telegraph) = self.scheduler_mut().queue.pop_spent_telegraph() else { break };
            self.telegraphs.hide(host, telegraph);
        }
    }
}
