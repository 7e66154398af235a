// Getting a model that is ready for queries: the kind `load` has its saved bytes, and the kind `build` only the mesh.
#include <memory>

#include "client.h"
#include "opcode_c.h"

using namespace bench;

namespace {

using Model = std::unique_ptr<opc_model, void (*)(opc_model*)>;

Model build(const opc_mesh& mesh, bool as_world) {
    opc_create create;
    opc_create_init(&create, &mesh);
    opc_model* model;
    require((as_world ? opc_world_mesh_build(&create, nullptr, &model) : opc_model_build(&create, &model)) == OPC_OK,
            "building");
    return Model(model, opc_model_destroy);
}

// A world mesh has its own copy of the mesh among its bytes.
Model load_saved(const opc_byte_list& bytes, const opc_mesh& mesh, bool as_world) {
    opc_model* model;
    require(opc_model_load(bytes.data, bytes.count, as_world ? nullptr : &mesh, nullptr, &model) == OPC_OK, "loading");
    return Model(model, opc_model_destroy);
}

void run(const Job& job) {
    opc_mesh mesh;
    opc_mesh_init(&mesh, job.mesh.triangles.data(), uint32_t(job.mesh.triangles.size()), job.mesh.vertices.data(),
                  uint32_t(job.mesh.vertices.size()));
    const bool loads = job.kind == "load";
    for (const bool as_world : {false, true}) {
        opc_byte_list bytes = {};
        if (loads) require(opc_model_save(build(mesh, as_world).get(), nullptr, &bytes) == OPC_OK, "saving");
        job.measure_per_triangle(as_world ? "load_world" : "load",
                                 [&] { loads ? load_saved(bytes, mesh, as_world) : build(mesh, as_world); });
        opc_byte_list_free(&bytes);
    }
}

}  // namespace

int main(int argc, char** argv) { return run_client(argc, argv, {"load", "build"}, run); }
