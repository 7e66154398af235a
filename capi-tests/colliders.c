/* Models and colliders, as a C program calls them. The mesh is a grid of 4 by 4 squares. */
#include "check.h"
#include "grid.h"

#define ID(triangle) (1u << (triangle))

static grid floor_grid;
static opc_model* floor_model;
static opc_collider collider;
static opc_volume_cache cache;

static const opc_ray down = {{2.75f, 1.25f, 3}, {0, 0, -1}};
static const opc_sphere ball = {{2.5f, 1.5f, 0.25f}, 0.3f};

/* The touched triangles as bits, if the query ran and its three accounts of them agree. */
static uint32_t touched(opc_status status) {
    uint32_t ids = 0;
    CHECK(status == OPC_OK && collider.results == cache.touched.count);
    CHECK(opc_collider_get_contact_status(&collider) == (cache.touched.count > 0));
    for (size_t i = 0; i < cache.touched.count; i++) ids |= ID(cache.touched.data[i]);
    return ids;
}

static uint32_t touched_by_ball(const opc_model* model) {
    return touched(opc_sphere_collide(&collider, &cache, &ball, model, NULL, NULL));
}

static void volumes(const opc_model* model) {
    const opc_matrix right = moved_to(1, 0, 0), wall = upright_at(0, 1.5f, -1.25f);
    const opc_aabb box = {{0.75f, 0.25f, 1}, {0.125f, 0.125f, 1}};
    const opc_obb plank = {{1, 1, 0}, {0.9f, 0.01f, 0.01f}, {{0.8f, 0.6f, 0}, {-0.6f, 0.8f, 0}, {0, 0, 1}}};
    const opc_capsule rod = {{0.5f, 3.25f, 0.1f}, {1.125f, 3.25f, 0.1f}, 0.11f};
    const opc_plane corner[2] = {{{-1, 0, 0}, 3.5f}, {{0, -2, 0}, 7}};

    CHECK(touched_by_ball(model) == (ID(12) | ID(13)) && collider.box_tests > 0 && collider.triangle_tests > 0);
    CHECK(touched(opc_sphere_collide(&collider, &cache, &ball, model, &right, NULL)) == (ID(14) | ID(15)));
    CHECK(touched(opc_sphere_collide(&collider, &cache, &ball, model, NULL, &right)) == (ID(10) | ID(11)));
    CHECK(touched(opc_sphere_collide(&collider, &cache, &ball, model, &right, &wall)) == (ID(14) | ID(15)));
    CHECK(touched(opc_aabb_collide(&collider, &cache, &box, model, NULL)) == ID(0));
    CHECK(touched(opc_aabb_collide(&collider, &cache, &box, model, &right)) == 0);
    CHECK(touched(opc_obb_collide(&collider, &cache, &plank, model, NULL, NULL)) ==
          (ID(0) | ID(1) | ID(3) | ID(8) | ID(10) | ID(11)));
    CHECK(touched(opc_obb_collide(&collider, &cache, &plank, model, &right, &right)) ==
          (ID(0) | ID(1) | ID(3) | ID(8) | ID(10) | ID(11)));
    CHECK(touched(opc_capsule_collide(&collider, &cache, &rod, model, NULL, NULL)) == (ID(24) | ID(27)));
    CHECK(touched(opc_capsule_collide(&collider, &cache, &rod, model, &right, NULL)) == (ID(26) | ID(29)));
    CHECK(touched(opc_planes_collide(&collider, &cache, corner, 2, model, NULL)) == (ID(30) | ID(31)));
    CHECK(touched(opc_planes_collide(&collider, &cache, corner, 2, model, &wall)) == 0);
    CHECK(touched(opc_planes_collide(&collider, &cache, NULL, 0, model, NULL)) == 0xffffffff);
}

