// The source tree: a binary tree of boxes over any primitives.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_AABB_TREE_H)
#define OPCODE_AABB_TREE_H

namespace Opcode {

typedef void (*CullingCallback)(udword nb_primitives, udword* node_primitives, BOOL need_clipping, void* user_data);

/// A node of an AABBTree. Its layout is that of opc_source_node.
class AABBTreeNode {
public:
    AABBTreeNode() : mPos(), mNodePrimitives(), mNbPrimitives(), mFirst() { mBV.SetEmpty(); }

    const AABB* GetAABB() const { return &mBV; }
    const AABBTreeNode* GetPos() const { return reinterpret_cast<const AABBTreeNode*>(mPos); }
    const AABBTreeNode* GetNeg() const { return mPos ? GetPos() + 1 : nullptr; }
    bool IsLeaf() const { return !mPos; }
    udword GetNodeSize() const { return sizeof *this; }

    /// All the primitives below the node. They are a run of the root's.
    const dTriIndex* GetPrimitives() const { return mNodePrimitives; }
    udword GetNbPrimitives() const { return mNbPrimitives; }

protected:
    AABB mBV;
    size_t mPos;
    dTriIndex* mNodePrimitives;
    udword mNbPrimitives;
    udword mFirst;
};

/// Is shown a node, with the root at depth 1, and returns whether to visit its children.
typedef bool (*WalkingCallback)(const AABBTreeNode* current, udword depth, void* user_data);

namespace OpcImpl {

/// A builder as the library sees it, for the length of one call.
class BuilderReading {
public:
    explicit BuilderReading(AABBTreeBuilder& builder) : mBuilder(builder), mHasNoBox(false) {
        opc_source_builder_init(&mNative);
        mNative.primitive_count = builder.mNbPrimitives;
        mNative.rules = NativeRules(builder.Rules());
        mNative.short_lists = sizeof(dTriIndex) == 2;
        mNative.user_data = this;
        mNative.compute_box = [](opc_primitives* node, void* self) -> bool {
            bool& has_no_box = static_cast<BuilderReading*>(self)->mHasNoBox;
            AABB box;
            box.SetEmpty();
            // A builder that writes a box and returns false is heeded, as OPCODE ignores the result.
            const bool answered = Ask(self, &has_no_box, [&](AABBTreeBuilder& b) {
                return !b.ComputeGlobalBox(List(node), node->count, box) && !box.IsValid();
            });
            memcpy(&node->aabb, AsC(&box), sizeof box);
            return answered && !has_no_box;
        };
        mNative.get_center = [](uint32_t index, opc_point* center, void* self) {
            return Ask(self, reinterpret_cast<Point*>(center),
                       [&](AABBTreeBuilder& b) { return b.GetSplittingValues(index); });
        };
        mNative.get_coordinate = [](uint32_t index, uint32_t axis, float* value, void* self) {
            return Ask(self, value, [&](AABBTreeBuilder& b) { return b.GetSplittingValue(index, axis); });
        };
        mNative.get_split_value = [](const opc_primitives* node, uint32_t axis, float* value, void* self) {
            return Ask(self, value, [&](AABBTreeBuilder& b) {
                return b.GetSplittingValue(List(node), node->count, Box(node), axis);
            });
        };
        mNative.should_split = [](const opc_primitives* node, bool* split, void* self) {
            return Ask(self, split, [&](AABBTreeBuilder& b) {
                return b.ValidateSubdivision(List(node), node->count, Box(node)) != 0;
            });
        };
    }
    BuilderReading(const BuilderReading&) = delete;
    BuilderReading& operator=(const BuilderReading&) = delete;

    opc_source_builder* Get() { return &mNative; }

    /// Whether the call ran. Throws what the builder threw.
    bool Finish(opc_status status) {
        mCarrier.Rethrow();
        return mHasNoBox ? Refuse("the builder gave no box: its primitives are missing") : Succeeded(status);
    }

private:
    static const dTriIndex* List(const opc_primitives* node) { return static_cast<const dTriIndex*>(node->list); }
    static const AABB& Box(const opc_primitives* node) { return *ViewAs<AABB>(&node->aabb); }

    template <class Answer, class Question> static bool Ask(void* self, Answer* answer, Question question) noexcept {
        BuilderReading& reading = *static_cast<BuilderReading*>(self);
        return reading.mCarrier.Run([&] { *answer = question(reading.mBuilder); });
    }

