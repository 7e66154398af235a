// A line segment.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_SEGMENT_H)
#define OPCODE_ICE_SEGMENT_H

namespace IceMaths {

/// The points from mP0, at t = 0, to mP1, at t = 1.
class Segment {
public:
    Segment() {}
    Segment(const Point& p0, const Point& p1) : mP0(p0), mP1(p1) {}

    void SetOriginDirection(const Point& origin, const Point& direction) {
        *this = Segment(origin, origin + direction);
    }

    const Point& GetOrigin() const { return mP0; }
    Point ComputeDirection() const { return mP1 - mP0; }
    void ComputeDirection(Point& direction) const { direction = ComputeDirection(); }
    float ComputeSquareLength() const { return mP0.SquareDistance(mP1); }
    float ComputeLength() const { return mP0.Distance(mP1); }
    void ComputePoint(Point& point, float t) const { point.Lerp(mP0, mP1, t); }

    /// From a point to the nearest point of the segment, whose parameter goes to `t`.
    float SquareDistance(const Point& point, float* t = nullptr) const {
        const Point offset = point - mP0, direction = ComputeDirection();
        const float along = offset | direction, end = direction.SquareMagnitude();
        const float nearest = along <= 0 ? 0 : along >= end ? 1 : along / end;
        if (t) *t = nearest;
        return offset.SquareDistance(direction * nearest);
    }
    float Distance(const Point& point, float* t = nullptr) const { return sqrtf(SquareDistance(point, t)); }

    Point mP0;
    Point mP1;
};

}  // namespace IceMaths

#endif