static void volume_settings(void) {
    const opc_sphere hovering = {{2.75f, 1.25f, 1.000001f}, 1};
    opc_collider_set_first_contact(&collider, true);
    CHECK((touched_by_ball(floor_model) & (ID(12) | ID(13))) && collider.results == 1);
    opc_collider_set_first_contact(&collider, false);

    opc_collider_set_max_results(&collider, 1);
    CHECK(touched_by_ball(floor_model) && collider.results == 1 && (collider.flags & OPC_FLAG_TRUNCATED));
    opc_collider_set_max_results(&collider, 2);
    CHECK(touched_by_ball(floor_model) && collider.results == 2 && !(collider.flags & OPC_FLAG_TRUNCATED));

    CHECK(touched(opc_sphere_collide(&collider, &cache, &hovering, floor_model, NULL, NULL)) == 0);
    opc_collider_set_primitive_tests(&collider, false);
    CHECK(touched(opc_sphere_collide(&collider, &cache, &hovering, floor_model, NULL, NULL)) & ID(12));

    opc_collider_init(&collider);
    opc_collider_set_temporal_coherence(&collider, true);
    CHECK(touched_by_ball(floor_model) == (ID(12) | ID(13)) && !(collider.flags & OPC_FLAG_TEMPORAL_HIT));
    CHECK(touched_by_ball(floor_model) == (ID(12) | ID(13)) && (collider.flags & OPC_FLAG_TEMPORAL_HIT));
    cache.touched.count = 0;
    CHECK(touched_by_ball(floor_model) == (ID(12) | ID(13)));
    opc_volume_cache_free(&cache);
    CHECK(cache.touched.data == NULL && touched_by_ball(floor_model) == (ID(12) | ID(13)));
    opc_collider_init(&collider);
}

static bool take_hits(const opc_hit* hit, void* wanted) { return hit->distance == 3 && --*(int*)wanted >= 0; }

static void rays(void) {
    const opc_ray up = {{2.75f, 1.25f, -3}, {0, 0, 2}}, at_vertex = {{2, 2, 3}, {0, 0, -1}};
    const opc_matrix raised = moved_to(1, 0, 1);
    opc_hit_list hits = {0};
    opc_ray_collider caster;
    uint32_t last = OPC_INVALID_ID;
    int wanted = 6;
    opc_ray_collider_init(&caster);
    CHECK(opc_ray_collide(&caster, &down, floor_model, NULL, NULL) == OPC_OK && caster.base.results == 1);

    opc_ray_collider_set_destination(&caster, &hits);
    CHECK(opc_ray_collide(&caster, &down, floor_model, &raised, NULL) == OPC_OK && hits.count == 1);
    CHECK(hits.data[0].triangle == 10 && hits.data[0].distance == 2);
    CHECK(hits.data[0].u == 0.5f && hits.data[0].v == 0.25f);
    CHECK(opc_ray_collide(&caster, &up, floor_model, NULL, NULL) == OPC_OK && hits.count == 0);
    opc_ray_collider_set_culling(&caster, false);
    CHECK(opc_ray_collide(&caster, &up, floor_model, NULL, NULL) == OPC_OK && hits.data[0].distance == 1.5f);
    opc_ray_collider_set_max_dist(&caster, 1.5f);
    CHECK(opc_ray_collide(&caster, &up, floor_model, NULL, NULL) == OPC_OK && hits.count == 0);
    opc_ray_collider_set_max_dist(&caster, INFINITY);

    opc_ray_collider_set_hit_callback(&caster, take_hits, &wanted);
    CHECK(opc_ray_collide(&caster, &at_vertex, floor_model, NULL, NULL) == OPC_OK && hits.count == 6 && wanted == 0);
    CHECK_REFUSED(opc_ray_collide(&caster, &at_vertex, floor_model, NULL, NULL), OPC_ERROR_CANCELLED, "cancelled");
    CHECK(hits.count == 0 && wanted == -1 && !opc_collider_get_contact_status(&caster.base));
    opc_ray_collider_set_hit_callback(&caster, NULL, NULL);

    opc_ray_collider_set_closest_hit(&caster, true);
    CHECK(opc_ray_collide(&caster, &at_vertex, floor_model, NULL, NULL) == OPC_OK && hits.count == 1);
    opc_collider_set_first_contact(&caster.base, true);
    opc_collider_set_temporal_coherence(&caster.base, true);
    CHECK(opc_ray_collide(&caster, &down, floor_model, NULL, &last) == OPC_OK && last == 12);
    CHECK(opc_ray_collide(&caster, &down, floor_model, NULL, &last) == OPC_OK && hits.data[0].triangle == 12);
    CHECK(caster.base.flags & OPC_FLAG_TEMPORAL_HIT);

    CHECK_REFUSED(opc_ray_collide(NULL, &down, floor_model, NULL, NULL), OPC_ERROR_NULL, "the collider is null");
    CHECK_REFUSED(opc_ray_collide(&caster, NULL, floor_model, NULL, NULL), OPC_ERROR_NULL, "the ray is null");
    CHECK_REFUSED(opc_ray_collide(&caster, &down, NULL, NULL, NULL), OPC_ERROR_NULL, "the model was not built");
    CHECK(hits.count == 0 && caster.base.results == 0);
    opc_hit_list_free(&hits);
}

