// A point in homogeneous coordinates.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_HPOINT_H)
#define OPCODE_ICE_HPOINT_H

namespace IceMaths {

/// Four floats. The methods declared here work on all four, as Point's do on three. A Point converts, with w = 0.
class OPCODE_MAY_ALIAS HPoint : public Point {
public:
    HPoint() {}
    HPoint(float x_, float y_, float z_, float w_ = 0.0f) : Point(x_, y_, z_), w(w_) {}
    HPoint(const float xyzw[4]) : Point(xyzw), w(xyzw[3]) {}
    HPoint(const Point& p, float w_ = 0.0f) : Point(p), w(w_) {}

    HPoint& Set(float x_, float y_, float z_, float w_) { return *this = HPoint(x_, y_, z_, w_); }
    HPoint& Set(const float xyzw[4]) { return *this = HPoint(xyzw); }
    HPoint& Set(const HPoint& p) { return *this = p; }
    HPoint& Zero() { return Set(0, 0, 0, 0); }

    HPoint operator-() const { return HPoint(-Xyz(), -w); }
    HPoint operator+(const HPoint& p) const { return HPoint(Xyz() + p.Xyz(), w + p.w); }
    HPoint operator-(const HPoint& p) const { return HPoint(Xyz() - p.Xyz(), w - p.w); }
    HPoint operator*(const HPoint& p) const { return HPoint(Xyz() * p.Xyz(), w * p.w); }
    HPoint operator/(const HPoint& p) const { return HPoint(Xyz() / p.Xyz(), w / p.w); }
    HPoint operator*(float s) const { return HPoint(Xyz() * s, w * s); }
    HPoint operator/(float s) const { return *this * (1.0f / s); }
    friend HPoint operator*(float s, const HPoint& p) { return p * s; }
    friend HPoint operator/(float s, const HPoint& p) { return HPoint(s, s, s, s) / p; }
    HPoint& operator+=(const HPoint& p) { return *this = *this + p; }
    HPoint& operator-=(const HPoint& p) { return *this = *this - p; }
    HPoint& operator*=(const HPoint& p) { return *this = *this * p; }
    HPoint& operator/=(const HPoint& p) { return *this = *this / p; }
    HPoint& operator+=(float s) { return Add(s, s, s, s); }
    HPoint& operator-=(float s) { return Sub(s, s, s, s); }
    HPoint& operator*=(float s) { return *this = *this * s; }
    HPoint& operator/=(float s) { return *this = *this / s; }
    float operator|(const HPoint& p) const { return Dot(p) + w * p.w; }

    // Unlike Point's, these compare values.
    bool operator==(const HPoint& p) const { return x == p.x && y == p.y && z == p.z && w == p.w; }
    bool operator!=(const HPoint& p) const { return !(*this == p); }

    HPoint& Add(float x_, float y_, float z_, float w_) { return *this += HPoint(x_, y_, z_, w_); }
    HPoint& Add(const float xyzw[4]) { return *this += HPoint(xyzw); }
    HPoint& Sub(float x_, float y_, float z_, float w_) { return *this -= HPoint(x_, y_, z_, w_); }
    HPoint& Sub(const float xyzw[4]) { return *this -= HPoint(xyzw); }
    HPoint& Mul(float s) { return *this *= s; }

    Point operator*(const Matrix3x3& matrix) const { return Xyz() * matrix; }
    inline HPoint operator*(const Matrix4x4& matrix) const;
    HPoint& operator*=(const Matrix4x4& matrix) { return *this = *this * matrix; }

    float Min() const { return FCMin2(Point::Min(), w); }
    float Max() const { return FCMax2(Point::Max(), w); }
    HPoint& Min(const HPoint& p) { return *this = HPoint(Xyz().Min(p), FCMin2(w, p.w)); }
    HPoint& Max(const HPoint& p) { return *this = HPoint(Xyz().Max(p), FCMax2(w, p.w)); }

    float SquareMagnitude() const { return *this | *this; }
    float Magnitude() const { return sqrtf(SquareMagnitude()); }
    HPoint& Normalize() { return SquareMagnitude() != 0 ? *this /= Magnitude() : *this; }

    float w;

private:
    Point Xyz() const { return Point(x, y, z); }
};

}  // namespace IceMaths

#endif
