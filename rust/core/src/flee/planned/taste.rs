//! What an animal likes about a place, apart from being far from its hunters.

use super::distances::Table;
use super::graph::Graph;
use crate::flee::Peril;
use crate::math::flat;
use crate::motion::Crowd;
use crate::random::Random;
use crate::senses::Rays;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// Prices of a metre. A hunter at 5 m costs about 0.04, and one at 2 m about 0.25.
const WHIM: f32 = 0.1;
const EXPOSURE: f32 = 0.5;
const COMPANY: f32 = 0.15;
/// How long a whim lasts, in seconds, and the size of the ground that it favours, in metres.
const WHIM_TIME: f32 = 5.0;
const WHIM_SIZE: f32 = 8.0;
const HERD_RADIUS: f32 = 8.0;
const MOST_MATES: usize = 6;
/// How far a threat moves before what it can see is looked at again.
const STALE_VIEW: f32 = 1.5;

#[derive(Default)]
pub(super) struct Taste {
    whim: u64,
    whim_left: f32,
    /// Each with its place and its velocity over the animal's own speed.
    mates: [Option<(Vec2, Vec2)>; MOST_MATES],
    cover: Option<Vec2>,
    viewpoint: Vec3,
    exposed: FxHashMap<u32, bool>,
}

impl Taste {
    /// Call before each plan.
    pub fn refresh(&mut self, peril: &Peril, elapsed: f32, random: &mut Random, crowd: &Crowd) {
        self.whim_left -= elapsed;
        if self.whim_left <= 0.0 {
            (self.whim, self.whim_left) = (random.seed(), WHIM_TIME);
        }
        self.mates = [None; MOST_MATES];
        if peril.rules.flee.scatters {
            let (mut slots, speed) = (self.mates.iter_mut(), peril.speed.max(0.1));
            crowd.for_each_near(flat(peril.body.origin), HERD_RADIUS, |other, _| {
                if other.id != peril.body.id
                    && other.quarry.is_none()
                    && let Some(slot) = slots.next()
                {
                    *slot = Some((other.at, other.velocity / speed));
                }
            });
        }
        let eyes = peril.nearest.eyes();
        if eyes.distance(self.viewpoint) > STALE_VIEW {
            self.viewpoint = eyes;
            self.forget_cover();
        }
    }

    /// Picks a hidden place that is near, and not towards the threat. The search is too narrow to
    /// come upon one by chance.
    pub fn find_cover(&mut self, around: &Table, graph: &Graph, peril: &Peril, rays: &mut dyn Rays) {
        let mut best = (None, f32::MAX);
        for (node, distance) in around.iter().filter(|(node, _)| graph.node(*node).patch == *node) {
            let at = graph.node(node).at;
            let effort = distance - 0.5 * at.distance(flat(self.viewpoint));
            if effort < best.1 && !self.is_exposed(node, graph, peril, rays) {
                best = (Some(at), effort);
            }
        }
        self.cover = best.0;
    }

    pub fn forget_cover(&mut self) {
        self.exposed.clear();
    }

    pub fn is_exposed(&mut self, node: u32, graph: &Graph, peril: &Peril, rays: &mut dyn Rays) -> bool {
        *self.exposed.entry(node).or_insert_with(|| {
            let chest = graph.node(node).spot.at + Vec3::Y * peril.body.shape.height * 0.5;
            rays.is_clear(self.viewpoint, chest, peril.rules.senses.sight_mask)
        })
    }

    /// The price of a metre at a node, `length` into the flight.
    pub fn price(
        &mut self,
        node: u32,
        length: f32,
        graph: &Graph,
        peril: &Peril,
        rays: &mut dyn Rays,
    ) -> f32 {
        let (at, rules) = (graph.node(node).at, &peril.rules.flee);
        let cell = (at / WHIM_SIZE).floor().as_i64vec2();
        let scrambled = (self.whim ^ (cell.x * 73_856_093 + cell.y * 19_349_663) as u64)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let whim = (scrambled >> 40) as f32 / (1 << 24) as f32;
        let company = self
            .mates
            .iter()
            .flatten()
            .map(|(start, pace)| (1.0 - at.distance(*start + *pace * length) / HERD_RADIUS).max(0.0));
        let shared = WHIM * rules.unpredictability * whim + COMPANY * company.sum::<f32>();
        match self.cover.filter(|_| rules.hides) {
            Some(cover) if self.is_exposed(node, graph, peril, rays) => {
                shared + EXPOSURE * (1.0 + at.distance(cover))
            }
            _ => shared,
        }
    }
}
