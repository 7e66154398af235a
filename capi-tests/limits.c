/* The library at its limits: little stack, little address space, too many results, and ten million triangles. */
#define _POSIX_C_SOURCE 200809L

#include <limits.h>
#include <pthread.h>
#include <sys/resource.h>

#include "check.h"
#include "grid.h"
#include "ledger.h"

enum { STACK_BYTES = 64 << 10, MEGABYTE = 1 << 20 };

static void refusals_come_before_any_allocation(void) {
    const opc_bounds box = {{0, 0, 0}, {1, 1, 1}};
    const opc_box_array too_many = {&box, NULL, (size_t)OPC_MAX_OBJECTS + 1};
    grid floor = make_grid(1);
    ledger books = {0};
    opc_pair_list pairs = {0};
    opc_id_list ids = {0};
    opc_sweep_and_prune* sweep;
    opc_threads* threads;
    opc_set_allocator(ledger_allocate, ledger_release, &books);
    floor.mesh.triangle_count = 100000001;
    CHECK(!model_of(&floor.mesh) && strstr(opc_last_error(), "100000001 triangles are more than the limit"));
    CHECK_REFUSED(opc_box_pruning(&too_many, NULL, SIZE_MAX, &pairs, NULL), OPC_ERROR_LIMIT, "limit of 100000000");
    CHECK_REFUSED(opc_sweep_and_prune_create(&too_many, &sweep), OPC_ERROR_LIMIT, "limit of 100000000");
    CHECK_REFUSED(opc_threads_create(UINT32_MAX, &threads), OPC_ERROR_LIMIT, "limit of 1024");
    CHECK_REFUSED(opc_id_list_set_capacity(&ids, SIZE_MAX / 2), OPC_ERROR_OUT_OF_MEMORY, "out of memory");
    CHECK(books.requests == 0);
    opc_set_allocator(NULL, NULL, NULL);
    free_grid(&floor);
}

/* Each triangle is much larger than the last, so the tree is as deep as the builder allows. */
static bool read_growing(const uint32_t* ids, size_t count, opc_point* corners, void* unused) {
    for (size_t i = 0; i < count; i++) {
        const float size = ldexpf(1, (int)(ids[i] / 200) - 50);
        const opc_point growing[3] = {{size, size, 0}, {size * 1.5f, size, 0}, {size, size * 1.5f, 0}};
        memcpy(corners + 3 * i, growing, sizeof growing);
    }
    return !unused;
}

/* Each of these hands its work on to another kind of query. */
static void query_at_second_hand(const opc_model* model) {
    const opc_matrix upright = upright_at(0, 0, 0);
    const opc_aabb box = {{0, 0, 0}, {1.2f, 1.2f, 1.2f}};
    const opc_bounds bounds = {{-1.2f, -1.2f, -1.2f}, {1.2f, 1.2f, 1.2f}};
    const opc_plane left = {{1, 0, 0}, -1.2f};
    const opc_ray grazing = {{0, 0, 0}, {1, 1, 0}};
    opc_scene_triangle_list triangles = {0};
    opc_scene_collider in_scene;
    opc_ray_collider rays;
    opc_volume_cache cache;
    opc_instance instance;
    opc_scene* scene = NULL;
    opc_handle handle;
    opc_hit hit;
    size_t end;
    opc_ray_collider_init(&rays);
    opc_volume_cache_init(&cache);
    CHECK(opc_ray_cast_batch(&rays, &grazing, 1, model, NULL, NULL, &hit) == OPC_OK && rays.base.box_tests > 10000);
    CHECK(opc_planes_collide(&rays.base, &cache, &left, 1, model, NULL) == OPC_OK && cache.touched.count == 10200);
    CHECK(opc_aabb_collide(&rays.base, &cache, &box, model, &upright) == OPC_OK && cache.touched.count == 10200);
    CHECK(opc_aabb_collide_batch(&rays.base, &box, 1, model, &upright, NULL, &cache.touched, &end) == OPC_OK);
    CHECK(end == 10200);

    opc_instance_init(&instance, model);
    instance.world = upright;
    opc_scene_collider_init(&in_scene);
    CHECK(opc_scene_create(&scene) == OPC_OK && opc_scene_insert(scene, &instance, &handle) == OPC_OK);
    CHECK(opc_scene_overlap_box(&in_scene, &bounds, scene, &triangles) == OPC_OK && triangles.count == 10200);
    CHECK(opc_scene_overlap_planes(&in_scene, &left, 1, scene, &triangles) == OPC_OK && triangles.count == 10200);
    opc_scene_triangle_list_free(&triangles);
    opc_scene_destroy(scene);
    opc_volume_cache_free(&cache);
}

