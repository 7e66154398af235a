// The C interface of libopcode. Generated from src/capi by `make header`: do not edit.
//
// These rules hold for every function, unless its comment says otherwise.
// - A pointer must not be null, and is only used during the call. An array of no elements may be null.
// - A status tells whether the call ran, never whether anything touches. opc_last_error() explains a failure.
// - A structure with an _init function must be set up by it. Leave its `reserved` fields alone.
// - What a _create or _build function returns is the caller's, to be given to the matching _destroy function.
//   _destroy and _free functions accept null.
// - Any number of threads may use an object at once through const pointers.

#ifndef OPCODE_C_H
#define OPCODE_C_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OPC_VERSION_MAJOR 0
#define OPC_VERSION_MINOR 1
#define OPC_VERSION_PATCH 0

// No triangle.
#define OPC_INVALID_ID 4294967295

// What the C++ classes call when memory runs out. It may throw.
typedef void (*opc_abort_handler)(void);

// Whether a call ran: `OPC_OK`, or one of the `OPC_ERROR_` values. Later releases may add more.
typedef int32_t opc_status;

// Returns `size` bytes of any alignment, or null.
typedef void *(*opc_allocate_callback)(size_t size, void *user_data);

// Frees what the matching `opc_allocate_callback` returned.
typedef void (*opc_release_callback)(void *block, void *user_data);

// A growable list of 32-bit numbers.
//
// Every list in this header is all zero when empty, may be moved with `memcpy`, and is grown and freed only by
// `opc_` functions. The caller may change its elements, and set `count` to anything up to `capacity`.
typedef struct opc_id_list {
    uint32_t *data;
    size_t count;
    size_t capacity;
} opc_id_list;

// Two triangles or objects that touch.
typedef struct opc_pair {
    uint32_t id0;
    uint32_t id1;
} opc_pair;

// A growable list of pairs. See `opc_id_list`.
typedef struct opc_pair_list {
    struct opc_pair *data;
    size_t count;
    size_t capacity;
} opc_pair_list;

// A rotation and a translation, for row vectors: rows 0 to 2 are the axes, and row 3 is the position.
//
// In memory that is also an OpenGL matrix. The last column is ignored. A null pointer to one is the identity.
typedef struct opc_matrix {
    float m[4][4];
} opc_matrix;

// A point or a direction.
typedef struct opc_point {
    float x;
    float y;
    float z;
} opc_point;

// The points `origin + t * direction` for t of 0 or more. Distances are values of t.
typedef struct opc_ray {
    struct opc_point origin;
    struct opc_point direction;
} opc_ray;

// A solid ball.
typedef struct opc_sphere {
    struct opc_point center;
    float radius;
} opc_sphere;

// The points within `radius` of a segment: OPCODE's LSS.
typedef struct opc_capsule {
    struct opc_point start;
    struct opc_point end;
    float radius;
} opc_capsule;

// A box along the axes, by its middle and its half sizes.
typedef struct opc_aabb {
    struct opc_point center;
    struct opc_point extents;
} opc_aabb;

// A box in any attitude, by its middle, its half sizes and its unit axes.
typedef struct opc_obb {
    struct opc_point center;
    struct opc_point extents;
    struct opc_point axes[3];
} opc_obb;

// The half of space where `dot(normal, point) + offset <= 0`.
typedef struct opc_plane {
    struct opc_point normal;
    float offset;
} opc_plane;

// The call ran.
#define OPC_OK 0

// A pointer is null where data is needed. A model that was never built is a null pointer.
#define OPC_ERROR_NULL 1

// An argument cannot be used: a NaN, a negative size, a wrong count.
#define OPC_ERROR_INVALID 2

// A triangle names a vertex that the mesh does not have.
#define OPC_ERROR_INDEX 3

// There are more of something than the library supports.
#define OPC_ERROR_LIMIT 4

// A handle names an object that has been removed, or never existed.
#define OPC_ERROR_STALE_HANDLE 5

// The allocator returned null.
#define OPC_ERROR_OUT_OF_MEMORY 6

// A callback of the caller's asked to abandon the call.
#define OPC_ERROR_CANCELLED 7

// A fault in the library. Please report it.
#define OPC_ERROR_INTERNAL 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Stores the handler for the C++ classes, or removes it if null. No `opc_` function ever calls it.
void opc_set_abort_handler(opc_abort_handler handler);

// Returns the stored handler, or null if there is none.
opc_abort_handler opc_get_abort_handler(void);

// Chooses where the library's memory comes from. Two nulls choose `malloc` and `free`.
//
// It may be called at any time: each block goes back to the allocator that it came from. The functions are called
// from whichever threads use the library, and must not throw.
opc_status opc_set_allocator(opc_allocate_callback allocate, opc_release_callback release, void *user_data);

// Gives the list room for exactly `capacity` elements, or for its `count` if that is more. On failure it is unchanged.
opc_status opc_id_list_set_capacity(struct opc_id_list *list, size_t capacity);

// Frees the list's memory, and leaves it empty and usable.
void opc_id_list_free(struct opc_id_list *list);

// Frees the list's memory, and leaves it empty and usable.
void opc_pair_list_free(struct opc_pair_list *list);

// Explains the latest failure on this thread, or is empty if there was none. Never null.
//
// The text belongs to the library, and lasts until this thread's next failure.
const char *opc_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OPCODE_C_H */
