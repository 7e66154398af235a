// A triangle that holds its corners.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_TRIANGLE_H)
#define OPCODE_ICE_TRIANGLE_H

namespace IceMaths {

/// Where a triangle lies, relative to a plane.
enum PartVal {
    TRI_MINUS_SPACE = 0,
    TRI_PLUS_SPACE = 1,
    TRI_INTERSECT = 2,
    TRI_ON_PLANE = 3,
    TRI_FORCEDWORD = 0x7fffffff
};

/// Three corners. Its front is the side from which they run counter-clockwise.
class OPCODE_MAY_ALIAS Triangle {
public:
    Triangle() {}
    Triangle(const Point& p0, const Point& p1, const Point& p2) : mVerts{p0, p1, p2} {}

    /// Exchanges front and back.
    void Flip() { TSwap(mVerts[1], mVerts[2]); }

    float Area() const { return AreaVector().Magnitude() * 0.5f; }
    float Perimeter() const { return EdgeLengths() | Point(1, 1, 1); }
    float MinEdgeLength() const { return EdgeLengths().Min(); }
    float MaxEdgeLength() const { return EdgeLengths().Max(); }

    /// The area, as a fraction of that of a circle with the same perimeter.
    float Compacity() const {
        const float perimeter = Perimeter();
        return perimeter != 0 ? 4 * static_cast<float>(PI) * Area() / (perimeter * perimeter) : 0;
    }

    void Normal(Point& normal) const { normal = AreaVector().Normalize(); }
    /// The normal, with a length of twice the area.
    void DenormalizedNormal(Point& normal) const { normal = AreaVector(); }
    void Center(Point& center) const { center = (mVerts[0] + mVerts[1] + mVerts[2]) / 3.0f; }
    Plane PlaneEquation() const { return Plane(mVerts[0], mVerts[1], mVerts[2]); }

    /// A corner within `epsilon` of the plane counts as on it.
    PartVal TestAgainstPlane(const Plane& plane, float epsilon) const {
        const Point heights(plane.Distance(mVerts[0]), plane.Distance(mVerts[1]), plane.Distance(mVerts[2]));
        const bool below = heights.Min() < -epsilon;
        if (heights.Max() > epsilon) return below ? TRI_INTERSECT : TRI_PLUS_SPACE;
        return below ? TRI_MINUS_SPACE : TRI_ON_PLANE;
    }

    /// The point of a ray hit's u and v. `nearest_corner` receives 0, 1 or 2.
    void ComputePoint(float u, float v, Point& point, udword* nearest_corner = nullptr) const {
        point.Mac2(mVerts[0] * (1 - u - v), mVerts[1], u, mVerts[2], v);
        if (!nearest_corner) return;
        Point distances;
        for (int corner = 0; corner < 3; corner++) distances[corner] = point.SquareDistance(mVerts[corner]);
        *nearest_corner = distances.SmallestAxis();
    }

    /// Moves each corner away from the centre: by `amount` if `constant_border`, or else by that part of its distance.
    void Inflate(float amount, bool constant_border) {
        Point center;
        Center(center);
        for (Point& corner : mVerts) {
            Point outwards = corner - center;
            corner.Mac(constant_border ? outwards.Normalize() : outwards, amount);
        }
    }

    Point mVerts[3];

private:
    Point AreaVector() const { return (mVerts[1] - mVerts[0]) ^ (mVerts[2] - mVerts[0]); }
    Point EdgeLengths() const {
        return Point(mVerts[0].Distance(mVerts[1]), mVerts[0].Distance(mVerts[2]), mVerts[1].Distance(mVerts[2]));
    }
};

}  // namespace IceMaths

#endif
