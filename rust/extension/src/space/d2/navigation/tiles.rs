//! Reads the collision and navigation polygons of a `TileMapLayer` into the plan of its level. The engine does not say
//! which tile has changed, so squares of tiles are compared in turn.

use super::parts::{Site, floor_outlines, motion};
use crate::space::d2::convert::to_ground;
use crate::support::scene;
use enemy_ai_core::world::nav::plan::{BlockId, Piece, PieceKind, Surface};
use glam::{IVec2, Vec2};
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Bound;

pub(super) const SQUARE_TILES: i32 = 16;
const TILE_COUNT: usize = (SQUARE_TILES * SQUARE_TILES) as usize;
/// More changes than this in one square are a new part of the level, which is followed to its edges at once.
const FEW_CHANGES: usize = 8;
/// For those who can wait, a layer gives the plan this many pieces in a tick, or what it takes to be done in so many ticks.
const PIECES_IN_A_TICK: usize = 4096;
const MOST_TICKS: usize = 16;
/// The bits of an alternative tile that mirror it.
const FLIP_H: u16 = 1 << 12;
const FLIP_V: u16 = 1 << 13;
const TRANSPOSE: u16 = 1 << 14;
const CHANGED: &str = "changed";

/// Its source, its two coordinates in the atlas, and its alternative.
type Tile = [u16; 4];
const NO_TILE: Tile = [u16::MAX; 4];
type Key = [i32; 2];
/// `None` has no tiles.
type Square = Option<Box<[Tile; TILE_COUNT]>>;

/// All that its pieces depend on, but for its tiles.
#[derive(PartialEq)]
struct Settings {
    pose: Transform2D,
    tile_set: Gd<TileSet>,
    collides: bool,
    has_floors: bool,
}

pub(super) struct Tiles {
    layer: Gd<TileMapLayer>,
    /// `None` while it makes no difference to anyone.
    settings: Option<Settings>,
    /// It gets a mark when the tile set is edited. A listener of our own would not survive a reload in the editor.
    listener: Option<Gd<RefCounted>>,
    /// For each tile that is in use, in pixels from the middle of its cell.
    pieces: FxHashMap<Tile, Vec<Piece>>,
    /// Those that have had tiles, and their neighbours.
    squares: BTreeMap<Key, Square>,
    /// Those that have been read, and that the plan has yet to get.
    undrawn: Vec<Key>,
    pieces_in_a_tick: usize,
    last_square: Option<Key>,
    turns: i32,
}

fn key_of(cell: Vector2i) -> (Key, usize) {
    let (cell, side) = (IVec2::new(cell.x, cell.y), IVec2::splat(SQUARE_TILES));
    let within = cell.rem_euclid(side);
    (cell.div_euclid(side).to_array(), (within.y * SQUARE_TILES + within.x) as usize)
}

fn cell_of([x, y]: Key, index: usize) -> Vector2i {
    Vector2i::new(
        x * SQUARE_TILES + index as i32 % SQUARE_TILES,
        y * SQUARE_TILES + index as i32 / SQUARE_TILES,
    )
}

fn around([x, y]: Key) -> [Key; 9] {
    std::array::from_fn(|index| [x + index as i32 % 3 - 1, y + index as i32 / 3 - 1])
}

impl Tiles {
    pub fn new(layer: Gd<TileMapLayer>) -> Self {
        Self {
            layer,
            settings: None,
            listener: None,
            pieces: FxHashMap::default(),
            squares: BTreeMap::new(),
            undrawn: Vec::new(),
            pieces_in_a_tick: 0,
            last_square: None,
            turns: 0,
        }
    }

    /// Whether it has walls or floors.
    pub fn counts(&self) -> bool {
        self.settings.is_some()
    }

    pub fn square_count(&self) -> usize {
        self.squares.len()
    }

    /// In metres.
    pub fn tile_size(&self) -> Option<f32> {
        let Settings { pose, tile_set, .. } = self.settings.as_ref()?;
        Some(to_ground(pose.basis_xform(tile_set.get_tile_size().to_vector2())).abs().max_element())
            .filter(|size| size.is_normal())
    }

    pub fn motion(&self) -> Option<Vector2> {
        motion(&self.layer, self.settings.as_ref()?.pose)
    }

    pub fn accept_motion(&mut self) {
        self.settings.iter_mut().for_each(|settings| settings.pose = self.layer.get_global_transform());
    }