/* Each ray hits 200 triangles, so that a party must test some in doubles while it is still sifting others. */
static void cast_through_a_pile(const opc_model* model) {
    enum { COUNT = 40 };
    const opc_ray down = {{1.125f, 1.125f, 1}, {0, 0, -1}};
    opc_ray_collider collider;
    opc_ray rays[COUNT];
    opc_hit hits[COUNT];
    for (int i = 0; i < COUNT; i++) rays[i] = down;
    opc_ray_collider_init(&collider);
    CHECK(opc_ray_cast_batch(&collider, rays, COUNT, model, NULL, NULL, hits) == OPC_OK);
    CHECK(collider.base.results == COUNT && hits[COUNT - 1].triangle == 50 * 200);
}

static void* build_and_query_a_deep_tree(void* unused) {
    const opc_capsule everywhere = {{0, 0, 0}, {1, 1, 1}, 1e17f};
    opc_pair_list pairs = {0};
    opc_tree_collider trees;
    opc_volume_cache cache;
    opc_mesh mesh;
    opc_mesh_init(&mesh, NULL, 20000, NULL, 0);
    mesh.callback = read_growing;
    opc_model* model = model_of(&mesh);
    opc_tree_collider_init(&trees);
    opc_volume_cache_init(&cache);
    CHECK(opc_model_refit(model) == OPC_OK && opc_model_validate(model) == OPC_OK);
    CHECK(triangle_under(model, 1.125f, 1.125f) / 200 == 50);
    CHECK(opc_capsule_collide(&trees.base, &cache, &everywhere, model, NULL, NULL) == OPC_OK);
    CHECK(cache.touched.count == 20000);
    opc_collider_set_max_results(&trees.base, 100000);
    CHECK(opc_tree_collide(&trees, model, model, NULL, NULL, NULL, &pairs) == OPC_OK && pairs.count == 100000);
    query_at_second_hand(model);
    cast_through_a_pile(model);
    opc_pair_list_free(&pairs);
    opc_volume_cache_free(&cache);
    opc_model_destroy(model);
    return unused;
}

static void a_small_stack_is_enough(void) {
    const opc_simd_level best = opc_get_simd_level();
    pthread_attr_t small;
    pthread_attr_init(&small);
    CHECK(pthread_attr_setstacksize(&small, STACK_BYTES > PTHREAD_STACK_MIN ? STACK_BYTES : PTHREAD_STACK_MIN) == 0);
    for (opc_simd_level level = 1; level <= best; level++) {
        pthread_t thread;
        if (opc_set_simd_level(level) != OPC_OK) continue;
        CHECK(pthread_create(&thread, &small, build_and_query_a_deep_tree, NULL) == 0 &&
              pthread_join(thread, NULL) == 0);
    }
    pthread_attr_destroy(&small);
}

/* What `ulimit -v` does. */
static void limit_address_space(rlim_t megabytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = megabytes * MEGABYTE;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

/* Two piles of 200,000 triangles have 40,000 million pairs. */
static void piles_run_out_of_memory_or_stop_at_a_cap(void) {
    enum { COUNT = 200000 };
    const opc_point corners[3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const opc_matrix across = upright_at(0, 0.25f, -0.25f);
    uint32_t* indices = malloc(3 * COUNT * sizeof *indices);
    opc_pair_list pairs = {0};
    opc_tree_collider trees;
    opc_mesh mesh;
    for (uint32_t i = 0; i < 3 * COUNT; i++) indices[i] = i % 3;
    opc_mesh_init(&mesh, indices, COUNT, corners, 3);
    opc_model* pile = model_of(&mesh);
    opc_tree_collider_init(&trees);

    CHECK_REFUSED(opc_tree_collide(&trees, pile, pile, NULL, &across, NULL, &pairs), OPC_ERROR_OUT_OF_MEMORY, "memory");
    CHECK(pairs.count == 0 && !opc_collider_get_contact_status(&trees.base));
    opc_pair_list_free(&pairs);
    opc_collider_set_max_results(&trees.base, 10000);
    CHECK(opc_tree_collide(&trees, pile, pile, NULL, &across, NULL, &pairs) == OPC_OK);
    CHECK(pairs.count == 10000 && pairs.capacity < 40000 && (trees.base.flags & OPC_FLAG_TRUNCATED));

    opc_pair_list_free(&pairs);
    opc_model_destroy(pile);
    free(indices);
}

static void ten_million_triangles_work_once_they_fit(void) {
    enum { CELLS = 2237 };
    limit_address_space(320);
    grid floor = make_grid(CELLS);
    CHECK(!model_of(&floor.mesh) && strstr(opc_last_error(), "out of memory"));

    limit_address_space(640);
    opc_model* model = model_of(&floor.mesh);
    CHECK(opc_model_get_triangle_count(model) > 10000000);
    for (uint32_t x = 0; x < CELLS; x += 43) {
        const uint32_t y = x * 7 % CELLS;
        CHECK(triangle_under(model, (float)x + 0.75f, (float)y + 0.25f) == 2 * (y * CELLS + x));
    }
    opc_model_destroy(model);
    free_grid(&floor);
}

int main(void) {
    limit_address_space(128);
    refusals_come_before_any_allocation();
    piles_run_out_of_memory_or_stop_at_a_cap();
    a_small_stack_is_enough();
    ten_million_triangles_work_once_they_fit();
    return report();
}
