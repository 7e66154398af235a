// The name in OPCODE 1.2 of Ice/IceFPU.h.

#include "Opcode.h"
