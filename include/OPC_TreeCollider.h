// One model against another.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_TREE_COLLIDER_H)
#define OPCODE_TREE_COLLIDER_H

namespace Opcode {

/// Two models, and the pair of triangles in which they last touched, whatever the settings.
struct BVTCache : Pair {
    BVTCache() { ResetCache(); }

    void ResetCache() {
        Model0 = Model1 = nullptr;
        id0 = 0;
        id1 = 1;
    }
    void ResetCountDown() {}

#ifdef OPCODE_API_1_2
    OPCODE_Model* Model0;
    OPCODE_Model* Model1;
#else
    const Model* Model0;
    const Model* Model1;
#endif
};

/// Finds the pairs of triangles in which two models touch.
class AABBTreeCollider : public Collider {
public:
    AABBTreeCollider() : mIMesh0(), mIMesh1() { opc_tree_collider_init(&mNative.tree); }

    /// The models may be of different kinds, or the same one. The matrices place them.
    bool Collide(BVTCache& cache, const Matrix4x4* world0 = nullptr, const Matrix4x4* world1 = nullptr) {
#ifdef OPCODE_API_1_2
        return SearchTrees(OpcImpl::ModelOrTree(cache.Model0).target, OpcImpl::ModelOrTree(cache.Model1).target, world0,
                           world1, &cache);
#else
        const OpcImpl::Target first = cache.Model0 ? cache.Model0->AsTarget() : OpcImpl::Target();
        const OpcImpl::Target second = cache.Model1 ? cache.Model1->AsTarget() : OpcImpl::Target();
        Setup(first.mesh, second.mesh);
        return Search(first, second, world0, world1, &cache);
#endif
    }

    /// Two classic trees, of any layouts. One that belongs to no model reads the triangles that its side of the last
    /// query read, or those given to Setup.
    bool Collide(const AABBOptimizedTree* tree0, const AABBOptimizedTree* tree1, const Matrix4x4* world0 = nullptr,
                 const Matrix4x4* world1 = nullptr, Pair* cache = nullptr) {
        return SearchTrees(OpcImpl::ModelOrTree(tree0).target, OpcImpl::ModelOrTree(tree1).target, world0, world1,
                           cache);
    }

#ifdef OPCODE_API_1_2
    OPCODE_TRIANGLE_SETTERS(0, mSource0)
    OPCODE_TRIANGLE_SETTERS(1, mSource1)
#endif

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
    /// Notes the triangles of a query, and returns whether both sides have some.
    BOOL Setup(const MeshInterface* mi0, const MeshInterface* mi1) {
        mIMesh0 = mi0;
        mIMesh1 = mi1;
        return mi0 && mi1;
    }

    Container mPairs;
    const MeshInterface* mIMesh0;
    const MeshInterface* mIMesh1;

private:
    bool SearchTrees(OpcImpl::Target first, OpcImpl::Target second, const Matrix4x4* world0, const Matrix4x4* world1,
                     Pair* cache) {
        const MeshInterface* mesh0 = first.mesh ? first.mesh : mIMesh0;
        const MeshInterface* mesh1 = second.mesh ? second.mesh : mIMesh1;
#ifdef OPCODE_API_1_2
        mesh0 = mSource0.Or(mesh0);
        mesh1 = mSource1.Or(mesh1);
#endif
        return Search(first.Reading(mesh0), second.Reading(mesh1), world0, world1, cache);
    }

    bool Search(OpcImpl::Target first, OpcImpl::Target second, const Matrix4x4* world0, const Matrix4x4* world1,
                Pair* cache) {
        Container* found = &mPairs;
        const auto query = [=](opc_tree_collider& collider, const opc_mesh* mesh0,
                               const opc_mesh* mesh1) -> opc_status {
            OpcImpl::LentList<opc_pair_list> pairs(*found, true);
            collider.base.mesh = mesh0;
            collider.mesh1 = mesh1;
            return opc_tree_collide(&collider, first.native, second.native, OpcImpl::AsC(world0), OpcImpl::AsC(world1),
                                    reinterpret_cast<opc_pair*>(cache), pairs.Get());
        };
        const bool ran =
            !first.HasCallback() && !second.HasCallback()
                ? OpcImpl::Succeeded(query(mNative.tree, OpcImpl::MeshReading::Arrays(first.mesh),
                                           OpcImpl::MeshReading::Arrays(second.mesh)))
                : RunWithCallbacks([=](NativeCollider& collider, OpcImpl::ExceptionCarrier& carrier) -> opc_status {
                      const OpcImpl::MeshReading reading0(first.mesh, carrier), reading1(second.mesh, carrier);
                      return query(collider.tree, reading0.Get(), reading1.Get());
                  });
        if (cache && GetNbPairs()) cache->id0 = mPairs[0], cache->id1 = mPairs[1];
        return ran || first.Explain() || second.Explain();
    }

#ifdef OPCODE_API_1_2
    OpcImpl::TriangleSource mSource0;
    OpcImpl::TriangleSource mSource1;
#endif
};

}  // namespace Opcode

#endif
