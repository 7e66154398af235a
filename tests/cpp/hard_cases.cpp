// Inputs on which collision code tends to fail, each on all four tree kinds and graded by a brute force.

#include <limits.h>
#include <pthread.h>

#include <atomic>
#include <limits>
#include <thread>

#include "hard_pairs.h"
#include "hard_queries.h"

namespace {

// Runs one named step of a case.
void step(const std::string& name, const std::function<void()>& body) {
    const std::string outer = context;
    context += " " + name;
    body();
    context = outer;
}

// Cases: size and position. The right answer is the brute force's, at the usual margin.

// Nothing hard: proves that this program reads the API's conventions correctly.
void control() {
    checkProbes(ball(10), 3, 100);
    checkCrossingBalls(10, {0, 0, 0});
    const Matrix4x4 worldA = pose(7, {1, 2, 3}), worldB = pose(8, {6, -3, 5});
    checkPairs(ball(10), ball(8), 5, &worldA, &worldB);
}

// Half-unit queries on sloping ground made of eight triangles. The margin is at most 0.02.
void checkHugeTriangles(const Shapes& shapes) {
    for (int edge : {1000, 10000}) {
        context = "edge " + std::to_string(edge);
        Mesh ground = floorMesh(2, edge);
        ground.move([](Vec v) { return Vec{v.x, v.y, 0.3L * v.x + 0.1L * v.y}; });
        checkProbes(ground, 0.5, 300, shapes);
    }
}

// A small volume touches a very large triangle exactly when it would touch a small one there.
void huge_triangles_sphere_capsule() { checkHugeTriangles({kSphere, kCapsule}); }
void huge_triangles_ray_box() { checkHugeTriangles({kRay, kAabb, kObb, kPlanes}); }

// Scaling the whole scene changes no answer, because float precision is relative.
void tiny_scale_mesh_mesh() { checkCrossingBalls(1e-4L, {0, 0, 0}); }
void huge_scale_queries() { checkProbes(ball(1e5L), 3e4L, 100); }

// Moving the whole scene changes no answer beyond the margin, here about 0.2 (25 float steps).
const Vec kFarAway = {1e5L, -0.7e5L, 0.4e5L};
void far_from_origin_queries() {
    context = "radius 10";
    checkProbes(ball(10, kFarAway), 3, 100);
    context = "radius 1";  // Smaller than one step of a 16-bit grid that reaches back to the origin.
    checkProbes(ball(1, kFarAway), 1, 30);
}

// Cases: capsules

// A capsule gets the brute force's answer whichever way it points and whichever end comes first.
void capsule_any_direction() {
    const Mesh mesh = ball(10);
    Queries queries = probes(mesh, 3, 200, {kCapsule});
    for (size_t i = 0; i < queries.size(); i++) {
        if (i & 1) std::swap(queries[i].a.x, queries[i].b.x);
        if (i & 2) std::swap(queries[i].a.y, queries[i].b.y);
        if (i & 4) std::swap(queries[i].a.z, queries[i].b.z);
    }
    checkQueries(mesh, queries, 3);
}

// A thin capsule skewers the middle of a 10 cm triangle (in metres). The distance is zero, so it
// touches, although its ends and the triangle's edges are all several radii apart.
void capsule_through_small_triangle() {
    const Mesh mesh = floorMesh(4, 0.1L);
    Queries queries;
    for (udword i = 0; i < mesh.size(); i++) {
        const Tri t = mesh.tri(i);
        const Vec middle = (t[0] + t[1] + t[2]) * (1 / 3.0L), half = {0.005L, 0.002L, 0.05L};
        queries.push_back(capsuleQuery(middle - half, middle + half, 0.005L));
    }
    checkQueries(mesh, queries, 0.05L);
}

// A capsule whose ends coincide is a sphere.
void capsule_zero_length() {
    const Mesh mesh = ball(10);
    Queries queries = probes(mesh, 3, 300, {kSphere});
    for (Query& q : queries) q.shape = kCapsule;
    checkQueries(mesh, queries, 3);
}

// Cases: rays

// Requires a hit `distance` along the ray, within 0.1%. Any of the triangles there will do.
void expectHit(const Models& models, const Query& q, Real distance, bool culling) {
    Colliders colliders;
    colliders.closestHit = true;
    colliders.culling = culling;
    for (int k = 0; k < kKinds; k++) {
        const Answer answer = colliders.ask(models.kind[k], q);
        if (answer.ids.empty() || !(std::fabs(answer.distances[0] - distance) <= 1e-3L * distance))
            fault("ray slipped through", k);
    }
}

// A closed mesh has no gaps, so a ray aimed at an edge or a vertex hits one of the triangles that
// meet there, whichever way its direction rounds. This needs a watertight test; there is no margin.
void ray_shared_edges_and_vertices() {
    const Mesh mesh = ball(10);
    const Models models(mesh);
    Dice dice;
    for (udword i = 0; i < mesh.size(); i++)
        for (int n = 0; n < 12; n++) {
            const Tri t = mesh.tri(i);
            const bool atVertex = n < 6, fromOutside = n % 2 != 0;
            const Vec target = t[n % 3] + (t[(n + 1) % 3] - t[n % 3]) * (atVertex ? 0 : dice.next());
            const Vec from = wide(narrow(target * (fromOutside ? 3 : 0) + dice.inCube() * 3));
            context = atVertex ? "at a vertex" : "at an edge";
            expectHit(models, rayQuery(from, target - from), norm(target - from), fromOutside);
        }
}

// Rays along an axis, through the grid lines of a wall, run inside the faces of the tree's boxes.
// Every value is exact, so each one hits at distance 3. A zero may have either sign.
void ray_axis_parallel() {
    for (int axis = 0; axis < 3; axis++) {
        const auto turn = [=](Vec v) { return axis == 0 ? v : axis == 1 ? Vec{v.z, v.x, v.y} : Vec{v.y, v.z, v.x}; };
        Mesh wall = floorMesh(8, 1);
        wall.move(turn);
        const Models models(wall);
        for (Real x = -3; x <= 3; x += 0.5)
            for (Real y = -3; y <= 3; y += 0.5)
                for (Real zero : {0.0L, -0.0L})
                    for (Real length : {Real(FLT_MAX), 8.0L}) {
                        context = "from the front";
                        expectHit(models, rayQuery(turn({x, y, 3}), turn({zero, zero, -1}), length), 3, true);
                        context = "from behind";
                        expectHit(models, rayQuery(turn({x, y, -3}), turn({zero, zero, 1}), length), 3, false);
                    }
    }
}

// Cases: flat, degenerate and lopsided meshes

// Volumes slide along the inner edges of a floor, 0.01 above it and 0.01 into it. The seams add no
// contact to the first and take none from the second.
void floor_internal_edges() {
    Queries queries;
    for (Real x = -3; x <= 3; x += 0.25)
        for (Real y : {0.0L, x})
            for (Real z : {0.49L, 0.51L}) {
                queries.push_back(sphereQuery({x, y, z}, 0.5));
                queries.push_back(capsuleQuery({x, y, z}, {x, y, z + 1}, 0.5));
                for (Shape box : {kAabb, kObb}) queries.push_back(makeQuery(box, {x, y, z}, {0.5, 0.5, 0.5}, 0));
            }
    checkQueries(floorMesh(8, 1), queries, 0.5);
}

// Triangles in one plane touch exactly when their areas overlap. All coordinates are exact, and
// those that do not touch are at least 1/16 apart.
void coplanar_triangles() {
    const struct {
        const char* name;
        Tri other;
        bool touches;
    } layouts[] = {{"identical", {{{0, 0, 0}, {8, 0, 0}, {0, 8, 0}}}, true},
                   {"contained", {{{1, 1, 0}, {3, 1, 0}, {1, 3, 0}}}, true},
                   {"edges crossing", {{{5, 5, 0}, {-2, 5, 0}, {5, -2, 0}}}, true},
                   {"side by side", {{{8, 8, 0}, {1, 8, 0}, {8, 1, 0}}}, false},
                   {"parallel planes", {{{1, 1, 0.125}, {3, 1, 0.125}, {1, 3, 0.125}}}, false}};
    for (const auto& layout : layouts)
        for (Real slope : {0, 1}) {
            context = layout.name;
            Mesh a, b;  // Each has a distant second triangle, so that it gets a tree.
            a.add({0, 0, 0}, {8, 0, 0}, {0, 8, 0});
            a.add({20, 0, 0}, {21, 0, 0}, {20, 1, 0});
            b.add(layout.other[0], layout.other[1], layout.other[2]);
            b.add({0, 20, 0}, {1, 20, 0}, {0, 21, 0});
            for (Mesh* m : {&a, &b}) m->move([=](Vec v) { return Vec{v.x, v.y, v.z + 3 + slope * (v.x - v.y)}; });
            PairVerdicts verdicts;
            if (layout.touches) verdicts[Ids(0, 0)] = kMust;
            const Models first(a), second(b);
            for (int k = 0; k < kKinds; k++) {
                gradePairs(askPairs(&first.kind[k], &second.kind[k]), verdicts, k);
                gradePairs(askPairs(&second.kind[k], &first.kind[k]), verdicts, k);
            }
        }
}

// Points, segments with a doubled end, and three corners exactly in line.
Mesh zeroAreaMesh(uint64_t seed) {
    Dice dice{seed};
    const auto exact = [&](Real size) {
        const Vec v = dice.inCube() * (size * 16);
        return Vec{std::round(v.x), std::round(v.y), std::round(v.z)} * (1 / 16.0L);
    };
    Mesh mesh;
    for (int i = 0; i < 20; i++) {
        const Vec p = exact(4), q = exact(4), r = exact(4), s = exact(4), d = exact(2);
        mesh.add(p, p, p);
        mesh.add(q, q, q + d * 2);
        mesh.add(r, r + d * 2, r + d * 2);
        mesh.add(s - d, s, s + d);
    }
    return mesh;
}

// A triangle with no area is the segment or point that it covers: it touches what that touches.
void zero_area_queries() { checkProbes(zeroAreaMesh(1), 1, 200); }

// No plane separates 5000 copies of a triangle. Building must end, and whatever touches one copy
// touches each of them once.
void identical_triangles() {
    const Tri t = oneTriangle().tri(0);
    Mesh mesh;
    for (int i = 0; i < 5000; i++) mesh.add(t[0], t[1], t[2]);
    checkProbes(mesh, 1, 4);
    Mesh blades;
    for (Real x : {0.0L, 5.0L}) blades.add({x, 0, -1}, {x + 0.25L, 0, 1}, {x, 0.5, 1});
    checkPairs(mesh, blades, 1);
}

// Runs on a thread with the 64 KiB of stack that the library promises to need, or the least that the system allows.
void onSmallStack(std::function<void()> body) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::max<size_t>(64 * 1024, PTHREAD_STACK_MIN));
    pthread_t thread;
    const auto start = [](void* f) -> void* { return (*static_cast<std::function<void()>*>(f))(), nullptr; };
    if (pthread_create(&thread, &attributes, start, &body) != 0) return fault("could not start a thread");
    pthread_join(thread, nullptr);
}

