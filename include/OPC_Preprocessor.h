// The name in OPCODE 1.2 of Ice/IcePreprocessor.h.

#include "Opcode.h"
