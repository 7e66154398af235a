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

// The most boxes in one `opc_box_array`, and the most objects in a dynamic tree.
#define OPC_MAX_OBJECTS 100000000

// Every category bit. As a mask it finds every object, even one that has no bits.
#define OPC_ALL_CATEGORIES 18446744073709551615ull

// No triangle.
#define OPC_INVALID_ID 4294967295

// A tree of boxes that come, move and go. It answers queries, and tells which boxes overlap.
//
// Each object has its true box, and a fat box around that which is kept while the true one stays inside. A box may be
// infinite; an inverted one, or one with a NaN, is refused. A call that fails changes nothing. A query's callback may
// read and query the tree. It is refused if it tries to change it, and must not destroy it.
typedef struct opc_dynamic_tree opc_dynamic_tree;

// A set of unordered pairs of the numbers below some count.
typedef struct opc_pair_set opc_pair_set;

// The overlapping pairs among a fixed number of moving boxes.
typedef struct opc_sweep_and_prune opc_sweep_and_prune;

// What the C++ classes call when memory runs out. It may throw.
typedef void (*opc_abort_handler)(void);

// Whether a call ran: `OPC_OK`, or one of the `OPC_ERROR_` values. Later releases may add more.
typedef int32_t opc_status;

// Returns `size` bytes of any alignment, or null.
typedef void *(*opc_allocate_callback)(size_t size, void *user_data);

// Frees what the matching `opc_allocate_callback` returned.
typedef void (*opc_release_callback)(void *block, void *user_data);

// A point or a direction.
typedef struct opc_point {
    float x;
    float y;
    float z;
} opc_point;

// A box along the axes, by its corners.
typedef struct opc_bounds {
    struct opc_point min;
    struct opc_point max;
} opc_bounds;

// A box along the axes, by its middle and its half sizes.
typedef struct opc_aabb {
    struct opc_point center;
    struct opc_point extents;
} opc_aabb;

// The caller's boxes, in one of two forms. The pointer of the other form must be null. This layout will never change.
//
// A box may be infinite. An inverted one, or one with a NaN, is refused.
typedef struct opc_box_array {
    // `count` boxes.
    const struct opc_bounds *bounds;
    // `count` pointers to boxes, as OPCODE takes them.
    const struct opc_aabb *const *pointers;
    size_t count;
} opc_box_array;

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

// How a dynamic tree pads its boxes, and which boxes its pairs are of.
typedef struct opc_dynamic_tree_settings {
    // A length added to each side of a true box to make its fat box. The default is 0.
    float margin;
    // The share of the true box's size along each axis that is added too. The default is 0.1.
    float relative_margin;
    // Whether pairs are of the true boxes, and not of the fat ones. Every move then counts. The default is false.
    bool exact_pairs;
    uint32_t reserved[5];
} opc_dynamic_tree_settings;

// An object to insert. This layout will never change.
typedef struct opc_new_object {
    struct opc_bounds bounds;
    // Any number, which comes back with each result. A pointer fits.
    uint64_t user_data;
    // A query finds the object if its mask has one of these bits.
    uint64_t categories;
} opc_new_object;

// Names an object in one dynamic tree, and is never 0. Once the object is removed the handle is stale for good.
//
// The low 32 bits are a small number that no other object in the tree has now, for use as an index.
typedef uint64_t opc_handle;

// All that a dynamic tree knows about an object.
typedef struct opc_object_info {
    struct opc_bounds bounds;
    struct opc_bounds fat_bounds;
    uint64_t user_data;
    uint64_t categories;
    uint64_t reserved[2];
} opc_object_info;

// The size and quality of a dynamic tree.
typedef struct opc_dynamic_tree_stats {
    // The number of steps from the root to the farthest leaf.
    uint32_t height;
    // The areas of all inner nodes over that of the root. For the same boxes, less is better.
    float area_ratio;
    // The heap memory that the tree holds.
    size_t used_bytes;
    size_t reserved[4];
} opc_dynamic_tree_stats;

// An object that was found. This layout will never change.
typedef struct opc_object {
    opc_handle handle;
    uint64_t user_data;
} opc_object;

// Two objects whose boxes overlap or touch. The first has the lower index: the low 32 bits of its handle.
typedef struct opc_object_pair {
    struct opc_object first;
    struct opc_object second;
} opc_object_pair;

// A growable list of pairs of objects. See `opc_id_list`.
typedef struct opc_object_pair_list {
    struct opc_object_pair *data;
    size_t count;
    size_t capacity;
} opc_object_pair_list;

// How the pairs changed between two updates. It starts all zero; free each of its lists.
typedef struct opc_pair_changes {
    // The pairs that overlap now, and did not then.
    struct opc_object_pair_list began;
    // The pairs that overlapped then, and do not now. A removed object has the handle and user data that it last had.
    struct opc_object_pair_list ended;
} opc_pair_changes;

// Is given each object that has a bit of the query's mask, and whose true box the query's shape touches.
//
// Returns whether to go on. Stopping is no error.
typedef bool (*opc_object_callback)(struct opc_object object, void *context);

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

