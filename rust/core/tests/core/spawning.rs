use crate::support::*;
use enemy_ai_core::mesh::Islands;
use enemy_ai_core::random::Random;
use enemy_ai_core::spawn::{Area, Pace, Places, Schedule};
use glam::Vec2;

#[test]
fn rounds_keep_time_grow_and_respect_the_cap() {
    let pace = Pace { interval: 0.25, batch_size: 2, rounds_per_increase: 3, max_alive: 20 };
    let (mut schedule, mut taken, mut rounds) = (Schedule::default(), 0, Vec::new());
    for tick in 1..=600 {
        let batch = schedule.update(&pace, taken, TICK);
        taken += batch;
        rounds.extend((batch > 0).then_some((tick, batch)));
    }
    assert_eq!(rounds, [(15, 2), (30, 2), (45, 2), (60, 3), (75, 3), (90, 3), (105, 4), (120, 1)]);
}

#[test]
fn places_are_spread_by_area_over_the_largest_piece_inside_the_rectangle() {
    // The right-hand island is larger, but less of it is inside.
    let mesh = mesh_of(cells(&[0.0, 1.0, 10.0, 11.0, 90.0], &[0.0, 10.0], |x, _| x != 2));
    let area = Area { centre: Vec2::new(7.0, 5.0), size: Vec2::new(14.0, 4.0), across: Vec2::X };
    let (places, random) = (Places::find(&mesh, &Islands::new(&mesh, 1), &area, None), &mut Random::new(1));
    let points: Vec<_> = (0..4000).map(|_| places.pick(&mesh, random).unwrap().at).collect();
    assert!(points.iter().all(|point| point.x <= 10.0 && (2.99..=7.01).contains(&point.z)));
    let in_first_tenth = points.iter().filter(|point| point.x < 1.0).count();
    assert!((340..460).contains(&in_first_tenth), "{in_first_tenth}");
}

#[test]
fn a_wave_gives_exactly_its_counts_under_any_cap() {
    use enemy_ai_core::spawn::{Campaign, Cue, Share, Wave};
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        let shares =
            vec![Share { weight: 0.0, count: random.below(4) as u32 }, Share::default(), Share::default()];
        let wave = Wave {
            shares,
            count: random.below(30) as u32,
            batch_size: random.below(6) as u32,
            ..Wave::default()
        };
        let (mut campaign, cap, mut alive, mut drawn) =
            (Campaign::default(), 1 + random.below(8) as u32, 0, [0; 3]);
        while campaign.wave() == 0 {
            if let Some(Cue::Batch(count)) =
                campaign.update(&wave, 1.0, (alive, 0, cap - alive), 0.25, random)
            {
                (0..count).for_each(|_| drawn[campaign.draw(random).unwrap()] += 1);
                alive += count;
            }
            assert!(alive <= cap, "seed {seed}");
            alive = alive.saturating_sub(u32::from(random.below(5) == 0));
        }
        assert_eq!(
            [drawn[0], drawn[1] + drawn[2], alive],
            [wave.shares[0].count, wave.count, 0],
            "seed {seed}"
        );
    }
}
