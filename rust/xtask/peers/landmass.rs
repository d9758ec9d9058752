//! The chase of `bench/horde/instanced.gd` in the landmass crate. The arguments are that script's file, how far
//! an agent looks for neighbours in metres, and how far it looks ahead in seconds.

use landmass::{
    Agent, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform, Vec3, XYZ,
};
use std::sync::Arc;
use std::time::Instant;

const DELTA: f32 = 1.0 / 60.0;
/// A moving target costs new searches, so those further than this many metres keep to the middle of its circle.
const FOLLOWING_DISTANCE: f32 = 10.0;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::fs::read_to_string(&arguments[1]).expect("the first argument is a file");
    let mut numbers = text.split_whitespace().map(|word| word.parse::<f32>().expect("a number"));
    let mut next = || numbers.next().expect("the file is whole");
    let [radius, speed, warm_up_ticks, ticks] = std::array::from_fn(|_| next());
    // Its Z points up.
    let mut points = || -> Vec<Vec3> {
        (0..next() as usize).map(|_| [next(), next(), next()]).map(|[x, y, z]| Vec3::new(x, z, y)).collect()
    };
    let (places, vertices) = (points(), points());
    let polygons: Vec<Vec<usize>> =
        (0..next() as usize).map(|_| (0..3).map(|_| next() as usize).collect()).collect();
    let polygon_type_indices = vec![0; polygons.len()];
    let mesh = NavigationMesh::<XYZ> { vertices, polygons, polygon_type_indices, height_mesh: None };

    let mut options = ArchipelagoOptions::<XYZ>::from_agent_radius(radius);
    options.neighbourhood = arguments[2].parse().expect("a distance");
    options.avoidance_time_horizon = arguments[3].parse().expect("a time");
    options.obstacle_avoidance_time_horizon = options.avoidance_time_horizon;
    options.point_sample_distance.horizontal_distance = radius;
    let mut world = Archipelago::new(options);
    let height = Vec3::Z * mesh.vertices[mesh.polygons[0][0]].z;
    world.add_island(Island::new(Transform::default(), Arc::new(mesh.validate().expect("a valid mesh"))));
    let add =
        |at: &Vec3| world.add_agent(Agent::create(at.with_z(height.z), Vec3::ZERO, radius, speed, speed));
    let agents: Vec<_> = places.iter().map(add).collect();

    let (mut times, mut before) = (Vec::new(), Vec::new());
    let flat_places = |world: &Archipelago<XYZ>| -> Vec<f32> {
        agents
            .iter()
            .flat_map(|id| world.get_agent(*id))
            .flat_map(|it| [it.position.x, it.position.y])
            .collect()
    };
    for tick in 0..(warm_up_ticks + ticks) as usize {
        if tick == warm_up_ticks as usize {
            (times, before) = (Vec::new(), flat_places(&world));
        }
        let (start, angle) = (Instant::now(), tick as f32 * DELTA * 1.2);
        let target = Vec3::new(angle.sin(), angle.cos(), 0.0) * -2.0;
        for id in &agents {
            let agent = world.get_agent_mut(*id).expect("none is removed");
            agent.velocity = *agent.get_desired_velocity();
            agent.position += agent.velocity.with_z(0.0) * DELTA;
            let is_near = agent.position.length() < FOLLOWING_DISTANCE;
            agent.current_target = Some(height + if is_near { target } else { Vec3::ZERO });
        }
        world.update(DELTA);
        times.push(start.elapsed().as_secs_f32() * 1000.0);
    }
    println!(r#"result {{"times": {times:?}, "before": {before:?}, "after": {:?}}}"#, flat_places(&world));
}
