// The C interface of libopcode. Generated from src/capi by `make header`: do not edit.
//
// These rules hold for every function, unless its comment says otherwise.
// - A pointer must not be null, and is only used during the call. An array of no elements may be null.
// - A function that returns an opc_status tells whether it ran, never whether anything touches. It refuses a null
//   pointer with OPC_ERROR_NULL, and opc_last_error() explains any failure. One that returns nothing ignores null.
// - A structure with an _init function must be set up by it. Leave its `reserved` fields alone.
// - An object that comes back through a pointer to a pointer is the caller's, to be given to the matching _destroy
//   function. If the call fails, the pointer is set to null.
// - A list is the caller's. It starts all zero, can be used again, and is given to the matching _free function.
// - Any number of threads may use an object at once through const pointers.

#ifndef OPCODE_C_H
#define OPCODE_C_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OPC_VERSION_MAJOR 0
#define OPC_VERSION_MINOR 1
#define OPC_VERSION_PATCH 0

// An `opc_shape` that holds `solid.sphere`.
#define OPC_SHAPE_SPHERE 1

// An `opc_shape` that holds `solid.capsule`.
#define OPC_SHAPE_CAPSULE 2

// An `opc_shape` that holds `solid.obb`.
#define OPC_SHAPE_OBB 3

// The most boxes in one `opc_box_array`, and the most objects in a dynamic tree.
#define OPC_MAX_OBJECTS 100000000

// A setting: stop at the first contact.
#define OPC_FLAG_FIRST_CONTACT 1

// A setting: start from the cache's last answer.
#define OPC_FLAG_TEMPORAL_COHERENCE 2

// A result: something touches.
#define OPC_FLAG_CONTACT 4

// A result: the answer came from the cache.
#define OPC_FLAG_TEMPORAL_HIT 8

// A setting: pad a volume, for a caller that tests each triangle again itself.
#define OPC_FLAG_NO_PRIMITIVE_TESTS 16

// A result: there were more than `max_results`, and the rest were left out.
#define OPC_FLAG_TRUNCATED 32

// Every category bit. As a mask it finds every object, even one that has no bits.
#define OPC_ALL_CATEGORIES 18446744073709551615ull

// No triangle.
#define OPC_INVALID_ID 4294967295

// Three `uint32_t` indices to a triangle.
#define OPC_INDEX_U32 0

// Three `uint16_t` indices to a triangle.
#define OPC_INDEX_U16 1

// No indices: triangle t has vertices 3t, 3t + 1 and 3t + 2.
#define OPC_INDEX_NONE 2

// A packed model's own copy, as `opc_model_get_mesh` describes it. Any function takes it, but only the library can
// read its arrays, and its `vertex_count` counts no vertices: see `opc_mesh_get_triangle`.
#define OPC_INDEX_PACKED 3

// Three floats to a vertex.
#define OPC_VERTEX_FLOAT 0

// Three doubles to a vertex, which are rounded to floats as they are read.
#define OPC_VERTEX_DOUBLE 1

// A `vertex_count` for an array of unknown length. Indices are then trusted, and reading is slower.
#define OPC_UNKNOWN_COUNT 4294967295

// Splits the source tree along each box's longest axis.
#define OPC_SPLIT_LARGEST_AXIS 1

// Splits it along the axis on which the primitives' centres vary most.
#define OPC_SPLIT_SPLATTER_POINTS 2

// Splits it along the longest axis that separates anything.
#define OPC_SPLIT_BEST_AXIS 4

// Splits it along the axis that gives the most even halves.
#define OPC_SPLIT_BALANCED 8

// Splits it in the middle of each list, whatever the positions.
#define OPC_SPLIT_FIFTY 16

// Splits it at the mean of the primitives, and not at the centre of their box.
#define OPC_SPLIT_GEOM_CENTER 32

// A walk went the whole distance.
#define OPC_WALK_ARRIVED 0

// It reached an edge with no neighbour, or with one that the material filter refuses.
#define OPC_WALK_BOUNDARY 1

// It reached an edge where the surface turns too sharply.
#define OPC_WALK_SHARP_TURN 2

// It crossed far more edges than the mesh has triangles. Another walk can go on from there.
#define OPC_WALK_TOO_LONG 3

// A tree of boxes that come, move and go. It answers queries, and tells which boxes overlap.
//
// Each object has its true box, and a fat box around that which is kept while the true one stays inside. A box may be
// infinite; an inverted one, or one with a NaN, is refused. A call that fails changes nothing. A query's callback may
// read and query the tree. It is refused if it tries to change it, and must not destroy it.
typedef struct opc_dynamic_tree opc_dynamic_tree;

// A tree over a mesh's triangles, and a copy of the mesh's description.
typedef struct opc_model opc_model;

// A set of unordered pairs of the numbers below some count.
typedef struct opc_pair_set opc_pair_set;

// Instances of shared models, each with a pose, a scale, user data and category bits. A call that fails changes
// nothing.
//
// A model that is destroyed lives on until its last instance has gone, and so must its mesh's arrays or callback,
// unless it has a copy of its own. Instances follow `opc_model_refit` by themselves. So changing a model is changing
// every scene that has it, and no other call may be using those, though different models can be refitted at once. A
// mesh's callback must not change a scene or a model that is being read.
typedef struct opc_scene opc_scene;

// A binary tree of boxes over any primitives, at most 75 levels deep: OPCODE's AABBTree.
typedef struct opc_source_tree opc_source_tree;

// The overlapping pairs among a fixed number of moving boxes.
typedef struct opc_sweep_and_prune opc_sweep_and_prune;

// Threads for building models and for batches of queries. Results never depend on them.
typedef struct opc_threads opc_threads;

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

// Writes the corners of each `triangles[i]` from `corners[3 * i]` on, and returns true, or false to cancel the call
// that asked. `count` is at least 1, and may be large. Every corner must be written: NaN hides a triangle.
//
// It is only called on the thread that made that call, and must not throw.
typedef bool (*opc_mesh_callback)(const uint32_t *triangles, size_t count, struct opc_point *corners, void *user_data);

// Where a mesh's triangles are: OPCODE's MeshInterface. The arrays stay the caller's, and queries read them.
//
// A triangle with a NaN or infinite corner touches nothing.
typedef struct opc_mesh {
    uint32_t triangle_count;
    uint32_t vertex_count;
    const void *triangles;
    const void *vertices;
    // Bytes from one triangle to the next.
    uint32_t triangle_stride;
    // Bytes from one vertex to the next.
    uint32_t vertex_stride;
    // An `OPC_INDEX_` value.
    uint32_t index_format;
    // An `OPC_VERTEX_` value.
    uint32_t vertex_format;
    // If it is not null, this is used instead of the arrays.
    opc_mesh_callback callback;
    void *user_data;
    size_t reserved[2];
} opc_mesh;

// A set of the 256 materials: material m is bit `m % 32` of word `m / 32`.
typedef struct opc_material_filter {
    uint32_t words[8];
} opc_material_filter;

// The settings that every collider has, and the results of its last query. A query that fails finds nothing.
//
// It is all that the volume queries need, and is the `base` of the other colliders. Each thread needs its own.
typedef struct opc_collider {
    // `OPC_FLAG_` values.
    uint32_t flags;
    // A setting: the most hits, triangles or pairs to return.
    uint32_t max_results;
    // A setting: the triangles to read instead of the model's own, or null.
    const struct opc_mesh *mesh;
    // A result: the number of hits, triangles or pairs.
    uint32_t results;
    // A result: the number of boxes, or pairs of boxes, tested.
    uint32_t box_tests;
    // A result: the number of triangles, or pairs of triangles, tested.
    uint32_t triangle_tests;
    // A setting: the materials that count, or null for all.
    const struct opc_material_filter *material_filter;
    uint32_t reserved[6];
} opc_collider;

// Where a ray meets a triangle: OPCODE's CollisionFace. The point is `(1 - u - v) a + u b + v c` of its corners.
typedef struct opc_hit {
    uint32_t triangle;
    // How far along the ray, in units of its direction.
    float distance;
    float u;
    float v;
} opc_hit;

