// Every query of the OPCODE 1.2 manual, on all four tree layouts and with all three ways of supplying triangles.

#define OPCODE_API_1_2

namespace Opcode {
class OPCODE_Model;
class AABBTreeCollider;
class CollisionFaces;
struct BVTCache;
}  // namespace Opcode

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "../../capi-tests/check.h"
#include "Opcode.h"
#include "floors.h"

using namespace Opcode;

struct Mesh {
    std::vector<Point> verts;
    Ids refs;
    Point scratch[3];
    udword slot;
    OPCODE_Model* model = nullptr;
    udword Count() const { return udword(refs.size() / 3); }
    const Point& Corner(udword face, int k) const { return verts[refs[3 * face + k]]; }
    void Add(Point a, Point b, Point c) {
        for (Point p : {a, b, c}) refs.push_back(verts.size()), verts.push_back(p);
    }
    // The arrays given to Build are temporary: a 1.2 model must not look at them again.
    bool Build(bool noLeaf, bool quantized) {
        std::vector<Point> tempVerts = verts;
        Ids tempRefs = refs;
        OPCODECREATE create;
        create.NbTris = Count(), create.NbVerts = udword(verts.size());
        create.Tris = tempRefs.data(), create.Verts = tempVerts.data();
        create.Rules = SPLIT_COMPLETE | SPLIT_SPLATTERPOINTS | SPLIT_GEOMCENTER;
        create.NoLeaf = noLeaf, create.Quantized = quantized, create.KeepOriginal = false;
        delete model;
        model = new OPCODE_Model;
        const bool built = model->Build(create);
        for (Point& p : tempVerts) *static_cast<volatile float*>(&p.x) = 1e9f;
        return built;
    }
};
static Mesh meshes[2];
static Mesh &floors = meshes[0], &blades = meshes[1];

struct Pointers {
    static const IndexedTriangle* Faces(Mesh& m) { return reinterpret_cast<const IndexedTriangle*>(m.refs.data()); }
    template <class C> static void Attach(C& c, Mesh& m) { c.SetPointers(Faces(m), m.verts.data()); }
    static void Attach(AABBTreeCollider& c, Mesh& a, Mesh& b) {
        c.SetPointers0(Faces(a), a.verts.data()), c.SetPointers1(Faces(b), b.verts.data());
    }
};
struct AddressCallback {  // The user data is the mesh's address. Each call overwrites the corners of the one before.
    static void Fetch(udword face, VertexPointers& out, uintptr_t user) {
        Mesh* m = reinterpret_cast<Mesh*>(user);
        for (int k = 0; k < 3; k++) m->scratch[k] = m->Corner(face, k), out.Vertex[k] = &m->scratch[k];
    }
    template <class C> static void Attach(C& c, Mesh& m) { c.SetCallback(Fetch, uintptr_t(&m)); }
    static void Attach(AABBTreeCollider& c, Mesh& a, Mesh& b) {
        c.SetCallback0(Fetch, uintptr_t(&a)), c.SetCallback1(Fetch, uintptr_t(&b));
    }
};
struct SlotCallback {  // The signature as published, whose 32 bits of user data still hold an index.
    static void Fetch(udword face, VertexPointers& out, udword user) {
        for (int k = 0; k < 3; k++) out.Vertex[k] = &meshes[user].Corner(face, k);
    }
    template <class C> static void Attach(C& c, Mesh& m) { c.SetCallback(Fetch, m.slot); }
    static void Attach(AABBTreeCollider& c, Mesh& a, Mesh& b) {
        c.SetCallback0(Fetch, a.slot), c.SetCallback1(Fetch, b.slot);
    }
};

static const Matrix4x4 world(0.6f, 0.8f, 0, 0, 0, 0, 1, 0, 0.8f, -0.6f, 0, 0, 5, -3, 2, 1);
static Point Turned(float x, float y, float z) { return Point(0.6f * x + 0.8f * z, 0.8f * x - 0.6f * z, y); }
static Point Placed(float x, float y, float z) { return Turned(x, y, z) + Point(5, -3, 2); }
static_assert(std::is_same<decltype(SphereCollider().GetTouchedPrimitives()), udword*>::value, "not const in 1.2");

