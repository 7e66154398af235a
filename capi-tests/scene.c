/* Scenes: every query, the lives of models, refusals, and running out of memory. */
#include "check.h"
#include "grid.h"
#include "ledger.h"

static ledger books;
static grid tile;
static opc_scene_collider collider;
static struct {
    opc_scene_ray_hit_list rays;
    opc_scene_triangle_list triangles;
    opc_scene_sweep_hit_list sweeps;
    opc_scene_contact_list contacts;
    opc_touch_list touches;
    opc_pair_list pairs;
    opc_contact_list pair_contacts;
} found;

static const opc_ray down = {{0.75f, 0.25f, 10}, {0, 0, -1}};
static const opc_point fall = {0, 0, -10};

static void free_lists(void) {
    opc_scene_ray_hit_list_free(&found.rays);
    opc_scene_triangle_list_free(&found.triangles);
    opc_scene_sweep_hit_list_free(&found.sweeps);
    opc_scene_contact_list_free(&found.contacts);
    opc_touch_list_free(&found.touches);
    opc_pair_list_free(&found.pairs);
    opc_contact_list_free(&found.pair_contacts);
}

static opc_shape ball_at(float z, float radius) {
    opc_shape shape = {OPC_SHAPE_SPHERE, {{{0.75f, 0.25f, 0}, 0}}};
    shape.solid.sphere.center.z = z;
    shape.solid.sphere.radius = radius;
    return shape;
}

static opc_status insert(opc_scene* scene, const opc_model* model, opc_matrix world, uint64_t bit, opc_handle* handle) {
    opc_instance instance;
    opc_instance_init(&instance, model);
    instance.world = world;
    instance.user_data = instance.categories = bit;
    return opc_scene_insert(scene, &instance, handle);
}

static opc_status list_touches(opc_scene* scene) {
    return opc_scene_touching_pairs(scene, OPC_ALL_CATEGORIES, OPC_ALL_CATEGORIES, SIZE_MAX, &found.touches, NULL);
}

/* The height at which the ray lands, or -1. */
static float height_in(const opc_scene* scene) {
    opc_scene_collider_init(&collider);
    CHECK(opc_scene_cast_ray(&collider, &down, scene, &found.rays) == OPC_OK);
    return found.rays.count ? found.rays.data[0].hit.point.z : -1;
}

static void lift_tile(float z) {
    for (uint32_t vertex = 0; vertex < tile.mesh.vertex_count; vertex++) tile.vertices[vertex].z = z;
}

/* Floors at heights 0 and 2, and a wall at y = 1.5 that crosses only the upper one. */
static opc_scene* two_floors_and_a_wall(opc_handle handles[3]) {
    opc_model* model = model_of(&tile.mesh);
    opc_scene* scene;
    CHECK(opc_scene_create(&scene) == OPC_OK);
    CHECK(insert(scene, model, moved_to(0, 0, 0), 1, &handles[0]) == OPC_OK);
    CHECK(insert(scene, model, moved_to(0, 0, 2), 2, &handles[1]) == OPC_OK);
    CHECK(insert(scene, model, upright_at(0, 1.5f, 1.5f), 4, &handles[2]) == OPC_OK);
    opc_model_destroy(model);
    return scene;
}

