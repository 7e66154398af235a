/* Makes whichever calls the fuzzer's bytes say, on a few long-lived objects, with allocations failing at its whim.

   Every pointer is valid for the size that is stated. So no call may crash, panic, leak, or name a triangle that does
   not exist, and each refusal must have a message. */
#include <stdio.h>

#include "input.h"
#include "ledger.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

enum { MESHES = 2, MODELS = 3, VERTICES = 25, MAX_TRIANGLES = 96, HANDLES = 16 };

static ledger books;

static struct {
    opc_mesh meshes[MESHES];
    opc_model* models[MODELS];
    opc_collider settings;
    opc_material_filter filter;
    opc_volume_cache cache;
    opc_hit_list hits;
    opc_pair_list pairs;
    opc_contact_list contacts;
    opc_pair last_pair;
    opc_dynamic_tree* tree;
    opc_handle handles[HANDLES];
    opc_pair_changes changes;
} the;

static bool ran(opc_status status) {
    REQUIRE(status != OPC_ERROR_INTERNAL && (status == OPC_OK || *opc_last_error()));
    return status == OPC_OK;
}

static opc_model* model(void) { return the.models[byte() % MODELS]; }

static opc_mesh* mesh(void) { return &the.meshes[byte() % MESHES]; }

static bool has(const opc_model* owner, uint32_t triangle) { return triangle < opc_model_get_triangle_count(owner); }

/* Meshes */

static void set_vertex(const opc_mesh* owner, uint32_t vertex, opc_point to) {
    const double wide[3] = {to.x, to.y, to.z};
    char* place = (char*)owner->vertices + vertex * owner->vertex_stride;
    owner->vertex_format == OPC_VERTEX_DOUBLE ? memcpy(place, wide, sizeof wide) : memcpy(place, &to, sizeof to);
}

static void set_index(const opc_mesh* owner, uint32_t corner, uint32_t to) {
    const uint16_t narrow = (uint16_t)to;
    char* triangle = (char*)owner->triangles + corner / 3 * owner->triangle_stride;
    if (owner->index_format == OPC_INDEX_U16) memcpy(triangle + corner % 3 * sizeof narrow, &narrow, sizeof narrow);
    else memcpy(triangle + corner % 3 * sizeof to, &to, sizeof to);
}

/* A grid of 4 by 4 squares, cut short or laid several times. Its arrays end with their last values. */
static void make_mesh(opc_mesh* made) {
    const uint32_t count = (byte() + 31u) % MAX_TRIANGLES + 1, format = byte(), gap = format / 32;
    const uint32_t vertex_bytes = format & 1 ? 24 : 12, triangle_bytes = format & 2 ? 6 : 12;
    opc_mesh_init(made, malloc(count * (triangle_bytes + gap) - gap), count,
                  malloc(VERTICES * (vertex_bytes + gap) - gap), VERTICES);
    made->vertex_format = format & 1 ? OPC_VERTEX_DOUBLE : OPC_VERTEX_FLOAT;
    made->index_format = format & 2 ? OPC_INDEX_U16 : OPC_INDEX_U32;
    made->vertex_stride = vertex_bytes + gap;
    made->triangle_stride = triangle_bytes + gap;
    for (uint32_t i = 0; i < VERTICES; i++) set_vertex(made, i, (opc_point){(float)(i % 5), (float)(i / 5), 0});
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        const uint32_t steps[6] = {0, 1, 6, 0, 6, 5}, cell = corner / 6 % 16;
        set_index(made, corner, cell + cell / 4 + steps[corner % 6]);
    }
}

static void move_vertex(void) {
    const opc_mesh* owner = mesh();
    const uint32_t vertex = byte() % VERTICES;
    set_vertex(owner, vertex, point());
}

static void change_index(void) {
    const opc_mesh* owner = mesh();
    const uint32_t corner = byte() % (3 * owner->triangle_count), to = byte();
    set_index(owner, corner, to < 250 ? to % (VERTICES + 1) : ~to);
}

/* Models */

static void replace_model(opc_status status, opc_model* made) {
    opc_model** slot = &the.models[byte() % MODELS];
    REQUIRE(ran(status) == (made != NULL));
    opc_model_destroy(*slot);
    *slot = made;
}

static opc_create creation(void) {
    const uint8_t options = byte();
    opc_create create;
    opc_create_init(&create, OR_NULL(mesh()));
    create.no_leaf = options & 1, create.quantized = options & 2, create.packed = options & 4;
    create.keep_original = options & 8, create.rules = byte();
    return create;
}

