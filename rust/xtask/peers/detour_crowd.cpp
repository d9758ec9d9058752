// The chase of bench/horde/instanced.gd in DetourCrowd. The arguments are that script's file, how far an agent
// looks for neighbours in metres, and its flags.

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <vector>

using Floats = std::vector<float>;

const float DELTA = 1.0f / 60.0f;
// Its vertices are whole numbers of these, in metres, from a corner that is this far from the origin.
const float CELL = 0.01f;
const float EXTENT = 300.0f;
// A moving target costs new searches, so those further than this many metres keep to the middle of its circle.
const float FOLLOWING_DISTANCE = 10.0f;
const int FOLLOWING_TICKS = 30;
// The most that a crowd's corridor holds.
const int LONGEST_PATH = 255;

Floats read_points(std::istream &file) {
    size_t count;
    file >> count;
    Floats points(count * 3);
    for (float &number : points) file >> number;
    return points;
}

dtNavMesh *read_mesh(std::istream &file, float radius) {
    std::vector<unsigned short> vertices;
    for (float number : read_points(file)) vertices.push_back(std::lround((number + EXTENT) / CELL));
    int count;
    file >> count;
    // Each has three corners and three neighbours. Godot winds them the other way.
    std::vector<unsigned short> triangles(count * 6), flags(count, 1);
    std::vector<unsigned char> areas(count);
    std::map<std::pair<int, int>, int> owners;
    auto edge = [&](int index, int side) {
        return std::pair<int, int>(triangles[index * 6 + side], triangles[index * 6 + (side + 1) % 3]);
    };
    for (int index = 0; index < count; index++) {
        file >> triangles[index * 6 + 2] >> triangles[index * 6 + 1] >> triangles[index * 6];
        for (int side = 0; side < 3; side++) owners[edge(index, side)] = index;
    }
    for (int index = 0; index < count; index++) {
        for (int side = 0; side < 3; side++) {
            auto other = owners.find({edge(index, side).second, edge(index, side).first});
            triangles[index * 6 + 3 + side] = other == owners.end() ? 0x800f : other->second;
        }
    }
    dtNavMeshCreateParams params{};
    params.verts = vertices.data();
    params.vertCount = vertices.size() / 3;
    params.polys = triangles.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = count;
    params.nvp = 3;
    for (int axis = 0; axis < 3; axis++) params.bmin[axis] = -(params.bmax[axis] = EXTENT);
    params.cs = params.ch = CELL;
    params.walkableHeight = 1.8f;
    params.walkableRadius = radius;
    params.walkableClimb = 0.25f;
    params.buildBvTree = true;
    unsigned char *data;
    int size;
    dtNavMesh *mesh = dtAllocNavMesh();
    if (!dtCreateNavMeshData(&params, &data, &size) || dtStatusFailed(mesh->init(data, size, DT_TILE_FREE_DATA))) {
        std::abort();
    }
    return mesh;
}

std::ostream &operator<<(std::ostream &out, const Floats &numbers) {
    for (size_t index = 0; index < numbers.size(); index++) out << (index ? ", " : "[") << numbers[index];
    return out << "]";
}

int main(int, char **arguments) {
    std::ifstream file(arguments[1]);
    float radius, speed;
    int warm_up_ticks, ticks;
    file >> radius >> speed >> warm_up_ticks >> ticks;
    Floats places = read_points(file);
    const int count = places.size() / 3;
    dtNavMesh *mesh = read_mesh(file, radius);
    dtCrowd crowd;
    crowd.init(count, radius, mesh);
    dtObstacleAvoidanceParams cheapest = *crowd.getObstacleAvoidanceParams(0);
    cheapest.adaptiveDivs = 5;
    cheapest.adaptiveRings = 2;
    cheapest.adaptiveDepth = 1;
    crowd.setObstacleAvoidanceParams(0, &cheapest);
    dtCrowdAgentParams params{};
    params.radius = radius;
    params.height = 1.8f;
    params.maxAcceleration = 24.0f;
    params.maxSpeed = speed;
    params.collisionQueryRange = std::stof(arguments[2]);
    params.pathOptimizationRange = radius * 30.0f;
    params.separationWeight = 2.0f;
    params.updateFlags = std::stoi(arguments[3]);

    dtNavMeshQuery query;
    query.init(mesh, 65535);
    const float reach[3] = {2.0f, 2.0f, 2.0f}, origin[3] = {};
    float goal[3];
    dtPolyRef goal_polygon, path[LONGEST_PATH];
    query.findNearestPoly(origin, reach, crowd.getFilter(0), &goal_polygon, goal);
    // Its own queue would need minutes for so many paths, so they are planned before the clock starts.
    for (int index = 0; index < count; index++) {
        float start[3];
        query.findNearestPoly(&places[index * 3], reach, crowd.getFilter(0), path, start);
        dtCrowdAgent *agent = crowd.getEditableAgent(crowd.addAgent(start, &params));
        int length = 0;
        query.findPath(agent->corridor.getFirstPoly(), goal_polygon, agent->npos, goal, crowd.getFilter(0), path,
                       &length, LONGEST_PATH);
        if (length == 0) continue;
        crowd.requestMoveTarget(index, goal_polygon, goal);
        agent->corridor.setCorridor(goal, path, length);
        agent->targetState = DT_CROWDAGENT_TARGET_VALID;
    }

    auto flat_places = [&] {
        Floats all;
        for (int index = 0; index < count; index++) {
            all.insert(all.end(), {crowd.getAgent(index)->npos[0], crowd.getAgent(index)->npos[2]});
        }
        return all;
    };
    Floats times, before;
    for (int tick = 0; tick < warm_up_ticks + ticks; tick++) {
        if (tick == warm_up_ticks) {
            times.clear();
            before = flat_places();
        }
        const auto start = std::chrono::steady_clock::now();
        const float angle = tick * DELTA * 1.2f, target[3] = {-2.0f * std::sin(angle), 0.0f, -2.0f * std::cos(angle)};
        query.findNearestPoly(target, reach, crowd.getFilter(0), &goal_polygon, goal);
        for (int index = tick % FOLLOWING_TICKS; index < count; index += FOLLOWING_TICKS) {
            const float *at = crowd.getAgent(index)->npos;
            if (std::hypot(at[0], at[2]) < FOLLOWING_DISTANCE) crowd.requestMoveTarget(index, goal_polygon, goal);
        }
        crowd.update(DELTA, nullptr);
        times.push_back(std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::cout << "result {\"times\": " << times << ", \"before\": " << before << ", \"after\": " << flat_places() << "}\n";
}