// Builds, queries and frees a mesh of unit reach.
void checkOnSmallStack(const Mesh& mesh, udword rules) {
    onSmallStack([&] {
        Queries queries = probes(mesh, 0.25, 2, {kRay, kSphere, kAabb, kObb, kPlanes});
        queries.push_back(sphereQuery({0, 0, 0}, 0.3L));
        queries.push_back(capsuleQuery({0, 0, -1}, {0, 0, 1}, 0.3L));
        checkQueries(mesh, queries, 1, rules);
        Mesh blades;
        for (Real x : {-0.7L, 0.7L}) blades.add({x, -2, -2}, {x, 2, -2}, {x, 0, 2});
        checkPairs(mesh, blades, 1, nullptr, nullptr, rules);
    });
}

// Triangles halve in size towards the origin along all six half-axes. Splitting at the middle of
// each box gives about 180 levels. Depth changes no answer and must not overflow the stack.
void deep_tree_halving() {
    Mesh mesh;
    for (int level = 0; level < 60; level++)
        for (Real s : {std::ldexp(1.0L, -level), -std::ldexp(1.0L, -level)}) {
            mesh.add(Vec{1, 0, 0} * s, Vec{0.6L, 0.2L, 0} * s, Vec{0.6L, 0, 0.2L} * s);
            mesh.add(Vec{0, 1, 0} * s, Vec{0, 0.6L, 0.2L} * s, Vec{0.2L, 0.6L, 0} * s);
            mesh.add(Vec{0, 0, 1} * s, Vec{0.2L, 0, 0.6L} * s, Vec{0, 0.2L, 0.6L} * s);
        }
    checkOnSmallStack(mesh, kUsualRules);
    checkOnSmallStack(mesh, SPLIT_LARGEST_AXIS);
}

