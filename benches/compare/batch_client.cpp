// What this library has for callers who will change a few lines.
//
// The kind `packed` casts single rays at a packed model. `batch` casts them in batches, and `threads` builds and casts on
// two threads.
#include "OPC_Batch.h"
#include "opcode_workloads.h"

using namespace bench;

namespace {

void cast_batch(const Job& job, const char* name, const Model& model, const std::vector<RayQuery>& queries, float reach,
                const opc_threads* threads) {
    std::vector<Ray> rays;
    for (const RayQuery& ray : queries) rays.emplace_back(point(ray.origin), point(ray.direction));
    std::vector<CollisionFace> hits(rays.size());
    BatchRayCollider collider;
    collider.SetCulling(false);
    collider.SetMaxDist(reach);
    collider.SetThreads(threads);
    job.measure_batch(name, rays.size(), [&](auto answer) {
        require(collider.CastBatch(rays.data(), rays.size(), model, hits.data()), name);
        for (size_t i = 0; i < hits.size(); ++i)
            if (hits[i].mFaceID != INVALID_ID) answer(i, distance_answer(hits[i].mDistance));
    });
}

void touch_batch(const Job& job, const Model& model, const opc_threads* threads) {
    std::vector<Sphere> spheres;
    for (const Ball& ball : job.queries.balls) spheres.emplace_back(point(ball.centre), ball.radius);
    std::vector<size_t> ends(spheres.size());
    Container touched;
    BatchVolumeCollider collider;
    collider.SetThreads(threads);
    job.measure_batch("sphere", spheres.size(), [&](auto answer) {
        require(collider.CollideBatch(spheres.data(), spheres.size(), model, touched, ends.data()), "sphere");
        for (size_t i = 0, next = 0; i < ends.size(); ++i)
            while (next < ends[i]) answer(i, touched[udword(next++)]);
    });
}

void run(const Job& job) {
    std::vector<Point> vertices;
    for (Vec vertex : job.mesh.vertices) vertices.push_back(point(vertex));
    MeshInterface mesh;
    mesh.SetNbTriangles(udword(job.mesh.triangles.size()));
    mesh.SetNbVertices(udword(vertices.size()));
    mesh.SetPointers(reinterpret_cast<const IndexedTriangle*>(job.mesh.triangles.data()), vertices.data());

    const ThreadPool pool(2);
    OPCODECREATE create;
    create.mIMesh = &mesh;
    create.mQuantized = false;
    create.mPacked = job.kind == "packed";
    create.mThreads = job.kind == "threads" ? static_cast<const opc_threads*>(pool) : nullptr;
    auto model = std::make_unique<Model>();
    require(model->Build(create), "Build");
    job.measure_per_triangle("build", [&] { require(model->Build(create), "Build"); });
    if (create.mPacked) {
        measure_rays(job, *model);
        job.report_per_triangle("memory", bytes_held(std::move(model)));
        return;
    }
    cast_batch(job, "ray_closest", *model, job.queries.rays, MAX_FLOAT, create.mThreads);
    cast_batch(job, "ray_probe", *model, job.queries.probes, PROBE_LENGTH, create.mThreads);
    cast_batch(job, "ray_camera", *model, job.queries.camera, MAX_FLOAT, create.mThreads);
    touch_batch(job, *model, create.mThreads);
}

}  // namespace

int main(int argc, char** argv) { return run_client(argc, argv, {"packed", "batch", "threads"}, run); }