/* The corner of a wall dips into square (3, 0), below its diagonal. */
static void pairs(void) {
    const opc_matrix wall = upright_at(3.5f, 0.125f, -0.25f), away = moved_to(0, 0, -9);
    opc_pair_list found = {0};
    opc_pair last = {0, 0};
    opc_tree_collider trees;
    opc_tree_collider_init(&trees);
    CHECK(opc_tree_collide(&trees, floor_model, floor_model, NULL, &wall, NULL, &found) == OPC_OK && found.count == 2);
    CHECK(found.data[0].id0 == 6 && found.data[1].id0 == 6 && found.data[0].id1 + found.data[1].id1 == 1);
    CHECK(opc_tree_collide(&trees, floor_model, floor_model, &away, &wall, NULL, &found) == OPC_OK && found.count == 0);

    opc_collider_set_first_contact(&trees.base, true);
    opc_collider_set_temporal_coherence(&trees.base, true);
    for (int round = 0; round < 2; round++) {
        CHECK(opc_tree_collide(&trees, floor_model, floor_model, &wall, NULL, &last, &found) == OPC_OK);
        CHECK(found.count == 1 && last.id1 == 6 && !(trees.base.flags & OPC_FLAG_TEMPORAL_HIT) == !round);
    }
    CHECK_REFUSED(opc_tree_collide(&trees, floor_model, NULL, NULL, NULL, NULL, &found), OPC_ERROR_NULL, "not built");
    CHECK(found.count == 0 && !opc_collider_get_contact_status(&trees.base));
    CHECK_REFUSED(opc_tree_collide(&trees, floor_model, floor_model, NULL, NULL, NULL, NULL), OPC_ERROR_NULL, "pairs");
    CHECK_REFUSED(opc_tree_collide(NULL, floor_model, floor_model, NULL, NULL, NULL, &found),
                  OPC_ERROR_NULL, "collider");
    opc_pair_list_free(&found);
}

static bool read_triangles(const uint32_t* ids, size_t count, opc_point* corners, void* willing) {
    read_grid(&floor_grid, ids, count, corners);
    return *(bool*)willing;
}

static void check_format(const opc_mesh* mesh) {
    opc_model* model = model_of(mesh);
    CHECK(opc_mesh_validate(mesh) == OPC_OK && opc_model_validate(model) == OPC_OK);
    volumes(model);
    opc_model_destroy(model);
}

