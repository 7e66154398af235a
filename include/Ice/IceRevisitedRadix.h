// A radix sort that gives ranks.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_REVISITED_RADIX_H)
#define OPCODE_ICE_REVISITED_RADIX_H

namespace IceCore {

/// Whether the integers to be sorted are really signed.
enum RadixHint { RADIX_SIGNED, RADIX_UNSIGNED, RADIX_FORCE_DWORD = 0x7fffffff };

/// Finds the ascending order of 32-bit keys, without moving them.
///
/// A sort of as many keys as the last one starts from that one's order, and keeps it among equal keys. So keys that
/// have not changed places cost one pass, and `Sort(minor, n).Sort(major, n)` sorts by both.
class RadixSort {
public:
    RadixSort() {}

    RadixSort& Sort(const udword* keys, udword count, RadixHint hint = RADIX_SIGNED) {
        const udword flipped = hint == RADIX_SIGNED ? SIGN_BITMASK : 0;
        if (keys) SortBy(count, [=](udword index) { return keys[index] ^ flipped; });
        return *this;
    }

    RadixSort& Sort(const float* keys, udword count) {
        if (keys) SortBy(count, [=](udword index) { return udword(ConvertToSortable(keys[index])) ^ SIGN_BITMASK; });
        return *this;
    }

    /// The indices of the keys, least key first.
    const udword* GetRanks() const { return mRanks.GetEntries(); }

    /// As many words again, which are the caller's to use until the next sort.
    udword* GetRecyclable() const { return mScratch.GetEntries(); }

    udword GetNbTotalCalls() const { return mTotalCalls; }
    /// The number of sorts that found the keys in order already.
    udword GetNbHits() const { return mHits; }
    udword GetUsedRam() const {
        const size_t words = mRanks.Native().capacity + mScratch.Native().capacity;
        return static_cast<udword>(sizeof(RadixSort) + words * sizeof(udword));
    }

private:
    /// Sorts by `key(index)`, an unsigned number.
    template <class Key> void SortBy(udword count, Key key) {
        if (count == 0) return;
        mTotalCalls++;
        mScratch.ForceSize(count);
        if (count != mRanks.GetNbEntries()) {
            mRanks.ForceSize(count);
            for (udword i = 0; i < count; i++) mRanks[i] = i;
        }

        udword in_order = 1;
        while (in_order < count && key(mRanks[in_order - 1]) <= key(mRanks[in_order])) in_order++;
        if (in_order == count) {
            mHits++;
            return;
        }

        // Four stable passes, from the lowest byte. Each one moves the ranks to the other array.
        udword* from = mRanks.GetEntries();
        udword* to = mScratch.GetEntries();
        for (int shift = 0; shift < 32; shift += 8) {
            udword starts[257] = {};
            for (udword i = 0; i < count; i++) starts[(key(i) >> shift & 0xff) + 1]++;
            for (int digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
            for (udword i = 0; i < count; i++) to[starts[key(from[i]) >> shift & 0xff]++] = from[i];
            TSwap(from, to);
        }
    }

    Container mRanks;
    Container mScratch;
    udword mTotalCalls = 0;
    udword mHits = 0;
};

}  // namespace IceCore

#endif