static void build(void) {
    const opc_create create = creation();
    opc_model* made;
    const opc_status status = opc_model_build(OR_NULL(&create), &made);
    replace_model(status, made);
}

static void clone(void) {
    opc_model* made;
    const opc_status status = opc_model_clone(model(), &made);
    replace_model(status, made);
}

static void set_mesh(void) { ran(opc_model_set_mesh(model(), OR_NULL(mesh()))); }

static void refit(void) {
    opc_model* moved = model();
    const opc_status status = ran(opc_model_refit(moved)) ? opc_model_validate(moved) : OPC_OK;
    REQUIRE(status == OPC_OK || status == OPC_ERROR_OUT_OF_MEMORY);
}

static void flatten(void) {
    const opc_model* source = model();
    opc_flat_tree flat = {0};
    if (ran(opc_model_flatten(source, the.settings.mesh, &flat)))
        REQUIRE(flat.triangles.count == opc_model_get_triangle_count(source));
    opc_flat_tree_free(&flat);
}

static void get_classic_tree(void) {
    const opc_model* source = model();
    opc_classic_tree tree;
    if (ran(opc_model_get_classic_tree(source, the.settings.mesh, &tree)))
        REQUIRE(tree.node_count < 2 * opc_model_get_triangle_count(source));
}

/* Settings */

static void change_settings(void) {
    const uint8_t cap = byte();
    the.settings.flags = byte();
    the.settings.mesh = byte() % 4 == 1 ? mesh() : NULL;
    the.cache.state.fat_coeff = number();
    opc_collider_set_max_results(&the.settings, cap < 128 ? UINT32_MAX : cap % 16u);
    opc_material_filter_set(&the.filter, byte() % 4, flip());
    opc_collider_set_material_filter(&the.settings, flip() ? &the.filter : NULL);
}

static void change_level(void) { ran(opc_set_simd_level(byte() % 6)); }

static void starve(void) {
    const uint8_t choice = byte();
    refuse_request(&books, choice % 64, choice > 224);
}

static void change_cache(void) {
    if (flip()) opc_volume_cache_free(&the.cache);
    ran(opc_id_list_set_capacity(&the.cache.touched, byte()));
    the.cache.touched.count /= 1u + flip();
}

/* OPCODE's queries */

static void check_report(opc_status status, const opc_collider* collider, size_t count) {
    REQUIRE(collider->results == count && count <= collider->max_results && (ran(status) || count == 0));
}

static void touch_volume(void) {
    const opc_model* target = model();
    const opc_matrix *own = matrix(), *world = matrix();
    const opc_shape solid = shape();
    opc_collider* collider = &the.settings;
    opc_status status;
    if (solid.kind == OPC_SHAPE_SPHERE) {
        status = opc_sphere_collide(collider, &the.cache, OR_NULL(&solid.solid.sphere), target, own, world);
    } else if (solid.kind == OPC_SHAPE_CAPSULE) {
        status = opc_capsule_collide(collider, &the.cache, OR_NULL(&solid.solid.capsule), target, own, world);
    } else if (solid.kind == OPC_SHAPE_OBB) {
        status = opc_obb_collide(collider, &the.cache, OR_NULL(&solid.solid.obb), target, own, world);
    } else if (solid.kind) {
        const opc_ray corners = ray();
        status = opc_aabb_collide(collider, &the.cache, &(opc_aabb){corners.origin, corners.direction}, target, world);
    } else {
        opc_plane planes[20];
        const size_t count = byte() % 21;
        for (size_t i = 0; i < count; i++) planes[i].normal = point(), planes[i].offset = -number();
        status = opc_planes_collide(collider, &the.cache, OR_NULL(planes), count, target, world);
    }
    check_report(status, collider, the.cache.touched.count);
    for (size_t i = 0; i < the.cache.touched.count; i++) REQUIRE(has(target, the.cache.touched.data[i]));
}

static bool go_on(const opc_hit* hit, void* unused) { return hit && !unused && byte() < 250; }

static void cast_ray(void) {
    const opc_model* target = model();
    const opc_ray cast = ray();
    opc_ray_collider caster;
    opc_ray_collider_init(&caster);
    caster.base = the.settings;
    caster.closest_hit = flip(), caster.culling = flip(), caster.max_dist = flip() ? number() : FLT_MAX;
    caster.destination = &the.hits, caster.hit_callback = flip() ? go_on : NULL;
    const opc_status status = opc_ray_collide(&caster, OR_NULL(&cast), target, matrix(), OR_NULL(&the.last_pair.id0));
    check_report(status, &caster.base, the.hits.count);
    for (size_t i = 0; i < the.hits.count; i++)
        REQUIRE(has(target, the.hits.data[i].triangle) && the.hits.data[i].distance >= 0);
}

