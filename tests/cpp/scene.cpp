// Scene and SceneCollider, and what becomes of instances when their Model changes or goes.
#include <memory>
#include <new>
#include <utility>

#include "../../capi-tests/check.h"
#include "../../capi-tests/ledger.h"
#include "OPC_SceneCollider.h"
#include "OPC_WorldMesh.h"

using namespace Opcode;

// A program may have its own, and name it without a prefix.
namespace Detail {
const float start_height = 10;
}

namespace {

// A square from -1 to 1 that faces up.
struct Tile {
    Point vertices[4] = {Point(-1, -1, 0), Point(1, -1, 0), Point(1, 1, 0), Point(-1, 1, 0)};
    IndexedTriangle triangles[2] = {IndexedTriangle(0, 1, 2), IndexedTriangle(0, 2, 3)};
    MeshInterface mesh;
    OPCODECREATE create;
    int calls = 0;

    Tile() {
        mesh.SetNbTriangles(2);
        mesh.SetNbVertices(4);
        mesh.SetPointers(triangles, vertices);
        create.mIMesh = &mesh;
    }

    void Lift(float z) {
        for (Point& vertex : vertices) vertex.z = z;
    }

    void UseCallback() {
        const RequestCallback fetch = [](udword id, VertexPointers& corners, void* self) {
            Tile& tile = *static_cast<Tile*>(self);
            tile.calls++;
            for (int i = 0; i < 3; i++) corners.Vertex[i] = &tile.vertices[tile.triangles[id].mVRef[i]];
        };
        mesh.SetCallback(fetch, this);
    }
};

const Ray down(Point(0.5f, -0.5f, Detail::start_height), Point(0, 0, -1));

// The height at which the ray lands, -1 for a miss, or -2 if it is refused.
float HeightIn(const Scene& scene) {
    SceneCollider::RayHits hits;
    if (!SceneCollider().CastRay(down, scene, hits)) return -2;
    return hits.empty() ? -1 : hits[0].mHit.mPoint.z;
}

void TestQueries() {
    Tile tile;
    Model model;
    CHECK(model.Build(tile.create));
    const Matrix4x4 upright(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 2, 0.5f, 1);
    Scene first;
    const Scene::Handle ground = first.Insert(model, nullptr, Point(-3, 3, 1), 7, 1);
    const Scene::Handle wall = first.Insert(model, &upright, Point(1, 1, 1), 8, 2);
    Scene scene = std::move(first);
    CHECK(ground && wall && scene.GetNbInstances() == 2 && scene.Rebuild() && scene.Validate() && HeightIn(scene) == 0);

    SceneCollider collider;
    SceneCollider::Triangles triangles;
    AABB box;
    box.SetCenterExtents(Point(0, 0, 0), Point(9, 9, 9));
    const Plane above(0, 0, -1, 1);
    CHECK(collider.Overlap(box, scene, triangles) && triangles.size() == 4);
    CHECK(collider.Overlap(&above, 1, scene, triangles) && triangles.size() == 2 &&
          triangles[0].mInstance.mHandle == wall);
    const Sphere sunk(Point(2, -1, 0.25f), 0.5f), high(Point(2, -1, 5.5f), 0.5f);
    CHECK(collider.Overlap(sunk, scene, triangles) && triangles.size() == 1 && collider.GetContactStatus());
    SceneCollider::Contacts contacts;
    CHECK(collider.FindContacts(sunk, scene, contacts) && contacts.size() == 1 && contacts[0].mHit.mDepth == 0.25f);
    SceneCollider::SweepHits hits;
    CHECK(collider.Sweep(high, Point(0, 0, -10), scene, hits) && hits.size() == 1 && hits[0].mHit.mTime == 0.5f);
    box.SetCenterExtents(high.mCenter, Point(0.1f, 0.2f, 3));
    CHECK(collider.Sweep(box, Point(0, 0, -10), scene, hits) && hits.size() == 1 && hits[0].mHit.mTime == 0.25f);
    OnInstance<NearestPoints> nearest;
    collider.SetMask(1);
    CHECK(collider.FindNearest(high, scene, nearest) && nearest.mInstance.mUserData == 7 &&
          nearest.mHit.mDistance == 5);
    collider.SetIgnored(ground);
    CHECK(collider.FindNearest(high, scene, nearest) && !collider.GetContactStatus());

    Scene::Touches touches;
    SceneCollider::TrianglePairs pairs;
    SceneCollider::PairContacts pressed;
    CHECK(scene.FindTouchingPairs(touches, 1, 2, 0) && touches.empty() && touches.Truncated());
    CHECK(scene.FindTouchingPairs(touches) && !touches.Truncated());
    CHECK(touches.size() == 1 && touches[0].mSecond.mUserData == 8);
    CHECK(collider.FindContacts(wall, ground, scene, pairs, pressed) && !pairs.empty() && !pressed.empty());
    CHECK(!scene.SetScale(wall, Point(1, 0, 1)) && strstr(opc_last_error(), "the scale"));
    CHECK(scene.SetScale(wall, Point(1, 0.25f, 1)) && scene.FindTouchingPairs(touches) && touches.empty());
    NearestPoints gap;
    CHECK(collider.FindNearest(wall, ground, scene, gap) && gap.mDistance == 0.25f);
    CHECK(scene.Remove(wall) && !scene.SetPose(wall, upright) && strstr(opc_last_error(), "stale"));
    CHECK(!scene.Insert(Model()) && strstr(opc_last_error(), "not built"));
}

void TestChangingModels() {
    Tile tile, other;
    Scene scene;
    {
        std::unique_ptr<MeshInterface> passing(new MeshInterface(tile.mesh));
        tile.create.mIMesh = passing.get();
        Model model;
        CHECK(model.Build(tile.create) && scene.Insert(model));
        Model moved = std::move(model), copy = moved;
        tile.Lift(3);
        CHECK(moved.Refit() && HeightIn(scene) == 3);
        other.Lift(5);
        CHECK(moved.Build(other.create) && moved.Refit() && HeightIn(scene) == 3);
    }
    CHECK(HeightIn(scene) == 3 && scene.Validate());
}

void TestCallbacks() {
    Scene scene, of_world, switched;
    {
        std::unique_ptr<Tile> tile(new Tile);
        Model model, packed;
        WorldMesh world;
        CHECK(model.Build(tile->create) && switched.Insert(model));
        tile->UseCallback();
        CHECK(model.Refit() && !scene.Insert(model) && strstr(opc_last_error(), "callback"));
        CHECK(world.Build(tile->create) && of_world.Insert(world));
        tile->create.mPacked = true;
        CHECK(packed.Build(tile->create) && scene.Insert(packed));
        tile->Lift(4);
        CHECK(packed.Refit() && world.Refit(tile->mesh));
        const int calls = tile->calls;
        CHECK(HeightIn(scene) == 4 && HeightIn(of_world) == 4 && HeightIn(switched) == -2 && tile->calls == calls);
    }
    CHECK(HeightIn(scene) == 4 && HeightIn(of_world) == 4 && HeightIn(switched) == -2);
}

void TestOutOfMemory(ledger& books) {
    Tile tile;
    Model model;
    CHECK(model.Build(tile.create));
    InitOpcode([] { throw std::bad_alloc(); });
    long request = 1;
    for (bool failed = true; failed; request++) {
        refuse_request(&books, request, true);
        try {
            Scene scene;
            CHECK(scene.Insert(model) && HeightIn(scene) == 0);
            failed = false;
        } catch (const std::bad_alloc&) {
        }
    }
    CHECK(request > 5);
}

}  // namespace

int main() {
    static ledger books;
    opc_set_allocator(ledger_allocate, ledger_release, &books);
    TestQueries();
    TestChangingModels();
    TestCallbacks();
    TestOutOfMemory(books);
    CHECK(books.live_blocks == 0);
    return report();
}
