//! Reads the scene into the core's request for a place, and reports why there is none.

use super::fit::Fit;
use super::host::Host;
use super::telegraphs::is_telegraph;
use super::{players, world};
use crate::space;
use crate::space::Spatial;

use enemy_ai_core::base::math::{Bounds, flat};
use enemy_ai_core::base::random::Random;
use enemy_ai_core::spawn::{Area, PlaceRequest, Placement, SpawnPoint, SpawnProblem, SpawnZone};
use glam::{Vec2, Vec3};
use godot::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// A fair place at a spawn point, or else in the area.
    Anywhere,
    FairNear(Vec3),
    /// The game chose it, so it need not be fair.
    Near(Vec3),
}

#[derive(Default)]
pub(super) struct Placer {
    pub placement: Placement,
    /// Read once a tick, since the enemies are children too and may be many.
    spawn_points: Option<Vec<SpawnPoint>>,
}

impl Placer {
    pub fn begin_tick(&mut self) {
        self.placement.begin_tick();
        self.spawn_points = None;
    }

    /// As [`Placement::find`]. It runs no scripts.
    pub fn find(
        &mut self,
        host: &dyn Host,
        wanted: Wanted,
        fit: Fit,
        reserved: impl Iterator<Item = Vec3> + Clone,
        random: &mut Random,
    ) -> Result<Option<SpawnPoint>, SpawnProblem> {
        let (Some(spawner), Some(settings)) = (host.node_in_tree(), host.settings()) else { return Ok(None) };
        let zone = match wanted {
            Wanted::FairNear(point) | Wanted::Near(point) => SpawnZone::Near(point),
            Wanted::Anywhere if settings.ring_radius > 0.0 => SpawnZone::Ring(settings.ring_radius),
            Wanted::Anywhere => {
                match self.spawn_points.get_or_insert_with(|| spawn_points(&spawner)).as_slice() {
                    [] => area(&spawner, settings.area_size),
                    points => SpawnZone::Points(points),
                }
            }
        };
        let mut request = PlaceRequest::new(zone, fit.shape, fit.access.layers);
        (request.access, request.flies) = (fit.access, fit.flies);
        let mut target = space::find(settings.target).filter(|target| target.is_inside_tree());
        if matches!(zone, SpawnZone::Ring(_)) {
            let players = players::find(&spawner, settings.target);
            target = players.get(random.below(players.len())).cloned();
            target.as_ref().ok_or(SpawnProblem::NoRingCentre)?;
        }
        request.target = target.map(|target| target.measure().feet(target.origin()));
        let mut players = Vec::new();
        if settings.fairness.is_restrictive() && !matches!(wanted, Wanted::Near(_)) {
            (players, request.fairness) = (players::find(&spawner, settings.target), settings.fairness);
            for player in &players {
                request.fairness.add_player(player.origin(), &player.measure());
            }
        }
        let around = |at: Vec3, reach: f32| Bounds::around([at]).grown(Vec3::splat(reach));
        let area = match zone {
            SpawnZone::Near(point) => around(point, 0.0),
            SpawnZone::Ring(radius) => around(request.target.unwrap_or_default(), radius),
            SpawnZone::Points(points) => Bounds::around(points.iter().map(|point| point.feet)),
            _ => around(spawner.origin(), settings.area_size.length() * 0.5),
        };
        world::with_level(&spawner, (&fit, area.union(Bounds::around(request.target))), &players, |level| {
            self.placement.find(&request, reserved, level, random)
        })
        .unwrap_or(Ok(None))
    }
}

pub(super) fn spawn_points(spawner: &Spatial) -> Vec<SpawnPoint> {
    spawner
        .space()
        .markers(spawner)
        .into_iter()
        .filter(|marker| !is_telegraph(marker) && !marker.is_top_level())
        .map(|marker| SpawnPoint::new(marker.origin(), marker.yaw()))
        .collect()
}

fn area(spawner: &Spatial, size: Vector2) -> SpawnZone<'static> {
    let (centre, across) = (spawner.origin(), flat(spawner.space().right(spawner)).normalize_or(Vec2::X));
    let area = Area { centre: flat(centre), size: Vec2::new(size.x, size.y), across };
    SpawnZone::Area { area, height: centre.y }
}

pub(super) fn describe(problem: SpawnProblem) -> &'static str {
    match problem {
        SpawnProblem::PointsUnreachable => {
            "nothing spawns while no spawn point is on navmesh that leads to the target. Move the markers, or bake again."
        }
        SpawnProblem::AreaUnreachable => {
            "nothing spawns while no navmesh in its area leads to the target. Move the spawner, or raise area_size."
        }
        SpawnProblem::NoGround => {
            "nothing spawns while there is neither navmesh nor a collider under its area. Bake a NavigationRegion3D, or move the spawner."
        }
        SpawnProblem::InsideCollider => {
            "nothing spawns while every place is inside a collider. Bake the navmesh again, or move the spawner."
        }
        SpawnProblem::Unfair => {
            "nothing spawns while no place is far enough from the player and out of sight. Lower min_player_distance or concealment, or give it more places."
        }
        SpawnProblem::NoRingCentre => {
            "nothing spawns while its ring has nobody to be round. Set target, or add your player to the group \"player\"."
        }
        _ => "nothing spawns while it finds no place. Move the spawner.",
    }
}
