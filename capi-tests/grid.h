/* A flat mesh whose contacts can be worked out by hand. */
#ifndef OPCODE_TESTS_GRID_H
#define OPCODE_TESTS_GRID_H

#include <stdlib.h>

#include "opcode_c.h"

/* Unit squares at z = 0, facing up. Square (x, y) has triangle 2 * (y * cells + x) below its diagonal, and the next
   above it. Give it to free_grid. */
typedef struct grid {
    opc_point* vertices;
    uint32_t* indices;
    opc_mesh mesh;
} grid;

static inline grid make_grid(uint32_t cells) {
    const uint32_t row = cells + 1;
    grid made;
    made.vertices = (opc_point*)calloc((size_t)row * row, sizeof(opc_point));
    made.indices = (uint32_t*)calloc((size_t)cells * cells, 6 * sizeof(uint32_t));
    if (!made.vertices || !made.indices) abort();
    for (uint32_t vertex = 0; vertex < row * row; vertex++) {
        const uint32_t x = vertex % row, y = vertex / row;
        made.vertices[vertex].x = (float)x;
        made.vertices[vertex].y = (float)y;
    }
    for (uint32_t cell = 0; cell < cells * cells; cell++) {
        const uint32_t steps[6] = {0, 1, row + 1, 0, row + 1, row};
        for (uint32_t corner = 0; corner < 6; corner++)
            made.indices[6 * cell + corner] = cell + cell / cells + steps[corner];
    }
    opc_mesh_init(&made.mesh, made.indices, 2 * cells * cells, made.vertices, row * row);
    return made;
}

static inline void free_grid(grid* floor) {
    free(floor->vertices);
    free(floor->indices);
}

/* What a mesh callback answers for these triangles. */
static inline void read_grid(const grid* floor, const uint32_t* ids, size_t count, opc_point* corners) {
    for (size_t i = 0; i < 3 * count; i++) corners[i] = floor->vertices[floor->indices[3 * ids[i / 3] + i % 3]];
}

/* A model with the default options, or null. */
static inline opc_model* model_of(const opc_mesh* mesh) {
    opc_create create;
    opc_model* model;
    opc_create_init(&create, mesh);
    opc_model_build(&create, &model);
    return model;
}

static inline opc_matrix moved_to(float x, float y, float z) {
    const opc_matrix matrix = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
    return matrix;
}

/* Stands a grid up, so that its y axis points along z. */
static inline opc_matrix upright_at(float x, float y, float z) {
    const opc_matrix matrix = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {x, y, z, 1}}};
    return matrix;
}

/* The triangle that a ray straight down at (x, y) hits, or OPC_INVALID_ID. */
static inline uint32_t triangle_under(const opc_model* model, float x, float y) {
    const opc_ray ray = {{x, y, 100}, {0, 0, -1}};
    uint32_t triangle = OPC_INVALID_ID;
    opc_ray_collider collider;
    opc_ray_collider_init(&collider);
    opc_collider_set_first_contact(&collider.base, true);
    opc_collider_set_temporal_coherence(&collider.base, true);
    opc_ray_collide(&collider, &ray, model, NULL, &triangle);
    return triangle;
}

#endif
