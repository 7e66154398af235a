// 16-bit indices and triangle materials.

#define dTRIMESH_16BIT_INDICES 1
#define OPCODE_TRIANGLE_MATERIAL

#include "../../capi-tests/check.h"
#include "OPC_WorldMesh.h"
#include "floors.h"

using namespace Opcode;

static_assert(sizeof(dTriIndex) == 2 && sizeof(VertexPointersEx().Index) == 6, "indices have 16 bits");

int main() {
    Floors floors(false);
    for (udword i = 0; i < 384; i++) floors.tris[i].mMatIdx = 1000 + i;
    VertexPointersEx triangle;
    ConversionArea area;
    CHECK(floors.source.GetExTriangle(triangle, 300, area) && triangle.Index[2] == 902 && triangle.vp.MatIdx == 1300);

    // A world mesh's copy has 32-bit indices all the same.
    WorldMesh world;
    CHECK(world.Build(floors.create));
    MeshInterface copied = *world.GetMeshInterface();
    CHECK(copied.IsValid() && !copied.GetTris() && copied.CheckTopology() == 0);
    CHECK(copied.GetExTriangle(triangle, 300, area) && triangle.Index[2] == 902 && triangle.vp.MatIdx == 0);
    CHECK(*triangle.vp.Vertex[2] == floors.verts[902]);
    CHECK(copied.SetPointers(floors.tris.data(), floors.verts.data()) && copied.GetTris() == floors.tris.data());
    CHECK(copied.GetExTriangle(triangle, 300, area) && triangle.Index[2] == 902 && triangle.vp.MatIdx == 1300);

    floors.create.mKeepOriginal = true;
    Model model;
    SphereCollider collider;
    SphereCache cache;
    const Sphere ball(Point(4, 4, 1), 0.9f);
    CHECK(model.Build(floors.create) && collider.Collide(cache, ball, model) &&
          Touched(collider) == Cells(3, 4, 3, 4, 1));

    AABBTreeOfTrianglesBuilder builder;
    builder.mIMesh = &floors.source, builder.mNbPrimitives = 384;
    AABBTree own;
    CHECK(own.Build(&builder));
    const AABBTree copy = own;
    for (const AABBTree* tree : {model.GetSourceTree(), static_cast<const AABBTree*>(&own), &copy}) {
        const uword* list = tree->GetIndices();
        CHECK(Sorted(Ids(list, list + 384)) == Cells(0, 7, 0, 23, 0));
        CHECK(tree->GetNeg()->GetPrimitives() == list + tree->GetPos()->GetNbPrimitives());
        CHECK(collider.Collide(cache, ball, tree) && Touched(collider) == Cells(3, 4, 3, 4, 1));
    }
    CHECK(floors.source.RemapClient(384, own.GetIndices()) && floors.tris[7].mMatIdx == 1000u + own.GetIndices()[7]);

    // More triangles than a 16-bit list can name: only the source tree has such lists.
    floors.tris.resize(65537, floors.tris[0]);
    floors.source.SetPointers(floors.tris.data(), floors.verts.data()), floors.source.SetNbTriangles(65537);
    CHECK(!model.Build(floors.create) && strstr(opc_last_error(), "16-bit lists"));
    floors.create.mKeepOriginal = false;
    CHECK(model.Build(floors.create) && model.GetTree() && model.GetNbNodes() == 65536);
    return report();
}
