/* Saving and loading, to bytes and to files. */
#define _XOPEN_SOURCE 700

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "check.h"
#include "grid.h"

enum { CELLS = 12, TRIANGLES = 2 * CELLS * CELLS };

static grid floor_grid;

static bool finds_the_floor(const opc_model* model, float shift) {
    return opc_model_validate(model) == OPC_OK && triangle_under(model, shift + 3.75f, 2.25f) == 2 * (2 * CELLS + 3);
}

static void bytes_come_back_as_a_model_that_can_be_refitted(const opc_model* model) {
    opc_byte_list bytes = {0};
    opc_model* loaded;
    grid copy = make_grid(CELLS);
    CHECK(opc_model_save(model, NULL, &bytes) == OPC_OK && bytes.count < 5 * TRIANGLES + 200);
    CHECK(opc_model_load(bytes.data, bytes.count, &copy.mesh, NULL, &loaded) == OPC_OK && finds_the_floor(loaded, 0));
    for (uint32_t vertex = 0; vertex < copy.mesh.vertex_count; vertex++) copy.vertices[vertex].x += 50;
    CHECK(opc_model_refit(loaded) == OPC_OK && finds_the_floor(loaded, 50));

    opc_model_forget_mesh(loaded);
    CHECK(opc_model_save(loaded, NULL, &bytes) == OPC_ERROR_NULL);
    CHECK(opc_model_save(loaded, &floor_grid.mesh, &bytes) == OPC_OK);
    opc_model_destroy(loaded);

    const opc_mesh* mesh = &floor_grid.mesh;
    CHECK_REFUSED(opc_model_load(bytes.data, bytes.count, &copy.mesh, NULL, &loaded), OPC_ERROR_OTHER_MESH, "corners");
    CHECK(loaded == NULL);
    CHECK_REFUSED(opc_model_load(bytes.data, bytes.count, NULL, NULL, &loaded), OPC_ERROR_NULL, "without its mesh");
    CHECK_REFUSED(opc_model_load(bytes.data, 99, mesh, NULL, &loaded), OPC_ERROR_TRUNCATED, "99 bytes");
    CHECK_REFUSED(opc_model_load(NULL, 0, mesh, NULL, &loaded), OPC_ERROR_TRUNCATED, "empty");
    CHECK_REFUSED(opc_model_load("solid", 5, mesh, NULL, &loaded), OPC_ERROR_NOT_SAVED, "not a saved model");
    bytes.data[200] ^= 1;
    CHECK_REFUSED(opc_model_load(bytes.data, bytes.count, mesh, NULL, &loaded), OPC_ERROR_DAMAGED, "checksum");
    CHECK(opc_model_load(NULL, 1, mesh, NULL, &loaded) == OPC_ERROR_NULL);
    CHECK(opc_model_load(bytes.data, bytes.count, mesh, NULL, NULL) == OPC_ERROR_NULL);
    CHECK(opc_model_save(NULL, NULL, &bytes) == OPC_ERROR_NULL && opc_model_save(model, NULL, NULL) == OPC_ERROR_NULL);
    opc_byte_list_free(&bytes);
    free_grid(&copy);
}

static void a_newer_version_is_named(void) {
    static const char header[] = "\x89\x4f\x50\x43\x0d\x0a\x1a\x0a\x02\x00\x00\x00\x20\x00\x00\x00"
                                 "\x00\x00\x00\x00\xc2\x94\xd3\x38\x05\x80\x06\x2d\xf9\x81\xaf\xd2";
    opc_model* loaded;
    CHECK_REFUSED(opc_model_load(header, sizeof header - 1, NULL, NULL, &loaded), OPC_ERROR_NEWER_VERSION, "version 2");
}

