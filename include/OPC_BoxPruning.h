// The overlapping pairs of boxes that are given afresh each time.
//
// Each function appends to `pairs`, and counts boxes that touch as overlapping. It returns false, and appends nothing,
// for an empty or null list, or if a box is null, inverted or has a NaN: opc_last_error() then says which.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_BOX_PRUNING_H)
#define OPCODE_BOX_PRUNING_H

namespace Opcode {
namespace OpcImpl {

inline opc_box_array BoxArray(udword count, const AABB** boxes) {
    return opc_box_array{nullptr, reinterpret_cast<const opc_aabb* const*>(boxes), count};
}

/// Lets `list`, which takes an opc_pair_list* and returns a status, append to `pairs`.
template <class Lister> bool AppendPairs(Pairs& pairs, Lister list) {
    const opc_status status = list(LentList<opc_pair_list>(pairs.Words()).Get());
    return Succeeded(status);
}

/// Prunes `first` against `second`, or against itself if that is null.
inline bool Prune(decltype(&opc_box_pruning) prune, opc_box_array first, const opc_box_array* second, Pairs& pairs) {
    if (first.count == 0 || (second && second->count == 0)) return Refuse("a list of boxes is empty");
    return AppendPairs(pairs, [&](opc_pair_list* list) { return prune(&first, second, ~size_t(0), list, nullptr); });
}

}  // namespace OpcImpl

/// Finds each two boxes of one list that overlap, once. No order of axes is faster than another, so it is ignored.
inline bool CompleteBoxPruning(udword count, const AABB** boxes, Pairs& pairs, const Axes&) {
    return OpcImpl::Prune(opc_box_pruning, OpcImpl::BoxArray(count, boxes), nullptr, pairs);
}

/// Finds each box of the first list, as `id0`, with each box of the second that it overlaps, as `id1`.
inline bool BipartiteBoxPruning(udword count0, const AABB** boxes0, udword count1, const AABB** boxes1, Pairs& pairs,
                                const Axes&) {
    const opc_box_array second = OpcImpl::BoxArray(count1, boxes1);
    return OpcImpl::Prune(opc_box_pruning, OpcImpl::BoxArray(count0, boxes0), &second, pairs);
}

/// As CompleteBoxPruning, but by testing every pair.
inline bool BruteForceCompleteBoxTest(udword count, const AABB** boxes, Pairs& pairs) {
    return OpcImpl::Prune(opc_box_pruning_brute_force, OpcImpl::BoxArray(count, boxes), nullptr, pairs);
}

/// As BipartiteBoxPruning, but by testing every pair.
inline bool BruteForceBipartiteBoxTest(udword count0, const AABB** boxes0, udword count1, const AABB** boxes1,
                                       Pairs& pairs) {
    const opc_box_array second = OpcImpl::BoxArray(count1, boxes1);
    return OpcImpl::Prune(opc_box_pruning_brute_force, OpcImpl::BoxArray(count0, boxes0), &second, pairs);
}

}  // namespace Opcode

#endif
