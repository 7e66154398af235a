/* Box pruning, sweep and prune and the dynamic tree through the C interface, with bad input and without memory. */
#include <stdlib.h>

#include "check.h"

enum { COUNT = 200 };

static opc_bounds cube(float x, float y) {
    const opc_bounds bounds = {{x, y, 0}, {x + 1, y + 1, 1}};
    return bounds;
}

/* A row of cubes, each touching the next. */
static opc_bounds row[COUNT];
static opc_new_object objects[COUNT];
static const opc_box_array whole_row = {row, NULL, COUNT};

static bool is_chain(const opc_pair_list* pairs) {
    bool seen[COUNT] = {false};
    for (size_t i = 0; i < pairs->count; i++) {
        if (pairs->data[i].id1 != pairs->data[i].id0 + 1 || seen[pairs->data[i].id0]) return false;
        seen[pairs->data[i].id0] = true;
    }
    return pairs->count == COUNT - 1;
}

static opc_dynamic_tree* exact_tree(void) {
    opc_dynamic_tree_settings settings;
    opc_dynamic_tree* tree = NULL;
    opc_dynamic_tree_settings_init(&settings);
    settings.exact_pairs = true;
    opc_dynamic_tree_create(&settings, &tree);
    return tree;
}

static void free_changes(opc_pair_changes* changes) {
    opc_object_pair_list_free(&changes->began);
    opc_object_pair_list_free(&changes->ended);
}

static void pruning(void) {
    opc_pair_list pairs = {0};
    bool truncated = true;
    CHECK(opc_box_pruning(&whole_row, NULL, COUNT - 1, &pairs, &truncated) == OPC_OK && is_chain(&pairs) && !truncated);
    CHECK(opc_box_pruning(&whole_row, &whole_row, 5, &pairs, &truncated) == OPC_OK && truncated);
    CHECK(pairs.count == COUNT - 1 + 5);
    pairs.count = 0;
    CHECK(opc_box_pruning_brute_force(&whole_row, NULL, SIZE_MAX, &pairs, NULL) == OPC_OK && is_chain(&pairs));

    const opc_aabb unit = {{0, 0, 0}, {1, 1, 1}}, inverted = {{0, 0, 0}, {1, -1, 1}};
    const opc_aabb* pointers[] = {&unit, &inverted, NULL};
    const opc_box_array two = {NULL, pointers, 2}, three = {NULL, pointers, 3}, both = {row, pointers, 1};
    const opc_box_array missing = {NULL, NULL, 1}, none = {NULL, NULL, 0}, vast = {row, NULL, OPC_MAX_OBJECTS + 1};
    CHECK_REFUSED(opc_box_pruning(&whole_row, &two, 9, &pairs, NULL), OPC_ERROR_INVALID, "second list's box 1 is inv");
    CHECK_REFUSED(opc_box_pruning(&three, NULL, 9, &pairs, NULL), OPC_ERROR_NULL, "box 2 is null");
    CHECK_REFUSED(opc_box_pruning(&both, NULL, 9, &pairs, NULL), OPC_ERROR_INVALID, "both");
    CHECK_REFUSED(opc_box_pruning(&missing, NULL, 9, &pairs, NULL), OPC_ERROR_NULL, "array of boxes");
    CHECK_REFUSED(opc_box_pruning(&vast, NULL, 9, &pairs, NULL), OPC_ERROR_LIMIT, "100000000");
    CHECK_REFUSED(opc_box_pruning(&whole_row, NULL, 9, NULL, NULL), OPC_ERROR_NULL, "list of pairs");
    CHECK(opc_box_pruning(&none, NULL, 9, &pairs, NULL) == OPC_OK && is_chain(&pairs));
    opc_pair_list_free(&pairs);
}

static bool add_up(opc_object object, void* sum) {
    *(uint64_t*)sum += object.user_data;
    return true;
}

static float keep_nearest(opc_object object, float distance, void* nearest) {
    *(uint64_t*)nearest = object.user_data;
    return distance;
}

static bool try_to_remove(opc_object object, void* tree) {
    opc_object_info info;
    CHECK_REFUSED(opc_dynamic_tree_remove(tree, object.handle), OPC_ERROR_INVALID, "during a query");
    CHECK(opc_dynamic_tree_get_object(tree, object.handle, &info) == OPC_OK && info.user_data == object.user_data);
    return false;
}

