//! Keeps enemies from appearing on top of the player, or before their eyes.

use super::EnemySpawner;
use crate::convert::{is_place, to_core, to_engine};
use crate::runtime::Stage;
use crate::{body, scene};
use enemy_ai_core::body::Shape;
use enemy_ai_core::perception::Rays as _;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;

#[derive(Default)]
pub(super) struct Fairness {
    /// The feet and the eyes of each player.
    players: Vec<(Vec3, Vec3)>,
    nodes: Vec<InstanceId>,
    min_distance: f32,
    camera: Option<Gd<Camera3D>>,
    hides_from_players: bool,
    cover_mask: u32,
}

impl Fairness {
    pub fn allows(&self, feet: Vec3, shape: &Shape, stage: &mut Stage) -> bool {
        // Rays see through whoever is watched, and a player must not count as cover.
        self.nodes.iter().for_each(|player| stage.actors.watch(*player, &mut stage.rays));
        let rays = &mut stage.rays;
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| side * shape.radius + Vec3::Y * shape.height * 0.6);
        let parts = [Vec3::Y * shape.height, Vec3::Y * 0.2].into_iter().chain(sides).map(|part| feet + part);
        let mut is_seen = |part: Vec3| {
            let camera = self.camera.as_ref().filter(|camera| camera.is_position_in_frustum(to_engine(part)));
            let players = self.players.iter().filter(|_| self.hides_from_players).map(|player| player.1);
            let mut viewpoints =
                camera.map(|camera| to_core(camera.get_global_position())).into_iter().chain(players);
            viewpoints.any(|eyes| rays.is_clear(eyes, part, self.cover_mask))
        };
        self.players.iter().all(|player| player.0.distance(feet) >= self.min_distance)
            && !parts.into_iter().any(&mut is_seen)
    }
}

impl EnemySpawner {
    /// Its `target`, or else the members of the group `player` in its world.
    pub(super) fn players(&self) -> Vec<Gd<Node3D>> {
        let group = || {
            let members = self.base().get_tree().get_nodes_in_group("player");
            members.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
        };
        let mut players: Vec<Gd<Node3D>> = self.get_target().map_or_else(group, |target| vec![target]);
        players.retain(|player| {
            scene::is_in_tree(player)
                && player.get_world_3d() == self.base().get_world_3d()
                && is_place(player.get_global_position())
        });
        players
    }

    fn cares_for_fairness(&self) -> bool {
        self.min_player_distance > 0.0 || self.concealment != Self::CONCEALMENT_ANYWHERE
    }

    pub(super) fn fairness(&self) -> Fairness {
        if !self.cares_for_fairness() {
            return Fairness::default();
        }
        let hides = self.concealment != Self::CONCEALMENT_ANYWHERE;
        let camera =
            self.base().get_viewport().and_then(|viewport| viewport.get_camera_3d()).filter(|_| hides);
        let place = |player: &Gd<Node3D>| {
            let (shape, origin) = (body::measure(player), to_core(player.get_global_position()));
            (shape.feet(origin), shape.point(origin, 0.9))
        };
        let players = self.players();
        Fairness {
            players: players.iter().map(place).collect(),
            nodes: players.iter().map(Gd::instance_id).collect(),
            min_distance: self.min_player_distance as f32,
            // A server has no camera, so there the players' own eyes decide.
            hides_from_players: self.concealment == Self::CONCEALMENT_BEHIND_COVER
                || hides && camera.is_none(),
            camera,
            cover_mask: self.cover_mask as u32,
        }
    }
}
