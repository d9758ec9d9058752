//! The settings of a `NavigationAgent3D` that make no difference to an enemy.

use godot::classes::NavigationAgent3D;
use godot::classes::navigation_path_query_parameters_3d::PathPostProcessing;

/// Of `path_max_distance`, `neighbor_distance` and `max_speed`.
const DEFAULTS: [f32; 3] = [5.0, 50.0, 10.0];
// 2D: const DEFAULTS: [f32; 3] = [100.0, 500.0, 100.0];

/// The message that names those which have been changed from their defaults, if any have.
pub fn ignored_settings(agent: &NavigationAgent3D) -> Option<String> {
    let paths = [
        #[cfg(d3)]
        ("path_height_offset", agent.get_path_height_offset() != 0.0),
        ("path_max_distance", agent.get_path_max_distance() != DEFAULTS[0]),
        ("path_postprocessing", agent.get_path_postprocessing() != PathPostProcessing::CORRIDORFUNNEL),
        ("simplify_path", agent.get_simplify_path()),
        ("path_return_max_length", agent.get_path_return_max_length() != 0.0),
        ("path_return_max_radius", agent.get_path_return_max_radius() != 0.0),
        // At 0 there is no limit, which is how enemies search.
        ("path_search_max_polygons", !matches!(agent.get_path_search_max_polygons(), i32::MIN..=0 | 4096)),
        ("path_search_max_distance", agent.get_path_search_max_distance() != 0.0),
    ];
    // These shape `velocity_computed`, and nothing else.
    let avoidance =
        (agent.get_avoidance_enabled() && !agent.has_connections("velocity_computed")).then(|| {
            [
                ("neighbor_distance", agent.get_neighbor_distance() != DEFAULTS[1]),
                ("max_neighbors", agent.get_max_neighbors() != 10),
                ("time_horizon_agents", agent.get_time_horizon_agents() != 1.0),
                ("time_horizon_obstacles", agent.get_time_horizon_obstacles() != 0.0),
                ("max_speed", agent.get_max_speed() != DEFAULTS[2]),
            ]
        });
    let changed = paths.into_iter().chain(avoidance.into_iter().flatten()).filter(|setting| setting.1);
    let names: Vec<&str> = changed.map(|setting| setting.0).collect();
    (!names.is_empty()).then(|| {
        format!(
            "it ignores {} of its NavigationAgent3D, since it plans its own paths and steers by its profile. Reset that to the default.",
            names.join(", ")
        )
    })
}
