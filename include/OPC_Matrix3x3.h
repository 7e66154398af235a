// The name in OPCODE 1.2 of Ice/IceMatrix3x3.h.

#include "Opcode.h"
