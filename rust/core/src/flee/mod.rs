//! Where to run.

mod classic;

use crate::mesh::Spot;
use crate::motion::{Go, Trip};
use crate::random::Random;
use crate::rules::{Rules, Strategy};
use crate::senses::Actor;
use crate::{Body, World};
use glam::Vec3;

/// An animal's situation in one tick.
pub(crate) struct Peril<'a> {
    pub body: &'a Body,
    pub spot: Spot,
    pub trip: Trip,
    pub rules: &'a Rules,
    pub nearest: &'a Actor,
}

#[derive(Default)]
pub(crate) struct Escape {
    classic: classic::Classic,
}

impl Escape {
    pub fn destination(&self) -> Option<Vec3> {
        self.classic.destination()
    }

    pub fn is_cornered(&self) -> bool {
        self.classic.is_cornered()
    }

    pub fn update(&mut self, peril: &Peril, random: &mut Random, world: &mut World) -> Go {
        match peril.rules.flee.strategy {
            Strategy::Away => self.classic.run_away(peril, world),
            Strategy::Random => self.classic.run_to_random_point(false, peril, random, world),
            Strategy::Guarded => self.classic.run_to_random_point(true, peril, random, world),
        }
    }
}
