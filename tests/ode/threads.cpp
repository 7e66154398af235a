// With ODE_WITH_OU each thread has colliders of its own. Threads that share a trimesh's data get one thread's contacts.
#include <thread>

#include "../../capi-tests/check.h"
#include "shapes.h"

using namespace ode_test;

namespace {

constexpr int THREADS = 4, ROUNDS = 3, POSES = 400;

std::vector<Touch> collide(const Mesh& mesh, const Trimesh& data, const Shapes& shapes, int seed) {
    const Geom ground(data.create_geom());
    set_coherence(ground.get(), seed % 2);
    std::vector<Geom> geoms;
    for (Kind kind : KINDS) geoms.emplace_back(shapes.create(kind));
    Random random(seed);
    std::vector<Touch> touches;
    for (int i = 0; i < POSES; ++i)
        for (const Geom& geom : geoms) {
            move(geom.get(), pose_near(mesh, 1.5f, random));
            touches.push_back(touch(ground.get(), geom.get()));
        }
    dGeomTriMeshClearTCCache(ground.get());
    return touches;
}

}  // namespace

int main() {
    const OdeLibrary ode;
    if (!CHECK(dCheckConfiguration("ODE_EXT_mt_collisions"))) return report();
    const Mesh mesh = terrain(1000);
    const Trimesh data(mesh);
    const Shapes shapes;
    std::vector<Touch> expected[THREADS];
    for (int i = 0; i < THREADS; ++i) {
        expected[i] = collide(mesh, data, shapes, i);
        CHECK(std::count_if(expected[i].begin(), expected[i].end(), [](Touch t) { return t.contacts > 0; }) > POSES);
    }

    // The caches of each round's threads are destroyed as they end.
    for (int round = 0; round < ROUNDS; ++round) {
        std::vector<Touch> found[THREADS];
        std::vector<std::thread> threads;
        for (int i = 0; i < THREADS; ++i)
            threads.emplace_back([&, i] {
                if (dAllocateODEDataForThread(dAllocateMaskAll)) found[i] = collide(mesh, data, shapes, i);
            });
        for (std::thread& thread : threads) thread.join();
        for (int i = 0; i < THREADS; ++i) CHECK(found[i] == expected[i]);
    }
    return report();
}
