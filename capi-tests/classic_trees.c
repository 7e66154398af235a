/* The classic and source trees, from plain C. */

#include "check.h"

enum { COUNT = 40 };

/* Triangle i covers x from 2i to 2i + 1. */
static opc_point corners[3 * COUNT];

static opc_mesh make_mesh(float y) {
    opc_mesh mesh;
    for (int i = 0; i < 3 * COUNT; i++)
        corners[i] = (opc_point){(float)(i / 3 * 2 + (i % 3 == 1)), y + (i % 3 == 2), 0};
    opc_mesh_init(&mesh, NULL, COUNT, corners, 3 * COUNT);
    mesh.index_format = OPC_INDEX_NONE;
    return mesh;
}

/* The set of the triangles below a link, as bits. */
static uint64_t below_plain(const opc_plain_node* node) {
    const opc_plain_node* children = (const opc_plain_node*)node->data;
    if (!(node->data & 1)) return below_plain(children) + below_plain(children + 1);
    CHECK(node->aabb.center.x == (float)(node->data >> 1) * 2 + 0.5f && node->aabb.extents.x == 0.5f);
    return (uint64_t)1 << (node->data >> 1);
}

static uint64_t below_quantized(size_t link) {
    const opc_quantized_no_leaf_node* node = (const opc_quantized_no_leaf_node*)link;
    return link & 1 ? (uint64_t)1 << (link >> 1) : below_quantized(node->data[0]) + below_quantized(node->data[1]);
}

static const uint64_t EVERY_TRIANGLE = ((uint64_t)1 << COUNT) - 1;

static void trees_of_models(void) {
    opc_mesh mesh = make_mesh(0);
    opc_create create;
    opc_model *model, *rebuilt;
    opc_classic_tree tree, later;
    opc_create_init(&create, &mesh);
    create.keep_original = true;
    CHECK(opc_model_build(&create, &model) == OPC_OK && opc_model_get_classic_tree(model, NULL, &tree) == OPC_OK);
    CHECK(tree.no_leaf && tree.quantized && tree.node_count == COUNT - 1 && !tree.leaf_triangles && !tree.indices);
    CHECK(below_quantized((size_t)tree.nodes.any) == EVERY_TRIANGLE);
    make_mesh(10);
    CHECK(opc_model_refit(model) == OPC_OK && opc_model_get_classic_tree(model, NULL, &later) == OPC_OK);
    CHECK(later.nodes.any == tree.nodes.any);
    CHECK(close_to(tree.nodes.quantized_no_leaf->aabb.center[1] * later.center_coeff.y, 10.5));

    CHECK(opc_model_build_from_source_tree(opc_model_get_source_tree(model), false, false, &rebuilt) == OPC_OK);
    CHECK(opc_model_get_classic_tree(rebuilt, NULL, &tree) == OPC_OK && tree.node_count == 2 * COUNT - 1);
    CHECK(below_plain(tree.nodes.plain) == EVERY_TRIANGLE && !opc_model_get_source_tree(rebuilt));
    CHECK_REFUSED(opc_model_validate(rebuilt), OPC_ERROR_NULL, "vertex array");
    CHECK(opc_model_set_mesh(rebuilt, &mesh) == OPC_OK && opc_model_validate(rebuilt) == OPC_OK);
    opc_model_forget_mesh(rebuilt);
    CHECK_REFUSED(opc_model_refit(rebuilt), OPC_ERROR_NULL, "vertex array");
    opc_model_destroy(rebuilt);
    opc_model_destroy(model);

    create.leaf_limit = 17;
    CHECK_REFUSED(opc_model_build(&create, &model), OPC_ERROR_INVALID, "leaf limit");
    CHECK_REFUSED(opc_model_get_classic_tree(model, NULL, &tree), OPC_ERROR_NULL, "not built");
    create.leaf_limit = 16;
    CHECK(opc_model_build(&create, &model) == OPC_OK && opc_model_get_classic_tree(model, NULL, &tree) == OPC_OK);
    uint32_t triangles = 0;
    for (uint32_t leaf = 0; leaf <= tree.node_count; leaf++) triangles += (tree.leaf_triangles[leaf] & 15) + 1;
    CHECK(triangles == COUNT && tree.indices);
    CHECK_REFUSED(opc_model_build_from_source_tree(opc_model_get_source_tree(model), true, true, &rebuilt),
                  OPC_ERROR_INVALID, "more than one");
    opc_model_destroy(model);
}

