//! What belongs to a world and to no one node: shots in flight, dangers, sounds that have just been made, and how fast
//! those who are hunted have been moving.

use super::settings::{Reader, Setting, Writer};
use crate::enemy::NodeView;
use crate::enemy::combat::attacks;
use crate::nodes::kinds;
use crate::resources::{EnemyProfile, GroupSource, factions};
use crate::runtime::{self, Maker, WorldContext, actor_names};
use crate::space::{self, Spatial};
use crate::support::convert::{actor_id, actor_instance, is_in_bounds, lookup};
use crate::support::paths;
use crate::support::save::LoadError;
use enemy_ai_core::base::ids::{EnemyId, HordeId};
use enemy_ai_core::rules::attack::{Projectile, SavedShot};
use enemy_ai_core::tactics::Danger;
use enemy_ai_core::world::sounds::Sound;
use glam::{Vec2, Vec3};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// JSON has no infinity. In seconds.
const FOR_EVER: f32 = 1e9;
/// One who stands further than this from where it was saved has been put there by the game. In metres.
const SAME_PLACE: f32 = 1.0;

/// Every name in these types is part of the saved format.
#[derive(Serialize, Deserialize)]
pub(super) struct Air {
    /// The path of a node in that world.
    near: String,
    shots: Vec<Flight>,
    dangers: Vec<Danger>,
    sounds: Vec<SavedSound>,
    paces: BTreeMap<String, Pace>,
}

#[derive(Serialize, Deserialize)]
struct Flight {
    shot: SavedShot,
    /// The path of the brain or the horde that has fired it.
    maker: Option<String>,
    /// For a shooter who has gone.
    profile: Option<Setting>,
}

#[derive(Serialize, Deserialize)]
struct SavedSound {
    at: Vec3,
    radius: f32,
    source: Option<String>,
    faction: Option<String>,
    report: Option<(String, Vec3)>,
}

#[derive(Serialize, Deserialize)]
struct Pace {
    origin: Vec3,
    velocity: Vec2,
    top_speed: f32,
    moving_time: f32,
}

/// Whether a shot belongs in the save of this root.
fn is_of(root: &Gd<Node>, maker: &Maker) -> bool {
    let Maker::Node(id) = maker else { return true };
    lookup::<Node>(Some(*id)).is_some_and(|node| node == *root || root.is_ancestor_of(&node))
}

impl Air {
    pub fn of(root: &Gd<Node>, near: &Spatial, settings: &mut Writer) -> Option<Self> {
        let name_of = &|id| actor_names::name_of(root, id);
        let mut air = Self {
            near: paths::between(root, near)?,
            shots: Vec::new(),
            dangers: Vec::new(),
            sounds: Vec::new(),
            paces: BTreeMap::new(),
        };
        let mut shots = Vec::new();
        runtime::with_world(near.world()?, |context| {
            context.for_each_shot(|shot, maker| {
                shots.extend(is_of(root, &maker).then(|| (shot.save(name_of), maker)))
            });
            let sim = context.sim.borrow();
            air.dangers.extend(
                sim.dangers().iter().map(|it| Danger { time_left: it.time_left.min(FOR_EVER), ..*it }),
            );
            air.sounds.extend(sim.pending_sounds().filter_map(|sound| SavedSound::of(sound, root)));
            drop(sim);
            air.paces.extend(
                context
                    .watched()
                    .filter_map(|node| Some((Pace::of(node, context)?, name_of(actor_id(node))?)))
                    .map(|(pace, name)| (name, pace)),
            );
        })?;
        shots.sort_by_key(|(shot, _)| shot.at.to_array().map(f32::to_bits));
        air.shots.extend(shots.into_iter().map(|(shot, maker)| match maker {
            Maker::Node(id) => Flight {
                shot,
                maker: lookup(Some(id)).and_then(|node| paths::between(root, &node)),
                profile: None,
            },
            Maker::Gone(profile) => Flight {
                shot,
                maker: None,
                profile: profile.and_then(|it| settings.setting(&it.to_variant(), None)),
            },
        }));
        Some(air)
    }

    pub fn check(&self) -> Result<(), LoadError> {
        let (shots, dangers) = (self.shots.iter().map(|it| it.shot.at), self.dangers.iter().map(|it| it.at));
        let sounds =
            self.sounds.iter().flat_map(|it| [it.at, it.report.as_ref().map_or(it.at, |report| report.1)]);
        let fits = shots.chain(dangers).chain(sounds).all(is_in_bounds);
        fits.then_some(()).ok_or_else(|| LoadError::damaged("a shot, a danger or a sound is out of range"))
    }

