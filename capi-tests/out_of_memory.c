/* Refuses the first allocation of each operation, then the second, and so on. Nothing may leak or be spoiled. */
#include "check.h"
#include "grid.h"
#include "ledger.h"

enum { CELLS = 16, TRIANGLES = 2 * CELLS * CELLS, LARGE_CELLS = 129 };

static ledger books;
static grid floor_grid, large_grid;

/* What an operation may use or make. Each attempt starts with a new set. */
static struct {
    opc_model *model, *world, *made;
    opc_collider collider;
    opc_volume_cache cache;
    opc_hit_list hits;
    opc_pair_list pairs;
    opc_contact_list contacts;
    opc_sweep_hit_list swept;
    opc_flat_tree flat;
    opc_byte_list saved_model, saved_world, bytes;
} the;

static void set_up(void) {
    opc_create create;
    opc_create_init(&create, &floor_grid.mesh);
    memset(&the, 0, sizeof the);
    opc_world_mesh_build(&create, NULL, &the.world);
    the.model = model_of(&floor_grid.mesh);
    opc_model_save(the.model, NULL, &the.saved_model);
    opc_model_save(the.world, NULL, &the.saved_world);
    opc_collider_init(&the.collider);
    opc_collider_set_temporal_coherence(&the.collider, true);
    opc_volume_cache_init(&the.cache);
}

static void tear_down(void) {
    opc_model_destroy(the.model);
    opc_model_destroy(the.world);
    opc_model_destroy(the.made);
    opc_volume_cache_free(&the.cache);
    opc_hit_list_free(&the.hits);
    opc_pair_list_free(&the.pairs);
    opc_contact_list_free(&the.contacts);
    opc_sweep_hit_list_free(&the.swept);
    opc_flat_tree_free(&the.flat);
    opc_byte_list_free(&the.saved_model);
    opc_byte_list_free(&the.saved_world);
    opc_byte_list_free(&the.bytes);
}

/* A number that sums up what has been found or made. It is 0 after a failure. */
static size_t yield(void) {
    return opc_model_get_triangle_count(the.made) + the.cache.touched.count + the.hits.count + the.pairs.count +
           the.contacts.count + the.swept.count + the.flat.nodes.count + the.bytes.count;
}

static opc_status build_kind(bool packed) {
    opc_create create;
    opc_create_init(&create, &floor_grid.mesh);
    create.packed = create.keep_original = packed;
    create.quantized = create.no_leaf = !packed;
    return opc_model_build(&create, &the.made);
}

/* It is cut into parts, and has a stray. */
static opc_status build_large(void) {
    opc_create create;
    opc_create_init(&create, &large_grid.mesh);
    return opc_model_build(&create, &the.made);
}

static bool read_floor(const uint32_t* triangles, size_t count, opc_point* corners, void* unused) {
    (void)unused;
    read_grid(&floor_grid, triangles, count, corners);
    return true;
}

static opc_status build_by_callback(void) {
    opc_mesh mesh;
    opc_create create;
    opc_mesh_init(&mesh, NULL, TRIANGLES, NULL, 0);
    mesh.callback = read_floor;
    opc_create_init(&create, &mesh);
    return opc_model_build(&create, &the.made);
}

static opc_status build(void) { return build_kind(false); }
static opc_status build_packed(void) { return build_kind(true); }
static opc_status copy(void) { return opc_model_clone(the.model, &the.made); }
static opc_status refit(void) { return opc_model_refit(the.model); }
static opc_status validate(void) { return opc_model_validate(the.model); }
static opc_status reserve(void) { return opc_id_list_set_capacity(&the.cache.touched, 100); }

static opc_status ray(void) {
    const opc_ray at_vertex = {{5, 5, 1}, {0, 0, -1}};
    opc_ray_collider caster;
    opc_ray_collider_init(&caster);
    opc_ray_collider_set_destination(&caster, &the.hits);
    return opc_ray_collide(&caster, &at_vertex, the.model, NULL, NULL);
}

static opc_status sphere(void) {
    const opc_sphere shape = {{8, 8, 0}, 7};
    return opc_sphere_collide(&the.collider, &the.cache, &shape, the.model, NULL, NULL);
}

static opc_status aabb(void) {
    const opc_aabb shape = {{8, 8, 0}, {20, 20, 20}};
    return opc_aabb_collide(&the.collider, &the.cache, &shape, the.model, NULL);
}