// A growable list of hits. See `opc_id_list`.
typedef struct opc_hit_list {
    struct opc_hit *data;
    size_t count;
    size_t capacity;
} opc_hit_list;

// Is shown a hit, and returns true, or false to cancel the query. It must not throw.
typedef bool (*opc_hit_callback)(const struct opc_hit *hit, void *user_data);

// The settings of ray queries, and the results of the last one. It owns nothing.
typedef struct opc_ray_collider {
    struct opc_collider base;
    // This and the rest are settings, which their `opc_ray_collider_set_` functions describe.
    bool closest_hit;
    bool culling;
    float max_dist;
    // The caller's list, or null.
    struct opc_hit_list *destination;
    // May be null.
    opc_hit_callback hit_callback;
    void *user_data;
    size_t reserved[4];
} opc_ray_collider;

// The points `origin + t * direction` for t of 0 or more. Distances are values of t. With a zero direction it hits no
// triangle.
typedef struct opc_ray {
    struct opc_point origin;
    struct opc_point direction;
} opc_ray;

// A rotation, which may mirror, and a translation. It is for row vectors: rows 0 to 2 are the axes, and row 3 is the
// position.
//
// In memory that is also an OpenGL matrix. The last column is ignored. A null pointer to one is the identity.
typedef struct opc_matrix {
    float m[4][4];
} opc_matrix;

// A solid ball.
typedef struct opc_sphere {
    struct opc_point center;
    float radius;
} opc_sphere;

// A growable list of 32-bit numbers.
//
// Every list in this header is all zero when empty, may be moved with `memcpy`, and is grown and freed only by
// `opc_` functions. The caller may change its elements, and set `count` to anything up to `capacity`.
typedef struct opc_id_list {
    uint32_t *data;
    size_t count;
    size_t capacity;
} opc_id_list;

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

// The points within `radius` of a segment: OPCODE's LSS.
typedef struct opc_capsule {
    struct opc_point start;
    struct opc_point end;
    float radius;
} opc_capsule;

// A box along the axes, by its corners.
typedef struct opc_bounds {
    struct opc_point min;
    struct opc_point max;
} opc_bounds;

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

// A node of the plain layout: OPCODE's AABBCollisionNode.
typedef struct opc_plain_node {
    struct opc_aabb aabb;
    // `triangle << 1 | 1` in a leaf, or else the address of the positive child, which the negative one follows.
    size_t data;
} opc_plain_node;

// A node of the no-leaf layout: OPCODE's AABBNoLeafNode.
typedef struct opc_no_leaf_node {
    struct opc_aabb aabb;
    // For the positive and the negative side: `triangle << 1 | 1`, or else the child's address.
    size_t data[2];
} opc_no_leaf_node;

// A box in 16 bits. Multiply by the tree's `center_coeff` and `extents_coeff`.
typedef struct opc_quantized_aabb {
    int16_t center[3];
    uint16_t extents[3];
} opc_quantized_aabb;

// As `opc_plain_node`: OPCODE's AABBQuantizedNode.
typedef struct opc_quantized_node {
    struct opc_quantized_aabb aabb;
    size_t data;
} opc_quantized_node;

// As `opc_no_leaf_node`: OPCODE's AABBQuantizedNoLeafNode.
typedef struct opc_quantized_no_leaf_node {
    struct opc_quantized_aabb aabb;
    size_t data[2];
} opc_quantized_no_leaf_node;

// The nodes of a classic tree, in whichever layout it has. The root is first, and children come after their parents.
typedef union opc_classic_nodes {
    const void *any;
    const struct opc_plain_node *plain;
    const struct opc_no_leaf_node *no_leaf;
    const struct opc_quantized_node *quantized;
    const struct opc_quantized_no_leaf_node *quantized_no_leaf;
} opc_classic_nodes;

// Describes the tree that OPCODE's GetTree() returns. Its arrays are the model's, and last as long.
//
// Each box holds every finite triangle below it. With none, its extents are negative, or zero if it is quantized.
typedef struct opc_classic_tree {
    union opc_classic_nodes nodes;
    // 2N - 1 over N leaves, or N - 1 without leaf nodes. If it is 0, `nodes` is null.
    uint32_t node_count;
    bool no_leaf;
    bool quantized;
    // A refit changes these two, so describe the tree again after one.
    struct opc_point center_coeff;
    struct opc_point extents_coeff;
    // Null, unless the model's `leaf_limit` is more than 1. The nodes then name entries of this array instead of
    // triangles, and an entry is `first << 4 | (count - 1)` of a run of `indices`.
    const uint32_t *leaf_triangles;
    const uint32_t *indices;
    size_t reserved[2];
} opc_classic_tree;

// A place where a shape, or another mesh, presses into a mesh. It is in world space.
typedef struct opc_contact {
    // On the mesh. The matching point of the other is `point - normal * depth`.
    struct opc_point point;
    // Of length 1. It is the way that the other must move to get out.
    struct opc_point normal;
    // How far it must move. Zero if they only touch.
    float depth;
    uint32_t triangle;
    // The other mesh's triangle, or `OPC_INVALID_ID` for a shape.
    uint32_t other_triangle;
    uint8_t material;
    uint8_t other_material;
} opc_contact;

// A growable list of contacts. See `opc_id_list`.
typedef struct opc_contact_list {
    struct opc_contact *data;
    size_t count;
    size_t capacity;
} opc_contact_list;

// The settings of contact queries, and the results of the last one. It owns nothing.
//
// A world mesh gives no contact that belongs to an inner edge or vertex. In any other model all edges push.
typedef struct opc_contact_collider {
    // Its `max_results` keeps the deepest contacts. Its settings in `flags` are ignored.
    struct opc_collider base;
    // A setting: the triangles to read instead of the other model's own, or null.
    const struct opc_mesh *other_mesh;
    // A setting: ignore a triangle when the shape's centre is behind it. Meshes always push along their fronts.
    bool culling;
    // A setting: of contacts whose normals are within 15 degrees, keep only the deepest and up to three more that
    // span the widest patch.
    bool reduce;
    size_t reserved[4];
} opc_contact_collider;

// What an `opc_shape` holds.
typedef union opc_solid {
    struct opc_sphere sphere;
    struct opc_capsule capsule;
    struct opc_obb obb;
} opc_solid;

// A sphere, a capsule or a box. Set `kind`, and the member of `solid` that it names.
typedef struct opc_shape {
    // One of the `OPC_SHAPE_` values.
    uint32_t kind;
    union opc_solid solid;
} opc_shape;

// The settings of distance queries, and the results of the last one. It owns nothing.
typedef struct opc_distance_collider {
    // Its contact status tells whether anything is within `max_distance`. With first contact, a query stops at the
    // first points that are, which need not be the nearest. Its `mesh` is for the first model.
    struct opc_collider base;
    // A setting: the triangles to read instead of the second model's own, or null.
    const struct opc_mesh *mesh1;
    // A setting: whatever is farther away than this is ignored.
    float max_distance;
    size_t reserved[4];
} opc_distance_collider;

// The nearest points of two things, in world space. Each array is in the order of the query's arguments.
typedef struct opc_nearest {
    // Zero if they touch. Both points are then the same: any one that they share.
    float distance;
    struct opc_point points[2];
    // The triangle that each point is on, or `OPC_INVALID_ID` for a shape.
    uint32_t triangles[2];
    // Their materials, or 0 for a shape.
    uint8_t materials[2];
} opc_nearest;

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

// The half of space where `dot(normal, point) + offset <= 0`.
typedef struct opc_plane {
    struct opc_point normal;
    float offset;
} opc_plane;

// As `opc_object_callback`, with the distance to the object's box. Objects come roughly from near to far.
//
// Returns the farthest distance that is still of interest, or a negative number to stop. The range never grows, so
// INFINITY goes on as before.
typedef float (*opc_object_distance_callback)(struct opc_object object, float distance, void *context);