template <class Source> static void MeshQueries() {
    AABBTreeCollider tc;
    tc.SetFirstContact(false), tc.SetFullBoxBoxTest(true), tc.SetFullPrimBoxTest(true), tc.SetTemporalCoherence(false);
    Source::Attach(tc, floors, blades);
    CHECK(tc.ValidateSettings() == null);
    BVTCache cache;
    cache.Model0 = floors.model, cache.Model1 = blades.model;
    const Ids expected = Sorted({Face(2, 3, 0, 0) * 2, Face(2, 3, 1, 0) * 2, Face(5, 6, 2, 1) * 2 + 1});
    for (const Matrix4x4* both : {static_cast<const Matrix4x4*>(nullptr), &world}) {
        CHECK(tc.Collide(cache, both, both) && tc.GetContactStatus());
        Ids found;
        const Pair* pairs = tc.GetPairs();
        for (udword i = 0; i < tc.GetNbPairs(); i++) found.push_back(pairs[i].id0 * 2 + pairs[i].id1);
        CHECK(Sorted(found) == expected);
    }
    Matrix4x4 lifted;
    lifted.Identity(), lifted.m[3][2] = 9;
    CHECK(tc.Collide(cache, null, &lifted) && !tc.GetContactStatus() && tc.GetNbPairs() == 0);
    tc.SetFirstContact(true), tc.SetTemporalCoherence(true);
    for (int frame = 0; frame < 2; frame++) CHECK(tc.Collide(cache) && tc.GetContactStatus() && tc.GetNbPairs() >= 1);
    CHECK(std::count(expected.begin(), expected.end(), cache.id0 * 2 + cache.id1) == 1);
}

template <class Source> static void RayQueries() {
    RayCollider rc;
    CollisionFaces hits;
    const Ray down(Placed(2.75f, 3.25f, 5), Turned(0, 0, -1)), up(Placed(2.75f, 3.25f, -1), Turned(0, 0, 1));
    CHECK(!rc.Collide(down, floors.model, &world));  // No triangles attached yet.
    Source::Attach(rc, floors);
    CHECK(rc.Collide(down, floors.model, &world) && rc.GetNbIntersections() == 3);  // No destination needed.
    rc.SetDestination(&hits);
    CHECK(rc.Collide(down, floors.model, &world) && hits.GetNbFaces() == 3);
    CHECK(rc.Collide(up, floors.model, &world) && !rc.GetContactStatus() && hits.GetNbFaces() == 0);
    rc.SetCulling(false), rc.SetMaxDist(2.5f);
    CHECK(rc.Collide(up, floors.model, &world) && hits.GetNbFaces() == 2);
    rc.SetMaxDist(), rc.SetClosestHit(true);
    CHECK(rc.Collide(down, floors.model, &world) && hits.GetNbFaces() == 1);
    if (hits.GetNbFaces() != 1) return;
    const CollisionFace hit = hits.GetFaces()[0];
    CHECK(hit.mFaceID == Face(2, 3, 2, 0) && close_to(hit.mDistance, 3) && close_to(hit.mU, 0.5f) &&
          close_to(hit.mV, 0.25f));
    rc.SetClosestHit(false), rc.SetFirstContact(true), rc.SetTemporalCoherence(true);
    udword cache = 0;  // The manual's static starts at face 0, not at INVALID_ID.
    for (int frame = 0; frame < 2; frame++)
        CHECK(rc.Collide(down, floors.model, &world, &cache) && hits.GetNbFaces() == 1 &&
              cache == hits.GetFaces()->mFaceID && cache % 128 == Face(2, 3, 0, 0));
    Source::Attach(rc, blades);  // One collider serves every mesh.
    CHECK(rc.Collide(Ray(Point(5.25f, 0, 2), Point(0, 1, 0)), blades.model) && hits.GetNbFaces() == 1 &&
          hits.GetFaces()->mFaceID == 1);
}

