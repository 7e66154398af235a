// A tree of boxes that come, move and go. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_DYNAMIC_TREE_H
#define OPCODE_DYNAMIC_TREE_H

#include "OPC_Results.h"

namespace Opcode {

/// Two objects whose boxes overlap or touch. The first has the lower index: the low 32 bits of its handle.
struct ObjectPair {
    TreeObject mFirst;
    TreeObject mSecond;
};

/// Answers queries on many moving boxes, and tells which of them overlap.
///
/// Each object has its true box, and a fat box around that which is kept while the true one stays inside. Queries are
/// of the true boxes. Pairs are of the fat ones, unless `exact_pairs` is set.
///
/// A member that returns a bool says whether it ran. If it did not, nothing has changed, and opc_last_error() says why.
class DynamicTree {
public:
    /// Names an object, and is never 0. Once the object is removed the handle is stale for good, and is refused.
    typedef opc_handle Handle;
    typedef PairListing<ObjectPair, opc_object_pair_list, opc_object_pair_list_free> ObjectPairs;

    /// `margin`, `relative_margin` and `exact_pairs`, with their defaults.
    struct Settings : opc_dynamic_tree_settings {
        Settings() { opc_dynamic_tree_settings_init(this); }
    };

    /// A box by its corners, which an AABB converts to. It may be infinite.
    struct Bounds : opc_bounds {
        Bounds() : opc_bounds() {}
        Bounds(const opc_bounds& corners) : opc_bounds(corners) {}
        Bounds(const AABB& box) : opc_bounds(OpcImpl::Corners(box)) {}
        Bounds(const Point& low, const Point& high) : opc_bounds{*OpcImpl::AsC(&low), *OpcImpl::AsC(&high)} {}
    };

    explicit DynamicTree(const Settings& settings = Settings()) { Init(settings); }

    /// Starts afresh with no objects. Handles from before must not be used again.
    bool Init(const Settings& settings = Settings()) {
        return mTree.Replace([&](opc_dynamic_tree** made) { return opc_dynamic_tree_create(&settings, made); });
    }

    /// Adds an object, and returns its handle, or 0 if it cannot.
    Handle Insert(const Bounds& bounds, uint64_t user_data = 0, uint64_t categories = OPC_ALL_CATEGORIES) {
        const opc_new_object object = {bounds, user_data, categories};
        Handle handle = 0;
        InsertMany(&object, 1, &handle);
        return handle;
    }

    /// Adds all of the objects or none, and writes their handles in order. For many, this is faster than one by one.
    bool InsertMany(const opc_new_object* objects, size_t count, Handle* handles) {
        return OpcImpl::Succeeded(opc_dynamic_tree_insert(Native(), objects, count, handles));
    }

    /// Removes an object. The next UpdatePairs reports its pairs as ended.
    bool Remove(Handle handle) { return OpcImpl::Succeeded(opc_dynamic_tree_remove(Native(), handle)); }

    /// Gives an object a new true box. `displacement` is how far it is expected to go in the next few steps.
    bool Move(Handle handle, const Bounds& bounds, const Point& displacement = Point(0, 0, 0)) {
        return OpcImpl::Succeeded(
            opc_dynamic_tree_move(Native(), handle, &bounds, OpcImpl::AsC(&displacement), nullptr));
    }

    bool SetUserData(Handle handle, uint64_t user_data) {
        return OpcImpl::Succeeded(opc_dynamic_tree_set_user_data(Native(), handle, user_data));
    }

    bool SetCategories(Handle handle, uint64_t categories) {
        return OpcImpl::Succeeded(opc_dynamic_tree_set_categories(Native(), handle, categories));
    }

    /// Arranges the tree afresh: all of it, or only the parts that changed since the last rebuild.
    bool Rebuild(bool full = true) { return OpcImpl::Succeeded(opc_dynamic_tree_rebuild(Native(), full)); }

    size_t GetNbObjects() const { return opc_dynamic_tree_count(Native()); }

    /// Reads an object's true box, fat box, user data and categories.
    bool GetInfo(Handle handle, opc_object_info& info) const {
        return OpcImpl::Succeeded(opc_dynamic_tree_get_object(Native(), handle, &info));
    }

    /// Measures the height, the area ratio and the memory, which reads all of the tree.
    opc_dynamic_tree_stats GetStats() const {
        opc_dynamic_tree_stats stats = opc_dynamic_tree_stats();
        opc_dynamic_tree_get_stats(Native(), &stats);
        return stats;
    }

    /// Checks every invariant.
    bool Validate() const { return OpcImpl::Succeeded(opc_dynamic_tree_validate(Native())); }

    /// Replaces the contents of `pairs` with the pairs that overlap now, of which one object matches each mask.
    bool GetPairs(ObjectPairs& pairs, uint64_t mask0 = OPC_ALL_CATEGORIES, uint64_t mask1 = OPC_ALL_CATEGORIES,
                  size_t max_pairs = ~size_t(0)) const {
        pairs.mTruncated = false;
        return OpcImpl::Succeeded(
            opc_dynamic_tree_pairs(Native(), mask0, mask1, max_pairs, pairs.Native(), &pairs.mTruncated));
    }