static opc_status obb(void) {
    const opc_obb shape = {{8, 8, 0}, {6, 4, 1}, {{0.8f, 0.6f, 0}, {-0.6f, 0.8f, 0}, {0, 0, 1}}};
    return opc_obb_collide(&the.collider, &the.cache, &shape, the.model, NULL, NULL);
}

static opc_status capsule(void) {
    const opc_capsule shape = {{2, 3, 0}, {14, 11, 1}, 3};
    return opc_capsule_collide(&the.collider, &the.cache, &shape, the.model, NULL, NULL);
}

static opc_status planes(void) {
    const opc_plane half = {{1, 1, 0}, -16};
    return opc_planes_collide(&the.collider, &the.cache, &half, 1, the.model, NULL);
}

static opc_status ray_batch(void) {
    const opc_ray at_vertices[2] = {{{5, 5, 1}, {0, 0, -1}}, {{7, 5, 1}, {0, 0, -1}}};
    size_t ends[2];
    opc_ray_collider caster;
    opc_ray_collider_init(&caster);
    return opc_ray_collide_batch(&caster, at_vertices, 2, the.model, NULL, NULL, &the.hits, ends);
}

static opc_status sphere_batch(void) {
    const opc_sphere shapes[2] = {{{3, 3, 0}, 2}, {{8, 8, 0}, 7}};
    size_t ends[2];
    return opc_sphere_collide_batch(&the.collider, shapes, 2, the.model, NULL, NULL, &the.cache.touched, ends);
}

static opc_status pairs(void) {
    const opc_matrix wall = upright_at(0.3f, 7.7f, -4.2f);
    opc_tree_collider trees;
    opc_tree_collider_init(&trees);
    return opc_tree_collide(&trees, the.model, the.model, NULL, &wall, NULL, &the.pairs);
}

static opc_status threads(void) {
    opc_threads* pool;
    const opc_status status = opc_threads_create(2, &pool);
    opc_threads_destroy(pool);
    return status;
}

