// A box along the axes.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_AABB_H)
#define OPCODE_ICE_AABB_H

namespace IceMaths {

enum AABBType { AABB_RENDER = 0, AABB_UPDATE = 1, AABB_FORCE_DWORD = 0x7fffffff };

/// Widens the corners `low` and `high` to take in a point.
inline void ComputeMinMax(const Point& p, Point& low, Point& high) {
    low = Point(p).Min(low);
    high = Point(p).Max(high);
}

}  // namespace IceMaths

namespace OPCODE_SHAPES_NAMESPACE {

/// A box along the axes, kept as its centre and its half sizes. Its surface is part of it.
class AABB {
public:
    AABB() {}

    void SetCenterExtents(const Point& center, const Point& extents) { mCenter = center, mExtents = extents; }
    void SetMinMax(const Point& low, const Point& high) { SetCenterExtents((high + low) * 0.5f, (high - low) * 0.5f); }
    void SetPoint(const Point& point) { SetCenterExtents(point, Point(0, 0, 0)); }
    /// Holds nothing, ready for Extend or Add.
    void SetEmpty() { SetCenterExtents(Point(0, 0, 0), Point().SetMinusInfinity()); }

    void GetCenter(Point& center) const { center = mCenter; }
    void GetExtents(Point& extents) const { extents = mExtents; }
    void GetMin(Point& low) const { low = Low(); }
    void GetMax(Point& high) const { high = High(); }
    void GetDiagonal(Point& diagonal) const { diagonal = mExtents * 2.0f; }
    float GetCenter(udword axis) const { return mCenter[axis]; }
    float GetExtents(udword axis) const { return mExtents[axis]; }
    float GetMin(udword axis) const { return mCenter[axis] - mExtents[axis]; }
    float GetMax(udword axis) const { return mCenter[axis] + mExtents[axis]; }
    float GetWidth() const { return mExtents.x * 2; }
    float GetHeight() const { return mExtents.y * 2; }
    float GetDepth() const { return mExtents.z * 2; }
    float GetVolume() const { return mExtents.Volume() * 8; }
    /// The greatest half size.
    float GetSize() const { return mExtents.Max(); }

    /// Whether no half size is negative.
    BOOL IsValid() const { return mExtents.VectorCode() == 0; }

    /// Grows to take in a point.
    void Extend(const Point& p) { SetMinMax(Point(p).Min(Low()), Point(p).Max(High())); }

    /// Grows to take in a box.
    AABB& Add(const AABB& box) {
        SetMinMax(Low().Min(box.Low()), High().Max(box.High()));
        return *this;
    }

    // Scaling is about the centre, and adding a Point moves the box.
    AABB& operator*=(float s) { return mExtents *= s, *this; }
    AABB& operator/=(float s) { return mExtents /= s, *this; }
    AABB& operator+=(const Point& shift) { return mCenter += shift, *this; }

    BOOL ContainsPoint(const Point& p) const { return Precedes(Low(), p) && Precedes(p, High()); }
    bool IsInside(const AABB& box) const { return box.ContainsPoint(Low()) && box.ContainsPoint(High()); }

    /// Whether the boxes overlap when seen along one axis only.
    BOOL Intersect(const AABB& box, udword axis) const {
        return fabsf(mCenter[axis] - box.mCenter[axis]) <= mExtents[axis] + box.mExtents[axis];
    }
    BOOL Intersect(const AABB& box) const { return Intersect(box, 0) && Intersect(box, 1) && Intersect(box, 2); }
    bool GomezIntersect(const AABB& box) const { return Intersect(box) != 0; }

    /// Gives the least box around this one once it is placed by `matrix`.
    void Rotate(const Matrix4x4& matrix, AABB& placed) const {
        placed.SetCenterExtents(mCenter * matrix, Opcode::OpcImpl::RotatedExtents(mExtents, matrix));
    }

    /// Gives the least cube around the box, and returns its half size.
    float MakeCube(AABB& cube) const {
        const float size = GetSize();
        cube.SetCenterExtents(mCenter, Point(size, size, size));
        return size;
    }

    /// Gives a sphere just around the box.
    inline void MakeSphere(Sphere& sphere) const;

    /// Writes six outward planes: +x, -x, +y, -y, +z, -z. False for null.
    bool ComputePlanes(Plane* planes) const {
        return Opcode::OpcImpl::ComputeBoxPlanes(mCenter, mExtents, Matrix3x3(1, 0, 0, 0, 1, 0, 0, 0, 1), planes);
    }

    /// Writes the eight corners, in the order of IceBoxTopology.h. False for null.
    bool ComputePoints(Point* corners) const {
        for (udword i = 0; corners && i < 8; i++) corners[i] = mCenter + mExtents * Topology::Corner(i);
        return corners != nullptr;
    }

    // Eight corner normals, twelve pairs of corners, and twelve edge normals.
    const Point* GetVertexNormals() const { return Topology::Get().corner_normals; }
    const udword* GetEdges() const { return Topology::Get().edges; }
    const Point* GetEdgeNormals() const { return Topology::Get().edge_normals; }

    /// The corners of the silhouette seen from `eye`, of which there are `count`: 4 or 6. Null from inside.
    const sbyte* ComputeOutline(const Point& eye, sdword& count) const {
        int faces_in_view = 0;
        for (udword axis = 0; axis < 3; axis++)
            faces_in_view |= ((eye[axis] < GetMin(axis) ? 1 : 0) | (eye[axis] > GetMax(axis) ? 2 : 0)) << 2 * axis;
        const Topology::Outline& outline = Topology::Get().outlines[faces_in_view];
        count = outline.count;
        return count ? outline.corners : nullptr;
    }

    /// The signed area of that silhouette after Point::ProjectToScreen, or -1 from inside.
    float ComputeBoxArea(const Point& eye, const Matrix4x4& matrix, float half_width, float half_height,
                         sdword& count) const {
        const sbyte* outline = ComputeOutline(eye, count);
        if (!outline) return -1;
        Point corners[8];
        ComputePoints(corners);
        float twice_area = 0;
        for (sdword i = 0; i < count; i++) {
            HPoint from, to;
            corners[outline[i]].ProjectToScreen(half_width, half_height, matrix, from);
            corners[outline[i + 1]].ProjectToScreen(half_width, half_height, matrix, to);
            twice_area += (from.x - to.x) * (from.y + to.y);
        }
        return twice_area * 0.5f;
    }

private:
    typedef Opcode::OpcImpl::BoxTopology Topology;

    static bool Precedes(const Point& a, const Point& b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }
    Point Low() const { return mCenter - mExtents; }
    Point High() const { return mCenter + mExtents; }

    Point mCenter;
    Point mExtents;
};

/// Gives the least box around some points, or an empty one if there are none. Does nothing for null.
inline void ComputeAABB(AABB& box, const Point* points, udword count) {
    if (!points) return;
    if (count == 0) return box.SetEmpty();
    Point low = Point().SetPlusInfinity(), high = -low;
    for (udword i = 0; i < count; i++) ComputeMinMax(points[i], low, high);
    box.SetMinMax(low, high);
}

}  // namespace OPCODE_SHAPES_NAMESPACE

#endif
