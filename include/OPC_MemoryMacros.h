// The name in OPCODE 1.2 of Ice/IceMemoryMacros.h.

#include "Opcode.h"
