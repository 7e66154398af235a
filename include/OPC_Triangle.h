// The name in OPCODE 1.2 of Ice/IceIndexedTriangle.h.

#include "Opcode.h"
