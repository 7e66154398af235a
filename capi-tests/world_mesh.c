/* World meshes, materials, contacts, inside tests and walks. */
#include <stdlib.h>

#include "check.h"

static const float CORNERS[8][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
/* The first two are the top. */
static const uint32_t FACES[12][3] = {{4, 5, 7}, {4, 7, 6}, {0, 3, 1}, {0, 2, 3}, {0, 1, 5}, {0, 5, 4},
                                      {2, 7, 3}, {2, 6, 7}, {1, 3, 7}, {1, 7, 5}, {0, 6, 2}, {0, 4, 6}};
static const uint8_t MATERIALS[12] = {7, 7, 9, 9, 1, 1, 1, 1, 1, 1, 1, 1};

static opc_matrix shifted(float x, float y, float z) {
    const opc_matrix matrix = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
    return matrix;
}

static opc_create describe(const void* corners, uint32_t triangle_count) {
    opc_mesh mesh;
    opc_create create;
    opc_mesh_init(&mesh, FACES, triangle_count, corners, 8);
    opc_create_init(&create, &mesh);
    return create;
}

/* The vertices are freed at once, and the original model too, so that only a true copy works. */
static opc_model* build_cube(opc_world_options* options) {
    opc_model *model, *copy;
    void* corners = memcpy(malloc(sizeof CORNERS), CORNERS, sizeof CORNERS);
    const opc_create create = describe(corners, 12);
    options->materials = MATERIALS;
    options->material_count = 12;
    CHECK(opc_world_mesh_build(&create, options, &model) == OPC_OK);
    free(corners);
    CHECK(opc_model_clone(model, &copy) == OPC_OK);
    opc_model_destroy(model);
    return copy;
}

static void test_copy_and_refit(void) {
    const opc_matrix placement = shifted(10, 0, 0);
    float taller[8][3];
    opc_world_options options;
    opc_surface surface;
    opc_bounds bounds;
    opc_flat_tree tree = {{0, 0, 0}, {0, 0, 0}};
    opc_world_options_init(&options);
    options.scale.x = -2;
    options.world = &placement;
    opc_model* model = build_cube(&options);

    CHECK(opc_model_refit(model) == OPC_OK && opc_model_get_bounds(model, &bounds) == OPC_OK);
    CHECK(bounds.min.x == 8 && bounds.max.x == 10 && bounds.max.z == 1);
    CHECK(opc_world_mesh_get_surface(model, &surface) == OPC_OK && surface.triangle_count == 12);
    CHECK(surface.normals[0].z == 1 && surface.normals[8].x == -1 && surface.materials[2] == 9);
    CHECK(surface.neighbours[0] == 1 && surface.active_edges[0] == 6 && surface.active_vertices[0] == 7);
    CHECK(surface.flaws.boundary_edges == 0 && surface.flaws.wrongly_wound == 0);

    memcpy(taller, CORNERS, sizeof taller);
    taller[7][2] = 3;
    const opc_create changed = describe(taller, 12);
    CHECK(opc_model_set_mesh(model, &changed.mesh) == OPC_OK && opc_model_refit(model) == OPC_OK);
    CHECK(opc_world_mesh_get_surface(model, &surface) == OPC_OK && surface.active_edges[0] == 7);
    CHECK(opc_model_flatten(model, NULL, &tree) == OPC_OK && tree.triangles.count == 12 && tree.nodes.count >= 5);
    CHECK(tree.nodes.data[0].bounds.min.x == 8 && tree.nodes.data[0].bounds.max.z == 3);
    opc_flat_tree_free(&tree);
    opc_model_destroy(model);
}

static void test_filter(const opc_model* cube) {
    const opc_ray down = {{0.7f, 0.2f, 5}, {0, 0, -1}};
    opc_hit_list hits = {0, 0, 0};
    opc_material_filter filter;
    opc_ray_collider rays;
    opc_ray_collider_init(&rays);
    opc_ray_collider_set_closest_hit(&rays, true);
    opc_ray_collider_set_culling(&rays, false);
    opc_ray_collider_set_destination(&rays, &hits);
    opc_material_filter_init(&filter, true);
    opc_material_filter_set(&filter, 7, false);
    opc_collider_set_material_filter(&rays.base, &filter);
    CHECK(opc_ray_collide(&rays, &down, cube, NULL, NULL) == OPC_OK && hits.count == 1);
    CHECK(hits.data[0].distance == 5 && opc_model_get_material(cube, hits.data[0].triangle) == 9);
    opc_hit_list_free(&hits);
}

static void test_contacts(const opc_model* cube) {
    const opc_matrix above = shifted(0.25f, 0.25f, 0.99f);
    opc_shape ball = {OPC_SHAPE_SPHERE, {{{0.55f, 0.5f, 1.39f}, 0.5f}}};
    opc_contact_list contacts = {0, 0, 0};
    opc_pair_list pairs = {0, 0, 0};
    opc_contact_collider collider;
    opc_contact_collider_init(&collider);
    CHECK(opc_shape_contacts(&collider, &ball, cube, NULL, &contacts) == OPC_OK && contacts.count == 1);
    CHECK(contacts.data[0].normal.z == 1 && close_to(contacts.data[0].depth, 0.11) && contacts.data[0].material == 7);
    CHECK(opc_collider_get_contact_status(&collider.base) && contacts.data[0].other_triangle == OPC_INVALID_ID);

    collider.reduce = true;
    CHECK(opc_mesh_contacts(&collider, cube, cube, &above, NULL, &pairs, &contacts) == OPC_OK && contacts.count == 4);
    collider.base.max_results = 3;
    CHECK(opc_pair_contacts(&collider, cube, cube, &above, NULL, pairs.data, pairs.count, &contacts) == OPC_OK);
    CHECK(contacts.count == 3 && (collider.base.flags & OPC_FLAG_TRUNCATED));
    for (size_t index = 0; index < contacts.count; index++) {
        const opc_contact contact = contacts.data[index];
        CHECK(close_to(contact.normal.z, 1) && close_to(contact.depth, 0.01));
        CHECK(contact.other_material == MATERIALS[contact.other_triangle]);
    }

    ball.solid.sphere.radius = -1;
    CHECK_REFUSED(opc_shape_contacts(&collider, &ball, cube, NULL, &contacts), OPC_ERROR_INVALID, "radius");
    CHECK(contacts.count == 0 && !opc_collider_get_contact_status(&collider.base));
    CHECK_REFUSED(opc_mesh_contacts(&collider, NULL, cube, NULL, NULL, &pairs, &contacts), OPC_ERROR_NULL, "not built");
    opc_contact_list_free(&contacts);
    opc_pair_list_free(&pairs);
}

static void test_inside_and_walk(const opc_model* cube) {
    const opc_matrix away = shifted(5, 0, 0);
    const opc_point middle = {0.5f, 0.5f, 0.5f};
    const opc_foothold start = {0, {0.5f, 0.25f, 1}, {1, 0, 0}};
    opc_walk walk;
    bool inside = false;
    CHECK(opc_point_inside(NULL, &middle, cube, NULL, &inside) == OPC_OK && inside);
    CHECK(opc_point_inside(NULL, &middle, cube, &away, &inside) == OPC_OK && !inside);
    CHECK(opc_surface_walk(NULL, &start, 1, 1, cube, NULL, &walk) == OPC_OK);
    CHECK(walk.end == OPC_WALK_SHARP_TURN && walk.distance == 0.5f && walk.material == 7);
    CHECK(opc_surface_walk(NULL, &walk.foothold, 0.5f, 2, cube, NULL, &walk) == OPC_OK);
    CHECK(walk.end == OPC_WALK_ARRIVED && walk.normal.x == 1 && close_to(walk.foothold.point.z, 0.5));
}

static void test_tile_and_refusals(void) {
    const opc_create top = describe(CORNERS, 2);
    const opc_bounds join = {{1, 0, 1}, {1, 1, 1}};
    opc_world_options options;
    opc_surface surface;
    opc_model* model;
    opc_world_options_init(&options);
    options.copy_mesh = false;
    options.default_material = 4;
    CHECK(opc_world_mesh_build(&top, &options, &model) == OPC_OK && opc_model_get_material(model, 1) == 4);
    CHECK(opc_world_mesh_set_welded_borders(model, &join, 1) == OPC_OK);
    CHECK(opc_world_mesh_get_surface(model, &surface) == OPC_OK && surface.active_edges[0] == 1 && !surface.materials);
    CHECK_REFUSED(opc_world_mesh_set_materials(model, MATERIALS, 3), OPC_ERROR_INVALID, "expected 2 materials");
    CHECK_REFUSED(opc_world_mesh_set_materials(model, NULL, 2), OPC_ERROR_NULL, "materials");
    opc_model_destroy(model);

    options.scale.y = 2;
    CHECK_REFUSED(opc_world_mesh_build(&top, &options, &model), OPC_ERROR_INVALID, "needs a copy");
    CHECK(model == NULL && opc_model_build(&top, &model) == OPC_OK);
    CHECK_REFUSED(opc_world_mesh_get_surface(model, &surface), OPC_ERROR_INVALID, "no surface data");
    opc_model_destroy(model);
}

int main(void) {
    opc_world_options options;
    opc_world_options_init(&options);
    opc_model* cube = build_cube(&options);
    test_filter(cube);
    test_contacts(cube);
    test_inside_and_walk(cube);
    opc_model_destroy(cube);
    test_copy_and_refit();
    test_tile_and_refusals();
    return report();
}
