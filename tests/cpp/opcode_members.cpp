// Names every public class and member of OPCODE 1.3, and the protected ones that subclasses may use. Those of Ice are
// in ice_members.cpp.

#include <type_traits>

#include "../../capi-tests/check.h"
#include "Opcode.h"
#include "floors.h"

using namespace Opcode;

static const Ray down(Point(2.75f, 3.25f, 5), Point(0, 0, -1));
static const Sphere ball(Point(4, 4, 1), 0.9f);
static const Matrix3x3 unturned(1, 0, 0, 0, 1, 0, 0, 0, 1);
static const Matrix4x4 upright(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 7.3f, 0.1f, -7.9f, 1);

static_assert(std::is_same<CullingCallback, void (*)(udword, udword*, BOOL, void*)>::value, "");
static_assert(std::is_same<OPCODE_AbortHandler, void (*)()>::value, "");
static_assert(std::is_abstract<BaseModel>::value && std::is_abstract<Collider>::value, "");
static_assert(std::is_nothrow_move_constructible<Model>::value && std::is_copy_assignable<HybridModel>::value, "");
static_assert(ModelFlag(OPC_QUANTIZED | OPC_NO_LEAF | OPC_SINGLE_NODE) == 7 && SplittingRules(SPLIT_FORCE_DWORD) > 0,
              "");
static_assert(OPC_FIRST_CONTACT == 1 && OPC_TEMPORAL_COHERENCE == 2 && OPC_CONTACT == 4 && OPC_TEMPORAL_HIT == 8, "");
static_assert(OPC_NO_PRIMITIVE_TESTS == 16 && OPC_CONTACT_FOUND == 5 && OPC_TEMPORAL_CONTACT == 12, "");
static_assert(CollisionFlag(OPC_FORCE_DWORD) > 0 && CullMode(CULLMODE_NONE) == 0 && CULLMODE_CW == 1 &&
                  CULLMODE_CCW == 2,
              "");

static void Common() {
    AABB box;
    box.SetMinMax(Point(0, 0, 0), Point(2, 4, 6));
    CollisionAABB outer(box), inner;
    inner.SetMinMax(Point(1, 1, 1), Point(2, 2, 2));
    Point low, high, moved;
    outer.GetMin(low), outer.GetMax(high);
    CHECK(low.x == outer.GetMin(0) && high.z == outer.GetMax(2) && outer.mCenter == outer.mExtents &&
          inner.IsInside(outer));
    TransformPoint(moved, high, unturned, high);
    CHECK(moved == high * 2.0f && sizeof(QuantizedAABB::mCenter) == sizeof(QuantizedAABB::mExtents));
    CHECK(InitOpcode(nullptr) && CloseOpcode());
}

static void Meshes() {
    Floors floors(false);
    MeshInterface& mesh = floors.source;
    mesh.SetSingle(true), mesh.SetInterfaceType(MESH_TRIANGLE);
    CHECK(mesh.SetStrides() && mesh.GetTriStride() == 12 && mesh.GetVertexStride() == 12 && mesh.IsValid());
    CHECK(mesh.GetNbTriangles() == 384 && mesh.GetNbVertices() == 1152 && mesh.GetTris() && mesh.GetVerts());
    VertexPointersEx ex;
    ConversionArea area;
    CHECK(mesh.GetExTriangle(ex, 1, area) && ex.Index[0] == 3 && ex.vp.BackfaceCulling(Point(0, 0, 1)));
    mesh.GetTriangle(ex.vp, 2, area);
    CHECK(ex.vp.Vertex[0] == &floors.verts[6]);

    Ids order = Cells(0, 7, 0, 23, 0);
    std::reverse(order.begin(), order.end());
    CHECK(mesh.RemapClient(384, order.data()) && floors.tris[0].mVRef[0] == 1149 &&
          !mesh.RemapClient(383, order.data()));
    order[9] = 384;
    CHECK(!mesh.RemapClient(384, order.data()) && floors.tris[0].mVRef[0] == 1149);
    floors.tris[5].mVRef[1] = floors.tris[5].mVRef[2];
    CHECK(mesh.CheckTopology() == 1);

    const RequestCallback fetch = Floors::Fetch;
    const RequestExCallback fetch_ex = [](udword index, VertexPointersEx& out, void*) { out.Index[0] = index; };
    CHECK(mesh.SetCallback(fetch, &floors) && mesh.GetCallback() == fetch && mesh.GetUserData() == &floors);
    CHECK(mesh.SetExCallback(fetch_ex, &ex) && mesh.GetExCallback() == fetch_ex && mesh.GetExUserData() == &ex);
    CHECK(mesh.GetExTriangle(ex, 77, area) && ex.Index[0] == 77 && mesh.CheckTopology() == 0);
}

