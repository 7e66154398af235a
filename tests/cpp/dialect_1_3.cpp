// What code written for stock OPCODE 1.3 uses and ODE does not, with pointers and with the mesh callback.

#include <algorithm>
#include <cmath>
#include <vector>

#include "../../capi-tests/check.h"
#include "Opcode.h"
#include "floors.h"

using namespace Opcode;

static Point P(float x, float y, float z) { return Point(x, y, z); }

static void Rays(bool callback) {
    Floors floors(callback);
    Model model;
    CHECK(floors.source.IsValid() && floors.source.CheckTopology() == 0 && model.Build(floors.create));
    const Ray down(P(2.75f, 3.25f, 5), P(0, 0, -1)), beside(P(-4, 3.25f, 5), P(0, 0, -1));
    RayCollider rc;
    Ids seen;
    rc.SetHitCallback([](const CollisionFace& hit, void* user) { static_cast<Ids*>(user)->push_back(hit.mFaceID); });
    rc.SetUserData(&seen), rc.SetMaxDist(4.5f);
    CHECK(rc.Collide(down, model) && Sorted(seen) == Ids{Face(2, 3, 1, 0), Face(2, 3, 2, 0)});
    seen.clear(), rc.SetMaxDist(), rc.SetFirstContact(true);
    CHECK(rc.Collide(down, model) && seen.size() == 1);

    CollisionFaces all;  // Unlike a destination, this list is not emptied between queries.
    CHECK(SetupAllHits(rc, all) && rc.Collide(down, model) && all.GetNbFaces() == 3);
    CHECK(rc.Collide(down, model) && all.GetNbFaces() == 6);
    CollisionFace best;
    CHECK(SetupClosestHit(rc, best) && rc.Collide(beside, model) && best.mDistance == MAX_FLOAT);
    CHECK(rc.Collide(down, model) && best.mFaceID == Face(2, 3, 2, 0) && close_to(best.mDistance, 3));
    CHECK(close_to(best.mU, 0.5f) && close_to(best.mV, 0.25f));
    CHECK(SetupShadowFeeler(rc) && rc.Collide(down, model) && rc.GetContactStatus() && rc.GetNbIntersections() == 1);
    CHECK(rc.Collide(beside, model) && !rc.GetContactStatus());
    CHECK(SetupInOutTest(rc) && rc.Collide(down, model) && rc.GetNbIntersections() == 3 && all.GetNbFaces() == 6);

    // CULLMODE_CW drops the faces that look counter-clockwise from the view point in right-handed axes.
    const CullModeCallback dropTop = [](udword face, void*) { return face >= 256 ? CULLMODE_CW : CULLMODE_CCW; };
    CHECK(Picking(best, down, model, null, 0, 99, down.mOrig, dropTop, null) && best.mFaceID == Face(2, 3, 1, 0));
    CHECK(Picking(best, down, model, null, 4.5f, 99, down.mOrig, dropTop, null) && best.mFaceID == Face(2, 3, 0, 0));
    CHECK(!Picking(best, beside, model, null, 0, 99, down.mOrig, dropTop, null) && best.mFaceID == INVALID_ID);

    CHECK(model.GetSourceTree() == null);
    floors.create.mKeepOriginal = true;
    CHECK(model.Build(floors.create) && model.GetSourceTree());
    if (const AABBTree* tree = model.GetSourceTree()) {
        CHECK(tree->IsComplete() && tree->GetNbNodes() == 767 && tree->GetNbPrimitives() == 384);
        CHECK(close_to(tree->GetAABB()->GetMax(0), 8) && close_to(tree->GetAABB()->GetMax(2), 2) &&
              tree->ComputeDepth() >= 10);
        Ids leaves;
        const udword depth = tree->Walk(
            [](const AABBTreeNode* node, udword, void* user) {
                if (node->IsLeaf()) static_cast<Ids*>(user)->push_back(node->GetPrimitives()[0]);
                return true;
            },
            &leaves);
        CHECK(depth == tree->ComputeDepth() && Sorted(leaves) == Cells(0, 7, 0, 23, 0));
        CHECK(Sorted(Ids(tree->GetIndices(), tree->GetIndices() + 384)) == Sorted(leaves));
    }
}

