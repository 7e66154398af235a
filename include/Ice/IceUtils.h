// Bit tricks and other small helpers.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_UTILS_H)
#define OPCODE_ICE_UTILS_H

namespace IceCore {

template <class T> void TSwap(T& a, T& b) {
    const T old_a = a;
    a = b;
    b = old_a;
}
inline void Swap(udword& a, udword& b) { TSwap(a, b); }
inline void Swap(uword& a, uword& b) { TSwap(a, b); }

template <class T> T TClamp(const T& value, const T& low, const T& high) {
    return value < low ? low : value > high ? high : value;
}

/// Puts the arguments in ascending order.
template <class T> void TSort(T& a, T& b) {
    if (a > b) TSwap(a, b);
}
template <class T> void TSort(T& a, T& b, T& c) {
    TSort(a, b);
    TSort(b, c);
    TSort(a, b);
}

/// Keeps only the lowest set bit.
inline udword LowestOneBit(udword bits) { return bits & (0u - bits); }
inline void ZeroLeastSetBit(udword& bits) { bits -= LowestOneBit(bits); }
inline void SetLeastNBits(udword& bits, udword count) { bits |= count < 32 ? (1u << count) - 1 : ~0u; }

/// True of 0 too.
inline bool IsPowerOfTwo(udword value) { return value == LowestOneBit(value); }

/// The least power of two above the value, or 0 if that does not fit.
inline udword nlpo2(udword value) {
    for (int shift = 1; shift < 32; shift *= 2) value |= value >> shift;
    return value + 1;
}

/// Keeps only the highest set bit.
inline udword msb32(udword bits) { return bits ? nlpo2(bits >> 1) : 0; }

/// The number of set bits.
inline udword CountBits(udword bits) {
    udword count = 0;
    for (; bits; ZeroLeastSetBit(bits)) count++;
    return count;
}
inline udword CountBits2(udword bits) { return CountBits(bits); }

inline void ReverseBits(udword& bits) {
    udword reversed = 0;
    for (int i = 0; i < 32; i++) reversed |= (bits >> i & 1) << (31 - i);
    bits = reversed;
}

/// Moves bit i of the low half to bit 2i, as a Morton code needs.
inline void SpreadBits(udword& bits) {
    udword spread = 0;
    for (int i = 0; i < 16; i++) spread |= (bits >> i & 1) << 2 * i;
    bits = spread;
}

inline BOOL HasNullByte(udword word) {
    return !(word & 0xff) || !(word & 0xff00) || !(word & 0xff0000) || !(word >> 24);
}

/// The largest power of two that divides the address, or 0 for 0.
inline udword Alignment(udword address) { return LowestOneBit(address); }

inline char LittleEndian() {
    const udword one = 1;
    return *reinterpret_cast<const char*>(&one);
}

inline udword abs_(sdword value) { return value < 0 ? 0u - static_cast<udword>(value) : static_cast<udword>(value); }
inline sdword min_(sdword a, sdword b) { return TMin(a, b); }
inline int ClampToInt16(int value) { return TClamp(value, -32768, 32767); }

/// Moves `memory` towards `value` by the fraction `sharpness`, and returns it.
inline float FeedbackFilter(float value, float& memory, float sharpness) {
    const float weight = TClamp(sharpness, 0.0f, 1.0f);
    return memory = value * weight + memory * (1.0f - weight);
}

/// Reads a byte, to bring it into the cache.
inline void _prefetch(const void* address) { static_cast<void>(+*static_cast<const volatile char*>(address)); }

/// Splits an index into a grid's column and row.
inline void Compute2DCoords(udword& u, udword& v, udword index, udword row_size) {
    u = index % row_size;
    v = index / row_size;
}

/// Splits an index into a grid's column, row and layer.
inline void Compute3DCoords(udword& u, udword& v, udword& w, udword index, udword row_size, udword layer_size) {
    Compute2DCoords(u, v, index % layer_size, row_size);
    w = index / layer_size;
}

}  // namespace IceCore

#define PREVENT_COPY(Class) private: Class(const Class&) = delete; Class& operator=(const Class&) = delete;
#define OFFSET_OF(Class, member) offsetof(Class, member)
#ifndef ARRAYSIZE
#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define IS_ALIGNED_2(address) (((address) & 1) == 0)
#define IS_ALIGNED_4(address) (((address) & 3) == 0)
#define IS_ALIGNED_8(address) (((address) & 7) == 0)

#endif
