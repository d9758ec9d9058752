//! A horde's members as plain data, and back.

use super::first_format;
use super::members::{Horde, Load};
use super::momentum::{Clock, MemberMomentum};
use super::rows::{Look, Member, Motion, Presence, Route};
use super::strides::LONGEST_SILENCE;
use crate::base::ids::{ActorId, EnemyId, HordeId};
use crate::base::names::{Found, NOBODY, Numbering};
use crate::base::packed::{Damaged, Momentum, Packed};
use crate::base::random::Random;
use crate::base::workers::Workers;
use crate::brain::SavedBrain;
use crate::config::StateId;
use crate::locomotion::Intent;
use crate::rules::attack::AttackTokens;
use crate::rules::damage::Health;
use crate::rules::effects::Status;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// So many are packed together, which bounds the memory that saving and loading take.
const BLOCK: usize = 1024;
const BLOCKS_AT_ONCE: usize = 8;
/// A larger horde takes another course after a load in any case. It keeps only the momentum that it cannot work out again.
const LARGEST_EXACT: usize = 4096;
const FARTHEST: f32 = 1e7;

/// Every name in these types is part of the saved format.
#[derive(Serialize, Deserialize)]
pub struct SavedHorde<Nodes = ()> {
    last_id: u32,
    random: Random,
    /// The host's names of all whom its members know.
    targets: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    enemies: Option<Vec<first_format::Enemy>>,
    #[serde(default)]
    blocks: Option<Vec<Block>>,
    #[serde(default)]
    clock: Option<Momentum>,
    /// Whatever the host has in the place of those who are promoted.
    #[serde(default = "Option::default")]
    pub promoted: Option<Nodes>,
}

#[derive(Serialize, Deserialize)]
struct Block {
    members: Packed,
    momentum: Momentum,
}

/// Its fields follow the rules of [`Packed`].
#[derive(Serialize, Deserialize)]
struct SavedMember {
    id: EnemyId,
    feet: Vec3,
    facing: Vec2,
    health: f32,
    tint: Vec3,
    /// Places in [`StateId::BUILT_IN`]: its state, and the one before.
    states: [u8; 2],
    is_promoted: bool,
    brain: SavedBrain<ActorId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    status: Option<Box<Status>>,
}

fn is_place(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(FARTHEST)).all()
}

impl SavedMember {
    fn states(&self) -> Option<[StateId; 2]> {
        let [state, previous] = self.states.map(StateId::at_place);
        Some([state?, previous?])
    }

    fn is_sound(&self) -> bool {
        is_place(self.feet)
            && self.status.as_deref().is_none_or(Status::is_sound)
            && self.states().is_some_and(|[state, _]| self.health > 0.0 || state == StateId::Dead)
    }
}

fn for_each_block<T: Send>(
    blocks: &[Block],
    workers: &Workers,
    work: fn(&Block) -> T,
) -> impl Iterator<Item = T> + use<T> {
    let mut results: Vec<_> = blocks.iter().map(|_| None).collect();
    let jobs = blocks.len().saturating_sub(1) * BLOCK;
    workers.share(blocks.iter().zip(&mut results), jobs, |(block, result)| *result = Some(work(block)));
    results.into_iter().flatten()
}

impl Block {
    fn unpack(&self) -> (Vec<SavedMember>, Vec<Option<Box<MemberMomentum>>>) {
        (self.members.unpack().unwrap_or_default(), self.momentum.unpack().unwrap_or_default())
    }

    /// `None` if any member is not sound.
    fn sound_ids(&self) -> Result<Option<Vec<EnemyId>>, Damaged> {
        self.momentum.check()?;
        Ok(self
            .members
            .unpack::<Vec<SavedMember>>()?
            .iter()
            .map(|it| it.is_sound().then_some(it.id))
            .collect())
    }
}

impl<Nodes> SavedHorde<Nodes> {
    /// What is wrong with it, if anything is.
    pub fn check(&self, workers: &Workers) -> Result<(), &'static str> {
        let mut ids = FxHashSet::default();
        let mut is_new = |id: EnemyId| {
            (1..=self.last_id).contains(&id.0) && ids.insert(id) && ids.len() <= Horde::MOST_ENEMIES
        };
        let fits = match (&self.blocks, &self.enemies) {
            (Some(blocks), None) if blocks.len() > Horde::MOST_ENEMIES.div_ceil(BLOCK) => false,
            (Some(blocks), None) => {
                let found = for_each_block(blocks, workers, Block::sound_ids);
                let clock = self.clock.iter().try_for_each(Momentum::check);
                let found: Result<Vec<_>, _> = clock.and_then(|()| found.collect());
                let found = found.map_err(|Damaged| "its members do not match their checksum")?;
                found.into_iter().all(|ids| ids.is_some_and(|ids| ids.into_iter().all(&mut is_new)))
            }
            (None, Some(enemies)) => {
                enemies.iter().all(|it| it.is_sound(self.targets.len(), is_place) && is_new(it.id))
            }
            _ => return Err("it has no list of members"),
        };
        fits.then_some(())
            .ok_or("it holds too many enemies, or one with a wrong id, state, health or position")
    }
}

