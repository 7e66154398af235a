// A growable array of 32-bit words.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_CONTAINER_H)
#define OPCODE_ICE_CONTAINER_H

namespace IceCore {

/// What FindNext and FindPrev do at the end of the list: stay there, or go round.
enum FindMode { FIND_CLAMP, FIND_WRAP, FIND_FORCE_DWORD = 0x7fffffff };

/// A growable array of 32-bit words, which queries fill in place.
///
/// A new one owns no memory, and any one may be moved with memcpy. If it cannot grow it stays as it was, calls the
/// abort handler and then fails as `new` does.
class Container {
public:
    Container() noexcept : mList(), mGrowthFactor(2) {}
    Container(udword capacity, float growth_factor) : mList(), mGrowthFactor(growth_factor) { SetSize(capacity); }
    Container(const Container& other) : Container() { *this = other; }
    Container(Container&& other) noexcept : Container() { SwapWith(other); }
    ~Container() { Empty(); }

    Container& operator=(const Container& other) {
        if (this == &other) return *this;
        if (other.mList.count > mList.capacity) Grow(other.mList.count - mList.count);
        Reset();
        mGrowthFactor = other.mGrowthFactor;
        return AddWords(other.mList.data, other.mList.count);
    }
    Container& operator=(Container&& other) noexcept {
        Container(static_cast<Container&&>(other)).SwapWith(*this);
        return *this;
    }

    // Appending. A float is stored as its bits, and a uword is widened.
    Container& Add(udword entry) {
        *Extend(1) = entry;
        return *this;
    }
    Container& Add(float entry) { return AddWords(&entry, 1); }
    Container& Add(const udword* entries, udword count) { return AddWords(entries, count); }
    Container& Add(const float* entries, udword count) { return AddWords(entries, count); }
    Container& Add(const uword* entries, udword count) {
        udword* added = Extend(count);
        for (udword i = 0; i < count; i++) added[i] = entries[i];
        return *this;
    }
    Container& AddUnique(udword entry) { return Contains(entry) ? *this : Add(entry); }

    /// Removes every entry, and keeps the memory.
    void Reset() { mList.count = 0; }

    /// Removes every entry, and frees the memory.
    Container& Empty() {
        if (mList.data) opc_id_list_free(&mList);
        return *this;
    }

    /// Removes every entry, and makes room for exactly `capacity`. False for 0, or if there is no memory.
    bool SetSize(udword capacity) { return Empty().SetCapacity(capacity); }

    /// Frees the spare room. False if there are no entries, or no memory.
    bool Refit() { return SetCapacity(mList.count); }

    /// Sets the number of entries, for a caller who writes them through GetEntries().
    void ForceSize(udword count) {
        if (count > mList.capacity) Grow(count - mList.count);
        mList.count = count;
    }

    /// Whether the entry is there. If so, `location` receives the index of the first.
    bool Contains(udword entry, udword* location = nullptr) const {
        const udword index = IndexOf(entry);
        if (index == mList.count) return false;
        if (location) *location = index;
        return true;
    }

    /// Removes the first such entry, if any, by moving the last into its place.
    bool Delete(udword entry) {
        const udword index = IndexOf(entry);
        if (index == mList.count) return false;
        DeleteIndex(index);
        return true;
    }

    /// Removes the first such entry, if any, by moving the later ones down.
    bool DeleteKeepingOrder(udword entry) {
        const udword index = IndexOf(entry);
        if (index == mList.count) return false;
        memmove(mList.data + index, mList.data + index + 1, (--mList.count - index) * sizeof(udword));
        return true;
    }

    /// Removes an entry by moving the last into its place.
    void DeleteIndex(udword index) { mList.data[index] = mList.data[--mList.count]; }
    void DeleteLastEntry() {
        if (mList.count) mList.count--;
    }

    /// Replaces `entry`, if it is in the list, with the one after it.
    Container& FindNext(udword& entry, FindMode mode = FIND_CLAMP) {
        const size_t next = size_t(IndexOf(entry)) + 1;
        if (next < mList.count) entry = mList.data[next];
        if (next == mList.count && mode == FIND_WRAP) entry = GetFirst();
        return *this;
    }

    /// Replaces `entry`, if it is in the list, with the one before it.
    Container& FindPrev(udword& entry, FindMode mode = FIND_CLAMP) {
        const udword index = IndexOf(entry);
        if (index == mList.count) return *this;
        if (index > 0) entry = mList.data[index - 1];
        if (index == 0 && mode == FIND_WRAP) entry = GetLast();
        return *this;
    }

    udword GetNbEntries() const { return static_cast<udword>(mList.count); }
    udword* GetEntries() const { return mList.data; }
    udword GetEntry(udword index) const { return mList.data[index]; }
    udword GetFirst() const { return mList.data[0]; }
    udword GetLast() const { return mList.data[mList.count - 1]; }
    udword operator[](udword index) const { return mList.data[index]; }
    udword& operator[](udword index) { return mList.data[index]; }

    bool IsFull() const { return mList.count == mList.capacity; }
    BOOL IsNotEmpty() const { return static_cast<BOOL>(mList.count); }
    udword GetUsedRam() const { return static_cast<udword>(sizeof(Container) + mList.capacity * sizeof(udword)); }

    /// What Add multiplies the capacity by when it is full.
    float GetGrowthFactor() const { return mGrowthFactor; }
    void SetGrowthFactor(float factor) { mGrowthFactor = factor; }

    /// The same list, as the C interface takes it.
    opc_id_list& Native() { return mList; }
    const opc_id_list& Native() const { return mList; }

protected:
    /// Appends the bytes of `count` words, which may be this container's own.
    Container& AddWords(const void* words, size_t count) {
        if (count == 0) return *this;
        const size_t offset = reinterpret_cast<uintptr_t>(words) - reinterpret_cast<uintptr_t>(mList.data);
        const bool own = offset < mList.count * sizeof(udword);
        udword* added = Extend(count);
        memcpy(added, own ? mList.data + offset / sizeof(udword) : words, count * sizeof(udword));
        return *this;
    }

private:
    /// Appends `count` unwritten entries, and returns the first.
    udword* Extend(size_t count) {
        if (count > mList.capacity - mList.count) Grow(count);
        mList.count += count;
        return mList.data + (mList.count - count);
    }

    /// Makes room for `more` entries. Growth is geometric whatever the factor, so appending stays cheap.
    OPCODE_COLD void Grow(size_t more) {
        const double factor = mGrowthFactor > 1.125f ? mGrowthFactor : 1.125f;
        const double needed = static_cast<double>(mList.count) + static_cast<double>(more);
        const double roomy = TClamp<double>(static_cast<double>(mList.capacity) * factor, 2, MAX_UDWORD);
        if (needed > MAX_UDWORD || opc_id_list_set_capacity(&mList, static_cast<size_t>(TMax(needed, roomy))) != OPC_OK)
            Opcode::OpcImpl::FailForLackOfMemory();
    }

    bool SetCapacity(size_t capacity) {
        if (opc_id_list_set_capacity(&mList, capacity) == OPC_OK) return capacity != 0;
        Opcode::OpcImpl::CallAbortHandler();
        return false;
    }

    /// The index of the first such entry, or the number of entries if there is none.
    udword IndexOf(udword entry) const {
        udword index = 0;
        while (index < mList.count && mList.data[index] != entry) index++;
        return index;
    }

    void SwapWith(Container& other) noexcept {
        TSwap(mList, other.mList);
        TSwap(mGrowthFactor, other.mGrowthFactor);
    }

    opc_id_list mList;
    float mGrowthFactor;
};

}  // namespace IceCore

#endif
