//! Where there is ground, by rays, while a map has no navmesh.

use crate::base::math::{at_height, flat};
use crate::world::rays::Rays;
use glam::{IVec2, IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// The ground is sampled on a grid of this many metres, from this far above a storey to this far below.
const SPACING: f32 = 0.5;
const REACH: (f32, f32) = (1.2, 1.5);
/// A body stops this many metres before the last sample, so that a nudge does not push it off.
const MARGIN: f32 = 0.35;
/// A sample is taken again after so many ticks, and so many are in one tick.
const TRUSTED_TICKS: u32 = 120;
const RENEWALS: u32 = 32;
const MOST_SAMPLES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct BareGround {
    /// By place and collision mask: whether there is ground, and the tick of the ray.
    samples: FxHashMap<(IVec3, u32), (bool, u32)>,
    tick: u32,
    renewals_left: u32,
}

impl BareGround {
    pub fn begin_tick(&mut self) {
        (self.tick, self.renewals_left) = (self.tick.wrapping_add(1), RENEWALS);
        if self.samples.len() > MOST_SAMPLES {
            self.samples.clear();
        }
    }

    /// As much of a step as leads no further over an edge. Where nothing has a collider, that is all of it.
    pub fn limit(&mut self, feet: Vec3, step: Vec2, mask: u32, rays: &mut dyn Rays) -> Vec2 {
        if step == Vec2::ZERO {
            return step;
        }
        let mut support = |step: Vec2| self.support(feet + at_height(step, 0.0), mask.max(1), rays);
        let least = support(Vec2::ZERO) - 1e-4;
        [step, step.with_y(0.0), step.with_x(0.0)]
            .into_iter()
            .find(|step| {
                support(*step + step.map(|part| f32::from(part != 0.0) * MARGIN.copysign(part))) >= least
            })
            .unwrap_or_default()
    }

    /// 1 with ground all round, and less towards a sample that has none.
    fn support(&mut self, feet: Vec3, mask: u32, rays: &mut dyn Rays) -> f32 {
        let place = flat(feet) / SPACING;
        let weighed = |offset: IVec2| {
            let corner = place.floor().as_ivec2() + offset;
            let weight = (1.0 - (corner.as_vec2() - place).abs()).element_product();
            weight
                * f32::from(self.has_ground(
                    IVec3::new(corner.x, feet.y.round() as i32, corner.y),
                    mask,
                    rays,
                ))
        };
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(weighed).iter().sum()
    }

    fn has_ground(&mut self, sample: IVec3, mask: u32, rays: &mut dyn Rays) -> bool {
        match self.samples.get(&(sample, mask)) {
            Some((known, tick))
                if self.tick.wrapping_sub(*tick) < TRUSTED_TICKS || self.renewals_left == 0 =>
            {
                return *known;
            }
            Some(_) => self.renewals_left -= 1,
            None => {}
        }
        let at = sample.as_vec3() * Vec3::new(SPACING, 1.0, SPACING);
        let has_ground = rays.obstacle(at + Vec3::Y * REACH.0, at - Vec3::Y * REACH.1, mask).is_some();
        self.samples.insert((sample, mask), (has_ground, self.tick));
        has_ground
    }
}
