// The nodes of the four classic trees. A link is `triangle << 1 | 1`, or else the address of a child.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_CLASSIC_NODES_H)
#define OPCODE_CLASSIC_NODES_H

namespace Opcode {

namespace OpcImpl {

/// A node that is a leaf, or has two children side by side.
template <class Node, class Box> class NodeWithLeaves {
public:
    BOOL IsLeaf() const { return (mData & 1) != 0; }
    const Node* GetPos() const { return reinterpret_cast<const Node*>(mData); }
    const Node* GetNeg() const { return reinterpret_cast<const Node*>(mData + sizeof(Node)); }
    size_t GetPrimitive() const { return mData >> 1; }
    udword GetNodeSize() const { return sizeof(Node); }

    Box mAABB;
    size_t mData = 0;
};

/// A node with a child or a triangle on each side.
template <class Node, class Box> class NodeWithoutLeaves {
public:
    BOOL HasPosLeaf() const { return (mPosData & 1) != 0; }
    BOOL HasNegLeaf() const { return (mNegData & 1) != 0; }
    const Node* GetPos() const { return reinterpret_cast<const Node*>(mPosData); }
    const Node* GetNeg() const { return reinterpret_cast<const Node*>(mNegData); }
    size_t GetPosPrimitive() const { return mPosData >> 1; }
    size_t GetNegPrimitive() const { return mNegData >> 1; }
    udword GetNodeSize() const { return sizeof(Node); }

    Box mAABB;
#ifdef OPCODE_API_1_2
    union {
        size_t mPosData = 0;
        size_t mData;
    };
    union {
        size_t mNegData = 0;
        size_t mData2;
    };

    BOOL HasLeaf() const { return HasPosLeaf(); }
    BOOL HasLeaf2() const { return HasNegLeaf(); }
    size_t GetPrimitive() const { return GetPosPrimitive(); }
    size_t GetPrimitive2() const { return GetNegPrimitive(); }
#else
    size_t mPosData = 0;
    size_t mNegData = 0;
#endif
};

/// A node's positive or negative child, or null if that side has none.
template <class Node, class Box> const Node* ChildOf(const NodeWithLeaves<Node, Box>& node, bool positive) {
    return node.IsLeaf() ? nullptr : positive ? node.GetPos() : node.GetNeg();
}
template <class Node, class Box> const Node* ChildOf(const NodeWithoutLeaves<Node, Box>& node, bool positive) {
    return (positive ? node.HasPosLeaf() : node.HasNegLeaf()) ? nullptr : positive ? node.GetPos() : node.GetNeg();
}

}  // namespace OpcImpl

class AABBCollisionNode : public OpcImpl::NodeWithLeaves<AABBCollisionNode, CollisionAABB> {
public:
    /// The product of the half sizes.
    float GetVolume() const { return mAABB.mExtents.Volume(); }
    /// The sum of their squares.
    float GetSize() const { return mAABB.mExtents.SquareMagnitude(); }
    /// The bits of the greatest.
    udword GetRadius() const {
        const float greatest = mAABB.mExtents.Max();
        udword bits;
        memcpy(&bits, &greatest, sizeof bits);
        return bits;
    }
};

class AABBQuantizedNode : public OpcImpl::NodeWithLeaves<AABBQuantizedNode, QuantizedAABB> {
public:
    /// The greatest half size, in steps.
    uword GetSize() const { return TMax(mAABB.mExtents[0], TMax(mAABB.mExtents[1], mAABB.mExtents[2])); }
};

class AABBNoLeafNode : public OpcImpl::NodeWithoutLeaves<AABBNoLeafNode, CollisionAABB> {};

class AABBQuantizedNoLeafNode : public OpcImpl::NodeWithoutLeaves<AABBQuantizedNoLeafNode, QuantizedAABB> {};

static_assert(sizeof(AABBCollisionNode) == sizeof(opc_plain_node) &&
                  sizeof(AABBNoLeafNode) == sizeof(opc_no_leaf_node) &&
                  sizeof(AABBQuantizedNode) == sizeof(opc_quantized_node) &&
                  sizeof(AABBQuantizedNoLeafNode) == sizeof(opc_quantized_no_leaf_node),
              "the layouts must match");

}  // namespace Opcode

#endif
