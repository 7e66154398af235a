/* Sweeps and distance, on a plain model. */
#include "check.h"
#include "grid.h"

static opc_shape ball(float x, float y, float z, float radius) {
    const opc_shape shape = {OPC_SHAPE_SPHERE, {{{x, y, z}, radius}}};
    return shape;
}

static bool is_at(opc_point point, double x, double y, double z) {
    return close_to(point.x, x) && close_to(point.y, y) && close_to(point.z, z);
}

static void sweeps(const opc_model* floor) {
    const opc_point down = {0, 0, -4}, along = {1, 0, 0};
    const opc_matrix raised = moved_to(0, 0, 1);
    const opc_shape above = ball(2.75f, 1.25f, 3, 1), resting = ball(2, 2, 1, 1), sunk = ball(2, 2, 0.75f, 1);
    opc_shape unknown = above;
    opc_sweep_hit hit;
    opc_sweep_hit_list hits = {0};
    opc_sweep_collider collider;
    opc_sweep_collider_init(&collider);

    CHECK(opc_sweep(&collider, &above, &down, floor, &raised, &hit) == OPC_OK && collider.base.results == 1);
    CHECK(hit.time == 0.25f && hit.depth == 0 && hit.triangle == 12 && hit.material == 0);
    CHECK(is_at(hit.point, 2.75, 1.25, 1) && is_at(hit.normal, 0, 0, 1));
    CHECK(opc_sweep(&collider, &resting, &along, floor, NULL, NULL) == OPC_OK);
    CHECK(!opc_collider_get_contact_status(&collider.base));
    CHECK(opc_sweep(&collider, &sunk, &along, floor, NULL, &hit) == OPC_OK && hit.time == 0 && hit.depth == 0.25f);

    CHECK(opc_sweep_all(&collider, &above, &down, floor, NULL, &hits) == OPC_OK && hits.count > 6);
    CHECK(hits.data[0].triangle == 12 && hits.data[0].time < hits.data[1].time);
    collider.base.max_results = 2;
    CHECK(opc_sweep_all(&collider, &above, &down, floor, NULL, &hits) == OPC_OK && hits.count == 2);
    CHECK(collider.base.flags & OPC_FLAG_TRUNCATED);
    opc_collider_set_first_contact(&collider.base, true);
    CHECK(opc_sweep_all(&collider, &above, &down, floor, NULL, &hits) == OPC_OK && hits.count == 1);

    unknown.kind = 0;
    CHECK_REFUSED(opc_sweep_all(&collider, &unknown, &down, floor, NULL, &hits), OPC_ERROR_INVALID, "kind");
    CHECK(hits.count == 0 && collider.base.results == 0);
    CHECK_REFUSED(opc_sweep(&collider, &above, NULL, floor, NULL, &hit), OPC_ERROR_NULL, "motion");
    CHECK_REFUSED(opc_sweep(NULL, &above, &down, floor, NULL, &hit), OPC_ERROR_NULL, "collider");
    CHECK_REFUSED(opc_sweep_all(&collider, &above, &down, floor, NULL, NULL), OPC_ERROR_NULL, "list");
    opc_sweep_hit_list_free(&hits);
}

static void distances(const opc_model* floor) {
    const opc_shape beside = ball(7, 1.5f, 4, 1), bad = ball(0, 0, 0, NAN);
    const opc_matrix wall = upright_at(4, 2.5f, 2);
    opc_nearest nearest;
    opc_distance_collider collider;
    opc_distance_collider_init(&collider);

    CHECK(opc_shape_distance(&collider, &beside, floor, NULL, &nearest) == OPC_OK && nearest.distance == 4);
    CHECK(is_at(nearest.points[0], 6.4, 1.5, 3.2) && is_at(nearest.points[1], 4, 1.5, 0));
    CHECK(nearest.triangles[0] == OPC_INVALID_ID && nearest.triangles[1] == 14);
    CHECK(opc_mesh_distance(&collider, floor, floor, &wall, NULL, &nearest) == OPC_OK && nearest.distance == 2);
    CHECK(is_at(nearest.points[0], 4, 2.5, 2) && is_at(nearest.points[1], 4, 2.5, 0) && nearest.triangles[1] == 22);

    opc_collider_set_first_contact(&collider.base, true);
    collider.max_distance = 2;
    CHECK(opc_mesh_distance(&collider, floor, floor, NULL, &wall, NULL) == OPC_OK && collider.base.results == 1);
    CHECK(opc_shape_distance(&collider, &beside, floor, NULL, NULL) == OPC_OK && collider.base.results == 0);

    CHECK_REFUSED(opc_shape_distance(&collider, &bad, floor, NULL, NULL), OPC_ERROR_INVALID, "radius");
    CHECK_REFUSED(opc_mesh_distance(&collider, floor, NULL, NULL, NULL, NULL), OPC_ERROR_NULL, "model");
    collider.max_distance = -1;
    CHECK_REFUSED(opc_shape_distance(&collider, &beside, floor, NULL, NULL), OPC_ERROR_INVALID, "distance");
}

int main(void) {
    grid ground = make_grid(4);
    opc_model* floor = model_of(&ground.mesh);
    sweeps(floor);
    distances(floor);
    opc_model_destroy(floor);
    free_grid(&ground);
    return report();
}