static void test_queries(void) {
    opc_handle handles[3];
    opc_scene* scene = two_floors_and_a_wall(handles);
    const opc_shape high = ball_at(10, 1), between = ball_at(1.1f, 1.125f);
    const opc_bounds low_box = {{-9, -9, -1}, {9, 9, 1}};
    const opc_plane below_one = {{0, 0, 1}, -1};
    opc_scene_nearest nearest;
    opc_nearest gap;
    bool truncated = false;

    CHECK(height_in(scene) == 2 && found.rays.data[0].instance.handle == handles[1]);
    CHECK(found.rays.data[0].hit.triangle == 0 && found.rays.data[0].hit.normal.z == 1);
    collider.all_hits = true;
    CHECK(opc_scene_cast_ray(&collider, &down, scene, &found.rays) == OPC_OK && found.rays.count == 2);
    CHECK(found.rays.data[1].hit.distance == 10 && found.rays.data[1].instance.user_data == 1);
    collider.base.max_results = 1;
    CHECK(opc_scene_cast_ray(&collider, &down, scene, &found.rays) == OPC_OK && found.rays.count == 1);
    CHECK(collider.base.flags & OPC_FLAG_TRUNCATED);
    CHECK(opc_scene_contacts(&collider, &between, scene, &found.contacts) == OPC_OK && found.contacts.count == 1);
    CHECK(found.contacts.data[0].instance.user_data == 2 && close_to(found.contacts.data[0].contact.depth, 0.225));

    opc_scene_collider_init(&collider);
    CHECK(opc_scene_sweep(&collider, &high, &fall, scene, &found.sweeps) == OPC_OK && found.sweeps.count == 1);
    CHECK(close_to(found.sweeps.data[0].hit.time, 0.7) && found.sweeps.data[0].instance.user_data == 2);
    CHECK(opc_scene_overlap_box(&collider, &low_box, scene, &found.triangles) == OPC_OK && found.triangles.count == 8);
    CHECK(opc_scene_overlap_planes(&collider, &below_one, 1, scene, &found.triangles) == OPC_OK);
    CHECK(found.triangles.count == 8 && found.triangles.data[7].instance.user_data == 1);
    collider.ignored = handles[2];
    CHECK(opc_scene_find_nearest(&collider, &high, scene, &nearest) == OPC_OK);
    CHECK(nearest.instance.handle == handles[1] && nearest.nearest.distance == 7);
    collider.mask = 1;
    CHECK(opc_scene_overlap(&collider, &between, scene, &found.triangles) == OPC_OK && found.triangles.count == 1);
    collider.max_distance = 8;
    CHECK(opc_scene_find_nearest(&collider, &high, scene, NULL) == OPC_OK && collider.base.results == 0);

    CHECK(list_touches(scene) == OPC_OK && found.touches.count == 1);
    CHECK(found.touches.data[0].first.handle == handles[1] && found.touches.data[0].second.user_data == 4);
    CHECK(opc_scene_touching_pairs(scene, 2, 4, 0, &found.touches, &truncated) == OPC_OK && truncated);
    CHECK(opc_scene_touching_pairs(scene, 1, 7, 0, &found.touches, &truncated) == OPC_OK && !truncated);
    CHECK(opc_scene_pair_distance(&collider, handles[0], handles[2], scene, &gap) == OPC_OK && gap.distance == 1.5f);
    CHECK(opc_scene_pair_contacts(&collider, handles[2], handles[1], scene, &found.pairs, &found.pair_contacts) ==
          OPC_OK);
    CHECK(found.pairs.count > 0 && found.pair_contacts.count > 0);

    /* Once warm, moving and querying allocate nothing. */
    CHECK(list_touches(scene) == OPC_OK && list_touches(scene) == OPC_OK);
    refuse_request(&books, 0, false);
    CHECK(opc_scene_set_pose(scene, handles[1], NULL) == OPC_OK && list_touches(scene) == OPC_OK);
    CHECK(height_in(scene) == 0 && opc_scene_overlap(&collider, &between, scene, &found.triangles) == OPC_OK);
    CHECK(opc_scene_remove(scene, handles[0]) == OPC_OK && books.requests == 0);
    opc_scene_destroy(scene);
}

static void test_refusals(void) {
    opc_handle handles[3], refused = 1;
    opc_scene* scene = two_floors_and_a_wall(handles);
    const opc_point flat = {1, 0, 1}, mirrored = {2, 3, -1};
    const opc_matrix lost = moved_to(NAN, 0, 0);
    opc_instance instance;
    opc_bounds bounds;

    CHECK_REFUSED(opc_scene_set_scale(scene, handles[1], &flat), OPC_ERROR_INVALID, "the scale");
    CHECK_REFUSED(opc_scene_set_pose(scene, handles[1], &lost), OPC_ERROR_INVALID, "translation");
    CHECK_REFUSED(insert(scene, NULL, moved_to(0, 0, 0), 0, &refused), OPC_ERROR_NULL, "not built");
    CHECK(refused == 0 && opc_scene_count(scene) == 3 && height_in(scene) == 2);
    CHECK_REFUSED(opc_scene_cast_ray(&collider, &down, NULL, &found.rays), OPC_ERROR_NULL, "the scene");
    CHECK(found.rays.count == 0 && !opc_collider_get_contact_status(&collider.base));
    CHECK_REFUSED(opc_scene_cast_ray(&collider, &down, scene, NULL), OPC_ERROR_NULL, "the list");

    CHECK(opc_scene_set_scale(scene, handles[0], &mirrored) == OPC_OK);
    CHECK(opc_scene_set_user_data(scene, handles[0], 9) == OPC_OK &&
          opc_scene_set_categories(scene, handles[0], 8) == OPC_OK);
    CHECK(opc_scene_get_instance(scene, handles[0], &instance, &bounds) == OPC_OK);
    CHECK(instance.user_data == 9 && instance.categories == 8 && instance.scale.y == 3 && close_to(bounds.max.y, 6));
    CHECK(opc_scene_remove(scene, handles[1]) == OPC_OK);
    CHECK(height_in(scene) == -1); /* The mirrored floor faces down. */
    CHECK_REFUSED(opc_scene_remove(scene, handles[1]), OPC_ERROR_STALE_HANDLE, "stale");
    CHECK_REFUSED(opc_scene_pair_distance(&collider, handles[0], 0, scene, NULL), OPC_ERROR_STALE_HANDLE, "stale");
    CHECK(opc_scene_rebuild(scene) == OPC_OK && opc_scene_validate(scene) == OPC_OK);
    opc_scene_destroy(scene);
}

