//! A horde's tick: all think and move on many threads, and are then served on one.

use super::context::Flock;
use super::context::{Context, HordeWorld};
use super::enemy::{Mind, Motion, Presence};
use super::events::Request;
use super::grid::{Grid, Neighbour};
use super::members::Horde;
use super::roaming::react;
use super::sensing::listen;
use super::serving::{Services, serve};
use super::spacing::LOOK_AHEAD;
use super::thinking::{as_neighbour, follow, think};
use crate::body::Body;
use crate::locomotion::Sky;
use crate::nav::NavView;
use crate::nav::NavWorld;
use crate::nav::mesh::NONE;
use crate::nav::obstacles::Access;
use crate::nav::path::Path;
use crate::perception::{Rays, Sounds};
use crate::tactics::Dangers;
use crate::workers::Workers;
use glam::Vec3;

/// The enemies that a thread takes at a time.
const BATCH: usize = 256;
/// So many neighbours in the arrays think in the same tick, which keeps their reads together.
const TURN_SIZE: usize = 8;
/// They are put in order again after this many ticks, or once this share of them is out of it.
const SORT_TICKS: u32 = 240;
const STRAY_SHARE: usize = 8;

/// What all hordes of a simulation use in turn.
pub(crate) struct Shared<'a> {
    pub delta: f32,
    pub world: HordeWorld<'a>,
    pub grid: &'a Grid,
    pub nav: &'a mut NavWorld,
    pub sky: &'a mut Sky,
    pub sounds: &'a mut Sounds,
    pub path: &'a mut Path,
    pub rays: &'a mut dyn Rays,
    pub workers: &'a Workers,
    pub dangers: &'a Dangers,
}

impl Horde {
    /// Where its enemies stood at the end of its last tick.
    pub(crate) fn neighbours(&self) -> &[Neighbour] {
        &self.work.neighbours
    }

    /// How far from one of its enemies a neighbour of this radius can matter.
    pub(crate) fn reach(&self, radius: f32) -> f32 {
        self.shape.radius + radius + self.config.motion.spacing + LOOK_AHEAD
    }
}

pub(crate) fn step(horde: &mut Horde, shared: Shared) {
    let Shared { delta, world, grid, nav, sky, sounds, path, rays, workers, dangers } = shared;
    horde.work.tick = horde.work.tick.wrapping_add(1);
    if horde.work.tick.is_multiple_of(SORT_TICKS) || horde.strays > horde.len() / STRAY_SHARE + BATCH {
        horde.sort();
    }
    let body =
        Body { layers: horde.layers, ..Body::gliding(horde.id.actor(super::enemy::EnemyId(0)), Vec3::ZERO) };
    let access = horde.navigation.access(&body, &horde.config.motion, &nav.view);
    follow_floor(horde, nav, access.with_doors_shut());
    horde.work.turns.retain_mut(|turn| {
        turn.1 -= delta;
        turn.1 > 0.0
    });

    let Horde { motions, minds, work, config, .. } = horde;
    work.neighbours.resize(motions.len(), Neighbour::default());
    work.requests
        .resize_with(work.requests.len().max(motions.len().div_ceil(BATCH)), || Vec::with_capacity(BATCH));
    let (mask, volume, open_air) =
        (horde.navigation.collision_mask, horde.fly_volume.as_ref(), NavView::default());
    let flock = config.motion.flies().then_some(Flock { config, shape: horde.shape, mask, volume, delta });
    let context = Context {
        flock,
        id: horde.id,
        delta,
        tick: work.tick,
        config,
        shape: horde.shape,
        named: horde.target,
        world,
        sounds,
        dangers,
        grid,
        ground: &work.ground,
        nav: if flock.is_some() { &open_air } else { &nav.view },
        searches: nav.shared_searches(),
        access,
        stepping: access.with_doors_shut(),
        longest_range: config.combat.longest_range(),
        cone: if config.senses.field_of_view >= 360.0 {
            -2.0
        } else {
            (config.senses.field_of_view.to_radians() * 0.5).cos()
        },
    };
    let (count, is_remote) = (motions.len(), horde.is_remote);
    let enemies =
        motions.chunks_mut(BATCH).zip(minds.chunks_mut(BATCH)).zip(work.neighbours.chunks_mut(BATCH));
    let batches = enemies.zip(&mut work.requests).enumerate();
    workers.share(batches, count / 4, |(batch, (((motions, minds), neighbours), requests))| {
        update(Batch { first: batch * BATCH, motions, minds, neighbours, requests }, is_remote, &context)
    });
    horde.tree_is_current = false;
    serve(horde, &mut Services { delta, sky, world, nav, sounds, rays, path, access });
}

struct Batch<'a> {
    first: usize,
    motions: &'a mut [Motion],
    minds: &'a mut [Mind],
    neighbours: &'a mut [Neighbour],
    requests: &'a mut Vec<(u32, Request)>,
}

fn update(Batch { first, motions, minds, neighbours, requests }: Batch, is_remote: bool, context: &Context) {
    let listens = !is_remote && !context.sounds.is_silent();
    for (index, ((motion, mind), neighbour)) in (first..).zip(motions.iter_mut().zip(minds).zip(neighbours)) {
        let ask = &mut |request| requests.push((index as u32, request));
        if listens
            && motion.presence == Presence::Living
            && mind.target.is_none()
            && let Some(trigger) = listen(motion, mind, context, ask)
        {
            react(mind, trigger, context.config);
        }
        match motion.ticks_left {
            0 if is_remote => follow(motion, mind, context, ask),
            0 => think(motion, mind, (index / TURN_SIZE) as u32, context, ask),
            _ => {}
        }
        motion.ticks_left -= 1;
        motion.feet += motion.velocity * context.delta;
        *neighbour = as_neighbour(motion, context);
    }
}

/// Those whose ground has changed find their footing again.
fn follow_floor(horde: &mut Horde, nav: &NavWorld, stepping: Access) {
    let floor = (nav.version(), nav.mesh().map_or(0, |mesh| mesh.revision()));
    let (version, revision) = std::mem::replace(&mut horde.work.floor, floor);
    if let Some((mesh, motion)) =
        nav.mesh().zip(horde.motions.first()).filter(|_| !horde.work.ground.has_guess())
    {
        mesh.locate(motion.feet, stepping)
            .into_iter()
            .for_each(|spot| horde.work.ground.guess(spot, motion.feet));
    }
    if (version, revision) == floor {
        return;
    }
    let mesh = nav.mesh().filter(|_| version == floor.0);
    if mesh.is_none() {
        horde.work.ground.forget();
    }
    for (motion, mind) in
        horde.motions.iter().zip(&mut horde.minds).filter(|enemy| enemy.1.spot.triangle != NONE)
    {
        let triangle = mind.spot.triangle;
        if !mesh
            .is_some_and(|mesh| mesh.has_kept(triangle, revision) && mesh.triangle(triangle).admits(stepping))
        {
            (mind.spot.triangle, mind.spot.at) = (NONE, motion.feet);
            mind.forget_route();
        }
    }
}