    /// Replaces the contents of two different lists with the pairs that began and ended since the last update.
    ///
    /// With more than `max_pairs` in all, both are truncated and the update does not count: the next one reports its
    /// changes again.
    bool UpdatePairs(ObjectPairs& began, ObjectPairs& ended, size_t max_pairs = ~size_t(0)) {
        if (&began == &ended) return OpcImpl::Refuse("the two lists of pairs are the same one");
        opc_pair_changes changes = {*began.Native(), *ended.Native()};
        bool is_truncated = false;
        const opc_status status = opc_dynamic_tree_update_pairs(Native(), max_pairs, &changes, &is_truncated);
        *began.Native() = changes.began;
        *ended.Native() = changes.ended;
        began.mTruncated = ended.mTruncated = is_truncated;
        return OpcImpl::Succeeded(status);
    }

    // Overlap queries call `bool visit(TreeObject)` for each object that the shape touches and that has a bit of
    // `mask`, until it returns false. It may throw, and may query the tree, but cannot change it.

    template <class Visit> bool Overlap(const Bounds& bounds, Visit visit, uint64_t mask = OPC_ALL_CATEGORIES) const {
        Visitor<Visit> visitor(visit);
        return visitor.Finish(opc_dynamic_tree_overlap_box(Native(), &bounds, mask, visitor.OnOverlap, &visitor));
    }

    template <class Visit> bool Overlap(const Sphere& sphere, Visit visit, uint64_t mask = OPC_ALL_CATEGORIES) const {
        Visitor<Visit> visitor(visit);
        return visitor.Finish(
            opc_dynamic_tree_overlap_sphere(Native(), OpcImpl::AsC(&sphere), mask, visitor.OnOverlap, &visitor));
    }

    template <class Visit> bool Overlap(const LSS& capsule, Visit visit, uint64_t mask = OPC_ALL_CATEGORIES) const {
        Visitor<Visit> visitor(visit);
        return visitor.Finish(
            opc_dynamic_tree_overlap_capsule(Native(), OpcImpl::AsC(&capsule), mask, visitor.OnOverlap, &visitor));
    }

    /// A frustum: every object but those that are wholly outside one of the planes.
    template <class Visit>
    bool Overlap(const Plane* planes, size_t count, Visit visit, uint64_t mask = OPC_ALL_CATEGORIES) const {
        Visitor<Visit> visitor(visit);
        return visitor.Finish(
            opc_dynamic_tree_overlap_planes(Native(), OpcImpl::AsC(planes), count, mask, visitor.OnOverlap, &visitor));
    }

    // These call `float visit(TreeObject, float distance)`, roughly from near to far, with the distance to the box.
    // It returns the farthest distance that is still of interest, or a negative number to stop.

    template <class Visit>
    bool CastRay(const Ray& ray, float max_distance, Visit visit, uint64_t mask = OPC_ALL_CATEGORIES) const {
        Visitor<Visit> visitor(visit);
        return visitor.Finish(
            opc_dynamic_tree_cast_ray(Native(), OpcImpl::AsC(&ray), max_distance, mask, visitor.OnDistance, &visitor));
    }

    /// Moves a finite box by up to `max_distance` times `direction`.
    template <class Visit>
    bool SweepBox(const Bounds& bounds, const Point& direction, float max_distance, Visit visit,
                  uint64_t mask = OPC_ALL_CATEGORIES) const {
        Visitor<Visit> visitor(visit);
        return visitor.Finish(opc_dynamic_tree_sweep_box(Native(), &bounds, OpcImpl::AsC(&direction), max_distance,
                                                         mask, visitor.OnDistance, &visitor));
    }

    /// Looks around a finite box, which may be a point.
    template <class Visit>
    bool FindNearest(const Bounds& bounds, float max_distance, Visit visit, uint64_t mask = OPC_ALL_CATEGORIES) const {
        Visitor<Visit> visitor(visit);
        return visitor.Finish(
            opc_dynamic_tree_find_nearest(Native(), &bounds, max_distance, mask, visitor.OnDistance, &visitor));
    }

    /// The same tree, as the C interface takes it. Null if it could not be made, or was moved from.
    opc_dynamic_tree* Native() { return mTree.Get(); }
    const opc_dynamic_tree* Native() const { return mTree.Get(); }

private:
    /// Turns a callable into a C callback, which stops the query if it throws.
    template <class Visit> class Visitor {
    public:
        explicit Visitor(Visit& visit) : mVisit(visit) {}

        static bool OnOverlap(opc_object object, void* context) {
            Visitor& self = *static_cast<Visitor*>(context);
            bool goes_on = false;
            self.mCarrier.Run([&] { goes_on = self.mVisit(TreeObject{object.handle, object.user_data}); });
            return goes_on;
        }

        static float OnDistance(opc_object object, float distance, void* context) {
            Visitor& self = *static_cast<Visitor*>(context);
            float range = -1;
            self.mCarrier.Run([&] { range = self.mVisit(TreeObject{object.handle, object.user_data}, distance); });
            return range;
        }

        bool Finish(opc_status status) {
            mCarrier.Rethrow();
            return OpcImpl::Succeeded(status);
        }

    private:
        Visit& mVisit;
        OpcImpl::ExceptionCarrier mCarrier;
    };

    OpcImpl::Owned<opc_dynamic_tree, opc_dynamic_tree_destroy> mTree;
};

}  // namespace Opcode

#endif