impl Horde {
    /// An actor who gets no name is forgotten by a load.
    pub fn save<Nodes>(
        &self,
        promoted: Option<Nodes>,
        name_of: &dyn Fn(ActorId) -> Option<String>,
    ) -> SavedHorde<Nodes> {
        let numbering = Numbering::new(name_of);
        let number = |id| numbering.number(id);
        let save_member = |index: usize| {
            let (motion, Member { brain, health, status, .. }) = (&self.motions[index], &self.members[index]);
            let mut status = status.clone();
            status.iter_mut().for_each(|own| own.catch_up(self.work.tick, self.work.delta));
            SavedMember {
                id: motion.id,
                feet: motion.feet,
                facing: motion.facing,
                health: health.current(),
                tint: status.as_ref().map_or(self.looks[index].tint, |own| own.own_tint),
                states: [brain.state(), brain.previous_state()].map(StateId::place),
                is_promoted: motion.presence == Presence::Promoted,
                brain: brain.save(&|id| Some(number(id)).filter(|number| *number != NOBODY)),
                status: status
                    .filter(|own| !own.status.is_plain())
                    .map(|own| Box::new(own.status.renamed(|id| Some(number(*id))))),
            }
        };
        let save_block = |first: usize| {
            let rows = first..self.len().min(first + BLOCK);
            let momentum = |index: usize| {
                let member = &self.members[index];
                (self.len() <= LARGEST_EXACT
                    || matches!(member.route, Route::Jumping(_))
                    || member.door.is_some()
                    || member.brain.is_tactical())
                .then(|| Box::new(MemberMomentum::of(&self.motions[index], member, &number)))
            };
            Block {
                members: Packed::of(&rows.clone().map(save_member).collect::<Vec<_>>()),
                momentum: Momentum::of(&rows.map(momentum).collect::<Vec<_>>()),
            }
        };
        SavedHorde {
            last_id: self.last_id,
            random: self.random.clone(),
            promoted,
            enemies: None,
            blocks: Some((0..self.len()).step_by(BLOCK).map(save_block).collect()),
            clock: Some(Momentum::of(&Clock::of(self))),
            targets: numbering.into_names(),
        }
    }

    /// The save must have passed its check. Ids that have been given out since are still not used again.
    pub fn load<Nodes>(
        &mut self,
        saved: &SavedHorde<Nodes>,
        find: &dyn Fn(&str) -> Option<ActorId>,
        workers: &Workers,
    ) {
        let found = Found::new(&saved.targets, find);
        self.clear();
        self.reserve(saved.blocks.as_ref().map_or(0, |blocks| blocks.len().saturating_sub(1) * BLOCK));
        saved.enemies.iter().flatten().for_each(|enemy| enemy.add_to(self, &found));
        saved
            .clock
            .as_ref()
            .and_then(Momentum::unpack::<Clock>)
            .into_iter()
            .for_each(|clock| clock.set(self));
        let strays = self.strays;
        for blocks in saved.blocks.iter().flat_map(|blocks| blocks.chunks(BLOCKS_AT_ONCE)) {
            for (members, momentum) in for_each_block(blocks, workers, Block::unpack) {
                let mut momentum = momentum.into_iter();
                members
                    .iter()
                    .for_each(|member| _ = self.add_saved(member, momentum.next().flatten(), &found));
            }
        }
        if saved.clock.is_some() {
            self.strays = strays;
        }
        (self.last_id, self.random) = (self.last_id.max(saved.last_id), saved.random.clone());
        let knows_members = self.config.senses.faction.is_some()
            || (0..saved.targets.len()).any(|place| found.at(place).and_then(HordeId::of).is_some());
        self.work.load = Some(Load { knows_members });
    }

    fn add_saved(
        &mut self,
        saved: &SavedMember,
        momentum: Option<Box<MemberMomentum>>,
        found: &Found,
    ) -> Option<usize> {
        let [state, previous] = saved.states()?;
        let health_scale = saved.status.as_deref().map_or(1.0, Status::health_scale);
        let health = Health::full(self.config.life.max_health * health_scale).with_current(saved.health);
        let mut member = Member::new(saved.feet, health, saved.id.0.into(), (self.work.tick, self.len()));
        let mut motion = Motion::new(saved.id, saved.feet, saved.facing);
        member.brain.assign_target(self.target);
        member.brain.load(&saved.brain, state, previous);
        member.is_perched = member.brain.perch().is_some();
        member
            .brain
            .load_actors(&saved.brain, &|number| Some(found.actor(*number)).filter(|id| *id != NOBODY));
        if state == StateId::Dead {
            (motion.presence, member.intent) = (Presence::Dead, Intent::REST);
        } else if saved.is_promoted {
            motion.presence = Presence::Promoted;
        }
        momentum
            .into_iter()
            .for_each(|it| it.give_to(&mut motion, &mut member, &|number| found.actor(number)));
        let look = Look::new(saved.facing, saved.tint, self.random.unit());
        self.telegraphing.extend(member.brain.has_commitment().then_some(saved.id));
        let is_about_to_split = state == StateId::Dead && member.brain.is_swinging();
        let index = self.push(motion, member, look);
        is_about_to_split.then(|| self.await_split());
        if let Some(status) = &saved.status {
            let mut status = status.renamed(|number| Some(found.actor(*number)).filter(|id| *id != NOBODY));
            let before = self.members[..index].iter().rev().take(8).filter_map(|it| it.status.as_deref());
            before.for_each(|other| status.share_with(&other.status));
            self.edit_status(index, |own| *own = status);
        }
        Some(index)
    }

    /// In the first tick after a load, its members take their places in the queues again. Returns whether they may be
    /// after members of a horde.
    pub(crate) fn resume_loaded(&mut self, tokens: &mut AttackTokens) -> bool {
        let Some(load) = self.work.load.filter(|_| self.runs()) else { return false };
        for (motion, member) in self.motions.iter().zip(&self.members) {
            let age = self.work.tick.wrapping_sub(member.decided_in) as f32 * self.work.delta;
            member.brain.resume_turn(self.id.actor(motion.id), [age, LONGEST_SILENCE], tokens);
        }
        load.knows_members
    }
}