// A node of an `opc_flat_tree`, in 32 bytes.
typedef struct opc_flat_node {
    // The tight box around its finite triangles. It is inverted if it has none.
    struct opc_bounds bounds;
    // For a branch, the first of its two children, which are side by side and after it. For a leaf, where its
    // triangles start in the tree's `triangles`.
    uint32_t first;
    // The number of a leaf's triangles, from 1 to 4, or 0 for a branch.
    uint32_t count;
} opc_flat_node;

// A growable list of nodes. See `opc_id_list`.
typedef struct opc_flat_node_list {
    struct opc_flat_node *data;
    size_t count;
    size_t capacity;
} opc_flat_node_list;

// A binary tree with the shape of a model's own, for engines that walk it or upload it. It is all zero when empty.
typedef struct opc_flat_tree {
    // The root is the first.
    struct opc_flat_node_list nodes;
    // Each triangle's number once, in the order of the leaves.
    struct opc_id_list triangles;
} opc_flat_tree;

// Is told the share of a build that is done, from 0 to 1, and returns false to cancel it. It must not throw.
//
// With threads it may be called from any of them, but never from two at once.
typedef bool (*opc_progress_callback)(float done, void *user_data);

// How to build a model: OPCODE's OPCODECREATE. None of the options changes what touches what.
typedef struct opc_create {
    struct opc_mesh mesh;
    // `OPC_SPLIT_` flags, for the source tree. The tree that queries use is always built by surface area.
    uint32_t rules;
    // The classic tree has no nodes for its leaves.
    bool no_leaf;
    // Puts memory before speed, and gives the classic tree 16-bit boxes.
    bool quantized;
    // The model keeps OPCODE's source tree.
    bool keep_original;
    // Queries read a copy of the triangles, of about 42 bytes each. Rays are faster, and other queries a little slower.
    // A ray may read the copy even if its collider names a mesh. Only a refit still reads the caller's: before
    // freeing that, see `opc_model_forget_mesh`.
    bool packed;
    // The threads to build on, or null for the caller's own.
    const struct opc_threads *threads;
    // May be null.
    opc_progress_callback progress;
    void *progress_user_data;
    // The most triangles in a leaf of the classic and source trees: 1, or up to 16 as in OPCODE's HybridModel.
    uint32_t leaf_limit;
    // The source tree's lists are of `uint16_t`, which limits it to 65536 triangles.
    bool short_lists;
    size_t reserved[6];
} opc_create;

// A growable list of bytes. See `opc_id_list`.
typedef struct opc_byte_list {
    uint8_t *data;
    size_t count;
    size_t capacity;
} opc_byte_list;

// How to load a model. The options that it was built with are among its bytes.
typedef struct opc_load_options {
    // As in `opc_create`. It is not saved, so programs with either width of index can share a file.
    bool short_lists;
    size_t reserved[6];
} opc_load_options;

// What kind of model it is. The members are those of `opc_create` and `opc_world_options`.
typedef struct opc_model_kind {
    uint32_t rules;
    uint32_t leaf_limit;
    bool no_leaf;
    bool quantized;
    bool keep_original;
    bool packed;
    bool is_world_mesh;
    bool copy_mesh;
    size_t reserved[4];
} opc_model_kind;

// An instance of a model.
typedef struct opc_instance {
    const struct opc_model *model;
    struct opc_matrix world;
    // Stretches the model along its own axes, before `world` places it. A negative factor mirrors it, and its outside
    // stays outside. Without its sign, each is from 1e-18 to 1e18.
    struct opc_point scale;
    // Any number, which comes back with each result. A pointer fits.
    uint64_t user_data;
    // A query finds the instance if its mask has one of these bits.
    uint64_t categories;
    uint64_t reserved[4];
} opc_instance;

// The settings of a scene's queries, and the results of the last one. It owns nothing. Each thread needs its own.
//
// Shapes and results are in world space. Each query replaces the contents of its list, and empties it if it fails.
typedef struct opc_scene_collider {
    // With first contact, any query but that for contacts stops at whatever it finds first. Its `mesh` and temporal
    // coherence are ignored.
    struct opc_collider base;
    // A setting: an instance must have one of these category bits.
    uint64_t mask;
    // A setting: an instance to leave out, or 0.
    opc_handle ignored;
    // A setting: the reach of rays and distance queries. They refuse a negative one.
    float max_distance;
    // A setting: rays and sweeps return every hit in order, and not just the closest.
    bool all_hits;
    // A setting: rays ignore the backs of triangles.
    bool ray_culling;
    // A setting: triangles are one-sided for sweeps and contacts.
    bool shape_culling;
    // A setting: each instance's contacts are reduced, as by `opc_contact_collider`.
    bool reduce;
    size_t reserved[4];
} opc_scene_collider;

// Where a ray meets a triangle of an instance, in world space. It starts as an `opc_hit` does.
typedef struct opc_ray_impact {
    uint32_t triangle;
    float distance;
    float u;
    float v;
    struct opc_point point;
    // Out of the triangle's front, whichever side was hit, and of length 1.
    struct opc_point normal;
    uint8_t material;
} opc_ray_impact;

// A ray's hit on an instance.
typedef struct opc_scene_ray_hit {
    struct opc_object instance;
    struct opc_ray_impact hit;
} opc_scene_ray_hit;

// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
typedef struct opc_scene_ray_hit_list {
    struct opc_scene_ray_hit *data;
    size_t count;
    size_t capacity;
    size_t reserved[3];
} opc_scene_ray_hit_list;

// A triangle of an instance.
typedef struct opc_scene_triangle {
    struct opc_object instance;
    uint32_t triangle;
} opc_scene_triangle;

// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
typedef struct opc_scene_triangle_list {
    struct opc_scene_triangle *data;
    size_t count;
    size_t capacity;
    size_t reserved[3];
} opc_scene_triangle_list;

// Where a moving shape meets a triangle, in world space.
typedef struct opc_sweep_hit {
    // The share of the motion that is free, from 0 to 1.
    float time;
    // Above zero if the shape starts in overlap. It then leaves the triangle by moving this far along the normal.
    float depth;
    // On the triangle.
    struct opc_point point;
    // From the triangle to the shape, of length 1. Unless the shape starts in overlap, it opposes the motion.
    struct opc_point normal;
    uint32_t triangle;
    uint8_t material;
} opc_sweep_hit;

// A sweep's hit on an instance.
typedef struct opc_scene_sweep_hit {
    struct opc_object instance;
    struct opc_sweep_hit hit;
} opc_scene_sweep_hit;

// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
typedef struct opc_scene_sweep_hit_list {
    struct opc_scene_sweep_hit *data;
    size_t count;
    size_t capacity;
    size_t reserved[3];
} opc_scene_sweep_hit_list;

// A contact with an instance.
typedef struct opc_scene_contact {
    struct opc_object instance;
    struct opc_contact contact;
} opc_scene_contact;

// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
typedef struct opc_scene_contact_list {
    struct opc_scene_contact *data;
    size_t count;
    size_t capacity;
    size_t reserved[3];
} opc_scene_contact_list;

// The nearest points of a shape and of an instance.
typedef struct opc_scene_nearest {
    struct opc_object instance;
    struct opc_nearest nearest;
} opc_scene_nearest;

// Two instances that touch. The first has the lower index: the low 32 bits of its handle.
typedef struct opc_touch {
    struct opc_object first;
    struct opc_object second;
    // A triangle of each. The two touch.
    struct opc_pair triangles;
} opc_touch;

// A growable list of them. See `opc_id_list`.
typedef struct opc_touch_list {
    struct opc_touch *data;
    size_t count;
    size_t capacity;
} opc_touch_list;

// An instruction set: one of the `OPC_SIMD_` values. All give the same answers, in the same order.
typedef uint32_t opc_simd_level;

// Some of a builder's primitives, lent to a callback.
typedef struct opc_primitives {
    // `uint32_t` numbers, or `uint16_t` with `short_lists`.
    const void *list;
    uint32_t count;
    // The box around them.
    struct opc_aabb aabb;
} opc_primitives;

