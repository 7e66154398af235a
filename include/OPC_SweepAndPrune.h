// The overlapping pairs among a fixed number of moving boxes. DynamicTree also lets boxes come and go.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_SWEEP_AND_PRUNE_H)
#define OPCODE_SWEEP_AND_PRUNE_H

namespace Opcode {

/// Is given one pair. Returning FALSE ends the listing.
typedef BOOL (*PairCallback)(udword id0, udword id1, void* user_data);

namespace Detail {

/// Owns one object of the C interface, or none. It can be moved, but not copied.
template <class Object, class Destroyer> class Owned {
public:
    Owned() noexcept : mObject(nullptr) {}
    Owned(Owned&& other) noexcept : mObject(other.mObject) { other.mObject = nullptr; }
    Owned& operator=(Owned&& other) noexcept {
        TSwap(mObject, other.mObject);
        return *this;
    }
    ~Owned() { Destroyer()(mObject); }

    Object* Get() const { return mObject; }

    /// Holds what `create`, which takes an Object** and returns a status, makes. If it fails, nothing changes.
    template <class Creator> bool Replace(Creator create) {
        Owned made;
        if (!Succeeded(create(&made.mObject))) return false;
        TSwap(mObject, made.mObject);
        return true;
    }

private:
    Object* mObject;
};

struct BroadPhaseDestroyer {
    void operator()(opc_pair_set* set) const { opc_pair_set_destroy(set); }
    void operator()(opc_sweep_and_prune* sweep) const { opc_sweep_and_prune_destroy(sweep); }
    void operator()(opc_dynamic_tree* tree) const { opc_dynamic_tree_destroy(tree); }
};

inline void VisitPairs(const Pairs& pairs, PairCallback callback, void* user_data) {
    for (udword i = 0; callback && i < pairs.GetNbPairs(); i++) {
        if (!callback(pairs.GetPair(i)->id0, pairs.GetPair(i)->id1, user_data)) return;
    }
}

}  // namespace Detail

/// A set of unordered pairs of the numbers below some count.
class SAP_PairData {
public:
    /// Starts an empty set, for numbers below `count`. False for 0.
    bool Init(udword count) {
        return count != 0 && mSet.Replace([&](opc_pair_set** made) { return opc_pair_set_create(count, made); });
    }

    /// Adds a pair, unless it is there already or out of range.
    void AddPair(udword id0, udword id1) { Detail::Succeeded(opc_pair_set_insert(mSet.Get(), id0, id1)); }
    /// Removes a pair, if it is there.
    void RemovePair(udword id0, udword id1) { Detail::Succeeded(opc_pair_set_remove(mSet.Get(), id0, id1)); }

    /// Appends the pairs in sorted order, each with its lower number first.
    void DumpPairs(Pairs& pairs) const {
        Detail::AppendPairs(pairs, [&](opc_pair_list* list) { return opc_pair_set_pairs(mSet.Get(), list); });
    }

    /// Gives the same pairs to a callback, which may change the set.
    void DumpPairs(PairCallback callback, void* user_data) const {
        Pairs pairs;
        DumpPairs(pairs);
        Detail::VisitPairs(pairs, callback, user_data);
    }

private:
    Detail::Owned<opc_pair_set, Detail::BroadPhaseDestroyer> mSet;
};

/// Keeps track of which boxes overlap or touch, as they move.
class SweepAndPrune {
public:
    /// Copies the boxes, which are known by their indices from then on.
    ///
    /// False for an empty or null list, or if a box is null, inverted or has a NaN. Nothing changes then.
    bool Init(udword count, const AABB** boxes) {
        const opc_box_array array = Detail::BoxArray(count, boxes);
        const auto create = [&](opc_sweep_and_prune** made) { return opc_sweep_and_prune_create(&array, made); };
        return count != 0 && mSweep.Replace(create);
    }

    /// Replaces a box with another, at any distance. False if there is no such box, or the new one cannot be used.
    bool UpdateObject(udword index, const AABB& box) {
        const opc_bounds bounds = Detail::Corners(box);
        return Detail::Succeeded(opc_sweep_and_prune_update(mSweep.Get(), index, &bounds));
    }

    /// Appends the pairs that overlap now, in sorted order, with `id0 < id1`.
    void GetPairs(Pairs& pairs) const {
        Detail::AppendPairs(pairs, [&](opc_pair_list* list) { return opc_sweep_and_prune_pairs(mSweep.Get(), list); });
    }

    /// Gives the same pairs to a callback, which may move boxes.
    void GetPairs(PairCallback callback, void* user_data) const {
        Pairs pairs;
        GetPairs(pairs);
        Detail::VisitPairs(pairs, callback, user_data);
    }

private:
    Detail::Owned<opc_sweep_and_prune, Detail::BroadPhaseDestroyer> mSweep;
};

}  // namespace Opcode

#endif
