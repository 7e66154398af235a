// Batches, threads and packed models, through the C++ classes and so through each C function.
#include <stdexcept>
#include <vector>

#include "../../capi-tests/check.h"
#include "../../capi-tests/grid.h"
#include "OPC_Batch.h"

using namespace Opcode;

namespace {

const udword CELLS = 100;

struct Floor {
    grid squares = make_grid(CELLS);
    MeshInterface mesh;

    Floor() {
        mesh.SetNbTriangles(squares.mesh.triangle_count);
        mesh.SetNbVertices(squares.mesh.vertex_count);
        mesh.SetPointers(reinterpret_cast<IndexedTriangle*>(squares.indices), reinterpret_cast<Point*>(squares.vertices));
    }
    ~Floor() { free_grid(&squares); }

    Model Build(const opc_threads* threads, bool packed) {
        OPCODECREATE create;
        create.mIMesh = &mesh, create.mThreads = threads, create.mPacked = packed;
        Model model;
        CHECK(model.Build(create));
        return model;
    }
};

// Well inside triangle 2 * cell.
Point Over(udword cell, float z) { return Point(float(cell % CELLS) + 0.75f, float(cell / CELLS) + 0.25f, z); }

void Rays(const Model& model, const opc_threads* threads) {
    std::vector<Ray> rays;
    for (udword cell = 0; cell < 1001; cell++) rays.push_back(Ray(Over(cell, 3), Point(0.0f, 0.0f, cell % 3 ? -1.0f : 1.0f)));
    Matrix4x4 lifted;
    lifted.Identity(), lifted.SetTrans(Point(0.0f, 0.0f, 1.0f));
    BatchRayCollider collider;
    collider.SetThreads(threads);
    std::vector<CollisionFace> hits(rays.size());
    std::vector<size_t> ends(rays.size());
    CollisionFaces all;
    CHECK(collider.CastBatch(rays.data(), rays.size(), model, hits.data(), &lifted) && collider.GetNbIntersections() == 667);
    CHECK(collider.CollideBatch(rays.data(), rays.size(), model, all, ends.data()) && all.GetNbFaces() == 667);
    bool right = true;
    for (udword cell = 0; cell < rays.size(); cell++) {
        right &= cell % 3 ? hits[cell].mFaceID == 2 * cell && hits[cell].mDistance == 2 : hits[cell].mFaceID == INVALID_ID;
        right &= ends[cell] == cell - cell / 3 && (cell % 3 == 0 || all.GetFaces()[ends[cell] - 1].mFaceID == 2 * cell);
    }
    CHECK(right);

    collider.SetMaxDist(2);
    CHECK(collider.CastBatch(rays.data(), rays.size(), model, hits.data()) && !collider.GetContactStatus());
    CHECK(collider.CastBatch(nullptr, 0, model, nullptr) && !collider.CastBatch(rays.data(), 5, model, nullptr));
    CHECK(!collider.CastBatch(rays.data(), 5, Model(), hits.data()));
    rays[700].mOrig.x = NAN;
    CHECK(!collider.CollideBatch(rays.data(), rays.size(), model, all, ends.data()) && all.GetNbFaces() == 0);
    CHECK(strstr(opc_last_error(), "query 700"));
}

template <class Make> void Volumes(const Model& model, const opc_threads* threads, Make make) {
    std::vector<decltype(make(Point()))> volumes;
    for (udword cell = 0; cell < 600; cell++) volumes.push_back(make(Over(cell, 0)));
    BatchVolumeCollider collider;
    collider.SetThreads(threads);
    Container touched;
    std::vector<size_t> ends(volumes.size());
    bool right = collider.CollideBatch(volumes.data(), volumes.size(), model, touched, ends.data());
    for (udword cell = 0; right && cell < volumes.size(); cell++) right = ends[cell] == cell + 1 && touched[cell] == 2 * cell;
    CHECK(right && collider.GetContactStatus() && touched.GetNbEntries() == 600);
}

void ThrowingCallback(const opc_threads* threads) {
    Floor floor;
    const Model model = floor.Build(threads, false);
    floor.mesh.SetCallback([](udword, VertexPointers&, void*) { throw std::runtime_error("gone"); }, nullptr);
    const std::vector<Ray> rays(1000, Ray(Over(5, 1), Point(0.0f, 0.0f, -1.0f)));
    std::vector<CollisionFace> hits(rays.size());
    BatchRayCollider collider;
    collider.SetThreads(threads);
    bool caught = false;
    try {
        collider.CastBatch(rays.data(), rays.size(), model, hits.data());
    } catch (const std::runtime_error&) {
        caught = true;
    }
    CHECK(caught && hits[0].mFaceID == INVALID_ID);
}

// Bare trees and picking read a packed model's copy too, and never the mesh that it came from.
void WithoutTheMesh() {
    Floor floor;
    const Model packed = floor.Build(nullptr, true);
    floor.mesh.SetCallback([](udword, VertexPointers&, void*) { throw 0; }, nullptr);

    AABBTreeCollider collider;
    collider.SetFirstContact(true);
    CHECK(collider.Collide(packed.GetTree(), packed.GetTree()) && collider.GetNbPairs() == 1);

    const Ray down(Over(7, 3), Point(0, 0, -1));
    const CullModeCallback given = [](udword, void* mode) { return *static_cast<CullMode*>(mode); };
    for (CullMode mode : {CULLMODE_CW, CULLMODE_CCW}) {
        CollisionFace face;
        Picking(face, down, packed, nullptr, 0, 9, down.mOrig, given, &mode);
        CHECK(face.mFaceID == (mode == CULLMODE_CCW ? 14 : INVALID_ID));
    }
}

}  // namespace

int main() {
    WithoutTheMesh();
    const ThreadPool pool(2);
    const Point small(0.1f, 0.1f, 0.1f);
    for (const opc_threads* threads : std::vector<const opc_threads*>{nullptr, pool}) {
        Floor kept;
        // A packed model outlives its mesh.
        for (const Model& model : {kept.Build(threads, false), Floor().Build(threads, true)}) {
            Rays(model, threads);
            Volumes(model, threads, [](Point at) { return Sphere(at, 0.1f); });
            Volumes(model, threads, [&](Point at) { return LSS(Segment(at, at + small), 0.1f); });
            Volumes(model, threads, [&](Point at) { return OBB(at, small, Matrix3x3(0, 1, 0, -1, 0, 0, 0, 0, 1)); });
            Volumes(model, threads, [&](Point at) {
                CollisionAABB box;
                return box.mCenter = at, box.mExtents = small, box;
            });
        }
        ThrowingCallback(threads);
    }
    return report();
}
