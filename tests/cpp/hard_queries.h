// Grades queries against one mesh. A triangle must be reported, must not be, or is within the margin of touching:
// 0.001 of the query's size, and 16 float steps of the mesh's largest coordinate.

#ifndef OPCODE_TESTS_HARD_QUERIES_H
#define OPCODE_TESTS_HARD_QUERIES_H

#include "hard_meshes.h"

namespace {

enum Shape { kRay, kSphere, kCapsule, kAabb, kObb, kPlanes };
const char* const kShapeNames[] = {"ray", "sphere", "capsule", "aabb", "obb", "planes"};
typedef std::vector<Shape> Shapes;
const Shapes kAllShapes = {kRay, kSphere, kCapsule, kAabb, kObb, kPlanes};

struct Query {
    Shape shape = kSphere;
    Point a = Point(0, 0, 0);  // Ray origin, first capsule end, or centre.
    Point b = Point(0, 0, 0);  // Ray direction, second capsule end, or box extents.
    float size = 0;            // Radius, or the length of a ray (FLT_MAX for a half-line).
    Point axes[3] = {Point(1, 0, 0), Point(0, 1, 0), Point(0, 0, 1)};
    std::vector<Plane> planes;
};
typedef std::vector<Query> Queries;

Query makeQuery(Shape shape, Vec a, Vec b, Real size) {
    Query q;
    q.shape = shape;
    q.a = narrow(a);
    q.b = narrow(b);
    q.size = float(size);
    return q;
}
Query rayQuery(Vec from, Vec direction, Real length = FLT_MAX) {
    return makeQuery(kRay, from, unit(direction), length);
}
Query sphereQuery(Vec centre, Real radius) { return makeQuery(kSphere, centre, centre, radius); }
Query capsuleQuery(Vec p, Vec q, Real radius) { return makeQuery(kCapsule, p, q, radius); }

std::vector<HalfSpace> sidesOf(const Query& q) {
    std::vector<HalfSpace> sides;
    for (const Plane& p : q.planes) sides.push_back({wide(p.n), p.d});
    const Real extents[3] = {q.b.x, q.b.y, q.b.z};
    for (int i = 0; i < 3 && q.shape != kPlanes; i++)
        for (int sign : {-1, 1}) {
            const Vec n = wide(q.axes[i]) * sign;
            sides.push_back({n, -dot(n, wide(q.a)) - extents[i]});
        }
    return sides;
}

// A query of the given shape and rough size, in a random attitude, that contains `centre`.
Query queryAround(Shape shape, Vec centre, Real size, Dice& dice) {
    const std::array<Vec, 3> axes = dice.axes();
    const Real radius = size * dice.between(0.4L, 1);
    if (shape == kRay) return rayQuery(centre - axes[0] * (2 * size), axes[0], dice.next() < 0.5 ? FLT_MAX : 4 * size);
    if (shape == kSphere) return sphereQuery(centre, radius);
    if (shape == kCapsule) {  // Towards +x +y +z; capsule_any_direction covers the other octants.
        const Vec half = Vec{std::fabs(axes[0].x), std::fabs(axes[0].y), std::fabs(axes[0].z)} * size;
        return capsuleQuery(centre - half, centre + half, radius / 2);
    }
    Query q = makeQuery(kObb, centre, Vec{radius, 0.7L * size, 0.5L * size}, 0);
    for (int i = 0; i < 3 && shape != kAabb; i++) q.axes[i] = narrow(axes[i]);
    if (shape == kPlanes) {
        for (const HalfSpace& s : sidesOf(q))
            q.planes.push_back(Plane(float(s.n.x), float(s.n.y), float(s.n.z), float(s.d)));
    }
    q.shape = shape;
    return q;
}

// `count` queries of each shape scattered close to the surface; some touch it and some do not.
Queries probes(const Mesh& mesh, Real size, int count, const Shapes& shapes = kAllShapes) {
    Dice dice;
    Queries queries;
    for (int i = 0; i < count; i++)
        for (Shape shape : shapes) {
            const Tri t = mesh.tri(udword(dice.next() * mesh.size()));
            const Real u = dice.next(), v = dice.next() * (1 - u);
            const Vec spot = t[0] + (t[1] - t[0]) * u + (t[2] - t[0]) * v;
            queries.push_back(queryAround(shape, spot + dice.inCube() * size, size, dice));
        }
    return queries;
}

Verdict judge(const Query& q, const Tri& t, Real margin) {
    const Vec a = wide(q.a), b = wide(q.b);
    if (!std::isfinite(norm(t[0]) + norm(t[1]) + norm(t[2]))) return kMustNot;
    if (q.shape == kRay) {
        const Real beyond = 2 * std::max({norm(t[0] - a), norm(t[1] - a), norm(t[2] - a)});
        const Vec end = a + b * std::min<Real>(q.size, beyond);
        if (pierces(a, end, t, margin)) return kMust;
        return segmentToTriangle(a, end, t) > margin ? kMustNot : kEither;
    }
    if (q.shape == kSphere || q.shape == kCapsule) {
        const Real gap = segmentToTriangle(a, q.shape == kSphere ? a : b, t) - q.size;
        return gap < -margin ? kMust : gap > margin ? kMustNot : kEither;
    }
    const std::vector<HalfSpace> sides = sidesOf(q);
    if (survivesClipping(t, sides, -margin)) return kMust;
    if (q.shape != kPlanes) return survivesClipping(t, sides, margin) ? kEither : kMustNot;
    // The planes collider is conservative: it need only reject what one plane excludes by itself.
    for (const HalfSpace& s : sides)
        if (!survivesClipping(t, {s}, margin)) return kMustNot;
    return kEither;
}

struct Answer {
    bool accepted = false, contact = false;
    std::vector<udword> ids;
    std::vector<float> distances;  // Rays only, one for each id.
};

// One collider and one cache for each shape, kept from query to query.
struct Colliders {
    bool firstContact = false, coherent = false, primitiveTests = true, closestHit = false, culling = false;
    RayCollider ray;
    udword rayCache = 0xffffffffu;
    SphereCollider sphere;
    SphereCache sphereCache;
    LSSCollider capsule;
    LSSCache capsuleCache;
    AABBCollider aabb;
    AABBCache aabbCache;
    OBBCollider obb;
    OBBCache obbCache;
    PlanesCollider planes;
    PlanesCache planesCache;
    CollisionFaces faces;