/* Each array is on the heap and ends with its last value, so that a memory checker sees any read past it. */
static void formats(void) {
    char *doubles = malloc(1 + 24 * 27 + 24), *shorts = malloc(1 + 31 * 7 + 6);
    opc_point* loose = malloc(96 * sizeof *loose);
    bool willing = true;
    opc_mesh mesh = floor_grid.mesh;
    mesh.vertex_count = OPC_UNKNOWN_COUNT;
    check_format(&mesh);

    for (int i = 0; i < 25; i++) {
        const double vertex[3] = {floor_grid.vertices[i].x, floor_grid.vertices[i].y, 0};
        memcpy(doubles + 1 + 27 * i, vertex, sizeof vertex);
    }
    for (int i = 0; i < 96; i++) {
        const uint16_t index = (uint16_t)floor_grid.indices[i];
        memcpy(shorts + 1 + i / 3 * 7 + i % 3 * 2, &index, sizeof index);
        loose[i] = floor_grid.vertices[index];
    }
    opc_mesh_init(&mesh, shorts + 1, 32, doubles + 1, 25);
    mesh.index_format = OPC_INDEX_U16, mesh.triangle_stride = 7;
    mesh.vertex_format = OPC_VERTEX_DOUBLE, mesh.vertex_stride = 27;
    check_format(&mesh);

    opc_mesh_init(&mesh, NULL, 32, loose, 96);
    mesh.index_format = OPC_INDEX_NONE;
    check_format(&mesh);

    opc_mesh_init(&mesh, NULL, 32, NULL, 0);
    mesh.callback = read_triangles, mesh.user_data = &willing;
    check_format(&mesh);
    willing = false;
    CHECK(!model_of(&mesh) && strstr(opc_last_error(), "cancelled"));
    collider.mesh = &mesh;
    CHECK(opc_sphere_collide(&collider, &cache, &ball, floor_model, NULL, NULL) == OPC_ERROR_CANCELLED);
    collider.mesh = NULL;
    free(doubles), free(shorts), free(loose);
}

static bool read_one_and_a_nan(const uint32_t* ids, size_t count, opc_point* corners, void* willing) {
    const opc_point both[2][3] = {{{2, 1, 0}, {3, 1, 0}, {2, 2, 0}}, {{NAN, 50, 50}, {51, 50, 50}, {50, 51, 50}}};
    for (size_t i = 0; i < count; i++) memcpy(corners + 3 * i, both[ids[i]], sizeof both[0]);
    return *(const bool*)willing;
}

static void a_cancelled_refit_revives_no_triangle(void) {
    const opc_sphere around = {{2, 1, 0}, 0.5f};
    bool willing = true;
    opc_mesh mesh;
    opc_mesh_init(&mesh, NULL, 2, NULL, 0);
    mesh.callback = read_one_and_a_nan, mesh.user_data = &willing;
    opc_model* model = model_of(&mesh);
    willing = false;
    CHECK(opc_model_refit(model) == OPC_ERROR_CANCELLED);
    willing = true;
    CHECK(touched(opc_sphere_collide(&collider, &cache, &around, model, NULL, NULL)) == ID(0));
    opc_model_destroy(model);
}

static bool until_half(float done, void* calls) { return ++*(int*)calls > 0 && done < 0.5f; }

static void kinds_of_model(void) {
    opc_create create;
    opc_model *model, *copy;
    opc_threads* threads;
    int calls = 0;
    CHECK(opc_threads_create(2, &threads) == OPC_OK);
    for (int kind = 0; kind < 16; kind++) {
        grid own = make_grid(4);
        opc_bounds bounds;
        opc_create_init(&create, &own.mesh);
        create.no_leaf = kind & 1, create.quantized = kind & 2, create.packed = kind & 4;
        create.threads = kind & 8 ? threads : NULL;
        CHECK(opc_model_build(&create, &model) == OPC_OK && opc_model_clone(model, &copy) == OPC_OK);
        CHECK(opc_model_get_triangle_count(copy) == 32 && opc_model_get_used_bytes(copy) > 0);

        own.vertices[24].z = 7;
        CHECK((opc_model_validate(model) == OPC_OK) == create.packed);
        CHECK(opc_model_refit(model) == OPC_OK && opc_model_validate(model) == OPC_OK);
        CHECK(opc_model_get_bounds(model, &bounds) == OPC_OK && bounds.min.x == 0 && bounds.max.z == 7);
        opc_mesh read;
        opc_point corners[3];
        CHECK(opc_model_get_mesh(model, &read) == OPC_OK && opc_mesh_validate(&read) == OPC_OK);
        CHECK((read.index_format == OPC_INDEX_PACKED) == create.packed);
        for (uint32_t triangle = 0; triangle < 32; triangle++) {
            CHECK(opc_mesh_get_triangle(&read, triangle, corners) == OPC_OK);
            const uint32_t* indices = (const uint32_t*)own.mesh.triangles + 3 * triangle;
            for (int corner = 0; corner < 3; corner++)
                CHECK(memcmp(&corners[corner], &own.vertices[indices[corner]], sizeof(opc_point)) == 0);
        }
        CHECK_REFUSED(opc_mesh_get_triangle(&read, 32, corners), OPC_ERROR_INVALID, "is not in the mesh");
        CHECK(opc_mesh_get_triangle(&read, 0, NULL) == OPC_ERROR_NULL);
        CHECK(opc_mesh_get_triangle(NULL, 0, corners) == OPC_ERROR_NULL);
        CHECK(opc_model_set_mesh(model, &read) == OPC_OK && opc_model_refit(model) == OPC_OK);
        CHECK(opc_model_validate(model) == OPC_OK);
        free_grid(&own);
        opc_model_destroy(model);
        CHECK(create.packed || opc_model_set_mesh(copy, &floor_grid.mesh) == OPC_OK);
        volumes(copy);
        opc_model_destroy(copy);
    }
    opc_threads_destroy(threads);

    opc_create_init(&create, &floor_grid.mesh);
    create.progress = until_half, create.progress_user_data = &calls;
    CHECK(opc_model_build(&create, &model) == OPC_ERROR_CANCELLED && model == NULL && calls > 1);
}

