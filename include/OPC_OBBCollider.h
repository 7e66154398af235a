// An oriented box against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_OBB_COLLIDER_H)
#define OPCODE_OBB_COLLIDER_H

namespace Opcode {

/// With temporal coherence, the answer is that of a fat box, and stands while the box stays inside that one.
struct OBBCache : VolumeCache {
    OBBCache() : FatCoeff(1.1f) {
        FatBox.mCenter = FatBox.mExtents.Zero();
        FatBox.mRot.Identity();
    }

    OBB FatBox;      ///< In the model's frame.
    float FatCoeff;  ///< Multiplies the extents.
};

/// Finds the triangles that an oriented box touches.
class OBBCollider : public VolumeCollider {
public:
    /// The matrices place the box and the model.
    OPCODE_NOINLINE bool Collide(OBBCache& cache, const OBB& box, const Model& model, const Matrix4x4* worldb = nullptr,
                                 const Matrix4x4* worldm = nullptr) {
        return Search(cache, box, Aim(cache, model), worldb, worldm);
    }

    /// Ignored: it never changed an answer.
    void SetFullBoxBoxTest(bool) {}

#ifdef OPCODE_API_1_2
    OPCODE_NOINLINE bool Collide(OBBCache& cache, const OBB& box, OpcImpl::ModelOrTree model,
                                 const Matrix4x4* worldb = nullptr, const Matrix4x4* worldm = nullptr) {
        return Search(cache, box, Aim(cache, model), worldb, worldm);
    }
#endif

protected:
    bool Search(OBBCache& cache, const OBB& box, OpcImpl::Target target, const Matrix4x4* worldb,
                const Matrix4x4* worldm) {
        cache.mState.fat_coeff = cache.FatCoeff;
        const opc_obb* shape = OpcImpl::AsC(&box);
        const bool ran =
            Run(cache, target, [=](opc_collider* collider, opc_volume_cache* list, const opc_model* model) {
                return opc_obb_collide(collider, list, shape, model, OpcImpl::AsC(worldb), OpcImpl::AsC(worldm));
            });
        if (const float* fat = NewFatVolume(cache)) memcpy(static_cast<void*>(&cache.FatBox), fat, sizeof(OBB));
        return ran;
    }
};

/// The same for a HybridModel.
class HybridOBBCollider : public OBBCollider {
public:
    using OBBCollider::Collide;
    OPCODE_NOINLINE bool Collide(OBBCache& cache, const OBB& box, const HybridModel& model,
                                 const Matrix4x4* worldb = nullptr, const Matrix4x4* worldm = nullptr) {
        return Search(cache, box, Aim(cache, model), worldb, worldm);
    }
};

}  // namespace Opcode

#endif
