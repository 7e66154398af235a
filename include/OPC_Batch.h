// Many queries in one call, and threads for them. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_BATCH_H
#define OPCODE_BATCH_H

#include "Opcode.h"

namespace Opcode {

/// Threads for OPCODECREATE::mThreads and for batches. Results never depend on them.
class ThreadPool {
public:
    /// Starts `count` threads, or one for each core. If that fails, the work stays on the caller's thread.
    explicit ThreadPool(udword count = 0) {
        mThreads.Replace([=](opc_threads** made) { return opc_threads_create(count, made); });
    }

    /// Null if no thread was started.
    operator const opc_threads*() const { return mThreads.Get(); }

private:
    OpcImpl::Owned<opc_threads, opc_threads_destroy> mThreads;
};

/// A RayCollider that also casts many rays in one call. A batch uses no destination, callback or cache.
///
/// Rays are in world space, and `world` places the model. If one ray is refused, so is the batch.
class BatchRayCollider : public RayCollider {
public:
    /// The threads that batches run on, or null. A mesh with a callback is read on the caller's thread alone.
    void SetThreads(const opc_threads* threads) { mThreads = threads; }

    /// Writes one hit for each ray: any with first contact, and otherwise the nearest. A miss's face is INVALID_ID.
    bool CastBatch(const Ray* rays, size_t count, const BaseModel& model, CollisionFace* hits,
                   const Matrix4x4* world = nullptr) {
        return RunBatch(model, [&](const opc_model* native) {
            return opc_ray_cast_batch(&mNative.ray, OpcImpl::AsC(rays), count, native, OpcImpl::AsC(world), mThreads,
                                      reinterpret_cast<opc_hit*>(hits));
        });
    }

    /// Lists the hits that the settings ask for. Ray i has those from ends[i - 1], or 0 for the first, up to ends[i].
    bool CollideBatch(const Ray* rays, size_t count, const BaseModel& model, CollisionFaces& hits, size_t* ends,
                      const Matrix4x4* world = nullptr) {
        return RunBatch(model, [&](const opc_model* native) {
            return opc_ray_collide_batch(&mNative.ray, OpcImpl::AsC(rays), count, native, OpcImpl::AsC(world), mThreads,
                                         OpcImpl::LentList<opc_hit_list>(hits).Get(), ends);
        });
    }

private:
    template <class Query> bool RunBatch(const BaseModel& model, Query query) {
        PassSettings(mNative.ray);
        return RunOn(model, query);
    }

    const opc_threads* mThreads = nullptr;
};

/// Finds the triangles that each of many volumes touches: Spheres, CollisionAABBs, OBBs or LSSs.
class BatchVolumeCollider : public Collider {
public:
    /// The threads that batches run on, or null. A mesh with a callback is read on the caller's thread alone.
    void SetThreads(const opc_threads* threads) { mThreads = threads; }

    /// The triangles of volume i are those of `touched` from ends[i - 1], or 0 for the first, up to ends[i].
    ///
    /// The volumes are in world space, and `world` places the model. If one is refused, so is the batch.
    template <class Volume>
    bool CollideBatch(const Volume* volumes, size_t count, const BaseModel& model, Container& touched, size_t* ends,
                      const Matrix4x4* world = nullptr) {
        return RunOn(model, [&](const opc_model* native) {
            return FunctionFor(volumes)(&mNative.base, AsC(volumes), count, native, OpcImpl::AsC(world), mThreads,
                                        &touched.Native(), ends);
        });
    }

    const char* ValidateSettings() override { return nullptr; }

private:
    static decltype(&opc_sphere_collide_batch) FunctionFor(const Sphere*) { return opc_sphere_collide_batch; }
    static decltype(&opc_aabb_collide_batch) FunctionFor(const CollisionAABB*) { return opc_aabb_collide_batch; }
    static decltype(&opc_obb_collide_batch) FunctionFor(const OBB*) { return opc_obb_collide_batch; }
    static decltype(&opc_capsule_collide_batch) FunctionFor(const LSS*) { return opc_capsule_collide_batch; }

    template <class Volume> static auto AsC(const Volume* volumes) -> decltype(OpcImpl::AsC(volumes)) {
        return OpcImpl::AsC(volumes);
    }
    static const opc_aabb* AsC(const CollisionAABB* boxes) { return OpcImpl::ViewAs<opc_aabb>(boxes); }

    const opc_threads* mThreads = nullptr;
};

}  // namespace Opcode

#endif
