// The name in OPCODE 1.2 of Ice/IceBoundingSphere.h.

#include "Opcode.h"
