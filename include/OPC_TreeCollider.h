// One model against another.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_TREE_COLLIDER_H)
#define OPCODE_TREE_COLLIDER_H

namespace Opcode {

/// Two models, and the pair of triangles in which they last touched.
struct BVTCache : Pair {
    BVTCache() { ResetCache(); }

    void ResetCache() {
        Model0 = Model1 = nullptr;
        id0 = 0;
        id1 = 1;
    }
    void ResetCountDown() {}

    const Model* Model0;
    const Model* Model1;
};

/// Finds the pairs of triangles in which two models touch.
class AABBTreeCollider : public Collider {
public:
    AABBTreeCollider() { opc_tree_collider_init(&mNative.tree); }

    /// The models may be of different kinds, or the same one. The matrices place them.
    bool Collide(BVTCache& cache, const Matrix4x4* world0 = nullptr, const Matrix4x4* world1 = nullptr) {
        Detail::ExceptionCarrier carrier;
        const opc_status status = WithModel(cache.Model0, mNative.base.mesh, carrier, [&](const opc_model* first) {
            return WithModel(cache.Model1, mNative.tree.mesh1, carrier, [&](const opc_model* second) {
                Detail::LentList<opc_pair_list> pairs(mPairs);
                return opc_tree_collide(&mNative.tree, first, second, Detail::AsC(world0), Detail::AsC(world1),
                                        reinterpret_cast<opc_pair*>(static_cast<Pair*>(&cache)), pairs.Get());
            });
        });
        carrier.Rethrow();
        return Detail::Succeeded(status);
    }

    /// Ignored: they never changed an answer.
    void SetFullBoxBoxTest(bool) {}
    void SetFullPrimBoxTest(bool) {}

    /// Each pair's id0 is a triangle of the first model.
    udword GetNbPairs() const { return mPairs.GetNbEntries() / 2; }
    const Pair* GetPairs() const { return reinterpret_cast<const Pair*>(mPairs.GetEntries()); }

    udword GetNbBVBVTests() const { return mNative.base.box_tests; }
    udword GetNbPrimPrimTests() const { return mNative.base.triangle_tests; }

    /// Always 0: each triangle has a box of its own, and those tests count as box against box.
    udword GetNbBVPrimTests() const { return 0; }

    const char* ValidateSettings() override { return ValidateCoherence(); }

protected:
    Container mPairs;
};

}  // namespace Opcode

#endif
