//! Notices when a script has given a node's region another navmesh through `NavigationServer3D`. The server gives
//! no polygons back, so what it has is compared with what the node has.

use godot::classes::{Engine, NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::time::{Duration, Instant};

/// The server builds on a thread of its own, so it has this long to catch up with a node.
const PATIENCE: Duration = Duration::from_secs(2);
/// One that is told to use no thread has this many ticks.
const PATIENT_TICKS: u64 = 3;
/// In metres, and as a share of the distance from the origin.
const TOLERANCE: (f32, f32) = (0.05, 1e-5);
/// The server looks at each of a region's polygons for each point that it is asked about. A comparison takes so
/// many of those looks.
const MOST_LOOKS: i32 = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// The server has yet to show the node's navmesh.
    Pending,
    Same,
    Emptied,
    Replaced,
}

struct Entry {
    /// What the node has.
    source: (InstanceId, i32, PackedVector3Array, Transform3D),
    verdict: Verdict,
    /// The last of the server's builds that was looked at.
    iteration: u32,
    /// The time and the tick at which a build first differed, while it is pending.
    differs_since: Option<(Instant, u64)>,
}

#[derive(Default)]
pub(super) struct ServerEdits(FxHashMap<InstanceId, Entry>);

impl ServerEdits {
    pub fn drop_freed(&mut self) {
        self.0.retain(|node, _| node.lookup_validity());
    }

    pub fn verdict(&mut self, node: &Gd<NavigationRegion3D>, navmesh: &Gd<NavigationMesh>) -> Verdict {
        let (server, region) = (NavigationServer3D::singleton(), node.get_rid());
        let (iteration, transform) = (server.region_get_iteration_id(region), node.get_global_transform());
        let source = (navmesh.instance_id(), navmesh.get_polygon_count(), navmesh.get_vertices(), transform);
        let fresh =
            |source, iteration| Entry { source, verdict: Verdict::Pending, iteration, differs_since: None };
        let entry = self.0.entry(node.instance_id()).or_insert_with(|| fresh(source.clone(), 0));
        if entry.source != source {
            // One that moves all the time is never compared.
            *entry = fresh(source, entry.iteration);
            return Verdict::Pending;
        }
        let is_new = std::mem::replace(&mut entry.iteration, iteration) != iteration;
        let tick = Engine::singleton().get_physics_frames();
        let is_overdue = entry.differs_since.is_some_and(|since| {
            since.0.elapsed() > PATIENCE
                || tick > since.1 + PATIENT_TICKS && !server.region_get_use_async_iterations(region)
        });
        if server.region_get_enabled(region) && (is_new || is_overdue) {
            let (bounds, is_pending) = (server.region_get_bounds(region), entry.verdict == Verdict::Pending);
            entry.verdict = match () {
                _ if has_bounds(navmesh, transform, bounds)
                    && (is_pending || has_polygons(navmesh, transform, region)) =>
                {
                    Verdict::Same
                }
                _ if is_pending && !is_overdue => Verdict::Pending,
                _ if bounds.size == Vector3::ZERO => Verdict::Emptied,
                _ => Verdict::Replaced,
            };
            entry.differs_since = (entry.verdict == Verdict::Pending).then(|| (Instant::now(), tick));
        }
        entry.verdict
    }
}

fn is_near(a: Vector3, b: Vector3) -> bool {
    a.distance_to(b) <= TOLERANCE.0 + a.length() * TOLERANCE.1
}

fn corners(navmesh: &Gd<NavigationMesh>, vertices: &PackedVector3Array, polygon: i32) -> Vec<Vector3> {
    navmesh.get_polygon(polygon).as_slice().iter().filter_map(|index| vertices.get(*index as usize)).collect()
}

fn has_bounds(navmesh: &Gd<NavigationMesh>, transform: Transform3D, bounds: Aabb) -> bool {
    let fits = |points: &mut dyn Iterator<Item = Vector3>| {
        let own = points
            .map(|point| Aabb::new(transform * point, Vector3::ZERO))
            .reduce(Aabb::merge)
            .unwrap_or_default();
        is_near(own.position, bounds.position) && is_near(own.end(), bounds.end())
    };
    let vertices = navmesh.get_vertices();
    // Some vertices may belong to no polygon.
    fits(&mut vertices.as_slice().iter().copied())
        || fits(
            &mut (0..navmesh.get_polygon_count()).flat_map(|polygon| corners(navmesh, &vertices, polygon)),
        )
}

fn has_polygons(navmesh: &Gd<NavigationMesh>, transform: Transform3D, region: Rid) -> bool {
    let (count, vertices) = (navmesh.get_polygon_count(), navmesh.get_vertices());
    let step = count / (MOST_LOOKS / count.max(1)).max(1) + 1;
    (0..count).step_by(step as usize).all(|polygon| {
        let [a, b, c, ..] = corners(navmesh, &vertices, polygon)[..] else { return true };
        let inside = transform * ((a + b + c) / 3.0);
        (b - a).cross(c - a).length() < TOLERANCE.0
            || is_near(inside, NavigationServer3D::singleton().region_get_closest_point(region, inside))
    })
}
