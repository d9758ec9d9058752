//! A horde's tick: all decide and move on many threads, and are served on one.

use super::context::{Context, Terrain};
use super::deciding::Decision;
use super::events::Request;
use super::flying::fly;
use super::grid::{Bodies, Grid, Neighbour};
use super::members::{Batch, Horde, Work};
use super::own_behaviour::stay_perched;
use super::packets::follow;
use super::platforming::run_on_ledges;
use super::rows::{Member, Motion, Presence};
use super::serving::{Server, probe};
use super::shared_rays::SharedRays;
use super::spacing::{LOOK_AHEAD, as_neighbour, first_key, neighbour};
use super::status::bear_effects;
use super::strides;
use super::strides::{LONGEST_SILENCE, is_decision_due, start_stride};
use super::walking::walk;
use crate::base::workers::Workers;
use crate::brain::{Map, MapView, WorldView};
use crate::config::StateId;
use crate::rules::attack::AttackTokens;
use crate::world::corpses::{Corpses, Remains};
use crate::world::nav::path::Path;
use crate::world::rays::Rays;
use crate::world::sounds::Sounds;
use glam::Vec3;

/// The members that a thread takes at a time.
const BATCH: usize = 256;
/// So many neighbours in the arrays stride in the same tick, which keeps their reads together.
const TURN_SIZE: usize = 8;
const CACHE_LINE: usize = 64;
/// In a tick: so many, and one more for every so many members. The first is for the rays of senses that could
/// wait, and the second for the rays and the questions of brains that are choosing a place.
const LOOK_BUDGET: (usize, usize) = (64, 256);
const SERVICE_BUDGET: (usize, usize) = (512, 64);

/// What all hordes of a simulation use in turn.
pub(crate) struct Shared<'a> {
    pub world: &'a WorldView<'a>,
    pub view: &'a MapView,
    pub map: &'a mut Map,
    pub grid: &'a Grid,
    /// The next tick builds a new grid.
    pub lists_neighbours: bool,
    pub path: &'a mut Path,
    pub rays: &'a mut dyn Rays,
    pub workers: &'a Workers,
}

/// The rows of one batch.
struct Rows<'a> {
    first: usize,
    motions: &'a mut [Motion],
    members: &'a mut [Member],
    neighbours: &'a mut [Neighbour],
    batch: &'a mut Batch,
}

fn batches<'a>(
    motions: &'a mut [Motion],
    members: &'a mut [Member],
    neighbours: &'a mut [Neighbour],
    batches: &'a mut [Batch],
) -> impl Iterator<Item = Rows<'a>> + Send {
    let rows = motions.chunks_mut(BATCH).zip(members.chunks_mut(BATCH)).zip(neighbours.chunks_mut(BATCH));
    rows.zip(batches).enumerate().map(|(index, (((motions, members), neighbours), batch))| Rows {
        first: index * BATCH,
        motions,
        members,
        neighbours,
        batch,
    })
}