template <class Source> static void VolumeQueries() {
    const Ids block = Cells(3, 4, 3, 4, 1);  // The four cells around (4, 4, 1).
    SphereCollider sc;
    SphereCache sphereCache;
    Source::Attach(sc, floors);
    CHECK(sc.Collide(sphereCache, Sphere(Point(4, 4, 1), 0.9f), floors.model) && Touched(sc) == block);
    CHECK(sc.Collide(sphereCache, Sphere(Placed(4, 4, 1), 0.9f), floors.model, null, &world) && Touched(sc) == block);
    CHECK(sc.Collide(sphereCache, Sphere(Point(4, 4, 1), 0.9f), floors.model, &world, &world) && Touched(sc) == block);
    CHECK(sphereCache.TouchedPrimitives.GetNbEntries() == 8 && sc.GetContactStatus() == OPC_CONTACT);
    sc.SetTemporalCoherence(true);
    for (float x : {4.0f, 4.01f}) CHECK(sc.Collide(sphereCache, Sphere(Point(x, 4, 1), 0.9f), floors.model));
    CHECK(sc.TemporalHit() && Touched(sc) == block);
    sc.SetTemporalCoherence(false), sc.SetFirstContact(true);
    CHECK(sc.Collide(sphereCache, Sphere(Point(4, 4, 1), 0.9f), floors.model) && Touched(sc).size() == 1);

    AABBCollider ac;
    AABBCache boxCache;
    Meshmerizer::AABB box;
    box.SetMinMax(Point(1.2f, 2.2f, 1.5f), Point(3.8f, 3.8f, 2.5f));
    Source::Attach(ac, floors);
    CHECK(ac.Collide(boxCache, box, floors.model) && Touched(ac) == Cells(1, 3, 2, 3, 2));

    Meshmerizer::OBB obb;  // Its long side is its own x, which the rotation lays along the floor's y.
    obb.mCenter = Point(4, 4, 1), obb.mExtents = Point(1.9f, 0.9f, 0.3f);
    obb.mRot2 = Matrix3x3(0, 1, 0, -1, 0, 0, 0, 0, 1);
    OBBCollider oc;
    OBBCache obbCache;
    oc.SetFullBoxBoxTest(true);
    Source::Attach(oc, floors);
    CHECK(oc.Collide(obbCache, obb, floors.model) && Touched(oc) == Cells(3, 4, 2, 5, 1));
    CHECK(oc.Collide(obbCache, obb, floors.model, &world, &world) && Touched(oc) == Cells(3, 4, 2, 5, 1));

    PlanesCollider pc;  // Normals point out of the volume, whatever the manual says.
    PlanesCache planesCache;
    const Plane planes[] = {Plane(0, 0, 1, -0.5f), Plane(1, 0, 0, -1.5f), Plane(0, -1, 0, 6.5f)};
    Source::Attach(pc, floors);
    CHECK(pc.Collide(planesCache, planes, 3, floors.model) && Touched(pc) == Cells(0, 1, 6, 7, 0));
    CHECK(pc.Collide(planesCache, obb, floors.model, &world, &world) && Touched(pc) == Cells(3, 4, 2, 5, 1));
}

// A bare tree stands for its model, whether it is the model's own or was built from a source tree.
template <class Tree> static void BareTrees() {
    AABBTreeOfTrianglesBuilder builder;
    builder.mTriList = Pointers::Faces(floors), builder.mVerts = floors.verts.data();
    builder.mNbPrimitives = floors.Count(), builder.mRules = SPLIT_COMPLETE | SPLIT_BESTAXIS;
    AABBTree source;
    Tree own;
    CHECK(source.Build(&builder) && source.IsComplete() && own.Build(&source));
    for (const Tree* tree : {static_cast<const Tree*>(floors.model->GetTree()), static_cast<const Tree*>(&own)}) {
        SphereCollider sc;
        SphereCache sphereCache;
        CHECK(!sc.Collide(sphereCache, Sphere(Point(4, 4, 1), 0.9f), tree) && strstr(opc_last_error(), "no triangles"));
        SlotCallback::Attach(sc, floors);
        SphereCollider copy = sc;
        sc.SetCallback(null, 0);
        CHECK(copy.Collide(sphereCache, Sphere(Point(4, 4, 1), 0.9f), tree) && Touched(copy) == Cells(3, 4, 3, 4, 1));
        AABBCollider ac;
        AABBCache boxCache;
        CollisionAABB box;
        box.SetMinMax(Point(1.2f, 2.2f, 1.5f), Point(3.8f, 3.8f, 2.5f));
        Pointers::Attach(ac, floors);
        CHECK(ac.Collide(boxCache, box, tree) && Touched(ac) == Cells(1, 3, 2, 3, 2));
        OBBCollider oc;
        OBBCache obbCache;
        const OBB obb(Point(4, 4, 1), Point(1.9f, 0.9f, 0.3f), Matrix3x3(0, 1, 0, -1, 0, 0, 0, 0, 1));
        Pointers::Attach(oc, floors);
        CHECK(oc.Collide(obbCache, obb, tree, &world, &world) && Touched(oc) == Cells(3, 4, 2, 5, 1));
        PlanesCollider pc;
        PlanesCache planesCache;
        const Plane below(0, 0, 1, -0.5f);
        Pointers::Attach(pc, floors);
        CHECK(pc.Collide(planesCache, &below, 1, tree) && Touched(pc) == Cells(0, 7, 0, 7, 0));
        RayCollider rc;
        Pointers::Attach(rc, floors);
        CHECK(rc.Collide(Ray(Point(2.75f, 3.25f, 5), Point(0, 0, -1)), tree) && rc.GetNbIntersections() == 3);
        AABBTreeCollider tc;
        AddressCallback::Attach(tc, floors, blades);
        CHECK(tc.Collide(tree, static_cast<const Tree*>(blades.model->GetTree())) && tc.GetNbPairs() == 3);
    }
    builder.mRules = SPLIT_LARGESTAXIS, builder.mLimit = 8;
    CHECK(source.Build(&builder) && !source.IsComplete() && !own.Build(&source));
}

