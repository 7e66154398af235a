// A ray or a segment against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_RAY_COLLIDER_H)
#define OPCODE_RAY_COLLIDER_H

namespace Opcode {

/// Where a ray meets a triangle. The point is (1 - mU - mV) v0 + mU v1 + mV v2.
class CollisionFace {
public:
    CollisionFace() {}

    udword mFaceID;
    float mDistance;  ///< In units of the ray's direction.
    float mU, mV;
};

/// A growable array of hits.
class CollisionFaces : public Container {
public:
    udword GetNbFaces() const { return GetNbEntries() / 4; }
    const CollisionFace* GetFaces() const { return reinterpret_cast<const CollisionFace*>(GetEntries()); }

    void AddFace(const CollisionFace& face) {
        udword words[4];
        memcpy(words, &face, sizeof words);
        Add(words, 4);
    }
};

typedef void (*HitCallback)(const CollisionFace& hit, void* user_data);

/// Casts rays. Hits go to a destination, to a callback, to both or to neither.
class RayCollider : public Collider {
public:
    RayCollider() { opc_ray_collider_init(&mNative.ray); }

    /// The matrix places the model. With first contact and temporal coherence, the triangle in `cache` is tried first,
    /// and the one that is hit is stored there. So is the first that any query gives to a destination or a callback.
    OPCODE_NOINLINE bool Collide(const Ray& world_ray, const Model& model, const Matrix4x4* world = nullptr,
                                 udword* cache = nullptr) {
        Setup(&model);
        return Search(world_ray, model.AsTarget(), world, cache);
    }

    /// Appends every primitive of each leaf whose box the ray meets. It sets no contact status.
    bool Collide(const Ray& world_ray, const AABBTree* tree, Container& box_indices) {
        Collider::InitQuery();
        opc_collider all = mNative.base;
        all.flags = 0;
        const opc_status status = opc_source_tree_collide_ray(&all, OpcImpl::AsC(&world_ray), mMaxDist,
                                                              tree ? tree->Native() : nullptr, &box_indices.Native());
        mNative.base.flags |= all.flags & OPC_FLAG_TRUNCATED;
        mNative.base.box_tests = all.box_tests;
        return OpcImpl::Succeeded(status);
    }

#ifdef OPCODE_API_1_2
    OPCODE_NOINLINE bool Collide(const Ray& world_ray, OpcImpl::ModelOrTree model, const Matrix4x4* world = nullptr,
                                 udword* cache = nullptr) {
        Setup(model.model);
        return Search(world_ray, model.target.Reading(mSource.Or(model.target.mesh)), world, cache);
    }

    OPCODE_TRIANGLE_SETTERS(, mSource)
#endif

    /// Whether to report only the nearest hit. First contact overrides it.
    void SetClosestHit(bool flag) { mClosestHit = flag; }

    /// Whether to ignore triangles that look clockwise. On at first.
    void SetCulling(bool flag) { mCulling = flag; }

    /// Makes the ray a segment. A hit at exactly this distance is left out.
    void SetMaxDist(float max_dist = MAX_FLOAT) { mMaxDist = max_dist; }

    /// The list that each query empties and fills, or null.
    void SetDestination(CollisionFaces* cf) { mStabbedFaces = cf; }

    /// A function that is shown each hit, unsorted, or null. It may shorten the ray with SetMaxDist, or end the query
    /// with SetFirstContact.
    void SetHitCallback(HitCallback cb) { mHitCallback = cb; }
    void SetUserData(void* user_data) { mUserData = user_data; }

    udword GetNbRayBVTests() const { return mNative.base.box_tests; }
    udword GetNbRayPrimTests() const { return mNative.base.triangle_tests; }
    udword GetNbIntersections() const { return mNative.base.results; }

    const char* ValidateSettings() override {
        if (mMaxDist < 0.0f) return "The maximum distance is negative.";
        if (mClosestHit && FirstContactEnabled()) return "The first contact need not be the closest hit.";
        if (SkipPrimitiveTests()) return "Rays always test their triangles.";
        return ValidateCoherence();
    }

protected:
    /// Copies the members below to where the library reads them.
    void PassSettings(opc_ray_collider& collider) const {
        collider.max_dist = mMaxDist;
        collider.closest_hit = mClosestHit;
        collider.culling = mCulling;
    }

    CollisionFaces* mStabbedFaces = nullptr;
    HitCallback mHitCallback = nullptr;
    void* mUserData = nullptr;
    float mMaxDist = MAX_FLOAT;
    bool mClosestHit = false;
    bool mCulling = true;

private:
    /// Hands the hits of one query to the destination and the callback, one at a time.
    struct Delivery {
        RayCollider& collider;
        OpcImpl::ExceptionCarrier& carrier;
        udword* cache;
        const bool wants_one;
        udword delivered;
        bool was_ended;

