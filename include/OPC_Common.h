// The boxes that trees and box queries are made of.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_COMMON_H)
#define OPCODE_COMMON_H

namespace Opcode {

/// A box along the axes, by its centre and its half sizes.
class CollisionAABB {
public:
    CollisionAABB() {}
    CollisionAABB(const AABB& box) {
        box.GetCenter(mCenter);
        box.GetExtents(mExtents);
    }

    void GetMin(Point& min) const { min = mCenter - mExtents; }
    void GetMax(Point& max) const { max = mCenter + mExtents; }
    float GetMin(udword axis) const { return mCenter[axis] - mExtents[axis]; }
    float GetMax(udword axis) const { return mCenter[axis] + mExtents[axis]; }

    void SetMinMax(const Point& min, const Point& max) {
        mCenter = max * 0.5f + min * 0.5f;
        mExtents = max * 0.5f - min * 0.5f;
    }

    /// Whether this box is inside the other.
    BOOL IsInside(const CollisionAABB& box) const {
        for (udword axis = 0; axis < 3; axis++)
            if (GetMin(axis) < box.GetMin(axis) || GetMax(axis) > box.GetMax(axis)) return FALSE;
        return TRUE;
    }

    Point mCenter;
    Point mExtents;
};

/// The same in 16 bits. Multiply by the tree's mCenterCoeff and mExtentsCoeff.
class QuantizedAABB {
public:
    sword mCenter[3];
    uword mExtents[3];
};

/// dest = source * rot + trans.
inline void TransformPoint(Point& dest, const Point& source, const Matrix3x3& rot, const Point& trans) {
    dest = source * rot + trans;
}

}  // namespace Opcode

#endif