static bool box_of_triangles(opc_primitives* node, void* allowed) {
    opc_bounds bounds = {{INFINITY, 0, 0}, {-INFINITY, 1, 0}};
    for (uint32_t i = 0; i < node->count; i++) {
        const float x = 2.0f * ((const uint16_t*)node->list)[i];
        bounds.min.x = fminf(bounds.min.x, x);
        bounds.max.x = fmaxf(bounds.max.x, x + 1);
    }
    return *(bool*)allowed && opc_aabb_from_bounds(&bounds, &node->aabb) == OPC_OK;
}

static bool center_of_triangle(uint32_t triangle, opc_point* center, void* allowed) {
    *center = corners[3 * triangle];
    return *(bool*)allowed;
}

/* Each query touches the first corner of triangle 5, and nothing else. */
static void check_source_tree(const opc_source_builder* builder) {
    const opc_sphere sphere = {{9.75f, 0, 0}, 0.25f};
    const opc_aabb box = {{10, 0, 1}, {0.5f, 1, 1}};
    const opc_capsule capsule = {{10, -1, -5}, {10, -1, 5}, 1};
    const opc_ray ray = {{10, 0, 4}, {0, 0, -2}};
    opc_source_tree *built, *tree;
    opc_source_info info;
    opc_collider collider;
    opc_id_list found = {0};
    opc_collider_init(&collider);
    CHECK(opc_source_tree_build(builder, &built) == OPC_OK && opc_source_tree_clone(built, &tree) == OPC_OK);
    opc_source_tree_destroy(built);
    CHECK(opc_source_tree_refit(tree, builder, true) == OPC_OK && opc_source_tree_get_info(tree, &info) == OPC_OK);
    CHECK(info.node_count == 2 * COUNT - 1 && info.nodes->primitive_count == COUNT &&
          info.nodes->children == info.nodes + 1);
    CHECK(opc_source_tree_collide_sphere(&collider, &sphere, tree, &found) == OPC_OK);
    CHECK(opc_source_tree_collide_aabb(&collider, &box, tree, &found) == OPC_OK);
    CHECK(opc_source_tree_collide_capsule(&collider, &capsule, tree, &found) == OPC_OK);
    CHECK(opc_source_tree_collide_ray(&collider, &ray, 2, tree, &found) == OPC_OK && collider.results == 1);
    CHECK(opc_source_tree_collide_ray(&collider, &ray, 1.9f, tree, &found) == OPC_OK && collider.results == 0);
    CHECK_REFUSED(opc_source_tree_collide_ray(&collider, &ray, NAN, tree, &found), OPC_ERROR_INVALID, "NaN");
    CHECK_REFUSED(opc_source_tree_collide_aabb(&collider, &box, NULL, &found), OPC_ERROR_NULL, "source tree");
    CHECK(found.count == 4 && found.data[0] == 5 && found.data[1] == 5 && found.data[2] == 5 && found.data[3] == 5);
    opc_id_list_free(&found);
    opc_source_tree_destroy(tree);
}

static void source_trees(void) {
    const opc_mesh mesh = make_mesh(0);
    opc_bounds boxes[COUNT];
    opc_point points[COUNT];
    opc_source_builder builder;
    opc_source_tree* tree;
    bool allowed = false;
    for (int i = 0; i < COUNT; i++) boxes[i] = (opc_bounds){points[i] = corners[3 * i], corners[3 * i + 1]};
    opc_source_builder_init(&builder);
    CHECK_REFUSED(opc_source_tree_build(&builder, &tree), OPC_ERROR_INVALID, "no primitives");
    builder.primitive_count = COUNT, builder.short_lists = true;
    CHECK_REFUSED(opc_source_tree_build(&builder, &tree), OPC_ERROR_NULL, "compute_box");
    builder.compute_box = box_of_triangles, builder.get_center = center_of_triangle, builder.user_data = &allowed;
    CHECK(opc_source_tree_build(&builder, &tree) == OPC_ERROR_CANCELLED && !tree);
    allowed = true;
    check_source_tree(&builder);
    allowed = false, builder.points = points;
    check_source_tree(&builder);
    builder.boxes = boxes;
    check_source_tree(&builder);
    builder.mesh = &mesh;
    check_source_tree(&builder);
}

int main(void) {
    trees_of_models();
    source_trees();
    return report();
}