static void queries(opc_dynamic_tree* tree) {
    const uint64_t all = OPC_ALL_CATEGORIES, odd = 2;
    const opc_bounds box = cube(10, 1), above = cube(40.25f, 5);
    const opc_sphere sphere = {{20.5f, 2, 0.5f}, 1};
    const opc_capsule capsule = {{30.5f, 5, 0.5f}, {30.5f, -5, 0.5f}, 0.25f};
    const opc_plane plane = {{1, 0, 0}, -3};
    const opc_ray ray = {{900, 0.5f, 0.5f}, {-1, 0, 0}}, wild = {{0, 0, 0}, {NAN, 0, 0}};
    const opc_point down = {0, -1, 0};
    uint64_t sums[4] = {0}, nearest = 0;
    CHECK(opc_dynamic_tree_overlap_box(tree, &box, odd, add_up, &sums[0]) == OPC_OK && sums[0] == 9 + 11);
    CHECK(opc_dynamic_tree_overlap_sphere(tree, &sphere, all, add_up, &sums[1]) == OPC_OK && sums[1] == 20);
    CHECK(opc_dynamic_tree_overlap_capsule(tree, &capsule, all, add_up, &sums[2]) == OPC_OK && sums[2] == 30);
    CHECK(opc_dynamic_tree_overlap_planes(tree, &plane, 1, all, add_up, &sums[3]) == OPC_OK && sums[3] == 1 + 2 + 3);
    CHECK(opc_dynamic_tree_cast_ray(tree, &ray, INFINITY, 1, keep_nearest, &nearest) == OPC_OK && nearest == COUNT - 2);
    CHECK(opc_dynamic_tree_sweep_box(tree, &above, &down, 4, odd, keep_nearest, &nearest) == OPC_OK && nearest == 41);
    CHECK(opc_dynamic_tree_find_nearest(tree, &above, 9, 1, keep_nearest, &nearest) == OPC_OK && nearest == 40);
    CHECK(opc_dynamic_tree_overlap_box(tree, &box, all, try_to_remove, tree) == OPC_OK);

    CHECK_REFUSED(opc_dynamic_tree_overlap_box(tree, &box, all, NULL, NULL), OPC_ERROR_NULL, "callback");
    CHECK_REFUSED(opc_dynamic_tree_overlap_box(NULL, &box, all, add_up, sums), OPC_ERROR_NULL, "tree");
    CHECK_REFUSED(opc_dynamic_tree_overlap_planes(tree, NULL, 1, all, add_up, sums), OPC_ERROR_NULL, "plane");
    CHECK_REFUSED(opc_dynamic_tree_cast_ray(tree, &wild, 1, all, keep_nearest, sums), OPC_ERROR_INVALID, "direction");
    CHECK_REFUSED(opc_dynamic_tree_cast_ray(tree, &ray, NAN, all, keep_nearest, sums), OPC_ERROR_INVALID, "distance");
}