impl Horde {
    /// Where its members stood at the end of its last tick.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = Bodies<'_>> + Clone {
        let bodies =
            |all, radius| Bodies { all, radius, reach: radius + self.config.motion.spacing + LOOK_AHEAD };
        let large = (self.largest_size > 1.0).then(|| bodies(&self.work.large, self.largest_shape().radius));
        [bodies(&self.work.neighbours, self.shape.radius)].into_iter().chain(large)
    }

    /// A few giants get a layer of their own, or they would coarsen the cells of all the others.
    pub(crate) fn list_large(&mut self) {
        let (usual, Work { neighbours, large, .. }) = (self.packed_radius(), &mut self.work);
        large.clear();
        if self.largest_size > 1.0 {
            large.extend(neighbours.iter().filter(|it| it.radius > usual));
        }
    }

    fn packed_radius(&self) -> u16 {
        Neighbour::pack_radius(self.shape.radius * f32::from(self.config.motion.keeps_spacing))
    }

    /// For one that is fresh: as the grid of its save had them, or else as they stand.
    pub(crate) fn list_neighbours(&mut self) {
        let radius = self.packed_radius();
        let Work { neighbours, kept_grid, .. } = &mut self.work;
        match kept_grid.is_current {
            true => neighbours.extend(
                kept_grid
                    .members
                    .iter()
                    .map(|it| Neighbour { key: it.key.wrapping_add(first_key(self.id)), ..*it }),
            ),
            false => neighbours.extend(self.motions.iter().map(|motion| neighbour(motion, self.id, radius))),
        }
    }

    /// With the agents of a grid that has just been built, if a save should hold that.
    pub(crate) fn keep_grid(&mut self, agents: Option<&[Neighbour]>) {
        let Work { neighbours, kept_grid, .. } = &mut self.work;
        kept_grid.is_current = agents.is_some();
        kept_grid.members.clear();
        agents.unwrap_or_default().clone_into(&mut kept_grid.agents);
        let members = agents.iter().flat_map(|_| &*neighbours);
        kept_grid
            .members
            .extend(members.map(|it| Neighbour { key: it.key.wrapping_sub(first_key(self.id)), ..*it }));
    }

    pub(crate) fn kept_agents(&self) -> Option<&[Neighbour]> {
        self.work.kept_grid.is_current.then_some(&self.work.kept_grid.agents)
    }

    /// Whether all of its members have come since its last tick.
    pub(crate) fn is_fresh(&self) -> bool {
        self.runs() && self.work.neighbours.is_empty() && !self.is_empty()
    }

    pub(crate) fn runs(&self) -> bool {
        !self.is_paused && !self.has_failed
    }

    /// [`Self::report`] must follow.
    pub(crate) fn step(&mut self, shared: Shared) {
        let Shared { world, view, map, grid, lists_neighbours, path, rays, workers } = shared;
        (self.work.tick, self.work.delta) = (self.work.tick.wrapping_add(1), world.delta);
        self.keep_in_order();
        (self.hunts_for, self.splits_for) = (self.hunts_for - world.delta, self.splits_for - world.delta);
        let (body, count, packed_radius) = (self.plain_body(), self.len(), self.packed_radius());
        let access = self.navigation.access(&body, &self.config.motion, &view.nav);
        if !self.is_remote {
            self.follow_floor(&view.nav, access.with_doors_shut());
            self.recycle(world, &mut map.nav, access);
        }
        let Self { motions, members, work, .. } = self;
        work.neighbours.resize(count, Neighbour::default());
        work.batches.resize_with(work.batches.len().max(count.div_ceil(BATCH)), Batch::new);
        let context = &Context {
            id: self.id,
            tick: work.tick,
            config: &self.config,
            body,
            assigned_target: self.target,
            hunts: self.hunts_for > 0.0,
            patrol_route: &self.patrol_route,
            goal: self.goal,
            spot_clips: &self.spot_clips,
            reports_damage: self.reports_damage,
            fly_volume: self.fly_volume.as_ref(),
            collision_mask: self.navigation.collision_mask,
            world,
            map: view,
            grids: [1.0, self.largest_size].map(|size| grid.around(body.shape.radius * size)),
            packed_radius,
            access,
            stepping: access.with_doors_shut(),
            longest_stride: strides::longest_stride(world.delta),
            strides_per_decision: strides::strides_per_decision(count),
            double_strides_beyond: strides::double_strides_beyond(count),
            lists_neighbours,
            has_effects: self.has_had_effects,
            has_telegraphs: !self.telegraphing.is_empty(),
        };
        let (is_remote, terrain) =
            (self.is_remote, Terrain { ground: &work.ground, searches: map.nav.shared_searches() });
        let all = batches(motions, members, &mut work.neighbours, &mut work.batches);
        workers.share(all, count / 4, |rows| rows.update(is_remote, (context, terrain)));

        // Those whose brains have stopped go on in the same tick, so nobody acts on an old answer.
        let waiting = work.batches.iter().map(|batch| batch.waiting.len()).sum();
        if waiting > 0 {
            let budget = |(least, share): (usize, usize)| (least + count / share) as u32;
            let rays = &mut SharedRays::new(rays, &view.nav, context.stepping, budget(LOOK_BUDGET));
            let (first, mut services) = (std::mem::take(&mut work.first_resumed), budget(SERVICE_BUDGET));
            let mut first_refused = None;
            for is_late in [false, true] {
                let all = batches(motions, members, &mut work.neighbours, &mut work.batches);
                for mut rows in all.filter(|rows| (rows.first < first) == is_late) {
                    if !rows.resume(context, map, rays, &mut services) {
                        first_refused.get_or_insert(rows.first);
                    }
                }
            }
            work.first_resumed = first_refused.unwrap_or(0);
            let terrain = Terrain { ground: &work.ground, searches: map.nav.shared_searches() };
            let all = batches(motions, members, &mut work.neighbours, &mut work.batches);
            let all = all.filter(|rows| !rows.batch.waiting.is_empty());
            workers.share(all, waiting, |rows| rows.catch_up((context, terrain)));
        }
        let server = Server::new(context, map, path, rays, &mut self.events);
        work.first_served = server.serve(motions, members, &work.batches, work.first_served);
        probe(motions, members, &mut work.ground, context, rays, &mut self.events);
        self.tree_is_current = false;
    }

    /// Hands in what the others will know of in the next tick, and removes the corpses that have gone.
    pub(crate) fn report(&mut self, tokens: &mut AttackTokens, sounds: &mut Sounds, corpses: &mut Corpses) {
        for (index, request) in self.work.batches.iter_mut().flat_map(|batch| batch.requests.drain(..)) {
            let (id, member) = (self.motions[index as usize].id, &mut self.members[index as usize]);
            match request {
                Request::Report(delta) => {
                    member.brain.report(self.id.actor(id), [delta, LONGEST_SILENCE], tokens, sounds);
                    if let Some((age, side)) = member.brain.report_death().zip(self.config.senses.side()) {
                        corpses.add(Remains {
                            id: self.id.actor(id),
                            feet: self.motions[index as usize].feet,
                            side,
                            age,
                        });
                    }
                }
                Request::Telegraph => self.telegraphing.push(id),
                Request::Recover => {
                    member.health = member.health.changed_by(f32::INFINITY);
                    member.status.iter_mut().for_each(|own| own.status.clear_effects());
                    self.work.reviews.push(index);
                }
                Request::Review => self.work.reviews.push(index),
                Request::Remove => self.work.leaving.push(id),
                _ => {}
            }
        }
        while let Some(index) = self.work.reviews.pop() {
            self.review(index as usize);
        }
        self.drop_past_telegraphs();
        while let Some(id) = self.work.leaving.pop() {
            self.despawn(id);
        }
    }
}

