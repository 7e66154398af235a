// The name in OPCODE 1.2 of Ice/IceOBB.h.

#include "Opcode.h"
