//! Covers a model with a few convex hulls that follow its joints.
//!
//! Each joint starts with a part of its own. The part that is missed least joins another, again and again, since
//! every hurtbox costs the game time in each frame. A loss is an area of the model's silhouette, and is judged by
//! the boxes round the parts.

use super::posed_model::{ModelJoint, PosedModel, outline, outward_ways};
use crate::animation::undone;
use crate::base::math::Bounds;
use glam::{Affine3A, Mat3, Quat, Vec3};

const MOST_PARTS: usize = 20;
/// Parts join for as long as that loses less than this share of the whole silhouette.
const TOLERATED_LOSS: f32 = 0.055;
/// A shot that hits thin air is less of a loss than one that passes through the skin.
const SLACK_WEIGHT: f32 = 0.9;
/// Skin that moves inside a part's box has left its hull by about this share of the way.
const DRIFT_SHARE: f32 = 0.25;
/// A hull stands this share of the model's height off the skin, for all that bulges between its corners.
const MARGIN: f32 = 0.015;
/// A box can be turned on a joint whose scale is this near to uniform.
const UNIFORM_RATIO: f32 = 1.05;

#[derive(Clone, Debug)]
pub struct Hurtbox {
    pub joint: usize,
    /// In the joint's space. It undoes the joint's scale.
    pub place: Affine3A,
    /// The corners of its hull, in that place.
    pub corners: Vec<Vec3>,
    pub is_head: bool,
}

/// A box on a joint.
#[derive(Default)]
struct Frame {
    place: Affine3A,
    size: Vec3,
    /// The mean area of its silhouette.
    area: f32,
}

/// One joint's skin.
struct Patch<'a> {
    index: usize,
    joint: &'a ModelJoint,
    outline: Vec<Vec3>,
    area: f32,
    /// From where it stands to each of its poses, and back.
    motions: Vec<[Affine3A; 2]>,
}

struct Part<'a> {
    /// It follows the first.
    patches: Vec<&'a Patch<'a>>,
    is_head: bool,
    outline: Vec<Vec3>,
    frame: Frame,
    /// The area of its skin that moves out of it.
    strayed: f32,
    /// The least that joining another part loses, and that part's joint. `None` if this may be out of date.
    offer: Option<(f32, usize)>,
    /// No offer is expected to be lower.
    least_loss: f32,
}

impl Frame {
    /// The tightest of a few round some points: along the joint, along the model, or along the points.
    fn around(points: &[Vec3], joint: &ModelJoint, margin: f32) -> Self {
        let (scale, own, _) = joint.standing.to_scale_rotation_translation();
        let farthest = |from: Vec3| {
            points
                .iter()
                .copied()
                .max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
        };
        let end = farthest(points[0]).unwrap_or_default();
        let along = (farthest(end).unwrap_or_default() - end).normalize_or(Vec3::Y);
        let across = along.cross(Vec3::Y).normalize_or(Vec3::X);
        let lengthwise = Quat::from_mat3(&Mat3::from_cols(across, along, across.cross(along))).normalize();
        let (turns, largest) =
            ([Quat::IDENTITY, own.inverse(), own.inverse() * lengthwise], scale.abs().max_element());
        let is_uniform = scale.min_element() * UNIFORM_RATIO > largest;
        let frames = turns[..if is_uniform { turns.len() } else { 1 }].iter().map(|turn| {
            let place =
                Affine3A::from_scale_rotation_translation(Vec3::splat(1.0 / largest), *turn, Vec3::ZERO);
            let (to_box, stretch) = ((joint.standing * place).inverse(), scale.abs() / largest);
            let Bounds { min, max } =
                Bounds::around(points.iter().map(|point| to_box.transform_point3(*point)));
            let size = max - min + margin * 2.0 / stretch;
            Self {
                place: place * Affine3A::from_translation(min.midpoint(max)),
                size,
                area: silhouette(size * stretch),
            }
        });
        frames.min_by(|a, b| a.area.total_cmp(&b.area)).unwrap_or_default()
    }
}

fn silhouette(size: Vec3) -> f32 {
    size.dot(Vec3::new(size.y, size.z, size.x)) * 0.5
}

impl Patch<'_> {
    /// The mean area of it that is outside a box on another's joint.
    fn strayed_from(&self, host: &Patch, frame: &Frame) -> f32 {
        let (to_box, breadth) = ((host.joint.standing * frame.place).inverse(), self.area.sqrt() * 0.5);
        let in_pose = |([own, _], [_, back]): (&[Affine3A; 2], &[Affine3A; 2])| {
            let moved = *back * *own;
            let share = |point: &Vec3| {
                let there = moved.transform_point3(*point);
                let outside =
                    (to_box.transform_point3(there).abs() - frame.size * 0.5).max(Vec3::ZERO).length();
                (outside.max(there.distance(*point) * DRIFT_SHARE) / breadth).min(1.0)
            };
            self.outline.iter().map(share).sum::<f32>()
        };
        let sum: f32 = self.motions.iter().zip(&host.motions).map(in_pose).sum();
        self.area * sum / (self.motions.len() * self.outline.len()).max(1) as f32
    }
}