    Answer ask(const Model& model, const Query& q) {
        if (q.shape == kRay) return askRay(model, q);
        VolumeCollider* const all[] = {nullptr, &sphere, &capsule, &aabb, &obb, &planes};
        VolumeCollider& collider = *all[q.shape];
        collider.SetFirstContact(firstContact);
        collider.SetTemporalCoherence(coherent);
        collider.SetPrimitiveTests(primitiveTests);
        Answer answer;
        answer.accepted = collideVolume(model, q);
        if (!answer.accepted) return answer;
        answer.contact = collider.GetContactStatus() != 0;
        const udword* touched = collider.GetTouchedPrimitives();
        answer.ids.assign(touched, touched + collider.GetNbTouchedPrimitives());
        return answer;
    }

private:
    Answer askRay(const Model& model, const Query& q) {
        ray.SetFirstContact(firstContact);
        ray.SetTemporalCoherence(coherent && firstContact);
        ray.SetClosestHit(closestHit);
        ray.SetCulling(culling);
        ray.SetMaxDist(q.size);
        ray.SetDestination(&faces);
        Answer answer;
        answer.accepted = ray.Collide(Ray(q.a, q.b), model, nullptr, &rayCache);
        if (!answer.accepted) return answer;
        answer.contact = ray.GetContactStatus() != 0;
        for (udword i = 0; i < faces.GetNbFaces(); i++) {
            answer.ids.push_back(faces.GetFaces()[i].mFaceID);
            answer.distances.push_back(faces.GetFaces()[i].mDistance);
        }
        return answer;
    }

