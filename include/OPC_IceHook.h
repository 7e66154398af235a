// Ice, the maths and containers that OPCODE's interface is written in.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_ICE_HOOK_H)
#define OPCODE_ICE_HOOK_H

// Existing code counts on getting these C headers from Opcode.h.
#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <atomic>
#include <exception>
#include <new>

namespace IceCore {}

namespace IceMaths {
class HPoint;
class LSS;
class Matrix3x3;
class Matrix4x4;
class Plane;
}  // namespace IceMaths

namespace OPCODE_SHAPES_NAMESPACE {
class Sphere;
}

// Ice's names are global, and can also be reached as Opcode::Point and so on.
using namespace IceCore;
using namespace IceMaths;
namespace Opcode {
using namespace IceCore;
using namespace IceMaths;
}  // namespace Opcode

#ifdef OPCODE_API_1_2
namespace IceMaths {
using namespace Meshmerizer;
}
#endif

#include "Ice/IcePreprocessor.h"
#include "Ice/IceTypes.h"
#include "Ice/IceFPU.h"
#include "Ice/IceMemoryMacros.h"
#include "Ice/IceAbort.h"

#include "Ice/IceUtils.h"
#include "Ice/IceContainer.h"
#include "Ice/IcePairs.h"
#include "Ice/IceRevisitedRadix.h"
#include "Ice/IceRandom.h"

#include "Ice/IceAxes.h"
#include "Ice/IcePoint.h"
#include "Ice/IceHPoint.h"
#include "Ice/IceSquareMatrix.h"
#include "Ice/IceMatrix3x3.h"
#include "Ice/IceMatrix4x4.h"
#include "Ice/IcePlane.h"
#include "Ice/IceRay.h"
#include "Ice/IceSegment.h"
#include "Ice/IceTriangle.h"
#include "Ice/IceIndexedTriangle.h"
#include "Ice/IceTriList.h"
#include "Ice/IceBoxTopology.h"
#include "Ice/IceAABB.h"
#include "Ice/IceOBB.h"
#include "Ice/IceBoundingSphere.h"
#include "Ice/IceLSS.h"

#endif
