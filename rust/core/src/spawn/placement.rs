//! Finds free, walkable places for enemies.

use super::clearance::{Clearance, SIDE_GAP};
use super::level::SpawnLevel;
use super::places::{Area, Places};
use super::request::{PlaceRequest, SpawnPoint, SpawnZone};
use super::stall::{SpawnProblem, Stall};
use crate::base::math::{at_height, flat, flat_distance, yaw_of};
use crate::base::random::Random;
use crate::tactics::PositionQuery;
use crate::world::nav::mesh::{Islands, NONE, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use crate::world::nav::{Floor, NavWorld};
use glam::{Vec2, Vec3};

/// The candidates that are drawn from an area for one request.
const AREA_CANDIDATES: usize = 12;
/// The candidates on the spiral round a place that is taken.
const SPIRAL_CANDIDATES: usize = 40;
/// The spiral's scale, in body radii, which puts each candidate about a body from the next.
const SPIRAL_SPACING: f32 = 1.3;
/// The turn from one candidate of the spiral to the next, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// A spawn point further than this from the navmesh is not on it, in metres.
const SPAWN_POINT_TOLERANCE: f32 = 2.0;
/// Likewise for a random point, where only a path server knows the floor, in metres.
const RANDOM_POINT_TOLERANCE: f32 = 0.5;
/// How long it waits for a navmesh before it makes do with the colliders, in seconds.
const NAVMESH_GRACE_TIME: f32 = 0.9;
/// The crowd knows of a new enemy after this many ticks.
const CROWD_DELAY_TICKS: usize = 3;

#[derive(Default)]
pub struct Placement {
    /// The feet of those who appeared in this tick, in the last, and so on.
    newcomers: [Vec<Vec3>; CROWD_DELAY_TICKS],
    area_cache: AreaCache,
    stall: Stall,
}

impl Placement {
    pub fn begin_tick(&mut self) {
        self.newcomers.rotate_right(1);
        self.newcomers[0].clear();
    }

    /// Keeps others off the place where an enemy appears, until the crowd knows of it.
    pub fn occupy(&mut self, feet: Vec3) {
        self.newcomers[0].push(feet);
    }

    /// Call it in every tick. It names the cause once enemies have waited too long for a place.
    pub fn diagnose_stall(&mut self, is_waiting: bool, delta: f32) -> Option<SpawnProblem> {
        self.stall.update(is_waiting, delta)
    }

    /// Call it when a waiting enemy has got a place.
    pub fn end_stall(&mut self) {
        self.stall.end();
    }

    /// A place clear of the feet in `reserved`. `Ok(None)` means that a later try may succeed.
    pub fn find(
        &mut self,
        request: &PlaceRequest,
        reserved: impl Iterator<Item = Vec3> + Clone,
        level: SpawnLevel,
        random: &mut Random,
    ) -> Result<Option<SpawnPoint>, SpawnProblem> {
        let awaits_navmesh = !has_floor(level.nav) && level.floor_missing_for < NAVMESH_GRACE_TIME;
        let taken = reserved.chain(self.newcomers.iter().flatten().copied());
        let clearance = Clearance::new(request, level.crowd, taken, level.probe);
        let mut search = Search { request, nav: level.nav, clearance, random };
        let found = match request.zone {
            _ if request.flies => Ok(search.in_air()),
            SpawnZone::Near(point) => Ok(search.near(point)),
            _ if awaits_navmesh => Ok(None),
            SpawnZone::Points(points) => search.at_points(points),
            SpawnZone::Ring(radius) => Ok(search.on_ring(radius)),
            SpawnZone::Area { area, height } => search.in_area(&area, height, &mut self.area_cache),
        };
        self.stall.note(search.clearance.problem());
        found
    }
}

/// Where the target stands.
#[derive(Clone, Copy)]
struct Goal {
    point: NavPoint,
    /// The floor below, if it is on a perch. Otherwise a player could stop every spawn from a crate.
    floor: Option<NavPoint>,
}

/// The work on one request.
struct Search<'a, Taken> {
    request: &'a PlaceRequest<'a>,
    nav: &'a mut NavWorld,
    clearance: Clearance<'a, Taken>,
    random: &'a mut Random,
}

