// How engines hold OPCODE's types, and the behaviour that they take for granted.

namespace Opcode {
class Model;
class MeshInterface;
class RayCollider;
struct VertexPointers;
struct BVTCache;
}  // namespace Opcode
namespace IceMaths {
class Point;
class IndexedTriangle;
class Matrix4x4;
class AABB;
}  // namespace IceMaths
namespace IceCore {
class Container;
struct Pair;
}  // namespace IceCore
struct Shape {
    Opcode::Model* model;
    IceMaths::Point* points;
    IceMaths::IndexedTriangle* triangles;
};

#define BAN_OPCODE_AUTOLINK
#define ICE_NO_DLL
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

#include "../../capi-tests/check.h"
#include "Opcode.h"

static bool Near(float a, float b) { return close_to(a, b); }
static bool Near(const Point& p, float x, float y, float z) { return Near(p.x, x) && Near(p.y, y) && Near(p.z, z); }
static Point P(float x, float y, float z) { return Point(x, y, z); }  // The maths is visible with no using-directive.

namespace game {  // The engine's own names win inside its namespace.
struct Point {
    float x, y, z;
};
struct Ray {
    Point from, along;
};
struct Plane {
    Point normal;
    float offset;
};
struct Model {
    Opcode::Model collision;
};
static IceMaths::Ray Convert(const Ray& r) { return {IceMaths::Point(&r.from.x), IceMaths::Point(&r.along.x)}; }
}  // namespace game
using namespace Opcode;

// An 8 x 8 floor at z = 0, facing up, in a renderer's buffers. Face 2 * (8 y + x) is below the cell's diagonal.
template <class Real> struct Floor {
    struct Vertex {
        float uv[2];
        Real position[3];
        udword colour;
    };
    struct Face {
        udword refs[3], material;
    };
    std::vector<Vertex> verts;
    std::vector<Face> faces;
    MeshInterface source;
    Floor() {
        for (Real y = 0; y < 9; y++)
            for (Real x = 0; x < 9; x++) verts.push_back({{NAN, NAN}, {x, y, 0}, ~0u});
        for (udword y = 0; y < 8; y++)
            for (udword v = 9 * y; v < 9 * y + 8; v++)
                faces.push_back({{v, v + 1, v + 10}, ~0u}), faces.push_back({{v, v + 10, v + 9}, ~0u});
        source.SetNbTriangles(128), source.SetNbVertices(81);
        source.SetPointers((const IndexedTriangle*)faces.data(), (const Point*)verts[0].position);
        CHECK(source.SetStrides(sizeof(Face), sizeof(Vertex)) && source.GetTriStride() == 16);
    }
    Model Build() {
        OPCODECREATE create;
        create.mIMesh = &source, create.mCanRemap = true;  // A plain Model never reorders, even when allowed to.
        Model model;
        CHECK(model.Build(create));
        return model;
    }
};
static bool Works(const Model& model) {
    RayCollider rc;
    CollisionFaces hits;
    rc.SetDestination(&hits), rc.SetClosestHit(true);
    // The direction has length 2, so the distance is half the way travelled.
    if (!rc.Collide(game::Convert({{2.75f, 3.25f, 6}, {0, 0, -2}}), model) || hits.GetNbFaces() != 1) return false;
    const CollisionFace& hit = hits.GetFaces()[0];
    return hit.mFaceID == 52 && Near(hit.mDistance, 3) && Near(hit.mU, 0.5f) && Near(hit.mV, 0.25f);
}

static void Ownership() {
    Floor<float> floor;
    game::Model held{floor.Build()};
    CHECK(Works(held.collision) && held.collision.GetMeshInterface() == &floor.source);
    CHECK(floor.faces[52].refs[0] == 29 && floor.faces[52].material == ~0u);
    OPCODECREATE create;
    create.mIMesh = &floor.source;
    std::vector<Model> models(2, Model());  // Empty models are copied.
    models.push_back(Model());
    for (Model& model : models) CHECK(model.Build(create) && Works(model));
    for (int i = 0; i < 20; i++) models.push_back(floor.Build());
    Model copy = models[0];
    models.erase(models.begin());
    CHECK(std::all_of(models.begin(), models.end(), Works));
    models.clear();
    CHECK(Works(copy));
    Floor<float>* early = new Floor<float>;  // The mesh and its interface go first, the model last.
    BaseModel* late = new Model(early->Build());
    delete early;
    delete late;

    Floor<float> twin;  // A model is pointed at another copy of its mesh.
    held.collision.SetMeshInterface(&twin.source);
    models.clear(), floor.verts.assign(81, {});
    CHECK(Works(held.collision));
    VertexPointers corners;
    twin.source.GetTriangle(corners, 52);
    CHECK(corners.Vertex[2] == (const Point*)twin.verts[39].position);
    Floor<double> precise;
    ConversionArea area;
    precise.source.SetSingle(false), precise.source.GetTriangle(corners, 52, area);
    CHECK(Near(*corners.Vertex[2], 3, 4, 0) && Works(precise.Build()));
}

