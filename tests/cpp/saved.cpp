// Saving and loading each class of model.
#include <stdexcept>
#include <string>
#include <vector>

#include "../../capi-tests/check.h"
#include "../../capi-tests/grid.h"
#include "OPC_WorldMesh.h"

using namespace Opcode;

namespace {

struct Floor {
    grid cells = make_grid(8);
    MeshInterface mesh;
    OPCODECREATE create;
    bool throws = false;

    explicit Floor(bool by_callback) {
        mesh.SetNbTriangles(cells.mesh.triangle_count);
        mesh.SetNbVertices(cells.mesh.vertex_count);
        mesh.SetPointers(reinterpret_cast<IndexedTriangle*>(cells.indices), reinterpret_cast<Point*>(cells.vertices));
        if (by_callback) mesh.SetCallback(&Fetch, this);
        create.mIMesh = &mesh;
    }
    ~Floor() { free_grid(&cells); }

    static void Fetch(udword id, VertexPointers& triangle, void* self) {
        const Floor& floor = *static_cast<Floor*>(self);
        if (floor.throws) throw std::runtime_error("no triangles today");
        const Point* points = reinterpret_cast<Point*>(floor.cells.vertices);
        for (udword corner = 0; corner < 3; corner++)
            triangle.Vertex[corner] = points + floor.cells.indices[3 * id + corner];
    }
};

template <class AnyModel> std::vector<udword> touched(const AnyModel& model) {
    SphereCollider collider;
    SphereCache cache;
    CHECK(collider.Collide(cache, Sphere(Point(3.f, 3.f, 0.5f), 2.f), model) && collider.GetNbTouchedPrimitives() > 9);
    return {collider.GetTouchedPrimitives(), collider.GetTouchedPrimitives() + collider.GetNbTouchedPrimitives()};
}

void every_kind_of_model_comes_back() {
    Floor arrays(false), callback(true);
    for (int kind = 0; kind < 8; kind++) {
        Floor &before = kind & 4 ? arrays : callback, &after = kind & 4 ? callback : arrays;
        before.create.mNoLeaf = kind & 1;
        before.create.mQuantized = before.create.mKeepOriginal = kind & 2;
        Model built, loaded;
        std::vector<char> bytes;
        CHECK(built.Build(before.create) && built.Save(bytes) && loaded.Load(bytes.data(), bytes.size(), &after.mesh));
        CHECK(loaded.GetModelCode() == built.GetModelCode() && loaded.GetMeshInterface() == &after.mesh);
        CHECK(loaded.GetTree() && loaded.GetNbNodes() == built.GetNbNodes());
        CHECK(!loaded.GetSourceTree() == !built.GetSourceTree());
        CHECK(touched(loaded) == touched(built) && loaded.Refit() && touched(loaded) == touched(built));
    }
}

void a_failed_load_leaves_the_model_as_it_was() {
    Floor floor(true);
    Model model;
    std::string bytes;
    CHECK(!model.Save(bytes) && strstr(opc_last_error(), "not built"));
    CHECK(model.Build(floor.create) && model.Save(bytes));
    const std::vector<udword> before = touched(model);
    CHECK(!model.Load(bytes.data(), bytes.size() - 1, &floor.mesh) && strstr(opc_last_error(), "truncated"));
    CHECK(!model.Load(bytes.data(), bytes.size()) && !model.LoadFile("absent.opc", &floor.mesh));
    int caught = 0;
    floor.throws = true;
    for (const bool saves : {false, true}) {
        try {
            saves ? model.Save(bytes) : model.Load(bytes.data(), bytes.size(), &floor.mesh);
        } catch (const std::runtime_error&) {
            caught++;
        }
    }
    floor.throws = false;
    CHECK(caught == 2 && touched(model) == before);
}

void each_class_loads_its_own_files() {
    Floor floor(false);
    Model plain;
    HybridModel hybrid, hybrid_again;
    WorldMesh world, world_again;
    WorldMeshOptions options;
    options.SetTransform(Point(2.f, 2.f, 1.f));
    options.default_material = 7;

    CHECK(hybrid.Build(floor.create) && hybrid.SaveFile("saved.opc"));
    CHECK(hybrid_again.LoadFile("saved.opc", &floor.mesh));
    CHECK(hybrid_again.GetLeafTriangles() && hybrid.GetTree() && hybrid_again.GetNbNodes() == hybrid.GetNbNodes());
    CHECK(!plain.LoadFile("saved.opc", &floor.mesh) && strstr(opc_last_error(), "is a HybridModel"));
    CHECK(!world.LoadFile("saved.opc", &floor.mesh));

    CHECK(world.Build(floor.create, options) && world.SaveFile("saved.opc"));
    CHECK(!plain.LoadFile("saved.opc", &floor.mesh) && strstr(opc_last_error(), "is a WorldMesh"));
    for (const MeshInterface* original : {static_cast<MeshInterface*>(nullptr), &floor.mesh}) {
        CHECK(world_again.LoadFile("saved.opc", original) && touched(world_again) == touched(world));
        CHECK(world_again.GetMaterial(0) == 7 && world_again.GetMeshInterface()->GetVerts()[1].x == 2.f);
        CHECK(world_again.Refit(floor.mesh) && touched(WorldMesh(world_again)) == touched(world));
    }
    CHECK(remove("saved.opc") == 0);
}

}  // namespace

int main() {
    every_kind_of_model_comes_back();
    a_failed_load_leaves_the_model_as_it_was();
    each_class_loads_its_own_files();
    return report();
}