impl<Taken: Iterator<Item = Vec3> + Clone> Search<'_, Taken> {
    fn near(&mut self, point: Vec3) -> Option<SpawnPoint> {
        let centre = snap(self.nav, self.request.footing(), point);
        let feet = first_free(self.spiral(centre), &self.clearance)?;
        Some(self.facing_target(feet))
    }

    fn on_ring(&mut self, radius: f32) -> Option<SpawnPoint> {
        let places = self.nav.floor_on_ring(
            self.request.target?,
            self.random.direction() * radius,
            self.request.reach(),
        );
        let feet = first_free(
            places.filter(|place| has_floor(self.nav) || self.clearance.has_ground(*place)),
            &self.clearance,
        )?;
        Some(self.facing_target(feet))
    }

    fn in_air(&mut self) -> Option<SpawnPoint> {
        let (centre, yaw) = match self.request.zone {
            SpawnZone::Near(point) => (point, None),
            SpawnZone::Points(points) => {
                points.get(self.random.below(points.len())).map(|it| (it.feet, Some(it.yaw)))?
            }
            SpawnZone::Ring(radius) => (
                self.request.target? + at_height(self.random.direction() * radius, self.request.shape.height),
                None,
            ),
            SpawnZone::Area { area, height } => (at_height(area.random_point(self.random), height), None),
        };
        let places = self.offsets().map(|offset| centre + at_height(offset, 0.0));
        let feet = PositionQuery::over(places).filter(|feet| self.clearance.accepts(*feet)).first()?;
        Some(yaw.map_or_else(|| self.facing_target(feet), |yaw| SpawnPoint::new(feet, yaw)))
    }

    fn offsets(&self) -> impl Iterator<Item = Vec2> + use<Taken> {
        let step = (self.request.shape.radius + SIDE_GAP) * SPIRAL_SPACING;
        (0..SPIRAL_CANDIDATES)
            .map(move |index| Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * (index as f32).sqrt() * step)
    }

    fn at_points(&mut self, points: &[SpawnPoint]) -> Result<Option<SpawnPoint>, SpawnProblem> {
        let mut usable = self.usable_points(points);
        if usable.is_empty() {
            return Err(SpawnProblem::PointsUnreachable);
        }
        let first = self.random.below(usable.len());
        usable.rotate_left(first);
        let beside = usable.iter().flat_map(|(centre, yaw)| self.spiral(*centre).map(|point| (point, *yaw)));
        let candidates = usable.iter().copied().chain(beside);
        let places =
            candidates.filter_map(|(point, yaw)| Some(SpawnPoint::new(self.clearance.footing(point)?, yaw)));
        Ok(PositionQuery::over(places).filter(|place| self.clearance.accepts(place.feet)).first())
    }

    /// Those on floor that leads to the target, each with its yaw.
    fn usable_points(&mut self, points: &[SpawnPoint]) -> Vec<(NavPoint, f32)> {
        let goal = self.goal();
        let usable = points.iter().filter_map(|point| {
            let start = snap(self.nav, self.request.footing(), point.feet);
            // A platformer's level has many places that are meant to be out of the way.
            if let Some(ledges) = self.nav.ledges() {
                let is_below = (start.at.x - point.feet.x).abs() <= SPAWN_POINT_TOLERANCE;
                return ledges.under(start.at).and(is_below.then_some((start, point.yaw)));
            }
            let is_usable = flat_distance(start.at, point.feet) <= SPAWN_POINT_TOLERANCE
                && goal.is_none_or(|goal| {
                    goal.floor
                        .into_iter()
                        .chain([goal.point])
                        .any(|end| self.nav.leads_to(start, end, self.request.reach()))
                });
            is_usable.then_some((start, point.yaw))
        });
        usable.collect()
    }

    fn in_area(
        &mut self,
        area: &Area,
        height: f32,
        cache: &mut AreaCache,
    ) -> Result<Option<SpawnPoint>, SpawnProblem> {
        let goal = self.goal();
        let feet = match (self.nav.islands(self.request.reach()), self.nav.mesh()) {
            (Some(islands), Some(mesh)) => {
                let places = cache.places(mesh, self.nav.version(), &islands, (area, height), goal);
                let candidates = (0..AREA_CANDIDATES).map_while(|_| places.pick(mesh, self.random));
                let feet = first_free(candidates, &self.clearance);
                if places.is_empty() {
                    return Err(SpawnProblem::AreaUnreachable);
                }
                feet
            }
            _ => self.in_area_without_mesh(area, height, goal),
        };
        Ok(feet.map(|feet| self.facing_target(feet)))
    }

    fn in_area_without_mesh(&mut self, area: &Area, height: f32, goal: Option<Goal>) -> Option<Vec3> {
        let end = goal.map_or_else(
            || snap(self.nav, self.request.footing(), at_height(area.centre, height)),
            |goal| goal.point,
        );
        let candidates = (0..AREA_CANDIDATES).filter_map(|_| {
            let drawn = at_height(area.random_point(self.random), height);
            let point = snap(self.nav, self.request.footing(), drawn);
            let is_inside = match self.nav.ledges() {
                Some(_) => {
                    area.distance(flat(point.at)) < RANDOM_POINT_TOLERANCE + self.request.shape.half_size.y
                }
                None => flat_distance(point.at, drawn) < RANDOM_POINT_TOLERANCE,
            };
            let end = if self.nav.ledges().is_some() && goal.is_none() { point } else { end };
            let is_usable = (has_floor(self.nav) || self.clearance.has_ground(point))
                && is_inside
                && self.nav.suits_as_start(point, end, self.request.reach());
            is_usable.then_some(point)
        });
        first_free(candidates, &self.clearance)
    }

    /// The centre first, then outward. On a navmesh, no candidate is beyond a wall.
    fn spiral(&self, centre: NavPoint) -> impl Iterator<Item = NavPoint> {
        let (nav, access) = (&*self.nav, self.request.footing());
        self.offsets().map(move |offset| {
            nav.view
                .slide(centre, offset, access)
                .unwrap_or_else(|| snap(nav, access, centre.at + at_height(offset, 0.0)))
        })
    }

    fn goal(&mut self) -> Option<Goal> {
        let point = snap(self.nav, self.request.footing(), self.request.target?);
        let islands = self.nav.islands(self.request.reach());
        let floor = islands.and_then(|islands| islands.floor_below_perch(self.nav.mesh()?, point));
        Some(Goal { point, floor })
    }

    /// Without a target, it faces any way.
    fn facing_target(&mut self, feet: Vec3) -> SpawnPoint {
        let target = self.request.target;
        SpawnPoint::new(feet, yaw_of(target.map_or_else(|| self.random.direction(), |at| flat(at - feet))))
    }
}

