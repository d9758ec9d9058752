//! The moves that the members of a horde can show, be they models or sprites.

use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::AttackCue;
use enemy_ai_core::animation::ClipRole;
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::horde::Clips;

pub(super) struct Playlist {
    /// The caller adds a clip for each move.
    pub clips: Clips,
    /// Each is a place in the repertoire, and whether it loops.
    pub moves: Vec<(usize, bool)>,
    pub idle_plays_on: bool,
}

impl Playlist {
    /// `None` if it has no idle, walk or run.
    pub fn of(
        repertoire: &Repertoire,
        settings: &Settings,
        (attacks, spot_clips): (&[AttackCue], &[Symbol]),
    ) -> Option<Self> {
        use ClipRole::*;
        let (standing, plays_on) = repertoire
            .first(Idle, settings)
            .map(|idle| (idle, true))
            .or_else(|| repertoire.gait_for_standing(settings))?;
        let mut moves = vec![(standing, true)];
        let mut places = |found: &[usize], is_cycle: bool| -> Vec<u8> {
            let place = |index: &usize| {
                let place =
                    moves.iter().position(|known| *known == (*index, is_cycle)).unwrap_or(moves.len());
                moves.extend((place == moves.len() && place <= u8::MAX.into()).then_some((*index, is_cycle)));
                place.try_into().ok()
            };
            found.iter().filter_map(place).collect()
        };
        let by_role = ClipRole::ALL.map(|role| match role {
            Melee | Shoot | Crouch => Vec::new(),
            _ => places(&repertoire.for_role(role, settings), role.is_cycle()),
        });
        let attacks = (0..attacks.len())
            .map(|which| places(&repertoire.for_attack(attacks, which, settings), false))
            .collect();
        let of_spot = |name: &Symbol| {
            places(repertoire.catalogue.for_activity(*name).as_slice(), false).first().copied()
        };
        let clips =
            Clips { all: Vec::new(), by_role, attacks, of_spots: spot_clips.iter().map(of_spot).collect() };
        Some(Self { clips, moves, idle_plays_on: plays_on })
    }
}

/// Call once the clips have been added.
pub(super) fn follow(Clips { all, by_role, .. }: &mut Clips, settings: &Settings, idle_plays_on: bool) {
    all[0].is_held = !idle_plays_on;
    for role in [ClipRole::Walk, ClipRole::Run] {
        if let Some((place, speed)) = by_role[role as usize].first().zip(settings.clip_speed(role)) {
            all[usize::from(*place)].ground_speed = Some(speed);
        }
    }
    all.iter_mut().filter(|_| !settings.fits_attack_to_windup).for_each(|clip| clip.strike_time = None);
}
