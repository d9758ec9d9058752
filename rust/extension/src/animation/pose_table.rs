//! Samples a model's clips into rows of poses, for enemies that have no skeleton of their own.

use super::driver::length;
use super::figure::Figure;
use super::joint::Joint;
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::AttackCue;
use crate::space::d3::to_affine;
use enemy_ai_core::animation::ClipRole;
use enemy_ai_core::horde::{Clip, Clips};
use glam::{Affine3A, Vec3A};
use godot::classes::Animation;
use godot::prelude::*;

const STEPS_A_SECOND: f64 = 30.0;
/// Compatibility passes a row's number as a half float, which is exact up to this.
const MOST_ROWS: usize = 2048;
const MOST_VARIANTS: usize = 4;

pub struct PoseTable {
    pub clips: Clips,
    /// Each has a pose for every joint.
    pub rows: Vec<Vec<Affine3A>>,
}

/// In the space of `holder`, which the joint is under.
pub fn rest_pose(joint: &Joint, holder: &Gd<Node3D>) -> Affine3A {
    let chain = std::iter::successors(Some(joint.clone()), Joint::parent);
    let below = chain.take_while(|joint| *joint != Joint::Node(holder.clone()));
    below.fold(Affine3A::IDENTITY, |inner, joint| to_affine(joint.rest()) * inner)
}

impl PoseTable {
    /// For a model with no clips.
    pub fn at_rest(joints: &[Joint], holder: &Gd<Node3D>, space: Affine3A) -> Self {
        let row: Vec<_> = joints.iter().map(|joint| space * rest_pose(joint, holder)).collect();
        Self { clips: Clips::default(), rows: vec![row; 2] }
    }

    /// `None` if it has no idle, walk or run.
    pub fn sample(
        repertoire: &Repertoire,
        settings: &Settings,
        attacks: &[AttackCue],
        joints: &[Joint],
        space: Affine3A,
    ) -> Option<Self> {
        use ClipRole::*;
        let first =
            |roles: [ClipRole; 3]| roles.into_iter().find_map(|role| repertoire.first(role, settings));
        let mut moves = vec![(first([Idle, Walk, Run])?, true)];
        let mut place = |index: usize, is_cycle: bool| {
            let known = moves.iter().position(|known| *known == (index, is_cycle));
            moves
                .extend((known.is_none() && moves.len() < usize::from(u8::MAX)).then_some((index, is_cycle)));
            known.unwrap_or(moves.len() - 1) as u8
        };
        let (walk, run) = (place(first([Walk, Run, Idle])?, true), place(first([Run, Walk, Idle])?, true));
        let mut variants =
            |found: &[usize]| found.iter().take(MOST_VARIANTS).map(|index| place(*index, false)).collect();
        let [hits, deaths, jumps] =
            [Hit, Death, Jump].map(|role| variants(&repertoire.for_role(role, settings)));
        let attacks = (0..attacks.len())
            .map(|which| variants(&repertoire.for_attack(attacks, which, settings)))
            .collect();
        let mut table = Self {
            clips: Clips { all: Vec::new(), walk, run, attacks, hits, deaths, jumps },
            rows: Vec::new(),
        };
        let most_steps = MOST_ROWS / moves.len() - 1;
        for (index, is_cycle) in moves {
            table.add(repertoire, &repertoire.driver.clip(index)?, (is_cycle, most_steps), joints, space);
        }
        Some(table)
    }

    fn add(
        &mut self,
        Repertoire { model, .. }: &Repertoire,
        clip: &Gd<Animation>,
        (is_cycle, most_steps): (bool, usize),
        joints: &[Joint],
        space: Affine3A,
    ) {
        let (steps, measures) =
            (((length(clip) * STEPS_A_SECOND) as usize).clamp(1, most_steps), model.measure(clip));
        let figure = Figure::pose_with(joints, steps, clip, &model.root, &model.body, space);
        // A gait that carries the model forward is played on the spot.
        let carrier = measures
            .travel
            .filter(|_| is_cycle)
            .and_then(|travel| figure.parts.iter().find(|part| part.tracks.contains(&travel.track)));
        let travel = carrier.map_or(Vec3A::ZERO, |part| {
            (part.poses[steps].translation - part.poses[0].translation).with_y(0.0)
        });
        let parts: Vec<_> =
            joints.iter().map(|joint| figure.parts.iter().find(|part| part.joint == *joint)).collect();
        self.clips.all.push(Clip {
            first_row: self.rows.len() as u16,
            steps: steps as u16,
            length: length(clip) as f32,
            ground_speed: measures.ground_speed,
            strike_time: measures.strike_time,
        });
        self.rows.extend((0..=steps).map(|step| {
            let back = Affine3A::from_translation((travel * -(step as f32 / steps as f32)).into());
            parts.iter().map(|part| part.map_or(space, |part| back * part.poses[step])).collect()
        }));
    }
}