fn first_free(
    candidates: impl Iterator<Item = NavPoint>,
    clearance: &Clearance<impl Iterator<Item = Vec3> + Clone>,
) -> Option<Vec3> {
    let footings = candidates.filter_map(|point| clearance.footing(point));
    PositionQuery::over(footings).filter(|feet| clearance.accepts(*feet)).first()
}

fn has_floor(nav: &NavWorld) -> bool {
    nav.has_floor()
}

fn snap(nav: &NavWorld, access: Access, point: Vec3) -> NavPoint {
    match nav.floor() {
        Floor::Server(server) => {
            NavPoint { triangle: NONE, at: server.closest_point(point).unwrap_or(point) }
        }
        _ => nav.locate(point, access),
    }
}

/// The floor inside the area, kept while nothing that it depends on changes.
#[derive(Default)]
struct AreaCache(Option<(AreaKey, Places)>);

#[derive(PartialEq)]
struct AreaKey {
    /// The version of the floor, its revision, and how often it has moved.
    floor: [u32; 3],
    access: Access,
    area: Area,
    height: f32,
    /// Those of the target, and of the floor below it.
    islands: [Option<u32>; 2],
}

impl AreaCache {
    fn places(
        &mut self,
        mesh: &NavMesh,
        nav_version: u32,
        islands: &Islands,
        (area, height): (&Area, f32),
        goal: Option<Goal>,
    ) -> &Places {
        let target = goal.map(|goal| goal.point.triangle).filter(|triangle| *triangle != NONE);
        let floor = goal.and_then(|goal| Some(goal.floor?.triangle));
        let key = AreaKey {
            floor: [nav_version, mesh.revision(), mesh.times_moved_in(&area.column())],
            access: islands.access,
            area: *area,
            height,
            islands: [target, floor].map(|triangle| Some(islands.of(triangle?))),
        };
        self.0.take_if(|known| known.0 != key);
        let (_, places) = self.0.get_or_insert_with(|| {
            let find = |triangle| Places::find_near(mesh, islands, area, triangle, Some(height));
            let on_floor = floor.map(|floor| find(Some(floor))).filter(|places| !places.is_empty());
            (key, on_floor.unwrap_or_else(|| find(target)))
        });
        places
    }
}

