//! Puts a wave's enemy back at a spawn place, once it is cut off from the players.

use super::controller::SpawnController;
use super::fit::Fit;
use super::horde_slot::Fillable;
use super::host::Host;
use super::placer::{self, Wanted};
use super::{players, world};
use crate::space::Spatial;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::spawn::{MOST_WATCHED, SpawnLevel, Strays};
use glam::Vec3;
use std::rc::Rc;

enum Stray {
    Body(Spatial),
    Member(Rc<dyn Fillable>, EnemyId),
}

fn feet_of(node: &Spatial) -> Vec3 {
    node.measure().feet(node.origin())
}

impl SpawnController {
    /// Call it at each call to hunt.
    pub(super) fn rescue_strays(&self, host: &dyn Host) -> Option<()> {
        (self.strays.borrow_mut().is_due() && self.alive_count() <= MOST_WATCHED).then_some(())?;
        let spawner = host.node_in_tree()?;
        let players: Vec<_> = players::find(&spawner, host.settings()?.target).iter().map(feet_of).collect();
        let mut living = self.walkers();
        self.strays.borrow_mut().keep_stuck(&mut living, &players);
        // The game may have put a spawn point on a tower on purpose.
        let posts = placer::spawn_points(&spawner).into_iter().map(|point| point.feet);
        let places: Vec<_> = players.iter().copied().chain(posts).collect();
        for (_, feet, (stray, fit)) in living.into_iter().filter(|_| !players.is_empty()) {
            let spawner = host.node_in_tree()?;
            let is_cut_off = |places: &[Vec3]| {
                let judge = |level: SpawnLevel| Strays::is_cut_off(feet, places, fit.access, level.nav);
                world::with_level(&spawner, (&fit, Bounds::around([feet])), &[], judge) == Some(true)
            };
            // If it has a way to where it would be put, then it is the player who is cut off.
            let place =
                is_cut_off(&places).then(|| self.try_place(host, Wanted::Anywhere, fit.clone()).ok()?);
            let Some(place) = place.flatten().filter(|place| is_cut_off(&[place.feet])) else { continue };
            self.placer.borrow_mut().placement.occupy(place.feet);
            match stray {
                Stray::Body(body) if body.position().is_some() => {
                    body.space().teleport(&body, place.feet + body.origin() - feet)
                }
                Stray::Body(_) => {}
                Stray::Member(horde, id) => horde.relocate(id, place.feet),
            }
        }
        Some(())
    }

    /// Each with a key and its feet, in a fixed order.
    fn walkers(&self) -> Vec<(u64, Vec3, (Stray, Fit))> {
        let mut living = self.population.map_present(|instance| {
            let body = instance.brain.body().filter(|_| instance.brain.is_alive())?;
            let fit = self.population.pool.fit(&instance.scene)?;
            Some((body.instance_id().to_i64() as u64, feet_of(&body), (Stray::Body(body), fit)))
        });
        living.sort_by_key(|walker| walker.0);
        for (horde, number) in self.hordes.all().into_iter().zip(0_u64..) {
            let fit = horde.fit();
            let members = horde.living().into_iter();
            living.extend(members.map(|(id, feet)| {
                (number << 32 | u64::from(id.0), feet, (Stray::Member(horde.clone(), id), fit.clone()))
            }));
        }
        living.retain(|(_, _, (_, fit))| !fit.flies);
        living
    }
}