static void SourceTrees() {
    Floors floors(false);
    AABBTreeOfTrianglesBuilder builder;
    AABBTree tree;
    builder.mNbPrimitives = 384, builder.mSettings = BuildSettings(SPLIT_BALANCED), builder.mNodeBase = nullptr;
    CHECK(!tree.Build(nullptr) && !tree.Build(&builder) && strstr(opc_last_error(), "no box") && !tree.Refit(&builder));
    builder.mIMesh = &floors.source;
    CHECK(tree.Build(&builder) && builder.GetCount() == 767 && tree.GetNbNodes() == 767 && tree.IsComplete());
    builder.SetCount(1), builder.IncreaseCount(2), builder.SetNbInvalidSplits(4), builder.IncreaseNbInvalidSplits();
    CHECK(builder.GetCount() == 3 && builder.GetNbInvalidSplits() == 5 && BuildSettings().mLimit == 1);
    AABB box;
    CHECK(builder.ComputeGlobalBox(tree.GetIndices(), 384, box) &&
          builder.ValidateSubdivision(tree.GetIndices(), 2, box));
    CHECK(builder.GetSplittingValue(tree.GetIndices(), 384, box, 0) == 4 &&
          builder.GetSplittingValue(0, 1) == builder.GetSplittingValues(0).y);

    const AABBTreeNode &pos = *tree.GetPos(), &neg = *tree.GetNeg();
    CHECK(!tree.IsLeaf() && pos.GetNbPrimitives() == 192 && pos.GetAABB()->GetMin(0) == 4 &&
          neg.GetPrimitives() == tree.GetIndices() + 192);
    const WalkingCallback top = [](const AABBTreeNode*, udword depth, void*) { return depth < 3; };
    CHECK(tree.Walk(top, nullptr) == 3 && tree.ComputeDepth() >= 10 && tree.GetUsedBytes() >= 767 * pos.GetNodeSize());
    for (Point& p : floors.verts) p.x += 1;
    CHECK(tree.Refit(&builder) && pos.GetAABB()->GetMin(0) == 5 && tree.GetAABB()->GetMax(0) == 9);
    for (Point& p : floors.verts) p.x += 1;
    CHECK(tree.Refit2(&builder) && pos.GetAABB()->GetMin(0) == 6 && tree.GetAABB()->GetMax(0) == 10);
    tree.Release();
    SphereCollider collider;
    SphereCache cache;
    CHECK(tree.GetNbNodes() == 0 && !collider.Collide(cache, ball, &tree));
    CHECK(!AABBTreeOfVerticesBuilder().mVertexArray && !AABBTreeOfAABBsBuilder().mAABBArray);
}

static void Nodes() {
    AABBCollisionNode plain;
    plain.mAABB.SetMinMax(Point(0, 0, 0), Point(2, 2, 1)), plain.mData = 7;
    CHECK(plain.IsLeaf() && plain.GetPrimitive() == 3 && plain.GetVolume() == 0.5f && plain.GetSize() == 2.25f);
    CHECK(plain.GetRadius() == 0x3f800000 && plain.GetNodeSize() == sizeof plain);
    AABBQuantizedNode small[3];
    small[0].mAABB = {{0, 0, 0}, {1, 9, 2}}, small[0].mData = reinterpret_cast<size_t>(&small[1]);
    CHECK(small[0].GetSize() == 9 && small[0].GetPos() == &small[1] && small[0].GetNeg() == &small[2]);
    AABBNoLeafNode both;
    AABBQuantizedNoLeafNode small_both;
    both.mPosData = small_both.mNegData = 5;
    CHECK(both.HasPosLeaf() && both.GetPosPrimitive() == 2 && !both.HasNegLeaf() && !both.GetNeg());
    CHECK(small_both.HasNegLeaf() && small_both.GetNegPrimitive() == 2 && !small_both.GetPos());
    CHECK(AABBQuantizedTree().mCenterCoeff.IsZero() && AABBQuantizedNoLeafTree().mExtentsCoeff.IsZero());
}