// How to build a source tree: OPCODE's AABBTreeBuilder.
//
// The primitives come from the first of `mesh`, `boxes`, `points` and the callbacks that is not null. Each callback
// runs on the caller's thread, must not throw, and returns true, or false to cancel.
typedef struct opc_source_builder {
    // A mesh has its own count.
    uint32_t primitive_count;
    // `OPC_SPLIT_` flags.
    uint32_t rules;
    // The most primitives in a leaf.
    uint32_t leaf_limit;
    // Lists of primitives are of `uint16_t`, which limits the tree to 65536.
    bool short_lists;
    const struct opc_mesh *mesh;
    const struct opc_bounds *boxes;
    const struct opc_point *points;
    // Writes `node->aabb`.
    bool (*compute_box)(struct opc_primitives *node, void *user_data);
    // Writes the point that decides on which side of a split a primitive goes.
    bool (*get_center)(uint32_t primitive, struct opc_point *center, void *user_data);
    // May be null. Writes one coordinate of that point.
    bool (*get_coordinate)(uint32_t primitive, uint32_t axis, float *value, void *user_data);
    // May be null. Writes where along an axis to split a node.
    bool (*get_split_value)(const struct opc_primitives *node, uint32_t axis, float *value, void *user_data);
    // May be null. Writes whether to split a node that is over the leaf limit.
    bool (*should_split)(const struct opc_primitives *node, bool *split, void *user_data);
    void *user_data;
    size_t reserved[4];
} opc_source_builder;

// A node of a source tree: OPCODE's AABBTreeNode.
typedef struct opc_source_node {
    // Its extents are negative if no primitive below it is finite.
    struct opc_aabb aabb;
    // The positive and the negative child, or null in a leaf.
    const struct opc_source_node *children;
    // The primitives below it: `uint32_t` numbers, or `uint16_t` with `short_lists`. They are a run of the root's.
    const void *primitives;
    uint32_t primitive_count;
    // The place of that run in the root's list.
    uint32_t first;
} opc_source_node;

// Describes a source tree.
typedef struct opc_source_info {
    // The root is first, and children come after their parents. They are the tree's, and are refitted in place.
    const struct opc_source_node *nodes;
    uint32_t node_count;
    // The nodes that were split in halves, because the rules separated nothing or went too deep.
    uint32_t forced_splits;
    size_t used_bytes;
    size_t reserved[2];
} opc_source_info;

// A place on a mesh and a heading, in world space.
typedef struct opc_foothold {
    uint32_t triangle;
    // A point beside the triangle is first moved onto it.
    struct opc_point point;
    // It need not be of length 1, and is first laid flat on the triangle.
    struct opc_point direction;
} opc_foothold;

// Where a walk ended.
typedef struct opc_walk {
    // The last place and heading, from which another walk can start.
    struct opc_foothold foothold;
    // The unit normal there, on the side that was the first triangle's front.
    struct opc_point normal;
    // How far it went.
    float distance;
    // Why it ended: an `OPC_WALK_` value.
    uint32_t end;
    uint8_t material;
} opc_walk;

// A growable list of a sweep's hits. See `opc_id_list`.
typedef struct opc_sweep_hit_list {
    struct opc_sweep_hit *data;
    size_t count;
    size_t capacity;
} opc_sweep_hit_list;

// The settings of sweeps, and the results of the last one. It owns nothing.
typedef struct opc_sweep_collider {
    // With first contact, a sweep stops at whichever hit it finds first.
    struct opc_collider base;
    // A setting: triangles are one-sided. A shape passes those that face the way it moves, and is not reported to
    // overlap one from behind.
    bool culling;
    // A setting: hits after this time are left out.
    float max_time;
    size_t reserved[4];
} opc_sweep_collider;

// The settings of queries between two meshes, and the results of the last one: OPCODE's AABBTreeCollider. It owns
// nothing.
typedef struct opc_tree_collider {
    // Its `mesh` is for the first model.
    struct opc_collider base;
    // A setting: the triangles to read instead of the second model's own, or null.
    const struct opc_mesh *mesh1;
    size_t reserved[4];
} opc_tree_collider;

// What a cache remembers about its list. It holds no pointer.
typedef struct opc_cache_state {
    // A setting, 1.1 at first: with temporal coherence, this multiplies the extents of a box, and the squared radius of
    // a sphere or a capsule.
    float fat_coeff;
    // The enlarged volume, in the model's frame: the fields of an `opc_sphere`, `opc_capsule`, `opc_bounds` or `opc_obb`.
    // Read only.
    float fat_volume[15];
    uint32_t kind;
    uint32_t count;
    // Not 0 if `fat_volume` is in use. Setting it to 0 makes the next query search again.
    uint64_t revision;
    uint64_t reserved[2];
} opc_cache_state;

// The triangles that a volume touched. With temporal coherence, keep one for each couple of volume and model.
//
// It never loses a contact: it notices another model, a refit, and a volume that has grown. It may be moved with
// `memcpy`.
typedef struct opc_volume_cache {
    struct opc_cache_state state;
    struct opc_id_list touched;
} opc_volume_cache;

// What makes a model a world mesh.
typedef struct opc_world_options {
    // The model owns a copy of the vertices and indices, so that the mesh may be freed. True at first.
    bool copy_mesh;
    // The material of a mesh that has none.
    uint8_t default_material;
    // Stretches the copy along the mesh's axes. If that mirrors it, each triangle's last two corners change places,
    // so that its outside stays outside.
    struct opc_point scale;
    // Places the copy after that, or is null.
    const struct opc_matrix *world;
    // A vertex counts as the first earlier one within this distance. With 0, as at first, positions must be equal.
    float weld_tolerance;
    // A convex edge is active if its faces' normals differ by more than this, in radians. Five degrees at first.
    float active_angle;
    // A byte for each triangle, or none. They are copied.
    const uint8_t *materials;
    size_t material_count;
    // A boundary edge with both ends in one of these boxes is inactive: another tile carries on from there. They are
    // copied.
    const struct opc_bounds *welded_borders;
    size_t welded_border_count;
    size_t reserved[4];
} opc_world_options;

// Counts of what keeps a mesh from being a clean, closed surface. None of them is an error.
typedef struct opc_flaws {
    // Triangles on an edge where more than two meet. Such an edge is active, and has no neighbour.
    uint32_t non_manifold;
    // Triangles that have no area, two corners welded together, or a corner that is not finite.
    uint32_t zero_area;
    // Triangles with the same corners as an earlier one, in any order.
    uint32_t repeated;
    // Triangles wound against most of those that they are joined to.
    uint32_t wrongly_wound;
    // Edges with only one triangle, welded borders included.
    uint32_t boundary_edges;
} opc_flaws;

// A view of a world mesh's arrays, which last until it is next changed. Edge e runs from corner e to the next.
typedef struct opc_surface {
    uint32_t triangle_count;
    uint8_t default_material;
    // Each triangle's counter-clockwise unit normal, or zero if it has no area.
    const struct opc_point *normals;
    // For each triangle, bit e is set if edge e is on a boundary, or is convex by more than the active angle.
    const uint8_t *active_edges;
    // For each triangle, bit c is set if an active edge of any triangle ends at corner c.
    const uint8_t *active_vertices;
    // Entry `3 * t + e` is the triangle across edge e of triangle t, or `OPC_INVALID_ID` at a boundary and where more
    // than two triangles meet.
    const uint32_t *neighbours;
    // A byte for each triangle, or null if all have the default.
    const uint8_t *materials;
    struct opc_flaws flaws;
    size_t reserved[4];
} opc_surface;

// Whatever the compiler's target offers, on processors other than x86 and 64-bit ARM.
#define OPC_SIMD_PORTABLE 1

// Every x86-64 processor.
#define OPC_SIMD_SSE2 2

// Haswell, Zen and later.
#define OPC_SIMD_AVX2 3

// Ice Lake, Zen 4 and later.
#define OPC_SIMD_AVX512 4

// Every 64-bit ARM processor.
#define OPC_SIMD_NEON 5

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

// The bytes to load are some other kind of file.
#define OPC_ERROR_NOT_SAVED 9

// A saved model is empty, or ends early.
#define OPC_ERROR_TRUNCATED 10

