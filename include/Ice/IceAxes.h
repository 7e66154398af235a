// Names for the axes, and for their orders.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_AXES_H)
#define OPCODE_ICE_AXES_H

namespace IceMaths {

/// ODE's names, and those of stock OPCODE unless the C library has taken them for macros.
enum PointComponent {
    X = 0,
    Y = 1,
    Z = 2,
    W = 3,
    FORCE_DWORD = 0x7fffffff,
#ifndef _X
    _X = X,
#endif
#ifndef _Y
    _Y = Y,
#endif
#ifndef _Z
    _Z = Z,
#endif
#ifndef _W
    _W = W,
#endif
    _FORCE_DWORD = FORCE_DWORD
};

/// Three axes in two bits each, the first one lowest.
enum AxisOrder {
    AXES_XYZ = X | Y << 2 | Z << 4,
    AXES_XZY = X | Z << 2 | Y << 4,
    AXES_YXZ = Y | X << 2 | Z << 4,
    AXES_YZX = Y | Z << 2 | X << 4,
    AXES_ZXY = Z | X << 2 | Y << 4,
    AXES_ZYX = Z | Y << 2 | X << 4,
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