static void dynamic_tree(void) {
    opc_dynamic_tree* tree = exact_tree();
    opc_handle handles[COUNT], later;
    opc_pair_changes changes = {{0}, {0}};
    bool truncated = false, refattened = false;
    CHECK(opc_dynamic_tree_insert(tree, objects, COUNT, handles) == OPC_OK && opc_dynamic_tree_count(tree) == COUNT);
    queries(tree);
    CHECK(opc_dynamic_tree_update_pairs(tree, 10, &changes, &truncated) == OPC_OK && truncated);
    CHECK(opc_dynamic_tree_update_pairs(tree, COUNT - 1, &changes, &truncated) == OPC_OK && !truncated);
    CHECK(changes.began.count == COUNT - 1);

    const opc_bounds away = cube(0, 50), bad = cube(NAN, 0);
    CHECK(opc_dynamic_tree_move(tree, handles[0], &away, NULL, &refattened) == OPC_OK && refattened);
    CHECK_REFUSED(opc_dynamic_tree_move(tree, handles[1], &bad, NULL, NULL), OPC_ERROR_INVALID, "NaN");
    CHECK(opc_dynamic_tree_update_pairs(tree, SIZE_MAX, &changes, NULL) == OPC_OK && changes.began.count == 0);
    CHECK(changes.ended.count == 1 && changes.ended.data[0].first.handle == handles[0] &&
          changes.ended.data[0].second.user_data == 1);

    opc_object_info info;
    CHECK(opc_dynamic_tree_remove(tree, handles[0]) == OPC_OK && opc_dynamic_tree_rebuild(tree, false) == OPC_OK);
    CHECK(opc_dynamic_tree_update_pairs(tree, 0, &changes, NULL) == OPC_OK);
    CHECK(opc_dynamic_tree_insert(tree, objects, 1, &later) == OPC_OK && (uint32_t)later == (uint32_t)handles[0]);
    CHECK_REFUSED(opc_dynamic_tree_get_object(tree, handles[0], &info), OPC_ERROR_STALE_HANDLE, "stale");
    CHECK_REFUSED(opc_dynamic_tree_set_user_data(tree, 0, 5), OPC_ERROR_STALE_HANDLE, "stale");
    CHECK(opc_dynamic_tree_set_user_data(tree, later, 5) == OPC_OK);
    CHECK(opc_dynamic_tree_set_categories(tree, later, 4) == OPC_OK);
    CHECK(opc_dynamic_tree_get_object(tree, later, &info) == OPC_OK && info.user_data == 5 && info.categories == 4);
    CHECK(info.bounds.max.x == 1 && close_to(info.fat_bounds.max.x, 1.1));
    CHECK(opc_dynamic_tree_pairs(tree, 2, 4, SIZE_MAX, &changes.began, NULL) == OPC_OK && changes.began.count == 1);

    opc_dynamic_tree_stats stats;
    CHECK(opc_dynamic_tree_get_stats(tree, &stats) == OPC_OK && stats.height >= 7 && stats.area_ratio > 1);
    CHECK(opc_dynamic_tree_validate(tree) == OPC_OK);

    opc_dynamic_tree_settings settings;
    opc_dynamic_tree_settings_init(&settings);
    settings.margin = -1;
    opc_dynamic_tree* refused = tree;
    CHECK_REFUSED(opc_dynamic_tree_create(&settings, &refused), OPC_ERROR_INVALID, "margin");
    CHECK(refused == NULL);
    free_changes(&changes);
    opc_dynamic_tree_destroy(tree);
    opc_dynamic_tree_destroy(NULL);
}

/* An allocator that refuses exactly one request. */
static long requests, refused_request, live_blocks;

static void* allocate(size_t size, void* unused) {
    (void)unused;
    if (requests++ == refused_request) return NULL;
    live_blocks++;
    return malloc(size);
}

static void release(void* block, void* unused) {
    (void)unused;
    live_blocks--;
    free(block);
}

/* If the call runs out of memory, `unchanged` must hold, and a second try must work. */
#define PERSIST(call, unchanged)                                                                           \
    do {                                                                                                   \
        const opc_status status = (call);                                                                  \
        CHECK(status == OPC_OK || (status == OPC_ERROR_OUT_OF_MEMORY && (unchanged) && (call) == OPC_OK)); \
    } while (0)

static bool holds(const opc_dynamic_tree* tree, size_t count) {
    return opc_dynamic_tree_validate(tree) == OPC_OK && opc_dynamic_tree_count(tree) == count;
}