    fn read_settings(&self, map: Rid) -> Option<Settings> {
        let layer = Some(&self.layer).filter(|layer| scene::is_in_tree(*layer) && layer.is_enabled())?;
        let tile_set = layer.get_tile_set()?;
        let collides = tile_set.get_physics_layers_count() > 0 && layer.is_collision_enabled();
        let has_floors = tile_set.get_navigation_layers_count() > 0
            && layer.is_navigation_enabled()
            && layer.get_navigation_map() == map;
        let pose = Some(layer.get_global_transform())
            .filter(|pose| pose.determinant().is_normal() && pose.is_finite())?;
        (collides || has_floors).then_some(Settings { pose, tile_set, collides, has_floors })
    }

    /// Compares so many squares, and one by a place in the world's pixels.
    pub fn update(&mut self, count: usize, near: Option<Vector2>, site: &mut Site) {
        let settings = self.read_settings(site.map);
        // One that has no tiles yet may get them anywhere.
        if settings != self.settings
            || self.listener.as_ref().is_some_and(|listener| listener.has_meta(CHANGED))
            || self.squares.is_empty() && settings.is_some()
        {
            self.settings = settings;
            return self.read_all();
        }
        for _ in 0..count {
            let rest = self
                .squares
                .range((self.last_square.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
            self.last_square = rest.chain(&self.squares).map(|square| *square.0).next();
            self.last_square.into_iter().for_each(|key| self.compare(key, site));
        }
        self.turns = (self.turns + 1) % 9;
        if let Some(key) = near.filter(|_| self.squares.len() > count * 9).and_then(|at| self.key_at(at)) {
            self.compare(around(key)[self.turns as usize], site);
        }
    }

    fn key_at(&self, at: Vector2) -> Option<Key> {
        let local =
            Some(self.settings.as_ref()?.pose.affine_inverse() * at).filter(|at| at.length() < 1e8)?;
        self.layer.is_instance_valid().then(|| key_of(self.layer.local_to_map(local)).0)
    }

    /// With `always`, their pieces are made again even if no tile has changed.
    pub fn read_around(&mut self, at: Vector2, always: bool, site: &mut Site) {
        for key in self.key_at(at).map(around).into_iter().flatten() {
            if always { _ = self.draw(key, site) } else { self.compare(key, site) }
        }
    }

    fn read_all(&mut self) {
        self.listener = self.settings.as_mut().map(|settings| {
            let listener = RefCounted::new_gd();
            settings.tile_set.connect(CHANGED, &listener.callable("set_meta").bind(vslice![CHANGED, true]));
            listener
        });
        let is_first = self.squares.is_empty();
        self.pieces.clear();
        self.squares.values_mut().for_each(|square| *square = None);
        // After a version, each cell is six numbers of two bytes: its place, and then its tile.
        let bytes =
            self.settings.as_ref().map(|_| self.layer.get_tile_map_data_as_array()).unwrap_or_default();
        let records = bytes.as_slice().get(2..).unwrap_or_default().as_chunks::<12>().0;
        for record in records {
            let [x, y, tile @ ..]: [u16; 6] =
                std::array::from_fn(|index| u16::from_le_bytes([record[index * 2], record[index * 2 + 1]]));
            let (key, index) = key_of(Vector2i::new((x as i16).into(), (y as i16).into()));
            self.squares.entry(key).or_default().get_or_insert_with(|| [NO_TILE; TILE_COUNT].into())[index] =
                tile;
        }
        // One that is read again and again, as when it moves, would otherwise never be done.
        self.pieces_in_a_tick =
            if is_first { PIECES_IN_A_TICK.max(records.len() / MOST_TICKS) } else { usize::MAX };
        self.undrawn = self.squares.keys().rev().copied().collect();
    }

    /// Whether the plan has all that has been read.
    pub fn is_drawn(&self) -> bool {
        self.undrawn.is_empty()
    }

    /// Gives the plan all that has been read, or one tick's share of it.
    pub fn draw_rest(&mut self, can_wait: bool, site: &mut Site) {
        let mut drawn = 0;
        while let Some(key) = self.undrawn.pop_if(|_| !can_wait || drawn <= self.pieces_in_a_tick) {
            drawn += self.draw(key, site);
        }
    }

    fn compare(&mut self, key: Key, site: &mut Site) {
        let mut due = vec![key];
        while let Some(key) = due.pop().filter(|_| self.settings.is_some() && self.layer.is_instance_valid())
        {
            let layer: &TileMapLayer = &self.layer;
            let now: [Tile; TILE_COUNT] = std::array::from_fn(|index| {
                let cell = cell_of(key, index);
                let Ok(source) = u16::try_from(layer.get_cell_source_id(cell)) else { return NO_TILE };
                let atlas = layer.get_cell_atlas_coords(cell);
                [source, atlas.x as u16, atlas.y as u16, layer.get_cell_alternative_tile(cell) as u16]
            });
            let known = self.squares.get(&key).and_then(Option::as_deref).unwrap_or(&[NO_TILE; TILE_COUNT]);
            let changes = now.iter().zip(known).filter(|(now, known)| now != known).count();
            if changes > 0 {
                self.squares.insert(key, Some(now.into()));
                self.draw(key, site);
                due.extend(around(key).into_iter().filter(|other| changes > FEW_CHANGES && *other != key));
            }
        }
    }

    /// Gives the plan the pieces of one square, and returns their number.
    fn draw(&mut self, key: Key, site: &mut Site) -> usize {
        let (mut all, settings) =
            (Vec::new(), self.settings.as_ref().filter(|_| self.layer.is_instance_valid()));
        if let Some((Some(tiles), settings)) = self.squares.get(&key).zip(settings) {
            for (index, tile) in tiles.iter().enumerate().filter(|tile| *tile.1 != NO_TILE) {
                let cell = cell_of(key, index);
                let own = self
                    .pieces
                    .entry(*tile)
                    .or_insert_with(|| pieces_of(&self.layer, (cell, tile[3]), settings));
                let middle = if own.is_empty() { continue } else { self.layer.map_to_local(cell) };
                let place =
                    |corner: Vec2| to_ground(settings.pose * (middle + Vector2::new(corner.x, corner.y)));
                all.extend(own.iter().filter_map(|piece| piece.mapped(place)));
            }
            around(key).into_iter().for_each(|key| _ = self.squares.entry(key).or_default());
        }
        // Rows of like pieces are joined.
        all.sort_by_key(|piece| matches!(piece.kind, PieceKind::Floor(_)));
        let count = all.len();
        site.set(BlockId(self.layer.instance_id_unchecked().to_i64() as u64, key), all);
        count
    }
}

fn pieces_of(layer: &TileMapLayer, (cell, alternative): (Vector2i, u16), settings: &Settings) -> Vec<Piece> {
    let Settings { tile_set, collides, has_floors, .. } = settings;
    // The engine complains of a tile that its set lacks.
    let (source, atlas) = (layer.get_cell_source_id(cell), layer.get_cell_atlas_coords(cell));
    let source = tile_set.has_source(source).then(|| tile_set.get_source(source)).flatten();
    let exists = source.is_some_and(|it| {
        it.has_tile(atlas) && it.has_alternative_tile(atlas, (alternative % FLIP_H).into())
    });
    let Some(data) = exists.then(|| layer.get_cell_tile_data(cell)).flatten() else { return Vec::new() };
    let mut outlines = Vec::new();
    for index in (0..tile_set.get_physics_layers_count()).filter(|_| *collides) {
        let layers = tile_set.get_physics_layer_collision_layer(index);
        for polygon in 0..data.get_collision_polygons_count(index) {
            let is_one_way = data.is_collision_polygon_one_way(index, polygon);
            let kind = if is_one_way { PieceKind::OneWay(layers) } else { PieceKind::Solid(layers) };
            outlines.push((data.get_collision_polygon_points(index, polygon).to_vec(), kind));
        }
    }
    for index in (0..tile_set.get_navigation_layers_count()).filter(|_| *has_floors) {
        let kind = PieceKind::Floor(Surface {
            layers: tile_set.get_navigation_layer_layers(index),
            ..Surface::OPEN
        });
        outlines.extend(
            data.get_navigation_polygon(index)
                .iter()
                .flat_map(|it| floor_outlines(it))
                .map(|outline| (outline, kind)),
        );
    }
    let sign = |flip: u16| if alternative & flip == 0 { 1.0 } else { -1.0 };
    let mirrored = |Vector2 { x, y }| {
        (if alternative & TRANSPOSE == 0 { Vec2::new(x, y) } else { Vec2::new(y, x) })
            * Vec2::new(sign(FLIP_H), sign(FLIP_V))
    };
    let filled = |(outline, kind): (Vec<Vector2>, _)| {
        Piece::filling(&outline.into_iter().map(mirrored).collect::<Vec<_>>(), kind)
    };
    outlines.into_iter().flat_map(filled).collect()
}
