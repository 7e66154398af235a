// A capsule against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_LSS_COLLIDER_H)
#define OPCODE_LSS_COLLIDER_H

namespace Opcode {

/// With temporal coherence, the answer is that of a fat capsule, and stands while the capsule stays inside that one.
struct LSSCache : VolumeCache {
    LSSCache() : FatCoeff(1.1f) {
        Previous.mP0 = Previous.mP1.Zero();
        Previous.mRadius = 0.0f;
    }

    LSS Previous;    ///< The fat capsule, in the model's frame. As in OPCODE, its mRadius is squared.
    float FatCoeff;  ///< Multiplies the squared radius.
};

/// Finds the triangles that a capsule touches.
class LSSCollider : public VolumeCollider {
public:
    /// The matrices place the capsule and the model.
    OPCODE_NOINLINE bool Collide(LSSCache& cache, const LSS& lss, const Model& model, const Matrix4x4* worldl = nullptr,
                                 const Matrix4x4* worldm = nullptr) {
        return Search(cache, lss, Aim(cache, model), worldl, worldm);
    }

    /// Finds every primitive of each leaf whose box it touches.
    bool Collide(LSSCache& cache, const LSS& lss, const AABBTree* tree) {
        return RunOnTree(cache, OpcImpl::AsC(&lss), tree, opc_source_tree_collide_capsule);
    }

#ifdef OPCODE_API_1_2
    OPCODE_NOINLINE bool Collide(LSSCache& cache, const LSS& lss, OpcImpl::ModelOrTree model,
                                 const Matrix4x4* worldl = nullptr, const Matrix4x4* worldm = nullptr) {
        return Search(cache, lss, Aim(cache, model), worldl, worldm);
    }
#endif

protected:
    bool Search(LSSCache& cache, const LSS& lss, OpcImpl::Target target, const Matrix4x4* worldl,
                const Matrix4x4* worldm) {
        cache.mState.fat_coeff = cache.FatCoeff;
        const opc_capsule* shape = OpcImpl::AsC(&lss);
        const bool ran =
            Run(cache, target, [=](opc_collider* collider, opc_volume_cache* list, const opc_model* model) {
                return opc_capsule_collide(collider, list, shape, model, OpcImpl::AsC(worldl), OpcImpl::AsC(worldm));
            });
        if (const float* fat = NewFatVolume(cache))
            cache.Previous = LSS(Segment(Point(fat), Point(fat + 3)), fat[6] * fat[6]);
        return ran;
    }
};

/// The same for a HybridModel.
class HybridLSSCollider : public LSSCollider {
public:
    using LSSCollider::Collide;
    OPCODE_NOINLINE bool Collide(LSSCache& cache, const LSS& lss, const HybridModel& model,
                                 const Matrix4x4* worldl = nullptr, const Matrix4x4* worldm = nullptr) {
        return Search(cache, lss, Aim(cache, model), worldl, worldm);
    }
};

}  // namespace Opcode

#endif