static void simd_levels(void) {
    const opc_simd_level best = opc_get_simd_level();
    for (opc_simd_level level = 0; level < 8; level++) {
        if (opc_set_simd_level(level) != OPC_OK) continue;
        CHECK(opc_get_simd_level() == level && strcmp(opc_simd_level_name(level), "unknown") != 0);
        formats();
    }
    CHECK(opc_set_simd_level(99) == OPC_ERROR_INVALID && strcmp(opc_simd_level_name(99), "unknown") == 0);
    CHECK(opc_set_simd_level(best) == OPC_OK);
}

#define CHECK_BAD_MESH(change, status, words)                                   \
    opc_create_init(&create, &floor_grid.mesh);                                 \
    create.mesh.change, model = floor_model;                                    \
    CHECK_REFUSED(opc_model_build(&create, &model), status, words);             \
    CHECK(model == NULL)

static void bad_models(void) {
    opc_create create;
    opc_model* model;
    opc_bounds bounds;
    CHECK_BAD_MESH(triangle_count = 0, OPC_ERROR_INVALID, "the mesh has no triangles");
    CHECK_BAD_MESH(vertex_count = 24, OPC_ERROR_INDEX, "triangle 30 names vertex 24, but the mesh has 24 vertices");
    CHECK_BAD_MESH(vertices = NULL, OPC_ERROR_NULL, "vertex array is null");
    CHECK_BAD_MESH(triangles = NULL, OPC_ERROR_NULL, "triangle array is null");
    CHECK_BAD_MESH(vertex_stride = 8, OPC_ERROR_INVALID, "vertex stride");
    CHECK_BAD_MESH(triangle_stride = 0, OPC_ERROR_INVALID, "triangle stride");
    CHECK_BAD_MESH(index_format = OPC_INDEX_PACKED, OPC_ERROR_INVALID, "index format");
    CHECK_BAD_MESH(index_format = 4, OPC_ERROR_INVALID, "index format");
    CHECK_BAD_MESH(vertex_format = 2, OPC_ERROR_INVALID, "vertex format");
    CHECK_REFUSED(opc_mesh_validate(&create.mesh), OPC_ERROR_INVALID, "vertex format");
    CHECK_REFUSED(opc_model_set_mesh(floor_model, &create.mesh), OPC_ERROR_INVALID, "vertex format");
    create.mesh.triangle_count = 0;
    CHECK_REFUSED(opc_model_set_mesh(floor_model, &create.mesh), OPC_ERROR_INVALID, "expected 32 triangles, but got 0");

    CHECK(opc_model_build(NULL, &model) == OPC_ERROR_NULL && opc_model_build(&create, NULL) == OPC_ERROR_NULL);
    CHECK(opc_model_clone(NULL, &model) == OPC_ERROR_NULL && opc_model_clone(floor_model, NULL) == OPC_ERROR_NULL);
    CHECK(opc_model_refit(NULL) == OPC_ERROR_NULL && opc_model_validate(NULL) == OPC_ERROR_NULL);
    CHECK(opc_model_set_mesh(floor_model, NULL) == OPC_ERROR_NULL && opc_mesh_validate(NULL) == OPC_ERROR_NULL);
    CHECK(opc_model_get_bounds(NULL, &bounds) == OPC_ERROR_NULL && opc_threads_create(1, NULL) == OPC_ERROR_NULL);
    CHECK(opc_model_get_triangle_count(NULL) == 0 && opc_model_get_used_bytes(NULL) == 0);
    opc_model_destroy(NULL), opc_threads_destroy(NULL), opc_volume_cache_free(NULL), opc_hit_list_free(NULL);
    opc_id_list_free(NULL), opc_pair_list_free(NULL), opc_create_init(NULL, NULL), opc_collider_init(NULL);
}