static void Caches() {
    Floor<float> floor;
    const Model model = floor.Build();
    struct Entry : SphereCache {
        int owner;
    };
    SphereCollider sc;
    sc.SetTemporalCoherence(true);
    Entry* entries = static_cast<Entry*>(std::malloc(sizeof(Entry)));
    {
        Entry fresh;  // Its bytes are copied and it is destroyed, so an empty cache can own nothing.
        fresh.owner = 5;
        std::memcpy(static_cast<void*>(entries), &fresh, sizeof fresh);
    }
    CHECK(sc.Collide(entries[0], Sphere(P(4, 4, 0), 0.9f), model) && sc.GetNbTouchedPrimitives() == 8);
    CHECK(sc.GetContactStatus() == 4 && !sc.TemporalHit() && Near(entries[0].FatRadius2, 0.81f * 1.1f));
    CHECK(sc.GetTouchedPrimitives() == entries[0].TouchedPrimitives.GetEntries());
    Entry* moved = static_cast<Entry*>(std::malloc(sizeof(Entry)));  // What realloc does to a cache in use.
    std::memcpy(static_cast<void*>(moved), entries, sizeof(Entry));
    std::memset(static_cast<void*>(entries), 0xAB, sizeof(Entry));
    CHECK(sc.Collide(*moved, Sphere(P(4.01f, 4, 0), 0.9f), model) && sc.GetNbTouchedPrimitives() == 8);
    CHECK(sc.TemporalHit() == 8 && moved->owner == 5);
    std::free(entries);
    {
        SphereCollider brief;  // The list belongs to the cache, and outlives the collider.
        CHECK(brief.Collide(*moved, Sphere(P(2.75f, 3.25f, 0), 0.1f), model));
    }
    CHECK(moved->TouchedPrimitives.GetNbEntries() == 1 && moved->TouchedPrimitives.GetEntry(0) == 52);
    CHECK(sc.Collide(*moved, Sphere(P(4, 4, 0), 99), model) && sc.GetNbTouchedPrimitives() == 128);
    moved->~Entry();
    std::free(moved);
}

static void Defaults() {
    const OPCODECREATE create;
    CHECK(create.mNoLeaf && create.mQuantized && !create.mKeepOriginal && !create.mCanRemap && !create.mIMesh);
    CHECK(create.mSettings.mLimit == 1 && create.mSettings.mRules == (SPLIT_SPLATTER_POINTS | SPLIT_GEOM_CENTER));
    CHECK(SPLIT_LARGEST_AXIS == 1 && SPLIT_SPLATTER_POINTS == 2 && SPLIT_BEST_AXIS == 4);
    CHECK(SPLIT_BALANCED == 8 && SPLIT_FIFTY == 16 && SPLIT_GEOM_CENTER == 32);
    CHECK(SphereCache().FatCoeff == 1.1f && AABBCache().FatCoeff == 1.1f && OBBCache().FatCoeff == 1.1f);
    Floor<float> floor;
    const Model model = floor.Build();
    RayCollider rc;
    const Ray down(P(2.75f, 3.25f, 2), P(0, 0, -1));
    CHECK(!rc.FirstContactEnabled() && !rc.TemporalCoherenceEnabled() && rc.ValidateSettings() == NULL);
    CHECK(rc.Collide(Ray(P(2.75f, 3.25f, -2), P(0, 0, 1)), model, null) && !rc.GetContactStatus());  // Culled.
    rc.SetMaxDist(2);
    CHECK(rc.Collide(down, model) && !rc.GetContactStatus());  // The far end is open.
    rc.SetMaxDist(3), rc.SetClosestHit(true), rc.SetFirstContact(true), rc.SetTemporalCoherence(true);
    udword cache = 0;  // Settings that fail validation still work, and a zeroed ray cache is harmless.
    CHECK(rc.ValidateSettings() && rc.Collide(down, model, NULL, &cache) && rc.GetContactStatus());

    AABBCollider ac;  // A box that only rests on the floor touches it.
    AABBCache cacheOfBox;
    AABB box;
    box.SetMinMax(P(2.625f, 3.125f, 0), P(2.875f, 3.375f, 1));
    CHECK(ac.Collide(cacheOfBox, CollisionAABB(box), model) && ac.GetNbTouchedPrimitives() == 1);

    Matrix4x4 upright, flat;  // Filled by index, with the translation in row 3.
    const float rows[4][4] = {{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {7.3f, 0.1f, -7.9f, 1}};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) upright[i][j] = rows[i][j], flat.m[i][j] = i == j;
    AABBTreeCollider tc;
    BVTCache both;
    both.Model0 = both.Model1 = &model;
    tc.SetPrimitiveTests(true);
    CHECK(tc.Collide(both, &flat, &upright) && tc.GetContactStatus() != FALSE && tc.GetNbPairs() == 1);
    if (tc.GetNbPairs()) CHECK(tc.GetPairs()[0].id0 == 14 && tc.GetPairs()[0].id1 == 113);
}

