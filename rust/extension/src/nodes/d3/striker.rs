//! Whom a damage area has touched since the last tick, and hurting them.

use crate::enemy::NodeView;
use crate::enemy::combat::{IncomingHit, knock_back};
use crate::horde::BlastRays;
use crate::resources::factions;
use crate::runtime::{self, WorldContext};
use crate::space::d3::AreaParts;
use crate::space::{self, Spatial, World};
use crate::support::convert::{actor_id, actor_instance};
use enemy_ai_core::base::ids::HordeId;
use enemy_ai_core::rules::damage::{AreaPart, HitLog, Sweep};
use enemy_ai_core::sim::{Found, Seeker};
use glam::Vec3;
use std::cell::LazyCell;

/// A longer move in one tick is a teleport, in metres: for one that hits each once, such as a bullet, and for others.
const LONGEST_SWEEPS: (f32, f32) = (50.0, 5.0);
/// One that flies looks this many seconds ahead for walls.
const FORESIGHT: f32 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// In seconds. 0 is once.
    pub interval: f32,
    pub hits_left: usize,
    pub wall_mask: u32,
}

#[derive(Default)]
pub(super) struct Striker {
    /// `None` after a change of its children.
    pub parts: Option<AreaParts>,
    /// Where those were in the last tick, and where its origin was.
    pub last: Vec<Option<AreaPart>>,
    last_origin: Vec3,
    sweeps: Vec<Sweep>,
    pub log: HitLog,
    /// From where, and how far, its way is known to be free.
    free_way: Option<[Vec3; 2]>,
}

impl Striker {
    /// Notes where it is now. Returns where its rays start.
    pub fn follow(&mut self, area: &Spatial, origin: Vec3, interval: f32) -> Option<Vec3> {
        let parts = self.parts.get_or_insert_with(|| {
            self.last.clear();
            AreaParts::under(area)
        });
        let (longest, mut height) = (if interval == 0.0 { LONGEST_SWEEPS.0 } else { LONGEST_SWEEPS.1 }, None);
        let mut start = origin;
        self.sweeps.clear();
        for (index, part) in parts.read().enumerate() {
            self.last.resize(self.last.len().max(index + 1), None);
            let last = std::mem::replace(&mut self.last[index], part);
            let Some(part) = part else { continue };
            let last = last.filter(|last| last.centre.distance_squared(part.centre) <= longest * longest);
            start = if last.is_some() { self.last_origin } else { start };
            height.get_or_insert(last.unwrap_or(part).centre.y);
            self.sweeps.push(Sweep::new(last.unwrap_or(part), part));
        }
        self.last_origin = origin;
        Some(start.with_y(height?))
    }

    /// In the order of touching. This runs no scripts.
    pub fn victims(
        &mut self,
        from: Vec3,
        rules: Rules,
        owner: &dyn Fn() -> Option<Spatial>,
        context: &mut WorldContext,
    ) -> Vec<Found> {
        let owner = LazyCell::new(owner);
        let faction = LazyCell::new(|| factions::of(owner.as_ref()?));
        let seeker = Seeker { id: &|| Some(actor_id(owner.as_ref()?.instance_id())), faction: &|| *faction };
        let interval = if rules.interval == 0.0 { f32::INFINITY } else { rules.interval };
        let (log, rays) = (&mut self.log, &mut BlastRays(&mut *context.rays));
        context.sim.borrow_mut().sweep_area(
            &self.sweeps,
            (log, interval, rules.hits_left),
            seeker,
            (from, rules.wall_mask, rays),
        )
    }

    /// Where a step of one that flies ends, and whether that is at a wall.
    pub fn fly(
        &mut self,
        from: Vec3,
        velocity: Vec3,
        delta: f32,
        (world, mask): (World, u32),
    ) -> (Vec3, bool) {
        let to = from + velocity * delta;
        let covers =
            |[start, end]: &[Vec3; 2]| start.distance(to) + to.distance(*end) <= start.distance(*end) + 1e-4;
        if mask == 0 || self.free_way.as_ref().is_some_and(covers) {
            return (to, false);
        }
        let far = to + velocity * FORESIGHT;
        let wall = runtime::with_world(world, |context| context.rays.wall(from, far, mask)).flatten();
        self.free_way = Some([from, wall.unwrap_or(far)]);
        wall.filter(|wall| wall.distance(from) <= to.distance(from)).map_or((to, false), |wall| (wall, true))
    }
}

/// Only its authority hurts it. This runs scripts.
pub(super) fn strike(victim: Found, hit: &IncomingHit, push: Vec3, world: World) -> Option<()> {
    let Some((horde, id)) = HordeId::of(victim.id) else {
        space::actor_node(victim.id)?.vitals()?.take_hit(hit.clone());
        let view = (push != Vec3::ZERO).then(|| NodeView::on(&*space::actor_node(victim.id)?))??;
        knock_back(view, push);
        return Some(());
    };
    runtime::with_world(world, |context| {
        hit.member
            .and_then(|attacker| actor_instance(attacker.id))
            .into_iter()
            .for_each(|node| context.watch(node));
        let mut sim = context.sim.borrow_mut();
        let horde = sim.horde_mut(horde).filter(|horde| !horde.is_remote)?;
        (horde.hit(id, hit.amount as f32, hit.payload.as_deref(), hit.member) && push != Vec3::ZERO)
            .then(|| horde.knock_back(id, push));
        Some(())
    })?
}