#[cfg(test)]
mod tests {
    use super::super::fairness::{Concealment, Fairness};
    use super::super::test_level::{TestLevel, block};
    use super::*;
    use crate::base::body::Shape;
    use crate::base::math::forward_of;
    use proptest::prelude::*;

    struct Fixture {
        level: TestLevel,
        placement: Placement,
        reserved: Vec<Vec3>,
        random: Random,
    }

    impl Fixture {
        fn new(level: TestLevel) -> Self {
            Self { level, placement: Placement::default(), reserved: Vec::new(), random: Random::new(1) }
        }

        fn find(&mut self, request: &PlaceRequest) -> Result<Option<SpawnPoint>, SpawnProblem> {
            self.placement.find(request, self.reserved.iter().copied(), self.level.view(), &mut self.random)
        }

        fn reserve(&mut self, request: &PlaceRequest, count: usize) -> Vec<SpawnPoint> {
            let reserve_one = |_| {
                let place = (0..20).find_map(|_| self.find(request).unwrap()).expect("a place");
                self.reserved.push(place.feet);
                place
            };
            (0..count).map(reserve_one).collect()
        }

        fn stall_of(&mut self, request: &PlaceRequest) -> Option<SpawnProblem> {
            assert_eq!(self.find(request), Ok(None));
            self.placement.diagnose_stall(true, 60.0)
        }
    }

    fn request(zone: SpawnZone, target: Option<Vec3>) -> PlaceRequest {
        PlaceRequest { target, ..PlaceRequest::new(zone, Shape::default(), 1) }
    }