static void test_lives_of_models(void) {
    opc_model* model = model_of(&tile.mesh);
    opc_scene* scenes[3];
    opc_handle handles[3];
    long with_model;
    for (int i = 0; i < 3; i++)
        CHECK(opc_scene_create(&scenes[i]) == OPC_OK &&
              insert(scenes[i], model, moved_to(0, 0, (float)i), 1, &handles[i]) == OPC_OK);
    opc_scene_destroy(scenes[2]);
    lift_tile(5);
    CHECK(opc_model_refit(model) == OPC_OK && height_in(scenes[0]) == 5 && height_in(scenes[1]) == 6);
    CHECK(opc_scene_validate(scenes[0]) == OPC_OK && opc_scene_validate(scenes[1]) == OPC_OK);

    opc_model_forget_mesh(model);
    CHECK_REFUSED(opc_scene_cast_ray(&collider, &down, scenes[0], &found.rays), OPC_ERROR_NULL, "vertex array");
    CHECK(opc_model_set_mesh(model, &tile.mesh) == OPC_OK);

    opc_scene_destroy(scenes[0]);
    with_model = books.live_blocks;
    opc_model_destroy(model);
    CHECK(books.live_blocks == with_model && height_in(scenes[1]) == 6);
    CHECK(opc_scene_remove(scenes[1], handles[1]) == OPC_OK && books.live_blocks < with_model - 2);
    opc_scene_destroy(scenes[1]);
    lift_tile(0);
}

enum { INSERTIONS = 9, STEPS = INSERTIONS + 6 };

static opc_status take_step(int step, opc_scene* scene, opc_model* const models[2]) {
    const opc_shape ball = ball_at(1, 3);
    const float z = (float)step / 8;
    opc_handle handle;
    switch (step - INSERTIONS) {
        case 0: return list_touches(scene);
        case 1: return opc_scene_cast_ray(&collider, &down, scene, &found.rays);
        case 2: return opc_scene_overlap(&collider, &ball, scene, &found.triangles);
        case 3: return opc_scene_sweep(&collider, &ball, &fall, scene, &found.sweeps);
        case 4: return opc_scene_contacts(&collider, &ball, scene, &found.contacts);
        case 5: return opc_scene_rebuild(scene);
        default:
            return insert(scene, models[step % 2], step % 3 ? moved_to(0, 0, z) : upright_at(0, z, -0.5f), 1, &handle);
    }
}

static size_t yield(const opc_scene* scene) {
    return opc_scene_count(scene) + found.touches.count + found.rays.count + found.triangles.count +
           found.sweeps.count + found.contacts.count;
}

/* Refuses one request in the whole sequence, and tries that step again. Returns whether any step failed. */
static bool survives(long request, size_t* total) {
    opc_model* const models[2] = {model_of(&tile.mesh), model_of(&tile.mesh)};
    opc_scene* scene;
    bool failed = false;
    CHECK(opc_scene_create(&scene) == OPC_OK);
    refuse_request(&books, request, false);
    for (int step = 0; step < STEPS; step++) {
        const size_t before = yield(scene);
        const opc_status status = take_step(step, scene, models);
        if (status == OPC_OK) continue;
        failed = true;
        CHECK(status == OPC_ERROR_OUT_OF_MEMORY && yield(scene) == before && opc_scene_validate(scene) == OPC_OK);
        CHECK(take_step(step, scene, models) == OPC_OK);
    }
    refuse_request(&books, 0, false);
    *total = yield(scene);
    opc_model_destroy(models[0]);
    opc_scene_destroy(scene);
    opc_model_destroy(models[1]);
    free_lists();
    CHECK(books.live_blocks == 0);
    return failed;
}

static void test_out_of_memory(void) {
    size_t expected, total;
    long request = 1;
    opc_scene* scene;
    opc_scene_collider_init(&collider);
    collider.all_hits = true;
    CHECK(!survives(0, &expected));
    for (; survives(request, &total); request++) CHECK(total == expected);
    CHECK(request > 30);
    refuse_request(&books, 1, false);
    CHECK(opc_scene_create(&scene) == OPC_ERROR_OUT_OF_MEMORY && !scene);
}

int main(void) {
    tile = make_grid(2);
    CHECK(opc_set_allocator(ledger_allocate, ledger_release, &books) == OPC_OK);
    test_queries();
    test_refusals();
    test_lives_of_models();
    free_lists();
    CHECK(books.live_blocks == 0);
    test_out_of_memory();
    free_grid(&tile);
    return report();
}
