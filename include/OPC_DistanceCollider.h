// How far a model is from a shape or another model. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_DISTANCE_COLLIDER_H
#define OPCODE_DISTANCE_COLLIDER_H

#include "OPC_Shape.h"

namespace Opcode {

/// The nearest points of two things, in world space and in the order of Collide's arguments: opc_nearest, with Points.
struct NearestPoints {
    float mDistance;  ///< Zero if they touch. Both points are then the same: any one that they share.
    Point mPoints[2];
    udword mTriangles[2];  ///< INVALID_ID for a shape.
    ubyte mMaterials[2];
};
static_assert(sizeof(NearestPoints) == sizeof(opc_nearest) &&
                  offsetof(NearestPoints, mMaterials) == offsetof(opc_nearest, materials),
              "the layouts must match");

/// Measures distances to a model's triangles. GetContactStatus tells whether any is within the maximum distance.
///
/// With SetFirstContact it stops at the first points that are, which is the quick way to ask just that.
class DistanceCollider : public Collider {
public:
    DistanceCollider() : mNearest() { opc_distance_collider_init(&mNative.distance); }

    /// From a shape in world space. `world` places the model.
    bool Collide(const Shape& shape, const BaseModel& model, const Matrix4x4* world = nullptr) {
        return RunOn(model, [&](const opc_model* native) {
            return opc_shape_distance(&mNative.distance, &shape, native, OpcImpl::AsC(world), Result());
        });
    }

    /// Between two models, which the matrices place.
    bool Collide(const BaseModel& model0, const BaseModel& model1, const Matrix4x4* world0 = nullptr,
                 const Matrix4x4* world1 = nullptr) {
        const auto query = [&](const opc_model* first, const opc_model* second) {
            return opc_mesh_distance(&mNative.distance, first, second, OpcImpl::AsC(world0), OpcImpl::AsC(world1),
                                     Result());
        };
        return RunOnPair(&model0, mNative.base.mesh, &model1, mNative.distance.mesh1, query);
    }

    /// Ignores whatever is farther away than this. At first nothing is.
    void SetMaxDist(float max_distance) { mNative.distance.max_distance = max_distance; }

    /// What the last query found, if its contact status is true.
    const NearestPoints& GetNearest() const { return mNearest; }

    const char* ValidateSettings() override { return nullptr; }

private:
    opc_nearest* Result() { return OpcImpl::ViewAs<opc_nearest>(&mNearest); }

    NearestPoints mNearest;
};

}  // namespace Opcode

#endif
