use super::*;
use crate::base::math::{Bounds, at_height};
use crate::base::random::Random;
use glam::{Affine3A, Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

const STEPS: usize = 16;

fn block(centre: Vec3, size: Vec3) -> Vec<[Vec3; 3]> {
    let face = |index: usize| {
        let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(index + turn) % 3] * size * 0.5);
        let middle = centre + if index < 3 { out } else { -out };
        [[middle - u - v, middle + u - v, middle + u + v], [middle - u - v, middle + u + v, middle - u + v]]
    };
    (0..6).flat_map(face).collect()
}

/// It faces +Z. Its trunk is `length` long and 1 m up, on pairs of legs that walk, and its tail is as long again.
fn beast(length: f32, pairs: usize, is_named: bool) -> PosedModel {
    let joint = |name: &str, centre: Vec3, size: Vec3, shift: &dyn Fn(f32) -> Vec3| {
        let standing = Affine3A::from_translation(centre) * Affine3A::from_scale(Vec3::splat(100.0));
        let pose =
            |step: usize| Affine3A::from_translation(shift(step as f32 / STEPS as f32 * TAU)) * standing;
        ModelJoint {
            name: if is_named { name.into() } else { "Bone".into() },
            parent: (name != "Trunk").then_some(0),
            standing,
            walking: (0..=STEPS).map(pose).collect(),
            acting: Vec::new(),
            triangles: block(centre, size),
        }
    };
    let still = |_| Vec3::ZERO;
    let mut joints = vec![
        joint("Trunk", Vec3::Y * 1.0, Vec3::new(0.6, 0.6, length), &still),
        joint("Head", Vec3::new(0.0, 1.3, length * 0.5 + 0.2), Vec3::splat(0.4), &still),
        joint("Tail", Vec3::new(0.0, 1.1, -length), Vec3::new(0.06, 0.06, length), &still),
    ];
    for leg in 0..pairs * 2 {
        let (name, x) = [("Leg.L", 0.22), ("Leg.R", -0.22)][leg % 2];
        let z = ((leg / 2) as f32 + 0.5) / pairs as f32 * length - length * 0.5;
        let offset = (leg % 2 + leg / 2) as f32 * TAU * 0.5;
        let stride =
            |angle: f32| Vec3::new(0.0, (angle + offset).cos().max(0.0) * 0.1, (angle + offset).sin() * 0.25);
        joints.push(joint(name, Vec3::new(x, 0.35, z), Vec3::new(0.15, 0.7, 0.15), &stride));
    }
    PosedModel { joints, walks: true }
}

#[test]
fn the_front_is_found_however_it_is_turned_and_whatever_its_bones_are_called() {
    for (turns, is_named) in (0..4).flat_map(|turns| [(turns, false), (turns, true)]) {
        let (mut model, turn) =
            (beast(2.0, 2, is_named), Affine3A::from_rotation_y(turns as f32 * FRAC_PI_2));
        model.transform(turn);
        assert!(
            at_height(front_of(&model), 0.0).abs_diff_eq(turn.transform_vector3(Vec3::Z), 1e-4),
            "{turns}, {is_named}"
        );
        model.joints.iter_mut().for_each(|joint| joint.walking.clear());
        assert!(
            !is_named || at_height(front_of(&model), 0.0).abs_diff_eq(turn.transform_vector3(Vec3::Z), 1e-4)
        );
    }
    let crate_ = ModelJoint { triangles: block(Vec3::ZERO, Vec3::ONE), ..ModelJoint::default() };
    assert_eq!(front_of(&PosedModel { joints: vec![crate_], walks: false }), Vec2::Y);
}

#[test]
fn a_long_trunk_goes_from_nose_to_rump_without_the_tail() {
    let trunk = trunk_of(&beast(2.0, 2, true)).unwrap();
    let found = [trunk.radius, trunk.height, trunk.length, trunk.feet.z];
    assert!(
        found.iter().zip([0.3, 1.5, 2.4, 0.2]).all(|(found, right)| (found - right).abs() < 0.02),
        "{trunk:?}"
    );
    assert_eq!(trunk_of(&beast(0.4, 1, true)).unwrap().length, 0.0);
    assert!(trunk_of(&PosedModel { joints: Vec::new(), walks: false }).is_none());
}

#[test]
fn the_boxes_hold_the_skin_as_it_walks_and_little_else() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let model = beast(random.between(0.5, 3.0), 1 + random.below(4), true);
        let (boxes, step) = (hurtboxes_of(&model), random.below(STEPS));
        let is_in_a_box = |point: Vec3| {
            boxes.iter().any(|it| {
                let own = (model.joints[it.joint].walking[step] * it.place).inverse().transform_point3(point);
                Bounds::around(it.corners.clone()).nearest(own).distance(own) < 0.01
            })
        };
        let blocks: Vec<_> =
            (model.joints.iter())
                .map(|joint| {
                    Bounds::around(joint.points().map(|point| {
                        (joint.walking[step] * joint.standing.inverse()).transform_point3(point)
                    }))
                })
                .collect();
        let room = model.bounds().grown(Vec3::splat(0.5));
        let points: Vec<_> = (0..20_000)
            .map(|_| {
                room.min + (room.max - room.min) * Vec3::new(random.unit(), random.unit(), random.unit())
            })
            .collect();
        let share_in_boxes = |wanted: &dyn Fn(f32) -> bool| {
            let gap = |point: Vec3| {
                blocks.iter().map(|block| block.nearest(point).distance(point)).fold(f32::MAX, f32::min)
            };
            let chosen: Vec<_> = points.iter().filter(|point| wanted(gap(**point))).collect();
            chosen.iter().filter(|point| is_in_a_box(***point)).count() as f32 / chosen.len() as f32
        };
        assert!(share_in_boxes(&|gap| gap == 0.0) > 0.93, "seed {seed}");
        assert!(share_in_boxes(&|gap| (0.2..0.3).contains(&gap)) < 0.05, "seed {seed}");
        assert_eq!(boxes.iter().filter(|it| it.is_head).map(|it| it.joint).collect::<Vec<_>>(), [1]);
    }
}