impl Rows<'_> {
    fn update(self, is_remote: bool, (context, terrain): (&Context, Terrain)) {
        let (Batch { requests, waiting, events }, sounds) = (self.batch, context.world.sounds);
        // A sound lasts for one tick, so it cannot wait for the end of a stride.
        if !is_remote && !sounds.is_silent() {
            let rows = self.motions.iter_mut().zip(&mut *self.members);
            rows.filter(|(motion, _)| motion.may_listen && sounds.may_reach(motion.feet))
                .for_each(|(motion, member)| listen(motion, member, context));
        }
        let (mut due, mut count) = ([0_u8; BATCH], 0);
        for (row, (motion, neighbour)) in self.motions.iter_mut().zip(&mut *self.neighbours).enumerate() {
            if motion.ticks_left > 0 {
                advance(motion, neighbour, context);
            } else {
                fetch(&self.members[row]);
                (due[count], count) = (row as u8, count + 1);
            }
        }
        let due = due[..count].iter().map(|row| (usize::from(*row), self.first + usize::from(*row)));
        // Most of a stride's time would be spent waiting for memory, one row after another.
        due.clone()
            .filter(|(row, index)| {
                is_decision_due(&self.motions[*row], &self.members[*row], turn_of(*index), context)
            })
            .for_each(|(row, _)| fetch(&*self.members[row].brain));
        let statuses = || {
            let rows = due.clone().map(|(row, _)| &self.members[row]);
            rows.filter(|member| context.tick >= member.effects_due)
                .filter_map(|member| member.status.as_deref())
        };
        if context.has_effects {
            statuses().for_each(fetch);
            statuses().flat_map(|own| own.status.effects()).for_each(fetch);
        }
        for (row, index) in due {
            let (motion, member) = (&mut self.motions[row], &mut self.members[row]);
            let (turn, mut ask) = (turn_of(index), |request| requests.push((index as u32, request)));
            if context.tick >= member.effects_due {
                bear_effects(member, context, &mut ask);
            }
            if is_remote {
                follow(motion, member, context, events, &mut ask);
            } else if motion.presence == Presence::Promoted {
                motion.set_stride(context.longest_stride);
            } else if is_decision_due(motion, member, turn, context)
                && let Some(need) = (Decision { motion, member, context, events, ask: &mut ask }).start()
            {
                waiting.push((index as u32, need));
                continue;
            } else {
                plan_stride(motion, member, turn, (context, terrain), &mut ask);
            }
            advance(motion, &mut self.neighbours[row], context);
        }
    }

    /// `services` is what is left of that budget. False if anyone has found it spent.
    fn resume(
        &mut self,
        context: &Context,
        map: &mut Map,
        rays: &mut SharedRays,
        services: &mut u32,
    ) -> bool {
        let Batch { requests, waiting, events } = self.batch;
        let mut has_served_all = true;
        for &(index, need) in &*waiting {
            let (row, cast) = (index as usize - self.first, rays.cast);
            let (motion, member) = (&mut self.motions[row], &mut self.members[row]);
            // A shove that waited would go less far.
            let is_served = *services > 0 || member.brain.state() == StateId::Stagger;
            let decision =
                Decision { motion, member, context, events, ask: |request| requests.push((index, request)) };
            if decision.resume(need, is_served.then_some(&mut *map), rays) {
                *services = services.saturating_sub(1 + rays.cast - cast);
                has_served_all &= is_served;
            }
        }
        has_served_all
    }

    fn catch_up(self, (context, terrain): (&Context, Terrain)) {
        for (index, _) in self.batch.waiting.drain(..) {
            let row = index as usize - self.first;
            let (motion, ask) =
                (&mut self.motions[row], &mut |request| self.batch.requests.push((index, request)));
            plan_stride(motion, &mut self.members[row], turn_of(index as usize), (context, terrain), ask);
            advance(motion, &mut self.neighbours[row], context);
        }
    }
}

