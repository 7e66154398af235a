// Compiler differences, and the decorations that code written in OPCODE's style uses.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_PREPROCESSOR_H)
#define OPCODE_ICE_PREPROCESSOR_H

#if defined(__cpp_exceptions) || defined(__EXCEPTIONS) || defined(_CPPUNWIND)
#define OPCODE_HAS_EXCEPTIONS 1
#else
#define OPCODE_HAS_EXCEPTIONS 0
#endif

// OPCODE_MAY_ALIAS marks a type through which memory of another type is read, such as a matrix row as a Point.
// OPCODE_COLD keeps a rare path out of its callers, and OPCODE_NOINLINE one that must still be fast. A query is
// such a path: inlined, it takes the registers of the caller's loop over its results, and can halve that loop's speed.
#if defined(__GNUC__) || defined(__clang__)
#define OPCODE_MAY_ALIAS __attribute__((may_alias))
#define OPCODE_COLD __attribute__((cold, noinline))
#define OPCODE_NOINLINE __attribute__((noinline))
#define OPCODE_NORETURN __attribute__((noreturn))
#elif defined(_MSC_VER)
#define OPCODE_MAY_ALIAS
#define OPCODE_COLD __declspec(noinline)
#define OPCODE_NOINLINE __declspec(noinline)
#define OPCODE_NORETURN __declspec(noreturn)
#else
#define OPCODE_MAY_ALIAS
#define OPCODE_COLD
#define OPCODE_NOINLINE
#define OPCODE_NORETURN
#endif

// The classes are all inline, so there is nothing to import or export.
#ifndef OPCODE_API
#define OPCODE_API
#endif
#ifndef ICECORE_API
#define ICECORE_API
#endif
#ifndef ICEMATHS_API
#define ICEMATHS_API
#endif
#ifndef MESHMERIZER_API
#define MESHMERIZER_API
#endif

#ifndef inline_
#define inline_ inline
#endif

#ifndef ASSERT
#define ASSERT(condition) {}
#endif
#define ICE_COMPILE_TIME_ASSERT(condition) static_assert(condition, #condition)

#define SetIceError(message, code) false
#define EC_OUTOFMEMORY "Out of memory"

#endif
