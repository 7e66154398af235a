// The name in OPCODE 1.2 of Ice/IceAABB.h.

#include "Opcode.h"
