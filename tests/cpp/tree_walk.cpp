// Walks the four node layouts behind Model::GetTree(), as engines with their own traversal do.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "../../capi-tests/check.h"
#include "Opcode.h"

using namespace Opcode;

using Ids = std::vector<udword>;

static float Random() {
    static uint32_t state = 7;
    state = state * 1664525u + 1013904223u;
    return float(state >> 8) / 16777216.0f;
}

struct Mesh {
    std::vector<Point> verts;
    std::vector<IndexedTriangle> tris;
    MeshInterface source;
    // Small triangles scattered through a box of the given size around the given centre.
    Mesh(udword count, Point centre, Point size) {
        for (udword i = 0; i < count; i++) {
            float at[3] = {Random() - 0.5f, Random() - 0.5f, Random() - 0.5f};
            for (int k = 0; k < 3; k++) {
                Point p;
                for (int a = 0; a < 3; a++) (&p.x)[a] = (&centre.x)[a] + (&size.x)[a] * (at[a] + 0.05f * Random());
                verts.push_back(p);
            }
            tris.push_back(IndexedTriangle(3 * i, 3 * i + 1, 3 * i + 2));
        }
        source.SetNbTriangles(count), source.SetNbVertices(3 * count);
        source.SetPointers(tris.data(), verts.data());
    }
    float Reach(int axis) const {
        float reach = 0;
        for (const Point& p : verts) reach = std::max(reach, std::fabs((&p.x)[axis]));
        return reach;
    }
};

struct Box {
    float centre[3], extents[3];
};
template <class Tree> static Box Decode(const Tree&, const CollisionAABB& b) {
    return {{b.mCenter.x, b.mCenter.y, b.mCenter.z}, {b.mExtents.x, b.mExtents.y, b.mExtents.z}};
}
template <class Tree> static Box Decode(const Tree& tree, const QuantizedAABB& b) {
    Box box;
    for (int a = 0; a < 3; a++) {
        box.centre[a] = float(b.mCenter[a]) * (&tree.mCenterCoeff.x)[a];
        box.extents[a] = float(b.mExtents[a]) * (&tree.mExtentsCoeff.x)[a];
    }
    return box;
}

template <class Tree, class Node> struct Walker {
    const Tree& tree;
    const Mesh& mesh;
    float reach[3];
    udword visited, leaks, loose, badLinks;

    // A box may not miss at all, and may exceed by a few quantisation steps.
    void Measure(const Node* node, const Ids& faces) {
        const Box box = Decode(tree, node->mAABB);
        for (int a = 0; a < 3; a++) {
            float low = INFINITY, high = -INFINITY;
            for (udword face : faces)
                for (int k = 0; k < 3; k++) {
                    const float value = (&mesh.verts[3 * face + k].x)[a];
                    low = std::min(low, value), high = std::max(high, value);
                }
            leaks += !(box.centre[a] - box.extents[a] <= low);
            leaks += !(box.centre[a] + box.extents[a] >= high);
            loose += !(box.extents[a] <= 0.5f * (high - low) + 1e-3f * reach[a] + 1e-6f);
        }
    }
    // A child is a later element of the same array, and its link is its plain address.
    Ids Child(const Node* parent, uintptr_t link, bool leaf, size_t face, const Node* child) {
        badLinks += bool(link & 1) != leaf;
        if (leaf && (face != link >> 1 || face >= mesh.tris.size())) return badLinks++, Ids();
        if (leaf) return Ids{udword(face)};
        if (uintptr_t(child) != link || child <= parent || child >= tree.GetNodes() + tree.GetNbNodes())
            return badLinks++, Ids();
        return Visit(child);
    }
    static Ids Join(Ids a, const Ids& b) { return a.insert(a.end(), b.begin(), b.end()), a; }
    template <class N> auto Below(const N* n) -> decltype(n->IsLeaf(), Ids()) {
        if (n->IsLeaf()) return Child(n, n->mData, true, n->GetPrimitive(), nullptr);
        badLinks += n->GetNeg() != n->GetPos() + 1;
        return Join(Child(n, n->mData, false, 0, n->GetPos()), Child(n, n->mData + sizeof(N), false, 0, n->GetNeg()));
    }
    template <class N> auto Below(const N* n) -> decltype(n->HasPosLeaf(), Ids()) {
        return Join(Child(n, n->mPosData, n->HasPosLeaf(), n->GetPosPrimitive(), n->GetPos()),
                    Child(n, n->mNegData, n->HasNegLeaf(), n->GetNegPrimitive(), n->GetNeg()));
    }
    Ids Visit(const Node* node) {
        visited++;
        const Ids faces = Below(node);
        Measure(node, faces);
        return faces;
    }
};

