//! The methods of `AIServer` that find enemies and ways.

use super::hurting::accepts_amount;
use super::kinds;
use super::server::AIServer;
use crate::enemy::combat::IncomingHit;
use crate::resources::factions;
use crate::runtime;
use crate::space::{self, Spatial, d2, d3};
use crate::support::convert::{PLACE_RULE, actor_id, is_in_bounds};
use crate::support::report;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::sim::{Rank, Seeker};
use glam::Vec3;
use godot::prelude::*;
use std::cell::LazyCell;

const RANKS: [Rank; 5] = [Rank::Nearest, Rank::First, Rank::Last, Rank::Strongest, Rank::Weakest];

#[godot_api(secondary)]
impl AIServer {
    /// Up to `count` living enemies within `radius` of `seeker`, among all nodes and hordes, the best by `order` first.
    /// Each has a `position`, which is the middle of its body, and either a `node`, or a `horde` and an `id`. Walls do
    /// not matter. The seeker's own body, its followers and its faction are left out.
    #[func]
    fn find_enemies(
        &self,
        seeker: Option<Gd<Node>>,
        radius: f64,
        #[opt(default = 1)] count: i64,
        #[opt(default = 0)] order: i64,
    ) -> Array<VarDictionary> {
        let seeker = seeker.and_then(space::of).and_then(|seeker| Some((seeker.position()?, seeker)));
        let rank = usize::try_from(order).ok().and_then(|order| RANKS.get(order));
        let Some(((at, seeker), rank)) = seeker.zip(rank).filter(|_| radius >= 0.0 && count >= 0) else {
            let rule = "a seeker that is in the tree, a radius and a count of 0 or more, and one of the BY_ constants";
            report::accepts(self.base().instance_id(), "find_enemies", false, rule);
            return Array::new();
        };
        let search = |context: &mut runtime::WorldContext| {
            let (body, space) = (LazyCell::new(|| seeker.owning_body()), seeker.space());
            let faction = LazyCell::new(|| factions::of(&body));
            let seeker = Seeker { id: &|| Some(actor_id(body.instance_id())), faction: &|| *faction };
            let health_of = |id| {
                space::actor_node(id).and_then(|body| body.vitals()).map_or(0.0, |it| it.get().current())
            };
            let mut sim = context.sim.borrow_mut();
            let found = sim.find_enemies(
                (at, space.metres(radius.min(1e9) as f32)),
                (count as usize, *rank),
                seeker,
                health_of,
            );
            found.filter_map(|found| self.keys.describe(found, space)).collect()
        };
        seeker.world().and_then(|world| runtime::with_world(world, search)).unwrap_or_default()
    }

    /// Hurts one that `find_enemies()` has returned, be it a node or a member. `source` may be `null`. Returns `false` if it
    /// is dead or gone, or if another peer is its authority.
    #[func(gd_self)]
    fn damage_enemy(
        this: Gd<Self>,
        enemy: AnyDictionary,
        amount: f64,
        source: Option<Gd<Node>>,
        #[opt(default = "")] damage_type: StringName,
    ) -> bool {
        let hurt = || {
            let (hit, read) =
                (IncomingHit::typed(amount, source, &damage_type), |key: &str| enemy.get(&key.to_variant()));
            if let Some(body) = read("node") {
                let vitals = space::of(body.try_to().ok()?)?.vitals();
                return vitals.filter(|it| !it.get().is_dead() && !it.is_remote()).map(|it| it.take_hit(hit));
            }
            let (horde, id) = (read("horde")?.try_to().ok()?, EnemyId(read("id")?.try_to().ok()?));
            (kinds::horde(horde)?.damage(&[id], hit) > 0).then_some(())
        };
        accepts_amount(this.instance_id(), "damage_enemy", amount) && hurt().is_some()
    }

    /// The corners of the way from `seeker` to a global position, with both ends. Unlike Godot's own paths, it heeds each
    /// `AINavVolume` and `AIDoor`. It is empty if there is no way. For an enemy or a horde it is the way that those would
    /// walk.
    #[func]
    fn find_path(&self, seeker: Option<Gd<Node3D>>, to: Vector3) -> PackedVector3Array {
        self.path(seeker.map(d3::spatial), d3::to_core(to)).map(d3::to_engine).collect()
    }

    /// As `find_path()`, in pixels.
    #[func]
    fn find_path_2d(&self, seeker: Option<Gd<Node2D>>, to: Vector2) -> PackedVector2Array {
        d2::refresh_scale();
        self.path(seeker.map(d2::spatial), d2::to_core(to)).map(d2::to_engine).collect()
    }
}

impl AIServer {
    fn path(&self, seeker: Option<Spatial>, to: Vec3) -> impl Iterator<Item = Vec3> {
        let seeker =
            seeker.and_then(|seeker| Some((seeker.position()?, seeker))).filter(|_| is_in_bounds(to));
        let rule = format!("a seeker that is in the tree, and {PLACE_RULE}");
        report::accepts(self.base().instance_id(), "find_path", seeker.is_some(), &rule);
        let find = |(origin, seeker): (Vec3, Spatial)| {
            let walker = match kinds::horde(seeker.node()) {
                Some(horde) => horde.view.horde.id.actor(EnemyId(0)),
                None => actor_id(space::actor_behind(seeker.node())?.instance_id()),
            };
            runtime::with_world(seeker.world()?, |context| {
                context.ask_map(Some(walker), [origin, to], |nav, access| nav.find_path(origin, to, access))
            })
        };
        seeker.and_then(find).into_iter().flatten()
    }
}
