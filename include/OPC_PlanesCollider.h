// A set of planes against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_PLANES_COLLIDER_H)
#define OPCODE_PLANES_COLLIDER_H

namespace Opcode {

struct PlanesCache : VolumeCache {};

/// Finds the triangles that no one plane excludes by itself. Inside is where n.p + d <= 0.
class PlanesCollider : public VolumeCollider {
public:
    /// The planes are in world space, and there may be any number of them. The matrix places the model.
    bool Collide(PlanesCache& cache, const Plane* planes, udword nb_planes, const Model& model,
                 const Matrix4x4* worldm = nullptr) {
        return Run(cache, model, [&](opc_collider* collider, opc_volume_cache* list, const opc_model* native) {
            return opc_planes_collide(collider, list, Detail::AsC(planes), nb_planes, native, Detail::AsC(worldm));
        });
    }

    const char* ValidateSettings() override { return ValidateCoherence(); }
};

}  // namespace Opcode

#endif
