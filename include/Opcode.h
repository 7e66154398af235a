// OPCODE's C++ classes, over the C interface of libopcode. OPC_Settings.h lists the compile-time switches.
//
// Including any other C++ header here is the same as including this one. Each begins with a test of OPCODE_H: if it is
// not defined yet, the header only includes this file, which comes back for the contents in dependency order.

#ifndef OPCODE_H
#define OPCODE_H

#include "opcode_c.h"

#include "OPC_Settings.h"
#include "OPC_IceHook.h"
#include "OPC_Impl.h"

#include "OPC_Common.h"
#include "OPC_MeshInterface.h"
#include "OPC_TreeBuilders.h"
#include "OPC_AABBTree.h"
#include "OPC_ClassicNodes.h"
#include "OPC_OptimizedTree.h"
#include "OPC_BaseModel.h"
#include "OPC_Model.h"
#include "OPC_SavedModel.h"
#include "OPC_HybridModel.h"
#include "OPC_TriangleSource.h"
#include "OPC_Collider.h"
#include "OPC_VolumeCollider.h"
#include "OPC_TreeCollider.h"
#include "OPC_RayCollider.h"
#include "OPC_SphereCollider.h"
#include "OPC_OBBCollider.h"
#include "OPC_AABBCollider.h"
#include "OPC_LSSCollider.h"
#include "OPC_PlanesCollider.h"
#include "OPC_Picking.h"

#include "OPC_BoxPruning.h"
#include "OPC_SweepAndPrune.h"

#endif
