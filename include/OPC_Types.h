// The name in OPCODE 1.2 of Ice/IceTypes.h.

#include "Opcode.h"