// A saved model has been altered.
#define OPC_ERROR_DAMAGED 11

// A later release saved the model, in a version of the format that this one cannot read.
#define OPC_ERROR_NEWER_VERSION 12

// A model was saved with another mesh.
#define OPC_ERROR_OTHER_MESH 13

// A file cannot be read or written.
#define OPC_ERROR_FILE 14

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

// Casts `count` rays, faster than one at a time, and writes one hit for each: any with first contact, and otherwise
// the nearest. A ray that hits nothing gets the triangle `OPC_INVALID_ID`.
//
// In every batch, `world` and `threads` may be null, and threads change no result. A mesh with a callback is read on
// the caller's thread alone. The collider gets the totals, and its destination, callback and temporal coherence are not
// used. If one query is refused, so is the batch, and the message gives its number. After any failure, the
// caller's output arrays hold no answers and must not be read.
opc_status opc_ray_cast_batch(struct opc_ray_collider *collider,
                              const struct opc_ray *rays,
                              size_t count,
                              const struct opc_model *model,
                              const struct opc_matrix *world,
                              const struct opc_threads *threads,
                              struct opc_hit *hits);

// Casts `count` rays, and replaces the contents of `hits` with all that the collider's settings ask for.
//
// `ends` has `count` entries. The hits of ray i are those from `ends[i - 1]`, or 0 for the first, up to `ends[i]`. The
// cap on results is for each ray. See also `opc_ray_cast_batch`.
opc_status opc_ray_collide_batch(struct opc_ray_collider *collider,
                                 const struct opc_ray *rays,
                                 size_t count,
                                 const struct opc_model *model,
                                 const struct opc_matrix *world,
                                 const struct opc_threads *threads,
                                 struct opc_hit_list *hits,
                                 size_t *ends);

// Replaces the contents of `touched` with the triangles that each of `count` spheres in world space touches.
//
// `ends` has `count` entries. The triangles of sphere i are those from `ends[i - 1]`, or 0 for the first, up to
// `ends[i]`. The cap on results is for each sphere. See also `opc_ray_cast_batch`.
opc_status opc_sphere_collide_batch(struct opc_collider *collider,
                                    const struct opc_sphere *spheres,
                                    size_t count,
                                    const struct opc_model *model,
                                    const struct opc_matrix *world,
                                    const struct opc_threads *threads,
                                    struct opc_id_list *touched,
                                    size_t *ends);

// As `opc_sphere_collide_batch`, for boxes along the world's axes.
opc_status opc_aabb_collide_batch(struct opc_collider *collider,
                                  const struct opc_aabb *boxes,
                                  size_t count,
                                  const struct opc_model *model,
                                  const struct opc_matrix *world,
                                  const struct opc_threads *threads,
                                  struct opc_id_list *touched,
                                  size_t *ends);

// As `opc_sphere_collide_batch`, for oriented boxes.
opc_status opc_obb_collide_batch(struct opc_collider *collider,
                                 const struct opc_obb *boxes,
                                 size_t count,
                                 const struct opc_model *model,
                                 const struct opc_matrix *world,
                                 const struct opc_threads *threads,
                                 struct opc_id_list *touched,
                                 size_t *ends);

// As `opc_sphere_collide_batch`, for capsules.
opc_status opc_capsule_collide_batch(struct opc_collider *collider,
                                     const struct opc_capsule *capsules,
                                     size_t count,
                                     const struct opc_model *model,
                                     const struct opc_matrix *world,
                                     const struct opc_threads *threads,
                                     struct opc_id_list *touched,
                                     size_t *ends);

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

// Describes a model's classic tree.
//
// The first call makes the tree, from `mesh` or, if that is null, from the model's own. It may come from any thread.
// A refit then updates the nodes where they are.
opc_status opc_model_get_classic_tree(const struct opc_model *model,
                                      const struct opc_mesh *mesh,
                                      struct opc_classic_tree *tree);

// Builds a model whose classic tree has the shape of a source tree, which must have one triangle in each leaf.
//
// The model has no mesh: name one in each query, or call `opc_model_set_mesh`. On failure `*model` is null.
opc_status opc_model_build_from_source_tree(const struct opc_source_tree *tree,
                                            bool no_leaf,
                                            bool quantized,
                                            struct opc_model **model);

// The source tree of a model that was built with `keep_original`, or else null. It is the model's, and is refitted
// with it.
const struct opc_source_tree *opc_model_get_source_tree(const struct opc_model *model);

// Sets OPCODE's defaults: all contacts, no temporal coherence, and primitive tests.
void opc_collider_init(struct opc_collider *collider);

// Whether to stop at the first contact.
void opc_collider_set_first_contact(struct opc_collider *collider, bool on);

// Whether to start from the cache's last answer.
//
// For the first contact, the last triangle or pair is tried first. For all of a volume's contacts, the answer is that
// of a slightly larger volume, and stands for as long as the volume stays inside that one.
void opc_collider_set_temporal_coherence(struct opc_collider *collider, bool on);

// Turn this off if you test each triangle again yourself. A volume is then padded by a few float steps of the largest
// coordinate, so that a test in doubles loses nothing. Rays and mesh pairs ignore it.
void opc_collider_set_primitive_tests(struct opc_collider *collider, bool on);

// The most hits, triangles or pairs to return. `OPC_FLAG_TRUNCATED` then tells whether there were more.
void opc_collider_set_max_results(struct opc_collider *collider, uint32_t max_results);

// Whether the last query found anything. False for null.
bool opc_collider_get_contact_status(const struct opc_collider *collider);

// Frees the list's memory, and leaves it empty and usable.
void opc_contact_list_free(struct opc_contact_list *list);

// Sets the defaults: every contact, from either side of a triangle.
void opc_contact_collider_init(struct opc_contact_collider *collider);

// Replaces the contents of `contacts` with those of a shape in world space. `world` places the model, or is null.
opc_status opc_shape_contacts(struct opc_contact_collider *collider,
                              const struct opc_shape *shape,
                              const struct opc_model *model,
                              const struct opc_matrix *world,
                              struct opc_contact_list *contacts);

// Replaces the contents of `contacts` with those where `other` presses into `model`, and of `pairs` with the triangles
// that touch. The matrices place the two, and may be null.
//
// With `max_results` set, the search stops at 65,536 pairs, or at that many if it is more, and the result is truncated.
opc_status opc_mesh_contacts(struct opc_contact_collider *collider,
                             const struct opc_model *other,
                             const struct opc_model *model,
                             const struct opc_matrix *other_world,
                             const struct opc_matrix *model_world,
                             struct opc_pair_list *pairs,
                             struct opc_contact_list *contacts);

// The same, from the pairs that `opc_tree_collide` returned with `other` as its first model.
opc_status opc_pair_contacts(struct opc_contact_collider *collider,
                             const struct opc_model *other,
                             const struct opc_model *model,
                             const struct opc_matrix *other_world,
                             const struct opc_matrix *model_world,
                             const struct opc_pair *pairs,
                             size_t pair_count,
                             struct opc_contact_list *contacts);

// Sets the defaults: the nearest points, however far apart.
void opc_distance_collider_init(struct opc_distance_collider *collider);

// Finds the nearest points of a shape in world space, and of a model's triangles. A point is a sphere of radius 0.
//
// `nearest` is written only if the contact status is true. It may be null, and so may `world`, which places the model.
opc_status opc_shape_distance(struct opc_distance_collider *collider,
                              const struct opc_shape *shape,
                              const struct opc_model *model,
                              const struct opc_matrix *world,
                              struct opc_nearest *nearest);

// Finds the nearest points of two models' triangles.
//
// `nearest` is written only if the contact status is true. It may be null, and so may the matrices.
opc_status opc_mesh_distance(struct opc_distance_collider *collider,
                             const struct opc_model *model0,
                             const struct opc_model *model1,
                             const struct opc_matrix *world0,
                             const struct opc_matrix *world1,
                             struct opc_nearest *nearest);

// Sets the defaults.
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
opc_status opc_dynamic_tree_find_nearest(const struct opc_dynamic_tree *tree,
                                         const struct opc_bounds *bounds,
                                         float max_distance,
                                         uint64_t mask,
                                         opc_object_distance_callback callback,
                                         void *context);

