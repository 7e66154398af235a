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
    OPCODE_NOINLINE bool Collide(AABBCache& cache, const CollisionAABB& box, const Model& model) {
        return Search(cache, box, Aim(cache, model));
    }

    /// Finds every primitive of each leaf whose box it touches.
    bool Collide(AABBCache& cache, const CollisionAABB& box, const AABBTree* tree) {
        return RunOnTree(cache, OpcImpl::ViewAs<opc_aabb>(&box), tree, opc_source_tree_collide_aabb);
    }

#ifdef OPCODE_API_1_2
    OPCODE_NOINLINE bool Collide(AABBCache& cache, const CollisionAABB& box, OpcImpl::ModelOrTree model) {
        return Search(cache, box, Aim(cache, model));
    }
#endif

protected:
    bool Search(AABBCache& cache, const CollisionAABB& box, OpcImpl::Target target) {
        cache.mState.fat_coeff = cache.FatCoeff;
        const opc_aabb* shape = OpcImpl::ViewAs<opc_aabb>(&box);
        const bool ran =
            Run(cache, target, [=](opc_collider* collider, opc_volume_cache* list, const opc_model* model) {
                return opc_aabb_collide(collider, list, shape, model, nullptr);
            });
        if (const float* fat = NewFatVolume(cache)) cache.FatBox.SetMinMax(Point(fat), Point(fat + 3));
        return ran;
    }
};

/// The same for a HybridModel.
class HybridAABBCollider : public AABBCollider {
public:
    using AABBCollider::Collide;
    OPCODE_NOINLINE bool Collide(AABBCache& cache, const CollisionAABB& box, const HybridModel& model) {
        return Search(cache, box, Aim(cache, model));
    }
};

}  // namespace Opcode

#endif