template <class Tree, class Node> static void Inspect(const Model& model, const Mesh& mesh, udword nodes) {
    if (!model.GetTree()) return void(CHECK(false));
    const Tree& tree = *static_cast<const Tree*>(model.GetTree());
    CHECK(model.GetNbNodes() == nodes && tree.GetNbNodes() == nodes && model.GetTree() == &tree);
    CHECK(tree.GetUsedBytes() == nodes * sizeof(Node) && tree.GetNodes()->GetNodeSize() == sizeof(Node));
    Walker<Tree, Node> walker{tree, mesh, {mesh.Reach(0), mesh.Reach(1), mesh.Reach(2)}, 0, 0, 0, 0};
    Ids faces = walker.Visit(tree.GetNodes()), all(mesh.tris.size());
    for (udword i = 0; i < all.size(); i++) all[i] = i;
    std::sort(faces.begin(), faces.end());
    CHECK(faces == all);
    CHECK(walker.visited == nodes && walker.badLinks == 0);
    CHECK(walker.leaks == 0);
    CHECK(walker.loose == 0);

    udword calls = 0;  // Returning false from the callback skips a node's children.
    CHECK(tree.Walk([](const void*, void* n) { return ++*static_cast<udword*>(n), true; }, &calls) && calls == nodes);
    calls = 0;
    CHECK(tree.Walk([](const void*, void* n) { return ++*static_cast<udword*>(n), false; }, &calls) && calls == 1);
}

template <class Tree, class Node>
static void Try(bool noLeaf, bool quantized, udword count, Point centre, Point size, udword rules) {
    Mesh mesh(count, centre, size);
    OPCODECREATE create;
    create.mIMesh = &mesh.source, create.mNoLeaf = noLeaf, create.mQuantized = quantized;
    create.mSettings.mRules = rules;
    Model model;
    CHECK(model.Build(create));
    CHECK(bool(model.HasLeafNodes()) == !noLeaf && bool(model.IsQuantized()) == quantized && !model.HasSingleNode());
    CHECK(model.GetModelCode() == udword((quantized ? OPC_QUANTIZED : 0) | (noLeaf ? OPC_NO_LEAF : 0)));
    const udword nodes = noLeaf ? count - 1 : 2 * count - 1;
    Inspect<Tree, Node>(model, mesh, nodes);
    if (!model.GetTree()) return;

    // Engines keep the root pointer, so Refit must update the nodes where they are, without another GetTree().
    const Tree& tree = *static_cast<const Tree*>(model.GetTree());
    const Node* root = tree.GetNodes();
    for (Point& p : mesh.verts) p = Point(p.x + 3 * size.x, p.y + 0.3f * (p.x - centre.x), p.z * 0.5f);
    CHECK(model.Refit());
    const Box box = Decode(tree, root->mAABB);
    CHECK(std::fabs(mesh.verts[0].x - box.centre[0]) <= box.extents[0] + 1e-6f * mesh.Reach(0));
    CHECK(model.GetTree() == &tree && tree.GetNodes() == root);
    Inspect<Tree, Node>(model, mesh, nodes);

    const Model copy = model;  // Its links lead to its own nodes.
    model = Model();
    Inspect<Tree, Node>(copy, mesh, nodes);
}

static void TryLayouts(udword count, Point centre, Point size, udword rules) {
    Try<AABBCollisionTree, AABBCollisionNode>(false, false, count, centre, size, rules);
    Try<AABBNoLeafTree, AABBNoLeafNode>(true, false, count, centre, size, rules);
    Try<AABBQuantizedTree, AABBQuantizedNode>(false, true, count, centre, size, rules);
    Try<AABBQuantizedNoLeafTree, AABBQuantizedNoLeafNode>(true, true, count, centre, size, rules);
}

int main() {
    CHECK(sizeof(CollisionAABB) == 24 && sizeof(QuantizedAABB) == 12);
    CHECK(sizeof(AABBCollisionNode) == 24 + sizeof(void*) && sizeof(AABBNoLeafNode) == 24 + 2 * sizeof(void*));
    CHECK(OPC_QUANTIZED == 1 && OPC_NO_LEAF == 2 && OPC_SINGLE_NODE == 4);
    const Point origin(0.0f, 0.0f, 0.0f), cube(10.0f, 10.0f, 10.0f);
    const udword usual = SPLIT_SPLATTER_POINTS | SPLIT_GEOM_CENTER;
    for (udword count : {2, 3, 5, 17, 1000}) TryLayouts(count, origin, cube, usual);
    TryLayouts(300, Point(500.0f, -200.0f, 90.0f), cube, usual);
    TryLayouts(300, origin, Point(10.0f, 10.0f, 0.0f), usual);  // Flat: one axis has nothing to quantise.
    for (udword rules : {SPLIT_LARGEST_AXIS, SPLIT_BEST_AXIS, SPLIT_BALANCED, SPLIT_FIFTY})
        TryLayouts(100, origin, cube, rules);

    Mesh one(1, origin, cube);  // One triangle builds, but has no tree.
    OPCODECREATE create;
    create.mIMesh = &one.source;
    Model model;
    CHECK(model.Build(create) && model.HasSingleNode() && !model.GetTree());
    return report();
}
