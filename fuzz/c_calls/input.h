/* Turns the fuzzer's bytes into arguments: mostly sensible ones, with any float and a null pointer now and then. */
#ifndef OPCODE_FUZZ_INPUT_H
#define OPCODE_FUZZ_INPUT_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "opcode_c.h"

static const uint8_t* input;
static size_t input_left;

static uint8_t byte(void) { return input_left ? (input_left--, *input++) : 0; }

static bool flip(void) { return byte() & 1; }

#define OR_NULL(pointer) (byte() == 255 ? NULL : (pointer))

static float number(void) {
    static const float extremes[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e18f, -1e18f, 1e9f, 1e-20f, 1e-44f};
    const uint8_t choice = byte();
    uint8_t bytes[sizeof(float)];
    float any;
    if (choice < 245) return (float)((choice + 8) % 32 - 8) / 4;
    if (choice < 255) return extremes[choice - 245];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = byte();
    memcpy(&any, bytes, sizeof any);
    return any;
}

static opc_point point(void) {
    const float x = number(), y = number(), z = number();
    return (opc_point){x, y, z};
}

static opc_bounds bounds(void) {
    const opc_point min = point(), size = point();
    return (opc_bounds){min, {min.x + size.x, min.y + size.y, min.z + size.z}};
}

/* Null, or a matrix that lasts for the next few calls of this. */
static const opc_matrix* matrix(void) {
    static const opc_matrix turns[] = {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                       {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}},
                                       {{{0.6f, 0.8f, 0, 0}, {-0.48f, 0.36f, 0.8f, 0}, {0.64f, -0.48f, 0.6f, 0}}}};
    static opc_matrix recent[4];
    static unsigned next;
    const uint8_t choice = byte();
    if (choice % 4 == 0) return NULL;
    opc_matrix* made = &recent[next++ % 4];
    *made = turns[choice % 4 - 1];
    for (int axis = 0; axis < 3; axis++) made->m[3][axis] = number();
    if (choice > 240) made->m[choice % 3][choice / 4 % 4] = number();
    return made;
}

static opc_sphere sphere(void) {
    const opc_point center = point();
    return (opc_sphere){center, number()};
}

static opc_capsule capsule(void) {
    const opc_sphere start = sphere();
    return (opc_capsule){start.center, point(), start.radius};
}

static opc_obb obb(void) {
    const opc_point center = point(), extents = point();
    opc_obb box = {center, extents, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const opc_matrix* turn = matrix();
    for (int axis = 0; turn && axis < 3; axis++) memcpy(&box.axes[axis], turn->m[axis], sizeof(opc_point));
    return box;
}

static opc_ray ray(void) {
    const opc_point origin = point();
    return (opc_ray){origin, point()};
}

static opc_shape shape(void) {
    opc_shape made = {.kind = (byte() + 1u) % 5};
    if (made.kind == OPC_SHAPE_SPHERE) made.solid.sphere = sphere();
    if (made.kind == OPC_SHAPE_CAPSULE) made.solid.capsule = capsule();
    if (made.kind == OPC_SHAPE_OBB) made.solid.obb = obb();
    return made;
}

#endif
