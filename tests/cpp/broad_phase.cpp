// Box pruning, SweepAndPrune and DynamicTree, as C++ callers use them.
#include <algorithm>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "../../capi-tests/check.h"
#include "OPC_BoxPruning.h"
#include "OPC_DynamicTree.h"
#include "OPC_SweepAndPrune.h"

using namespace Opcode;

typedef std::vector<std::pair<udword, udword>> Couples;

static AABB Cube(const Point& center, float half_size = 0.5f) {
    AABB box;
    box.SetCenterExtents(center, Point(half_size, half_size, half_size));
    return box;
}

/// On a coarse grid, so that many only touch.
static AABB RandomCube() {
    static std::minstd_rand random;
    Point center;
    for (udword axis = 0; axis < 3; axis++) center[axis] = static_cast<float>(random() % 12);
    return Cube(center, static_cast<float>(random() % 4) / 2);
}

static Couples Expected(udword count0, const AABB** boxes0, udword count1, const AABB** boxes1) {
    Couples couples;
    for (udword i = 0; i < count0; i++) {
        for (udword j = boxes0 == boxes1 ? i + 1 : 0; j < count1; j++) {
            if (boxes0[i]->Intersect(*boxes1[j])) couples.emplace_back(i, j);
        }
    }
    return couples;
}

static Couples Take(Pairs& pairs) {
    Couples couples;
    for (udword i = 0; i < pairs.GetNbPairs(); i++) couples.emplace_back(pairs.GetPair(i)->id0, pairs.GetPair(i)->id1);
    pairs.ResetPairs();
    return couples;
}

static Couples Sorted(Couples couples) {
    std::sort(couples.begin(), couples.end());
    return couples;
}

static BOOL CollectThree(udword id0, udword id1, void* user_data) {
    Couples& couples = *static_cast<Couples*>(user_data);
    couples.emplace_back(id0, id1);
    return couples.size() < 3;
}

struct Crowd {
    AABB boxes[300];
    const AABB* all[300];

    Crowd() {
        for (int i = 0; i < 300; i++) boxes[i] = RandomCube(), all[i] = &boxes[i];
    }
};

static void BoxPruning() {
    Crowd crowd;
    const AABB** all = crowd.all;
    const Couples within = Expected(300, all, 300, all), across = Expected(100, all, 200, all + 100);
    const Axes axes(AXES_XZY);
    Pairs pairs;
    CHECK(CompleteBoxPruning(300, all, pairs, axes) && Sorted(Take(pairs)) == within && within.size() > 300);
    CHECK(BipartiteBoxPruning(100, all, 200, all + 100, pairs, axes) && Sorted(Take(pairs)) == across);
    CHECK(BruteForceCompleteBoxTest(300, all, pairs) && Take(pairs) == within);
    CHECK(BruteForceBipartiteBoxTest(100, all, 200, all + 100, pairs) && Take(pairs) == across);

    pairs.AddPair(7, 9);
    CHECK(!CompleteBoxPruning(0, all, pairs, axes) && !CompleteBoxPruning(5, nullptr, pairs, axes));
    CHECK(!BipartiteBoxPruning(5, all, 0, all, pairs, axes) && !BruteForceBipartiteBoxTest(5, all, 5, nullptr, pairs));
    CHECK(!CompleteBoxPruning(0, all, pairs, axes) && strstr(opc_last_error(), "empty"));
    CHECK(CompleteBoxPruning(1, all, pairs, axes) && CompleteBoxPruning(300, all, pairs, axes));
    CHECK(pairs.GetNbPairs() == within.size() + 1 && pairs.GetPair(0)->id1 == 9);
}

static void Sweeping() {
    Crowd crowd;
    SweepAndPrune sweep;
    Pairs pairs;
    sweep.GetPairs(pairs);
    CHECK(!pairs.HasPairs() && !sweep.UpdateObject(0, crowd.boxes[0]) && !sweep.Init(0, crowd.all));
    CHECK(sweep.Init(10, crowd.all) && sweep.Init(300, crowd.all));
    for (udword frame = 0; frame < 5; frame++) {
        for (udword i = frame; i < 300; i += 4) sweep.UpdateObject(i, crowd.boxes[i] = RandomCube());
        sweep.GetPairs(pairs);
        CHECK(Take(pairs) == Expected(300, crowd.all, 300, crowd.all));
    }
    CHECK(!sweep.UpdateObject(300, crowd.boxes[0]) && !sweep.UpdateObject(0, Cube(Point(0, 0, 0), -1)));
    const SweepAndPrune moved = std::move(sweep);
    Couples first, expected = Expected(300, crowd.all, 300, crowd.all);
    moved.GetPairs(CollectThree, &first);
    moved.GetPairs(nullptr, nullptr);
    expected.resize(3);
    CHECK(first == expected);

    SAP_PairData data;
    CHECK(!data.Init(0) && data.Init(10));
    for (udword id : {9u, 3u, 5u, 3u, 10u, 0u, 7u}) data.AddPair(id, 4);
    data.RemovePair(4, 5);
    data.DumpPairs(pairs);
    CHECK(Take(pairs) == Couples{{0, 4}, {3, 4}, {4, 7}, {4, 9}});
    first.clear();
    data.DumpPairs(CollectThree, &first);
    CHECK(first == Couples{{0, 4}, {3, 4}, {4, 7}});
}

