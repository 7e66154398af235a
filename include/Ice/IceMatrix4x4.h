// A placement in space, or any other projective map.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_MATRIX4X4_H)
#define OPCODE_ICE_MATRIX4X4_H

#define MATRIX4X4_EPSILON (1.0e-7f)

namespace IceMaths {

/// Sixteen floats, `m[row][column]`: rows 0 to 2 are the axes, and row 3 is the translation.
///
/// IceSquareMatrix.h has more of its methods.
class Matrix4x4 : public Opcode::OpcImpl::SquareMatrix<Matrix4x4, HPoint, 4> {
public:
    Matrix4x4() {}
    Matrix4x4(float m00, float m01, float m02, float m03, float m10, float m11, float m12, float m13,
              float m20, float m21, float m22, float m23, float m30, float m31, float m32, float m33) {
        Set(m00, m01, m02, m03, m10, m11, m12, m13, m20, m21, m22, m23, m30, m31, m32, m33);
    }

    Matrix4x4& Set(float m00, float m01, float m02, float m03, float m10, float m11, float m12, float m13,
                   float m20, float m21, float m22, float m23, float m30, float m31, float m32, float m33) {
        m[0][3] = m03, m[1][3] = m13, m[2][3] = m23, m[3][3] = m33;
        SetTrans(m30, m31, m32);
        return Set(m00, m01, m02, m10, m11, m12, m20, m21, m22);
    }

    /// Sets the axes, and leaves the last row and column alone.
    Matrix4x4& Set(float m00, float m01, float m02, float m10, float m11, float m12, float m20, float m21, float m22) {
        m[0][0] = m00, m[0][1] = m01, m[0][2] = m02;
        m[1][0] = m10, m[1][1] = m11, m[1][2] = m12;
        m[2][0] = m20, m[2][1] = m21, m[2][2] = m22;
        return *this;
    }

    /// The axes alone.
    operator Matrix3x3() const {
        return Matrix3x3(m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]);
    }

    // Rows and columns as Points. Setting one takes its fourth element from the identity.
    using SquareMatrix::GetCol;
    using SquareMatrix::GetRow;
    using SquareMatrix::SetCol;
    using SquareMatrix::SetRow;
    void GetRow(udword row, Point& out) const { out.Set(m[row]); }
    void GetCol(udword column, Point& out) const { out.Set(m[0][column], m[1][column], m[2][column]); }
    void SetRow(udword row, const Point& p) { SetRow(row, HPoint(p, row == 3 ? 1.0f : 0.0f)); }
    void SetCol(udword column, const Point& p) { SetCol(column, HPoint(p, column == 3 ? 1.0f : 0.0f)); }

    const HPoint& GetTrans() const { return GetRow(3); }
    void GetTrans(Point& out) const { GetRow(3, out); }
    void SetTrans(float x, float y, float z) { m[3][0] = x, m[3][1] = y, m[3][2] = z; }
    void SetTrans(const Point& p) { SetTrans(p.x, p.y, p.z); }
    void SetTrans(const HPoint& p) { SetRow(3, p); }

    // This matrix times a column vector. To place a point, write `p * matrix` instead.
    using SquareMatrix::operator*;
    HPoint operator*(const HPoint& p) const { return p * Transposed(); }
    Point operator*(const Point& p) const { return p * Transposed(); }

    /// Becomes a right-handed rotation about the line from `from` to `to`.
    Matrix4x4& Rot(float angle, const Point& from, const Point& to) {
        const Matrix3x3 rotation = Matrix3x3().Rot(angle, to - from);
        const Point shift = from - from * rotation;
        *this = rotation;
        SetTrans(shift);
        return *this;
    }

    float Trace3x3() const { return m[0][0] + m[1][1] + m[2][2]; }

    /// The determinant of what is left without a row and a column, negated if their sum is odd.
    float CoFactor(udword row, udword column) const {
        Matrix3x3 rest;
        for (udword i = 0; i < 3; i++)
            for (udword j = 0; j < 3; j++) rest.m[i][j] = m[i < row ? i : i + 1][j < column ? j : j + 1];
        return (row + column) % 2 ? -rest.Determinant() : rest.Determinant();
    }

    float Determinant() const {
        return GetRow(0) | HPoint(CoFactor(0, 0), CoFactor(0, 1), CoFactor(0, 2), CoFactor(0, 3));
    }

    /// Changes nothing if the determinant is within MATRIX4X4_EPSILON of zero.
    Matrix4x4& Invert() {
        const float determinant = Determinant();
        if (fabsf(determinant) < MATRIX4X4_EPSILON) return *this;
        const auto adjugate = [&](int row, int column) { return CoFactor(udword(column), udword(row)); };
        return *this = Generate(adjugate) / determinant;
    }
};

inline Matrix3x3::operator Matrix4x4() const {
    Matrix4x4 wide;
    for (udword row = 0; row < 3; row++) wide.SetRow(row, GetRow(row));
    wide.SetRow(3, Point(0, 0, 0));
    return wide;
}

inline HPoint HPoint::operator*(const Matrix4x4& matrix) const {
    return matrix[0] * x + matrix[1] * y + matrix[2] * z + matrix[3] * w;
}

inline Point Point::operator*(const Matrix4x4& matrix) const {
    return *this * Matrix3x3(matrix) + Point(matrix.m[3]);
}

inline void Point::ProjectToScreen(float half_width, float half_height, const Matrix4x4& matrix,
                                   HPoint& projected) const {
    const HPoint clip = HPoint(*this, 1) * matrix;
    const Point unit = Point(clip) / clip.w;
    projected.Set(half_width + unit.x * half_width, half_height - unit.y * half_height, unit.z, 1 / clip.w);
}

/// Places a point: rotates it, then translates it.
inline void TransformPoint4x3(Point& dest, const Point& source, const Matrix4x4& matrix) { dest = source * matrix; }

/// Only rotates.
inline void TransformPoint3x3(Point& dest, const Point& source, const Matrix4x4& matrix) {
    dest = source * Matrix3x3(matrix);
}

/// Inverts a matrix that only rotates and translates. `dest` may be `source`.
inline void InvertPRMatrix(Matrix4x4& dest, const Matrix4x4& source) {
    Matrix3x3 rotation = source;
    const Point shift = -(rotation * source.GetTrans());
    rotation.Transpose();
    dest = rotation;
    dest.SetTrans(shift);
}

}  // namespace IceMaths

#endif
