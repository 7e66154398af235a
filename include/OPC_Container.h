// The name in OPCODE 1.2 of Ice/IceContainer.h.

#include "Opcode.h"