// Replaces `tree` with a copy of any model's tree, for the caller to free. Make another after a refit.
//
// `mesh` is read instead of the model's own triangles, unless it is null. On failure `tree` is unchanged.
opc_status opc_model_flatten(const struct opc_model *model, const struct opc_mesh *mesh, struct opc_flat_tree *tree);

// Frees the tree's memory, and leaves it empty and usable.
void opc_flat_tree_free(struct opc_flat_tree *tree);

// Gives the list room for exactly `capacity` elements, or for its `count` if that is more. On failure it is unchanged.
opc_status opc_id_list_set_capacity(struct opc_id_list *list, size_t capacity);

// Frees the list's memory, and leaves it empty and usable.
void opc_id_list_free(struct opc_id_list *list);

// Frees the list's memory, and leaves it empty and usable.
void opc_pair_list_free(struct opc_pair_list *list);

// Fills a set with every material, or with none.
void opc_material_filter_init(struct opc_material_filter *filter, bool all);

// Adds a material to a set, or takes it out.
void opc_material_filter_set(struct opc_material_filter *filter, uint8_t material, bool included);

// Makes queries ignore the triangles, of either model, whose material is not in the set. Null, the default, ignores
// none. The collider keeps the pointer. A model that is not a world mesh is all of material 0.
void opc_collider_set_material_filter(struct opc_collider *collider, const struct opc_material_filter *filter);

// Describes plain arrays: three `uint32_t` to a triangle, and three floats to a vertex. For any other layout, or a
// callback, change the fields afterwards. The arrays may be null until the mesh is used.
void opc_mesh_init(struct opc_mesh *mesh,
                   const void *triangles,
                   uint32_t triangle_count,
                   const void *vertices,
                   uint32_t vertex_count);

// Checks the description and every index, as building a model does.
opc_status opc_mesh_validate(const struct opc_mesh *mesh);

// Writes a triangle's corners, as queries read them, to an array of three. A vertex that does not exist is NaN.
opc_status opc_mesh_get_triangle(const struct opc_mesh *mesh, uint32_t triangle, struct opc_point *corners);

// Sets OPCODE's defaults, which are no-leaf and quantized, and copies the mesh's description unless that is null.
void opc_create_init(struct opc_create *create, const struct opc_mesh *mesh);

// Builds a model. The mesh's arrays must outlive its queries, unless it is packed.
//
// On failure `*model` is null, which every query refuses safely.
opc_status opc_model_build(const struct opc_create *settings, struct opc_model **model);

// Makes an independent copy of a model, on the same mesh, for the caller to destroy.
opc_status opc_model_clone(const struct opc_model *model, struct opc_model **copy);

// Frees a model, as soon as no scene has an instance of it. It does not touch the mesh, which may already be gone.
void opc_model_destroy(struct opc_model *model);

// Points a model at another copy of its mesh, which must have as many triangles. Refit it if any vertex differs.
//
// The description is copied. Its arrays stay the caller's, and must last as those of a build do.
opc_status opc_model_set_mesh(struct opc_model *model, const struct opc_mesh *mesh);

// Makes a model forget where its mesh is, before the arrays or the callback go. Queries that name no mesh of their own
// are then refused, unless the model is packed. So is a refit, until `opc_model_set_mesh`. Null does nothing, and so
// does a world mesh that owns a copy.
void opc_model_forget_mesh(struct opc_model *model);

// Fits the tree to the mesh's present vertices. Its instances follow. No query may be running on the model, and no call
// but another model's refit may be using a scene that has it.
//
// If a callback cancels it, the model stays safe to use, and a later refit makes it right.
opc_status opc_model_refit(struct opc_model *model);

// Checks that every triangle is inside its boxes, and names one that is not. This finds a missed refit.
opc_status opc_model_validate(const struct opc_model *model);

// The tight box around the mesh, as it was when last built or refitted. It is inverted if no triangle is finite.
opc_status opc_model_get_bounds(const struct opc_model *model, struct opc_bounds *bounds);

// The number of triangles, or 0 for null.
uint32_t opc_model_get_triangle_count(const struct opc_model *model);

// The memory that the model holds, less its classic and source trees, or 0 for null.
size_t opc_model_get_used_bytes(const struct opc_model *model);

// Frees the list's memory, and leaves it empty and usable.
void opc_hit_list_free(struct opc_hit_list *list);

// Sets OPCODE's defaults: all hits, culling, no maximum distance, and neither a destination nor a callback.
void opc_ray_collider_init(struct opc_ray_collider *collider);

// Whether to report only the nearest hit. First contact overrides it.
void opc_ray_collider_set_closest_hit(struct opc_ray_collider *collider, bool on);

// Whether to ignore triangles that look clockwise.
void opc_ray_collider_set_culling(struct opc_ray_collider *collider, bool on);

// Makes the ray a segment. A hit at exactly this distance is left out.
void opc_ray_collider_set_max_dist(struct opc_ray_collider *collider, float max_dist);

// The caller's list, which each query empties and fills, or null. The collider keeps the pointer.
void opc_ray_collider_set_destination(struct opc_ray_collider *collider, struct opc_hit_list *hits);

// A function that is shown each hit, with or without a destination, or null. The collider keeps `user_data`.
void opc_ray_collider_set_hit_callback(struct opc_ray_collider *collider, opc_hit_callback callback, void *user_data);

// Casts a ray in world space. Hits are unsorted, and one on an edge is reported for each triangle there.
//
// `world` places the model, and may be null. So may `cache`: with first contact and temporal coherence, the triangle
// in it is tried first, and the one that is hit is stored there. Any number will do to begin with.
opc_status opc_ray_collide(struct opc_ray_collider *collider,
                           const struct opc_ray *ray,
                           const struct opc_model *model,
                           const struct opc_matrix *world,
                           uint32_t *cache);

// Frees the list's memory, and leaves it empty and usable.
void opc_byte_list_free(struct opc_byte_list *list);

// Sets the defaults.
void opc_load_options_init(struct opc_load_options *options);

// Tells the options that a model was built with, which a program that has loaded it may not know.
opc_status opc_model_get_kind(const struct opc_model *model, struct opc_model_kind *kind);

// Saves a model's tree and options, and a world mesh's surface data and its copy of the mesh, if it has one.
//
// The bytes replace those of the list, which is unchanged on failure, and is the caller's to free. `mesh` is for a
// model that has forgotten its own, and is otherwise null.
opc_status opc_model_save(const struct opc_model *model, const struct opc_mesh *mesh, struct opc_byte_list *bytes);

// The same, to a file. At every moment the path holds either all of the old file or all of the new.
//
// On Windows, paths are in UTF-8.
opc_status opc_model_save_file(const struct opc_model *model, const struct opc_mesh *mesh, const char *path);

// Loads a model or a world mesh, for the caller to destroy. The bytes need not be aligned, trusted or kept.
//
// `mesh` must have the corners that it had when the model was saved, however they are stored now, and the model keeps
// it as a built one does. For a world mesh with its own copy it may be null, and otherwise is only compared with the
// mesh that the copy was made from. `options` may be null. On failure `*model` is null.
opc_status opc_model_load(const void *bytes,
                          size_t size,
                          const struct opc_mesh *mesh,
                          const struct opc_load_options *options,
                          struct opc_model **model);

// The same, from a file.
opc_status opc_model_load_file(const char *path,
                               const struct opc_mesh *mesh,
                               const struct opc_load_options *options,
                               struct opc_model **model);

// Describes a model as it is, at the origin, in every category. The model may be null until the instance is inserted.
void opc_instance_init(struct opc_instance *instance, const struct opc_model *model);

// Makes an empty scene. On failure `*scene` is null.
opc_status opc_scene_create(struct opc_scene **scene);

// Frees a scene, and the models that only it was keeping alive.
void opc_scene_destroy(struct opc_scene *scene);

// Adds an instance, which keeps its model alive. On failure `*handle` is 0.
opc_status opc_scene_insert(struct opc_scene *scene, const struct opc_instance *instance, opc_handle *handle);

