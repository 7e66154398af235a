// The name in OPCODE 1.2 of Ice/IcePoint.h.

#include "Opcode.h"
