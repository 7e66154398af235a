// Moving a shape until it meets a model. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_SWEEP_COLLIDER_H
#define OPCODE_SWEEP_COLLIDER_H

#include "OPC_Shape.h"

namespace Opcode {

/// Where a moving shape meets a triangle, in world space: opc_sweep_hit, with Points.
struct SweepHit {
    float mTime;    ///< The share of the motion that is free, from 0 to 1.
    float mDepth;   ///< Above zero if the shape starts in overlap: how far it must go along the normal to leave.
    Point mPoint;   ///< On the triangle.
    Point mNormal;  ///< From the triangle to the shape, of length 1.
    udword mTriangle;
    ubyte mMaterial;
};
static_assert(sizeof(SweepHit) == sizeof(opc_sweep_hit) &&
                  offsetof(SweepHit, mMaterial) == offsetof(opc_sweep_hit, material),
              "the layouts must match");

/// Sweeps a sphere, a capsule or a box. It finds the deepest overlap at the start, or else the earliest hit. With
/// SetFirstContact it stops at whichever it finds first.
///
/// A shape that is within rounding of a surface may slide along it, or leave it.
class SweepCollider : public Collider {
public:
    SweepCollider() : mAllHits(false), mHit() { opc_sweep_collider_init(&mNative.sweep); }

    /// Moves the shape by `motion`. Both are in world space, and `world` places the model.
    bool Collide(const Shape& shape, const Point& motion, const BaseModel& model, const Matrix4x4* world = nullptr) {
        return RunOn(model, [&](const opc_model* native) {
            OpcImpl::LentList<opc_sweep_hit_list> hits(mHits, true);
            const opc_point* const by = OpcImpl::AsC(&motion);
            return mAllHits ? opc_sweep_all(&mNative.sweep, &shape, by, native, OpcImpl::AsC(world), hits.Get())
                            : opc_sweep(&mNative.sweep, &shape, by, native, OpcImpl::AsC(world),
                                        OpcImpl::ViewAs<opc_sweep_hit>(&mHit));
        });
    }

    /// Whether to report every triangle met: the overlaps from the deepest, then the rest from the earliest.
    void SetAllHits(bool flag) { mAllHits = flag; }

    /// Whether triangles are one-sided. At first they are not.
    void SetCulling(bool flag) { mNative.sweep.culling = flag; }

    /// Leaves out the hits after this share of the motion.
    void SetMaxTime(float max_time) { mNative.sweep.max_time = max_time; }

    udword GetNbHits() const { return mNative.base.results; }
    const SweepHit* GetHits() const {
        return mHits.GetNbEntries() ? reinterpret_cast<const SweepHit*>(mHits.GetEntries()) : &mHit;
    }

    const char* ValidateSettings() override { return nullptr; }

private:
    bool mAllHits;
    SweepHit mHit;
    Container mHits;
};

}  // namespace Opcode

#endif
