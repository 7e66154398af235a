// A sphere against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_SPHERE_COLLIDER_H)
#define OPCODE_SPHERE_COLLIDER_H

namespace Opcode {

/// With temporal coherence, the answer is that of a fat sphere, and stands while the sphere stays inside that one.
struct SphereCache : VolumeCache {
    SphereCache() : Center(0.0f, 0.0f, 0.0f), FatRadius2(0.0f), FatCoeff(1.1f) {}

    Point Center;      ///< Of the fat sphere, in the model's frame.
    float FatRadius2;  ///< Its squared radius.
    float FatCoeff;    ///< Multiplies the squared radius.
};

/// Finds the triangles that a sphere touches.
class SphereCollider : public VolumeCollider {
public:
    /// The matrices place the sphere and the model.
    OPCODE_NOINLINE bool Collide(SphereCache& cache, const Sphere& sphere, const Model& model,
                                 const Matrix4x4* worlds = nullptr, const Matrix4x4* worldm = nullptr) {
        return Search(cache, sphere, Aim(cache, model), worlds, worldm);
    }

    /// Finds every primitive of each leaf whose box it touches.
    bool Collide(SphereCache& cache, const Sphere& sphere, const AABBTree* tree) {
        return RunOnTree(cache, OpcImpl::AsC(&sphere), tree, opc_source_tree_collide_sphere);
    }

#ifdef OPCODE_API_1_2
    OPCODE_NOINLINE bool Collide(SphereCache& cache, const Sphere& sphere, OpcImpl::ModelOrTree model,
                                 const Matrix4x4* worlds = nullptr, const Matrix4x4* worldm = nullptr) {
        return Search(cache, sphere, Aim(cache, model), worlds, worldm);
    }
#endif

protected:
    bool Search(SphereCache& cache, const Sphere& sphere, OpcImpl::Target target, const Matrix4x4* worlds,
                const Matrix4x4* worldm) {
        cache.mState.fat_coeff = cache.FatCoeff;
        const opc_sphere* shape = OpcImpl::AsC(&sphere);
        const bool ran =
            Run(cache, target, [=](opc_collider* collider, opc_volume_cache* list, const opc_model* model) {
                return opc_sphere_collide(collider, list, shape, model, OpcImpl::AsC(worlds), OpcImpl::AsC(worldm));
            });
        if (const float* fat = NewFatVolume(cache)) {
            cache.Center.Set(fat);
            cache.FatRadius2 = fat[3] * fat[3];
        }
        return ran;
    }
};

/// The same for a HybridModel.
class HybridSphereCollider : public SphereCollider {
public:
    using SphereCollider::Collide;
    OPCODE_NOINLINE bool Collide(SphereCache& cache, const Sphere& sphere, const HybridModel& model,
                                 const Matrix4x4* worlds = nullptr, const Matrix4x4* worldm = nullptr) {
        return Search(cache, sphere, Aim(cache, model), worlds, worldm);
    }
};

}  // namespace Opcode

#endif
