// Inputs on which the original OPCODE crashes or drops contacts. Each is held against a harmless input of the same
// geometry, such as contacts.cpp compares with stock ODE. To try one on stock ODE, link with that and name the case.
#include <string>

#include "../../capi-tests/check.h"
#include "shapes.h"

using namespace ode_test;

namespace {

constexpr int POSES = 200;

// A mesh, in which the plain scene's point p is at p * scale + offset.
struct Scene {
    Mesh mesh;
    float scale;
    Vec offset;
    int copies;  // Of each triangle.
};

Scene as_it_is(const Mesh& mesh) { return {mesh, 1, {0, 0, 0}, 1}; }

Scene moved(Mesh mesh, float scale, Vec offset) {
    for (Vec& vertex : mesh.vertices) vertex = vertex * scale + offset;
    return {mesh, scale, offset, 1};
}

// To a 64th, so that the scenes here are scaled and moved without rounding.
Vec snapped(Vec v) { return Vec{std::round(v.x * 64), std::round(v.y * 64), std::round(v.z * 64)} * (1.0f / 64); }

Mesh hills() {
    Mesh mesh = terrain(800);
    for (Vec& vertex : mesh.vertices) vertex = snapped(vertex);
    return mesh;
}

struct Outcome {
    Touch touch;
    int offered;  // How many triangles ODE was given to test, for the kinds that have a callback.
};

int offered;

int count_triangle(dGeomID, dGeomID, int) { return ++offered; }

std::vector<Outcome> collide(const Scene& scene, Kind kind, const std::vector<Pose>& poses) {
    const Shapes shapes(scene.scale);
    const Trimesh data(scene.mesh);
    const Geom ground(data.create_geom()), geom(shapes.create(kind));
    dGeomTriMeshSetCallback(ground.get(), count_triangle);
    std::vector<Outcome> outcomes;
    for (Pose pose : poses) {
        pose.origin = pose.origin * scene.scale + scene.offset;
        move(geom.get(), pose);
        offered = 0;
        const Touch found = touch(ground.get(), geom.get());
        outcomes.push_back({found, offered / scene.copies});
    }
    return outcomes;
}

// ODE must be offered the same triangles, and agree on whether a geom touches, unless it only grazes.
void expect_same(const char* title, const Scene& plain, const Scene& hard) {
    Random random(9);
    std::vector<Pose> poses;
    for (int i = 0; i < POSES; ++i) {
        poses.push_back(pose_near(plain.mesh, 1.5f, random));
        poses.back().origin = snapped(poses.back().origin);
    }
    for (Kind kind : KINDS) {
        const std::vector<Outcome> expected = collide(plain, kind, poses), found = collide(hard, kind, poses);
        int touching = 0, wrong = 0;
        for (size_t i = 0; i < poses.size(); ++i) {
            touching += expected[i].touch.contacts > 0;
            // A sphere is padded by a few float steps, which are long in a far mesh.
            const int extra = found[i].offered - expected[i].offered;
            const bool same_offer = extra == 0 || (extra > 0 && kind == Kind::Sphere);
            const bool lost = expected[i].touch.deepest > 0.05 && !found[i].touch.contacts;
            const bool invented = found[i].touch.deepest > 0.05 * hard.scale && !expected[i].touch.contacts;
            // ODE's own test of a capsule and a triangle has absolute tolerances.
            wrong += !same_offer || (kind != Kind::Capsule && (lost || invented));
        }
        if (!CHECK(touching > POSES / 10 && wrong == 0))
            printf("%s, %s: %d poses touch, and %d are wrong\n", title, name_of(kind), touching, wrong);
    }
}

void one_triangle() {
    Mesh one;
    one.vertices = {{0, 0, 0}, {0, 0.5f, 6}, {6, 0, 0}};
    one.add_triangle(0, 1, 2);
    Scene twice = as_it_is(one);
    twice.mesh.add_triangle(0, 1, 2);
    twice.copies = 2;
    expect_same("one triangle", twice, as_it_is(one));
}

// The broken triangles come first, in the middle and last, as a tree's bounds may start from any of them.
void stray_nan() {
    const Mesh plain = hills();
    for (size_t at : {size_t(0), plain.triangles.size() / 2, plain.triangles.size()}) {
        Mesh broken = plain;
        broken.vertices.push_back({NAN, NAN, NAN});
        broken.triangles.insert(broken.triangles.begin() + long(at), Face{{uint32_t(plain.vertices.size()), 0, 1}});
        expect_same("a NaN vertex", as_it_is(plain), as_it_is(broken));
    }
}

void tiny_mesh() { expect_same("a tiny mesh", as_it_is(hills()), moved(hills(), 1.0f / 65536, {0, 0, 0})); }

void far_mesh() { expect_same("a far mesh", as_it_is(hills()), moved(hills(), 1, {1e5f, -1e5f, 1e5f})); }

// Steep rays through the corners and edges of triangles, away from the border.
void rays_through_seams() {
    const uint32_t cells = 20;
    const Mesh mesh = height_field(cells, [](float x, float z) { return 0.3f * std::sin(x) * std::cos(z); });
    const Trimesh data(mesh);
    const Geom ground(data.create_geom()), ray(dCreateRay(nullptr, 20));
    Random random(4);
    int missed = 0;
    for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
        for (float along : {0.0f, 0.3f, 0.5f}) {
            const Vec target = mesh.point_on(triangle, along, 0), back = Vec{0, 5, 0} + random.in_ball() * 2;
            if (std::min(target.x, target.z) < 1 || std::max(target.x, target.z) > cells - 1) continue;
            place(ray.get(), facing(target + back, -back, {1, 0, 0}));
            missed += !touch(ground.get(), ray.get()).contacts;
        }
    if (!CHECK(missed == 0)) printf("%d rays pass between triangles\n", missed);
}

// With temporal coherence, and nothing to clear the caches: the ground rises to a geom, and a sphere grows.
void stale_caches() {
    const Shapes shapes;
    const Mesh floor = flat_ground(20);
    for (Kind kind : SOLIDS) {
        Trimesh data(floor);
        const Geom ground(data.create_geom()), geom(shapes.create(kind));
        set_coherence(ground.get(), true);
        data.deform(height_field(20, [](float, float) { return -5.0f; }).vertices);
        place(geom.get(), upright_at({10.2f, 0.45f, 10.3f}));
        CHECK(touch(ground.get(), geom.get()).contacts == 0);
        data.deform(floor.vertices);
        const Touch cached = touch(ground.get(), geom.get());
        dGeomTriMeshClearTCCache(ground.get());
        CHECK(cached.contacts > 0 && cached == touch(ground.get(), geom.get()));
        dGeomTriMeshClearTCCache(ground.get());
    }

    const Trimesh data(floor);
    const Geom ground(data.create_geom()), sphere(dCreateSphere(nullptr, 0.5));
    place(sphere.get(), upright_at({10.2f, 0.25f, 10.3f}));
    set_coherence(ground.get(), true);
    touch(ground.get(), sphere.get());
    dGeomSphereSetRadius(sphere.get(), 4);
    const Touch cached = touch(ground.get(), sphere.get());
    dGeomTriMeshClearTCCache(ground.get());
    set_coherence(ground.get(), false);
    CHECK(cached.contacts > 0 && cached == touch(ground.get(), sphere.get()));
}

}  // namespace

int main(int argc, char** argv) {
    const OdeLibrary ode;
    const struct {
        std::string name;
        void (*run)();
    } cases[] = {{"one_triangle", one_triangle}, {"stray_nan", stray_nan},
                 {"tiny_mesh", tiny_mesh},       {"far_mesh", far_mesh},
                 {"seams", rays_through_seams},  {"stale_caches", stale_caches}};
    for (const auto& hard : cases)
        if (argc < 2 || hard.name == argv[1]) hard.run();
    return report();
}