static void a_world_mesh_comes_back_whole(bool copy_mesh) {
    static const uint8_t materials[TRIANGLES] = {4, 5, 6};
    opc_create create;
    opc_world_options options;
    opc_model *world, *loaded;
    opc_create_init(&create, &floor_grid.mesh);
    opc_world_options_init(&options);
    create.packed = true, create.no_leaf = false;
    options.copy_mesh = copy_mesh, options.materials = materials, options.material_count = TRIANGLES;
    CHECK(opc_world_mesh_build(&create, &options, &world) == OPC_OK);
    CHECK(opc_model_save_file(world, NULL, "world.opc") == OPC_OK);
    CHECK(opc_model_load_file("world.opc", copy_mesh ? NULL : &floor_grid.mesh, NULL, &loaded) == OPC_OK);

    opc_surface before, after;
    opc_model_kind kind;
    CHECK(opc_world_mesh_get_surface(world, &before) == OPC_OK && opc_world_mesh_get_surface(loaded, &after) == OPC_OK);
    CHECK(!memcmp(before.neighbours, after.neighbours, 12 * TRIANGLES) && opc_model_get_material(loaded, 2) == 6);
    CHECK(!memcmp(before.active_edges, after.active_edges, TRIANGLES) && after.flaws.boundary_edges == 4 * CELLS);
    CHECK(opc_model_get_kind(loaded, &kind) == OPC_OK && kind.is_world_mesh && kind.copy_mesh == copy_mesh);
    CHECK(kind.packed && kind.quantized && !kind.no_leaf && kind.leaf_limit == 1 && kind.rules == create.rules);
    CHECK(opc_model_refit(loaded) == OPC_OK && finds_the_floor(loaded, 0));
    opc_model_destroy(world);
    opc_model_destroy(loaded);

    create.mesh.triangle_count--;
    CHECK_REFUSED(opc_model_load_file("world.opc", &create.mesh, NULL, &loaded), OPC_ERROR_OTHER_MESH, "287");
    CHECK(remove("world.opc") == 0);
}

/* A limit on the size of files stands for a full disk. */
static void a_write_that_fails_keeps_the_old_file(const opc_model* model) {
    struct rlimit usual, small;
    opc_model* loaded;
    CHECK(opc_model_save_file(model, NULL, "floor.opc") == OPC_OK && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    signal(SIGXFSZ, SIG_IGN);
    small = usual, small.rlim_cur = 100;
    setrlimit(RLIMIT_FSIZE, &small);
    const opc_status status = opc_model_save_file(model, NULL, "floor.opc");
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK_REFUSED(status, OPC_ERROR_FILE, "too large");
    CHECK(opc_model_load_file("floor.opc", &floor_grid.mesh, NULL, &loaded) == OPC_OK && finds_the_floor(loaded, 0));
    opc_model_destroy(loaded);
    CHECK(remove("floor.opc") == 0);

    CHECK_REFUSED(opc_model_load_file("floor.opc", &floor_grid.mesh, NULL, &loaded), OPC_ERROR_FILE, "floor.opc");
    CHECK(loaded == NULL && strstr(opc_last_error(), "no such file"));
    CHECK_REFUSED(opc_model_load_file(".", &floor_grid.mesh, NULL, &loaded), OPC_ERROR_FILE, "directory");
    CHECK_REFUSED(opc_model_load_file(NULL, &floor_grid.mesh, NULL, &loaded), OPC_ERROR_NULL, "path");
    CHECK_REFUSED(opc_model_save_file(model, NULL, NULL), OPC_ERROR_NULL, "path");
}

int main(void) {
    char folder[] = "saved-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    floor_grid = make_grid(CELLS);
    opc_model* model = model_of(&floor_grid.mesh);

    bytes_come_back_as_a_model_that_can_be_refitted(model);
    a_newer_version_is_named();
    a_world_mesh_comes_back_whole(true);
    a_world_mesh_comes_back_whole(false);
    a_write_that_fails_keeps_the_old_file(model);

    /* The folder can be removed only if no temporary file was left in it. */
    CHECK(chdir("..") == 0 && rmdir(folder) == 0);
    opc_model_destroy(model);
    free_grid(&floor_grid);
    return report();
}