static void Containers() {
    Container list;
    const udword more[] = {4, 5, 6};
    list.Add(udword(3)).Add(more, 3).AddUnique(4).AddUnique(9);
    udword where = 0;
    CHECK(list.GetNbEntries() == 5 && list[4] == 9 && list.Contains(5, &where) && where == 2 && !list.Contains(7));
    CHECK(list.Delete(3) && list.GetFirst() == 9 && list.DeleteKeepingOrder(4) && list.GetEntry(1) == 5);
    for (udword i = 0; i < 1000; i++) list.Add(i);
    CHECK(list.GetNbEntries() == 1003 && list.GetLast() == 999 && list.GetEntries()[3] == 0);
    list.Reset(), list.Add(1.0f);  // A float is stored as its bits.
    CHECK(list.GetNbEntries() == 1 && list[0] == 0x3f800000u && !list.Empty().IsNotEmpty());
    Point* array = new Point[4];
    DELETEARRAY(array);
    CHECK(!array && INVALID_ID == 0xffffffffu && MIN_FLOAT == -MAX_FLOAT);
    SRand(0);
    CHECK(UnitRandomFloat() <= 1.0f);
}

static void Maths() {
    CHECK(sizeof(Point) == 12 && sizeof(IndexedTriangle) == 12 && sizeof(Matrix4x4) == 64 && sizeof(Plane) == 16);
    CHECK(sizeof(Matrix3x3) == 36 && sizeof(Pair) == 8 && sizeof(CollisionFace) == 16 && alignof(Matrix4x4) == 4);
    const float raw[] = {3, 0, 4};
    Point a, b = P(0, 2, 0), c;
    a.Set(raw), c.Cross(a, b);
    CHECK(Near(c, -8, 0, 6) && Near(a ^ b, -8, 0, 6) && (a | a) == 25 && a.Dot(b) == 0 && a[2] == 4);
    CHECK(a.Magnitude() == 5 && a.SquareMagnitude() == 25 && Near(a.SquareDistance(b), 29) && !a.IsZero());
    CHECK(Near(-a + 2.0f * b - a / 2.0f, -4.5f, 4, -6) && Near(a * P(2, 2, 0.5f), 6, 0, 2));
    CHECK(Near(Point(a).Min(b).Max(P(-1, -1, 1)), 0, 0, 1) && Near(c.Normalize(), -0.8f, 0, 0.6f) && Near(c.z, 0.6f));
    CHECK(Near(c.Zero().Normalize(), 0, 0, 0) && Near(Point(1.0, 2.0, 3.0), 1, 2, 3));
    CHECK(Near(Point(1, 2.0f, 3.0), 1, 2, 3) && Near(c.Set(0, a.x, 0), 0, 3, 0));  // Mixed argument types.
    Matrix4x4 turn(0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), shift, back;
    shift.Identity(), shift.SetTrans(P(10, 0, 0));
    const Matrix4x4 placed = turn * shift;  // Row vectors: the left factor acts first.
    InvertPRMatrix(back, placed);
    CHECK(Near(a * placed, 10, 3, 4) && Near(a * placed * back, 3, 0, 4) && Near(a * Matrix3x3(placed), 0, 3, 4));
    TransformPoint4x3(c, a, placed);
    CHECK(Near(c, 10, 3, 4) && Near(Matrix3x3(placed) * P(0, 3, 4), 3, 0, 4));
    const Triangle triangle(P(0, 0, 1), P(2, 0, 1), P(0, 2, 1));
    triangle.Normal(c);
    CHECK(Near(c, 0, 0, 1) && Near(triangle.Area(), 2) && Near(triangle.PlaneEquation().Distance(a), 3));
    AABB box;
    OBB oriented;
    box.SetMinMax(P(0, 0, 0), P(4, 2, 2)), box.Extend(P(0, 0, 6)), box.GetExtents(c), oriented.Create(box, placed);
    CHECK(Near(c, 2, 1, 3) && Near(oriented.mCenter, 9, 2, 3) && oriented.ContainsPoint(P(9, 3.5f, 3)));
    CHECK(Near(Segment(P(0, 0, 0), P(9, 0, 0)).SquareDistance(a), 16) && Sphere(b, 6).Contains(a));
}

#if defined(for) || defined(override) || defined(Log) || defined(AND) || defined(OR) || defined(XOR) || defined(EXP)
#error "Opcode.h turns a keyword or an everyday name into a macro"
#endif
static_assert(sizeof(Opcode::Point) == 12 && sizeof(Opcode::Matrix4x4) == 64, "the maths is reachable in Opcode::");

int main() {
    CHECK(Opcode::InitOpcode([] { std::abort(); }) && Opcode::CloseOpcode());
    Ownership(), Caches(), Defaults(), Containers(), Maths();  // Many callers never initialise the library.
    return report();
}
