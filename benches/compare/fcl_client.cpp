// The mesh-against-mesh workloads on FCL's OBB trees, in floats. Memory is the tree, without FCL's copy of the mesh.
#include "fcl_model.h"

using namespace bench;

namespace {

using Volume = fcl::OBB<float>;
using Body = FclModel<Volume>;

// BVHCollide is what fcl::collide dispatches to for two meshes. Calling it saves compiling every other pair of shapes.
void pair_up(const Job& job, const char* name, const Body& fixed, const Body& moving, const std::vector<Pose>& poses,
             bool first_contact) {
    const fcl::CollisionRequest<float> request(first_contact ? 1 : SIZE_MAX, /*enable_contact=*/false);
    fcl::CollisionResult<float> result;
    job.measure(name, poses, [&](const Pose& pose, auto answer) {
        result.clear();
        fcl::detail::BVHCollide<Volume>(&fixed, fcl::Transform3f::Identity(), &moving, fcl_transform(pose), request,
                                        result);
        for (size_t i = 0; i < result.numContacts(); ++i) {
            const fcl::Contact<float>& contact = result.getContact(i);
            answer(first_contact ? 0 : pair_answer(uint64_t(contact.b1), uint64_t(contact.b2)));
        }
    });
}

void run(const Job& job) {
    std::printf("# %s\n", FCL_VERSION);
    const Body body(job.mesh), prop_body(prop());
    job.measure_per_triangle("build", [&] { const Body rebuilt(job.mesh); });
    pair_up(job, "mesh_all", body, body, job.queries.twin_poses, false);
    pair_up(job, "mesh_first", body, body, job.queries.twin_poses, true);
    pair_up(job, "mesh_prop", body, prop_body, job.queries.prop_poses, false);
    job.report_per_triangle("memory", double(body.getNumBVs()) * sizeof(fcl::BVNode<Volume>));
}

}  // namespace

int main(int argc, char** argv) { return run_client(argc, argv, {"obb"}, run); }
