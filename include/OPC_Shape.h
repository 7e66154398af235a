// The solid of a sweep, a distance or a contact query. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_SHAPE_H
#define OPCODE_SHAPE_H

#include "Opcode.h"

namespace Opcode {

/// A Point, a Sphere, an LSS, an OBB or an AABB. Each converts to it by itself.
struct Shape : opc_shape {
    Shape(const Point& point) : Shape(Sphere(point, 0.0f)) {}
    Shape(const Sphere& sphere) : opc_shape() { kind = OPC_SHAPE_SPHERE, solid.sphere = *OpcImpl::AsC(&sphere); }
    Shape(const LSS& capsule) : opc_shape() { kind = OPC_SHAPE_CAPSULE, solid.capsule = *OpcImpl::AsC(&capsule); }
    Shape(const OBB& box) : opc_shape() { kind = OPC_SHAPE_OBB, solid.obb = *OpcImpl::AsC(&box); }
    Shape(const AABB& box) : opc_shape() {
        const opc_aabb& aligned = *OpcImpl::AsC(&box);
        kind = OPC_SHAPE_OBB, solid.obb = opc_obb{aligned.center, aligned.extents, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    }
};

}  // namespace Opcode

#endif