template <class Source> static void Queries() { MeshQueries<Source>(), RayQueries<Source>(), VolumeQueries<Source>(); }

// Collects the faces under a node, and counts those that stick out of its box.
static Ids Walk(const AABBNoLeafNode* node, int& wrong) {
    wrong += bool(node->mData & 1) != bool(node->HasLeaf()) || bool(node->mData2 & 1) != bool(node->HasLeaf2());
    Ids ids = node->HasLeaf() ? Ids{udword(node->GetPrimitive())} : Walk(node->GetPos(), wrong);
    const Ids more = node->HasLeaf2() ? Ids{udword(node->GetPrimitive2())} : Walk(node->GetNeg(), wrong);
    ids.insert(ids.end(), more.begin(), more.end());
    for (udword face : ids)
        for (int k = 0; k < 3; k++)
            for (udword axis = 0; axis < 3; axis++) {
                const float value = (&floors.Corner(face, k).x)[axis];
                wrong += value < node->mAABB.GetMin(axis) - 1e-5f || value > node->mAABB.GetMax(axis) + 1e-5f;
            }
    return ids;
}

int main() {
    CHECK(SPLIT_COMPLETE == 1 && SPLIT_LARGESTAXIS == 2 && SPLIT_SPLATTERPOINTS == 4 && SPLIT_BESTAXIS == 8);
    CHECK(SPLIT_BALANCED == 16 && SPLIT_FIFTY == 32 && SPLIT_GEOMCENTER == 64);
    const OPCODECREATE defaults;
    CHECK(defaults.Rules == (SPLIT_COMPLETE | SPLIT_LARGESTAXIS) && defaults.NoLeaf && defaults.Quantized);
    CHECK(!defaults.KeepOriginal && !defaults.NbTris && !defaults.Tris && !OPCODE_Model().Build(defaults));
    OPCODECREATE partial;
    partial.Rules = SPLIT_LARGESTAXIS;
    CHECK(!OPCODE_Model().Build(partial) && strstr(opc_last_error(), "SPLIT_COMPLETE"));
    floors.slot = 0, blades.slot = 1;
    for (float z = 0; z < 3; z++)
        for (float y = 0; y < 8; y++)
            for (float x = 0; x < 8; x++) {
                floors.Add(Point(x, y, z), Point(x + 1, y, z), Point(x + 1, y + 1, z));
                floors.Add(Point(x, y, z), Point(x + 1, y + 1, z), Point(x, y + 1, z));
            }
    blades.Add(Point(2.7f, 3.25f, -0.5f), Point(2.8f, 3.25f, -0.5f), Point(2.75f, 3.25f, 1.5f));
    blades.Add(Point(5.2f, 6.75f, 1.5f), Point(5.3f, 6.75f, 1.5f), Point(5.25f, 6.75f, 2.5f));
    for (int layout = 0; layout < 4; layout++) {
        const bool noLeaf = layout & 1, quantized = layout & 2;
        CHECK(floors.Build(noLeaf, quantized) && blades.Build(noLeaf, quantized));
        CHECK(floors.model->HasLeafNodes() == !noLeaf && floors.model->IsQuantized() == quantized);
        CHECK(floors.model->GetNbNodes() == (noLeaf ? 383u : 767u) && floors.model->GetUsedBytes() > 0);
        Queries<Pointers>();
        Queries<AddressCallback>();
        Queries<SlotCallback>();
        if (layout == 0) BareTrees<AABBCollisionTree>();
        if (layout == 1) BareTrees<AABBNoLeafTree>();
        if (layout == 2) BareTrees<AABBQuantizedTree>();
        if (layout == 3) BareTrees<AABBQuantizedNoLeafTree>();
        if (!noLeaf || quantized) continue;
        int wrong = 0;
        Ids ids = Sorted(Walk(((const AABBNoLeafTree*)floors.model->GetTree())->GetNodes(), wrong));
        CHECK(wrong == 0 && ids.size() == 384 && ids.back() == 383 && std::unique(ids.begin(), ids.end()) == ids.end());
    }
    delete floors.model, delete blades.model;
    return report();
}
