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

static_assert(offsetof(VolumeCache, TouchedPrimitives) == offsetof(opc_volume_cache, touched),
              "the layouts must match");

/// Finds the triangles that a volume touches.
class VolumeCollider : public Collider {
public:
    VolumeCollider() : mTouchedPrimitives() {}

    /// The list lives in the cache of the last query.
    udword GetNbTouchedPrimitives() const { return mTouchedPrimitives ? mTouchedPrimitives->GetNbEntries() : 0; }
#ifdef OPCODE_API_1_2
    udword* GetTouchedPrimitives() const { return mTouchedPrimitives ? mTouchedPrimitives->GetEntries() : nullptr; }

    OPCODE_TRIANGLE_SETTERS(, mSource)
#else
    const udword* GetTouchedPrimitives() const {
        return mTouchedPrimitives ? mTouchedPrimitives->GetEntries() : nullptr;
    }
#endif

    udword GetNbVolumeBVTests() const { return mNative.base.box_tests; }
    udword GetNbVolumePrimTests() const { return mNative.base.triangle_tests; }

    const char* ValidateSettings() override { return nullptr; }

protected:
    /// Whether the cache was last used with mCurrentModel. Afterwards it was.
    BOOL IsCacheValid(VolumeCache& cache) {
        if (cache.Model == mCurrentModel) return TRUE;
        cache.Model = mCurrentModel;
        cache.mState.revision = 0;
        return FALSE;
    }

    /// Starts a query on a model.
    OpcImpl::Target Aim(VolumeCache& cache, const BaseModel& model) {
        Setup(&model);
        IsCacheValid(cache);
        return model.AsTarget();
    }

#ifdef OPCODE_API_1_2
    OpcImpl::Target Aim(VolumeCache& cache, OpcImpl::ModelOrTree subject) {
        Setup(subject.model);
        IsCacheValid(cache);
        return subject.target.Reading(mSource.Or(subject.target.mesh));
    }
#endif

    /// Runs `query(collider, cache, model)`, which calls the library.
    template <class Query> bool Run(VolumeCache& cache, OpcImpl::Target target, Query query) {
        opc_volume_cache* list = reinterpret_cast<opc_volume_cache*>(&cache);
        Container* touched = mTouchedPrimitives = &cache.TouchedPrimitives;
        if (!target.HasCallback()) {
            mNative.base.mesh = OpcImpl::MeshReading::Arrays(target.mesh);
            return OpcImpl::Succeeded(query(&mNative.base, list, target.native)) || target.Explain();
        }
        const bool ran =
            RunWithCallbacks([=](NativeCollider& collider, OpcImpl::ExceptionCarrier& carrier) -> opc_status {
                const OpcImpl::MeshReading reading(target.mesh, carrier);
                collider.base.mesh = reading.Get();
                return query(&collider.base, list, target.native);
            });
        mTouchedPrimitives = touched;  // A callback may have run a query of its own.
        return ran || target.Explain();
    }

    /// Runs one of the library's queries of a source tree.
    template <class Query, class Shape>
    bool RunOnTree(VolumeCache& cache, const Shape* shape, const AABBTree* tree, Query query) {
        cache.mState.revision = 0;
        cache.TouchedPrimitives.Reset();
        mTouchedPrimitives = &cache.TouchedPrimitives;
        return OpcImpl::Succeeded(
            query(&mNative.base, shape, tree ? tree->Native() : nullptr, &mTouchedPrimitives->Native()));
    }

    /// The fat volume that the last query has just put in the cache, or null.
    const float* NewFatVolume(const VolumeCache& cache) const {
        return !TemporalHit() && cache.mState.revision ? cache.mState.fat_volume : nullptr;
    }

    Container* mTouchedPrimitives;
#ifdef OPCODE_API_1_2
    OpcImpl::TriangleSource mSource;
#endif
};

}  // namespace Opcode

#endif
