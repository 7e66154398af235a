// The name in OPCODE 1.2 of Ice/IcePlane.h.

#include "Opcode.h"
