use super::*;
use crate::animation::ClipRole;
use crate::base::ids::HordeId;
use crate::base::math::at_height;
use crate::base::random::Random;
use crate::base::workers::Workers;
use crate::brain::MapId;
use crate::horde::Horde;
use crate::testing::*;
use glam::Vec3;
use std::collections::BTreeSet;

const EYE: Eye = Eye { at: Vec3::Y, pixels_per_metre: 700.0, is_orthogonal: false };

/// Stands in for a renderer: it keeps what it was last given.
#[derive(Default)]
struct Screen {
    canvas: Canvas,
    buffers: Vec<[Vec<f32>; LEVELS]>,
    clips: Clips,
    keeps_seats: bool,
}

impl Screen {
    /// Returns how many chunks were drawn anew.
    fn draw(&mut self, horde: &mut Horde, eyes: &[Eye]) -> usize {
        let (detail, workers) = (Detail { eyes, size: 2.0, shown_as: [0, 1, 2, 3, 4] }, Workers::new(1));
        let scene = (&self.clips, &detail, Frame { delta: TICK, lag: 0.0 });
        self.canvas.plan(horde, scene, self.keeps_seats, &workers);
        let sheets = self.canvas.sheets().to_vec();
        self.buffers.resize_with(sheets.len(), || [(); _].map(|()| vec![0.0; CHUNK_SIZE * FLOATS_EACH]));
        let due = self.buffers.iter_mut().zip(&sheets).filter(|it| it.1.is_due);
        self.canvas.paint(horde, scene, due.map(|it| it.0.each_mut().map(Vec::as_mut_slice)), &workers);
        sheets.iter().filter(|sheet| sheet.is_due).count()
    }

    /// Each with its level, and its place in that level's buffers.
    fn instances(&self) -> impl Iterator<Item = (usize, usize, &[f32])> {
        let batches = (0..self.buffers.len()).flat_map(|chunk| (0..LEVELS).map(move |level| (chunk, level)));
        let all = batches.flat_map(|(chunk, level)| {
            let count = self.canvas.sheets()[chunk].batches[level].count;
            let instances = self.buffers[chunk][level].chunks(FLOATS_EACH).take(count).enumerate();
            instances.map(move |(place, instance)| (level, chunk * CHUNK_SIZE + place, instance))
        });
        all.filter(|it| it.2[5] != 0.0)
    }
}

fn feet(instance: &[f32]) -> Vec3 {
    Vec3::new(instance[3], instance[7], instance[11])
}

fn scattered(count: usize, radius: f32) -> Horde {
    let mut config = keen_sentry();
    config.senses.requires_line_of_sight = false;
    (config.senses.sight_range, config.senses.lose_range) = (900.0, 900.0);
    let (mut horde, mut random) = (Horde::new(HordeId(1), &config, 1), Random::new(1));
    for _ in 0..count {
        let id = horde.spawn(at_height(random.in_ring(0.0, radius), 0.0), None).unwrap();
        // Its tint tells who an instance is.
        horde.set_tint(id, Vec3::splat(id.0 as f32));
    }
    horde
}

/// In each frame, after a few have gone.
fn chase(count: usize, radius: f32, mut check: impl FnMut(&mut Horde, usize)) {
    let mut world = TestWorld::new(radius * 2.5, &[]);
    world.add_player(Vec3::ZERO);
    world.game.sim.add_horde(scattered(count, radius), MapId::default());
    for frame in 0..260 {
        world.run(TICK);
        let horde = world.game.sim.horde_mut(HordeId(1)).unwrap();
        let gone: Vec<_> = horde.living().map(|enemy| enemy.0).skip(frame * 7).take(2).collect();
        gone.into_iter().for_each(|id| _ = horde.despawn(id));
        check(horde, frame);
    }
}

#[test]
fn with_no_camera_each_is_drawn_in_full_where_it_stands_and_out_of_step() {
    let (mut horde, mut screen) = (scattered(100, 500.0), Screen::default());
    screen.clips.all[0].steps = 30;
    screen.draw(&mut horde, &[]);
    assert!(screen.instances().map(|it| (it.0, feet(it.2))).eq(horde.living().map(|enemy| (0, enemy.1))));
    assert!(screen.instances().map(|it| it.2[16] as u32).collect::<BTreeSet<_>>().len() > 24);
}

