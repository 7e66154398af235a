// A box in any attitude.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_OBB_H)
#define OPCODE_ICE_OBB_H

namespace OPCODE_SHAPES_NAMESPACE {

/// A box by its centre, its half sizes and its unit axes, which are the rows of mRot.
class OBB {
public:
    OBB() {}
    OBB(const Point& center, const Point& extents, const Matrix3x3& rotation)
        : mCenter(center), mExtents(extents), mRot(rotation) {}

    void SetEmpty() {
        mCenter.Zero();
        mExtents.SetMinusInfinity();
        mRot.Identity();
    }

    /// Becomes `box`, placed by `matrix`.
    void Create(const AABB& box, const Matrix4x4& matrix) {
        box.GetCenter(mCenter);
        box.GetExtents(mExtents);
        mCenter *= matrix;
        mRot = matrix;
    }

    /// Gives this box, placed by `matrix`.
    void Rotate(const Matrix4x4& matrix, OBB& placed) const {
        placed = OBB(mCenter * matrix, mExtents, mRot * Matrix3x3(matrix));
    }

    const Point& GetCenter() const { return mCenter; }
    const Point& GetExtents() const { return mExtents; }
    const Matrix3x3& GetRot() const { return mRot; }

    /// Gives the axes, each as long as its half size.
    void GetRotatedExtents(Matrix3x3& axes) const {
        axes = mRot;
        axes.Scale(mExtents);
    }

    /// Whether no half size is negative.
    BOOL IsValid() const { return !(mExtents.Min() < 0); }

    /// A point on the surface is not contained.
    bool ContainsPoint(const Point& p) const {
        const Point local = mRot * (p - mCenter);
        return fabsf(local.x) < mExtents.x && fabsf(local.y) < mExtents.y && fabsf(local.z) < mExtents.z;
    }

    /// Whether all of this box is within `outer` or on its surface.
    BOOL IsInside(const OBB& outer) const {
        Matrix3x3 relative;
        relative.MultABt(mRot, outer.mRot);
        const Point offset = outer.mRot * (mCenter - outer.mCenter);
        const Point slack = outer.mExtents - Opcode::OpcImpl::RotatedExtents(mExtents, relative);
        return fabsf(offset.x) <= slack.x && fabsf(offset.y) <= slack.y && fabsf(offset.z) <= slack.z;
    }

    // Six planes, eight corners and their normals, in the same order as AABB's. False for null.
    bool ComputePlanes(Plane* planes) const {
        return Opcode::OpcImpl::ComputeBoxPlanes(mCenter, mExtents, mRot, planes);
    }
    bool ComputePoints(Point* corners) const {
        for (udword i = 0; corners && i < 8; i++) corners[i] = mCenter + mExtents * Topology::Corner(i) * mRot;
        return corners != nullptr;
    }
    bool ComputeVertexNormals(Point* normals) const {
        for (udword i = 0; normals && i < 8; i++) normals[i] = Topology::Get().corner_normals[i] * mRot;
        return normals != nullptr;
    }

    // Twelve pairs of corners, and the normals of those edges.
    const udword* GetEdges() const { return Topology::Get().edges; }
    const Point* GetLocalEdgeNormals() const { return Topology::Get().edge_normals; }
    void ComputeWorldEdgeNormal(udword edge, Point& normal) const { normal = GetLocalEdgeNormals()[edge] * mRot; }

    /// Gives a capsule as long as the box, whose radius is the mean of the two lesser half sizes.
    inline void ComputeLSS(LSS& capsule) const;

    Point mCenter;
    Point mExtents;
#ifdef OPCODE_API_1_2
    union {
        Matrix3x3 mRot;
        Matrix3x3 mRot2;  ///< The name in 1.2.
    };
#else
    Matrix3x3 mRot;
#endif

private:
    typedef Opcode::OpcImpl::BoxTopology Topology;
};

}  // namespace OPCODE_SHAPES_NAMESPACE

#endif
