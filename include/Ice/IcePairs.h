// Pairs of triangle or object numbers.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_PAIRS_H)
#define OPCODE_ICE_PAIRS_H

#ifdef OPCODE_API_1_2
/// Two triangles or objects that touch.
struct Pair {
    udword id0;
    udword id1;
};
#endif

namespace IceCore {

#ifdef OPCODE_API_1_2
using ::Pair;
#else
/// Two triangles or objects that touch.
struct Pair {
    Pair() {}
    Pair(udword first, udword second) : id0(first), id1(second) {}

    udword id0;
    udword id1;
};
#endif

/// A growable array of pairs.
class Pairs : private Container {
public:
    Pairs() {}

    udword GetNbPairs() const { return GetNbEntries() / 2; }
    const Pair* GetPairs() const { return reinterpret_cast<const Pair*>(GetEntries()); }
    const Pair* GetPair(udword index) const { return GetPairs() + index; }
    BOOL HasPairs() const { return IsNotEmpty(); }

    void AddPair(const Pair& pair) { AddPair(pair.id0, pair.id1); }
    void AddPair(udword id0, udword id1) {
        const udword ids[] = {id0, id1};
        Add(ids, 2);
    }
    void DeleteLastPair() {
        if (HasPairs()) ForceSize(GetNbEntries() - 2);
    }

    /// Removes every pair, and keeps the memory.
    void ResetPairs() { Reset(); }

    /// The words underneath, two to a pair.
    Container& Words() { return *this; }
};

}  // namespace IceCore

#endif
