// The name in OPCODE 1.2 of Ice/IceMatrix4x4.h.

#include "Opcode.h"