struct OpenTreeCollider : AABBTreeCollider {
    using AABBTreeCollider::mIMesh0;
    using AABBTreeCollider::mIMesh1;
    using AABBTreeCollider::mPairs;
    using AABBTreeCollider::Setup;
};

template <class Tree> static void BareTrees(bool no_leaf, bool quantized) {
    Floors floors(false, 128);
    OPCODECREATE create(&floors.source, BuildSettings(SPLIT_BEST_AXIS), no_leaf, quantized);
    create.mKeepOriginal = true;
    Model model;
    CHECK(model.Build(create));
    const Tree* owned = static_cast<Tree*>(model.GetTree());
    OpenTreeCollider collider;
    Pair last(0, 0);
    collider.SetFirstContact(true), collider.SetTemporalCoherence(true);
    CHECK(collider.Collide(owned, owned, nullptr, &upright, &last) && last.id0 == 14 && last.id1 == 113);

    Tree own;
    AABBTree source = *model.GetSourceTree();
    AABBOptimizedTree& base = own;
    CHECK(!base.Build(nullptr) && !base.Refit(&floors.source) && !own.GetNodes() && !collider.Collide(&own, owned));
    CHECK(base.Build(&source) && base.GetNbNodes() == model.GetNbNodes() &&
          base.GetUsedBytes() == owned->GetUsedBytes());
    CHECK(!collider.Collide(&own, &own) && collider.Setup(&floors.source, &floors.source));
    CHECK(collider.mIMesh0 == collider.mIMesh1 && collider.Collide(&own, &own, nullptr, &upright) &&
          collider.mPairs[1] == 113);

    const void* root = own.GetNodes();
    for (Point& p : floors.verts) p.z += 50;
    const Tree before = own;
    CHECK(base.Refit(&floors.source) && own.GetNodes() == root && before.GetNodes() != root);
    CHECK(collider.Collide(&own, &own) && collider.GetContactStatus() && collider.Collide(&own, &before) &&
          !collider.GetContactStatus());
    const GenericWalkingCallback count = [](const void*, void* n) { return ++*static_cast<udword*>(n), true; };
    udword nodes = 0;
    CHECK(base.Walk(count, &nodes) && nodes == base.GetNbNodes() && !base.Walk(nullptr, nullptr));
}

// Builds itself in OPCODE's own steps.
struct SteppedModel : Model {
    bool Build(const OPCODECREATE& create) override {
        ReleaseBase();
        mIMesh = create.mIMesh;
        mSource = new AABBTree;
        AABBTreeOfTrianglesBuilder builder;
        builder.mIMesh = mIMesh, builder.mNbPrimitives = mIMesh->GetNbTriangles();
        const bool built = mSource->Build(&builder) && CreateTree(true, false) && mTree->Build(mSource);
        DELETESINGLE(mSource);
        return built && mModelCode == OPC_NO_LEAF;
    }
};

