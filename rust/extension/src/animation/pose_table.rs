//! Samples a model's clips into rows of poses, for enemies that have no skeleton of their own.

use super::driver::{is_constant, length};
use super::figure::{Figure, is_posed};
use super::joint::Joint;
use super::measures::Measures;
use super::playlist::{self, Playlist};
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::AttackCue;
use crate::space::d3::to_affine;
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::horde::{Clip, Clips};
use glam::{Affine3A, Vec3A};
use godot::classes::animation::TrackType;
use godot::classes::{Animation, MeshInstance3D};
use godot::prelude::*;

const STEPS_A_SECOND: f64 = 30.0;
/// Compatibility passes a row's number as a half float, which is exact up to this.
const MOST_ROWS: usize = 2048;

pub struct PoseTable {
    pub clips: Clips,
    /// Each has a pose for every joint.
    pub rows: Vec<Vec<Affine3A>>,
    /// The paths of the tracks that change the model's looks in a way that no pose can hold.
    pub left_out: Vec<String>,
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
        Self { clips: Clips::default(), rows: vec![row; 2], left_out: Vec::new() }
    }

    /// `None` if it has no idle, walk or run.
    pub fn sample(
        repertoire: &Repertoire,
        settings: &Settings,
        wanted: (&[AttackCue], &[Symbol]),
        joints: &[Joint],
        space: Affine3A,
    ) -> Option<Self> {
        let Playlist { clips, moves, idle_plays_on } = Playlist::of(repertoire, settings, wanted)?;
        let mut table = Self { clips, rows: Vec::new(), left_out: Vec::new() };
        let measured = |(index, is_cycle): (usize, bool)| {
            Some((repertoire.driver.clip(index)?, repertoire.measure(index), is_cycle))
        };
        let (moves, body) =
            (moves.into_iter().map(measured).collect::<Option<Vec<_>>>()?, repertoire.model.body_3d()?);
        let whole_length: f64 = moves.iter().map(|it| length(&it.0)).sum();
        let rate = STEPS_A_SECOND.min((MOST_ROWS - moves.len() * 2) as f64 / whole_length);
        moves.iter().for_each(|(clip, measures, is_cycle)| {
            table.add((&repertoire.model.root, &body), (clip, measures), (*is_cycle, rate), joints, space)
        });
        playlist::follow(&mut table.clips, settings, idle_plays_on);
        Some(table)
    }

    fn add(
        &mut self,
        (root, body): (&Gd<Node>, &Gd<Node3D>),
        (clip, measures): (&Gd<Animation>, &Measures),
        (is_cycle, rate): (bool, f64),
        joints: &[Joint],
        space: Affine3A,
    ) {
        let steps = ((length(clip) * rate) as usize).max(1);
        let figure = Figure::pose_with(joints, steps, clip, root, body, space);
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
            is_held: false,
            ground_speed: measures.ground_speed,
            strike_time: measures.strike_time,
        });
        let changes_a_mesh = |track: &i32| {
            let node = root.get_node_or_null(&clip.track_get_path(*track));
            matches!(
                clip.track_get_type(*track),
                TrackType::VALUE | TrackType::BEZIER | TrackType::BLEND_SHAPE
            ) && node.is_some_and(|node| node.try_cast::<MeshInstance3D>().is_ok())
                && !is_posed(clip, *track)
                && !is_constant(clip, *track)
        };
        let tracks = (0..clip.get_track_count()).filter(changes_a_mesh);
        self.left_out.extend(tracks.map(|track| clip.track_get_path(track).to_string()));
        self.rows.extend((0..=steps).map(|step| {
            let back = Affine3A::from_translation((travel * -(step as f32 / steps as f32)).into());
            parts.iter().map(|part| part.map_or(space, |part| back * part.poses[step])).collect()
        }));
    }
}
