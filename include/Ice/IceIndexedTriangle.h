// A triangle that refers to an array of vertices.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_INDEXED_TRIANGLE_H)
#define OPCODE_ICE_INDEXED_TRIANGLE_H

namespace OPCODE_SHAPES_NAMESPACE {

/// Three vertex indices. Edge 0 joins corners 0 and 1, edge 1 joins 0 and 2, and edge 2 joins 1 and 2.
///
/// The methods that take the vertex array match Triangle's. Given null, they return zero and write nothing.
class OPCODE_MAY_ALIAS IndexedTriangle {
public:
    IndexedTriangle() {}
    IndexedTriangle(dTriIndex ref0, dTriIndex ref1, dTriIndex ref2) : mVRef{ref0, ref1, ref2} {}

    /// Exchanges front and back.
    void Flip() { TSwap(mVRef[1], mVRef[2]); }

    /// Whether an index is repeated.
    bool IsDegenerate() const { return mVRef[0] == mVRef[1] || mVRef[0] == mVRef[2] || mVRef[1] == mVRef[2]; }

    /// Whether every index of `other` is among these, in any order.
    bool Equal(const IndexedTriangle& other) const {
        return HasVertex(other.mVRef[0]) && HasVertex(other.mVRef[1]) && HasVertex(other.mVRef[2]);
    }

    /// Whether a corner has this index. If so, `corner` receives the first that does.
    bool HasVertex(dTriIndex ref, dTriIndex* corner = nullptr) const {
        for (dTriIndex i = 0; i < 3; i++) {
            if (mVRef[i] != ref) continue;
            if (corner) *corner = i;
            return true;
        }
        return false;
    }

    /// Changes the first corner that has the old index, if any does.
    bool ReplaceVertex(dTriIndex old_ref, dTriIndex new_ref) {
        dTriIndex corner = 0;
        if (!HasVertex(old_ref, &corner)) return false;
        mVRef[corner] = new_ref;
        return true;
    }

    /// The edge between two indices, given in either order, or 0xff.
    ubyte FindEdge(dTriIndex ref0, dTriIndex ref1) const {
        for (ubyte edge = 0; edge < 3; edge++) {
            const dTriIndex start = EdgeStart(edge), end = EdgeEnd(edge);
            if ((start == ref0 && end == ref1) || (start == ref1 && end == ref0)) return edge;
        }
        return 0xff;
    }

    /// The index across from an edge. If there is no such edge, every bit is set.
    dTriIndex OppositeVertex(ubyte edge) const { return edge < 3 ? mVRef[2 - edge] : static_cast<dTriIndex>(-1); }
    dTriIndex OppositeVertex(dTriIndex ref0, dTriIndex ref1) const { return OppositeVertex(FindEdge(ref0, ref1)); }

    /// The two ends of an edge, and the index across from it.
    void GetVRefs(ubyte edge, dTriIndex& start, dTriIndex& end, dTriIndex& opposite) const {
        if (edge < 3) start = EdgeStart(edge), end = EdgeEnd(edge), opposite = OppositeVertex(edge);
    }

    float Area(const Point* verts) const { return verts ? Corners(verts).Area() : 0; }
    float Perimeter(const Point* verts) const { return verts ? Corners(verts).Perimeter() : 0; }
    float Compacity(const Point* verts) const { return verts ? Corners(verts).Compacity() : 0; }
    float MinEdgeLength(const Point* verts) const { return verts ? Corners(verts).MinEdgeLength() : 0; }
    float MaxEdgeLength(const Point* verts) const { return verts ? Corners(verts).MaxEdgeLength() : 0; }
    Plane PlaneEquation(const Point* verts) const { return verts ? Corners(verts).PlaneEquation() : Plane().Zero(); }

    void Normal(const Point* verts, Point& normal) const {
        if (verts) normal = UnitNormal(verts);
    }
    void DenormalizedNormal(const Point* verts, Point& normal) const {
        if (verts) Corners(verts).DenormalizedNormal(normal);
    }
    void Center(const Point* verts, Point& center) const {
        if (verts) center = Centroid(verts);
    }
    /// The tip of the unit normal, when it is drawn from the centre.
    void CenteredNormal(const Point* verts, Point& tip) const {
        if (verts) tip = Centroid(verts) + UnitNormal(verts);
    }

    /// The point of a ray hit's u and v. `nearest_ref` receives the index of the nearest corner.
    void ComputePoint(const Point* verts, float u, float v, Point& point, dTriIndex* nearest_ref = nullptr) const {
        if (!verts) return;
        udword corner = 0;
        Corners(verts).ComputePoint(u, v, point, &corner);
        if (nearest_ref) *nearest_ref = mVRef[corner];
    }

    /// A random point inside, more often near the centre.
    void RandomPoint(const Point* verts, Point& point) const {
        const Point weights = Point().PositiveUnitRandomVector();
        const float total = TMax(weights.x + weights.y + weights.z, FLT_MIN);
        ComputePoint(verts, weights.y / total, weights.z / total, point);
    }

    /// Whether the front faces a viewer who is far off in this direction.
    bool IsVisible(const Point* verts, const Point& direction) const {
        Point normal(0, 0, 0);
        DenormalizedNormal(verts, normal);
        return verts && (normal | direction) >= 0;
    }

    /// Whether the front faces a viewer at this point.
    bool BackfaceCulling(const Point* verts, const Point& eye) const {
        return verts && IsVisible(verts, eye - verts[mVRef[0]]);
    }

    /// A score for choosing occluders: the area times `-(normal | view)`, over the squared distance to `view`.
    float ComputeOcclusionPotential(const Point* verts, const Point& view) const {
        return verts ? -Area(verts) * (UnitNormal(verts) | view) / view.SquareDistance(Centroid(verts)) : 0;
    }

    /// Between the two normals, in radians.
    float Angle(const IndexedTriangle& other, const Point* verts) const {
        return verts ? acosf(TClamp(UnitNormal(verts) | other.UnitNormal(verts), -1.0f, 1.0f)) : 0;
    }

    dTriIndex mVRef[3];
#ifdef OPCODE_TRIANGLE_MATERIAL
    udword mMatIdx = 0;  ///< The caller's own number, which comes back as VertexPointers::MatIdx.
#endif

private:
    dTriIndex EdgeStart(ubyte edge) const { return mVRef[edge == 2 ? 1 : 0]; }
    dTriIndex EdgeEnd(ubyte edge) const { return mVRef[edge == 0 ? 1 : 2]; }

    Triangle Corners(const Point* verts) const { return Triangle(verts[mVRef[0]], verts[mVRef[1]], verts[mVRef[2]]); }
    Point UnitNormal(const Point* verts) const { return Corners(verts).PlaneEquation().n; }
    Point Centroid(const Point* verts) const {
        Point center;
        Corners(verts).Center(center);
        return center;
    }
};

}  // namespace OPCODE_SHAPES_NAMESPACE

#endif