// Each split by area peels a few triangles off 36 orders of magnitude, and a crowd of the smallest lies below them all.
void deep_tree_by_area() {
    Mesh mesh;
    for (int i = 0; i < 100000; i++) {
        const Real size = std::pow(10.0L, 18 - std::min(i, 900) / 25.0L);
        mesh.add(Vec{1, 1, 1} * size, Vec{-1, -1, -1} * size, Vec{1, -1, 0} * size);
    }
    onSmallStack([&] {
        const Models models(mesh);
        for (int k = 0; k < kKinds; k++)
            if (Colliders().ask(models.kind[k], sphereQuery({0, 0, 0}, 1)).ids.size() != mesh.size())
                fault("a sphere at the centre missed a triangle", k);
    });
}

// Cases: models of one triangle, tree kinds, and changing models

// One triangle is a valid mesh and gets the brute force's answers from every collider.
void one_triangle_queries() { checkProbes(oneTriangle(), 1, 100); }

// That includes the mesh-mesh collider, on either side or on both.
void one_triangle_mesh_mesh() {
    const Mesh one = oneTriangle(), many = ball(1);
    Mesh upright;
    upright.add({0, 0, -1}, {0.25, 0, 1}, {0, 0.5, 1});
    const struct {
        const char* name;
        const Mesh &a, &b;
    } meetings[] = {
        {"one against many", one, many}, {"many against one", many, one}, {"one against one", one, upright}};
    for (const auto& m : meetings) {
        context = m.name;
        const PairVerdicts verdicts = judgePairs(m.a, m.b, marginFor(1, one.reach()));
        const Models first(m.a), second(m.b);
        for (int k = 0; k < kKinds; k++)
            step("", [&] { gradePairs(askPairs(&first.kind[k], &second.kind[k]), verdicts, k); });
    }
}

