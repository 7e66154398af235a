// Names for the axes, and for their orders.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_AXES_H)
#define OPCODE_ICE_AXES_H

namespace IceMaths {

/// ODE's names, and those of stock OPCODE unless the C library has taken them for macros.
enum PointComponent {
#if !defined(OPCODE_NO_XYZW) && !defined(OPCODE_API_1_2)
    X = 0,
    Y = 1,
    Z = 2,
    W = 3,
    FORCE_DWORD = 0x7fffffff,
#endif
#ifndef _X
    _X = 0,
#endif
#ifndef _Y
    _Y = 1,
#endif
#ifndef _Z
    _Z = 2,
#endif
#ifndef _W
    _W = 3,
#endif
    _FORCE_DWORD = 0x7fffffff
};

/// Three axes in two bits each, the first one lowest.
enum AxisOrder {
    AXES_XYZ = 0 | 1 << 2 | 2 << 4,
    AXES_XZY = 0 | 2 << 2 | 1 << 4,
    AXES_YXZ = 1 | 0 << 2 | 2 << 4,
    AXES_YZX = 1 | 2 << 2 | 0 << 4,
    AXES_ZXY = 2 | 0 << 2 | 1 << 4,
    AXES_ZYX = 2 | 1 << 2 | 0 << 4,
    AXES_FORCE_DWORD = 0x7fffffff
};

/// An AxisOrder, unpacked.
class Axes {
public:
    Axes(AxisOrder order) : mAxis0(order & 3u), mAxis1(order >> 2 & 3u), mAxis2(order >> 4 & 3u) {}

    udword mAxis0;
    udword mAxis1;
    udword mAxis2;
};

}  // namespace IceMaths

#endif
