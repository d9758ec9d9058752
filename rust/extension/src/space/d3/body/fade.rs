//! Fades a corpse out, and puts its materials back afterwards.

use crate::support::scene;
use godot::classes::base_material_3d::Transparency;
use godot::classes::{BaseMaterial3D, GeometryInstance3D, Material, MeshInstance3D};
use godot::prelude::*;

/// `GeometryInstance3D.transparency` does nothing outside Forward+, so standard materials are
/// swapped for see-through copies. It remains the only means for a custom shader.
pub struct Fade {
    swaps: Vec<Swap>,
    others: Vec<(Gd<GeometryInstance3D>, f32)>,
}

struct Swap {
    geometry: Gd<GeometryInstance3D>,
    property: StringName,
    original: Variant,
    copy: Gd<BaseMaterial3D>,
    color: Color,
}

impl Fade {
    pub fn start(body: &Gd<Node3D>) -> Self {
        let mut fade = Self { swaps: Vec::new(), others: Vec::new() };
        for geometry in
            scene::descendants::<GeometryInstance3D>(body).into_iter().chain(body.clone().try_cast().ok())
        {
            let slots = material_slots(&geometry);
            let wanted = fade.swaps.len() + slots.len().max(1);
            fade.swaps.extend(
                slots
                    .into_iter()
                    .filter_map(|(property, material)| Swap::new(geometry.clone(), property, material)),
            );
            if fade.swaps.len() < wanted {
                fade.others.push((geometry.clone(), geometry.get_transparency()));
            }
        }
        fade
    }

    pub fn show(&mut self, progress: f32) {
        for swap in &mut self.swaps {
            swap.copy.set_albedo(swap.color.with_alpha(swap.color.a * (1.0 - progress)));
        }
        for (geometry, original) in self.others.iter_mut().filter(|other| other.0.is_instance_valid()) {
            geometry.set_transparency(original.lerp(1.0, progress));
        }
    }

    pub fn undo(mut self) {
        self.show(0.0);
        for swap in self.swaps.iter_mut().filter(|swap| swap.geometry.is_instance_valid()) {
            swap.geometry.set(&swap.property, &swap.original);
        }
    }
}

fn material_slots(geometry: &Gd<GeometryInstance3D>) -> Vec<(String, Option<Gd<Material>>)> {
    match (geometry.get_material_override(), geometry.clone().try_cast::<MeshInstance3D>()) {
        (Some(material), _) => vec![("material_override".into(), Some(material))],
        (None, Ok(mesh)) => (0..mesh.get_surface_override_material_count())
            .map(|surface| {
                (format!("surface_material_override/{surface}"), mesh.get_active_material(surface))
            })
            .collect(),
        (None, Err(_)) => Vec::new(),
    }
}

impl Swap {
    fn new(
        mut geometry: Gd<GeometryInstance3D>,
        property: String,
        material: Option<Gd<Material>>,
    ) -> Option<Self> {
        let mut copy: Gd<BaseMaterial3D> = match material {
            Some(material) => material.try_cast::<BaseMaterial3D>().ok()?.duplicate_resource(),
            None => godot::classes::StandardMaterial3D::new_gd().upcast(),
        };
        copy.set_transparency(Transparency::ALPHA);
        let property = StringName::from(&property);
        let original = geometry.get(&property);
        geometry.set(&property, &copy.to_variant());
        Some(Self { geometry, property, original, color: copy.get_albedo(), copy })
    }
}
