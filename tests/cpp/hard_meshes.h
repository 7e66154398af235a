// The meshes and models of the hard cases, and how they report a fault.

#ifndef OPCODE_TESTS_HARD_MESHES_H
#define OPCODE_TESTS_HARD_MESHES_H

#include <functional>
#include <string>

#include "../../capi-tests/check.h"
#include "hard_reference.h"

using namespace Opcode;

namespace {

// Tree kind k has mNoLeaf = k & 1 and mQuantized = k & 2.
const int kKinds = 4;

std::string context;  // Names the variant of the case that is running.
int faults;

void fault(const std::string& what, int kind = -1) {
    if (++faults <= 10) printf("  %s %s (tree kind %d)\n", context.c_str(), what.c_str(), kind);
}

// A fixed sequence, so that every platform tests the same inputs.
struct Dice {
    uint64_t state;
    explicit Dice(uint64_t seed = 1) : state(seed) {}
    Real next() {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        return Real(state >> 40) / (1 << 24);
    }
    Real between(Real lo, Real hi) { return lo + (hi - lo) * next(); }
    Vec inCube() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
    Vec direction() { return unit(inCube()); }
    std::array<Vec, 3> axes() {
        const Vec x = direction(), y = unit(cross(x, direction()));
        return {{x, y, cross(x, y)}};
    }
};

struct Mesh {
    std::vector<Point> verts;
    std::vector<IndexedTriangle> tris;

    udword size() const { return udword(tris.size()); }
    void add(Vec a, Vec b, Vec c) {
        const udword first = udword(verts.size());
        for (Vec v : {a, b, c}) verts.push_back(narrow(v));
        tris.push_back(IndexedTriangle(first, first + 1, first + 2));
    }
    Tri tri(udword i) const {
        return {{wide(verts[tris[i].mVRef[0]]), wide(verts[tris[i].mVRef[1]]), wide(verts[tris[i].mVRef[2]])}};
    }
    void move(const std::function<Vec(Vec)>& f) {
        for (Point& p : verts) p = narrow(f(wide(p)));
    }
    Real reach() const {
        float most = 0;
        for (const Point& p : verts)
            for (float c : {p.x, p.y, p.z})
                if (std::isfinite(c)) most = std::max(most, std::fabs(c));
        return most;
    }
};

Real marginFor(Real size, Real reach) { return 1e-3L * size + 16 * FLT_EPSILON * reach; }

// A closed, outward-wound ball of 128 triangles, turned so that no edge follows an axis.
// Neighbouring triangles have bit-identical corners.
Mesh ball(Real radius, Vec centre = {0, 0, 0}, uint64_t turn = 1) {
    const std::array<Vec, 3> axes = Dice{turn}.axes();
    Mesh mesh;
    std::function<void(Vec, Vec, Vec, int)> split = [&](Vec a, Vec b, Vec c, int depth) {
        if (depth == 0) return mesh.add(centre + a * radius, centre + b * radius, centre + c * radius);
        const Vec ab = unit(a + b), bc = unit(b + c), ca = unit(c + a);
        split(a, ab, ca, depth - 1);
        split(ab, b, bc, depth - 1);
        split(ca, bc, c, depth - 1);
        split(ab, bc, ca, depth - 1);
    };
    for (int i : {-1, 1})
        for (int j : {-1, 1})
            for (int k : {-1, 1}) {
                const Vec a = axes[0] * i, b = axes[1] * j, c = axes[2] * k;
                if (i * j * k > 0)
                    split(a, b, c, 2);
                else
                    split(a, c, b, 2);
            }
    return mesh;
}

// An upward-facing floor at z = 0 of n by n square cells, centred on the origin.
Mesh floorMesh(int n, Real cell) {
    Mesh mesh;
    const auto at = [&](int i, int j) { return Vec{(i - n / 2.0L) * cell, (j - n / 2.0L) * cell, 0}; };
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            mesh.add(at(i, j), at(i + 1, j), at(i + 1, j + 1));
            mesh.add(at(i, j), at(i + 1, j + 1), at(i, j + 1));
        }
    return mesh;
}

Mesh oneTriangle() {
    Mesh mesh;
    mesh.add({-1.5, -1, 0.25}, {1.5, -1, -0.25}, {0, 1.5, 0.125});
    return mesh;
}

void describe(MeshInterface& source, const Mesh& mesh) {
    source.SetNbTriangles(mesh.size());
    source.SetNbVertices(udword(mesh.verts.size()));
    source.SetPointers(mesh.tris.data(), mesh.verts.data());
}

const udword kUsualRules = SPLIT_SPLATTER_POINTS | SPLIT_GEOM_CENTER;

bool build(Model& model, MeshInterface* source, int kind, udword rules = kUsualRules) {
    OPCODECREATE create;
    create.mIMesh = source;
    create.mSettings.mLimit = 1;
    create.mSettings.mRules = rules;
    create.mNoLeaf = (kind & 1) != 0;
    create.mQuantized = (kind & 2) != 0;
    return model.Build(create);
}

// A valid mesh built as every tree kind. The mesh must outlive it.
struct Models {
    MeshInterface source;
    Model kind[kKinds];
    explicit Models(const Mesh& mesh, udword rules = kUsualRules) {
        describe(source, mesh);
        for (int k = 0; k < kKinds; k++)
            if (!build(kind[k], &source, k, rules)) fault("Build refused", k);
    }
};

}  // namespace

#endif
