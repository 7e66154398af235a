// A half line, and helpers for directions.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_RAY_H)
#define OPCODE_ICE_RAY_H

namespace IceMaths {

/// The points `mOrig + t * mDir` for t of 0 or more.
class Ray {
public:
    Ray() {}
    Ray(const Point& origin, const Point& direction) : mOrig(origin), mDir(direction) {}

    /// From a point to the nearest point of the ray, whose parameter goes to `t`.
    float SquareDistance(const Point& point, float* t = nullptr) const {
        const Point offset = point - mOrig;
        const float along = offset | mDir;
        const float nearest = along > 0 ? along / mDir.SquareMagnitude() : 0;
        if (t) *t = nearest;
        return offset.SquareDistance(mDir * nearest);
    }
    float Distance(const Point& point, float* t = nullptr) const { return sqrtf(SquareDistance(point, t)); }

    Point mOrig;
    Point mDir;
};

/// Bounces a direction off a surface with a unit normal.
inline void ComputeReflexionVector(Point& reflected, const Point& incoming, const Point& normal) {
    reflected.Msc(incoming, normal, 2 * (incoming | normal));
}
inline void ComputeReflexionVector(Point& reflected, const Point& source, const Point& impact, const Point& normal) {
    ComputeReflexionVector(reflected, impact - source, normal);
}

/// Splits a direction into its parts along a unit normal and across it.
inline void DecomposeVector(Point& along, Point& across, const Point& direction, const Point& normal) {
    const Point projected = normal * (direction | normal);
    across = direction - projected;
    along = projected;
}

// From the world into the frame of an object placed by `world`. For directions, that must not scale.
inline void ComputeLocalDirection(Point& local, const Point& direction, const Matrix4x4& world) {
    local = Matrix3x3(world) * direction;
}
inline void ComputeLocalPoint(Point& local, const Point& point, const Matrix4x4& world) {
    local = point * Matrix4x4(world).Invert();
}
inline void ComputeLocalRay(Ray& local, const Ray& ray, const Matrix4x4& world) {
    ComputeLocalPoint(local.mOrig, ray.mOrig, world);
    ComputeLocalDirection(local.mDir, ray.mDir, world);
}

}  // namespace IceMaths

#endif