#[inline]
fn fetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE).chain([size_of::<T>() - 1]) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}

#[inline]
fn turn_of(index: usize) -> u32 {
    (index / TURN_SIZE) as u32
}

#[cold]
fn listen(motion: &mut Motion, member: &mut Member, context: &Context) {
    if member.brain.might_hear(&context.body(motion, member), &context.config.senses, context.world.sounds) {
        motion.interrupt();
        member.prompt();
    }
}

#[inline]
fn plan_stride(
    motion: &mut Motion,
    member: &mut Member,
    turn: u32,
    (context, terrain): (&Context, Terrain),
    ask: &mut impl FnMut(Request),
) {
    start_stride(motion, member, turn, context);
    if member.is_perched {
        stay_perched(motion, member, context);
    } else if context.config.motion.is_on_ledges() {
        let request = run_on_ledges(motion, member, context, None).unwrap_or_else(|| {
            motion.velocity = Vec3::ZERO;
            Some(Request::Stride)
        });
        request.into_iter().for_each(ask);
    } else if !context.config.motion.flies() {
        walk(motion, member, (context, terrain), ask);
    } else if fly(motion, member, context, None).is_none() {
        motion.velocity = Vec3::ZERO;
        ask(Request::Stride);
    }
}

#[inline(always)]
fn advance(motion: &mut Motion, neighbour: &mut Neighbour, context: &Context) {
    motion.ticks_left -= 1;
    motion.feet += motion.velocity * context.world.delta;
    if context.lists_neighbours {
        *neighbour = as_neighbour(motion, context);
    }
}
