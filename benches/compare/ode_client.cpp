// An ordinary ODE program, which is linked once with stock ODE and once with ODE on this library.
// A placement's answer is its deepest contact, as which others survive depends on the order of the triangles.
#include "../../tests/ode/shapes.h"
#include "client.h"

using namespace ode_test;

namespace {

void measure_contacts(const bench::Job& job) {
    const Shapes shapes(1.5f);
    const Trimesh data(job.mesh), prop(bench::prop());
    const Geom ground(data.create_geom());
    const Pose frame = Random(job.seed).pose_at({30, -20, 10});
    place(ground.get(), frame);

    std::vector<Pose> near_surface;
    for (const bench::Box& box : job.queries.boxes) near_surface.push_back(box.pose);
    for (Kind kind : KINDS) {
        // ODE holds a plane against every vertex, and uses no tree.
        if (kind == Kind::Plane) continue;
        const Geom geom(kind == Kind::Trimesh ? prop.create_geom() : shapes.create(kind));
        if (kind == Kind::Ray) {
            dGeomRaySetLength(geom.get(), job.mesh.bounds().radius());
            dGeomRaySetClosestHit(geom.get(), 1);
        }
        std::vector<Pose> poses = kind == Kind::Trimesh ? job.queries.prop_poses : near_surface;
        for (Pose& pose : poses) pose = carried(frame, pose);
        job.measure(name_of(kind), poses, [&](const Pose& pose, auto answer) {
            place(geom.get(), pose);
            const Touch found = touch(ground.get(), geom.get());
            if (found.contacts) answer(uint64_t(found.deepest * 8));
        });
    }
}

// Whole steps, with the solver, of balls, boxes and capsules in a bowl. The answers are those that end up on it.
void measure_steps(const bench::Job& job) {
    constexpr size_t BODIES = 12, STEPS = 300;
    const auto height = [](float x, float z) { return ((x - 50) * (x - 50) + (z - 50) * (z - 50)) / 1000; };
    const Shapes shapes;
    const Trimesh bowl(height_field(100, height));
    const Geom ground(bowl.create_geom());
    job.measure_batch("step", STEPS, [&](auto answer) {
        World world(ground.get(), 16);
        std::vector<dBodyID> bodies;
        for (size_t i = 0; i < BODIES; ++i) {
            const float x = 31.7f + float(i % 4 * 12), z = 37.4f + float(i / 4 * 12);
            bodies.push_back(world.add(shapes.create(SOLIDS[i % 3]), upright_at({x, height(x, z) + 3, z})));
        }
        for (size_t step = 0; step < STEPS; ++step) world.step(0.01);
        for (size_t i = 0; i < BODIES; ++i) {
            const Vec at = vec(dBodyGetPosition(bodies[i]));
            answer(i, at.y > height(at.x, at.z));
        }
    });
}

void run(const bench::Job& job) {
    const OdeLibrary ode;
    measure_contacts(job);
    measure_steps(job);
    job.measure_per_triangle("build", [&] { Trimesh{job.mesh}; });
}

}  // namespace

int main(int argc, char** argv) { return bench::run_client(argc, argv, {"double"}, run); }
