//! Shadows and bushes, in which a body is harder to see.

use crate::base::body::Shape;
use crate::base::math::Bounds;
use crate::rules::damage::AreaPart;
use crate::world::spatial::Bvh;
use glam::Vec3;
use std::collections::BTreeMap;

/// An enemy that bumps into someone finds them. At 0 they could stab it from there for ever.
const LEAST_VISIBILITY: f32 = 0.01;
/// A body is in a shape that touches its middle line, between its feet and this height in metres.
const LINE_HEIGHT: f32 = 1.0;

#[derive(Default)]
pub struct Shades {
    /// By the host's numbers.
    areas: BTreeMap<u64, (f32, Vec<AreaPart>)>,
    parts: Vec<(f32, AreaPart)>,
    tree: Bvh,
    is_indexed: bool,
}

impl Shades {
    /// With no parts, it is removed.
    pub fn set(&mut self, id: u64, visibility: f32, parts: Vec<AreaPart>) {
        let area = (!parts.is_empty()).then_some((visibility.max(LEAST_VISIBILITY), parts));
        if self.areas.get(&id) != area.as_ref() {
            self.areas.remove(&id);
            self.areas.extend(area.map(|area| (id, area)));
            self.is_indexed = false;
        }
    }

    pub fn index(&mut self) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.parts.clear();
            self.parts.extend(
                self.areas
                    .values()
                    .flat_map(|(visibility, parts)| parts.iter().map(|part| (*visibility, *part))),
            );
            self.tree.rebuild(self.parts.iter().map(|part| part.1.bounds()).zip(0..));
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// From 0 to 1. Where areas overlap, the darkest counts.
    pub fn visibility_at(&self, feet: Vec3) -> f32 {
        let (line, mut least) = (Shape::round(0.0, LINE_HEIGHT), 1.0_f32);
        self.tree.for_each_overlapping(&Bounds::around([feet, feet + Vec3::Y * LINE_HEIGHT]), |index| {
            let (visibility, part) = &self.parts[index as usize];
            if part.gap(feet, &line) <= 0.0 {
                least = least.min(*visibility);
            }
        });
        least
    }
}