// It can also be refitted, queried without primitive tests, and rebuilt from a larger mesh.
void one_triangle_other_calls() {
    const Mesh one = oneTriangle(), many = ball(10);
    Models models(one);
    MeshInterface larger;
    describe(larger, many);
    for (int k = 0; k < kKinds; k++) {
        Model& model = models.kind[k];
        Colliders colliders;
        step("Refit", [&] {
            if (!model.Refit()) fault("Refit refused", k);
        });
        colliders.primitiveTests = false;
        for (const Query& q : probes(one, 1, 1, {kSphere, kCapsule, kAabb, kObb, kPlanes}))
            step(std::string(kShapeNames[q.shape]) + " without primitive tests",
                 [&] { checkOne(colliders, model, one, q, k, kNoMisses); });
        colliders.primitiveTests = true;
        step("rebuild", [&] {
            context = "rebuilt";
            if (!build(model, &larger, k)) return fault("Build refused", k);
            checkOne(colliders, model, many, sphereQuery({0, 0, 10}, 4), k, kExact);
        });
    }
}

// The tree kind is only a storage choice, so any two kinds give the same pairs.
void mixed_tree_kinds() {
    const Mesh a = ball(10), b = ball(10, {7, 4, 2}, 2);
    const PairVerdicts verdicts = judgePairs(a, b, marginFor(5, b.reach()));
    const Models first(a), second(b);
    for (int i = 0; i < kKinds; i++)
        for (int j = 0; j < kKinds; j++)
            if (i != j) gradePairs(askPairs(&first.kind[i], &second.kind[j]), verdicts, i);
}

// After Refit a model answers for the new vertices, even far outside its old quantisation range.
void refit_every_tree_kind() {
    Mesh mesh = ball(10);
    Models models(mesh);
    mesh.move([](Vec v) { return Vec{2 * v.x + 50, v.y + 0.3L * v.z, v.z - 40}; });
    for (int k = 0; k < kKinds; k++) {
        if (!models.kind[k].Refit()) {
            fault("Refit refused", k);
            continue;
        }
        Colliders colliders;
        for (const Query& q : probes(mesh, 3, 30)) checkOne(colliders, models.kind[k], mesh, q, k, kExact);
    }
}