// The half of space where `dot(normal, point) + offset <= 0`.
typedef struct opc_plane {
    struct opc_point normal;
    float offset;
} opc_plane;

// The points `origin + t * direction` for t of 0 or more. Distances are values of t.
typedef struct opc_ray {
    struct opc_point origin;
    struct opc_point direction;
} opc_ray;

// As `opc_object_callback`, with the distance to the object's box. Objects come roughly from near to far.
//
// Returns the farthest distance that is still of interest, or a negative number to stop. The range never grows, so
// INFINITY goes on as before.
typedef float (*opc_object_distance_callback)(struct opc_object object, float distance, void *context);

// A growable list of 32-bit numbers.
//
// Every list in this header is all zero when empty, may be moved with `memcpy`, and is grown and freed only by
// `opc_` functions. The caller may change its elements, and set `count` to anything up to `capacity`.
typedef struct opc_id_list {
    uint32_t *data;
    size_t count;
    size_t capacity;
} opc_id_list;

// A rotation and a translation, for row vectors: rows 0 to 2 are the axes, and row 3 is the position.
//
// In memory that is also an OpenGL matrix. The last column is ignored. A null pointer to one is the identity.
typedef struct opc_matrix {
    float m[4][4];
} opc_matrix;

// A box in any attitude, by its middle, its half sizes and its unit axes.
typedef struct opc_obb {
    struct opc_point center;
    struct opc_point extents;
    struct opc_point axes[3];
} opc_obb;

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

// Appends the indices of each two boxes that overlap or touch, once. On failure the list is unchanged.
//
// If `second` is null, the pairs are within `first`, and `id0 < id1`. Otherwise `id0` is of `first` and `id1` of
// `second`. At most `max_pairs` are appended; SIZE_MAX sets no limit. `truncated`, which may be null, is set to
// whether there were more.
opc_status opc_box_pruning(const struct opc_box_array *first,
                           const struct opc_box_array *second,
                           size_t max_pairs,
                           struct opc_pair_list *pairs,
                           bool *truncated);

// As `opc_box_pruning`, but by testing every pair. They come in sorted order.
opc_status opc_box_pruning_brute_force(const struct opc_box_array *first,
                                       const struct opc_box_array *second,
                                       size_t max_pairs,
                                       struct opc_pair_list *pairs,
                                       bool *truncated);

// Sets the defaults. Does nothing for null.
void opc_dynamic_tree_settings_init(struct opc_dynamic_tree_settings *settings);

// Makes an empty tree. `settings` may be null, for the defaults.
opc_status opc_dynamic_tree_create(const struct opc_dynamic_tree_settings *settings, struct opc_dynamic_tree **tree);

// Frees the tree.
void opc_dynamic_tree_destroy(struct opc_dynamic_tree *tree);

// Adds all of the objects or none, and writes `count` handles in the same order.
//
// For many objects, one call is faster than one for each.
opc_status opc_dynamic_tree_insert(struct opc_dynamic_tree *tree,
                                   const struct opc_new_object *objects,
                                   size_t count,
                                   opc_handle *handles);

// Removes an object. The next update reports its pairs as ended. This never allocates.
opc_status opc_dynamic_tree_remove(struct opc_dynamic_tree *tree, opc_handle handle);

// Gives an object a new true box, at any distance. This never allocates.
//
// If it needs a new fat box, that is stretched by `displacement`: how far the object is expected to go in the next few
// steps. `refattened` is set to whether it did. Both may be null.
opc_status opc_dynamic_tree_move(struct opc_dynamic_tree *tree,
                                 opc_handle handle,
                                 const struct opc_bounds *bounds,
                                 const struct opc_point *displacement,
                                 bool *refattened);

// Changes the number that comes back with an object.
opc_status opc_dynamic_tree_set_user_data(struct opc_dynamic_tree *tree, opc_handle handle, uint64_t user_data);

// Changes an object's category bits.
opc_status opc_dynamic_tree_set_categories(struct opc_dynamic_tree *tree, opc_handle handle, uint64_t categories);

// Arranges the tree afresh, which may speed up queries. Handles, boxes and pairs stay as they are.
//
// Unless `full`, only the nodes above the objects that were inserted, or got a new fat box, since the last rebuild.
opc_status opc_dynamic_tree_rebuild(struct opc_dynamic_tree *tree, bool full);

// The number of objects, or 0 for null.
size_t opc_dynamic_tree_count(const struct opc_dynamic_tree *tree);

// Reads an object.
opc_status opc_dynamic_tree_get_object(const struct opc_dynamic_tree *tree,
                                       opc_handle handle,
                                       struct opc_object_info *info);

// Measures the tree, which reads all of it.
opc_status opc_dynamic_tree_get_stats(const struct opc_dynamic_tree *tree, struct opc_dynamic_tree_stats *stats);

// Checks every invariant. OPC_ERROR_INVALID means a fault in the library, and the message names it.
opc_status opc_dynamic_tree_validate(const struct opc_dynamic_tree *tree);

