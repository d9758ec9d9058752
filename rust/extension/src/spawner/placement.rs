//! Finds free, walkable places for enemies.

use super::fairness::Fairness;
use super::stall::{Obstacle, Stall};
use super::telegraph::IS_TELEGRAPH;
use crate::convert::{to_core, to_engine, to_yaw};
use crate::runtime::Stage;
use crate::{body, scene};
use enemy_ai_core::body::Shape;
use enemy_ai_core::math::{at_height, flat, flat_distance, yaw_of};
use enemy_ai_core::nav::Floor;
use enemy_ai_core::nav::mesh::{NONE, NavPoint};
use enemy_ai_core::random::Random;
use enemy_ai_core::spawn::{Area, Places};
use enemy_ai_core::terrain::Terrain as NavWorld;
use glam::{Vec2, Vec3};
use godot::classes::{CapsuleShape3D, Marker3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

const TRIES: usize = 12;
/// Places round a taken one are tried along a spiral of this many, each a body from the next.
const SPIRAL_POINTS: usize = 40;
const GOLDEN_ANGLE: f32 = 2.399_963;
/// A spawn point further than this from the navmesh is not on it.
const MARKER_TOLERANCE: f32 = 2.0;
/// How long a spawner waits for a navmesh before it makes do with the colliders.
const NAVMESH_GRACE_TIME: f32 = 0.9;
/// The crowd knows of a new enemy after this many ticks.
const FRESH_TICKS: usize = 3;

pub(super) struct Request {
    pub spawner: Gd<Node3D>,
    pub area_size: Vector2,
    pub target: Option<Gd<Node3D>>,
    pub shape: Shape,
    pub layers: u32,
    /// Without it, any spawn point or any place in the area will do.
    pub near: Option<Vec3>,
    pub fairness: Fairness,
}

/// Holds a message if it is the scene's fault, and none if a later try may succeed.
type NoPlace = Option<&'static str>;

/// The version of the floor, the layers, the area, and the islands of the target and below it.
type PlacesKey = (u32, u32, Area, [Option<u32>; 2]);

#[derive(Default)]
pub(super) struct Placement {
    reserved: Vec<Vec3>,
    fresh: [Vec<Vec3>; FRESH_TICKS],
    places: Option<(PlacesKey, Places)>,
    /// Read once a tick, since the enemies are children too and may be many.
    markers: Option<Vec<Transform3D>>,
    pub stall: Stall,
    query: Option<(Gd<PhysicsShapeQueryParameters3D>, Shape)>,
}

impl Placement {
    pub fn begin_tick(&mut self) {
        self.fresh.rotate_right(1);
        self.fresh[0].clear();
        self.markers = None;
    }

    pub fn reserve(&mut self, feet: Vec3) {
        self.reserved.push(feet);
        self.stall.end();
    }

    pub fn release(&mut self, feet: Vec3) {
        self.reserved.retain(|reserved| *reserved != feet);
    }

    pub fn occupy(&mut self, feet: Vec3) {
        self.fresh[0].push(feet);
    }

    /// The feet and the yaw for one enemy.
    pub fn find(
        &mut self,
        request: &Request,
        map: Rid,
        stage: &mut Stage,
        random: &mut Random,
    ) -> Result<(Vec3, f32), NoPlace> {
        stage.rays.reach_space();
        let map = stage.map_index(map);
        stage.maps[map].drop_past_level();
        let layers = request.layers;
        let target = request.target.as_ref().filter(|target| target.is_inside_tree());
        let target_feet =
            target.map(|target| body::measure(target).feet(to_core(target.get_global_position())));
        let facing = |feet: Vec3, random: &mut Random| {
            yaw_of(target_feet.map_or_else(|| random.direction(), |target| flat(target - feet)))
        };
        if let Some(near) = request.near {
            let start = snap(&stage.maps[map].terrain, layers, near);
            let feet = self.free_place_around(start, request, map, stage).ok_or(None)?;
            return Ok((feet, facing(feet, random)));
        }
        if !stage.maps[map].has_floor() && stage.maps[map].missing_for < NAVMESH_GRACE_TIME {
            return Err(None);
        }
        let terrain = &mut stage.maps[map].terrain;
        let goal = target_feet.map(|feet| snap(terrain, layers, feet));
        // Otherwise a player could stop every spawn by standing on a crate.
        let floor = goal.and_then(|goal| terrain.islands(layers)?.floor_below_perch(terrain.mesh()?, goal));
        let markers = self.markers.get_or_insert_with(|| {
            let points = scene::children::<Marker3D>(&request.spawner)
                .filter(|marker| !marker.has_meta(IS_TELEGRAPH) && !marker.is_set_as_top_level());
            points.map(|marker| marker.get_global_transform()).collect()
        });
        if !markers.is_empty() {
            let spots = markers
                .iter()
                .map(|marker| (snap(terrain, layers, to_core(marker.origin)), *marker))
                .collect::<Vec<_>>();
            let on_floor = spots
                .into_iter()
                .filter(|(spot, marker)| flat_distance(spot.at, to_core(marker.origin)) <= MARKER_TOLERANCE);
            let usable: Vec<_> = on_floor
                .filter(|(spot, _)| {
                    goal.is_none()
                        || floor.into_iter().chain(goal).any(|goal| terrain.leads_to(*spot, goal, layers))
                })
                .collect();
            if usable.is_empty() {
                return Err(Some(
                    "nothing spawns while no spawn point is on navmesh that leads to the target. Move the markers, or bake again.",
                ));
            }
            let first = random.below(usable.len());
            let mut in_turn = usable.iter().cycle().skip(first).take(usable.len());
            let exact = in_turn
                .clone()
                .find_map(|(spot, marker)| Some((self.free_place(*spot, request, stage)?, marker)));
            let found = exact.or_else(|| {
                in_turn.find_map(|(spot, marker)| {
                    Some((self.free_place_around(*spot, request, map, stage)?, marker))
                })
            });
            return found.map(|(feet, marker)| (feet, to_yaw(marker.basis))).ok_or(None);
        }
        for _ in 0..TRIES {
            if let Some(spot) = self.pick_in_area(request, (goal, floor), map, stage, random)?
                && let Some(feet) = self.free_place(spot, request, stage)
            {
                return Ok((feet, facing(feet, random)));
            }
        }
        Err(None)
    }

    fn pick_in_area(
        &mut self,
        request: &Request,
        (goal, floor): (Option<NavPoint>, Option<NavPoint>),
        map: usize,
        stage: &mut Stage,
        random: &mut Random,
    ) -> Result<Option<NavPoint>, NoPlace> {
        let (transform, layers) = (request.spawner.get_global_transform(), request.layers);
        let (centre, across) =
            (to_core(transform.origin), flat(to_core(transform.basis.col_a())).normalize_or(Vec2::X));
        let area =
            Area { centre: flat(centre), size: Vec2::new(request.area_size.x, request.area_size.y), across };
        let terrain = &mut stage.maps[map].terrain;
        let (Some(islands), Some(mesh)) = (terrain.islands(layers), terrain.mesh()) else {
            let wish = at_height(area.random_point(random), centre.y);
            let spot = snap(terrain, layers, wish);
            let from = goal.unwrap_or_else(|| snap(terrain, layers, centre));
            let is_near = flat_distance(spot.at, wish) < 0.5 && terrain.leads_to(spot, from, layers);
            if !stage.maps[map].has_floor() && ground_under(spot, stage).is_none() {
                self.stall.note(Obstacle::Void);
                return Ok(None);
            }
            return Ok(is_near.then_some(spot));
        };
        let triangle = goal.map(|goal| goal.triangle).filter(|triangle| *triangle != NONE);
        let floor = floor.map(|floor| floor.triangle);
        let key =
            (terrain.version(), layers, area, [triangle, floor].map(|triangle| Some(islands.of(triangle?))));
        let (_, places) = match self.places.take().filter(|known| known.0 == key) {
            Some(known) => self.places.insert(known),
            None => {
                let find = |triangle| Places::find(mesh, &islands, &area, triangle);
                let on_floor = floor.map(|floor| find(Some(floor))).filter(|places| !places.is_empty());
                self.places.insert((key, on_floor.unwrap_or_else(|| find(triangle))))
            }
        };
        let problem = "nothing spawns while no navmesh in its area leads to the target. Move the spawner, or raise area_size.";
        places.pick(mesh, random).map(Some).ok_or(Some(problem))
    }

    fn free_place_around(
        &mut self,
        centre: NavPoint,
        request: &Request,
        map: usize,
        stage: &mut Stage,
    ) -> Option<Vec3> {
        let (shape, layers) = (&request.shape, request.layers);
        (0..SPIRAL_POINTS).find_map(|index| {
            let offset = Vec2::from_angle(index as f32 * GOLDEN_ANGLE)
                * (index as f32).sqrt()
                * (shape.radius + 0.1)
                * 1.3;
            let terrain = &stage.maps[map].terrain;
            let spot = match terrain.mesh_under(centre) {
                Some(mesh) => mesh.slide(centre, offset, layers),
                None => snap(terrain, layers, centre.at + at_height(offset, 0.0)),
            };
            self.free_place(spot, request, stage)
        })
    }

    /// The real ground under a spot, if nobody and nothing is there.
    fn free_place(&mut self, spot: NavPoint, request: &Request, stage: &mut Stage) -> Option<Vec3> {
        let shape = &request.shape;
        let crowds = |other: &Vec3| {
            flat_distance(*other, spot.at) < shape.radius * 2.0 + 0.1
                && (other.y - spot.at.y).abs() < shape.height + 0.5
        };
        if self.reserved.iter().chain(self.fresh.iter().flatten()).any(crowds)
            || !stage.crowd.has_room(spot.at, shape)
        {
            return None;
        }
        let feet = ground_under(spot, stage).unwrap_or(spot.at);
        // The bottom is left out, so that a slope or a kerb does not count as a wall.
        let clearance = (shape.height * 0.25).min(0.3);
        let (query, _) = match self.query.take().filter(|known| known.1 == *shape) {
            Some(known) => self.query.insert(known),
            None => self.query.insert((capsule_query(shape, clearance), *shape)),
        };
        query.set_transform(
            Transform3D::IDENTITY.translated(to_engine(feet + Vec3::Y * (shape.height + clearance) * 0.5)),
        );
        let obstacle = if !stage.rays.overlaps(query, 1).is_empty() {
            Obstacle::Collider
        } else if !request.fairness.allows(feet, shape, stage) {
            Obstacle::Fairness
        } else {
            return Some(feet);
        };
        self.stall.note(obstacle);
        None
    }
}

fn ground_under(spot: NavPoint, stage: &mut Stage) -> Option<Vec3> {
    let depth = if spot.triangle == NONE { 50.0 } else { 1.5 };
    Some(stage.rays.ground(spot.at + Vec3::Y * 0.3, spot.at - Vec3::Y * depth, u32::MAX)?.0)
}

fn snap(terrain: &NavWorld, layers: u32, point: Vec3) -> NavPoint {
    match terrain.floor() {
        Floor::Server(server) => {
            NavPoint { triangle: NONE, at: server.closest_point(point).unwrap_or(point) }
        }
        _ => terrain.locate(point, layers),
    }
}

fn capsule_query(shape: &Shape, clearance: f32) -> Gd<PhysicsShapeQueryParameters3D> {
    let (mut query, mut capsule) = (PhysicsShapeQueryParameters3D::new_gd(), CapsuleShape3D::new_gd());
    capsule.set_radius((shape.radius * 0.95).min((shape.height - clearance) * 0.5));
    capsule.set_height(shape.height - clearance);
    query.set_shape(&capsule);
    query
}
