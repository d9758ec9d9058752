//! A model as it stands and moves, with Y up.

use crate::animation::undone;
use crate::base::math::Bounds;
use crate::base::words::{is_among, words};
use glam::{Affine3A, Vec3};

/// A "head" with more than this share of the skin is a body.
const LARGEST_HEAD: f32 = 0.65;

/// A bone, or a node that holds a mesh.
#[derive(Clone, Default)]
pub struct ModelJoint {
    pub name: String,
    /// It comes before its children.
    pub parent: Option<usize>,
    pub standing: Affine3A,
    /// Through one cycle of its gait, and at some moments of its other moves. All joints have as many.
    pub walking: Vec<Affine3A>,
    pub acting: Vec<Affine3A>,
    /// Those that follow it most, as it stands.
    pub triangles: Vec<[Vec3; 3]>,
}

pub struct PosedModel {
    pub joints: Vec<ModelJoint>,
    /// It has a gait for the ground, so it is not meant to hover.
    pub walks: bool,
}

fn area_of([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() * 0.5
}

impl ModelJoint {
    pub(super) fn points(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.triangles.iter().flatten().copied()
    }

    /// Each corner of each triangle, with its share of the area.
    pub(super) fn skin(&self) -> impl Iterator<Item = (Vec3, f32)> {
        self.triangles.iter().flat_map(|corners| corners.map(|corner| (corner, area_of(*corners) / 3.0)))
    }

    pub(super) fn is_called(&self, list: &str) -> bool {
        words(&self.name).iter().any(|word| is_among(word, list))
    }

    /// From where its skin stands to where each of these poses has it.
    pub(super) fn motions<'a>(&self, poses: &'a [Affine3A]) -> impl Iterator<Item = Affine3A> + use<'a> {
        let from_standing = undone(self.standing);
        poses.iter().map(move |pose| *pose * from_standing)
    }
}

impl PosedModel {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.joints.iter().flat_map(ModelJoint::points))
    }

    pub fn transform(&mut self, by: Affine3A) {
        for ModelJoint { standing, walking, acting, triangles, .. } in &mut self.joints {
            walking.iter_mut().chain(acting).chain([standing]).for_each(|pose| *pose = by * *pose);
            triangles.iter_mut().flatten().for_each(|corner| *corner = by.transform_point3(*corner));
        }
    }

    /// The joint itself, its parent, and so on up.
    pub(super) fn ancestry(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |joint| self.joints[*joint].parent)
    }

    pub(super) fn hangs_from(&self, joint: usize, list: &str) -> bool {
        self.ancestry(joint).any(|joint| self.joints[joint].is_called(list))
    }

    /// The middle of the skin of some joints, and its area.
    pub(super) fn centre_of(&self, is_chosen: impl Fn(usize) -> bool) -> Option<(Vec3, f32)> {
        let skin = (0..self.joints.len())
            .filter(|joint| is_chosen(*joint))
            .flat_map(|joint| self.joints[joint].skin());
        let (sum, area) =
            skin.fold((Vec3::ZERO, 0.0), |(sum, all), (point, area)| (sum + point * area, all + area));
        (area > 0.0).then(|| (sum / area, area))
    }

    pub fn head(&self) -> Option<usize> {
        let whole = self.centre_of(|_| true)?.1;
        let is_head = |head: &usize| {
            let branch = || self.centre_of(|joint| self.ancestry(joint).any(|above| above == *head));
            self.joints[*head].is_called("head skull")
                && branch().is_some_and(|it| it.1 < whole * LARGEST_HEAD)
        };
        (0..self.joints.len()).filter(is_head).max_by_key(|head| {
            // Of several, the one that carries the others.
            self.joints
                .iter()
                .enumerate()
                .filter(|it| self.ancestry(it.0).any(|above| above == *head))
                .map(|it| it.1.triangles.len())
                .sum::<usize>()
        })
    }
}

/// Towards the faces, edges and corners of a cube.
pub(super) fn outward_ways() -> impl Iterator<Item = Vec3> {
    let ways =
        (0..27).map(|index| Vec3::new((index % 3) as f32, (index / 3 % 3) as f32, (index / 9) as f32) - 1.0);
    ways.filter(|way| *way != Vec3::ZERO)
}

/// The point that reaches farthest in each of the [`outward_ways`]. They stand for all the rest.
pub(super) fn outline(points: impl Iterator<Item = Vec3> + Clone) -> Vec<Vec3> {
    outward_ways().filter_map(|way| points.clone().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))).collect()
}