#[test]
fn the_camera_that_shows_one_largest_decides_its_detail() {
    let (mut horde, mut screen) = (scattered(3000, 100.0), Screen::default());
    let eyes = [EYE, Eye { at: Vec3::new(60.0, 1.0, 0.0), ..EYE }];
    screen.draw(&mut horde, &eyes);
    for (level, _, instance) in screen.instances() {
        let pixels = eyes.map(|eye| 1400.0 / eye.at.distance(feet(instance))).into_iter().fold(0.0, f32::max);
        let limits = [f32::MAX, 256.0, 128.0, 72.0, 40.0, 0.0];
        assert_within(pixels, limits[level + 1] / 1.25..=limits[level]);
    }
    assert_eq!(screen.instances().map(|it| it.0).collect::<BTreeSet<_>>().len(), LEVELS);
    screen.draw(&mut horde, &[Eye { pixels_per_metre: 50.0, is_orthogonal: true, ..EYE }]);
    assert_eq!(screen.instances().filter(|it| it.0 == 2).count(), 3000);
}

#[test]
fn far_chunks_are_drawn_less_often_and_still_show_each_once_and_within_a_pixel_or_so() {
    let (mut screen, mut redrawn) = (Screen::default(), 0);
    chase(20_000, 500.0, |horde, _| {
        redrawn += screen.draw(horde, &[EYE]);
        let shown: BTreeSet<_> = screen.instances().map(|it| it.2[12] as u32).collect();
        assert_eq!((shown.len(), screen.instances().count()), (horde.len(), horde.len()));
        for (.., instance) in screen.instances() {
            let truth = horde.feet_of(crate::base::ids::EnemyId(instance[12] as u32)).unwrap();
            assert_within(truth.distance(feet(instance)) * 700.0 / truth.distance(EYE.at), 0.0..=1.5);
        }
    });
    assert_within(redrawn, 260..=260 * 20 * 2 / 3);
}

#[test]
fn in_their_seats_all_are_drawn_once_and_few_change_places() {
    let (mut screen, mut last) = (Screen { keeps_seats: true, ..Screen::default() }, BTreeSet::new());
    chase(3000, 90.0, |horde, frame| {
        screen.draw(horde, &[EYE]);
        let now: BTreeSet<_> = screen.instances().map(|it| (it.2[12] as u32, it.0, it.1)).collect();
        assert!(now.iter().map(|it| it.0).eq(horde.living().map(|it| it.0.0).collect::<BTreeSet<_>>()));
        let moved = now.difference(&last).count();
        assert!(frame == 0 || moved <= 30, "{moved} in frame {frame}");
        last = now;
    });
}

#[test]
fn an_atlas_holds_each_pose_inside_its_tile_and_has_a_bounded_size() {
    for count in [1, 5, 200] {
        let clip = |index: u16| Clip { first_row: index * 10, steps: 9, length: 0.3, ..Clip::default() };
        let mut clips = Clips { all: (0..count).map(clip).collect(), ..Clips::default() };
        clips.by_role[ClipRole::Run as usize] = vec![0];
        let points = |row: usize| [Vec3::X, Vec3::Y * 2.0, Vec3::Z * row as f32].into_iter();
        let atlas = Atlas::new(&clips, points);
        let ([across, down], table) = (atlas.size(), atlas.table().collect::<Vec<_>>());
        assert!(down <= 72 && table.len() == usize::from(count) * 10);
        for (tile, instance) in atlas.instances().enumerate() {
            let (row, corner) = (instance[16] as usize, [tile % across, tile / across].map(|it| it as f32));
            assert_eq!(table[row][4], corner[1]);
            for point in points(row) {
                let [x, y] =
                    [0, 4].map(|first| glam::Vec4::from_slice(&instance[first..]).dot(point.extend(1.0)));
                assert_within(x - corner[0], 0.0..=1.0);
                assert_within(-y - corner[1], 0.0..=1.0);
            }
        }
    }
}