// Removes an instance, and frees its model if nothing else was keeping that alive. This never allocates.
opc_status opc_scene_remove(struct opc_scene *scene, opc_handle handle);

// Moves an instance, by any distance. Null is the identity. This never allocates.
opc_status opc_scene_set_pose(struct opc_scene *scene, opc_handle handle, const struct opc_matrix *world);

// Changes an instance's scale. This never allocates.
opc_status opc_scene_set_scale(struct opc_scene *scene, opc_handle handle, const struct opc_point *scale);

// Changes the number that comes back with an instance.
opc_status opc_scene_set_user_data(struct opc_scene *scene, opc_handle handle, uint64_t user_data);

// Changes an instance's category bits.
opc_status opc_scene_set_categories(struct opc_scene *scene, opc_handle handle, uint64_t categories);

// Arranges the tree of instances afresh, which may speed up queries.
opc_status opc_scene_rebuild(struct opc_scene *scene);

// The number of instances, or 0 for null.
size_t opc_scene_count(const struct opc_scene *scene);

// Reads an instance, and a box around it in world space. Either output may be null. The model is lent for as long as
// the instance is there.
opc_status opc_scene_get_instance(const struct opc_scene *scene,
                                  opc_handle handle,
                                  struct opc_instance *instance,
                                  struct opc_bounds *bounds);

// Checks every invariant. A failure names the one that is broken, and means a fault in the library.
opc_status opc_scene_validate(const struct opc_scene *scene);

// Sets the defaults: every instance, any distance, the closest hit, culling for rays alone, and no reduction.
void opc_scene_collider_init(struct opc_scene_collider *collider);

// Casts a ray. A hit at exactly `max_distance` is left out. If `max_results` leaves some out, they need not be the
// farthest.
opc_status opc_scene_cast_ray(struct opc_scene_collider *collider,
                              const struct opc_ray *ray,
                              const struct opc_scene *scene,
                              struct opc_scene_ray_hit_list *hits);

// Finds the triangles that a shape touches. Each instance's come together.
opc_status opc_scene_overlap(struct opc_scene_collider *collider,
                             const struct opc_shape *shape,
                             const struct opc_scene *scene,
                             struct opc_scene_triangle_list *triangles);

// The same for a box along the world's axes, which may be infinite.
opc_status opc_scene_overlap_box(struct opc_scene_collider *collider,
                                 const struct opc_bounds *bounds,
                                 const struct opc_scene *scene,
                                 struct opc_scene_triangle_list *triangles);

// The same for a frustum: every triangle but those that are wholly outside one of the planes.
opc_status opc_scene_overlap_planes(struct opc_scene_collider *collider,
                                    const struct opc_plane *planes,
                                    size_t plane_count,
                                    const struct opc_scene *scene,
                                    struct opc_scene_triangle_list *triangles);

// Moves a shape by `motion`, as `opc_sweep` does, or with `all_hits` as `opc_sweep_all` does.
opc_status opc_scene_sweep(struct opc_scene_collider *collider,
                           const struct opc_shape *shape,
                           const struct opc_point *motion,
                           const struct opc_scene *scene,
                           struct opc_scene_sweep_hit_list *hits);

// Finds a shape's contacts. `max_results` keeps the deepest.
opc_status opc_scene_contacts(struct opc_scene_collider *collider,
                              const struct opc_shape *shape,
                              const struct opc_scene *scene,
                              struct opc_scene_contact_list *contacts);

// Finds the instance that is nearest to a shape. `nearest` may be null, and is written only if the contact status is
// true: if one is within `max_distance`.
opc_status opc_scene_find_nearest(struct opc_scene_collider *collider,
                                  const struct opc_shape *shape,
                                  const struct opc_scene *scene,
                                  struct opc_scene_nearest *nearest);

// Finds the nearest points of two instances, as `opc_mesh_distance` does, whatever `mask` and `ignored` are.
opc_status opc_scene_pair_distance(struct opc_scene_collider *collider,
                                   opc_handle first,
                                   opc_handle second,
                                   const struct opc_scene *scene,
                                   struct opc_nearest *nearest);

// Finds the contacts where `other` presses into `instance`, and all their triangles that touch, as `opc_mesh_contacts`
// does, whatever `mask` and `ignored` are.
opc_status opc_scene_pair_contacts(struct opc_scene_collider *collider,
                                   opc_handle other,
                                   opc_handle instance,
                                   const struct opc_scene *scene,
                                   struct opc_pair_list *pairs,
                                   struct opc_contact_list *contacts);

// Replaces the contents of `touches` with the pairs of instances whose triangles touch, of which one matches each
// mask, sorted by their indices. If it fails the list is left empty.
//
// The scene remembers each couple whose boxes overlap, and does not test it again until one of the two changes. At most
// `max_pairs` are listed; SIZE_MAX sets no limit. `truncated`, which may be null, is set to whether there were more.
opc_status opc_scene_touching_pairs(struct opc_scene *scene,
                                    uint64_t mask0,
                                    uint64_t mask1,
                                    size_t max_pairs,
                                    struct opc_touch_list *touches,
                                    bool *truncated);

// Frees the list's memory, and leaves it empty and usable.
void opc_scene_ray_hit_list_free(struct opc_scene_ray_hit_list *list);

// Frees the list's memory, and leaves it empty and usable.
void opc_scene_triangle_list_free(struct opc_scene_triangle_list *list);

// Frees the list's memory, and leaves it empty and usable.
void opc_scene_sweep_hit_list_free(struct opc_scene_sweep_hit_list *list);

// Frees the list's memory, and leaves it empty and usable.
void opc_scene_contact_list_free(struct opc_scene_contact_list *list);

// Frees the list's memory, and leaves it empty and usable.
void opc_touch_list_free(struct opc_touch_list *list);

// The level in use: the best that the processor has, unless the environment variable `OPCODE_SIMD` names another.
opc_simd_level opc_get_simd_level(void);

// Makes every thread use this level, for tests and benchmarks. Fails if the processor lacks it.
opc_status opc_set_simd_level(opc_simd_level level);

// The level's name, such as "avx2", or "unknown". The text is static.
const char *opc_simd_level_name(opc_simd_level level);

// Sets the rules of a model's source tree, one primitive to a leaf, and no primitives.
void opc_source_builder_init(struct opc_source_builder *builder);

// Writes the least box by centre and extents that holds all of `bounds`, however its faces are rounded. If `bounds`
// is inverted or has a NaN, the extents are negative.
opc_status opc_aabb_from_bounds(const struct opc_bounds *bounds, struct opc_aabb *aabb);

// Builds a source tree. It keeps nothing of the builder's. On failure `*tree` is null.
opc_status opc_source_tree_build(const struct opc_source_builder *builder, struct opc_source_tree **tree);

// Makes an independent copy of a source tree, for the caller to destroy.
opc_status opc_source_tree_clone(const struct opc_source_tree *tree, struct opc_source_tree **copy);

// Frees a source tree that is not a model's.
void opc_source_tree_destroy(struct opc_source_tree *tree);

// Fits the boxes to as many primitives as before. With `from_leaves` the builder is asked only about leaves, which is
// faster: OPCODE's Refit2. If it fails, some boxes are still the old ones.
opc_status opc_source_tree_refit(struct opc_source_tree *tree,
                                 const struct opc_source_builder *builder,
                                 bool from_leaves);

// Describes a source tree.
opc_status opc_source_tree_get_info(const struct opc_source_tree *tree, struct opc_source_info *info);

// Appends to `found` every primitive of each leaf whose box a sphere touches. The first contact is one whole leaf.
opc_status opc_source_tree_collide_sphere(struct opc_collider *collider,
                                          const struct opc_sphere *sphere,
                                          const struct opc_source_tree *tree,
                                          struct opc_id_list *found);

// As `opc_source_tree_collide_sphere`, for a box.
opc_status opc_source_tree_collide_aabb(struct opc_collider *collider,
                                        const struct opc_aabb *aabb,
                                        const struct opc_source_tree *tree,
                                        struct opc_id_list *found);