impl<'a> Part<'a> {
    fn new(patches: Vec<&'a Patch<'a>>, is_head: bool, margin: f32) -> Self {
        let outline = outline(patches.iter().flat_map(|patch| &patch.outline).copied());
        let frame = Frame::around(&outline, patches[0].joint, margin);
        let strayed = patches[1..].iter().map(|patch| patch.strayed_from(patches[0], &frame)).sum();
        Self { patches, is_head, outline, frame, strayed, offer: None, least_loss: f32::MIN }
    }

    /// What is lost if `host` grows to hold it, unless that is more than `most`.
    fn loss_in(&self, host: &Self, margin: f32, most: f32) -> Option<f32> {
        let frame =
            Frame::around(&[&self.outline[..], &host.outline].concat(), host.patches[0].joint, margin);
        // Of two that move as one, the smaller goes to the larger.
        let slack = (frame.area - host.frame.area - self.frame.area * 0.5).max(0.0) * SLACK_WEIGHT
            + self.frame.area * 0.01;
        let strayed =
            || self.patches.iter().map(|patch| patch.strayed_from(host.patches[0], &frame)).sum::<f32>();
        (slack < most).then(|| slack + (strayed() - self.strayed).max(0.0)).filter(|loss| *loss < most)
    }

    fn best_offer(&self, parts: &[Self], margin: f32) -> (f32, usize) {
        let own = self.patches[0].index;
        let hosts = parts.iter().filter(|host| host.is_head == self.is_head && host.patches[0].index != own);
        hosts.fold((f32::INFINITY, own), |best, host| {
            self.loss_in(host, margin, best.0).map_or(best, |loss| (loss, host.patches[0].index))
        })
    }

    fn hurtbox(&self, margin: f32) -> Hurtbox {
        let (first, Frame { place, size, .. }) = (self.patches[0], &self.frame);
        // Stretched to a cube, a long part shows its sides as well as its ends.
        let to_cube = Affine3A::from_scale(size.recip()) * (first.joint.standing * *place).inverse();
        let skin = self
            .patches
            .iter()
            .flat_map(|patch| patch.joint.points())
            .map(|point| to_cube.transform_point3(point));
        let skin = outline(skin);
        let ways = outward_ways().map(|way| (way / *size).normalize() * margin);
        let corners = skin.iter().zip(ways).map(|(corner, out)| *corner * *size + out).collect();
        Hurtbox { joint: first.index, place: *place, corners, is_head: self.is_head }
    }
}

/// The largest comes first.
pub fn hurtboxes_of(model: &PosedModel) -> Vec<Hurtbox> {
    let (Bounds { min, max }, head) = (model.bounds(), model.head());
    let margin = (max.y - min.y).max((max - min).length() * 0.1) * MARGIN;
    let has_skin = |(_, joint): &(usize, &ModelJoint)| {
        !joint.triangles.is_empty() && joint.standing.matrix3.determinant().is_normal()
    };
    let patches: Vec<_> = (model.joints.iter().enumerate().filter(has_skin))
        .map(|(index, joint)| {
            let motions = joint.motions(&joint.walking).step_by(2).chain(joint.motions(&joint.acting));
            let outline = outline(joint.points());
            let area = Frame::around(&outline, joint, margin).area;
            Patch {
                index,
                joint,
                outline,
                area,
                motions: motions.map(|motion| [motion, undone(motion)]).collect(),
            }
        })
        .collect();
    let is_head = |patch: &Patch| model.ancestry(patch.index).any(|above| Some(above) == head);
    let mut parts: Vec<_> =
        patches.iter().map(|patch| Part::new(vec![patch], is_head(patch), margin)).collect();
    let skin = model.centre_of(|_| true).map_or(0.0, |it| it.1);
    let tolerated = (skin * 0.25).min(silhouette(max - min)) * TOLERATED_LOSS;
    while let Some(guest) =
        (0..parts.len()).min_by(|a, b| parts[*a].least_loss.total_cmp(&parts[*b].least_loss))
    {
        let Some((loss, host)) = parts[guest].offer else {
            let offer = parts[guest].best_offer(&parts, margin);
            (parts[guest].offer, parts[guest].least_loss) = (Some(offer), offer.0);
            continue;
        };
        if !loss.is_finite() || loss > tolerated && parts.len() <= MOST_PARTS {
            break;
        }
        let gone = parts.swap_remove(guest);
        for part in &mut parts {
            part.offer = None;
            if part.patches[0].index == host {
                *part = Part::new([&part.patches[..], &gone.patches].concat(), part.is_head, margin);
            }
        }
    }
    parts.sort_by(|a, b| b.frame.area.total_cmp(&a.frame.area));
    parts.iter().map(|part| part.hurtbox(margin)).collect()
}
