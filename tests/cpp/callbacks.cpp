// Callbacks that throw, that use the collider that called them, and that must not be kept.

#include <atomic>
#include <stdexcept>
#include <thread>

#include "../../capi-tests/check.h"
#include "Opcode.h"
#include "floors.h"

using namespace Opcode;

static const Ray down(Point(2.75f, 3.25f, 5), Point(0, 0, -1));
static const Sphere ball(Point(4, 4, 1), 0.9f);

[[noreturn]] static void Throw() { throw std::range_error("from a callback"); }

template <class Call> static bool Throws(Call call) {
    try {
        call();
    } catch (const std::range_error&) {
        return true;
    }
    return false;
}

static void ThrowingMesh() {
    Floors floors(true);
    Model model, failed;
    CHECK(model.Build(floors.create));
    RayCollider rc;
    SphereCollider sc;
    AABBTreeCollider tc;
    SphereCache cache;
    BVTCache both;
    both.Model0 = both.Model1 = &model;
    sc.SetTemporalCoherence(true);
    floors.on_fetch = Throw;
    CHECK(Throws([&] { failed.Build(floors.create); }) && !failed.Native() && !rc.Collide(down, failed));
    CHECK(Throws([&] { model.Refit(); }) && Throws([&] { model.GetTree(); }));
    CHECK(Throws([&] { rc.Collide(down, model); }) && !rc.GetContactStatus());
    CHECK(Throws([&] { sc.Collide(cache, ball, model); }) && !sc.GetContactStatus() && Touched(sc).empty());
    CHECK(Throws([&] { tc.Collide(both); }) && tc.GetNbPairs() == 0);
    floors.on_fetch = nullptr;
    CHECK(model.Refit() && model.GetTree() && rc.Collide(down, model) && rc.GetNbIntersections() == 3);
    CHECK(sc.Collide(cache, ball, model) && Touched(sc) == Cells(3, 4, 3, 4, 1));
    CHECK(tc.Collide(both) && tc.GetNbPairs() > 384);
}

// Throws from one of its virtual methods.
struct ThrowingBuilder : AABBTreeOfTrianglesBuilder {
    typedef AABBTreeOfTrianglesBuilder Base;
    int method = -1;
    void Enter(int which) const {
        if (which == method) Throw();
    }
    bool ComputeGlobalBox(const udword* list, udword count, AABB& box) const override {
        return Enter(0), Base::ComputeGlobalBox(list, count, box);
    }
    float GetSplittingValue(udword index, udword axis) const override {
        return Enter(1), Base::GetSplittingValue(index, axis);
    }
    Point GetSplittingValues(udword index) const override { return Enter(2), Base::GetSplittingValues(index); }
    float GetSplittingValue(const udword* list, udword count, const AABB& box, udword axis) const override {
        return Enter(3), Base::GetSplittingValue(list, count, box, axis);
    }
    BOOL ValidateSubdivision(const udword* list, udword count, const AABB& box) override {
        return Enter(4), Base::ValidateSubdivision(list, count, box);
    }
};

static void OtherThrowers() {
    Floors floors(false);
    ThrowingBuilder builder;
    builder.mIMesh = &floors.source, builder.mNbPrimitives = 384, builder.mSettings = floors.create.mSettings;
    AABBTree tree;
    CHECK(tree.Build(&builder));
    for (builder.method = 4; builder.method >= 0; builder.method--) CHECK(Throws([&] { tree.Build(&builder); }));
    builder.method = 0;
    CHECK(Throws([&] { tree.Refit(&builder); }) && Throws([&] { tree.Refit2(&builder); }));
    CHECK(Throws([&] { tree.Walk([](const AABBTreeNode*, udword, void*) -> bool { Throw(); }, nullptr); }));
    SphereCollider sc;
    SphereCache cache;
    CHECK(sc.Collide(cache, ball, &tree) && Touched(sc) == Cells(3, 4, 3, 4, 1));

    Model model;
    floors.create.mProgress = [](float, void*) -> bool { Throw(); };
    CHECK(Throws([&] { model.Build(floors.create); }));
    floors.create.mProgress = [](float done, void*) { return done < 0.5f; };
    CHECK(!model.Build(floors.create) && strstr(opc_last_error(), "cancelled"));
    float last = 0;
    opc_threads* threads = nullptr;
    CHECK(opc_threads_create(2, &threads) == OPC_OK);
    floors.create.mProgress = [](float done, void* out) { return *static_cast<float*>(out) = done, true; };
    floors.create.mProgressUserData = &last, floors.create.mThreads = threads;
    CHECK(model.Build(floors.create) && last == 1);
    opc_threads_destroy(threads);
    CHECK(Throws([&] { model.GetTree()->Walk([](const void*, void*) -> bool { Throw(); }, nullptr); }));

    RayCollider rc;
    CollisionFaces hits;
    CollisionFace picked;
    rc.SetDestination(&hits), rc.SetHitCallback([](const CollisionFace&, void*) { Throw(); });
    CHECK(Throws([&] { rc.Collide(down, model); }) && !rc.GetContactStatus() && hits.GetNbFaces() == 0);
    rc.SetHitCallback(nullptr);
    CHECK(rc.Collide(down, model) && hits.GetNbFaces() == 3);
    CHECK(Throws([&] {
        Picking(picked, down, model, nullptr, 0, 9, down.mOrig, [](udword, void*) -> CullMode { Throw(); }, nullptr);
    }));
}

struct Listener {
    RayCollider collider;
    CollisionFaces hits;
    const Model* model;
    udword calls = 0;

    static Listener& Count(void* self) { return ++static_cast<Listener*>(self)->calls, *static_cast<Listener*>(self); }

