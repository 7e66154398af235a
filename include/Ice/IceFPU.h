// The bits of floats, and small functions on them. All global.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_FPU_H)
#define OPCODE_ICE_FPU_H

namespace Opcode {
namespace OpcImpl {

typedef udword OPCODE_MAY_ALIAS AliasedUnsigned;
typedef sdword OPCODE_MAY_ALIAS AliasedSigned;
typedef float OPCODE_MAY_ALIAS AliasedFloat;

template <class To, class From> To BitCast(From from) {
    static_assert(sizeof(To) == sizeof(From), "the sizes must match");
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

}  // namespace OpcImpl
}  // namespace Opcode

// IR and SIR give the bits of a float, and FR the float with given bits. On a variable they can be assigned to.
inline udword IR(const float& value) { return Opcode::OpcImpl::BitCast<udword>(value); }
inline sdword SIR(const float& value) { return Opcode::OpcImpl::BitCast<sdword>(value); }
inline float FR(const udword& bits) { return Opcode::OpcImpl::BitCast<float>(bits); }
inline Opcode::OpcImpl::AliasedUnsigned& IR(float& value) {
    return reinterpret_cast<Opcode::OpcImpl::AliasedUnsigned&>(value);
}
inline Opcode::OpcImpl::AliasedSigned& SIR(float& value) {
    return reinterpret_cast<Opcode::OpcImpl::AliasedSigned&>(value);
}
inline Opcode::OpcImpl::AliasedFloat& FR(udword& bits) {
    return reinterpret_cast<Opcode::OpcImpl::AliasedFloat&>(bits);
}

#define SIGN_BITMASK 0x80000000
#define AIR(x) (IR(x) & 0x7fffffff)                  ///< The bits of the absolute value.
#define IS_NEGATIVE_FLOAT(x) (IR(x) & SIGN_BITMASK)  ///< True of -0 too.

/// True of infinities as well as of NaNs.
inline bool IsNAN(float value) { return AIR(value) > IEEE_MAX_FLOAT; }
/// Whether this is the NaN that x86 makes of an invalid operation.
inline bool IsIndeterminate(float value) { return IR(value) == 0xffc00000; }
inline bool IsPlusInf(float value) { return IR(value) == 0x7f800000; }
inline bool IsMinusInf(float value) { return IR(value) == 0xff800000; }
inline bool IsValidFloat(float value) { return !IsNAN(value); }
#define CHECK_VALID_FLOAT(x) ASSERT(IsValidFloat(x));

/// `epsilon` bounds the square of the value.
inline bool IsFloatZero(float value, float epsilon = 1e-6f) { return value * value < epsilon; }

inline float FastFabs(float value) { return fabsf(value); }
inline float FastSqrt(float value) { return sqrtf(value); }

/// Zero in place of a negative value.
inline float fsat(float value) { return IS_NEGATIVE_FLOAT(value) ? 0.0f : value; }

/// 1 / sqrt(value), under its three old names. The originals only approximate it.
inline float frsqrt(float value) { return 1.0f / sqrtf(value); }
inline float InvSqrt(const float& value) { return frsqrt(value); }
inline float RSqrt(float value) { return frsqrt(value); }
inline float fsqrt(float value) { return sqrtf(value); }

/// The step between floats of this magnitude, with the value's sign.
inline float fepsilon(float value) {
    const udword power_of_two = IR(value) & 0xff800000;
    return FR(power_of_two + 1) - FR(power_of_two);
}
inline float ComputeFloatEpsilon() { return FLT_EPSILON; }

inline float FCMax2(float a, float b) { return a > b ? a : b; }
inline float FCMin2(float a, float b) { return a < b ? a : b; }
inline float FCMax3(float a, float b, float c) { return FCMax2(FCMax2(a, b), c); }
inline float FCMin3(float a, float b, float c) { return FCMin2(FCMin2(a, b), c); }

/// An integer that compares as the float does. Both zeros give 0.
inline int ConvertToSortable(float value) {
    const int magnitude = static_cast<int>(AIR(value));
    return IS_NEGATIVE_FLOAT(value) ? -magnitude : magnitude;
}

inline int intChop(const float& value) { return static_cast<int>(value); }
inline int intFloor(const float& value) { return static_cast<int>(floorf(value)); }
inline int intCeil(const float& value) { return static_cast<int>(ceilf(value)); }

#endif