/* The refusal follows a query that found something, and leaves none of that behind. */
#define CHECK_BAD_QUERY(call, status, words) \
    CHECK(touched_by_ball(floor_model));     \
    CHECK_REFUSED(call, status, words);      \
    CHECK(cache.touched.count == 0 && collider.results == 0 && !opc_collider_get_contact_status(&collider))

static void bad_queries(void) {
    const opc_matrix zero = {{{0}}}, lost = moved_to(NAN, 0, 0);
    const opc_aabb inverted = {{0, 0, 0}, {1, -1, 1}};
    const opc_plane planes[2] = {{{1, 0, 0}, 0}, {{0, NAN, 0}, 0}};
    const opc_model* model = floor_model;
    CHECK_BAD_QUERY(opc_sphere_collide(&collider, &cache, &ball, NULL, NULL, NULL), OPC_ERROR_NULL, "not built");
    CHECK_BAD_QUERY(opc_sphere_collide(&collider, &cache, NULL, model, NULL, NULL), OPC_ERROR_NULL, "the sphere");
    CHECK_BAD_QUERY(opc_sphere_collide(&collider, &cache, &ball, model, &lost, NULL), OPC_ERROR_INVALID, "NaN");
    CHECK_BAD_QUERY(opc_sphere_collide(&collider, &cache, &ball, model, NULL, &zero), OPC_ERROR_INVALID, "rotation");
    CHECK_BAD_QUERY(opc_aabb_collide(&collider, &cache, NULL, model, NULL), OPC_ERROR_NULL, "the box");
    CHECK_BAD_QUERY(opc_aabb_collide(&collider, &cache, &inverted, model, NULL), OPC_ERROR_INVALID, "inverted");
    CHECK_BAD_QUERY(opc_obb_collide(&collider, &cache, NULL, model, NULL, NULL), OPC_ERROR_NULL, "the box");
    CHECK_BAD_QUERY(opc_capsule_collide(&collider, &cache, NULL, model, NULL, NULL), OPC_ERROR_NULL, "the capsule");
    CHECK_BAD_QUERY(opc_planes_collide(&collider, &cache, NULL, 6, model, NULL), OPC_ERROR_NULL, "planes");
    CHECK_BAD_QUERY(opc_planes_collide(&collider, &cache, planes, 2, model, NULL), OPC_ERROR_INVALID, "plane 1");
    CHECK_BAD_QUERY(opc_planes_collide(&collider, &cache, planes, SIZE_MAX, model, NULL), OPC_ERROR_INVALID, "memory");
    CHECK_REFUSED(opc_sphere_collide(NULL, &cache, &ball, model, NULL, NULL), OPC_ERROR_NULL, "the collider");
    CHECK_REFUSED(opc_sphere_collide(&collider, NULL, &ball, model, NULL, NULL), OPC_ERROR_NULL, "the cache");
}

int main(void) {
    CHECK(*opc_last_error() == 0);
    floor_grid = make_grid(4);
    floor_model = model_of(&floor_grid.mesh);
    opc_collider_init(&collider);
    opc_volume_cache_init(&cache);

    volume_settings();
    rays();
    pairs();
    kinds_of_model();
    a_cancelled_refit_revives_no_triangle();
    simd_levels();
    bad_models();
    bad_queries();

    opc_volume_cache_free(&cache);
    opc_model_destroy(floor_model);
    free_grid(&floor_grid);
    return report();
}
