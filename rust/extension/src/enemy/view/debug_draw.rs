//! Lines and a label that show what an agent is up to.

use crate::support::convert::to_engine;
use crate::support::state_names;
use enemy_ai_core::behavior::StateId;
use enemy_ai_core::body::Shape;
use enemy_ai_core::config::{Config, Role};
use enemy_ai_core::math::{at_height, forward_of};
use enemy_ai_core::sim::Controller;
use enemy_ai_core::tactics::flee::Stop;
use glam::Vec3;
use godot::classes::base_material_3d::{BillboardMode, Flags, ShadingMode};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ImmediateMesh, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;
use std::f32::consts::TAU;

const SEGMENTS: usize = 48;
/// Keeps lines out of the floor.
const LIFT: Vec3 = Vec3::new(0.0, 0.1, 0.0);
/// As in the editor's `gizmos.gd`.
const NOTICE: Color = Color::from_rgb(1.0, 0.85, 0.2);
const LOSE: Color = Color::from_rgb(0.3, 0.9, 0.4);
const ATTACK: Color = Color::from_rgb(1.0, 0.25, 0.2);
const PLACES: Color = Color::from_rgb(0.35, 0.6, 1.0);
const ROUTE: Color = Color::from_rgb(0.2, 0.95, 0.95);

pub struct DebugDraw {
    lines: Gd<MeshInstance3D>,
    mesh: Gd<ImmediateMesh>,
    label: Gd<Label3D>,
    shown_state: Option<StateId>,
}

impl DebugDraw {
    pub fn under(mut parent: Gd<Node3D>) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        let (mut lines, mesh, mut label) =
            (MeshInstance3D::new_alloc(), ImmediateMesh::new_gd(), Label3D::new_alloc());
        lines.set_name("DebugDraw");
        lines.set_mesh(&mesh);
        lines.set_material_override(&material);
        lines.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        lines.set_as_top_level(true);
        lines.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        label.set_billboard_mode(BillboardMode::ENABLED);
        label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
        label.set_pixel_size(0.0006);
        lines.add_child(&label);
        parent.add_child_ex(&lines).internal(InternalMode::BACK).done();
        Self { lines, mesh, label, shown_state: None }
    }

    pub fn is_intact(&self) -> bool {
        self.lines.is_instance_valid() && self.label.is_instance_valid()
    }

    pub fn remove(mut self) {
        if self.lines.is_instance_valid() {
            self.lines.queue_free();
        }
    }

    pub fn update(&mut self, agent: &Controller, config: &Config, (origin, yaw): (Vec3, f32), shape: &Shape) {
        let (state, feet) = (agent.brain.state(), shape.feet(origin));
        if self.shown_state.replace(state) != Some(state) {
            self.label.set_text(&GString::from(&state_names::name(state)));
        }
        self.label.set_position(to_engine(feet + Vec3::Y * (shape.height + 0.4)));
        self.mesh.clear_surfaces();
        if state == StateId::Dead {
            return;
        }
        self.mesh.surface_begin(PrimitiveType::LINES);
        let senses = &config.senses;
        self.arc(feet, senses.sight_range, 0.0, TAU, NOTICE);
        self.arc(feet + LIFT * 0.2, senses.keep_range(), 0.0, TAU, LOSE);
        if config.role == Role::Hunter {
            self.arc(feet, config.combat.longest_range(), 0.0, TAU, ATTACK);
        }
        if config.role == Role::Hunter && senses.field_of_view < 360.0 {
            let angle = senses.field_of_view.to_radians();
            for edge in [yaw - angle * 0.5, yaw + angle * 0.5] {
                self.path([feet, feet + at_height(forward_of(edge) * senses.sight_range, 0.0)], NOTICE);
            }
            self.arc(feet, senses.sight_range * 0.97, yaw - angle * 0.5, angle, NOTICE);
        }
        if let Some(destination) = agent.brain.destination() {
            let corners = agent.walker.route().iter().map(|corner| corner.spot.at);
            let corners =
                corners.chain(agent.flier().into_iter().flat_map(|flier| flier.route().iter().copied()));
            let stops = agent.brain.planned_flight().iter().map(|stop| stop.at);
            self.path(
                [feet].into_iter().chain(corners).chain(stops).chain([destination, destination + Vec3::Y]),
                ROUTE,
            );
            self.arc(destination, 0.3, 0.0, TAU, ROUTE);
        }
        self.danger(agent.brain.planned_flight());
        self.scores(agent.brain.scores());
        self.mesh.surface_end();
    }

    /// A post at each place that was weighed, the taller the better, and only a ring at each that was no use.
    fn scores(&mut self, scores: &[(Vec3, f32)]) {
        let usable = || scores.iter().map(|place| place.1).filter(|score| score.is_finite());
        let (least, most) = (usable().fold(f32::MAX, f32::min), usable().fold(f32::MIN, f32::max));
        for (at, score) in scores {
            if score.is_finite() {
                let share = 1.0 - (most - score) / (most - least).max(1e-3);
                self.path([*at, *at + Vec3::Y * (0.3 + share * 2.0)], PLACES);
            }
            self.arc(*at, 0.15, 0.0, TAU, PLACES);
        }
    }

    /// The way that the threat is expected to take, and a post at each stop of the flight that is
    /// the taller the nearer the threat will be by then.
    fn danger(&mut self, stops: &[Stop]) {
        self.path(stops.iter().map(|stop| at_height(stop.threat, stop.at.y)), ATTACK);
        for stop in stops {
            let danger = 1.0 / (1.0 + stop.gap.max(0.0) * 0.5);
            self.path([stop.at, stop.at + Vec3::Y * danger * 3.0], ATTACK);
        }
    }

    fn arc(&mut self, centre: Vec3, radius: f32, start: f32, angle: f32, color: Color) {
        let point = |index| {
            centre + at_height(forward_of(start + angle * index as f32 / SEGMENTS as f32) * radius, 0.0)
        };
        self.path((0..=SEGMENTS).map(point), color);
    }

    fn path(&mut self, points: impl IntoIterator<Item = Vec3>, color: Color) {
        self.mesh.surface_set_color(color);
        points.into_iter().reduce(|from, to| {
            self.mesh.surface_add_vertex(to_engine(from + LIFT));
            self.mesh.surface_add_vertex(to_engine(to + LIFT));
            to
        });
    }
}
