// What source trees are built over, and how they are split.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_TREE_BUILDERS_H)
#define OPCODE_TREE_BUILDERS_H

namespace Opcode {

#ifdef OPCODE_API_1_2
#define OPCODE_RULE_SHIFT 1
#else
#define OPCODE_RULE_SHIFT 0
#endif

/// How the source tree splits its nodes. The tree that queries use is always built by surface area.
enum SplittingRules {
    SPLIT_LARGEST_AXIS = OPC_SPLIT_LARGEST_AXIS << OPCODE_RULE_SHIFT,
    SPLIT_SPLATTER_POINTS = OPC_SPLIT_SPLATTER_POINTS << OPCODE_RULE_SHIFT,
    SPLIT_BEST_AXIS = OPC_SPLIT_BEST_AXIS << OPCODE_RULE_SHIFT,
    SPLIT_BALANCED = OPC_SPLIT_BALANCED << OPCODE_RULE_SHIFT,
    SPLIT_FIFTY = OPC_SPLIT_FIFTY << OPCODE_RULE_SHIFT,
    SPLIT_GEOM_CENTER = OPC_SPLIT_GEOM_CENTER << OPCODE_RULE_SHIFT,
#ifdef OPCODE_API_1_2
    SPLIT_COMPLETE = 1,  ///< One primitive in each leaf.
    SPLIT_LARGESTAXIS = SPLIT_LARGEST_AXIS,
    SPLIT_SPLATTERPOINTS = SPLIT_SPLATTER_POINTS,
    SPLIT_BESTAXIS = SPLIT_BEST_AXIS,
    SPLIT_GEOMCENTER = SPLIT_GEOM_CENTER,
#endif
    SPLIT_FORCE_DWORD = 0x7fffffff
};

struct BuildSettings {
    BuildSettings() : mLimit(1), mRules(SPLIT_FORCE_DWORD) {}
    explicit BuildSettings(udword rules) : mLimit(1), mRules(rules) {}

    udword mLimit;  ///< The most primitives in a leaf.
    udword mRules;  ///< SplittingRules.
};

namespace OpcImpl {

class BuilderReading;

/// SplittingRules as the library numbers them.
inline uint32_t NativeRules(udword rules) { return rules >> OPCODE_RULE_SHIFT; }

/// Gathers the box around groups of points. A group with a NaN or infinite point is left out.
class BoxGatherer {
public:
    BoxGatherer() { mCorners[0] = -mCorners[1].SetMinusInfinity(); }

    void Add(const Point* const* points, int count) {
        for (int i = 0; i < count; i++)
            if (!points[i]->IsValid()) return;
        for (int i = 0; i < count; i++) ComputeMinMax(*points[i], mCorners[0], mCorners[1]);
    }

    /// Unlike AABB::SetMinMax, this rounds outwards.
    bool Store(AABB& box) const {
        return opc_aabb_from_bounds(reinterpret_cast<const opc_bounds*>(mCorners), reinterpret_cast<opc_aabb*>(&box)) ==
               OPC_OK;
    }

private:
    Point mCorners[2];
};

}  // namespace OpcImpl

#undef OPCODE_RULE_SHIFT

/// Tells an AABBTree where its primitives are. Derive from it for primitives of your own. Its methods may throw.
class AABBTreeBuilder {
public:
    AABBTreeBuilder() {}
    AABBTreeBuilder(const AABBTreeBuilder&) = default;
    AABBTreeBuilder& operator=(const AABBTreeBuilder&) = default;
    virtual ~AABBTreeBuilder() {}

    /// Gives the box around some primitives.
    virtual bool ComputeGlobalBox(const dTriIndex* primitives, udword nb_prims, AABB& global_box) const = 0;

    /// The coordinate that decides on which side of a split a primitive goes.
    virtual float GetSplittingValue(udword index, udword axis) const = 0;
    virtual Point GetSplittingValues(udword index) const {
        return Point(GetSplittingValue(index, 0), GetSplittingValue(index, 1), GetSplittingValue(index, 2));
    }

    /// Where along an axis to split a node.
    virtual float GetSplittingValue(const dTriIndex*, udword, const AABB& global_box, udword axis) const {
        return global_box.GetCenter(axis);
    }

    /// Whether to split a node that has more than one primitive.
    virtual BOOL ValidateSubdivision(const dTriIndex*, udword nb_prims, const AABB&) { return nb_prims > Limit(); }

    /// The number of nodes of the last tree built.
    udword GetCount() const { return mCount; }
    void SetCount(udword nb) { mCount = nb; }
    void IncreaseCount(udword nb) { mCount += nb; }