static void Models() {
    Floors floors(false), other(true);
    RayCollider rc;
    for (Model* model : {new Model, static_cast<Model*>(new SteppedModel)}) {
        CHECK(!model->GetTree() && !model->GetNbNodes() && !model->GetUsedBytes() && !model->Refit());
        CHECK(model->Build(floors.create) && model->Refit() && model->GetNbNodes() == 383 && model->GetUsedBytes() > 0);
        CHECK(!model->HasLeafNodes() && !model->HasSingleNode() && !model->GetSourceTree());
        CHECK(model->GetModelCode() == udword(OPC_NO_LEAF | model->IsQuantized()));
        const Model copy = *model;
        DELETESINGLE(model);
        CHECK(!model && rc.Collide(down, copy) && rc.GetNbIntersections() == 3 && copy.GetTree());
    }

    Model first;  // A refusal leaves a model as it was.
    CHECK(first.Build(floors.create));
    other.source.SetNbVertices(0);
    CHECK(!first.Build(other.create) && strstr(opc_last_error(), "vertex count"));
    floors.create.mSettings.mLimit = 4;
    CHECK(!first.Build(floors.create) && strstr(opc_last_error(), "mLimit") &&
          first.GetMeshInterface() == &floors.source);
    Model moved = std::move(first);  // Its tree is made from the mesh that it has by then.
    moved.SetMeshInterface(nullptr);
    CHECK(!first.Native() && !moved.GetTree() && !rc.Collide(down, moved));
    moved.SetMeshInterface(&other.source);
    CHECK(moved.GetTree() && other.fetches == 384);
}

static void Hybrids() {
    Floors floors(false), strip(false, 16);
    floors.create.mNoLeaf = floors.create.mQuantized = false,
    floors.create.mKeepOriginal = floors.create.mCanRemap = true;
    HybridModel built;
    CHECK(built.Build(floors.create) && built.GetNbNodes() < 200 && !built.GetSourceTree()->IsComplete());
    HybridModel model = built;
    for (Point& p : floors.verts) p.y *= 2;
    CHECK(model.Refit() && model.GetUsedBytes() > 0 && model.GetSourceTree()->GetAABB()->GetMax(1) == 16);
    const AABBCollisionNode* nodes = static_cast<const AABBCollisionTree*>(model.GetTree())->GetNodes();
    Ids all;
    udword outside = 0;
    for (const AABBCollisionNode* node = nodes; node != nodes + model.GetNbNodes(); node++) {
        if (!node->IsLeaf()) continue;
        const LeafTriangles& leaf = model.GetLeafTriangles()[node->GetPrimitive()];
        for (udword i = 0; i < leaf.GetNbTriangles(); i++) {
            all.push_back(model.GetIndices()[leaf.GetTriangleIndex() + i]);
            CollisionAABB corner;
            corner.SetMinMax(floors.verts[3 * all.back()], floors.verts[3 * all.back()]);
            outside += !corner.IsInside(node->mAABB);
        }
    }
    CHECK(Sorted(all) == Cells(0, 7, 0, 23, 0) && outside == 0);
    CHECK(model.Build(strip.create) && model.HasSingleNode() && !model.GetTree() && !model.GetLeafTriangles() &&
          !model.GetIndices());
    LeafTriangles leaf;
    leaf.SetData(16, 3);
    CHECK(leaf.Data == 63);
}

struct OpenSphereCollider : HybridSphereCollider {
    bool Agrees(SphereCache& cache, const Model& model) {
        mFlags |= OPC_FIRST_CONTACT;
        const bool agrees = Collide(cache, ball, model) && mFlags == OPC_CONTACT_FOUND && mCurrentModel == &model &&
                            mIMesh == model.GetMeshInterface() && mTouchedPrimitives->GetNbEntries() == 1;
        InitQuery();
        return agrees && mFlags == OPC_FIRST_CONTACT && Setup(&model) && IsCacheValid(cache);
    }
};

struct OpenRayCollider : RayCollider {
    bool Agrees(const Model& model, CollisionFaces& hits) {
        mStabbedFaces = &hits, mMaxDist = 4.5f, mCulling = false, mClosestHit = false;
        return Collide(down, model) && hits.GetNbFaces() == 2 && !mHitCallback && !mUserData;
    }
};

