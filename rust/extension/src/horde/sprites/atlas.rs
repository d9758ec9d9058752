//! Copies the frames that a horde uses into cells of one size. Frames may come from many files, and a sheet's neighbours
//! must not bleed into each other.

use crate::animation::{AttackCue, Picture, Settings, SpriteTable};
use crate::horde::view::{HordeView, Looks};
use crate::support::convert::texture;
use crate::support::report;
use enemy_ai_core::animation::ClipRole;
use enemy_ai_core::horde::{Clips, SpriteCell, SpriteSet};
use godot::classes::image::Format;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, AtlasTexture, Image, Shader, ShaderMaterial, Texture2D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// In pixels.
const BORDER: i32 = 2;
const LONGEST_SIDE: i32 = 8192;
const DISC_SIZE: i32 = 32;
const DISC_COLOR: Color = Color::from_rgb(0.8, 0.3, 0.25);

pub(super) struct Atlas {
    pub set: SpriteSet,
    pub texture: Gd<Texture2D>,
    pub material: Gd<ShaderMaterial>,
    pub quad: Gd<ArrayMesh>,
    /// No corner of a sprite is further from its position, in pixels.
    pub reach: f32,
}

/// A part of an image, and where that lies in a frame of some size.
struct Frame {
    image: Gd<Image>,
    region: Rect2i,
    margin: Vector2i,
    size: Vector2i,
}

/// Each texture is read back from the graphics card once.
type Images = FxHashMap<InstanceId, Option<Gd<Image>>>;

fn frame_of(texture: Gd<Texture2D>, images: &mut Images) -> Option<Frame> {
    let size = texture.get_size().to_vector2i();
    if let Ok(part) = texture.clone().try_cast::<AtlasTexture>() {
        let whole = frame_of(part.get_atlas()?, images)?;
        let Rect2i { position, size: cut } = part.get_region().to_rect2i();
        let region = Rect2i::new(
            whole.region.position + position,
            if cut == Vector2i::ZERO { whole.region.size } else { cut },
        );
        return Some(Frame { region, margin: part.get_margin().position.to_vector2i(), size, ..whole });
    }
    let read = || {
        let mut image = texture.get_image()?.duplicate_resource();
        (image.decompress() == godot::global::Error::OK || !image.is_compressed()).then_some(())?;
        image.clear_mipmaps();
        image.convert(Format::RGBA8);
        Some(image)
    };
    let image = images.entry(texture.instance_id()).or_insert_with(read).clone()?;
    Some(Frame { region: Rect2i::new(Vector2i::ZERO, image.get_size()), image, margin: Vector2i::ZERO, size })
}

fn disc() -> Option<Frame> {
    let (mut image, size) =
        (Image::create_empty(DISC_SIZE, DISC_SIZE, false, Format::RGBA8)?, Vector2i::splat(DISC_SIZE));
    for pixel in (0..DISC_SIZE * DISC_SIZE).map(|index| Vector2i::new(index % DISC_SIZE, index / DISC_SIZE)) {
        let distance =
            (pixel.to_vector2() * 2.0 + Vector2::ONE).distance_to(size.to_vector2()) / DISC_SIZE as f32;
        (distance <= 1.0).then(|| {
            image.set_pixelv(pixel, if distance > 0.85 { DISC_COLOR.darkened(0.6) } else { DISC_COLOR })
        });
    }
    Some(Frame { image, region: Rect2i::new(Vector2i::ZERO, size), margin: Vector2i::ZERO, size })
}

impl Atlas {
    /// Frames that cannot be used give a warning and a disc of this radius, in pixels.
    pub fn bake(view: &HordeView, radius: f32) -> Option<Self> {
        let looks = view.settings.borrow().looks.clone();
        let own = looks.sprite_frames.is_some().then(|| Self::of_frames(view, &looks));
        let complain = |problem: &&str| {
            report::warn(view.node_id, &format!("it shows discs, because its sprite_frames {problem}."))
        };
        own.and_then(|own| own.inspect_err(complain).ok()).or_else(|| {
            let set = SpriteSet { clips: Clips::default(), cells: vec![Default::default()] };
            Self::pack(set, &[Some(disc()?)], (Vector2::ZERO, radius * 2.0 / DISC_SIZE as f32))
        })
    }