// Cases: temporal coherence. A cache may add triangles to an all-contacts answer, never lose any.

const Shapes kFatCachedShapes = {kSphere, kCapsule, kAabb, kObb};

// A floor rises into a volume that stays still. Later queries must see it: after Refit, after Build, and in
// another model.
void cache_after_refit() {
    for (int k = 0; k < kKinds; k++)
        for (Shape shape : kFatCachedShapes) {
            Mesh mesh = floorMesh(8, 1);
            Models models(mesh);
            Model& model = models.kind[k];
            Dice dice;
            const Query q = queryAround(shape, {0.3L, 0.2L, 5}, 1, dice);
            Colliders colliders;
            colliders.coherent = true;
            checkOne(colliders, model, mesh, q, k, kNoMisses);
            mesh.move([](Vec v) { return v + Vec{0, 0, 5}; });
            if (!model.Refit()) fault("Refit refused", k);
            checkOne(colliders, model, mesh, q, k, kNoMisses);
            mesh.move([](Vec v) { return Vec{-v.x, v.y, v.z}; });
            if (!build(model, &models.source, k)) fault("Build refused", k);
            checkOne(colliders, model, mesh, q, k, kNoMisses);
            mesh.move([](Vec v) { return Vec{v.x, -v.y, v.z}; });
            const Models others(mesh);
            checkOne(colliders, others.kind[k], mesh, q, k, kNoMisses);
        }
}

// A volume clear of a floor grows, or swings one end, until it cuts the floor. It is no longer
// inside the cached volume, so the cached empty answer does not apply.
void cache_with_changing_volume() {
    const Mesh mesh = floorMesh(8, 1);
    const Models models(mesh);
    const Vec c = {0.3L, 0.2L, -2};
    const std::pair<Query, Query> changes[] = {
        {sphereQuery(c, 1), sphereQuery(c, 3)},
        {capsuleQuery(c, c + Vec{3, 0, 0}, 0.5), capsuleQuery(c, c + Vec{0, 0, 3}, 0.5)},
        {makeQuery(kAabb, c, {1, 1, 1}, 0), makeQuery(kAabb, c, {1, 1, 3}, 0)},
        {makeQuery(kObb, c, {1, 1, 1}, 0), makeQuery(kObb, c, {1, 1, 3}, 0)}};
    for (int k = 0; k < kKinds; k++)
        for (const auto& change : changes) {
            Colliders colliders;
            colliders.coherent = true;
            checkOne(colliders, models.kind[k], mesh, change.first, k, kNoMisses);
            checkOne(colliders, models.kind[k], mesh, change.second, k, kNoMisses);
        }
}

// Cases: limits, bad input and threads

// The sides of a prism standing on a floor. Every plane counts, however many there are.
void many_planes() {
    const Mesh mesh = floorMesh(16, 1);
    for (int count : {31, 32, 33, 40, 64, 100}) {
        Query q;
        q.shape = kPlanes;
        for (int i = 0; i < count; i++) {
            const Real angle = 2 * std::acos(-1.0L) * i / count;
            q.planes.push_back(Plane(float(std::cos(angle)), float(std::sin(angle)), 0, -3.3f));
        }
        context = std::to_string(count);
        step("planes", [&] { checkQueries(mesh, {q}, 3); });
    }
}

const std::pair<const char*, float> kNonFinite[] = {{"NaN", std::numeric_limits<float>::quiet_NaN()},
                                                    {"inf", std::numeric_limits<float>::infinity()}};

// Builds a mesh whose triangle `bad` is invalid. Unless Build refuses, that triangle is never
// reported and every other one gets the brute force's answer.
void checkBadTriangle(const Mesh& healthy, MeshInterface& source, udword bad, int kind, bool mayRefuse) {
    Model model;
    if (!build(model, &source, kind)) return mayRefuse ? void() : fault("Build refused", kind);
    const Tri t = healthy.tri(bad);
    Dice dice;
    Colliders colliders;
    for (int i = 0; i < 60; i++) {
        const Query q = queryAround(kAllShapes[i % 6], (t[0] + t[1] + t[2]) * (1 / 3.0L) + dice.inCube() * 2, 3, dice);
        std::vector<Verdict> verdicts = judgeAll(healthy, q, marginFor(3, healthy.reach()));
        verdicts[bad] = kMustNot;
        grade(colliders.ask(model, q), verdicts, q.shape, kind);
    }
    const Mesh other = ball(3, t[1], 2);
    const Models otherModels(other);
    for (const Ids& ids : askPairs(&model, &otherModels.kind[kind]).pairs)
        if (ids.first == bad) fault("mesh-mesh false pair", kind);
}