static void touch_mesh(void) {
    const opc_model *first = model(), *second = model();
    opc_tree_collider trees;
    opc_tree_collider_init(&trees);
    trees.base = the.settings;
    const opc_status status = opc_tree_collide(&trees, first, second, matrix(), matrix(), &the.last_pair, &the.pairs);
    check_report(status, &trees.base, the.pairs.count);
    for (size_t i = 0; i < the.pairs.count; i++)
        REQUIRE(has(first, the.pairs.data[i].id0) && has(second, the.pairs.data[i].id1));
}

/* World meshes and contacts */

static const uint8_t* materials(void) {
    static uint8_t cycle[MAX_TRIANGLES];
    for (size_t i = 0; i < MAX_TRIANGLES; i++) cycle[i] = i % 4;
    return OR_NULL(cycle);
}

static void build_world(void) {
    const opc_create create = creation();
    const opc_bounds border = bounds();
    opc_world_options options;
    opc_model* made;
    opc_world_options_init(&options);
    options.copy_mesh = flip(), options.world = matrix(), options.weld_tolerance = number();
    if (flip()) options.scale = point(), options.active_angle = number();
    options.materials = materials(), options.material_count = flip() ? create.mesh.triangle_count : 0;
    options.welded_borders = &border, options.welded_border_count = flip();
    const opc_status status = opc_world_mesh_build(&create, OR_NULL(&options), &made);
    replace_model(status, made);
}

static void change_world(void) {
    opc_model* world = model();
    const opc_bounds border = bounds();
    opc_surface view;
    ran(flip() ? opc_world_mesh_set_materials(world, materials(), byte() % (MAX_TRIANGLES + 1))
               : opc_world_mesh_set_welded_borders(world, OR_NULL(&border), flip()));
    if (!ran(opc_world_mesh_get_surface(world, &view))) return;
    for (uint32_t edge = 0; edge < 3 * view.triangle_count; edge++)
        REQUIRE(view.neighbours[edge] == OPC_INVALID_ID || has(world, view.neighbours[edge]));
}

static void walk(void) {
    const opc_model* world = model();
    const opc_ray heading = ray();
    const opc_foothold start = {byte(), heading.origin, heading.direction};
    opc_walk walked;
    bool inside;
    if (ran(opc_surface_walk(OR_NULL(&the.settings), &start, number(), number(), world, matrix(), &walked)))
        REQUIRE(has(world, walked.foothold.triangle));
    ran(opc_point_inside(OR_NULL(&the.settings), &heading.origin, world, matrix(), OR_NULL(&inside)));
}

static void find_contacts(void) {
    const opc_model *target = model(), *other = model();
    const opc_matrix *own = matrix(), *world = matrix();
    const opc_shape solid = shape();
    opc_contact_collider collider;
    opc_contact_collider_init(&collider);
    collider.base = the.settings, collider.culling = flip(), collider.reduce = flip();
    const opc_status status =
        solid.kind ? opc_shape_contacts(&collider, &solid, target, world, &the.contacts)
        : flip()   ? opc_mesh_contacts(&collider, other, target, own, world, &the.pairs, &the.contacts)
                 : opc_pair_contacts(&collider, other, target, own, world, the.pairs.data, the.pairs.count,
                                     &the.contacts);
    check_report(status, &collider.base, the.contacts.count);
    for (size_t i = 0; i < the.contacts.count; i++) REQUIRE(has(target, the.contacts.data[i].triangle));
}

static void sweep(void) {
    const opc_model* target = model();
    const opc_shape solid = shape();
    const opc_point motion = point();
    opc_sweep_hit_list hits = {0};
    opc_sweep_hit hit;
    opc_sweep_collider collider;
    opc_sweep_collider_init(&collider);
    collider.base = the.settings, collider.culling = flip(), collider.max_time = flip() ? number() : 1;
    if (ran(opc_sweep(&collider, &solid, &motion, target, matrix(), &hit)) && collider.base.results)
        REQUIRE(has(target, hit.triangle) && hit.time >= 0 && hit.time <= 1);
    const opc_status status = opc_sweep_all(&collider, OR_NULL(&solid), OR_NULL(&motion), target, matrix(), &hits);
    check_report(status, &collider.base, hits.count);
    opc_sweep_hit_list_free(&hits);
}