static void Colliders() {
    Floors floors(false);
    Model model;
    CHECK(model.Build(floors.create));
    SphereCollider sc;
    SphereCache sphere;
    Collider& base = sc;
    base.SetFirstContact(false), base.SetTemporalCoherence(true), base.SetPrimitiveTests(false);
    CHECK(!base.FirstContactEnabled() && base.TemporalCoherenceEnabled() && base.SkipPrimitiveTests() &&
          !base.ValidateSettings());
    CHECK(sc.Collide(sphere, ball, model) && base.GetContactStatus() && !base.ContactFound() && !base.TemporalHit());
    CHECK(sc.GetNbVolumeBVTests() > 0 && sc.GetNbVolumePrimTests() > 0 &&
          static_cast<VolumeCache&>(sphere).Model == &model);
    CHECK(sphere.Center == ball.mCenter && close_to(sphere.FatRadius2, 0.81 * sphere.FatCoeff) &&
          sphere.TouchedPrimitives.GetNbEntries() == 8);
    CHECK(OpenSphereCollider().Agrees(sphere, model));

    const OBB box(ball.mCenter, Point(0.5f, 0.5f, 0.5f), unturned);
    CollisionAABB aligned;
    aligned.mCenter = box.mCenter, aligned.mExtents = box.mExtents;
    HybridAABBCollider ac;
    HybridOBBCollider oc;
    HybridLSSCollider lc;
    HybridPlanesCollider pc;
    AABBCache aabb;
    OBBCache obb;
    LSSCache lss;
    PlanesCache planes;
    ac.SetTemporalCoherence(true), oc.SetTemporalCoherence(true), lc.SetTemporalCoherence(true),
        oc.SetFullBoxBoxTest(true);
    CHECK(ac.Collide(aabb, aligned, model) && close_to(aabb.FatBox.mExtents.x, 0.5 * aabb.FatCoeff));
    CHECK(oc.Collide(obb, box, model) && close_to(obb.FatBox.mExtents.x, 0.5 * obb.FatCoeff) && !oc.ValidateSettings());
    CHECK(lc.Collide(lss, LSS(Segment(down.mOrig, ball.mCenter), 1), model) &&
          close_to(lss.Previous.mRadius, lss.FatCoeff));
    CHECK(pc.Collide(planes, box, model, &upright, &upright) && Touched(pc) == Cells(3, 4, 3, 4, 1) &&
          !pc.ValidateSettings());

    RayCollider rc;
    CollisionFaces hits;
    CollisionFace best;
    rc.SetCulling(true), rc.SetMaxDist(), rc.SetClosestHit(true), rc.SetDestination(&hits), rc.SetUserData(nullptr),
        rc.SetHitCallback(HitCallback());
    CHECK(rc.Collide(down, model) && rc.GetNbIntersections() == 1 && rc.GetNbRayBVTests() > 0 &&
          rc.GetNbRayPrimTests() > 0);
    best = *hits.GetFaces();
    hits.Reset(), hits.AddFace(best);
    CHECK(hits.GetNbFaces() == 1 && best.mFaceID == Face(2, 3, 2, 0) && best.mDistance == 3 && best.mU == 2 * best.mV);
    CHECK(SetupAllHits(rc, hits) && SetupClosestHit(rc, best) && SetupShadowFeeler(rc) && SetupInOutTest(rc) &&
          !rc.ValidateSettings());
    CHECK(Picking(best, down, model, nullptr, 3, 9, down.mOrig, CullModeCallback(), nullptr) && best.mDistance == 4);
    CHECK(OpenRayCollider().Agrees(model, hits));

    AABBTreeCollider tc;
    BVTCache both;
    both.ResetCache(), both.ResetCountDown(), both.Model0 = both.Model1 = &model;
    tc.SetFullBoxBoxTest(true), tc.SetFullPrimBoxTest(true);
    CHECK(tc.Collide(both) && tc.GetNbPairs() > 384 && tc.GetPairs() && !tc.ValidateSettings());
    CHECK(tc.GetNbBVBVTests() > 0 && tc.GetNbPrimPrimTests() > 0 && tc.GetNbBVPrimTests() == 0);
}

int main() {
    Common();
    Meshes();
    SourceTrees();
    Nodes();
    BareTrees<AABBCollisionTree>(false, false);
    BareTrees<AABBNoLeafTree>(true, false);
    BareTrees<AABBQuantizedTree>(false, true);
    BareTrees<AABBQuantizedNoLeafTree>(true, true);
    Models();
    Hybrids();
    Colliders();
    return report();
}
