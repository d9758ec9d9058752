//! Finds the places in one square where the middle of a body can be. This can be done on any thread.

use super::floor_plan::Block;
use super::piece::{Piece, PieceKind, Rect, Surface};
use super::silhouette::Silhouette;
use super::traveller::{Terrain, Traveller};
use crate::base::math::convex_hull;
use crate::world::nav::mesh::Polygons;
use glam::{Vec2, Vec3};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::Overlay;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::i_shape::int::shape::{IntContour, IntShapes};
use i_triangle::int::triangulatable::IntTriangulatable;
use std::sync::Arc;

/// Clipping is done in whole numbers, where no rounding can tangle an outline.
const STEPS_IN_A_METRE: f32 = 1024.0;
const FARTHEST_STEP: f32 = 2.5e8;
/// Floors that are this near to each other are joined, in metres.
pub(super) const FLOOR_GAP: f32 = 1.0 / 32.0;

pub(super) struct Chunk {
    pub area: Rect,
    /// Those that may touch it, or come near.
    pub blocks: Vec<Arc<Block>>,
    /// That of the plan.
    pub origin: Vec2,
}

impl Chunk {
    /// Measured from its lowest corner.
    pub fn bake(&self, traveller: &Traveller) -> Vec<(Surface, Polygons)> {
        let (body, pieces) = (traveller.silhouette, || self.blocks.iter().flat_map(|block| &block.pieces));
        let stops = |piece: &&Piece| match piece.kind {
            PieceKind::Solid(layers) => layers & traveller.mask != 0,
            PieceKind::OneWay(layers) => layers & traveller.mask != 0 && !traveller.is_in_side_view,
            PieceKind::Floor(_) => false,
        };
        let solids: Vec<_> =
            pieces().filter(stops).filter_map(|it| self.widened(it, Vec2::ZERO, body)).collect();
        let square = [self.area.corners().map(|corner| step(corner - self.area.min)).to_vec()];
        let free = Overlay::from_subj_and_clip(&square[..], &solids[..])
            .overlay(OverlayRule::Difference, FillRule::NonZero);
        let floors = match &traveller.terrain {
            Terrain::Anywhere | Terrain::Ledges(_) => return vec![(Surface::OPEN, triangles(&free))],
            Terrain::Floors => self.floors(pieces(), Vec2::ZERO),
            Terrain::Within(pieces) => self.floors(pieces.iter(), -self.origin),
        };
        let on_floor = |(surface, floor): (Surface, Vec<IntContour<i32>>)| {
            let mut overlay = Overlay::from_subj_and_clip(&free, &floor[..]);
            (surface, triangles(&overlay.overlay(OverlayRule::Intersect, FillRule::NonZero)))
        };
        floors.into_iter().map(on_floor).collect()
    }

    fn floors<'a>(
        &self,
        pieces: impl Iterator<Item = &'a Piece>,
        shift: Vec2,
    ) -> Vec<(Surface, Vec<IntContour<i32>>)> {
        let margin = Silhouette::around([Vec2::splat(FLOOR_GAP * 0.5)]);
        let mut floors: Vec<(Surface, Vec<_>)> = Vec::new();
        for piece in pieces {
            let PieceKind::Floor(surface) = piece.kind else { continue };
            let Some(outline) = self.widened(piece, shift, margin).filter(|_| surface.layers != 0) else {
                continue;
            };
            match floors.iter_mut().find(|floor| floor.0 == surface) {
                Some(floor) => floor.1.push(outline),
                None => floors.push((surface, vec![outline])),
            }
        }
        floors
    }

    /// `None` if that does not reach the square.
    fn widened(&self, piece: &Piece, shift: Vec2, by: Silhouette) -> Option<IntContour<i32>> {
        piece.bounds.moved(shift).grown(by.most()).overlaps(self.area).then_some(())?;
        let around = by.corners();
        let swept = |corner: &Vec2| {
            let corner = *corner + shift - self.area.min;
            around.map(|offset| ((corner + offset) * STEPS_IN_A_METRE).round() / STEPS_IN_A_METRE)
        };
        Some(convex_hull(piece.corners.iter().flat_map(swept)).into_iter().map(step).collect())
    }
}

fn step(point: Vec2) -> IntPoint<i32> {
    let steps = (point * STEPS_IN_A_METRE).round().clamp_length_max(FARTHEST_STEP);
    IntPoint::new(steps.x as i32, steps.y as i32)
}

fn triangles(shapes: &IntShapes<i32>) -> Polygons {
    let mesh = shapes.triangulate().into_delaunay().into_triangulation::<u32>();
    let in_metres = |point: &IntPoint<i32>| Vec3::new(point.x as f32, 0.0, point.y as f32) / STEPS_IN_A_METRE;
    let mut polygons = Polygons::new(mesh.points.iter().map(in_metres).collect());
    mesh.indices.chunks(3).for_each(|corners| polygons.push(corners.iter().copied()));
    polygons
}
