// Temporal coherence, on this library or on the original. Every shape has a cache of its own, and touches the mesh.
//
//   NAME_hit        all contacts, and the shape has not moved: the fat volume's list is reused
//   NAME_first_hit  first contact, and the shape has not moved: the cached triangle or pair still touches
//   NAME_moving     all contacts, and the shape creeps along: mostly hits, with a new fat volume now and then
//
// Fat volumes may differ between libraries, so the answer that is compared is only whether there is contact.
#include "opcode_workloads.h"

using namespace bench;

namespace {

constexpr size_t SHAPES = 256;
// A moving shape is about 4 across, and goes back and forth along a path of length 1.
constexpr int STEPS = 100;
constexpr float STEP = 0.01f;

template <class Cache, class Shape>
struct Couple {
    Cache cache;
    Shape shape;
    Vec heading;
};

Ball moved(Ball ball, Vec by) { return {ball.centre + by, ball.radius}; }
Capsule moved(Capsule capsule, Vec by) { return {capsule.a + by, capsule.b + by, capsule.radius}; }
Box moved(Box box, Vec by) {
    box.pose.origin = box.pose.origin + by;
    return box;
}

// `make(pose)` gives the shape for a pose on the surface.
template <class Cache, class Make>
auto couples_on_surface(const Job& job, Make make) {
    Random random(job.seed);
    std::vector<Couple<Cache, decltype(make(Pose{}))>> couples(SHAPES);
    for (auto& couple : couples) {
        couple.shape = make(random.pose_at(job.mesh.surface_point(random)));
        couple.heading = random.direction();
    }
    return couples;
}

// Fills the caches and checks that they then answer, so that a miss is never timed as a hit.
template <class Couples, class Query, class WasHit>
void measure_hits(const Job& job, const std::string& name, Couples couples, Collider& collider, Query query,
                  WasHit was_hit) {
    collider.SetTemporalCoherence(true);
    for (auto& couple : couples)
        require(query(couple) && query(couple) && was_hit(), ("hitting the cache in " + name).c_str());
    job.measure(name, couples, [&](auto& couple, auto answer) {
        if (query(couple) && collider.GetContactStatus()) answer(0);
    });
}

template <class ColliderType, class Cache, class Make>
void volume(const Job& job, const std::string& name, const Model& model, Make make) {
    ColliderType collider;
    auto query = [&](auto& couple) { return collide(collider, couple.cache, couple.shape, model); };
    auto was_hit = [&] { return collider.TemporalHit() != 0; };
    measure_hits(job, name + "_hit", couples_on_surface<Cache>(job, make), collider, query, was_hit);
    collider.SetFirstContact(true);
    measure_hits(job, name + "_first_hit", couples_on_surface<Cache>(job, make), collider, query, was_hit);

    collider.SetFirstContact(false);
    auto couples = couples_on_surface<Cache>(job, make);
    job.measure_batch(name + "_moving", SHAPES * 2 * STEPS, [&](auto answer) {
        for (int frame = 0; frame < 2 * STEPS; ++frame)
            for (size_t i = 0; i < SHAPES; ++i) {
                const Vec offset = couples[i].heading * (STEP * float(std::abs(frame - STEPS) - STEPS / 2));
                require(collide(collider, couples[i].cache, moved(couples[i].shape, offset), model), "Collide");
                if (collider.GetContactStatus()) answer(i, uint64_t(frame));
            }
    });
}

void ray(const Job& job, const Model& model) {
    RayCollider collider;
    CollisionFaces faces;
    collider.SetDestination(&faces);
    collider.SetCulling(false);
    collider.SetFirstContact(true);
    auto make = [](const Pose& pose) { return Ray(point(pose.place({0, 0, -3})), point(pose.axis[2])); };
    auto query = [&](auto& couple) { return collider.Collide(couple.shape, model, nullptr, &couple.cache); };
    measure_hits(job, "ray_first_hit", couples_on_surface<udword>(job, make), collider, query,
                 [&] { return collider.TemporalHit() != 0; });
}

void mesh_pair(const Job& job, const Model& model) {
    const example::Body guest(prop());
    AABBTreeCollider collider;
    collider.SetFirstContact(true);
    auto couples = couples_on_surface<BVTCache>(job, matrix);
    for (auto& couple : couples) {
        couple.cache.Model0 = &model;
        couple.cache.Model1 = &guest.model;
    }
    auto query = [&](auto& couple) { return collider.Collide(couple.cache, nullptr, &couple.shape); };
    // The original sets no TemporalHit for two meshes.
    measure_hits(job, "mesh_first_hit", std::move(couples), collider, query,
                 [&] { return collider.GetContactStatus() && collider.GetNbBVBVTests() == 0; });
}

void run(const Job& job) {
    MeshInterface mesh;
    example::point_at(mesh, job.mesh);
    Model model;
    build(model, mesh, false);
    auto ball = [](const Pose& pose) { return Ball{pose.origin, 2}; };
    auto box = [](const Pose& pose) { return Box{pose, {2, 2, 1.25f}}; };
    auto capsule = [](const Pose& pose) { return Capsule{pose.place({0, 0, -1}), pose.place({0, 0, 1}), 1.5f}; };
    volume<SphereCollider, SphereCache>(job, "sphere", model, ball);
    volume<AABBCollider, AABBCache>(job, "aabb", model, box);
    volume<OBBCollider, OBBCache>(job, "obb", model, box);
    volume<LSSCollider, LSSCache>(job, "capsule", model, capsule);
    ray(job, model);
    mesh_pair(job, model);
}

}  // namespace

int main(int argc, char** argv) { return run_client(argc, argv, {"float"}, run); }