    /// The number of its nodes that were split in halves, because the rules could not split them.
    udword GetNbInvalidSplits() const { return mNbInvalidSplits; }
    void SetNbInvalidSplits(udword nb) { mNbInvalidSplits = nb; }
    void IncreaseNbInvalidSplits() { mNbInvalidSplits++; }

#ifdef OPCODE_API_1_2
    udword mLimit = 0;  ///< The most primitives in a leaf, without SPLIT_COMPLETE.
    udword mRules = SPLIT_FORCE_DWORD;
#else
    BuildSettings mSettings;
#endif
    udword mNbPrimitives = 0;
    void* mNodeBase = nullptr;  ///< Ignored: a tree owns its nodes.

protected:
    /// With SPLIT_GEOM_CENTER the mean of the primitives' finite values, and otherwise the centre of their box.
    float MeanOrCenter(const dTriIndex* primitives, udword nb_prims, const AABB& global_box, udword axis) const {
        double sum = 0, count = 0;
        for (udword i = 0; i < nb_prims && (Rules() & SPLIT_GEOM_CENTER); i++) {
            const float value = GetSplittingValue(primitives[i], axis);
            if (IsValidFloat(value)) sum += value, count++;
        }
        return count > 0 ? static_cast<float>(sum / count) : global_box.GetCenter(axis);
    }

private:
    friend class OpcImpl::BuilderReading;

#ifdef OPCODE_API_1_2
    udword Rules() const { return mRules; }
    udword Limit() const { return mRules & SPLIT_COMPLETE ? 1 : mLimit; }
#else
    udword Rules() const { return mSettings.mRules; }
    udword Limit() const { return mSettings.mLimit; }
#endif

    udword mCount = 0;
    udword mNbInvalidSplits = 0;
};

/// Builds a tree over points.
class AABBTreeOfVerticesBuilder : public AABBTreeBuilder {
public:
    bool ComputeGlobalBox(const dTriIndex* primitives, udword nb_prims, AABB& global_box) const override {
        if (!primitives || !nb_prims || !mVertexArray) return false;
        OpcImpl::BoxGatherer gatherer;
        for (udword i = 0; i < nb_prims; i++) {
            const Point* point = &mVertexArray[primitives[i]];
            gatherer.Add(&point, 1);
        }
        return gatherer.Store(global_box);
    }
    float GetSplittingValue(udword index, udword axis) const override { return mVertexArray[index][axis]; }
    float GetSplittingValue(const dTriIndex* primitives, udword nb_prims, const AABB& box, udword axis) const override {
        return MeanOrCenter(primitives, nb_prims, box, axis);
    }

    const Point* mVertexArray = nullptr;
};

/// Builds a tree over boxes.
class AABBTreeOfAABBsBuilder : public AABBTreeBuilder {
public:
    bool ComputeGlobalBox(const dTriIndex* primitives, udword nb_prims, AABB& global_box) const override {
        if (!primitives || !nb_prims || !Boxes()) return false;
        if (nb_prims == 1) return global_box = Boxes()[primitives[0]], true;
        OpcImpl::BoxGatherer gatherer;
        for (udword i = 0; i < nb_prims; i++) {
            const AABB& box = Boxes()[primitives[i]];
            Point low, high;
            box.GetMin(low), box.GetMax(high);
            const Point* corners[] = {&low.Max(Point().SetMinusInfinity()), &high.Min(Point().SetPlusInfinity())};
            if (box.Intersect(box)) gatherer.Add(corners, 2);  // One that is empty, or has a NaN, meets nothing.
        }
        return gatherer.Store(global_box);
    }
    using AABBTreeBuilder::GetSplittingValue;
    float GetSplittingValue(udword index, udword axis) const override { return Boxes()[index].GetCenter(axis); }

    const AABB* mAABBArray = nullptr;
#ifdef OPCODE_API_1_2
    const AABB* mAABBList = nullptr;

private:
    const AABB* Boxes() const { return mAABBList ? mAABBList : mAABBArray; }
#else

private:
    const AABB* Boxes() const { return mAABBArray; }
#endif
};

/// Builds a tree over triangles.
class AABBTreeOfTrianglesBuilder : public AABBTreeBuilder {
public:
    bool ComputeGlobalBox(const dTriIndex* primitives, udword nb_prims, AABB& global_box) const override {
        if (!primitives || !nb_prims || !HasTriangles()) return false;
        OpcImpl::BoxGatherer gatherer;
        for (udword i = 0; i < nb_prims; i++) {
            ConversionArea converted;
            gatherer.Add(Corners(primitives[i], converted).Vertex, 3);
        }
        return gatherer.Store(global_box);
    }
    float GetSplittingValue(udword index, udword axis) const override { return Centroid(index)[axis]; }
    Point GetSplittingValues(udword index) const override { return Centroid(index); }
    float GetSplittingValue(const dTriIndex* primitives, udword nb_prims, const AABB& box, udword axis) const override {
        return MeanOrCenter(primitives, nb_prims, box, axis);
    }

    const MeshInterface* mIMesh = nullptr;
#ifdef OPCODE_API_1_2
    const IndexedTriangle* mTriList = nullptr;
    const Point* mVerts = nullptr;
#endif

private:
    bool HasTriangles() const {
#ifdef OPCODE_API_1_2
        if (mTriList && mVerts) return true;
#endif
        return mIMesh && mIMesh->IsValid() && mNbPrimitives <= mIMesh->GetNbTriangles();
    }

    VertexPointers Corners(udword index, ConversionArea converted) const {
        VertexPointers corners;
#ifdef OPCODE_API_1_2
        if (mTriList && mVerts) {
            for (int corner = 0; corner < 3; corner++) corners.Vertex[corner] = &mVerts[mTriList[index].mVRef[corner]];
            return corners;
        }
#endif
        mIMesh->GetTriangle(corners, index, converted);
        return corners;
    }

    Point Centroid(udword index) const {
        ConversionArea converted;
        const VertexPointers corners = Corners(index, converted);
        return (*corners.Vertex[0] + *corners.Vertex[1] + *corners.Vertex[2]) / 3.0f;
    }
};

}  // namespace Opcode

#endif
