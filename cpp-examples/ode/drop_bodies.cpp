// Drops balls, crates and capsules on a terrain, and prints the time a step and where they come to rest.
// It is an ordinary ODE program, which runs on any libode. After `make ode`:
//
//   c++ -O2 cpp-examples/ode/drop_bodies.cpp $(target/ode/bin/ode-config --cflags --libs) -Wl,-rpath,target/ode/lib
#include <chrono>
#include <cstdio>

#include "../support/generated_meshes.h"
#include "ode_world.h"

using namespace example;

namespace {

constexpr uint32_t CELLS = 120;
constexpr int BODIES = 18, MOST_STEPS = 6000, CONTACT_CAP = 16;
constexpr float STEP_SECONDS = 0.01f;

// Hollows in a wide bowl.
float height(float x, float z) {
    const float east = x - CELLS / 2, south = z - CELLS / 2;
    return (east * east + south * south) / 900 + 1.2f * std::sin(x * 0.25f) * std::sin(z * 0.22f);
}

struct Dropped {
    const char* name;
    dBodyID body;
};

Dropped drop(World& world, int number, Random& random) {
    const float x = float(22 + 15 * (number % 6)), z = float(30 + 30 * (number / 6));
    const Pose pose = random.pose_at({x, height(x, z) + 5, z});
    switch (number % 3) {
        case 0: return {"ball", world.add(dCreateSphere(nullptr, 1), pose)};
        case 1: return {"crate", world.add(dCreateBox(nullptr, 2, 1.5, 1), pose)};
        default: return {"capsule", world.add(dCreateCapsule(nullptr, 0.75, 1.5), pose)};
    }
}

bool is_moving(const Dropped& dropped) { return length(vec(dBodyGetLinearVel(dropped.body))) > 0.05f; }

// Returns whether every body ends up on the ground.
bool simulate(dGeomID ground) {
    World world(ground, CONTACT_CAP);
    // Stands in for rolling friction, without which a ball never stops.
    dWorldSetAngularDamping(world.id(), dReal(0.02));
    Random random(1);
    std::vector<Dropped> bodies;
    for (int number = 0; number < BODIES; ++number) bodies.push_back(drop(world, number, random));

    const auto start = std::chrono::steady_clock::now();
    int steps = 0;
    do world.step(STEP_SECONDS);
    while (++steps < MOST_STEPS && std::any_of(bodies.begin(), bodies.end(), is_moving));
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    std::printf("%d bodies on %u triangles: %d steps, %.0f microseconds a step\n", BODIES, 2 * CELLS * CELLS, steps,
                took.count() / steps);

    bool all_on_ground = true;
    for (const Dropped& dropped : bodies) {
        const Vec at = vec(dBodyGetPosition(dropped.body));
        const float above = at.y - height(at.x, at.z);
        std::printf("%-8s %s at (%5.1f, %4.1f, %5.1f), its centre %.2f above the ground\n", dropped.name,
                    is_moving(dropped) ? "moves" : "rests", at.x, at.y, at.z, above);
        all_on_ground = all_on_ground && above > 0.3f && above < 3;
    }
    return all_on_ground;
}

}  // namespace

int main() {
    const OdeLibrary ode;
    const Trimesh terrain(height_field(CELLS, height));
    const dGeomID ground = terrain.create_geom();
    const bool all_on_ground = simulate(ground);
    dGeomDestroy(ground);
    return all_on_ground ? 0 : 1;
}
