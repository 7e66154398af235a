// Every kind of geom against a trimesh, through ODE's public interface, gets the contacts that it gets on stock ODE.
#include <functional>

#include "ledger.h"
#include "shapes.h"

using namespace ode_test;

namespace {

constexpr int PATHS = 40, STEPS = 8;

// What the callbacks were told during one query.
struct Heard {
    double triangles, listed, ray_coordinates, merges;
} heard;

int accept_even(dGeomID, dGeomID, int triangle) {
    heard.triangles += triangle + 1;
    return triangle % 2 == 0;
}

void hear_list(dGeomID, dGeomID, const int* triangles, int count) {
    for (int i = 0; i < count; ++i) heard.listed += triangles[i] + 1;
}

int accept_near_corner(dGeomID, dGeomID, int, dReal u, dReal v) {
    heard.ray_coordinates += u + 2 * v;
    return u + v < 0.75;
}

int merge_to_highest(dGeomID, int first, int second) {
    ++heard.merges;
    return std::max(first, second);
}

// The figures of one query.
enum Column { TOUCHES, DEEPEST, CONTACTS, TRIANGLES, ASKED, LISTED, RAY_COORDINATES, MERGES, COLUMNS };

void add_row(Figures& figures, Kind kind, const Touch& found) {
    // ODE merges the near contacts of other kinds, and which of them survive depends on their order.
    const bool unmerged = kind == Kind::Ray || kind == Kind::Plane || kind == Kind::Sphere;
    // For a sphere, the original lists triangles that are only near.
    const bool exact_list = kind != Kind::Sphere;
    double row[COLUMNS] = {};
    row[TOUCHES] = found.contacts > 0;
    row[DEEPEST] = found.deepest;
    row[RAY_COORDINATES] = heard.ray_coordinates;
    row[ASKED] = exact_list ? heard.triangles : heard.triangles - heard.listed;
    row[LISTED] = exact_list ? heard.listed : 0;
    if (unmerged) {
        row[CONTACTS] = found.contacts;
        row[TRIANGLES] = found.triangles;
        row[MERGES] = heard.merges;
    }
    figures.insert(figures.end(), row, row + COLUMNS);
}

void expect_same(const std::string& title, const Figures& stock, const Figures& ours) {
    const size_t rows = ours.size() / COLUMNS;
    size_t touching = 0, differing = 0;
    for (size_t row = 0; row < rows; ++row) {
        const double *expected = &stock[row * COLUMNS], *found = &ours[row * COLUMNS];
        touching += expected[TOUCHES] != 0;
        const auto apart = std::mismatch(expected, expected + COLUMNS, found, [](double a, double b) {
            return std::fabs(a - b) < 2e-3;
        });
        if (apart.first == expected + COLUMNS) continue;
        if (++differing <= 3)
            printf("%s, query %zu, column %d: %g on stock ODE, %g on ours\n", title.c_str(), row,
                   int(apart.first - expected), *apart.first, *apart.second);
    }
    // A triangle that only grazes is in or out by rounding.
    if (!CHECK(differing <= rows / 100 && touching >= rows / 10))
        printf("%s: of %zu queries, %zu touch and %zu differ\n", title.c_str(), rows, touching, differing);
}

struct Variant {
    const char* name;
    Trimesh::Vertices vertices;
    bool coherent, deforming;
    std::function<void(dGeomID mesh, dGeomID geom)> prepare;
};

std::vector<Vec> rippled(std::vector<Vec> vertices, int frame) {
    for (Vec& vertex : vertices) vertex.y += 0.8f * std::sin(0.4f * vertex.x + float(frame));
    return vertices;
}

// Slides the geom along short paths, with steps so small that a coherent cache serves some of them.
Figures collide(const Mesh& mesh, Kind kind, const Variant& variant) {
    const Shapes shapes;
    Trimesh data(mesh, variant.vertices);
    const Geom ground(data.create_geom()), geom(shapes.create(kind));
    Random random(3);
    const Pose frame = random.pose_at({30, -20, 10});
    place(ground.get(), frame);
    set_coherence(ground.get(), variant.coherent);
    if (variant.prepare) variant.prepare(ground.get(), geom.get());

    Figures figures;
    for (int path = 0; path < PATHS; ++path) {
        if (variant.deforming) {
            data.deform(rippled(mesh.vertices, path));
            dGeomTriMeshClearTCCache(ground.get());
        }
        Pose pose = pose_near(mesh, 1.5f, random);
        const Vec stride = random.direction() * 0.02f;
        for (int step = 0; step < STEPS; ++step, pose.origin = pose.origin + stride) {
            move(geom.get(), carried(frame, pose));
            heard = Heard();
            add_row(figures, kind, touch(ground.get(), geom.get()));
        }
    }
    return figures;
}

void set_callbacks(dGeomID mesh, dGeomID) {
    dGeomTriMeshSetCallback(mesh, accept_even);
    dGeomTriMeshSetArrayCallback(mesh, hear_list);
    dGeomTriMeshSetRayCallback(mesh, accept_near_corner);
}

void merge_contacts(dGeomID mesh, dGeomID) {
    int how = dGeomColliderMergeContactsValue_Full, size = sizeof how;
    dGeomLowLevelControl(mesh, dGeomColliderControlClass, dGeomColliderSetMergeSphereContactsControlCode, &how, &size);
    dGeomTriMeshSetTriMergeCallback(mesh, merge_to_highest);
}

void preprocess(dGeomID mesh, dGeomID) {
    dGeomTriMeshDataPreprocess2(dGeomTriMeshGetData(mesh), 1u << dTRIDATAPREPROCESS_BUILD_CONCAVE_EDGES, nullptr);
}

void compare_on(Ledger& ledger, const std::string& mesh_name, const Mesh& mesh) {
    const auto compare = [&](Kind kind, const Variant& variant) {
        const std::string title = std::string(name_of(kind)) + " on " + mesh_name + ", " + variant.name;
        const Figures figures = collide(mesh, kind, variant);
        ledger.enter(title, figures, [&](const Figures& stock) { expect_same(title, stock, figures); });
    };
    const Variant variants[] = {
        {"float vertices", Trimesh::Floats, false, false, nullptr},
        {"double vertices", Trimesh::Doubles, false, false, nullptr},
        {"coherent", Trimesh::Floats, true, false, nullptr},
        {"deforming", Trimesh::Floats, false, true, nullptr},
        {"deforming doubles, coherent", Trimesh::Doubles, true, true, nullptr},
        {"callbacks", Trimesh::Floats, false, false, set_callbacks},
    };
    for (Kind kind : KINDS)
        for (const Variant& variant : variants) compare(kind, variant);

    const auto prepared = [](const char* name, void (*prepare)(dGeomID, dGeomID)) {
        return Variant{name, Trimesh::Floats, false, false, prepare};
    };
    // Where normals oppose each other, ODE gives up merging halfway.
    if (mesh_name == "terrain") compare(Kind::Sphere, prepared("merged", merge_contacts));
    compare(Kind::Capsule, prepared("preprocessed", preprocess));
    compare(Kind::Ray, prepared("closest", [](dGeomID, dGeomID ray) { dGeomRaySetClosestHit(ray, 1); }));
    compare(Kind::Ray, prepared("culling", [](dGeomID, dGeomID ray) { dGeomRaySetBackfaceCull(ray, 1); }));
}

Mesh enlarged(Mesh mesh, float scale) {
    mesh.rescale({0, 0, 0}, scale);
    return mesh;
}

}  // namespace

int main(int argc, char** argv) {
    Ledger ledger(argc, argv);
    const OdeLibrary ode;
    compare_on(ledger, "terrain", terrain(2000));
    compare_on(ledger, "knot", enlarged(knot(3000), 10));
    compare_on(ledger, "level", level(600));
    return ledger.close();
}
