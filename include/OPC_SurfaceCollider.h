// Inside or outside, and walking over a mesh. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_SURFACE_COLLIDER_H
#define OPCODE_SURFACE_COLLIDER_H

#include "OPC_WorldMesh.h"

namespace Opcode {

/// A place on a mesh and a heading, in world space: opc_foothold, with Points.
struct Foothold {
    udword mTriangle;
    Point mPoint;      ///< A point beside the triangle is first moved onto it.
    Point mDirection;  ///< It need not be of length 1, and is first laid flat on the triangle.
};

/// Where a walk ended: opc_walk, with Points.
struct SurfaceWalk {
    Foothold mFoothold;  ///< Another walk can start from it.
    Point mNormal;       ///< Of length 1, on the side that was the first triangle's front.
    float mDistance;     ///< How far it went.
    udword mEnd;         ///< Why it ended: an OPC_WALK_ value.
    ubyte mMaterial;
};
static_assert(offsetof(SurfaceWalk, mMaterial) == offsetof(opc_walk, material), "the layouts must match");

/// Tells inside from outside, and walks over a mesh. Of a collider's settings it uses only the material filter.
class SurfaceCollider : public Collider {
public:
    /// Sets `inside` to whether a point is in a closed mesh, or on it. Any model will do.
    bool Contains(const Point& point, const BaseModel& model, bool& inside, const Matrix4x4* world = nullptr) {
        return RunOn(model, [&](const opc_model* native) {
            return opc_point_inside(&mNative.base, OpcImpl::AsC(&point), native, OpcImpl::AsC(world), &inside);
        });
    }

    /// Goes a distance from `start`, which may be the foothold in `walk`. It stops at a boundary, and where the normal
    /// would turn by more than `max_turn` radians.
    bool Walk(const Foothold& start, float distance, float max_turn, const WorldMesh& mesh, SurfaceWalk& walk,
              const Matrix4x4* world = nullptr) {
        return RunOn(mesh, [&](const opc_model* native) {
            return opc_surface_walk(&mNative.base, OpcImpl::ViewAs<opc_foothold>(&start), distance, max_turn, native,
                                    OpcImpl::AsC(world), OpcImpl::ViewAs<opc_walk>(&walk));
        });
    }

    const char* ValidateSettings() override { return nullptr; }
};

}  // namespace Opcode

#endif
