// A point or a direction in three dimensions.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_POINT_H)
#define OPCODE_ICE_POINT_H

#define CROSS2D(a, b) ((a).x * (b).y - (b).x * (a).y)
#define TWEAKMASK 0x3fffff
#define TWEAKNOTMASK (~TWEAKMASK)

namespace IceMaths {

/// The squared length below which ApproxZero holds.
const float EPSILON2 = 1.0e-20f;

/// Three floats. `a | b` is the dot product, `a ^ b` the cross product, and `p[i]` a coordinate.
///
/// A method that returns Point& changes this point and returns it. Its arguments may be this point itself.
class OPCODE_MAY_ALIAS Point {
public:
    /// Leaves the coordinates unset, as the default constructors of all the maths classes do.
    Point() {}
    Point(float x_, float y_, float z_) : x(x_), y(y_), z(z_) {}
    template <class Number, class = decltype(static_cast<float>(Number()))>
    Point(Number x_, Number y_, Number z_)
        : x(static_cast<float>(x_)), y(static_cast<float>(y_)), z(static_cast<float>(z_)) {}
    Point(const float xyz[3]) : x(xyz[0]), y(xyz[1]), z(xyz[2]) {}

    operator const float*() const { return reinterpret_cast<const float*>(this); }
    operator float*() { return reinterpret_cast<float*>(this); }

    Point& Set(float x_, float y_, float z_) { return *this = Point(x_, y_, z_); }
    Point& Set(const float xyz[3]) { return *this = Point(xyz); }
    Point& Set(const Point& p) { return *this = p; }
    Point& Zero() { return Set(0, 0, 0); }
    Point& SetPlusInfinity() { return Set(FLT_MAX, FLT_MAX, FLT_MAX); }
    Point& SetMinusInfinity() { return Set(-FLT_MAX, -FLT_MAX, -FLT_MAX); }

    /// A random direction with no negative coordinate.
    Point& PositiveUnitRandomVector() { return Set(RandomInUnitCube()).Normalize(); }
    Point& UnitRandomVector() { return Set(RandomInUnitCube() -= 0.5f).Normalize(); }

    // Operators work on each coordinate. Dividing by a float multiplies by its reciprocal.
    Point operator-() const { return Point(-x, -y, -z); }
    Point operator+(const Point& p) const { return Point(x + p.x, y + p.y, z + p.z); }
    Point operator-(const Point& p) const { return Point(x - p.x, y - p.y, z - p.z); }
    Point operator*(const Point& p) const { return Point(x * p.x, y * p.y, z * p.z); }
    Point operator/(const Point& p) const { return Point(x / p.x, y / p.y, z / p.z); }
    Point operator*(float s) const { return *this * Point(s, s, s); }
    Point operator/(float s) const { return *this * (1.0f / s); }
    friend Point operator*(float s, const Point& p) { return p * s; }
    friend Point operator/(float s, const Point& p) { return Point(s, s, s) / p; }
    Point& operator+=(const Point& p) { return *this = *this + p; }
    Point& operator-=(const Point& p) { return *this = *this - p; }
    Point& operator*=(const Point& p) { return *this = *this * p; }
    Point& operator/=(const Point& p) { return *this = *this / p; }
    Point& operator+=(float s) { return *this += Point(s, s, s); }
    Point& operator-=(float s) { return *this -= Point(s, s, s); }
    Point& operator*=(float s) { return *this = *this * s; }
    Point& operator/=(float s) { return *this = *this / s; }

    float operator|(const Point& p) const { return x * p.x + y * p.y + z * p.z; }
    Point operator^(const Point& p) const { return Point(y * p.z - z * p.y, z * p.x - x * p.z, x * p.y - y * p.x); }
    float Dot(const Point& p) const { return *this | p; }
    Point& Cross(const Point& a, const Point& b) { return *this = a ^ b; }

    // These compare bits, so -0 is not 0.
    bool operator==(const Point& p) const { return IR(x) == IR(p.x) && IR(y) == IR(p.y) && IR(z) == IR(p.z); }
    bool operator!=(const Point& p) const { return !(*this == p); }
    BOOL IsZero() const { return *this == Point(0, 0, 0); }

