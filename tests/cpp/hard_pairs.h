// Grades queries between two meshes.

#ifndef OPCODE_TESTS_HARD_PAIRS_H
#define OPCODE_TESTS_HARD_PAIRS_H

#include <map>
#include <set>

#include "hard_meshes.h"

namespace {

typedef std::pair<udword, udword> Ids;
typedef std::map<Ids, Verdict> PairVerdicts;  // A pair that is absent must not be reported.

struct PairAnswer {
    bool accepted = false, contact = false;
    std::vector<Ids> pairs;
};

PairAnswer askPairs(AABBTreeCollider& collider, BVTCache& cache, const Model* a, const Model* b,
                    const Matrix4x4* worldA = nullptr, const Matrix4x4* worldB = nullptr) {
    cache.Model0 = a;
    cache.Model1 = b;
    PairAnswer answer;
    answer.accepted = collider.Collide(cache, worldA, worldB);
    if (!answer.accepted) return answer;
    answer.contact = collider.GetContactStatus() != 0;
    for (udword i = 0; i < collider.GetNbPairs(); i++)
        answer.pairs.push_back(Ids(collider.GetPairs()[i].id0, collider.GetPairs()[i].id1));
    return answer;
}

PairAnswer askPairs(const Model* a, const Model* b, const Matrix4x4* worldA = nullptr,
                    const Matrix4x4* worldB = nullptr) {
    AABBTreeCollider collider;
    BVTCache cache;
    return askPairs(collider, cache, a, b, worldA, worldB);
}

Matrix4x4 pose(uint64_t turn, Vec position) {
    const std::array<Vec, 3> axes = Dice{turn}.axes();
    const Vec rows[4] = {axes[0], axes[1], axes[2], position};
    Matrix4x4 world;
    for (int i = 0; i < 4; i++) {
        world.m[i][0] = float(rows[i].x);
        world.m[i][1] = float(rows[i].y);
        world.m[i][2] = float(rows[i].z);
        world.m[i][3] = i == 3 ? 1.0f : 0.0f;
    }
    return world;
}

Tri placed(Tri t, const Matrix4x4* world) {
    if (!world) return t;
    const auto row = [&](int i) { return Vec{world->m[i][0], world->m[i][1], world->m[i][2]}; };
    for (Vec& v : t) v = row(0) * v.x + row(1) * v.y + row(2) * v.z + row(3);
    return t;
}

// Two triangles must be reported if an edge of one passes cleanly through the other.
Verdict judgePair(const Tri& s, const Tri& t, Real margin) {
    const auto radius = [](const Tri& u) { return std::max(norm(u[1] - u[0]), norm(u[2] - u[0])); };
    if (norm(s[0] - t[0]) > radius(s) + radius(t) + margin) return kMustNot;
    Real gap = FLT_MAX;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        if (pierces(s[i], s[j], t, margin) || pierces(t[i], t[j], s, margin)) return kMust;
        gap = std::min({gap, segmentToTriangle(s[i], s[j], t), segmentToTriangle(t[i], t[j], s)});
    }
    return gap > margin ? kMustNot : kEither;
}

PairVerdicts judgePairs(const Mesh& a, const Mesh& b, Real margin, const Matrix4x4* worldA = nullptr,
                        const Matrix4x4* worldB = nullptr) {
    PairVerdicts verdicts;
    bool required = false;
    for (udword i = 0; i < a.size(); i++)
        for (udword j = 0; j < b.size(); j++) {
            const Verdict v = judgePair(placed(a.tri(i), worldA), placed(b.tri(j), worldB), margin);
            if (v != kMustNot) verdicts[Ids(i, j)] = v;
            required |= v == kMust;
        }
    if (!required) fault("the case itself is broken: no pair is required");
    return verdicts;
}

void gradePairs(const PairAnswer& answer, const PairVerdicts& verdicts, int kind) {
    if (!answer.accepted) return fault("mesh-mesh refused", kind);
    if (answer.contact == answer.pairs.empty()) fault("mesh-mesh status disagrees with its list", kind);
    const std::set<Ids> seen(answer.pairs.begin(), answer.pairs.end());
    if (seen.size() != answer.pairs.size()) fault("mesh-mesh reported a pair twice", kind);
    for (const Ids& ids : seen)
        if (!verdicts.count(ids)) fault("mesh-mesh false pair", kind);
    for (const auto& v : verdicts)
        if (v.second == kMust && !seen.count(v.first)) fault("mesh-mesh missed", kind);
}

// `size` is the size of a typical triangle.
void checkPairs(const Mesh& a, const Mesh& b, Real size, const Matrix4x4* worldA = nullptr,
                const Matrix4x4* worldB = nullptr, udword rules = kUsualRules) {
    const Real shift = worldA ? norm({worldA->m[3][0], worldA->m[3][1], worldA->m[3][2]}) : 0;
    const Real margin = marginFor(size, std::max(a.reach(), b.reach()) + shift);
    const PairVerdicts verdicts = judgePairs(a, b, margin, worldA, worldB);
    const Models first(a, rules), second(b, rules);
    for (int k = 0; k < kKinds; k++) gradePairs(askPairs(&first.kind[k], &second.kind[k], worldA, worldB), verdicts, k);
}

// Four pairs of balls that cut through each other.
void checkCrossingBalls(Real radius, Vec centre) {
    Dice dice;
    for (uint64_t turn = 2; turn < 6; turn++)
        checkPairs(ball(radius, centre), ball(radius, centre + dice.direction() * radius, turn), radius / 2);
}

}  // namespace

#endif