    bool collideVolume(const Model& model, const Query& q) {
        if (q.shape == kSphere) return sphere.Collide(sphereCache, Sphere(q.a, q.size), model);
        if (q.shape == kCapsule) return capsule.Collide(capsuleCache, LSS(Segment(q.a, q.b), q.size), model);
        if (q.shape == kPlanes) return planes.Collide(planesCache, q.planes.data(), udword(q.planes.size()), model);
        if (q.shape == kAabb) {
            CollisionAABB box;
            box.mCenter = q.a;
            box.mExtents = q.b;
            return aabb.Collide(aabbCache, box, model);
        }
        Matrix3x3 rotation;  // Its rows are the axes of the box.
        for (int i = 0; i < 3; i++) {
            rotation.m[i][0] = q.axes[i].x;
            rotation.m[i][1] = q.axes[i].y;
            rotation.m[i][2] = q.axes[i].z;
        }
        return obb.Collide(obbCache, OBB(q.a, q.b, rotation), model);
    }
};

enum Rule {
    kExact,        // Everything that touches and nothing that does not.
    kNoMisses,     // Extra triangles are allowed, as with fat caches.
    kFirstOnly,    // Something that touches, if anything does.
    kNoInventions  // Bad input: refusing or staying silent is allowed.
};

std::vector<Verdict> judgeAll(const Mesh& mesh, const Query& q, Real margin) {
    std::vector<Verdict> verdicts;
    for (udword i = 0; i < mesh.size(); i++) verdicts.push_back(judge(q, mesh.tri(i), margin));
    return verdicts;
}

void grade(const Answer& answer, const std::vector<Verdict>& verdicts, Shape shape, int kind, Rule rule = kExact) {
    const std::string name = kShapeNames[shape];
    if (!answer.accepted) {
        if (rule != kNoInventions) fault(name + " refused", kind);
        return;
    }
    if (answer.contact == answer.ids.empty()) fault(name + " status disagrees with its list", kind);
    std::vector<bool> seen(verdicts.size());
    for (udword id : answer.ids) {
        if (id >= verdicts.size()) {
            fault(name + " reported a triangle that does not exist", kind);
            continue;
        }
        if (seen[id]) fault(name + " reported a triangle twice", kind);
        if (verdicts[id] == kMustNot && rule != kNoMisses) fault(name + " false contact", kind);
        seen[id] = true;
    }
    if (rule == kNoInventions || (rule == kFirstOnly && answer.contact)) return;
    for (size_t i = 0; i < verdicts.size(); i++)
        if (verdicts[i] == kMust && !seen[i]) fault(name + " missed", kind);
}

// Each hit point must be within the margin of its triangle; closest-hit mode must give the nearest.
void gradeRayDistances(const Answer& all, const Mesh& mesh, const Model& model, const Query& q, Real margin, int kind) {
    for (size_t i = 0; i < all.ids.size(); i++) {
        const Vec hit = wide(q.a) + wide(q.b) * all.distances[i];
        if (all.ids[i] < mesh.size() && !(segmentToTriangle(hit, hit, mesh.tri(all.ids[i])) <= margin))
            fault("ray distance wrong", kind);
    }
    if (all.ids.empty()) return;
    Colliders colliders;
    colliders.closestHit = true;
    const Answer one = colliders.ask(model, q);
    const float nearest = *std::min_element(all.distances.begin(), all.distances.end());
    if (one.ids.size() != 1 || !(std::fabs(one.distances[0] - nearest) <= margin)) fault("ray closest hit wrong", kind);
}

void checkQueries(const Mesh& mesh, const Queries& queries, Real size, udword rules = kUsualRules) {
    const Models models(mesh, rules);
    const Real margin = marginFor(size, mesh.reach());
    Colliders colliders;
    long required = 0;
    for (const Query& q : queries) {
        const std::vector<Verdict> verdicts = judgeAll(mesh, q, margin);
        required += std::count(verdicts.begin(), verdicts.end(), kMust);
        for (int k = 0; k < kKinds; k++) {
            const Answer answer = colliders.ask(models.kind[k], q);
            grade(answer, verdicts, q.shape, k);
            if (q.shape == kRay) gradeRayDistances(answer, mesh, models.kind[k], q, margin, k);
        }
    }
    if (required == 0) fault("the case itself is broken: no contact is required");
}

void checkProbes(const Mesh& mesh, Real size, int count, const Shapes& shapes = kAllShapes) {
    checkQueries(mesh, probes(mesh, size, count, shapes), size);
}

// Grades one query against one model, for cases that manage their own models and caches.
void checkOne(Colliders& colliders, const Model& model, const Mesh& mesh, const Query& q, int kind, Rule rule) {
    grade(colliders.ask(model, q), judgeAll(mesh, q, marginFor(1, mesh.reach())), q.shape, kind, rule);
}

}  // namespace

#endif