    // Arithmetic by name. Mac adds multiples and Msc subtracts them: to `a` if it is given, or else to this point.
    Point& Add(const Point& p) { return *this += p; }
    Point& Add(float x_, float y_, float z_) { return *this += Point(x_, y_, z_); }
    Point& Add(const float xyz[3]) { return *this += Point(xyz); }
    Point& Add(const Point& a, const Point& b) { return *this = a + b; }
    Point& Sub(const Point& p) { return *this -= p; }
    Point& Sub(float x_, float y_, float z_) { return *this -= Point(x_, y_, z_); }
    Point& Sub(const float xyz[3]) { return *this -= Point(xyz); }
    Point& Sub(const Point& a, const Point& b) { return *this = a - b; }
    Point& Neg() { return Neg(*this); }
    Point& Neg(const Point& p) { return *this = -p; }
    Point& Mult(float s) { return *this *= s; }
    Point& Mult(const Point& p, float s) { return *this = p * s; }
    Point& Mac(const Point& b, float s) { return *this += b * s; }
    Point& Msc(const Point& b, float s) { return *this -= b * s; }
    Point& Mac(const Point& a, const Point& b, float s) { return *this = a + b * s; }
    Point& Msc(const Point& a, const Point& b, float s) { return *this = a - b * s; }
    Point& Mac2(const Point& a, const Point& b, float s, const Point& c, float t) { return *this = a + b * s + c * t; }
    Point& Msc2(const Point& a, const Point& b, float s, const Point& c, float t) { return *this = a - b * s - c * t; }

    // This point as a row vector, times a matrix. A Matrix4x4 adds its translation.
    inline Point operator*(const Matrix3x3& matrix) const;
    inline Point operator*(const Matrix4x4& matrix) const;
    Point& operator*=(const Matrix3x3& matrix) { return *this = *this * matrix; }
    Point& operator*=(const Matrix4x4& matrix) { return *this = *this * matrix; }

    // A matrix times a column vector. TransMult uses the transpose, and InvTransform undoes Transform.
    inline Point& Mult(const Matrix3x3& matrix, const Point& p);
    Point& Mult2(const Matrix3x3& matrix1, const Point& p1, const Matrix3x3& matrix2, const Point& p2) {
        return *this = Point().Mult(matrix1, p1).Mac(matrix2, p2);
    }
    Point& Mac(const Matrix3x3& matrix, const Point& p) { return *this += Point().Mult(matrix, p); }
    Point& TransMult(const Matrix3x3& matrix, const Point& p) { return *this = p * matrix; }
    Point& Transform(const Point& p, const Matrix3x3& rotation, const Point& position) {
        return *this = Point().Mult(rotation, p) + position;
    }
    Point& InvTransform(const Point& p, const Matrix3x3& rotation, const Point& position) {
        return TransMult(rotation, p - position);
    }

    /// The straight line from `a` at t = 0 to `b` at t = 1.
    Point& Lerp(const Point& a, const Point& b, float t) { return *this = a + (b - a) * t; }

    /// The Catmull-Rom curve from `p1` at t = 0 to `p2` at t = 1.
    Point& Herp(const Point& p0, const Point& p1, const Point& p2, const Point& p3, float t) {
        const Point chord = p2 - p1, leaving = (p2 - p0) * 0.5f, arriving = (p3 - p1) * 0.5f;
        const float rest = 1 - t;
        return *this = p1 + chord * (t * t * (3 - 2 * t)) + (leaving * rest - arriving * t) * (t * rest);
    }

    // The least and the greatest coordinate.
    float Min() const { return FCMin3(x, y, z); }
    float Max() const { return FCMax3(x, y, z); }

    // Limits on each coordinate.
    Point& Min(const Point& p) { return Set(FCMin2(x, p.x), FCMin2(y, p.y), FCMin2(z, p.z)); }
    Point& Max(const Point& p) { return Set(FCMax2(x, p.x), FCMax2(y, p.y), FCMax2(z, p.z)); }
    Point& Clamp(float low, float high) {
        return Set(TClamp(x, low, high), TClamp(y, low, high), TClamp(z, low, high));
    }