static void measure(void) {
    const opc_model *target = model(), *other = model();
    const opc_shape solid = shape();
    opc_nearest nearest;
    opc_distance_collider collider;
    opc_distance_collider_init(&collider);
    collider.base = the.settings, collider.max_distance = flip() ? number() : INFINITY;
    const opc_status status = solid.kind ? opc_shape_distance(&collider, &solid, target, matrix(), &nearest)
                                         : opc_mesh_distance(&collider, other, target, matrix(), matrix(), &nearest);
    if (ran(status) && collider.base.results) REQUIRE(has(target, nearest.triangles[1]) && nearest.distance >= 0);
}

/* The dynamic tree */

static bool meddle(opc_object object, void* unused) {
    REQUIRE(opc_dynamic_tree_remove(the.tree, object.handle) != OPC_OK);
    return !unused && byte() < 200;
}

static float narrow_down(opc_object object, float distance, void* unused) {
    return meddle(object, unused) ? distance : number();
}

static void use_tree(void) {
    opc_handle* handle = &the.handles[byte() % HANDLES];
    const opc_new_object object = {bounds(), 0, byte()};
    const opc_ray cast = ray();
    const uint64_t all = OPC_ALL_CATEGORIES;
    if (!the.tree && !ran(opc_dynamic_tree_create(NULL, &the.tree))) return;
    switch (byte() % 10) {
    case 1: ran(opc_dynamic_tree_remove(the.tree, *handle)); break;
    case 2: ran(opc_dynamic_tree_move(the.tree, *handle, &object.bounds, OR_NULL(&cast.direction), NULL)); break;
    case 3: ran(opc_dynamic_tree_rebuild(the.tree, flip())); break;
    case 4: ran(opc_dynamic_tree_update_pairs(the.tree, byte(), &the.changes, NULL)); break;
    case 5: ran(opc_dynamic_tree_overlap_box(the.tree, &object.bounds, all, meddle, NULL)); break;
    case 6: ran(opc_dynamic_tree_cast_ray(the.tree, &cast, number(), all, narrow_down, NULL)); break;
    case 7: ran(opc_dynamic_tree_find_nearest(the.tree, &object.bounds, number(), all, narrow_down, NULL)); break;
    default: ran(opc_dynamic_tree_insert(the.tree, &object, 1, handle));
    }
    REQUIRE(opc_dynamic_tree_validate(the.tree) != OPC_ERROR_INVALID);
}

static void (*const calls[])(void) = {
    move_vertex, change_index, build, clone, set_mesh, refit, flatten, change_settings, change_level, starve,
    change_cache, touch_volume, cast_ray, touch_mesh, build_world, change_world, walk, find_contacts, sweep, measure,
    use_tree, get_classic_tree,
};

static void free_everything(void) {
    for (int i = 0; i < MODELS; i++) opc_model_destroy(the.models[i]);
    for (int i = 0; i < MESHES; i++) free((void*)the.meshes[i].triangles), free((void*)the.meshes[i].vertices);
    opc_volume_cache_free(&the.cache);
    opc_hit_list_free(&the.hits);
    opc_pair_list_free(&the.pairs);
    opc_contact_list_free(&the.contacts);
    opc_dynamic_tree_destroy(the.tree);
    opc_object_pair_list_free(&the.changes.began);
    opc_object_pair_list_free(&the.changes.ended);
}

void make_calls(const uint8_t* bytes, size_t count) {
    input = bytes, input_left = count;
    memset(&the, 0, sizeof the);
    refuse_request(&books, 0, false);
    opc_set_allocator(ledger_allocate, ledger_release, &books);
    opc_set_simd_level(OPC_SIMD_SSE2);
    opc_collider_init(&the.settings);
    opc_volume_cache_init(&the.cache);
    for (int i = 0; i < MESHES; i++) {
        opc_create create;
        make_mesh(&the.meshes[i]);
        opc_create_init(&create, &the.meshes[i]);
        opc_model** made = &the.models[i];
        REQUIRE(ran(i ? opc_world_mesh_build(&create, NULL, made) : opc_model_build(&create, made)));
    }
    while (input_left) calls[byte() % (sizeof calls / sizeof *calls)]();
    free_everything();
    REQUIRE(books.live_blocks == 0);
}