    /// This runs scripts.
    pub fn load(&self, root: &Gd<Node>, settings: &mut Reader) -> Option<()> {
        let near = space::follow_path(root, &self.near)?;
        let world = near.world()?;
        runtime::with_world(world, |context| {
            context.for_each_shot(|shot, maker| _ = is_of(root, &maker).then(|| shot.cancel()))
        });
        self.shots
            .iter()
            .take_while(|_| near.is_in_tree() && root.is_instance_valid())
            .for_each(|it| _ = it.launch(root, &near, settings));
        root.is_instance_valid().then_some(())?;
        runtime::with_world(world, |context| {
            context.sim.borrow_mut().clear_dangers_and_sounds();
            self.dangers.iter().for_each(|danger| context.report_danger(*danger));
            self.sounds.iter().for_each(|sound| _ = sound.make(root, context));
            context.watched().for_each(|node| Pace::forget(node, context));
            self.paces.iter().for_each(|(path, pace)| {
                _ = space::follow_path(root, path).map(|node| pace.give_to(&node, context))
            });
        })
    }
}

impl Flight {
    fn launch(&self, root: &Gd<Node>, near: &Spatial, settings: &mut Reader) -> Option<()> {
        let (find, world) = (&|name: &str| actor_names::find(root, name), near.world()?);
        let maker = self.maker.as_ref().and_then(|path| paths::follow(root, path));
        let (dealer, profile) = match maker.map(|maker| kinds::horde(maker.clone()).ok_or(maker)) {
            Some(Ok(horde)) => {
                let member = self.shot.shooter.as_deref().and_then(find).and_then(HordeId::of);
                horde.dealer_of(member.map_or(EnemyId(0), |member| member.1))
            }
            Some(Err(brain)) => attacks::dealer_of(&NodeView::of(brain)?)?,
            None => {
                let profile = self
                    .profile
                    .as_ref()
                    .and_then(|it| settings.value(it)?.try_to::<Gd<EnemyProfile>>().ok());
                attacks::dealer_for_nobody(profile.into(), world, self.shot.is_in_side_view)
            }
        };
        let shot = Projectile::load(&self.shot, profile.config.clone(), find);
        runtime::with_world(world, |context| {
            actor_instance(shot.target()).map(|target| context.watch(target))
        });
        runtime::fire([shot], Some(dealer), profile.weapon(self.shot.attack), near, |_, _| {})
    }
}

impl SavedSound {
    fn of(sound: &Sound, root: &Gd<Node>) -> Option<Self> {
        let name_of = |id| actor_names::name_of(root, id);
        let report = sound.report.map_or(Some(None), |(id, at)| Some(Some((name_of(id)?, at))))?;
        let faction = sound.faction.and_then(|id| {
            if let GroupSource::Group(name) = GroupSource::of(id) { Some(name) } else { None }
        });
        Some(Self {
            at: sound.at,
            radius: sound.radius,
            source: sound.source.and_then(name_of),
            faction,
            report,
        })
    }

    fn make(&self, root: &Gd<Node>, context: &mut WorldContext) -> Option<bool> {
        let find = |name: &String| actor_names::find(root, name);
        let report = self.report.as_ref().map_or(Some(None), |(name, at)| Some(Some((find(name)?, *at))))?;
        let (source, faction) =
            (self.source.as_ref().and_then(find), self.faction.as_deref().and_then(factions::named));
        Some(context.make_sound(Sound { at: self.at, radius: self.radius, source, faction, report }))
    }
}

impl Pace {
    /// `None` for one who has never moved.
    fn of(node: InstanceId, context: &WorldContext) -> Option<Self> {
        let mut sim = context.sim.borrow_mut();
        let actor = sim
            .actors_mut()
            .get_mut(actor_id(node))
            .filter(|it| it.moving_time > 0.0 && is_in_bounds(it.origin))?;
        Some(Self {
            origin: actor.origin,
            velocity: actor.velocity,
            top_speed: actor.top_speed,
            moving_time: actor.moving_time,
        })
    }

    fn forget(node: InstanceId, context: &WorldContext) {
        if let Some(actor) = context.sim.borrow_mut().actors_mut().get_mut(actor_id(node)) {
            (actor.velocity, actor.top_speed, actor.moving_time) = (Vec2::ZERO, 0.0, 0.0);
            // The load may have put it somewhere, which is no speed.
            actor.origin = space::find(Some(node)).and_then(|node| node.position()).unwrap_or(actor.origin);
        }
    }

    fn give_to(&self, node: &Spatial, context: &mut WorldContext) -> Option<()> {
        node.position().filter(|at| at.distance(self.origin) < SAME_PLACE)?;
        context.watch(node.instance_id());
        let mut sim = context.sim.borrow_mut();
        let actor = sim.actors_mut().get_mut(actor_id(node.instance_id()))?;
        (actor.origin, actor.velocity, actor.top_speed, actor.moving_time) =
            (self.origin, self.velocity, self.top_speed, self.moving_time);
        Some(())
    }
}