// As `opc_source_tree_collide_sphere`, for a capsule.
opc_status opc_source_tree_collide_capsule(struct opc_collider *collider,
                                           const struct opc_capsule *capsule,
                                           const struct opc_source_tree *tree,
                                           struct opc_id_list *found);

// As `opc_source_tree_collide_sphere`, for a ray as far as `max_dist`.
opc_status opc_source_tree_collide_ray(struct opc_collider *collider,
                                       const struct opc_ray *ray,
                                       float max_dist,
                                       const struct opc_source_tree *tree,
                                       struct opc_id_list *found);

// Explains the latest failure on this thread, or is empty if there was none. Never null.
//
// The text belongs to the library, and lasts until this thread's next failure.
const char *opc_last_error(void);

// Copies `message` for `opc_last_error` to return, so that a wrapper can explain its own refusals. Null does nothing.
void opc_set_last_error(const char *message);

// Whether a point in world space is inside a closed mesh, or on it. A shell within another is a cavity.
//
// Only the `mesh` and the `material_filter` of `collider` are used. It may be null, and so may `world`.
opc_status opc_point_inside(const struct opc_collider *collider,
                            const struct opc_point *point,
                            const struct opc_model *model,
                            const struct opc_matrix *world,
                            bool *inside);

// Goes a distance over a world mesh, crossing to neighbours at edges. It stops at a boundary, and where the normal
// would turn by more than `max_turn`, in radians from 0 to pi.
//
// Only the `mesh` and the `material_filter` of `collider` are used. It may be null, and so may `world`. `start` may be
// the foothold in `walk`.
opc_status opc_surface_walk(const struct opc_collider *collider,
                            const struct opc_foothold *start,
                            float distance,
                            float max_turn,
                            const struct opc_model *model,
                            const struct opc_matrix *world,
                            struct opc_walk *walk);

// Frees the list's memory, and leaves it empty and usable.
void opc_sweep_hit_list_free(struct opc_sweep_hit_list *list);

// Sets the defaults: both sides of each triangle, and the whole motion.
void opc_sweep_collider_init(struct opc_sweep_collider *collider);

// Moves a shape by `motion`, both in world space, and finds its deepest overlap at the start, or else its earliest hit.
//
// The contact status tells whether there is one, and only then is `hit` written. `hit` may be null, and so may `world`,
// which places the model. A shape that is within rounding of a surface may slide along it, or leave it.
opc_status opc_sweep(struct opc_sweep_collider *collider,
                     const struct opc_shape *shape,
                     const struct opc_point *motion,
                     const struct opc_model *model,
                     const struct opc_matrix *world,
                     struct opc_sweep_hit *hit);

// As `opc_sweep`, but replaces the contents of `hits` with one for each triangle that the shape meets: the overlaps
// from the deepest, then the rest from the earliest. If `max_results` leaves some out, they need not be the latest.
opc_status opc_sweep_all(struct opc_sweep_collider *collider,
                         const struct opc_shape *shape,
                         const struct opc_point *motion,
                         const struct opc_model *model,
                         const struct opc_matrix *world,
                         struct opc_sweep_hit_list *hits);

// Copies the boxes, which are known by their indices from then on.
opc_status opc_sweep_and_prune_create(const struct opc_box_array *boxes, struct opc_sweep_and_prune **sweep);

// Frees the boxes and their pairs.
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

// Starts `count` threads, or one for each core if that is 0. The library starts no others.
opc_status opc_threads_create(uint32_t count, struct opc_threads **threads);

// Ends the threads. No call may still be using them.
void opc_threads_destroy(struct opc_threads *threads);

// Sets OPCODE's defaults: all contacts, and no temporal coherence.
void opc_tree_collider_init(struct opc_tree_collider *collider);

// Replaces the contents of `pairs` with the triangles that touch: `id0` of `model0`, and `id1` of `model1`.
//
// The models may be of any kinds, or the same one. The matrices place them, and may be null. So may `cache`: with first
// contact and temporal coherence, the pair in it is tried first, and the one that is found is stored there. Any pair
// will do to begin with.
opc_status opc_tree_collide(struct opc_tree_collider *collider,
                            const struct opc_model *model0,
                            const struct opc_model *model1,
                            const struct opc_matrix *world0,
                            const struct opc_matrix *world1,
                            struct opc_pair *cache,
                            struct opc_pair_list *pairs);

// Makes a cache empty. It owns no memory until a query fills it.
void opc_volume_cache_init(struct opc_volume_cache *cache);

// Frees the cache's memory, and leaves it empty and usable.
void opc_volume_cache_free(struct opc_volume_cache *cache);

// Leaves the triangles that a sphere touches in `cache->touched`. The matrices place the two, and may be null.
opc_status opc_sphere_collide(struct opc_collider *collider,
                              struct opc_volume_cache *cache,
                              const struct opc_sphere *sphere,
                              const struct opc_model *model,
                              const struct opc_matrix *sphere_world,
                              const struct opc_matrix *model_world);

// Leaves the triangles that a box along the world's axes touches in `cache->touched`. The matrix may be null.
opc_status opc_aabb_collide(struct opc_collider *collider,
                            struct opc_volume_cache *cache,
                            const struct opc_aabb *aabb,
                            const struct opc_model *model,
                            const struct opc_matrix *model_world);

// Leaves the triangles that a box touches in `cache->touched`. The matrices place the two, and may be null.
opc_status opc_obb_collide(struct opc_collider *collider,
                           struct opc_volume_cache *cache,
                           const struct opc_obb *obb,
                           const struct opc_model *model,
                           const struct opc_matrix *obb_world,
                           const struct opc_matrix *model_world);

// Leaves the triangles that a capsule touches in `cache->touched`: OPCODE's LSSCollider. The matrices place the two,
// and may be null.
opc_status opc_capsule_collide(struct opc_collider *collider,
                               struct opc_volume_cache *cache,
                               const struct opc_capsule *capsule,
                               const struct opc_model *model,
                               const struct opc_matrix *capsule_world,
                               const struct opc_matrix *model_world);

// Leaves in `cache->touched` the triangles that no one plane excludes by itself. The planes are in world space, and
// there may be any number of them. The matrix may be null.
opc_status opc_planes_collide(struct opc_collider *collider,
                              struct opc_volume_cache *cache,
                              const struct opc_plane *planes,
                              size_t plane_count,
                              const struct opc_model *model,
                              const struct opc_matrix *model_world);

// Sets the defaults: an unmoved copy, exact welding, an active angle of five degrees, and no materials.
void opc_world_options_init(struct opc_world_options *options);

// Builds a model with surface data, which every function that takes a model accepts. `options` may be null.
//
// `opc_model_refit` welds it again. If it owns a copy of its mesh, first give the changed mesh to
// `opc_model_set_mesh`, which copies it, scaled and placed as here. On failure `*model` is null.
opc_status opc_world_mesh_build(const struct opc_create *settings,
                                const struct opc_world_options *options,
                                struct opc_model **model);

// Describes the triangles that a model reads. A world mesh's own copy is laid out as by `opc_mesh_init`, and lasts
// until `opc_model_set_mesh`. A packed model's is `OPC_INDEX_PACKED`, and lasts as long as the model.
opc_status opc_model_get_mesh(const struct opc_model *model, struct opc_mesh *mesh);

// A triangle's material. It is the default for a triangle that does not exist, and 0 without surface data.
uint8_t opc_model_get_material(const struct opc_model *model, uint32_t triangle);

// Shows a world mesh's surface data, which stays the model's. Fails for any other model.
opc_status opc_world_mesh_get_surface(const struct opc_model *model, struct opc_surface *view);

// Copies a material for each triangle, or with a count of 0 gives them all the default. No query may be running.
opc_status opc_world_mesh_set_materials(struct opc_model *model, const uint8_t *materials, size_t count);

// Replaces the welded borders, as when a tile beside this one is loaded, and welds again. No query may be running.
opc_status opc_world_mesh_set_welded_borders(struct opc_model *model, const struct opc_bounds *borders, size_t count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OPCODE_C_H */