static void TreeQueries(const DynamicTree& tree) {
    uint64_t sum = 0, nearest = 0;
    const auto add_up = [&](TreeObject object) { return sum += object.mUserData, true; };
    const auto clip = [&](TreeObject object, float distance) { return nearest = object.mUserData, distance; };
    const Plane plane(1, 0, 0, -2);
    CHECK(tree.Overlap(Cube(Point(5, 1, 0)), add_up, 2) && sum == 5);
    CHECK(tree.Overlap(Sphere(Point(10, 1, 0), 0.5f), add_up) && sum == 15);
    CHECK(tree.Overlap(LSS(Segment(Point(20, 5, 0), Point(20, -5, 0)), 0.25f), add_up) && sum == 35);
    CHECK(tree.Overlap(&plane, 1, add_up) && sum == 38);
    CHECK(tree.CastRay(Ray(Point(99, 0, 0), Point(-1, 0, 0)), MAX_FLOAT, clip) && nearest == 49);
    CHECK(tree.SweepBox(Cube(Point(7, 9, 0), 0.25f), Point(0, -1, 0), 10, clip) && nearest == 7);
    CHECK(tree.FindNearest(DynamicTree::Bounds(Point(12, 3, 0), Point(12, 3, 0)), MAX_FLOAT, clip) && nearest == 12);
    CHECK(!tree.Overlap(Sphere(Point(0, 0, 0), -1), add_up) && strstr(opc_last_error(), "radius"));
#if OPCODE_HAS_EXCEPTIONS
    int calls = 0, caught = 0;
    try {
        tree.Overlap(Cube(Point(0, 0, 0), 99), [&](TreeObject) -> bool { throw ++calls; });
    } catch (int thrown) {
        caught += thrown;
    }
    try {
        tree.FindNearest(Cube(Point(0, 0, 0)), 99, [&](TreeObject, float) -> float { throw ++calls; });
    } catch (int thrown) {
        caught += thrown;
    }
    CHECK(calls == 2 && caught == 3);
#endif
}

static void Tree() {
    DynamicTree::Settings settings;
    settings.margin = 0.125f;
    settings.relative_margin = 0;
    DynamicTree tree(settings);
    std::vector<DynamicTree::Handle> handles;
    for (udword i = 0; i < 50; i++) handles.push_back(tree.Insert(Cube(Point(i, 0, 0)), i, i % 2 + 1));
    CHECK(tree.GetNbObjects() == 50 && tree.Insert(Cube(Point(NAN, 0, 0))) == 0);
    TreeQueries(tree);

    DynamicTree::ObjectPairs began, ended;
    CHECK(tree.GetPairs(began, 1, 2, 7) && began.Truncated() && began.size() == 7);
    CHECK(!tree.UpdatePairs(began, began) && strstr(opc_last_error(), "the same"));
    CHECK(tree.UpdatePairs(began, ended) && !began.Truncated() && began.size() == 49);
    for (const ObjectPair& pair : began) CHECK(pair.mFirst.mUserData + 1 == pair.mSecond.mUserData);

    CHECK(tree.Move(handles[0], Cube(Point(50, 0, 0)), Point(2, 0, 0)) && tree.Remove(handles[20]));
    CHECK(!tree.Remove(handles[20]) && strstr(opc_last_error(), "stale"));
    CHECK(tree.SetUserData(handles[0], 99) && tree.SetCategories(handles[0], 8) && tree.Rebuild(false));
    CHECK(tree.UpdatePairs(began, ended) && ended.size() == 3 && began.size() == 1);
    CHECK(began[0].mFirst.mUserData == 99 && began[0].mSecond.mHandle == handles[49]);

    opc_object_info info;
    CHECK(tree.GetInfo(handles[0], info) && info.fat_bounds.max.x == 52.625f && info.categories == 8);
    DynamicTree moved = std::move(tree);
    CHECK(moved.Rebuild() && moved.Validate() && moved.GetStats().height >= 6 && moved.GetNbObjects() == 49);
    settings.margin = NAN;
    CHECK(!moved.Init(settings) && moved.GetNbObjects() == 49 && !DynamicTree(settings).Native());
}

int main() {
    BoxPruning();
    Sweeping();
    Tree();
    return report();
}
