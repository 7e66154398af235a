// The workloads in OPCODE 1.3's terms. They compile unchanged against this library and against the original.
#pragma once

#include <cstdlib>
#include <memory>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "client.h"
// After the standard headers, whose names the original's macros would disturb.
#include "../../cpp-examples/support/body.h"

namespace bench {

using namespace Opcode;
using example::matrix;
using example::point;

// With the splitting rules that ODE asks for, and no leaf nodes.
inline void build(Model& model, MeshInterface& mesh, bool quantized) {
    OPCODECREATE create;
    create.mIMesh = &mesh;
    create.mSettings.mRules = SPLIT_SPLATTER_POINTS | SPLIT_GEOM_CENTER;
    create.mNoLeaf = true;
    create.mQuantized = quantized;
    require(model.Build(create), "Build");
}

// What destroying the model gives back to the heap, or what it says that it uses, whichever is more.
inline double bytes_held(std::unique_ptr<Model> model) {
    auto heap = [] {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
        return double(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
        return 0.0;
#endif
    };
    const double stated = double(model->GetUsedBytes()), before = heap();
    model.reset();
    return std::max(stated, before - heap());
}

inline bool collide(SphereCollider& collider, SphereCache& cache, const Ball& ball, const Model& model) {
    return collider.Collide(cache, Sphere(point(ball.centre), ball.radius), model);
}

inline bool collide(AABBCollider& collider, AABBCache& cache, const Box& box, const Model& model) {
    CollisionAABB aabb;
    aabb.mCenter = point(box.pose.origin);
    aabb.mExtents = point(box.half_size);
    return collider.Collide(cache, aabb, model);
}

inline bool collide(OBBCollider& collider, OBBCache& cache, const Box& box, const Model& model) {
    OBB obb;
    obb.mCenter.Zero();
    obb.mExtents = point(box.half_size);
    obb.mRot.Identity();
    const Matrix4x4 world = matrix(box.pose);
    return collider.Collide(cache, obb, model, &world);
}

inline bool collide(LSSCollider& collider, LSSCache& cache, const Capsule& capsule, const Model& model) {
    return collider.Collide(cache, LSS(Segment(point(capsule.a), point(capsule.b)), capsule.radius), model);
}

inline bool collide(PlanesCollider& collider, PlanesCache& cache, const Frustum& frustum, const Model& model) {
    Plane planes[6];
    for (size_t i = 0; i < 6; ++i) {
        planes[i].n = point(frustum[i].normal);
        planes[i].d = frustum[i].offset;
    }
    return collider.Collide(cache, planes, 6, model);
}

enum class Want { All, First, Closest };

inline void cast(const Job& job, const char* name, const Model& model, const std::vector<RayQuery>& rays, Want want,
                 float reach = MAX_FLOAT) {
    RayCollider collider;
    CollisionFaces faces;
    collider.SetDestination(&faces);
    collider.SetCulling(false);
    collider.SetClosestHit(want == Want::Closest);
    collider.SetFirstContact(want == Want::First);
    collider.SetMaxDist(reach);
    job.measure(name, rays, [&](const RayQuery& ray, auto answer) {
        require(collider.Collide(Ray(point(ray.origin), point(ray.direction)), model), name);
        for (udword i = 0; i < faces.GetNbFaces(); ++i) {
            const CollisionFace& face = faces.GetFaces()[i];
            answer(want == Want::All ? face.mFaceID : want == Want::Closest ? distance_answer(face.mDistance) : 0);
        }
    });
}

template <class ColliderType, class Cache, class Shape>
void touch(const Job& job, const char* name, const Model& model, const std::vector<Shape>& shapes, Want want) {
    ColliderType collider;
    Cache cache;
    collider.SetFirstContact(want == Want::First);
    job.measure(name, shapes, [&](const Shape& shape, auto answer) {
        require(collide(collider, cache, shape, model), name);
        const udword* touched = collider.GetTouchedPrimitives();
        if (want == Want::First && collider.GetContactStatus()) answer(0);
        if (want == Want::All)
            for (udword i = 0, count = collider.GetNbTouchedPrimitives(); i < count; ++i) answer(touched[i]);
    });
}

inline void pair_up(const Job& job, const char* name, const Model& fixed, const Model& moving,
                    const std::vector<Pose>& poses, Want want) {
    AABBTreeCollider collider;
    collider.SetFirstContact(want == Want::First);
    BVTCache cache;
    cache.Model0 = &fixed;
    cache.Model1 = &moving;
    job.measure(name, poses, [&](const Pose& pose, auto answer) {
        const Matrix4x4 world = matrix(pose);
        require(collider.Collide(cache, nullptr, &world), name);
        const Pair* pairs = collider.GetPairs();
        if (want == Want::First && collider.GetContactStatus()) answer(0);
        if (want == Want::All)
            for (udword i = 0, count = collider.GetNbPairs(); i < count; ++i)
                answer(pair_answer(pairs[i].id0, pairs[i].id1));
    });
}

// Every query, on models of the job's mesh and of the prop.
inline void measure_rays(const Job& job, const Model& model) {
    const Queries& queries = job.queries;
    cast(job, "ray_closest", model, queries.rays, Want::Closest);
    cast(job, "ray_any", model, queries.rays, Want::First);
    cast(job, "ray_all", model, queries.rays, Want::All);
    cast(job, "ray_probe", model, queries.probes, Want::Closest, PROBE_LENGTH);
}

inline void measure_queries(const Job& job, const Model& model, const Model& prop_model) {
    const Queries& queries = job.queries;
    measure_rays(job, model);
    touch<SphereCollider, SphereCache>(job, "sphere", model, queries.balls, Want::All);
    touch<SphereCollider, SphereCache>(job, "sphere_first", model, queries.balls, Want::First);
    touch<SphereCollider, SphereCache>(job, "sphere_big", model, queries.big_balls, Want::All);
    touch<AABBCollider, AABBCache>(job, "aabb", model, queries.boxes, Want::All);
    touch<OBBCollider, OBBCache>(job, "obb", model, queries.boxes, Want::All);
    touch<LSSCollider, LSSCache>(job, "capsule", model, queries.capsules, Want::All);
    touch<PlanesCollider, PlanesCache>(job, "frustum", model, queries.frusta, Want::All);
    pair_up(job, "mesh_all", model, model, queries.twin_poses, Want::All);
    pair_up(job, "mesh_first", model, model, queries.twin_poses, Want::First);
    pair_up(job, "mesh_prop", model, prop_model, queries.prop_poses, Want::All);
}

}  // namespace bench
