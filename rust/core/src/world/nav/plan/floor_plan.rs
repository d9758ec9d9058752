//! All pieces of a flat level, in blocks that change one at a time.

use super::piece::{Piece, PieceKind, Rect};
use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// The side of a cell of its index, in metres. A block that touches more cells than this is kept aside.
const CELL: f32 = 16.0;
const MOST_CELLS: usize = 256;
/// Whoever has missed more changes than this starts again.
const CHANGES_KEPT: usize = 4096;

/// The host chooses the numbers: a node, and a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId(pub u64, pub [i32; 2]);

pub(crate) struct Block {
    pub node: u64,
    pub bounds: Rect,
    pub pieces: Vec<Piece>,
    pub has_floor: bool,
}

#[derive(Default)]
pub struct FloorPlan {
    /// The pieces are measured from here. It moves when the whole level does.
    pub origin: Vec2,
    blocks: BTreeMap<BlockId, Arc<Block>>,
    cells: FxHashMap<IVec2, Vec<BlockId>>,
    large: BTreeSet<BlockId>,
    floor_blocks: usize,
    changes: VecDeque<Rect>,
    revision: usize,
}

impl FloorPlan {
    /// With no pieces, it is removed.
    pub fn set(&mut self, id: BlockId, mut pieces: Vec<Piece>) {
        pieces.dedup_by(|next, last| last.absorb(next));
        let old = self.blocks.get(&id).map_or(&[][..], |block| &block.pieces);
        if old == pieces {
            return;
        }
        self.changes.push_back(difference(old, &pieces));
        self.changes.drain(..self.changes.len().saturating_sub(CHANGES_KEPT));
        self.revision += 1;
        self.unlist(id);
        if !pieces.is_empty() {
            let has_floor = pieces.iter().any(|piece| matches!(piece.kind, PieceKind::Floor(_)));
            self.list(id, Block { node: id.0, bounds: bounds_of(&pieces), pieces, has_floor });
        }
    }

    /// All blocks of one node.
    pub fn remove_all(&mut self, node: u64) {
        let own = self.blocks.range(BlockId(node, [i32::MIN; 2])..=BlockId(node, [i32::MAX; 2]));
        own.map(|block| *block.0).collect::<Vec<_>>().into_iter().for_each(|id| self.set(id, Vec::new()));
    }

    fn list(&mut self, id: BlockId, block: Block) {
        match block.bounds.cells(CELL, MOST_CELLS) {
            Some(cells) => cells.for_each(|cell| self.cells.entry(cell).or_default().push(id)),
            None => _ = self.large.insert(id),
        }
        self.floor_blocks += usize::from(block.has_floor);
        self.blocks.insert(id, block.into());
    }

    fn unlist(&mut self, id: BlockId) {
        let Some(block) = self.blocks.remove(&id) else { return };
        for cell in block.bounds.cells(CELL, MOST_CELLS).into_iter().flatten() {
            let listed = self.cells.entry(cell).or_default();
            listed.retain(|other| *other != id);
            listed.is_empty().then(|| self.cells.remove(&cell));
        }
        self.large.remove(&id);
        self.floor_blocks -= usize::from(block.has_floor);
    }

    /// Whether the game has marked any ground as walkable.
    pub(super) fn has_floors(&self) -> bool {
        self.floor_blocks > 0
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Block> + Clone {
        self.blocks.values().map(|block| &**block)
    }

    pub(crate) fn blocks_in(&self, area: Rect) -> Vec<Arc<Block>> {
        let mut ids: Vec<BlockId> = match area.cells(CELL, self.blocks.len()) {
            Some(cells) => {
                cells.filter_map(|cell| self.cells.get(&cell)).flatten().chain(&self.large).copied().collect()
            }
            None => self.blocks.keys().copied().collect(),
        };
        ids.sort_unstable();
        ids.dedup();
        ids.iter().map(|id| &self.blocks[id]).filter(|block| block.bounds.overlaps(area)).cloned().collect()
    }

    pub(crate) fn revision(&self) -> usize {
        self.revision
    }

    /// `None` if that is too long ago.
    pub(crate) fn changes_since(&self, revision: usize) -> Option<impl Iterator<Item = Rect>> {
        Some(self.changes.range(self.changes.len().checked_sub(self.revision - revision)?..).copied())
    }
}

fn bounds_of(pieces: &[Piece]) -> Rect {
    pieces.iter().map(|piece| piece.bounds).fold(Rect::EMPTY, Rect::union)
}

/// Round the pieces between those that both lists begin and end with.
fn difference(old: &[Piece], new: &[Piece]) -> Rect {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    bounds_of(&old[..old.len() - end]).union(bounds_of(&new[..new.len() - end]))
}
