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
    bool Collide(LSSCache& cache, const LSS& lss, const Model& model, const Matrix4x4* worldl = nullptr,
                 const Matrix4x4* worldm = nullptr) {
        cache.mState.fat_coeff = cache.FatCoeff;
        const bool ran = Run(cache, model, [&](opc_collider* collider, opc_volume_cache* list, const opc_model* native) {
            return opc_capsule_collide(collider, list, Detail::AsC(&lss), native, Detail::AsC(worldl), Detail::AsC(worldm));
        });
        if (const float* fat = NewFatVolume(cache)) {
            cache.Previous = LSS(Segment(Point(fat), Point(fat + 3)), fat[6] * fat[6]);
        }
        return ran;
    }
};

}  // namespace Opcode

#endif