    AABBTreeBuilder& mBuilder;
    opc_source_builder mNative;
    ExceptionCarrier mCarrier;
    bool mHasNoBox;
};

}  // namespace OpcImpl

/// A tree that is also its own root node. It is at most 75 levels deep, whatever the input.
class AABBTree : public AABBTreeNode {
public:
    AABBTree() : mNative(), mOwned(), mNbNodes() {}
    AABBTree(const AABBTree& other) : AABBTree() {
        if (other.mNative) OpcImpl::Succeeded(opc_source_tree_clone(other.mNative, &mOwned));
        Show(mOwned);
    }
    AABBTree(AABBTree&& other) noexcept : AABBTree() { Swap(other); }
    AABBTree& operator=(AABBTree other) noexcept { return Swap(other), *this; }
    ~AABBTree() { opc_source_tree_destroy(mOwned); }

    /// Returns false if it cannot, which opc_last_error() explains. The tree is then as it was.
    bool Build(AABBTreeBuilder* builder) {
        if (!builder) return OpcImpl::Refuse("the builder is null");
        OpcImpl::BuilderReading reading(*builder);
        AABBTree built;
        if (!reading.Finish(opc_source_tree_build(reading.Get(), &built.mOwned))) return false;
        builder->SetNbInvalidSplits(built.Show(built.mOwned).forced_splits);
        builder->SetCount(built.mNbNodes);
        Swap(built);
        return true;
    }

    void Release() { AABBTree().Swap(*this); }

    /// Asks the builder for the box of every node again.
    bool Refit(AABBTreeBuilder* builder) { return Fit(builder, false); }

    /// Asks it for the boxes of the leaves alone, and joins those, which is faster.
    bool Refit2(AABBTreeBuilder* builder) { return Fit(builder, true); }

    /// Visits the nodes depth first, and returns the greatest depth reached. The callback may be null.
    udword Walk(WalkingCallback callback, void* user_data) const { return Visit(*this, 1, callback, user_data); }

    const dTriIndex* GetIndices() const { return mNodePrimitives; }
    udword GetNbNodes() const { return mNbNodes; }
    udword ComputeDepth() const { return Walk(nullptr, nullptr); }
    udword GetUsedBytes() const { return static_cast<udword>(Describe(mNative).used_bytes); }

    /// Whether each leaf has one primitive.
    bool IsComplete() const { return mNbNodes == 2 * mNbPrimitives - 1; }

    /// The tree for the C interface, or null.
    const opc_source_tree* Native() const { return mNative; }

private:
    friend class BaseModel;

    static opc_source_info Describe(const opc_source_tree* tree) {
        opc_source_info info = opc_source_info();
        if (tree) opc_source_tree_get_info(tree, &info);
        return info;
    }

    /// Becomes the root of `tree`, which is its own or a model's.
    opc_source_info Show(const opc_source_tree* tree) {
        const opc_source_info info = Describe(tree);
        mNative = tree;
        mNbNodes = info.node_count;
        if (tree) static_cast<AABBTreeNode&>(*this) = *OpcImpl::ViewAs<AABBTreeNode>(info.nodes);
        return info;
    }

    bool Fit(AABBTreeBuilder* builder, bool from_leaves) {
        if (!builder) return OpcImpl::Refuse("the builder is null");
        OpcImpl::BuilderReading reading(*builder);
        // OPCODE does not ask for the count again, so a new builder may have none.
        if (!builder->mNbPrimitives) reading.Get()->primitive_count = mNbPrimitives;
        const opc_status status =
            opc_source_tree_refit(const_cast<opc_source_tree*>(mNative), reading.Get(), from_leaves);
        Show(mNative);
        return reading.Finish(status);
    }

    static udword Visit(const AABBTreeNode& node, udword depth, WalkingCallback callback, void* user_data) {
        if ((callback && !callback(&node, depth, user_data)) || node.IsLeaf()) return depth;
        const udword positive = Visit(*node.GetPos(), depth + 1, callback, user_data);
        return TMax(positive, Visit(*node.GetNeg(), depth + 1, callback, user_data));
    }

    void Swap(AABBTree& other) noexcept {
        TSwap<AABBTreeNode>(*this, other);
        TSwap(mNative, other.mNative);
        TSwap(mOwned, other.mOwned);
        TSwap(mNbNodes, other.mNbNodes);
    }

    const opc_source_tree* mNative;
    opc_source_tree* mOwned;
    udword mNbNodes;
};

}  // namespace Opcode

#endif
