// A solid ball.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_BOUNDING_SPHERE_H)
#define OPCODE_ICE_BOUNDING_SPHERE_H

namespace IceMaths {

/// How Sphere::Compute found its answer. BS_NONE means that it did not.
enum BSphereMethod { BS_NONE, BS_GEMS, BS_MINIBALL, BS_FORCE_DWORD = 0x7fffffff };

}  // namespace IceMaths

namespace OPCODE_SHAPES_NAMESPACE {

/// The points within mRadius of mCenter.
class Sphere {
public:
    Sphere() {}
    Sphere(const Point& center, float radius) : mCenter(center), mRadius(radius) {}
    Sphere(udword count, const Point* points) : mCenter(0, 0, 0), mRadius(0) { Compute(count, points); }

    Sphere& Set(const Point& center, float radius) { return *this = Sphere(center, radius); }
    Sphere& SetCenter(const Point& center) { return Set(center, mRadius); }
    Sphere& SetRadius(float radius) { return mRadius = radius, *this; }

    const Point& GetCenter() const { return mCenter; }
    const Point& Center() const { return mCenter; }
    float GetRadius() const { return mRadius; }
    float Radius() const { return mRadius; }
    BOOL IsValid() const { return !(mRadius < 0); }

    /// Becomes a sphere around some points, centred on their box. False if there are none.
    bool FastCompute(udword count, const Point* points) {
        if (count == 0 || !points) return false;
        AABB box;
        ComputeAABB(box, points, count);
        box.GetCenter(mCenter);
        *this = Around(mCenter, count, points);
        return true;
    }

    /// Becomes a sphere around some points that is no larger than FastCompute's, though not always the least.
    BSphereMethod Compute(udword count, const Point* points) {
        if (!FastCompute(count, points)) return BS_NONE;
        // Ritter, "An Efficient Bounding Sphere", Graphics Gems: span two distant points, then lean towards outliers.
        const Point& one_end = Farthest(points[0], count, points);
        const Point& other_end = Farthest(one_end, count, points);
        Sphere grown((one_end + other_end) * 0.5f, one_end.Distance(other_end) * 0.5f);
        for (udword i = 0; i < count; i++) {
            const float distance = grown.mCenter.Distance(points[i]), step = (distance - grown.mRadius) * 0.5f;
            if (step > 0) grown.Set(Point().Lerp(grown.mCenter, points[i], step / distance), grown.mRadius + step);
        }
        grown = Around(grown.mCenter, count, points);
        if (grown.mRadius < mRadius) *this = grown;
        return BS_GEMS;
    }

    bool Contains(const Point& p) const { return mCenter.SquareDistance(p) <= mRadius * mRadius; }
    bool Contains(const Sphere& sphere) const {
        return mRadius >= sphere.mRadius && Sphere(mCenter, mRadius - sphere.mRadius).Contains(sphere.mCenter);
    }
    /// A box with a corner on the surface is not contained.
    BOOL Contains(const AABB& box) const {
        Point corners[8];
        box.ComputePoints(corners);
        return mCenter.SquareDistance(Farthest(mCenter, 8, corners)) < mRadius * mRadius;
    }
    bool Intersect(const Sphere& sphere) const {
        return Sphere(mCenter, mRadius + sphere.mRadius).Contains(sphere.mCenter);
    }

    Point mCenter;
    float mRadius;

private:
    static const Point& Farthest(const Point& from, udword count, const Point* points) {
        const Point* farthest = points;
        for (udword i = 1; i < count; i++)
            if (from.SquareDistance(points[i]) > from.SquareDistance(*farthest)) farthest = points + i;
        return *farthest;
    }

    /// The radius is rounded up, so that Contains holds for every point.
    static Sphere Around(const Point& center, udword count, const Point* points) {
        return Sphere(center, center.Distance(Farthest(center, count, points)) * (1 + 2 * FLT_EPSILON));
    }
};

// The margin keeps the corners inside in spite of rounding.
inline void AABB::MakeSphere(Sphere& sphere) const { sphere.Set(mCenter, mExtents.Magnitude() * 1.00001f); }

}  // namespace OPCODE_SHAPES_NAMESPACE

#endif
