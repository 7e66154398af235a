// The four classic trees, for callers who walk them.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_OPTIMIZED_TREE_H)
#define OPCODE_OPTIMIZED_TREE_H

namespace Opcode {

/// Is shown a node, and returns whether to visit its children.
typedef bool (*GenericWalkingCallback)(const void* current, void* user_data);

/// A tree in one of the four layouts: a model's, or one built from an AABBTree.
///
/// Its nodes are one array, with the root first and children after their parents. Refit updates them where they are.
class AABBOptimizedTree {
public:
    AABBOptimizedTree() : mNbNodes(), mCenterCoeff(0, 0, 0), mExtentsCoeff(0, 0, 0), mView(), mState(Unseen) {}
    virtual ~AABBOptimizedTree() { opc_model_destroy(mOwned); }

    /// Takes the shape of a complete source tree, whose boxes must hold the triangles.
    virtual bool Build(AABBTree* tree) = 0;

    /// Fits the boxes to the mesh's present vertices.
    virtual bool Refit(const MeshInterface* mesh_interface) = 0;

    /// Visits the nodes depth first. Returns false if the callback is null.
    virtual bool Walk(GenericWalkingCallback callback, void* user_data) const = 0;

    virtual udword GetUsedBytes() const = 0;

    udword GetNbNodes() const { return mIsHybrid && !See() ? 0 : mNbNodes; }

    /// The model that queries on this tree search, and the triangles of the model that owns the tree, if any.
    OpcImpl::Target AsTarget() const {
        return {mNative, mOwnerMesh && !mIsPacked ? *mOwnerMesh : nullptr, mIsPacked};
    }

protected:
    /// A copy belongs to no model.
    AABBOptimizedTree(const AABBOptimizedTree& other) : AABBOptimizedTree() { *this = other; }
    AABBOptimizedTree& operator=(const AABBOptimizedTree& other) {
        opc_model* copy = nullptr;
        if (other.See()) OpcImpl::Succeeded(opc_model_clone(other.mNative, &copy));
        Own(copy);
        return *this;
    }

    bool BuildNative(const AABBTree* tree, bool no_leaf, bool quantized) {
        opc_model* built = nullptr;
        const opc_source_tree* source = tree ? tree->Native() : nullptr;
        if (!OpcImpl::Succeeded(opc_model_build_from_source_tree(source, no_leaf, quantized, &built))) return false;
        Own(built);
        return true;
    }

    bool RefitNative(const MeshInterface* mesh) {
        OpcImpl::ExceptionCarrier carrier;
        const opc_status status = OpcImpl::RefitModel(mNative, mesh, carrier);
        Refresh();
        carrier.Rethrow();
        return OpcImpl::Succeeded(status);
    }

    const void* Root() const { return See() ? mView.nodes.any : nullptr; }

    // A model's tree is filled in when it is first seen.
    mutable udword mNbNodes;
    mutable Point mCenterCoeff;   ///< Multiplies the centres of quantized boxes.
    mutable Point mExtentsCoeff;  ///< Multiplies their extents.

private:
    friend class BaseModel;

    enum State { Unseen, Storing, Seen };

    /// Makes sure that the nodes exist. Any number of threads may call it at once.
    bool See() const { return mState.load(std::memory_order_acquire) == Seen || (mNative && SeeFirst()); }

    OPCODE_COLD bool SeeFirst() const {
        OpcImpl::ExceptionCarrier carrier;
        const OpcImpl::MeshReading reading(AsTarget().mesh, carrier);
        // The arrays that the model was built from may be gone, so without a mesh it is given an empty one.
        opc_mesh none;
        opc_mesh_init(&none, nullptr, 0, nullptr, 0);
        opc_classic_tree view;
        const opc_status status =
            opc_model_get_classic_tree(mNative, reading.Get() || mIsPacked ? reading.Get() : &none, &view);
        carrier.Rethrow();
        if (!OpcImpl::Succeeded(status)) return false;

        // Every thread has the same view. One stores it, and the others wait for those few writes.
        State unseen = Unseen;
        if (mState.compare_exchange_strong(unseen, Storing, std::memory_order_acquire)) {
            mView = view;
            mCenterCoeff.Set(view.center_coeff.x, view.center_coeff.y, view.center_coeff.z);
            mExtentsCoeff.Set(view.extents_coeff.x, view.extents_coeff.y, view.extents_coeff.z);
            if (mNbNodes != view.node_count) mNbNodes = view.node_count;  // A known count is being read.
            mState.store(Seen, std::memory_order_release);
        }
        while (mState.load(std::memory_order_acquire) != Seen) {
        }
        return true;
    }

    /// Reads the coefficients again after a refit, if anyone can know them.
    void Refresh() {
        if (mState.exchange(Unseen) == Seen) See();
    }

    void Own(opc_model* native) {
        opc_model_destroy(mOwned);
        mNative = mOwned = native;
        mIsHybrid = mIsPacked = false;
        mNbNodes = 0;
        mState = Unseen;
        See();
    }

    opc_model* mNative = nullptr;
    opc_model* mOwned = nullptr;
    const MeshInterface* const* mOwnerMesh = nullptr;
    bool mIsHybrid = false;  ///< The number of nodes is not known until they exist.
    bool mIsPacked = false;
    mutable opc_classic_tree mView;
    mutable std::atomic<State> mState;
};

namespace OpcImpl {

/// What the four trees do alike.
template <class Node, bool no_leaf, bool quantized> class TreeOf : public AABBOptimizedTree {
public:
    bool Build(AABBTree* tree) override { return BuildNative(tree, no_leaf, quantized); }
    bool Refit(const MeshInterface* mesh_interface) override { return RefitNative(mesh_interface); }
    udword GetUsedBytes() const override { return static_cast<udword>(GetNbNodes() * sizeof(Node)); }

    bool Walk(GenericWalkingCallback callback, void* user_data) const override {
        if (callback) Visit(GetNodes(), callback, user_data);
        return callback != nullptr;
    }

    const Node* GetNodes() const { return static_cast<const Node*>(Root()); }

private:
    /// The depth is bounded, as that of an AABBTree is.
    static void Visit(const Node* node, GenericWalkingCallback callback, void* user_data) {
        if (!node || !callback(node, user_data)) return;
        Visit(ChildOf(*node, true), callback, user_data);
        Visit(ChildOf(*node, false), callback, user_data);
    }
};

}  // namespace OpcImpl

/// 2N - 1 nodes over N triangles.
class AABBCollisionTree : public OpcImpl::TreeOf<AABBCollisionNode, false, false> {};

/// N - 1 nodes over N triangles.
class AABBNoLeafTree : public OpcImpl::TreeOf<AABBNoLeafNode, true, false> {};

/// 2N - 1 nodes with 16-bit boxes.
class AABBQuantizedTree : public OpcImpl::TreeOf<AABBQuantizedNode, false, true> {
public:
    using AABBOptimizedTree::mCenterCoeff;
    using AABBOptimizedTree::mExtentsCoeff;
};

/// N - 1 nodes with 16-bit boxes.
class AABBQuantizedNoLeafTree : public OpcImpl::TreeOf<AABBQuantizedNoLeafNode, true, true> {
public:
    using AABBOptimizedTree::mCenterCoeff;
    using AABBOptimizedTree::mExtentsCoeff;
};

}  // namespace Opcode

#endif