        static bool Receive(const opc_hit* hit, void* self) noexcept {
            Delivery& delivery = *static_cast<Delivery*>(self);
            CollisionFace face;
            memcpy(static_cast<void*>(&face), hit, sizeof face);
            return delivery.carrier.Run([&] { delivery.Deliver(face); }) && !delivery.was_ended;
        }

        void Deliver(const CollisionFace& face) {
            if (!(face.mDistance < collider.mMaxDist)) return;
            if (cache && !delivered) *cache = face.mFaceID;
            collider.SetFlag(OPC_CONTACT, true);
            collider.mNative.base.results = ++delivered;
            if (collider.mStabbedFaces) collider.mStabbedFaces->AddFace(face);
            if (collider.mHitCallback) collider.mHitCallback(face, collider.mUserData);
            was_ended = collider.FirstContactEnabled() && !wants_one;
        }
    };

    bool Search(const Ray& world_ray, OpcImpl::Target target, const Matrix4x4* world, udword* cache) {
        const opc_ray* ray = OpcImpl::AsC(&world_ray);
        if (mHitCallback) return SearchWithHitCallback(ray, target, OpcImpl::AsC(world), cache);
        if (target.HasCallback()) return SearchWithMeshCallback(ray, target, OpcImpl::AsC(world), cache);
        mNative.base.mesh = OpcImpl::MeshReading::Arrays(target.mesh);
        mNative.ray.destination = nullptr;
        const opc_status status =
            Cast<OpcImpl::RecountedList>(mNative.ray, ray, target.native, OpcImpl::AsC(world), cache);
        return OpcImpl::Succeeded(status) || target.Explain();
    }

    /// Lets the library fill the destination, if there is one.
    template <template <class> class Loan>
    opc_status Cast(opc_ray_collider& collider, const opc_ray* ray, const opc_model* model, const opc_matrix* world,
                    udword* cache) {
        PassSettings(collider);
        if (!mStabbedFaces) return opc_ray_collide(&collider, ray, model, world, cache);
        Loan<opc_hit_list> hits(*mStabbedFaces);
        collider.destination = hits.Get();
        const opc_status status = opc_ray_collide(&collider, ray, model, world, cache);
        collider.destination = nullptr;
        if (cache && collider.base.results) *cache = hits.Words()[0];
        return status;
    }

    bool SearchWithMeshCallback(const opc_ray* ray, OpcImpl::Target target, const opc_matrix* world, udword* cache) {
        const auto query = [&](NativeCollider& collider, OpcImpl::ExceptionCarrier& carrier) -> opc_status {
            const OpcImpl::MeshReading reading(target.mesh, carrier);
            collider.base.mesh = reading.Get();
            udword tried = cache ? *cache : INVALID_ID;  // The library has a copy, since a callback may use the cache.
            const opc_status status =
                Cast<OpcImpl::LentList>(collider.ray, ray, target.native, world, cache ? &tried : nullptr);
            if (cache && collider.base.results) *cache = tried;
            return status;
        };
        return RunWithCallbacks(query) || target.Explain();
    }

    bool SearchWithHitCallback(const opc_ray* ray, OpcImpl::Target target, const opc_matrix* world, udword* cache) {
        if (mStabbedFaces) mStabbedFaces->Reset();
        const auto query = [&](NativeCollider& collider, OpcImpl::ExceptionCarrier& carrier) -> opc_status {
            const OpcImpl::MeshReading reading(target.mesh, carrier);
            Delivery delivery = {*this, carrier, cache, FirstContactEnabled() != 0, 0, false};
            collider.base.mesh = reading.Get();
            PassSettings(collider.ray);
            collider.ray.hit_callback = &Delivery::Receive;
            collider.ray.user_data = &delivery;
            udword tried = cache ? *cache : INVALID_ID;  // The library has a copy, since the delivery writes the cache.
            opc_status status = opc_ray_collide(&collider.ray, ray, target.native, world, &tried);
            if (delivery.was_ended) status = OPC_OK, collider.base.flags |= OPC_FLAG_CONTACT;
            if (status == OPC_OK) collider.base.results = delivery.delivered;
            if (status != OPC_OK && mStabbedFaces) mStabbedFaces->Reset();
            return status;
        };
        return RunWithCallbacks(query) || target.Explain();
    }

#ifdef OPCODE_API_1_2
    OpcImpl::TriangleSource mSource;
#endif
};

}  // namespace Opcode

#endif
