// OPCODE's C++ classes, over the C interface of libopcode. OPC_Settings.h lists the compile-time switches.
//
// Including any other C++ header here is the same as including this one. Each begins with a test of OPCODE_H: if it is
// not defined yet, the header only includes this file, which comes back for the contents in dependency order.

#ifndef OPCODE_H
#define OPCODE_H

#include "opcode_c.h"

#include "OPC_Settings.h"
#include "OPC_IceHook.h"
#include "OPC_Detail.h"

#include "OPC_BoxPruning.h"
#include "OPC_SweepAndPrune.h"
#include "OPC_DynamicTree.h"

#endif