static void Hybrids(bool callback, int layout, bool remap) {
    Floors floors(callback);
    floors.create.mNoLeaf = layout & 1, floors.create.mQuantized = layout & 2, floors.create.mCanRemap = remap;
    HybridModel model;
    CHECK(model.Build(floors.create) && model.GetUsedBytes() > 0);
    // mCanRemap allows reordering the caller's triangles, so results are traced back through the vertices they use.
    auto faces = [&](const VolumeCollider& c) {
        Ids ids = Touched(c);
        for (udword& id : ids) id = floors.tris[id].mVRef[0] / 3;
        return Sorted(ids);
    };
    bool untouched = true;
    for (udword i = 0; i < 384; i++) untouched &= floors.tris[i].mVRef[0] == 3 * i;
    CHECK(untouched || (remap && !callback));
    HybridSphereCollider sc;
    SphereCache sphereCache;
    CHECK(sc.Collide(sphereCache, Sphere(P(4, 4, 1), 0.9f), model) && faces(sc) == Cells(3, 4, 3, 4, 1));
    CHECK(sc.Collide(sphereCache, Sphere(P(4, 4, 1.5f), 0.3f), model) && !sc.GetContactStatus() && faces(sc).empty());
    HybridAABBCollider ac;
    AABBCache boxCache;
    CollisionAABB box;
    box.SetMinMax(P(1.2f, 2.2f, 1.5f), P(3.8f, 3.8f, 2.5f));
    CHECK(ac.Collide(boxCache, box, model) && faces(ac) == Cells(1, 3, 2, 3, 2));
    HybridOBBCollider oc;
    OBBCache obbCache;
    const OBB obb(P(4, 4, 1), P(1.9f, 0.9f, 0.3f), Matrix3x3(0, 1, 0, -1, 0, 0, 0, 0, 1));
    CHECK(oc.Collide(obbCache, obb, model) && faces(oc) == Cells(3, 4, 2, 5, 1));
    HybridLSSCollider lc;
    LSSCache lssCache;
    const LSS capsule(Segment(P(2, 4, 1.1f), P(5, 4, 1.1f)), 0.8f);
    CHECK(lc.Collide(lssCache, capsule, model) && faces(lc) == Cells(1, 5, 3, 4, 1));
    HybridPlanesCollider pc;
    PlanesCache planesCache;
    const Plane planes[] = {Plane(0, 0, 1, -0.5f), Plane(1, 0, 0, -1.5f), Plane(0, -1, 0, 6.5f)};
    CHECK(pc.Collide(planesCache, planes, 3, model) && faces(pc) == Cells(0, 1, 6, 7, 0));
    if (layout != 1) return;
    for (Point& p : floors.verts) p.z += 10;
    CHECK(model.Refit() && sc.Collide(sphereCache, Sphere(P(4, 4, 11), 0.9f), model) && faces(sc).size() == 8);
    Floors strip(callback, 16);  // Small enough for a single leaf.
    CHECK(model.Build(strip.create) && sc.Collide(sphereCache, Sphere(P(4, 0.5f, 0), 0.9f), model));
    CHECK(Touched(sc) == Cells(3, 4, 0, 0, 0));
}

// A caller's own builder, with the two overrides that stock 1.3 asks for: balls of radius 1/4 along the x axis.
struct BeadBuilder : AABBTreeBuilder {
    bool ComputeGlobalBox(const udword* beads, udword count, AABB& box) const {
        const std::pair<const udword*, const udword*> ends = std::minmax_element(beads, beads + count);
        return box.SetMinMax(P(*ends.first - 0.25f, -0.25f, -0.25f), P(*ends.second + 0.25f, 0.25f, 0.25f)), true;
    }
    using AABBTreeBuilder::GetSplittingValue;
    float GetSplittingValue(udword bead, udword axis) const { return axis == 0 ? float(bead) : 0; }
};

static void VanillaTrees() {
    std::vector<AABB> boxes(50);
    std::vector<Point> points;
    for (int i = 0; i < 50; i++) points.push_back(P(i, 0, 0)), boxes[i].SetCenterExtents(P(i, 0, 0), P(1, 1, 1) / 4);
    AABBTreeOfAABBsBuilder ofBoxes;
    AABBTreeOfVerticesBuilder ofPoints;
    BeadBuilder ofBeads;
    ofBoxes.mAABBArray = boxes.data(), ofPoints.mVertexArray = points.data();
    SphereCollider sc;
    SphereCache sphereCache;
    for (AABBTreeBuilder* builder : std::vector<AABBTreeBuilder*>{&ofBoxes, &ofPoints, &ofBeads}) {
        builder->mNbPrimitives = 50, builder->mSettings.mRules = SPLIT_LARGEST_AXIS;
        AABBTree tree;
        CHECK(tree.Build(builder) && tree.GetNbNodes() == 99 && tree.IsComplete());
        CHECK(sc.Collide(sphereCache, Sphere(P(10, 0, 0), 1.5f), &tree) && Touched(sc) == Ids{9, 10, 11});
        AABBCollider ac;
        AABBCache boxCache;
        CollisionAABB box;
        box.SetMinMax(P(19.5f, -1, -1), P(21.5f, 1, 1));
        CHECK(ac.Collide(boxCache, box, &tree) && ac.GetContactStatus() && Touched(ac) == Ids{20, 21});
        if (builder == &ofPoints) continue;
        LSSCollider lc;
        LSSCache lssCache;
        CHECK(lc.Collide(lssCache, LSS(Segment(P(30, -3, 0), P(30, 3, 0)), 0.5f), &tree) && Touched(lc) == Ids{30});
        RayCollider rc;
        Container found;
        rc.SetMaxDist(2.5f);
        CHECK(rc.Collide(Ray(P(4.5f, 0.1f, 0.1f), P(1, 0, 0)), &tree, found));
        CHECK(Sorted(Ids(found.GetEntries(), found.GetEntries() + found.GetNbEntries())) == Ids{5, 6, 7});
    }
    AABBTree tree;  // With several primitives to a leaf, a query returns whole leaves.
    AABBTreeOfAABBsBuilder coarse;
    coarse.mAABBArray = boxes.data(), coarse.mNbPrimitives = 50;
    coarse.mSettings.mLimit = 8, coarse.mSettings.mRules = SPLIT_LARGEST_AXIS;
    CHECK(tree.Build(&coarse) && !tree.IsComplete());
    for (AABB& box : boxes) box += P(0, 20, 0);
    CHECK(tree.Refit(&coarse) && sc.Collide(sphereCache, Sphere(P(10, 20, 0), 0.1f), &tree));
    const Ids leaf = Touched(sc);
    CHECK(leaf.size() <= 8 && std::count(leaf.begin(), leaf.end(), 10u) == 1);
}

static void MeshQueries(bool callback) {
    Rays(callback);
    for (int i = 0; i < 8; i++) Hybrids(callback, i % 4, i >= 4);
}

int main() {
    CHECK(InitOpcode());
    MeshQueries(true);
    MeshQueries(false);
    VanillaTrees(), CHECK(CloseOpcode());
    return report();
}