static const uint8_t materials[TRIANGLES] = {1, 2, 3};
static const opc_bounds border = {{-1, -1, -1}, {0, 99, 1}};
static const opc_shape crate = {OPC_SHAPE_OBB, {.obb = {{8, 8, 0.9f}, {3, 2, 1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}};

static opc_status build_world(void) {
    opc_create create;
    opc_world_options options;
    opc_create_init(&create, &floor_grid.mesh);
    opc_world_options_init(&options);
    options.weld_tolerance = 0.01f;
    options.materials = materials, options.material_count = TRIANGLES;
    options.welded_borders = &border, options.welded_border_count = 1;
    return opc_world_mesh_build(&create, &options, &the.made);
}

static opc_status copy_world(void) { return opc_model_clone(the.world, &the.made); }
static opc_status refit_world(void) { return opc_model_refit(the.world); }
static opc_status set_world_mesh(void) { return opc_model_set_mesh(the.world, &floor_grid.mesh); }
static opc_status set_materials(void) { return opc_world_mesh_set_materials(the.world, materials, TRIANGLES); }
static opc_status set_borders(void) { return opc_world_mesh_set_welded_borders(the.world, &border, 1); }
static opc_status flatten(void) { return opc_model_flatten(the.model, NULL, &the.flat); }

static opc_status sweep(void) {
    const opc_point motion = {3, 1, -1};
    opc_sweep_collider sweeper;
    opc_sweep_collider_init(&sweeper);
    return opc_sweep_all(&sweeper, &crate, &motion, the.world, NULL, &the.swept);
}

static opc_status shape_contacts(void) {
    opc_contact_collider finder;
    opc_contact_collider_init(&finder);
    finder.reduce = true;
    return opc_shape_contacts(&finder, &crate, the.world, NULL, &the.contacts);
}

static opc_status mesh_contacts(void) {
    const opc_matrix wall = upright_at(0.3f, 7.7f, -0.2f);
    opc_contact_collider finder;
    opc_contact_collider_init(&finder);
    return opc_mesh_contacts(&finder, the.model, the.world, &wall, NULL, &the.pairs, &the.contacts);
}

/* A classic tree is made on first use, and is then refitted with its model. */
static opc_status classic_tree(void) {
    opc_classic_tree tree;
    const opc_status status = opc_model_get_classic_tree(the.model, NULL, &tree);
    return status == OPC_OK ? opc_model_refit(the.model) : status;
}

static opc_status source_tree(void) {
    opc_source_builder builder;
    opc_source_tree *tree = NULL, *twin = NULL;
    opc_source_builder_init(&builder);
    builder.mesh = &floor_grid.mesh, builder.primitive_count = TRIANGLES;
    opc_status status = opc_source_tree_build(&builder, &tree);
    if (status == OPC_OK) status = opc_source_tree_clone(tree, &twin);
    if (status == OPC_OK) status = opc_source_tree_refit(twin, &builder, true);
    if (status == OPC_OK) status = opc_model_build_from_source_tree(twin, true, true, &the.made);
    opc_source_tree_destroy(tree);
    opc_source_tree_destroy(twin);
    return status;
}

static opc_status load_from(opc_byte_list saved) {
    return opc_model_load(saved.data, saved.count, &floor_grid.mesh, NULL, &the.made);
}

static opc_status load(void) { return load_from(the.saved_model); }
static opc_status load_world(void) { return load_from(the.saved_world); }
static opc_status save(void) { return opc_model_save(the.world, NULL, &the.bytes); }
static opc_status save_file(void) { return opc_model_save_file(the.world, NULL, "starved.opc"); }
static opc_status load_file(void) { return opc_model_load_file("starved.opc", NULL, NULL, &the.made); }

static void starve(const char* name, opc_status (*operation)(void)) {
    const int failed_before = checks_failed;
    set_up();
    refuse_request(&books, 0, false);
    CHECK(operation() == OPC_OK && books.requests > 0);
    const long requests = books.requests;
    const size_t expected = yield();
    tear_down();

    for (long attempt = 0; attempt < 2 * requests; attempt++) {
        set_up();
        refuse_request(&books, attempt / 2 + 1, attempt % 2);
        CHECK_REFUSED(operation(), OPC_ERROR_OUT_OF_MEMORY, "out of memory");
        refuse_request(&books, 0, false);
        CHECK(yield() == 0 && !opc_collider_get_contact_status(&the.collider));
        CHECK(opc_model_validate(the.model) == OPC_OK && opc_model_validate(the.world) == OPC_OK);
        CHECK(operation() == OPC_OK && yield() == expected);
        tear_down();
        CHECK(books.live_blocks == 0);
    }
    if (checks_failed > failed_before) printf("...while starving %s\n", name);
}

#define STARVE(operation) starve(#operation, operation)

static void a_block_goes_back_to_its_own_allocator(void) {
    opc_model* ours = model_of(&floor_grid.mesh);
    CHECK(books.live_blocks > 0 && opc_set_allocator(NULL, NULL, NULL) == OPC_OK);
    opc_model* systems = model_of(&floor_grid.mesh);
    opc_model_destroy(ours);
    CHECK(books.live_blocks == 0 && opc_set_allocator(ledger_allocate, ledger_release, &books) == OPC_OK);
    opc_model_destroy(systems);
    CHECK(books.live_blocks == 0);
    CHECK_REFUSED(opc_set_allocator(ledger_allocate, NULL, NULL), OPC_ERROR_INVALID, "both of its functions");
}

int main(void) {
    floor_grid = make_grid(CELLS);
    large_grid = make_grid(LARGE_CELLS);
    large_grid.vertices[0].z = 1000;
    CHECK(opc_set_allocator(ledger_allocate, ledger_release, &books) == OPC_OK);
    a_block_goes_back_to_its_own_allocator();

    STARVE(build);
    STARVE(build_packed);
    STARVE(build_large);
    STARVE(build_by_callback);
    STARVE(copy);
    STARVE(refit);
    STARVE(validate);
    STARVE(reserve);
    STARVE(threads);
    STARVE(ray);
    STARVE(sphere);
    STARVE(aabb);
    STARVE(obb);
    STARVE(capsule);
    STARVE(planes);
    STARVE(ray_batch);
    STARVE(sphere_batch);
    STARVE(pairs);
    STARVE(build_world);
    STARVE(copy_world);
    STARVE(refit_world);
    STARVE(set_world_mesh);
    STARVE(set_materials);
    STARVE(set_borders);
    STARVE(flatten);
    STARVE(save);
    STARVE(load);
    STARVE(load_world);
    STARVE(save_file);
    STARVE(load_file);
    STARVE(sweep);
    STARVE(shape_contacts);
    STARVE(mesh_contacts);
    STARVE(classic_tree);
    STARVE(source_tree);

    free_grid(&floor_grid);
    free_grid(&large_grid);
    return report();
}
