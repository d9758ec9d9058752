//! Lines that show an enemy's senses and its way.

use enemy_ai_core::agent::Controller;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::{at_height, forward_of};
use enemy_ai_core::brain::Snapshot;
use enemy_ai_core::config::{Config, Role};
use enemy_ai_core::tactics::flee::Stop;
use glam::Vec3;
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
const GHOST: Color = Color::WHITE;

/// The ends and the colour of each line.
#[derive(Default)]
pub struct Sketch(pub Vec<([Vec3; 2], Color)>);

impl Sketch {
    pub fn agent(&mut self, agent: &Controller, config: &Config, feet: Vec3, yaw: f32) {
        self.senses(config, feet, yaw);
        if let Some(destination) = agent.brain.destination() {
            let stops = agent.brain.planned_flight().iter().map(|stop| stop.at);
            self.route(feet, agent.mover.route().into_iter().chain(stops), destination);
        }
        self.danger(agent.brain.planned_flight());
        self.scores(agent.brain.scores());
    }

    /// An enemy as it was, with a line to where it took its target to be: red if it sensed that, and else yellow.
    pub(super) fn ghost(&mut self, then: &Snapshot, corners: &[Vec3], shape: Shape, config: &Config) {
        let (feet, top) = (then.feet, Vec3::Y * shape.height);
        let rim = |turn: u8| {
            feet + at_height(forward_of(then.yaw + TAU * f32::from(turn) / 8.0) * shape.radius, 0.0)
        };
        [0.0, 0.5, 1.0]
            .into_iter()
            .for_each(|share| self.arc(feet + top * share, shape.radius, 0.0, TAU, GHOST));
        (0..8).for_each(|turn| self.path([rim(turn), rim(turn) + top], GHOST));
        self.path([rim(1), feet.lerp(rim(0), 2.5), rim(7)].map(|at| at + top), GHOST);
        self.senses(config, feet, then.yaw);
        then.destination
            .into_iter()
            .for_each(|destination| self.route(feet, corners.iter().copied(), destination));
        if let Some((at, is_sensed)) = then.target {
            let color = if is_sensed { ATTACK } else { NOTICE };
            self.path([feet + top * 0.9, at + Vec3::Y, at], color);
            self.arc(at, 0.4, 0.0, TAU, color);
        }
    }

    pub(super) fn trail(&mut self, places: impl Iterator<Item = Vec3>) {
        self.path(places, GHOST);
    }

    fn route(&mut self, feet: Vec3, corners: impl Iterator<Item = Vec3>, destination: Vec3) {
        self.path([feet].into_iter().chain(corners).chain([destination, destination + Vec3::Y]), ROUTE);
        self.arc(destination, 0.3, 0.0, TAU, ROUTE);
    }

    fn senses(&mut self, config: &Config, feet: Vec3, yaw: f32) {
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
        points.into_iter().reduce(|from, to| {
            self.0.push(([from + LIFT, to + LIFT], color));
            to
        });
    }
}
