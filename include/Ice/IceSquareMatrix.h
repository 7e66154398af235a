// What Matrix3x3 and Matrix4x4 have in common.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_SQUARE_MATRIX_H)
#define OPCODE_ICE_SQUARE_MATRIX_H

namespace Opcode {
namespace OpcImpl {

/// The base of `Matrix`, which has N rows of type `Row`. Points are row vectors, so in `a * b`, `a` acts first.
template <class Matrix, class Row, int N> class SquareMatrix {
public:
    void Copy(const Matrix& source) { Self() = source; }
    void Zero() { memset(m, 0, sizeof m); }
    void Identity() {
        Zero();
        for (int i = 0; i < N; i++) m[i][i] = 1;
    }

    /// Compares bits, so -0 is not 0.
    bool IsIdentity() const {
        Matrix identity;
        identity.Identity();
        return memcmp(m, identity.m, sizeof m) == 0;
    }

    /// Whether every element is finite.
    BOOL IsValid() const {
        for (const auto& row : m)
            for (float element : row)
                if (!IsValidFloat(element)) return false;
        return true;
    }

    const Row& operator[](int row) const { return *reinterpret_cast<const Row*>(m[row]); }
    Row& operator[](int row) { return *reinterpret_cast<Row*>(m[row]); }
    const Row& GetRow(udword row) const { return (*this)[static_cast<int>(row)]; }
    Row& GetRow(udword row) { return (*this)[static_cast<int>(row)]; }
    void GetRow(udword row, Row& out) const { out = GetRow(row); }
    void SetRow(udword row, const Row& values) { GetRow(row) = values; }
    void GetCol(udword column, Row& out) const { out = Transposed().GetRow(column); }
    void SetCol(udword column, const Row& values) {
        const Row copy = values;
        for (int row = 0; row < N; row++) m[row][column] = copy[row];
    }

    /// Sets the first three elements of the diagonal, and nothing else.
    void SetScale(float x, float y, float z) { m[0][0] = x, m[1][1] = y, m[2][2] = z; }
    void SetScale(const IceMaths::Point& scale) { SetScale(scale.x, scale.y, scale.z); }

    /// Scales each of the three axes, which are the rows.
    void Scale(float x, float y, float z) {
        for (int column = 0; column < 3; column++) m[0][column] *= x, m[1][column] *= y, m[2][column] *= z;
    }
    void Scale(const IceMaths::Point& scale) { Scale(scale.x, scale.y, scale.z); }

    // Becomes a right-handed rotation about one axis, in radians.
    void RotX(float angle) { SetTurn(1, 2, angle); }
    void RotY(float angle) { SetTurn(2, 0, angle); }
    void RotZ(float angle) { SetTurn(0, 1, angle); }

    void Transpose() { Self() = Transposed(); }

    float Trace() const {
        float sum = 0;
        for (int i = 0; i < N; i++) sum += m[i][i];
        return sum;
    }

    Matrix operator+(const Matrix& other) const {
        return Generate([&](int row, int column) { return m[row][column] + other.m[row][column]; });
    }
    Matrix operator-(const Matrix& other) const {
        return Generate([&](int row, int column) { return m[row][column] - other.m[row][column]; });
    }
    Matrix operator*(const Matrix& other) const {
        return Generate([&](int row, int column) -> float {
            float sum = m[row][0] * other.m[0][column];
            for (int i = 1; i < N; i++) sum += m[row][i] * other.m[i][column];
            return sum;
        });
    }
    Matrix operator*(float s) const {
        return Generate([&](int row, int column) { return m[row][column] * s; });
    }
    /// Dividing by zero gives zeros.
    Matrix operator/(float s) const { return *this * (s != 0 ? 1.0f / s : s); }
    friend Matrix operator*(float s, const Matrix& matrix) { return matrix * s; }
    /// Divides `s` by each element.
    friend Matrix operator/(float s, const Matrix& matrix) {
        return Generate([&](int row, int column) { return s / matrix.m[row][column]; });
    }

    Matrix& operator+=(const Matrix& other) { return Self() = *this + other; }
    Matrix& operator-=(const Matrix& other) { return Self() = *this - other; }
    Matrix& operator*=(const Matrix& other) { return Self() = *this * other; }
    Matrix& operator*=(float s) { return Self() = *this * s; }
    Matrix& operator/=(float s) { return Self() = *this / s; }

    float m[N][N];  ///< By row, then by column.

protected:
    /// The matrix of `element(row, column)`.
    template <class Element> static Matrix Generate(Element element) {
        Matrix result;
        for (int row = 0; row < N; row++)
            for (int column = 0; column < N; column++) result.m[row][column] = element(row, column);
        return result;
    }

    Matrix Transposed() const {
        return Generate([&](int row, int column) { return m[column][row]; });
    }

private:
    Matrix& Self() { return static_cast<Matrix&>(*this); }

    /// Becomes the rotation that turns axis `from` towards axis `to`.
    void SetTurn(int from, int to, float angle) {
        Identity();
        m[from][from] = m[to][to] = cosf(angle);
        m[from][to] = sinf(angle);
        m[to][from] = -m[from][to];
    }
};

}  // namespace OpcImpl
}  // namespace Opcode

#endif