// A triangle with a NaN or infinite corner has no position, so nothing touches it. The rest of the
// mesh still collides: ODE ignores Build's result, so a refusal would let bodies fall through.
void non_finite_vertices() {
    const Mesh healthy = ball(10);
    for (const auto& value : kNonFinite)
        for (int k = 0; k < kKinds; k++) {
            Mesh mesh = healthy;
            mesh.verts[mesh.tris[40].mVRef[0]].x = value.second;
            MeshInterface source;
            describe(source, mesh);
            context = value.first;
            step("", [&] { checkBadTriangle(healthy, source, 40, k, false); });
        }
}

// Nor has a triangle that names a vertex past the declared count. The array holds one spare
// vertex, so that reading just past the end shows up as a wrong answer.
void index_out_of_range() {
    const Mesh healthy = ball(10);
    const udword count = udword(healthy.verts.size());
    for (udword index : {count, udword(0x0fffffff), udword(0xffffffff)})
        for (int k = 0; k < kKinds; k++) {
            Mesh mesh = healthy;
            mesh.verts.push_back(healthy.verts[mesh.tris[40].mVRef[0]]);
            mesh.tris[40].mVRef[0] = index;
            MeshInterface source;
            describe(source, mesh);
            source.SetNbVertices(count);
            context = index == count ? "one past the end" : "far past the end";
            step("", [&] { checkBadTriangle(healthy, source, 40, k, true); });
        }
}

// A query with a NaN or infinite position, or a NaN size, is refused or touches nothing.
void non_finite_queries() {
    const Mesh mesh = ball(10);
    const Models models(mesh);
    const std::vector<Verdict> nothing(mesh.size(), kMustNot);
    for (const auto& value : kNonFinite)
        for (int k = 0; k < kKinds; k++) {
            context = value.first;
            for (Shape shape : kAllShapes)
                step(kShapeNames[shape], [&] {
                    Dice dice;
                    Query position = queryAround(shape, {0, 0, 9.7L}, 3, dice), size = position;
                    position.a.x = value.second;
                    size.size = size.b.x = value.second;
                    if (shape == kPlanes) position.planes[0].d = size.planes[0].n.x = value.second;
                    Colliders colliders;
                    grade(colliders.ask(models.kind[k], position), nothing, shape, k, kNoInventions);
                    const Answer sized = colliders.ask(models.kind[k], size);  // If infinite, it need only return.
                    if (std::isnan(value.second)) grade(sized, nothing, shape, k, kNoInventions);
                });
            step("mesh-mesh", [&] {
                const Matrix4x4 world = pose(7, {value.second, 0, 0});
                if (askPairs(&models.kind[k], &models.kind[k], &world).contact) fault("mesh-mesh false pair", k);
            });
        }
}

// A null pointer where data is needed is refused or gives no contact. A null ray destination is
// legal and still gives the contact status.
void null_pointers() {
    const Mesh mesh = ball(10);
    const Models models(mesh);
    for (int k = 0; k < kKinds; k++) {
        const Model& good = models.kind[k];
        step("Build", [&] {
            Model model;
            MeshInterface source;
            source.SetNbTriangles(2);
            source.SetNbVertices(4);
            if (source.SetPointers(nullptr, nullptr)) fault("SetPointers accepted null arrays");
            if (build(model, &source, k) || build(model, nullptr, k)) fault("Build accepted no mesh", k);
        });
        step("null model", [&] {
            if (askPairs(&good, nullptr).contact || askPairs(nullptr, &good).contact) fault("null model touched", k);
        });
        step("null planes", [&] {
            PlanesCollider collider;
            PlanesCache cache;
            if (collider.Collide(cache, static_cast<const Plane*>(nullptr), 6, good) && collider.GetContactStatus())
                fault("null planes touched", k);
        });
        step("null ray destination", [&] {
            RayCollider collider;
            collider.SetDestination(nullptr);
            const Tri t = mesh.tri(0);
            const Vec out = unit(t[0] + t[1] + t[2]);
            if (!collider.Collide(Ray(narrow(out * 20), narrow(out * -1)), good) || !collider.GetContactStatus())
                fault("ray without a destination missed", k);
        });
    }
}

