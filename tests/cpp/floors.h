// A mesh whose answers are known by construction: three 8 x 8 floors at z = 0, 1 and 2, facing up.

#ifndef OPCODE_TESTS_FLOORS_H
#define OPCODE_TESTS_FLOORS_H

#include <algorithm>
#include <vector>

#include "Opcode.h"

using Ids = std::vector<udword>;

inline Ids Sorted(Ids ids) {
    std::sort(ids.begin(), ids.end());
    return ids;
}

inline Ids Touched(const Opcode::VolumeCollider& collider) {
    return Sorted(
        Ids(collider.GetTouchedPrimitives(), collider.GetTouchedPrimitives() + collider.GetNbTouchedPrimitives()));
}

// Half 0 of a cell is the one below its diagonal.
inline udword Face(int x, int y, int z, int half) { return ((z * 8 + y) * 8 + x) * 2 + half; }

inline Ids Cells(int x0, int x1, int y0, int y1, int z) {
    Ids ids;
    for (int y = y0; y <= y1; y++)
        for (int x = x0; x <= x1; x++) ids.insert(ids.end(), {Face(x, y, z, 0), Face(x, y, z, 1)});
    return ids;
}

// The first `count` triangles, through pointers or through a callback.
struct Floors {
    explicit Floors(bool callback, udword count = 384) {
        for (int cell = 0; cell < 192; cell++) {
            const Point low(cell % 8, cell / 8 % 8, cell / 64), high = low + Point(1, 1, 0);
            verts.insert(verts.end(), {low, low + Point(1, 0, 0), high, low, high, low + Point(0, 1, 0)});
        }
        for (udword i = 0; i < count; i++) tris.push_back(IndexedTriangle(3 * i, 3 * i + 1, 3 * i + 2));
        callback ? source.SetCallback(Fetch, this) : source.SetPointers(tris.data(), verts.data());
        source.SetNbTriangles(count), source.SetNbVertices(3 * count);
        create.mIMesh = &source;
    }
    Floors(const Floors&) = delete;

    // Each call overwrites the corners that the one before handed out.
    static void Fetch(udword face, Opcode::VertexPointers& out, void* self) {
        Floors& floors = *static_cast<Floors*>(self);
        floors.fetches++;
        if (floors.on_fetch) floors.on_fetch();
        for (int k = 0; k < 3; k++) out.Vertex[k] = &(floors.scratch[k] = floors.verts[floors.tris[face].mVRef[k]]);
    }

    std::vector<Point> verts;
    std::vector<IndexedTriangle> tris;
    Point scratch[3];
    int fetches = 0;
    void (*on_fetch)() = nullptr;
    Opcode::MeshInterface source;
    Opcode::OPCODECREATE create;
};

#endif
