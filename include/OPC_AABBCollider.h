// A box along the axes against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_AABB_COLLIDER_H)
#define OPCODE_AABB_COLLIDER_H

namespace Opcode {

/// With temporal coherence, the answer is that of a fat box, and stands while the box stays inside that one.
struct AABBCache : VolumeCache {
    AABBCache() : FatCoeff(1.1f) { FatBox.mCenter = FatBox.mExtents.Zero(); }

    CollisionAABB FatBox;
    float FatCoeff;  ///< Multiplies the extents.
};

/// Finds the triangles that a box along the model's axes touches.
class AABBCollider : public VolumeCollider {
public:
    bool Collide(AABBCache& cache, const CollisionAABB& box, const Model& model) {
        cache.mState.fat_coeff = cache.FatCoeff;
        const bool ran = Run(cache, model, [&](opc_collider* collider, opc_volume_cache* list, const opc_model* native) {
            return opc_aabb_collide(collider, list, Detail::ViewAs<opc_aabb>(&box), native, nullptr);
        });
        if (const float* fat = NewFatVolume(cache)) {
            cache.FatBox.SetMinMax(Point(fat), Point(fat + 3));
        }
        return ran;
    }
};

}  // namespace Opcode

#endif
