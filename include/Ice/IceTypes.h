// Integer types, limits and mathematical constants, all global.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_TYPES_H)
#define OPCODE_ICE_TYPES_H

typedef int8_t sbyte;
typedef uint8_t ubyte;
typedef int16_t sword;
typedef uint16_t uword;
typedef int32_t sdword;
typedef uint32_t udword;
typedef long long sqword;
typedef unsigned long long uqword;
typedef float float32;
typedef double float64;

typedef udword DynID;
typedef udword KID;
typedef udword RTYPE;
typedef void** VTABLE;
typedef bool (*ENUMERATION)(udword value, udword param, udword context);

/// 32 bits that hold a float or a signed integer.
union scell {
    float f;
    sdword d;
};

/// 32 bits that hold a float or an unsigned integer.
union ucell {
    float f;
    udword d;
};

/// Declares a pointer type that converts to no other.
#define DECLARE_ICE_HANDLE(name) typedef struct name##__ { int unused; }* name

#define INVALID_ID 0xffffffff
#define INVALID_KID 0xffffffff
#define INVALID_NUMBER 0xDEADBEEF

// The lower limits of the signed types are bit patterns, not negative numbers.
#define MIN_SBYTE 0x80
#define MAX_SBYTE 0x7f
#define MIN_UBYTE 0x00
#define MAX_UBYTE 0xff
#define MIN_SWORD 0x8000
#define MAX_SWORD 0x7fff
#define MIN_UWORD 0x0000
#define MAX_UWORD 0xffff
#define MIN_SDWORD 0x80000000
#define MAX_SDWORD 0x7fffffff
#define MIN_UDWORD 0x00000000
#define MAX_UDWORD 0xffffffff

// The bits of some floats.
#define IEEE_1_0 0x3f800000
#define IEEE_255_0 0x437f0000
#define IEEE_MAX_FLOAT 0x7f7fffff
#define IEEE_MIN_FLOAT 0xff7fffff
#define IEEE_UNDERFLOW_LIMIT 0x1a000000

#define INVPI 0.318309886f
#define INVLOG2 3.321928095f  ///< 1 / log10(2)
#define INVLN2 1.442695041f
#define INVSQRT2 0.707106781f
#define INVSQRT3 0.577350269f
#define INV3 (1.0f / 3)
#define INV6 (1.0f / 6)
#define INV7 (1.0f / 7)
#define INV9 (1.0f / 9)
#define INV255 (1.0f / 255)
#define ONE_OVER_RAND_MAX (1.0f / float(RAND_MAX))

// Other headers define the following names too. An earlier definition is left alone.
#ifndef BOOL
typedef int BOOL;
#endif
#ifndef FALSE
#define FALSE 0
#endif
#ifndef TRUE
#define TRUE 1
#endif
#ifndef null
#define null 0
#endif
#ifndef MAX_FLOAT
#define MAX_FLOAT FLT_MAX
#endif
#ifndef MIN_FLOAT
#define MIN_FLOAT (-FLT_MAX)
#endif
#ifndef PI
#define PI 3.141592654f
#endif
#ifndef HALFPI
#define HALFPI 1.570796327f
#endif
#ifndef TWOPI
#define TWOPI 6.283185307f
#endif
#ifndef RADTODEG
#define RADTODEG 57.29577951f
#endif
#ifndef DEGTORAD
#define DEGTORAD 0.01745329252f
#endif
#ifndef LN2
#define LN2 0.693147181f
#endif
#ifndef SQRT2
#define SQRT2 1.414213562f
#endif
#ifndef SQRT3
#define SQRT3 1.732050808f
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
// ODE defines these two again, which is allowed only with the same spacing.
#ifndef SQR
#define SQR(x) ((x)*(x))
#endif
#ifndef CUBE
#define CUBE(x) ((x)*(x)*(x))
#endif

#define MAXMAX(a, b, c) MAX(MAX(a, b), c)
#define QUADRAT(x) ((x) * (x))

template <class T> const T& TMin(const T& a, const T& b) { return b < a ? b : a; }
template <class T> const T& TMax(const T& a, const T& b) { return a < b ? b : a; }

/// Lowers `value` to `limit` if it is above it.
template <class T> void TSetMin(T& value, const T& limit) { value = TMin(value, limit); }

/// Raises `value` to `limit` if it is below it.
template <class T> void TSetMax(T& value, const T& limit) { value = TMax(value, limit); }

#endif