// A model that was never built holds nothing: queries are refused or find no contact, and Refit
// is refused. Giving it a mesh interface does not build it.
void unbuilt_model() {
    const Mesh mesh = ball(10);
    const Models models(mesh);
    for (bool hasInterface : {false, true}) {
        context = hasInterface ? "with an interface" : "fresh";
        Model model;
        if (hasInterface) model.SetMeshInterface(&models.source);
        for (const Query& q : probes(mesh, 3, 1))
            step("query", [&] {
                if (Colliders().ask(model, q).contact) fault("query touched");
            });
        step("mesh-mesh", [&] {
            if (askPairs(&model, &models.kind[0]).contact) fault("mesh-mesh touched");
        });
        step("Refit", [&] {
            if (model.Refit()) fault("Refit accepted");
        });
    }
}

// Queries only read a model, so eight threads with their own colliders get the answers that one
// thread gets. The vertices are doubles, which need converting somewhere on every fetch.
void threads_shared_double_model() {
    const Mesh mesh = ball(10);
    std::vector<double> doubles;
    for (const Point& p : mesh.verts) doubles.insert(doubles.end(), {p.x, p.y, p.z});
    MeshInterface source;
    describe(source, mesh);
    source.SetPointers(mesh.tris.data(), reinterpret_cast<const Point*>(doubles.data()));
    source.SetStrides(sizeof(IndexedTriangle), 3 * sizeof(double));
    source.SetSingle(false);
    const Queries queries = probes(mesh, 3, 50);
    const Matrix4x4 world = pose(7, {6, -3, 5});
    for (int k = 0; k < kKinds; k++) {
        Model model;
        if (!build(model, &source, k)) return fault("Build refused", k);
        Colliders alone;
        std::vector<Answer> expected;
        for (const Query& q : queries) {
            expected.push_back(alone.ask(model, q));
            grade(expected.back(), judgeAll(mesh, q, marginFor(3, mesh.reach())), q.shape, k);
        }
        const PairAnswer expectedPairs = askPairs(&model, &model, &world);
        std::atomic<int> different(0);
        std::vector<std::thread> threads;
        for (int t = 0; t < 8; t++)
            threads.emplace_back([&] {
                Colliders mine;
                for (int round = 0; round < 3; round++) {
                    for (size_t i = 0; i < queries.size(); i++)
                        different += mine.ask(model, queries[i]).ids != expected[i].ids;
                    different += askPairs(&model, &model, &world).pairs != expectedPairs.pairs;
                }
            });
        for (std::thread& t : threads) t.join();
        if (different) fault("threads got different answers", k);
    }
}

}  // namespace

#define CASE(run) (faults = 0, context = #run, run(), record(faults == 0, #run, __FILE__, __LINE__))

int main() {
    CASE(control);
    CASE(huge_triangles_sphere_capsule);
    CASE(huge_triangles_ray_box);
    CASE(tiny_scale_mesh_mesh);
    CASE(huge_scale_queries);
    CASE(far_from_origin_queries);
    CASE(capsule_any_direction);
    CASE(capsule_through_small_triangle);
    CASE(capsule_zero_length);
    CASE(ray_shared_edges_and_vertices);
    CASE(ray_axis_parallel);
    CASE(floor_internal_edges);
    CASE(coplanar_triangles);
    CASE(zero_area_queries);
    CASE(identical_triangles);
    CASE(deep_tree_halving);
    CASE(deep_tree_by_area);
    CASE(one_triangle_queries);
    CASE(one_triangle_mesh_mesh);
    CASE(one_triangle_other_calls);
    CASE(mixed_tree_kinds);
    CASE(refit_every_tree_kind);
    CASE(cache_after_refit);
    CASE(cache_with_changing_volume);
    CASE(many_planes);
    CASE(non_finite_vertices);
    CASE(index_out_of_range);
    CASE(non_finite_queries);
    CASE(null_pointers);
    CASE(unbuilt_model);
    CASE(threads_shared_double_model);
    return report();
}