    fn of_frames(view: &HordeView, looks: &Looks) -> Result<Self, &'static str> {
        let (mut settings, names) = (Settings::usual(), view.settings.borrow().clip_names.clone());
        for (role, name) in ClipRole::ALL.iter().zip(&mut settings.names) {
            *name = names.get(role.usual_name()).unwrap_or(name.clone());
        }
        let wanted =
            (&AttackCue::all_of(&view.profile())[..], &view.horde.with(|horde| horde.spot_clips.clone())[..]);
        let table =
            looks.sprite_frames.as_ref().and_then(|frames| SpriteTable::sample(frames, &settings, wanted));
        let SpriteTable { clips, rows, missing, move_names } = table.ok_or("has no frames. Add some")?;
        if let Some(role) = missing.first() {
            let (name, kind, known) = (settings.name(*role), role.usual_name(), move_names.join(", "));
            report::warn(
                view.node_id,
                &format!("its clip_names cannot play \"{name}\" as \"{kind}\". Use one of: {known}."),
            );
        }
        let (mut frames, mut places, mut images) = (Vec::new(), FxHashMap::default(), Images::default());
        let mut cell = |(texture, is_flipped): Picture| {
            let index = *places.entry(texture.as_ref().map(Gd::instance_id)).or_insert_with(|| {
                frames.push(texture.and_then(|texture| frame_of(texture, &mut images)));
                frames.len() as u16 - 1
            });
            SpriteCell { index, is_flipped }
        };
        let set = SpriteSet { clips, cells: rows.into_iter().map(|row| row.map(&mut cell)).collect() };
        frames.iter().flatten().next().ok_or("has no picture that can be read. Give its frames textures")?;
        Self::pack(set, &frames, (looks.sprite_offset, looks.sprite_scale))
            .ok_or("do not fit into 8192 by 8192 pixels. Use smaller or fewer frames")
    }

    /// Frames of different sizes share their middle, as those of an `AnimatedSprite2D` do.
    fn pack(set: SpriteSet, frames: &[Option<Frame>], (offset, scale): (Vector2, f32)) -> Option<Self> {
        let size = frames.iter().flatten().map(|frame| frame.size).reduce(Vector2i::coord_max)?;
        let stride = size + Vector2i::splat(BORDER * 2);
        let columns = ((frames.len() as f32 * stride.y as f32 / stride.x as f32).sqrt().ceil() as i32).max(1);
        let whole =
            Vector2::new(columns as f32, (frames.len() as f32 / columns as f32).ceil()) * stride.to_vector2();
        (whole.x.max(whole.y) <= LONGEST_SIDE as f32).then_some(())?;
        let mut sheet = Image::create_empty(whole.x as i32, whole.y as i32, false, Format::RGBA8)?;
        for (index, frame) in (0..).zip(frames).filter_map(|(index, frame)| Some((index, frame.as_ref()?))) {
            let corner = Vector2i::new(index % columns, index / columns) * stride + Vector2i::splat(BORDER);
            sheet.blit_rect(&frame.image, frame.region, corner + (size - frame.size) / 2 + frame.margin);
        }
        let (mut shader, mut material) = (Shader::new_gd(), ShaderMaterial::new_gd());
        shader.set_code(include_str!("sprite.gdshader"));
        material.set_shader(&shader);
        material.set_shader_parameter("columns", &columns.to_variant());
        material.set_shader_parameter("stride", &(stride.to_vector2() / whole).to_variant());
        material.set_shader_parameter("border", &(Vector2::splat(BORDER as f32) / whole).to_variant());
        // An odd size would put each texel across two pixels.
        let area = Rect2::new((offset - (size / 2).to_vector2()) * scale, size.to_vector2() * scale);
        let reach = area.position.abs().coord_max(area.end().abs()).length();
        Some(Self { set, texture: texture(Some(sheet)).try_to().ok()?, material, quad: quad(area), reach })
    }
}

fn quad(area: Rect2) -> Gd<ArrayMesh> {
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| Vector2::new(x, y));
    let (mut mesh, mut arrays) = (ArrayMesh::new_gd(), VarArray::new());
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(
        ArrayType::VERTEX.to_index(),
        &PackedVector2Array::from(corners.map(|it| area.position + area.size * it)),
    );
    arrays.set(ArrayType::TEX_UV.to_index(), &PackedVector2Array::from(corners));
    arrays.set(ArrayType::INDEX.to_index(), &PackedInt32Array::from([0, 1, 2, 0, 2, 3]));
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}