    // The axis of the greatest, the least and the longest coordinate. The first wins a tie.
    PointComponent LargestAxis() const { return PointComponent(z > x && z > y ? 2 : y > x ? 1 : 0); }
    PointComponent SmallestAxis() const { return (-*this).LargestAxis(); }
    PointComponent ClosestAxis() const { return Point(fabsf(x), fabsf(y), fabsf(z)).LargestAxis(); }

    float SquareMagnitude() const { return *this | *this; }
    float Magnitude() const { return sqrtf(SquareMagnitude()); }
    float SquareDistance(const Point& p) const { return (*this - p).SquareMagnitude(); }
    float Distance(const Point& p) const { return sqrtf(SquareDistance(p)); }
    float Volume() const { return x * y * z; }
    bool ApproxZero() const { return SquareMagnitude() < EPSILON2; }
    BOOL IsValid() const { return IsValidFloat(x) && IsValidFloat(y) && IsValidFloat(z); }

    /// Scales to length 1. Zero stays zero.
    Point& Normalize() { return SquareMagnitude() != 0 ? *this /= Magnitude() : *this; }
    Point& SetLength(float length) { return *this *= length / Magnitude(); }
    /// Shortens to `limit` if longer. A negative limit is no limit.
    Point& ClampLength(float limit) {
        return limit >= 0 && SquareMagnitude() > limit * limit ? SetLength(limit) : *this;
    }

    /// The sign bits of x, y and z, as bits 0, 1 and 2.
    udword VectorCode() const { return IR(x) >> 31 | IR(y) >> 31 << 1 | IR(z) >> 31 << 2; }

    udword GetHashValue() const {
        const udword mixed = (IR(x) + 11 * IR(y) - 17 * IR(z)) & 0x7fffffff;
        return mixed ^ mixed >> 12 ^ mixed >> 22;
    }

    /// Flips the bits `flipped` of x, y and z where bits 0, 1 and 2 of `axes` are set.
    void Tweak(udword axes, udword flipped) {
        for (int axis = 0; axis < 3; axis++) IR((*this)[axis]) ^= axes >> axis & 1 ? flipped : 0;
    }

    // Rounds each coordinate up, or down, to a float with two significant bits.
    void TweakBigger() { Set(CoarseAbove(x), CoarseAbove(y), CoarseAbove(z)); }
    void TweakSmaller() { Neg().TweakBigger(), Neg(); }

    // A marker for a point that holds nothing: every bit set.
    void SetNotUsed() { IR(x) = IR(y) = IR(z) = 0xffffffff; }
    BOOL IsNotUsed() const { return (IR(x) & IR(y) & IR(z)) == 0xffffffff; }

    /// Roughly how the view from `eye` bends at this point of a surface. Only `refracted` changes.
    Point& Refract(const Point& eye, const Point& normal, float refractive_index, Point& refracted) {
        const Point to_eye = eye - *this;
        refracted = normal * ((normal | to_eye) / refractive_index) - to_eye * normal.SquareMagnitude();
        return *this;
    }

    /// Moves to the nearest point of a plane, which must have a unit normal.
    inline Point& ProjectToPlane(const Plane& plane);

    /// Gives the pixel in x and y (downwards), the depth in z, and 1 / w in w.
    inline void ProjectToScreen(float half_width, float half_height, const Matrix4x4& matrix, HPoint& projected) const;

    float x, y, z;

private:
    static Point RandomInUnitCube() {
        const float first = UnitRandomFloat(), second = UnitRandomFloat(), third = UnitRandomFloat();
        return Point(first, second, third);
    }

    static float CoarseAbove(float value) {
        const udword step = TWEAKMASK + 1, truncated = IR(value) / step * step;
        return FR(IS_NEGATIVE_FLOAT(value) ? truncated : truncated + step);
    }
};

}  // namespace IceMaths

#endif
