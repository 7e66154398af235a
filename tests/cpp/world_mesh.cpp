// WorldMesh and the colliders that come with it.

#include <utility>
#include <vector>

#include "../../capi-tests/check.h"
#include "OPC_ContactCollider.h"
#include "OPC_SurfaceCollider.h"

using namespace Opcode;

namespace {

/// A pyramid on the square from -1 to 1, whose last two triangles are its base.
struct Pyramid {
    explicit Pyramid(float height = 1)
        : vertices{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0.0f, 0.0f, height}},
          triangles{{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {0, 2, 1}, {0, 3, 2}} {
        mesh.SetNbTriangles(6);
        mesh.SetNbVertices(5);
        mesh.SetPointers(triangles.data(), vertices.data());
        create.mIMesh = &mesh;
    }

    std::vector<Point> vertices;
    std::vector<IndexedTriangle> triangles;
    MeshInterface mesh;
    OPCODECREATE create;
};

/// Upside down, so that the base is a table top from -2 to 2.
WorldMesh MakeTable() {
    const ubyte materials[] = {1, 1, 1, 1, 7, 7};
    WorldMeshOptions options;
    options.SetTransform(Point(2, 2, -2));
    options.materials = materials;
    options.material_count = 6;
    WorldMesh table;
    CHECK(table.Build(Pyramid().create, options));
    return table;
}

udword CountTouched(const Model& model, const Point& center, const MaterialFilter* filter = nullptr) {
    SphereCollider collider;
    SphereCache cache;
    collider.SetMaterialFilter(filter);
    CHECK(collider.Collide(cache, Sphere(center, 0.1f), model));
    return collider.GetNbTouchedPrimitives();
}

void TestOwnership() {
    WorldMesh copy, moved;
    {
        WorldMesh table = MakeTable();
        copy = table;
        moved = std::move(table);
    }
    CHECK(copy.Refit(Pyramid(3).mesh) && copy.Refit() && copy.GetBounds().min.z == -6);
    CHECK(CountTouched(copy, Point(0, 0, -6)) == 4 && CountTouched(moved, Point(0, 0, -2)) == 4);
    CHECK(moved.GetSurface().normals[4].z == 1 && moved.GetMaterial(4) == 7);
    CHECK(!moved.SetMaterials(nullptr, 6) && moved.SetWeldedBorders(nullptr, 0));

    FlatMeshTree tree;
    CHECK(tree.Build(copy) && tree.GetNbNodes() == 3 && tree.GetNodes()[0].bounds.min.z == -6);

    const Pyramid kept;
    WorldMeshOptions in_place;
    in_place.copy_mesh = false;
    CHECK(moved.Build(kept.create, in_place) && moved.GetMeshInterface() == &kept.mesh);
    in_place.weld_tolerance = -1;
    CHECK(!moved.Build(kept.create, in_place) && !moved.Refit() && !tree.Build(moved) && !moved.GetSurface().normals);
}

void CheckHeldUp(const ContactCollider& collider, udword count) {
    CHECK(collider.GetContactStatus() && collider.GetNbContacts() == count);
    for (udword index = 0; index < collider.GetNbContacts(); index++) {
        const MeshContact& contact = collider.GetContacts()[index];
        CHECK(close_to(contact.mNormal.z, 1) && close_to(contact.mDepth, 0.01) && contact.mMaterial == 7);
    }
}

void TestContacts(const WorldMesh& table) {
    ContactCollider collider;
    collider.SetReduction(true);
    Matrix4x4 lowered;
    lowered.Identity();
    lowered.SetTrans(-0.05f, 0.0f, -0.49f);
    CHECK(collider.Collide(Sphere(Point(0, 0, 0), 0.5f), table, &lowered));
    CheckHeldUp(collider, 1);
    CHECK(collider.Collide(LSS(Segment(Point(-1, 0, 0), Point(1, 0, 0)), 0.5f), table, &lowered));
    CheckHeldUp(collider, 2);
    Matrix3x3 upright;
    upright.Identity();
    CHECK(collider.Collide(OBB(Point(0, 0, 0), Point(0.5f, 0.5f, 0.5f), upright), table, &lowered));
    CheckHeldUp(collider, 4);

    WorldMesh prop;
    CHECK(prop.Build(Pyramid().create));
    Matrix4x4 raised = lowered;
    raised.SetTrans(0.05f, 0.0f, -0.01f);
    CHECK(collider.Collide(prop, table, &raised));
    CheckHeldUp(collider, 4);
    AABBTreeCollider pairs;
    BVTCache cache;
    cache.Model0 = &prop;
    cache.Model1 = &table;
    CHECK(pairs.Collide(cache, &raised) && collider.Collide(pairs, cache, &raised));
    CheckHeldUp(collider, 4);
    CHECK(!collider.Collide(prop, Model()) && collider.GetNbContacts() == 0 && !collider.GetContactStatus());
}

/// A floor with a seam along the x axis, in which lie triangles with no area, and a sliver of this width.
void TestSlivers(float width) {
    Pyramid floor;
    floor.vertices = {{-2, 0, 0}, {2, 0, 0}, {0, -2, 0}, {0, 2, 0}, {0.0f, width, 0.0f}};
    floor.triangles = {{0, 2, 1}, {0, 1, 4}, {0, 4, 3}, {4, 1, 3}, {0, 0, 1}, {4, 4, 4}};
    if (width == 0) floor.triangles[2] = floor.triangles[3] = IndexedTriangle(0, 1, 4), floor.triangles[5] = {0, 1, 3};
    floor.mesh.SetPointers(floor.triangles.data(), floor.vertices.data());
    WorldMesh world;
    CHECK(world.Build(floor.create));
    ContactCollider collider;
    for (const float y : {-0.08f, 0.08f}) {
        const Point center(0.3f, y, 0.49f), half(0.4f, 0.0f, 0.0f);
        const Shape shapes[] = {Sphere(center, 0.5f), LSS(Segment(center - half, center + half), 0.5f)};
        for (const Shape& shape : shapes) {
            CHECK(collider.Collide(shape, world));
            float deepest = 0;
            for (udword index = 0; index < collider.GetNbContacts(); index++) {
                CHECK(close_to(collider.GetContacts()[index].mNormal.z, 1));
                deepest = TMax(deepest, collider.GetContacts()[index].mDepth);
            }
            CHECK(close_to(deepest, 0.01));
        }
    }
}

/// The piles touch in 400 million pairs.
void TestPiles() {
    Pyramid pile;
    pile.triangles.assign(20000, pile.triangles[0]);
    pile.mesh.SetNbTriangles(20000);
    pile.mesh.SetPointers(pile.triangles.data(), pile.vertices.data());
    HybridModel model;
    ContactCollider collider;
    collider.SetMaxResults(10);
    CHECK(model.Build(pile.create) && collider.Collide(model, model));
    CHECK(collider.Truncated() && collider.GetNbContacts() == 10);
    collider.SetReduction(true);
    CHECK(collider.Collide(model, model) && collider.Truncated() && collider.GetNbContacts() == 3);
}

void TestFiltersAndWalks(const WorldMesh& table) {
    const MaterialFilter top = MaterialFilter(false).Include(7);
    CHECK(CountTouched(table, Point(2, 2, 0)) == 4 && CountTouched(table, Point(2, 2, 0), &top) == 2);

    SurfaceCollider collider;
    bool inside = false;
    CHECK(collider.Contains(Point(0, 0, -1), table, inside) && inside);
    const Foothold start = {4, Point(1, 0, 0), Point(1, 0, 0)};
    SurfaceWalk walk;
    CHECK(collider.Walk(start, 1.5f, 3, table, walk) && walk.mMaterial == 1 && walk.mDistance == 1.5f);
    collider.SetMaterialFilter(&top);
    CHECK(collider.Walk(start, 1.5f, 3, table, walk) && walk.mEnd == OPC_WALK_BOUNDARY);
}

}  // namespace

int main() {
    TestOwnership();
    const WorldMesh table = MakeTable();
    TestContacts(table);
    TestSlivers(0);
    TestSlivers(1e-6f);
    TestPiles();
    TestFiltersAndWalks(table);
    return report();
}
