//! Between the engine's types and the core's.

use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::ids::HordeId;
use glam::Vec3;
use godot::prelude::*;

#[inline]
pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn to_engine(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

/// Far beyond any level, and small enough that squares and sums stay finite.
const FARTHEST: f32 = 1e7;
pub const PLACE_RULE: &str = "a finite position within 10,000 km of the origin";

pub fn is_place(point: Vector3) -> bool {
    is_in_bounds(to_core(point))
}

#[inline]
pub fn is_in_bounds(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(FARTHEST)).all()
}

pub fn actor_id(id: InstanceId) -> ActorId {
    ActorId(id.to_i64() as u64)
}

/// `None` for an enemy of a horde.
pub fn actor_instance(id: ActorId) -> Option<InstanceId> {
    InstanceId::try_from_i64(id.0 as i64).filter(|_| HordeId::of(id).is_none() && id != ActorId::STRANGER)
}

/// Other people's nodes are kept by id, since they can be freed at any time.
pub fn lookup<T: GodotClass>(id: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id?).ok()
}

/// Widens by way of the shortest decimal, so that a script that stores 0.3 reads 0.3 back.
pub fn widen(value: f32) -> f64 {
    if value.fract() == 0.0 { value.into() } else { value.to_string().parse().unwrap_or(value.into()) }
}

/// A `random_seed` of 0 picks one, without disturbing the game's own generator.
pub fn seed_or_fresh(seed: i64) -> u64 {
    use std::hash::{BuildHasher, RandomState};
    if seed == 0 { RandomState::new().hash_one(0) } else { seed as u64 }
}

pub fn texture(image: Option<Gd<godot::classes::Image>>) -> Variant {
    // By name, since Godot 4.7 has dropped a method of this class, and its bindings would not load there.
    godot::classes::ClassDb::singleton().class_call_static(
        "ImageTexture",
        "create_from_image",
        vslice![image],
    )
}

/// The numbers of either kind of vector, such as a size or a scale, with no change of units. A 2D one gets a z of 1.
pub fn numbers_of(vector: &Variant) -> Option<Vec3> {
    let flat = || vector.try_to().ok().map(|Vector2 { x, y }| Vec3::new(x, y, 1.0));
    vector.try_to().ok().map(to_core).or_else(flat)
}

/// Gives such numbers to a property that holds either kind.
pub fn set_numbers(node: &mut Gd<Node>, property: &str, numbers: Vec3) {
    let is_flat = node.get(property).get_type() == VariantType::VECTOR2;
    let value = if is_flat {
        Vector2::new(numbers.x, numbers.y).to_variant()
    } else {
        to_engine(numbers).to_variant()
    };
    node.set(property, &value);
}
