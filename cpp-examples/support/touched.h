// Prints and checks the answer of a volume query.
#pragma once

#include <algorithm>
#include <cstdio>
#include <vector>

#include "Opcode.h"

namespace example {

// In the order in which the collider found them.
inline std::vector<udword> touched_by(const Opcode::VolumeCollider& collider) {
    const udword* first = collider.GetTouchedPrimitives();
    return std::vector<udword>(first, first + collider.GetNbTouchedPrimitives());
}

// Prints what the collider touched, and returns whether that is `expected`, which is in ascending order.
inline bool touches(const char* name, const Opcode::VolumeCollider& collider, const std::vector<udword>& expected) {
    std::vector<udword> found = touched_by(collider);
    std::sort(found.begin(), found.end());
    std::printf("%s touches %s", name, found.empty() ? "nothing" : "the triangles");
    for (udword triangle : found) std::printf(" %u", triangle);
    std::puts(found == expected ? "" : ", which is wrong");
    return found == expected;
}

}  // namespace example
