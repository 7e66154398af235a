// What the colliders of volumes share.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_VOLUME_COLLIDER_H)
#define OPCODE_VOLUME_COLLIDER_H

namespace Opcode {

/// The triangles that a volume touched. With temporal coherence, keep one for each couple of volume and model.
///
/// It owns nothing while empty, and may be moved with memcpy. It starts with the fields of an opc_volume_cache.
struct VolumeCache {
    VolumeCache() : mState(), Model() {}

    opc_cache_state mState;
    Container TouchedPrimitives;
    const BaseModel* Model;  ///< The model of the last query. Setting it to null makes the next one search again.
};

static_assert(offsetof(VolumeCache, TouchedPrimitives) == offsetof(opc_volume_cache, touched), "the layouts must match");

/// Finds the triangles that a volume touches.
class VolumeCollider : public Collider {
public:
    VolumeCollider() : mTouchedPrimitives() {}

    /// The list lives in the cache of the last query.
    udword GetNbTouchedPrimitives() const { return mTouchedPrimitives ? mTouchedPrimitives->GetNbEntries() : 0; }
    const udword* GetTouchedPrimitives() const { return mTouchedPrimitives ? mTouchedPrimitives->GetEntries() : nullptr; }

    udword GetNbVolumeBVTests() const { return mNative.base.box_tests; }
    udword GetNbVolumePrimTests() const { return mNative.base.triangle_tests; }

    const char* ValidateSettings() override { return nullptr; }

protected:
    /// Runs `query(collider, cache, model)`, which calls the library.
    template <class Query> bool Run(VolumeCache& cache, const BaseModel& model, Query query) {
        if (cache.Model != &model) cache.mState.revision = 0;
        cache.Model = &model;
        mTouchedPrimitives = &cache.TouchedPrimitives;
        Detail::ExceptionCarrier carrier;
        const opc_status status = WithModel(&model, mNative.base.mesh, carrier, [&](const opc_model* native) {
            return query(&mNative.base, reinterpret_cast<opc_volume_cache*>(&cache), native);
        });
        carrier.Rethrow();
        return Detail::Succeeded(status);
    }

    /// The fat volume that the last query has just put in the cache, or null.
    const float* NewFatVolume(const VolumeCache& cache) const {
        return !TemporalHit() && cache.mState.revision ? cache.mState.fat_volume : nullptr;
    }

    Container* mTouchedPrimitives;
};

}  // namespace Opcode

#endif
