// A capsule, which OPCODE calls a line-swept sphere.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_LSS_H)
#define OPCODE_ICE_LSS_H

namespace IceMaths {

/// The points within mRadius of a segment.
class LSS : public Segment {
public:
    LSS() {}
    LSS(const Segment& segment, float radius) : Segment(segment), mRadius(radius) {}

    bool Contains(const Point& p) const { return SquareDistance(p) <= mRadius * mRadius; }
    bool Contains(const Sphere& sphere) const {
        return mRadius >= sphere.mRadius && LSS(*this, mRadius - sphere.mRadius).Contains(sphere.mCenter);
    }
    bool Contains(const LSS& capsule) const {
        return Contains(Sphere(capsule.mP0, capsule.mRadius)) && Contains(Sphere(capsule.mP1, capsule.mRadius));
    }

    /// Gives the least box around the capsule, with its x axis along the segment.
    void ComputeOBB(OBB& box) const {
        box.mCenter = (mP0 + mP1) * 0.5f;
        box.mExtents.Set(ComputeLength() * 0.5f + mRadius, mRadius, mRadius);
        const Point along(1, 0, 0);
        box.mRot.FromTo(along, ComputeSquareLength() != 0 ? ComputeDirection() : along);
    }

    float mRadius;
};

}  // namespace IceMaths

inline void OPCODE_SHAPES_NAMESPACE::OBB::ComputeLSS(IceMaths::LSS& capsule) const {
    const int axis = mExtents.LargestAxis();
    const float radius = (mExtents[(axis + 1) % 3] + mExtents[(axis + 2) % 3]) * 0.5f;
    const Point reach = mRot[axis] * (mExtents[axis] - radius);
    capsule = LSS(Segment(mCenter + reach, mCenter - reach), radius);
}

#endif