static void use_a_tree(void) {
    opc_dynamic_tree* tree = NULL;
    opc_handle handles[COUNT];
    opc_pair_changes changes = {{0}, {0}};
    PERSIST(opc_dynamic_tree_create(NULL, &tree), !tree);
    for (size_t i = 0; i < 10; i++) PERSIST(opc_dynamic_tree_insert(tree, &objects[i], 1, &handles[i]), holds(tree, i));
    PERSIST(opc_dynamic_tree_insert(tree, &objects[10], COUNT - 10, &handles[10]), holds(tree, 10));
    PERSIST(opc_dynamic_tree_update_pairs(tree, SIZE_MAX, &changes, NULL), changes.began.count == 0);
    CHECK(changes.began.count == COUNT - 1);

    const long before = requests;
    for (int i = 10; i < 20; i++) {
        const opc_bounds away = cube(3.0f * (float)i, 50);
        CHECK(opc_dynamic_tree_move(tree, handles[i], &away, NULL, NULL) == OPC_OK);
        CHECK(opc_dynamic_tree_remove(tree, handles[i + 50]) == OPC_OK);
    }
    uint64_t sum = 0;
    CHECK(opc_dynamic_tree_overlap_box(tree, &row[1], OPC_ALL_CATEGORIES, add_up, &sum) == OPC_OK && sum == 3);
    CHECK(opc_dynamic_tree_pairs(tree, 1, 2, SIZE_MAX, &changes.began, NULL) == OPC_OK);
    CHECK(changes.began.count == COUNT - 1 - 22 && requests == before);

    PERSIST(opc_dynamic_tree_rebuild(tree, false), holds(tree, COUNT - 10));
    PERSIST(opc_dynamic_tree_rebuild(tree, true), holds(tree, COUNT - 10));
    PERSIST(opc_dynamic_tree_update_pairs(tree, SIZE_MAX, &changes, NULL), changes.ended.count == 0);
    CHECK(changes.began.count == 0 && changes.ended.count == 22 && holds(tree, COUNT - 10));

    /* Once its lists are large enough, an update allocates nothing either. */
    const long warm = requests;
    CHECK(opc_dynamic_tree_move(tree, handles[10], &row[10], NULL, NULL) == OPC_OK);
    CHECK(opc_dynamic_tree_update_pairs(tree, SIZE_MAX, &changes, NULL) == OPC_OK);
    CHECK(changes.began.count == 1 && requests == warm);
    free_changes(&changes);
    opc_dynamic_tree_destroy(tree);
}

static void use_the_rest(void) {
    opc_pair_list pairs = {0};
    PERSIST(opc_box_pruning(&whole_row, NULL, SIZE_MAX, &pairs, NULL), pairs.count == 0);
    CHECK(is_chain(&pairs));
    opc_pair_list_free(&pairs);

    opc_sweep_and_prune* sweep = NULL;
    PERSIST(opc_sweep_and_prune_create(&whole_row, &sweep), !sweep);
    PERSIST(opc_sweep_and_prune_pairs(sweep, &pairs), pairs.count == 0);
    CHECK(is_chain(&pairs));
    pairs.count = 0;
    CHECK(opc_sweep_and_prune_update(sweep, 0, &row[COUNT - 1]) == OPC_OK);
    CHECK_REFUSED(opc_sweep_and_prune_update(sweep, COUNT, row), OPC_ERROR_INVALID, "box 200 does not exist");
    PERSIST(opc_sweep_and_prune_pairs(sweep, &pairs), pairs.count == 0);
    CHECK(pairs.count == COUNT && pairs.data[0].id1 == COUNT - 2 && pairs.data[1].id1 == COUNT - 1);
    opc_sweep_and_prune_destroy(sweep);

    opc_pair_set* set = NULL;
    pairs.count = 0;
    PERSIST(opc_pair_set_create(COUNT, &set), !set);
    for (uint32_t i = 1; i < COUNT; i++) PERSIST(opc_pair_set_insert(set, i, i - 1), true);
    PERSIST(opc_pair_set_remove(set, 5, 50), true);
    CHECK_REFUSED(opc_pair_set_insert(set, 0, COUNT), OPC_ERROR_INVALID, "does not exist");
    PERSIST(opc_pair_set_pairs(set, &pairs), pairs.count == 0);
    CHECK(is_chain(&pairs));
    opc_pair_set_destroy(set);
    opc_pair_list_free(&pairs);
}

static void each_allocation_may_fail(void) {
    opc_set_allocator(allocate, release, NULL);
    for (refused_request = 0; refused_request <= requests; refused_request++) {
        requests = 0;
        use_a_tree();
        use_the_rest();
        CHECK(live_blocks == 0);
    }
    CHECK(refused_request > 50);
    opc_set_allocator(NULL, NULL, NULL);
}

int main(void) {
    for (int i = 0; i < COUNT; i++) {
        const opc_new_object object = {cube((float)i, 0), (uint64_t)i, i % 2 ? 2u : 1u};
        row[i] = object.bounds;
        objects[i] = object;
    }
    pruning();
    dynamic_tree();
    each_allocation_may_fail();
    return report();
}
