// A set of planes against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_PLANES_COLLIDER_H)
#define OPCODE_PLANES_COLLIDER_H

namespace Opcode {

struct PlanesCache : VolumeCache {};

namespace OpcImpl {

/// The six planes of a box, which a matrix may place.
struct BoxFaces {
    BoxFaces(const OBB& box, const Matrix4x4* world) {
        OBB placed = box;
        if (world) box.Rotate(*world, placed);
        placed.ComputePlanes(planes);
    }

    Plane planes[6];
};

}  // namespace OpcImpl

/// Finds the triangles that no one plane excludes by itself. Inside is where n.p + d <= 0.
class PlanesCollider : public VolumeCollider {
public:
    /// The planes are in world space, and there may be any number of them. The matrix places the model.
    OPCODE_NOINLINE bool Collide(PlanesCache& cache, const Plane* planes, udword nb_planes, const Model& model,
                                 const Matrix4x4* worldm = nullptr) {
        return Search(cache, planes, nb_planes, Aim(cache, model), worldm);
    }

    /// The planes are the faces of a box. The matrices place the box and the model.
    bool Collide(PlanesCache& cache, const OBB& box, const Model& model, const Matrix4x4* worldb = nullptr,
                 const Matrix4x4* worldm = nullptr) {
        return Collide(cache, OpcImpl::BoxFaces(box, worldb).planes, 6, model, worldm);
    }

    const char* ValidateSettings() override { return ValidateCoherence(); }

#ifdef OPCODE_API_1_2
    OPCODE_NOINLINE bool Collide(PlanesCache& cache, const Plane* planes, udword nb_planes, OpcImpl::ModelOrTree model,
                                 const Matrix4x4* worldm = nullptr) {
        return Search(cache, planes, nb_planes, Aim(cache, model), worldm);
    }
    bool Collide(PlanesCache& cache, const OBB& box, OpcImpl::ModelOrTree model, const Matrix4x4* worldb = nullptr,
                 const Matrix4x4* worldm = nullptr) {
        return Collide(cache, OpcImpl::BoxFaces(box, worldb).planes, 6, model, worldm);
    }
#endif

protected:
    bool Search(PlanesCache& cache, const Plane* planes, udword nb_planes, OpcImpl::Target target,
                const Matrix4x4* worldm) {
        return Run(cache, target, [=](opc_collider* collider, opc_volume_cache* list, const opc_model* model) {
            return opc_planes_collide(collider, list, OpcImpl::AsC(planes), nb_planes, model, OpcImpl::AsC(worldm));
        });
    }
};

/// The same for a HybridModel.
class HybridPlanesCollider : public PlanesCollider {
public:
    using PlanesCollider::Collide;
    OPCODE_NOINLINE bool Collide(PlanesCache& cache, const Plane* planes, udword nb_planes, const HybridModel& model,
                                 const Matrix4x4* worldm = nullptr) {
        return Search(cache, planes, nb_planes, Aim(cache, model), worldm);
    }
};

}  // namespace Opcode

#endif
