/* A program of a user's, which sees only what was installed. */
#include <opcode_c.h>
#include <stdio.h>

int main(void) {
    const float vertices[] = {0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const opc_ray down = {{1, 3, 5}, {0, 0, -1}};
    opc_mesh mesh;
    opc_create create;
    opc_model* model;
    opc_ray_collider collider;
    opc_hit_list hits = {0};

    opc_mesh_init(&mesh, indices, 2, vertices, 4);
    opc_create_init(&create, &mesh);
    opc_ray_collider_init(&collider);
    opc_ray_collider_set_destination(&collider, &hits);
    if (opc_model_build(&create, &model) || opc_ray_collide(&collider, &down, model, NULL, NULL)) return 1;
    for (size_t hit = 0; hit < hits.count; hit++)
        printf("triangle %u at %g\n", (unsigned)hits.data[hit].triangle, hits.data[hit].distance);
    opc_hit_list_free(&hits);
    opc_model_destroy(model);
    return 0;
}