// Frees the list's memory, and leaves it empty and usable.
void opc_object_pair_list_free(struct opc_object_pair_list *list);

// Replaces the contents of `pairs` with the pairs that overlap now, of which one object matches each mask.
//
// At most `max_pairs` are listed; SIZE_MAX sets no limit. `truncated`, which may be null, is set to whether there were
// more. If memory runs out the list is left empty.
opc_status opc_dynamic_tree_pairs(const struct opc_dynamic_tree *tree,
                                  uint64_t mask0,
                                  uint64_t mask1,
                                  size_t max_pairs,
                                  struct opc_object_pair_list *pairs,
                                  bool *truncated);

// Replaces the contents of `changes` with the pairs that began and ended since the last update, in any category.
//
// The cost follows the number of objects that were inserted, removed or given a new fat box. At most `max_pairs` are
// listed in all; SIZE_MAX sets no limit. `truncated`, which may be null, is set to whether there were more. An update
// that fails or is truncated does not count: the next one reports its changes again.
opc_status opc_dynamic_tree_update_pairs(struct opc_dynamic_tree *tree,
                                         size_t max_pairs,
                                         struct opc_pair_changes *changes,
                                         bool *truncated);

// Finds the objects that overlap a box.
opc_status opc_dynamic_tree_overlap_box(const struct opc_dynamic_tree *tree,
                                        const struct opc_bounds *bounds,
                                        uint64_t mask,
                                        opc_object_callback callback,
                                        void *context);

// Finds the objects that overlap a sphere.
opc_status opc_dynamic_tree_overlap_sphere(const struct opc_dynamic_tree *tree,
                                           const struct opc_sphere *sphere,
                                           uint64_t mask,
                                           opc_object_callback callback,
                                           void *context);

// Finds the objects that overlap a capsule.
opc_status opc_dynamic_tree_overlap_capsule(const struct opc_dynamic_tree *tree,
                                            const struct opc_capsule *capsule,
                                            uint64_t mask,
                                            opc_object_callback callback,
                                            void *context);

// Finds the objects in a frustum: all but those that are wholly outside one of the planes.
opc_status opc_dynamic_tree_overlap_planes(const struct opc_dynamic_tree *tree,
                                           const struct opc_plane *planes,
                                           size_t plane_count,
                                           uint64_t mask,
                                           opc_object_callback callback,
                                           void *context);

// Finds the objects that a ray meets within `max_distance`. Distances are rounded down by a few float steps.
opc_status opc_dynamic_tree_cast_ray(const struct opc_dynamic_tree *tree,
                                     const struct opc_ray *ray,
                                     float max_distance,
                                     uint64_t mask,
                                     opc_object_distance_callback callback,
                                     void *context);

// As `opc_dynamic_tree_cast_ray`, for a finite box that moves by up to `max_distance` times `direction`.
opc_status opc_dynamic_tree_sweep_box(const struct opc_dynamic_tree *tree,
                                      const struct opc_bounds *bounds,
                                      const struct opc_point *direction,
                                      float max_distance,
                                      uint64_t mask,
                                      opc_object_distance_callback callback,
                                      void *context);

// Finds the objects within `max_distance` of a finite box, which may be a point.
//
// To find the nearest object, have the callback return the best distance so far.
opc_status opc_dynamic_tree_nearest(const struct opc_dynamic_tree *tree,
                                    const struct opc_bounds *bounds,
                                    float max_distance,
                                    uint64_t mask,
                                    opc_object_distance_callback callback,
                                    void *context);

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

// Copies the boxes, which are known by their indices from then on.
opc_status opc_sweep_and_prune_create(const struct opc_box_array *boxes, struct opc_sweep_and_prune **sweep);

// Frees it.
void opc_sweep_and_prune_destroy(struct opc_sweep_and_prune *sweep);

// Replaces a box with another, at any distance.
opc_status opc_sweep_and_prune_update(struct opc_sweep_and_prune *sweep,
                                      uint32_t index,
                                      const struct opc_bounds *bounds);

// Appends the pairs that overlap or touch now, in sorted order, with `id0 < id1`. On failure the list is unchanged.
opc_status opc_sweep_and_prune_pairs(const struct opc_sweep_and_prune *sweep, struct opc_pair_list *pairs);

// Makes an empty set, for numbers below `id_count`.
opc_status opc_pair_set_create(uint32_t id_count, struct opc_pair_set **set);

// Frees the set.
void opc_pair_set_destroy(struct opc_pair_set *set);

// Adds a pair, unless it is there already.
opc_status opc_pair_set_insert(struct opc_pair_set *set, uint32_t id0, uint32_t id1);

// Removes a pair, if it is there.
opc_status opc_pair_set_remove(struct opc_pair_set *set, uint32_t id0, uint32_t id1);

// Appends the pairs in sorted order, each with its lower number first. On failure the list is unchanged.
opc_status opc_pair_set_pairs(const struct opc_pair_set *set, struct opc_pair_list *pairs);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OPCODE_C_H */
