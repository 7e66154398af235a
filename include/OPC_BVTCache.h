// The name in OPCODE 1.2 of the part of OPC_TreeCollider.h that declares BVTCache.

#include "Opcode.h"
