// A plane.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_PLANE_H)
#define OPCODE_ICE_PLANE_H

#define PLANE_EPSILON (1.0e-7f)

namespace IceMaths {

/// The points where `(n | p) + d` is zero. As a half of space, it is the side where that is negative.
class Plane {
public:
    Plane() {}
    Plane(float nx, float ny, float nz, float offset) : n(nx, ny, nz), d(offset) {}
    Plane(const Point& normal, float offset) : n(normal), d(offset) {}
    Plane(const Point& point, const Point& normal) : n(normal), d(-(point | normal)) {}
    /// Through three points, with a unit normal on the side from which they run counter-clockwise.
    Plane(const Point& p0, const Point& p1, const Point& p2) : Plane(p0, ((p1 - p0) ^ (p2 - p0)).Normalize()) {}

    Plane& Zero() { return Set(0, 0, 0, 0); }
    Plane& Set(float nx, float ny, float nz, float offset) { return *this = Plane(nx, ny, nz, offset); }
    Plane& Set(const Point& point, const Point& normal) { return *this = Plane(point, normal); }
    Plane& Set(const Point& p0, const Point& p1, const Point& p2) { return *this = Plane(p0, p1, p2); }

    /// Signed, and in units of the normal's length.
    float Distance(const Point& p) const { return (p | n) + d; }
    bool Belongs(const Point& p) const { return fabsf(Distance(p)) < PLANE_EPSILON; }

    /// Makes the normal a unit vector, without moving the plane.
    void Normalize() {
        const float scale = 1.0f / n.Magnitude();
        n *= scale;
        d *= scale;
    }

    operator Point() const { return n; }
    operator HPoint() const { return HPoint(n, d); }

    /// The plane after a rotation and a translation.
    Plane operator*(const Matrix4x4& matrix) const {
        const Point normal = n * Matrix3x3(matrix);
        return Plane(normal, d - normal.Dot(matrix.GetTrans()));
    }
    Plane& operator*=(const Matrix4x4& matrix) { return *this = *this * matrix; }

    Point n;
    float d;
};

inline void TransformPlane(Plane& dest, const Plane& source, const Matrix4x4& matrix) { dest = source * matrix; }
inline void TransformPlane(Plane& plane, const Matrix4x4& matrix) { plane *= matrix; }

inline Point& Point::ProjectToPlane(const Plane& plane) { return Msc(plane.n, plane.Distance(*this)); }

}  // namespace IceMaths

#endif
