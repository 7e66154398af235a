// The overlapping pairs among a fixed number of moving boxes. DynamicTree also lets boxes come and go.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_SWEEP_AND_PRUNE_H)
#define OPCODE_SWEEP_AND_PRUNE_H

namespace Opcode {

/// Is given one pair. Returning FALSE ends the listing.
typedef BOOL (*PairCallback)(udword id0, udword id1, void* user_data);

namespace OpcImpl {

inline void VisitPairs(const Pairs& pairs, PairCallback callback, void* user_data) {
    for (udword i = 0; callback && i < pairs.GetNbPairs(); i++) {
        if (!callback(pairs.GetPair(i)->id0, pairs.GetPair(i)->id1, user_data)) return;
    }
}

}  // namespace OpcImpl

/// A set of unordered pairs of the numbers below some count.
class SAP_PairData {
public:
    /// Starts an empty set, for numbers below `count`. False for 0.
    bool Init(udword count) {
        if (count == 0) return OpcImpl::Refuse("the count is 0");
        return mSet.Replace([&](opc_pair_set** made) { return opc_pair_set_create(count, made); });
    }

    /// Adds a pair, unless it is there already or out of range.
    void AddPair(udword id0, udword id1) { OpcImpl::Succeeded(opc_pair_set_insert(mSet.Get(), id0, id1)); }
    /// Removes a pair, if it is there.
    void RemovePair(udword id0, udword id1) { OpcImpl::Succeeded(opc_pair_set_remove(mSet.Get(), id0, id1)); }

    /// Appends the pairs in sorted order, each with its lower number first.
    void DumpPairs(Pairs& pairs) const {
        OpcImpl::AppendPairs(pairs, [&](opc_pair_list* list) { return opc_pair_set_pairs(mSet.Get(), list); });
    }

    /// Gives the same pairs to a callback, which may change the set.
    void DumpPairs(PairCallback callback, void* user_data) const {
        Pairs pairs;
        DumpPairs(pairs);
        OpcImpl::VisitPairs(pairs, callback, user_data);
    }

private:
    OpcImpl::Owned<opc_pair_set, opc_pair_set_destroy> mSet;
};

/// Keeps track of which boxes overlap or touch, as they move.
class SweepAndPrune {
public:
    /// Copies the boxes, which are known by their indices from then on.
    ///
    /// False for an empty or null list, or if a box is null, inverted or has a NaN. Nothing changes then.
    bool Init(udword count, const AABB** boxes) {
        if (count == 0) return OpcImpl::Refuse("the list of boxes is empty");
        const opc_box_array array = OpcImpl::BoxArray(count, boxes);
        return mSweep.Replace([&](opc_sweep_and_prune** made) { return opc_sweep_and_prune_create(&array, made); });
    }

    /// Replaces a box with another, at any distance. False if there is no such box, or the new one cannot be used.
    bool UpdateObject(udword index, const AABB& box) {
        const opc_bounds bounds = OpcImpl::Corners(box);
        return OpcImpl::Succeeded(opc_sweep_and_prune_update(mSweep.Get(), index, &bounds));
    }

    /// Appends the pairs that overlap now, in sorted order, with `id0 < id1`.
    void GetPairs(Pairs& pairs) const {
        OpcImpl::AppendPairs(pairs, [&](opc_pair_list* list) { return opc_sweep_and_prune_pairs(mSweep.Get(), list); });
    }

    /// Gives the same pairs to a callback, which may move boxes.
    void GetPairs(PairCallback callback, void* user_data) const {
        Pairs pairs;
        GetPairs(pairs);
        OpcImpl::VisitPairs(pairs, callback, user_data);
    }

private:
    OpcImpl::Owned<opc_sweep_and_prune, opc_sweep_and_prune_destroy> mSweep;
};

}  // namespace Opcode

#endif
