// A rotation, or any other linear map.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_MATRIX3X3_H)
#define OPCODE_ICE_MATRIX3X3_H

#define MATRIX3X3_EPSILON (1.0e-7f)

namespace IceMaths {

/// Nine floats, `m[row][column]`. The rows of a rotation are its axes. IceSquareMatrix.h has more of its methods.
class Matrix3x3 : public Opcode::OpcImpl::SquareMatrix<Matrix3x3, Point, 3> {
public:
    Matrix3x3() {}
    Matrix3x3(float m00, float m01, float m02, float m10, float m11, float m12, float m20, float m21, float m22) {
        Set(m00, m01, m02, m10, m11, m12, m20, m21, m22);
    }

    void Set(float m00, float m01, float m02, float m10, float m11, float m12, float m20, float m21, float m22) {
        m[0][0] = m00, m[0][1] = m01, m[0][2] = m02;
        m[1][0] = m10, m[1][1] = m11, m[1][2] = m12;
        m[2][0] = m20, m[2][1] = m21, m[2][2] = m22;
    }

    /// The same map, with no translation.
    inline operator Matrix4x4() const;

    using SquareMatrix::operator*;
    /// This matrix times a column vector. For a rotation, it undoes `p * matrix`.
    Point operator*(const Point& p) const { return Point(GetRow(0) | p, GetRow(1) | p, GetRow(2) | p); }

    // Arithmetic by name, as Point has it. The result goes to this matrix, which may also be an argument.
    void Neg() { Neg(*this); }
    void Neg(const Matrix3x3& a) { *this = a * -1.0f; }
    void Add(const Matrix3x3& b) { *this += b; }
    void Add(const Matrix3x3& a, const Matrix3x3& b) { *this = a + b; }
    void Sub(const Matrix3x3& b) { *this -= b; }
    void Sub(const Matrix3x3& a, const Matrix3x3& b) { *this = a - b; }
    void Mac(const Matrix3x3& b, float s) { *this += b * s; }
    void Mac(const Matrix3x3& a, const Matrix3x3& b, float s) { *this = a + b * s; }
    void Mult(const Matrix3x3& a, float s) { *this = a * s; }
    void Mult(const Matrix3x3& a, const Matrix3x3& b) { *this = a * b; }
    void MultAtB(const Matrix3x3& a, const Matrix3x3& b) { *this = a.Transposed() * b; }
    void MultABt(const Matrix3x3& a, const Matrix3x3& b) { *this = a * b.Transposed(); }

    using SquareMatrix::Transpose;
    void Transpose(const Matrix3x3& a) { *this = a.Transposed(); }

    /// Becomes the matrix for which `matrix * p` is `a ^ p`.
    void SkewSymmetric(const Point& a) { Set(0, -a.z, a.y, a.z, 0, -a.x, -a.y, a.x, 0); }

    float Determinant() const { return GetRow(0) | (GetRow(1) ^ GetRow(2)); }

    /// A singular matrix becomes one that is not IsValid().
    Matrix3x3& Invert() {
        Matrix3x3 adjugate;
        for (udword i = 0; i < 3; i++) adjugate.SetCol(i, GetRow((i + 1) % 3) ^ GetRow((i + 2) % 3));
        return *this = adjugate * (1.0f / Determinant());
    }

    /// Becomes a rotation about x, followed by one about y.
    void RotYX(float y_angle, float x_angle) {
        Matrix3x3 about_y;
        about_y.RotY(y_angle);
        RotX(x_angle);
        *this *= about_y;
    }

    /// Becomes a right-handed rotation about an axis of any length.
    Matrix3x3& Rot(float angle, const Point& axis) {
        return SetRotation(Point(axis).Normalize(), cosf(angle), sinf(angle));
    }

    /// Becomes the least rotation for which `from * matrix` points along `to`.
    Matrix3x3& FromTo(const Point& from, const Point& to) {
        const Point start = Point(from).Normalize(), end = Point(to).Normalize();
        const float cosine = start | end;
        // Taking the part along `start` out of `end` first keeps the axis accurate when the two are nearly in line.
        Point axis = start ^ (cosine < 0 ? end + start : end - start);
        const float sine = axis.Magnitude();
        if (sine == 0) axis = start ^ (start.ClosestAxis() == 0 ? Point(0, 1, 0) : Point(1, 0, 0));
        return SetRotation(axis.Normalize(), cosine, sine);
    }

    /// Becomes the matrix exponential of `a`.
    Matrix3x3& Exp(const Matrix3x3& a) {
        // Halve `a` until a short Taylor series is exact to a float, then square the sum as many times.
        int halvings = 0;
        frexpf(a[0].Magnitude() + a[1].Magnitude() + a[2].Magnitude(), &halvings);
        halvings = TClamp(halvings, 0, FLT_MAX_EXP);
        const Matrix3x3 scaled = a * ldexpf(1, -halvings);
        Identity();
        Matrix3x3 term = *this;
        for (int order = 1; order <= 10; order++) *this += term = term * scaled / static_cast<float>(order);
        while (halvings--) *this *= *this;
        return *this;
    }

private:
    /// Rodrigues' formula, for a unit axis.
    Matrix3x3& SetRotation(const Point& axis, float cosine, float sine) {
        SkewSymmetric(axis * -sine);
        for (int i = 0; i < 3; i++) {
            (*this)[i].Mac(axis, axis[i] * (1 - cosine));
            m[i][i] += cosine;
        }
        return *this;
    }
};

inline Point Point::operator*(const Matrix3x3& matrix) const { return matrix[0] * x + matrix[1] * y + matrix[2] * z; }

inline Point& Point::Mult(const Matrix3x3& matrix, const Point& p) { return *this = matrix * p; }

}  // namespace IceMaths

#endif
