// The name in OPCODE 1.2 of Ice/IceRay.h.

#include "Opcode.h"
