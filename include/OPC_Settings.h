// The compile-time switches. Set them alike for every file of a program; one library binary serves them all.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_SETTINGS_H)
#define OPCODE_SETTINGS_H

// OPCODE_API_1_2            The names and values of OPCODE 1.2, where they conflict with those of 1.3.
// dTRIMESH_16BIT_INDICES    If non-zero, vertex indices (dTriIndex) have 16 bits.
// OPCODE_TRIANGLE_MATERIAL  Adds IndexedTriangle::mMatIdx and VertexPointers::MatIdx.
// OPCODE_NO_XYZW            Leaves out ODE's global names X, Y, Z and W, for stock code that has its own.
//
// These switches of the originals are accepted and ignored, as what they chose between is always there:
// OPC_USE_CALLBACKS, OPC_RAYHIT_CALLBACK, OPC_USE_STRIDE, OPC_CPU_COMPARE, OPC_USE_FCOMI, OPC_TRITRI_EPSILON_TEST,
// OPC_NO_NEG_VANILLA_TREE, OPC_USE_TREE_COHERENCE, ICE_NO_DLL and BAN_OPCODE_AUTOLINK.

// The condition is that of ODE's own typedef, so the two agree whichever comes first.
#if defined(dTRIMESH_16BIT_INDICES) && dTRIMESH_16BIT_INDICES + 0 && \
    !(defined(dTRIMESH_GIMPACT) && dTRIMESH_GIMPACT + 0)
typedef uint16_t dTriIndex;
#else
typedef uint32_t dTriIndex;
#endif

// Where AABB, OBB, Sphere and IndexedTriangle are declared. It matters to callers who forward-declare them.
#ifdef OPCODE_API_1_2
#define OPCODE_SHAPES_NAMESPACE Meshmerizer
#else
#define OPCODE_SHAPES_NAMESPACE IceMaths
#endif

#endif