    fn square(size: f32) -> SpawnZone<'static> {
        let area = Area { centre: Vec2::ZERO, size: Vec2::splat(size), across: Vec2::X };
        SpawnZone::Area { area, height: 0.0 }
    }

    fn room() -> Fixture {
        Fixture::new(TestLevel::on(&[block(0.0, 0.0, 40.0, 40.0, 0.0)]))
    }

    /// The larger is at x < 9, and the smaller at x > 11.
    fn two_rooms() -> Fixture {
        Fixture::new(TestLevel::on(&[block(-5.5, 0.0, 29.0, 40.0, 0.0), block(15.5, 0.0, 9.0, 40.0, 0.0)]))
    }

    fn room_with_a_crate() -> Fixture {
        Fixture::new(TestLevel::on(&[block(-12.0, 0.0, 16.0, 40.0, 0.0), block(0.0, 0.0, 6.0, 6.0, 1.0)]))
    }

    fn points_at(xs: &[f32]) -> Vec<SpawnPoint> {
        xs.iter().map(|x| SpawnPoint::new(Vec3::X * *x, *x)).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 32,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_place_is_on_a_reserved_one_in_any_zone(seed: u64, zone in 0..3_usize) {
            let mut fixture = Fixture { random: Random::new(seed), ..room() };
            let points = points_at(&[-3.0, 3.0]);
            let zone = [SpawnZone::Near(Vec3::ZERO), SpawnZone::Points(&points), square(8.0)][zone];
            let places = fixture.reserve(&request(zone, None), 12);
            for (index, place) in places.iter().enumerate() {
                prop_assert!(places[..index].iter().all(|other| other.feet.distance(place.feet) > 0.89));
            }
        }
    }

    #[test]
    fn an_area_gives_floor_that_leads_to_the_target_or_else_its_largest_piece() {
        let mut fixture = two_rooms();
        for target in [Some(Vec3::X * 15.0), None, Some(Vec3::X * 15.0), Some(Vec3::ZERO)] {
            let places = fixture.reserve(&request(square(100.0), target), 20);
            let is_beyond = target.is_some_and(|at| at.x > 10.0);
            assert!(places.iter().all(|place| (place.feet.x > 10.0) == is_beyond), "{target:?}");
        }
    }

    #[test]
    fn an_enemy_stands_on_the_ground_below_the_navmesh_and_faces_the_target() {
        let target = Vec3::new(3.0, 0.0, 7.0);
        for place in room().reserve(&request(square(30.0), Some(target)), 10) {
            assert!(place.feet.y.abs() < 1e-4, "{place:?}");
            assert!(forward_of(place.yaw).dot(flat(target - place.feet).normalize()) > 0.999);
        }
    }

    #[test]
    fn every_spawn_point_is_used_before_the_floor_beside_one() {
        let points = points_at(&[-15.0, -10.0, -5.0, 0.0, 5.0, 10.0, 15.0]);
        let places = room().reserve(&request(SpawnZone::Points(&points), None), 14);
        // Each point's yaw is its x.
        let misses: Vec<_> = places.iter().map(|place| place.feet.distance(Vec3::X * place.yaw)).collect();
        assert!(misses[..7].iter().all(|miss| *miss < 0.01), "{misses:?}");
        assert!(misses[7..].iter().all(|miss| (0.8..4.0).contains(miss)), "{misses:?}");
    }

    #[test]
    fn spawn_points_off_the_navmesh_or_cut_off_from_the_target_are_not_used() {
        let (mut fixture, points) = (two_rooms(), points_at(&[-25.0, 15.0, 0.0]));
        let places = fixture.reserve(&request(SpawnZone::Points(&points), Some(Vec3::Z)), 10);
        assert!(places.iter().all(|place| place.yaw == 0.0));
        let unusable = request(SpawnZone::Points(&points[..2]), Some(Vec3::Z));
        assert_eq!(fixture.find(&unusable), Err(SpawnProblem::PointsUnreachable));
    }

    #[test]
    fn a_target_on_a_crate_counts_as_on_the_floor_beside_it() {
        for zone in [square(30.0), SpawnZone::Points(&points_at(&[-10.0]))] {
            let places = room_with_a_crate().reserve(&request(zone, Some(Vec3::Y)), 8);
            assert!(places.iter().all(|place| place.feet.y < 0.5), "{zone:?}");
        }
    }

    #[test]
    fn a_small_raised_arena_is_used_if_the_area_holds_nothing_else() {
        let places = room_with_a_crate().reserve(&request(square(5.0), Some(Vec3::Y)), 3);
        assert!(places.iter().all(|place| (place.feet.y - 1.0).abs() < 0.01));
    }

    #[test]
    fn a_target_on_a_table_upstairs_counts_as_upstairs() {
        let floors = [
            block(0.0, 0.0, 60.0, 60.0, 0.0),
            block(-7.0, 0.0, 10.0, 20.0, 4.5),
            block(0.0, 0.0, 3.0, 3.0, 5.7),
        ];
        let places =
            Fixture::new(TestLevel::on(&floors)).reserve(&request(square(60.0), Some(Vec3::Y * 5.7)), 8);
        assert!(places.iter().all(|place| (place.feet.y - 4.5).abs() < 0.01));
    }

    #[test]
    fn a_newcomer_holds_its_place_until_the_crowd_could_know_of_it() {
        let (mut fixture, request) = (room(), request(SpawnZone::Near(Vec3::ZERO), None));
        fixture.placement.occupy(Vec3::ZERO);
        let is_held = [(); 4].map(|()| {
            let place = fixture.find(&request).unwrap().unwrap();
            fixture.placement.begin_tick();
            place.feet.length() > 0.8
        });
        assert_eq!(is_held, [true, true, true, false]);
    }

    #[test]
    fn a_kerb_is_no_obstacle_and_a_post_is() {
        for (height, is_moved) in [(0.25, false), (1.0, true)] {
            let mut fixture = room();
            fixture.level.physics.blocks.push(block(0.3, 0.0, 0.2, 0.2, height));
            let place = fixture.reserve(&request(SpawnZone::Near(Vec3::ZERO), None), 1)[0];
            assert_eq!(place.feet.length() > 0.1, is_moved, "{height}");
        }
    }

    #[test]
    fn without_a_navmesh_it_waits_for_one_and_then_keeps_to_the_colliders() {
        let (mut fixture, request) = (Fixture::new(TestLevel::default()), request(square(40.0), None));
        fixture.level.physics.blocks.push(block(0.0, 0.0, 20.0, 20.0, 0.0));
        assert!((0..10).all(|_| fixture.find(&request) == Ok(None)));
        fixture.level.floor_missing_for = 1.0;
        assert!(fixture.reserve(&request, 10).iter().all(|place| place.feet.abs().max_element() <= 10.0));
    }

    #[test]
    fn a_stall_is_blamed_on_what_leaves_no_place() {
        let mut request = request(square(6.0), None);
        let mut void = Fixture::new(TestLevel { floor_missing_for: 1.0, ..TestLevel::default() });
        assert_eq!(void.stall_of(&request), Some(SpawnProblem::NoGround));

        let mut walled_up = room();
        walled_up.level.physics.blocks.push(block(0.0, 0.0, 12.0, 12.0, 3.0));
        assert_eq!(walled_up.stall_of(&request), Some(SpawnProblem::InsideCollider));

        request.fairness = Fairness::new(50.0, Concealment::Anywhere, 1);
        request.fairness.add_player(Vec3::ZERO, &Shape::default());
        assert_eq!(room().stall_of(&request), Some(SpawnProblem::Unfair));
    }

    #[test]
    fn a_place_that_is_only_taken_is_nobodys_mistake() {
        let mut fixture = Fixture { reserved: vec![Vec3::ZERO], ..room() };
        assert_eq!(fixture.stall_of(&request(square(0.5), None)), None);
    }

    #[test]
    fn an_area_off_the_navmesh_is_a_mistake_at_once_and_fairness_is_not_blamed() {
        let mut fixture = Fixture::new(TestLevel::on(&[block(200.0, 0.0, 40.0, 40.0, 0.0)]));
        let mut request = request(square(10.0), None);
        request.fairness = Fairness::new(3.0, Concealment::Anywhere, 1);
        request.fairness.add_player(Vec3::ZERO, &Shape::default());
        assert_eq!(fixture.find(&request), Err(SpawnProblem::AreaUnreachable));
        assert_eq!(fixture.placement.diagnose_stall(true, 60.0), None);
    }
}