    bool Cast(HitCallback callback) {
        collider = RayCollider();
        collider.SetDestination(&hits), collider.SetHitCallback(callback), collider.SetUserData(this);
        calls = 0;
        return collider.Collide(down, *model) && collider.GetContactStatus() && collider.GetNbIntersections() == calls;
    }
};

static void HitCallbacks(bool mesh_callback) {
    Floors floors(mesh_callback);
    Model model;
    CHECK(model.Build(floors.create));
    Listener listener;
    listener.model = &model;
    CHECK(listener.Cast([](const CollisionFace& hit, void* self) {  // Both outputs at once, and both up to date.
        const Listener& l = Listener::Count(self);
        CHECK(l.collider.GetContactStatus() && l.collider.GetNbIntersections() == l.calls);
        CHECK(l.hits.GetNbFaces() == l.calls && l.hits.GetFaces()[l.calls - 1].mFaceID == hit.mFaceID);
    }));
    CHECK(listener.calls == 3 && listener.hits.GetNbFaces() == 3);
    CHECK(
        listener.Cast([](const CollisionFace&, void* self) { Listener::Count(self).collider.SetFirstContact(true); }));
    CHECK(listener.calls == 1 && listener.hits.GetNbFaces() == 1 && listener.collider.ContactFound());
    CHECK(listener.Cast(
        [](const CollisionFace& hit, void* self) { Listener::Count(self).collider.SetMaxDist(hit.mDistance); }));
    CHECK(listener.hits.GetFaces()[listener.calls - 1].mDistance == 3);
    CHECK(listener.Cast([](const CollisionFace&, void* self) {  // A query within a query, which misses.
        Listener& l = Listener::Count(self);
        CHECK(l.collider.Collide(Ray(Point(-5, 0, 5), down.mDir), *l.model) && !l.collider.GetContactStatus());
    }));
    CHECK(listener.calls == 3);
}

static void NoStaleCallback() {
    Floors floors(true);
    Model model;
    opc_ray_collider collider;
    opc_ray_collider_init(&collider);
    const opc_ray ray = {{2.75f, 3.25f, 5}, {0, 0, -1}};
    opc_classic_tree tree;
    for (int step = 0; step < 3; step++) {
        CHECK(step == 0 ? model.Build(floors.create) : step == 1 ? model.Refit() : (model = Model(model), true));
        floors.fetches = 0;
        CHECK_REFUSED(opc_ray_collide(&collider, &ray, model.Native(), nullptr, nullptr), OPC_ERROR_NULL, "mesh");
        CHECK_REFUSED(opc_model_get_classic_tree(model.Native(), nullptr, &tree), OPC_ERROR_NULL, "mesh");
        CHECK(model.GetNbNodes() == 383 && floors.fetches == 0);
    }
    floors.create.mPacked = true;  // Its queries read its own copy.
    RayCollider rc;
    CHECK(model.Build(floors.create));
    floors.fetches = 0;
    CHECK(rc.Collide(down, model) && rc.GetNbIntersections() == 3 && model.GetTree() && floors.fetches == 0);
    for (Point& p : floors.verts) p.z += 3.5f;
    CHECK(model.Refit() && rc.Collide(down, model) && rc.GetNbIntersections() == 2);
}

// Callers read what was hit from the cache, with or without temporal coherence.
static void CachesNameTheHit(bool callback) {
    Floors floors(callback);
    Model model;
    CHECK(model.Build(floors.create));
    RayCollider rays;
    CollisionFaces faces;
    udword face = 0;
    rays.SetClosestHit(true), rays.SetDestination(&faces);
    CHECK(rays.Collide(Ray(Point(2.75f, 3.25f, 5), Point(0, 0, -1)), model, nullptr, &face));
    CHECK(face == Face(2, 3, 2, 0));

    AABBTreeCollider trees;
    BVTCache cache;
    cache.Model0 = cache.Model1 = &model;
    Matrix4x4 lifted;
    lifted.Identity(), lifted.SetTrans(Point(0, 0, 2));
    CHECK(trees.Collide(cache, nullptr, &lifted) && trees.GetNbPairs());
    CHECK(cache.id0 >= Face(0, 0, 2, 0) && cache.id0 == trees.GetPairs()->id0 && cache.id1 == trees.GetPairs()->id1);
}

// The callback is not safe for threads, so this also shows that one thread alone makes the tree.
static void FirstUseFromManyThreads() {
    for (int round = 0; round < 20; round++) {
        Floors floors(true);
        Model built;
        CHECK(built.Build(floors.create));
        floors.fetches = 0;
        const Model& model = built;
        std::atomic<bool> go(false);
        std::vector<std::thread> threads;
        const void* roots[8] = {};
        for (const void*& root : roots)
            threads.emplace_back([&model, &go, &root] {
                while (!go) std::this_thread::yield();
                const AABBQuantizedNoLeafTree* tree = static_cast<const AABBQuantizedNoLeafTree*>(model.GetTree());
                if (tree->GetNodes()->mAABB.mExtents[0] * tree->mExtentsCoeff.x >= 4) root = tree->GetNodes();
            });
        go = true;
        for (std::thread& thread : threads) thread.join();
        CHECK(roots[0] && std::count(roots, roots + 8, roots[0]) == 8 && floors.fetches == 384);
    }
}

int main() {
    ThrowingMesh();
    OtherThrowers();
    HitCallbacks(false);
    HitCallbacks(true);
    NoStaleCallback();
    CachesNameTheHit(false);
    CachesNameTheHit(true);
    FirstUseFromManyThreads();
    return report();
}
