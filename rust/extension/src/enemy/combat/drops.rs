//! Where the things that a body drops come to lie.

use crate::enemy::view::NodeView;
use crate::runtime;
use crate::space::{MapKey, Rays, Spatial, World};
use enemy_ai_core::base::math::{at_height, flat};
use enemy_ai_core::config::Config;
use glam::{Vec2, Vec3};

// All in metres.
/// The ground is looked for this far above and below a place, and this far below a flier.
const GROUND_REACH: (f32, f32) = (0.3, 1.0);
const LONGEST_FALL: f32 = 100.0;
/// With no navmesh, a piece keeps this far from a wall.
const WALL_GAP: f32 = 0.3;

/// What is known at the moment of death. The body may be gone by the time that physics can be asked.
pub struct Drops {
    world: World,
    mask: u32,
    colliders: Vec<godot::builtin::Rid>,
    from: Vec3,
    /// How far that is above the body's feet.
    lift: f32,
    flies: bool,
    /// How far each rolls aside, and its place on the navmesh.
    pieces: Vec<(Vec2, Option<Vec3>)>,
}

impl Drops {
    pub fn new(body: &Spatial, from: Vec3, offsets: Vec<Vec2>) -> Option<Self> {
        let (view, space, feet) = (NodeView::on(body), body.space(), body.measure().feet(body.position()?));
        let rolled = |aside| from - feet + at_height(aside, 0.0);
        let floor =
            |aside| view.as_ref()?.agent.in_simulation(|sim, id| sim.floor_for_drop(id, flat(rolled(aside))));
        Some(Self {
            world: body.world()?,
            mask: space.collision_mask(body).unwrap_or(1).max(1),
            colliders: space.colliders_in(body),
            from,
            lift: from.y - feet.y,
            flies: view.as_ref().is_some_and(|view| view.profile().config.motion.flies()),
            pieces: offsets.into_iter().map(|aside| (aside, floor(aside))).collect(),
        })
    }

    /// For a member of a horde who has died here. `lift` is how far above its feet the pieces are let go.
    pub fn of_member(
        horde: &Spatial,
        config: &Config,
        (map, mask): (&MapKey, u32),
        (feet, lift): (Vec3, f32),
        offsets: Vec<Vec2>,
    ) -> Option<Self> {
        let world = horde.world()?;
        let pieces = runtime::with_world(world, |context| {
            let map = context.map(map).id();
            let floor = |aside| context.sim.borrow_mut().floor_for_drop_at((feet, aside), None, map, config);
            offsets.into_iter().map(|aside| (aside, floor(aside))).collect()
        })?;
        Some(Self {
            world,
            mask: mask.max(1),
            colliders: Vec::new(),
            from: feet + Vec3::Y * lift,
            lift,
            flies: config.motion.flies(),
            pieces,
        })
    }

    pub fn places(&self) -> Option<Vec<Vec3>> {
        let mut rays = self.world.space.rays(self.world)?;
        rays.reach_space();
        self.colliders.iter().for_each(|own| rays.see_through(*own));
        Some(self.pieces.iter().map(|(aside, floor)| self.place(*aside, *floor, &mut *rays)).collect())
    }

    fn place(&self, aside: Vec2, floor: Option<Vec3>, rays: &mut dyn Rays) -> Vec3 {
        let (feet, up) = (self.from - Vec3::Y * self.lift, Vec3::Y * GROUND_REACH.0);
        let at = floor.unwrap_or_else(|| {
            let (direction, length) = at_height(aside, 0.0).normalize_and_length();
            let wall = (length > 0.0)
                .then(|| rays.wall(feet + up, feet + up + direction * (length + WALL_GAP), self.mask))
                .flatten();
            feet + direction * wall.map_or(length, |wall| (wall.distance(feet + up) - WALL_GAP).max(0.0))
        });
        let depth = if self.flies && floor.is_none() { LONGEST_FALL } else { GROUND_REACH.1 };
        let unmeasured = if (at.y - feet.y).abs() < GROUND_REACH.1 { at.with_y(feet.y) } else { at };
        rays.wall(at + up, at - Vec3::Y * depth, self.mask).unwrap_or(unmeasured) + Vec3::Y * self.lift
    }
}
