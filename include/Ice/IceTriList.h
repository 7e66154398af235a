// Growable arrays of triangles.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_TRI_LIST_H)
#define OPCODE_ICE_TRI_LIST_H

namespace IceMaths {

/// A growable array of Triangles, nine words to each.
class TriList : public Container {
public:
    TriList() {}

    udword GetNbTriangles() const { return GetNbEntries() / 9; }
    Triangle* GetTriangles() const { return reinterpret_cast<Triangle*>(GetEntries()); }

    void AddTri(const Triangle& triangle) { AddWords(&triangle, 9); }
    void AddTri(const Point& p0, const Point& p1, const Point& p2) { AddTri(Triangle(p0, p1, p2)); }
};

/// A growable array of IndexedTriangles, three words to each unless a switch changes their size.
class TriangleList : public Container {
public:
    TriangleList() {}

    udword GetNbTriangles() const { return static_cast<udword>(Native().count * sizeof(udword) / TriangleSize()); }
    IndexedTriangle* GetTriangles() const { return reinterpret_cast<IndexedTriangle*>(GetEntries()); }

    void AddTriangle(IndexedTriangle triangle) {
        const size_t index = GetNbTriangles();
        // With 16-bit indices a triangle may end halfway through a word.
        ForceSize(static_cast<udword>(((index + 1) * TriangleSize() + sizeof(udword) - 1) / sizeof(udword)));
        GetTriangles()[index] = triangle;
    }
    void AddTriangle(udword ref0, udword ref1, udword ref2) {
        AddTriangle(IndexedTriangle(dTriIndex(ref0), dTriIndex(ref1), dTriIndex(ref2)));
    }

private:
    static constexpr size_t TriangleSize() { return sizeof(IndexedTriangle); }
};

}  // namespace IceMaths

#endif
