//! What an animal likes about a place, apart from being far from its hunters.

use super::distances::Table;
use super::graph::Graph;
use crate::base::math::flat;
use crate::base::random::Random;
use crate::tactics::flee::context::FleeContext;
use crate::tactics::query::PositionQuery;
use crate::world::rays::Rays;
use crate::world::spatial::Crowd;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// Prices of a metre. A hunter at 5 m costs about 0.04, and one at 2 m about 0.25.
const NOISE: f32 = 0.1;
const EXPOSURE: f32 = 0.5;
const COMPANY: f32 = 0.15;
/// How long one pattern of noise lasts, in seconds, and the size of the ground that it favours, in metres.
const NOISE_TIME: f32 = 5.0;
const NOISE_SIZE: f32 = 8.0;
/// Others within this many metres are company.
const HERD_RADIUS: f32 = 8.0;
const MOST_MATES: usize = 6;
/// How far a threat moves before what it can see is looked at again, in metres.
const STALE_VIEW: f32 = 1.5;

/// The metres of running that it is worth for cover to be a metre further from the threat.
const COVER_AWAY_WEIGHT: f32 = 0.5;

#[derive(Default)]
pub(super) struct CostModifiers {
    noise: u64,
    noise_left: f32,
    /// Each with its place and its velocity over the animal's own speed.
    mates: [Option<(Vec2, Vec2)>; MOST_MATES],
    cover: Option<Vec2>,
    viewpoint: Vec3,
    exposed: FxHashMap<u32, bool>,
}

impl CostModifiers {
    /// Call before each plan.
    pub fn refresh(&mut self, context: &FleeContext, elapsed: f32, random: &mut Random, crowd: &Crowd) {
        self.noise_left -= elapsed;
        if self.noise_left <= 0.0 {
            (self.noise, self.noise_left) = (random.seed(), NOISE_TIME);
        }
        self.mates = [None; MOST_MATES];
        if context.config.flee.scatters {
            let (mut slots, speed) = (self.mates.iter_mut(), context.planning_speed());
            crowd.for_each_near(flat(context.body.origin), HERD_RADIUS, |other, _| {
                if other.id != context.body.id
                    && other.target.is_none()
                    && let Some(slot) = slots.next()
                {
                    *slot = Some((other.at, other.velocity / speed));
                }
            });
        }
        let eyes = context.nearest.eyes();
        if eyes.distance(self.viewpoint) > STALE_VIEW {
            self.viewpoint = eyes;
            self.forget_cover();
        }
    }

    /// Picks a hidden place that is near, and not towards the threat. The search is too narrow to
    /// come upon one by chance.
    pub fn find_cover(&mut self, around: &Table, graph: &Graph, context: &FleeContext, rays: &mut dyn Rays) {
        let threat = flat(self.viewpoint);
        let patches = around.iter().filter(|(node, _)| graph.node(*node).patch == *node);
        let cover = PositionQuery::over(patches)
            .filter(|(node, _)| !self.is_exposed(*node, graph, context, rays))
            .score(|(node, distance)| COVER_AWAY_WEIGHT * graph.node(*node).at.distance(threat) - distance)
            .best();
        self.cover = cover.map(|(node, _)| graph.node(node).at);
    }

    pub fn forget_cover(&mut self) {
        self.exposed.clear();
    }

    pub fn is_exposed(
        &mut self,
        node: u32,
        graph: &Graph,
        context: &FleeContext,
        rays: &mut dyn Rays,
    ) -> bool {
        *self.exposed.entry(node).or_insert_with(|| {
            let chest = graph.node(node).spot.at + Vec3::Y * context.body.shape.height * 0.5;
            rays.is_clear(self.viewpoint, chest, context.config.senses.sight_mask)
        })
    }

    /// The price of a metre at a node, `length` into the escape.
    pub fn price(
        &mut self,
        node: u32,
        length: f32,
        graph: &Graph,
        context: &FleeContext,
        rays: &mut dyn Rays,
    ) -> f32 {
        let (at, config) = (graph.node(node).at, &context.config.flee);
        let cell = (at / NOISE_SIZE).floor().as_i64vec2();
        let scrambled = (self.noise ^ (cell.x * 73_856_093 + cell.y * 19_349_663) as u64)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let noise = (scrambled >> 40) as f32 / (1 << 24) as f32;
        let company = self
            .mates
            .iter()
            .flatten()
            .map(|(start, pace)| (1.0 - at.distance(*start + *pace * length) / HERD_RADIUS).max(0.0));
        let shared = NOISE * config.unpredictability * noise + COMPANY * company.sum::<f32>();
        match self.cover.filter(|_| config.hides) {
            Some(cover) if self.is_exposed(node, graph, context, rays) => {
                shared + EXPOSURE * (1.0 + at.distance(cover))
            }
            _ => shared,
        }
    }
}
