// How trees are split.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_TREE_BUILDERS_H)
#define OPCODE_TREE_BUILDERS_H

namespace Opcode {

/// How the source tree splits its nodes. The tree that queries use is always built by surface area.
enum SplittingRules {
    SPLIT_LARGEST_AXIS = OPC_SPLIT_LARGEST_AXIS,
    SPLIT_SPLATTER_POINTS = OPC_SPLIT_SPLATTER_POINTS,
    SPLIT_BEST_AXIS = OPC_SPLIT_BEST_AXIS,
    SPLIT_BALANCED = OPC_SPLIT_BALANCED,
    SPLIT_FIFTY = OPC_SPLIT_FIFTY,
    SPLIT_GEOM_CENTER = OPC_SPLIT_GEOM_CENTER,
    SPLIT_FORCE_DWORD = 0x7fffffff
};

struct BuildSettings {
    BuildSettings() : mLimit(1), mRules(SPLIT_FORCE_DWORD) {}
    explicit BuildSettings(udword rules) : mLimit(1), mRules(rules) {}

    udword mLimit;  ///< The most primitives in a leaf.
    udword mRules;  ///< SplittingRules.
};

}  // namespace Opcode

#endif
